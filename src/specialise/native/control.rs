//! The nodes of a kernel in native code: operations, blocks and loops.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;

use super::context::{Mode, Status};
use super::emitter::{Emitter, TRUSTED, Word};
use super::helpers::{self, FAILED};
use super::interval::Interval;
use crate::compile::ir::BinaryOp;
use crate::specialise::effects::Effects;
use crate::specialise::kernel::{Atom, Helper, Node, Op, Source, Var};

/// No list in memory is longer.
const LENGTHS: Interval = Interval::new(0, 1 << 40);

impl Emitter<'_> {
    pub fn nodes(&mut self, nodes: &[Node]) {
        for node in nodes {
            match node {
                Node::Let(var, op) => {
                    let word = self.operation(op);
                    self.assign(*var, word);
                    if let Op::Checked(BinaryOp::Subtract, larger, Atom::Const(1..)) = *op {
                        self.less_than.insert(*var, larger);
                    }
                }
                Node::Set(cell, atom) => {
                    let value = self.atom(*atom);
                    self.b.def_var(self.cells[cell.0 as usize], value);
                }
                Node::Store { address, index, value } => {
                    let [array, index, value] = [address, index, value].map(|atom| self.atom(*atom));
                    let address = self.element(array, index, 3);
                    self.b.ins().store(TRUSTED, value, address, 0);
                }
                Node::Require(condition) => {
                    self.can_fail |= self.word(*condition).bounds.contains(0);
                    self.branch_on(*condition, false, self.exit(Status::Bailed));
                }
                Node::Retain(loops) => {
                    let top = self.top();
                    self.marks[self.marks.len() - loops..].iter().flatten().for_each(|&mark| self.b.def_var(mark, top));
                }
                Node::Cold => {
                    let rare = self.b.create_block();
                    self.b.set_cold_block(rare);
                    self.fall_into(rare);
                    self.is_cold = true;
                }
                Node::Return(words) => {
                    let (words, unreachable) = (self.atoms(words), self.b.create_block());
                    self.set_results(&words);
                    if let (Mode::Function, Some(&Some(mark))) = (self.mode, self.marks.first()) {
                        let mark = self.b.use_var(mark);
                        self.release(mark);
                    }
                    self.save_tank();
                    let done = self.exit(Status::Done);
                    self.b.ins().jump(done, &[]);
                    self.b.switch_to_block(unreachable);
                }
                Node::EmitCopies(terms) => self.emit_copies(terms),
                Node::Block(id, body) => {
                    let end = self.b.create_block();
                    self.ends.insert(id.0, end);
                    let was_cold = self.is_cold;
                    self.nodes(body);
                    self.is_cold = was_cold;
                    self.fall_into(end);
                }
                Node::Exit { block, condition, when } => self.branch_on(*condition, *when, self.ends[&block.0]),
                Node::For { item, source, body } => self.repeat(*item, *source, body),
                Node::Emit(targets) => self.emit(targets),
                Node::EmitStored { address, count } => self.emit_stored(*address, *count),
            }
        }
    }

    fn branch_on(&mut self, condition: Atom, when: bool, target: cranelift_codegen::ir::Block) {
        let Word { value, bounds } = self.word(condition);
        if bounds.low != bounds.high {
            self.branch(value, when, target);
        } else if (bounds.low != 0) == when {
            let unreachable = self.b.create_block();
            self.b.ins().jump(target, &[]);
            self.b.switch_to_block(unreachable);
        }
    }

    fn operation(&mut self, op: &Op) -> Word {
        let (value, bounds) = match *op {
            Op::Input(axis) => return self.inputs[axis],
            Op::InputWords => (self.input[0], Interval::ANY),
            Op::InputCount => (self.input[1], LENGTHS),
            Op::Checked(operator, a, b) | Op::Unchecked(operator, a, b) => {
                let (a, b) = (self.word(a), self.word(b));
                return self.arithmetic(operator, a, b, matches!(op, Op::Checked(..)));
            }
            Op::Test(op, a, b) => {
                let (a, b) = (self.word(a), self.word(b));
                return self.comparison(op, a, b);
            }
            Op::Within(a, b) => {
                let is_less = matches!(a, Atom::Var(var) if self.less_than.get(&var) == Some(&b));
                let (a, b) = (self.word(a), self.word(b));
                if a.bounds.low >= 0 && (is_less || a.bounds.high < b.bounds.low) {
                    return self.word(Atom::Const(1));
                }
                return self.boolean(IntCC::UnsignedLessThan, a.value, b.value);
            }
            Op::Min(a, b) => {
                let (a, b) = (self.word(a), self.word(b));
                let bounds = Interval { low: a.bounds.low.min(b.bounds.low), high: a.bounds.high.min(b.bounds.high) };
                (self.b.ins().smin(a.value, b.value), bounds)
            }
            Op::Max(a, b) => {
                let (a, b) = (self.word(a), self.word(b));
                let bounds = Interval { low: a.bounds.low.max(b.bounds.low), high: a.bounds.high.max(b.bounds.high) };
                (self.b.ins().smax(a.value, b.value), bounds)
            }
            Op::Popcount(number) => {
                let number = self.atom(number);
                (self.b.ins().popcnt(number), Interval::new(0, 64))
            }
            Op::TrailingZeros(number) => {
                let number = self.atom(number);
                (self.b.ins().ctz(number), Interval::new(0, 63))
            }
            Op::BitLength(number) => {
                let (number, all) = (self.atom(number), self.constant(64));
                let zeros = self.b.ins().clz(number);
                (self.b.ins().isub(all, zeros), Interval::new(0, 63))
            }
            Op::Isqrt(number) => {
                let Word { value, bounds } = self.word(number);
                (self.call(helpers::isqrt, [value; 3]), Interval { low: 0, high: bounds.high.max(0).isqrt() })
            }
            Op::Get(cell) => (self.b.use_var(self.cells[cell.0 as usize]), Interval::ANY),
            Op::Select(condition, a, b) => {
                let (condition, a, b) = (self.atom(condition), self.word(a), self.word(b));
                (self.b.ins().select(condition, a.value, b.value), a.bounds.hull(b.bounds))
            }
            Op::Top => (self.top(), Interval::ANY),
            Op::Allocate(count) => {
                let count = self.atom(count);
                (self.allocate(count), Interval::ANY)
            }
            Op::Result(index) => (self.result(index), Interval::ANY),
            Op::Peek(ref peephole, ref point) => {
                let point = self.atoms(point);
                (self.peek(peephole, &point), Interval::new(-1, u32::MAX.into()))
            }
            Op::Data(index) => (self.constant(self.kernel.data[index].head[0]), Interval::ANY),
            Op::Advance(array, index) | Op::Load(array, index) => {
                let (array, index) = (self.atom(array), self.atom(index));
                let address = self.element(array, index, 3);
                (
                    if matches!(op, Op::Load(..)) { self.b.ins().load(I64, TRUSTED, address, 0) } else { address },
                    Interval::ANY,
                )
            }
            Op::Helper(Helper::PackedKey, args) => {
                let args = args.map(|atom| self.atom(atom));
                (self.packed_key(args), Interval::ANY)
            }
            Op::Helper(helper, args) => {
                let args = args.map(|atom| self.atom(atom));
                let result = self.call(helpers::function(helper), args);
                self.bail_when(IntCC::Equal, result, FAILED);
                (result, Interval::ANY)
            }
            Op::Foreign(ref call, ref args) => {
                let args = self.atoms(args);
                (self.foreign(call, &args), Interval::ANY)
            }
            Op::OnSets(op, ref args) => {
                let args = self.atoms(args);
                let count = self.call_with_words(helpers::on_sets(op), op as i64, &args);
                self.bail_when(IntCC::Equal, count, FAILED);
                (count, LENGTHS)
            }
            Op::Bit(place) => {
                let (one, place) = (self.constant(1), self.atom(place));
                (self.b.ins().ishl(one, place), Interval::ANY)
            }
            Op::Key(ref target) => (self.key(target), Interval::ANY),
        };
        Word { value, bounds }
    }

    /// Opens a stretch of code whose allocations are freed together.
    pub fn mark(&mut self, nodes: &[Node]) {
        let mark = Effects::of(nodes).allocates.then(|| {
            let (mark, top) = (self.b.declare_var(I64), self.top());
            self.b.def_var(mark, top);
            mark
        });
        self.marks.push(mark);
    }

    /// One turn of the innermost stretch.
    pub fn turn(&mut self, body: &[Node]) {
        if let Some(&Some(mark)) = self.marks.last() {
            let mark = self.b.use_var(mark);
            self.release(mark);
        }
        self.nodes(body);
    }

    fn repeat(&mut self, item: Var, source: Source, body: &[Node]) {
        self.mark(body);
        let (turn, end, state) = (self.b.create_block(), self.b.create_block(), self.b.declare_var(I64));
        let (one, handful) = (self.constant(1), self.constant(8));
        let again = match source {
            Source::Range { first, last, step: step @ Atom::Var(_) } => {
                let (first, last, step, left) =
                    (self.word(first), self.word(last), self.atom(step), self.b.declare_var(I64));
                let falls = self.test(IntCC::SignedLessThan, step, 0);
                let (low, high) = (
                    self.b.ins().select(falls, last.value, first.value),
                    self.b.ins().select(falls, first.value, last.value),
                );
                let (empty, span) =
                    (self.b.ins().icmp(IntCC::SignedGreaterThan, low, high), self.b.ins().isub(high, low));
                self.branch(empty, true, end);
                self.b.def_var(state, first.value);
                self.b.def_var(left, span);
                let stride = self.b.ins().iabs(step);
                self.fall_into(turn);
                self.burn(one);
                let value = self.b.use_var(state);
                self.assign(item, Word { value, bounds: first.bounds.hull(last.bounds) });
                self.turn(body);
                let (next, rest) = (self.b.ins().iadd(value, step), self.b.use_var(left));
                let less = self.b.ins().isub(rest, stride);
                self.b.def_var(state, next);
                self.b.def_var(left, less);
                self.b.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, rest, stride)
            }
            Source::Range { first, last, step } => {
                if let (Atom::Var(last), Atom::Const(1..)) = (last, step)
                    && let Some(&larger) = self.less_than.get(&last)
                {
                    self.less_than.insert(item, larger);
                }
                let (first, last, step) = (self.word(first), self.word(last), self.word(step));
                let (low, high) = if step.bounds.high < 0 { (last, first) } else { (first, last) };
                let empty = self.b.ins().icmp(IntCC::SignedGreaterThan, low.value, high.value);
                self.branch(empty, true, end);
                // A loop that runs to its end pays for all its turns at once.
                let prepaid =
                    step.bounds.within(Interval::new(-2, 2)) && Node::exits(body).is_empty() && !self.refuels();
                if prepaid {
                    let (span, most) = (self.b.ins().isub(high.value, low.value), self.constant(1 << 40));
                    let turns = self.b.ins().umin(span, most);
                    let turns = self.plus(turns, 1);
                    self.burn(turns);
                }
                self.b.def_var(state, first.value);
                self.fall_into(turn);
                if !prepaid {
                    self.burn(one);
                }
                let value = self.b.use_var(state);
                self.assign(
                    item,
                    Word {
                        value,
                        bounds: Interval { low: low.bounds.low, high: high.bounds.high.max(low.bounds.low) },
                    },
                );
                self.turn(body);
                let next = self.b.ins().iadd(value, step.value);
                self.b.def_var(state, next);
                if step.bounds.low == step.bounds.high && step.bounds.low.abs() == 1 {
                    let stop = self.b.ins().iadd(last.value, step.value);
                    self.b.ins().icmp(IntCC::NotEqual, next, stop)
                } else {
                    let (from, to) = if step.bounds.high < 0 { (last.value, value) } else { (value, last.value) };
                    let (left, stride) = (self.b.ins().isub(to, from), self.b.ins().iabs(step.value));
                    self.b.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, left, stride)
                }
            }
            Source::Bits(number) => {
                let Word { value: number, bounds } = self.word(number);
                self.branch(number, false, end);
                self.burn(handful);
                self.b.def_var(state, number);
                self.fall_into(turn);
                let rest = self.b.use_var(state);
                let highest = if bounds.low < 0 { 63 } else { i64::from(bounds.high.max(1).ilog2()) };
                let place = Word { value: self.b.ins().ctz(rest), bounds: Interval::new(0, highest) };
                self.assign(item, place);
                self.turn(body);
                let below = self.plus(rest, -1);
                let rest = self.b.ins().band(rest, below);
                self.b.def_var(state, rest);
                rest
            }
            Source::Digits { number, base } => {
                let (number, divisor) = (self.atom(number), self.constant(base));
                self.burn(handful);
                self.b.def_var(state, number);
                self.fall_into(turn);
                let rest = self.b.use_var(state);
                let higher = self.b.ins().udiv(rest, divisor);
                let whole = self.b.ins().imul(higher, divisor);
                let digit = Word { value: self.b.ins().isub(rest, whole), bounds: Interval::new(0, base - 1) };
                self.assign(item, digit);
                self.turn(body);
                self.b.def_var(state, higher);
                higher
            }
        };
        self.marks.pop();
        self.b.ins().brif(again, turn, &[], end, &[]);
        self.b.switch_to_block(end);
    }
}
