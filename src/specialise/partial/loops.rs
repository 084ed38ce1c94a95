//! Clauses and patterns. Short collections are unrolled, and the others become loops.

use super::builder::{Builder, Flow, gap};
use super::collecting::{ItemBody, Plan};
use super::spelled::{LONGEST_SPELLED, spell};
use super::symbol::{Array, ONE, Symbol, ZERO};
use crate::compile::Builtin;
use crate::compile::ir::{self, BinaryOp, Binding, Callable, Clause, CompareOp, Expr, ExprKind, Pattern};
use crate::runtime::Value;
use crate::specialise::data::{Form, Kind};
use crate::specialise::foreign::Operation;
use crate::specialise::kernel::{Atom, BlockId, Op, Source};
use crate::specialise::sets::Domain;

const UNROLLED: u64 = 4;
/// A list of directions has to be unrolled for each to be constant. That is done while the kernel is still small.
const UNROLLED_IF_LISTED: u64 = 16;
const SMALL_KERNEL: u32 = 300;
/// Items of different kinds, such as games, are only known well when they are unrolled.
const UNROLLED_IF_MIXED: u64 = 64;
const MOST_NESTED_CHOICES: i64 = 4;

pub type Body<'b, 'a> = &'b mut dyn FnMut(&mut Builder<'a>) -> Flow;

/// Whether the order of the bindings, and repeats among them, can be seen in the result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Matters,
    Free,
}

/// What a `for` runs over, where that need not be built.
pub enum Stream<'e> {
    Whole(Symbol),
    Counted(Source),
    Enumerated(Symbol),
    Zipped([Symbol; 2]),
    Combinations(Array, usize),
    Comprehension(&'e [Clause], &'e Expr),
}

impl<'a> Builder<'a> {
    pub fn bind(&mut self, binding: &Binding) -> Flow {
        let value = self.value(&binding.value)?;
        self.unpack(&binding.pattern, value)
    }

    fn unpack(&mut self, pattern: &Pattern, value: Symbol) -> Flow {
        match pattern {
            Pattern::Local(local) => self.frame.locals[local.index()] = Some(value),
            Pattern::Ignore => {}
            Pattern::List(patterns, _) => {
                let items = self.items_of_pattern(value, patterns.len())?;
                patterns.iter().zip(items).try_for_each(|(pattern, item)| self.unpack(pattern, item))?;
            }
        }
        Ok(())
    }

    pub fn items_of_pattern(&mut self, list: Symbol, count: usize) -> Flow<Vec<Symbol>> {
        let list = if list.is_any() { self.converted(&list, &Form::list(Form::Any))? } else { list };
        match list.as_tuple(count) {
            Some(items) if items.len() == count => Ok(items),
            _ if self.kind(&list) == Some(Kind::List) => {
                self.array(&list).and_then(|array| self.unpacked(&array, count))
            }
            _ => gap("a pattern that doesn't fit its value"),
        }
    }

    pub fn clauses(&mut self, clauses: &[Clause], order: Order, body: Body<'_, 'a>) -> Flow {
        self.block(|this, all| this.rest_of_clauses(clauses, order, [all, all], body))
    }

    /// `skip` is the block that ends the current binding, and `stop` the one that ends the nearest loop.
    fn rest_of_clauses(
        &mut self,
        clauses: &[Clause],
        order: Order,
        [skip, stop]: [BlockId; 2],
        body: Body<'_, 'a>,
    ) -> Flow {
        for (index, clause) in clauses.iter().enumerate() {
            match clause {
                Clause::If(condition) => self.exit_if(condition, false, skip)?,
                Clause::While(condition) => self.exit_if(condition, false, stop)?,
                Clause::With(binding) => self.bind(binding)?,
                Clause::For(binding) => {
                    let rest = &clauses[index + 1..];
                    let mut own = rest.iter().take_while(|clause| !matches!(clause, Clause::For(_)));
                    let stops = own.any(|clause| matches!(clause, Clause::While(_)));
                    let own_order = if stops { Order::Matters } else { order };
                    return self.block(|this, stop| {
                        let mut stream = this.stream(&binding.value, own_order)?;
                        let rest = this.mask_stream(&mut stream, &binding.pattern, rest);
                        this.bindings((&stream, own_order), (&binding.pattern, rest), (order, stop), body)
                    });
                }
            }
        }
        body(self)
    }

    /// Runs the `rest` of some clauses with the pattern bound to each item.
    pub fn bindings(
        &mut self,
        (stream, own_order): (&Stream, Order),
        (pattern, rest): (&Pattern, &[Clause]),
        (order, stop): (Order, BlockId),
        body: Body<'_, 'a>,
    ) -> Flow {
        self.each_of(stream, own_order, &mut |this, item| {
            this.block(|this, skip| {
                this.unpack(pattern, item)?;
                this.rest_of_clauses(rest, order, [skip, stop], body)
            })
        })
    }

    pub fn stream<'e>(&mut self, collection: &'e Expr, order: Order) -> Flow<Stream<'e>> {
        let free = order == Order::Free;
        Ok(match &collection.kind {
            _ if let Some(folded) = self.fold_closed(collection) => Stream::Whole(folded?),
            ExprKind::Call(Callable::Builtin(Builtin::Bits), args) => {
                Stream::Counted(Source::Bits(self.natural(&args[0])?))
            }
            ExprKind::Call(Callable::Builtin(Builtin::Set), args) if free => self.stream(&args[0], order)?,
            ExprKind::Call(Callable::Builtin(builtin @ Builtin::Digits), args) if free => match &self.values(args)?[..]
            {
                [number, Symbol::Const(Value::Int(base @ 2..))] => {
                    let number = self.integer(number)?;
                    self.require_that(number, CompareOp::GreaterOrEqual, ZERO)?;
                    Stream::Counted(Source::Digits { number, base: *base })
                }
                args => Stream::Whole(self.call(Callable::Builtin(*builtin), args.to_vec())?),
            },
            ExprKind::Call(
                Callable::Builtin(builtin @ (Builtin::Enumerate | Builtin::Zip | Builtin::Combinations)),
                args,
            ) => {
                let args = self.values(args)?;
                match self.stream_of(*builtin, &args)? {
                    Some(stream) => stream,
                    None => Stream::Whole(self.call(Callable::Builtin(*builtin), args)?),
                }
            }
            ExprKind::Build(ir::Builder::Set, items) if free => Stream::Whole(Symbol::Tuple(self.values(items)?)),
            ExprKind::Fold(Builtin::List | Builtin::Set, clauses, item) if free => Stream::Comprehension(clauses, item),
            _ => Stream::Whole(self.value(collection)?),
        })
    }

    pub fn stream_of(&mut self, builtin: Builtin, args: &[Symbol]) -> Flow<Option<Stream<'static>>> {
        Ok(match (builtin, args) {
            (Builtin::Enumerate, [items]) => Some(Stream::Enumerated(items.clone())),
            (Builtin::Zip, [a, b]) if let (Some((_, a)), Some((_, b))) = (self.spelled(a), self.spelled(b)) => {
                let pairs = a.into_iter().zip(b).map(|(a, b)| Symbol::Tuple(vec![a, b]));
                Some(Stream::Whole(spell(Kind::List, pairs.collect())))
            }
            (Builtin::Zip, [a, b]) if self.is_collection(a) && self.is_collection(b) => {
                let mut indexable = |it: &Symbol| {
                    if it.as_range().is_some() { Ok(it.clone()) } else { self.array(it).map(Symbol::Array) }
                };
                Some(Stream::Zipped([indexable(a)?, indexable(b)?]))
            }
            (Builtin::Combinations, [items, Symbol::Const(Value::Int(2))])
                if let Some((_, items)) = self.spelled(items).filter(|it| it.1.len().pow(2) <= 2 * LONGEST_SPELLED) =>
            {
                let with_later = |(place, a): (usize, &Symbol)| {
                    items[place + 1..].iter().map(|b| Symbol::Tuple(vec![a.clone(), b.clone()])).collect::<Vec<_>>()
                };
                Some(Stream::Whole(Symbol::Tuple(items.iter().enumerate().flat_map(with_later).collect())))
            }
            (Builtin::Combinations, [items, Symbol::Const(Value::Int(size @ 1..=MOST_NESTED_CHOICES))])
                if self.is_collection(items) =>
            {
                Some(Stream::Combinations(self.array(items)?, *size as usize))
            }
            _ => None,
        })
    }

    /// The most items that a stream has, if that costs nothing and they are in memory already or `are_all_kept`.
    pub fn bound(&mut self, stream: &Stream, are_all_kept: bool) -> Flow<Option<Atom>> {
        match stream {
            Stream::Whole(Symbol::Listed(members)) => Ok(Some(Atom::Const(members.len() as i64))),
            Stream::Whole(items) | Stream::Enumerated(items)
                if self.is_collection(items)
                    && (are_all_kept || items.as_range().is_none() && !matches!(items, Symbol::Const(_))) =>
            {
                self.length(items).map(Some)
            }
            Stream::Counted(_) => Ok(Some(Atom::Const(64))),
            _ => Ok(None),
        }
    }

    pub fn each_of(&mut self, stream: &Stream, order: Order, body: ItemBody<'_, 'a>) -> Flow {
        match stream {
            Stream::Whole(Symbol::Array(options @ Array { kind: Kind::Options, .. })) if order == Order::Free => {
                self.each_row(options, body)
            }
            Stream::Whole(Symbol::Options { parts, .. }) if order == Order::Free => self.each_option(parts, body),
            Stream::Whole(collection) => self.each_item(collection, body),
            Stream::Counted(source) => self.repeat(*source, |this, item| body(this, Symbol::int(item))),
            Stream::Comprehension(clauses, item) => {
                self.clauses(clauses, order, &mut |this| this.value(item).and_then(|item| body(this, item)))
            }
            Stream::Enumerated(collection) => self.each_with_index(collection, &mut |this, index, item| {
                body(this, Symbol::Tuple(vec![Symbol::int(index), item]))
            }),
            Stream::Zipped(both) => {
                let (a, b) = (self.length(&both[0])?, self.length(&both[1])?);
                let count = self.op(Op::Min(a, b));
                self.count_up(count, |this, index| {
                    let pair = both.iter().map(|items| this.item_at(items, index)).collect::<Flow<_>>()?;
                    body(this, Symbol::Tuple(pair))
                })
            }
            Stream::Combinations(array, size) => self.each_choice(array, *size, ZERO, Vec::new(), body),
        }
    }

    fn each_choice(
        &mut self,
        array: &Array,
        size: usize,
        first: Atom,
        chosen: Vec<Symbol>,
        body: ItemBody<'_, 'a>,
    ) -> Flow {
        if chosen.len() == size {
            return body(self, Symbol::Tuple(chosen));
        }
        let last = self.index_op(BinaryOp::Subtract, array.count, ONE);
        self.repeat(Source::Range { first, last, step: ONE }, |this, index| {
            let (item, next) = (this.row_at(array, index)?, this.index_op(BinaryOp::Add, index, ONE));
            this.each_choice(array, size, next, [chosen, vec![item]].concat(), body)
        })
    }

    fn each_with_index(&mut self, collection: &Symbol, body: &mut dyn FnMut(&mut Self, Atom, Symbol) -> Flow) -> Flow {
        if let Some(items) = self.unrolled(collection) {
            return items.into_iter().zip(0..).try_for_each(|(item, index)| body(self, Atom::Const(index), item));
        } else if let Symbol::Array(array @ Array { kind: Kind::List | Kind::Text | Kind::Set | Kind::Map, .. }) =
            collection
        {
            return self.count_up(array.count, |this, index| {
                this.row_at(array, index).and_then(|item| body(this, index, item))
            });
        }
        let count = self.cell_from(ZERO);
        self.each_item(collection, &mut |this, item| {
            let index = this.get(count);
            let next = this.index_op(BinaryOp::Add, index, ONE);
            this.set(count, next);
            body(this, index, item)
        })
    }

    pub fn each_row(&mut self, array: &Array, body: ItemBody<'_, 'a>) -> Flow {
        if array.row == Form::Never {
            return Ok(());
        }
        self.count_up(array.count, |this, index| {
            this.load(&array.row, array.address, index).and_then(|row| body(this, row))
        })
    }

    fn unrolled(&mut self, collection: &Symbol) -> Option<Vec<Symbol>> {
        match collection {
            Symbol::Tuple(items) if self.is_lavish || items.len() <= 1 => Some(items.clone()),
            Symbol::Record(entries) => Some(entries.keys().cloned().map(Symbol::Const).collect()),
            Symbol::Letters(letters) => Some(letters.clone()),
            Symbol::Word(Form::Char, _) => Some(vec![collection.clone()]),
            Symbol::Const(value) if self.input.is_some() => {
                let items = value.collection().ok().filter(|items| items.len() <= LONGEST_SPELLED as u64)?;
                Some(items.iter().map(Symbol::Const).collect())
            }
            Symbol::Const(value) => {
                let items = value.collection().ok().filter(|items| items.len() <= UNROLLED_IF_MIXED)?;
                let is_listed = !matches!(value, Value::Range(_)) && self.kernel.vars < SMALL_KERNEL;
                let most = match self.form(collection).item() {
                    _ if !self.is_lavish => 1,
                    item if item.has_values() => UNROLLED_IF_MIXED,
                    _ if is_listed => UNROLLED_IF_LISTED,
                    _ => UNROLLED,
                };
                (items.len() <= most).then(|| items.iter().map(Symbol::Const).collect())
            }
            _ => None,
        }
    }

    pub fn each_item(&mut self, collection: &Symbol, body: ItemBody<'_, 'a>) -> Flow {
        match collection {
            _ if let Some(items) = self.unrolled(collection) => items.into_iter().try_for_each(|item| body(self, item)),
            _ if let Some([first, last, step]) = collection.as_range() => {
                self.repeat(Source::Range { first, last, step }, |this, item| body(this, Symbol::int(item)))
            }
            Symbol::Bits(domain, set) => self.each_member(domain, *set, body),
            Symbol::LongBits(domain, address) => self.each_long_member((domain, *address), body),
            &Symbol::Ones([low, high]) => self.each_member(&Domain::Naturals.into(), [low, high, ZERO], body),
            Symbol::Tuple(items) => {
                let plan = Plan::new(Kind::List, Some(Atom::Const(items.len() as i64)));
                let array =
                    self.collect(plan, &mut |this, push| items.iter().try_for_each(|item| push(this, item.clone())))?;
                self.each_row(&array, body)
            }
            _ if self.is_collection(collection) => {
                let array = self.array(collection)?;
                self.each_row(&array, &mut |this, row| match row {
                    Symbol::Tuple(mut pair) if array.kind == Kind::Map => body(this, pair.swap_remove(0)),
                    row => body(this, row),
                })
            }
            _ => self.each_value(collection, body),
        }
    }

    /// A loop over a collection of any kind.
    fn each_value(&mut self, collection: &Symbol, body: ItemBody<'_, 'a>) -> Flow {
        let words =
            self.foreign_words(Operation::Items, std::slice::from_ref(collection), Form::Tuple(vec![Form::Int; 4]))?;
        let (address, range) = (words[0], Symbol::Range { first: words[2], last: ZERO, step: words[3] });
        self.count_up(words[1], |this, index| {
            let is_range = this.negate(address);
            let item = this.either(is_range, |this, is_range| match is_range {
                true => this.item_at(&range, index),
                false => this.load(&Form::Any, address, index),
            })?;
            body(this, item)
        })
    }
}
