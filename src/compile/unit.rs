//! Compiles the statements of one file, or one input, into the program.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::builtin::Builtin;
use super::ids::{ConstantId, FunctionId, GameId, LocalId};
use super::ir::{Action, Binding, Builder, Callable, Expr, ExprKind, Pattern};
use super::lambdas::Lambdas;
use super::links::Links;
use super::mistakes::Mistakes;
use super::program::{Constant, Function, Game, GameRules, Locals, Program, Recursion, Step};
use super::recursion::Batch;
use super::resolver::Resolver;
use super::scope::{Entry, Layers, Meaning, Scope, declared_names};
use super::wording::Wording;
use crate::diagnostic::{Error, Result, Span};
use crate::syntax::ast::{self, Statement, StatementKind};

pub struct Unit {
    /// The names that it declares.
    pub own: Scope,
    /// For each statement, the top-level names that it uses.
    pub uses: Vec<BTreeSet<String>>,
    /// For each statement, what runs when its line is reached.
    pub steps: Vec<Option<Step>>,
}

const BEST_MOVE: Meaning = Meaning::Callable(Callable::Builtin(Builtin::BestMove));

/// Compiles `statements`, which see their own names and then each of `outer`. It fails with every mistake that it finds, and
/// the program is then unchanged.
///
/// `overrides` replace the values of top-level constants.
pub fn compile(
    program: &mut Program,
    statements: &[Arc<Statement>],
    outer: &[&Scope],
    overrides: &[(String, ast::Expr)],
) -> Result<Unit> {
    let mistakes = &Mistakes::of(statements);
    let own = declare(program, statements, mistakes);
    let layers = [&[&own], outer].concat();
    let named = statements.iter().filter(|it| matches!(it.kind, StatementKind::Function { .. })).count();
    let lambdas = &Lambdas::starting_at((program.functions.len() + named) as u32);
    let mut lowering = Lowering { batch: Batch::after(program) };
    let mut unit = Unit { own: Scope::default(), uses: Vec::new(), steps: Vec::new() };
    let (mut wordings, links) = (Vec::new(), &Links::new(program.links.is_some()));
    let mut uses_best_move = false;
    for statement in statements {
        declared_names(statement).iter().for_each(|name| links.add(name.span, || Some(name.span)));
        let mut resolver = Resolver::new(Layers(&layers), mistakes, lambdas, links);
        let (counts, first_lambda) = (lowering.batch.counts(), lambdas.next_id());
        let action = lowering.statement(statement, &mut resolver, overrides);
        let Resolver { locals, uses, mut mentions, warnings, .. } = resolver;
        mentions.sort_by_key(|mention| mention.span.start);
        mentions.dedup_by_key(|mention| mention.span);
        uses_best_move |= mentions.iter().any(|it| it.meaning == BEST_MOVE);
        let members = lowering.batch.since(counts).into_iter().chain(lambdas.since(first_lambda)).collect();
        let wording = Arc::new(Wording { statement: statement.clone(), mentions, members });
        wordings.extend(wording.members.iter().map(|&member| (member, wording.clone())));
        unit.steps.push(action.map(|action| Step { locals, action, wording, warnings }));
        unit.uses.push(uses);
    }
    program.links.iter_mut().for_each(|all| all.extend(links.take()));
    mistakes.refuse()?;
    lowering.batch.functions.extend(lambdas.take());
    lowering.batch.analyse_into(program)?;
    program.wordings.extend(wordings);
    program.uses_best_move |= uses_best_move;
    Ok(Unit { own, ..unit })
}

/// Gives each name its id, in the order in which [`Lowering`] will add the declarations.
fn declare(program: &Program, statements: &[Arc<Statement>], mistakes: &Mistakes) -> Scope {
    let [mut games, mut functions, mut constants] =
        [program.games.len(), program.functions.len(), program.constants.len()].map(|first| first as u32..);
    let next = |ids: &mut std::ops::RangeFrom<u32>| ids.next().unwrap_or(u32::MAX);
    let mut own = Scope::default();
    for statement in statements {
        if has_hidden_constant(statement) {
            next(&mut constants);
        }
        for name in declared_names(statement) {
            if own.get(&name.text).is_some() {
                mistakes.doubt(&name.text);
                mistakes.add(
                    Error::new(format!("`{}` is declared twice", name.text))
                        .at(name.span)
                        .with_label("the second time")
                        .with_help("a top-level name has one meaning in a file, so choose another"),
                );
            }
            let meaning = match statement.kind {
                StatementKind::Let(_) => Meaning::Constant(ConstantId(next(&mut constants))),
                StatementKind::Function { .. } => {
                    Meaning::Callable(Callable::Function(FunctionId(next(&mut functions))))
                }
                _ => Meaning::Callable(Callable::Game(GameId(next(&mut games)))),
            };
            own.insert(&name.text, Entry { meaning, declaration: Some(statement.clone()), ambiguous: false });
        }
    }
    own
}

/// The edges of a graph, and a value that a pattern takes apart, are constants without a name.
fn has_hidden_constant(statement: &Statement) -> bool {
    match &statement.kind {
        StatementKind::Let(binding) => !matches!(binding.pattern, ast::Pattern::Name(_)),
        kind => matches!(kind, StatementKind::GraphOf { .. }),
    }
}

struct Lowering {
    batch: Batch,
}

impl Lowering {
    fn statement(
        &mut self,
        statement: &Statement,
        resolver: &mut Resolver,
        overrides: &[(String, ast::Expr)],
    ) -> Option<Action> {
        match &statement.kind {
            StatementKind::Import { .. } | StatementKind::Unreadable { .. } => {}
            StatementKind::Game { name, parameters, condition, body } => {
                resolver.parameters(parameters);
                let rules = resolver.rules(&name.text, condition.as_ref(), body);
                self.game(name, parameters.len(), resolver, rules);
            }
            StatementKind::Graph { name, lines } => self.game(name, 1, resolver, GameRules::ListedEdges(lines.clone())),
            StatementKind::GraphOf { name, edges } => {
                let body = resolver.expr(edges);
                let edges = self.constant(&name.text, name.span, resolver.locals.clone(), body);
                self.game(name, 1, resolver, GameRules::ComputedEdges(edges));
                // Edges are worked out when they are needed, but input has to be taken in the order of the lines.
                let takes_input =
                    |meaning| matches!(meaning, Meaning::Callable(Callable::Builtin(it)) if it.is_sequential());
                let value = Expr { kind: ExprKind::Constant(edges), span: name.span };
                return (resolver.mentions.iter().any(|mention| takes_input(mention.meaning)))
                    .then_some(Action::Bind(Binding { pattern: Pattern::Ignore, value }));
            }
            StatementKind::Function { name, parameters, lets, result } => {
                resolver.parameters(parameters);
                let body = resolver.function_body(lets, result);
                let (name, locals) = (name.text.as_str().into(), resolver.locals.clone());
                let parameters = parameters.len();
                self.batch.functions.push(Function {
                    name,
                    parameters,
                    fixed: vec![false; parameters],
                    locals,
                    body,
                    recursion: Recursion::None,
                });
            }
            StatementKind::Let(binding) => return Some(self.constants(statement, binding, resolver, overrides)),
            _ => return Some(resolver.action(statement)),
        }
        None
    }

    fn game(&mut self, name: &ast::Name, parameters: usize, resolver: &Resolver, rules: GameRules) {
        let (locals, fixed) = (resolver.locals.clone(), vec![false; parameters]);
        self.batch.games.push(Game { name: name.text.as_str().into(), span: name.span, locals, fixed, rules });
    }

    fn constant(&mut self, name: &str, span: Span, locals: Locals, body: Expr) -> ConstantId {
        self.batch.add_constant(Constant { name: name.into(), span, locals, body })
    }

    /// Adds the constants of a `let`, and returns the action that works them out.
    fn constants(
        &mut self,
        statement: &Statement,
        binding: &ast::Binding,
        resolver: &mut Resolver,
        overrides: &[(String, ast::Expr)],
    ) -> Action {
        let span = binding.value.span;
        let at_value = |kind| Expr { kind, span };
        let names = declared_names(statement);
        let mut value = resolver.expr(&binding.value);
        let mut forced = Vec::new();
        if has_hidden_constant(statement) {
            // The hidden constant holds the named pieces in a flat list, so each name only indexes it.
            let first = resolver.locals.len() as u32;
            let pieces = (first..).take(names.len()).map(|local| at_value(ExprKind::Local(LocalId(local))));
            let list = at_value(ExprKind::Build(Builder::List, pieces.collect()));
            let unpack = Binding { pattern: resolver.pattern(&binding.pattern), value };
            let body = at_value(ExprKind::Let(vec![unpack], Box::new(list)));
            let whole = self.constant(
                names.first().map_or("_", |name| &name.text),
                statement.span,
                resolver.locals.clone(),
                body,
            );
            value = at_value(ExprKind::Constant(whole));
            forced.push(value.clone());
        }
        for (index, name) in names.iter().enumerate() {
            let constant = match (overrides.iter().rfind(|(overridden, _)| *overridden == name.text), &binding.pattern)
            {
                (Some((_, replacement)), _) => {
                    let mut fresh = resolver.apart();
                    let body = fresh.expr(replacement);
                    self.constant(&name.text, name.span, resolver.rejoin(fresh), body)
                }
                (None, ast::Pattern::Name(_)) => {
                    self.constant(&name.text, name.span, resolver.locals.clone(), value.clone())
                }
                (None, _) => {
                    let piece =
                        ExprKind::Index(Box::new(value.clone()), Box::new(at_value(ExprKind::Int(index as i64))));
                    self.constant(&name.text, name.span, Vec::new(), at_value(piece))
                }
            };
            forced.push(at_value(ExprKind::Constant(constant)));
        }
        Action::For(
            Vec::new(),
            forced.into_iter().map(|value| Action::Bind(Binding { pattern: Pattern::Ignore, value })).collect(),
        )
    }
}
