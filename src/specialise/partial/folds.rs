//! Comprehensions and reductions, as loops over cells.

use super::builder::{Builder, Flow};
use super::collecting::{Items, Plan};
use super::loops::{Order, Stream};
use super::symbol::{ONE, Symbol, ZERO};
use crate::compile::Builtin;
use crate::compile::ir::{BinaryOp, Callable, Clause, CompareOp, Expr, ExprKind, Pattern};
use crate::specialise::data::{Form, Kind, Tidy};
use crate::specialise::foreign::Operation;
use crate::specialise::kernel::{Atom, Op};

/// What turned up among the items of a reduction to an integer.
#[derive(Default)]
struct Seen {
    integers: bool,
    positions: bool,
    others: bool,
}

pub fn is_fold(builtin: Builtin) -> bool {
    use Builtin::*;
    matches!(builtin, List | Set | Len | Sum | Product | Nimsum | Mex | All | Any | First | Last | Min | Max | Tally)
}

impl<'a> Builder<'a> {
    pub fn fold_clauses(&mut self, fold: Builtin, clauses: &[Clause], item: &Expr) -> Flow<Symbol> {
        let is_loop = |clause: &Clause| matches!(clause, Clause::For(_));
        if let [Clause::For(binding), all @ ..] = clauses
            && !all.iter().any(is_loop)
            && (matches!(fold, Builtin::List | Builtin::Set)
                || matches!(item.kind, ExprKind::Local(_)) && !all.is_empty() && self.setting.domain.is_some())
        {
            let mut stream = self.stream(&binding.value, Order::Matters)?;
            let rest = self.mask_stream(&mut stream, &binding.pattern, all);
            if let (Stream::Whole(kept), Pattern::Local(own), ExprKind::Local(item)) =
                (&stream, &binding.pattern, &item.kind)
                && rest.is_empty()
                && !all.is_empty()
                && own == item
            {
                return self.builtin(fold, vec![kept.clone()]);
            }
            // One loop over a collection of known length needs no growing array.
            let keeps_all = rest.iter().all(|clause| matches!(clause, Clause::With(_)));
            let bound = self.bound(&stream, keeps_all && fold == Builtin::List)?;
            return self.fold(fold, bound, &mut |this, push| {
                this.block(|this, stop| {
                    this.bindings(
                        (&stream, Order::Matters),
                        (&binding.pattern, rest),
                        (Order::Matters, stop),
                        &mut |this| this.value(item).and_then(|item| push(this, item)),
                    )
                })
            });
        }
        self.fold(fold, None, &mut |this, push| {
            this.clauses(clauses, Order::Matters, &mut |this| this.value(item).and_then(|item| push(this, item)))
        })
    }

    /// There are at most `bound` items.
    pub fn fold(&mut self, fold: Builtin, bound: Option<Atom>, items: Items<'_, 'a>) -> Flow<Symbol> {
        match fold {
            Builtin::List if let Some(list) = self.collect_spelled(items)? => Ok(list),
            Builtin::List => self.collect(Plan::new(Kind::List, bound), items).map(Symbol::Array),
            Builtin::Set => self.collect_set(bound, items),
            Builtin::First | Builtin::Last | Builtin::Min | Builtin::Max => self.pick(fold, items),
            Builtin::Tally => {
                let counts =
                    self.collect(Plan { tidy: Some(Tidy::Tally), ..Plan::new(Kind::Map, None) }, &mut |this, push| {
                        items(this, &mut |this, item| push(this, Symbol::Tuple(vec![item, Symbol::int(ONE)])))
                    });
                counts.map(Symbol::Array)
            }
            Builtin::Mex => {
                let values =
                    self.collect(Plan { row: Form::Int, ..Plan::new(Kind::Set, None) }, &mut |this, push| {
                        items(this, &mut |this, item| {
                            this.integer(&item).and_then(|item| push(this, Symbol::int(item)))
                        })
                    })?;
                self.foreign(Operation::Call(Callable::Builtin(fold)), &[Symbol::Array(values)], Form::Int)
            }
            _ => self.reduce(fold, items),
        }
    }

    fn reduce(&mut self, fold: Builtin, items: Items<'_, 'a>) -> Flow<Symbol> {
        let (result, mut seen, is_test) = (self.cell(), Seen::default(), matches!(fold, Builtin::All | Builtin::Any));
        let draft = self.draft(|this| {
            this.set(result, Atom::Const(matches!(fold, Builtin::Product | Builtin::All).into()));
            this.block(|this, done| {
                items(this, &mut |this, item| {
                    if is_test {
                        let holds = this.truth(&item)?;
                        this.set(result, holds);
                        return this.exit(done, holds, fold == Builtin::Any);
                    }
                    let is_integer = item.as_int().is_some() || item.is_any() && this.may_guess();
                    let (op, operand) = match fold {
                        Builtin::Len => (BinaryOp::Add, ONE),
                        Builtin::Product => (BinaryOp::Multiply, this.integer(&item)?),
                        _ if is_integer => {
                            (if fold == Builtin::Sum { BinaryOp::Add } else { BinaryOp::Xor }, this.integer(&item)?)
                        }
                        _ => {
                            *if item.is_position() { &mut seen.positions } else { &mut seen.others } = true;
                            return Ok(());
                        }
                    };
                    seen.integers |= !item.is_zero() && !item.is_any();
                    let so_far = this.get(result);
                    let next = this.op(if fold == Builtin::Len {
                        Op::Unchecked(op, so_far, operand)
                    } else {
                        Op::Checked(op, so_far, operand)
                    });
                    this.set(result, next);
                    Ok(())
                })
            })
        })?;
        if !seen.positions && !seen.others {
            self.adopt(draft)?;
            return Ok(Symbol::word(if is_test { Form::Bool } else { Form::Int }, self.get(result)));
        }
        self.discard(draft);
        if fold == Builtin::Sum && !seen.integers && !seen.others {
            let terms = self.collect(Plan::new(Kind::Position, None), &mut |this, push| {
                items(this, &mut |this, item| this.each_term(&item, push))
            });
            return terms.map(Symbol::Array);
        }
        let list = self.fold(Builtin::List, None, items)?;
        self.foreign(Operation::Call(Callable::Builtin(fold)), &[list], Form::Any)
    }

    fn pick(&mut self, fold: Builtin, items: Items<'_, 'a>) -> Flow<Symbol> {
        let has_items = self.cell_from(ZERO);
        let start = |form: &Form| match (form, fold) {
            (Form::Int, Builtin::Min) => Atom::Const(i64::MAX),
            (Form::Int, Builtin::Max) => Atom::Const(i64::MIN),
            _ => ZERO,
        };
        let best = self.carrying(start, |this, best| {
            this.block(|this, done| {
                items(this, &mut |this, item| {
                    this.admit(best, &item);
                    match (fold, item.as_int().filter(|_| best.form == Form::Int)) {
                        (Builtin::First | Builtin::Last, _) => this.write(best, &item),
                        (_, Some(item)) => {
                            let so_far = this.get(best.cells[0]);
                            let next = this.op(if fold == Builtin::Min {
                                Op::Min(so_far, item)
                            } else {
                                Op::Max(so_far, item)
                            });
                            this.write(best, &Symbol::int(next))
                        }
                        _ => this.block(|this, worse| {
                            this.block(|this, first| {
                                let is_later = this.get(has_items);
                                this.exit(first, is_later, false)?;
                                let so_far = this.read(best);
                                let order = this.order(&item, &so_far)?;
                                this.exit_when(
                                    worse,
                                    order,
                                    CompareOp::NotEqual,
                                    Atom::Const(if fold == Builtin::Min { -1 } else { 1 }),
                                )
                            })?;
                            this.write(best, &item)
                        }),
                    }?;
                    this.set(has_items, ONE);
                    if fold == Builtin::First { this.leave(done) } else { Ok(()) }
                })
            })
        })?;
        let has_items = if best.cells.is_empty() { ZERO } else { self.get(has_items) };
        self.require(has_items).map(|()| self.read(&best))
    }
}
