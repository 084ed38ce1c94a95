//! Between two passes, looks again at only the cells that may have a move to one that has changed, and so on from those.
//!
//! A long chain of proofs then costs its length, and not a pass for each link. What is missed, the next pass finds.

use std::collections::VecDeque;

use super::sources::{Place, Sources};
use crate::budget::{prefetch, zeroed};
use crate::diagnostic::Result;
use crate::game::{MarkCell, Pass, Patch};
use crate::solve::portfolio::Worker;

const BATCH: usize = 256;
/// Sources that are this many times as numerous as options are mostly false.
const MOST_FALSE_LEADS: u64 = 8;

pub struct Ripples {
    sources: Sources,
    /// For each patch. They are made once the sources are known.
    ledgers: Vec<Ledger>,
    /// How many cells have had their sources listed, and how many there were.
    followed: u64,
    leads: u64,
}

struct Ledger {
    /// A bit for each cell that has been seen to be settled, or is in the queue.
    is_noted: Vec<u64>,
    /// The words of that which have been brought up to date since the last pass.
    scanned: usize,
    queue: VecDeque<u32>,
}

impl Ripples {
    pub fn new(sources: Sources) -> Ripples {
        Ripples { sources, ledgers: Vec::new(), followed: 0, leads: 0 }
    }

    /// Takes note of what the last pass changed, and if `follows` goes on from there. After a pause it goes on where
    /// it was. Returns false if it is of no use.
    pub fn spread(&mut self, patches: &mut [Patch], pass: Pass, follows: bool, worker: &mut Worker) -> Result<bool> {
        if self.ledgers.is_empty() {
            if !self.sources.learn(patches, worker)? {
                return Ok(false);
            }
            let ledger = |patch: &Patch| {
                let is_noted = zeroed(patch.bounds.volume().div_ceil(64), worker.budget)?;
                Ok(Ledger { is_noted, scanned: 0, queue: VecDeque::new() })
            };
            self.ledgers = patches.iter().map(ledger).collect::<Result<_>>()?;
        }
        for which in 0..patches.len() {
            while let word = self.ledgers[which].scanned
                && let Some(marks) = patches[which].marks.chunks_mut(64).nth(word)
            {
                let (ledger, settled) = (&mut self.ledgers[which], MarkCell::settled(marks));
                let mut fresh = if follows { settled & !ledger.is_noted[word] } else { 0 };
                ledger.is_noted[word] |= settled;
                ledger.scanned += 1;
                let leads = self.leads;
                while fresh != 0 {
                    self.follow((which, 64 * word + fresh.trailing_zeros() as usize), patches);
                    fresh &= fresh - 1;
                }
                worker.budget.spend(4 + (self.leads - leads) as usize)?;
                if self.is_misled() {
                    return Ok(false);
                }
            }
        }
        let mut runs = Vec::new();
        while let Some(which) = (0..patches.len()).max_by_key(|&which| self.ledgers[which].queue.len())
            && let Ledger { is_noted, queue, .. } = &mut self.ledgers[which]
            && !queue.is_empty()
        {
            runs.clear();
            for cell in queue.drain(..BATCH.min(queue.len())).map(|cell| cell as usize) {
                is_noted[cell / 64] &= !(1 << (cell % 64));
                prefetch(&patches[which].marks, cell);
                self.sources.prefetch((which, cell));
                runs.push(cell..cell + 1);
            }
            if worker.rules.relax(patches, which, &runs, pass)?.is_none() || self.is_misled() {
                return Ok(false);
            }
            let leads = self.leads;
            for cell in runs.iter().map(|run| run.start).filter(|&cell| !patches[which].marks[cell].is_open()) {
                self.ledgers[which].is_noted[cell / 64] |= 1 << (cell % 64);
                self.follow((which, cell), patches);
            }
            worker.budget.spend((self.leads - leads) as usize)?;
        }
        self.ledgers.iter_mut().for_each(|ledger| ledger.scanned = 0);
        Ok(true)
    }

    fn is_misled(&self) -> bool {
        self.leads > MOST_FALSE_LEADS * self.sources.degree() * (self.followed + 1024)
    }

    #[inline]
    fn follow(&mut self, settled: Place, patches: &[Patch]) {
        self.followed += 1;
        self.sources.each(settled, &mut |(which, cell)| {
            let (Ledger { is_noted, queue, .. }, bit) = (&mut self.ledgers[which], 1 << (cell % 64));
            self.leads += 1;
            if is_noted[cell / 64] & bit == 0 && patches[which].marks[cell].is_open() {
                is_noted[cell / 64] |= bit;
                queue.push_back(cell as u32);
            }
        });
    }
}
