//! Lists, strings and maps: their lengths, items, slices and edited copies.

use super::builder::{Builder, Flow};
use super::collecting::{ItemBody, Plan};
use super::records::pairs;
use super::spelled::spell;
use super::symbol::{Array, ONE, Symbol, ZERO};
use crate::compile::Builtin;
use crate::compile::ir::{BinaryOp, Callable, CompareOp};
use crate::runtime::Value;
use crate::specialise::data::{Form, Kind, LONGEST_TUPLE};
use crate::specialise::foreign::Operation;
use crate::specialise::kernel::{Atom, Helper, Op};

impl<'a> Builder<'a> {
    pub fn length(&mut self, of: &Symbol) -> Flow<Atom> {
        Ok(match of {
            _ if let Some([first, last, step]) = of.as_range() => {
                let span = self.op(Op::Checked(BinaryOp::Subtract, last, first));
                let turns = self.op(Op::Checked(BinaryOp::Divide, span, step));
                let count = self.op(Op::Checked(BinaryOp::Add, turns, ONE));
                self.op(Op::Max(count, ZERO))
            }
            Symbol::Const(value) if let Ok(items) = value.collection() => Atom::Const(items.len() as i64),
            Symbol::Word(Form::Char, _) => ONE,
            Symbol::Tuple(items) | Symbol::Letters(items) => Atom::Const(items.len() as i64),
            Symbol::Array(array) if array.kind <= Kind::Map => array.count,
            Symbol::Record(entries) => Atom::Const(entries.len() as i64),
            Symbol::Listed(_) => self.array(of)?.count,
            Symbol::LongBits(domain, address) => self.long_length((domain, *address))?,
            &(Symbol::Bits(_, [low, high, _]) | Symbol::Ones([low, high])) => {
                let [low, high] = [low, high].map(|word| if word == ZERO { ZERO } else { self.op(Op::Popcount(word)) });
                self.index_op(BinaryOp::Add, low, high)
            }
            _ => self.foreign_words(
                Operation::Call(Callable::Builtin(Builtin::Len)),
                std::slice::from_ref(of),
                Form::Int,
            )?[0],
        })
    }

    /// A new list, string or map of the rows of all the pieces.
    pub fn joined(&mut self, kind: Kind, pieces: &[Symbol]) -> Flow<Symbol> {
        if let Some(whole) = self.spelled_together(kind, pieces) {
            return Ok(whole);
        } else if let Some(maps) = pieces.iter().map(|piece| self.entries(piece)).collect::<Option<Vec<_>>>()
            && kind == Kind::Map
            && let Some(whole) = self.record_of(maps.into_iter().flat_map(pairs))
        {
            return whole;
        }
        let (mut plan, mut count) = (Plan::new(kind, None), ZERO);
        for piece in pieces {
            let length = self.length(piece)?;
            count = self.op(Op::Checked(BinaryOp::Add, count, length));
            plan.row = plan.row.join(&self.form(piece).row());
        }
        let array = self.collect(Plan { bound: Some(count), ..plan }, &mut |this, push| {
            pieces.iter().try_for_each(|piece| match kind {
                Kind::Map => this.array(piece).and_then(|rows| this.each_row(&rows, push)),
                _ => this.each_item(piece, push),
            })
        })?;
        Ok(Symbol::Array(if kind == Kind::Map { array } else { Array { count, ..array } }))
    }

    /// Hands on a list of two as its two items.
    pub fn push_pair(&mut self, pair: Symbol, push: ItemBody<'_, 'a>) -> Flow {
        let items = self.items_of_pattern(pair, 2)?;
        push(self, Symbol::Tuple(items))
    }

    pub fn require_index(&mut self, index: Atom, count: Atom) -> Flow {
        let within = self.op(Op::Within(index, count));
        self.require(within)
    }

    pub fn index(&mut self, of: Symbol, at: Symbol) -> Flow<Symbol> {
        let args = [of, at];
        if let Some(folded) = self.fold_operation(&Operation::Index, &args) {
            return folded;
        }
        let ([of, at], form) = (&args, self.form(&args[0]));
        let is_number = at.as_int().is_some() || at.is_any() && self.may_guess();
        match form.kind() {
            _ if let Some(field) = self.field(of, at) => field.map_or_else(|| self.bail(), Ok),
            Some(Kind::Map) => {
                let place = self.place(of, at)?;
                self.require_that(place, CompareOp::GreaterOrEqual, ZERO)?;
                self.entry(of, place)
            }
            Some(Kind::List | Kind::Text) if is_number => {
                let (index, count) = (self.integer(at)?, self.length(of)?);
                self.require_index(index, count)?;
                self.item_at(of, index)
            }
            Some(kind @ (Kind::List | Kind::Text))
                if at.as_range().is_some() && of.as_range().is_none() && form.is_plain() =>
            {
                self.foreign(Operation::Index, &args, Form::Array(kind, Box::new(form.row())))
            }
            _ => self.foreign(Operation::Index, &args, Form::Any),
        }
    }

    /// The value of a map at a place that it has.
    pub fn entry(&mut self, map: &Symbol, place: Atom) -> Flow<Symbol> {
        let rows = self.array(map)?;
        match self.load(&rows.row, rows.address, place)? {
            Symbol::Tuple(mut pair) => Ok(pair.swap_remove(1)),
            _ => self.bail(),
        }
    }

    /// The item of a collection at an index that it has.
    pub fn item_at(&mut self, of: &Symbol, index: Atom) -> Flow<Symbol> {
        match (of, index) {
            _ if let Some([first, _, step]) = of.as_range() => {
                let offset = self.index_op(BinaryOp::Multiply, index, step);
                Ok(Symbol::int(self.index_op(BinaryOp::Add, first, offset)))
            }
            (Symbol::Tuple(items) | Symbol::Letters(items), Atom::Const(index))
                if let Some(item) = items.get(index as usize) =>
            {
                Ok(item.clone())
            }
            (Symbol::Word(Form::Char, _), _) => Ok(of.clone()),
            (Symbol::Ones(words), ZERO) => self.lowest_one(*words).map(Symbol::int),
            (Symbol::Tuple(items), _) if let Some(row) = self.narrow_row(of) => {
                let mut picked = self.words_of(&items[0], &row)?;
                for (place, item) in items.iter().enumerate().skip(1) {
                    picked = self.selected((index, place), item, picked, &row)?;
                }
                Ok(Symbol::assemble(&row, &mut picked.into_iter()))
            }
            _ => {
                let array = self.array(of)?;
                self.row_at(&array, index)
            }
        }
    }

    /// What a loop gives at an index: for a map, the key.
    pub fn row_at(&mut self, array: &Array, index: Atom) -> Flow<Symbol> {
        Ok(match self.load(&array.row, array.address, index)? {
            Symbol::Tuple(mut pair) if array.kind == Kind::Map => pair.swap_remove(0),
            row => row,
        })
    }

    /// The form of the items of a tuple that is best kept in registers.
    fn narrow_row(&mut self, tuple: &Symbol) -> Option<Form> {
        let form = self.form(tuple);
        Some(form.row()).filter(|row| row.is_flat() && matches!(form, Form::Tuple(_)) && form.width() <= LONGEST_TUPLE)
    }

    /// The words of `item` if the index is at its place, and else `others`.
    fn selected(
        &mut self,
        (index, place): (Atom, usize),
        item: &Symbol,
        others: Vec<Atom>,
        row: &Form,
    ) -> Flow<Vec<Atom>> {
        let (is_here, words) =
            (self.test(index, CompareOp::Equal, Atom::Const(place as i64)), self.words_of(item, row)?);
        Ok(words.into_iter().zip(others).map(|(word, other)| self.op(Op::Select(is_here, word, other))).collect())
    }

    /// The items from `start` up to but not including `end`, which the caller has checked.
    fn part_of(&mut self, array: &Array, start: Atom, end: Atom) -> Symbol {
        let offset = self.index_op(BinaryOp::Multiply, start, Atom::Const(array.row.width() as i64));
        let (address, count) =
            (self.op(Op::Advance(array.address, offset)), self.index_op(BinaryOp::Subtract, end, start));
        Symbol::Array(Array { address, count, ..array.clone() })
    }

    pub fn slice(&mut self, of: Symbol, start: Option<Atom>, end: Option<Atom>, inclusive: bool) -> Flow<Symbol> {
        if !matches!(self.kind(&of), Some(Kind::List | Kind::Text)) || of.as_range().is_some() {
            let args: Vec<_> = [of].into_iter().chain(start.into_iter().chain(end).map(Symbol::int)).collect();
            return self.by_the_runtime(
                Operation::Slice { start: start.is_some(), end: end.is_some(), inclusive },
                &args,
                Form::Any,
            );
        }
        let (mut stop, start) = (self.length(&of)?, start.unwrap_or(ZERO));
        self.require_that(start, CompareOp::GreaterOrEqual, ZERO)?;
        if let Some(end) = end {
            let end = self.op(Op::Checked(BinaryOp::Add, end, Atom::Const(i64::from(inclusive))));
            // Only `xs[0..-1]` may have a negative bound.
            let least = self.op(Op::Min(start, Atom::Const(i64::from(inclusive))));
            self.require_that(end, CompareOp::GreaterOrEqual, least)?;
            stop = self.op(Op::Min(end, stop));
        }
        match (self.spelled(&of), self.op(Op::Min(start, stop)), stop) {
            (Some((kind, items)), Atom::Const(start), Atom::Const(stop)) => {
                Ok(spell(kind, items[start as usize..stop as usize].to_vec()))
            }
            (_, start, _) => self.array(&of).map(|array| self.part_of(&array, start, stop)),
        }
    }

    /// A copy with `new` in place of the `removed` items at `index`.
    pub fn splice(&mut self, list: &Symbol, index: Atom, removed: i64, new: &[Symbol]) -> Flow<Symbol> {
        let (is_text, count) = (self.kind(list) == Some(Kind::Text), self.length(list)?);
        let places = self.index_op(BinaryOp::Add, count, Atom::Const(1 - removed));
        self.require_index(index, places)?;
        if let Some(spliced) = self.splice_spelled(list, index, removed as usize, new)? {
            return Ok(spliced);
        }
        match (list.as_tuple(LONGEST_TUPLE), index, new) {
            (Some(mut items), Atom::Const(index), _) => {
                items.splice(index as usize..(index + removed) as usize, new.iter().cloned());
                return Ok(Symbol::Tuple(items));
            }
            (Some(items), _, [item])
                if let Some(row) = self.narrow_row(list).filter(|row| removed == 1 && self.form(item) == *row) =>
            {
                let replaced = items.iter().enumerate().map(|(place, old)| {
                    let old = self.words_of(old, &row)?;
                    Ok(Symbol::assemble(&row, &mut self.selected((index, place), item, old, &row)?.into_iter()))
                });
                return replaced.collect::<Flow<_>>().map(Symbol::Tuple);
            }
            _ => {}
        }
        let array = Array { kind: if is_text { Kind::Text } else { Kind::List }, ..self.listed(list)? };
        if let (1, [item]) = (removed, new)
            && (!is_text || self.form(item) == Form::Char)
        {
            let row = self.widen(&array.row, item);
            let (copy, words) = (self.copied(&array, &row)?, self.words_of(item, &row)?);
            self.store(&words, copy.address, index);
            return Ok(Symbol::Array(copy));
        }
        let rest = self.index_op(BinaryOp::Add, index, Atom::Const(removed));
        let middle = match new {
            [text] if is_text => self.converted(text, &Form::text())?,
            _ if is_text => Symbol::Const(Value::text("")),
            _ => Symbol::Tuple(new.to_vec()),
        };
        let pieces = [self.part_of(&array, ZERO, index), middle, self.part_of(&array, rest, count)];
        self.joined(array.kind, &pieces)
    }

    /// What a loop over a collection gives, as a list in memory.
    pub fn listed(&mut self, of: &Symbol) -> Flow<Array> {
        let array = self.array(of)?;
        if array.kind != Kind::Map {
            return Ok(Array { kind: Kind::List, ..array });
        }
        let key = Form::Array(Kind::Map, Box::new(array.row.clone())).item();
        self.tabulate((Kind::List, &key, array.count), |this, index| this.row_at(&array, index))
    }

    pub fn sorted(&mut self, of: &Symbol) -> Flow<Symbol> {
        let form = self.form(of);
        match (of, form.kind()) {
            (Symbol::Tuple(items), _)
                if items.len() <= if self.input.is_some() { 9 } else { 5 } && form.row() == Form::Int =>
            {
                let mut sorted: Vec<Atom> = items.iter().filter_map(Symbol::as_int).collect();
                for place in (1..sorted.len()).flat_map(|end| (1..=end).rev()) {
                    let (a, b) = (sorted[place - 1], sorted[place]);
                    (sorted[place - 1], sorted[place]) = (self.op(Op::Min(a, b)), self.op(Op::Max(a, b)));
                }
                Ok(Symbol::Tuple(sorted.into_iter().map(Symbol::int).collect()))
            }
            (_, Some(Kind::Set | Kind::Map)) => self.listed(of).map(Symbol::Array),
            _ => {
                let array = self.array(of)?;
                let copy = self.copied(&array, &array.row.clone().plain())?;
                self.sort_in_place(&copy).map(|()| Symbol::Array(copy))
            }
        }
    }

    pub fn sort_in_place(&mut self, array: &Array) -> Flow {
        if array.row.is_word() {
            self.op(Op::Helper(Helper::Sort, [array.address, array.count, ZERO]));
            return Ok(());
        }
        self.foreign_words(Operation::Sort, &[Symbol::Array(array.clone())], Form::Int).map(drop)
    }

    pub fn reversed(&mut self, of: &Symbol) -> Flow<Symbol> {
        if let Symbol::Tuple(items) = of {
            return Ok(Symbol::Tuple(items.iter().rev().cloned().collect()));
        } else if let Some((kind, items)) = self.spelled(of) {
            return Ok(spell(kind, items.into_iter().rev().collect()));
        }
        let (array, is_text) = (self.listed(of)?, self.kind(of) == Some(Kind::Text));
        let last = self.index_op(BinaryOp::Subtract, array.count, ONE);
        let reversed =
            self.tabulate((if is_text { Kind::Text } else { Kind::List }, &array.row, array.count), |this, index| {
                let from = this.index_op(BinaryOp::Subtract, last, index);
                this.load(&array.row, array.address, from)
            });
        reversed.map(Symbol::Array)
    }
}
