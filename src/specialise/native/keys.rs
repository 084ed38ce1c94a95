//! Packs arguments into keys in native code. Those that don't pack go to a helper.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::emitter::{Emitter, TRUSTED};
use super::helpers::{self, FAILED};
use crate::game::KeySpace;
use crate::specialise::kernel::{Helper, Target};
use crate::specialise::packing::{WIDEST_LEAF, WIDTH_SHIFT};

impl Emitter<'_> {
    pub fn key(&mut self, target: &Target) -> Value {
        let words: Vec<Value> = target.words.iter().map(|atom| self.atom(*atom)).collect();
        let KeySpace::Grid(grid) = target.space else { return words[0] };
        let (key, unpacked, done) = (self.b.declare_var(I64), self.b.create_block(), self.b.create_block());
        let (bits, mut packed) = (self.constant(i64::from(grid.bits())), self.constant(0));
        let mut all = packed;
        for &word in &words {
            let (field, shifted) = (self.plus(word, grid.bias()), self.b.ins().ishl(packed, bits));
            (packed, all) = (self.b.ins().bor(shifted, field), self.b.ins().bor(all, field));
        }
        self.b.def_var(key, packed);
        let spilled = self.b.ins().ushr(all, bits);
        self.b.ins().brif(spilled, unpacked, &[], done, &[]);
        self.b.switch_to_block(unpacked);
        self.b.set_cold_block(unpacked);
        let interned = self.call_with_words(helpers::function(Helper::PackedKey), i64::from(target.instance.0), &words);
        self.b.def_var(key, interned);
        self.bail_when(IntCC::Equal, interned, FAILED);
        self.fall_into(done);
        self.b.use_var(key)
    }

    /// What [`pack`](crate::specialise::words::pack) gives. It takes one pass when the items are as wide as the last
    /// list's were, as they most often are.
    pub fn packed_key(&mut self, args @ [_, address, count]: [Value; 3]) -> Value {
        let [pass, turn, other_width, unpacked, done] = [(); 5].map(|()| self.b.create_block());
        let [key, all, next] = [(); 3].map(|()| self.b.declare_var(I64));
        let (one, end) = (self.constant(1), self.element(address, count, 3));
        self.branch(count, false, unpacked);
        self.fall_into(pass);
        let guess = self.b.use_var(self.item_width);
        [(key, one), (all, one), (next, address)].into_iter().for_each(|(var, value)| self.b.def_var(var, value));

        self.fall_into(turn);
        let [packed, seen, place] = [key, all, next].map(|var| self.b.use_var(var));
        let (word, shifted) = (self.b.ins().load(I64, TRUSTED, place, 0), self.b.ins().ishl(packed, guess));
        let (packed, seen, place) =
            (self.b.ins().bor(shifted, word), self.b.ins().bor(seen, word), self.plus(place, 8));
        [(key, packed), (all, seen), (next, place)].into_iter().for_each(|(var, value)| self.b.def_var(var, value));
        let more = self.b.ins().icmp(IntCC::NotEqual, place, end);
        self.branch(more, true, turn);

        let (bits, zeros) = (self.constant(64), self.b.ins().clz(seen));
        let width = self.b.ins().isub(bits, zeros);
        let differs = self.b.ins().icmp(IntCC::NotEqual, width, guess);
        self.branch(differs, true, other_width);
        let (total, shift) = (self.b.ins().imul(width, count), self.constant(WIDTH_SHIFT.into()));
        let too_long = self.b.ins().icmp(IntCC::UnsignedGreaterThanOrEqual, total, shift);
        self.branch(too_long, true, unpacked);
        let tag = self.b.ins().ishl(width, shift);
        let tagged = self.b.ins().bor(packed, tag);
        self.b.def_var(key, tagged);
        self.b.ins().jump(done, &[]);

        self.b.switch_to_block(other_width);
        self.b.set_cold_block(other_width);
        let too_wide = self.test(IntCC::UnsignedGreaterThan, width, WIDEST_LEAF.into());
        self.branch(too_wide, true, unpacked);
        self.b.def_var(self.item_width, width);
        self.b.ins().jump(pass, &[]);

        self.b.switch_to_block(unpacked);
        self.b.set_cold_block(unpacked);
        let interned = self.call(helpers::function(Helper::PackedKey), args);
        self.b.def_var(key, interned);
        self.bail_when(IntCC::Equal, interned, FAILED);
        self.fall_into(done);
        self.b.use_var(key)
    }
}
