//! Runs scripts, and keeps their definitions and results from one to the next.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};

use hashbrown::HashSet;

use super::datum::Anchor;
use super::definitions::{Checkpoint, Definitions, Overrides, is_declaration};
use super::host::ScriptHost;
use super::input::Input;
use super::last_result::{LAST_RESULT, LastShown};
use super::loader::Loader;
use super::questions::Oracle;
use super::reachable::{Contents, Marker};
use super::settings::{Job, Settings};
use crate::budget::{Budget, Interrupt, Progress};
use crate::compile::ir::{Action, Callable, Expr, ExprKind};
use crate::compile::{Builtin, Meaning, Program, Step, declared_names, syntax_errors};
use crate::diagnostic::{Error, ErrorKind, Result, Source, closest};
use crate::platform::{Platform, maybe_grow, release_freed_memory, remaining_stack};
use crate::runtime::{Machine, Value};
use crate::show::{Console, Match, play_on};
use crate::solve::checkpoint;
use crate::specialise::NativeCode;
use crate::syntax::ast::{Statement, StatementKind};

/// The depth of syntax and of values is capped, and this holds the deepest of both.
const STACK: usize = 64 << 20;

/// Each input pays for a look at about this many declarations, in search of those that can be freed.
const MARKED_PER_INPUT: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effort {
    Declare,
    Run,
}

/// Runs scripts. Values are remembered from one question to the next.
pub struct Interpreter {
    settings: Settings,
    native_code: NativeCode,
    pub(super) machine: Machine,
    pub(super) oracle: Oracle,
    pub(super) loader: Loader,
    pub(super) definitions: Definitions,
    pub(super) input: Input,
    pub(super) last_shown: Option<LastShown>,
    /// The games of `play` that a console goes on with, by the numbers that it gave them.
    open_games: BTreeMap<u32, Match>,
    /// What a program holds of its declarations, and what tells those from another interpreter's.
    pub(super) anchors: Vec<Weak<Anchor>>,
    pub(super) identity: Arc<()>,
    marker: Marker,
    /// The inputs since the marker last ran.
    unmarked_inputs: usize,
}

/// What is compiled can be shared between threads, and what a worker changes can move to another.
const _: () = {
    const fn is_shared<T: Send + Sync>() {}
    const fn is_movable<T: Send>() {}
    is_shared::<(Program, Value)>();
    is_movable::<Interpreter>();
};

impl Default for Interpreter {
    fn default() -> Interpreter {
        Interpreter::new(Settings::default())
    }
}

impl Interpreter {
    /// An interpreter that knows only the library.
    pub fn new(settings: Settings) -> Interpreter {
        Interpreter::on_platform(settings, Platform::default())
    }

    /// An interpreter with files, a clock or a memory gauge other than the operating system's.
    pub fn on_platform(settings: Settings, platform: Platform) -> Interpreter {
        let native_code = if settings.force_vm { NativeCode::Never } else { NativeCode::WhenBusy };
        Interpreter::on_budget(Arc::new(Budget::new(settings.limits, platform)), settings, native_code)
    }

    /// Forgets all but the library. Handles from [`Interpreter::interrupt`] still work.
    pub(crate) fn reset(&mut self) {
        *self = Interpreter::on_budget(self.machine.budget.clone(), self.settings, self.native_code);
        release_freed_memory();
    }

    pub(crate) fn on_budget(budget: Arc<Budget>, settings: Settings, native_code: NativeCode) -> Interpreter {
        let mut machine = Machine::new(budget.clone(), native_code.patience());
        let (loader, oracle) = (
            Loader::with_library(&mut machine.program, budget.clone()),
            Oracle::new(budget, settings.engine, native_code),
        );
        Interpreter {
            settings,
            native_code,
            machine,
            oracle,
            loader,
            definitions: Definitions::default(),
            input: Input::default(),
            last_shown: None,
            open_games: BTreeMap::new(),
            anchors: Vec::new(),
            identity: Arc::default(),
            marker: Marker::default(),
            unmarked_inputs: 0,
        }
    }

    /// A handle that stops the running script.
    pub fn interrupt(&self) -> Interrupt {
        self.machine.budget.interrupt()
    }

    /// A handle that tells how far the running script has got.
    pub fn progress(&self) -> Progress {
        self.machine.budget.progress.clone()
    }

    pub(crate) fn budget(&self) -> Arc<Budget> {
        self.machine.budget.clone()
    }

    /// Checks all the scripts of a job, and then runs them.
    pub fn run_job(&mut self, job: Job, console: &mut dyn Console) -> Result<()> {
        self.run_with_checkpoint(job, None, console)
    }

    pub(crate) fn run_with_checkpoint(
        &mut self,
        job: Job,
        kept: Option<checkpoint::Checkpoint>,
        console: &mut dyn Console,
    ) -> Result<()> {
        self.guarded(|this| {
            this.input.rewind_files();
            let parse = |(name, source)| Ok((name, this.loader.parse_expression(source).map_err(Error::in_usage)?));
            let mut overrides = job.overrides.into_iter().map(parse).collect::<Result<Overrides>>()?;
            let scripts = job
                .file
                .into_iter()
                .chain(job.snippets)
                .map(|source| this.loader.parse(source))
                .collect::<Result<Vec<_>>>()?;
            if let Some((name, _)) =
                overrides.iter().find(|(name, _)| !scripts.iter().any(|script| has_constant(script, name)))
            {
                Error::refuse_all(scripts.iter().flat_map(|script| syntax_errors(script)))?;
                let error = Error::of_kind(
                    ErrorKind::Usage,
                    format!("`--set {name}`: the script has no top-level `let {name}`"),
                );
                return Err(error.with_help(format!("give it a default in the script: `let {name} = ...`")));
            }
            let mut steps = Vec::new();
            for script in &scripts {
                let own = overrides.extract_if(.., |(name, _)| has_constant(script, name)).collect();
                match this.definitions.add(script, own, &mut this.loader, &mut this.machine.program) {
                    Ok(added) => steps.extend(added),
                    // The names of later scripts can't be checked without this one.
                    Err(error) => {
                        return Error::refuse_all(
                            [error].into_iter().chain(scripts.iter().flat_map(|script| syntax_errors(script))),
                        );
                    }
                }
            }
            this.warn(&steps, console);
            if let Some(kept) = kept {
                this.oracle.attach(kept, &mut this.machine, &this.loader)?;
            }
            let ran = if job.check_only { Ok(()) } else { this.run_steps(&steps, console).map_err(|stop| stop.1) };
            this.oracle.save(&mut this.machine).and(ran)
        })
    }

    /// Runs one input as the REPL does: a declaration replaces an older one, and an error leaves all as it was.
    ///
    /// A file replaces all that it declared before. From the next input on, `ans` is the last value shown.
    pub fn enter(&mut self, source: Source, console: &mut dyn Console) -> Result<()> {
        self.between_inputs(console, |this, console| this.run_input(source, Effort::Run, console))
    }

    /// Like [`Interpreter::enter`], but it only checks the input and takes its declarations. Nothing runs.
    pub fn declare(&mut self, source: Source, console: &mut dyn Console) -> Result<()> {
        self.between_inputs(console, |this, console| this.run_input(source, Effort::Declare, console))
    }

    /// Drops the user's declarations of these names.
    pub(crate) fn forget(&mut self, names: BTreeSet<String>, console: &mut dyn Console) -> Result<()> {
        self.between_inputs(console, |this, _| {
            let own: Vec<_> =
                this.definitions.declarations.iter().flat_map(|it| declared_names(&it.statement)).collect();
            if let Some(name) = names.iter().find(|&name| own.iter().all(|own| own.text != *name)) {
                let help = match closest(name, own.iter().map(|own| own.text.as_str())) {
                    Some(likely) => format!("did you mean `{likely}`?"),
                    None => "`:list` shows your definitions; what is imported or in the library stays".to_owned(),
                };
                return Err(Error::new(format!("you haven't declared `{name}`")).with_help(help));
            }
            let before = Checkpoint::Copy(Box::new(this.definitions.clone()));
            this.definitions.drop_names(names);
            let steps = this.definitions.redefine(&[], &mut this.loader, &mut this.machine.program);
            steps.map(drop).inspect_err(|_| this.definitions.restore(&before))
        })
    }

    /// Goes on with a game that [`Console::open_game`] gave this number, as if `line` had been typed in it.
    pub fn play(&mut self, number: u32, line: &str, console: &mut dyn Console) -> Result<()> {
        self.guarded(|this| {
            let missing = || Error::new("this game has been forgotten").with_help("call `play` again");
            let mut game = this.open_games.remove(&number).ok_or_else(missing)?;
            let result = this.with_host(None, console, |machine, host| play_on(host, machine, &mut game, Some(line))).0;
            this.open_games.insert(number, game);
            result.map(drop)
        })
    }

    /// Runs one input's `work`, and says which names it has made stale or mended.
    pub(super) fn between_inputs(
        &mut self,
        console: &mut dyn Console,
        work: impl FnOnce(&mut Interpreter, &mut dyn Console) -> Result<()>,
    ) -> Result<()> {
        self.guarded(|this| {
            this.name_last_result();
            let was_stale: BTreeSet<String> = this.definitions.stale().map(|(name, _)| name.to_owned()).collect();
            let result = work(this, console).map_err(|error| this.loader.located(error));
            for (name, stale) in this.definitions.stale().filter(|(name, _)| !was_stale.contains(*name)) {
                console.note(&format!("`{name}` is now stale: {}", stale.staleness.as_deref().unwrap_or_default()));
            }
            for name in was_stale.iter().filter(|name| this.definitions.own.get(name).is_some()) {
                console.note(&format!("`{name}` is no longer stale"));
            }
            this.name_last_result();
            this.free_unreachable_when_due();
            result
        })
    }

    fn name_last_result(&mut self) {
        if let Some(shown) = self.last_shown.take() {
            self.definitions.last_result = shown.into_scope(&mut self.machine);
        }
    }

    fn run_input(&mut self, source: Source, effort: Effort, console: &mut dyn Console) -> Result<()> {
        let file = source.path.as_ref().map(|path| self.machine.budget.files().real_path(path));
        let statements = self.loader.parse(source)?;
        let before = self.definitions.checkpoint(&statements, file.is_some(), &self.loader);
        if let Some(file) = file {
            self.input.rewind_files();
            self.definitions.drop_file(&file, &self.loader);
        }
        let steps = self.definitions.redefine(&statements, &mut self.loader, &mut self.machine.program);
        let steps = steps.inspect_err(|_| self.definitions.restore(&before))?;
        self.warn(&steps, console);
        if effort == Effort::Run
            && let Err((index, error)) = self.run_steps(&steps, console)
        {
            if error.kind() == ErrorKind::Interrupted {
                self.keep_finished(&statements, index, &before);
            } else {
                self.definitions.restore(&before);
            }
            return Err(error);
        }
        Ok(())
    }

    pub(super) fn warn(&self, steps: &[Option<Step>], console: &mut dyn Console) {
        for warning in steps.iter().flatten().flat_map(|step| &step.warnings) {
            console.warning(&self.loader.located(warning.clone()));
        }
    }

    /// After Ctrl-C an input keeps its declarations, but for the constants that it didn't get to.
    fn keep_finished(&mut self, statements: &[Arc<Statement>], stopped_at: usize, before: &Checkpoint) {
        let is_unfinished =
            |index: usize| index >= stopped_at && matches!(statements[index].kind, StatementKind::Let(_));
        if (0..statements.len()).any(is_unfinished) {
            let kept =
                (0..statements.len()).filter(|&index| !is_unfinished(index) && is_declaration(&statements[index]));
            let kept: Vec<_> = kept.map(|index| statements[index].clone()).collect();
            self.definitions.restore(before);
            if self.definitions.redefine(&kept, &mut self.loader, &mut self.machine.program).is_err() {
                self.definitions.restore(before);
            }
        }
    }

    fn free_unreachable_when_due(&mut self) {
        self.unmarked_inputs += 1;
        let is_due = self.unmarked_inputs * MARKED_PER_INPUT >= self.definitions.declarations.len();
        if is_due && self.unmarked_inputs * MARKED_PER_INPUT >= self.anchors.len()
            || self.machine.budget.is_memory_scarce()
        {
            self.unmarked_inputs = 0;
            self.free_unreachable();
        }
    }

    /// Frees the code, the values and the answers of the declarations that no name leads to any more.
    fn free_unreachable(&mut self) {
        self.machine.load();
        let in_play = self.open_games.values().flat_map(|game| Contents::of(game.start()).into_meanings());
        self.anchors.retain(|anchor| anchor.strong_count() > 0);
        let held = self.anchors.iter().filter_map(Weak::upgrade).flat_map(|anchor| anchor.meanings.clone());
        let reached = self.marker.reachable(self.definitions.meanings().chain(in_play).chain(held), &self.machine);
        let program = &self.machine.program;
        let (mut unreachable, mut files) = (Vec::new(), HashSet::new());
        for (&meaning, wording) in program.wordings.iter().filter(|(_, it)| program.is_users(it.statement.span)) {
            if !reached.contains(&meaning) {
                unreachable.push(meaning);
                continue;
            }
            files.insert(wording.statement.span.file);
            if let Meaning::Constant(id) = meaning {
                // `--set` gives it code from another source.
                files.insert(program.constant(id).body.span.file);
            }
        }
        files.extend(self.definitions.declarations.iter().map(|declaration| declaration.statement.span.file));
        let frees_declarations = unreachable.iter().any(|&meaning| program.name(meaning) != LAST_RESULT);
        if self.machine.free(&unreachable) {
            self.forget_answers();
        } else if frees_declarations {
            self.oracle.book.forget_scripts();
        }
        self.loader.keep_only(&files, &self.machine.program);
        if frees_declarations {
            release_freed_memory();
        }
    }

    fn forget_answers(&mut self) {
        self.oracle = Oracle::new(self.machine.budget.clone(), self.settings.engine, self.native_code);
    }

    /// An error comes with the place of its step.
    pub(super) fn run_steps(
        &mut self,
        steps: &[Option<Step>],
        console: &mut dyn Console,
    ) -> Result<(), (usize, Error)> {
        // These views show as much as the solver has come to know, which threads would leave to chance.
        let views = [Builtin::Explain, Builtin::Draw, Builtin::Play];
        let last_view = steps.iter().rposition(|step| step.as_ref().is_some_and(|step| step.action.presents(&views)));
        if self.machine.program.uses_best_move {
            self.oracle.solver.keep_scouts_home();
        }
        let budget = self.machine.budget.clone();
        for (index, step) in steps.iter().enumerate() {
            let mut run = || step.as_ref().map_or(Ok(()), |step| self.run_step(step, console));
            if Some(index) <= last_view { budget.on_one_thread(run) } else { run() }.map_err(|error| (index, error))?;
        }
        Ok(())
    }

    fn run_step(&mut self, step: &Step, console: &mut dyn Console) -> Result<()> {
        self.machine.load();
        let asked = match step.action {
            Action::Show(Expr { kind: ExprKind::Call(Callable::Builtin(builtin), _), .. }) => Some(builtin),
            _ => None,
        };
        let (result, shown) = self.with_host(asked, console, |machine, host| machine.run_step(step, host));
        if let Some(value) = shown {
            self.last_shown = Some(LastShown { value, shown_by: step.wording.clone() });
        }
        result
    }

    /// The result of `work`, and the last value that it showed.
    fn with_host<T>(
        &mut self,
        asked: Option<Builtin>,
        console: &mut dyn Console,
        work: impl FnOnce(&mut Machine, &mut ScriptHost) -> T,
    ) -> (T, Option<Value>) {
        let (Interpreter { machine, oracle, loader, input, open_games, .. }, mut shown) = (self, None);
        let host = &mut ScriptHost { oracle, loader, input, open_games, asked, last_shown: &mut shown, console };
        (work(machine, host), shown)
    }

    /// Runs `work` under fresh limits, on a stack that is large enough.
    pub(super) fn guarded<T>(&mut self, work: impl FnOnce(&mut Interpreter) -> Result<T>) -> Result<T> {
        let least = STACK - (1 << 20);
        if remaining_stack().is_none_or(|left| left < least) {
            self.machine.budget.reserve_addresses(STACK as u64)?;
        }
        maybe_grow(least, STACK, || {
            // A runaway question may have left the memory full of answers that nobody wants.
            if self.machine.budget.take_memory_alarm() {
                self.forget_answers();
                self.machine.forget_results();
                release_freed_memory();
            }
            self.machine.budget.restart();
            self.input.files.begin_run();
            let result = work(self).map_err(|error| self.loader.located(error));
            // Lookups between inputs must find room for every constant.
            self.machine.load();
            result
        })
    }
}

fn has_constant(script: &[Arc<Statement>], name: &str) -> bool {
    let constants = script.iter().filter(|statement| matches!(statement.kind, StatementKind::Let(_)));
    constants.flat_map(|statement| declared_names(statement)).any(|declared| declared.text == name)
}
