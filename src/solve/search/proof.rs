//! Finds one Grundy value without listing every position, after Lemoine and Viennot.
//!
//! A position has the value n when it has no option of value n, and one of each smaller value. So the one question is
//! whether some option has a given value, and the first that does ends it. Of an option's parts only the largest is
//! asked that way: the others are solved and folded into the value asked for. Each answer is a finite proof, so it is
//! right in any game, and the search gives up when it meets a cycle.

use std::sync::Arc;

use super::detours::Detours;
use super::listing::{Candidate, Listing, Mark, SMALL};
use super::occupied::Occupied;
use super::order::Features;
use super::table::{Cell, LARGEST, Table, offer};
use crate::diagnostic::{Error, Result};
use crate::game::{InstanceId, PartKey};
use crate::solve::depth::comes_round;
use crate::solve::portfolio::{Declined, Need, Worker};
use crate::solve::value::Nimber;

/// The first choices are made before anything is learned, so search starts again after this much work, and whenever
/// that has doubled. It keeps its table. Without that, Cram on 7 by 5 takes nearly three times the work.
const FIRST_RESTART: u64 = 2000;
/// Once failed candidates have taken this many times the work of listing them, they are looked up and ranked again.
const RELISTING: u64 = 8;
/// One of several threads looks at what the others have proved of its own frames after this much work.
const GLANCE: u64 = 256;

struct Frame {
    part: PartKey,
    /// The value that the caller asks about, or `None` if it wants the value.
    goal: Option<u32>,
    /// The value being looked for among the options, and one that none has.
    asking: u32,
    absent: Option<u32>,
    offers: u32,
    mark: Mark,
    is_expanded: bool,
    /// The table's count of work, less what this part has taken.
    began: u64,
    /// The count at which its candidates are out of date.
    stale_at: u64,
    /// Whether its top candidate has been started on.
    is_trying: bool,
    /// Whether a candidate for the value that it is looking for has failed.
    has_missed: bool,
    /// Whether such a candidate was blocked, and whether some options can't be listed. Then no value is surely absent.
    is_in_doubt: bool,
    is_partial: bool,
    /// The values that it has looked for in vain, without being sure.
    undecided: u32,
}

/// A candidate that the order will learn from if it succeeds.
struct Trial {
    depth: usize,
    instance: InstanceId,
    features: Features,
    began: u64,
}

pub enum Finding {
    Value(Nimber),
    /// It doesn't have the value that was asked about.
    Other,
    Stuck(Declined),
    /// Every proof leads through a position that it has gone round.
    Blocked,
}

/// The work in progress on one part. After a pause it goes on where it was.
#[derive(Default)]
pub struct SearchStack {
    frames: Vec<Frame>,
    trials: Vec<Trial>,
    listing: Listing,
    era: u64,
    /// If other threads search too.
    occupied: Option<Arc<Occupied>>,
    next_glance: u64,
    pub(super) detours: Option<Detours>,
}

impl SearchStack {
    pub fn beside_others(occupied: Arc<Occupied>) -> SearchStack {
        SearchStack { occupied: Some(occupied), detours: Some(Detours::default()), ..SearchStack::default() }
    }

    /// The keys that it holds.
    pub fn parts(&self) -> impl Iterator<Item = PartKey> {
        self.listing.options.iter().map(|entry| entry.part)
    }

    /// The value of a part, or with a `goal` perhaps only that the value is another.
    pub fn run(&mut self, root: PartKey, goal: Option<u64>, table: &mut Table, worker: &mut Worker) -> Result<Finding> {
        if self.era != table.era {
            self.clear(table);
        }
        let mut finding = self.advance(table, worker)?;
        loop {
            finding = match finding {
                Some(stuck @ Finding::Stuck(_)) => return Ok(stuck),
                Some(finding) if self.frames.is_empty() => return Ok(finding),
                Some(Finding::Value(value)) => {
                    let candidate = self.listing.candidates.last_mut().expect("a candidate has asked");
                    (candidate.end, candidate.target) = (candidate.end - 1, candidate.target ^ value.0);
                    None
                }
                Some(Finding::Other) => self.end_trial(false, table, worker)?,
                Some(Finding::Blocked) => self.go_round(table, worker)?,
                None if self.frames.is_empty() => self.enter(root, goal, table, worker)?,
                None if table.work >= table.next_restart.saturating_add(FIRST_RESTART) && !table.has_forgotten() => {
                    self.restart(table, worker).map(|()| None)?
                }
                None if self.occupied.is_some() && table.work >= self.next_glance => self.glance(table, worker)?,
                None => self.try_candidate(table, worker)?,
            }
        }
    }

    fn restart(&mut self, table: &mut Table, worker: &mut Worker) -> Result<()> {
        for frame in self.frames.iter().filter(|frame| frame.offers != 0) {
            if table.get(frame.part).value().is_none() {
                table.set(frame.part, Cell::open(frame.offers, table.work.wrapping_sub(frame.began)), worker)?;
            }
        }
        self.clear(table);
        table.next_restart = if self.occupied.is_some() { u64::MAX } else { 2 * table.work };
        Ok(())
    }

    fn clear(&mut self, table: &Table) {
        self.unwind(0);
        self.listing = Listing::default();
        self.enter_era(table);
    }

    /// After the table has forgotten, keys that it doesn't hold may stand for other parts.
    pub(super) fn enter_era(&mut self, table: &Table) {
        if std::mem::replace(&mut self.era, table.era) != table.era {
            self.detours.iter_mut().for_each(|detours| detours.blocked.clear());
        }
    }

    /// Once the root is blocked, says whether it is worth another search that takes the moves that don't shrink.
    pub(super) fn admit_growth(&mut self, table: &mut Table) -> bool {
        let has_met_growth = self.detours.take_if(|detours| detours.has_met_growth).is_some();
        table.has_grown |= has_met_growth;
        has_met_growth
    }

    /// If it isn't, the answer depends on a position where the rules fail.
    pub(super) fn take_fault(&mut self) -> Error {
        self.detours.take().and_then(|detours| detours.fault).expect("something has blocked it")
    }

    /// Drops all but so many frames.
    #[inline]
    fn unwind(&mut self, depth: usize) {
        while self.frames.len() > depth
            && let Some(frame) = self.frames.pop()
        {
            self.listing.options.truncate(frame.mark.options);
            self.occupied.iter().for_each(|occupied| occupied.set(frame.part, false));
        }
        while self.trials.pop_if(|trial| trial.depth > depth).is_some() {}
    }

    /// Goes back to the first frame whose present question another thread has settled.
    fn glance(&mut self, table: &mut Table, worker: &mut Worker) -> Result<Option<Finding>> {
        self.next_glance = table.work + GLANCE;
        for depth in 0..self.frames.len() {
            let frame = &mut self.frames[depth];
            match table.get(frame.part) {
                cell if let Some(value) = cell.value() => {
                    (frame.offers, frame.absent) = (frame.offers | ((1 << value) - 1), Some(value as u32));
                }
                cell if cell.offers() >> frame.asking & 1 == 1 => frame.offers |= cell.offers(),
                _ => continue,
            }
            self.unwind(depth + 1);
            // What this thread has put into that proof says nothing of its cost.
            self.trials.retain(|trial| trial.depth != depth);
            return self.advance(table, worker);
        }
        Ok(None)
    }

    /// Goes on with the top frame's cheapest candidate.
    fn try_candidate(&mut self, table: &mut Table, worker: &mut Worker) -> Result<Option<Finding>> {
        let depth = self.frames.len();
        let frame = self.frames.last_mut().expect("there is a frame");
        // Threads all take the first candidate, which most often succeeds. Where it doesn't, they share out the rest.
        if let Some(occupied) = self.occupied.as_ref().filter(|_| frame.has_missed && !frame.is_trying) {
            self.listing.prefer(frame.mark, |part| !occupied.has(part));
        }
        let Some(&candidate) = self.listing.candidates[frame.mark.candidates..].last() else {
            match frame.is_in_doubt || frame.is_partial {
                true => frame.undecided |= 1 << frame.asking,
                false => frame.absent = Some(frame.asking),
            }
            return self.advance(table, worker);
        };
        let Candidate { start, end, target, .. } = candidate;
        if start == end {
            return self.end_trial(target == 0, table, worker);
        }
        if !std::mem::replace(&mut frame.is_trying, true)
            && let Some(features) = self.listing.features(candidate, table)
        {
            let instance = self.listing.parts[start as usize].instance;
            self.trials.push(Trial { depth, instance, features, began: table.work });
        }
        self.enter(self.listing.parts[end as usize - 1], (start + 1 == end).then_some(target), table, worker)
    }

    /// The part that the top candidate has asked about is blocked. One part of an option needn't have its value found.
    #[cold]
    fn go_round(&mut self, table: &mut Table, worker: &mut Worker) -> Result<Option<Finding>> {
        let Candidate { start, end, .. } = *self.listing.candidates.last().expect("a candidate has asked");
        let (parts, detours) = (&mut self.listing.parts[start as usize..end as usize], self.detours.as_ref());
        if parts.len() > 1 && detours.is_some_and(|it| !it.blocked.contains(&(parts[0], None))) {
            parts.swap(0, parts.len() - 1);
            return Ok(None);
        }
        self.frames.last_mut().expect("there is a frame").is_in_doubt = true;
        self.end_trial(false, table, worker)
    }

    fn end_trial(&mut self, has_succeeded: bool, table: &mut Table, worker: &mut Worker) -> Result<Option<Finding>> {
        let (depth, frame) = (self.frames.len(), self.frames.last_mut().expect("there is a frame"));
        let trial = self.trials.pop_if(|trial| trial.depth == depth);
        (frame.is_trying, frame.has_missed) = (false, !has_succeeded);
        self.listing.candidates.pop();
        if !has_succeeded {
            let has_choice = self.listing.candidates.len() > frame.mark.candidates + 1;
            let is_stale = has_choice && table.work >= frame.stale_at && !table.has_forgotten();
            return if is_stale { self.advance(table, worker) } else { Ok(None) };
        }
        // Failures are cheap and say little: to learn from them too gives a worse order.
        if let Some(Trial { instance, features, began, .. }) = trial.filter(|trial| trial.began < table.work) {
            table.order.learn(instance, &features, table.work - began);
        }
        frame.offers |= 1 << frame.asking;
        let work = table.work.wrapping_sub(frame.began);
        if self.occupied.is_some() && frame.goal != Some(frame.asking) && work > GLANCE {
            table.set(frame.part, Cell::open(frame.offers, work), worker)?;
        }
        self.advance(table, worker)
    }

    /// Answers from what is known, or else pushes a frame.
    fn enter(
        &mut self,
        part: PartKey,
        goal: Option<u64>,
        table: &mut Table,
        worker: &mut Worker,
    ) -> Result<Option<Finding>> {
        worker.take_shortcut(part, Need::HugeHeap)?;
        let cell = table.get(part);
        if let Some(value) = cell.value().map(Nimber).or_else(|| worker.memory.finite_value(part)) {
            return Ok(Some(Finding::Value(value)));
        } else if goal.is_some_and(|goal| cell.offers() & offer(goal) != 0) {
            return Ok(Some(Finding::Other));
        } else if comes_round(&self.frames, part, |frame| frame.part) || worker.memory.is_general(part) {
            return Ok(Some(Finding::Stuck(Declined::Cycle)));
        }
        let goal = goal.filter(|&goal| goal < LARGEST.into() && worker.rules.size(part) > SMALL).map(|it| it as u32);
        if self.detours.as_ref().is_some_and(|it| !it.blocked.is_empty() && it.blocked.contains(&(part, goal))) {
            return Ok(Some(Finding::Blocked));
        } else if let Some(occupied) = &self.occupied {
            occupied.set(part, true);
        } else if table.is_full(worker) {
            let forgotten = table.forget(&self.parts().collect(), worker);
            self.enter_era(table);
            forgotten?;
        }
        self.frames.push(Frame {
            part,
            goal,
            asking: 0,
            absent: None,
            offers: cell.offers(),
            mark: self.listing.mark(),
            is_expanded: false,
            began: table.work.wrapping_sub(cell.work()),
            stale_at: 0,
            is_trying: false,
            has_missed: false,
            is_in_doubt: false,
            is_partial: false,
            undecided: 0,
        });
        self.advance(table, worker)
    }

    /// Moves the top frame on to the next value that it has to look for, or pops it with its answer.
    fn advance(&mut self, table: &mut Table, worker: &mut Worker) -> Result<Option<Finding>> {
        let depth = self.frames.len();
        let Some(frame) = self.frames.last_mut() else { return Ok(None) };
        frame.is_trying = false;
        self.trials.pop_if(|trial| trial.depth == depth);
        loop {
            self.listing.drop_candidates(frame.mark);
            let (least, work) = (frame.offers.trailing_ones(), table.work.wrapping_sub(frame.began));
            let (finding, cell) = match frame.goal {
                _ if frame.absent == Some(least) => (Finding::Value(Nimber(least.into())), Cell::solved(least, work)),
                Some(goal) if frame.offers >> goal & 1 == 1 => (Finding::Other, Cell::open(frame.offers, work)),
                _ if least >= LARGEST => return Ok(Some(Finding::Stuck(Declined::Because("the values are large")))),
                goal if frame.undecided >> least & 1 == 1 => {
                    self.detours.iter_mut().for_each(|detours| _ = detours.blocked.insert((frame.part, goal)));
                    (Finding::Blocked, Cell::open(frame.offers, work))
                }
                goal if !frame.is_expanded => {
                    // All the moves of the position that was asked about are run, so that a fault in one is met.
                    let wanted = goal.filter(|_| depth > 1).map_or(0, |goal| 1 << goal);
                    let offers = self.listing.expand(frame.part, wanted, self.detours.as_mut(), table, worker)?;
                    (frame.offers, frame.is_partial) = (frame.offers | offers.unwrap_or(0), offers.is_none());
                    frame.is_expanded = true;
                    continue;
                }
                goal => {
                    let is_open = |goal: &u32| frame.absent.is_none() && frame.undecided >> goal & 1 == 0;
                    (frame.asking, frame.is_in_doubt) = (goal.filter(is_open).unwrap_or(least), false);
                    let listed = self.listing.options.len() - frame.mark.options;
                    frame.stale_at = table.work + RELISTING * (1 + listed as u64);
                    worker.budget.spend(16 + 8 * listed)?;
                    frame.offers |= self.listing.sift(frame.mark, frame.asking, table, worker);
                    if frame.offers >> frame.asking & 1 == 0 {
                        return self.listing.rank(frame.mark, table, worker).map(|()| None);
                    }
                    continue;
                }
            };
            table.set(frame.part, cell, worker)?;
            self.unwind(depth - 1);
            return Ok(Some(finding));
        }
    }
}
