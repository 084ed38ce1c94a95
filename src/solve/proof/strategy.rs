//! Answers for positions that are too large to list, from a theorem about all of them.

use std::sync::Arc;

use foldhash::HashSet;

use super::bounds::Bounds;
use super::check::{Claim, Theorem};
use super::search::{Progress, Search, Tabulating, in_some_base};
use crate::diagnostic::{Error, Result, unless_faulty};
use crate::game::{InstanceId, PartKey, Species};
use crate::solve::portfolio::{Declined, Goal, Handover, Role, Step, Strategy, Worker};
use crate::solve::value::{GrundyValue, Nimber, Outcome};

/// The positions in the box below a part, from which on it is worth a proof, and from which on it is likely to need one.
const LARGE: u128 = 1 << 12;
const FAR: u128 = 1 << 28;
const WORK_FOR_OVERFLOWS: u64 = 1 << 30;

pub struct Prover;

#[derive(Default)]
struct Searches {
    /// Each with the bounds that it started from. A search that has failed is not made again.
    begun: Vec<(Bounds, Search)>,
    /// The games for which a proof has been quicker than the other engines.
    winners: HashSet<InstanceId>,
}

pub(super) struct Place {
    pub species: Species,
    pub point: Vec<i128>,
}

impl Strategy for Prover {
    fn name(&self) -> &'static str {
        "the proof by automata"
    }

    fn role(&self, goal: Goal, parts: &[PartKey], worker: &mut Worker) -> Role {
        let (Goal::Value | Goal::Outcome, &[part]) = (goal, parts) else { return Role::Idle };
        let has_won = !worker.memory.proofs.theorems.is_empty()
            && worker.desk.shelf.get::<Searches>().winners.contains(&{ part.instance });
        if has_won && is_large(part, LARGE, worker) { Role::Peer } else { Role::Prover }
    }

    fn is_far(&self, parts: &[PartKey], worker: &mut Worker) -> bool {
        matches!(*parts, [part] if is_large(part, FAR, worker))
    }

    fn handover(&self) -> Option<Handover> {
        Some(|_, (memory, _), worker| {
            worker.memory.proofs.theorems.append(&mut memory.proofs.theorems);
            worker.memory.proofs.overflows.extend(memory.proofs.overflows.drain());
            Ok(())
        })
    }

    fn describe(&self, part: PartKey, worker: &mut Worker) -> Result<Vec<String>> {
        let Some(Place { species, point }) = Place::of(part, worker)? else { return Ok(Vec::new()) };
        let sentence = worker.memory.proofs.about(&species, &point).map(|theorem| {
            let what = if theorem.claim() == Claim::Values { "values" } else { "outcomes" };
            format!("A proof by automata: one that reads the arguments in {} gives all the {what}.", theorem.base())
        });
        Ok(sentence.into_iter().collect())
    }

    fn value(&self, part: PartKey, worker: &mut Worker) -> Result<Step<GrundyValue>> {
        let found = answer(part, Claim::Values, worker)?;
        Ok(found.map_or_else(Step::Declined, |value| Step::Answered(GrundyValue::Finite(value.unwrap_or_default()))))
    }

    fn outcome(&self, parts: &[PartKey], worker: &mut Worker) -> Result<Step<Outcome>> {
        let found = answer(parts[0], Claim::Outcomes, worker)?;
        Ok(found.map_or_else(Step::Declined, |value| Step::Answered(value.map_or(Outcome::Next, Nimber::outcome))))
    }
}

impl Place {
    pub fn of(part: PartKey, worker: &mut Worker) -> Result<Option<Place>> {
        let found = unless_faulty(worker.rules.locate(part))?.flatten();
        Ok(found.map(|(species, point)| Place { species, point: point.into_iter().map(i128::from).collect() }))
    }

    /// Of the box below it.
    fn volume(&self) -> u128 {
        self.point.iter().map(|at| at.unsigned_abs() + 1).fold(1, u128::saturating_mul)
    }
}

fn is_large(part: PartKey, least: u128, worker: &mut Worker) -> bool {
    !worker.desk.shelf.get::<Tabulating>().0
        && Place::of(part, worker).is_ok_and(|it| it.is_some_and(|it| it.volume() >= least))
}

/// The value, or where only the outcome is `wanted` perhaps `None` for a win.
fn answer(part: PartKey, wanted: Claim, worker: &mut Worker) -> Result<Result<Option<Nimber>, Declined>> {
    let place = if is_large(part, LARGE, worker) { Place::of(part, worker)? } else { None };
    let Some(place) = place else { return Ok(Err(Declined::Irrelevant)) };
    let mut claim = Claim::Outcomes;
    let value = loop {
        let known = worker.memory.proofs.about(&place.species, &place.point).filter(|it| it.claim() >= claim);
        let found = known.map_or_else(
            || worker.with(|searches: &mut Searches, worker| searches.prove(&place, claim, worker)),
            |it| Ok(Some(it)),
        )?;
        let Some(theorem) = found else { return Ok(Err(Declined::Because("it found none for these rules"))) };
        match value_at(&theorem, &place, worker)? {
            None if wanted == Claim::Values => claim = wanted,
            value => break value,
        }
    };
    if !worker.memory.proofs.overflows.contains_key(&place.species) {
        let find = || in_some_base(|base| worker.rules.overflows(&place.species, base));
        let overflows = unless_faulty(worker.budget.attempt(WORK_FOR_OVERFLOWS, find))?.flatten();
        worker.memory.proofs.overflows.insert(place.species.clone(), overflows);
    }
    match &worker.memory.proofs.overflows[&place.species] {
        None => return Ok(Err(Declined::Because("it couldn't tell where the rules overflow"))),
        Some(overflows) if overflows.contains(&place.point) => {
            return Err(Error::overflow("a number in the moves of this position does not fit in 64 bits"));
        }
        Some(_) => {}
    }
    worker.desk.shelf.get::<Searches>().winners.insert(part.instance);
    worker.memory.outcomes.set(
        part,
        value.map_or(Outcome::Next, Nimber::outcome).into(),
        worker.rules,
        worker.budget,
    )?;
    worker.memory.proofs.answered.insert(part, value);
    Ok(Ok(value))
}

fn value_at(theorem: &Theorem, Place { species, point }: &Place, worker: &Worker) -> Result<Option<Nimber>> {
    let (_, answers) = theorem.about(species).expect("the theorem covers the position");
    worker.budget.spend(256)?;
    if theorem.claim() == Claim::Outcomes {
        return Ok(answers.contains(point).then_some(Nimber(0)));
    }
    let value = answers.at(species.tracks(), point, worker.budget)?.example().expect("every position has a value")[0];
    u64::try_from(value)
        .map(|value| Some(Nimber(value)))
        .map_err(|_| Error::overflow(format!("the value {value} does not fit in 64 bits")))
}

impl Searches {
    /// Two searches take turns: for the whole game, and for the rows up to the position's small coordinates.
    fn prove(&mut self, place: &Place, claim: Claim, worker: &mut Worker) -> Result<Option<Arc<Theorem>>> {
        let (point, mut going) = (Vec::from_iter(place.point.iter().map(|&at| at as i64)), Vec::new());
        for bounds in [false, true].into_iter().filter_map(|is_tight| Bounds::around(&place.species, &point, is_tight))
        {
            going.push(self.begun.iter().position(|begun| begun.0 == bounds).unwrap_or_else(|| {
                self.begun.push((bounds.clone(), Search::new(bounds, usize::MAX)));
                self.begun.len() - 1
            }));
        }
        while !going.is_empty() {
            going.dedup_by(|a, b| {
                let [first, second] = [*a, *b].map(|index| self.begun[index].1.closed_bounds());
                a == b || first.is_some() && first == second
            });
            going.sort_by_key(|&index| self.begun[index].1.cells());
            // The position itself is solved sooner than such a table.
            if 2 * self.begun[going[0]].1.cells() as u128 > place.volume() {
                break;
            }
            match self.begun[going[0]].1.advance(claim, worker)? {
                Progress::Proved(theorem) => {
                    worker.memory.proofs.theorems.push(theorem);
                    return Ok(worker.memory.proofs.about(&place.species, &place.point));
                }
                Progress::Going => {}
                Progress::Exhausted(_) => _ = going.remove(0),
            }
        }
        Ok(None)
    }
}
