//! Calls of games, families and functions. A recursive function gets a kernel of its own, with a cache.

use std::sync::Arc;

use super::builder::{Builder, Flow, Frame, Stock, Stop, UNFIT, build, gap};
use super::symbol::{ONE, Summand, Symbol, ZERO};
use crate::compile::ir::{Callable, CompareOp, Expr};
use crate::compile::{FunctionId, Recursion};
use crate::diagnostic::Result;
use crate::game::MOST_AXES;
use crate::runtime::{Filled, Machine, Site, Value};
use crate::specialise::data::Form;
use crate::specialise::foreign::{Argument, Foreign, Operation};
use crate::specialise::functions::{Function, Setting, Variant};
use crate::specialise::kernel::{Atom, Kernel, Node, Op};

const MOST_INLINED_CALLS: u32 = 12;
/// Each takes some of the native stack while its kernel is built.
const MOST_OPEN_FUNCTIONS: usize = 24;

/// The kernel of a site for these inputs, and the form of its value.
pub fn specialise_site(
    (machine, stock): (&mut Machine, &mut Stock),
    site: &Site,
    inputs: &[Argument],
    setting: &Setting,
) -> Result<Option<(Kernel, Form)>> {
    build(machine, stock, setting, |this| {
        let mut body = Vec::new();
        let form = this.apart(&mut body, |this| {
            this.frame = Frame { names: site.locals.clone(), locals: vec![None; site.locals.len()] };
            for (local, input) in site.inputs.iter().zip(this.arguments(inputs, 0)?) {
                this.frame.locals[local.index()] = Some(input);
            }
            let value = this.value(&site.expr)?;
            let form = this.form(&value);
            let words = this.words_of(&value, &form)?;
            this.nodes.push(Node::Return(words));
            Ok(form)
        })?;
        this.kernel.body = body;
        Ok(form.unwrap_or(Form::Never))
    })
}

impl Builder<'_> {
    /// Reads arguments one after another from the input, starting at this word.
    pub fn arguments(&mut self, arguments: &[Argument], mut first: usize) -> Flow<Vec<Symbol>> {
        let input = self.op(Op::InputWords);
        let read = |argument: &Argument| match argument {
            Argument::Const(value) => Ok(Symbol::Const(value.clone())),
            Argument::Words(form) => {
                let address = self.op(Op::Advance(input, Atom::Const(first as i64)));
                first += form.width();
                self.load(form, address, ZERO)
            }
        };
        arguments.iter().map(read).collect()
    }

    /// Calls a family, or fills some of its holes.
    pub fn apply(&mut self, family: &Symbol, given: Vec<Option<Symbol>>) -> Flow<Symbol> {
        let (callable, old) = match family {
            Symbol::Family(callable, args) => (*callable, args.clone()),
            Symbol::Const(value @ Value::Family(known)) => {
                let Ok(Filled::Call(callable, _)) = self.machine.fill(value, &vec![Value::Int(0); given.len()], None)
                else {
                    return gap("a call that doesn't fit its family");
                };
                let constants =
                    |args: &Vec<Option<Value>>| args.iter().map(|arg| arg.clone().map(Symbol::Const)).collect();
                (callable, known.args.as_ref().map_or_else(|| vec![None; given.len()], constants))
            }
            _ => {
                let holes = given.iter().any(Option::is_none).then(|| given.iter().map(Option::is_none).collect());
                let args: Vec<_> = [family.clone()].into_iter().chain(given.into_iter().flatten()).collect();
                return self.foreign(Operation::Apply(holes), &args, Form::Any);
            }
        };
        if old.iter().filter(|arg| arg.is_none()).count() != given.len() {
            return gap("a call that doesn't fit its family");
        }
        let mut given = given.into_iter();
        let args: Vec<_> = old.into_iter().map(|arg| arg.or_else(|| given.next().flatten())).collect();
        match args.iter().cloned().collect() {
            Some(args) => self.call(callable, args),
            None => Ok(Symbol::Family(callable, args)),
        }
    }

    pub fn call(&mut self, callable: Callable, args: Vec<Symbol>) -> Flow<Symbol> {
        let operation = Operation::Call(callable);
        match callable {
            Callable::Builtin(builtin) => self.builtin(builtin, args),
            Callable::Game(game) if self.machine.game_name(game).is_graph => {
                let position = self.by_the_runtime(operation, &args, Form::Any)?;
                if position.is_any() { self.converted(&position, &Form::position()) } else { Ok(position) }
            }
            Callable::Game(game) => Ok(Symbol::Sum(vec![Summand { game, args, copies: ONE }])),
            Callable::Function(_)
                if !self.setting.may_ask
                    && let Some(folded) = self.fold_operation(&operation, &args) =>
            {
                folded
            }
            Callable::Function(id) if self.can_inline(id) || self.is_once_for_each_position(&args) => {
                self.inline(id, args, Self::value)
            }
            Callable::Function(_) if self.input.is_some() => Err(UNFIT),
            Callable::Function(id) => self.call_compiled(id, &args),
        }
    }

    pub fn can_inline(&self, id: FunctionId) -> bool {
        self.machine.program.function(id).recursion == Recursion::None
            && self.depth <= if self.is_lavish { MOST_INLINED_CALLS } else { 0 }
    }

    /// The result of such a call would only fill the cache.
    fn is_once_for_each_position(&self, args: &[Symbol]) -> bool {
        (self.depth, self.loops) == (0, 0)
            && !self.varying.is_empty()
            && self.varying.iter().all(|it| args.contains(it))
    }

    pub fn inline<T>(
        &mut self,
        id: FunctionId,
        args: Vec<Symbol>,
        build: impl FnOnce(&mut Self, &Expr) -> Flow<T>,
    ) -> Flow<T> {
        let function = self.machine.program.function(id).clone();
        self.in_frame(Frame::new(&function.locals, args), |this| build(this, &function.body))
    }

    fn call_compiled(&mut self, function: FunctionId, args: &[Symbol]) -> Flow<Symbol> {
        let variant = self.variant(function, args);
        let id = self.stock.functions.get_index_of(&variant).map_or_else(|| self.compile(&variant), Ok)?;
        let (mut key, mut rest) = (Vec::new(), Vec::new());
        for (place, (argument, arg)) in variant.args.iter().zip(args).enumerate() {
            let Argument::Words(form) = argument else { continue };
            let words = self.words_of(arg, form)?;
            if form.has_addresses() {
                let passed = Symbol::assemble(form, &mut words.iter().copied());
                let own = self.serials.as_ref().filter(|own| own.0 == id).map(|own| &own.1[place]);
                key.push(match own.filter(|own| own.0 == passed) {
                    Some(own) => own.1,
                    None => self.foreign_words(Operation::Serial { function: id, place }, &[passed], Form::Int)?[0],
                });
            } else {
                key.extend(&words);
            }
            rest.extend(words);
        }
        let Function { callee, result, .. } = &self.stock.functions[id];
        let (operation, result) = (Operation::Call(Callable::Function(function)), result.clone());
        let call = Foreign { operation, args: variant.args, result: result.clone(), callee: Some(callee.clone()) };
        let words = self.invoke(call, [key, rest].concat());
        if result == Form::Never { self.bail() } else { Ok(Symbol::assemble(&result, &mut words.into_iter())) }
    }

    /// A recursive call takes forms at least as wide as those of its caller, so there are finitely many.
    fn variant(&mut self, function: FunctionId, args: &[Symbol]) -> Variant {
        let (fixed, setting) = (self.machine.program.function(function).fixed.clone(), self.setting.clone());
        let open = self.stock.functions.iter().rfind(|(it, known)| it.function == function && known.kernel.is_none());
        let open = open.map(|(variant, _)| variant.args.clone());
        let argument = |(place, arg): (usize, &Symbol)| {
            let is_table = |value: &Value| match value {
                Value::Family(_) => true,
                other => fixed[place] && !matches!(other, Value::Int(_) | Value::Bool(_)),
            };
            match (open.as_ref().map(|open| &open[place]), arg) {
                (None, Symbol::Const(value)) if is_table(value) => Argument::Const(value.clone()),
                (Some(Argument::Const(old)), Symbol::Const(value)) if old == value => Argument::Const(value.clone()),
                (Some(Argument::Words(old)), _) => Argument::Words(self.widen(old, arg).bounded()),
                _ => Argument::Words(self.form(arg).bounded()),
            }
        };
        let args = args.iter().enumerate().map(argument).collect();
        Variant { function, args, setting }
    }

    /// Builds the kernel of a variant, again and again until the form of its result is one that it assumed.
    fn compile(&mut self, variant: &Variant) -> Flow<usize> {
        let (id, functions) = (self.stock.functions.len(), &mut self.stock.functions);
        if functions.values().filter(|function| function.kernel.is_none()).count() > MOST_OPEN_FUNCTIONS {
            return Err(Stop::Abort(None));
        }
        let is_linear = self.machine.program.function(variant.function).recursion != Recursion::Branching;
        functions.insert(variant.clone(), Function::new(id, &variant.args, is_linear));
        loop {
            let (mut inner, mut body) = (Builder::new(self.machine, self.stock, variant.setting.clone()), Vec::new());
            (inner.steps, inner.is_lavish) = (self.steps, self.is_lavish);
            let built = inner.apart(&mut body, |this| this.function_body(id, variant));
            let kernel = Kernel { body, ..inner.kernel };
            self.steps = inner.steps;
            match built.inspect_err(|_| self.stock.functions.truncate(id))? {
                Some(wider) if wider != self.stock.functions[id].result => {
                    self.stock.functions.truncate(id + 1);
                    self.stock.functions[id].result = wider;
                }
                _ => {
                    self.kernel.gap = self.kernel.gap.take().or(kernel.gap.clone());
                    self.kernel.has_copies |= kernel.has_copies;
                    self.stock.functions[id].kernel = Some(Arc::new(kernel));
                    return Ok(id);
                }
            }
        }
    }

    /// Gives the form that the result needs. The code is only good if that is the form which it has.
    fn function_body(&mut self, id: usize, variant: &Variant) -> Flow<Form> {
        let Function { callee, result, .. } = &self.stock.functions[id];
        let (callee, result, input) = (callee.clone(), result.clone(), self.op(Op::InputWords));
        let key: Vec<Atom> =
            (0..callee.key_words).map(|index| self.op(Op::Load(input, Atom::Const(index as i64)))).collect();
        let on_cache = |operation, width| Foreign {
            operation,
            args: Vec::new(),
            result: Form::Tuple(vec![Form::Int; width]),
            callee: None,
        };
        self.block(|this, unknown| {
            if (1..=MOST_AXES).contains(&key.len()) {
                let cell = this.op(Op::Peek(callee.cache.clone(), key.clone()));
                this.exit_when(unknown, cell, CompareOp::Equal, ZERO)?;
            }
            let found = this.invoke(on_cache(Operation::Recall(id), 1 + result.width()), key.clone());
            this.exit(unknown, found[0], false)?;
            this.nodes.push(Node::Return(found[1..].to_vec()));
            Err(Stop::Dead)
        })?;
        let (args, mut rest) = (self.arguments(&variant.args, key.len())?, &key[..]);
        let serial = |(argument, arg): (&Argument, &Symbol)| {
            let Argument::Words(form) = argument else { return (arg.clone(), ZERO) };
            (
                arg.clone(),
                rest.split_off(..if form.has_addresses() { 1 } else { form.width() }).map_or(ZERO, |own| own[0]),
            )
        };
        self.serials = Some((id, variant.args.iter().zip(&args).map(serial).collect()));
        let function = self.machine.program.function(variant.function).clone();
        self.frame = Frame::new(&function.locals, args);
        let value = self.value(&function.body)?;
        let wider = self.widen(&result, &value).bounded();
        let words = self.words_of(&value, &wider)?;
        let lasting = self.invoke(on_cache(Operation::Remember(id), words.len()), [key, words].concat());
        self.nodes.push(Node::Return(lasting));
        Ok(wider)
    }
}
