//! A table from parts to cells that threads read and write at once, without locks.
//!
//! A slot's key is set once in a shift, by compare-and-swap. Its other word names the instance and holds the cell, and
//! only a thread that has seen the key writes it. So each word means the same whenever it is read, and no ordering is
//! needed. A reader may miss a cell that is being posted, and a full board drops one: both only cost time.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::budget::{Budget, prefetch};
use crate::diagnostic::Result;
use crate::game::{InstanceId, PartKey};

/// A shift ends when one hand has posted so many cells. The board then stays in the cache.
const QUOTA: usize = 1 << 12;
const LONGEST_PROBE: usize = 64;
/// It is flipped in each key, so that no common key looks like an empty slot.
const FLIP: u64 = 0xA5A5_A5A5_A5A5_A5A5;

#[derive(Default)]
#[repr(align(16))]
struct Slot {
    key: AtomicU64,
    rest: AtomicU64,
}

/// A cell is never 0.
pub struct Noticeboard(Vec<Slot>);

/// One hand's access to a board.
#[derive(Clone)]
pub struct Poster {
    pub board: Arc<Noticeboard>,
    /// In this shift.
    pub posts: usize,
}

impl Noticeboard {
    #[inline(always)]
    fn home(&self, part: PartKey) -> usize {
        (part.scrambled() >> 40) as usize & (self.0.len() - 1)
    }

    #[inline(always)]
    fn probe(&self, part: PartKey) -> impl Iterator<Item = &Slot> {
        let home = self.home(part);
        (0..LONGEST_PROBE).map(move |step| &self.0[(home + step) & (self.0.len() - 1)])
    }

    #[inline(always)]
    pub fn prefetch(&self, part: PartKey) {
        prefetch(&self.0, self.home(part));
    }

    /// 0 if there is none.
    #[inline(always)]
    pub fn get(&self, part: PartKey) -> u32 {
        for slot in self.probe(part) {
            match slot.key.load(Relaxed) {
                0 => break,
                key if key == part.key ^ FLIP
                    && let Some(cell) = cell_of(part, slot.rest.load(Relaxed)) =>
                {
                    return cell;
                }
                _ => {}
            }
        }
        0
    }

    fn post(&self, part: PartKey, cell: u32) {
        let (key, rest) = (part.key ^ FLIP, u64::from(part.instance.0) << 32 | u64::from(cell));
        let is_ours = |slot: &&Slot| {
            let seen = slot.key.load(Relaxed);
            seen == 0 && slot.key.compare_exchange(0, key, Relaxed, Relaxed).is_ok()
                || seen == key && cell_of(part, slot.rest.load(Relaxed)).is_some()
        };
        if let Some(slot) = (key != 0).then(|| self.probe(part).find(is_ours)).flatten() {
            slot.rest.store(rest, Relaxed);
        }
    }

    /// Empties it into a table between shifts, and gives the number of notices. A part may come twice.
    pub fn file<T>(
        &self,
        table: &mut T,
        prefetch: impl Fn(&T, PartKey),
        mut set: impl FnMut(&mut T, PartKey, u32) -> Result<()>,
    ) -> Result<usize> {
        let notices = self.take();
        for batch in notices.chunks(16) {
            batch.iter().for_each(|&(part, _)| prefetch(table, part));
            batch.iter().try_for_each(|&(part, cell)| set(table, part, cell))?;
        }
        Ok(notices.len())
    }

    fn take(&self) -> Vec<(PartKey, u32)> {
        let mut notices = Vec::new();
        for slot in self.0.iter().filter(|slot| slot.key.load(Relaxed) != 0) {
            let (key, rest) = (slot.key.load(Relaxed) ^ FLIP, slot.rest.load(Relaxed));
            notices.push((PartKey { key, instance: InstanceId((rest >> 32) as u32) }, rest as u32));
            slot.key.store(0, Relaxed);
            slot.rest.store(0, Relaxed);
        }
        notices
    }
}

#[inline(always)]
fn cell_of(part: PartKey, rest: u64) -> Option<u32> {
    Some(rest as u32).filter(|&cell| cell != 0 && rest >> 32 == u64::from(part.instance.0))
}

impl Poster {
    /// For each of so many hands to have a clone of.
    pub fn new(hands: usize) -> Poster {
        let slots = (0..(4 * QUOTA * hands).next_power_of_two()).map(|_| Slot::default());
        Poster { board: Arc::new(Noticeboard(slots.collect())), posts: 0 }
    }

    /// Of two cells for one part, either may be the one that stays.
    #[inline]
    pub fn post(&mut self, part: PartKey, cell: u32, budget: &Budget) {
        self.board.post(part, cell);
        self.posts += 1;
        if self.posts == QUOTA {
            budget.recall();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The threads race for the same few keys, under several instances each.
    #[test]
    fn no_thread_reads_the_cell_of_another_part() {
        let board = Poster::new(1).board;
        let cell = |part: PartKey| 1 + 8 * (part.key as u32 + 1).wrapping_mul(77) + part.instance.0;
        let parts = || (0..900).flat_map(|key| (0..4).map(move |id| PartKey { key, instance: InstanceId(id) }));
        for _ in 0..100 {
            let race = || {
                for part in parts() {
                    assert!([0, cell(part)].contains(&board.get(part)));
                    board.post(part, cell(part));
                    assert_eq!(board.get(part), cell(part));
                }
            };
            std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(race)));
            let mut notices = board.take();
            notices.sort_unstable();
            notices.dedup();
            assert!(notices.into_iter().eq(parts().map(|part| (part, cell(part)))));
        }
    }
}
