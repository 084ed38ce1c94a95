//! What becomes of a move in native code: it is written out, or its value goes straight into a mex.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::context::{FUEL, FUEL_PER_SWEEP, LARGEST_SWEPT_ARGUMENT, Mode, Status, field};
use super::emitter::{Emitter, TRUSTED, Word};
use super::helpers;
use super::interval::Interval;
use crate::game::{Entry, InstanceId, Verdict};
use crate::specialise::kernel::{Atom, Kernel, Target};

const ENTRY: i64 = size_of::<Entry>() as i64;
const INSTANCE: i32 = offset_of!(Entry, part.instance) as i32;

/// The states of a sweep for outcomes, after 0.
const MET_UNSOLVED: i64 = 1;
const FOUND_A_LOSS: i64 = 2;
const WINNING_SCORE: i64 = 1 << 40;

impl Emitter<'_> {
    /// The whole function, for an instance whose keys have `axes` coordinates.
    pub fn function(&mut self, axes: usize) {
        if self.refuels() {
            return self.routine();
        }
        let (input, fuel) = (self.input[0], self.constant(FUEL));
        self.b.def_var(self.fuel, fuel);
        let bounds = if self.mode == Mode::Expand { Interval::ANY } else { Interval::new(0, LARGEST_SWEPT_ARGUMENT) };
        self.inputs = (0..axes)
            .map(|axis| Word { value: self.b.ins().load(I64, TRUSTED, input, 8 * axis as i32), bounds })
            .collect();
        if self.mode == Mode::Expand {
            let output = self.field(field!(output));
            self.b.def_var(self.state, output);
            self.nodes(&self.kernel.body);
            let (output, fuel) = (self.b.use_var(self.state), self.b.use_var(self.fuel));
            self.set_field(field!(output), output);
            self.set_field(field!(fuel), fuel);
        } else if self.mode == Mode::Relax {
            self.relax(axes - 1);
        } else {
            self.sweep(axes - 1);
        }
        let done = self.exit(Status::Done);
        self.b.ins().jump(done, &[]);
    }

    /// A function or a script, which ends at a `Return`.
    fn routine(&mut self) {
        let (fuel, frame, limit) = (self.field(field!(tank)), self.spill(&[]), self.field(field!(stack_limit)));
        self.b.def_var(self.fuel, fuel);
        let too_deep = self.b.ins().icmp(IntCC::UnsignedLessThan, frame, limit);
        self.branch(too_deep, true, self.exit(Status::TooDeep));
        let cost = self.constant(8);
        self.burn(cost);
        self.mark(&self.kernel.body);
        self.nodes(&self.kernel.body);
        let bailed = self.exit(Status::Bailed);
        self.b.ins().jump(bailed, &[]);
    }

    /// Solves one position after another along the last axis.
    fn sweep(&mut self, last_axis: usize) {
        let (turn, next, argument) = (self.b.create_block(), self.b.create_block(), self.b.declare_var(I64));
        self.b.def_var(argument, self.inputs[last_axis].value);
        self.mark(&[&self.kernel.existence[..], &self.kernel.body].concat());
        self.fall_into(turn);
        self.inputs[last_axis].value = self.b.use_var(argument);
        let cell = self.field(field!(first_cell));
        let (known, cell_size) = if self.mode == Mode::SweepOutcomes {
            let content = self.b.ins().uload8(I64, TRUSTED, cell, 0);
            (self.test(IntCC::UnsignedGreaterThanOrEqual, content, Verdict::Won as i64), 1)
        } else if self.mode == Mode::SweepSmall {
            (self.b.ins().uload8(I64, TRUSTED, cell, 0), 1)
        } else {
            let content = self.b.ins().load(I32, TRUSTED, cell, 0);
            (
                self.test(
                    if self.mode == Mode::SweepRemoteness { IntCC::NotEqual } else { IntCC::SignedLessThan },
                    content,
                    0,
                ),
                4,
            )
        };
        self.branch(known, true, next);
        self.ends.insert(Kernel::MISSING.0, next);
        self.turn(&self.kernel.existence);

        let fresh = if self.mode == Mode::Sweep { self.add_to_field(field!(stamp), 1) } else { self.constant(0) };
        self.b.def_var(self.state, fresh);
        self.nodes(&self.kernel.body);
        match self.mode {
            Mode::SweepOutcomes => self.store_outcome(),
            Mode::SweepRemoteness => self.store_remoteness(),
            _ => self.store_mex(),
        }
        self.add_to_field(field!(solved), 1);
        self.fall_into(next);

        let (fuel, following) = (self.b.use_var(self.fuel), self.plus(self.inputs[last_axis].value, 1));
        self.set_field(field!(fuel), fuel);
        self.b.def_var(argument, following);
        let rested = self.test(IntCC::SignedLessThan, fuel, FUEL - FUEL_PER_SWEEP);
        self.branch(rested, true, self.exit(Status::Done));
        let (cell, end) = (self.add_to_field(field!(first_cell), cell_size), self.field(field!(cells_end)));
        let more = self.b.ins().icmp(IntCC::NotEqual, cell, end);
        self.branch(more, true, turn);
    }

    fn store_mex(&mut self) {
        let (mex, limit) = (self.mex(), self.field(field!(value_limit)));
        let too_large = self.b.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, mex, limit);
        self.branch(too_large, true, self.exit(Status::Missed));
        let (content, cell) = (self.b.ins().bnot(mex), self.field(field!(first_cell)));
        match self.mode {
            Mode::SweepSmall => self.b.ins().istore8(TRUSTED, content, cell, 0),
            _ => self.b.ins().istore32(TRUSTED, content, cell, 0),
        };
    }

    /// The state is the best score of an option: the moves through it if that loses, and else those taken from a large
    /// number.
    fn store_remoteness(&mut self) {
        let (score, large) = (self.b.use_var(self.state), self.constant(WINNING_SCORE));
        let winning = self.b.ins().isub(large, score);
        let (moves, cell) = (self.b.ins().umin(score, winning), self.field(field!(first_cell)));
        let content = self.plus(moves, 1);
        self.b.ins().istore32(TRUSTED, content, cell, 0);
    }

    fn look_up_remoteness(&mut self, targets: &[Target]) {
        let missed = self.exit(Status::Missed);
        let moves = match targets {
            [only] => {
                let address = self.cell_of(only, 2, missed);
                self.b.ins().uload32(TRUSTED, address, 0)
            }
            _ => self.constant(targets.is_empty().into()),
        };
        self.branch(moves, false, missed);
        let (large, one, best) = (self.constant(WINNING_SCORE), self.constant(1), self.b.use_var(self.state));
        let (wins, winning) = (self.b.ins().band(moves, one), self.b.ins().isub(large, moves));
        let score = self.b.ins().select(wins, winning, moves);
        let best = self.b.ins().umax(best, score);
        self.b.def_var(self.state, best);
    }

    fn store_outcome(&mut self) {
        let (stored, state) = (self.b.create_block(), self.b.use_var(self.state));
        let found = self.test(IntCC::Equal, state, FOUND_A_LOSS);
        self.branch(found, true, self.won);
        self.branch(state, true, self.exit(Status::Missed));
        for (verdict, then) in [(Verdict::Lost, self.won), (Verdict::Won, stored)] {
            let (content, cell) = (self.constant(verdict as i64), self.field(field!(first_cell)));
            self.b.ins().istore8(TRUSTED, content, cell, 0);
            self.b.ins().jump(stored, &[]);
            self.b.switch_to_block(then);
        }
    }

    fn add_to_field(&mut self, offset: i32, amount: i64) -> Value {
        let old = self.field(offset);
        let new = self.plus(old, amount);
        self.set_field(offset, new);
        new
    }

    fn mex(&mut self) -> Value {
        let state = self.b.use_var(self.state);
        if self.mode == Mode::SweepSmall {
            let unseen = self.b.ins().bnot(state);
            return self.b.ins().ctz(unseen);
        }
        let (turn, candidate, before) = (self.b.create_block(), self.b.declare_var(I64), self.constant(-1));
        self.b.def_var(candidate, before);
        self.fall_into(turn);
        let tried = self.b.use_var(candidate);
        let (value, marks) = (self.plus(tried, 1), self.field(field!(marks)));
        self.b.def_var(candidate, value);
        let address = self.element(marks, value, 2);
        let mark = self.b.ins().uload32(TRUSTED, address, 0);
        let seen = self.b.ins().icmp(IntCC::Equal, mark, state);
        self.branch(seen, true, turn);
        value
    }

    pub fn emit(&mut self, targets: &[Target]) {
        if self.mode == Mode::Expand {
            let keys: Vec<Value> = targets.iter().map(|target| self.key(target)).collect();
            let count = self.constant(targets.len().max(1) as i64);
            let entries = self.claim(count);
            let none = (self.constant(0), InstanceId::NONE);
            let parts: Vec<_> = keys.into_iter().zip(targets.iter().map(|target| target.instance)).collect();
            for (index, &(key, instance)) in parts.iter().chain(parts.is_empty().then_some(&none)).enumerate() {
                let tail = self.constant(i64::from(instance.0) | i64::from(index + 1 < parts.len()) << 32);
                let offset = index as i32 * ENTRY as i32;
                self.b.ins().store(TRUSTED, key, entries, offset);
                self.b.ins().store(TRUSTED, tail, entries, offset + INSTANCE);
            }
            return;
        } else if self.mode == Mode::SweepOutcomes {
            return self.look_for_a_loss(targets);
        } else if self.mode == Mode::SweepRemoteness {
            return self.look_up_remoteness(targets);
        } else if self.mode == Mode::Relax {
            return self.look_up_mark(targets);
        }
        let zero = self.constant(0);
        let value = targets.iter().fold(zero, |sum, target| {
            let value = self.look_up(target);
            self.b.ins().bxor(sum, value)
        });
        self.note_value(value);
    }

    pub fn emit_copies(&mut self, terms: &[(Target, Atom)]) {
        match self.mode {
            Mode::Expand => {
                let term = |(target, copies): &(Target, Atom)| {
                    [self.constant(target.instance.0.into()), self.key(target), self.atom(*copies)]
                };
                let words: Vec<Value> = terms.iter().flat_map(term).collect();
                let (address, count) = (self.spill(&words), self.constant(words.len() as i64));
                self.emit_terms(address, count);
            }
            Mode::Sweep | Mode::SweepSmall => {
                let (sum, zero, one) = (self.b.declare_var(I64), self.constant(0), self.constant(1));
                self.b.def_var(sum, zero);
                for (target, copies) in terms {
                    // An even number of copies only cancels if the part has a value.
                    let (copies, absent) = (self.atom(*copies), self.b.create_block());
                    self.branch(copies, false, absent);
                    let (value, is_odd, so_far) =
                        (self.look_up(target), self.b.ins().band(copies, one), self.b.use_var(sum));
                    let value = self.b.ins().imul(value, is_odd);
                    let total = self.b.ins().bxor(so_far, value);
                    self.b.def_var(sum, total);
                    self.fall_into(absent);
                }
                let value = self.b.use_var(sum);
                self.note_value(value);
            }
            _ => {
                let always = self.constant(1);
                self.branch(always, true, self.exit(Status::Missed));
            }
        }
    }

    fn note_value(&mut self, value: Value) {
        let state = self.b.use_var(self.state);
        if self.mode == Mode::SweepSmall {
            let one = self.constant(1);
            let bit = self.b.ins().ishl(one, value);
            let seen = self.b.ins().bor(state, bit);
            self.b.def_var(self.state, seen);
        } else {
            let marks = self.field(field!(marks));
            let address = self.element(marks, value, 2);
            self.b.ins().istore32(TRUSTED, state, address, 0);
        }
    }

    /// The Grundy value of a part of the instance that is being swept.
    fn look_up(&mut self, target: &Target) -> Value {
        let missed = self.exit(Status::Missed);
        let address = self.cell_of(target, if self.mode == Mode::SweepSmall { 0 } else { 2 }, missed);
        let content = match self.mode {
            Mode::SweepSmall => self.b.ins().sload8(I64, TRUSTED, address, 0),
            _ => self.b.ins().sload32(TRUSTED, address, 0),
        };
        let unknown = self.test(IntCC::SignedGreaterThanOrEqual, content, 0);
        self.branch(unknown, true, missed);
        self.b.ins().bnot(content)
    }

    fn look_for_a_loss(&mut self, targets: &[Target]) {
        let (unsolved, next) = (self.b.create_block(), self.b.create_block());
        let verdict = match targets {
            [only] => {
                let address = self.cell_of(only, 0, unsolved);
                self.b.ins().uload8(I64, TRUSTED, address, 0)
            }
            _ => self.constant(if targets.is_empty() { Verdict::Lost } else { Verdict::Unknown } as i64),
        };
        let is_won = self.test(IntCC::Equal, verdict, Verdict::Won as i64);
        self.branch(is_won, true, next);
        let is_lost = self.test(IntCC::Equal, verdict, Verdict::Lost as i64);
        self.branch(is_lost, false, unsolved);
        let found = self.constant(FOUND_A_LOSS);
        self.b.def_var(self.state, found);
        self.b.ins().jump(if self.stops_early { self.won } else { next }, &[]);
        self.b.switch_to_block(unsolved);
        self.b.set_cold_block(unsolved);
        let (state, flag) = (self.b.use_var(self.state), self.constant(MET_UNSOLVED));
        let state = self.b.ins().umax(state, flag);
        self.b.def_var(self.state, state);
        self.fall_into(next);
    }

    /// The address of a part's cell of `1 << shift` bytes. It goes to `missed` if the part has none.
    fn cell_of(&mut self, target: &Target, shift: i64, missed: Block) -> Value {
        let mut index = self.constant(0);
        for (axis, &coordinate) in target.words.iter().enumerate() {
            let sides = [field!(bounds.origin), field!(bounds.extent)].map(|first| self.field(first + 8 * axis as i32));
            let coordinate = self.atom(coordinate);
            index = self.add_axis(index, coordinate, sides, missed);
        }
        let cells = self.field(field!(cells));
        self.element(cells, index, shift)
    }

    /// Takes room for `count` entries, and returns its start.
    fn claim(&mut self, count: Value) -> Value {
        let start = self.b.use_var(self.state);
        let (end, limit) =
            (self.element(start, count, i64::from(ENTRY.trailing_zeros())), self.field(field!(output_end)));
        let full = self.b.ins().icmp(IntCC::UnsignedGreaterThan, end, limit);
        self.branch(full, true, self.exit(Status::OutputFull));
        self.b.def_var(self.state, end);
        start
    }

    /// Only a kernel that expands has stored parts.
    pub fn emit_stored(&mut self, address: Atom, count: Atom) {
        let (address, count, width) = (self.atom(address), self.atom(count), self.constant(3));
        let words = self.b.ins().imul(count, width);
        self.emit_terms(address, words);
    }

    fn emit_terms(&mut self, address: Value, words: Value) {
        let output = self.b.use_var(self.state);
        self.set_field(field!(output), output);
        let status = self.call(helpers::emit, [words, address, words]);
        self.pass_on(status);
        let output = self.field(field!(output));
        self.b.def_var(self.state, output);
    }
}
