//! Expressions.

use super::builder::{Builder, Flow, Stop, UNFIT};
use super::collecting::{Items, Plan};
use super::loops::Order;
use super::symbol::{ONE, Symbol, ZERO};
use crate::compile::Builtin;
use crate::compile::ir::{self, BinaryOp, Callable, CompareOp, Expr, ExprKind, UnaryOp};
use crate::runtime::{Range, Value};
use crate::specialise::data::{Form, Kind};
use crate::specialise::foreign::Operation;
use crate::specialise::kernel::{Atom, Op};

impl<'a> Builder<'a> {
    pub fn values(&mut self, exprs: &[Expr]) -> Flow<Vec<Symbol>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    pub fn number(&mut self, expr: &Expr) -> Flow<Atom> {
        let value = self.value(expr)?;
        self.integer(&value)
    }

    /// An integer that isn't negative.
    pub fn natural(&mut self, expr: &Expr) -> Flow<Atom> {
        let value = self.number(expr)?;
        self.require_that(value, CompareOp::GreaterOrEqual, ZERO).map(|()| value)
    }

    pub fn value(&mut self, expr: &Expr) -> Flow<Symbol> {
        self.check_size()?;
        match &expr.kind {
            ExprKind::Int(value) => Ok(Symbol::Const(Value::Int(*value))),
            ExprKind::Bool(value) => Ok(Symbol::Const(Value::Bool(*value))),
            ExprKind::Text(text) => Ok(Symbol::Const(Value::text(text.as_str()))),
            ExprKind::Local(local) => self.frame.locals[local.index()].clone().ok_or(Stop::Abort(None)),
            ExprKind::Constant(id) => self.constant(*id),
            ExprKind::Family(of) => self.machine.family(*of).map(Symbol::Const).map_err(|_| Stop::Abort(None)),
            ExprKind::Unary(op, operand) => self.unary(*op, operand),
            ExprKind::Chain(first, links) => links.iter().try_fold(self.value(first)?, |left, (op, right)| {
                let right = self.value(right)?;
                self.binary(*op, left, right)
            }),
            ExprKind::Compare(first, links) if let [(op, right)] = &links[..] => {
                let (left, right) = (self.value(first)?, self.value(right)?);
                self.compare(*op, left, right).map(Symbol::bool)
            }
            ExprKind::Compare(..) | ExprKind::And(_) | ExprKind::Or(_) => {
                self.choose(expr, |_, holds| Ok(Symbol::Const(Value::Bool(holds))))
            }
            ExprKind::If { condition, then, otherwise } => {
                self.choose(condition, |this, holds| this.value(if holds { then } else { otherwise }))
            }
            ExprKind::Let(lets, result) => {
                lets.iter().try_for_each(|binding| self.bind(binding))?;
                self.value(result)
            }
            _ if let Some(folded) = self.fold_closed(expr) => folded,
            ExprKind::Build(ir::Builder::MapOfPairs, pairs)
                if let ExprKind::Fold(Builtin::List, clauses, pair) = &pairs[0].kind =>
            {
                let pairs: Items<'_, 'a> = &mut |this, push| {
                    this.clauses(clauses, Order::Matters, &mut |this| {
                        this.value(pair).and_then(|pair| this.push_pair(pair, push))
                    })
                };
                match self.collect_spelled(pairs)? {
                    Some(pairs) => self.map_of(pairs.as_tuple(usize::MAX).ok_or(UNFIT)?),
                    None => self.collect(Plan::new(Kind::Map, None), pairs).map(Symbol::Array),
                }
            }
            ExprKind::Build(builder, items) => {
                let items = self.values(items)?;
                self.built(*builder, items)
            }
            ExprKind::Range { start, end, inclusive, step } => self.range(start, end, *inclusive, step.as_deref()),
            ExprKind::Call(Callable::Builtin(builtin), args) => self.builtin_call(*builtin, args),
            ExprKind::Call(callable, args) => {
                let args = self.values(args)?;
                self.call(*callable, args)
            }
            ExprKind::Apply(family, args) => {
                let family = self.value(family)?;
                let args = args.iter().map(|arg| arg.as_ref().map(|arg| self.value(arg)).transpose());
                let args = args.collect::<Flow<_>>()?;
                self.apply(&family, args)
            }
            ExprKind::Fold(fold, clauses, item) => self.fold_clauses(*fold, clauses, item),
            ExprKind::Index(of, at) => {
                let (of, at) = (self.value(of)?, self.value(at)?);
                self.index(of, at)
            }
            ExprKind::Slice { of, start, end, inclusive } => {
                let of = self.value(of)?;
                let start = start.as_ref().map(|start| self.number(start)).transpose()?;
                let end = end.as_ref().map(|end| self.number(end)).transpose()?;
                self.slice(of, start, end, *inclusive)
            }
            ExprKind::Field(of, name) => {
                let args = [self.value(of)?, Symbol::Const(Value::text(&**name))];
                self.by_the_runtime(Operation::Field, &args, Form::Any)
            }
        }
    }

    /// Has the runtime do it: now if the arguments are constant, and else in the kernel.
    pub fn by_the_runtime(&mut self, operation: Operation, args: &[Symbol], result: Form) -> Flow<Symbol> {
        self.fold_operation(&operation, args).unwrap_or_else(|| self.foreign(operation, args, result))
    }

    fn built(&mut self, builder: ir::Builder, items: Vec<Symbol>) -> Flow<Symbol> {
        match builder {
            _ if let Some(folded) = self.fold_operation(&Operation::Build(builder), &items) => folded,
            ir::Builder::List => Ok(Symbol::Tuple(items)),
            ir::Builder::Set => Ok(Symbol::Listed(items)),
            ir::Builder::Map => self.map_of(items.chunks(2).map(|pair| Symbol::Tuple(pair.to_vec())).collect()),
            ir::Builder::Text if items.iter().all(|item| self.kind(item) == Some(Kind::Text)) => {
                self.joined(Kind::Text, &items)
            }
            ir::Builder::Text => self.foreign(Operation::Build(builder), &items, Form::text()),
            ir::Builder::MapOfPairs => self.foreign(Operation::Build(builder), &items, Form::Any),
        }
    }

    fn map_of(&mut self, pairs: Vec<Symbol>) -> Flow<Symbol> {
        self.record_of(pairs.iter().cloned()).unwrap_or_else(|| {
            let plan = Plan::new(Kind::Map, Some(Atom::Const(pairs.len() as i64)));
            let rows = self
                .collect(plan, &mut |this, push| pairs.iter().try_for_each(|pair| this.push_pair(pair.clone(), push)));
            rows.map(Symbol::Array)
        })
    }

    fn range(&mut self, start: &Expr, end: &Expr, inclusive: bool, step: Option<&Expr>) -> Flow<Symbol> {
        let (first, end) = (self.number(start)?, self.number(end)?);
        let step = step.map_or(Ok(ONE), |step| self.number(step))?;
        self.require_that(step, CompareOp::NotEqual, ZERO)?;
        let rises = self.test(step, CompareOp::Greater, ZERO);
        let direction = self.op(Op::Select(rises, ONE, Atom::Const(-1)));
        let last = if inclusive { end } else { self.op(Op::Checked(BinaryOp::Subtract, end, direction)) };
        if let (Some(_), Atom::Const(first), Atom::Const(last), Atom::Const(step)) = (&self.input, first, last, step)
            && let Ok(range) = Range::new(first, last, true, step)
        {
            return Ok(Symbol::Const(Value::Range(range.into())));
        }
        Ok(Symbol::Range { first, last, step })
    }

    fn unary(&mut self, op: UnaryOp, operand: &Expr) -> Flow<Symbol> {
        let operand = self.value(operand)?;
        if op == UnaryOp::Not {
            let holds = self.truth(&operand)?;
            return Ok(Symbol::bool(self.negate(holds)));
        }
        let (left, operand) = (Atom::Const(if op == UnaryOp::Negate { 0 } else { -1 }), self.integer(&operand)?);
        Ok(Symbol::int(self.op(Op::Checked(BinaryOp::Subtract, left, operand))))
    }
}
