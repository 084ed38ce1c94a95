//! Lets the engines take turns at a question. It knows none of them by name.

mod course;
mod engine;
mod record;
mod scouts;
mod shares;
mod shelf;
mod strategy;
mod turns;

pub use engine::Engine;
pub use record::{Declined, Fate};
pub use shares::{FIRST_TURN, GROWTH, Outlook, Role};
pub use strategy::{
    Desk, Goal, Handover, Link, Measure, Need, Roster, SLICE, Shortcut, Step, Strategy, Task, Turn, Worker,
};
pub use turns::Portfolio;
