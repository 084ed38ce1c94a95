//! Sets: as three words where their members lie in a domain, and else as sorted arrays.

use std::sync::Arc;

use super::builder::{Builder, Flow, gap};
use super::collecting::{ItemBody, Items, Plan};
use super::symbol::{Array, ONE, Symbol, ZERO};
use crate::compile::Builtin;
use crate::compile::ir::{BinaryOp, Callable, CompareOp};
use crate::runtime::{Value, operators};
use crate::specialise::data::{Form, Kind, View};
use crate::specialise::foreign::Operation;
use crate::specialise::kernel::{Atom, Node, Op, Source, Var};
use crate::specialise::sets::{Bits, Domain, SetOp};

/// Two words of bits, and a board's height.
pub type Set = [Atom; 3];

const EMPTY: Set = [ZERO; 3];
/// Room for a set for each member of a domain.
const ROOM_FOR_PIECES: Atom = Atom::Const(3 * 128);

impl<'a> Builder<'a> {
    pub fn set_op(&mut self, op: SetOp, words: Vec<Atom>) -> Set {
        self.op(Op::OnSets(op, [vec![ZERO], words].concat()));
        [0, 1, 2].map(|word| self.op(Op::Result(word)))
    }

    fn pieces(&mut self, op: SetOp, domain: &Arc<Domain>, words: Vec<Atom>) -> Symbol {
        let address = self.op(Op::Allocate(ROOM_FOR_PIECES));
        let count = self.op(Op::OnSets(op, [vec![address], words].concat()));
        Symbol::Array(Array { kind: Kind::List, row: Form::Bits(domain.clone()), address, count })
    }

    /// Whether a symbol looks like a member of a domain.
    pub fn may_lie_in(&mut self, domain: &Domain, member: &Symbol) -> bool {
        match (domain, member, self.form(member)) {
            (Domain::Board, _, form) => {
                form.kind() == Some(Kind::List)
                    && form.row() == Form::Int
                    && !matches!(form, Form::Tuple(items) if items.len() != 2)
            }
            (_, Symbol::Const(value), _) => domain.place(value).is_some(),
            (Domain::Naturals, _, form) => form == Form::Int,
            (Domain::Members(_), _, form) => {
                let members = Form::of_members(domain);
                form.is_plain()
                    && (members == Form::Any
                        || members == form
                        || form.kind().is_some_and(|kind| members.kind() == Some(kind)))
            }
        }
    }

    fn cell_words(&mut self, cell: &Symbol) -> Flow<Vec<Atom>> {
        self.words_of(cell, &Form::Tuple(vec![Form::Int; 2]))
    }

    /// The two words that have a member's bit in `set`, and whether it has a place there.
    fn mask(&mut self, domain: &Arc<Domain>, set: Set, member: &Symbol) -> Flow<([Atom; 2], Atom)> {
        let known = self.places.iter().rfind(|known| known.0 == *member && known.1 == *domain).map(|known| known.2);
        let mut fits = ONE;
        let place = match (&**domain, member) {
            (Domain::Board, _) => {
                let words = self.cell_words(member)?;
                let [across, up] =
                    [(words[0], Atom::Const(128)), (words[1], set[2])].map(|(at, size)| self.op(Op::Within(at, size)));
                fits = self.index_op(BinaryOp::BitAnd, across, up);
                let [x, y] = [words[0], words[1]].map(|word| self.index_op(BinaryOp::BitAnd, word, Atom::Const(127)));
                let column = self.index_op(BinaryOp::Multiply, x, set[2]);
                self.index_op(BinaryOp::Add, column, y)
            }
            (_, Symbol::Const(value)) => Atom::Const(domain.place(value).map_or(-1, i64::from)),
            (Domain::Naturals, _) => self.integer(member)?,
            _ if let Some(place) = known => place,
            (Domain::Members(members), _) => {
                let all = Value::sorted_set(members.clone()).or_else(|_| gap("a set that is nested too deeply"))?;
                self.place(&Symbol::Const(all), member)?
            }
        };
        let (bit, half, within) = (
            self.op(Op::Bit(place)),
            self.index_op(BinaryOp::ShiftRight, place, Atom::Const(6)),
            self.op(Op::Within(place, Atom::Const(128))),
        );
        let masks = [0, 1].map(|word| {
            let is_here = self.test(half, CompareOp::Equal, Atom::Const(word));
            let is_here = if fits == ONE { is_here } else { self.index_op(BinaryOp::BitAnd, is_here, fits) };
            self.op(Op::Select(is_here, bit, ZERO))
        });
        Ok((masks, self.index_op(BinaryOp::BitAnd, within, fits)))
    }

    fn with_member(&mut self, domain: &Arc<Domain>, set: Set, member: &Symbol) -> Flow<Set> {
        if **domain == Domain::Board {
            let words = [set.to_vec(), self.cell_words(member)?].concat();
            return Ok(self.set_op(SetOp::Insert, words));
        }
        let (masks, fits) = self.mask(domain, set, member)?;
        self.require(fits)?;
        Ok([self.index_op(BinaryOp::BitOr, set[0], masks[0]), self.index_op(BinaryOp::BitOr, set[1], masks[1]), set[2]])
    }

    /// Clears some bits in the first two words.
    pub fn without<const N: usize>(&mut self, mut set: [Atom; N], masks: [Atom; 2]) -> [Atom; N] {
        set.iter_mut().zip(masks).for_each(|(word, mask)| *word = self.on_words(BinaryOp::Subtract, *word, mask));
        set
    }

    /// An operation on sets, for one word of each.
    pub fn on_words(&mut self, op: BinaryOp, a: Atom, b: Atom) -> Atom {
        if op != BinaryOp::Subtract {
            return self.index_op(op, a, b);
        }
        let common = self.index_op(BinaryOp::BitAnd, a, b);
        self.index_op(BinaryOp::Xor, a, common)
    }

    /// Changes a set by each of some items in turn.
    fn updated(
        &mut self,
        start: Set,
        items: Items<'_, 'a>,
        mut change: impl FnMut(&mut Self, Set, Symbol) -> Flow<Set>,
    ) -> Flow<Set> {
        let cells = start.map(|word| self.cell_from(word));
        items(self, &mut |this, member| {
            let set = cells.map(|cell| this.get(cell));
            let changed = change(this, set, member)?;
            this.nodes.extend(cells.into_iter().zip(changed).map(|(cell, word)| Node::Set(cell, word)));
            Ok(())
        })?;
        Ok(cells.map(|cell| self.get(cell)))
    }

    /// The kernel bails if the set has a member outside the domain.
    pub fn as_bits(&mut self, domain: &Arc<Domain>, set: &Symbol) -> Flow<Set> {
        match set {
            Symbol::Bits(own, set) if own == domain => Ok(*set),
            Symbol::Const(value) if let Some(set) = View::from(value).bits(domain) => Ok(set.words().map(Atom::Const)),
            Symbol::Listed(members) => {
                members.iter().try_fold(EMPTY, |set, member| self.with_member(domain, set, member))
            }
            _ => self.updated(EMPTY, &mut |this, push| this.each_item(set, push), |this, set, member| {
                this.with_member(domain, set, &member)
            }),
        }
    }

    pub fn collect_set(&mut self, bound: Option<Atom>, items: Items<'_, 'a>) -> Flow<Symbol> {
        if let Some(domain) = self.setting.domain.clone() {
            let (mut fits, mut built) = (true, EMPTY);
            let draft = self.draft(|this| {
                built = this.updated(EMPTY, items, |this, set, member| {
                    fits &= this.may_lie_in(&domain, &member);
                    if fits { this.with_member(&domain, set, &member) } else { Ok(set) }
                })?;
                Ok(())
            })?;
            if fits {
                return self.adopt(draft).map(|()| Symbol::Bits(domain, built));
            }
            self.discard(draft);
        }
        self.collect(Plan::new(Kind::Set, bound), items).map(Symbol::Array)
    }

    fn may_be_bits(&mut self, domain: &Arc<Domain>, set: &Symbol) -> bool {
        match set {
            Symbol::Bits(own, _) => own == domain,
            Symbol::Const(value) => View::from(value).bits(domain).is_some(),
            Symbol::Listed(members) => members.iter().all(|member| self.may_lie_in(domain, member)),
            _ => {
                let row = self.form(set).row();
                row == Form::Never
                    || self
                        .may_lie_in(domain, &Symbol::assemble(&row, &mut std::iter::repeat(Atom::Var(Var(u32::MAX)))))
            }
        }
    }

    /// The domain of one of two sets, if the other may lie in it.
    pub fn shared_domain(&mut self, a: &Symbol, b: &Symbol) -> Option<Arc<Domain>> {
        [(a, b), (b, a)].into_iter().find_map(|(one, other)| match self.form(one) {
            Form::Bits(domain) if self.may_be_bits(&domain, other) => Some(domain),
            _ => None,
        })
    }

    pub fn set_binary(&mut self, op: BinaryOp, left: &Symbol, right: &Symbol) -> Flow<Symbol> {
        if let Some(set) = self.long_binary(op, left, right)? {
            return Ok(set);
        } else if let Some(domain) = self.shared_domain(left, right) {
            return self.bits_binary(op, &domain, left, right).map(|set| Symbol::Bits(domain, set));
        }
        let row = self.form(left).row().join(&self.form(right).row());
        let both = [self.array_of(left, &row)?, self.array_of(right, &row)?].map(Symbol::Array);
        self.foreign(Operation::Binary(op), &both, Form::set(row))
    }

    fn bits_binary(&mut self, op: BinaryOp, domain: &Arc<Domain>, left: &Symbol, right: &Symbol) -> Flow<Set> {
        let a = self.as_bits(domain, left)?;
        // What is taken away may lie outside the domain.
        let remove = |this: &mut Self, set, member: Symbol| {
            this.mask(domain, set, &member).map(|(masks, _)| this.without(set, masks))
        };
        match (op, right) {
            (BinaryOp::Subtract, Symbol::Listed(members)) => {
                return members.iter().try_fold(a, |set, member| remove(self, set, member.clone()));
            }
            (BinaryOp::Subtract | BinaryOp::BitAnd, Symbol::Array(_)) => {
                let rest = self.updated(a, &mut |this, push| this.each_item(right, push), remove)?;
                return Ok(if op == BinaryOp::Subtract { rest } else { self.without(a, [rest[0], rest[1]]) });
            }
            _ => {}
        }
        let b = self.as_bits(domain, right)?;
        let set_op = match op {
            BinaryOp::BitOr => SetOp::Union,
            BinaryOp::BitAnd => SetOp::Intersection,
            BinaryOp::Subtract => SetOp::Difference,
            _ => SetOp::SymmetricDifference,
        };
        Ok(match **domain {
            Domain::Board => self.set_op(set_op, [a, b].concat()),
            _ => [self.on_words(op, a[0], b[0]), self.on_words(op, a[1], b[1]), a[2]],
        })
    }

    fn has_bits(&mut self, [low, high]: [Atom; 2], wanted: bool) -> Atom {
        let any = self.index_op(BinaryOp::BitOr, low, high);
        self.test(any, if wanted { CompareOp::NotEqual } else { CompareOp::Equal }, ZERO)
    }

    pub fn has_member(&mut self, domain: &Arc<Domain>, set: Set, member: &Symbol) -> Flow<Atom> {
        if let (Domain::Naturals, Some(place)) = (&**domain, member.as_int()) {
            let [is_low, is_inside] = [64, 128].map(|end| self.op(Op::Within(place, Atom::Const(end))));
            let high = self.op(Op::Select(is_inside, set[1], ZERO));
            let (word, bit) = (self.op(Op::Select(is_low, set[0], high)), self.op(Op::Bit(place)));
            let common = self.index_op(BinaryOp::BitAnd, word, bit);
            return Ok(self.test(common, CompareOp::NotEqual, ZERO));
        }
        let (masks, _) = self.mask(domain, set, member)?;
        let common = [0, 1].map(|word| self.index_op(BinaryOp::BitAnd, set[word], masks[word]));
        Ok(self.has_bits(common, true))
    }

    pub fn compare_bits(&mut self, op: CompareOp, domain: &Arc<Domain>, left: &Symbol, right: &Symbol) -> Flow<Atom> {
        use CompareOp::*;
        let (small, large) = if matches!(op, Greater | GreaterOrEqual) { (right, left) } else { (left, right) };
        let mut leaves = |op, wanted| {
            self.bits_binary(op, domain, small, large).map(|[low, high, _]| self.has_bits([low, high], wanted))
        };
        match op {
            Equal | NotEqual => leaves(BinaryOp::Xor, op == NotEqual),
            LessOrEqual | GreaterOrEqual => leaves(BinaryOp::Subtract, false),
            _ => {
                let (within, differs) = (leaves(BinaryOp::Subtract, false)?, leaves(BinaryOp::Xor, true)?);
                Ok(self.index_op(BinaryOp::BitAnd, within, differs))
            }
        }
    }

    pub fn each_member(&mut self, domain: &Arc<Domain>, [low, high, height]: Set, body: ItemBody<'_, 'a>) -> Flow {
        let table =
            match &**domain {
                Domain::Members(members) => Some(self.constant_array(
                    &Value::list(members.clone()).or_else(|_| gap("a set that is nested too deeply"))?,
                )?),
                _ => None,
            };
        let has_high = self.test(high, CompareOp::NotEqual, ZERO);
        let mut each_in = |this: &mut Self, half: Atom| {
            let (word, first) =
                (this.op(Op::Select(half, high, low)), this.index_op(BinaryOp::Multiply, half, Atom::Const(64)));
            this.repeat(Source::Bits(word), |this, bit| {
                let place = this.index_op(BinaryOp::Add, first, bit);
                let member = match (&**domain, &table) {
                    (_, Some(table)) => {
                        let member = this.load(&table.row, table.address, place)?;
                        this.places.push((member.clone(), domain.clone(), place));
                        member
                    }
                    (Domain::Board, _) => {
                        let height = this.index_op(BinaryOp::BitAnd, height, Atom::Const(255));
                        let x = this.index_op(BinaryOp::Divide, place, height);
                        let column = this.index_op(BinaryOp::Multiply, x, height);
                        Symbol::Tuple(vec![
                            Symbol::int(x),
                            Symbol::int(this.index_op(BinaryOp::Subtract, place, column)),
                        ])
                    }
                    _ => {
                        this.bounds.note(place, 0..=127);
                        Symbol::int(place)
                    }
                };
                body(this, member)
            })
        };
        if has_high == ZERO {
            return each_in(self, ZERO);
        }
        self.repeat(Source::Range { first: ZERO, last: has_high, step: ONE }, each_in)
    }

    /// A built-in, if it has code for sets of bits.
    pub fn on_bits(&mut self, builtin: Builtin, args: &[Symbol]) -> Flow<Option<Symbol>> {
        if let (Builtin::Components, [Symbol::Const(adjacent), Symbol::LongBits(domain, address)]) = (builtin, args) {
            return self.long_components(adjacent, (domain, *address));
        }
        let Some((last, Form::Bits(domain))) = args.last().map(|last| (last, self.form(last))) else { return Ok(None) };
        let is_board = *domain == Domain::Board;
        Ok(Some(match (builtin, args) {
            (Builtin::Regions, _) if is_board => {
                let set = self.as_bits(&domain, last)?;
                self.pieces(SetOp::Regions, &domain, set.to_vec())
            }
            (Builtin::Canonical, _) if is_board => {
                let set = self.as_bits(&domain, last)?;
                Symbol::Bits(domain, self.set_op(SetOp::Canonical, set.to_vec()))
            }
            (Builtin::Components, [Symbol::Const(adjacent), _])
                if !is_board && let Some(table) = self.neighbour_bits(&domain, adjacent) =>
            {
                let (set, neighbours) = (self.as_bits(&domain, last)?, self.data(table)?);
                self.pieces(SetOp::Components, &domain, vec![set[0], set[1], set[2], neighbours])
            }
            _ => return Ok(None),
        }))
    }

    fn neighbour_bits(&mut self, domain: &Domain, adjacent: &Value) -> Option<Vec<i64>> {
        let count = if let Domain::Members(members) = domain { members.len() as u32 } else { 128 };
        let members: Vec<Value> = (0..count).map(|place| domain.member(place, 0)).collect();
        let mut rows = self.neighbours(&members, |member| Some(domain.place(member)? as usize), adjacent)?;
        rows.resize(128, Vec::new());
        let bits = |row: &Vec<usize>| Bits { bits: row.iter().fold(0, |bits, place| bits | 1 << place), height: 0 };
        Some(rows.iter().flat_map(|row| bits(row).words()).collect())
    }

    /// The places of each member's neighbours, with every edge both ways, as the built-in itself finds them. A member
    /// that the built-in refuses is its own neighbour, which makes the kernel bail.
    pub fn neighbours(
        &mut self,
        members: &[Value],
        place_of: impl Fn(&Value) -> Option<usize>,
        adjacent: &Value,
    ) -> Option<Vec<Vec<usize>>> {
        let (mut rows, components) =
            (vec![Vec::new(); members.len()], Operation::Call(Callable::Builtin(Builtin::Components)));
        for (place, member) in members.iter().enumerate() {
            let alone = Value::sorted_set(vec![member.clone()])
                .and_then(|alone| components.perform(self.machine, &[adjacent.clone(), alone]));
            let row = operators::index(adjacent, member, &self.machine.budget).ok();
            let row = row.as_ref().and_then(|row| row.collection().ok());
            if row.is_some_and(|row| row.len() > 1 << 16) || alone.as_ref().is_err_and(|error| error.is_pause()) {
                return None;
            }
            self.machine.budget.spend(row.map_or(0, |row| 4 * row.len() as usize)).ok()?;
            rows[place].extend(alone.is_err().then_some(place));
            let others = row.iter().flat_map(|row| row.iter()).filter_map(|other| place_of(&other));
            for other in others.filter(|&other| other != place) {
                rows[place].push(other);
                rows[other].push(place);
            }
        }
        for row in &mut rows {
            row.sort_unstable();
            row.dedup();
        }
        Some(rows)
    }
}
