//! A game's parameters, and its moves.

use std::sync::Arc;

use super::builder::{Builder, Flow, Frame, Purpose, Stock, Stop, build};
use super::loops::Order;
use super::positions::Place;
use super::symbol::{Array, ONE, Summand, Symbol, ZERO};
use crate::compile::ir::{BinaryOp, Callable, CompareOp, Expr, ExprKind, GameLine};
use crate::diagnostic::Result;
use crate::game::{InstanceId, KeySpace};
use crate::runtime::{Machine, Value};
use crate::specialise::data::{Form, Kind};
use crate::specialise::foreign::{Argument, Peephole};
use crate::specialise::functions::Setting;
use crate::specialise::kernel::{Atom, Kernel, Node, Op, Target};
use crate::specialise::sets::Domain;
use crate::specialise::signature::{Signature, Slot};

pub struct Request<'a> {
    pub instance: InstanceId,
    /// Those of the varying arguments, if the instance is nested.
    pub forms: &'a [Form],
    pub is_cautious: bool,
    pub purpose: Purpose,
}

/// The kernel of an instance, or else what stands in the way of one.
pub fn specialise(machine: &mut Machine, stock: &mut Stock, request: Request) -> Result<Result<Kernel, &'static str>> {
    let Request { instance, forms, is_cautious, purpose } = request;
    let (signature, space) = (stock.instances.signature(instance).clone(), stock.instances.space(instance));
    let game = machine.program.game(signature.game).clone();
    if game.is_graph() {
        return Ok(Err("it is a `graph`, given edge by edge"));
    } else if signature.slots.contains(&Slot::Set) && stock.instances.domain(instance).is_none() {
        stock.instances.share_domain(instance, &Domain::Naturals.into());
    }
    let domain = stock.instances.domain(instance).cloned();
    let setting = Setting { domain: domain.clone().filter(|_| !is_cautious), is_cautious, may_ask: false };
    let built = build(machine, stock, &setting, |this| {
        let (mut existence, mut body) = (Vec::new(), Vec::new());
        let parameters = |this: &mut Builder| this.parameters(&signature, space, forms, domain.clone().map(Form::Bits));
        this.purpose = purpose;
        this.apart(&mut body, |this| {
            let args = parameters(this)?;
            if space == KeySpace::Scattered {
                this.varying = signature.varying().map(|(place, ..)| args[place].clone()).collect();
            }
            this.frame = Frame::new(&game.locals, args);
            game.lines().iter().try_for_each(|line| this.line(line))
        })?;
        if space != KeySpace::Scattered {
            this.apart(&mut existence, |this| {
                let part = Summand { game: signature.game, args: parameters(this)?, copies: ONE };
                this.exit_unless_exists(&part, Kernel::MISSING)
            })?;
        }
        Ok((existence, body))
    })?;
    let whole = |(kernel, (existence, body)): (_, (_, Vec<Node>))| Kernel {
        neighbours: neighbours(instance, space, &body),
        existence,
        body,
        inputs: forms.to_vec(),
        ..kernel
    };
    Ok(built.map(whole).ok_or("the rules are too long"))
}

fn neighbours(own: InstanceId, space: KeySpace, body: &[Node]) -> Vec<(InstanceId, Arc<Peephole>)> {
    let (mut instances, mut are_points) = (vec![own], space != KeySpace::Scattered);
    Node::walk(body, &mut |node| match node {
        Node::Emit(targets) => {
            are_points &= targets.len() <= 1 && targets.iter().all(|target| target.space != KeySpace::Scattered);
            instances.extend(targets.iter().map(|target| target.instance));
        }
        Node::EmitCopies(_) | Node::EmitStored { .. } => are_points = false,
        _ => {}
    });
    instances.sort_unstable();
    instances.dedup();
    instances.into_iter().filter(|_| are_points).map(|instance| (instance, Arc::default())).collect()
}

/// The instance whose heap `n` is `family(n)` for every integer, if there is one.
pub fn family_instance(machine: &mut Machine, stock: &mut Stock, family: &Value) -> Result<Option<InstanceId>> {
    let mut builder = Builder::new(machine, stock, Setting::default());
    let heap = Atom::Var(builder.var());
    let found =
        builder.apply(&Symbol::Const(family.clone()), vec![Some(Symbol::int(heap))]).and_then(|position| match builder
            .summands(&position)
            .as_deref()
        {
            Some([only]) if only.copies == ONE => builder.locate(only),
            _ => Err(Stop::Dead),
        });
    match found {
        Err(Stop::Abort(Some(error))) => Err(error),
        Ok(Place::Known(only)) if only.words == [heap] && builder.nodes.is_empty() => Ok(Some(only.instance)),
        _ => Ok(None),
    }
}

impl Builder<'_> {
    fn parameters(
        &mut self,
        signature: &Signature,
        space: KeySpace,
        forms: &[Form],
        set: Option<Form>,
    ) -> Flow<Vec<Symbol>> {
        let form = |slot: &Slot| match slot {
            Slot::Set => set.clone().unwrap_or(Form::Never),
            Slot::Bool => Form::Bool,
            _ => Form::Int,
        };
        let varying: Vec<Symbol> = if space != KeySpace::Scattered {
            signature
                .varying()
                .enumerate()
                .map(|(axis, (_, slot, _))| Symbol::Word(form(slot), self.op(Op::Input(axis))))
                .collect()
        } else if !forms.is_empty() {
            self.kernel.has_copies = true;
            self.arguments(&forms.iter().cloned().map(Argument::Words).collect::<Vec<_>>(), 0)?
        } else {
            let (words, total, mut used) = (self.op(Op::InputWords), self.op(Op::InputCount), ZERO);
            let read = |(_, slot, is_last): (usize, &Slot, bool)| {
                let address = self.op(Op::Advance(words, used));
                if *slot != Slot::Ints {
                    used = self.index_op(BinaryOp::Add, used, Atom::Const(form(slot).width() as i64));
                    return self.load(&form(slot), address, ZERO);
                }
                let count = if is_last {
                    self.index_op(BinaryOp::Subtract, total, used)
                } else {
                    self.op(Op::Load(address, ZERO))
                };
                let (address, end) = (
                    self.op(Op::Advance(address, Atom::Const((!is_last).into()))),
                    self.index_op(BinaryOp::Add, used, count),
                );
                used = self.index_op(BinaryOp::Add, end, ONE);
                Ok(Symbol::Array(Array { kind: Kind::List, row: Form::Int, address, count }))
            };
            signature.varying().map(read).collect::<Flow<_>>()?
        };
        let mut varying = varying.into_iter();
        let arg = |slot: &Slot| match (
            slot,
            if let Slot::Fixed(value) = slot { Some(Symbol::Const(value.clone())) } else { varying.next() },
        ) {
            (Slot::Set | Slot::LongSet, Some(set)) if !self.may_guess() => self.array(&set).map(Symbol::Array),
            (_, arg) => arg.ok_or(Stop::Abort(None)),
        };
        signature.slots.iter().map(arg).collect()
    }

    pub fn line(&mut self, line: &GameLine) -> Flow {
        let line = match line {
            GameLine::Let(binding) => return self.bind(binding),
            GameLine::Move(line) => line,
        };
        // Each line keeps a block of its own, so that shapes can be found line by line.
        let (block, mut nodes) = (self.block_id(), Vec::new());
        let ends = self.apart(&mut nodes, |this| {
            this.clauses(&line.clauses, Order::Free, &mut |this| this.emit(&line.position))
        })?;
        self.nodes.push(Node::Block(block, nodes));
        ends.ok_or(Stop::Dead)
    }

    pub fn emit(&mut self, position: &Expr) -> Flow {
        match self.purpose {
            Purpose::Count => self.emit_parts(&[], false),
            _ => self.each_branch(position, &mut Self::emit_position),
        }
    }

    /// Runs `body` in each branch of an expression, so that the parts of its value stay known.
    pub fn each_branch(&mut self, position: &Expr, body: &mut dyn FnMut(&mut Self, &Symbol) -> Flow) -> Flow {
        self.check_size()?;
        match &position.kind {
            ExprKind::If { condition, then, otherwise } => self.block(|this, whole| {
                this.block(|this, first| {
                    this.exit_if(condition, false, first)?;
                    this.each_branch(then, body)?;
                    this.leave(whole)
                })?;
                this.each_branch(otherwise, body)
            }),
            ExprKind::Let(lets, result) => {
                lets.iter().try_for_each(|binding| self.bind(binding))?;
                self.each_branch(result, body)
            }
            ExprKind::Call(Callable::Function(id), args) if self.can_inline(*id) => {
                let args = self.values(args)?;
                self.inline(*id, args, |this, result| this.each_branch(result, body))
            }
            _ => self.value(position).and_then(|position| body(self, &position)),
        }
    }

    pub fn emit_position(&mut self, position: &Symbol) -> Flow {
        let Some(parts) = self.summands(position) else { return self.emit_stored(position) };
        if let (Purpose::Proof, [Summand { game, args, copies: ONE }]) = (self.purpose, &parts[..])
            && self.machine.program.misere == Some(*game)
            && let Some(inside) = self.summands(&args[0]).filter(|parts| parts.iter().all(|part| part.copies == ONE))
        {
            return self.emit_parts(&inside, true);
        }
        let are_known = |this: &mut Self| parts.iter().all(|part| this.signature(part).is_some());
        let emit = |this: &mut Self| {
            if parts.iter().all(|part| part.copies == ONE) {
                this.emit_parts(&parts, false)
            } else {
                this.emit_copies(&parts)
            }
        };
        if are_known(self) {
            return emit(self);
        }
        // An empty array has another instance than the rest of its form.
        let is_telling = |arg: &&Symbol| matches!(arg, Symbol::Array(it) if it.kind == Kind::Position || it.kind == Kind::List && it.row != Form::Int);
        self.block(|this, emitted| {
            this.filled = parts.iter().flat_map(|part| &part.args).filter(is_telling).cloned().collect();
            let filled = match are_known(this) {
                false => Ok(()),
                true => this.block(|this, empty| {
                    for array in this.filled.clone() {
                        let Symbol::Array(Array { count, .. }) = array else { continue };
                        this.exit_when(empty, count, CompareOp::Equal, ZERO)?;
                    }
                    emit(this).and_then(|()| this.leave(emitted))
                }),
            };
            this.filled.clear();
            filled.and_then(|()| this.emit_stored(position))
        })
    }

    fn emit_stored(&mut self, position: &Symbol) -> Flow {
        let Array { address, count, .. } = self.stored(std::slice::from_ref(position))?;
        self.nodes.push(Node::EmitStored { address, count });
        Ok(())
    }

    fn target(&mut self, part: &Summand) -> Flow<Target> {
        match self.locate(part)? {
            Place::Known(target) => Ok(target),
            Place::Found(_) => Err(Stop::Abort(None)),
        }
    }

    fn emit_parts(&mut self, parts: &[Summand], is_misere: bool) -> Flow {
        self.block(|this, dropped| {
            this.exit_unless_all_exist(parts, dropped)?;
            let mut targets = parts.iter().map(|part| this.target(part)).collect::<Flow<Vec<_>>>()?;
            targets.extend(is_misere.then(|| Target {
                instance: InstanceId::NONE,
                space: KeySpace::Scattered,
                words: Vec::new(),
            }));
            this.nodes.push(Node::Emit(targets));
            Ok(())
        })
    }

    fn emit_copies(&mut self, parts: &[Summand]) -> Flow {
        self.kernel.has_copies = true;
        let all_exist = self.cell_from(ONE);
        for part in parts {
            if self.machine.program.game(part.game).condition().is_some() {
                self.block(|this, passed| {
                    this.exit_when(passed, part.copies, CompareOp::Equal, ZERO)?;
                    this.block(|this, failed| this.exit_unless_exists(part, failed).and_then(|()| this.leave(passed)))?;
                    this.set(all_exist, ZERO);
                    Ok(())
                })?;
            }
        }
        self.block(|this, dropped| {
            let all_exist = this.get(all_exist);
            this.exit(dropped, all_exist, false)?;
            let terms = parts.iter().map(|part| Ok((this.target(part)?, part.copies))).collect::<Flow<_>>()?;
            this.nodes.push(Node::EmitCopies(terms));
            Ok(())
        })
    }
}
