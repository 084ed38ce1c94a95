//! The course of a question: by habit if it is one of many easy ones, then round by round, and with scouts if it is long.

use super::record::{Fate, Record};
use super::scouts::{Errand, Scouts};
use super::shares::{FIRST_TURN, HABIT, Role};
use super::strategy::{Goal, Step, Worker};
use super::turns::Portfolio;
use crate::diagnostic::{Result, Stop};

impl<A: 'static> Portfolio<A> {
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
        let mut may_scout = !worker.desk.is_rationed && !worker.desk.has_scouts && worker.roster.forced.is_none();
        loop {
            if let Some(answer) = self.round(worker)? {
                return Ok(answer);
            } else if self.turn > worker.desk.pace.scouting
                && std::mem::take(&mut may_scout)
                && let Some(answer) = self.with_scouts(worker)?
            {
                return Ok(answer);
            }
        }
    }

    fn round(&mut self, worker: &mut Worker) -> Result<Option<A>> {
        self.record(worker).into_iter().for_each(|record| record.turn = self.turn);
        self.advance(u64::MAX, worker).map(Result::ok)
    }

    /// Goes on with the rounds while the followers also run on idle cores. `None` if it has to go on without that.
    #[cold]
    fn with_scouts(&mut self, worker: &mut Worker) -> Result<Option<A>> {
        let (Goal::Value | Goal::Outcome, &[part]) = (self.goal, &self.parts[..]) else { return Ok(None) };
        let leader = self.leader(worker)?;
        let is_fit = |&place: &usize| {
            let (roster, role) = (worker.roster, self.role(place, worker));
            let has_a_chance = match role {
                Role::Prover => true,
                Role::Idle | Role::Reserve => false,
                // It would only take the leader's short cut.
                _ => roster.strategies[leader].shortcut().is_none(),
            };
            place != leader && has_a_chance && roster.strategies[place].handover().is_some()
        };
        let places: Vec<usize> = (0..self.fates.len()).filter(is_fit).collect();
        if places.is_empty() || !worker.rules.cannot_fail(part)? {
            return Ok(None);
        }
        worker.desk.has_wanted_threads = true;
        let errands = places.into_iter().map(|place| (place, self.errand(place))).collect();
        let Some(scouts) = Scouts::send(errands, worker) else { return Ok(None) };
        worker.desk.has_scouts = true;
        let ending = std::iter::from_fn(|| Some(self.round(worker))).find_map(Result::transpose).transpose();
        worker.desk.has_scouts = false;
        let were_out = scouts.are_out();
        match (ending, scouts.recall()) {
            // The memory that they have now given back may be all that the leader lacked.
            (Err(error), _) if error.stop() == Stop::Limit && were_out && worker.budget.take_memory_alarm() => {
                self.tasks.clear();
                Ok(None)
            }
            (Err(error), Some(scout)) if error.stop() == Stop::Yield => {
                #[cfg(test)]
                crate::properties::probe::count_scouted();
                let place = scout.place;
                (self.tasks, worker.desk.recent) = Default::default();
                scout.hand_over(part, worker)?;
                Ok(if let Step::Answered(answer) = self.step(place, u64::MAX, worker)? { Some(answer) } else { None })
            }
            (ending, _) => ending,
        }
    }

    /// The same question for one strategy, from the start.
    fn errand(&self, place: usize) -> Errand {
        let mut own = Portfolio::new(self.goal, &self.parts, self.begin);
        own.fates.resize(self.fates.len(), Fate::Untried);
        Box::new(move |work, worker| {
            own.step(place, work, worker).map(|step| match step {
                Step::Declined(_) => None,
                step => Some(matches!(step, Step::Answered(_))),
            })
        })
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
}
