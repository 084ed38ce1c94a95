//! A script's games as [`Rules`](crate::game::Rules).

use std::ops::Range;
use std::sync::Arc;

use super::caller::Caller;
use super::data::Form;
use super::kernel::Kernel;
use super::native::{self, Mode, Native, Row};
use super::partial::{Purpose, Request, family_instance, specialise};
use super::rulebook::{NativeCode, Rulebook, Ruleset, Tier};
use crate::diagnostic::Result;
use crate::game::{
    Copies, DenseBox, InstanceId, KeySpace, MOST_AXES, Moves, OptionBuffer, PartKey, Pass, Patch, Relaxed, Sweep,
    Sweeps, Verdict, Watcher,
};
use crate::runtime::{Machine, Value};

pub struct ScriptRules<'a> {
    pub machine: &'a mut Machine,
    pub book: &'a mut Rulebook,
}

/// How native code hands options over to a search.
#[derive(Default)]
pub(super) struct Handover<'a> {
    pub is_loan: bool,
    pub watcher: Option<Watcher<'a>>,
}

impl ScriptRules<'_> {
    /// The instance whose heap `n` is `family(n)` for every integer, if there is one.
    pub fn family_instance(&mut self, family: &Value) -> Result<Option<InstanceId>> {
        family_instance(self.machine, &mut self.book.stock, family)
    }

    /// A sentence that says whether the rules run as native code, or why not.
    pub fn execution(&mut self, instance: InstanceId) -> Result<String> {
        if !native::is_available() {
            return Ok("The rules run in the VM, since native code is not available here.".to_owned());
        } else if !self.may_compile() {
            return Ok("The rules run in the VM, since native code is off.".to_owned());
        }
        let obstacle = self.kernel(instance)?.map_or_else(
            |why| Some(why.to_owned()),
            |kernel| kernel.gap.as_ref().map(|gap| format!("they have {gap}")),
        );
        Ok(match (self.book.ruleset(instance).tier, obstacle) {
            (Tier::Native { .. }, None) => "The rules run as native code.".to_owned(),
            (Tier::Native { .. }, Some(obstacle)) => format!("The rules run as native code, except where {obstacle}."),
            (_, Some(obstacle)) => format!("The rules run in the VM, since {obstacle}."),
            (Tier::Warming { .. }, None) => "The rules are compiled to native code once they get busy.".to_owned(),
            (Tier::Interpreted, None) => {
                "The rules run in the VM, since native code had to hand most positions back.".to_owned()
            }
        })
    }

    #[inline]
    pub(super) fn caller(&mut self) -> Caller<'_> {
        let expand = |machine: &mut Machine, book: &mut Rulebook, part, options: &mut OptionBuffer| {
            ScriptRules { machine, book }.expand(part, Copies::All, options)
        };
        Caller { machine: self.machine, book: self.book, expand, solver: None }
    }

    pub(super) fn specialise(
        &mut self,
        instance: InstanceId,
        purpose: Purpose,
    ) -> Result<Result<Kernel, &'static str>> {
        let Ruleset { forms, is_cautious, .. } = self.book.ruleset(instance);
        let (mut forms, is_cautious) = (forms.clone(), *is_cautious);
        if forms.is_empty() && self.book.stock.instances.is_nested(instance) {
            forms = self.book.stock.instances.signature(instance).varying().map(|_| Form::Any).collect();
        }
        specialise(self.machine, &mut self.book.stock, Request { instance, forms: &forms, is_cautious, purpose })
    }

    /// The kernel of an instance, or what stands in the way of one.
    pub(super) fn kernel(&mut self, instance: InstanceId) -> Result<Result<Arc<Kernel>, &'static str>> {
        if let Some(kernel) = &self.book.ruleset(instance).kernel {
            return Ok(kernel.clone());
        }
        let kernel = self.specialise(instance, Purpose::Options)?.map(Arc::new);
        Ok(self.book.ruleset(instance).kernel.insert(kernel).clone())
    }

    pub(super) fn may_compile(&self) -> bool {
        self.book.native_code != NativeCode::Never && native::is_available()
    }

    #[inline(always)]
    fn along_a_row(
        &mut self,
        first: PartKey,
        sweep: impl FnOnce(&mut Native, [i64; MOST_AXES], &mut Caller) -> Result<u64>,
    ) -> Result<u64> {
        let Some(point) = self.key_space(first.instance).point(first.key) else { return Ok(0) };
        self.with_code(first.instance, |code, this| sweep(code, point, &mut this.caller())).unwrap_or(Ok(0))
    }
}

impl Moves for ScriptRules<'_> {
    #[inline]
    fn key_space(&self, instance: InstanceId) -> KeySpace {
        self.book.stock.instances.space(instance)
    }

    #[inline]
    fn size(&self, part: PartKey) -> u64 {
        self.book.stock.instances.size(self.machine, part)
    }

    fn exists(&mut self, part: PartKey) -> Result<bool> {
        self.book.exists(self.machine, part)
    }

    fn sort_positions(&self, positions: &mut [Vec<PartKey>]) -> Result<()> {
        let mut named = Vec::new();
        for parts in positions.iter_mut() {
            self.machine.budget.spend(16 + 16 * parts.len())?;
            named.push((self.book.position(self.machine, parts.iter().copied())?, std::mem::take(parts)));
        }
        crate::runtime::sort(&mut named, &self.machine.budget)?;
        positions.iter_mut().zip(named).for_each(|(place, (_, parts))| *place = parts);
        Ok(())
    }

    fn expand(&mut self, part: PartKey, copies: Copies, options: &mut OptionBuffer) -> Result<()> {
        self.list_options(part, copies, options, Handover::default())?;
        let instances = &mut self.book.stock.instances;
        if instances.is_nested(part.instance) && options.entries.iter().fold(0, |any, it| any | it.joined) != 0 {
            instances.like_boards.insert(instances.signature(part.instance).game);
        }
        Ok(())
    }

    fn in_misere(&mut self, parts: &[PartKey]) -> Result<PartKey> {
        let misere = self.machine.program.misere.expect("a part is in misère play");
        let sum = self.book.position(self.machine, parts.iter().copied())?;
        self.book.key(self.machine, misere, &[sum])
    }

    fn inside_misere(&mut self, part: PartKey) -> Result<Option<Vec<PartKey>>> {
        if self.machine.program.misere != Some(self.book.game(part.instance)) {
            return Ok(None);
        }
        let mut keys = Vec::new();
        for part in self.book.stock.instances.args(self.machine, part)?[0].as_parts()? {
            self.machine.budget.spend(16)?;
            self.machine.check_exists(part.game.id, &part.args)?;
            keys.push(self.book.key(self.machine, part.game.id, &part.args)?);
        }
        Ok(Some(keys))
    }
}

impl Sweeps for ScriptRules<'_> {
    fn sweep(&mut self, first: PartKey, length: u64, sweep: Sweep) -> Result<u64> {
        self.along_a_row(first, |code, first, caller| code.sweep(first, length, sweep, caller))
    }

    fn sweep_outcomes(&mut self, first: PartKey, length: u64, bounds: &DenseBox, cells: &mut [Verdict]) -> Result<u64> {
        self.along_a_row(first, |code, first, caller| {
            code.sweep_cells(Mode::SweepOutcomes, &Row { first, length, bounds }, cells, caller)
        })
    }

    fn relax(&mut self, patches: &[Patch], which: usize, runs: &[Range<usize>], pass: Pass) -> Result<Option<Relaxed>> {
        let instance = patches[which].instance;
        if let Tier::Warming { .. } = self.book.ruleset(instance).tier {
            self.compile(instance)?;
        }
        self.with_code(instance, |code, this| code.relax(patches, which, runs, pass, &mut this.caller()))
            .unwrap_or(Ok(None))
    }

    fn sweep_remoteness(&mut self, first: PartKey, length: u64, bounds: &DenseBox, cells: &mut [u32]) -> Result<u64> {
        self.along_a_row(first, |code, first, caller| {
            code.sweep_cells(Mode::SweepRemoteness, &Row { first, length, bounds }, cells, caller)
        })
    }
}
