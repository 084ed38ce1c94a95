//! Fits rules, functions and the loops of scripts to their data, and compiles them. It never changes an answer.

mod audit;
mod caller;
mod data;
mod effects;
mod foreign;
mod forks;
mod functions;
mod game_calls;
mod instances;
mod interner;
mod kernel;
mod native;
mod nested;
mod nodes;
mod packing;
mod partial;
mod rulebook;
mod rules;
mod scripts;
mod searched;
mod sets;
mod shape;
mod shaped;
mod signature;
mod stable;
mod tiers;
mod translate;
mod unrolled;
mod windowed;
mod words;

pub use caller::Solving;

pub use native::is_available as has_native_code;
pub use rulebook::{NativeCode, Rulebook};
pub use rules::ScriptRules;
pub use stable::Fingerprints;
pub use translate::Formula;
