//! Gives each symbol a form and turns it into words, and calls the runtime with those.

use std::sync::Arc;

use super::builder::{Builder, Flow, Stop, UNFIT, gap};
use super::symbol::{Array, ONE, Symbol, ZERO};
use crate::compile::Builtin;
use crate::compile::ir::{BinaryOp, Callable, CompareOp};
use crate::runtime::Value;
use crate::specialise::data::{Form, Kind, View};
use crate::specialise::foreign::{Argument, Foreign, Operation};
use crate::specialise::kernel::{Atom, Node, Op};

impl Builder<'_> {
    /// The tightest form that holds a symbol.
    pub fn form(&mut self, symbol: &Symbol) -> Form {
        match symbol {
            Symbol::Const(value) => self.form_of_constant(value),
            Symbol::Word(form, _) => form.clone(),
            Symbol::Tuple(items) => Form::tuple(items.iter().map(|item| self.form(item)).collect()),
            Symbol::Array(array) => Form::Array(array.kind, Box::new(array.row.clone())),
            Symbol::Bits(domain, _) => Form::Bits(domain.clone()),
            Symbol::LongBits(domain, _) => Form::LongBits(domain.clone()),
            Symbol::Record(entries) => {
                let forms = entries.iter().map(|(key, value)| (Form::of(key), self.form(value)));
                let (keys, values): (Vec<_>, Vec<_>) = forms.unzip();
                Form::map(Form::of_all(keys), Form::of_all(values))
            }
            Symbol::Letters(_) => Form::text(),
            Symbol::Listed(members) => match self.setting.domain.clone() {
                Some(domain) if members.iter().all(|member| self.may_lie_in(&domain, member)) => Form::Bits(domain),
                _ => Form::set(Form::of_all(members.iter().map(|member| self.form(member)).collect::<Vec<_>>())),
            },
            Symbol::Range { step: Atom::Const(step), .. } => Form::Range(*step),
            Symbol::Range { .. } | Symbol::Ones(_) => Form::list(Form::Int),
            Symbol::Sum(_) => Form::position(),
            Symbol::Options { .. } => Form::Array(Kind::Options, Box::new(Form::position())),
            Symbol::Family(..) | Symbol::Any(_) => Form::Any,
        }
    }

    pub fn kind(&mut self, symbol: &Symbol) -> Option<Kind> {
        self.form(symbol).kind()
    }

    /// Whether it is a string, list, set or map whose items can be put in an array.
    pub fn is_collection(&mut self, symbol: &Symbol) -> bool {
        self.kind(symbol).is_some_and(|kind| kind <= Kind::Map)
    }

    /// A form that holds a symbol and all that `form` does.
    pub fn widen(&mut self, form: &Form, symbol: &Symbol) -> Form {
        match (form, symbol) {
            (Form::Array(Kind::Position, _), _) if symbol.is_zero() => form.clone(),
            (Form::Bits(domain), Symbol::Const(set @ Value::Set(_))) if View::from(set).bits(domain).is_some() => {
                form.clone()
            }
            (Form::Tuple(forms), _)
                if let Some(items) = symbol.as_tuple(forms.len()).filter(|items| items.len() == forms.len()) =>
            {
                Form::tuple(forms.iter().zip(&items).map(|(form, item)| self.widen(form, item)).collect())
            }
            _ => form.join(&self.form(symbol)),
        }
    }

    pub fn common_form(&mut self, a: &Symbol, b: &Symbol) -> Form {
        let (first, second) = if matches!(a, Symbol::Const(_)) && !a.is_position() { (b, a) } else { (a, b) };
        let form = self.form(first);
        self.widen(&form, second)
    }

    /// The words of a symbol in a form. The kernel bails if that doesn't hold it.
    pub fn words_of(&mut self, symbol: &Symbol, form: &Form) -> Flow<Vec<Atom>> {
        Ok(match (form, symbol) {
            (_, Symbol::Options { .. }) => return Err(UNFIT),
            (Form::Int, _) if let Some(word) = symbol.as_int() => vec![word],
            (Form::Array(Kind::Position, _), Symbol::Sum(_) | Symbol::Const(Value::Position(_))) => {
                let terms = self.stored(std::slice::from_ref(symbol))?;
                vec![terms.address, terms.count]
            }
            (Form::Tuple(forms), _)
                if let Some(items) = symbol.as_tuple(forms.len()).filter(|items| items.len() == forms.len()) =>
            {
                let words = items.iter().zip(forms).map(|(item, form)| self.words_of(item, form));
                words.collect::<Flow<Vec<_>>>()?.concat()
            }
            (_, Symbol::Const(value)) => match self.constant_words(value, form)? {
                Some(words) => words,
                None => return gap("a value of the wrong kind"),
            },
            (_, Symbol::Word(own, word)) if own == form => vec![*word],
            (Form::Any, Symbol::Any(words)) => words.to_vec(),
            (Form::Any, Symbol::Word(Form::Int, word)) => vec![ZERO, *word],
            (Form::Any, Symbol::Word(Form::Bool, word)) => vec![ONE, *word],
            (Form::Any, Symbol::Family(callable, args)) => {
                let bare = self.machine.family(*callable).map_err(|_| Stop::Abort(None))?;
                let given: Vec<_> = [Symbol::Const(bare)].into_iter().chain(args.iter().flatten().cloned()).collect();
                self.foreign_words(
                    Operation::Apply(Some(args.iter().map(Option::is_none).collect())),
                    &given,
                    Form::Any,
                )?
            }
            (Form::Int, &Symbol::Any([tag, word])) => {
                self.require_that(tag, CompareOp::Equal, ZERO).map(|()| vec![word])?
            }
            (Form::Bool, &Symbol::Any([tag, word])) => {
                self.require_that(tag, CompareOp::Equal, ONE)?;
                vec![self.index_op(BinaryOp::BitAnd, word, ONE)]
            }
            (Form::Tuple(forms), Symbol::Array(array @ Array { kind: Kind::List, .. })) => {
                let items = Symbol::Tuple(self.unpacked(array, forms.len())?);
                self.words_of(&items, form)?
            }
            (Form::Bits(domain), _) if self.kind(symbol) == Some(Kind::Set) => self.as_bits(domain, symbol)?.to_vec(),
            (Form::LongBits(domain), Symbol::LongBits(own, address)) if own == domain => vec![*address, ZERO],
            (&Form::Range(wanted), &Symbol::Range { first, last, step }) if step == Atom::Const(wanted) => {
                vec![first, last]
            }
            (Form::Array(kind, row), _) if self.kind(symbol) == Some(*kind) => {
                let array = self.array_of(symbol, row)?;
                vec![array.address, array.count]
            }
            _ => self.foreign_words(Operation::Convert, std::slice::from_ref(symbol), form.clone())?,
        })
    }

    pub fn converted(&mut self, symbol: &Symbol, form: &Form) -> Flow<Symbol> {
        Ok(Symbol::assemble(form, &mut self.words_of(symbol, form)?.into_iter()))
    }

    pub fn integer(&mut self, symbol: &Symbol) -> Flow<Atom> {
        Ok(self.words_of(symbol, &Form::Int)?[0])
    }

    pub fn truth(&mut self, symbol: &Symbol) -> Flow<Atom> {
        Ok(self.words_of(symbol, &Form::Bool)?[0])
    }

    pub fn load(&mut self, form: &Form, address: Atom, index: Atom) -> Flow<Symbol> {
        if *form == Form::Never {
            return self.bail();
        }
        let first = self.index_op(BinaryOp::Multiply, index, Atom::Const(form.width() as i64));
        let word = |offset| {
            let index = self.index_op(BinaryOp::Add, first, Atom::Const(offset));
            self.op(Op::Load(address, index))
        };
        Ok(Symbol::assemble(form, &mut (0..).map(word)))
    }

    pub fn store(&mut self, words: &[Atom], address: Atom, index: Atom) {
        let first = self.index_op(BinaryOp::Multiply, index, Atom::Const(words.len() as i64));
        for (offset, &value) in words.iter().enumerate() {
            let index = self.index_op(BinaryOp::Add, first, Atom::Const(offset as i64));
            self.nodes.push(Node::Store { address, index, value });
        }
    }

    /// The items of a list that must have so many.
    pub fn unpacked(&mut self, array: &Array, count: usize) -> Flow<Vec<Symbol>> {
        self.require_that(array.count, CompareOp::Equal, Atom::Const(count as i64))?;
        (0..count).map(|index| self.load(&array.row, array.address, Atom::Const(index as i64))).collect()
    }

    /// Has the kernel call the runtime, and bail unless the result fits `result`.
    pub fn foreign(&mut self, operation: Operation, args: &[Symbol], result: Form) -> Flow<Symbol> {
        Ok(Symbol::assemble(&result.clone(), &mut self.foreign_words(operation, args, result)?.into_iter()))
    }

    pub fn foreign_words(&mut self, operation: Operation, args: &[Symbol], result: Form) -> Flow<Vec<Atom>> {
        let (mut words, mut arguments) = (Vec::new(), Vec::new());
        for arg in args {
            if let Symbol::Const(value) = arg {
                arguments.push(Argument::Const(value.clone()));
                continue;
            }
            let form = self.form(arg);
            let form = match operation {
                Operation::Part(_) | Operation::Key { .. } if form.kind() == Some(Kind::Options) => Form::Any,
                Operation::Call(Callable::Builtin(Builtin::Options | Builtin::Len)) => form,
                Operation::Convert | Operation::Part(_) | Operation::Ask(..) | Operation::Serial { .. } => form,
                Operation::Grow(_) | Operation::Key { .. } => form,
                _ => form.plain(),
            };
            words.extend(self.words_of(arg, &form)?);
            arguments.push(Argument::Words(form));
        }
        Ok(self.invoke(Foreign { operation, args: arguments, result, callee: None }, words))
    }

    /// The words of the result of a call.
    pub fn invoke(&mut self, call: Foreign, words: Vec<Atom>) -> Vec<Atom> {
        let width = call.result.width();
        let first = self.op(Op::Foreign(Arc::new(call), words));
        [first].into_iter().chain((1..width).map(|index| self.op(Op::Result(index)))).collect()
    }
}
