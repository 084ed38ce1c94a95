//! A look at some open cells in one row of a patch: each takes what the marks of its options prove.

use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;

use super::context::{FUEL, FUEL_PER_SWEEP, Status, field};
use super::emitter::{Emitter, TRUSTED};
use crate::game::{MOST_AXES, Mark};
use crate::specialise::kernel::{Kernel, Target};

impl Emitter<'_> {
    pub fn relax(&mut self, last_axis: usize) {
        let [turn, missing, next] = [(); 3].map(|()| self.b.create_block());
        self.mark(&[&self.kernel.existence[..], &self.kernel.body].concat());
        let (place, first) = (self.b.declare_var(I64), self.field(field!(first_cell)));
        let (to_argument, changes, none) = (self.field(field!(to_argument)), self.b.declare_var(I64), self.constant(0));
        self.b.def_var(place, first);
        self.b.def_var(changes, none);
        // The fewer loads a turn has, the more turns can wait for memory at once.
        let (by_option, end) = (self.field(field!(marks_by_option)), self.field(field!(cells_end)));
        self.patches =
            self.kernel.neighbours.iter().map(|(instance, it)| (*instance, self.open_array(it, MOST_AXES))).collect();
        self.fall_into(turn);
        let (listed, cells, so_far) = (self.b.use_var(place), self.field(field!(cells)), self.b.use_var(changes));
        let index = self.b.ins().load(I64, TRUSTED, listed, 0);
        let cell = self.b.ins().iadd(cells, index);
        self.inputs[last_axis].value = self.b.ins().iadd(index, to_argument);
        self.set_field(field!(first_cell), listed);
        self.set_field(field!(solved), so_far);
        self.ends.insert(Kernel::MISSING.0, missing);
        self.turn(&self.kernel.existence);
        let (best, cost) = (self.constant(Mark::Won as i64), self.constant(4));
        self.b.def_var(self.state, best);
        self.burn(cost);
        self.nodes(&self.kernel.body);
        self.fall_into(self.won);

        let best = self.b.use_var(self.state);
        let escapes = self.test(IntCC::Equal, best, Mark::Outside as i64);
        self.seldom(escapes, |this| this.set_field(field!(escape), cell));
        let (three, byte) = (self.constant(3), self.constant(0xff));
        let shift = self.b.ins().ishl(best, three);
        let shifted = self.b.ins().ushr(by_option, shift);
        let new = self.b.ins().band(shifted, byte);
        self.b.ins().istore8(TRUSTED, new, cell, 0);
        let open = self.constant(Mark::Open as i64);
        let has_changed = self.boolean(IntCC::NotEqual, new, open).value;
        let count = self.b.ins().iadd(so_far, has_changed);
        self.b.def_var(changes, count);
        self.b.ins().jump(next, &[]);

        self.b.switch_to_block(missing);
        let left_out = self.constant(Mark::LeftOut as i64);
        self.b.ins().istore8(TRUSTED, left_out, cell, 0);
        self.fall_into(next);
        let later = self.plus(listed, 8);
        self.b.def_var(place, later);
        let fuel = self.b.use_var(self.fuel);
        let (has_fuel, has_cells) = (
            self.test(IntCC::SignedGreaterThan, fuel, FUEL - FUEL_PER_SWEEP),
            self.b.ins().icmp(IntCC::NotEqual, later, end),
        );
        let goes_on = self.b.ins().band(has_fuel, has_cells);
        self.branch(goes_on, true, turn);
        self.set_field(field!(first_cell), later);
        self.set_field(field!(fuel), fuel);
        let count = self.b.use_var(changes);
        self.set_field(field!(solved), count);
    }

    pub fn look_up_mark(&mut self, targets: &[Target]) {
        let score = match targets {
            [] => self.constant(Mark::Lost as i64),
            [only] if let Some((_, array)) = self.patches.iter().find(|patch| patch.0 == only.instance).cloned() => {
                let point = self.atoms(&only.words);
                self.read_cell(&array, &point, Mark::Outside as i64)
            }
            _ => return self.bail_if_reached(),
        };
        let so_far = self.b.use_var(self.state);
        let best = self.b.ins().umax(so_far, score);
        self.b.def_var(self.state, best);
        // Outside loops a branch would cost more than the few options that it skips.
        if self.stops_early && self.marks.len() > 1 {
            let is_won = self.test(IntCC::Equal, score, Mark::Lost as i64);
            self.branch(is_won, true, self.won);
        }
    }

    fn bail_if_reached(&mut self) {
        let always = self.constant(1);
        self.branch(always, true, self.exit(Status::Bailed));
    }
}
