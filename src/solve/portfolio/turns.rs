//! Steps the tasks of one question in turn, with growing allowances, until one answers.
//!
//! No one method always finishes. Depth-first search can run down an endless branch, the values of the parts need every
//! part that can be reached, and the graph of whole positions explodes on sums. A strategy with the share 1/n that can
//! answer alone does so within about `GROWTH * n` times its own work.

use smallvec::SmallVec;

use super::record::{Declined, Fate};
use super::shares::{FIRST_TURN, GROWTH, Outlook, PATIENCE_WITH_SUMS, Role, UPSET, share};
use super::strategy::{Goal, Link, Measure, Step, Strategy, Task, Turn, Worker};
use crate::diagnostic::{Error, Result, Stop};
use crate::game::PartKey;
use crate::solve::value::{GrundyValue, Outcome};

type Begin<A> = fn(&dyn Strategy, &[PartKey], &mut Worker) -> Result<Step<A>>;

type Begun<A> = (usize, Box<dyn Task<A>>);

/// A question in progress. A task may hold one for a smaller question.
pub struct Portfolio<A> {
    pub(super) goal: Goal,
    pub(super) parts: SmallVec<[PartKey; 2]>,
    pub(super) begin: Begin<A>,
    /// These two are by place in the roster.
    pub(super) fates: SmallVec<[Fate; 8]>,
    pub(super) tasks: SmallVec<[Begun<A>; 2]>,
    pub(super) turn: u64,
    /// It is the answer if no strategy can avoid it.
    fault: Option<Error>,
}

impl Portfolio<GrundyValue> {
    pub fn value(part: PartKey) -> Self {
        Portfolio::new(Goal::Value, &[part], |strategy, parts, worker| strategy.value(parts[0], worker))
    }
}

impl Portfolio<Outcome> {
    pub fn outcome(parts: &[PartKey]) -> Self {
        Portfolio::new(Goal::Outcome, parts, |strategy, parts, worker| strategy.outcome(parts, worker))
    }
}

impl Portfolio<u32> {
    pub fn remoteness(parts: &[PartKey]) -> Self {
        Portfolio::new(Goal::Remoteness, parts, |strategy, parts, worker| strategy.remoteness(parts, worker))
    }
}

impl Portfolio<Vec<Link>> {
    pub fn cycle(parts: &[PartKey]) -> Self {
        Portfolio::new(Goal::Cycle, parts, |strategy, parts, worker| strategy.cycle(parts, false, worker))
    }

    pub fn cycle_of_parts(part: PartKey) -> Self {
        Portfolio::new(Goal::Cycle, &[part], |strategy, parts, worker| strategy.cycle(parts, true, worker))
    }
}

impl Portfolio<Measure> {
    pub fn measure(parts: &[PartKey]) -> Self {
        // Which measure is found decides the best move, so the first has long enough for most games.
        let turn = FIRST_TURN << 10;
        Portfolio { turn, ..Portfolio::new(Goal::Measure, parts, |it, parts, worker| it.measure(parts, worker)) }
    }
}

impl<A> Portfolio<A> {
    pub(super) fn new(goal: Goal, parts: &[PartKey], begin: Begin<A>) -> Portfolio<A> {
        let (fates, tasks) = Default::default();
        Portfolio { goal, parts: parts.into(), begin, fates, tasks, turn: FIRST_TURN, fault: None }
    }

    /// Plays one round, in which the leader gets `most` work at most. Without an answer it gives the leader's outlook.
    pub fn advance(&mut self, most: u64, worker: &mut Worker) -> Result<Result<A, Outlook>> {
        self.fates.resize(worker.roster.strategies.len(), Fate::Untried);
        let turn = self.turn.min(most);
        let (leader, outlook) = loop {
            let leader = self.leader(worker)?;
            let step = match self.step(leader, turn, worker) {
                Err(error) if error.stop() == Stop::Limit => return self.last_resort(worker)?.map(Ok).ok_or(error),
                step => step?,
            };
            match step {
                Step::Answered(answer) => return Ok(Ok(answer)),
                Step::Unfinished(outlook) => break (leader, outlook),
                Step::Declined(_) | Step::Begun(_) => {}
            }
        };
        if let Some(fault) = self.fault.take_if(|_| outlook == Outlook::Exploding && turn > PATIENCE_WITH_SUMS) {
            return Err(fault);
        }
        for follower in (0..self.fates.len()).filter(|&place| place != leader) {
            let role = match self.role(follower, worker) {
                Role::Prover if worker.roster.strategies[follower].is_far(&self.parts, worker) => Role::FarProver,
                role => role,
            };
            if let Some(work) = share(role, outlook, turn)
                && let Step::Answered(answer) = self.follow(follower, leader, work, worker)?
            {
                if let ([part], Role::Peer | Role::Rival, UPSET..) = (&self.parts[..], role, work) {
                    let [winner, loser] = [follower, leader].map(|place| Some(worker.roster.strategies[place].name()));
                    let record = worker.desk.records.of(part.instance);
                    (record.upset_by, record.rival) =
                        if role == Role::Rival { (winner, loser) } else { (record.upset_by, winner) };
                }
                return Ok(Ok(answer));
            }
        }
        self.turn = turn.saturating_mul(GROWTH);
        Ok(Err(outlook))
    }

    fn follow(&mut self, place: usize, leader: usize, work: u64, worker: &mut Worker) -> Result<Step<A>> {
        // Its crew would keep the scouts waiting in the leader's turns too.
        let (budget, stays_alone) = (worker.budget, worker.desk.has_scouts && !worker.budget.has_threads());
        let mut step = || self.step(place, work, worker);
        match if stays_alone { budget.on_one_thread(step) } else { step() } {
            Err(error)
                if error.is_fault() && worker.roster.strategies[leader].goes_round_faults(&self.parts, worker) =>
            {
                self.fault.get_or_insert(error);
                self.fates[place] = Fate::Declined(Declined::FAULT);
                self.tasks.retain(|task| task.0 != place);
                Ok(Step::Declined(Declined::FAULT))
            }
            step => step,
        }
    }

    /// A leader may ask for more memory than there is before a prover has had much of a turn.
    fn last_resort(&mut self, worker: &mut Worker) -> Result<Option<A>> {
        for place in 0..self.fates.len() {
            if self.role(place, worker) == Role::Prover && worker.roster.strategies[place].is_far(&self.parts, worker) {
                match self.step(place, u64::MAX, worker) {
                    Ok(Step::Answered(answer)) => return Ok(Some(answer)),
                    Err(error) if error.stop() != Stop::Limit => return Err(error),
                    _ => {}
                }
            }
        }
        Ok(None)
    }

    pub(super) fn role(&self, place: usize, worker: &mut Worker) -> Role {
        if let Fate::Declined(_) = self.fates[place] {
            return Role::Idle;
        }
        let strategy = worker.roster.strategies[place];
        let rival = self.parts.first().and_then(|part| worker.desk.records.get(part.instance)?.rival);
        match strategy.role(self.goal, &self.parts, worker) {
            Role::Peer if worker.roster.forced.is_some() => Role::Reserve,
            Role::Peer if rival == Some(strategy.name()) => Role::Rival,
            role => role,
        }
    }

    pub(super) fn leader(&mut self, worker: &mut Worker) -> Result<usize> {
        let (mut places, has_opened) = (0..self.fates.len(), self.turn > FIRST_TURN || worker.roster.forced.is_some());
        let favourite = places.clone().find(|&place| has_opened && self.role(place, worker) == Role::Favourite);
        let leader =
            favourite.or_else(|| places.find(|&place| !matches!(self.role(place, worker), Role::Idle | Role::Prover)));
        leader.ok_or_else(|| self.fault.take().expect("only a fault rules out the graph engine"))
    }

    pub(super) fn step(&mut self, place: usize, work: u64, worker: &mut Worker) -> Result<Step<A>> {
        let step = match self.work_on(place, work, worker) {
            // A value needs every position that can be reached.
            Err(error) if error.is_overflow() && self.goal != Goal::Value => {
                self.fault.get_or_insert(error);
                Step::Declined(Declined::Overflow)
            }
            step => step?,
        };
        self.fates[place] = match step {
            Step::Answered(_) => Fate::Answered,
            Step::Declined(why) => Fate::Declined(why),
            Step::Unfinished(_) | Step::Begun(_) => Fate::Unfinished,
        };
        match (&step, &self.parts[..]) {
            (Step::Declined(Declined::Cycle), _) => self.rule_out_for_a_cycle(worker),
            (Step::Answered(_), &[part]) if matches!(self.goal, Goal::Value | Goal::Outcome) => {
                let record = worker.desk.records.of(part.instance);
                (record.asked, record.questions) = (Some(part), record.questions + 1);
                let run = if record.habit.0 == place && self.turn == FIRST_TURN { record.habit.1 } else { 0 };
                record.habit = (place, run + 1);
                self.fates[..].clone_into(&mut record.fates);
            }
            _ => {}
        }
        self.tasks.retain(|(place, _)| self.fates[*place] == Fate::Unfinished);
        Ok(step)
    }

    pub(super) fn work_on(&mut self, place: usize, work: u64, worker: &mut Worker) -> Result<Step<A>> {
        let is_peer =
            |other| other != place && matches!(self.role(other, worker), Role::Peer | Role::Rival | Role::Favourite);
        let turn = Turn { work, is_contested: self.tasks.iter().map(|task| task.0).any(is_peer) };
        if let Some((_, task)) = self.tasks.iter_mut().find(|task| task.0 == place) {
            return task.step(turn, worker);
        }
        let (strategy, budget) = (worker.roster.strategies[place], worker.budget);
        match budget.attempt(work, || (self.begin)(strategy, &self.parts, worker))? {
            Some(Step::Begun(mut task)) => task.step(turn, worker).inspect(|_| self.tasks.push((place, task))),
            step => Ok(step.unwrap_or(Step::Unfinished(Outlook::Steady))),
        }
    }

    fn rule_out_for_a_cycle(&mut self, worker: &Worker) {
        for (fate, _) in self.fates.iter_mut().zip(&worker.roster.strategies).filter(|(_, it)| !it.takes_cycles()) {
            if !matches!(fate, Fate::Declined(_)) {
                *fate = Fate::Declined(if *fate == Fate::Untried { Declined::Irrelevant } else { Declined::Cycle });
            }
        }
    }
}
