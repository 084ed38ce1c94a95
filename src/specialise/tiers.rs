//! Lists the options of a part. Each instance starts in the VM and is compiled once it has proved busy, and the
//! positions of one shape are compiled again once they have. Whatever a kernel can't finish goes one tier down.

use std::sync::Arc;

use smallvec::SmallVec;

use super::data::{Form, Kind, is_light};
use super::native::Native;
use super::partial::{Purpose, specialise_unrolled};
use super::rulebook::{Rulebook, Tier, WARM_UP};
use super::rules::{Handover, ScriptRules};
use super::signature::Slot;
use super::unrolled::{Stage, Unrolled};
use crate::diagnostic::{Result, unless_faulty};
use crate::game::{Copies, Entry, InstanceId, Moves, OptionBuffer, PartKey};
use crate::runtime::{Labels, Value};

const FIRST_CREDIT: u32 = 256;
/// What a kernel loses each time that it bails.
const PENALTY: u32 = 8;
/// The items of a larger argument stay values, so that it isn't copied for each position.
const LARGEST_COPIED: usize = 1 << 12;
/// About as much work in native code as unrolling a kernel takes.
const SECOND_WARM_UP: u64 = 1 << 18;

impl ScriptRules<'_> {
    /// Drops the code of an instance, to be compiled anew when it is next needed.
    fn start_again(&mut self, instance: InstanceId) {
        let ruleset = self.book.ruleset(instance);
        (ruleset.kernel, ruleset.idle_code, ruleset.counter) = Default::default();
        ruleset.tier = Tier::Warming { work: WARM_UP };
    }

    /// Lends `run` the code of an instance that is native.
    #[inline(always)]
    pub(super) fn with_code<T>(
        &mut self,
        instance: InstanceId,
        run: impl FnOnce(&mut Native, &mut Self) -> T,
    ) -> Option<T> {
        let ruleset =
            self.book.rulesets.get_mut(instance.index()).filter(|it| matches!(it.tier, Tier::Native { .. }))?;
        let mut code = match ruleset.idle_code.pop() {
            Some(code) => code,
            None => Box::new(Native::new(ruleset.kernel.clone()?.ok()?, instance, self.key_space(instance).axes())),
        };
        let (result, ruleset) = (run(&mut code, self), &mut self.book.rulesets[instance.index()]);
        if matches!(&ruleset.kernel, Some(Ok(kernel)) if Arc::ptr_eq(kernel, &code.kernel)) {
            ruleset.idle_code.push(code);
        }
        Some(result)
    }

    #[inline(always)]
    pub(super) fn list_options(
        &mut self,
        part: PartKey,
        copies: Copies,
        options: &mut OptionBuffer,
        handover: Handover,
    ) -> Result<()> {
        let (header, ruleset) = (self.book.stock.instances.header(part), self.book.ruleset(part.instance));
        match (ruleset.tier, header) {
            (Tier::Warming { work }, _) => self.warm_up(part, work, copies, options),
            (Tier::Native { .. }, Some(header)) if let Some(mut unrolled) = ruleset.unrolled.take() => {
                let listed = self.list_unrolled((&mut unrolled, header), part, copies, options, handover);
                self.book.rulesets[part.instance.index()].unrolled = Some(unrolled).filter(|it| !it.is_hopeless());
                listed
            }
            _ => self.list_generally(part, copies, options, handover),
        }
    }

    #[inline(always)]
    fn list_unrolled(
        &mut self,
        (unrolled, header): (&mut Unrolled, u64),
        part: PartKey,
        copies: Copies,
        options: &mut OptionBuffer,
        handover: Handover,
    ) -> Result<()> {
        let (failures, before) = (unrolled.failures, self.machine.budget.spent());
        let stage = unrolled.stage(header, self.book.stock.instances.letters(part.instance).len());
        if let Stage::Ready { code, credit } = stage {
            let finished = code.expand(&[part.key as i64], copies, options, None, &mut self.caller())?;
            #[cfg(test)]
            crate::properties::probe::record_unrolled(finished);
            if finished {
                *credit = FIRST_CREDIT.min(*credit + 1);
                return Ok(());
            }
            *credit = credit.saturating_sub(PENALTY);
        }
        self.list_generally(part, copies, options, handover)?;
        let wait = if self.book.native_code.patience() == 0 { 1 } else { SECOND_WARM_UP } << failures.min(20);
        let kernel = match stage {
            Stage::Warming { work } if *work < wait - 1 => {
                *work += self.machine.budget.spent() - before;
                return Ok(());
            }
            Stage::Warming { .. } => specialise_unrolled(self.machine, &mut self.book.stock, part)?,
            Stage::Ready { credit: 0, .. } => None,
            _ => return Ok(()),
        };
        let code = kernel.map(|kernel| Box::new(Native::new(Arc::new(kernel), part.instance, 0)));
        *stage = code.map_or(Stage::Unfit, |code| Stage::Ready { code, credit: FIRST_CREDIT });
        unrolled.failures += u32::from(matches!(stage, Stage::Unfit));
        Ok(())
    }

    #[inline]
    fn list_generally(
        &mut self,
        part: PartKey,
        copies: Copies,
        options: &mut OptionBuffer,
        handover: Handover,
    ) -> Result<()> {
        let Some(finished) =
            self.with_code(part.instance, |code, this| this.expand_natively(code, part, copies, options, handover))
        else {
            return self.interpret(part, copies, options);
        };
        let finished = finished?;
        #[cfg(test)]
        finished.into_iter().for_each(crate::properties::probe::record);
        if finished != Some(true) {
            return self.fall_back(part, finished.is_some(), copies, options);
        } else if let Tier::Native { credit } = &mut self.book.rulesets[part.instance.index()].tier {
            *credit = FIRST_CREDIT.min(*credit + 1);
        }
        Ok(())
    }

    /// Gives whether the code finished, or `None` if its forms don't hold the arguments.
    #[inline]
    fn expand_natively(
        &mut self,
        code: &mut Native,
        part: PartKey,
        copies: Copies,
        options: &mut OptionBuffer,
        Handover { is_loan, watcher }: Handover,
    ) -> Result<Option<bool>> {
        if let Some(point) = self.key_space(part.instance).point(part.key) {
            return code.expand(&point, copies, options, watcher, &mut self.caller()).map(Some);
        }
        if let Some(set) = (!is_loan).then(|| self.book.stock.instances.lone_set(part)).flatten() {
            return code.expand(&set.words(), copies, options, watcher, &mut self.caller()).map(Some);
        }
        let (mut input, mark) = (self.book.idle_words.pop().unwrap_or_default(), self.book.arena.top);
        let finished = match self.load(part, &code.kernel.inputs, &mut input) {
            Ok(true) => {
                self.book.stock.instances.is_lending = is_loan && code.only_emits_keys;
                let finished = code.expand(&input, copies, options, watcher, &mut self.caller());
                self.book.stock.instances.is_lending = false;
                finished.map(Some)
            }
            Ok(false) => Ok(None),
            Err(error) => unless_faulty(Err(error)).map(|finished| finished.or(Some(false))),
        };
        self.book.arena.release(mark);
        self.book.idle_words.push(input);
        finished
    }

    #[inline]
    fn load(&mut self, part: PartKey, forms: &[Form], input: &mut Vec<i64>) -> Result<bool> {
        if forms.is_empty() {
            input.clear();
            self.book.stock.instances.words(part, input);
            return Ok(true);
        }
        let (Rulebook { stock, arena, .. }, mut positions) = (&mut *self.book, SmallVec::<[_; 2]>::new());
        input.resize(forms.iter().map(Form::width).sum(), 0);
        let fits = stock.instances.read(self.machine, part, |reader| {
            let mut first = 0;
            for form in forms {
                match form.kind().filter(|&kind| kind == Kind::Position).and_then(|_| reader.terms()) {
                    Some(terms) => positions.push((first, terms)),
                    // SAFETY: there is room for all the forms.
                    None if unsafe { reader.write(form, input[first..].as_mut_ptr(), arena) }? => {}
                    None => return Ok(false),
                }
                first += form.width();
            }
            Ok(true)
        });
        let fits = fits.unwrap_or(Ok(false))?;
        for (first, terms) in positions {
            input[first..first + 2].copy_from_slice(&self.caller().checked_terms(&terms)?);
        }
        Ok(fits)
    }

    /// Widens the forms of a nested instance to hold the arguments of a part, and says whether they changed.
    fn widen_forms(&mut self, part: PartKey) -> Result<bool> {
        let instances = &self.book.stock.instances;
        if !instances.is_nested(part.instance) {
            return Ok(false);
        }
        let (args, domain) = (instances.varying_args(self.machine, part)?, instances.domain(part.instance));
        let form = |((_, slot, _), arg): ((_, &Slot, _), &Value)| match (slot, arg, domain) {
            (Slot::Ints, ..) => Form::list(Form::Int),
            (Slot::Set, _, Some(domain)) => Form::Bits(domain.clone()),
            (Slot::LongSet, ..) if let Some(domain) = instances.long_domain(part.instance) => {
                Form::LongBits(domain.clone())
            }
            (_, Value::Position(_), _) => Form::position(),
            (_, Value::Range(range), _) if range.len > LARGEST_COPIED as u64 => Form::Any,
            _ if is_light(arg, LARGEST_COPIED) => Form::of(arg),
            _ => Form::shallow(arg),
        };
        let own: Vec<Form> = instances.signature(part.instance).varying().zip(&args).map(form).collect();
        let forms = &mut self.book.ruleset(part.instance).forms;
        forms.resize(own.len(), Form::Never);
        let wider: Vec<Form> = forms.iter().zip(&own).map(|(old, own)| old.join(own).bounded()).collect();
        Ok(std::mem::replace(forms, wider) != *forms)
    }

    /// About how many moves a part has, from a kernel that builds no options.
    pub(super) fn count_moves(&mut self, part: PartKey, scratch: &mut OptionBuffer) -> Result<Option<usize>> {
        let ruleset = self.book.ruleset(part.instance);
        let mut code = match (ruleset.counter.take(), ruleset.tier) {
            (Some(code), _) => code,
            (None, Tier::Native { .. }) => {
                let Ok(kernel) = self.specialise(part.instance, Purpose::Count)? else { return Ok(None) };
                Box::new(Native::new(Arc::new(kernel), part.instance, 0))
            }
            _ => return Ok(None),
        };
        let finished = self.expand_natively(&mut code, part, Copies::All, scratch, Handover::default());
        self.book.ruleset(part.instance).counter = Some(code);
        Ok((finished? == Some(true)).then_some(scratch.entries.len()))
    }

    /// After a fault, the options are those that came before it.
    pub(super) fn interpret(&mut self, part: PartKey, copies: Copies, options: &mut OptionBuffer) -> Result<()> {
        let (instances, moves) = (&mut self.book.stock.instances, &mut self.book.moves);
        moves.moves.clear();
        options.entries.clear();
        let (game, args) = (instances.signature(part.instance).game, instances.args(self.machine, part)?);
        let fault = match self.machine.list_moves(game, &args, Labels::Skipped, moves) {
            Err(stop) if !stop.is_fault() => return Err(stop),
            listed => listed,
        };
        let (mut keys, budget) = (Vec::new(), &self.machine.budget);
        for found in moves.moves.drain(..) {
            for (part, count) in found.position.terms()?.iter() {
                let (key, count) = (instances.part_key(self.machine, part.game.id, &part.args)?, copies.listed(count));
                budget.reserve::<[Entry; 2]>(count)?;
                budget.spend(count as usize)?;
                keys.extend(std::iter::repeat_n(key, count as usize));
            }
            budget.spend(8)?;
            options.push(keys.drain(..));
        }
        fault.and_then(|()| budget.spend(32))
    }

    #[inline(never)]
    fn warm_up(&mut self, part: PartKey, work: u64, copies: Copies, options: &mut OptionBuffer) -> Result<()> {
        let budget = self.machine.budget.clone();
        let before = budget.spent();
        if self.widen_forms(part)? {
            self.book.ruleset(part.instance).kernel = None;
        }
        // One position may have millions of moves, so the VM is cut short there too.
        if work < WARM_UP && budget.attempt(WARM_UP - work, || self.interpret(part, copies, options))?.is_some() {
            self.book.ruleset(part.instance).tier = Tier::Warming { work: work + (budget.spent() - before) };
            return Ok(());
        }
        self.compile(part.instance)?;
        self.expand(part, copies, options)
    }

    pub(super) fn compile(&mut self, instance: InstanceId) -> Result<()> {
        let is_native = self.may_compile() && self.kernel(instance)?.is_ok();
        self.book.ruleset(instance).tier =
            if is_native { Tier::Native { credit: FIRST_CREDIT } } else { Tier::Interpreted };
        Ok(())
    }

    /// The kernel has not finished, because it has `bailed` or because its forms are too narrow.
    #[inline(never)]
    fn fall_back(&mut self, part: PartKey, bailed: bool, copies: Copies, options: &mut OptionBuffer) -> Result<()> {
        if !bailed && self.widen_forms(part)? {
            self.start_again(part.instance);
            return self.expand(part, copies, options);
        }
        let ruleset = self.book.ruleset(part.instance);
        match ruleset.tier {
            Tier::Native { credit } if credit > PENALTY => ruleset.tier = Tier::Native { credit: credit - PENALTY },
            _ if ruleset.is_cautious => ruleset.tier = Tier::Interpreted,
            _ => {
                ruleset.is_cautious = true;
                self.start_again(part.instance);
            }
        }
        self.interpret(part, copies, options)
    }
}
