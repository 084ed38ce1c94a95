//! What native code is given, and what it gives back.

use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::game::{Copies, DenseBox, Entry, InstanceId, Watcher};
use crate::specialise::data::Arena;
use crate::specialise::foreign::Foreign;

/// What native code needs of the rest of the program.
pub trait Runtime {
    fn budget(&self) -> &Budget;
    fn arena(&mut self) -> &mut Arena;
    fn key(&mut self, instance: InstanceId, words: &[i64]) -> Result<u64>;
    /// Leaves the result in the arena, or returns false if the kernel must bail.
    ///
    /// # Safety
    /// The words are those of the call's arguments.
    unsafe fn perform(&mut self, call: &Foreign, words: &[i64]) -> Result<bool>;
    /// The code of a compiled function.
    fn link(&mut self, function: usize) -> Option<Code>;
}

/// Takes the address and number of the words of its input. Helpers have the same signature.
pub type Code = unsafe extern "C" fn(*mut Context, i64, i64, i64) -> i64;

/// What a compiled kernel does with each move, or that it has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Writes it out.
    Expand,
    /// Looks up its value and sets that bit of a word. Each value has a byte, and is below 64.
    SweepSmall,
    /// Looks up its value and stamps that mark.
    Sweep,
    /// Looks up its outcome, and stops at a loss.
    SweepOutcomes,
    /// Looks up its remoteness.
    SweepRemoteness,
    /// Looks up its mark in any patch, and goes on to the next position whatever it finds.
    Relax,
    /// It frees what it allocates, since its result is in its cache.
    Function,
    Script,
}

/// A sweep is compiled for arguments from 0 to this, which rules out most overflows.
pub const LARGEST_SWEPT_ARGUMENT: i64 = (1 << 31) - 1;

/// Turns of loops that one call may make. It can't be interrupted, so a longer one is left to the VM.
pub const FUEL: i64 = 1 << 27;
/// A sweep starts no new position once it has used this much.
pub const FUEL_PER_SWEEP: i64 = 1 << 20;

/// Functions and scripts pay the budget whenever they have used this much.
pub const TANK: i64 = 1 << 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i64)]
pub enum Status {
    Done,
    Bailed,
    OutputFull,
    /// Calls have used up their share of the stack.
    TooDeep,
    /// A sweep met an option whose value it doesn't have.
    Missed,
    /// The watcher of the options has seen enough.
    Enough,
}

impl Status {
    pub const ALL: [Status; 6] =
        [Status::Done, Status::Bailed, Status::OutputFull, Status::TooDeep, Status::Missed, Status::Enough];
}

/// It is shown the options so far, after each one that is a sum of terms.
pub struct Watch<'a> {
    pub first: *const Entry,
    pub watcher: Watcher<'a>,
}

#[repr(C)]
pub struct Context {
    /// The helpers' `Environment`.
    pub environment: *mut (),
    pub fuel: i64,
    pub tank: i64,
    pub arena: *mut Arena,
    /// The lowest address that a function's frame may have.
    pub stack_limit: usize,

    /// The next free entry, and the end of the room for them.
    pub output: *mut Entry,
    pub output_end: *mut Entry,
    pub copies: Copies,
    /// Null, or a `Watch`.
    pub watch: *mut (),

    pub bounds: DenseBox,
    pub cells: *mut u8,
    /// The cell of the first position to sweep, and the end of those. To relax, they bound a list of indexes.
    pub first_cell: *mut u8,
    pub cells_end: *mut u8,
    pub marks: *mut u32,
    pub stamp: u64,
    pub value_limit: u64,
    pub solved: u64,
    /// To relax: what makes the index of a cell its last argument, the pass's table, and the last cell that has a
    /// move out of the patches.
    pub to_argument: i64,
    pub marks_by_option: u64,
    pub escape: *mut u8,
}

impl Context {
    pub fn empty() -> Context {
        use std::ptr::null_mut;
        Context {
            environment: null_mut(),
            fuel: FUEL,
            tank: TANK,
            arena: null_mut(),
            stack_limit: 0,
            copies: Copies::All,
            watch: null_mut(),
            output: null_mut(),
            output_end: null_mut(),
            bounds: DenseBox { origin: [0; _], extent: [0; _] },
            cells: null_mut(),
            first_cell: null_mut(),
            cells_end: null_mut(),
            marks: null_mut(),
            stamp: 0,
            value_limit: 0,
            solved: 0,
            to_argument: 0,
            marks_by_option: 0,
            escape: null_mut(),
        }
    }
}

/// The offset of a field of [`Context`].
macro_rules! field {
    ($($path:tt)+) => {
        std::mem::offset_of!($crate::specialise::native::context::Context, $($path)+) as i32
    };
}
pub(super) use field;
