//! The one shape that every error takes.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::source::{Source, Span};

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The most that one check reports.
pub const MOST_MISTAKES: usize = 20;

/// What went wrong, as far as a caller has to tell the cases apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A mistake in the script, or a failed `assert`.
    Script,
    /// Wrong usage, or a script that can't be read.
    Usage,
    /// The time or memory limit was reached.
    Limit,
    /// The user asked to stop.
    Interrupted,
    /// Nobody reads the output any more.
    OutputClosed,
}

/// Why a computation stopped. Code decides by this, and never by a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// An attempt used up its allowance of work. A user never sees this.
    Yield,
    /// A rule uses a constant that has no value yet. A user never sees this either.
    Needs(Needed),
    Fault(Fault),
    Limit,
    Interrupted,
    Usage,
    OutputClosed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Needed {
    /// The number of its `ConstantId`.
    pub constant: u32,
    /// False if the rule only mentions it, and may never come to it.
    pub is_certain: bool,
}

/// What is wrong with the script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// An endless game runs into one sooner or later, so a proof may go round it.
    Overflow,
    Mistake,
}

/// An error, with the place in the source that caused it and the cure.
#[derive(Clone, Debug)]
pub struct Error(pub(crate) Box<Details>);

#[derive(Clone, Debug)]
pub(crate) struct Details {
    pub stop: Stop,
    pub message: String,
    pub span: Option<Span>,
    /// A few words to stand under the span.
    pub label: Option<String>,
    /// The source that holds the span. The interpreter fills it in.
    pub source: Option<Arc<Source>>,
    /// Facts about the moment of the error: the position, the bindings.
    pub notes: Vec<String>,
    pub help: Option<String>,
    /// The mistakes that were found together with this one. They have none of their own.
    pub others: Vec<Error>,
}

impl Error {
    /// A mistake in the script.
    #[cold]
    pub(crate) fn new(message: impl Into<String>) -> Error {
        Error::stopped(Stop::Fault(Fault::Mistake), message.into())
    }

    /// `what` doesn't fit in an integer.
    #[cold]
    pub(crate) fn overflow(what: impl fmt::Display) -> Error {
        Error::stopped(Stop::Fault(Fault::Overflow), format!("integer overflow: {what}"))
    }

    #[cold]
    pub(crate) fn of_kind(kind: ErrorKind, message: impl Into<String>) -> Error {
        let stop = match kind {
            ErrorKind::Script => Stop::Fault(Fault::Mistake),
            ErrorKind::Usage => Stop::Usage,
            ErrorKind::Limit => Stop::Limit,
            ErrorKind::Interrupted => Stop::Interrupted,
            ErrorKind::OutputClosed => Stop::OutputClosed,
        };
        Error::stopped(stop, message.into())
    }

    #[cold]
    pub(crate) fn yielding() -> Error {
        Error::stopped(Stop::Yield, String::new())
    }

    #[cold]
    pub(crate) fn needs(constant: u32, is_certain: bool) -> Error {
        Error::stopped(Stop::Needs(Needed { constant, is_certain }), String::new())
    }

    fn stopped(stop: Stop, message: String) -> Error {
        let (span, label, source, notes, help, others) = Default::default();
        Error(Box::new(Details { stop, message, span, label, source, notes, help, others }))
    }

    /// Fails with all of these, if there are any. Each is told once, and those beyond [`MOST_MISTAKES`] not at all.
    pub(crate) fn refuse_all(errors: impl IntoIterator<Item = Error>) -> Result<()> {
        let mut all: Vec<Error> = Vec::new();
        for error in errors.into_iter().flat_map(|error| error.mistakes()) {
            if all.len() < MOST_MISTAKES && !all.iter().any(|told| told.0.span == error.0.span) {
                all.push(error);
            }
        }
        let mut all = all.into_iter();
        let Some(mut first) = all.next() else { return Ok(()) };
        first.0.others = all.collect();
        Err(first)
    }

    /// This error and the others that were found in the same check, at most 20, each on its own.
    ///
    /// [`Error::render`] shows them all. The other methods speak of the first.
    pub fn mistakes(&self) -> Vec<Error> {
        let mut first = self.clone();
        let others = std::mem::take(&mut first.0.others);
        [first].into_iter().chain(others).collect()
    }

    /// Changes this error, and each that was found with it.
    pub(crate) fn map_each(mut self, change: impl Fn(Error) -> Error) -> Error {
        self.0.others = std::mem::take(&mut self.0.others).into_iter().map(&change).collect();
        change(self)
    }

    /// Places the error, unless it has a place already.
    pub(crate) fn at(mut self, span: Span) -> Error {
        self.0.span.get_or_insert(span);
        self
    }

    pub(crate) fn with_label(mut self, label: impl Into<String>) -> Error {
        self.0.label = Some(label.into());
        self
    }

    pub(crate) fn with_note(mut self, note: impl Into<String>) -> Error {
        self.0.notes.push(note.into());
        self
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Error {
        self.0.help = Some(help.into());
        self
    }

    /// A file that a script names is the script's fault, not the command line's.
    pub(crate) fn in_script(mut self) -> Error {
        self.0.stop = Stop::Fault(Fault::Mistake);
        self
    }

    pub(crate) fn in_usage(mut self) -> Error {
        self.0.stop = Stop::Usage;
        self
    }

    pub(crate) fn stop(&self) -> Stop {
        self.0.stop
    }

    /// Whether the computation will be taken up again.
    pub(crate) fn is_pause(&self) -> bool {
        matches!(self.stop(), Stop::Yield | Stop::Needs(_))
    }

    pub(crate) fn is_fault(&self) -> bool {
        matches!(self.stop(), Stop::Fault(_))
    }

    pub(crate) fn is_overflow(&self) -> bool {
        self.stop() == Stop::Fault(Fault::Overflow)
    }

    /// What kind of error this is.
    pub fn kind(&self) -> ErrorKind {
        match self.stop() {
            Stop::Fault(_) => ErrorKind::Script,
            Stop::Yield | Stop::Needs(_) | Stop::Limit => ErrorKind::Limit,
            Stop::Interrupted => ErrorKind::Interrupted,
            Stop::Usage => ErrorKind::Usage,
            Stop::OutputClosed => ErrorKind::OutputClosed,
        }
    }

    /// What went wrong, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The cure, if one is known.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The bytes that it points at in the source that [`Error::location`] names, whose lines each end in a bare `\n`.
    pub fn range(&self) -> Option<Range<usize>> {
        self.0.span.map(|span| span.start as usize..span.end as usize)
    }

    /// The name of the source, and the line and column in it, both from 1.
    pub fn location(&self) -> Option<(&str, usize, usize)> {
        let source = self.0.source.as_deref()?;
        let (line, column) = source.line_and_column(self.0.span?.start);
        Some((&source.name, line, column))
    }
}

/// The one way to swallow an error, for work on positions that play may never reach. Every other stop goes through.
pub(crate) fn unless_faulty<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.is_fault() => Ok(None),
        other => other.map(Some),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((name, line, column)) = self.location() {
            write!(f, "{name}:{line}:{column}: ")?;
        }
        f.write_str(self.message())
    }
}

impl std::error::Error for Error {}
