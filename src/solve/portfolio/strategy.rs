//! What an engine offers the portfolio, and what it works with.

use std::any::Any;

use super::engine::Engine;
use super::record::{Declined, Records};
use super::shares::{Outlook, Pace, Role};
use super::shelf::Shelf;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::game::{PartKey, Rules};
use crate::solve::memory::Memory;
use crate::solve::value::{GrundyValue, Outcome};

/// One way to answer questions. It declines those that it has no method for.
///
/// A method may answer at once, or hand over a task. If it runs out of its turn it is called again in the next.
pub trait Strategy: Sync {
    /// As `explain` names it.
    fn name(&self) -> &'static str;

    /// The name for `--engine`. Without one it runs only when no engine is forced.
    fn engine(&self) -> Option<Engine> {
        None
    }

    fn role(&self, _: Goal, _: &[PartKey], _: &mut Worker) -> Role {
        Role::Peer
    }

    /// For a [`Role::Prover`]: whether the position is likely to be too large for the others.
    fn is_far(&self, _: &[PartKey], _: &mut Worker) -> bool {
        false
    }

    /// If not, it is ruled out once another has met a cycle.
    fn takes_cycles(&self) -> bool {
        false
    }

    /// Whether it reports only a fault that the answer depends on. While it leads, no other reports one.
    fn goes_round_faults(&self, _: &[PartKey], _: &mut Worker) -> bool {
        false
    }

    /// With one it may run as a scout.
    fn handover(&self) -> Option<Handover> {
        None
    }

    /// How it solves a part that another task has come to.
    fn shortcut(&self) -> Option<Shortcut> {
        None
    }

    /// Sentences on how it answered for a part.
    fn describe(&self, part: PartKey, worker: &mut Worker) -> Result<Vec<String>>;

    fn value(&self, _: PartKey, _: &mut Worker) -> Result<Step<GrundyValue>> {
        Ok(Step::Declined(Declined::Irrelevant))
    }

    fn outcome(&self, _: &[PartKey], _: &mut Worker) -> Result<Step<Outcome>> {
        Ok(Step::Declined(Declined::Irrelevant))
    }

    /// Of a position that is won or lost.
    fn remoteness(&self, _: &[PartKey], _: &mut Worker) -> Result<Step<u32>> {
        Ok(Step::Declined(Declined::Irrelevant))
    }

    /// A cycle that play can reach, which is empty if there is none. With `of_parts`, it leaves aside what splits off.
    fn cycle(&self, _: &[PartKey], _of_parts: bool, _: &mut Worker) -> Result<Step<Vec<Link>>> {
        Ok(Step::Declined(Declined::Irrelevant))
    }

    /// Leaves in memory a measure that the winner of a position can lower.
    fn measure(&self, _: &[PartKey], _: &mut Worker) -> Result<Step<Measure>> {
        Ok(Step::Declined(Declined::Irrelevant))
    }
}

/// Work on one question, with all that is still in progress. What it proves goes into the shared memory.
pub trait Task<A>: Send {
    /// Works for about one turn. After an error it is not called again.
    fn step(&mut self, turn: Turn, worker: &mut Worker) -> Result<Step<A>>;
}

pub enum Step<A> {
    Answered(A),
    Unfinished(Outlook),
    Declined(Declined),
    /// This task takes the question from here.
    Begun(Box<dyn Task<A>>),
}

#[derive(Clone, Copy)]
pub struct Turn {
    pub work: u64,
    /// Whether a peer is at work on the same question.
    pub is_contested: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Value,
    Outcome,
    Remoteness,
    Cycle,
    Measure,
}

/// One move of a cycle, between sums of parts.
pub struct Link {
    pub from: Vec<PartKey>,
    pub to: Vec<PartKey>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    /// There is no cycle, so every move makes progress.
    Needless,
    Ranks,
    Remoteness,
}

/// What a short cut is asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Value,
    Outcome,
    /// The value, but only of a heap that may be too large to list the moves of.
    HugeHeap,
    /// The same, or else the outcome of a position that a growing graph has reached.
    Proof,
}

/// Leaves the answer in memory if it can, and says whether it did.
pub type Shortcut = fn(PartKey, Need, &mut Worker) -> Result<bool>;

/// Takes over from a scout that has answered for a part what the strategy needs to answer at once.
pub type Handover = fn(PartKey, (&mut Memory, &mut Desk), &mut Worker) -> Result<()>;

pub type Pause = fn(&mut Worker) -> Result<()>;

/// The work between two pauses: some hundredths of a second.
pub const SLICE: u64 = 1 << 24;

/// The strategies that may run, most preferred first.
#[derive(Clone, Default)]
pub struct Roster {
    pub strategies: Vec<&'static dyn Strategy>,
    pub forced: Option<Engine>,
    shortcuts: Vec<Shortcut>,
}

/// What a worker keeps between questions, besides proved results.
#[derive(Default)]
pub struct Desk {
    pub shelf: Shelf,
    pub records: Records,
    /// The positions that were being worked on when a task last stopped.
    pub recent: Vec<PartKey>,
    /// With a checkpoint, what to do where the memory is whole and nothing on the shelf is lent.
    pub at_a_pause: Option<Pause>,
    pub pace: Pace,
    /// Whether the question has an allowance. It then stays on one thread, where its work is the same in every run.
    pub is_rationed: bool,
    /// Whether some task has come to where it takes more threads, if there are any. Until then every run is the same.
    pub has_wanted_threads: bool,
    pub has_scouts: bool,
}

pub struct Worker<'a> {
    pub memory: &'a mut Memory,
    pub desk: &'a mut Desk,
    pub rules: &'a mut dyn Rules,
    pub roster: &'a Roster,
    pub budget: &'a Budget,
}

impl Roster {
    pub fn new(all: &[&'static dyn Strategy], forced: Option<Engine>) -> Roster {
        let mut roster = Roster { forced, ..Roster::default() };
        let may_run = |it: &&dyn Strategy| it.engine().map_or(forced.is_none(), |engine| roster.allows(engine));
        roster.strategies = all.iter().copied().filter(may_run).collect();
        roster.shortcuts = roster.strategies.iter().filter_map(|strategy| strategy.shortcut()).collect();
        roster
    }

    /// A forced engine falls back on the acyclic engine, and that on the graph engine.
    pub fn allows(&self, engine: Engine) -> bool {
        self.forced.is_none_or(|forced| {
            engine == forced || engine == Engine::Graph || (engine == Engine::Acyclic && forced != Engine::Graph)
        })
    }

    /// Whether an engine is to be used even where it doesn't pay.
    pub fn forces(&self, engine: Engine) -> bool {
        self.forced == Some(engine)
    }
}

impl Worker<'_> {
    #[inline]
    pub fn take_shortcut(&mut self, part: PartKey, need: Need) -> Result<bool> {
        for shortcut in &self.roster.shortcuts {
            if shortcut(part, need, self)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline]
    pub fn pause(&mut self) -> Result<()> {
        self.desk.at_a_pause.map_or(Ok(()), |pause| pause(self))
    }

    /// Like [`Budget::attempt`], for work that goes on where it was. With a checkpoint it pauses now and then, and ever
    /// more rarely, since one position may take any amount.
    #[inline]
    pub fn in_slices<T>(&mut self, work: u64, mut go_on: impl FnMut(&mut Self) -> Result<T>) -> Result<Option<T>> {
        let (budget, start) = (self.budget, self.budget.spent());
        loop {
            let used = budget.spent() - start;
            let slice = if self.desk.at_a_pause.is_some() { SLICE.max(used / 32) } else { u64::MAX };
            let done = budget.attempt(slice.min(work.saturating_sub(used)), || go_on(self))?;
            if done.is_some() || self.desk.at_a_pause.is_none() {
                return Ok(done);
            }
            self.pause()?;
            if budget.spent() - start >= work {
                return Ok(None);
            }
        }
    }

    /// Lends `work` an engine's own state.
    pub fn with<S: Any + Default + Send, T>(&mut self, work: impl FnOnce(&mut S, &mut Self) -> T) -> T {
        let mut state = self.desk.shelf.take();
        let result = work(&mut state, self);
        self.desk.shelf.put(state);
        result
    }
}
