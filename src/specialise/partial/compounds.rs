//! Positions as arguments of an unrolled kernel. Each part is a point, whose coordinates are leaves of the key, so its
//! options come from its own rules, inlined.

use super::builder::{Builder, Flow, Frame, UNFIT};
use super::collecting::ItemBody;
use super::loops::Order;
use super::symbol::{ONE, Summand, Symbol, ZERO};
use crate::compile::ir::{CompareOp, GameLine};
use crate::game::{InstanceId, KeySpace};
use crate::runtime::Value;
use crate::specialise::kernel::{Atom, Op};
use crate::specialise::signature::Slot;

/// A part whose key has coordinates.
#[derive(Clone)]
pub struct Piece {
    pub instance: InstanceId,
    /// Those of the arguments that vary.
    pub places: Vec<usize>,
    pub part: Summand,
}

pub type Ordered<'b, 'a> = &'b mut dyn FnMut(&mut Builder<'a>, Vec<Symbol>) -> Flow;

impl Piece {
    pub fn point(&self) -> Vec<Atom> {
        self.places.iter().filter_map(|&place| self.part.args[place].as_int()).collect()
    }
}

fn sum(parts: Vec<Summand>) -> Symbol {
    if parts.is_empty() { Symbol::int(ZERO) } else { Symbol::Sum(parts) }
}

impl<'a> Builder<'a> {
    pub fn piece(&mut self, part: &Summand) -> Flow<Piece> {
        let signature = self.signature(part).filter(|_| matches!(part.copies, Atom::Const(1..))).ok_or(UNFIT)?;
        let places = signature.varying().map(|(place, slot, _)| (*slot == Slot::Int).then_some(place));
        let (places, instance) =
            (places.collect::<Option<_>>().ok_or(UNFIT)?, self.stock.instances.instance(signature));
        let has_axes = self.stock.instances.space(instance) != KeySpace::Scattered;
        has_axes.then(|| Piece { instance, places, part: part.clone() }).ok_or(UNFIT)
    }

    /// Runs `body` with each position among the arguments from `first` on in the order of its key: by instance and
    /// coordinates, with equal parts merged. It branches on the points whose order isn't known.
    pub fn in_key_order(&mut self, args: Vec<Symbol>, first: usize, body: Ordered<'_, 'a>) -> Flow {
        let Some(place) = (first..args.len()).find(|&place| args[place].is_position()) else { return body(self, args) };
        let parts = self.terms_of(&args[place]).ok_or(UNFIT)?;
        let mut pieces = parts.iter().map(|part| self.piece(part)).collect::<Flow<Vec<_>>>()?;
        // Those of the input come first, since their order takes no branch.
        pieces.sort_by_key(|piece| piece.point().into_iter().any(|it| self.leaf_of(&Symbol::int(it)).is_none()));
        self.insert(Vec::new(), 0, &pieces, &mut |this, pieces| {
            let mut args = args.clone();
            args[place] = sum(pieces.into_iter().map(|piece| piece.part).collect());
            this.in_key_order(args, place + 1, body)
        })
    }

    /// The first of `new` goes at `at` or later.
    fn insert(
        &mut self,
        mut sorted: Vec<Piece>,
        at: usize,
        new: &[Piece],
        body: &mut dyn FnMut(&mut Self, Vec<Piece>) -> Flow,
    ) -> Flow {
        self.check_size()?;
        let Some((piece, rest)) = new.split_first() else { return body(self, sorted) };
        let [is_before, is_same] = match sorted.get(at) {
            Some(old) if old.instance == piece.instance => self.point_order([piece.point(), old.point()]),
            old => [Atom::Const(old.is_none_or(|old| piece.instance < old.instance).into()), ZERO],
        };
        self.block(|this, whole| {
            this.block(|this, later| {
                let mut sorted = sorted.clone();
                sorted.insert(at, piece.clone());
                this.exit(later, is_before, false)?;
                this.insert(sorted, 0, rest, body).and_then(|()| this.leave(whole))
            })?;
            this.block(|this, later| {
                this.exit(later, is_same, false)?;
                let mut sorted = sorted.clone();
                let (Atom::Const(old), Atom::Const(more)) = (&mut sorted[at].part.copies, piece.part.copies) else {
                    return Err(UNFIT);
                };
                *old = old.checked_add(more).ok_or(UNFIT)?;
                this.insert(sorted, 0, rest, body).and_then(|()| this.leave(whole))
            })?;
            this.insert(std::mem::take(&mut sorted), at + 1, new, body)
        })
    }

    /// Whether one point comes before another, and whether they are equal.
    fn point_order(&mut self, [a, b]: [Vec<Atom>; 2]) -> [Atom; 2] {
        let known = self.input.as_ref().map_or(&[][..], |input| &input.ascending);
        if let Some(pair) = known.iter().find(|pair| pair.contains(&a) && pair.contains(&b) && a != b) {
            return [Atom::Const((pair[0] == a).into()), ZERO];
        }
        a.into_iter().zip(b).filter(|(a, b)| a != b).rev().fold([ZERO, ONE], |later, (a, b)| {
            let [is_less, is_equal] = [CompareOp::Less, CompareOp::Equal].map(|op| self.test(a, op, b));
            [self.op(Op::Select(is_equal, later[0], is_less)), self.op(Op::Select(is_equal, later[1], ZERO))]
        })
    }

    /// `options(position)`. They are listed once here, for any error that is in them, and again by each loop over them.
    pub fn lazy_options(&mut self, position: &Symbol) -> Flow<Symbol> {
        let parts = if position.is_zero() { Vec::new() } else { self.terms_of(position).ok_or(UNFIT)? };
        for part in &parts {
            self.piece(part).and_then(|_| self.require_to_exist(part))?;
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

    /// A position with the same parts as one in the order of its key, whose coordinates are 0, 1, 2 and so on.
    pub fn blank_position(&mut self, parts: &[Summand]) -> Flow<Value> {
        let mut terms = Vec::new();
        for (part, size) in parts.iter().zip(0..) {
            let Piece { places, mut part, .. } = self.piece(part)?;
            places.into_iter().for_each(|place| part.args[place] = Symbol::int(Atom::Const(size)));
            let args: Vec<Value> = part.args.iter().map(Symbol::as_const).collect::<Option<_>>().ok_or(UNFIT)?;
            let Atom::Const(copies) = part.copies else { return Err(UNFIT) };
            terms.push((self.machine.part(part.game, &args), copies as u64));
        }
        Value::sum_of(terms).map_err(|_| UNFIT)
    }
}
