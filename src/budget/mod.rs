//! Time, memory and Ctrl-C: every loop over user data pays here.

mod arrays;
mod company;
mod counter;
mod interrupt;
mod memory_limit;
mod meter;
mod progress;
mod sharing;
mod threads;

pub use arrays::{extend_zeroed, filled, index_of, prefetch, with_room, zeroed};
pub use interrupt::Interrupt;
pub use meter::{Budget, Limits};
pub use progress::Progress;
pub use threads::{Threads, spawn};
