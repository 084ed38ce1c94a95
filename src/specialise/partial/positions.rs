//! Positions: their sums and copies, and the keys of their parts.

use super::builder::{Builder, Flow, Frame, Purpose, Stop, UNFIT};
use super::collecting::{ItemBody, Plan};
use super::symbol::{Array, ONE, Summand, Symbol, ZERO};
use crate::compile::ir::{BinaryOp, CompareOp};
use crate::game::KeySpace;
use crate::runtime::{Part, Value};
use crate::specialise::data::{Form, Kind, View};
use crate::specialise::foreign::Operation;
use crate::specialise::kernel::{Atom, BlockId, Helper, Op, Target};
use crate::specialise::sets::{Domain, PACKED_BITS, SetOp};
use crate::specialise::signature::{LONGEST_FLAT_LIST, Signature, Slot};

/// Up to so many copies of a part are written out, which lets shapes see them.
const MOST_WRITTEN_COPIES: i64 = 16;
/// A longer constant position is read from its value.
const MOST_SUMMANDS: usize = 32;

pub enum Place {
    Known(Target),
    /// The instance and the key, which the runtime found.
    Found([Atom; 2]),
}

impl<'a> Builder<'a> {
    /// The parts of a position whose games are known, each with its copies.
    pub fn terms_of(&self, position: &Symbol) -> Option<Vec<Summand>> {
        Some(match position {
            Symbol::Sum(summands) => summands.clone(),
            Symbol::Const(value) => {
                let terms = value.terms().ok().filter(|terms| terms.parts.len() <= MOST_SUMMANDS)?;
                let constants = |args: &[Value]| args.iter().cloned().map(Symbol::Const).collect();
                let summand = |(part, copies): (&Part, u64)| Summand {
                    game: part.game.id,
                    args: constants(&part.args),
                    copies: Atom::Const(copies as i64),
                };
                terms.iter().map(summand).collect()
            }
            _ => return None,
        })
    }

    /// The same with a few copies written out.
    pub fn summands(&mut self, position: &Symbol) -> Option<Vec<Summand>> {
        let summands = self.terms_of(position)?;
        let written = |summand: Summand| match summand.copies {
            Atom::Const(copies @ ..=MOST_WRITTEN_COPIES) => vec![Summand { copies: ONE, ..summand }; copies as usize],
            _ => vec![summand],
        };
        Some(summands.into_iter().flat_map(written).collect())
    }

    pub fn add_positions(&mut self, terms: &[Symbol]) -> Flow<Symbol> {
        match terms.iter().map(|term| self.summands(term)).collect::<Option<Vec<_>>>().map(|all| all.concat()) {
            Some(summands) if summands.len() <= MOST_SUMMANDS => Ok(Symbol::Sum(summands)),
            _ => self.stored(terms).map(Symbol::Array),
        }
    }

    pub fn copies_of(&mut self, position: &Symbol, times: Atom) -> Flow<Symbol> {
        let multiply = |this: &mut Self, copies| this.op(Op::Checked(BinaryOp::Multiply, copies, times));
        if let Symbol::Sum(summands) = position {
            return Ok(Symbol::Sum(
                summands.iter().map(|it| Summand { copies: multiply(self, it.copies), ..it.clone() }).collect(),
            ));
        }
        self.kernel.has_copies = true;
        let (terms, is_some) = (self.stored(std::slice::from_ref(position))?, self.op(Op::Min(times, ONE)));
        let count = self.index_op(BinaryOp::Multiply, terms.count, is_some);
        let multiplied = self.tabulate((Kind::Position, &terms.row, count), |this, index| {
            let term = this.load(&terms.row, terms.address, index)?;
            let words = this.words_of(&term, &terms.row)?;
            Ok(Symbol::Tuple([words[0], words[1], multiply(this, words[2])].map(Symbol::int).to_vec()))
        });
        multiplied.map(Symbol::Array)
    }

    /// The terms of the sum of some positions, in memory.
    pub fn stored(&mut self, positions: &[Symbol]) -> Flow<Array> {
        let (mut bound, mut pieces) = (ZERO, Vec::new());
        for position in positions {
            let (piece, count) = match self.summands(position) {
                Some(summands) => (position.clone(), Atom::Const(summands.len() as i64)),
                None => self.terms(position).map(|terms| (Symbol::Array(terms.clone()), terms.count))?,
            };
            bound = self.index_op(BinaryOp::Add, bound, count);
            pieces.push(piece);
        }
        match &pieces[..] {
            [Symbol::Array(only)] => Ok(only.clone()),
            _ => self.collect(Plan::new(Kind::Position, Some(bound)), &mut |this, push| {
                pieces.iter().try_for_each(|piece| this.each_term(piece, push))
            }),
        }
    }

    /// The terms of a position whose games aren't known.
    fn terms(&mut self, position: &Symbol) -> Flow<Array> {
        self.kernel.has_copies |= !matches!(position, Symbol::Array(_));
        match position {
            Symbol::Array(terms @ Array { kind: Kind::Position, .. }) => Ok(terms.clone()),
            _ => {
                let words = self.foreign_words(Operation::Convert, std::slice::from_ref(position), Form::position())?;
                Ok(Array { kind: Kind::Position, row: Form::position().row(), address: words[0], count: words[1] })
            }
        }
    }

    pub fn each_term(&mut self, position: &Symbol, body: ItemBody<'_, 'a>) -> Flow {
        let Some(summands) = self.summands(position) else {
            return self.terms(position).and_then(|terms| self.each_row(&terms, body));
        };
        summands.iter().try_for_each(|part| {
            self.kernel.has_copies |= part.copies != ONE;
            self.block(|this, none| {
                this.exit_when(none, part.copies, CompareOp::Equal, ZERO)?;
                let place = this.locate(part)?;
                let [instance, key] = this.instance_and_key(&place);
                let complement = this.index_op(BinaryOp::Subtract, Atom::Const(-1), instance);
                let marked = this.cell_from(complement);
                this.block(|this, missing| {
                    this.exit_unless_exists(part, missing).map(|()| this.set(marked, instance))
                })?;
                let marked = this.get(marked);
                body(this, Symbol::Tuple([marked, key, part.copies].map(Symbol::int).to_vec()))
            })
        })
    }

    pub fn exit_unless_exists(&mut self, part: &Summand, block: BlockId) -> Flow {
        let game = self.machine.program.game(part.game).clone();
        let Some(condition) = game.condition() else { return Ok(()) };
        self.in_frame(Frame::new(&game.locals, part.args.clone()), |this| this.exit_if(condition, false, block))
    }

    pub fn exit_unless_all_exist(&mut self, parts: &[Summand], dropped: BlockId) -> Flow {
        // The VM tries the `where` of every part, so an error in a later one must not be skipped.
        for (index, part) in parts.iter().enumerate() {
            if index + 1 == parts.len() {
                self.exit_unless_exists(part, dropped)?;
                break;
            }
            self.block(|this, passed| {
                this.block(|this, failed| this.exit_unless_exists(part, failed).and_then(|()| this.leave(passed)))?;
                for later in &parts[index + 1..] {
                    this.block(|this, either| this.exit_unless_exists(later, either))?;
                }
                this.leave(dropped)
            })?;
        }
        Ok(())
    }

    pub fn require_to_exist(&mut self, part: &Summand) -> Flow {
        self.block(|this, exists| {
            this.block(|this, missing| this.exit_unless_exists(part, missing).and_then(|()| this.leave(exists)))?;
            this.bail()
        })
    }

    pub fn instance_and_key(&mut self, place: &Place) -> [Atom; 2] {
        match place {
            Place::Known(target) => [Atom::Const(target.instance.0.into()), self.op(Op::Key(target.clone()))],
            Place::Found(words) => *words,
        }
    }

    /// The signature of a part, if it follows from the forms of the arguments and needs no call of the runtime.
    pub fn signature(&mut self, part: &Summand) -> Option<Signature> {
        let fixed = self.machine.program.game(part.game).fixed.clone();
        let slot = |(is_fixed, arg): (bool, &Symbol)| match (arg.as_const(), self.form(arg)) {
            (None, Form::Int) if self.purpose == Purpose::Proof => Some(Slot::Int),
            (value, _) if is_fixed => value.map(Slot::Fixed),
            (_, Form::Int) => Some(Slot::Int),
            (_, Form::Bool) => Some(Slot::Bool),
            _ if !self.may_guess() => None,
            (_, Form::Bits(domain)) => (self.setting.domain == Some(domain)).then_some(Slot::Set),
            (Some(set @ Value::Set(_)), _) => View::from(&set).bits(self.setting.domain.as_ref()?).map(|_| Slot::Set),
            (Some(value), _) => Some(Slot::of_varying(View::from(&value))).filter(|slot| *slot != Slot::Set),
            (_, form) => match (form.kind()?, form.row()) {
                (Kind::List, Form::Int | Form::Never) => Some(Slot::Ints),
                (Kind::Text | Kind::Map, _) => Some(Slot::Other),
                (Kind::List, _) if matches!(form, Form::Tuple(items) if items.iter().any(Form::is_no_integer)) => {
                    Some(Slot::Other)
                }
                (Kind::List, row)
                    if row.is_no_integer() && (self.filled.contains(arg) || matches!(arg, Symbol::Tuple(_))) =>
                {
                    Some(Slot::Other)
                }
                (Kind::Position, _) if matches!(arg, Symbol::Sum(parts) if parts.iter().any(|it| matches!(it.copies, Atom::Const(1..)))) => {
                    Some(Slot::Other)
                }
                (Kind::Position, _) if self.filled.contains(arg) => Some(Slot::Other),
                _ => None,
            },
        };
        let signature =
            Signature { game: part.game, slots: fixed.into_iter().zip(&part.args).map(slot).collect::<Option<_>>()? };
        let instance = self.stock.instances.instance(signature.clone());
        let domain = self.setting.domain.as_ref().filter(|_| signature.slots.contains(&Slot::Set));
        domain.is_none_or(|domain| self.stock.instances.share_domain(instance, domain)).then_some(signature)
    }

    pub fn locate(&mut self, part: &Summand) -> Flow<Place> {
        let own = |arg: &Symbol| if let Symbol::Bits(domain, _) = arg { Some(domain.clone()) } else { None };
        // A script has no domain but that of the sets in hand.
        if let (None, Some(domain)) =
            (&self.setting.domain, part.args.iter().find_map(own).filter(|_| self.setting.may_ask))
        {
            self.setting.domain = Some(domain);
            let place = self.locate(part);
            self.setting.domain = None;
            return place;
        }
        let Some(signature) = self.signature(part) else {
            if self.input.is_some() {
                return Err(UNFIT);
            }
            let words = self.foreign_words(Operation::Part(part.game), &part.args, Form::Tuple(vec![Form::Int; 2]))?;
            return Ok(Place::Found([words[0], words[1]]));
        };
        let instance = self.stock.instances.instance(signature.clone());
        let space = self.stock.instances.space(instance);
        if space != KeySpace::Scattered {
            let word = |(place, slot, _): (usize, &Slot, _)| match slot {
                Slot::Int => self.integer(&part.args[place]),
                _ => self.truth(&part.args[place]),
            };
            return Ok(Place::Known(Target {
                instance,
                space,
                words: signature.varying().map(word).collect::<Flow<_>>()?,
            }));
        }
        let known = |key| Place::Known(Target { instance, space, words: vec![key] });
        if self.input.is_some() {
            return self.packed_key(instance, &signature, part).map(known);
        } else if signature.is_nested() {
            let arg = |(place, slot, _): (usize, &Slot, _)| match (slot, &part.args[place], self.setting.domain.clone())
            {
                (Slot::Set, set, Some(domain)) => self.converted(set, &Form::Bits(domain)),
                (Slot::Ints, list, _) => self.require_flat(list).map(|_| list.clone()),
                (_, arg, _) => Ok(arg.clone()),
            };
            let args = signature.varying().map(arg).collect::<Flow<Vec<_>>>()?;
            let are_positions = args.iter().all(|arg| arg.is_position() && !matches!(arg, Symbol::Const(_)));
            return Ok(known(self.foreign_words(Operation::Key { instance, are_positions }, &args, Form::Int)?[0]));
        }
        let by_a_helper = |this: &mut Self| {
            let words = this.varying_words(&signature, &part.args)?;
            this.require_that(words.count, CompareOp::LessOrEqual, Atom::Const(LONGEST_FLAT_LIST as i64))?;
            let helper = if signature.is_lone_set() { Helper::SetKey } else { Helper::PackedKey };
            Ok(this.op(Op::Helper(helper, [Atom::Const(i64::from(instance.0)), words.address, words.count])))
        };
        let lone_set =
            signature.varying().next().filter(|_| signature.is_lone_set()).map(|(place, ..)| &part.args[place]);
        let Some(&Symbol::Bits(_, [low, high, _])) =
            lone_set.filter(|_| self.setting.domain.as_deref() != Some(&Domain::Board))
        else {
            return by_a_helper(self).map(known);
        };
        let key = self.cell_from(low);
        self.block(|this, packs| {
            let above = this.index_op(BinaryOp::ShiftRight, low, Atom::Const(PACKED_BITS.into()));
            let above = this.index_op(BinaryOp::BitOr, above, high);
            this.exit_when(packs, above, CompareOp::Equal, ZERO)?;
            by_a_helper(this).map(|interned| this.set(key, interned))
        })?;
        Ok(known(self.get(key)))
    }

    /// Gives the length of a list, which is short enough for [`Slot::Ints`].
    fn require_flat(&mut self, list: &Symbol) -> Flow<Atom> {
        let count = self.length(list)?;
        self.require_that(count, CompareOp::LessOrEqual, Atom::Const(LONGEST_FLAT_LIST as i64)).map(|()| count)
    }

    /// The varying arguments in memory, as the instances lay them out.
    fn varying_words(&mut self, signature: &Signature, args: &[Symbol]) -> Flow<Array> {
        let mut pieces = Vec::new();
        for (place, slot, is_last) in signature.varying() {
            let words = match slot {
                Slot::Ints => {
                    let count = self.require_flat(&args[place])?;
                    pieces.extend((!is_last).then(|| Symbol::Tuple(vec![Symbol::int(count)])));
                    pieces.push(args[place].clone());
                    continue;
                }
                Slot::Set => {
                    let domain = self.setting.domain.clone().ok_or(Stop::Abort(None))?;
                    let set = self.as_bits(&domain, &args[place])?;
                    // A lone set is tightened as its key is made.
                    if signature.is_lone_set() {
                        set.to_vec()
                    } else {
                        self.set_op(SetOp::Tighten, set.to_vec()).to_vec()
                    }
                }
                Slot::Bool => vec![self.truth(&args[place])?],
                _ => vec![self.integer(&args[place])?],
            };
            pieces.push(Symbol::Tuple(words.into_iter().map(Symbol::int).collect()));
        }
        let all = if let [only] = &pieces[..] { only.clone() } else { self.joined(Kind::List, &pieces)? };
        self.array(&all)
    }
}
