//! Questions about the nodes of a kernel.

use super::foreign::{Argument, Foreign, Operation};
use super::kernel::{Atom, BlockId, Kernel, Node, Op, Source, Var};

impl Node {
    /// Calls `visit` on these nodes and on all inside them.
    pub fn walk<'a>(nodes: &'a [Node], visit: &mut impl FnMut(&'a Node)) {
        for node in nodes {
            visit(node);
            if let Node::Block(_, body) | Node::For { body, .. } = node {
                Node::walk(body, visit);
            }
        }
    }

    /// The blocks around these nodes that they may exit from.
    pub fn exits(nodes: &[Node]) -> Vec<BlockId> {
        let (mut inner, mut outer) = (Vec::new(), Vec::new());
        Node::walk(nodes, &mut |node| match node {
            Node::Block(id, _) => inner.push(*id),
            Node::Exit { block, .. } if !inner.contains(block) => outer.push(*block),
            _ => {}
        });
        outer
    }

    /// Adds a node that gives the next of `vars` the result of `op`.
    pub fn define(nodes: &mut Vec<Node>, vars: &mut u32, op: Op) -> Atom {
        let var = Var(*vars);
        *vars += 1;
        nodes.push(Node::Let(var, op));
        Atom::Var(var)
    }

    pub fn defines(&self) -> Option<Var> {
        if let Node::Let(var, _) | Node::For { item: var, .. } = self { Some(*var) } else { None }
    }

    /// Whether these nodes read a cell that they don't set.
    pub fn read_outer_cells(nodes: &[Node]) -> bool {
        let (mut set, mut reads_outer) = (Vec::new(), false);
        Node::walk(nodes, &mut |node| match node {
            Node::Set(cell, _) => set.push(*cell),
            Node::Let(_, Op::Get(cell)) => reads_outer |= !set.contains(cell),
            _ => {}
        });
        reads_outer
    }

    /// The atoms of this node, but not of those inside it.
    pub fn atoms(&self) -> Vec<Atom> {
        match self {
            Node::Let(_, op) => match op {
                Op::Input(_) | Op::InputWords | Op::InputCount | Op::Get(_) | Op::Data(_) => Vec::new(),
                Op::Top | Op::Result(_) => Vec::new(),
                Op::Select(a, b, c) => vec![*a, *b, *c],
                Op::Checked(_, a, b) | Op::Unchecked(_, a, b) | Op::Test(_, a, b) | Op::Within(a, b) => vec![*a, *b],
                Op::Min(a, b) | Op::Max(a, b) | Op::Advance(a, b) | Op::Load(a, b) => vec![*a, *b],
                Op::Allocate(a) | Op::Bit(a) | Op::Popcount(a) | Op::TrailingZeros(a) => vec![*a],
                Op::BitLength(a) | Op::Isqrt(a) => vec![*a],
                Op::Helper(_, args) => args.to_vec(),
                Op::Foreign(_, args) | Op::OnSets(_, args) | Op::Peek(_, args) => args.clone(),
                Op::Key(target) => target.words.clone(),
            },
            Node::Set(_, a) | Node::Require(a) | Node::Exit { condition: a, .. } => vec![*a],
            Node::For { source: Source::Bits(a) | Source::Digits { number: a, .. }, .. } => vec![*a],
            Node::For { source: Source::Range { first: a, last: b, step: c }, .. }
            | Node::Store { address: a, index: b, value: c } => vec![*a, *b, *c],
            Node::EmitStored { address, count } => vec![*address, *count],
            Node::Emit(targets) => targets.iter().flat_map(|target| target.words.iter().copied()).collect(),
            Node::EmitCopies(terms) => {
                terms.iter().flat_map(|(target, copies)| target.words.iter().chain([copies])).copied().collect()
            }
            Node::Return(words) => words.clone(),
            Node::Block(..) | Node::Retain(_) | Node::Cold => Vec::new(),
        }
    }

    /// The nodes without the tests that nothing uses, and the vars that they take from outside.
    pub fn needed(nodes: Vec<Node>) -> (Vec<Node>, Vec<Var>) {
        let (mut kept, mut used, mut defined) = (Vec::new(), Vec::new(), Vec::new());
        for node in nodes.into_iter().rev() {
            if matches!(node, Node::Let(var, Op::Test(..)) if !used.contains(&var)) {
                continue;
            }
            Node::walk(std::slice::from_ref(&node), &mut |node| {
                defined.extend(node.defines());
                used.extend(
                    node.atoms()
                        .into_iter()
                        .filter_map(|atom| if let Atom::Var(var) = atom { Some(var) } else { None }),
                );
            });
            kept.push(node);
        }
        kept.reverse();
        used.retain(|var| !defined.contains(var));
        used.sort_unstable();
        used.dedup();
        (kept, used)
    }
}

impl Kernel {
    /// Whether the keys that it makes go nowhere but into its options, so that no cache or other key can hold one.
    pub fn only_emits_keys(&self) -> bool {
        let has_keys = |arg: &Argument| matches!(arg, Argument::Words(form) if !form.is_plain());
        let may_keep = |call: &Foreign| match call.operation {
            Operation::Grow(None) => false,
            _ => call.callee.is_some() || call.args.iter().any(has_keys),
        };
        let mut is_closed = true;
        Node::walk(&self.body, &mut |node| {
            is_closed &= !matches!(node, Node::Let(_, Op::Foreign(call, _)) if may_keep(call));
        });
        is_closed
    }

    /// Whether its code can run on any thread, since it has no peephole, cache or function of one rulebook.
    pub fn is_portable(&self) -> bool {
        let mut is_portable = self.neighbours.is_empty();
        let mut look = |node: &Node| match node {
            Node::Let(_, Op::Peek(..)) => is_portable = false,
            Node::Let(_, Op::Foreign(call, _)) => {
                use Operation::{Ask, Recall, Remember, Serial};
                is_portable &= call.callee.is_none()
                    && !matches!(call.operation, Ask(..) | Serial { .. } | Recall(_) | Remember(_));
            }
            _ => {}
        };
        [&self.existence, &self.body].into_iter().for_each(|nodes| Node::walk(nodes, &mut look));
        is_portable
    }
}
