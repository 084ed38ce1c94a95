//! What each step of a kernel does beyond giving its result.
//!
//! An analysis may pass over a step only if it has no effect that the analysis would have to model. The matches here
//! have no `_` arm, so a new step can't be added without saying what it does.

use super::kernel::{Atom, Helper, Kernel, Node, Op, Source};
use crate::compile::ir::BinaryOp;
use crate::game::InstanceId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effects {
    /// Of lists in memory. Cells are read and set by steps of their own.
    pub reads: bool,
    pub writes: bool,
    /// It can bail, which may stand for an error that the user has to see.
    pub may_fail: bool,
    /// It takes words of the arena.
    pub allocates: bool,
}

const NONE: Effects = Effects { reads: false, writes: false, may_fail: false, allocates: false };
const READS: Effects = Effects { reads: true, ..NONE };
const WRITES: Effects = Effects { writes: true, ..NONE };
const MAY_FAIL: Effects = Effects { may_fail: true, ..NONE };
const ALL: Effects = Effects { reads: true, writes: true, may_fail: true, allocates: false };

impl Op {
    pub fn effects(&self) -> Effects {
        match *self {
            Op::Checked(op, _, right) => Effects { may_fail: may_fail(op, right), ..NONE },
            Op::Load(..) | Op::Result(_) | Op::Peek(..) | Op::Top => READS,
            Op::Allocate(_) => Effects { allocates: true, ..NONE },
            Op::Foreign(ref call, _) => Effects { allocates: call.allocates(), ..ALL },
            // Making a key fails only at a limit, which is no fault of the rules.
            Op::Helper(Helper::SetKey | Helper::PackedKey, _) => READS,
            Op::Helper(Helper::Sort, _) => Effects { reads: true, ..WRITES },
            Op::Helper(Helper::Gcd, _) => MAY_FAIL,
            Op::OnSets(..) => ALL,
            Op::Input(_) | Op::InputWords | Op::InputCount | Op::Get(_) | Op::Select(..) | Op::Data(_) => NONE,
            Op::Unchecked(..) | Op::Test(..) | Op::Within(..) | Op::Min(..) | Op::Max(..) | Op::Advance(..) => NONE,
            Op::TrailingZeros(_) | Op::Helper(Helper::Narrowed | Helper::Widened, _) => NONE,
            Op::Popcount(_) | Op::BitLength(_) | Op::Isqrt(_) | Op::Bit(_) | Op::Key(_) => NONE,
        }
    }
}

impl Node {
    /// With those of the nodes inside it.
    pub fn effects(&self) -> Effects {
        match self {
            Node::Let(_, op) => op.effects(),
            Node::Store { .. } => WRITES,
            Node::Require(_) => MAY_FAIL,
            Node::EmitStored { .. } => READS,
            Node::Block(_, body) | Node::For { body, .. } => Effects::of(body),
            Node::Set(..) | Node::Retain(_) | Node::Cold | Node::Exit { .. } | Node::Return(_) => NONE,
            Node::Emit(_) | Node::EmitCopies(_) => NONE,
        }
    }
}

impl Kernel {
    /// The instances of its options, if they are all known and it bails at nothing but an overflow.
    pub fn targets_if_faultless(&self) -> Option<Vec<InstanceId>> {
        let (mut targets, mut may_fail) = (Vec::new(), false);
        // The items of loops that count up from a constant, each with that.
        let mut least = Vec::new();
        let mut look = |node: &Node| match node {
            Node::Let(_, Op::Checked(BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply, ..)) => {}
            &Node::Let(_, Op::Checked(op, _, right)) => {
                let rising = least.iter().find(|it: &&(Atom, i64)| it.0 == right && it.1 >= 0);
                may_fail |= match (op, rising.map_or(right, |it| Atom::Const(it.1))) {
                    (BinaryOp::Power | BinaryOp::ShiftLeft, Atom::Const(0..)) => false,
                    (op, right) => self::may_fail(op, right),
                };
            }
            &Node::For {
                item,
                source: Source::Range { first: Atom::Const(first), step: Atom::Const(1..), .. },
                ..
            } => {
                least.push((Atom::Var(item), first));
            }
            Node::Block(..) | Node::For { .. } => {}
            Node::Emit(parts) => targets.extend(parts.iter().map(|part| part.instance)),
            Node::EmitCopies(_) | Node::EmitStored { .. } => may_fail = true,
            _ => may_fail |= node.effects().may_fail,
        };
        [&self.existence, &self.body].into_iter().for_each(|nodes| Node::walk(nodes, &mut look));
        (!may_fail).then_some(targets)
    }
}

impl Effects {
    pub fn of(nodes: &[Node]) -> Effects {
        nodes.iter().map(Node::effects).fold(NONE, |all, one| Effects {
            reads: all.reads | one.reads,
            writes: all.writes | one.writes,
            may_fail: all.may_fail | one.may_fail,
            allocates: all.allocates | one.allocates,
        })
    }
}

/// Whether `op` fails for some left operand.
fn may_fail(op: BinaryOp, right: Atom) -> bool {
    match op {
        BinaryOp::BitOr | BinaryOp::BitAnd | BinaryOp::Xor => false,
        BinaryOp::Divide | BinaryOp::Remainder => !matches!(right, Atom::Const(..-1 | 1..)),
        BinaryOp::ShiftRight => !matches!(right, Atom::Const(0..)),
        BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::Power | BinaryOp::ShiftLeft => true,
    }
}
