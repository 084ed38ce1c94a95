//! How a value is laid out in words. Every value has a form, and any two forms have one that holds both.

use std::sync::Arc;

use crate::runtime::Value;
use crate::specialise::sets::Domain;

/// The longest list that is held word by word.
pub const LONGEST_TUPLE: usize = 8;
pub const WIDEST_FORM: usize = 32;
/// Collections nested deeper than this are taken for trees.
const DEEPEST: u32 = 3;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// Of the items of an empty collection.
    Never,
    Int,
    Bool,
    /// A string of one character.
    Char,
    /// A list of known length.
    Tuple(Vec<Form>),
    /// A set, in two words of bits and a board's height.
    Bits(Arc<Domain>),
    /// A set, as the address of its bits and a 0. No form of one word leads to memory.
    LongBits(Arc<LongDomain>),
    /// The first and last items, with this step.
    Range(i64),
    /// An address and a number of items.
    Array(Kind, Box<Form>),
    /// The two words of a [`Value`] that something else keeps alive.
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Text,
    List,
    /// Sorted, with no item twice.
    Set,
    /// Pairs, sorted, with no key twice.
    Map,
    /// Its items are [`Term`](super::Term)s, in any order.
    Position,
    /// A set of positions, in any order and with repeats.
    Options,
}

/// Member `i` is bit `i % 64` of word `i / 64`.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct LongDomain {
    /// A set.
    pub all: Value,
    pub row: Form,
    /// Whether each member is the integer that is its place.
    pub is_naturals: bool,
}

impl Form {
    pub fn list(item: Form) -> Form {
        Form::Array(Kind::List, Box::new(item))
    }

    pub fn set(item: Form) -> Form {
        Form::Array(Kind::Set, Box::new(item.plain()))
    }

    pub fn map(key: Form, value: Form) -> Form {
        Form::Array(Kind::Map, Box::new(Form::tuple(vec![key.plain(), value.plain()])))
    }

    pub fn text() -> Form {
        Form::Array(Kind::Text, Box::new(Form::Char))
    }

    pub fn position() -> Form {
        Form::Array(Kind::Position, Box::new(Form::Tuple(vec![Form::Int; 3])))
    }

    pub fn tuple(mut items: Vec<Form>) -> Form {
        if !(1..=LONGEST_TUPLE).contains(&items.len()) {
            return Form::list(Form::of_all(items));
        }
        while items.iter().map(Form::width).sum::<usize>() > WIDEST_FORM {
            items.iter_mut().max_by_key(|item| item.width()).into_iter().for_each(|widest| *widest = Form::Any);
        }
        Form::Tuple(items)
    }

    pub fn of_all(forms: impl IntoIterator<Item = Form>) -> Form {
        forms.into_iter().fold(Form::Never, |all, form| if all == form { all } else { all.join(&form) })
    }

    pub fn of_members(domain: &Domain) -> Form {
        match domain {
            Domain::Naturals => Form::Int,
            Domain::Board => Form::Tuple(vec![Form::Int; 2]),
            Domain::Members(members) => Form::of_all(members.iter().map(Form::of)),
        }
    }

    /// It takes time linear in the value, up to a few million items.
    pub fn of(value: &Value) -> Form {
        if value.depth() <= DEEPEST && is_light(value, 1 << 23) { Form::exactly(value) } else { Form::shallow(value) }
    }

    fn exactly(value: &Value) -> Form {
        let all = |items: &[Value]| Form::of_all(items.iter().map(Form::exactly));
        match value {
            Value::Text(text) if text.characters() == 1 => Form::Char,
            Value::Text(_) => Form::text(),
            Value::List(items) => {
                let item = all(items);
                let is_point = (2..=3).contains(&items.len()) && item.is_word();
                let is_record = item == Form::Any
                    && items.len() <= LONGEST_TUPLE
                    && items.iter().any(|item| Form::shallow(item) != Form::shallow(&items[0]));
                if is_point || is_record {
                    Form::tuple(items.iter().map(Form::exactly).collect())
                } else {
                    Form::list(item)
                }
            }
            Value::Set(items) => Form::set(all(items)),
            Value::Map(map) => Form::map(all(map.keys()), all(map.values())),
            _ => Form::shallow(value),
        }
    }

    /// A form that takes no copying, since the items stay values.
    pub fn shallow(value: &Value) -> Form {
        match value {
            Value::Int(_) => Form::Int,
            Value::Bool(_) => Form::Bool,
            Value::Range(range) => Form::Range(range.step),
            Value::List(_) => Form::list(Form::Any),
            Value::Set(_) => Form::set(Form::Any),
            _ => Form::Any,
        }
    }

    #[inline(always)]
    pub fn width(&self) -> usize {
        fn of_items(items: &[Form]) -> usize {
            let mut width = 0;
            for item in items {
                width += item.width();
            }
            width
        }
        match self {
            Form::Never | Form::Int | Form::Bool | Form::Char => 1,
            Form::Tuple(items) => of_items(items),
            Form::Bits(_) => 3,
            Form::LongBits(_) | Form::Range(_) | Form::Array(..) | Form::Any => 2,
        }
    }

    fn any(&self, test: &impl Fn(&Form) -> bool) -> bool {
        test(self)
            || match self {
                Form::Tuple(items) => items.iter().any(|item| item.any(test)),
                Form::Array(_, item) => item.any(test),
                Form::LongBits(domain) => domain.row.any(test),
                _ => false,
            }
    }

    #[inline]
    pub fn is_word(&self) -> bool {
        matches!(self, Form::Int | Form::Bool | Form::Char)
    }

    /// Whether its values compare as their words do.
    #[inline]
    pub fn is_flat(&self) -> bool {
        fn are_flat(items: &[Form]) -> bool {
            items.iter().all(Form::is_flat)
        }
        self.is_word() || matches!(self, Form::Tuple(items) if are_flat(items))
    }

    /// The position with no parts is the integer 0.
    pub fn is_no_integer(&self) -> bool {
        !matches!(self, Form::Never | Form::Int | Form::Any | Form::Array(Kind::Position, _))
    }

    /// Whether it is a tuple of integers.
    #[inline]
    pub fn is_point(&self) -> bool {
        matches!(self, Form::Tuple(items) if items.iter().all(|item| matches!(item, Form::Int)))
    }

    pub fn has_addresses(&self) -> bool {
        self.any(&|form| matches!(form, Form::LongBits(_) | Form::Array(..) | Form::Any))
    }

    pub fn has_values(&self) -> bool {
        self.any(&|form| *form == Form::Any)
    }

    /// Whether it holds no keys of positions, which don't sort as the language does.
    pub fn is_plain(&self) -> bool {
        !self.any(&|form| matches!(form, Form::Array(Kind::Position, _)))
    }

    pub fn plain(self) -> Form {
        if self.is_plain() { self } else { Form::Any }
    }

    /// The kind of collection that all its values are.
    pub fn kind(&self) -> Option<Kind> {
        match self {
            Form::Char => Some(Kind::Text),
            Form::Tuple(_) | Form::Range(_) => Some(Kind::List),
            Form::Bits(_) | Form::LongBits(_) => Some(Kind::Set),
            Form::Array(kind, _) => Some(*kind),
            Form::Never | Form::Int | Form::Bool | Form::Any => None,
        }
    }

    /// The form of a row of the array that would hold it.
    pub fn row(&self) -> Form {
        match self {
            Form::Char => Form::Char,
            Form::Tuple(items) => Form::of_all(items.iter().cloned()),
            Form::Range(_) => Form::Int,
            Form::Bits(domain) => Form::of_members(domain),
            Form::LongBits(domain) => domain.row.clone(),
            Form::Array(_, item) => (**item).clone(),
            Form::Never | Form::Int | Form::Bool | Form::Any => Form::Any,
        }
    }

    /// The form of what a loop over it gives.
    pub fn item(&self) -> Form {
        match (self.kind(), self.row()) {
            (Some(Kind::Map), Form::Tuple(mut pair)) => pair.swap_remove(0),
            (Some(Kind::Position), _) => Form::Any,
            (_, row) => row,
        }
    }

    pub fn join(&self, other: &Form) -> Form {
        match (self, other) {
            _ if self == other => self.clone(),
            (Form::Never, form) | (form, Form::Never) => form.clone(),
            (Form::Tuple(a), Form::Tuple(b)) if a.len() == b.len() => {
                Form::tuple(a.iter().zip(b).map(|(a, b)| a.join(b)).collect())
            }
            (bits @ (Form::Bits(_) | Form::LongBits(_)), Form::Array(Kind::Set, item))
            | (Form::Array(Kind::Set, item), bits @ (Form::Bits(_) | Form::LongBits(_)))
                if **item == Form::Never =>
            {
                bits.clone()
            }
            _ => match self.kind().filter(|&kind| other.kind() == Some(kind)) {
                Some(kind) => Form::Array(kind, Box::new(self.row().join(&other.row()))),
                None => Form::Any,
            },
        }
    }

    fn depth(&self) -> u32 {
        match self {
            Form::Tuple(items) => 1 + items.iter().map(Form::depth).max().unwrap_or(0),
            Form::Array(Kind::List | Kind::Set, item) => 1 + item.depth(),
            Form::Array(Kind::Map, pair) => pair.depth(),
            _ => 0,
        }
    }

    /// A form that holds this one and is of bounded depth, so that joining again and again comes to an end.
    pub fn bounded(self) -> Form {
        match self.kind() {
            _ if self.depth() <= DEEPEST + 1 => self,
            Some(kind @ (Kind::List | Kind::Set)) => Form::Array(kind, Box::new(Form::Any)),
            _ => Form::Any,
        }
    }
}

/// Whether a value has at most so many items and characters, counting those of its items.
pub fn is_light(value: &Value, most: usize) -> bool {
    fn room_after(value: &Value, room: usize) -> Option<usize> {
        let all = |items: &[Value], room: usize| {
            items.iter().try_fold(room.checked_sub(items.len())?, |room, item| room_after(item, room))
        };
        match value {
            Value::Text(text) => room.checked_sub(text.characters()),
            Value::List(items) | Value::Set(items) => all(items, room),
            Value::Map(map) => all(map.values(), all(map.keys(), room)?),
            _ => Some(room),
        }
    }
    room_after(value, most).is_some()
}
