//! The built-ins that take a function: `fold`, and `sort` with a key.

use super::builder::{Builder, Flow};
use super::collecting::{Carried, Plan};
use super::symbol::{ONE, Symbol, ZERO};
use crate::compile::ir::{BinaryOp, CompareOp};
use crate::specialise::data::{Form, Kind};
use crate::specialise::kernel::{Atom, Cell, Op};

/// The arena can't free what a fold carried in earlier turns. At about so many words it is left to the VM, which can.
const MOST_GARBAGE: Atom = Atom::Const(1 << 21);
/// A guess at the words of a value that has no form.
const WORDS_OF_ANY: Atom = Atom::Const(256);

impl Builder<'_> {
    /// `fold(xs, start, step)`
    pub fn carry(&mut self, xs: &Symbol, start: &Symbol, step: &Symbol) -> Flow<Symbol> {
        let ([buffer, capacity, garbage], loops) = ([(); 3].map(|()| self.cell_from(ZERO)), self.loops);
        let carried = self.carrying(
            |_| ZERO,
            |this, carried| {
                this.write(carried, start)?;
                this.each_item(xs, &mut |this, item| {
                    let so_far = this.read(carried);
                    let next = this.apply(step, vec![Some(so_far), Some(item)])?;
                    this.admit(carried, &next);
                    match &carried.form {
                        form if this.loops == loops || !form.has_addresses() => this.write(carried, &next),
                        Form::Array(_, row) if !row.has_addresses() => {
                            this.overwrite(carried, &next, [buffer, capacity], loops)
                        }
                        _ => {
                            this.write(carried, &next)?;
                            let kept = this.read(carried);
                            this.count_words(&kept, garbage)?;
                            let words = this.get(garbage);
                            this.require_that(words, CompareOp::Less, MOST_GARBAGE)
                        }
                    }
                })
            },
        )?;
        Ok(self.read(&carried))
    }

    /// Carries a flat array in a buffer of the fold's own, so that each turn can free all else.
    fn overwrite(&mut self, carried: &Carried, next: &Symbol, [buffer, capacity]: [Cell; 2], loops: usize) -> Flow {
        let (row, words) = (carried.form.row(), self.words_of(next, &carried.form)?);
        let (address, count) = (words[0], words[1]);
        self.set(carried.cells[1], count);
        self.block(|this, in_place| {
            let old = this.get(carried.cells[0]);
            this.exit_when(in_place, address, CompareOp::Equal, old)?;
            this.block(|this, roomy| {
                let room = this.get(capacity);
                this.exit_when(roomy, count, CompareOp::Less, room)?;
                let doubled = this.index_op(BinaryOp::Add, count, count);
                let rows = this.index_op(BinaryOp::Add, doubled, ONE);
                let size = this.op(Op::Checked(BinaryOp::Multiply, rows, Atom::Const(row.width() as i64)));
                let larger = this.op(Op::Allocate(size));
                this.set(buffer, larger);
                this.set(capacity, rows);
                this.retain(&carried.form, loops);
                Ok(())
            })?;
            let to = this.get(buffer);
            this.set(carried.cells[0], to);
            // It may be a later slice of the buffer itself, so the copy runs forwards.
            let size = this.index_op(BinaryOp::Multiply, count, Atom::Const(row.width() as i64));
            this.count_up(size, |this, index| {
                let word = this.op(Op::Load(address, index));
                this.store(&[word], to, index);
                Ok(())
            })
        })
    }

    /// Adds about the words that a value takes to `total`.
    fn count_words(&mut self, value: &Symbol, total: Cell) -> Flow {
        let words = match value {
            Symbol::Tuple(items) => return items.iter().try_for_each(|item| self.count_words(item, total)),
            Symbol::Array(array) => {
                if array.row.has_addresses() {
                    self.each_row(array, &mut |this, row| this.count_words(&row, total))?;
                }
                let rows = self.index_op(BinaryOp::Add, array.count, ONE);
                self.index_op(BinaryOp::Multiply, rows, Atom::Const(array.row.width() as i64))
            }
            Symbol::LongBits(domain, _) => Atom::Const(domain.width() as i64),
            Symbol::Any(_) => WORDS_OF_ANY,
            _ => return Ok(()),
        };
        let so_far = self.get(total);
        let sum = self.index_op(BinaryOp::Add, so_far, words);
        self.set(total, sum);
        Ok(())
    }

    /// There is a key for each item.
    pub fn sorted_by_keys(&mut self, xs: &Symbol, keys: &Symbol) -> Flow<Symbol> {
        let kind = if self.kind(xs) == Some(Kind::Text) { Kind::Text } else { Kind::List };
        let (items, keys) = (self.array(xs)?, self.array(keys)?);
        let order = self.collect(Plan::new(Kind::List, Some(keys.count)), &mut |this, push| {
            this.count_up(keys.count, |this, place| {
                this.row_at(&keys, place).and_then(|key| push(this, Symbol::Tuple(vec![key, Symbol::int(place)])))
            })
        })?;
        let order = self.sorted(&Symbol::Array(order))?;
        let sorted = self.collect(Plan::new(kind, Some(keys.count)), &mut |this, push| {
            this.each_item(&order, &mut |this, pair| {
                let pair = this.items_of_pattern(pair, 2)?;
                let place = this.integer(&pair[1])?;
                this.row_at(&items, place).and_then(|item| push(this, item))
            })
        });
        sorted.map(Symbol::Array)
    }
}
