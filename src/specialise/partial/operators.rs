//! The binary operators, on every kind of value.

use super::builder::{Builder, Flow};
use super::collecting::Plan;
use super::symbol::{ONE, Symbol, ZERO};
use crate::compile::ir::{BinaryOp, CompareOp};
use crate::specialise::data::{Form, Kind, LONGEST_TUPLE};
use crate::specialise::foreign::Operation;
use crate::specialise::kernel::{Atom, Op};

impl Builder<'_> {
    pub fn binary(&mut self, op: BinaryOp, left: Symbol, right: Symbol) -> Flow<Symbol> {
        use BinaryOp::*;
        let (args, operation) = ([left, right], Operation::Binary(op));
        if let (Some(a), Some(b)) = (args[0].as_int(), args[1].as_int()) {
            return Ok(self.arithmetic(op, a, b));
        } else if let Some(folded) = self.fold_operation(&operation, &args) {
            return folded;
        }
        let ([left, right], forms) = (&args, [self.form(&args[0]), self.form(&args[1])]);
        let may_be_position = |it: &Symbol| it.is_position() || it.is_zero() || it.is_any() && self.may_guess();
        match (op, forms[0].kind(), forms[1].kind()) {
            (Add, ..) if args.iter().any(Symbol::is_position) && args.iter().all(may_be_position) => {
                self.add_positions(&args)
            }
            (Add, Some(Kind::List), Some(Kind::List))
                if let (Some(items), Some(more)) = (left.as_tuple(LONGEST_TUPLE), right.as_tuple(LONGEST_TUPLE))
                    && items.len() + more.len() <= LONGEST_TUPLE =>
            {
                Ok(Symbol::Tuple([items, more].concat()))
            }
            (Add, Some(kind @ (Kind::List | Kind::Text)), other) if other == Some(kind) => self.joined(kind, &args),
            (Add, Some(Kind::List), None) | (Add, None, Some(Kind::List)) if args.iter().any(Symbol::is_any) => {
                let list = |arg: &Symbol| {
                    if arg.is_any() { self.converted(arg, &Form::list(Form::Any)) } else { Ok(arg.clone()) }
                };
                let lists = args.iter().map(list).collect::<Flow<Vec<_>>>()?;
                self.joined(Kind::List, &lists)
            }
            (BitOr, Some(Kind::Map), Some(Kind::Map)) => self.joined(Kind::Map, &args),
            (BitOr | BitAnd | Subtract | Xor, Some(Kind::Set), Some(Kind::Set)) => self.set_binary(op, left, right),
            (Multiply, Some(kind @ (Kind::List | Kind::Text | Kind::Position)), None) => {
                self.repeated(kind, left, right)
            }
            (Multiply, None, Some(kind @ (Kind::List | Kind::Text | Kind::Position))) => {
                self.repeated(kind, right, left)
            }
            _ if forms.iter().all(|form| matches!(form, Form::Int | Form::Any)) => self.on_likely_integers(op, &args),
            _ => self.foreign(operation, &args, Form::Any),
        }
    }

    fn arithmetic(&mut self, op: BinaryOp, a: Atom, b: Atom) -> Symbol {
        Symbol::int(match (op, a, b) {
            (BinaryOp::Power, Atom::Var(_), Atom::Const(exponent @ 1..=4)) => {
                (1..exponent).fold(a, |power, _| self.op(Op::Checked(BinaryOp::Multiply, power, a)))
            }
            _ => self.op(Op::Checked(op, a, b)),
        })
    }

    fn on_likely_integers(&mut self, op: BinaryOp, args: &[Symbol; 2]) -> Flow<Symbol> {
        use BinaryOp::*;
        let is_one_known = !args.iter().all(Symbol::is_any) && !args.iter().any(Symbol::is_zero);
        if matches!(op, Divide | Remainder | Power | ShiftLeft | ShiftRight)
            || is_one_known && op != Multiply && self.may_guess()
        {
            let (a, b) = (self.integer(&args[0])?, self.integer(&args[1])?);
            return Ok(self.arithmetic(op, a, b));
        }
        let (a, b) = (self.words_of(&args[0], &Form::Any)?, self.words_of(&args[1], &Form::Any)?);
        let tags = self.index_op(BitOr, a[0], b[0]);
        let are_integers = self.negate(tags);
        self.either(are_integers, |this, are_integers| match are_integers {
            true => Ok(this.arithmetic(op, a[1], b[1])),
            false => this.foreign(Operation::Binary(op), args, Form::Any),
        })
    }

    fn repeated(&mut self, kind: Kind, whole: &Symbol, times: &Symbol) -> Flow<Symbol> {
        let times = self.integer(times)?;
        self.require_that(times, CompareOp::GreaterOrEqual, ZERO)?;
        if kind == Kind::Position {
            return self.copies_of(whole, times);
        }
        if let Atom::Const(times @ ..=64) = times
            && let Some(all) = self.spelled_together(kind, &vec![whole.clone(); times as usize])
        {
            return Ok(all);
        }
        let length = self.length(whole)?;
        let count = self.op(Op::Checked(BinaryOp::Multiply, times, length));
        let has_items = self.op(Op::Min(length, ONE));
        let turns = self.index_op(BinaryOp::Multiply, times, has_items);
        let list = self.collect(Plan::new(kind, Some(count)), &mut |this, push| {
            this.count_up(turns, |this, _| this.each_item(whole, push))
        });
        list.map(Symbol::Array)
    }
}
