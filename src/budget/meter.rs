//! Counts work, and now and then looks at the clock, the memory and the interrupt flag.

use std::io;
use std::time::Duration;

use super::company::Company;
use super::counter::Counter;
use super::interrupt::Interrupt;
use super::memory_limit::MemoryLimit;
use super::progress::Progress;
use crate::diagnostic::{Error, ErrorKind, Result, Stop};
use crate::platform::{Files, Platform, release_freed_memory};

/// Units of work between two looks at the limits. A unit is a few nanoseconds: one item, one move, one turn of a loop.
const TANK: u64 = 1 << 14;
const NEVER: u64 = u64::MAX;
const NANOSECONDS_BETWEEN_MEMORY_LOOKS: u64 = 2_000_000;
/// Smaller allocations are left to the regular look at the memory.
const LARGE_ALLOCATION: u64 = 1 << 20;

/// How much a script may use.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Limits {
    /// For one run, or one input of the REPL.
    pub timeout: Option<Duration>,
    /// In bytes, for the whole process. The default is half of what the machine or the cgroup has, and the most
    /// is nine tenths.
    pub max_memory: Option<u64>,
    /// The default is one for each core.
    pub threads: Option<usize>,
}

/// One worker's view of the limits. A clone is for another worker, and shares the interrupt flag.
#[derive(Clone, Debug)]
pub struct Budget {
    pub progress: Progress,
    pub(super) limits: Limits,
    pub(super) platform: Platform,
    interrupt: Interrupt,
    pub(super) company: Company,
    /// Times are in nanoseconds from this.
    origin: Duration,
    pub(super) deadline: Counter,
    memory_seen_at: Counter,
    memory_alarms: Counter,
    /// It wraps below 0.
    fuel: Counter,
    /// The work done once `fuel` is used up.
    granted: Counter,
    allowed_until: Counter,
    /// Ctrl-C comes at this many more payments.
    #[cfg(test)]
    pub payments_left: Counter,
}

impl Default for Budget {
    fn default() -> Budget {
        Budget::new(Limits::default(), Platform::default())
    }
}

impl Budget {
    pub fn new(limits: Limits, platform: Platform) -> Budget {
        Budget {
            progress: Progress::default(),
            limits,
            interrupt: Interrupt::default(),
            company: Company::default(),
            origin: platform.clock.now(),
            platform,
            deadline: NEVER.into(),
            memory_seen_at: 0.into(),
            memory_alarms: 0.into(),
            fuel: TANK.into(),
            granted: TANK.into(),
            allowed_until: NEVER.into(),
            #[cfg(test)]
            payments_left: NEVER.into(),
        }
    }

    pub fn interrupt(&self) -> Interrupt {
        self.interrupt.clone()
    }

    pub fn files(&self) -> &dyn Files {
        &*self.platform.files
    }

    /// The `Patience` of a read. Our error travels inside the `io::Error`.
    pub fn patience(&self) -> impl Fn() -> io::Result<()> {
        || self.check_clock().map(drop).map_err(|stop| io::Error::other(stop.with_note("it was waiting for input")))
    }

    fn memory_limit(&self) -> MemoryLimit {
        MemoryLimit::new(self.limits.max_memory, self.platform.gauge.capacity())
    }

    /// Says so if the memory limit that was asked for doesn't fit.
    pub fn memory_remark(&self) -> Option<String> {
        self.limits.max_memory.and_then(|_| self.memory_limit().remark())
    }

    /// Starts the clock, and forgets an earlier Ctrl-C.
    pub fn restart(&self) {
        self.interrupt.lower();
        self.deadline.set(self.deadline_from(self.now()));
    }

    /// Since it was made.
    pub fn elapsed(&self) -> Duration {
        self.platform.clock.now().saturating_sub(self.origin)
    }

    fn now(&self) -> u64 {
        self.elapsed().as_nanos() as u64
    }

    fn deadline_from(&self, start: u64) -> u64 {
        start.saturating_add(self.limits.timeout.and_then(|limit| limit.as_nanos().try_into().ok()).unwrap_or(NEVER))
    }

    /// Runs `wait`, which has the whole time limit to itself and uses none of the run's. It is for a person's thinking.
    pub fn off_the_clock<T>(&self, wait: impl FnOnce() -> T) -> T {
        let start = self.now();
        let deadline = self.deadline.replace(self.deadline_from(start));
        let result = wait();
        self.deadline.set(deadline.saturating_add(self.now() - start));
        result
    }

    /// Pays for `work` units, and fails once a limit is reached. So does each later payment, while the cause lasts:
    /// a caller that drops the error can't run on.
    #[inline]
    pub fn spend(&self, work: usize) -> Result<()> {
        #[cfg(test)]
        self.count_payment();
        let left = self.fuel.get().wrapping_sub((work as u64).min(1 << 40));
        self.fuel.set(left);
        if left.cast_signed() < 0 { self.refuel() } else { Ok(()) }
    }

    /// The units paid so far. It doesn't depend on the machine.
    pub fn spent(&self) -> u64 {
        self.granted.get().wrapping_sub(self.fuel.get())
    }

    /// Call before filling `count` items of `T` at a stroke: fails if they would not fit under the limit.
    #[inline]
    pub fn reserve<T>(&self, count: u64) -> Result<()> {
        let bytes = count.saturating_mul(size_of::<T>() as u64);
        if bytes < LARGE_ALLOCATION { Ok(()) } else { self.check_memory(bytes).map(|()| self.company.grow(bytes)) }
    }

    /// One with the same limits, whose work is not counted here and which no allowance stops.
    pub fn aside(&self) -> Budget {
        Budget { allowed_until: NEVER.into(), ..self.clone() }
    }

    /// One for putting things in order after a limit or Ctrl-C.
    pub fn unlimited(&self) -> Budget {
        Budget::new(Limits { max_memory: Some(u64::MAX), ..Limits::default() }, self.platform.clone())
    }

    /// The bytes left under the memory limit.
    pub fn headroom(&self) -> u64 {
        let resident = self.platform.gauge.resident();
        self.ceiling(resident).saturating_sub(resident)
    }

    /// Call before mapping `bytes` that will mostly stay untouched: fails if `ulimit -v` leaves no room for them.
    pub fn reserve_addresses(&self, bytes: u64) -> Result<()> {
        let is_short = self.platform.gauge.free_addresses().is_some_and(|free| free < bytes + 8 * LARGE_ALLOCATION);
        if is_short { Err(out_of_addresses()) } else { Ok(()) }
    }

    /// The most that may be resident. Under `ulimit -v` it moves, as stacks and threads take addresses, and it
    /// leaves room for all that is held to double.
    fn ceiling(&self, resident: u64) -> u64 {
        let limit = self.company.share_of(self.memory_limit().bytes());
        self.platform.gauge.free_addresses().map_or(limit, |free| limit.min(resident.saturating_add(free) / 3))
    }

    /// Whether more than a third of the memory that is allowed is in use.
    pub fn is_memory_scarce(&self) -> bool {
        let resident = self.platform.gauge.resident();
        resident > self.ceiling(resident) / 3
    }

    /// Whether the memory limit has been reached since the last call.
    pub fn take_memory_alarm(&self) -> bool {
        self.memory_alarms.replace(0) > 0
    }

    /// Fills the tank, so that where the next attempt ends doesn't depend on earlier work.
    pub fn afresh(&self) -> &Budget {
        self.set_fuel(TANK);
        self
    }

    fn set_fuel(&self, fuel: u64) {
        self.granted.set(self.spent().wrapping_add(fuel));
        self.fuel.set(fuel);
    }

    /// Sends the next payment to look at the limits.
    fn run_dry(&self) {
        self.set_fuel(1u64.wrapping_neg());
    }

    #[cfg(test)]
    fn count_payment(&self) {
        if self.payments_left.replace(self.payments_left.get().wrapping_sub(1)) == 0 {
            self.interrupt.raise();
            self.run_dry();
        }
    }

    /// Does work that nobody has asked for yet. It gets half of the time that is left, and `None` means that it met a
    /// limit, which is then no reason for what was asked to fail.
    pub fn ahead<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        let (now, alarms, deadline) = (self.now(), self.memory_alarms.get(), self.deadline.get());
        self.deadline.set(now + deadline.saturating_sub(now) / 2);
        let result = work();
        self.deadline.set(deadline);
        match result {
            Err(error) if error.stop() == Stop::Limit => {
                self.memory_alarms.set(alarms);
                release_freed_memory();
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    /// Whether an attempt is running, so that what is found may depend on how work is counted.
    pub fn has_allowance(&self) -> bool {
        self.allowed_until.get() != NEVER
    }

    /// Runs `attempt` for about `work` units at most. `None` means that they ran out.
    pub fn attempt<T>(&self, work: u64, attempt: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
        let outer = self.allowed_until.get();
        let own = self.spent().saturating_add(work);
        self.allowed_until.set(own.min(outer));
        let result = attempt();
        self.allowed_until.set(outer);
        match result {
            Err(error) if error.stop() == Stop::Yield && own < outer && !self.company.recall.is_raised() => Ok(None),
            other => other.map(Some),
        }
    }

    #[cold]
    fn refuel(&self) -> Result<()> {
        self.company.wait_for_a_core(|| self.check())?;
        if self.spent() >= self.allowed_until.get() || self.company.recall.is_raised() {
            return Err(Error::yielding());
        }
        self.set_fuel(TANK);
        Ok(())
    }

    /// Looks at the limits now, for work that an attempt can't be set aside in.
    pub fn check(&self) -> Result<()> {
        #[cfg(test)]
        self.count_payment();
        let look = |now: u64| {
            if now - self.memory_seen_at.get() >= NANOSECONDS_BETWEEN_MEMORY_LOOKS {
                self.progress.beat();
                self.check_memory(0)?;
                self.memory_seen_at.set(now);
            }
            Ok(())
        };
        self.check_clock().and_then(look).inspect_err(|_| self.run_dry())
    }

    /// Looks only at Ctrl-C and the time limit, as a wait does, and gives the time.
    pub fn check_clock(&self) -> Result<u64> {
        if self.interrupt.is_raised() {
            return Err(Error::of_kind(ErrorKind::Interrupted, "interrupted"));
        }
        let now = self.now();
        if now >= self.deadline.get() {
            let seconds = self.limits.timeout.unwrap_or_default().as_secs_f64();
            let error = Error::of_kind(ErrorKind::Limit, format!("stopped at the time limit of {seconds} s"));
            return Err(error.with_help("raise the limit with `--timeout SECONDS`"));
        }
        Ok(now)
    }

    fn check_memory(&self, wanted: u64) -> Result<()> {
        let resident = self.platform.gauge.resident();
        let ceiling = self.ceiling(resident);
        if resident.saturating_add(wanted) <= ceiling {
            return Ok(());
        }
        self.memory_alarms.set(1);
        let limit = self.memory_limit();
        Err(if ceiling < limit.bytes() { out_of_addresses() } else { limit.reached() })
    }
}

fn out_of_addresses() -> Error {
    Error::of_kind(ErrorKind::Limit, "stopped at the memory limit that the system sets for this process")
        .with_help("raise the limit with `ulimit -v`")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stop_fails_every_payment_until_the_next_run() {
        let budget = Budget::default();
        budget.interrupt().raise();
        assert!(budget.spend(1 << 20).is_err());
        assert!((0..3).all(|work| budget.spend(work).is_err()));
        budget.restart();
        assert!(budget.spend(1).is_ok());
    }

    #[test]
    fn a_limit_in_work_ahead_leaves_the_run_going() {
        let budget = Budget::default();
        assert_eq!(budget.ahead(|| budget.reserve::<u64>(1 << 50)).unwrap(), None);
        assert!(budget.spend(1 << 20).is_ok() && !budget.take_memory_alarm());
        budget.interrupt().raise();
        assert!(budget.ahead(|| budget.check()).is_err());
    }
}
