//! Runs strategies beside a leader that leaves cores idle, at full speed and not at their small shares.
//!
//! A scout has rules and a memory of its own, so it shares nothing while it runs. The first to answer recalls the
//! leader, and hands over its proof. Which one that is depends on timing, so they only go out where the rules can't fail.

use std::sync::Arc;
use std::thread::JoinHandle;

use super::shares::FIRST_TURN;
use super::strategy::{Desk, Roster, Worker};
use crate::budget::{Budget, spawn};
use crate::diagnostic::Result;
use crate::game::{Fork, PartKey};
use crate::platform::release_freed_memory;
use crate::solve::memory::Memory;

/// What the last scout may add to the memory, beyond its share. Each before it has as much more, so that it outlives
/// one that fills the memory.
const ROOM: u64 = 24 << 20;

/// Works on a question for so long, and gives whether it has answered, or `None` if it never will.
pub type Errand = Box<dyn FnMut(u64, &mut Worker) -> Result<Option<bool>> + Send>;

pub struct Scout {
    /// That of its strategy in the roster.
    pub place: usize,
    errand: Errand,
    fork: Box<dyn Fork>,
    memory: Memory,
    desk: Desk,
    budget: Arc<Budget>,
}

#[must_use = "they have to be recalled"]
pub struct Scouts {
    threads: Vec<JoinHandle<Option<Scout>>>,
    /// A copy, with the same recall.
    leader: Budget,
}

impl Scouts {
    /// Where there are fewer threads than errands, those on one thread take equal turns.
    pub fn send(errands: Vec<(usize, Errand)>, worker: &Worker) -> Option<Scouts> {
        let (count, leader) = (errands.len() as u64, worker.budget.clone());
        let idle = leader.threads() - 1;
        let mut teams: Vec<Vec<Scout>> = (0..idle).take(errands.len()).map(|_| Vec::new()).collect();
        for (((place, errand), team), rank) in errands.into_iter().zip((0..teams.len()).cycle()).zip(0..) {
            let budget = Arc::new(leader.for_a_scout(idle - 1 - team, (count - rank) * ROOM));
            let (fork, desk) = (worker.rules.fork(budget.clone())?, Desk { is_rationed: true, ..Desk::default() });
            teams[team].push(Scout { place, errand, fork, memory: Memory::default(), desk, budget });
        }
        let start = |team: Vec<Scout>| {
            let roster = worker.roster.clone();
            spawn(move || take_turns(team, &roster).inspect(|winner| winner.budget.recall()))
        };
        let threads: Vec<_> = teams.into_iter().filter_map(start).collect();
        (!threads.is_empty()).then_some(Scouts { threads, leader })
    }

    pub fn are_out(&self) -> bool {
        self.threads.iter().any(|thread| !thread.is_finished())
    }

    /// Ends them all, and gives one that has answered.
    pub fn recall(self) -> Option<Scout> {
        self.leader.recall();
        let join = |thread: JoinHandle<_>| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        let winners: Vec<Scout> = self.threads.into_iter().filter_map(join).collect();
        self.leader.rejoin(&self.leader);
        winners.into_iter().next()
    }
}

fn take_turns(mut team: Vec<Scout>, roster: &Roster) -> Option<Scout> {
    let mut work = FIRST_TURN;
    while !team.is_empty() {
        for mut scout in std::mem::take(&mut team) {
            match scout.work(work, roster) {
                Ok(Some(true)) => return Some(scout),
                Ok(Some(false)) => team.push(scout),
                // Whatever has stopped it, the leader is not concerned.
                _ => {
                    drop(scout);
                    release_freed_memory();
                }
            }
        }
        work = work.saturating_mul(2);
    }
    None
}

impl Scout {
    fn work(&mut self, work: u64, roster: &Roster) -> Result<Option<bool>> {
        let (Scout { errand, fork, memory, desk, budget, .. }, mut end) = (self, Ok(None));
        fork.lend(&mut |rules| end = errand(work, &mut Worker { memory, desk, rules, roster, budget }));
        end
    }

    /// Where its keys are of no use, the strategy has to find the proof again.
    pub fn hand_over(mut self, part: PartKey, worker: &mut Worker) -> Result<()> {
        if let Some(handover) = worker.roster.strategies[self.place].handover()
            && worker.rules.adopt_instances(&mut self.fork)
        {
            handover(part, (&mut self.memory, &mut self.desk), worker)?;
        }
        Ok(())
    }
}
