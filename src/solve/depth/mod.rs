//! Depth-first search on an explicit stack, keeping no edges: for values, outcomes and remoteness.

mod backlog;
mod descent;
mod lengths;
mod lookahead;
mod mex;
mod shared_mex;
mod strategy;
mod winner;

pub use descent::comes_round;
pub use lengths::{LengthSearch, quick_remoteness};
pub use mex::MexStack;
pub use strategy::{AcyclicEngine, WinnerSearch};
