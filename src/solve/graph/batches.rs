//! Expands the frontier of a graph. Other threads may list the options, but one numbers them, in the same order as ever.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::diagnostic::Result;
use crate::game::{OptionBuffer, PartKey};
use crate::lower::Lowering;
use crate::solve::crew::{Crew, Job, Shift};
use crate::solve::memory::Memory;
use crate::solve::portfolio::{Need, Worker};

/// Rules that take less work than this for each edge are as quick as numbering it.
const DEAR: u64 = 48;
const POSITIONS_PER_HAND: usize = 1 << 11;
/// A hand takes so many positions at a time.
const HANDFUL: usize = 16;
const NARROW_RUN: usize = if cfg!(test) { 0 } else { POSITIONS_PER_HAND };

pub struct SharedLowering<'a, F> {
    pub lowering: &'a mut Lowering,
    pub is_leaf: F,
    /// The work that had been paid, and the size of the graph, at the start.
    pub began: (u64, u64),
}

/// Options, each with the place of their part among those of the shift.
type Hand = Vec<(usize, OptionBuffer)>;

/// Whether a position needs no edges.
#[inline(always)]
fn ends_there(
    position: &PartKey,
    need: Need,
    worker: &mut Worker,
    is_leaf: impl Fn(&Memory, PartKey) -> bool,
) -> Result<bool> {
    // A heap that has a shape may be far too large to lower.
    for index in 0..worker.memory.sums.parts(position).len() {
        worker.take_shortcut(worker.memory.sums.parts(position)[index], need)?;
    }
    Ok(is_leaf(worker.memory, *position))
}

/// Expands batches until the position with the id `last` has been, or there is no frontier.
pub fn grow_until(
    lowering: &mut Lowering,
    last: usize,
    need: Need,
    worker: &mut Worker,
    is_leaf: impl Fn(&Memory, PartKey) -> bool,
) -> Result<()> {
    while lowering.frontier_size() > 0 && lowering.keys.len() - lowering.frontier_size() <= last {
        let (batch, mut leaves) = (lowering.next_batch(), 0);
        batch.iter().for_each(|&position| worker.memory.outcomes.prefetch(position));
        for (place, position) in batch.iter().enumerate() {
            leaves |= u64::from(ends_there(position, need, worker, &is_leaf)?) << place;
        }
        lowering.expand_batch(leaves, worker.rules, &mut worker.memory.sums, worker.budget)?;
    }
    Ok(())
}

impl<F: Fn(&Memory, PartKey) -> bool> Job for SharedLowering<'_, F> {
    type Hand = Hand;
    type Answer = ();

    fn alone(&mut self, worker: &mut Worker) -> Result<()> {
        grow_until(self.lowering, usize::MAX, Need::HugeHeap, worker, &self.is_leaf)
    }

    fn fewest_hands(&mut self, _: u64, worker: &mut Worker) -> Option<usize> {
        (worker.budget.spent() - self.began.0 >= DEAR * (self.lowering.size() - self.began.1)).then_some(2)
    }

    fn hands(&mut self, count: usize) -> Vec<Hand> {
        (0..count).map(|_| Hand::new()).collect()
    }

    fn shift(&mut self, crew: &mut Crew<Hand>, worker: &mut Worker) -> Result<Shift<()>> {
        let (lowering, mut parts) = (&mut *self.lowering, Vec::new());
        let (copies, first) = (lowering.copies(), lowering.keys.len() - lowering.frontier_size());
        for (id, position) in (first..).zip(lowering.frontier()).take(POSITIONS_PER_HAND * crew.hands.len()) {
            if !position.is_sum() && !ends_there(position, Need::HugeHeap, worker, &self.is_leaf)? {
                parts.push((id, *position));
            }
        }
        let next = AtomicUsize::new(0);
        let list = |hand: &mut Hand, worker: &mut Worker| {
            let firsts = std::iter::repeat_with(|| next.fetch_add(HANDFUL, Relaxed));
            for place in firsts.flat_map(|first| first..first + HANDFUL).take_while(|&place| place < parts.len()) {
                let mut options = OptionBuffer::default();
                worker.rules.expand(parts[place].1, copies, &mut options)?;
                hand.push((place, options));
            }
            Ok(())
        };
        if parts.len() > HANDFUL + NARROW_RUN / 8 && crew.shift(worker, list).is_none() {
            return Ok(Shift::Failed);
        }
        let mut listed: Hand = crew.hands.iter_mut().flat_map(std::mem::take).collect();
        listed.sort_unstable_by_key(|listed| listed.0);
        // A frontier that is narrow, or all sums, is grown for a while before the next look.
        let last = listed.last().map_or(first + NARROW_RUN, |listed| parts[listed.0].0);
        lowering.listed = listed.into_iter().map(|(place, options)| (parts[place].1, options)).collect();
        grow_until(lowering, last, Need::HugeHeap, worker, &self.is_leaf)?;
        Ok(if lowering.frontier_size() == 0 { Shift::Answered(()) } else { Shift::Unfinished })
    }
}
