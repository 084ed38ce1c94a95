//! Watches where other engines look for outcomes, and relaxes that whole region once they have covered a share of it.

use super::hulls::{Hull, closure, include, volume};
use super::patches::Relaxation;
use crate::diagnostic::{Result, Stop};
use crate::game::PartKey;
use crate::solve::portfolio::{Engine, Need, Shortcut, Strategy, Worker};

/// About one position in this many is looked at.
const SAMPLE: u64 = 64;
/// Fewer positions than this are solved before the rules could be compiled.
const FEWEST_VISITS: u64 = 1 << 15;
/// The region may have this many positions for each that has been visited. A visit costs about as much as thirty of them.
const BOLDNESS: u64 = 128;

/// A region this much too large may be that of earlier questions, so it is forgotten.
const FAR_TOO_LARGE: u64 = 1 << 12;

/// It waits for a region that few moves leave, if that is at most so many times too large for now.
const WORTH_WAITING_FOR: u64 = 16;

pub struct Rounds;

#[derive(Default)]
struct Watch {
    hulls: Vec<Hull>,
    /// Whether they have been widened by samples.
    is_closed: bool,
    visits: u64,
    /// No relaxation begins before there have been so many.
    wait_until: u64,
    running: Option<Relaxation>,
}

impl Strategy for Rounds {
    fn name(&self) -> &'static str {
        "the rounds engine"
    }

    fn engine(&self) -> Option<Engine> {
        Some(Engine::Rounds)
    }

    fn shortcut(&self) -> Option<Shortcut> {
        Some(visit)
    }

    fn describe(&self, _: PartKey, _: &mut Worker) -> Result<Vec<String>> {
        Ok(Vec::new())
    }
}

#[inline]
fn visit(part: PartKey, need: Need, worker: &mut Worker) -> Result<bool> {
    let is_sampled =
        || part.key.wrapping_mul(0x9E37_79B9_7F4A_7C15) <= u64::MAX / SAMPLE || worker.roster.forces(Engine::Rounds);
    if !matches!(need, Need::Outcome | Need::Proof)
        || !is_sampled()
        || worker.rules.key_space(part.instance).axes() == 0
    {
        return Ok(false);
    }
    worker.with(|watch: &mut Watch, worker| watch.sample(part, worker))?;
    Ok(worker.memory.outcome(part).is_some())
}

impl Watch {
    fn sample(&mut self, part: PartKey, worker: &mut Worker) -> Result<()> {
        if self.running.is_none() {
            if worker.memory.outcome(part).is_some() {
                return Ok(());
            }
            include(&mut self.hulls, part, worker);
            self.visits += SAMPLE;
            let fewest = if worker.roster.forces(Engine::Rounds) { 0 } else { FEWEST_VISITS };
            if self.visits < self.wait_until.max(fewest) {
                return Ok(());
            }
        }
        // Nobody has asked about most of these positions, so a limit or a missing constant there is not for now.
        let budget = worker.budget;
        self.wait_until = match budget.ahead(|| self.relax(worker)) {
            Err(error) if !matches!(error.stop(), Stop::Fault(_) | Stop::Needs(_)) => return Err(error),
            Ok(Some(visits)) => visits,
            _ => 4 * self.visits,
        };
        self.running = None;
        Ok(())
    }

    /// Gives how many visits to wait for before the next time.
    fn relax(&mut self, worker: &mut Worker) -> Result<u64> {
        let room = (BOLDNESS * self.visits).min(1 << 32);
        if self.running.is_none() {
            let memory = worker.budget.headroom() / 8;
            if volume(&self.hulls) <= room.min(memory) && !self.is_closed && !worker.roster.forces(Engine::Rounds) {
                let closed = closure(&self.hulls, memory.min(WORTH_WAITING_FOR * room), worker)?;
                self.is_closed = true;
                closed.into_iter().for_each(|closed| self.hulls = closed);
            }
            if volume(&self.hulls) > room.min(memory) {
                if volume(&self.hulls) / FAR_TOO_LARGE > room {
                    (self.hulls, self.is_closed) = Default::default();
                }
                return Ok(self.visits + self.visits / 4);
            }
        }
        let running = match &mut self.running {
            Some(running) => running,
            none => none.insert(Relaxation::new(std::mem::take(&mut self.hulls), worker)?),
        };
        self.is_closed = false;
        // What it gave up on is left to other engines, which have to visit all of that.
        Ok(4 * if running.finish(2 * room, worker)? { self.visits } else { room })
    }
}
