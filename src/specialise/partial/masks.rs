//! Loops that only keep what is in a set of bits, or what isn't. A mask does that for all the items at once.

use std::sync::Arc;

use super::builder::{Builder, Flow};
use super::loops::Stream;
use super::symbol::{ONE, Symbol, ZERO};
use crate::compile::ir::{BinaryOp, Clause, CompareOp, Expr, ExprKind, Pattern};
use crate::specialise::kernel::{Atom, Op};
use crate::specialise::sets::Domain;

const ALL: Atom = Atom::Const(-1);

impl Builder<'_> {
    /// Takes the first tests of membership out of the clauses after a `for`, and into its stream.
    pub fn mask_stream<'c>(&mut self, stream: &mut Stream, pattern: &Pattern, mut rest: &'c [Clause]) -> &'c [Clause] {
        while let [Clause::If(condition), later @ ..] = rest
            && let Stream::Whole(items) = stream
            && let Some((is_in, domain, set)) = self.membership(condition, pattern)
            && let Some(own) = self.as_mask(items, &domain, is_in)
        {
            let kept = match is_in {
                true => [0, 1].map(|word| self.index_op(BinaryOp::BitAnd, own[word], set[word])),
                false => self.without(own, set),
            };
            let is_set = matches!(items, Symbol::Bits(..));
            (*items, rest) =
                (if is_set { Symbol::Bits(domain, [kept[0], kept[1], ZERO]) } else { Symbol::Ones(kept) }, later);
        }
        rest
    }

    /// For `x in set` or `x not in set`, where the pattern is `x`: which it is, and the bits of the set.
    fn membership(&self, condition: &Expr, pattern: &Pattern) -> Option<(bool, Arc<Domain>, [Atom; 2])> {
        let (ExprKind::Compare(item, links), Pattern::Local(own)) = (&condition.kind, pattern) else { return None };
        match (&item.kind, &links[..]) {
            (ExprKind::Local(item), [(op @ (CompareOp::In | CompareOp::NotIn), set)])
                if let ExprKind::Local(set) = &set.kind
                    && (item == own && set != own)
                    && let Some(Symbol::Bits(domain, [low, high, _])) = &self.frame.locals[set.index()]
                    && **domain != Domain::Board =>
            {
                Some((*op == CompareOp::In, domain.clone(), [*low, *high]))
            }
            _ => None,
        }
    }

    /// The bits of some items. With `may_clip` it leaves out those that lie outside the domain.
    fn as_mask(&mut self, items: &Symbol, domain: &Arc<Domain>, may_clip: bool) -> Option<[Atom; 2]> {
        match (items, &**domain) {
            (Symbol::Bits(own, [low, high, _]), _) if own == domain => Some([*low, *high]),
            (Symbol::Ones(words), Domain::Naturals) => Some(*words),
            (_, Domain::Naturals) if let Some([first, last, ONE]) = items.as_range() => {
                let (least, most) = (*self.bounds.of(first).start(), *self.bounds.of(last).end());
                (may_clip || least >= 0 && most < 128).then_some(())?;
                let last = self.op(Op::Min(last, Atom::Const(127)));
                let end = self.index_op(BinaryOp::Add, last, ONE);
                let [before, through] = [first, end].map(|end| self.bits_below(end));
                Some(self.without([through[0], if most < 64 { ZERO } else { through[1] }], before))
            }
            _ => None,
        }
    }

    fn bits_below(&mut self, end: Atom) -> [Atom; 2] {
        let partial = match end {
            Atom::Const(end) => Atom::Const(!(-1 << (end & 63))),
            _ => {
                let places = self.index_op(BinaryOp::BitAnd, end, Atom::Const(63));
                let above = self.index_op(BinaryOp::ShiftLeft, ALL, places);
                self.index_op(BinaryOp::Xor, above, ALL)
            }
        };
        [0, 64].map(|start| {
            let [is_in, is_past] = [0, 64].map(|it| self.test(end, CompareOp::GreaterOrEqual, Atom::Const(start + it)));
            let unless_past = self.op(Op::Select(is_in, partial, ZERO));
            self.op(Op::Select(is_past, ALL, unless_past))
        })
    }

    /// The place of the lowest one in two words. The kernel bails if there is none.
    pub fn lowest_one(&mut self, [low, high]: [Atom; 2]) -> Flow<Atom> {
        let is_high = if high == ZERO { ZERO } else { self.negate(low) };
        let (word, first) =
            (self.op(Op::Select(is_high, high, low)), self.op(Op::Select(is_high, Atom::Const(64), ZERO)));
        self.require_that(word, CompareOp::NotEqual, ZERO)?;
        let zeros = self.op(Op::TrailingZeros(word));
        let place = self.index_op(BinaryOp::Add, first, zeros);
        self.bounds.note(place, 0..=127);
        Ok(place)
    }
}
