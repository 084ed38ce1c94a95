//! Decides when a task has a crew: once it has worked alone for a while, and ever later after each failure.

use super::shifts::Crew;
use crate::diagnostic::Result;
use crate::solve::portfolio::Worker;

/// Work that one thread can do, or several.
pub trait Job {
    type Hand: Send;
    type Answer;

    /// After a pause it goes on where it was, with whatever a crew has proved meanwhile.
    fn alone(&mut self, worker: &mut Worker) -> Result<Self::Answer>;

    /// The least crew that would pay, if any would, after so much work alone. It is asked even with only one thread.
    fn fewest_hands(&mut self, work: u64, worker: &mut Worker) -> Option<usize>;

    fn hands(&mut self, count: usize) -> Vec<Self::Hand>;

    fn shift(&mut self, crew: &mut Crew<Self::Hand>, worker: &mut Worker) -> Result<Shift<Self::Answer>>;
}

pub enum Shift<A> {
    Answered(A),
    Unfinished,
    Failed,
}

pub struct Staff<H> {
    crew: Option<Box<Crew<H>>>,
    /// The work since the last crew, and how many there have been.
    work_alone: u64,
    crews: u32,
}

impl<H> Default for Staff<H> {
    fn default() -> Staff<H> {
        Staff { crew: None, work_alone: 0, crews: 0 }
    }
}

impl<H: Send> Staff<H> {
    /// For work that is known to be long: the first crew isn't waited for.
    pub fn hurry(&mut self) {
        self.work_alone = if self.crews == 0 { u64::MAX } else { self.work_alone };
    }

    /// After a pause it goes on where it was.
    #[inline]
    pub fn finish<J: Job<Hand = H>>(&mut self, job: &mut J, worker: &mut Worker) -> Result<J::Answer> {
        if worker.desk.is_rationed {
            return job.alone(worker);
        }
        loop {
            if self.crew.is_some()
                && let Some(answer) = self.work_together(job, worker)?
            {
                return Ok(answer);
            }
            // A crew most often fails because it has met a new kind of part, which the next one knows.
            let wait = ((worker.desk.pace.patience + 1) << (self.crews / 2).min(32)) - 1;
            if wait > self.work_alone {
                let (budget, before) = (worker.budget, worker.budget.spent());
                let answer = budget.attempt(wait - self.work_alone, || job.alone(worker));
                self.work_alone += budget.spent() - before;
                if let Some(answer) = answer? {
                    return Ok(answer);
                }
            }
            self.hire(job, worker);
        }
    }

    #[cold]
    fn hire(&mut self, job: &mut impl Job<Hand = H>, worker: &mut Worker) {
        if let Some(fewest) = job.fewest_hands(self.work_alone, worker) {
            worker.desk.has_wanted_threads = true;
            let count = Some(worker.budget.threads_for_a_crew()).filter(|&count| count >= fewest);
            self.crew = count.and_then(|count| Crew::hire(job.hands(count), worker)).map(Box::new);
        }
        (self.work_alone, self.crews) = (0, self.crews + if self.crew.is_some() { 1 } else { 4 });
    }

    #[cold]
    fn work_together<J: Job<Hand = H>>(&mut self, job: &mut J, worker: &mut Worker) -> Result<Option<J::Answer>> {
        while let Some(crew) = &mut self.crew {
            worker.budget.spend(1 + std::mem::take(&mut crew.debt) as usize)?;
            let shift = job.shift(crew, worker).inspect_err(|_| self.crew = None)?;
            #[cfg(test)]
            crate::properties::probe::count_shift(matches!(shift, Shift::Failed));
            match shift {
                Shift::Answered(answer) => return Ok(Some(answer)),
                Shift::Unfinished => {}
                Shift::Failed => self.crew = None,
            }
        }
        Ok(None)
    }
}
