//! The acyclic engine on several threads.
//!
//! Each hand searches from the root in an order of its own, and skips what another has solved. In a game that is wide
//! they seldom meet. In one that is narrow, as along a line, they do the same work, and the crew is let go.

use super::backlog::{Backlog, Scratch, Share};
use super::descent::comes_round;
use super::mex::{MexStack, Tally};
use crate::diagnostic::Result;
use crate::game::{Copies, Nimbers, OptionBuffer, PartKey};
use crate::solve::crew::{Crew, Job, Poster, Shift};
use crate::solve::portfolio::{Need, Worker};
use crate::solve::value::Nimber;

/// A hand keeps every option of every frame, up to so many in all.
const MOST_KEPT: usize = 1 << 19;
/// A position in an array that takes less work than this is solved as soon as it is posted and filed.
const DEAR_POSITION: u64 = 96;
/// Where an option takes less, most of the time goes on looking it up, at which a hand is three times as slow.
const DEAR_OPTION: u64 = 24;

pub struct SharedMex<'a> {
    pub root: PartKey,
    pub stack: &'a mut MexStack,
}

#[repr(align(128))]
pub struct Hand {
    seed: u64,
    poster: Poster,
    frames: Vec<(PartKey, Share)>,
    backlog: Backlog,
    options: OptionBuffer,
    scratch: Scratch,
}

impl Job for SharedMex<'_> {
    type Hand = Hand;
    type Answer = Option<Nimber>;

    #[inline]
    fn alone(&mut self, worker: &mut Worker) -> Result<Option<Nimber>> {
        self.stack.solve(self.root, worker)
    }

    fn fewest_hands(&mut self, work: u64, worker: &mut Worker) -> Option<usize> {
        let Tally { listed, entries, swept } = std::mem::take(&mut self.stack.tally);
        let is_in_an_array = worker.rules.key_space(self.root.instance).axes() > 0;
        if listed < 4 * swept || work > 0 && listed == 0 || is_in_an_array && work < DEAR_POSITION * listed {
            return None;
        }
        Some(if is_in_an_array && work < DEAR_OPTION * entries { 4 } else { 2 })
    }

    fn hands(&mut self, count: usize) -> Vec<Hand> {
        let poster = Poster::new(count);
        let hand = |seed| {
            let (frames, backlog, options, scratch) = Default::default();
            Hand { seed, poster: poster.clone(), frames, backlog, options, scratch }
        };
        (0..count as u64).map(hand).collect()
    }

    fn shift(&mut self, crew: &mut Crew<Hand>, worker: &mut Worker) -> Result<Shift<Option<Nimber>>> {
        let (root, known) = (self.root, std::mem::take(&mut worker.memory.acyclic));
        let ends = crew.shift(worker, |hand, worker| hand.solve(root, &known, worker));
        worker.memory.acyclic = known;
        let Some(ends) = ends else { return Ok(Shift::Failed) };
        let notices =
            crew.hands[0].poster.board.file(&mut worker.memory.acyclic, Nimbers::prefetch, |known, part, cell| {
                known.set(part, Nimber(u64::from(cell) - 1), worker.rules, worker.budget)
            })?;
        self.stack.solved += notices as u64;
        let posts = crew.hands.iter_mut().map(|hand| std::mem::take(&mut hand.poster.posts));
        let (all, most) = posts.fold((0, 0), |(all, most), posts| (all + posts, posts.max(most)));
        let is_wasteful = all == 0 || 4 * notices.saturating_sub(most) < all - most;
        Ok(match worker.memory.acyclic.get(root) {
            None if is_wasteful || !ends.is_empty() => Shift::Failed,
            None => Shift::Unfinished,
            value => {
                *self.stack = MexStack::default();
                Shift::Answered(value)
            }
        })
    }
}

impl Hand {
    /// It also ends at a cycle, and when its stack is too large.
    fn solve(&mut self, root: PartKey, known: &Nimbers, worker: &mut Worker) -> Result<()> {
        if self.frames.first().is_none_or(|frame| frame.0 != root) {
            (self.frames, self.backlog) = Default::default();
            self.open(root, known, worker)?;
        }
        while let Some((part, share)) = self.frames.last_mut() {
            let value = |part| match self.poster.board.get(part) {
                0 => known.get(part).or_else(|| worker.memory.acyclic_value(part)),
                cell => Some(Nimber(u64::from(cell) - 1)),
            };
            match self.backlog.settle(share, value) {
                None => {
                    self.poster.post(*part, self.backlog.take_mex(*share, &mut self.scratch.marks) + 1, worker.budget);
                    self.frames.pop();
                }
                Some(part) if comes_round(&self.frames, part, |frame| frame.0) => break,
                Some(_) if self.backlog.pending.len() + self.backlog.values.len() > MOST_KEPT => break,
                Some(part) if worker.take_shortcut(part, Need::Value)? => {}
                Some(part) => self.open(part, known, worker)?,
            }
        }
        Ok(())
    }

    fn open(&mut self, part: PartKey, known: &Nimbers, worker: &mut Worker) -> Result<()> {
        worker.rules.expand(part, Copies::AtMostThree, &mut self.options)?;
        worker.budget.spend(8 + self.options.entries.len())?;
        let elsewhere = |part| worker.memory.tabled_value(part);
        let share = self.backlog.sort_out(&self.options.entries, (known, elsewhere), &mut self.scratch);
        self.frames.push((part, share));
        let pending = &mut self.backlog.pending[share.pending as usize..];
        pending.iter().for_each(|entry| self.poster.board.prefetch(entry.part));
        // Each hand starts at another of the options.
        let chance = (part.key ^ self.seed).wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_mul(self.seed) >> 32;
        let before = &pending[..((chance * pending.len() as u64) >> 32) as usize];
        let cut = before.iter().rposition(|entry| entry.joined == 0).map_or(0, |last| last + 1);
        pending.rotate_left(cut);
        Ok(())
    }
}
