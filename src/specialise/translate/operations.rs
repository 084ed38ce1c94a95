//! The value of each operation of a kernel.

use super::arithmetic::{describe, each};
use super::liveness::Slot;
use super::walk::{NO_COORDINATES, Walk};
use super::word::{Cases, Path, Region, Word};
use crate::automata::{Automaton, Base, Linear};
use crate::compile::Builtin;
use crate::compile::ir::{BinaryOp, Callable, CompareOp};
use crate::diagnostic::{Error, Result, unless_faulty};
use crate::game::AXES;
use crate::runtime::Value;
use crate::specialise::data::Form;
use crate::specialise::foreign::{Argument, Foreign, Operation};
use crate::specialise::kernel::{Atom, Helper, Op};

const COLLECTION: &str = "a set, a map, a string or a list that changes with the position";

impl Walk<'_> {
    pub fn operation(&mut self, path: &Path, op: &Op) -> Result<Cases<Word>> {
        let (guard, word, zero) = (&path.guard, |atom: &Atom| path.word(*atom), &Word::from(0));
        let only = |word: Word| Ok(vec![(guard.clone(), word)]);
        match op {
            Op::Input(axis) => only(Word::Number(AXES[*axis].into())),
            Op::Get(cell) => only(path.slot(Slot::Cell(cell.0))?),
            Op::Unchecked(op, a, b) => self.numbers.binary(guard, *op, &word(a)?, &word(b)?),
            Op::Checked(op, a, b) => {
                let cases = self.numbers.binary(guard, *op, &word(a)?, &word(b)?)?;
                cases.iter().try_for_each(|(guard, result)| self.watch_overflow(guard, result)).map(|()| cases)
            }
            Op::Test(op, a, b) => self.numbers.branch(guard, (&word(a)?, *op, &word(b)?), 1.into(), 0.into()),
            Op::Within(a, b) => {
                let (a, b) = (word(a)?, word(b)?);
                each(self.numbers.branch(guard, (&a, CompareOp::Less, zero), true, false)?, |guard, is_negative| {
                    self.numbers.branch(&guard, (&a, CompareOp::Less, &b), i64::from(!is_negative).into(), 0.into())
                })
            }
            Op::Min(a, b) => self.numbers.branch(guard, (&word(a)?, CompareOp::Less, &word(b)?), word(a)?, word(b)?),
            Op::Max(a, b) => self.numbers.branch(guard, (&word(a)?, CompareOp::Less, &word(b)?), word(b)?, word(a)?),
            Op::Select(test, a, b) => {
                self.numbers.branch(guard, (&word(test)?, CompareOp::Equal, zero), word(b)?, word(a)?)
            }
            Op::Popcount(n) => self.on_digits(guard, Builtin::Popcount, &word(n)?),
            Op::BitLength(n) => self.on_digits(guard, Builtin::BitLength, &word(n)?),
            Op::Isqrt(n) => self.square_root(guard, &word(n)?),
            Op::Helper(Helper::Gcd, [a, b, _]) => self.built_in(guard, Builtin::Gcd, &[word(a)?, word(b)?]),
            Op::Foreign(call, words) => self.foreign(guard, call, &words.iter().map(word).collect::<Result<Vec<_>>>()?),
            Op::Allocate(_) => only(Word::Address(Region::Allocated(self.numbers.track().0), 0)),
            Op::Data(index) => only(Word::Address(Region::Data(*index), 0)),
            Op::Advance(address, by) => {
                let places = self.places(guard, &word(address)?, &word(by)?)?;
                Ok(places.into_iter().map(|(guard, (region, offset))| (guard, Word::Address(region, offset))).collect())
            }
            Op::Load(address, index) => each(self.places(guard, &word(address)?, &word(index)?)?, |guard, place| {
                let found = match place {
                    (Region::Data(table), offset) => usize::try_from(offset)
                        .ok()
                        .and_then(|it| self.kernel.data[table].rows().get(it))
                        .map(|&it| it.into()),
                    _ => path.state.memory.get(&place).cloned(),
                };
                Ok(vec![(guard, found.ok_or_else(|| Error::new("a list of lists"))?)])
            }),
            // Only a list that outgrows its room reads the first, and only a part without coordinates has the others.
            Op::Top | Op::Helper(Helper::SetKey | Helper::PackedKey, _) => only(0.into()),
            Op::InputWords | Op::InputCount | Op::Key(_) => Err(Error::new(NO_COORDINATES)),
            Op::Helper(Helper::Sort | Helper::Narrowed | Helper::Widened, _)
            | Op::TrailingZeros(_)
            | Op::Result(_)
            | Op::Peek(..)
            | Op::Bit(_)
            | Op::OnSets(..) => Err(Error::new(COLLECTION)),
        }
    }

    /// The places in memory that an index may mean.
    pub fn places(&self, guard: &Automaton, address: &Word, index: &Word) -> Result<Cases<(Region, i64)>> {
        let &Word::Address(region, offset) = address else { return Err(Error::new(COLLECTION)) };
        let indexes = self.numbers.values(guard, index)?.ok_or_else(|| Error::new("an index into a long list"))?;
        Ok(indexes.into_iter().map(|(guard, index)| (guard, (region, offset.saturating_add(index)))).collect())
    }

    fn watch_overflow(&mut self, guard: &Automaton, result: &Word) -> Result<()> {
        let budget = self.numbers.budget;
        let form = match result {
            _ if !self.fails_at_overflow => return Ok(()),
            Word::Number(form) => form,
            Word::Ones(form) if form.constant().abs() < 1 << 62 => return Ok(()),
            _ => return Err(Error::new(format!("the size of {}", describe(result)))),
        };
        // Most numbers are no larger than an argument or an operand, which is far cheaper to show.
        let (terms, mut sides) = (form.offset(-form.constant())?, [false; 2]);
        for (fits, sign) in sides.iter_mut().zip([1, -1]) {
            *fits = form.constant().abs() < 1 << 63 && guard.less(&0.into(), &terms.times(sign)?, budget)?.is_empty();
            for &known in
                guard.tracks().iter().filter(|&&it| AXES.contains(&it) || form.terms().any(|term| term.0 == it))
            {
                *fits = *fits || guard.less(&known.into(), &form.times(sign)?, budget)?.is_empty();
            }
        }
        if sides == [true; 2] {
            return Ok(());
        }
        let fitting = guard.between(&i64::MIN.into(), form, &i64::MAX.into(), budget)?;
        self.numbers.fail::<()>(&guard.minus(&fitting, budget)?).map(drop)
    }

    fn on_digits(&mut self, guard: &Automaton, builtin: Builtin, n: &Word) -> Result<Cases<Word>> {
        let budget = self.numbers.budget;
        let (Word::Number(form), Base::BINARY, None) = (n, guard.base(), self.numbers.values(guard, n)?) else {
            return self.built_in(guard, builtin, std::slice::from_ref(n));
        };
        self.numbers.fail::<()>(&guard.less(form, &0.into(), budget)?)?;
        let mut guard = guard.at_most(&0.into(), form, budget)?;
        let mut ones = self.numbers.track_of(&mut guard, form)?;
        if builtin == Builtin::BitLength {
            let n = std::mem::replace(&mut ones, self.numbers.track());
            guard = guard.smeared([n, ones], budget).expect("the base is 2")?;
        }
        Ok(vec![(guard, Word::Ones(ones.into()))])
    }

    /// `floor(n * sqrt(5))` is `floor(2n * phi) - n`. For `m >= 1`, `floor(m * phi)` is one more than `m - 1` with a 0 put
    /// after its Fibonacci digits.
    fn square_root(&mut self, guard: &Automaton, square: &Word) -> Result<Cases<Word>> {
        let (Word::Square { times: times @ 1.., root }, Base::Fibonacci) = (square, guard.base()) else {
            return self.built_in(guard, Builtin::Isqrt, std::slice::from_ref(square));
        };
        let (budget, factor) = (self.numbers.budget, (times / 5).isqrt());
        if 5 * factor * factor != *times {
            return Err(Error::new(format!("the square root of {times}")));
        }
        let mut cases = vec![(guard.equal(root, &0.into(), budget)?, 0.into())];
        for n in [root.times(factor)?, root.times(-factor)?] {
            let mut guard = guard.less(&0.into(), &n, budget)?;
            let tracks = [self.numbers.track_of(&mut guard, &n.times(2)?.offset(-1)?)?, self.numbers.track()];
            let guard = guard.shifted(tracks, budget).expect("it is the Fibonacci base")?;
            cases.push((guard, Word::Number(Linear::from(tracks[1]).offset(1)?.minus(&n)?)));
        }
        Ok(cases)
    }

    fn built_in(&mut self, guard: &Automaton, builtin: Builtin, words: &[Word]) -> Result<Cases<Word>> {
        let (operation, args) =
            (Operation::Call(Callable::Builtin(builtin)), vec![Argument::Words(Form::Int); words.len()]);
        self.foreign(guard, &Foreign { operation, args, result: Form::Int, callee: None }, words)
    }

    /// The VM makes the call for each value of its arguments, if they have few.
    fn foreign(&mut self, guard: &Automaton, call: &Foreign, words: &[Word]) -> Result<Cases<Word>> {
        let name = match call.operation {
            Operation::Call(Callable::Builtin(builtin)) => format!("`{}`", builtin.name()),
            Operation::Call(Callable::Function(id)) => {
                format!("a call of `{}`", self.machine.program.function(id).name)
            }
            Operation::Part(_) | Operation::Key { .. } => return Err(Error::new(NO_COORDINATES)),
            _ => return Err(Error::new(COLLECTION)),
        };
        let varying = call.args.iter().filter(|arg| matches!(arg, Argument::Words(_))).count();
        // A key to the cache may come first.
        let (mut words, mut calls) =
            (words.iter().skip(words.len().saturating_sub(varying)), vec![(guard.clone(), Vec::new())]);
        for arg in &call.args {
            let word = if let Argument::Words(Form::Int | Form::Bool) = arg { words.next() } else { None };
            calls = each(calls, |guard, before: Vec<Value>| {
                let with = |value| [&before[..], &[value]].concat();
                match (arg, word) {
                    (Argument::Const(value), _) => Ok(vec![(guard, with(value.clone()))]),
                    (Argument::Words(_), None) => Err(Error::new(format!("{name} on a collection"))),
                    (Argument::Words(form), Some(word)) => {
                        let values = self.numbers.values(&guard, word)?;
                        let values = values.ok_or_else(|| Error::new(format!("{name} on {}", describe(word))))?;
                        let value = |it: i64| if *form == Form::Bool { Value::Bool(it != 0) } else { Value::Int(it) };
                        Ok(values.into_iter().map(|(guard, it)| (guard, with(value(it)))).collect())
                    }
                }
            })?;
        }
        each(calls, |guard, args| match (unless_faulty(call.operation.perform(self.machine, &args))?, &call.result) {
            (Some(Value::Int(number)), Form::Int) => Ok(vec![(guard, number.into())]),
            (Some(Value::Bool(truth)), Form::Bool) => Ok(vec![(guard, i64::from(truth).into())]),
            (Some(_), _) => Err(Error::new(format!("{name}, which gives no number"))),
            (None, _) => self.numbers.fail(&guard),
        })
    }

    /// The points at which `power` is one of the ones of `n`.
    pub fn with_bit(&mut self, guard: &Automaton, n: &Word, power: Linear) -> Result<Automaton> {
        let (power, budget) = (Word::Number(power), self.numbers.budget);
        let mut all = Automaton::none(guard.base(), guard.tracks());
        for (case, common) in self.numbers.binary(guard, BinaryOp::BitAnd, n, &power)? {
            let holds = self.numbers.test(&case, CompareOp::Equal, &common, &power)?;
            all = all.or(&holds.project(|track| guard.tracks().contains(&track), budget)?, budget)?;
        }
        Ok(all)
    }
}
