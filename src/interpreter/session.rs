//! What an interpreter keeps from one script to the next, and how it runs compiled steps.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use super::datum::Anchor;
use super::definitions::Definitions;
use super::host::ScriptHost;
use super::input::Input;
use super::last_result::LastShown;
use super::loader::Loader;
use super::questions::Oracle;
use super::reachable::Marker;
use super::settings::Settings;
use crate::budget::{Budget, Interrupt, Progress};
use crate::compile::ir::{Action, Callable, Expr, ExprKind};
use crate::compile::{Builtin, Program, Step};
use crate::diagnostic::{Error, Result};
use crate::platform::{Platform, maybe_grow, release_freed_memory, remaining_stack};
use crate::runtime::{Machine, Value};
use crate::show::{Console, Match, play_on};
use crate::specialise::NativeCode;

/// The depth of syntax and of values is capped, and this holds the deepest of both.
const STACK: usize = 64 << 20;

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
    pub(super) open_games: BTreeMap<u32, Match>,
    /// What a program holds of its declarations, and what tells those from another interpreter's.
    pub(super) anchors: Vec<Weak<Anchor>>,
    pub(super) identity: Arc<()>,
    pub(super) marker: Marker,
    /// The inputs since the marker last ran.
    pub(super) unmarked_inputs: usize,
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

    pub(super) fn warn(&self, steps: &[Option<Step>], console: &mut dyn Console) {
        for warning in steps.iter().flatten().flat_map(|step| &step.warnings) {
            console.warning(&self.loader.located(warning.clone()));
        }
    }

    pub(super) fn forget_answers(&mut self) {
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
