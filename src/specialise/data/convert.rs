//! From words to values, and from either to the words of a form.

use std::sync::Arc;

use foldhash::HashMap;

use super::arena::Room;
use super::form::{Form, Kind};
use super::long_bits::empty_set;
use super::view::View;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::game::{InstanceId, PartKey};
use crate::runtime::{Value, Values};

/// A longer range is never written out item by item.
const LONGEST_WRITTEN_RANGE: u64 = 1 << 22;
/// An array this long becomes one value, however often it is referred to.
const SHORTEST_SHARED: usize = 16;

/// Some copies of a part, in three words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C)]
pub struct Term {
    /// Its complement if the part fails its `where`.
    pub instance: i64,
    pub key: u64,
    pub copies: u64,
}

pub trait Names {
    fn budget(&self) -> &Budget;
    fn position(&self, terms: &[Term]) -> Result<Value>;
}

impl Term {
    pub fn new(part: PartKey, copies: u64) -> Term {
        Term { instance: part.instance.0.into(), key: part.key, copies }
    }

    #[inline]
    pub fn exists(self) -> bool {
        self.instance >= 0
    }

    #[inline]
    pub fn part(self) -> PartKey {
        PartKey { instance: InstanceId(self.instance.max(!self.instance) as u32), key: self.key }
    }

    /// Puts terms in the one order that equal positions share, and gives how many are left.
    #[inline]
    pub fn normalise(terms: &mut [Term]) -> usize {
        terms.iter_mut().for_each(|term| term.instance = term.instance.max(!term.instance));
        terms.sort_unstable();
        let mut kept = 0;
        for index in 0..terms.len() {
            if kept > 0 && terms[kept - 1].part() == terms[index].part() {
                terms[kept - 1].copies = terms[kept - 1].copies.saturating_add(terms[index].copies);
            } else if terms[index].copies > 0 {
                terms[kept] = terms[index];
                kept += 1;
            }
        }
        kept
    }
}

/// The words of [`Form::Any`], which borrow from the value.
#[inline]
pub fn value_words(value: &Value) -> [i64; 2] {
    match *value {
        Value::Int(number) => [0, number],
        Value::Bool(truth) => [1, truth.into()],
        // SAFETY: every other variant holds one address, so there is no padding.
        _ => unsafe { std::mem::transmute_copy(value) },
    }
}

type Shared = Option<HashMap<(usize, usize, Kind, usize), Value>>;

impl<'a> View<'a> {
    /// Those of a position that is held as keys.
    #[inline]
    pub fn terms(self) -> Option<&'a [Term]> {
        match self {
            View::Int(0) => Some(&[]),
            // SAFETY: each row of a position is a term.
            View::Array(Kind::Position, rows) => {
                Some(unsafe { std::slice::from_raw_parts(rows.address().cast(), rows.count()) })
            }
            _ => None,
        }
    }

    #[inline]
    pub fn to_value(self, names: &dyn Names) -> Result<Value> {
        self.value(names, &mut None)
    }

    #[inline]
    fn value(self, names: &dyn Names, shared: &mut Shared) -> Result<Value> {
        match self {
            View::Int(number) => Ok(Value::Int(number)),
            View::Bool(truth) => Ok(Value::Bool(truth)),
            View::Value(value) => Ok(value.clone()),
            View::Char(character) => Ok(Value::character(character)),
            View::Range(range) => Ok(Value::Range(Arc::new(range))),
            _ => self.collection(names, shared),
        }
    }

    fn collection(self, names: &dyn Names, shared: &mut Shared) -> Result<Value> {
        if let Some(terms) = self.terms() {
            return names.position(terms);
        }
        let (budget, (kind, count)) = (names.budget(), self.outline().unwrap_or((Kind::Options, 0)));
        let identity = match self {
            View::Array(_, rows) if count >= SHORTEST_SHARED => {
                Some((rows.address() as usize, count, kind, std::ptr::from_ref(rows.form()) as usize))
            }
            _ => None,
        };
        if let Some(known) = identity.and_then(|identity| shared.as_ref()?.get(&identity)) {
            return Ok(known.clone());
        }
        budget.reserve::<Value>(count as u64)?;
        budget.spend(8 + count)?;
        let value = if kind == Kind::Text {
            Value::text(
                self.items().filter_map(|it| if let View::Char(it) = it { Some(it) } else { None }).collect::<String>(),
            )
        } else {
            let mut items = Values::with_capacity(count);
            if count > 1 && matches!(self, View::Array(_, rows) if rows.form().has_addresses()) {
                shared.get_or_insert_default();
            }
            for item in self.items() {
                items.push(item.value(names, shared)?);
            }
            match kind {
                Kind::Set => Value::sorted_set(items),
                Kind::Options => Value::set(items, budget),
                Kind::Map => Value::map(items.iter().map(Value::as_pair).collect::<Result<_>>()?, budget),
                _ => Value::list(items),
            }?
        };
        if let (Some(identity), Some(shared)) = (identity, shared) {
            shared.insert(identity, value.clone());
        }
        Ok(value)
    }

    /// Writes it in a form, with all that it leads to in `room`. Returns false if the form doesn't hold it.
    ///
    /// # Safety
    /// There is room at `to` for the words of the form.
    pub unsafe fn write(self, form: &Form, to: *mut i64, room: &mut impl Room, names: &dyn Names) -> Result<bool> {
        // SAFETY: each caller below passes as many words as the form has.
        let put = |words: &[i64]| unsafe { to.copy_from_nonoverlapping(words.as_ptr(), words.len()) };
        match (form, self) {
            (Form::Int, View::Int(number)) => put(&[number]),
            (Form::Bool, View::Bool(truth)) => put(&[truth.into()]),
            (Form::Any, _) => {
                let value = self.to_value(names)?;
                put(&value_words(&value));
                if !matches!(value, Value::Int(_) | Value::Bool(_)) {
                    room.keep(value);
                }
            }
            (Form::Char, _)
                if let (Some((Kind::Text, 1)), Some(View::Char(only))) = (self.outline(), self.items().next()) =>
            {
                put(&[only as i64])
            }
            (&Form::Range(step), View::Range(range)) if range.step == step => match range.len {
                0 => put(&[step.signum(), 0]),
                length => put(&[range.start, range.get(length - 1)]),
            },
            (Form::Bits(domain), _) if let (Some((Kind::Set, _)), Some(set)) = (self.outline(), self.bits(domain)) => {
                put(&set.words())
            }
            (Form::LongBits(domain), _) if let Some((Kind::Set, _)) = self.outline() => {
                let words = empty_set(domain.width(), room, names.budget())?;
                if !domain.write(self, words) {
                    return Ok(false);
                }
                put(&[words.as_ptr() as i64, 0])
            }
            (Form::Tuple(forms), _) if self.outline() == Some((Kind::List, forms.len())) => {
                let mut to = to;
                for (form, item) in forms.iter().zip(self.items()) {
                    // SAFETY: the words of a tuple are those of its items.
                    if !unsafe { item.write(form, to, room, names) }? {
                        return Ok(false);
                    }
                    to = to.wrapping_add(form.width());
                }
            }
            (Form::Array(Kind::Position, _), View::Int(0)) => put(&[align_of::<Term>() as i64, 0]),
            (Form::Array(kind, row), _) => match self.write_rows(*kind, row, room, names)? {
                Some((address, count)) => put(&[address as i64, count as i64]),
                None => return Ok(false),
            },
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn write_rows(
        self,
        kind: Kind,
        row: &Form,
        room: &mut impl Room,
        names: &dyn Names,
    ) -> Result<Option<(*const i64, usize)>> {
        let outline = if let View::Array(kind, rows) = self { Some((kind, rows.count())) } else { self.outline() };
        let Some((_, count)) = outline.filter(|outline| outline.0 == kind) else { return Ok(None) };
        match self {
            View::Range(range) if range.len > LONGEST_WRITTEN_RANGE => return Ok(None),
            View::Value(value @ (Value::List(items) | Value::Set(items))) if *row == Form::Any => {
                room.keep(value.clone());
                return Ok(Some((items.as_ptr().cast(), count)));
            }
            _ => names.budget().spend(2 + count)?,
        }
        let width = row.width();
        let address = room.words(count * width, names.budget())?;
        if let (View::Value(Value::Text(text)), Form::Char) = (self, row) {
            // SAFETY: there is room for each character.
            text.as_str()
                .chars()
                .enumerate()
                .for_each(|(index, letter)| unsafe { address.add(index).write(letter as i64) });
            return Ok(Some((address, count)));
        }
        for (index, item) in self.items().enumerate() {
            // SAFETY: there is room for `count` rows.
            if !unsafe { item.write(row, address.add(index * width), room, names) }? {
                return Ok(None);
            }
        }
        Ok(Some((address, count)))
    }
}
