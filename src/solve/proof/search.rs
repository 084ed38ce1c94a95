//! Looks for a theorem: solves ever larger tables, learns a candidate from each in each base, and has it checked.

use std::sync::Arc;

use foldhash::HashMap;

use super::bounds::{Bounds, Span};
use super::check::{Claim, System, Theorem};
use super::learn::{Learner, MISSING, Table};
use crate::automata::{Automaton, Base};
use crate::diagnostic::{Error, Result, Stop, unless_faulty};
use crate::game::Species;
use crate::solve::portfolio::{Portfolio, Worker};

/// Any power of one of these is as good as itself.
const BASES: [Base; 7] =
    [Base::BINARY, Base::Fibonacci, Base::Radix(3), Base::Radix(5), Base::Radix(6), Base::Radix(7), Base::Radix(10)];

/// The result in the first base where `work` meets no fault, or else its fault in base 2.
pub fn in_some_base<T>(mut work: impl FnMut(Base) -> Result<T>) -> Result<T> {
    let mut first_fault = None;
    for base in BASES {
        match work(base) {
            Err(error) if matches!(error.stop(), Stop::Fault(_)) => _ = first_fault.get_or_insert(error),
            done => return done,
        }
    }
    Err(first_fault.expect("there are bases"))
}

/// The cells of each round's tables.
const ROUNDS: [usize; 6] = [1 << 8, 1 << 11, 1 << 14, 1 << 17, 1 << 20, 1 << 22];
/// The work for a check. A wrong candidate may take any amount, so only one that two tables agree on gets the most,
/// which is some seconds' worth.
const WORK_FOR_A_NEWCOMER: u64 = 1 << 24;
const MOST_WORK: u64 = 1 << 30;
const WORK_FOR_A_TABLE: u64 = 1 << 28;
const WORK_FOR_THE_RULES: u64 = 1 << 28;

/// It can be interrupted anywhere, and goes on from its last check.
pub struct Search {
    bounds: Bounds,
    /// A larger table is of no use.
    longest_side: usize,
    /// The first base in which the rules could be read.
    home: Option<Base>,
    systems: HashMap<Base, Option<Arc<System>>>,
    round: usize,
    /// The checks of this round that have been made.
    tried: Vec<(Claim, Base)>,
    /// With the round that they are for.
    tables: (Option<usize>, Vec<Table>),
    rejected: Vec<Vec<Automaton>>,
    undecided: Vec<Vec<Automaton>>,
    /// That of a theorem about the outcomes. By Cobham's theorem the values are in no other, unless it is periodic.
    base_of_outcomes: Option<Base>,
    obstacle: Option<String>,
}

pub enum Progress {
    Proved(Arc<Theorem>),
    Going,
    /// What is in the way, if it is not just that no candidate passed.
    Exhausted(Option<String>),
}

/// Set while a search solves its tables, which must not start another.
#[derive(Default)]
pub(super) struct Tabulating(pub bool);

impl Search {
    pub fn new(bounds: Bounds, longest_side: usize) -> Search {
        let (home, systems, round, tried, tables, rejected, undecided, base_of_outcomes, obstacle) = Default::default();
        Search {
            bounds,
            longest_side,
            home,
            systems,
            round,
            tried,
            tables,
            rejected,
            undecided,
            base_of_outcomes,
            obstacle,
        }
    }

    /// Those that it has come to, once it has read the rules.
    pub(super) fn closed_bounds(&self) -> Option<&Bounds> {
        self.home.and(Some(&self.bounds))
    }

    /// The cells of its next tables.
    pub(super) fn cells(&self) -> usize {
        ROUNDS[self.round.min(ROUNDS.len() - 1)]
    }

    /// Plays one round. A theorem says at least as much as is `wanted`.
    pub fn advance(&mut self, wanted: Claim, worker: &mut Worker) -> Result<Progress> {
        if self.round < ROUNDS.len() && self.home.is_none() {
            self.read_rules(worker)?;
            return Ok(Progress::Going);
        }
        let Some(home) = self.home.filter(|_| self.round < ROUNDS.len()) else {
            self.tables.1.clear();
            return Ok(Progress::Exhausted(self.obstacle.clone()));
        };
        let system = self.systems[&home].clone().expect("the rules have been read");
        let is_last = !self.tabulate(&system, worker)?;

        for claim in [Claim::Outcomes, Claim::Values].into_iter().filter(|&claim| claim >= wanted) {
            for base in
                BASES.into_iter().filter(|&base| !system.splits() || (claim, base) == (Claim::Values, Base::BINARY))
            {
                let is_ruled_out = self
                    .base_of_outcomes
                    .is_some_and(|known| known != base && known != home || known == home && base.radix() > 3);
                if self.tables.1.is_empty()
                    || is_ruled_out
                    || self.round == ROUNDS.len()
                    || self.tried.contains(&(claim, base))
                {
                    continue;
                }
                let learner = Learner { claim, base, seeks_periods: base == home, budget: worker.budget };
                if let Some(theorem) = self.attempt(learner, is_last, worker)? {
                    self.base_of_outcomes = Some(base);
                    return Ok(Progress::Proved(Arc::new(theorem)));
                }
                self.tried.push((claim, base));
            }
        }
        self.tried.clear();
        self.round = if is_last { ROUNDS.len() } else { ROUNDS.len().min(self.round + 1) };
        Ok(Progress::Going)
    }

    fn read_rules(&mut self, worker: &mut Worker) -> Result<()> {
        for base in BASES {
            if self.system(base, worker)?.is_some() {
                (self.home, self.obstacle) = (Some(base), None);
                return Ok(());
            } else if self.round == ROUNDS.len() {
                break;
            }
        }
        self.round = ROUNDS.len();
        Ok(())
    }

    fn system(&mut self, base: Base, worker: &mut Worker) -> Result<Option<Arc<System>>> {
        if let Some(known) = self.systems.get(&base) {
            return Ok(known.clone());
        }
        let (budget, mut bounds) = (worker.budget, self.bounds.clone());
        let read = || System::new(bounds.close(base, worker.rules, budget)?, budget);
        let system = match budget.attempt(WORK_FOR_THE_RULES, read) {
            Ok(system) => system.ok_or_else(|| {
                self.round = if self.home.is_none() { ROUNDS.len() } else { self.round };
                Error::new("rules that make too large an automaton")
            }),
            Err(error) if matches!(error.stop(), Stop::Fault(_)) => Err(error),
            Err(error) => return Err(error),
        };
        match &system {
            Ok(_) if self.home.is_none() => self.bounds = bounds,
            Err(error) if self.home.is_none() => _ = self.obstacle.get_or_insert_with(|| error.message().to_owned()),
            _ => {}
        }
        Ok(self.systems.entry(base).or_insert(system.ok()).clone())
    }

    /// Says whether there is a later round. Tables that cost too much leave those of the round before.
    fn tabulate(&mut self, system: &System, worker: &mut Worker) -> Result<bool> {
        if self.tables.0 != Some(self.round) {
            let (budget, cells) = (worker.budget, ROUNDS[self.round]);
            let was_tabulating = std::mem::replace(&mut worker.desk.shelf.get::<Tabulating>().0, true);
            let games = system.games().iter().zip(self.bounds.0.values());
            let solve =
                || games.map(|((species, game), spans)| table(species, &game.domain, spans, cells, worker)).collect();
            let tables = unless_faulty(budget.attempt(WORK_FOR_A_TABLE, solve));
            worker.desk.shelf.get::<Tabulating>().0 = was_tabulating;
            match tables?.flatten() {
                Some(tables) => self.tables = (Some(self.round), tables),
                None => (self.tables.0, self.longest_side) = (Some(self.round), 0),
            }
        }
        let longest = self.tables.1.iter().flat_map(|table| &table.sides).max();
        // Values that no smaller table has shown seldom have an automaton, and the largest takes half a gigabyte.
        let rounds = ROUNDS.len() - usize::from(self.base_of_outcomes.is_some());
        Ok(longest.copied().unwrap_or(0) < self.longest_side && self.round + 1 < rounds)
    }

    fn attempt(&mut self, learner: Learner, is_last: bool, worker: &mut Worker) -> Result<Option<Theorem>> {
        let (budget, tables) = (learner.budget, self.tables.1.iter().zip(self.bounds.0.values()));
        let learn =
            || tables.map(|(table, spans)| learner.learn(table, spans).transpose()).collect::<Option<_>>().transpose();
        let candidates: Option<Vec<Automaton>> =
            unless_faulty(budget.attempt((1 << 22) + 16 * ROUNDS[self.round] as u64, learn))?.flatten().flatten();
        let Some(candidates) = candidates.filter(|it| !self.rejected.contains(it)) else { return Ok(None) };

        let Some(system) = self.system(learner.base, worker)? else { return Ok(None) };
        if !system.games().keys().eq(self.bounds.0.keys()) {
            return Ok(None);
        }
        let work = match (self.undecided.contains(&candidates), is_last) {
            (true, _) => MOST_WORK,
            (false, true) => MOST_WORK / 4,
            (false, false) => WORK_FOR_A_NEWCOMER,
        };
        match unless_faulty(budget.attempt(work, || system.prove(learner.claim, &candidates, budget)))? {
            Some(Some(Ok(theorem))) => return Ok(Some(theorem)),
            Some(None) if work == WORK_FOR_A_NEWCOMER => self.undecided.push(candidates),
            Some(None) => {
                (self.round, self.obstacle) = (ROUNDS.len(), Some("a candidate that is too large to check".into()))
            }
            Some(Some(Err(_))) | None => self.rejected.push(candidates),
        }
        Ok(None)
    }
}

/// The values in a box of about so many cells.
fn table(species: &Species, domain: &Automaton, spans: &[Span], cells: usize, worker: &mut Worker) -> Result<Table> {
    let width = |span: &Span| span.high.map(|high| (high - span.low + 1).max(0) as usize);
    let (rows, free) =
        (spans.iter().filter_map(width).product::<usize>(), spans.iter().filter(|it| it.high.is_none()).count());
    let side = (((cells / rows.max(1)) as f64 + 0.5).powf(1.0 / free.max(1) as f64) as usize).max(4);
    let sides: Vec<usize> = spans.iter().map(|span| width(span).unwrap_or(side)).collect();
    let count = sides.iter().product::<usize>();
    worker.budget.reserve::<[i64; 2]>(count as u64)?;
    let (mut values, mut point) = (Vec::with_capacity(count), Vec::new());
    // The far corner comes first, since it takes most of the others with it.
    for from_end in Table::points(sides.clone()) {
        worker.budget.spend(16)?;
        point.clear();
        point
            .extend(spans.iter().zip(&sides).zip(from_end).map(|((span, side), at)| span.low + (side - 1 - at) as i64));
        let part = worker.rules.part_at(species, &point)?;
        let value = match worker.memory.value(part) {
            known @ Some(_) => known,
            None => {
                worker.budget.spend(64)?;
                let exists = domain.contains(&Vec::from_iter(point.iter().map(|&at| i128::from(at))));
                exists.then(|| Portfolio::value(part).finish(worker)).transpose()?
            }
        };
        values.push(value.and_then(|value| i64::try_from(value.finite()?.0).ok()).unwrap_or(MISSING));
    }
    values.reverse();
    Ok(Table { sides, cells: values })
}
