//! The questions of a script. Known answers are read straight from the solver's arrays.

use std::sync::Arc;

use super::builder::{Builder, Flow, gap};
use super::positions::Place;
use super::symbol::{ONE, Symbol, ZERO};
use crate::compile::Builtin;
use crate::compile::ir::{BinaryOp, Callable, CompareOp};
use crate::game::{KeySpace, Verdict};
use crate::specialise::data::Form;
use crate::specialise::foreign::{Operation, Peephole};
use crate::specialise::kernel::{Atom, Op};

impl Builder<'_> {
    pub fn ask(&mut self, question: Builtin, args: &[Symbol]) -> Flow<Symbol> {
        let [position] = args else { return gap("a question about a family") };
        let is_verdict = |this: &mut Self, verdict: Atom, wanted: Verdict| {
            this.test(verdict, CompareOp::Equal, Atom::Const(wanted as i64))
        };
        match question {
            _ if !self.setting.may_ask => gap("a question"),
            Builtin::Period | Builtin::Guess | Builtin::Prove | Builtin::Quotient | Builtin::MisereForm => {
                gap("a question about a family")
            }
            Builtin::Grundy if self.may_guess() => self.answer(question, position).map(Symbol::int),
            Builtin::Remoteness => self.answer(question, position).map(Symbol::int),
            Builtin::Wins | Builtin::Loses => {
                let verdict = self.answer(Builtin::Outcome, position)?;
                Ok(Symbol::bool(is_verdict(
                    self,
                    verdict,
                    if question == Builtin::Wins { Verdict::Won } else { Verdict::Lost },
                )))
            }
            Builtin::Outcome => {
                let verdict = self.answer(question, position)?;
                let letter = [(Verdict::Won, 'N'), (Verdict::Lost, 'P')].into_iter().fold(
                    Atom::Const('D' as i64),
                    |other, (case, letter)| {
                        let is_so = is_verdict(self, verdict, case);
                        self.op(Op::Select(is_so, Atom::Const(letter as i64), other))
                    },
                );
                Ok(Symbol::Word(Form::Char, letter))
            }
            _ => self.foreign(Operation::Call(Callable::Builtin(question)), args, Form::Any),
        }
    }

    /// A finite value, a remoteness, or the number of a [`Verdict`].
    fn answer(&mut self, question: Builtin, position: &Symbol) -> Flow<Atom> {
        let part = match self.summands(position).as_deref() {
            Some([part]) if part.copies == ONE => part.clone(),
            _ => {
                let terms = self.converted(position, &Form::position())?;
                return Ok(self.foreign_words(Operation::Ask(question, Vec::new()), &[terms], Form::Int)?[0]);
            }
        };
        let (place, answer) = (self.locate(&part)?, self.cell_from(ZERO));
        self.block(|this, answered| {
            let mut peepholes = Vec::new();
            let target = if let Place::Known(target) = &place { Some(target) } else { None };
            // A value has a byte or four, and is held as its complement.
            let cells: &[(u32, i64)] = match question {
                _ if target.is_none_or(|target| target.space == KeySpace::Scattered) => &[],
                Builtin::Grundy => &[(0, 1 << 7), (2, 1 << 31)],
                Builtin::Remoteness => &[(2, 1)],
                _ => &[(0, 1)],
            };
            for (&(shift, least), target) in cells.iter().zip(target.into_iter().cycle()) {
                let peephole = Arc::new(Peephole { shift, ..Peephole::default() });
                let cell = this.op(Op::Peek(peephole.clone(), target.words.clone()));
                let known = match question {
                    Builtin::Grundy => this.index_op(BinaryOp::Xor, cell, Atom::Const(2 * least - 1)),
                    Builtin::Remoteness => this.index_op(BinaryOp::Subtract, cell, ONE),
                    _ => cell,
                };
                this.set(answer, known);
                this.exit_when(answered, cell, CompareOp::GreaterOrEqual, Atom::Const(least))?;
                peepholes.push(peephole);
            }
            this.require_to_exist(&part)?;
            let [instance, key] = this.instance_and_key(&place);
            let term = [instance, key, ONE].map(|word| Symbol::Word(Form::Int, word));
            let asked = this.foreign_words(Operation::Ask(question, peepholes), &term, Form::Int)?[0];
            this.set(answer, asked);
            Ok(())
        })?;
        Ok(self.get(answer))
    }
}
