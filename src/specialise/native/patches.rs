//! Hands native code the open cells of a patch. With only those in its loop, the waits for memory overlap.

use std::ops::Range;

use super::context::{Context, LARGEST_SWEPT_ARGUMENT, Mode, Runtime, Status};
use super::routine::{Native, work};
use crate::diagnostic::Result;
use crate::game::{MOST_AXES, Mark, Pass, Patch, Relaxed, flags_of};

const BATCH: usize = 1 << 10;

impl Native {
    /// A position that the kernel bails at is marked as left out.
    pub fn relax(
        &mut self,
        patches: &[Patch],
        which: usize,
        runs: &[Range<usize>],
        pass: Pass,
        runtime: &mut dyn Runtime,
    ) -> Result<Option<Relaxed>> {
        let is_small = |axis: usize| {
            patches[which].bounds.origin[axis] >= 0 && patches[which].bounds.last(axis) <= LARGEST_SWEPT_ARGUMENT
        };
        if self.kernel.neighbours.is_empty() || !(0..MOST_AXES).all(is_small) || self.entry(Mode::Relax).is_none() {
            return Ok(None);
        }
        for (instance, peephole) in &self.kernel.neighbours {
            peephole.close();
            if let Some(patch) = patches.iter().find(|patch| patch.instance == *instance) {
                assert!(patch.marks.len() as u64 == patch.bounds.volume());
                peephole.open((patch.bounds, patch.marks.as_ptr() as usize));
            }
        }
        let (patch, mut relaxed, mut open) = (&patches[which], Relaxed::default(), Vec::with_capacity(BATCH + 64));
        let (length, mut row) = (patch.bounds.extent[self.axes - 1] as usize, 0..0);
        for run in runs {
            if !row.contains(&run.start) {
                self.relax_row(patch, row.start, &mut open, pass, &mut relaxed, runtime)?;
                row = run.start / length * length..(run.start / length + 1) * length;
            }
            assert!(run.end <= row.end);
            let blocks = run.len().div_ceil(64);
            for block in (0..blocks).map(|block| if pass.is_backwards { blocks - 1 - block } else { block }) {
                let (start, before) = (run.start + 64 * block, open.len());
                let marks = &patch.marks[start..run.end.min(start + 64)];
                // SAFETY: a mark is a byte. Only this thread writes those of its runs, and not while this is in use.
                let bytes = unsafe { std::slice::from_raw_parts(marks.as_ptr().cast::<u8>(), marks.len()) };
                let mut bits = flags_of(bytes.iter().map(|&mark| mark == Mark::Open as u8));
                match bits {
                    u64::MAX => open.extend(start..start + 64),
                    _ => open.extend((0..bits.count_ones()).map(|_| {
                        let place = bits.trailing_zeros();
                        bits &= bits - 1;
                        start + place as usize
                    })),
                }
                if pass.is_backwards {
                    open[before..].reverse();
                }
                if open.len() >= BATCH {
                    self.relax_row(patch, row.start, &mut open, pass, &mut relaxed, runtime)?;
                }
            }
            _ = runtime.budget().spend(2 + blocks);
        }
        self.relax_row(patch, row.start, &mut open, pass, &mut relaxed, runtime).map(|()| Some(relaxed))
    }

    /// Empties a list of cells in the row that starts at `row`.
    fn relax_row(
        &mut self,
        Patch { bounds, marks, .. }: &Patch,
        row: usize,
        open: &mut Vec<usize>,
        pass: Pass,
        relaxed: &mut Relaxed,
        runtime: &mut dyn Runtime,
    ) -> Result<()> {
        let (cells, point, mut rest) = (marks.as_ptr().cast::<u8>().cast_mut(), bounds.point(row as u64), &open[..]);
        let marks_by_option = pass.marks_by_option();
        while !rest.is_empty() {
            let Range { start, end } = rest.as_ptr_range();
            let ([first_cell, cells_end], to_argument) =
                ([start, end].map(|end| end.cast::<u8>().cast_mut()), point[self.axes - 1] - row as i64);
            let mut context =
                Context { cells, first_cell, cells_end, to_argument, marks_by_option, ..Context::empty() };
            let mark = runtime.arena().top;
            let status = self.call(Mode::Relax, &mut context, &point, runtime);
            runtime.arena().release(mark);
            rest = &rest[(context.first_cell as usize - start as usize) / size_of::<usize>()..];
            if status? != Status::Done
                && let Some(&cell) = rest.split_off_first()
            {
                marks[cell].set(Mark::LeftOut);
                relaxed.changed += 1;
            }
            relaxed.changed += context.solved;
            relaxed.escape =
                (!context.escape.is_null()).then(|| context.escape as usize - cells as usize).or(relaxed.escape);
            // The caller has to hear of the cells that changed. If a payment fails, so does the next.
            _ = runtime.budget().spend(8 + work(&context));
            if !rest.is_empty() {
                runtime.budget().check_clock()?;
            }
        }
        open.clear();
        Ok(())
    }
}
