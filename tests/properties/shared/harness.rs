//! Seeds, and an interpreter that answers in text.

use std::fmt::Debug;
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use fastrand::Rng;

use grundy::{Console, Engine, ErrorKind, Interpreter, Settings, Shown, Source};

/// Turns a hang into a failure.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Runs `test` once for each seed, and names the seed that fails.
pub fn for_seeds(count: u64, mut test: impl FnMut(&mut Rng)) {
    let variable = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().expect(name));
    let all = 0..count * variable("GRUNDY_TEST_SCALE").unwrap_or(1);
    for seed in variable("GRUNDY_TEST_SEED").map_or(all, |seed| seed..seed + 1) {
        if panic::catch_unwind(AssertUnwindSafe(|| test(&mut Rng::with_seed(seed)))).is_err() {
            panic!("failed with GRUNDY_TEST_SEED={seed}");
        }
    }
}

pub fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())].clone()
}

/// The planner's own choice, and each engine forced.
pub fn engines() -> Vec<Option<Engine>> {
    [None].into_iter().chain(Engine::ALL.iter().copied().map(Some)).collect()
}

pub fn settings(engine: Option<Engine>, timeout: Duration) -> Settings {
    let mut settings = Settings::default();
    (settings.engine, settings.limits.timeout, settings.limits.max_memory) = (engine, Some(timeout), Some(2 << 30));
    settings
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub kind: ErrorKind,
    pub message: String,
    pub place: Option<(String, usize, usize)>,
}

pub type Answer = Result<String, Failure>;

/// An interpreter that prints all that was entered if a test fails.
pub struct Session {
    pub interpreter: Interpreter,
    pub transcript: String,
}

impl Session {
    pub fn of(script: &str, settings: Settings) -> Session {
        Session::on(Interpreter::new(settings), format!("{settings:?}"), script)
    }

    pub fn on(interpreter: Interpreter, heading: String, script: &str) -> Session {
        let mut session = Session { interpreter, transcript: format!("# {heading}\n") };
        session.text(script);
        session
    }

    pub fn ask(&mut self, code: &str) -> Answer {
        self.transcript.extend([code, "\n"]);
        let mut lines = Lines::default();
        match self.interpreter.enter(Source::new("input", code), &mut lines) {
            Ok(()) => Ok(lines.0.join("\n")),
            Err(error) => Err(Failure {
                kind: error.kind(),
                message: error.message().to_owned(),
                place: error.location().map(|(file, line, column)| (file.to_owned(), line, column)),
            }),
        }
    }

    #[track_caller]
    pub fn text(&mut self, code: &str) -> String {
        self.ask(code).unwrap()
    }

    /// Checks an answer against a number or list, which Rust prints as the language does.
    #[track_caller]
    pub fn expect(&mut self, code: &str, wanted: impl Debug) {
        assert_eq!(self.text(code), format!("{wanted:?}"), "{code}");
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.transcript);
        }
    }
}

#[derive(Default)]
pub struct Lines(pub Vec<String>);

impl Console for Lines {
    fn value(&mut self, value: &Shown) -> io::Result<()> {
        let mut bytes = Vec::new();
        value.write_text(&mut bytes)?;
        self.print(&String::from_utf8_lossy(&bytes))
    }

    fn print(&mut self, line: &str) -> io::Result<()> {
        self.0.push(line.to_owned());
        Ok(())
    }
}
