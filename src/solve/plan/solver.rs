//! All that lasts from one question to the next.

use std::sync::Arc;

use crate::budget::Budget;
use crate::game::{InstanceId, PartKey, Rules, Store, ValueStore, Verdict};
use crate::solve::memory::Memory;
use crate::solve::portfolio::{Desk, Engine, Roster, Strategy, Worker};
use crate::solve::value::{Nimber, Outcome};
use crate::solve::{depth, graph, heap, misere, parts, proof, rounds, search, sieve};

/// Those that know more about the rules come first, and those that keep every edge last.
const STRATEGIES: &[&dyn Strategy] = &[
    &misere::quotient::Quotients,
    &proof::Prover,
    &misere::MiserePlay,
    &heap::HeapEngine,
    &sieve::SieveEngine,
    &rounds::Rounds,
    &depth::WinnerSearch,
    &depth::AcyclicEngine,
    &depth::LengthSearch,
    &parts::ValuesOfParts,
    &search::SearchEngine,
    &graph::WholeGraph,
    &graph::GrowingGraph,
];

const LONGEST_RUN: u64 = 1 << 12;

pub struct Solver {
    budget: Arc<Budget>,
    roster: Roster,
    memory: Memory,
    desk: Desk,
}

impl Solver {
    pub fn new(budget: Arc<Budget>, forced: Option<Engine>) -> Solver {
        Solver { budget, roster: Roster::new(STRATEGIES, forced), memory: Memory::default(), desk: Desk::default() }
    }

    pub fn worker<'a>(&'a mut self, rules: &'a mut dyn Rules) -> Worker<'a> {
        self.desk.is_rationed = self.budget.has_allowance();
        Worker { memory: &mut self.memory, desk: &mut self.desk, rules, roster: &self.roster, budget: &self.budget }
    }

    /// Makes the search forget at this many entries.
    #[cfg(test)]
    pub fn cramp_search(&mut self, entries: u64) {
        self.desk.shelf.get::<search::Table>().capacity = entries;
    }

    /// Makes every task take more threads at once, in the shortest shifts.
    #[cfg(test)]
    pub fn hurry_crews(&mut self) {
        (self.desk.pace.patience, self.desk.pace.shift) = (0, 1 << 14);
    }

    /// Sends scouts out after the first turn.
    #[cfg(all(test, feature = "parallel"))]
    pub fn hurry_scouts(&mut self) {
        self.desk.pace.scouting = 0;
    }

    /// For a program that asks for best moves, which depend on the engine that has solved a position.
    pub fn keep_scouts_home(&mut self) {
        self.desk.pace.scouting = u64::MAX;
    }

    /// Whether what it remembers, and so the way that it goes about a question, may depend on the number of threads.
    pub fn may_depend_on_threads(&self) -> bool {
        self.desk.has_wanted_threads
    }

    /// The value of a part, if it is at hand.
    #[inline(always)]
    pub fn known_nimber(&self, part: PartKey) -> Option<Nimber> {
        self.memory.acyclic_value(part)
    }

    /// Adds the values of the keys after a part's, as far as they are at hand. `count` of them are going to be wanted.
    pub fn known_run(&mut self, part: PartKey, count: u64, values: &mut Vec<u32>) {
        let after = |steps: u64| PartKey { key: part.key.wrapping_add(steps), ..part };
        self.memory.sieves.expected = Some(after(count));
        let most = count.min(LONGEST_RUN) as usize;
        self.memory.acyclic.run(after(1), most, values);
        let rest = (values.len() as u64..most as u64).map(|steps| self.memory.acyclic_value(after(steps + 1)));
        values.extend(rest.map_while(|value| u32::try_from(value?.0).ok()));
    }

    #[inline(always)]
    pub fn known_outcome(&self, part: PartKey) -> Option<Outcome> {
        self.memory.outcome(part)
    }

    #[inline(always)]
    pub fn known_remoteness(&self, part: PartKey) -> Option<u32> {
        self.memory.remoteness.get(part).checked_sub(1)
    }

    /// The stores of values, outcomes and remoteness, whose arrays native code reads.
    pub fn stores(&self, instance: InstanceId) -> (Option<&ValueStore>, Option<&Store<Verdict>>, Option<&Store<u32>>) {
        (
            self.memory.acyclic.store(instance),
            self.memory.outcomes.store(instance),
            self.memory.remoteness.store(instance),
        )
    }

    /// The parts of the positions that were being worked on when the last question failed.
    pub fn take_recent(&mut self) -> Vec<Vec<PartKey>> {
        std::mem::take(&mut self.desk.recent).iter().map(|position| self.parts(position).to_vec()).collect()
    }

    pub fn parts<'a>(&'a self, position: &'a PartKey) -> &'a [PartKey] {
        self.memory.sums.parts(position)
    }
}
