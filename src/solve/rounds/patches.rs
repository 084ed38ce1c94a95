//! Goes over boxes of positions again and again, until no pass proves another outcome.
//!
//! A position is won once an option is lost, and lost once all are won. What stays open is drawn, unless play can get
//! from it through open positions to one that the boxes don't hold. It takes a byte for each position. The passes go to
//! and fro, and once they change little, ripples spare them the long chains of proofs that run against their order.

use super::hulls::{Hull, include_options, volume};
use super::pass::{Lane, SharedPass, stretch};
use super::ripples::Ripples;
use super::sources::{Sources, sample_size};
use crate::budget::zeroed;
use crate::diagnostic::{Result, Stop};
use crate::game::{Mark, OptionBuffer, Pass, Patch, Verdict};
use crate::solve::crew::Staff;
use crate::solve::portfolio::Worker;

const LARGE_PATCH: usize = 1 << 20;
const MOST_WIDENINGS: u32 = 24;
/// All the passes may cost this many times the first. The graph engine is about as slow as that.
const MOST_FULL_PASSES: u64 = 64;
/// Listing and linking the options of a cell costs about as much as so many looks at it in a pass.
const LOOKS_PER_LISTING: u64 = 10;
/// About the work of a pass that following one change costs as much as.
const WORK_PER_RIPPLE: u64 = 24;
/// Links are numbered in 32 bits.
const MOST_LINKED_CELLS: u64 = 1 << 29;

#[derive(Default)]
pub struct Relaxation {
    patches: Vec<Patch>,
    /// What they would be with the options that have been seen outside them.
    wanted: Vec<Hull>,
    widenings: u32,
    pass: Pass,
    /// Those of the present pass.
    lanes: Vec<Lane>,
    staff: Staff<Lane>,
    /// How many cells have been recorded.
    done: usize,
    /// Of the dearest pass, and of all as the time that they took.
    work: [u64; 2],
    ripples: Option<Ripples>,
    /// The changes that they have yet to hear of, and whether they are to follow those before the next pass.
    news: u64,
    follows: bool,
    has_sampled: bool,
    /// The work of the pass after which all open cells were last linked.
    linked_at: Option<u64>,
    /// Set once the passes are over: whether the open positions are draws.
    ending: Option<bool>,
}

impl Relaxation {
    pub fn new(wanted: Vec<Hull>, worker: &mut Worker) -> Result<Relaxation> {
        let mut relaxation = Relaxation { wanted, ..Relaxation::default() };
        relaxation.widen(worker).map(|()| relaxation)
    }

    fn widen(&mut self, worker: &mut Worker) -> Result<()> {
        for (which, hull) in self.wanted.iter().enumerate() {
            let (bounds, axes) = (hull.bounds(), worker.rules.key_space(hull.instance).axes());
            if self.patches.get(which).is_some_and(|patch| patch.bounds == bounds) {
                continue;
            }
            let mut patch = Patch { instance: hull.instance, bounds, marks: zeroed(bounds.volume(), worker.budget)? };
            let Some(old) = self.patches.get_mut(which) else {
                self.patches.push(patch);
                continue;
            };
            let length = old.bounds.extent[axes - 1] as usize;
            for (row, index) in old.marks.chunks(length).zip((0..).step_by(length)) {
                let start = bounds.index(&old.bounds.point(index), axes).expect("the wider box holds the old one");
                patch.marks[start..][..length].clone_from_slice(row);
            }
            *old = patch;
        }
        Ok(())
    }

    /// Works to the end and records what is proved. After a pause it goes on where it was. The patches may grow to
    /// `room` cells. Returns false if the rules can't be relaxed, or it gave up.
    pub fn finish(&mut self, room: u64, worker: &mut Worker) -> Result<bool> {
        while self.ending.is_none() {
            if self.lanes.is_empty() {
                self.spread_ripples(worker)?;
                self.lanes.push(Lane::whole(&self.patches));
                if self.patches.iter().any(|patch| patch.marks.len() >= LARGE_PATCH) {
                    self.staff.hurry();
                }
            }
            let job = &mut SharedPass { patches: &self.patches, pass: self.pass, lanes: &mut self.lanes };
            if !self.staff.finish(job, worker)? {
                return Ok(false);
            }
            let has_escapes = self.follow_escapes(worker)?;
            let total = |of: fn(&Lane) -> u64| self.lanes.iter().map(of).sum::<u64>();
            let ([dearest, all], pass, changed) = (self.work, total(|lane| lane.work), total(|lane| lane.changed));
            let may_widen = !self.pass.spreads_doubt && self.widenings < MOST_WIDENINGS && volume(&self.wanted) <= room;
            if may_widen && volume(&self.wanted) > self.patches.iter().map(|patch| patch.marks.len() as u64).sum() {
                self.widen(worker)?;
                self.widenings += 1;
                (self.ripples, self.has_sampled, self.linked_at) = Default::default();
            } else if changed == 0 {
                let mut marks = self.patches.iter().flat_map(|patch| &patch.marks);
                let is_sure = !has_escapes && marks.all(|mark| mark.get() != Mark::LeftOut);
                self.ending = (self.pass.spreads_doubt || is_sure).then_some(true);
                self.pass.spreads_doubt = true;
            } else if all > MOST_FULL_PASSES * dearest.max(1 << 14) {
                self.ending = Some(false);
            } else if changed * 4 * WORK_PER_RIPPLE <= pass {
                self.plan_ripples(pass);
            }
            self.news += changed;
            self.follows = self.news * WORK_PER_RIPPLE <= pass;
            self.work = [dearest.max(pass), all + pass / self.lanes.len() as u64];
            self.lanes.clear();
            self.pass.is_backwards ^= true;
        }
        self.record(worker).map(|()| self.ending == Some(true))
    }

    /// Sources are learnt once the passes so far have cost as much as that will.
    fn plan_ripples(&mut self, pass: u64) {
        let cells: u64 = self.patches.iter().map(|patch| patch.bounds.volume()).sum();
        let may_sample = !self.has_sampled && LOOKS_PER_LISTING * sample_size(&self.patches) <= cells;
        let may_link = self.work[1] >= LOOKS_PER_LISTING * pass && self.linked_at.is_none_or(|then| 2 * pass < then);
        if cells < MOST_LINKED_CELLS && (may_sample || may_link && (self.linked_at.is_none() || self.ripples.is_none()))
        {
            self.ripples = Some(Ripples::new(Sources::new(&self.patches, may_sample)));
            (self.has_sampled, self.linked_at) = (true, (!may_sample).then_some(pass));
        }
    }

    fn spread_ripples(&mut self, worker: &mut Worker) -> Result<()> {
        let Some(ripples) = &mut self.ripples else { return Ok(()) };
        let is_of_use = match ripples.spread(&mut self.patches, self.pass, self.follows, worker) {
            // The passes need no more memory than they have.
            Err(error) if error.stop() == Stop::Limit && worker.budget.take_memory_alarm() => false,
            spread => spread?,
        };
        self.ripples.take_if(|_| !is_of_use);
        self.news = 0;
        Ok(())
    }

    /// Says whether the pass saw options outside the patches, and wants those too.
    fn follow_escapes(&mut self, worker: &mut Worker) -> Result<bool> {
        let mut options = OptionBuffer::default();
        for lane in &mut self.lanes {
            // They stay as `None`, so that a pause loses nothing.
            for escape in lane.escapes.iter_mut().filter(|_| !self.pass.spreads_doubt) {
                escape.map_or(Ok(()), |part| include_options(&mut self.wanted, part, &mut options, worker))?;
                *escape = None;
            }
        }
        Ok(self.lanes.iter().any(|lane| !lane.escapes.is_empty()))
    }

    fn record(&mut self, worker: &mut Worker) -> Result<()> {
        let open = if self.ending == Some(true) { Verdict::Drawn } else { Verdict::Unknown };
        let by_mark = [Verdict::Won, open, Verdict::Unknown, Verdict::Unknown, Verdict::Unknown, Verdict::Lost];
        while let Some((which, cells)) = stretch(&self.patches, &(self.done..usize::MAX), false, worker.rules) {
            worker.budget.spend(cells.len() / 2)?;
            let Patch { instance, bounds, marks } = &self.patches[which];
            let (space, store) =
                (worker.rules.key_space(*instance), worker.memory.outcomes.of(*instance, worker.rules));
            let first =
                space.key(&bounds.point(cells.start as u64)).filter(|&key| space.room_after(key) >= cells.len() as u64);
            let verdicts = marks[cells.clone()].iter().map(|mark| by_mark[mark.get() as usize]);
            if cells.start == 0 {
                store.hold(bounds, worker.budget)?;
            }
            first.map_or(Ok(()), |first| store.set_run(first, verdicts, worker.budget))?;
            self.done += cells.len();
        }
        Ok(())
    }
}
