//! Budgets for other threads.

use std::sync::atomic::Ordering::Relaxed;

use super::company::{Company, Tether};
use super::meter::{Budget, Limits};
use super::progress::Progress;
use super::threads::{STACK, Threads};

/// The memory and the addresses that are set aside for each thread. The C library's allocator maps 128 MiB for one.
const THREAD_MEMORY: u64 = 16 << 20;
const THREAD_ADDRESSES: u64 = (256 << 20) + STACK as u64;
const MOST_THREADS: usize = 256;
/// One thread in so many is kept from crews, for a scout.
const THREADS_PER_SCOUT: usize = 16;

impl Budget {
    /// As many as are allowed and fit the memory.
    pub fn threads(&self) -> usize {
        if !cfg!(feature = "parallel") || self.company.solitude.get() != 0 {
            return 1;
        }
        let allowed = self.limits.threads.or_else(|| Some(std::thread::available_parallelism().ok()?.get()));
        let mapped = self.platform.gauge.free_addresses().map_or(u64::MAX, |free| free / 2 / THREAD_ADDRESSES);
        allowed.unwrap_or(1).min(mapped.min(self.headroom() / THREAD_MEMORY).min(MOST_THREADS as u64) as usize).max(1)
    }

    pub fn threads_for_a_crew(&self) -> usize {
        let threads = self.threads();
        threads - threads / THREADS_PER_SCOUT
    }

    /// So many, counting this one. Scouts wait while that leaves them no core.
    pub fn take_threads(&self, count: usize) -> Threads {
        Threads::start(count, self.company.usage.clone())
    }

    pub fn has_threads(&self) -> bool {
        self.company.usage.threads.load(Relaxed) > 0
    }

    pub fn on_one_thread<T>(&self, work: impl FnOnce() -> T) -> T {
        let outer = self.company.solitude.replace(1);
        let result = work();
        self.company.solitude.set(outer);
        result
    }

    /// Its work is not counted here.
    fn in_company(&self, company: Company) -> Budget {
        let mut budget = self.aside();
        (budget.limits, budget.company) = (Limits { threads: Some(1), ..self.limits }, company);
        budget
    }

    /// One for each of some threads that work together.
    pub fn for_threads(&self, count: usize) -> Vec<Budget> {
        vec![self.in_company(Company::default()); count]
    }

    /// One for a thread that works beside this one, and waits while this holds more than `spare` others. It may add
    /// half of what is resident, and so many bytes, to that.
    pub fn for_a_scout(&self, spare: usize, bytes: u64) -> Budget {
        let (leader, bytes) = (self.company.usage.clone(), bytes + self.platform.gauge.resident() / 2 * 3);
        let tether = Some(Tether { reserved: leader.bytes.load(Relaxed), leader, bytes, spare: spare as u64 });
        let mut budget = self.in_company(Company { recall: self.company.recall.clone(), tether, ..Company::default() });
        budget.progress = Progress::default();
        budget
    }

    /// Makes this thread yield, and those that it works with.
    pub fn recall(&self) {
        self.company.recall.raise();
    }

    /// Lets a thread that was recalled work again, for as long as its leader may.
    pub fn rejoin(&self, leader: &Budget) {
        self.company.recall.lower();
        self.deadline.set(leader.deadline.get());
    }
}
