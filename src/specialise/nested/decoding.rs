//! Reads arguments back from a key, as values or straight into the words of a form.

use smallvec::SmallVec;

use super::keys::{Nested, TAGS, Tag, TermMark, Words};
use super::records::read_keys;
use crate::diagnostic::Result;
use crate::game::{Grid, INTERNED, Traits};
use crate::runtime::{Value, Values};
use crate::specialise::data::{Arena, Form, Kind, LongDomain, Names, Room, Term, View, count_ones, empty_set};
use crate::specialise::interner::Interner;
use crate::specialise::sets::{Bits, Domain};

pub struct Reader<'a> {
    nested: &'a Nested,
    skeleton: &'a [i64],
    leaves: &'a [i64],
    domain: &'a Domain,
    long_domain: Option<&'a LongDomain>,
    names: &'a dyn Names,
}

fn take<'a>(words: &mut &'a [i64], count: usize) -> &'a [i64] {
    words.split_off(..count).expect("a key holds all the words that its skeleton calls for")
}

impl<'a> Reader<'a> {
    pub fn new(
        (nested, interner): (&'a Nested, &Interner),
        (domain, long_domain): (&'a Domain, Option<&'a LongDomain>),
        key: u64,
        room: &'a mut Words,
        names: &'a dyn Names,
    ) -> Reader<'a> {
        let (skeleton, leaves) = nested.unpack(key, interner, room);
        Reader { nested, skeleton, leaves, domain, long_domain, names }
    }

    pub fn values(&mut self) -> Result<Values> {
        std::iter::from_fn(|| (!self.skeleton.is_empty()).then(|| self.value())).collect()
    }

    /// The members of sets and maps, the characters of strings, and the magnitudes of other integers.
    pub fn size(&mut self) -> u64 {
        let mut size: u64 = 0;
        while !self.skeleton.is_empty() {
            let (tag, length) = self.pass_mark();
            let mut leaves = |count| take(&mut self.leaves, count);
            size = size.saturating_add(match tag {
                Tag::Int | Tag::Bool => leaves(1)[0].unsigned_abs(),
                Tag::IntList => leaves(length).iter().map(|leaf| leaf.unsigned_abs()).fold(0, u64::saturating_add),
                Tag::Bits => Bits::from_words(leaves(3)).bits.count_ones().into(),
                Tag::LongBits => count_ones(leaves(length)) as u64,
                Tag::Serial => leaves(1).len() as u64,
                Tag::Text | Tag::IntSet | Tag::Position => leaves(length).len() as u64,
                Tag::List | Tag::Set | Tag::Map | Tag::Record => length as u64,
            });
        }
        size
    }

    /// Counts of the collections and integers in it. The first two traits are left 0.
    pub fn census(&mut self) -> Traits {
        let mut traits = Traits::default();
        let [_, _, outer, outer_squares, inner, inner_squares, longest, leaves, below, below_squares, above, most] =
            &mut traits;
        while !self.skeleton.is_empty() {
            let (tag, length) = self.pass_mark();
            let (count, square) = match tag {
                Tag::List | Tag::Set | Tag::Map | Tag::Record => (&mut *outer, &mut *outer_squares),
                _ => (&mut *inner, &mut *inner_squares),
            };
            (*count, *square) = (*count + 1.0, *square + (length * length) as f32 / 8.0);
            let own = match tag {
                Tag::List | Tag::Set | Tag::Map | Tag::Record => continue,
                Tag::Int | Tag::Bool | Tag::Serial => take(&mut self.leaves, 1),
                Tag::Bits => take(&mut self.leaves, 3),
                Tag::LongBits | Tag::Text | Tag::IntList | Tag::IntSet | Tag::Position => {
                    take(&mut self.leaves, length)
                }
            };
            (*leaves, *longest) = (*leaves + own.len() as f32, longest.max(own.len() as f32));
            if matches!(tag, Tag::Serial | Tag::Bits | Tag::LongBits | Tag::Position) {
                continue;
            }
            for number in own.iter().map(|&leaf| leaf as f32) {
                let debt = (-number).max(0.0);
                (*below, *below_squares) = (*below + debt, *below_squares + debt * debt);
                (*above, *most) = (*above + number.max(0.0) / 8.0, most.max(number));
            }
        }
        traits
    }

    /// Goes past the next mark of the skeleton and its words. The length of a position is the number of its leaves.
    fn pass_mark(&mut self) -> (Tag, usize) {
        let (tag, length) = self.peek();
        take(&mut self.skeleton, 1);
        match tag {
            Tag::Position => {
                let terms = take(&mut self.skeleton, 2 * length).chunks(2);
                return (tag, terms.map(|term| TermMark::of(term[0]).axes.max(1)).sum());
            }
            Tag::Record => _ = self.key_words(),
            _ => {}
        }
        (tag, length)
    }

    fn key_words(&mut self) -> &'a [i64] {
        let count = take(&mut self.skeleton, 1)[0];
        take(&mut self.skeleton, count as usize)
    }

    fn peek(&self) -> (Tag, usize) {
        (TAGS[self.skeleton[0] as usize & 15], self.skeleton[0] as usize >> 4)
    }

    /// Like [`View::write`].
    ///
    /// # Safety
    /// There is room at `to` for the words of the form.
    pub unsafe fn write(&mut self, form: &Form, to: *mut i64, arena: &mut Arena) -> Result<bool> {
        let (tag, length) = self.peek();
        let (items, count) = match (tag, form) {
            (Tag::Int, Form::Int) | (Tag::Bool, Form::Bool) => (to, 1),
            (Tag::Bits, Form::Bits(_)) => (to, 3),
            (Tag::LongBits, Form::LongBits(_)) => {
                let bits = empty_set(length, arena, self.names.budget())?.as_mut_ptr();
                // SAFETY: such a set takes two words.
                unsafe { to.cast::<[i64; 2]>().write([bits as i64, 0]) };
                (bits, length)
            }
            (Tag::Text, Form::Char) if length == 1 => (to, 1),
            (Tag::IntList, Form::Tuple(items)) if items.len() == length && form.is_point() => (to, length),
            (Tag::List, Form::Tuple(items)) if items.len() == length => (to, length),
            (Tag::Record, Form::Array(Kind::Map, row)) if let Form::Tuple(pair) = &**row => {
                // SAFETY: as the caller promises.
                return unsafe { self.write_record([&pair[0], &pair[1]], to, arena) };
            }
            (_, Form::Array(kind, row))
                if matches!(
                    (tag, kind, &**row),
                    (Tag::IntList, Kind::List, Form::Int)
                        | (Tag::IntSet, Kind::Set, Form::Int)
                        | (Tag::Text, Kind::Text, _)
                        | (Tag::List, Kind::List, _)
                        | (Tag::Set, Kind::Set, _)
                        | (Tag::Map, Kind::Map, Form::Tuple(_))
                ) =>
            {
                let rows = arena.words(length * row.width(), self.names.budget())?;
                // SAFETY: an array takes two words.
                unsafe { to.cast::<[i64; 2]>().write([rows as i64, length as i64]) };
                (rows, length)
            }
            // SAFETY: as the caller promises.
            _ => return unsafe { View::from(&self.value()?).write(form, to, arena, self.names) },
        };
        take(&mut self.skeleton, 1);
        let forms = match (tag, form) {
            (Tag::List, Form::Tuple(forms)) => forms.iter().cycle().take(count),
            (Tag::Map, Form::Array(_, row)) if let Form::Tuple(pair) = &**row => pair.iter().cycle().take(2 * count),
            (Tag::List | Tag::Set, Form::Array(_, row)) => std::slice::from_ref(&**row).iter().cycle().take(count),
            _ => {
                for (index, &leaf) in take(&mut self.leaves, count).iter().enumerate() {
                    // SAFETY: there is room for `count` words.
                    unsafe {
                        items.add(index).write(if tag == Tag::Text { self.nested.letter(leaf) as i64 } else { leaf })
                    };
                }
                return Ok(true);
            }
        };
        let mut to = items;
        for form in forms {
            // SAFETY: there is room for all the items.
            if !unsafe { self.write(form, to, arena) }? {
                return Ok(false);
            }
            to = to.wrapping_add(form.width());
        }
        Ok(true)
    }

    /// # Safety
    /// There is room at `to` for an array.
    unsafe fn write_record(&mut self, [key, value]: [&Form; 2], to: *mut i64, arena: &mut Arena) -> Result<bool> {
        let ((_, length), width) = (self.peek(), key.width() + value.width());
        take(&mut self.skeleton, 1);
        let (keys, rows) = (read_keys(self.key_words(), length), arena.words(length * width, self.names.budget())?);
        // SAFETY: as the caller promises, and there is room for each pair.
        unsafe {
            to.cast::<[i64; 2]>().write([rows as i64, length as i64]);
            for (name, row) in keys.iter().zip((0..).map(|index| rows.add(index * width))) {
                if !View::from(name).write(key, row, arena, self.names)?
                    || !self.write(value, row.add(key.width()), arena)?
                {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// The terms of the next argument if it is a position, all marked as if they exist.
    pub fn terms(&mut self) -> Option<SmallVec<[Term; 4]>> {
        let (Tag::Position, length) = self.peek() else { return None };
        let term = |words: &[i64]| {
            let TermMark { instance, is_interned, axes } = TermMark::of(words[0]);
            let key = match take(&mut self.leaves, axes.max(1)) {
                &[key] => key as u64 | if is_interned { INTERNED } else { 0 },
                point => Grid { axes }.pack(point).expect("it came out of a key"),
            };
            Term { instance, key, copies: words[1] as u64 }
        };
        Some(take(&mut self.skeleton, 1 + 2 * length)[1..].chunks(2).map(term).collect())
    }

    fn value(&mut self) -> Result<Value> {
        if let Some(terms) = self.terms() {
            return self.names.position(&terms);
        }
        let ((tag, length), nested) = (self.peek(), self.nested);
        take(&mut self.skeleton, 1);
        let mut leaves = |count| take(&mut self.leaves, count).iter().copied();
        match tag {
            Tag::Int | Tag::Position => Ok(Value::Int(leaves(1).sum())),
            Tag::Bool => Ok(Value::Bool(leaves(1).any(|leaf| leaf != 0))),
            Tag::Serial => Ok(nested.values[leaves(1).sum::<i64>() as usize].clone()),
            Tag::Bits => self.domain.set(Bits::from_words(take(&mut self.leaves, 3))),
            Tag::LongBits => self.long_domain.expect("it has made this key").set(take(&mut self.leaves, length)),
            Tag::Text if length == 1 => Ok(Value::character(nested.letter(leaves(1).sum()))),
            Tag::Text => Ok(Value::text(leaves(length).map(|code| nested.letter(code)).collect::<String>())),
            Tag::IntList => Ok(Value::ints(leaves(length))),
            Tag::IntSet => Value::sorted_set(leaves(length).map(Value::Int).collect::<Values>()),
            Tag::List | Tag::Set => {
                let mut items = Values::with_capacity(length);
                for _ in 0..length {
                    items.push(self.value()?);
                }
                if tag == Tag::List { Value::list(items) } else { Value::sorted_set(items) }
            }
            Tag::Record => {
                let keys = read_keys(self.key_words(), length).into_iter();
                Value::map(keys.map(|key| Ok((key, self.value()?))).collect::<Result<_>>()?, self.names.budget())
            }
            Tag::Map => {
                let entries = (0..length).map(|_| Ok((self.value()?, self.value()?))).collect::<Result<_>>()?;
                Value::map(entries, self.names.budget())
            }
        }
    }
}
