//! Counts how often kernels finish, since one that always bailed would agree with the VM too.

use std::cell::Cell;

#[derive(Clone, Copy, Debug, Default)]
pub struct Runs {
    pub finished: u64,
    pub bailed: u64,
}

impl Runs {
    fn and(self, finished: bool) -> Runs {
        Runs { finished: self.finished + u64::from(finished), bailed: self.bailed + u64::from(!finished) }
    }
}

thread_local! {
    static RUNS: Cell<Runs> = Cell::default();
}

pub fn record(finished: bool) {
    RUNS.set(RUNS.get().and(finished));
}

/// The runs on this thread since the last call.
pub fn take() -> Runs {
    RUNS.take()
}

thread_local! {
    static HEAP_SHAPES: Cell<u64> = const { Cell::new(0) };
}

pub fn count_heap_shape(found: bool) {
    HEAP_SHAPES.set(HEAP_SHAPES.get() + u64::from(found));
}

/// How many heap shapes this thread has found.
pub fn heap_shapes() -> u64 {
    HEAP_SHAPES.get()
}

thread_local! {
    static SCRIPT_RUNS: Cell<Runs> = Cell::default();
}

pub fn record_script(finished: bool) {
    SCRIPT_RUNS.set(SCRIPT_RUNS.get().and(finished));
}

/// The runs of sites on this thread since the last call.
pub fn take_scripts() -> Runs {
    SCRIPT_RUNS.take()
}

thread_local! {
    static SHIFTS: Cell<u64> = const { Cell::new(0) };
}

pub fn count_shift(has_failed: bool) {
    SHIFTS.set(SHIFTS.get() + u64::from(!has_failed));
}

/// How many shifts of crews have gone well for this thread since the last call.
pub fn take_shifts() -> u64 {
    SHIFTS.take()
}

thread_local! {
    static UNROLLED_RUNS: Cell<Runs> = Cell::default();
}

pub fn record_unrolled(finished: bool) {
    UNROLLED_RUNS.set(UNROLLED_RUNS.get().and(finished));
}

/// The runs of unrolled kernels on this thread since the last call.
pub fn take_unrolled() -> Runs {
    UNROLLED_RUNS.take()
}

thread_local! {
    static SCOUTED: Cell<u64> = const { Cell::new(0) };
}

pub fn count_scouted() {
    SCOUTED.set(SCOUTED.get() + 1);
}

/// How many questions of this thread a scout has answered since the last call.
#[cfg(feature = "parallel")]
pub fn take_scouted() -> u64 {
    SCOUTED.take()
}
