//! A number that one worker changes through a shared reference.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// It costs what a `Cell` does, and unlike one lets its owner move to another thread.
#[derive(Debug, Default)]
pub struct Counter(AtomicU64);

impl Counter {
    #[inline(always)]
    pub fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }

    #[inline(always)]
    pub fn set(&self, number: u64) {
        self.0.store(number, Relaxed);
    }

    pub fn replace(&self, number: u64) -> u64 {
        let old = self.get();
        self.set(number);
        old
    }
}

impl From<u64> for Counter {
    fn from(number: u64) -> Counter {
        Counter(number.into())
    }
}

impl Clone for Counter {
    fn clone(&self) -> Counter {
        self.get().into()
    }
}
