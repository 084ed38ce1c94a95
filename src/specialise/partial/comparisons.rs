//! Equality, order, and the search for an item.

use super::builder::{Builder, Flow};
use super::symbol::{Array, ONE, Symbol, ZERO};
use crate::compile::Builtin;
use crate::compile::ir::{BinaryOp, Callable, CompareOp};
use crate::runtime::Value;
use crate::specialise::data::{Form, Kind, LONGEST_TUPLE};
use crate::specialise::foreign::Operation;
use crate::specialise::kernel::{Atom, Op, Source};
use crate::specialise::sets::Domain;

/// `x in xs` is spelled out for a constant of up to this many items.
const MOST_SPELLED_OUT: u64 = 16;
const ABSENT: Atom = Atom::Const(-1);

impl Builder<'_> {
    pub fn compare(&mut self, op: CompareOp, left: Symbol, right: Symbol) -> Flow<Atom> {
        let (args, operation) = ([left, right], Operation::Compare(op));
        if let Some(folded) = self.fold_operation(&operation, &args) {
            return self.truth(&folded?);
        }
        let direct = match op {
            CompareOp::In | CompareOp::NotIn => self.contains(&args[1], &args[0])?,
            _ if let Some(holds) = self.relation(op, &args)? => return Ok(holds),
            _ => None,
        };
        match direct {
            Some(holds) if op == CompareOp::NotIn => Ok(self.negate(holds)),
            Some(holds) => Ok(holds),
            None => Ok(self.foreign_words(operation, &args, Form::Bool)?[0]),
        }
    }

    /// `None` where it may be a mistake, or is no quicker here.
    fn relation(&mut self, op: CompareOp, args @ [left, right]: &[Symbol; 2]) -> Flow<Option<Atom>> {
        let (forms, is_equality) =
            ([self.form(left), self.form(right)], matches!(op, CompareOp::Equal | CompareOp::NotEqual));
        let is_nothing = |symbol: &Symbol, kind| match symbol {
            Symbol::Const(Value::Set(members)) => kind == Kind::Options && members.is_empty(),
            Symbol::Listed(members) => kind == Kind::Options && members.is_empty(),
            _ => kind == Kind::Position && symbol.is_zero(),
        };
        Ok(Some(match (&forms[0], &forms[1], left, right) {
            (Form::Int, Form::Any, ..) | (Form::Any, Form::Int, ..) if self.may_guess() => {
                let (a, b) = (self.integer(left)?, self.integer(right)?);
                self.test(a, op, b)
            }
            (a, b, ..) if a == b && a.is_word() && !(is_equality && self.input.is_some()) => {
                let (a, b) = (self.words_of(left, a)?[0], self.words_of(right, b)?[0]);
                self.test(a, op, b)
            }
            (.., &Symbol::Any([one, a]), &Symbol::Any([other, b])) => {
                let tags = self.index_op(BinaryOp::BitOr, one, other);
                let are_integers = self.negate(tags);
                let holds = self.either(are_integers, |this, are_integers| match are_integers {
                    true => Ok(Symbol::bool(this.test(a, op, b))),
                    false => this.foreign(Operation::Compare(op), args, Form::Bool),
                })?;
                self.truth(&holds)?
            }
            (.., Symbol::Options { has_any, .. }, other) | (.., other, Symbol::Options { has_any, .. })
                if is_equality && is_nothing(other, Kind::Options) =>
            {
                self.test(*has_any, op, ZERO)
            }
            (.., Symbol::Array(array), other) | (.., other, Symbol::Array(array))
                if is_equality && is_nothing(other, array.kind) =>
            {
                self.test(array.count, op, ZERO)
            }
            (a, b, ..)
                if (a != b || !a.is_word())
                    && (a.kind() != b.kind() || a.kind().is_none_or(|kind| kind > Kind::Map)) =>
            {
                return Ok(None);
            }
            (.., Symbol::Const(empty), other @ (Symbol::Ones(_) | Symbol::LongBits(..)))
            | (.., other @ (Symbol::Ones(_) | Symbol::LongBits(..)), Symbol::Const(empty))
                if is_equality && empty.collection().is_ok_and(|items| items.is_empty()) =>
            {
                let count = self.length(other)?;
                self.test(count, op, ZERO)
            }
            (Form::LongBits(_), ..) | (_, Form::LongBits(_), ..) => self.compare_long(op, left, right)?,
            _ if let Some(domain) = self.shared_domain(left, right) => self.compare_bits(op, &domain, left, right)?,
            _ if is_equality => {
                let same = self.equal(left, right)?;
                if op == CompareOp::Equal { same } else { self.negate(same) }
            }
            (a, ..) if a.kind() == Some(Kind::Set) => return Ok(None),
            _ => {
                let order = self.order(left, right)?;
                self.test(order, op, ZERO)
            }
        }))
    }

    /// -1, 0 or 1, in the order that all values have.
    pub fn order(&mut self, left: &Symbol, right: &Symbol) -> Flow<Atom> {
        let form = self.common_form(left, right);
        if !form.is_flat() {
            return Ok(self.foreign_words(Operation::Order, &[left.clone(), right.clone()], Form::Int)?[0]);
        }
        let pairs = self.words_of(left, &form)?.into_iter().zip(self.words_of(right, &form)?);
        Ok(pairs.rev().fold(ZERO, |later, (a, b)| {
            let (below, above) = (self.test(a, CompareOp::Less, b), self.test(a, CompareOp::Greater, b));
            let unless_below = self.op(Op::Select(above, ONE, later));
            self.op(Op::Select(below, ABSENT, unless_below))
        }))
    }

    /// Values of different kinds are unequal here, as they are inside collections.
    pub fn equal(&mut self, left: &Symbol, right: &Symbol) -> Flow<Atom> {
        if self.input.is_some() {
            self.all_equal(vec![(left.clone(), right.clone())])
        } else {
            self.equal_by_form(left, right)
        }
    }

    pub fn equal_by_form(&mut self, left: &Symbol, right: &Symbol) -> Flow<Atom> {
        let form = self.common_form(left, right);
        let is_cheap = |symbol: &Symbol| !matches!(symbol, Symbol::Range { .. } | Symbol::Const(Value::Range(_)));
        match &form {
            _ if form.is_flat() => {
                let pairs = self.words_of(left, &form)?.into_iter().zip(self.words_of(right, &form)?);
                let tests: Vec<_> = pairs.map(|(a, b)| self.test(a, CompareOp::Equal, b)).collect();
                Ok(tests.into_iter().reduce(|all, test| self.index_op(BinaryOp::BitAnd, all, test)).unwrap_or(ONE))
            }
            Form::Array(kind, row)
                if *kind <= Kind::Map
                    && (row.is_flat() || **row == Form::Never)
                    && is_cheap(left)
                    && is_cheap(right) =>
            {
                let (a, b) = (self.array_of(left, row)?, self.array_of(right, row)?);
                self.equal_rows(&a, &b)
            }
            _ => self.order(left, right).map(|order| self.negate(order)),
        }
    }

    fn equal_rows(&mut self, a: &Array, b: &Array) -> Flow<Atom> {
        let same = self.cell_from(ZERO);
        self.block(|this, differs| {
            this.exit_when(differs, a.count, CompareOp::NotEqual, b.count)?;
            let count = if matches!(a.count, Atom::Const(_)) { a.count } else { b.count };
            let compare = |this: &mut Self, index| {
                let [x, y] = [a, b].map(|array| this.op(Op::Load(array.address, index)));
                this.exit_when(differs, x, CompareOp::NotEqual, y)
            };
            match this.index_op(BinaryOp::Multiply, count, Atom::Const(a.row.width() as i64)) {
                Atom::Const(words) if words <= LONGEST_TUPLE as i64 => {
                    (0..words).try_for_each(|it| compare(this, Atom::Const(it)))
                }
                words => this.count_up(words, compare),
            }?;
            this.set(same, ONE);
            Ok(())
        })?;
        Ok(self.get(same))
    }

    fn contains(&mut self, collection: &Symbol, item: &Symbol) -> Flow<Option<Atom>> {
        if let (Some([first, last, ONE]), Some(item)) = (collection.as_range(), item.as_int()) {
            let [above, below] = [(first, item), (item, last)].map(|(a, b)| self.test(a, CompareOp::LessOrEqual, b));
            return Ok(Some(self.index_op(BinaryOp::BitAnd, above, below)));
        }
        let is_substring = self.kind(collection) == Some(Kind::Text) && self.form(item) != Form::Char;
        let place = match collection {
            _ if is_substring && self.kind(item) == Some(Kind::Text) && !matches!(collection, Symbol::Const(_)) => {
                return self.has_substring(collection, item).map(Some);
            }
            _ if is_substring || !self.is_collection(collection) || collection.as_range().is_some() => return Ok(None),
            _ if let Some(field) = self.field(collection, item) => {
                return Ok(Some(Atom::Const(field.is_some().into())));
            }
            Symbol::Listed(members) => return self.contains(&Symbol::Tuple(members.clone()), item),
            Symbol::Bits(domain, set) if self.may_lie_in(domain, item) => {
                return self.has_member(domain, *set, item).map(Some);
            }
            Symbol::LongBits(domain, address) => return self.has_long_member((domain, *address), item).map(Some),
            &Symbol::Ones([low, high]) if item.as_int().is_some() => {
                return self.has_member(&Domain::Naturals.into(), [low, high, ZERO], item).map(Some);
            }
            Symbol::Const(value) if value.collection().is_ok_and(|items| items.len() > MOST_SPELLED_OUT) => {
                let set = Operation::Call(Callable::Builtin(Builtin::Set));
                let sorted = self.fold_operation(&set, std::slice::from_ref(collection)).transpose()?;
                self.place(sorted.as_ref().unwrap_or(collection), item)?
            }
            Symbol::Array(Array { kind: Kind::Set | Kind::Map, .. }) | Symbol::Bits(..) => {
                self.place(collection, item)?
            }
            _ => {
                let found = self.cell_from(ZERO);
                self.block(|this, done| {
                    this.each_item(collection, &mut |this, each| {
                        let same = this.equal(&each, item)?;
                        this.set(found, same);
                        this.exit(done, same, true)
                    })
                })?;
                return Ok(Some(self.get(found)));
            }
        };
        Ok(Some(self.test(place, CompareOp::GreaterOrEqual, ZERO)))
    }

    fn has_substring(&mut self, text: &Symbol, piece: &Symbol) -> Flow<Atom> {
        if let Some(found) = self.has_spelled_substring(text, piece)? {
            return Ok(found);
        }
        let (text, piece, found) = (self.array(text)?, self.array(piece)?, self.cell_from(ZERO));
        self.block(|this, done| {
            let last = this.index_op(BinaryOp::Subtract, text.count, piece.count);
            this.repeat(Source::Range { first: ZERO, last, step: ONE }, |this, start| {
                let there = Array { address: this.op(Op::Advance(text.address, start)), ..piece.clone() };
                let same = this.equal_rows(&there, &piece)?;
                this.set(found, same);
                this.exit(done, same, true)
            })
        })?;
        Ok(self.get(found))
    }

    /// The place of the row that starts with a word, or -1.
    fn bisect(&mut self, array: &Array, wanted: Atom) -> Flow<Atom> {
        let (low, size, place) = (self.cell_from(ZERO), self.cell_from(array.count), self.cell_from(ABSENT));
        let key = |this: &mut Self, row| {
            let index = this.index_op(BinaryOp::Multiply, row, Atom::Const(array.row.width() as i64));
            this.op(Op::Load(array.address, index))
        };
        self.block(|this, absent| {
            this.exit_when(absent, array.count, CompareOp::Equal, ZERO)?;
            let last = this.index_op(BinaryOp::Subtract, array.count, ONE);
            let halvings = this.op(Op::BitLength(last));
            this.count_up(halvings, |this, _| {
                let (start, length) = (this.get(low), this.get(size));
                let half = this.index_op(BinaryOp::ShiftRight, length, ONE);
                let middle = this.index_op(BinaryOp::Add, start, half);
                let there = key(this, middle);
                let is_after = this.test(there, CompareOp::Greater, wanted);
                let (start, length) =
                    (this.op(Op::Select(is_after, start, middle)), this.index_op(BinaryOp::Subtract, length, half));
                this.set(low, start);
                this.set(size, length);
                Ok(())
            })?;
            let row = this.get(low);
            let there = key(this, row);
            this.exit_when(absent, there, CompareOp::NotEqual, wanted).map(|()| this.set(place, row))
        })?;
        Ok(self.get(place))
    }

    /// The first place of an item in a list or set, or of a key in a map, or else -1.
    pub fn place(&mut self, collection: &Symbol, wanted: &Symbol) -> Flow<Atom> {
        let keys = match collection {
            Symbol::Const(Value::Set(members)) => &members[..],
            Symbol::Const(Value::Map(map)) => map.keys(),
            _ => &[],
        };
        let place_of = |key: &Value| keys.binary_search(key).map_or(-1, |place| place as i64);
        let known = self.places.iter().rfind(|known| known.0 == *wanted).map(|known| (known.1.clone(), known.2));
        match (keys, wanted.as_int(), &known) {
            (&[Value::Int(least), .., Value::Int(most)], Some(key), _)
                if most.abs_diff(least) < 4 * keys.len() as u64 + 256 =>
            {
                let offset = self.op(Op::Checked(BinaryOp::Subtract, key, Atom::Const(least)));
                let is_inside = self.op(Op::Within(offset, Atom::Const(most - least + 1)));
                if most.abs_diff(least) + 1 == keys.len() as u64 {
                    return Ok(self.op(Op::Select(is_inside, offset, ABSENT)));
                }
                let table = self.data((least..=most).map(|key| place_of(&Value::Int(key))).chain([-1]))?;
                let index = self.op(Op::Select(is_inside, offset, Atom::Const(most - least + 1)));
                Ok(self.op(Op::Load(table, index)))
            }
            ([_, ..], _, Some((domain, place))) if let Domain::Members(members) = &**domain => {
                let table = self.data(members.iter().map(place_of))?;
                Ok(self.op(Op::Load(table, *place)))
            }
            _ if let Symbol::Array(array @ Array { kind: Kind::Set | Kind::Map, .. }) = collection
                && let key = self.form(collection).item()
                && key.is_word()
                && key == self.form(wanted) =>
            {
                let wanted = self.words_of(wanted, &key)?[0];
                self.bisect(array, wanted)
            }
            _ => {
                let is_table = !keys.is_empty() && self.is_collection(collection);
                let within = if is_table { Symbol::Array(self.array(collection)?) } else { collection.clone() };
                Ok(self.foreign_words(Operation::Find, &[within, wanted.clone()], Form::Int)?[0])
            }
        }
    }
}
