//! How work is shared out. It is counted in the budget's units, so turns fall the same on every machine.

/// Most questions end within it, and so never start a second task.
pub const FIRST_TURN: u64 = 1 << 14;
/// A graph is solved anew after each of its turns, so this wastes a seventh. At 4 it is a third: see `benches/loopy`.
pub const GROWTH: u64 = 8;
/// A strategy that has answered so many questions in a row in its first turn is asked before the others.
pub const HABIT: u64 = 256;
/// A peer that wins with less work than this has only finished what the leader began.
pub const UPSET: u64 = 1 << 20;
/// After an overflow, a graph of sums may grow for this long in search of a proof that avoids it.
pub const PATIENCE_WITH_SUMS: u64 = 1 << 26;

/// When a task takes more threads.
#[derive(Clone, Copy)]
pub struct Pace {
    /// The work that it does alone first.
    pub patience: u64,
    /// The most that a thread does before they all meet.
    pub shift: u64,
    /// The turn after which scouts go out.
    pub scouting: u64,
}

impl Default for Pace {
    /// Each is a hundredth of a second or a few. Starting a crew or a scout takes about a thousandth.
    fn default() -> Pace {
        Pace { patience: 1 << 21, shift: 1 << 22, scouting: 1 << 23 }
    }
}

/// What a strategy asks for. The first in the list leads, and gets the whole turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It leads after the first turn, wherever it stands in the list.
    Favourite,
    /// It may be far quicker than the leader.
    Peer,
    /// A peer that has just been quicker.
    Rival,
    /// It finds every finite proof in the end, but keeps all the edges.
    Fallback,
    /// Its work doesn't grow with the position, and it never leads.
    Prover,
    /// The same, where the position is likely to be too large for the others.
    FarProver,
    /// It only runs once it leads.
    Reserve,
    /// It doesn't even lead, for now.
    Idle,
}

/// What a task makes of its own turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outlook {
    /// Every move that it has seen makes a part smaller.
    Ending,
    Steady,
    /// It has seen moves that make a part larger.
    Wandering,
    /// Its stack is deeper than the number of positions that it solved, as on an endless branch.
    Descending,
    /// It has not even listed the moves of one position.
    Stuck,
    /// It lists whole sums, whose number explodes.
    Exploding,
}

/// The work for a strategy that doesn't lead, after the leader's `turn`. `None` if it is too little to start on.
pub fn share(role: Role, leader: Outlook, turn: u64) -> Option<u64> {
    let (one_in, least) = match (role, leader) {
        (Role::Reserve | Role::Idle, _) => return None,
        // It costs a favourite that wins under 2%, and search has won by factors of thousands.
        (Role::Favourite | Role::Peer, _) => (64, 8 * FIRST_TURN),
        // One more win makes it the leader, and the leader its rival.
        (Role::Rival, _) => (8, 8 * FIRST_TURN),
        // Small questions never get this far.
        (Role::Prover, _) => (64, 64 * FIRST_TURN),
        // A leader that has solved nothing yet only fills the memory.
        (Role::FarProver, Outlook::Descending | Outlook::Stuck) => return Some(turn.saturating_mul(512)),
        (Role::FarProver, _) => (4, FIRST_TURN),
        // Only a move that has not been seen yet could make it needed. More would fill the memory on `benches/peers boards`.
        (Role::Fallback, Outlook::Ending) => (1024, FIRST_TURN),
        // A unit of its work takes about 8 bytes, so this keeps its graph near the size of the leader's values.
        (Role::Fallback, Outlook::Steady | Outlook::Stuck | Outlook::Exploding) => (32, FIRST_TURN),
        // The game may well be endless, and then only the fallback finishes.
        (Role::Fallback, Outlook::Wandering) => (8, FIRST_TURN),
        (Role::Fallback, Outlook::Descending) => (2, FIRST_TURN),
    };
    Some(turn / one_in).filter(|&work| work >= least)
}
