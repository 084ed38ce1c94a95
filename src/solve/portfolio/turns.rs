//! Steps the tasks of one question in turn, with growing allowances, until one answers.
//!
//! No one method always finishes. Depth-first search can run down an endless branch, the values of the parts need every
//! part that can be reached, and the graph of whole positions explodes on sums. A strategy with the share 1/n that can
//! answer alone does so within about `GROWTH * n` times its own work.

use smallvec::SmallVec;

use super::record::{Declined, Fate, Record};
use super::shares::{FIRST_TURN, GROWTH, HABIT, Outlook, PATIENCE_WITH_SUMS, Role, UPSET, share};
use super::strategy::{Goal, Link, Measure, Step, Strategy, Task, Turn, Worker};
use crate::diagnostic::{Error, Result, Stop};
use crate::game::PartKey;
use crate::solve::value::{GrundyValue, Outcome};

type Begin<A> = fn(&dyn Strategy, &[PartKey], &mut Worker) -> Result<Step<A>>;

type Begun<A> = (usize, Box<dyn Task<A>>);

/// A question in progress. A task may hold one for a smaller question.
pub struct Portfolio<A> {
    goal: Goal,
    parts: SmallVec<[PartKey; 2]>,
    begin: Begin<A>,
    /// These two are by place in the roster.
    fates: SmallVec<[Fate; 8]>,
    tasks: SmallVec<[Begun<A>; 2]>,
    turn: u64,
    /// It is the answer if no strategy can avoid it.
    overflow: Option<Error>,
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
    fn new(goal: Goal, parts: &[PartKey], begin: Begin<A>) -> Portfolio<A> {
        let (fates, tasks) = Default::default();
        Portfolio { goal, parts: parts.into(), begin, fates, tasks, turn: FIRST_TURN, overflow: None }
    }

    pub fn finish(mut self, worker: &mut Worker) -> Result<A> {
        let outer = std::mem::replace(&mut worker.desk.is_rationed, worker.budget.has_allowance());
        let (before, answer) = (worker.budget.spent(), self.play_out(worker));
        let work = worker.budget.spent() - before;
        self.record(worker).into_iter().for_each(|record| record.close_question(work));
        worker.desk.is_rationed = outer;
        answer
    }

    fn play_out(&mut self, worker: &mut Worker) -> Result<A> {
        if let Some(answer) = self.by_habit(worker)? {
            return Ok(answer);
        }
        loop {
            self.record(worker).into_iter().for_each(|record| record.turn = self.turn);
            if let Ok(answer) = self.advance(u64::MAX, worker)? {
                return Ok(answer);
            }
        }
    }

    /// That of the game, if the question is the value or outcome of one part.
    #[inline]
    fn record<'w>(&self, worker: &'w mut Worker) -> Option<&'w mut Record> {
        let (Goal::Value | Goal::Outcome, [part]) = (self.goal, &self.parts[..]) else { return None };
        Some(worker.desk.records.of(part.instance))
    }

    /// In a long run of easy questions, asking every strategy would cost more than the answers.
    #[inline]
    fn by_habit(&mut self, worker: &mut Worker) -> Result<Option<A>> {
        let Some((place, HABIT..)) = self.record(worker).map(|record| record.habit) else { return Ok(None) };
        let is_willing = worker.roster.strategies[place].role(self.goal, &self.parts, worker) != Role::Idle;
        let answer = match is_willing.then(|| self.work_on(place, FIRST_TURN, worker)) {
            Some(Ok(Step::Answered(answer))) => Some(answer),
            Some(Err(error)) if !error.is_overflow() => return Err(error),
            _ => None,
        };
        let record = worker.desk.records.of(self.parts[0].instance);
        match answer {
            Some(_) => (record.asked, record.questions) = (Some(self.parts[0]), record.questions + 1),
            None => (record.habit, self.tasks) = Default::default(),
        }
        Ok(answer)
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
        if let Some(overflow) = self.overflow.take_if(|_| outlook == Outlook::Exploding && turn > PATIENCE_WITH_SUMS) {
            return Err(overflow);
        }
        for follower in (0..self.fates.len()).filter(|&place| place != leader) {
            let role = match self.role(follower, worker) {
                Role::Prover if worker.roster.strategies[follower].is_far(&self.parts, worker) => Role::FarProver,
                role => role,
            };
            if let Some(work) = share(role, outlook, turn)
                && let Step::Answered(answer) = self.step(follower, work, worker)?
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

    fn role(&self, place: usize, worker: &mut Worker) -> Role {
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

    fn leader(&mut self, worker: &mut Worker) -> Result<usize> {
        let (mut places, has_opened) = (0..self.fates.len(), self.turn > FIRST_TURN || worker.roster.forced.is_some());
        let favourite = places.clone().find(|&place| has_opened && self.role(place, worker) == Role::Favourite);
        let leader =
            favourite.or_else(|| places.find(|&place| !matches!(self.role(place, worker), Role::Idle | Role::Prover)));
        leader.ok_or_else(|| self.overflow.take().expect("only an overflow rules out the graph engine"))
    }

    fn step(&mut self, place: usize, work: u64, worker: &mut Worker) -> Result<Step<A>> {
        let step = match self.work_on(place, work, worker) {
            // A value needs every position that can be reached.
            Err(error) if error.is_overflow() && self.goal != Goal::Value => {
                self.overflow.get_or_insert(error);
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

    fn work_on(&mut self, place: usize, work: u64, worker: &mut Worker) -> Result<Step<A>> {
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
