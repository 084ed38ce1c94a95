//! A flag that one thread raises to stop another.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Stops a running script from another thread or a signal handler.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Makes the current computation end with [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted).
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub(super) fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub(super) fn lower(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    /// For a signal handler to set.
    pub(crate) fn flag(&self) -> Arc<AtomicBool> {
        self.0.clone()
    }
}
