//! Makes the calls of a running kernel: on its arrays where that is quick, and else on values.

use smallvec::SmallVec;

use super::data::{self, Arena, Form, Kind, Term, View, WIDEST_FORM};
use super::foreign::{Argument, Foreign, Operation};
use super::instances::Naming;
use super::native::{Code, Mode, Native, Runtime};
use super::rulebook::Rulebook;
use crate::budget::Budget;
use crate::compile::ir::{Callable, CompareOp};
use crate::compile::{Builtin, BuiltinClass};
use crate::diagnostic::Result;
use crate::game::{DenseBox, InstanceId, OptionBuffer, PartKey};
use crate::runtime::{Machine, Value, Values, operators};

/// The solver, for the questions of a script.
///
/// Its numbers are finite values, the numbers of verdicts, and remoteness.
pub trait Solving {
    fn known(&self, question: Builtin, part: PartKey) -> Option<i64>;
    /// The array that holds such answers, until the next question, if its cells have `1 << shift` bytes.
    fn array(&self, question: Builtin, instance: InstanceId, shift: u32) -> Option<(DenseBox, usize)>;
    /// `None` for an infinite value. The parts exist.
    fn number(
        &mut self,
        machine: &mut Machine,
        book: &mut Rulebook,
        question: Builtin,
        parts: &[PartKey],
    ) -> Result<Option<i64>>;
    fn answer(
        &mut self,
        machine: &mut Machine,
        book: &mut Rulebook,
        question: Builtin,
        position: &Value,
    ) -> Result<Value>;
}

pub type Expand = fn(&mut Machine, &mut Rulebook, PartKey, &mut OptionBuffer) -> Result<()>;

pub struct Caller<'a> {
    pub machine: &'a mut Machine,
    pub book: &'a mut Rulebook,
    /// Lists every copy in the options of a part.
    pub expand: Expand,
    pub solver: Option<&'a mut dyn Solving>,
}

impl Runtime for Caller<'_> {
    #[inline]
    fn budget(&self) -> &Budget {
        &self.machine.budget
    }

    #[inline]
    fn arena(&mut self) -> &mut Arena {
        &mut self.book.arena
    }

    fn key(&mut self, instance: InstanceId, words: &[i64]) -> Result<u64> {
        self.book.stock.instances.key_of_words(instance, words, &self.machine.budget)
    }

    fn link(&mut self, function: usize) -> Option<Code> {
        let kernel = self.book.stock.functions[function].kernel.clone()?;
        self.book.function_code.push(Native::new(kernel, InstanceId::NONE, 0));
        self.book.function_code.last_mut()?.entry(Mode::Function)
    }

    unsafe fn perform(&mut self, call: &Foreign, words: &[i64]) -> Result<bool> {
        let Rulebook { stock, arena, labeller, .. } = self.book;
        match (&call.operation, words) {
            (&Operation::Key { instance, are_positions: true }, _)
                // SAFETY: as the caller promises.
                if let Some(key) = unsafe { stock.instances.quick_key(instance, words) } =>
            {
                arena.results[0] = key as i64;
                Ok(true)
            }
            (&Operation::Key { instance, .. }, _) => {
                // SAFETY: as the caller promises.
                arena.results[0] = unsafe { stock.instances.key_in(self.machine, instance, &call.args, words) }? as i64;
                Ok(true)
            }
            (Operation::Call(Callable::Builtin(Builtin::Unlabelled)), _) if matches!(&call.args[..], [Argument::Words(form)] if *form == call.result && !form.has_values()) =>
            {
                let mut renamed = SmallVec::<[i64; 8]>::from_slice(words);
                // SAFETY: as the caller promises, and kernels ask for a form that holds any names.
                unsafe { data::unlabel(&mut renamed, &call.result, labeller, arena, &self.machine.budget) }?;
                self.give(&renamed).map(|_| true)
            }
            (&Operation::Recall(function), _) => {
                let is_known =
                    stock.functions[function].recall(words, &mut arena.results[1..], &self.machine.budget)?;
                arena.results[0] = is_known.into();
                Ok(true)
            }
            // SAFETY: as the caller promises.
            (&Operation::Remember(function), _) => unsafe {
                stock.functions[function].remember(words, &mut arena.results, &Naming(self.machine, &stock.instances))
            },
            (Operation::Ask(question, peephole), &[instance, key, copies]) => {
                self.ask(*question, &[Term { instance, key: key as u64, copies: copies as u64 }], peephole)
            }
            // SAFETY: as the caller promises.
            _ => unsafe { self.on_arguments(call, words) },
        }
    }
}

impl Caller<'_> {
    /// # Safety
    /// The words are those of the call's arguments.
    #[inline(never)]
    unsafe fn on_arguments(&mut self, call: &Foreign, words: &[i64]) -> Result<bool> {
        let mut address = words.as_ptr();
        let view = |index: usize| match &call.args[index] {
            Argument::Const(value) => View::from(value),
            Argument::Words(form) => {
                address = address.wrapping_add(form.width());
                // SAFETY: as the caller promises.
                unsafe { View::of(form, address.sub(form.width())) }
            }
        };
        let (mut views, few, many) = ((0..call.args.len()).map(view), &mut [View::Int(0); 3], &mut Vec::new());
        let args: &[View] = if call.args.len() <= few.len() {
            few.iter_mut().zip(&mut views).for_each(|(place, view)| *place = view);
            &few[..call.args.len()]
        } else {
            many.extend(views);
            many
        };
        match self.on_views(call, args)? {
            Some(done) => Ok(done),
            None => self.on_values(call, args),
        }
    }

    #[inline(always)]
    pub(super) fn give(&mut self, words: &[i64]) -> Result<Option<bool>> {
        self.book.arena.results[..words.len()].copy_from_slice(words);
        Ok(Some(true))
    }

    /// `None` if it takes values.
    #[inline]
    fn on_views(&mut self, call: &Foreign, args: &[View]) -> Result<Option<bool>> {
        use Operation::*;
        let (budget, Rulebook { stock, arena, .. }) = (&*self.machine.budget, &mut *self.book);
        let breadth = |view: &View| view.outline().map_or(0, |outline| outline.1.min(1 << 20));
        match (&call.operation, args) {
            (&Part(game), _) => {
                let term = Term::new(stock.instances.key_of(self.machine, game, args)?, 1);
                self.give(&[term.instance, term.key as i64])
            }
            (Convert, &[value]) => self.write(value, &call.result).map(Some),
            (Order, [a, b]) => {
                budget.spend(4 + breadth(a).min(breadth(b)))?;
                self.give(&[a.order(*b) as i64])
            }
            (Find, &[within, wanted]) => {
                let place = data::find(within, wanted, budget)?;
                self.give(&[place.map_or(-1, |place| place as i64)])
            }
            (&Compare(op), &[a, b]) => match compare(op, a, b, budget)? {
                Some(holds) => self.give(&[holds.into()]),
                None => Ok(None),
            },
            (Sort | Tidy(_) | Grow(_), &[View::Array(_, rows), ..]) => {
                let (row, width) = (rows.form(), rows.form().width());
                // SAFETY: the kernel has just written these rows, and nothing else refers to them.
                unsafe {
                    let words = std::slice::from_raw_parts_mut(rows.address().cast_mut(), rows.count() * width);
                    let count = match call.operation {
                        Tidy(how) | Grow(Some(how)) => data::tidy(words, row, how, budget)?,
                        Sort => data::sort_rows(words, row, budget).map(|()| 0)?,
                        _ => rows.count(),
                    };
                    let [_, View::Int(anchor)] = *args else { return self.give(&[count as i64]) };
                    if 2 * count <= rows.count() {
                        return self.give(&[rows.address() as i64, count as i64, rows.count() as i64]);
                    }
                    // What doesn't fit the memory is left to the VM, which may need less.
                    let grown = arena.regrow(anchor as usize, (rows.address(), count * width), 2 * words.len(), budget);
                    grown.map_or(Ok(Some(false)), |address| {
                        self.give(&[address as i64, count as i64, 2 * rows.count() as i64])
                    })
                }
            }
            (&Binary(op), &[View::Array(Kind::Set, a), View::Array(Kind::Set, b)]) if call.result != Form::Any => {
                let merged = data::merge(op, a, b, arena, budget)?;
                self.give(&merged)
            }
            (Pieces, &[near, View::LongBits(_, set)]) if let Some(near) = near.integers() => {
                data::long_components(near, set, arena, budget)?.map_or(Ok(Some(false)), |pieces| self.give(&pieces))
            }
            (Items, &[View::Range(range)]) => {
                self.give(&[0, range.len.min(i64::MAX as u64) as i64, range.start, range.step])
            }
            (Items, &[collection]) => {
                let items = collection.to_value(&Naming(self.machine, &stock.instances))?;
                let list = Call(Callable::Builtin(Builtin::List)).perform(self.machine, &[items])?;
                self.write(View::from(&list), &Form::list(Form::Any)).map(Some)
            }
            (&Serial { function, place }, &[arg]) if let [Argument::Words(form)] = &call.args[..] => {
                let serial =
                    stock.functions[function].serial(place, form, arg, &Naming(self.machine, &stock.instances))?;
                self.give(&[serial])
            }
            (Ask(question, _), [position]) if let Some(terms) = position.terms() => {
                self.ask(*question, terms, &[]).map(Some)
            }
            (&Call(Callable::Builtin(builtin)), _) => self.builtin(builtin, args, &call.result),
            _ => Ok(None),
        }
    }

    fn builtin(&mut self, builtin: Builtin, args: &[View], result: &Form) -> Result<Option<bool>> {
        let (budget, arena) = (&*self.machine.budget, &mut self.book.arena);
        match (builtin, args) {
            (Builtin::Len, &[View::Array(Kind::Options, rows)]) => {
                budget.spend(16 * rows.count())?;
                let normal = |option: View| {
                    let mut terms = SmallVec::<[Term; 4]>::from_slice(option.terms().unwrap_or_default());
                    let count = Term::normalise(&mut terms);
                    terms.truncate(count);
                    terms
                };
                let distinct: foldhash::HashSet<_> = args[0].items().map(normal).collect();
                self.give(&[distinct.len() as i64])
            }
            (Builtin::Len, [items])
                if let Some((_, count)) = items.outline()
                    && count < isize::MAX as usize =>
            {
                self.give(&[count as i64])
            }
            (Builtin::Mex, [items]) if let Some(items) = items.integers() => {
                let mex = data::mex(items, budget)?;
                self.give(&[mex])
            }
            (Builtin::Group, &[View::Array(_, pairs)]) if *result != Form::Any => {
                let map = data::group(pairs, arena, budget)?;
                self.give(&map)
            }
            (Builtin::Components, &[adjacent, vertices]) if result.row() != Form::Any => {
                data::components(adjacent, vertices, arena, budget)?.map_or(Ok(None), |sets| self.give(&sets))
            }
            (Builtin::Connected, &[View::Array(Kind::List | Kind::Set, rows)]) if result.row() != Form::Any => {
                data::connected(rows, arena, budget)?.map_or(Ok(None), |pieces| self.give(&pieces))
            }
            (Builtin::Options, [position]) if let Some(terms) = position.terms() => self.options(terms),
            _ => Ok(None),
        }
    }

    fn on_values(&mut self, call: &Foreign, args: &[View]) -> Result<bool> {
        let names = Naming(self.machine, &self.book.stock.instances);
        let args = args.iter().map(|arg| arg.to_value(&names)).collect::<Result<Values>>()?;
        self.machine.budget.spend(8)?;
        let result = match (&call.operation, &mut self.solver) {
            (&Operation::Call(Callable::Builtin(question)), Some(solver))
                if question.class() == BuiltinClass::Question =>
            {
                self.book.close_peepholes();
                solver.answer(self.machine, self.book, question, &args[0])
            }
            (operation, _) => operation.perform(self.machine, &args),
        }?;
        self.write(View::from(&result), &call.result)
    }

    /// Makes a value the result. Returns false if the form doesn't hold it.
    pub fn write(&mut self, value: View, form: &Form) -> Result<bool> {
        let Rulebook { stock, arena, .. } = self.book;
        if let (Form::Array(Kind::Position, _), View::Value(position @ Value::Position(_))) = (form, value) {
            let terms = stock.instances.terms(self.machine, position)?;
            let words = self.checked_terms(&terms)?;
            return self.give(&words).map(|_| true);
        }
        let mut words = [0; WIDEST_FORM];
        // SAFETY: no form is wider.
        let fits =
            unsafe { value.write(form, words.as_mut_ptr(), &mut **arena, &Naming(self.machine, &stock.instances)) }?;
        self.give(&words[..form.width()]).map(|_| fits)
    }
}

/// `None` where it may be a mistake, or the runtime is as quick.
fn compare(op: CompareOp, a: View, b: View, budget: &Budget) -> Result<Option<bool>> {
    let is_order = !matches!(op, CompareOp::Equal | CompareOp::NotEqual);
    let found = match (op, b.outline()) {
        (CompareOp::In | CompareOp::NotIn, Some((Kind::List | Kind::Set | Kind::Map, _))) => {
            data::find(b, a, budget)?.is_some()
        }
        (CompareOp::In | CompareOp::NotIn, ..) => return Ok(None),
        (.., Some((Kind::Set, _))) if is_order => {
            let (small, large) = if matches!(op, CompareOp::Less | CompareOp::LessOrEqual) { (a, b) } else { (b, a) };
            let (Some((Kind::Set, _)), Some(small), Some(large)) = (a.outline(), small.integers(), large.integers())
            else {
                return Ok(None);
            };
            budget.spend(2 + large.len())?;
            let (is_strict, mut rest) = (matches!(op, CompareOp::Less | CompareOp::Greater), large.iter());
            let has_room = small.len() + usize::from(is_strict) <= large.len();
            return Ok(Some(has_room && small.iter().all(|member| rest.find(|&it| it >= member) == Some(member))));
        }
        (.., outline) if a.rank() == b.rank() && a.rank() < 6 => {
            budget.spend(outline.map_or(0, |outline| outline.1.min(1 << 20)))?;
            return Ok(Some(operators::compare_integers(op, a.order(b) as i64, 0)));
        }
        _ => return Ok(None),
    };
    Ok(Some(found == (op == CompareOp::In)))
}
