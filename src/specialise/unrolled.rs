//! The unrolled kernels of one instance: one for each header of its keys, once those have taken enough work.

use foldhash::HashMap;

use super::native::Native;

/// An instance whose keys have more headers than this has too few positions for each.
const MOST_HEADERS: usize = 1 << 12;
const MOST_FAILURES: u32 = 8;

#[derive(Clone, Default)]
pub struct Unrolled {
    stages: Vec<(u64, Stage)>,
    places: HashMap<u64, usize>,
    latest: usize,
    /// How many letters had codes when they were built.
    letters: usize,
    /// How many have been of no use.
    pub failures: u32,
}

#[derive(Clone)]
pub enum Stage {
    Warming {
        work: u64,
    },
    /// `credit` falls with each position that it hands back to the general kernel.
    Ready {
        code: Box<Native>,
        credit: u32,
    },
    Unfit,
}

impl Unrolled {
    pub fn is_hopeless(&self) -> bool {
        self.failures >= MOST_FAILURES && !self.stages.iter().any(|it| matches!(it.1, Stage::Ready { .. }))
            || self.stages.len() > MOST_HEADERS
    }

    /// That of the keys with this header, now that the instance has so many letters.
    #[inline]
    pub fn stage(&mut self, header: u64, letters: usize) -> &mut Stage {
        if self.letters != letters {
            *self = Unrolled { letters, failures: self.failures, ..Unrolled::default() };
        }
        if self.stages.get(self.latest).is_none_or(|latest| latest.0 != header) {
            self.latest = *self.places.entry(header).or_insert_with(|| {
                self.stages.push((header, Stage::Warming { work: 0 }));
                self.stages.len() - 1
            });
        }
        &mut self.stages[self.latest].1
    }
}
