//! Native code's use of the arena, of the runtime, of compiled functions and of stores.

use std::mem::offset_of;
use std::sync::Arc;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::context::{Status, field};
use super::emitter::{CellArray, Emitter, TRUSTED};
use super::helpers::{self, FAILED};
use crate::game::MOST_AXES;
use crate::specialise::data::Arena;
use crate::specialise::foreign::{Callee, Foreign, Peephole};
use crate::specialise::functions::LARGEST_DIRECT_CELL;

const TOP: i32 = offset_of!(Arena, top) as i32;
const RESULTS: i32 = offset_of!(Arena, results) as i32;
/// No more words than this are ever taken without a helper, which keeps their end from overflowing.
const MOST_WORDS: i64 = 1 << 20;

impl Emitter<'_> {
    fn in_arena(&mut self, offset: i32) -> Value {
        let arena = self.field(field!(arena));
        self.b.ins().load(I64, TRUSTED, arena, offset)
    }

    fn set_in_arena(&mut self, offset: i32, value: Value) {
        let arena = self.field(field!(arena));
        self.b.ins().store(TRUSTED, value, arena, offset);
    }

    pub fn top(&mut self) -> Value {
        self.in_arena(TOP)
    }

    pub fn result(&mut self, index: usize) -> Value {
        self.in_arena(RESULTS + 8 * index as i32)
    }

    pub fn set_results(&mut self, words: &[Value]) {
        words.iter().zip(0..).for_each(|(&word, index)| self.set_in_arena(RESULTS + 8 * index, word));
    }

    pub fn allocate(&mut self, count: Value) -> Value {
        let (top, most, address) = (self.top(), self.constant(MOST_WORDS), self.b.declare_var(I64));
        let capped = self.b.ins().umin(count, most);
        let (end, limit) = (self.element(top, capped, 3), self.in_arena(offset_of!(Arena, limit) as i32));
        self.set_in_arena(TOP, end);
        self.b.def_var(address, top);
        let is_full = self.b.ins().icmp(IntCC::UnsignedGreaterThan, end, limit);
        self.seldom(is_full, |this| {
            this.set_in_arena(TOP, top);
            let elsewhere = this.call(helpers::allocate, [count; 3]);
            this.stop_if_failed(elsewhere);
            this.b.def_var(address, elsewhere);
        });
        self.b.use_var(address)
    }

    pub fn release(&mut self, mark: Value) {
        self.set_in_arena(TOP, mark);
        let kept = self.in_arena(offset_of!(Arena, kept_top) as i32);
        let has_kept = self.b.ins().icmp(IntCC::UnsignedGreaterThan, kept, mark);
        self.seldom(has_kept, |this| _ = this.call(helpers::release, [mark; 3]));
    }

    pub fn open_array(&mut self, peephole: &Arc<Peephole>, axes: usize) -> CellArray {
        let base = self.constant(Arc::as_ptr(peephole) as i64);
        let mut load = |offset: usize| self.b.ins().load(I64, TRUSTED, base, offset as i32);
        let sides = [offset_of!(Peephole, origin), offset_of!(Peephole, extent)];
        let axes = (0..axes).map(|axis| sides.map(|first| load(first + 8 * axis))).collect();
        CellArray { axes, cells: load(offset_of!(Peephole, cells)), shift: peephole.shift }
    }

    pub fn peek(&mut self, peephole: &Arc<Peephole>, point: &[Value]) -> Value {
        let array = self.open_array(peephole, point.len());
        self.read_cell(&array, point, -1)
    }

    /// A row-major index with one more coordinate. It goes to `missed` if that lies outside its axis.
    pub fn add_axis(&mut self, index: Value, coordinate: Value, [origin, extent]: [Value; 2], missed: Block) -> Value {
        let offset = self.b.ins().isub(coordinate, origin);
        let is_outside = self.b.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, offset, extent);
        self.branch(is_outside, true, missed);
        let rows = self.b.ins().imul(index, extent);
        self.b.ins().iadd(rows, offset)
    }

    pub fn read_cell(&mut self, array: &CellArray, point: &[Value], outside: i64) -> Value {
        let (cell, missed, done) = (self.b.declare_var(I64), self.b.create_block(), self.b.create_block());
        let mut index = self.constant(0);
        for (&coordinate, &axis) in point.iter().zip(&array.axes) {
            index = self.add_axis(index, coordinate, axis, missed);
        }
        let address = self.element(array.cells, index, array.shift.into());
        let content = match array.shift {
            0 => self.b.ins().uload8(I64, TRUSTED, address, 0),
            _ => self.b.ins().uload32(TRUSTED, address, 0),
        };
        self.b.def_var(cell, content);
        self.b.ins().jump(done, &[]);
        self.b.set_cold_block(missed);
        self.b.switch_to_block(missed);
        let outside = self.constant(outside);
        self.b.def_var(cell, outside);
        self.fall_into(done);
        self.b.use_var(cell)
    }

    /// Gives the first word of the result.
    pub fn foreign(&mut self, call: &Arc<Foreign>, words: &[Value]) -> Value {
        let Some(callee) = &call.callee else {
            let status = self.call_with_words(helpers::foreign, Arc::as_ptr(call) as i64, words);
            self.bail_when(IntCC::Equal, status, FAILED);
            return self.result(0);
        };
        let (first, done) = (self.b.declare_var(I64), self.b.create_block());
        if call.result.width() == 1 && (1..=MOST_AXES).contains(&callee.key_words) {
            let cell = self.peek(&callee.cache, &words[..callee.key_words]);
            let known = self.plus(cell, -1);
            self.b.def_var(first, known);
            let is_known = self.test(IntCC::UnsignedLessThan, known, LARGEST_DIRECT_CELL.into());
            self.branch(is_known, true, done);
        }
        self.invoke(callee, words);
        let result = self.result(0);
        self.b.def_var(first, result);
        self.fall_into(done);
        self.b.use_var(first)
    }

    fn invoke(&mut self, callee: &Arc<Callee>, words: &[Value]) {
        let (base, code) = (self.constant(Arc::as_ptr(callee) as i64), self.b.declare_var(I64));
        let entry = self.b.ins().load(I64, TRUSTED, base, offset_of!(Callee, entry) as i32);
        self.b.def_var(code, entry);
        let is_unlinked = self.test(IntCC::Equal, entry, 0);
        self.seldom(is_unlinked, |this| {
            let linked = this.call(helpers::link, [base; 3]);
            this.stop_if_failed(linked);
            this.b.def_var(code, linked);
        });
        self.save_tank();
        let (code, input) = (self.b.use_var(code), self.spill(words));
        let call = self.b.ins().call_indirect(self.helper_signature, code, &[self.context, input, input, input]);
        self.pass_on(self.b.inst_results(call)[0]);
        if self.refuels() {
            let left = self.field(field!(tank));
            self.b.def_var(self.fuel, left);
        }
    }

    pub fn save_tank(&mut self) {
        if self.refuels() {
            let left = self.b.use_var(self.fuel);
            self.set_field(field!(tank), left);
        }
    }

    /// Returns a status, unless it is [`Status::Done`].
    pub fn pass_on(&mut self, status: Value) {
        const { assert!(Status::Done as i64 == 0) };
        let (failed, next) = (self.b.create_block(), self.b.create_block());
        self.can_fail = true;
        self.b.ins().brif(status, failed, &[], next, &[]);
        self.b.set_cold_block(failed);
        self.b.switch_to_block(failed);
        self.b.ins().return_(&[status]);
        self.b.switch_to_block(next);
    }
}
