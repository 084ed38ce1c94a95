//! Appends nodes to a kernel, folding what is constant.

use std::sync::Arc;

use foldhash::HashMap;

use super::bounds::Bounds;
use super::symbol::{ONE, Symbol, ZERO};
use crate::compile::Locals;
use crate::compile::ir::{BinaryOp, CompareOp};
use crate::diagnostic::{Error, Result};
use crate::runtime::{Machine, Value, operators};
use crate::specialise::data::{Form, Table};
use crate::specialise::functions::{Functions, Setting};
use crate::specialise::instances::Instances;
use crate::specialise::kernel::{Atom, BlockId, Cell, Kernel, Node, Op, Source, Var};
use crate::specialise::packing::Packing;
use crate::specialise::sets::Domain;

/// Code that unrolls and inlines to more than this is built again without, and then left to the VM.
const MOST_VARS: u32 = 8_000;
const MOST_STEPS: u32 = 200_000;

/// Why the code that was being built has no continuation.
pub enum Stop {
    /// Control never gets here.
    Dead,
    /// It is a mistake, or something that only the VM does, so the kernel bails here.
    Gap(String),
    /// Give up on the whole kernel, for now if the error is a pause.
    Abort(Option<Error>),
}

pub type Flow<T = ()> = Result<T, Stop>;

/// For what an unrolled kernel can't do. The general one goes on.
pub const UNFIT: Stop = Stop::Abort(None);

pub fn gap<T>(what: &str) -> Flow<T> {
    Err(Stop::Gap(what.to_owned()))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Options,
    /// The kernel emits the empty position for every move, to count the moves without working them out.
    Count,
    /// The kernel is not run but read. A fixed argument that isn't constant is a coordinate, and `Misere(g)` is emitted
    /// as the parts of `g` and then one of no instance.
    Proof,
}

/// A constant, and its table if the form holds it.
type Tabled = (Value, Option<Arc<Table>>);

/// What all kernels share.
#[derive(Default)]
pub struct Stock {
    pub instances: Instances,
    pub functions: Functions,
    /// These two are by the words of a large constant, which they keep alive.
    pub(super) forms: HashMap<[i64; 2], (Value, Form)>,
    pub(super) tables: HashMap<([i64; 2], Form), Tabled>,
}

/// The locals of a game, or of a function that is being inlined.
#[derive(Clone, Default)]
pub struct Frame {
    pub names: Arc<Locals>,
    pub locals: Vec<Option<Symbol>>,
}

/// The input of an unrolled kernel.
pub struct PackedInput {
    pub key: Atom,
    pub packing: Packing,
    /// By their codes.
    pub letters: Vec<char>,
    /// For each var that is an integer, boolean or letter of the arguments: the number of its leaf, and that leaf.
    pub leaves: HashMap<Var, (u32, Atom)>,
    /// The coordinates of pairs of parts of which the first is known to be less.
    pub ascending: Vec<[Vec<Atom>; 2]>,
}

pub struct Builder<'a> {
    pub machine: &'a mut Machine,
    pub stock: &'a mut Stock,
    pub setting: Setting,
    pub purpose: Purpose,
    /// Whether it spends code on speed, by unrolling and inlining.
    pub is_lavish: bool,
    pub kernel: Kernel,
    pub nodes: Vec<Node>,
    pub frame: Frame,
    /// How many calls are being inlined, and how many loops are open.
    pub depth: u32,
    pub loops: usize,
    /// How many expressions have been looked at, also in drafts and in the kernels of functions.
    pub steps: u32,
    /// The arguments that tell one position from another, if some aren't integers.
    pub varying: Vec<Symbol>,
    /// Arrays that are known not to be empty here.
    pub filled: Vec<Symbol>,
    /// The members that came out of a set of bits, with their places in it.
    pub places: Vec<(Symbol, Arc<Domain>, Atom)>,
    /// For the kernel of a function: its number, and the serial number of each argument.
    pub serials: Option<(usize, Vec<(Symbol, Atom)>)>,
    pub bounds: Bounds,
    /// It is set if the lengths of all the arguments are known, and then every loop over them is unrolled.
    pub input: Option<PackedInput>,
    /// The blocks that some exit leads out of.
    exited: Vec<BlockId>,
}

/// Nodes that have been built apart, and may still be thrown away.
pub struct Draft {
    pub nodes: Vec<Node>,
    ends: bool,
    vars: u32,
    places: usize,
}

impl Stock {
    pub fn forget_constants(&mut self) {
        (self.forms, self.tables) = Default::default();
    }
}

impl Frame {
    pub fn new(names: &Locals, args: Vec<Symbol>) -> Frame {
        let mut locals: Vec<_> = args.into_iter().map(Some).collect();
        locals.resize(names.len(), None);
        Frame { names: Arc::new(names.clone()), locals }
    }
}

/// Builds a kernel, and again with less code if that is too long. `None` means that it still is.
pub fn build<T>(
    machine: &mut Machine,
    stock: &mut Stock,
    setting: &Setting,
    mut fill: impl FnMut(&mut Builder) -> Flow<T>,
) -> Result<Option<(Kernel, T)>> {
    for is_lavish in [true, false] {
        let mut builder = Builder::new(machine, stock, setting.clone());
        builder.is_lavish = is_lavish;
        match fill(&mut builder) {
            Ok(built) => return Ok(Some((builder.kernel, built))),
            Err(Stop::Abort(Some(error))) => return Err(error),
            Err(_) => {}
        }
    }
    Ok(None)
}

impl<'a> Builder<'a> {
    pub fn new(machine: &'a mut Machine, stock: &'a mut Stock, setting: Setting) -> Builder<'a> {
        let (nodes, frame, depth, loops, steps, varying, filled, places, serials, exited) = Default::default();
        let (kernel, purpose, is_lavish) = (Kernel { blocks: 1, ..Kernel::default() }, Purpose::Options, true);
        Builder {
            machine,
            stock,
            setting,
            purpose,
            is_lavish,
            kernel,
            nodes,
            frame,
            depth,
            loops,
            steps,
            varying,
            filled,
            places,
            serials,
            bounds: Bounds::default(),
            input: None,
            exited,
        }
    }

    /// Called for each expression, so that neither the kernel nor the time to build it can blow up.
    pub fn check_size(&mut self) -> Flow {
        self.steps += 1;
        if self.kernel.vars > MOST_VARS || self.steps > MOST_STEPS { Err(Stop::Abort(None)) } else { Ok(()) }
    }

    /// Whether it may take a value for what it most likely is, and bail if it isn't.
    pub fn may_guess(&self) -> bool {
        !self.setting.is_cautious
    }

    pub fn var(&mut self) -> Var {
        self.kernel.vars += 1;
        Var(self.kernel.vars - 1)
    }

    pub fn cell(&mut self) -> Cell {
        self.kernel.cells += 1;
        Cell(self.kernel.cells - 1)
    }

    pub fn cell_from(&mut self, initial: Atom) -> Cell {
        let cell = self.cell();
        self.set(cell, initial);
        cell
    }

    pub fn set(&mut self, cell: Cell, word: Atom) {
        self.nodes.push(Node::Set(cell, word));
    }

    pub fn get(&mut self, cell: Cell) -> Atom {
        self.op(Op::Get(cell))
    }

    pub fn block_id(&mut self) -> BlockId {
        self.kernel.blocks += 1;
        BlockId(self.kernel.blocks - 1)
    }

    pub fn op(&mut self, op: Op) -> Atom {
        let folded = match op {
            Op::Checked(op, Atom::Const(a), Atom::Const(b)) | Op::Unchecked(op, Atom::Const(a), Atom::Const(b)) => {
                operators::integer(op, a, b).map(Atom::Const)
            }
            Op::Checked(op, a, b) | Op::Unchecked(op, a, b) => match (op, a, b) {
                (BinaryOp::Add | BinaryOp::Subtract, same, ZERO) | (BinaryOp::Add, ZERO, same) => Some(same),
                (BinaryOp::Multiply | BinaryOp::Divide, same, ONE) | (BinaryOp::Multiply, ONE, same) => Some(same),
                (BinaryOp::Multiply | BinaryOp::BitAnd, _, ZERO) | (BinaryOp::Multiply | BinaryOp::BitAnd, ZERO, _) => {
                    Some(ZERO)
                }
                (BinaryOp::BitOr | BinaryOp::Xor, same, ZERO) | (BinaryOp::BitOr | BinaryOp::Xor, ZERO, same) => {
                    Some(same)
                }
                _ => None,
            },
            Op::Test(op, Atom::Const(a), Atom::Const(b)) => {
                Some(Atom::Const(i64::from(operators::compare_integers(op, a, b))))
            }
            Op::Within(Atom::Const(a), Atom::Const(b)) => Some(Atom::Const(i64::from((0..b).contains(&a)))),
            Op::Min(Atom::Const(a), Atom::Const(b)) => Some(Atom::Const(a.min(b))),
            Op::Max(Atom::Const(a), Atom::Const(b)) => Some(Atom::Const(a.max(b))),
            Op::Select(Atom::Const(condition), a, b) => Some(if condition != 0 { a } else { b }),
            Op::Select(_, a, b) if a == b => Some(a),
            Op::Advance(address, ZERO) => Some(address),
            _ => None,
        };
        folded.unwrap_or_else(|| {
            let var = self.var();
            self.bounds.infer(var, &op);
            self.nodes.push(Node::Let(var, op));
            Atom::Var(var)
        })
    }

    pub fn index_op(&mut self, op: BinaryOp, a: Atom, b: Atom) -> Atom {
        self.op(Op::Unchecked(op, a, b))
    }

    pub fn test(&mut self, a: Atom, op: CompareOp, b: Atom) -> Atom {
        self.op(Op::Test(op, a, b))
    }

    pub fn require(&mut self, condition: Atom) -> Flow {
        if condition != ONE {
            self.nodes.push(Node::Require(condition));
        }
        if condition == ZERO { Err(Stop::Dead) } else { Ok(()) }
    }

    pub fn require_that(&mut self, a: Atom, op: CompareOp, b: Atom) -> Flow {
        let holds = self.test(a, op, b);
        self.require(holds)
    }

    pub fn bail<T>(&mut self) -> Flow<T> {
        self.require(ZERO).and(Err(Stop::Dead))
    }

    /// Leaves `block` if `condition` is `when`.
    pub fn exit(&mut self, block: BlockId, condition: Atom, when: bool) -> Flow {
        if condition == Atom::Const(i64::from(!when)) {
            return Ok(());
        }
        self.exited.push(block);
        self.nodes.push(Node::Exit { block, condition, when });
        if matches!(condition, Atom::Const(_)) { Err(Stop::Dead) } else { Ok(()) }
    }

    pub fn exit_when(&mut self, block: BlockId, a: Atom, op: CompareOp, b: Atom) -> Flow {
        let holds = self.test(a, op, b);
        self.exit(block, holds, true)
    }

    pub fn leave<T>(&mut self, block: BlockId) -> Flow<T> {
        self.exit(block, ONE, true).and(Err(Stop::Dead))
    }

    pub fn is_exited(&self, block: BlockId) -> bool {
        self.exited.iter().rev().any(|&exited| exited == block)
    }

    /// Builds nodes apart from the current ones. There is no result if control never reaches their end.
    pub fn apart<T>(&mut self, nodes: &mut Vec<Node>, build: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<Option<T>> {
        std::mem::swap(&mut self.nodes, nodes);
        let result = build(self);
        std::mem::swap(&mut self.nodes, nodes);
        match result {
            Ok(value) => Ok(Some(value)),
            Err(Stop::Dead) => Ok(None),
            Err(Stop::Gap(what)) => {
                self.kernel.gap.get_or_insert(what);
                nodes.push(Node::Require(ZERO));
                Ok(None)
            }
            Err(abort) => Err(abort),
        }
    }

    /// For code whose start depends on what turns up in it, such as the form of a list's items.
    pub fn draft(&mut self, build: impl FnOnce(&mut Self) -> Flow) -> Flow<Draft> {
        let (mut nodes, vars, places) = (Vec::new(), self.kernel.vars, self.places.len());
        let ends = self.apart(&mut nodes, build)?.is_some();
        Ok(Draft { nodes, ends, vars, places })
    }

    pub fn discard(&mut self, draft: Draft) {
        self.kernel.vars = draft.vars;
        self.places.truncate(draft.places);
        self.bounds.forget_from(Var(draft.vars));
    }

    pub fn adopt(&mut self, mut draft: Draft) -> Flow {
        self.nodes.append(&mut draft.nodes);
        if draft.ends { Ok(()) } else { Err(Stop::Dead) }
    }

    pub fn block(&mut self, build: impl FnOnce(&mut Self, BlockId) -> Flow) -> Flow {
        let block = self.block_id();
        let draft = self.draft(|this| build(this, block))?;
        if self.is_exited(block) {
            self.enclose(block, draft.nodes);
            return Ok(());
        }
        self.adopt(draft)
    }

    /// Unrolling settles most conditions. A block that is then only left at its end is none.
    pub fn enclose(&mut self, block: BlockId, mut nodes: Vec<Node>) {
        match &nodes[..] {
            [before @ .., Node::Exit { block: left, condition: Atom::Const(_), .. }]
                if self.input.is_some() && *left == block && !Node::exits(before).contains(&block) =>
            {
                nodes.pop();
                self.nodes.append(&mut nodes);
            }
            _ => self.nodes.push(Node::Block(block, nodes)),
        }
    }

    pub fn repeat(&mut self, source: Source, build: impl FnOnce(&mut Self, Atom) -> Flow) -> Flow {
        let (item, mut body) = (self.var(), Vec::new());
        if let Source::Range { first, last, step: ONE } = source {
            self.bounds.note(Atom::Var(item), *self.bounds.of(first).start()..=*self.bounds.of(last).end());
        }
        self.loops += 1;
        let built = self.apart(&mut body, |this| build(this, Atom::Var(item)));
        self.loops -= 1;
        built.map(|_| self.nodes.push(Node::For { item, source, body }))
    }

    /// Runs `build` for each index below `count`.
    pub fn count_up(&mut self, count: Atom, build: impl FnOnce(&mut Self, Atom) -> Flow) -> Flow {
        let last = self.index_op(BinaryOp::Subtract, count, ONE);
        self.repeat(Source::Range { first: ZERO, last, step: ONE }, build)
    }

    /// Makes words of this form outlive the loops that were opened since there were `loops`.
    pub fn retain(&mut self, form: &Form, loops: usize) {
        self.nodes.extend((form.has_addresses() && self.loops > loops).then(|| Node::Retain(self.loops - loops)));
    }

    pub fn in_frame<T>(&mut self, frame: Frame, build: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        let outer = std::mem::replace(&mut self.frame, frame);
        self.depth += 1;
        let result = build(self);
        self.depth -= 1;
        self.frame = outer;
        result
    }
}
