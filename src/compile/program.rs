//! All that has been compiled. No id is used twice, so one stays good after its name is redefined.

use std::sync::Arc;

use hashbrown::HashMap;

use super::ids::{ConstantId, FunctionId, GameId};
use super::ir::{Action, Callable, Expr, ExprKind, GameLine, Node};
use super::links::Link;
use super::scope::Meaning;
use super::wording::Wording;
use crate::diagnostic::{Error, FileId, Span};

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub games: Vec<Arc<Game>>,
    pub functions: Vec<Arc<Function>>,
    pub constants: Vec<Arc<Constant>>,
    /// Where each game, function and constant came from, until it is freed.
    pub wordings: HashMap<Meaning, Arc<Wording>>,
    /// Stands in for every constant that is freed.
    freed_constant: Option<Arc<Constant>>,
    /// The files before this one are the library's. An error there is shown at the user's call.
    pub first_user_file: FileId,
    /// The game of the library that stands for misère play, which the solver has as a primitive.
    pub misere: Option<GameId>,
    /// Whether some statement so far has named `best_move`.
    pub uses_best_move: bool,
    /// Gathered only for an editor, and also from code that has mistakes.
    pub links: Option<Vec<Link>>,
}

/// The names of a declaration's locals, by `LocalId`. The parameters come first.
pub type Locals = Vec<Arc<str>>;

#[derive(Debug)]
pub struct Game {
    pub name: Arc<str>,
    pub span: Span,
    pub locals: Locals,
    /// For each parameter, whether the moves only pass it on. Rules are specialised on those.
    pub fixed: Vec<bool>,
    pub rules: GameRules,
}

#[derive(Debug)]
pub enum GameRules {
    Moves { condition: Option<Expr>, lines: Vec<GameLine>, picture: Option<Expr> },
    ListedEdges(Vec<(Node, Vec<Node>)>),
    ComputedEdges(ConstantId),
}

#[derive(Debug)]
pub struct Function {
    pub name: Arc<str>,
    pub parameters: usize,
    /// For each parameter, whether its recursive calls only pass it on.
    pub fixed: Vec<bool>,
    pub locals: Locals,
    pub body: Expr,
    pub recursion: Recursion,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recursion {
    None,
    /// One call leads to at most one more, so forgetting a result costs little.
    Linear,
    Branching,
}

#[derive(Debug)]
pub struct Constant {
    pub name: Arc<str>,
    pub span: Span,
    pub locals: Locals,
    pub body: Expr,
}

/// A top-level statement.
#[derive(Debug)]
pub struct Step {
    pub locals: Locals,
    pub action: Action,
    pub wording: Arc<Wording>,
    /// About what is allowed, but probably not meant.
    pub warnings: Vec<Error>,
}

/// Whether a function has no name of its own. It then goes by its text, like `fn(k, x) = x + k`.
pub fn is_lambda(name: &str) -> bool {
    name.starts_with("fn(")
}

impl Constant {
    fn without_code(name: &str, span: Span) -> Constant {
        Constant { name: name.into(), span, locals: Vec::new(), body: Expr { kind: ExprKind::Int(0), span } }
    }
}

impl Game {
    pub fn is_graph(&self) -> bool {
        !matches!(self.rules, GameRules::Moves { .. })
    }

    pub fn condition(&self) -> Option<&Expr> {
        match &self.rules {
            GameRules::Moves { condition, .. } => condition.as_ref(),
            _ => None,
        }
    }

    /// What its `show` line gives.
    pub fn picture(&self) -> Option<&Expr> {
        match &self.rules {
            GameRules::Moves { picture, .. } => picture.as_ref(),
            _ => None,
        }
    }

    pub fn lines(&self) -> &[GameLine] {
        match &self.rules {
            GameRules::Moves { lines, .. } => lines,
            _ => &[],
        }
    }
}

impl Program {
    pub fn game(&self, id: GameId) -> &Arc<Game> {
        &self.games[id.index()]
    }

    pub fn function(&self, id: FunctionId) -> &Arc<Function> {
        &self.functions[id.index()]
    }

    pub fn constant(&self, id: ConstantId) -> &Arc<Constant> {
        &self.constants[id.index()]
    }

    pub fn name(&self, meaning: Meaning) -> &str {
        match meaning {
            Meaning::Constant(id) => &self.constant(id).name,
            Meaning::Callable(Callable::Game(id)) => &self.game(id).name,
            Meaning::Callable(Callable::Function(id)) => &self.function(id).name,
            Meaning::Callable(Callable::Builtin(builtin)) => builtin.name(),
        }
    }

    /// Adds a constant for a value that a statement has shown. It has no code, so the caller must give it the value.
    pub fn add_result(&mut self, name: &str, shown_by: &Wording) -> ConstantId {
        let id = ConstantId(self.constants.len() as u32);
        self.constants.push(Arc::new(Constant::without_code(name, shown_by.statement.span)));
        let members = vec![Meaning::Constant(id)];
        self.wordings.insert(Meaning::Constant(id), Arc::new(Wording { members, ..shown_by.clone() }));
        id
    }

    /// Drops the code of something that nothing can reach any more.
    pub fn free(&mut self, meaning: Meaning) {
        self.wordings.remove(&meaning);
        match meaning {
            Meaning::Constant(id) => {
                let freed =
                    self.freed_constant.get_or_insert_with(|| Constant::without_code("", Span::default()).into());
                self.constants[id.index()] = freed.clone();
            }
            Meaning::Callable(Callable::Game(id)) => {
                let Game { name, span, .. } = &**self.game(id);
                let (locals, fixed, rules) = (Vec::new(), Vec::new(), GameRules::ListedEdges(Vec::new()));
                self.games[id.index()] = Arc::new(Game { name: name.clone(), span: *span, locals, fixed, rules });
            }
            Meaning::Callable(Callable::Function(id)) => {
                let Function { name, body, .. } = &**self.function(id);
                let (name, body) = (name.clone(), Expr { kind: ExprKind::Int(0), span: body.span });
                let function = Function {
                    name,
                    parameters: 0,
                    fixed: Vec::new(),
                    locals: Vec::new(),
                    body,
                    recursion: Recursion::None,
                };
                self.functions[id.index()] = Arc::new(function);
            }
            Meaning::Callable(Callable::Builtin(_)) => {}
        }
    }

    pub fn is_users(&self, span: Span) -> bool {
        span.file.0 >= self.first_user_file.0
    }
}
