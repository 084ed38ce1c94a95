//! Packs leaves into a key, in an unrolled kernel.

use std::collections::BTreeMap;

use super::builder::{Builder, Flow, UNFIT};
use super::symbol::ZERO;
use crate::compile::ir::{BinaryOp, CompareOp};
use crate::specialise::kernel::{Atom, Helper, Node, Op};
use crate::specialise::packing::Packing;

pub enum Leaf {
    Const(i64),
    /// That of the input with this number.
    Kept(u32),
    /// A word that has at most so many bits.
    Within(Atom, u32),
    /// It is most likely no wider than those of the input.
    Any(Atom),
}

pub fn width_of(leaf: i64) -> u32 {
    (leaf as u64 | 1).ilog2() + 1
}

impl Leaf {
    pub fn likely_width(&self, input: Packing) -> u32 {
        match *self {
            Leaf::Const(leaf) => width_of(leaf),
            Leaf::Within(_, width) => width,
            Leaf::Kept(_) | Leaf::Any(_) => input.width,
        }
    }
}

impl Builder<'_> {
    /// The packing fits, and is as wide as any leaf is likely to be. The kernel bails if one needs two bits more.
    pub fn packed(&mut self, packing: Packing, leaves: Vec<Leaf>) -> Flow<Atom> {
        let (input, own) = self.input.as_ref().map(|input| (input.key, input.packing)).ok_or(UNFIT)?;
        let (mut constant, mut known, mut unknown) = (packing.header() as i64, ZERO, Vec::new());
        // The leaves of the input that move by the same distance move together.
        let mut moved = BTreeMap::<i64, i64>::new();
        for (leaf, number) in leaves.into_iter().zip(0..) {
            let shift = i64::from(packing.shift(number));
            match leaf {
                Leaf::Const(leaf) => constant |= leaf << shift,
                Leaf::Kept(source) => {
                    let from = i64::from(own.shift(source));
                    *moved.entry(shift - from).or_default() |= (own.mask() << from) as i64;
                }
                Leaf::Within(word, _) => known = self.with_field(known, word, shift),
                Leaf::Any(word) => unknown.push((word, number)),
            }
        }
        for (distance, mask) in moved {
            let fields = self.index_op(BinaryOp::BitAnd, input, Atom::Const(mask));
            known = self.with_field(known, fields, distance);
        }
        let known = self.index_op(BinaryOp::BitOr, known, Atom::Const(constant));
        let all = unknown.iter().fold(ZERO, |all, leaf| self.index_op(BinaryOp::BitOr, all, leaf.0));
        let tops = (0..packing.count).fold(0, |tops, leaf| tops | 1 << (packing.shift(leaf) + packing.width - 1));
        let (key, wider) = (self.cell_from(ZERO), Packing { width: packing.width + 1, ..packing });
        let repack = |this: &mut Self, helper, key| {
            let [count, is_nested] = [packing.count.into(), packing.skeleton.is_some().into()].map(Atom::Const);
            this.op(Op::Helper(helper, [key, count, is_nested]))
        };
        let complete = |this: &mut Self, key, packing: Packing| {
            unknown.iter().fold(key, |key, &(word, number)| this.with_field(key, word, packing.shift(number).into()))
        };
        self.block(|this, done| {
            this.block(|this, narrow| {
                let fits = this.op(Op::Within(all, Atom::Const(1 << packing.width)));
                this.exit(narrow, fits, true)?;
                this.nodes.push(Node::Cold);
                this.require_index(all, Atom::Const(if wider.fits() { 1 << wider.width } else { 0 }))?;
                let spread = repack(this, Helper::Widened, known);
                let whole = complete(this, spread, wider);
                this.set(key, whole);
                this.leave(done)
            })?;
            let whole = complete(this, known, packing);
            this.set(key, whole);
            if packing.width > 1 && constant & tops == 0 {
                let high = this.index_op(BinaryOp::BitAnd, whole, Atom::Const(tops));
                this.exit_when(done, high, CompareOp::NotEqual, ZERO)?;
                this.nodes.push(Node::Cold);
                let narrowed = repack(this, Helper::Narrowed, whole);
                this.set(key, narrowed);
            }
            Ok(())
        })?;
        Ok(self.get(key))
    }

    fn with_field(&mut self, key: Atom, field: Atom, shift: i64) -> Atom {
        let direction = if shift < 0 { BinaryOp::ShiftRight } else { BinaryOp::ShiftLeft };
        let shifted = if shift == 0 { field } else { self.index_op(direction, field, Atom::Const(shift.abs())) };
        self.index_op(BinaryOp::BitOr, key, shifted)
    }
}
