//! One pass over some patches, by one thread or by several.
//!
//! Each thread has one long run of cells. So a chain of proofs in the direction of the pass is cut only once for each,
//! and the further passes that it takes are as many times faster.

use std::ops::Range;

use crate::diagnostic::Result;
use crate::game::{Moves, PartKey, Pass, Patch};
use crate::solve::crew::{Crew, Job, Shift};
use crate::solve::portfolio::Worker;

const LONGEST_STRETCH: usize = 1 << 14;

/// Some cells that are left of a pass, counted in its direction through all the patches, and what was found before them.
#[derive(Default)]
#[repr(align(128))]
pub struct Lane {
    cells: Range<usize>,
    pub changed: u64,
    pub work: u64,
    /// Open positions that have an option outside the patches, if they have a key.
    pub escapes: Vec<Option<PartKey>>,
}

pub struct SharedPass<'a> {
    pub patches: &'a [Patch],
    pub pass: Pass,
    pub lanes: &'a mut Vec<Lane>,
}

/// The patch and the first few of some cells, in one row.
pub fn stretch(
    patches: &[Patch],
    cells: &Range<usize>,
    is_backwards: bool,
    rules: &dyn Moves,
) -> Option<(usize, Range<usize>)> {
    let mut before = cells.clone().next()?;
    for (which, patch) in patches.iter().enumerate() {
        if before < patch.marks.len() {
            let row = patch.bounds.extent[rules.key_space(patch.instance).axes() - 1] as usize;
            let (length, rest) =
                ((row - before % row).min(LONGEST_STRETCH).min(cells.len()), patch.marks.len() - before);
            return Some((which, if is_backwards { rest - length..rest } else { before..before + length }));
        }
        before -= patch.marks.len();
    }
    None
}

impl Lane {
    pub fn whole(patches: &[Patch]) -> Lane {
        Lane { cells: 0..patches.iter().map(|patch| patch.marks.len()).sum(), ..Lane::default() }
    }

    /// Returns false if the rules can't be relaxed.
    fn finish(&mut self, patches: &[Patch], pass: Pass, worker: &mut Worker) -> Result<bool> {
        while let Some((which, cells)) = stretch(patches, &self.cells, pass.is_backwards, worker.rules) {
            worker.budget.spend(1)?;
            let (before, changed) = (worker.budget.spent(), self.changed);
            // A pause in the middle loses the count of changes.
            self.changed += 1;
            let Some(relaxed) = worker.rules.relax(patches, which, std::slice::from_ref(&cells), pass)? else {
                return Ok(false);
            };
            (self.cells.start, self.changed) = (self.cells.start + cells.len(), changed + relaxed.changed);
            self.work += worker.budget.spent() - before;
            let Patch { instance, bounds, .. } = patches[which];
            let key = |cell: usize| worker.rules.key_space(instance).key(&bounds.point(cell as u64));
            self.escapes.extend(relaxed.escape.map(|cell| key(cell).map(|key| PartKey { instance, key })));
        }
        Ok(true)
    }
}

impl Job for SharedPass<'_> {
    type Hand = Lane;
    type Answer = bool;

    fn alone(&mut self, worker: &mut Worker) -> Result<bool> {
        self.lanes.iter_mut().try_fold(true, |all, lane| Ok(all && lane.finish(self.patches, self.pass, worker)?))
    }

    fn fewest_hands(&mut self, _: u64, _: &mut Worker) -> Option<usize> {
        Some(2)
    }

    fn hands(&mut self, count: usize) -> Vec<Lane> {
        (0..count).map(|_| Lane::default()).collect()
    }

    fn shift(&mut self, crew: &mut Crew<Lane>, worker: &mut Worker) -> Result<Shift<bool>> {
        let (patches, pass, lanes) = (self.patches, self.pass, &mut *self.lanes);
        lanes.resize_with(lanes.len().max(crew.hands.len()), Lane::default);
        for idle in 0..lanes.len() {
            let longest = (0..lanes.len()).max_by_key(|&lane| lanes[lane].cells.len()).unwrap_or(idle);
            let Range { start, end } = lanes[longest].cells;
            if lanes[idle].cells.is_empty() && end - start > 1 {
                (lanes[longest].cells, lanes[idle].cells) = (start..start.midpoint(end), start.midpoint(end)..end);
            }
        }
        let count = crew.hands.len();
        // A hand with nothing to do would recall the others at once.
        if lanes.len() > count || lanes.iter().any(|lane| lane.cells.is_empty()) {
            return self.alone(worker).map(Shift::Answered);
        }
        crew.hands.swap_with_slice(&mut lanes[..count]);
        let ends = crew.shift(worker, |lane, worker| lane.finish(patches, pass, worker));
        crew.hands.swap_with_slice(&mut lanes[..count]);
        if ends.is_none_or(|ends| ends.contains(&false)) {
            return Ok(Shift::Failed);
        }
        Ok(if lanes.iter().all(|lane| lane.cells.is_empty()) { Shift::Answered(true) } else { Shift::Unfinished })
    }
}
