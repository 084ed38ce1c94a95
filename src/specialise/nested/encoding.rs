//! Parts arguments into a skeleton and leaves. Equal values give the same, whatever their forms.

use smallvec::SmallVec;

use super::keys::{Nested, Tag, TermMark};
use super::records::spell_keys;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::game::{INTERNED, InstanceId, KeySpace};
use crate::runtime::Value;
use crate::specialise::data::{Form, Kind, Term, View};
use crate::specialise::interner::Interner;
use crate::specialise::sets::Bits;
use crate::specialise::signature::LONGEST_FLAT_LIST;

/// An argument is at level 0. A list, set or map below this level is one leaf, and so is a longer one.
pub const DEEPEST: u32 = 2;
pub const LONGEST_INNER: usize = 64;

#[derive(Debug, Default)]
pub struct Encoding {
    skeleton: Vec<i64>,
    leaves: Vec<i64>,
}

/// What encoding needs of the instances.
pub trait Owner {
    fn nested(&mut self) -> &mut Nested;
    fn space(&self, instance: InstanceId) -> KeySpace;
    fn value(&self, view: View) -> Result<Value>;
    fn terms(&mut self, position: &Value) -> Result<SmallVec<[Term; 4]>>;
}

#[inline(always)]
fn is_spelled_out(level: u32, length: usize) -> bool {
    length <= if level == 0 { LONGEST_FLAT_LIST } else { LONGEST_INNER }
}

impl Encoding {
    /// Gives the key of all that has been added, and starts afresh.
    #[inline]
    pub fn finish(&mut self, nested: &mut Nested, interner: &mut Interner, budget: &Budget) -> Result<u64> {
        let key = nested.key(&self.skeleton, &mut self.leaves, interner, budget);
        self.skeleton.clear();
        self.leaves.clear();
        key
    }

    #[inline(always)]
    fn mark(&mut self, tag: Tag, length: usize) {
        self.skeleton.push((length as i64) << 4 | tag as i64);
    }

    #[inline(always)]
    fn leaf(&mut self, tag: Tag, leaf: i64) {
        self.mark(tag, 0);
        self.leaves.push(leaf);
    }

    #[inline(always)]
    fn integers(&mut self, tag: Tag, integers: &[i64]) {
        self.mark(tag, integers.len());
        integers.iter().for_each(|&integer| self.leaves.push(integer));
    }

    pub fn add_bits(&mut self, set: Bits) {
        self.mark(Tag::Bits, 0);
        self.leaves.extend(set.tight().words());
    }

    pub fn add_long_bits(&mut self, words: &[i64]) {
        self.mark(Tag::LongBits, words.len());
        self.leaves.extend_from_slice(words);
    }

    /// The common forms are read directly.
    ///
    /// # Safety
    /// The words at `address` are a value of this form.
    #[inline(always)]
    pub unsafe fn add_words(
        &mut self,
        form: &Form,
        address: *const i64,
        level: u32,
        owner: &mut impl Owner,
    ) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe {
            match form {
                Form::Int => self.leaf(Tag::Int, *address),
                Form::Tuple(items) if level <= DEEPEST && form.is_point() => {
                    self.integers(Tag::IntList, std::slice::from_raw_parts(address, items.len()))
                }
                Form::Array(Kind::List, row)
                    if matches!(**row, Form::Int)
                        && level <= DEEPEST
                        && is_spelled_out(level, *address.add(1) as usize) =>
                {
                    self.integers(
                        Tag::IntList,
                        std::slice::from_raw_parts(*address as *const i64, *address.add(1) as usize),
                    )
                }
                Form::Array(Kind::Position, _) if *address.add(1) > 0 => {
                    self.add_terms(std::slice::from_raw_parts(*address as *const Term, *address.add(1) as usize), owner)
                }
                _ => return self.add(View::of(form, address), level, owner),
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn add(&mut self, view: View, level: u32, owner: &mut impl Owner) -> Result<()> {
        match view {
            View::Int(number) => self.leaf(Tag::Int, number),
            View::Bool(truth) => self.leaf(Tag::Bool, truth.into()),
            View::Char(only) => {
                self.mark(Tag::Text, 1);
                self.leaves.push(owner.nested().code(only as i64));
            }
            View::Array(Kind::Position, _) => self.add_terms(view.terms().unwrap_or_default(), owner),
            View::Array(Kind::Text, rows) if is_spelled_out(level, rows.count()) => {
                self.mark(Tag::Text, rows.count());
                let nested = owner.nested();
                self.leaves.extend(rows.flat().unwrap_or_default().iter().map(|&letter| nested.code(letter)));
            }
            View::Value(Value::List(items)) if level <= DEEPEST && is_spelled_out(level, items.len()) => {
                return self.add_values(items, level, owner);
            }
            _ => return self.add_compound(view, level, owner),
        }
        Ok(())
    }

    fn add_values(&mut self, items: &[Value], level: u32, owner: &mut impl Owner) -> Result<()> {
        if items.iter().all(|item| matches!(item, Value::Int(_))) {
            self.mark(Tag::IntList, items.len());
            self.leaves.extend(items.iter().filter_map(|item| View::from(item).as_int()));
            return Ok(());
        }
        self.mark(Tag::List, items.len());
        items.iter().try_for_each(|item| self.add(item.into(), level + 1, owner))
    }

    fn add_compound(&mut self, view: View, level: u32, owner: &mut impl Owner) -> Result<()> {
        match (view, view.outline().filter(|outline| is_spelled_out(level, outline.1))) {
            (View::Array(Kind::List | Kind::Set, rows), Some((kind, length @ 1..)))
                if level <= DEEPEST && rows.form().is_no_integer() =>
            {
                self.mark(if kind == Kind::List { Tag::List } else { Tag::Set }, length);
                if level < DEEPEST
                    && rows.form().is_point()
                    && let Some(words) = rows.flat()
                {
                    self.skeleton
                        .resize(self.skeleton.len() + length, (rows.width() as i64) << 4 | Tag::IntList as i64);
                    self.leaves.extend_from_slice(words);
                    return Ok(());
                }
                for index in 0..length {
                    // SAFETY: it is one of the rows.
                    unsafe { self.add_words(rows.form(), rows.address().add(index * rows.width()), level + 1, owner) }?;
                }
            }
            (View::Value(position @ Value::Position(_)), _) => self.add_terms(&owner.terms(position)?, owner),
            (View::Array(Kind::Options, _), _) => self.add_compound(View::from(&owner.value(view)?), level, owner)?,
            (View::Value(Value::Text(text)), Some((_, length))) => {
                self.mark(Tag::Text, length);
                let nested = owner.nested();
                self.leaves.extend(text.as_str().chars().map(|letter| nested.code(letter as i64)));
            }
            (_, Some((Kind::Map, length))) if level <= DEEPEST => {
                let start = self.skeleton.len();
                self.mark(Tag::Record, length);
                self.skeleton.push(0);
                if spell_keys(view.items().filter_map(|entry| entry.items().next()), &mut self.skeleton) {
                    self.skeleton[start + 1] = (self.skeleton.len() - start - 2) as i64;
                    let mut values = view.items().filter_map(|entry| entry.items().nth(1));
                    return values.try_for_each(|value| self.add(value, level + 1, owner));
                }
                self.skeleton.truncate(start);
                self.mark(Tag::Map, length);
                view.items().flat_map(View::items).try_for_each(|item| self.add(item, level + 1, owner))?;
            }
            (_, Some((kind, length))) if level <= DEEPEST && view.has_only_integers() => {
                self.mark(if kind == Kind::List { Tag::IntList } else { Tag::IntSet }, length);
                self.leaves.extend(view.items().filter_map(View::as_int));
            }
            (_, Some((kind, length))) if level <= DEEPEST => {
                self.mark(if kind == Kind::List { Tag::List } else { Tag::Set }, length);
                view.items().try_for_each(|item| self.add(item, level + 1, owner))?;
            }
            _ => {
                let known =
                    if let View::Value(value) = view { owner.nested().values.get_index_of(value) } else { None };
                let serial = match known {
                    Some(serial) => serial,
                    None => owner.value(view).map(|value| owner.nested().values.insert_full(value).0)?,
                };
                self.leaf(Tag::Serial, serial as i64);
            }
        }
        Ok(())
    }

    #[inline]
    fn add_terms(&mut self, terms: &[Term], owner: &impl Owner) {
        if !terms[0].exists() || !terms.is_sorted_by(|a, b| (a.instance, a.key) < (b.instance, b.key)) {
            return self.add_terms_in_order(terms, owner);
        }
        self.mark(Tag::Position, terms.len());
        for term in terms {
            let (space, is_interned) = (owner.space(term.part().instance), term.key & INTERNED != 0);
            let point = space.point(term.key).filter(|_| space.axes() > 1);
            let axes = point.map_or(0, |_| space.axes());
            self.skeleton.extend([TermMark { instance: term.instance, is_interned, axes }.word(), term.copies as i64]);
            match point {
                Some(point) => self.leaves.extend(&point[..axes]),
                None => self.leaves.push((term.key & !INTERNED) as i64),
            }
        }
    }

    #[inline(never)]
    fn add_terms_in_order(&mut self, terms: &[Term], owner: &impl Owner) {
        let mut terms = SmallVec::<[Term; 8]>::from_slice(terms);
        let count = Term::normalise(&mut terms);
        self.add_terms(&terms[..count], owner);
    }
}
