//! Sessions that reach inside the interpreter.

use std::time::Duration;

pub use super::shared::harness::*;
use crate::budget::Budget;
use crate::specialise::NativeCode;
use crate::{Engine, ErrorKind, Interpreter, Platform};

impl Session {
    pub fn new(script: &str, engine: Option<Engine>, native_code: NativeCode) -> Session {
        Session::with_timeout(script, engine, native_code, PATIENCE)
    }

    pub fn with_timeout(script: &str, engine: Option<Engine>, native_code: NativeCode, timeout: Duration) -> Session {
        let settings = settings(engine, timeout);
        let budget = Budget::new(settings.limits, Platform::default());
        let interpreter = Interpreter::on_budget(budget.into(), settings, native_code);
        Session::on(interpreter, format!("engine {engine:?}, native {native_code:?}"), script)
    }

    /// Even the smallest question gets all the threads.
    pub fn on_threads(script: &str, engine: Option<Engine>, native_code: NativeCode, threads: usize) -> Session {
        let mut settings = settings(engine, PATIENCE);
        settings.limits.threads = Some(threads);
        let budget = Budget::new(settings.limits, Platform::default());
        let mut interpreter = Interpreter::on_budget(budget.into(), settings, native_code);
        interpreter.hurry_crews();
        Session::on(interpreter, format!("engine {engine:?}, native {native_code:?}, {threads} threads"), script)
    }

    /// The answer, or the error with all its notes.
    #[cfg(feature = "parallel")]
    pub fn in_full(&mut self, code: &str) -> String {
        self.transcript.extend([code, "\n"]);
        let mut lines = Lines::default();
        match self.interpreter.enter(crate::Source::new("input", code), &mut lines) {
            Ok(()) => lines.0.join("\n"),
            Err(error) => format!("error: {error} {:?}", error.0.notes),
        }
    }

    /// Asks, and presses Ctrl-C after this many payments to the budget. `None` if that stopped it.
    pub fn ask_until(&mut self, code: &str, payments: u64) -> Option<Answer> {
        self.transcript += &format!("# Ctrl-C after {payments} payments\n");
        self.interpreter.interrupt_after(Some(payments));
        let answer = self.ask(code);
        self.interpreter.interrupt_after(None);
        Some(answer).filter(|answer| answer.as_ref().map_err(|failure| failure.kind) != Err(ErrorKind::Interrupted))
    }

    pub fn cramp_search(&mut self, entries: u64) {
        self.interpreter.cramp_search(entries);
    }

    /// How the one part of a position has been solved.
    pub fn method(&mut self, position: &str) -> String {
        self.text(&format!("let probed = {position}"));
        self.interpreter.method_of("probed").join(" ")
    }
}
