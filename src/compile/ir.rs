//! The structured IR: names are resolved, each local is assigned in one place, and loops stay loops.
//!
//! Bytecode, native code and shapes are all derived from it.

use std::sync::Arc;

use super::builtin::Builtin;
use super::ids::{ConstantId, FunctionId, GameId, LocalId};
use crate::diagnostic::Span;
pub use crate::syntax::ast::{BinaryOp, CompareOp, Node, UnaryOp};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Callable {
    Game(GameId),
    Function(FunctionId),
    Builtin(Builtin),
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Int(i64),
    Bool(bool),
    Text(String),
    Local(LocalId),
    Constant(ConstantId),
    /// A game or function by name.
    Family(Callable),
    Build(Builder, Vec<Expr>),
    Range {
        start: Box<Expr>,
        end: Box<Expr>,
        inclusive: bool,
        step: Option<Box<Expr>>,
    },
    Unary(UnaryOp, Box<Expr>),
    Chain(Box<Expr>, Vec<(BinaryOp, Expr)>),
    Compare(Box<Expr>, Vec<(CompareOp, Expr)>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Let(Vec<Binding>, Box<Expr>),
    /// A call with no holes and the right number of arguments.
    Call(Callable, Vec<Expr>),
    /// A call of a family. A `None` is a hole.
    Apply(Box<Expr>, Vec<Option<Expr>>),
    /// The built-in applied to the item for each binding of the clauses, with no list between them.
    Fold(Builtin, Vec<Clause>, Box<Expr>),
    Index(Box<Expr>, Box<Expr>),
    Slice {
        of: Box<Expr>,
        start: Option<Box<Expr>>,
        end: Option<Box<Expr>>,
        inclusive: bool,
    },
    Field(Box<Expr>, Arc<str>),
}

/// What to make of a row of values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builder {
    List,
    Set,
    /// Keys and values take turns.
    Map,
    /// The one value is a list of pairs.
    MapOfPairs,
    Text,
}

#[derive(Clone, Debug)]
pub struct Binding {
    pub pattern: Pattern,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub enum Pattern {
    Local(LocalId),
    Ignore,
    List(Vec<Pattern>, Span),
}

#[derive(Clone, Debug)]
pub enum Clause {
    For(Binding),
    If(Expr),
    While(Expr),
    With(Binding),
}

#[derive(Clone, Debug)]
pub enum GameLine {
    Let(Binding),
    Move(Move),
}

#[derive(Clone, Debug)]
pub struct Move {
    pub clauses: Vec<Clause>,
    pub position: Expr,
    pub label: Option<Expr>,
    pub span: Span,
}

/// What a statement does when its line is reached.
#[derive(Clone, Debug)]
pub enum Action {
    Bind(Binding),
    /// Prints a value.
    Show(Expr),
    /// `print`, or a view.
    Present(Builtin, Vec<Expr>, Span),
    Assert {
        condition: Expr,
        message: Option<Expr>,
    },
    For(Vec<Clause>, Vec<Action>),
    If(Expr, Box<[Action; 2]>),
}

impl Action {
    /// Whether it, or one inside it, presents something by one of these built-ins.
    pub fn presents(&self, builtins: &[Builtin]) -> bool {
        match self {
            Action::Present(builtin, ..) => builtins.contains(builtin),
            Action::For(_, body) => body.iter().any(|action| action.presents(builtins)),
            Action::If(_, branches) => branches.iter().any(|action| action.presents(builtins)),
            Action::Bind(_) | Action::Show(_) | Action::Assert { .. } => false,
        }
    }
}

impl Expr {
    /// The locals that it takes from outside, in order.
    pub fn free_locals(&self) -> Vec<LocalId> {
        let (mut used, mut bound) = (Vec::new(), Vec::new());
        self.walk(&mut |inner| match &inner.kind {
            ExprKind::Local(local) => used.push(*local),
            ExprKind::Let(lets, _) => lets.iter().for_each(|binding| binding.pattern.gather(&mut bound)),
            ExprKind::Fold(_, clauses, _) => {
                for clause in clauses {
                    if let Clause::For(binding) | Clause::With(binding) = clause {
                        binding.pattern.gather(&mut bound);
                    }
                }
            }
            _ => {}
        });
        bound.sort_unstable();
        used.sort_unstable();
        used.dedup();
        used.retain(|local| bound.binary_search(local).is_err());
        used
    }

    /// Calls `visit` on this expression and on everything inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        let mut each = |inner: &'a Expr| inner.walk(visit);
        match &self.kind {
            ExprKind::Int(_) | ExprKind::Bool(_) | ExprKind::Text(_) => {}
            ExprKind::Local(_) | ExprKind::Constant(_) | ExprKind::Family(_) => {}
            ExprKind::Build(_, all) | ExprKind::And(all) | ExprKind::Or(all) | ExprKind::Call(_, all) => {
                all.iter().for_each(each);
            }
            ExprKind::Range { start, end, step, .. } => [start, end].into_iter().chain(step).for_each(|e| each(e)),
            ExprKind::Unary(_, inner) | ExprKind::Field(inner, _) => each(inner),
            ExprKind::Chain(first, links) => [&**first].into_iter().chain(links.iter().map(|l| &l.1)).for_each(each),
            ExprKind::Compare(first, links) => [&**first].into_iter().chain(links.iter().map(|l| &l.1)).for_each(each),
            ExprKind::If { condition, then, otherwise } => {
                [condition, then, otherwise].into_iter().for_each(|e| each(e))
            }
            ExprKind::Let(lets, result) => lets.iter().map(|l| &l.value).chain([&**result]).for_each(each),
            ExprKind::Apply(family, args) => [&**family].into_iter().chain(args.iter().flatten()).for_each(each),
            ExprKind::Fold(_, clauses, item) => clauses.iter().map(Clause::expr).chain([&**item]).for_each(each),
            ExprKind::Index(of, at) => [of, at].into_iter().for_each(|e| each(e)),
            ExprKind::Slice { of, start, end, .. } => [of].into_iter().chain(start).chain(end).for_each(|e| each(e)),
        }
    }
}

impl Clause {
    pub fn expr(&self) -> &Expr {
        match self {
            Clause::For(binding) | Clause::With(binding) => &binding.value,
            Clause::If(condition) | Clause::While(condition) => condition,
        }
    }
}

impl GameLine {
    /// Visits all that decides the moves, which leaves out the label.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        match self {
            GameLine::Let(binding) => binding.value.walk(visit),
            GameLine::Move(line) => {
                line.clauses.iter().map(Clause::expr).chain([&line.position]).for_each(|expr| expr.walk(visit));
            }
        }
    }
}

impl Pattern {
    fn gather(&self, names: &mut Vec<LocalId>) {
        match self {
            Pattern::Local(local) => names.push(*local),
            Pattern::Ignore => {}
            Pattern::List(items, _) => items.iter().for_each(|item| item.gather(names)),
        }
    }
}
