//! The threads of one task, each with its own copy of the rules.

use std::sync::Arc;

use crate::budget::{Budget, Threads};
use crate::diagnostic::{Result, Stop};
use crate::game::Fork;
use crate::solve::memory::Memory;
use crate::solve::portfolio::{Desk, Worker};

/// `H` is the work that one hand has in progress.
pub struct Crew<H> {
    pub hands: Vec<H>,
    forks: Vec<Box<dyn Fork>>,
    benches: Vec<Bench>,
    threads: Threads,
    /// The work that the task has yet to pay for.
    pub(super) debt: u64,
}

/// Its memory holds only what short cuts put there. It starts a cache line, since its neighbour is as busy.
#[repr(align(128))]
struct Bench {
    memory: Memory,
    desk: Desk,
    budget: Arc<Budget>,
}

impl<H: Send> Crew<H> {
    pub(super) fn hire(hands: Vec<H>, worker: &Worker) -> Option<Crew<H>> {
        let bench = |budget| Bench { memory: Memory::default(), desk: Desk::default(), budget: Arc::new(budget) };
        let benches: Vec<Bench> = worker.budget.for_threads(hands.len()).into_iter().map(bench).collect();
        let forks = benches.iter().map(|bench| worker.rules.fork(bench.budget.clone())).collect::<Option<_>>()?;
        Some(Crew { threads: worker.budget.take_threads(hands.len()), hands, forks, benches, debt: 0 })
    }

    /// Runs `work` in each hand until it ends in one, or the shift is over. Gives the results of those where it ended.
    ///
    /// `None` means that it failed. The crew is then of no more use, and nothing that it posted may be kept.
    pub fn shift<T: Send>(
        &mut self,
        worker: &mut Worker,
        work: impl Fn(&mut H, &mut Worker) -> Result<T> + Sync,
    ) -> Option<Vec<T>> {
        let (roster, length, mut ends) = (worker.roster, worker.desk.pace.shift, Vec::new());
        let spent = |benches: &[Bench]| benches.iter().map(|bench| bench.budget.spent()).sum::<u64>();
        let before = spent(&self.benches);
        self.benches.iter().for_each(|bench| bench.budget.rejoin(worker.budget));
        let is_in_step = worker.rules.share_keys(&mut self.forks, &mut |forks| {
            let mut jobs: Vec<_> = self.hands.iter_mut().zip(&mut self.benches).zip(forks).collect();
            ends = self.threads.each(&mut jobs, |((hand, Bench { memory, desk, budget }), fork)| {
                let mut end = Ok(None);
                fork.lend(&mut |rules| {
                    end = budget.attempt(length, || work(hand, &mut Worker { memory, desk, rules, roster, budget }));
                });
                budget.recall();
                end.or_else(|error| if error.stop() == Stop::Yield { Ok(None) } else { Err(()) })
            });
        });
        self.debt += spent(&self.benches) - before;
        let ends = ends.into_iter().collect::<Result<Vec<_>, ()>>().ok().filter(|_| is_in_step)?;
        Some(ends.into_iter().flatten().collect())
    }
}
