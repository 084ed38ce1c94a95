//! Positions as arguments of an unrolled kernel. Each part is one heap, whose size is a leaf of the key, so its
//! options come from its own rules, inlined.

use super::builder::{Builder, Flow, Frame, UNFIT};
use super::collecting::ItemBody;
use super::loops::Order;
use super::symbol::{ONE, Summand, Symbol, ZERO};
use crate::compile::ir::{CompareOp, GameLine};
use crate::game::{InstanceId, KeySpace};
use crate::runtime::Value;
use crate::specialise::kernel::Atom;
use crate::specialise::signature::Slot;

#[derive(Clone)]
pub struct Heap {
    pub instance: InstanceId,
    /// The place of the one argument that varies.
    pub place: usize,
    pub part: Summand,
}

pub type Ordered<'b, 'a> = &'b mut dyn FnMut(&mut Builder<'a>, Vec<Symbol>) -> Flow;

impl Heap {
    pub fn size(&self) -> Atom {
        self.part.args[self.place].as_int().unwrap_or(ZERO)
    }
}

fn sum(parts: Vec<Summand>) -> Symbol {
    if parts.is_empty() { Symbol::int(ZERO) } else { Symbol::Sum(parts) }
}

impl<'a> Builder<'a> {
    pub fn heap(&mut self, part: &Summand) -> Flow<Heap> {
        let signature = self.signature(part).filter(|_| matches!(part.copies, Atom::Const(1..))).ok_or(UNFIT)?;
        let Some((place, Slot::Int, _)) = signature.varying().next() else { return Err(UNFIT) };
        let instance = self.stock.instances.instance(signature);
        let is_line = self.stock.instances.space(instance) == KeySpace::Line;
        is_line.then(|| Heap { instance, place, part: part.clone() }).ok_or(UNFIT)
    }

    /// Runs `body` with each position among the arguments from `first` on in the order of its key: by instance and
    /// size, with equal parts merged. It branches on the sizes whose order isn't known.
    pub fn in_key_order(&mut self, args: Vec<Symbol>, first: usize, body: Ordered<'_, 'a>) -> Flow {
        let Some(place) = (first..args.len()).find(|&place| args[place].is_position()) else { return body(self, args) };
        let parts = self.terms_of(&args[place]).ok_or(UNFIT)?;
        let mut heaps = parts.iter().map(|part| self.heap(part)).collect::<Flow<Vec<_>>>()?;
        // Those of the input come first, since their order takes no branch.
        heaps.sort_by_key(|heap| self.leaf_of(&Symbol::int(heap.size())).is_none());
        self.insert(Vec::new(), 0, &heaps, &mut |this, heaps| {
            let mut args = args.clone();
            args[place] = sum(heaps.into_iter().map(|heap| heap.part).collect());
            this.in_key_order(args, place + 1, body)
        })
    }

    /// The first of `new` goes at `at` or later.
    fn insert(
        &mut self,
        mut sorted: Vec<Heap>,
        at: usize,
        new: &[Heap],
        body: &mut dyn FnMut(&mut Self, Vec<Heap>) -> Flow,
    ) -> Flow {
        self.check_size()?;
        let Some((heap, rest)) = new.split_first() else { return body(self, sorted) };
        let [is_before, is_same] = match sorted.get(at) {
            Some(old) if old.instance == heap.instance => self.size_order(heap.size(), old.size()),
            old => [Atom::Const(old.is_none_or(|old| heap.instance < old.instance).into()), ZERO],
        };
        self.block(|this, whole| {
            this.block(|this, later| {
                let mut sorted = sorted.clone();
                sorted.insert(at, heap.clone());
                this.exit(later, is_before, false)?;
                this.insert(sorted, 0, rest, body).and_then(|()| this.leave(whole))
            })?;
            this.block(|this, later| {
                this.exit(later, is_same, false)?;
                let mut sorted = sorted.clone();
                let (Atom::Const(old), Atom::Const(more)) = (&mut sorted[at].part.copies, heap.part.copies) else {
                    return Err(UNFIT);
                };
                *old = old.checked_add(more).ok_or(UNFIT)?;
                this.insert(sorted, 0, rest, body).and_then(|()| this.leave(whole))
            })?;
            this.insert(std::mem::take(&mut sorted), at + 1, new, body)
        })
    }

    /// Whether one size is less than another, and whether they are equal.
    fn size_order(&mut self, a: Atom, b: Atom) -> [Atom; 2] {
        match self.input.as_ref().map_or(&[][..], |input| &input.ascending) {
            _ if a == b => [ZERO, ONE],
            known if known.contains(&[a, b]) => [ONE, ZERO],
            known if known.contains(&[b, a]) => [ZERO, ZERO],
            _ => [CompareOp::Less, CompareOp::Equal].map(|op| self.test(a, op, b)),
        }
    }

    /// `options(position)`. They are listed once here, for any error that is in them, and again by each loop over them.
    pub fn lazy_options(&mut self, position: &Symbol) -> Flow<Symbol> {
        let parts = if position.is_zero() { Vec::new() } else { self.terms_of(position).ok_or(UNFIT)? };
        for part in &parts {
            self.heap(part).and_then(|_| self.require_to_exist(part))?;
        }
        let has_any = self.cell_from(ZERO);
        self.each_option(&parts, &mut |this, _| {
            this.set(has_any, ONE);
            Ok(())
        })?;
        Ok(Symbol::Options { parts, has_any: self.get(has_any) })
    }

    pub fn each_option(&mut self, parts: &[Summand], body: ItemBody<'_, 'a>) -> Flow {
        for (place, part) in parts.iter().enumerate() {
            let (game, mut others) = (self.machine.program.game(part.game).clone(), parts.to_vec());
            let Atom::Const(copies) = part.copies else { return Err(UNFIT) };
            if game.is_graph() || self.depth > 8 {
                return Err(UNFIT);
            }
            others[place].copies = Atom::Const(copies - 1);
            others.retain(|other| other.copies != ZERO);
            let outer = self.frame.clone();
            let mut offer = |this: &mut Self, position: &Symbol| {
                let new = this.summands(position).filter(|new| new.iter().all(|it| it.copies == ONE)).ok_or(UNFIT)?;
                this.block(|this, dropped| {
                    this.exit_unless_all_exist(&new, dropped)?;
                    this.in_frame(outer.clone(), |this| body(this, sum([&others[..], &new].concat())))
                })
            };
            self.in_frame(Frame::new(&game.locals, part.args.clone()), |this| {
                game.lines().iter().try_for_each(|line| match line {
                    GameLine::Let(binding) => this.bind(binding),
                    GameLine::Move(line) => this
                        .clauses(&line.clauses, Order::Free, &mut |this| this.each_branch(&line.position, &mut offer)),
                })
            })?;
        }
        Ok(())
    }

    /// A position with the same parts as one in the order of its key, whose sizes are 0, 1, 2 and so on.
    pub fn blank_position(&mut self, parts: &[Summand]) -> Flow<Value> {
        let mut terms = Vec::new();
        for (part, size) in parts.iter().zip(0..) {
            let Heap { place, mut part, .. } = self.heap(part)?;
            part.args[place] = Symbol::int(Atom::Const(size));
            let args: Vec<Value> = part.args.iter().map(Symbol::as_const).collect::<Option<_>>().ok_or(UNFIT)?;
            let Atom::Const(copies) = part.copies else { return Err(UNFIT) };
            terms.push((self.machine.part(part.game, &args), copies as u64));
        }
        Value::sum_of(terms).map_err(|_| UNFIT)
    }
}
