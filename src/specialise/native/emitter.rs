//! The state of one function under construction, and the small pieces that all its code is made of.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, InstBuilder, MemFlagsData, SigRef, StackSlot, StackSlotData, StackSlotKind, Value};
use cranelift_frontend::{FunctionBuilder, Variable};
use hashbrown::HashMap;

use super::context::{Code, Mode, Status, field};
use super::helpers;
use super::interval::Interval;
use crate::game::InstanceId;
use crate::specialise::kernel::{Atom, Kernel, Var};

/// A value in a register, with its bounds.
#[derive(Clone, Copy)]
pub struct Word {
    pub value: Value,
    pub bounds: Interval,
}

/// What a peephole shows: the origin and extent of each axis, and cells of `1 << shift` bytes.
#[derive(Clone)]
pub struct CellArray {
    pub axes: Vec<[Value; 2]>,
    pub cells: Value,
    pub shift: u32,
}

pub struct Emitter<'a> {
    pub b: FunctionBuilder<'a>,
    pub kernel: &'a Kernel,
    pub mode: Mode,
    pub context: Value,
    /// The address and number of the words of the input.
    pub input: [Value; 2],
    /// For each open loop that allocates, where each turn starts in the arena.
    pub marks: Vec<Option<Variable>>,
    pub inputs: Vec<Word>,
    pub cells: Vec<Variable>,
    /// Where each open block of the kernel ends.
    pub ends: HashMap<u32, Block>,
    pub fuel: Variable,
    /// The output pointer, the word of values seen, the stamp, or whether an option is unsolved: whichever the mode needs.
    pub state: Variable,
    /// Where a sweep for outcomes goes on finding a lost option.
    pub won: Block,
    /// Whether it goes there at once. If the rules can fail it must not, or it would hide an error that the VM shows.
    pub stops_early: bool,
    pub can_fail: bool,
    pub is_cold: bool,
    /// The width of the items of the last list that was packed.
    pub item_width: Variable,
    /// For a var that is known to be less than some atom, that atom.
    pub less_than: HashMap<Var, Atom>,
    pub patches: Vec<(InstanceId, CellArray)>,
    vars: Vec<Option<Word>>,
    spill: Option<StackSlot>,
    /// The fields of the context that never change, loaded once.
    fields: HashMap<i32, Value>,
    exits: [Block; Status::ALL.len()],
    pub helper_signature: SigRef,
}

pub const TRUSTED: MemFlagsData = MemFlagsData::trusted();

impl<'a> Emitter<'a> {
    pub fn new(mut b: FunctionBuilder<'a>, kernel: &'a Kernel, mode: Mode, helper_signature: SigRef) -> Emitter<'a> {
        let entry = b.create_block();
        b.append_block_params_for_function_params(entry);
        b.switch_to_block(entry);
        let (context, input) = (b.block_params(entry)[0], [1, 2].map(|place| b.block_params(entry)[place]));
        let cells = (0..kernel.cells).map(|_| b.declare_var(I64)).collect();
        let (fuel, state, exits) = (b.declare_var(I64), b.declare_var(I64), Status::ALL.map(|_| b.create_block()));
        let bounds = (0..8).map(|word| field!(bounds) + 8 * word);
        let steady = [field!(arena), field!(output_end), field!(cells), field!(marks)].into_iter().chain(bounds);
        let fields = steady.map(|offset| (offset, b.ins().load(I64, TRUSTED, context, offset))).collect();
        let (inputs, ends, vars) = (Vec::new(), HashMap::new(), vec![None; kernel.vars as usize]);
        let (won, item_width, one) = (b.create_block(), b.declare_var(I64), b.ins().iconst(I64, 1));
        b.def_var(item_width, one);
        Emitter {
            b,
            won,
            item_width,
            less_than: HashMap::new(),
            patches: Vec::new(),
            stops_early: true,
            can_fail: false,
            is_cold: false,
            kernel,
            mode,
            context,
            input,
            marks: Vec::new(),
            inputs,
            cells,
            ends,
            fuel,
            state,
            vars,
            spill: None,
            fields,
            exits,
            helper_signature,
        }
    }

    pub fn finish(mut self) -> FunctionBuilder<'a> {
        for (status, block) in Status::ALL.into_iter().zip(self.exits) {
            self.b.switch_to_block(block);
            self.b.set_cold_block(block);
            let code = self.constant(status as i64);
            self.b.ins().return_(&[code]);
        }
        self.b.seal_all_blocks();
        self.b
    }

    pub fn constant(&mut self, value: i64) -> Value {
        self.b.ins().iconst(I64, value)
    }

    pub fn word(&mut self, atom: Atom) -> Word {
        match atom {
            Atom::Var(var) => self.vars[var.0 as usize].expect("a kernel assigns each var before using it"),
            Atom::Const(value) => Word { value: self.constant(value), bounds: Interval::new(value, value) },
        }
    }

    pub fn atom(&mut self, atom: Atom) -> Value {
        self.word(atom).value
    }

    pub fn assign(&mut self, var: Var, word: Word) {
        self.vars[var.0 as usize] = Some(word);
    }

    pub fn field(&mut self, offset: i32) -> Value {
        self.fields.get(&offset).copied().unwrap_or_else(|| self.b.ins().load(I64, TRUSTED, self.context, offset))
    }

    pub fn set_field(&mut self, offset: i32, value: Value) {
        self.b.ins().store(TRUSTED, value, self.context, offset);
    }

    pub fn plus(&mut self, value: Value, amount: i64) -> Value {
        self.b.ins().iadd_imm_s(value, amount)
    }

    pub fn test(&mut self, condition: IntCC, value: Value, constant: i64) -> Value {
        self.b.ins().icmp_imm_s(condition, value, constant)
    }

    /// The address of an element of `1 << shift` bytes.
    pub fn element(&mut self, array: Value, index: Value, shift: i64) -> Value {
        let shift = self.constant(shift);
        let offset = self.b.ins().ishl(index, shift);
        self.b.ins().iadd(array, offset)
    }

    pub fn exit(&self, status: Status) -> Block {
        self.exits[status as usize]
    }

    /// Goes to `target` if `condition` is `when`, and otherwise on.
    pub fn branch(&mut self, condition: Value, when: bool, target: Block) {
        let next = self.b.create_block();
        let (yes, no) = if when { (target, next) } else { (next, target) };
        self.b.ins().brif(condition, yes, &[], no, &[]);
        if self.is_cold {
            self.b.set_cold_block(next);
        }
        self.b.switch_to_block(next);
    }

    pub fn bail_if(&mut self, condition: Value) {
        self.can_fail = true;
        self.branch(condition, true, self.exit(Status::Bailed));
    }

    pub fn bail_when(&mut self, condition: IntCC, value: Value, constant: i64) {
        let holds = self.test(condition, value, constant);
        self.bail_if(holds);
    }

    /// Goes on in `block`.
    pub fn fall_into(&mut self, block: Block) {
        self.b.ins().jump(block, &[]);
        self.b.switch_to_block(block);
    }

    pub fn burn(&mut self, amount: Value) {
        let fuel = self.b.use_var(self.fuel);
        let left = self.b.ins().isub(fuel, amount);
        self.b.def_var(self.fuel, left);
        let spent = self.test(IntCC::SignedLessThan, left, 0);
        if !self.refuels() {
            return self.branch(spent, true, self.exit(Status::Bailed));
        }
        self.seldom(spent, |this| {
            let full = this.call(helpers::refuel, [left; 3]);
            this.stop_if_failed(full);
            this.b.def_var(this.fuel, full);
        });
    }

    pub fn refuels(&self) -> bool {
        matches!(self.mode, Mode::Function | Mode::Script)
    }

    /// Runs `rare` out of the way if `condition` holds.
    pub fn seldom(&mut self, condition: Value, rare: impl FnOnce(&mut Self)) {
        let (aside, next) = (self.b.create_block(), self.b.create_block());
        self.b.ins().brif(condition, aside, &[], next, &[]);
        self.b.set_cold_block(aside);
        self.b.switch_to_block(aside);
        let was_cold = std::mem::replace(&mut self.is_cold, true);
        rare(self);
        self.is_cold = was_cold;
        self.fall_into(next);
    }

    /// Bails if a helper has met a limit, which hides no error.
    pub fn stop_if_failed(&mut self, result: Value) {
        let failed = self.test(IntCC::Equal, result, helpers::FAILED);
        self.branch(failed, true, self.exit(Status::Bailed));
    }

    pub fn call(&mut self, function: Code, [a, b, c]: [Value; 3]) -> Value {
        let address = self.constant(function as usize as i64);
        let call = self.b.ins().call_indirect(self.helper_signature, address, &[self.context, a, b, c]);
        self.b.inst_results(call)[0]
    }

    /// The address of some words on the stack, which last until the next call of this.
    pub fn spill(&mut self, words: &[Value]) -> Value {
        let size = 8 * words.len() as u32 + 8;
        let slot = *self.spill.get_or_insert_with(|| {
            self.b.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, size, 3))
        });
        let room = &mut self.b.func.sized_stack_slots[slot].size;
        *room = size.max(*room);
        let address = self.b.ins().stack_addr(I64, slot, 0);
        for (index, &word) in words.iter().enumerate() {
            self.b.ins().store(TRUSTED, word, address, 8 * index as i32);
        }
        address
    }

    /// Calls a helper with a number and an array of words.
    pub fn call_with_words(&mut self, function: Code, number: i64, words: &[Value]) -> Value {
        let args = [self.constant(number), self.spill(words), self.constant(words.len() as i64)];
        self.call(function, args)
    }

    pub fn atoms(&mut self, atoms: &[Atom]) -> Vec<Value> {
        atoms.iter().map(|&atom| self.atom(atom)).collect()
    }
}
