//! The public API: declarations, statements, questions and caches.

// Values cross between the solver and the language here, by `natural`.
#![warn(clippy::cast_possible_wrap)]

mod analysis;
mod answering;
mod catalogue;
mod checkpoints;
mod cycle_notes;
mod datum;
mod definitions;
mod entering;
mod evaluation;
mod families;
mod freeing;
mod frozen_code;
mod generated;
mod guesses;
mod host;
mod input;
mod jobs;
mod last_result;
mod loader;
mod lookup;
mod misere;
mod overwriting;
mod periods;
#[cfg(test)]
mod probe;
mod proving;
mod questions;
mod reachable;
mod scanner;
mod script_text;
mod session;
mod settings;
mod stage;

pub use analysis::{Analysis, Place, SymbolKind};
pub use datum::{Datum, Parts};
pub use loader::read_script;
pub use lookup::{About, Origin, Word};
pub use session::Interpreter;
pub use settings::{Job, Settings};
