//! One way to read a value, whether it is a [`Value`] or the words of a form.

use std::cmp::Ordering;
use std::{slice, str};

use super::form::{Form, Kind, LongDomain};
use super::ones::{Ones, count_ones};
use crate::runtime::{Range, Value};
use crate::specialise::sets::{Bits, Domain};

#[derive(Clone, Copy)]
pub enum View<'a> {
    Int(i64),
    Bool(bool),
    Char(char),
    /// A cell of a board.
    Cell(i64, i64),
    Range(Range),
    Tuple(Fields<'a>),
    Array(Kind, Rows<'a>),
    Bits(&'a Domain, &'a [i64; 3]),
    LongBits(&'a LongDomain, &'a [i64]),
    /// A key of a map with its value.
    Entry(&'a Value, &'a Value),
    /// Never an integer, a boolean or a range.
    Value(&'a Value),
}

#[derive(Clone, Copy)]
pub struct Fields<'a> {
    forms: &'a [Form],
    address: *const i64,
}

#[derive(Clone, Copy)]
pub struct Rows<'a> {
    form: &'a Form,
    width: usize,
    address: *const i64,
    count: usize,
}

pub enum Items<'a> {
    Values(slice::Iter<'a, Value>),
    Entries(slice::Iter<'a, Value>, slice::Iter<'a, Value>),
    Rows(Rows<'a>),
    Fields(Fields<'a>),
    Range(Range),
    Chars(str::Chars<'a>),
    Bits(&'a Domain, Bits),
    LongBits(&'a [Value], Ones<'a>),
    Few([Option<View<'a>>; 2]),
}

impl<'a> From<&'a Value> for View<'a> {
    #[inline]
    fn from(value: &'a Value) -> View<'a> {
        match value {
            Value::Int(number) => View::Int(*number),
            Value::Bool(truth) => View::Bool(*truth),
            Value::Range(range) => View::Range(**range),
            _ => View::Value(value),
        }
    }
}

impl<'a> Rows<'a> {
    pub fn form(self) -> &'a Form {
        self.form
    }

    pub fn count(self) -> usize {
        self.count
    }

    pub fn width(self) -> usize {
        self.width
    }

    pub fn address(self) -> *const i64 {
        self.address
    }

    /// All the words, if the rows compare as those do.
    #[inline]
    pub fn flat(self) -> Option<&'a [i64]> {
        // SAFETY: as `View::of` was promised.
        self.form.is_flat().then(|| unsafe { slice::from_raw_parts(self.address, self.count * self.width) })
    }

    #[inline]
    pub fn get(self, index: usize) -> View<'a> {
        assert!(index < self.count);
        // SAFETY: as `View::of` was promised.
        unsafe { View::of(self.form, self.address.add(index * self.width)) }
    }
}

impl<'a> View<'a> {
    /// # Safety
    /// The words at `address` are those of a value of this form, and they and all that they lead to last for `'a`.
    #[inline]
    pub unsafe fn of(form: &'a Form, address: *const i64) -> View<'a> {
        // SAFETY: as the caller promises.
        unsafe {
            match form {
                Form::Never | Form::Int => View::Int(*address),
                Form::Bool => View::Bool(*address != 0),
                Form::Char => View::Char(char::from_u32(*address as u32).unwrap_or_default()),
                Form::Tuple(forms) => View::Tuple(Fields { forms, address }),
                Form::Bits(domain) => View::Bits(domain, &*address.cast()),
                Form::LongBits(domain) => {
                    View::LongBits(domain, slice::from_raw_parts(*address as *const i64, domain.width()))
                }
                &Form::Range(step) => {
                    let endless = Range { start: *address, step, len: u64::MAX };
                    View::Range(Range::new(*address, *address.add(1), true, step).unwrap_or(endless))
                }
                Form::Array(Kind::Position, _) if *address.add(1) == 0 => View::Int(0),
                Form::Array(kind, form) => {
                    let (address, count) = (*address as *const i64, *address.add(1) as usize);
                    View::Array(
                        *kind,
                        Rows { form, width: if *kind == Kind::Position { 3 } else { form.width() }, address, count },
                    )
                }
                Form::Any => View::from(&*address.cast::<Value>()),
            }
        }
    }

    pub fn as_int(self) -> Option<i64> {
        if let View::Int(number) = self { Some(number) } else { None }
    }

    /// The kind and length of a string, list, set or map.
    #[inline]
    pub fn outline(self) -> Option<(Kind, usize)> {
        Some(match self {
            View::Char(_) => (Kind::Text, 1),
            View::Cell(..) | View::Entry(..) => (Kind::List, 2),
            View::Range(range) => (Kind::List, range.len as usize),
            View::Tuple(fields) => (Kind::List, fields.forms.len()),
            View::Array(kind, rows) if kind <= Kind::Map => (kind, rows.count),
            View::Bits(_, words) => (Kind::Set, (words[0].count_ones() + words[1].count_ones()) as usize),
            View::LongBits(_, words) => (Kind::Set, count_ones(words)),
            View::Value(Value::Text(text)) => (Kind::Text, text.characters()),
            View::Value(Value::List(items)) => (Kind::List, items.len()),
            View::Value(Value::Set(items)) => (Kind::Set, items.len()),
            View::Value(Value::Map(map)) => (Kind::Map, map.keys().len()),
            _ => return None,
        })
    }

    /// Those of a map are its entries.
    #[inline]
    pub fn items(self) -> Items<'a> {
        match self {
            View::Char(_) => Items::Few([Some(self), None]),
            View::Cell(x, y) => Items::Few([Some(View::Int(x)), Some(View::Int(y))]),
            View::Entry(key, value) => Items::Few([Some(key.into()), Some(value.into())]),
            View::Range(range) => Items::Range(range),
            View::Tuple(fields) => Items::Fields(fields),
            View::Array(_, rows) => Items::Rows(rows),
            View::Bits(domain, words) => Items::Bits(domain, Bits::from_words(words)),
            View::LongBits(domain, words) => Items::LongBits(domain.members(), Ones::new(words)),
            View::Value(Value::Text(text)) => Items::Chars(text.as_str().chars()),
            View::Value(Value::List(items) | Value::Set(items)) => Items::Values(items.iter()),
            View::Value(Value::Map(map)) => Items::Entries(map.keys().iter(), map.values().iter()),
            _ => Items::Few([None; 2]),
        }
    }

    /// The items of a collection that holds them as integers in a row.
    #[inline]
    pub fn integers(self) -> Option<&'a [i64]> {
        match self {
            View::Array(_, rows) if matches!(rows.form, Form::Int) => rows.flat(),
            View::Tuple(Fields { forms, address }) if forms.iter().all(|form| matches!(form, Form::Int)) => {
                // SAFETY: as `View::of` was promised.
                Some(unsafe { slice::from_raw_parts(address, forms.len()) })
            }
            _ => None,
        }
    }

    #[inline]
    pub fn has_only_integers(self) -> bool {
        matches!(self, View::Range(_))
            || self.integers().is_some()
            || self.items().all(|item| matches!(item, View::Int(_)))
    }

    /// The place of its kind in the order of the language, where 6 stands for all after maps.
    #[inline]
    pub fn rank(self) -> u8 {
        match self {
            View::Int(_) => 0,
            View::Bool(_) => 1,
            _ => self.outline().map_or(6, |(kind, _)| 2 + kind as u8),
        }
    }

    /// The order of the language. Neither may hold the keys of a position.
    #[inline]
    pub fn order(self, other: View) -> Ordering {
        match (self, other) {
            (View::Int(a), View::Int(b)) => a.cmp(&b),
            _ => self.compound_order(other),
        }
    }

    fn compound_order(self, other: View) -> Ordering {
        match (self, other) {
            (View::Value(a), View::Value(b)) => a.cmp(b),
            (View::Bool(a), View::Bool(b)) => a.cmp(&b),
            (View::Char(a), View::Char(b)) => a.cmp(&b),
            (View::Range(a), View::Range(b)) => a.iter().take(2).cmp(b.iter().take(2)).then(a.len.cmp(&b.len)),
            (View::Array(one, a), View::Array(other, b))
                if one == other
                    && a.form == b.form
                    && let (Some(a), Some(b)) = (a.flat(), b.flat()) =>
            {
                a.cmp(b)
            }
            _ => self.rank().cmp(&other.rank()).then_with(|| {
                let mut others = other.items();
                let differs = |item: View| Some(others.next().map_or(Ordering::Greater, |it| item.order(it)));
                let first = self.items().filter_map(differs).find(|order| order.is_ne());
                first.unwrap_or_else(|| if others.next().is_some() { Ordering::Less } else { Ordering::Equal })
            }),
        }
    }

    /// The bits of a set, if a domain holds it.
    pub fn bits(self, domain: &Domain) -> Option<Bits> {
        if let View::Bits(own, words) = self
            && (std::ptr::eq(own, domain) || own == domain)
        {
            return Some(Bits::from_words(words));
        } else if let (Domain::Naturals, View::LongBits(LongDomain { is_naturals: true, .. }, words)) = (domain, self) {
            return words[2..].iter().all(|&word| word == 0).then(|| Bits::from_words(&[words[0], words[1], 0]));
        }
        if let (Domain::Naturals, Some(members)) = (domain, self.integers()) {
            let fits = members.first().is_none_or(|&least| least >= 0) && members.last().is_none_or(|&most| most < 128);
            return fits.then(|| Bits { bits: members.iter().fold(0, |bits, member| bits | 1 << member), height: 0 });
        } else if let (Domain::Board, View::Array(_, rows)) = (domain, self)
            && let (2, true, Some(words)) = (rows.width, rows.form.is_point(), rows.flat())
        {
            let cells = words.as_chunks::<2>().0;
            let (all, top) = cells.iter().fold((0, 0), |(all, top), &[x, y]| (all | x | y, y.max(top)));
            let Some(&[right, _]) = cells.last() else { return Some(Bits::default()) };
            let fits = (0..128).contains(&all) && (right + 1) * (top + 1) <= 128;
            let bits = || cells.iter().fold(0, |bits, [x, y]| bits | 1 << (x * (top + 1) + y));
            return fits.then(|| Bits { bits: bits(), height: top as u32 + 1 });
        }
        self.items().try_fold(Bits::default(), |set, member| {
            let place = match (domain, member) {
                (Domain::Naturals, View::Int(place @ 0..128)) => place as usize,
                (Domain::Members(members), _) => members.binary_search_by(|it| View::from(it).order(member)).ok()?,
                (Domain::Board, _) if member.outline() == Some((Kind::List, 2)) => {
                    let mut cell = member.items().map(View::as_int);
                    return set.with_cell(cell.next()??, cell.next()??);
                }
                _ => return None,
            };
            Some(Bits { bits: set.bits | 1 << place, height: 0 })
        })
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = View<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<View<'a>> {
        match self {
            Items::Values(values) => values.next().map(View::from),
            Items::Entries(keys, values) => Some(View::Entry(keys.next()?, values.next()?)),
            Items::Rows(rows) => {
                let item = (rows.count > 0).then(|| rows.get(0))?;
                (rows.address, rows.count) = (rows.address.wrapping_add(rows.width), rows.count - 1);
                Some(item)
            }
            Items::Fields(fields) => {
                let (form, address) = (fields.forms.split_off_first()?, fields.address);
                fields.address = address.wrapping_add(form.width());
                // SAFETY: as `View::of` was promised.
                Some(unsafe { View::of(form, address) })
            }
            Items::Range(rest) => {
                let item = rest.start;
                (rest.len, rest.start) = (rest.len.checked_sub(1)?, item.wrapping_add(rest.step));
                Some(View::Int(item))
            }
            Items::Chars(characters) => characters.next().map(View::Char),
            Items::Bits(domain, rest) => {
                let place = rest.places().next()?;
                rest.bits &= rest.bits - 1;
                Some(match *domain {
                    Domain::Naturals => View::Int(place.into()),
                    Domain::Board => View::Cell((place / rest.height).into(), (place % rest.height).into()),
                    Domain::Members(members) => View::from(&members[place as usize]),
                })
            }
            Items::LongBits(members, places) => places.next().map(|place| View::from(&members[place])),
            Items::Few([first, second]) => first.take().or_else(|| second.take()),
        }
    }
}
