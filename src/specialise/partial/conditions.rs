//! Conditions, as exits from blocks, and the branches that they choose between.

use super::builder::{Builder, Flow, Stop};
use super::symbol::{Symbol, ZERO};
use crate::compile::ir::{CompareOp, Expr, ExprKind, UnaryOp};
use crate::specialise::kernel::{Atom, BlockId, Node};

impl Builder<'_> {
    /// Leaves `block` if `condition` is `when`.
    pub fn exit_if(&mut self, condition: &Expr, when: bool, block: BlockId) -> Flow {
        match &condition.kind {
            ExprKind::Unary(UnaryOp::Not, inner) => self.exit_if(inner, !when, block),
            ExprKind::And(all) | ExprKind::Or(all) => {
                let settles = matches!(condition.kind, ExprKind::Or(_));
                self.until(settles, when, all.len(), block, |this, index, when, block| {
                    this.exit_if(&all[index], when, block)
                })
            }
            ExprKind::Compare(first, links) => {
                let mut left = self.value(first)?;
                self.until(false, when, links.len(), block, |this, index, when, block| {
                    let right = this.value(&links[index].1)?;
                    let holds = this.compare(links[index].0, std::mem::replace(&mut left, right.clone()), right)?;
                    this.exit(block, holds, when)
                })
            }
            _ => {
                let value = self.value(condition)?;
                let holds = self.truth(&value)?;
                self.exit(block, holds, when)
            }
        }
    }

    /// Tests `count` conditions in turn. The first that is `settles` decides the whole, and otherwise the last.
    fn until(
        &mut self,
        settles: bool,
        when: bool,
        count: usize,
        block: BlockId,
        mut test: impl FnMut(&mut Self, usize, bool, BlockId) -> Flow,
    ) -> Flow {
        self.block(|this, past| {
            (0..count - 1)
                .try_for_each(|index| test(this, index, settles, if settles == when { block } else { past }))?;
            test(this, count - 1, when, block)
        })
    }

    pub fn negate(&mut self, holds: Atom) -> Atom {
        self.test(holds, CompareOp::Equal, ZERO)
    }

    /// The value of one arm or the other.
    pub fn choose(&mut self, condition: &Expr, arm: impl FnMut(&mut Self, bool) -> Flow<Symbol>) -> Flow<Symbol> {
        self.branches(|this, otherwise| this.exit_if(condition, false, otherwise), arm)
    }

    pub fn either(&mut self, holds: Atom, arm: impl FnMut(&mut Self, bool) -> Flow<Symbol>) -> Flow<Symbol> {
        self.branches(|this, otherwise| this.exit(otherwise, holds, false), arm)
    }

    /// `test` leaves the block for the second arm.
    fn branches(
        &mut self,
        test: impl FnOnce(&mut Self, BlockId) -> Flow,
        mut arm: impl FnMut(&mut Self, bool) -> Flow<Symbol>,
    ) -> Flow<Symbol> {
        let (whole, first) = (self.block_id(), self.block_id());
        let (mut then_nodes, mut else_nodes) = (Vec::new(), Vec::new());
        let then = self.apart(&mut then_nodes, |this| test(this, first).and_then(|()| arm(this, true)))?;
        if !self.is_exited(first) {
            self.nodes.append(&mut then_nodes);
            return then.ok_or(Stop::Dead);
        }
        let Some(then) = then else {
            self.enclose(first, then_nodes);
            return arm(self, false);
        };
        let otherwise = self.apart(&mut else_nodes, |this| arm(this, false))?;
        let form = self.common_form(&then, otherwise.as_ref().unwrap_or(&then));
        let cells: Vec<_> = (0..form.width()).map(|_| self.cell_from(ZERO)).collect();
        for (nodes, value) in [(&mut then_nodes, Some(then)), (&mut else_nodes, otherwise)] {
            self.apart(nodes, |this| {
                let words = this.words_of(&value.ok_or(Stop::Dead)?, &form)?;
                this.nodes.extend(cells.iter().zip(words).map(|(&cell, word)| Node::Set(cell, word)));
                this.leave::<()>(whole)
            })?;
        }
        else_nodes.insert(0, Node::Block(first, then_nodes));
        self.nodes.push(Node::Block(whole, else_nodes));
        Ok(Symbol::assemble(&form, &mut cells.into_iter().map(|cell| self.get(cell))))
    }
}
