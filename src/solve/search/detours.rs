//! Lets a long search go round the positions that would end a short one.
//!
//! Threads visit other positions than one would. So once a search is long enough for them, nothing may hang on whether
//! it meets a position where the rules fail, or with a move that makes a part no smaller, which `best_move` minds.
//! It then counts only whether there is a proof without them, which is the same in every run.

use foldhash::HashSet;

use crate::diagnostic::Error;
use crate::game::PartKey;

#[derive(Default)]
pub struct Detours {
    /// The parts, each with its goal, for which it has found no way round.
    pub blocked: HashSet<(PartKey, Option<u32>)>,
    pub has_met_growth: bool,
    /// The first that it met.
    pub fault: Option<Error>,
}
