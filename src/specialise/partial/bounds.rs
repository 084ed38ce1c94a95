//! Limits on the few words that are known to be small: members of sets of bits, and what lies near those.

use std::ops::RangeInclusive;

use crate::compile::ir::BinaryOp;
use crate::specialise::kernel::{Atom, Op, Var};

#[derive(Default)]
pub struct Bounds(Vec<(Var, RangeInclusive<i64>)>);

impl Bounds {
    pub fn of(&self, word: Atom) -> RangeInclusive<i64> {
        match word {
            Atom::Const(value) => value..=value,
            Atom::Var(var) => self.0.iter().rfind(|it| it.0 == var).map_or(i64::MIN..=i64::MAX, |it| it.1.clone()),
        }
    }

    pub fn note(&mut self, word: Atom, range: RangeInclusive<i64>) {
        if let Atom::Var(var) = word {
            self.0.push((var, range));
        }
    }

    pub fn infer(&mut self, result: Var, op: &Op) {
        let &Op::Checked(op @ (BinaryOp::Add | BinaryOp::Subtract), a, b) = op else { return };
        let [(a_low, a_high), (b_low, b_high)] = [a, b].map(|word| self.of(word).into_inner());
        let ends = match op {
            BinaryOp::Add => a_low.checked_add(b_low).zip(a_high.checked_add(b_high)),
            _ => a_low.checked_sub(b_high).zip(a_high.checked_sub(b_low)),
        };
        self.0.extend(ends.map(|(low, high)| (result, low..=high)));
    }

    /// The vars from this one on are going to be used again.
    pub fn forget_from(&mut self, first: Var) {
        self.0.retain(|known| known.0 < first);
    }
}
