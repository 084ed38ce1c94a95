//! Search as a strategy. It is favoured on what is like a board, and plain mex elsewhere, until the other has finished first.

use super::proof::{Finding, SearchStack};
use super::shared::{Hand, SharedSearch};
use super::table::Table;
use crate::diagnostic::{Result, unless_faulty};
use crate::game::{PartKey, ValueCell};
use crate::solve::crew::Staff;
use crate::solve::parts::Addition;
use crate::solve::portfolio::{Declined, Engine, Goal, Handover, Outlook, Role, Step, Strategy, Task, Turn, Worker};
use crate::solve::value::{GrundyValue, Nimber, Outcome};

/// So many questions about one game are likely to need most of its positions between them.
const LONG_SERIES: u64 = 200;
/// After so many minor questions in a row, plain mex leads for as long as a question is minor.
const MINOR_SERIES: u64 = 8;

/// Search asks about each value in turn, so with large ones it prunes less than it repeats.
const LARGE_VALUE: u64 = 8;

pub struct SearchEngine;

struct Value {
    part: PartKey,
    stack: SearchStack,
    staff: Staff<Hand>,
}

/// Solves all parts but the largest, and asks only whether that one has the value that cancels them.
struct Cancelling {
    others: Addition,
    largest: Value,
}

pub fn is_favoured(part: PartKey, worker: &Worker) -> bool {
    let record = worker.desk.records.get(part.instance);
    match (worker.roster.forced, record.and_then(|record| record.upset_by)) {
        (Some(engine), _) => engine == Engine::Search,
        (None, Some(winner)) => winner == SearchEngine.name(),
        (None, None) => {
            record.is_none_or(|it| it.questions < LONG_SERIES && it.largest < LARGE_VALUE)
                && worker.rules.is_like_a_board(part.instance)
        }
    }
}

/// Whether search proves that a position is lost.
pub fn proves_lost(parts: &[PartKey], worker: &mut Worker) -> Result<bool> {
    let step = match SearchEngine.outcome(parts, worker)? {
        Step::Begun(mut task) => task.step(Turn { work: u64::MAX, is_contested: false }, worker)?,
        step => step,
    };
    Ok(matches!(step, Step::Answered(Outcome::Previous)))
}

impl Strategy for SearchEngine {
    fn name(&self) -> &'static str {
        "search"
    }

    fn engine(&self) -> Option<Engine> {
        Some(Engine::Search)
    }

    fn role(&self, goal: Goal, parts: &[PartKey], worker: &mut Worker) -> Role {
        let is_routine = |part: &PartKey| {
            let record = worker.desk.records.get(part.instance).filter(|_| worker.roster.forced.is_none());
            record.is_some_and(|record| record.minor_questions >= MINOR_SERIES && record.turn > 0 && record.is_minor())
        };
        match goal {
            Goal::Value if parts.iter().all(is_routine) => Role::Peer,
            Goal::Value | Goal::Outcome if parts.iter().any(|&part| is_favoured(part, worker)) => Role::Favourite,
            Goal::Value => Role::Peer,
            _ => Role::Idle,
        }
    }

    fn goes_round_faults(&self, parts: &[PartKey], worker: &mut Worker) -> bool {
        let long_games = &worker.desk.shelf.get::<Table>().long_games;
        parts.iter().any(|part| long_games.contains(&{ part.instance }))
    }

    fn handover(&self) -> Option<Handover> {
        Some(|_, (_, desk), worker| {
            let found = desk.shelf.get::<Table>();
            worker.with(|table: &mut Table, worker| table.take_over(found, worker))
        })
    }

    fn describe(&self, _: PartKey, _: &mut Worker) -> Result<Vec<String>> {
        Ok(vec!["Search: it asks whether some option has each value, and stops at the first that does.".to_owned()])
    }

    fn value(&self, part: PartKey, _: &mut Worker) -> Result<Step<GrundyValue>> {
        Ok(Step::Begun(Box::new(Value::new(part))))
    }

    fn outcome(&self, parts: &[PartKey], worker: &mut Worker) -> Result<Step<Outcome>> {
        let rank =
            |&place: &usize| (worker.memory.finite_value(parts[place]).is_none(), worker.rules.size(parts[place]));
        let Some(place) = (0..parts.len()).max_by_key(rank) else { return Ok(Step::Answered(Outcome::Previous)) };
        let mut others = parts.to_vec();
        let largest = Value::new(others.remove(place));
        Ok(Step::Begun(Box::new(Cancelling { others: Addition::new(others), largest })))
    }
}

impl Value {
    fn new(part: PartKey) -> Value {
        Value { part, stack: SearchStack::default(), staff: Staff::default() }
    }

    fn solve(&mut self, goal: Option<Nimber>, worker: &mut Worker) -> Result<Finding> {
        let (root, goal, stack) = (self.part, goal.map(|goal| goal.0), &mut self.stack);
        let finding = loop {
            let job = |table: &mut _, worker: &mut Worker| {
                self.staff.finish(&mut SharedSearch { root, goal, stack, table }, worker)
            };
            match worker.with(job)? {
                Finding::Blocked if stack.admit_growth(worker.desk.shelf.get()) => {}
                finding => break finding,
            }
        };
        if let Finding::Value(value) = finding
            && worker.memory.finite_value(root).is_none()
        {
            worker.memory.searched.set(root, ValueCell::new(value), worker.rules, worker.budget)?;
        }
        Ok(finding)
    }

    /// `answer` gets the value, or `None` if it is only known not to be the goal.
    fn search<A>(
        &mut self,
        goal: Option<Nimber>,
        turn: Turn,
        worker: &mut Worker,
        answer: impl FnOnce(Option<Nimber>) -> A,
    ) -> Result<Step<A>> {
        Ok(match unless_faulty(worker.in_slices(turn.work, |worker| self.solve(goal, worker)))? {
            Some(Some(Finding::Value(value))) => Step::Answered(answer(Some(value))),
            Some(Some(Finding::Other)) => Step::Answered(answer(None)),
            Some(Some(Finding::Stuck(why))) => Step::Declined(why),
            Some(Some(Finding::Blocked)) => return Err(self.stack.take_fault()),
            Some(None) if worker.desk.shelf.get::<Table>().has_grown => Step::Unfinished(Outlook::Wandering),
            Some(None) => Step::Unfinished(Outlook::Ending),
            // It looks at positions in an order of its own, so a fault is left for another engine to meet.
            None => Step::Declined(Declined::FAULT),
        })
    }
}

impl Task<GrundyValue> for Value {
    fn step(&mut self, turn: Turn, worker: &mut Worker) -> Result<Step<GrundyValue>> {
        self.search(None, turn, worker, |value| {
            GrundyValue::Finite(value.expect("a search with no goal finds the value"))
        })
    }
}

impl Task<Outcome> for Cancelling {
    fn step(&mut self, turn: Turn, worker: &mut Worker) -> Result<Step<Outcome>> {
        match self.others.advance(turn.work, worker)? {
            Ok(GrundyValue::Finite(sum)) => self.largest.search(Some(sum), turn, worker, |value| {
                if value == Some(sum) { Outcome::Previous } else { Outcome::Next }
            }),
            Ok(GrundyValue::Infinite(_)) => Ok(Step::Declined(Declined::Cycle)),
            Err(outlook) => Ok(Step::Unfinished(outlook)),
        }
    }
}
