//! What is known of a value while a kernel is being built.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::compile::GameId;
use crate::compile::ir::Callable;
use crate::runtime::Value;
use crate::specialise::data::{Form, Kind, LongDomain};
use crate::specialise::kernel::Atom;
use crate::specialise::sets::Domain;

#[derive(Clone, Debug, PartialEq)]
pub enum Symbol {
    Const(Value),
    /// An integer, a boolean or a character.
    Word(Form, Atom),
    /// A list of known length.
    Tuple(Vec<Symbol>),
    /// A string of two or more characters, which are not all constant.
    Letters(Vec<Symbol>),
    /// A map whose keys are constant and whose values are not all.
    Record(BTreeMap<Value, Symbol>),
    Array(Array),
    Bits(Arc<Domain>, [Atom; 3]),
    LongBits(Arc<LongDomain>, Atom),
    /// The list of the places of the ones in two words.
    Ones([Atom; 2]),
    /// A set written out member by member.
    Listed(Vec<Symbol>),
    /// The step isn't 0.
    Range {
        first: Atom,
        last: Atom,
        step: Atom,
    },
    /// A position whose games are known.
    Sum(Vec<Summand>),
    /// The options of a sum of games on integers, which only an unrolled kernel has. It can loop over them, but not hold them.
    Options {
        parts: Vec<Summand>,
        has_any: Atom,
    },
    /// A call with holes.
    Family(Callable, Vec<Option<Symbol>>),
    Any([Atom; 2]),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    pub kind: Kind,
    pub row: Form,
    pub address: Atom,
    pub count: Atom,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Summand {
    pub game: GameId,
    pub args: Vec<Symbol>,
    /// It isn't negative.
    pub copies: Atom,
}

pub const ZERO: Atom = Atom::Const(0);
pub const ONE: Atom = Atom::Const(1);

impl Symbol {
    pub fn word(form: Form, atom: Atom) -> Symbol {
        match (&form, atom) {
            (Form::Int, Atom::Const(word)) => Symbol::Const(Value::Int(word)),
            (Form::Bool, Atom::Const(word)) => Symbol::Const(Value::Bool(word != 0)),
            _ => Symbol::Word(form, atom),
        }
    }

    pub fn int(atom: Atom) -> Symbol {
        Symbol::word(Form::Int, atom)
    }

    pub fn bool(atom: Atom) -> Symbol {
        Symbol::word(Form::Bool, atom)
    }

    /// The value of this form in the next words.
    pub fn assemble(form: &Form, words: &mut impl Iterator<Item = Atom>) -> Symbol {
        let mut next = || words.next().unwrap_or(ZERO);
        match form {
            Form::Never => Symbol::int(next()),
            Form::Int | Form::Bool | Form::Char => Symbol::word(form.clone(), next()),
            Form::Bits(domain) => Symbol::Bits(domain.clone(), [next(), next(), next()]),
            Form::LongBits(domain) => Symbol::LongBits(domain.clone(), [next(), next()][0]),
            Form::Range(step) => Symbol::Range { first: next(), last: next(), step: Atom::Const(*step) },
            Form::Array(kind, row) => {
                Symbol::Array(Array { kind: *kind, row: (**row).clone(), address: next(), count: next() })
            }
            Form::Any => Symbol::Any([next(), next()]),
            Form::Tuple(forms) => Symbol::Tuple(forms.iter().map(|form| Symbol::assemble(form, words)).collect()),
        }
    }

    pub fn as_const(&self) -> Option<Value> {
        match self {
            Symbol::Const(value) => Some(value.clone()),
            Symbol::Tuple(items) => Value::list(items.iter().map(Symbol::as_const).collect::<Option<Vec<_>>>()?).ok(),
            _ => None,
        }
    }

    pub fn as_int(&self) -> Option<Atom> {
        match *self {
            Symbol::Const(Value::Int(value)) => Some(Atom::Const(value)),
            Symbol::Word(Form::Int, atom) => Some(atom),
            _ => None,
        }
    }

    /// The items of a list whose length is known and at most `most`.
    pub fn as_tuple(&self, most: usize) -> Option<Vec<Symbol>> {
        match self {
            Symbol::Tuple(items) if items.len() <= most => Some(items.clone()),
            Symbol::Const(value @ (Value::List(_) | Value::Range(_))) => {
                let items = value.collection().ok().filter(|items| items.len() <= most as u64)?;
                Some(items.iter().map(Symbol::Const).collect())
            }
            _ => None,
        }
    }

    /// The first item, the last and the step.
    pub fn as_range(&self) -> Option<[Atom; 3]> {
        match *self {
            Symbol::Range { first, last, step } => Some([first, last, step]),
            Symbol::Const(Value::Range(ref range)) if range.len == 0 => Some([ONE, ZERO, ONE]),
            Symbol::Const(Value::Range(ref range)) => {
                Some([range.start, range.get(range.len - 1), range.step].map(Atom::Const))
            }
            _ => None,
        }
    }

    pub fn is_any(&self) -> bool {
        matches!(self, Symbol::Any(_))
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Symbol::Const(Value::Int(0)))
    }

    pub fn is_position(&self) -> bool {
        matches!(
            self,
            Symbol::Sum(_) | Symbol::Array(Array { kind: Kind::Position, .. }) | Symbol::Const(Value::Position(_))
        )
    }
}
