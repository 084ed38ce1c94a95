//! Partial evaluation: from the IR and what is known of the arguments to a kernel.
//!
//! Whatever has no better code becomes a call of the runtime, on values.

mod bounds;
mod builder;
mod builtins;
mod callbacks;
mod calls;
mod collecting;
mod comparisons;
mod compounds;
mod conditions;
mod constants;
mod expressions;
mod family;
mod fields;
mod folds;
mod lists;
mod long_sets;
mod loops;
mod masks;
mod moves;
mod operators;
mod packed;
mod positions;
mod questions;
mod records;
mod sets;
mod spelled;
mod symbol;
mod words;

pub use builder::{Purpose, Stock};
pub use calls::specialise_site;
pub use family::specialise_call;
pub use moves::{Request, family_instance, specialise};
pub use packed::specialise_unrolled;
