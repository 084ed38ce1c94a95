//! Builds arrays, and carries a value from one turn of a loop to the next.
//!
//! The form of the items only shows as their code is built. If a later item needs a wider form, the code is built again.

use super::builder::{Builder, Flow};
use super::symbol::{Array, ONE, Symbol, ZERO};
use crate::compile::ir::{BinaryOp, CompareOp};
use crate::specialise::data::{Form, Kind, Tidy};
use crate::specialise::foreign::Operation;
use crate::specialise::kernel::{Atom, Cell, Node, Op};

const FIRST_CAPACITY: Atom = Atom::Const(32);
/// A longer range is left to the VM, which may never need to list it.
const LONGEST_LISTED_RANGE: Atom = Atom::Const(1 << 22);

pub type ItemBody<'b, 'a> = &'b mut dyn FnMut(&mut Builder<'a>, Symbol) -> Flow;
/// Hands each of some items to its second argument. It may be called more than once.
pub type Items<'b, 'a> = &'b mut dyn FnMut(&mut Builder<'a>, ItemBody<'_, 'a>) -> Flow;

/// An array to be built.
#[derive(Clone)]
pub struct Plan {
    pub kind: Kind,
    /// What the rows are known to need.
    pub row: Form,
    /// The most rows that there can be, if that is known.
    pub bound: Option<Atom>,
    /// Set unless the rows come in order.
    pub tidy: Option<Tidy>,
}

/// A value in cells.
pub struct Carried {
    pub form: Form,
    pub cells: Vec<Cell>,
    loops: usize,
    is_stale: bool,
}

impl Plan {
    pub fn new(kind: Kind, bound: Option<Atom>) -> Plan {
        let (row, tidy) = match kind {
            Kind::Text => (Form::Char, None),
            Kind::Set => (Form::Never, Some(Tidy::Distinct)),
            Kind::Map => (Form::Tuple(vec![Form::Never; 2]), Some(Tidy::LastWins)),
            Kind::Position => (Form::position().row(), None),
            Kind::List | Kind::Options => (Form::Never, None),
        };
        Plan { kind, row, bound, tidy }
    }
}

impl<'a> Builder<'a> {
    pub fn collect(&mut self, Plan { kind, mut row, bound, tidy }: Plan, items: Items<'_, 'a>) -> Flow<Array> {
        let ([address, count, capacity], [anchor, start]) =
            ([(); 3].map(|()| self.cell()), [(); 2].map(|()| self.var()));
        let current = |this: &mut Self| if bound.is_some() { Atom::Var(start) } else { this.get(address) };
        let loops = self.loops;
        let draft = loop {
            let (mut is_used, mut is_stale) = (false, false);
            let draft = self.draft(|this| {
                items(this, &mut |this, item| {
                    let wider = match (kind, this.widen(&row, &item)) {
                        (Kind::Map, Form::Tuple(pair)) => Form::tuple(pair.into_iter().map(Form::plain).collect()),
                        (Kind::Set, wider) => wider.plain(),
                        (_, wider) => wider,
                    };
                    (is_stale, is_used) = (is_stale || is_used && wider != row, true);
                    row = wider;
                    let words = this.words_of(&item, &row)?;
                    if bound.is_none() {
                        this.make_room(&row, [address, count, capacity], Atom::Var(anchor), tidy)?;
                    }
                    let (at, index) = (current(this), this.get(count));
                    this.store(&words, at, index);
                    let next = this.index_op(BinaryOp::Add, index, ONE);
                    this.set(count, next);
                    this.retain(&row, loops);
                    Ok(())
                })
            })?;
            if !is_stale {
                break draft;
            }
            self.discard(draft);
        };
        let words =
            self.op(Op::Checked(BinaryOp::Multiply, bound.unwrap_or(FIRST_CAPACITY), Atom::Const(row.width() as i64)));
        self.nodes.extend(bound.is_none().then_some(Node::Let(anchor, Op::Top)));
        self.nodes.extend([Node::Let(start, Op::Allocate(words)), Node::Set(count, ZERO)]);
        if bound.is_none() {
            self.nodes.extend([Node::Set(address, Atom::Var(start)), Node::Set(capacity, FIRST_CAPACITY)]);
        }
        self.adopt(draft)?;
        let mut array = Array { kind, row, address: current(self), count: self.get(count) };
        if let Some(how) = tidy.filter(|_| bound != Some(ONE)) {
            array.count = self.foreign_words(Operation::Tidy(how), &[Symbol::Array(array.clone())], Form::Int)?[0];
        }
        Ok(array)
    }

    fn make_room(&mut self, row: &Form, cells: [Cell; 3], anchor: Atom, tidy: Option<Tidy>) -> Flow {
        self.block(|this, roomy| {
            let (count, capacity) = (this.get(cells[1]), this.get(cells[2]));
            this.exit_when(roomy, count, CompareOp::NotEqual, capacity)?;
            this.nodes.push(Node::Cold);
            let full = Symbol::Array(Array { kind: Kind::List, row: row.clone(), address: this.get(cells[0]), count });
            let grown = this.foreign_words(
                Operation::Grow(tidy),
                &[full, Symbol::int(anchor)],
                Form::Tuple(vec![Form::Int; 3]),
            )?;
            this.nodes.extend(cells.into_iter().zip(grown).map(|(cell, word)| Node::Set(cell, word)));
            Ok(())
        })
    }

    /// A new array of `count` rows, each made from its index.
    pub fn tabulate(
        &mut self,
        (kind, row, count): (Kind, &Form, Atom),
        item: impl FnOnce(&mut Self, Atom) -> Flow<Symbol>,
    ) -> Flow<Array> {
        let words = self.op(Op::Checked(BinaryOp::Multiply, count, Atom::Const(row.width() as i64)));
        let (address, loops) = (self.op(Op::Allocate(words)), self.loops);
        self.count_up(count, |this, index| {
            let item = item(this, index)?;
            let words = this.words_of(&item, row)?;
            this.store(&words, address, index);
            this.retain(row, loops);
            Ok(())
        })?;
        Ok(Array { kind, row: row.clone(), address, count })
    }

    /// A copy whose rows have this form.
    pub fn copied(&mut self, array: &Array, row: &Form) -> Flow<Array> {
        self.tabulate((array.kind, row, array.count), |this, index| this.load(&array.row, array.address, index))
    }

    /// The rows of a collection, in memory.
    pub fn array(&mut self, of: &Symbol) -> Flow<Array> {
        match of {
            Symbol::Array(array) => Ok(array.clone()),
            Symbol::Const(value) => self.constant_array(value),
            Symbol::Record(entries) => self.record_rows(entries),
            Symbol::Listed(members) => self
                .collect(Plan::new(Kind::Set, Some(Atom::Const(members.len() as i64))), &mut |this, push| {
                    members.iter().try_for_each(|member| push(this, member.clone()))
                }),
            _ => {
                let (form, bound) = (self.form(of), self.length(of)?);
                if let Symbol::Range { .. } = of {
                    self.require_that(bound, CompareOp::LessOrEqual, LONGEST_LISTED_RANGE)?;
                }
                let plan =
                    Plan { kind: form.kind().unwrap_or(Kind::List), row: form.row(), bound: Some(bound), tidy: None };
                Ok(Array { count: bound, ..self.collect(plan, &mut |this, push| this.each_item(of, push))? })
            }
        }
    }

    /// The same with rows of this form.
    pub fn array_of(&mut self, of: &Symbol, row: &Form) -> Flow<Array> {
        let array = self.array(of)?;
        if array.row == *row || array.row == Form::Never {
            Ok(Array { row: row.clone(), ..array })
        } else {
            self.copied(&array, row)
        }
    }

    /// Builds code that reads and writes a value. `start` gives the first contents of each cell, by the final form.
    pub fn carrying(
        &mut self,
        start: impl Fn(&Form) -> Atom,
        mut build: impl FnMut(&mut Self, &mut Carried) -> Flow,
    ) -> Flow<Carried> {
        let mut form = Form::Never;
        loop {
            let mut carried = Carried { form, cells: Vec::new(), loops: self.loops, is_stale: false };
            let draft = self.draft(|this| build(this, &mut carried))?;
            if !carried.is_stale {
                carried.cells.iter().for_each(|&cell| self.set(cell, start(&carried.form)));
                return self.adopt(draft).map(|()| carried);
            }
            self.discard(draft);
            form = carried.form;
        }
    }

    /// Makes the cells wide enough for a symbol.
    pub fn admit(&mut self, carried: &mut Carried, symbol: &Symbol) {
        let wider = self.widen(&carried.form, symbol).bounded();
        carried.is_stale |= !carried.cells.is_empty() && wider != carried.form;
        carried.cells.resize_with(wider.width(), || self.cell());
        carried.form = wider;
    }

    pub fn write(&mut self, carried: &mut Carried, symbol: &Symbol) -> Flow {
        self.admit(carried, symbol);
        let words = self.words_of(symbol, &carried.form)?;
        self.nodes.extend(carried.cells.iter().zip(words).map(|(&cell, word)| Node::Set(cell, word)));
        self.retain(&carried.form, carried.loops);
        Ok(())
    }

    pub fn read(&mut self, carried: &Carried) -> Symbol {
        Symbol::assemble(&carried.form, &mut carried.cells.iter().map(|&cell| self.get(cell)))
    }
}
