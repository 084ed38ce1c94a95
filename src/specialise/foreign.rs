//! The calls that a kernel makes of the runtime and of compiled functions.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::data::{Form, Tidy};
use crate::compile::ir::{BinaryOp, Builder, Callable, CompareOp};
use crate::compile::{Builtin, GameId};
use crate::diagnostic::{Error, Result};
use crate::game::{DenseBox, InstanceId, MOST_AXES};
use crate::runtime::{self, Filled, Machine, Value, operators};

#[derive(Debug)]
pub struct Foreign {
    pub operation: Operation,
    pub args: Vec<Argument>,
    /// The kernel bails if the result has another form.
    pub result: Form,
    /// The compiled function that stands in for the operation.
    pub callee: Option<Arc<Callee>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    Const(Value),
    Words(Form),
}

#[derive(Clone, Debug)]
pub enum Operation {
    // Those of the language.
    Call(Callable),
    /// Of a family, and then the arguments that aren't holes.
    Apply(Option<Vec<bool>>),
    Binary(BinaryOp),
    Compare(CompareOp),
    Index,
    Slice {
        start: bool,
        end: bool,
        inclusive: bool,
    },
    Field,
    Build(Builder),
    /// Gives its argument, in the form of the result.
    Convert,

    // Those of arrays.
    /// The address and number of the items of any collection as values, or 0 and the length, start and step of a range.
    Items,
    /// -1, 0 or 1.
    Order,
    /// The first place of an item or key, or -1.
    Find,
    /// These two work in place. The second gives the new length.
    Sort,
    Tidy(Tidy),
    /// Takes an array, its capacity and its anchor. It gives the address, length and capacity, with room for a row.
    Grow(Option<Tidy>),
    /// The connected sets in a long one, from a table of neighbours.
    Pieces,

    // Those of games.
    /// The key and instance of a part.
    Part(GameId),
    /// The key of the varying arguments of a part, in a nested instance.
    Key {
        instance: InstanceId,
        are_positions: bool,
    },
    /// The answer to a question as an integer. Peepholes are opened on the answers about the part's game.
    Ask(Builtin, Vec<Arc<Peephole>>),

    // Those of the cache of a compiled function.
    /// A serial number for an argument.
    Serial {
        function: usize,
        place: usize,
    },
    /// Whether the result is known, and then its words.
    Recall(usize),
    /// Takes the result after the key, and gives a lasting copy.
    Remember(usize),
}

/// A function that is compiled for some forms of arguments.
#[derive(Debug)]
#[repr(C)]
pub struct Callee {
    /// The address of its code, or 0.
    pub entry: AtomicUsize,
    pub id: usize,
    /// How many of the first words of a call are the key to its cache.
    pub key_words: usize,
    pub cache: Arc<Peephole>,
}

/// Lets native code read the array of a store.
#[derive(Debug, Default)]
#[repr(C)]
pub struct Peephole {
    pub origin: [AtomicUsize; MOST_AXES],
    pub extent: [AtomicUsize; MOST_AXES],
    pub cells: AtomicUsize,
    /// A cell has `1 << shift` bytes.
    pub shift: u32,
}

impl Foreign {
    pub fn allocates(&self) -> bool {
        self.result.has_addresses() || matches!(self.operation, Operation::Items)
    }
}

impl Peephole {
    #[inline]
    pub fn open(&self, (bounds, cells): (DenseBox, usize)) {
        for axis in 0..MOST_AXES {
            self.origin[axis].store(bounds.origin[axis] as usize, Relaxed);
            self.extent[axis].store(bounds.extent[axis] as usize, Relaxed);
        }
        self.cells.store(cells, Relaxed);
    }

    #[inline]
    pub fn is_open(&self) -> bool {
        self.cells.load(Relaxed) != 0
    }

    pub fn close(&self) {
        self.extent[0].store(0, Relaxed);
        self.cells.store(0, Relaxed);
    }
}

impl Operation {
    /// Those of the language, on values.
    pub fn perform(&self, machine: &mut Machine, args: &[Value]) -> Result<Value> {
        let budget = &machine.budget;
        match *self {
            Operation::Call(callable) => machine.call_in_rule(callable, args),
            Operation::Apply(ref holes) => match machine.fill(&args[0], &args[1..], holes.as_deref())? {
                Filled::Call(callable, args) => machine.call_in_rule(callable, &args),
                Filled::Family(family) => Ok(family),
            },
            Operation::Binary(op) => operators::binary(op, &args[0], &args[1], budget),
            Operation::Compare(op) => operators::compare(op, &args[0], &args[1], budget).map(Value::Bool),
            Operation::Index => operators::index(&args[0], &args[1], budget),
            Operation::Slice { start, end, inclusive } => operators::slice(
                &args[0],
                args.get(1).filter(|_| start),
                args.last().filter(|_| end),
                inclusive,
                budget,
            ),
            Operation::Field => machine.field_in_rule(&args[0], &args[1]),
            Operation::Build(builder) => runtime::build(builder, args, budget),
            Operation::Convert => Ok(args[0].clone()),
            Operation::Order => Ok(Value::Int(args[0].cmp(&args[1]) as i64)),
            _ => Err(Error::new("this operation has no meaning on values")),
        }
    }
}
