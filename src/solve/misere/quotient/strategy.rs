//! Outcomes of misère sums from a quotient, which is built as far as the question needs.

use std::sync::Arc;

use foldhash::HashMap;

use super::heaps::{Quotient, Setback};
use super::monoid::{Element, Monoid};
use super::presentation::Presentation;
use crate::diagnostic::{Result, unless_faulty};
use crate::game::{Copies, HeapShape, InstanceId, OptionBuffer, PartKey};
use crate::solve::heap::{self, Period, Wanted};
use crate::solve::portfolio::{Declined, Goal, Measure, Role, Step, Strategy, Worker};
use crate::solve::value::Outcome;

/// The moves of a smaller heap are listed.
const SMALLEST_FAR_HEAP: u64 = 1 << 10;

pub struct Quotients;

/// One for each set of games that has been asked about together. Other parts would enlarge it.
#[derive(Default)]
struct Solutions(HashMap<Vec<InstanceId>, Solution>);

struct Solution {
    quotient: Quotient,
    rows: HashMap<InstanceId, Row>,
    setback: Option<Setback>,
}

/// The heaps of a game whose images may come to repeat.
struct Row {
    shape: HeapShape,
    /// Those below it are included.
    count: u64,
    /// With the monoid that it was proved in.
    period: Option<(Arc<Monoid>, Period)>,
}

impl Strategy for Quotients {
    fn name(&self) -> &'static str {
        "the misère quotient"
    }

    /// It leads where it has the answer at hand.
    fn role(&self, goal: Goal, parts: &[PartKey], worker: &mut Worker) -> Role {
        let (Goal::Outcome | Goal::Measure, &[part]) = (goal, parts) else { return Role::Idle };
        match is_covered(part, worker) {
            true => Role::Peer,
            false if goal == Goal::Outcome => Role::Prover,
            false => Role::Idle,
        }
    }

    fn is_far(&self, parts: &[PartKey], worker: &mut Worker) -> bool {
        let inside = worker.rules.inside_misere(parts[0]).ok().flatten();
        inside.is_some_and(|parts| {
            parts.len() > 3 || parts.into_iter().any(|part| matches!(bounded_shape(part, worker), Ok(Some(_))))
        })
    }

    fn describe(&self, _: PartKey, _: &mut Worker) -> Result<Vec<String>> {
        Ok(vec!["The misère quotient, checked for every sum of its heaps.".into()])
    }

    fn outcome(&self, parts: &[PartKey], worker: &mut Worker) -> Result<Step<Outcome>> {
        let Some(inside) = unless_faulty(worker.rules.inside_misere(parts[0]))?.flatten() else {
            return Ok(Step::Declined(Declined::Irrelevant));
        };
        let found = worker.with(|solutions: &mut Solutions, worker| unless_faulty(solutions.loses(&inside, worker)))?;
        Ok(match found {
            // It is not kept, so that a question about its moves finds the period proved again after an enlargement.
            Some(Ok(loses)) => Step::Answered(if loses { Outcome::Previous } else { Outcome::Next }),
            Some(Err(why)) => Step::Declined(why),
            None => Step::Declined(Declined::FAULT),
        })
    }

    fn measure(&self, _: &[PartKey], _: &mut Worker) -> Result<Step<Measure>> {
        Ok(Step::Answered(Measure::Needless))
    }
}

impl Solutions {
    fn loses(&mut self, parts: &[PartKey], worker: &mut Worker) -> Result<Result<bool, Declined>> {
        if let Some(solution) = self.covering(parts) {
            return Ok(Ok(solution.loses(parts)));
        }
        let blank = Solution { quotient: Quotient::new(worker.budget)?, rows: HashMap::default(), setback: None };
        let solution = self.0.entry(games_of(parts)).or_insert(blank);
        // A later part may change the images, and with them the period of an earlier one.
        while let Some(&part) = parts.iter().find(|&&part| solution.image(part).is_none()) {
            worker.budget.spend(16 * parts.len())?;
            if solution.setback.is_some() {
                return Ok(Err(Declined::Because("it didn't settle on these games")));
            }
            solution.setback = match solution.rows.get(&{ part.instance }).map(|row| row.shape.regular_to) {
                Some(last) if part.key <= last => solution.lengthen(part, worker)?,
                None if let Some(shape) = bounded_shape(part, worker)? => {
                    solution.rows.insert(part.instance, Row { shape, count: 0, period: None });
                    None
                }
                _ if is_far(part, worker) => {
                    return Ok(Err(Declined::Because("no period can be proved for these rules")));
                }
                _ => solution.quotient.include(&[part], worker.rules, worker.budget)?.err(),
            };
        }
        Ok(Ok(solution.loses(parts)))
    }

    /// Any that has all the games will do.
    fn covering(&self, parts: &[PartKey]) -> Option<&Solution> {
        let (games, covers) = (games_of(parts), |it: &&Solution| parts.iter().all(|&part| it.image(part).is_some()));
        let others = || self.0.iter().filter(|it| covers(&it.1)).min_by_key(|it| it.0).map(|it| it.1);
        self.0.get(&games).filter(covers).or_else(others)
    }
}

impl Solution {
    fn period(&self, instance: InstanceId) -> Option<(&HeapShape, Period)> {
        let row = self.rows.get(&instance)?;
        row.period.as_ref().filter(|it| Arc::ptr_eq(&it.0, self.quotient.monoid())).map(|it| (&row.shape, it.1))
    }

    fn image(&self, part: PartKey) -> Option<Element> {
        self.quotient.image(part).or_else(|| {
            let (_, Period { start, length, .. }) =
                self.period(part.instance).filter(|it| part.key <= it.0.regular_to)?;
            self.quotient.image(PartKey { key: start + part.key.checked_sub(start)? % length, ..part })
        })
    }

    fn loses(&self, parts: &[PartKey]) -> bool {
        let monoid = self.quotient.monoid();
        monoid.loses(monoid.product(parts.iter().map(|&part| self.image(part).expect("it has every part"))))
    }

    /// Includes some more heaps on the way to a part, and looks for a period.
    fn lengthen(&mut self, part: PartKey, worker: &mut Worker) -> Result<Option<Setback>> {
        let (row, budget) = (self.rows.get_mut(&{ part.instance }).expect("it has a row"), worker.budget);
        for key in row.count..=(row.count + row.count / 32).min(part.key) {
            let heap = PartKey { key, ..part };
            if worker.rules.exists(heap)?
                && let Err(setback) = self.quotient.include(&[heap], worker.rules, budget)?
            {
                return Ok(Some(setback));
            }
            row.count = key + 1;
        }
        let period = self.quotient.period((part.instance, &row.shape), row.count, budget)?;
        row.period = period.map(|period| (self.quotient.monoid().clone(), period));
        Ok(None)
    }
}

fn games_of(parts: &[PartKey]) -> Vec<InstanceId> {
    let mut games = Vec::from_iter(parts.iter().map(|part| part.instance));
    games.sort_unstable();
    games.dedup();
    games
}

/// That of a heap game in which a move takes only so much.
fn bounded_shape(part: PartKey, worker: &mut Worker) -> Result<Option<HeapShape>> {
    let shape = worker.rules.heap_shape(part.instance, part.key)?.ready();
    Ok(shape.filter(|shape| shape.take_any.is_none() && part.key <= shape.regular_to))
}

/// A heap from which any amount may be taken has ever more images.
fn is_far(part: PartKey, worker: &mut Worker) -> bool {
    part.key >= SMALLEST_FAR_HEAP
        && worker.rules.heap_shape(part.instance, part.key).is_ok_and(|it| it.ready().is_some())
}

/// Whether a quotient has every part of `Misere(g)`.
pub fn is_covered(part: PartKey, worker: &mut Worker) -> bool {
    !worker.desk.shelf.get::<Solutions>().0.is_empty()
        && (worker.rules.inside_misere(part).ok().flatten())
            .is_some_and(|inside| worker.desk.shelf.get::<Solutions>().covering(&inside).is_some())
}

/// A misère sum as a product in a quotient.
pub struct Product {
    pub order: usize,
    /// Each part with its image.
    pub factors: Vec<(PartKey, String)>,
    pub word: String,
    pub losing: Vec<String>,
}

/// `None` unless the part is `Misere(g)`, and has a quotient.
pub fn product(part: PartKey, worker: &mut Worker) -> Result<Option<Product>> {
    let Some(inside) = unless_faulty(worker.rules.inside_misere(part))?.flatten() else {
        return Ok(None);
    };
    // One that earlier questions have enlarged would spell it differently.
    let mut solutions = Solutions::default();
    let found = unless_faulty(solutions.loses(&inside, worker))?;
    Ok(found.and_then(|found| found.ok()).and_then(|_| solutions.covering(&inside)).map(|solution| {
        let (monoid, images) = (solution.quotient.monoid(), inside.iter().filter_map(|&part| solution.image(part)));
        let words = Presentation::of(monoid);
        let factors = inside.iter().zip(images.clone()).map(|(&part, image)| (part, words.word(image)));
        let (factors, word) = (factors.collect(), words.word(monoid.product(images)));
        Product { order: monoid.order(), factors, word, losing: words.losing() }
    }))
}

/// The winning moves of `Misere(g)`, or with `any` all of them, where `g` has a heap with too many splits to list.
pub fn far_moves(part: PartKey, any: bool, wanted: Wanted, worker: &mut Worker) -> Result<Option<Vec<Vec<PartKey>>>> {
    if worker.desk.shelf.get::<Solutions>().0.is_empty() {
        return Ok(None);
    }
    let Some(inside) = unless_faulty(worker.rules.inside_misere(part))?.flatten() else { return Ok(None) };
    worker.with(|solutions: &mut Solutions, worker| {
        let Some(solution) = solutions.covering(&inside) else { return Ok(None) };
        let far = |heap: PartKey| {
            let unlisted = |it: &(&HeapShape, Period)| {
                heap.key >= SMALLEST_FAR_HEAP.max(it.0.regular_from) && !it.0.splits.is_empty()
            };
            solution.period(heap.instance).filter(unlisted)
        };
        if inside.iter().all(|&heap| far(heap).is_none()) {
            return Ok(None);
        }
        let (monoid, mut found, mut buffer) = (solution.quotient.monoid(), Vec::new(), OptionBuffer::default());
        let image = |part: PartKey| solution.image(part).expect("the quotient has every option");
        for (place, &heap) in
            inside.iter().enumerate().filter(|&(place, heap)| place == 0 || inside[place - 1] != *heap)
        {
            worker.budget.spend(16 * inside.len())?;
            let others = [&inside[..place], &inside[place + 1..]].concat();
            let rest = monoid.product(others.iter().copied().map(image));
            let wins = |parts: &mut dyn Iterator<Item = PartKey>| {
                any || monoid.loses(monoid.product(parts.map(image).chain([rest])))
            };
            let results: Vec<Vec<PartKey>> = match far(heap) {
                Some((shape, period)) => {
                    let part = |&key: &u64| PartKey { key, ..heap };
                    let gap = |heaps: &[u64]| wins(&mut heaps.iter().map(part)).then_some(0);
                    let options = heap::Search::new(gap, Some(period), wanted, worker.budget).run(shape, heap.key)?;
                    options.iter().map(|heaps| heaps.iter().map(part).collect()).collect()
                }
                None => {
                    worker.rules.expand(heap, Copies::All, &mut buffer)?;
                    let options = buffer.options().map(|option| option.iter().map(|entry| entry.part));
                    options.filter(|parts| wins(&mut parts.clone())).map(Vec::from_iter).collect()
                }
            };
            for result in results {
                worker.budget.spend(64 * (1 + inside.len()))?;
                found.push(vec![worker.rules.in_misere(&[&others[..], &result].concat())?]);
            }
        }
        found.sort_unstable();
        found.dedup();
        worker.rules.sort_positions(&mut found)?;
        found.truncate(if wanted == Wanted::First { 1 } else { usize::MAX });
        Ok(Some(found))
    })
}
