//! Which parts the threads of a search are at work on. It only orders work, so it may be wrong.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::game::PartKey;

const PLACES_PER_THREAD: usize = 1 << 9;

pub struct Occupied(Vec<AtomicU64>);

impl Occupied {
    pub fn new(threads: usize) -> Occupied {
        Occupied((0..(PLACES_PER_THREAD * threads).next_power_of_two()).map(|_| AtomicU64::default()).collect())
    }

    #[inline]
    fn place(&self, part: PartKey) -> (&AtomicU64, u64) {
        let hash = part.scrambled() | 1;
        (&self.0[(hash >> 40) as usize & (self.0.len() - 1)], hash)
    }

    #[inline]
    pub fn has(&self, part: PartKey) -> bool {
        let (place, hash) = self.place(part);
        place.load(Relaxed) == hash
    }

    #[inline]
    pub fn set(&self, part: PartKey, is_occupied: bool) {
        let (place, hash) = self.place(part);
        if is_occupied || place.load(Relaxed) == hash {
            place.store(if is_occupied { hash } else { 0 }, Relaxed);
        }
    }
}
