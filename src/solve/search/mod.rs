//! Search for one value, with early exits.

mod detours;
mod listing;
mod occupied;
mod order;
mod proof;
mod shared;
mod strategy;
mod table;

pub use strategy::{SearchEngine, is_favoured, proves_lost};
pub use table::Table;
