//! The acyclic engine: Grundy values by depth-first search on an explicit stack, keeping no edges.
//!
//! Each position is expanded once, or a few times if it is wide. It gives up on meeting a cycle.

use super::backlog::{Backlog, Scratch, Share};
use super::descent::comes_round;
use super::lookahead::Lookahead;
use crate::diagnostic::Result;
use crate::game::{Copies, Entry, OptionBuffer, PartKey};
use crate::solve::portfolio::{Engine, Need, Outlook, Worker};
use crate::solve::value::Nimber;
use crate::solve::window::{Attempt, Windows};

/// A frame keeps at most this many unsolved parts at first. A wider position is expanded again once they are solved,
/// since keeping every option of every frame could take memory quadratic in the size of the game.
pub const FIRST_BATCH: usize = 32;
/// After this many more misses than hits, only about one single sweep in this many is tried.
const PATIENCE: u32 = 32;
const MOST_KEPT_VALUES: usize = 128;

struct Frame {
    part: PartKey,
    share: Share,
    /// How many times it has been expanded without keeping all that the mex needs. 0 if it kept all.
    batches: u32,
}

/// The work in progress on one part. After a pause it goes on where it was.
#[derive(Default)]
pub struct MexStack {
    frames: Vec<Frame>,
    backlog: Backlog,
    /// How many positions have been solved since the last look at the outlook.
    pub(super) solved: u64,
    pub(super) tally: Tally,
}

/// How many positions have had their options listed, with how many entries, and how many were solved faster than that.
#[derive(Default)]
pub struct Tally {
    pub listed: u64,
    pub entries: u64,
    pub swept: u64,
}

/// What a worker keeps from one search to the next.
#[derive(Default)]
pub struct Tools {
    pub windows: Windows,
    pub ahead: Lookahead,
    /// An empty stack that has room.
    pub spare: MexStack,
    unsolved: Vec<PartKey>,
    options: OptionBuffer,
    scratch: Scratch,
    /// How many more single sweeps have missed of late than have not.
    missed_sweeps: u32,
}

struct Mex<'a, 'w> {
    stack: &'a mut MexStack,
    tools: &'a mut Tools,
    worker: &'a mut Worker<'w>,
}

impl Tools {
    #[inline]
    pub fn has_windows(&mut self, part: PartKey, worker: &mut Worker) -> Result<bool> {
        let forced = worker.roster.allows(Engine::Window).then(|| worker.roster.forces(Engine::Window));
        self.windows.apply_to(part, forced, worker.rules, worker.budget)
    }
}

impl MexStack {
    /// The value of a part, or `None` if a cycle can be reached from it. Finished values are kept either way.
    pub fn solve(&mut self, root: PartKey, worker: &mut Worker) -> Result<Option<Nimber>> {
        worker.with(|tools, worker| self.solve_with(root, tools, worker))
    }

    pub(super) fn solve_with(
        &mut self,
        root: PartKey,
        tools: &mut Tools,
        worker: &mut Worker,
    ) -> Result<Option<Nimber>> {
        if self.frames.first().is_some_and(|frame| frame.part != root) {
            *self = MexStack::default();
        }
        while worker.memory.acyclic_value(root).is_none() {
            let has_no_cycle = !worker.memory.is_general(root)
                && Mex { stack: self, tools, worker }.search(root).inspect_err(|_| self.leave_trace(worker))?;
            if !has_no_cycle {
                *self = MexStack::default();
                return Ok(None);
            }
        }
        Ok(worker.memory.acyclic_value(root))
    }

    #[cold]
    fn leave_trace(&self, worker: &mut Worker) {
        worker.desk.recent = self.frames.iter().rev().take(3).rev().map(|frame| frame.part).collect();
    }

    /// `above` counts the frames of a search that this one works for.
    pub fn outlook(&mut self, above: usize) -> Outlook {
        match (std::mem::take(&mut self.solved), (above + self.frames.len()) as u64) {
            (0, 0) => Outlook::Stuck,
            (solved, depth) if solved < depth => Outlook::Descending,
            _ => Outlook::Steady,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.frames.is_empty()
    }
}

impl Mex<'_, '_> {
    /// Returns false on a cycle.
    fn search(&mut self, root: PartKey) -> Result<bool> {
        if self.stack.frames.is_empty() {
            let solved = self.worker.memory.acyclic.count(root.instance);
            let ahead = self.tools.ahead.length(root, solved, self.worker.rules);
            if self.worker.take_shortcut(root, Need::Value)?
                || self.sweep(root, ahead)?
                || self.tools.has_windows(root, self.worker)? && self.slide(root, ahead)?
            {
                return Ok(true);
            }
            self.open(root, 0)?;
        }
        while let MexStack { frames, backlog, .. } = &mut *self.stack
            && let Some(frame) = frames.last_mut()
        {
            match backlog.settle(&mut frame.share, |part| self.worker.memory.acyclic_value(part)) {
                None => self.close()?,
                Some(part) if comes_round(frames, part, |frame| frame.part) || self.worker.memory.is_general(part) => {
                    return Ok(false);
                }
                Some(part) => {
                    if !self.worker.take_shortcut(part, Need::Value)? && !self.try_sweep(part)? {
                        self.open(part, 0)?;
                    }
                }
            }
        }
        Ok(true)
    }

    /// A sweep of one part that the search has come to. Where most have unsolved options, it is only tried now and then.
    #[inline]
    fn try_sweep(&mut self, part: PartKey) -> Result<bool> {
        let missed = self.tools.missed_sweeps;
        if (PATIENCE..=2 * PATIENCE).contains(&missed) {
            self.tools.missed_sweeps += 1;
            return Ok(false);
        }
        let (is_solved, missed) = (self.sweep(part, 1)?, missed.min(PATIENCE));
        self.tools.missed_sweeps = if is_solved { missed.saturating_sub(1) } else { missed + 1 };
        Ok(is_solved)
    }

    /// Lets the rules solve up to `length` positions from `part` on, and says whether they solved `part`.
    #[inline]
    fn sweep(&mut self, part: PartKey, length: u64) -> Result<bool> {
        if self.tools.has_windows(part, self.worker)? {
            return Ok(false);
        }
        let Worker { memory, rules, budget, .. } = self.worker;
        let solved = memory.acyclic.sweep((part, length), &mut self.tools.scratch.marks, *rules, budget)?;
        (self.stack.solved, self.stack.tally.swept) = (self.stack.solved + solved, self.stack.tally.swept + solved);
        Ok(memory.acyclic.store(part.instance).and_then(|store| store.in_array(part.key)).is_some())
    }

    /// The same by windows.
    #[inline(never)]
    fn slide(&mut self, first: PartKey, length: u64) -> Result<bool> {
        let length = length.min(self.worker.rules.key_space(first.instance).room_after(first.key).saturating_add(1));
        for done in 0..length {
            let part = PartKey { key: first.key.wrapping_add(done), ..first };
            // Outlines are listed ahead in growing batches, so that little is lost if a position has to wait.
            let Attempt::Solved(value) = self.try_windows(part, (length - done).min(1 + 4 * done))? else {
                return Ok(done > 0);
            };
            self.record(part, value)?;
        }
        Ok(true)
    }

    #[inline(always)]
    fn try_windows(&mut self, part: PartKey, ahead: u64) -> Result<Attempt> {
        let (Tools { windows, scratch, unsolved, .. }, Worker { memory, rules, budget, .. }) =
            (&mut *self.tools, &mut *self.worker);
        unsolved.clear();
        let attempt = windows.attempt((part, ahead), memory, &mut scratch.marks, unsolved, *rules, budget)?;
        *if let Attempt::Declined = attempt { &mut self.stack.tally.listed } else { &mut self.stack.tally.swept } += 1;
        Ok(attempt)
    }

    #[inline(always)]
    fn record(&mut self, part: PartKey, value: u32) -> Result<()> {
        self.stack.solved += 1;
        self.worker.memory.acyclic.set(part, Nimber(value.into()), self.worker.rules, self.worker.budget)
    }

    /// Expands a part, and either solves it or leaves a frame for it. After an error the stack is as it was.
    fn open(&mut self, part: PartKey, batches: u32) -> Result<()> {
        match self.try_windows(part, 1)? {
            Attempt::Solved(value) => return self.record(part, value),
            Attempt::Waiting => {
                self.wait_for_unsolved(part, batches);
                return Ok(());
            }
            Attempt::Declined => self.tools.unsolved.clear(),
        }
        let (Tools { options, scratch, unsolved, .. }, backlog) = (&mut *self.tools, &mut self.stack.backlog);
        self.worker.rules.expand(part, Copies::AtMostThree, options)?;
        self.worker.budget.spend(8 + options.entries.len())?;
        self.stack.tally.entries += options.entries.len() as u64;
        let memory = &*self.worker.memory;
        let share = backlog.sort_out(&options.entries, (&memory.acyclic, |part| memory.tabled_value(part)), scratch);
        let (pending, values) = (share.pending as usize, share.values as usize);
        if backlog.pending.len() == pending {
            let value = backlog.take_mex(share, &mut scratch.marks);
            return self.record(part, value);
        } else if backlog.pending.len() - pending > FIRST_BATCH << batches.min(20)
            || backlog.values.len() - values > MOST_KEPT_VALUES
        {
            let parts = backlog.pending.drain(pending..).map(|entry| entry.part);
            unsolved.extend(parts.filter(|&part| memory.acyclic_value(part).is_none()));
            backlog.values.truncate(values);
            self.wait_for_unsolved(part, batches);
        } else {
            self.stack.frames.push(Frame { part, share, batches: 0 });
        }
        Ok(())
    }

    /// Pushes a frame that solves a batch of its unsolved parts, and is then expanded again.
    fn wait_for_unsolved(&mut self, part: PartKey, batches: u32) {
        keep_smallest(&mut self.tools.unsolved, FIRST_BATCH << batches.min(20));
        self.stack.frames.push(Frame { part, share: self.stack.backlog.start(), batches: batches + 1 });
        self.stack.backlog.pending.extend(self.tools.unsolved.iter().map(|&part| Entry { part, joined: 0 }));
    }

    /// Pops the top frame, once nothing that it kept is unsolved. If that fails, the frame below asks for it again.
    fn close(&mut self) -> Result<()> {
        let Some(Frame { part, share, batches }) = self.stack.frames.pop() else { return Ok(()) };
        if batches > 0 {
            self.stack.backlog.values.truncate(share.values as usize);
            return if self.sweep(part, 1)? { Ok(()) } else { self.open(part, batches) };
        }
        let value = self.stack.backlog.take_mex(share, &mut self.tools.scratch.marks);
        self.record(part, value)
    }
}

/// Keeps the `count` parts with the smallest keys, smallest last. They tend to be the smallest games.
pub fn keep_smallest(parts: &mut Vec<PartKey>, count: usize) {
    if parts.len() > count {
        parts.select_nth_unstable(count);
        parts.truncate(count);
    }
    parts.sort_unstable_by(|a, b| b.cmp(a));
}
