//! Outcomes of loopy games on integers, with no edges in memory.

mod hulls;
mod pass;
mod patches;
mod ripples;
mod sources;
mod strategy;

pub use strategy::Rounds;
