//! Sets as rows of bits in memory. Two of them are combined word by word, and a smaller set with one member by member.

use std::sync::Arc;

use super::builder::{Builder, Flow};
use super::collecting::{ItemBody, Plan};
use super::symbol::{Array, ONE, Symbol, ZERO};
use crate::compile::ir::{BinaryOp, CompareOp};
use crate::runtime::Value;
use crate::specialise::data::{Form, Kind, LongDomain};
use crate::specialise::foreign::Operation;
use crate::specialise::kernel::{Atom, Op, Source};

type Long<'d> = (&'d Arc<LongDomain>, Atom);

fn width(domain: &LongDomain) -> Atom {
    Atom::Const(domain.width() as i64)
}

impl<'a> Builder<'a> {
    /// The index of a member's word, and its bit there, which is 0 if the domain doesn't have it.
    fn word_and_bit(&mut self, domain: &LongDomain, member: &Symbol) -> Flow<(Atom, Atom)> {
        let place = self.place(&Symbol::Const(domain.all.clone()), member)?;
        let (is_inside, place) = (self.test(place, CompareOp::GreaterOrEqual, ZERO), self.op(Op::Max(place, ZERO)));
        let bit = self.op(Op::Bit(place));
        Ok((self.index_op(BinaryOp::ShiftRight, place, Atom::Const(6)), self.op(Op::Select(is_inside, bit, ZERO))))
    }

    pub fn has_long_member(&mut self, (domain, address): Long, member: &Symbol) -> Flow<Atom> {
        let (index, bit) = self.word_and_bit(domain, member)?;
        let word = self.op(Op::Load(address, index));
        let common = self.index_op(BinaryOp::BitAnd, word, bit);
        Ok(self.test(common, CompareOp::NotEqual, ZERO))
    }

    pub fn long_length(&mut self, (domain, address): Long) -> Flow<Atom> {
        let count = self.cell_from(ZERO);
        self.count_up(width(domain), |this, index| {
            let (word, so_far) = (this.op(Op::Load(address, index)), this.get(count));
            let ones = this.op(Op::Popcount(word));
            let sum = this.index_op(BinaryOp::Add, so_far, ones);
            this.set(count, sum);
            Ok(())
        })?;
        Ok(self.get(count))
    }

    pub fn each_long_member(&mut self, (domain, address): Long, body: ItemBody<'_, 'a>) -> Flow {
        let table = (!domain.is_naturals).then(|| self.constant_array(&domain.all)).transpose()?;
        self.count_up(width(domain), |this, index| {
            let (word, first) =
                (this.op(Op::Load(address, index)), this.index_op(BinaryOp::Multiply, index, Atom::Const(64)));
            this.repeat(Source::Bits(word), |this, bit| {
                let place = this.index_op(BinaryOp::Add, first, bit);
                let member = table.as_ref().map_or(Ok(Symbol::int(place)), |table| this.row_at(table, place))?;
                body(this, member)
            })
        })
    }

    /// The address of the bits of a set, if it has them already or is a constant with more members than words.
    fn long_bits(&mut self, domain: &Arc<LongDomain>, set: &Symbol) -> Flow<Option<Atom>> {
        Ok(match set {
            Symbol::LongBits(own, address) if own == domain => Some(*address),
            Symbol::Const(value @ Value::Set(members)) if members.len() > domain.width() => {
                self.constant_words(value, &Form::LongBits(domain.clone()))?.map(|words| words[0])
            }
            _ => None,
        })
    }

    /// `None` unless one of the sets is long. The kernel bails if the result has a member outside the domain.
    pub fn long_binary(&mut self, op: BinaryOp, left: &Symbol, right: &Symbol) -> Flow<Option<Symbol>> {
        let (domain, long, other, is_left) = match (left, right) {
            (Symbol::LongBits(domain, address), _) => (domain, *address, right, true),
            (_, Symbol::LongBits(domain, address)) => (domain, *address, left, false),
            _ => return Ok(None),
        };
        let bits = self.long_bits(domain, other)?;
        if bits.is_none() && (op == BinaryOp::BitAnd || op == BinaryOp::Subtract && !is_left) {
            let few = self.array(other)?;
            let plan = Plan { tidy: None, row: few.row.clone(), ..Plan::new(Kind::Set, Some(few.count)) };
            let kept = self.collect(plan, &mut |this, push| {
                this.each_row(&few, &mut |this, member| {
                    let is_in = this.has_long_member((domain, long), &member)?;
                    this.block(|this, skip| {
                        this.exit(skip, is_in, op == BinaryOp::Subtract).and_then(|()| push(this, member))
                    })
                })
            })?;
            return Ok(Some(Symbol::Array(kept)));
        }
        let Array { address, .. } = self.tabulate((Kind::List, &Form::Int, width(domain)), |this, index| {
            let own = this.op(Op::Load(long, index));
            Ok(Symbol::int(match bits.map(|bits| this.op(Op::Load(bits, index))) {
                Some(other) if is_left => this.on_words(op, own, other),
                Some(other) => this.on_words(op, other, own),
                None => own,
            }))
        })?;
        if bits.is_none() {
            self.each_item(other, &mut |this, member| {
                let (index, bit) = this.word_and_bit(domain, &member)?;
                if op != BinaryOp::Subtract {
                    this.require_that(bit, CompareOp::NotEqual, ZERO)?;
                }
                let word = this.op(Op::Load(address, index));
                let changed = this.on_words(op, word, bit);
                this.store(&[changed], address, index);
                Ok(())
            })?;
        }
        Ok(Some(Symbol::LongBits(domain.clone(), address)))
    }

    /// Of two sets, one of which is long.
    pub fn compare_long(&mut self, op: CompareOp, left: &Symbol, right: &Symbol) -> Flow<Atom> {
        use CompareOp::*;
        let is_turned = matches!(op, Greater | GreaterOrEqual);
        let (small, large) = if is_turned { (right, left) } else { (left, right) };
        let rest = self.set_binary(BinaryOp::Subtract, small, large)?;
        let extra = self.length(&rest)?;
        let sizes = match op {
            LessOrEqual | GreaterOrEqual => ONE,
            _ => {
                let (a, b) = (self.length(small)?, self.length(large)?);
                self.test(a, if matches!(op, Equal | NotEqual) { Equal } else { Less }, b)
            }
        };
        let is_within = self.negate(extra);
        let holds = self.index_op(BinaryOp::BitAnd, is_within, sizes);
        Ok(if op == NotEqual { self.negate(holds) } else { holds })
    }

    pub fn long_components(&mut self, adjacent: &Value, (domain, address): Long) -> Flow<Option<Symbol>> {
        let place = |member: &Value| domain.place(member.into());
        let Some(rows) = self.neighbours(domain.members(), place, adjacent) else { return Ok(None) };
        let mut table = vec![rows.len() as i64 + 1];
        rows.iter().for_each(|row| table.push(table[table.len() - 1] + row.len() as i64));
        table.extend(rows.iter().flatten().map(|&place| place as i64));
        let count = Atom::Const(table.len() as i64);
        let table = Array { kind: Kind::List, row: Form::Int, address: self.data(table)?, count };
        let args = [Symbol::Array(table), Symbol::LongBits(domain.clone(), address)];
        self.foreign(Operation::Pieces, &args, Form::list(Form::LongBits(domain.clone()))).map(Some)
    }
}
