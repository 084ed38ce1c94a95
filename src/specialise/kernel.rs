//! A kernel: rules, a function or a piece of a script over machine words, with calls inlined and constants folded.
//!
//! A kernel never reports an error. It *bails*, and the VM then runs the same code and says what is wrong. So a kernel
//! may bail where the VM succeeds, but where it succeeds the VM gives the same result.

use std::sync::Arc;

use super::data::{Form, Table};
use super::foreign::{Foreign, Peephole};
use super::sets::SetOp;
use crate::compile::ir::{BinaryOp, CompareOp};
use crate::game::{InstanceId, KeySpace};

/// Assigned once, and only used further down its own block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Var(pub u32);

/// Mutable: the state of a fold, or where two branches meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockId(pub u32);

/// A word. Booleans are 0 and 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atom {
    Const(i64),
    Var(Var),
}

#[derive(Clone, Debug)]
pub enum Op {
    /// A varying argument, in an instance whose keys have coordinates.
    Input(usize),
    /// The address of the words of the arguments, and their number.
    InputWords,
    InputCount,
    /// The language's arithmetic, which bails on an error.
    Checked(BinaryOp, Atom, Atom),
    /// Arithmetic on indexes, which can't overflow.
    Unchecked(BinaryOp, Atom, Atom),
    Test(CompareOp, Atom, Atom),
    /// `0 <= a < b`, for a `b` that isn't negative.
    Within(Atom, Atom),
    Min(Atom, Atom),
    Max(Atom, Atom),
    /// The second if the first is true, and else the third.
    Select(Atom, Atom, Atom),
    Popcount(Atom),
    /// Of a word that isn't 0.
    TrailingZeros(Atom),
    /// These two need an operand that isn't negative.
    BitLength(Atom),
    Isqrt(Atom),
    Get(Cell),
    /// The address of so many new words. They last to the end of the turn of each loop around them.
    Allocate(Atom),
    /// The place in the arena of the next words.
    Top,
    /// The address of the rows of one of [`Kernel::data`].
    Data(usize),
    /// An address, moved on by some words.
    Advance(Atom, Atom),
    Load(Atom, Atom),
    Helper(Helper, [Atom; 3]),
    /// Makes the call with these words, and gives the first word of its result.
    Foreign(Arc<Foreign>, Vec<Atom>),
    /// A word of the result of the call just before.
    Result(usize),
    /// The cell of a point in a store's array, or -1 if it lies outside.
    Peek(Arc<Peephole>, Vec<Atom>),
    Key(Target),
    /// A word with one bit set, at this place modulo 64.
    Bit(Atom),
    /// Writes the results at the address, or else as those of a call, and gives their number.
    OnSets(SetOp, Vec<Atom>),
}

/// A function of ours that a kernel calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Helper {
    Gcd,
    /// Sorts a number of words at an address.
    Sort,
    /// The key, in an instance, of a number of words at an address, which are a lone set.
    SetKey,
    /// The same for other words, which the kernel first tries to pack.
    PackedKey,
    /// The proper key for one whose leaves are wider than they need be, from their number and whether it is nested.
    Narrowed,
    /// From the same, the key with leaves one bit wider.
    Widened,
}

/// One part of an option.
#[derive(Clone, Debug)]
pub struct Target {
    pub instance: InstanceId,
    pub space: KeySpace,
    /// The coordinates, or for [`KeySpace::Scattered`] the key.
    pub words: Vec<Atom>,
}

#[derive(Clone, Copy, Debug)]
pub enum Source {
    /// From `first` as far as `last`. The step isn't 0.
    Range { first: Atom, last: Atom, step: Atom },
    /// The places of the ones, from the lowest.
    Bits(Atom),
    /// The digits of a number that isn't negative, from the least significant.
    Digits { number: Atom, base: i64 },
}

#[derive(Clone, Debug)]
pub enum Node {
    Let(Var, Op),
    Set(Cell, Atom),
    Store {
        address: Atom,
        index: Atom,
        value: Atom,
    },
    /// Bails unless the atom is true.
    Require(Atom),
    /// So many of the innermost loops keep all that has been allocated so far.
    Retain(usize),
    /// What follows in this block is seldom run.
    Cold,
    Block(BlockId, Vec<Node>),
    /// Goes to the end of an enclosing block, if `condition` is `when`.
    Exit {
        block: BlockId,
        condition: Atom,
        when: bool,
    },
    For {
        item: Var,
        source: Source,
        body: Vec<Node>,
    },
    Emit(Vec<Target>),
    /// Emits a sum that has so many copies of each part.
    EmitCopies(Vec<(Target, Atom)>),
    /// Emits the sum of `count` terms, unless one doesn't exist.
    EmitStored {
        address: Atom,
        count: Atom,
    },
    /// Ends a function or a script with the words of its result.
    Return(Vec<Atom>),
}

#[derive(Clone, Debug, Default)]
pub struct Kernel {
    /// Exits from [`Kernel::MISSING`] if the position fails its own `where`. Empty unless the keys have coordinates.
    pub existence: Vec<Node>,
    pub body: Vec<Node>,
    pub vars: u32,
    pub cells: u32,
    pub blocks: u32,
    pub data: Vec<Arc<Table>>,
    /// The forms of the arguments, where they don't follow from the keys.
    pub inputs: Vec<Form>,
    /// If every option is one part with coordinates or has none: the instances of those, and its own, each with a
    /// peephole for its patch.
    pub neighbours: Vec<(InstanceId, Arc<Peephole>)>,
    /// Whether an option may have more copies of a part than it has targets.
    pub has_copies: bool,
    /// The first thing in the code that the kernel always bails at.
    pub gap: Option<String>,
}

impl Kernel {
    pub const MISSING: BlockId = BlockId(0);
}
