//! Runs jobs side by side.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::company::Usage;

/// Native code takes a megabyte of it before it asks for more.
pub const STACK: usize = 16 << 20;

/// Starts a thread, if the system has one to give.
pub fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Option<std::thread::JoinHandle<T>> {
    std::thread::Builder::new().stack_size(STACK).spawn(work).ok()
}

/// Threads that end with it. Where none can be had, jobs run one after another on the caller's.
pub struct Threads {
    #[cfg(feature = "parallel")]
    pool: Option<rayon::ThreadPool>,
    /// How many were asked for, with the caller's.
    pub count: usize,
    owner: Arc<Usage>,
}

impl Threads {
    pub(super) fn start(count: usize, owner: Arc<Usage>) -> Threads {
        owner.threads.fetch_add(count as u64 - 1, Relaxed);
        #[cfg(feature = "parallel")]
        let build = || rayon::ThreadPoolBuilder::new().num_threads(count - 1).stack_size(STACK).build().ok();
        Threads {
            #[cfg(feature = "parallel")]
            pool: (count > 1).then(build).flatten(),
            count,
            owner,
        }
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        self.owner.threads.fetch_sub(self.count as u64 - 1, Relaxed);
    }
}

#[cfg(feature = "parallel")]
impl Threads {
    pub fn each<J: Send, T: Send>(&self, jobs: &mut [J], run: impl Fn(&mut J) -> T + Sync) -> Vec<T> {
        let Some(pool) = &self.pool else { return jobs.iter_mut().map(run).collect() };
        let mut results: Vec<Option<T>> = jobs.iter().map(|_| None).collect();
        let queue = std::sync::Mutex::new(jobs.iter_mut().zip(&mut results));
        let next = || queue.lock().ok()?.next();
        let work = || std::iter::from_fn(next).for_each(|(job, result)| *result = Some(run(job)));
        // The caller works too, which saves waking it.
        pool.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, _| work());
            work();
        });
        results.into_iter().flatten().collect()
    }
}

#[cfg(not(feature = "parallel"))]
impl Threads {
    pub fn each<J, T>(&self, jobs: &mut [J], run: impl Fn(&mut J) -> T) -> Vec<T> {
        jobs.iter_mut().map(run).collect()
    }
}
