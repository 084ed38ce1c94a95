//! The built-in functions. The hot ones are spelled out in the kernel, and the rest are called.

use super::builder::{Builder, Flow, gap};
use super::collecting::Plan;
use super::folds::is_fold;
use super::loops::{Order, Stream};
use super::records::pairs;
use super::spelled::spell;
use super::symbol::{Array, ONE, Symbol, ZERO};
use crate::compile::ir::{BinaryOp, Callable, CompareOp, Expr, ExprKind};
use crate::compile::{Builtin, BuiltinClass};
use crate::runtime::Value;
use crate::specialise::data::{Form, Kind, LONGEST_TUPLE};
use crate::specialise::foreign::Operation;
use crate::specialise::kernel::{Atom, Helper, Op, Source};
use crate::specialise::sets::Domain;

impl Builder<'_> {
    pub fn builtin_call(&mut self, builtin: Builtin, args: &[Expr]) -> Flow<Symbol> {
        use Builtin::*;
        // The order of digits and bits can't show in these, not even by an overflow.
        if let (Len | Sum | Nimsum | Min | Max | Set, [only]) = (builtin, args)
            && matches!(only.kind, ExprKind::Call(Callable::Builtin(Digits | Bits), _))
        {
            let stream = self.stream(only, Order::Free)?;
            if let (Set, &Stream::Counted(Source::Bits(word))) = (builtin, &stream)
                && self.may_guess()
                && self.setting.domain.as_deref().is_none_or(|domain| *domain == Domain::Naturals)
            {
                return Ok(Symbol::Bits(Domain::Naturals.into(), [word, ZERO, ZERO]));
            }
            let bound = self.bound(&stream, false)?;
            return self.fold(builtin, bound, &mut |this, push| this.each_of(&stream, Order::Free, push));
        }
        let args = self.values(args)?;
        self.builtin(builtin, args)
    }

    pub fn builtin(&mut self, builtin: Builtin, args: Vec<Symbol>) -> Flow<Symbol> {
        match builtin.class() {
            BuiltinClass::Question => return self.ask(builtin, &args),
            BuiltinClass::Input | BuiltinClass::Show => return gap("input or output"),
            BuiltinClass::Pure | BuiltinClass::Moves => {}
        }
        match (builtin, &args[..]) {
            (Builtin::Options, [position]) if self.input.is_some() => return self.lazy_options(position),
            (Builtin::Fold, [xs, start, step]) => return self.carry(xs, start, step),
            (Builtin::Sort, [xs, key]) => {
                let keys = self.fold(Builtin::List, None, &mut |this, push| {
                    this.each_item(xs, &mut |this, x| this.apply(key, vec![Some(x)]).and_then(|key| push(this, key)))
                })?;
                return self.builtin(Builtin::SortByKeys, vec![xs.clone(), keys]);
            }
            _ => {}
        }
        let operation = Operation::Call(Callable::Builtin(builtin));
        if let Some(folded) = self.fold_operation(&operation, &args) {
            return folded;
        } else if let Some(result) = self.on_integers(builtin, &args)? {
            return Ok(Symbol::int(result));
        } else if let Some(result) = self.on_bits(builtin, &args)? {
            return Ok(result);
        } else if let Some(result) = self.on_collections(builtin, &args)? {
            return Ok(result);
        }
        let (args, result) = self.prepared(builtin, args)?;
        self.foreign(operation, &args, result)
    }

    fn on_integers(&mut self, builtin: Builtin, args: &[Symbol]) -> Flow<Option<Atom>> {
        let op = match (builtin, args) {
            (Builtin::Min | Builtin::Max, [_, _, ..])
                if let Some(all) = args.iter().map(Symbol::as_int).collect::<Option<Vec<_>>>() =>
            {
                let pick = if builtin == Builtin::Min { Op::Min } else { Op::Max };
                return Ok(all.into_iter().reduce(|a, b| self.op(pick(a, b))));
            }
            (Builtin::Int, [Symbol::Word(Form::Int | Form::Bool, same)]) => return Ok(Some(*same)),
            (Builtin::Int, [Symbol::Word(Form::Char, digit)]) => {
                let value = self.index_op(BinaryOp::Subtract, *digit, Atom::Const('0' as i64));
                return self.require_index(value, Atom::Const(10)).map(|()| Some(value));
            }
            (Builtin::Abs, [n]) => {
                let n = self.integer(n)?;
                Op::Max(n, self.op(Op::Checked(BinaryOp::Subtract, ZERO, n)))
            }
            (Builtin::TrailingZeros, [n]) => {
                let n = self.integer(n)?;
                self.require_that(n, CompareOp::Greater, ZERO)?;
                let before = self.index_op(BinaryOp::Subtract, n, ONE);
                let shared = self.index_op(BinaryOp::BitAnd, n, before);
                Op::Popcount(self.index_op(BinaryOp::Xor, before, shared))
            }
            (Builtin::Gcd, [a, b]) => Op::Helper(Helper::Gcd, [self.integer(a)?, self.integer(b)?, ZERO]),
            (Builtin::Popcount | Builtin::BitLength | Builtin::Isqrt, [n]) => {
                let n = self.integer(n)?;
                self.require_that(n, CompareOp::GreaterOrEqual, ZERO)?;
                match builtin {
                    Builtin::Popcount => Op::Popcount(n),
                    Builtin::BitLength => Op::BitLength(n),
                    _ => Op::Isqrt(n),
                }
            }
            _ => return Ok(None),
        };
        Ok(Some(self.op(op)))
    }

    fn on_collections(&mut self, builtin: Builtin, args: &[Symbol]) -> Flow<Option<Symbol>> {
        use Builtin::*;
        let Some(xs) = args.first() else { return Ok(None) };
        let (form, is_range) = (self.form(xs), xs.as_range().is_some());
        let kind = form.kind().filter(|&kind| kind <= Kind::Map);
        let is_sequence = matches!(kind, Some(Kind::List | Kind::Text));
        Ok(Some(match (builtin, args) {
            (Min | Max, [_, _, ..]) => {
                self.fold(builtin, None, &mut |this, push| args.iter().try_for_each(|arg| push(this, arg.clone())))?
            }
            (Len, _) => Symbol::int(self.length(xs)?),
            (Enumerate | Zip | Combinations, _) if let Some(stream) = self.stream_of(builtin, args)? => {
                let bound = self.bound(&stream, true)?;
                self.fold(List, bound, &mut |this, push| this.each_of(&stream, Order::Matters, push))?
            }
            (List, _) if kind == Some(Kind::List) => xs.clone(),
            (Set, _) if kind == Some(Kind::Set) => xs.clone(),
            (Set, &[Symbol::Ones([low, high])]) => Symbol::Bits(Domain::Naturals.into(), [low, high, ZERO]),
            (Min | First, &[Symbol::Ones(words)]) => Symbol::int(self.lowest_one(words)?),
            (Min | First, &[Symbol::Bits(ref domain, [low, high, _])]) if **domain == Domain::Naturals => {
                Symbol::int(self.lowest_one([low, high])?)
            }
            (Get, [_, key, default]) if let Some(field) = self.field(xs, key) => {
                field.unwrap_or_else(|| default.clone())
            }
            (Items, [Symbol::Record(entries)]) => Symbol::Tuple(pairs(entries.clone()).collect()),
            (List | Sort, [Symbol::Record(entries)]) => {
                spell(Kind::List, entries.keys().cloned().map(Symbol::Const).collect())
            }
            (List, _) if let Some((_, items)) = self.spelled(xs) => spell(Kind::List, items),
            (Join, [_, separator @ Symbol::Const(Value::Text(_))])
                if let Some((_, items)) = self.spelled(xs)
                    && let pieces = items.into_iter().flat_map(|item| [separator.clone(), item]).skip(1)
                    && let Some(text) = self.spelled_together(Kind::Text, &pieces.collect::<Vec<_>>()) =>
            {
                text
            }
            (Str, _) if kind == Some(Kind::Text) => xs.clone(),
            // The runtime has short cuts for these.
            _ if kind.is_none()
                || is_range && matches!(builtin, Sum | Mex | Min | Max | Sort | Reverse | Index | Count) =>
            {
                return Ok(None);
            }
            (List, _) => Symbol::Array(self.listed(xs)?),
            (First | Last | Min | Max, [_])
                if !matches!(xs, Symbol::Bits(..) | Symbol::LongBits(..) | Symbol::Ones(_))
                    && (!is_sequence || matches!(builtin, First | Last)) =>
            {
                let xs = &if is_sequence { xs.clone() } else { Symbol::Array(self.array(xs)?) };
                let count = self.length(xs)?;
                self.require_that(count, CompareOp::Greater, ZERO)?;
                let index =
                    if matches!(builtin, First | Min) { ZERO } else { self.index_op(BinaryOp::Subtract, count, ONE) };
                self.item_at(xs, index)?
            }
            (Mex, _) if form.row() == Form::Int => return Ok(None),
            (_, [_]) if is_fold(builtin) => {
                let fold = if (builtin, kind) == (Min, Some(Kind::Set)) { First } else { builtin };
                let bound = self.bound(&Stream::Whole(xs.clone()), false)?;
                self.fold(fold, bound, &mut |this, push| this.each_item(xs, push))?
            }
            (Sort, [_]) => self.sorted(xs)?,
            (SortByKeys, [_, keys]) => self.sorted_by_keys(xs, keys)?,
            (Reverse, _) => self.reversed(xs)?,
            (Flatten, _) => self.fold(List, None, &mut |this, push| {
                this.each_item(xs, &mut |this, inner| this.each_item(&inner, push))
            })?,
            (ReplaceAt | RemoveAt | InsertAt, [_, index, item @ ..]) => {
                let index = self.integer(index)?;
                self.splice(xs, index, i64::from(builtin != InsertAt), item)?
            }
            (Index | Count, [_, item]) if kind != Some(Kind::Text) || self.form(item) == Form::Char => {
                Symbol::int(if builtin == Index { self.place(xs, item)? } else { self.occurrences(xs, item)? })
            }
            (Get, [_, key, default]) if kind == Some(Kind::Map) => {
                let place = self.place(xs, key)?;
                let is_there = self.test(place, CompareOp::GreaterOrEqual, ZERO);
                self.either(
                    is_there,
                    |this, is_there| if is_there { this.entry(xs, place) } else { Ok(default.clone()) },
                )?
            }
            (Items, _) if kind == Some(Kind::Map) => Symbol::Array(Array { kind: Kind::List, ..self.array(xs)? }),
            (Join, [_, separator @ Symbol::Const(Value::Text(_))]) if form.item().kind() == Some(Kind::Text) => {
                Symbol::Array(self.joined_text(xs, separator)?)
            }
            _ => return Ok(None),
        }))
    }

    fn occurrences(&mut self, collection: &Symbol, item: &Symbol) -> Flow<Atom> {
        let count = self.cell_from(ZERO);
        self.each_item(collection, &mut |this, each| {
            let (same, so_far) = (this.equal(&each, item)?, this.get(count));
            let next = this.index_op(BinaryOp::Add, so_far, same);
            this.set(count, next);
            Ok(())
        })?;
        Ok(self.get(count))
    }

    fn joined_text(&mut self, pieces: &Symbol, separator: &Symbol) -> Flow<Array> {
        self.collect(Plan::new(Kind::Text, None), &mut |this, push| {
            let is_later = this.cell_from(ZERO);
            this.each_item(pieces, &mut |this, piece| {
                this.block(|this, first| {
                    let needs_separator = this.get(is_later);
                    this.exit(first, needs_separator, false).and_then(|()| this.each_item(separator, push))
                })?;
                this.set(is_later, ONE);
                this.each_item(&piece, push)
            })
        })
    }

    /// The arguments for a call of the runtime, and the form of its result.
    fn prepared(&mut self, builtin: Builtin, mut args: Vec<Symbol>) -> Flow<(Vec<Symbol>, Form)> {
        use Builtin::*;
        let form = args.first().map_or(Form::Any, |first| self.form(first));
        let (item, cell) = (form.item().plain(), Form::Tuple(vec![Form::Int; 2]));
        let result = match (builtin, &args[..]) {
            (Len | Product | Mex | Index | Count | Lcm | MulMod | PowMod | NimProduct | Binomial | Int, _) => Form::Int,
            (Sum | Min | Max, [only]) if only.as_range().is_some() => Form::Int,
            (IsPrime | All | Any, _) => Form::Bool,
            (Primes | Divisors | Factors | Bits | Digits | Ints | CodeDigits | CodeBlock, _) => Form::list(Form::Int),
            (Partitions, _) => Form::list(Form::list(Form::Int)),
            (Str | Join, _) => Form::text(),
            (Split | Lines, _) => Form::list(Form::text()),
            (Grid | Cells | Canonical, _) => Form::set(cell),
            (Regions, _) => Form::list(Form::set(cell)),
            (Combinations | Multisets, [_, Symbol::Const(Value::Int(size))])
                if (1..=LONGEST_TUPLE as i64).contains(size) =>
            {
                Form::list(Form::tuple(vec![item; *size as usize]))
            }
            (Combinations | Multisets | Subsets | Permutations, _) => Form::list(Form::list(item)),
            (Cartesian, _) => Form::list(Form::list(item.item())),
            (Group, [pairs]) if self.is_collection(pairs) => {
                let pairs = pairs.clone();
                let rows = self.collect(Plan { tidy: None, ..Plan::new(Kind::Map, None) }, &mut |this, push| {
                    this.each_item(&pairs, &mut |this, pair| this.push_pair(pair, push))
                })?;
                let Form::Tuple(pair) = rows.row.clone() else { return self.bail() };
                args = vec![Symbol::Array(Array { kind: Kind::List, ..rows })];
                Form::Array(Kind::Map, Box::new(Form::Tuple(vec![pair[0].clone(), Form::list(pair[1].clone())])))
            }
            (Components, [adjacent, vertices]) if self.is_collection(adjacent) && self.is_collection(vertices) => {
                let (adjacent, vertices) = (self.array(adjacent)?, self.builtin(Set, vec![vertices.clone()])?);
                let vertices = self.array(&vertices)?;
                args = vec![Symbol::Array(adjacent), Symbol::Array(vertices.clone())];
                Form::list(Form::set(vertices.row))
            }
            (Connected, [xs]) if form.is_plain() && matches!(form.kind(), Some(Kind::List | Kind::Set | Kind::Map)) => {
                let all = self.array(xs)?;
                let piece = Form::Array(all.kind, Box::new(all.row.clone()));
                args = vec![Symbol::Array(all)];
                Form::list(piece)
            }
            (Unlabelled, [value]) => {
                let renamed = form.renamed();
                args = vec![self.converted(value, &renamed)?];
                renamed
            }
            (Graphs | Trees, _) => Form::list(Form::Any),
            (Options, [position]) => {
                args = vec![self.converted(position, &Form::position())?];
                Form::Array(Kind::Options, Box::new(Form::position()))
            }
            (Set, _) => Form::set(Form::Any),
            (Zip | Flatten | Items | Components | Parts | Args | Moves, _) => Form::list(Form::Any),
            _ => Form::Any,
        };
        Ok((args, result))
    }
}
