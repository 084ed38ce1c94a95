//! What the threads of one question tell each other through their budgets.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::counter::Counter;
use super::interrupt::Interrupt;
use crate::diagnostic::Result;

const NAP: Duration = Duration::from_millis(2);

#[derive(Clone, Debug, Default)]
pub struct Company {
    /// Threads that work together share it, and all yield once it is raised.
    pub recall: Interrupt,
    /// Not 0 while this thread may take no others.
    pub solitude: Counter,
    pub usage: Arc<Usage>,
    pub tether: Option<Tether>,
}

/// What a thread has taken of the machine.
#[derive(Debug, Default)]
pub struct Usage {
    /// How many more threads it holds.
    pub threads: AtomicU64,
    /// The bytes of all the large arrays that it has reserved.
    pub bytes: AtomicU64,
}

/// Keeps a scout to what its leader leaves over.
#[derive(Clone, Debug)]
pub struct Tether {
    pub leader: Arc<Usage>,
    /// What the leader had reserved when the scout went out.
    pub reserved: u64,
    /// The most that may be resident, beyond what the leader has reserved since. Only the whole process can be measured.
    pub bytes: u64,
    /// The most threads that the leader can take without needing this one's core.
    pub spare: u64,
}

impl Company {
    pub fn grow(&self, bytes: u64) {
        self.usage.bytes.fetch_add(bytes, Relaxed);
    }

    /// How much of the memory limit this thread may fill.
    pub fn share_of(&self, limit: u64) -> u64 {
        let Some(Tether { leader, reserved, bytes, .. }) = &self.tether else { return limit };
        (limit / 4).min(bytes + (leader.bytes.load(Relaxed) - reserved))
    }

    /// A scout sleeps for as long as its leader needs its core, and now and then takes a `look` at the limits.
    pub fn wait_for_a_core(&self, look: impl Fn() -> Result<()>) -> Result<()> {
        look()?;
        while self.tether.as_ref().is_some_and(|it| it.leader.threads.load(Relaxed) > it.spare)
            && !self.recall.is_raised()
        {
            std::thread::sleep(NAP);
            look()?;
        }
        Ok(())
    }
}
