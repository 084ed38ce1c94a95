//! The acyclic engine: Grundy values by depth-first search on an explicit stack, keeping no edges.
//!
//! Each position is expanded once, or a few times if it is wide. It gives up on meeting a cycle.

use super::descent::comes_round;
use super::lookahead::Lookahead;
use crate::diagnostic::Result;
use crate::game::{Copies, Entry, InstanceId, Marks, OptionBuffer, PartKey, ValueCell, ValueStore, split_options};
use crate::solve::memory::Memory;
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
    /// Where its entries start in `pending` and in `values`.
    pending: u32,
    values: u32,
    /// A bit for each value below 64 that isn't in `values`.
    small: u64,
    /// How many times it has been expanded without keeping all that the mex needs. 0 if it kept all.
    batches: u32,
}

/// The work in progress on one part. After a pause it goes on where it was.
#[derive(Default)]
pub struct MexStack {
    frames: Vec<Frame>,
    pending: Vec<Entry>,
    values: Vec<u32>,
    /// How many positions have been solved since the last look at the outlook.
    pub(super) solved: u64,
    /// How many have had their options listed, and how many were solved faster than that.
    listed: u64,
    swept: u64,
}

/// What a worker keeps from one search to the next.
#[derive(Default)]
pub struct Tools {
    pub windows: Windows,
    pub ahead: Lookahead,
    /// An empty stack that has room.
    pub spare: MexStack,
    unsolved: Vec<PartKey>,
    cells: Vec<ValueCell>,
    options: OptionBuffer,
    marks: Marks,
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

    /// Whether it has had to list the options of most positions, since it was last asked.
    pub(super) fn lists_most(&mut self) -> bool {
        std::mem::take(&mut self.listed) > 4 * std::mem::take(&mut self.swept)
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
        while let Some(batches) = self.stack.frames.last().map(|frame| frame.batches) {
            let MexStack { frames, pending, values, .. } = &mut *self.stack;
            let Some(option) = split_options(&pending[frames[frames.len() - 1].pending as usize..]).next_back() else {
                self.close()?;
                continue;
            };
            match option_value(option, self.worker.memory) {
                Ok(Nimber(value)) => {
                    match frames.last_mut() {
                        Some(frame) if value < 64 => frame.small |= 1 << value,
                        _ => values.extend(u32::try_from(value).ok().filter(|_| batches == 0)),
                    }
                    pending.truncate(pending.len() - option.len());
                }
                Err(part) if comes_round(frames, part, |frame| frame.part) || self.worker.memory.is_general(part) => {
                    return Ok(false);
                }
                Err(part) if self.worker.take_shortcut(part, Need::Value)? || self.try_sweep(part)? => {}
                Err(part) => self.open(part, 0)?,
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
        let solved = memory.acyclic.sweep((part, length), &mut self.tools.marks, *rules, budget)?;
        (self.stack.solved, self.stack.swept) = (self.stack.solved + solved, self.stack.swept + solved);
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
        let (Tools { windows, marks, unsolved, .. }, Worker { memory, rules, budget, .. }) =
            (&mut *self.tools, &mut *self.worker);
        unsolved.clear();
        let attempt = windows.attempt((part, ahead), memory, marks, unsolved, *rules, budget)?;
        *if let Attempt::Declined = attempt { &mut self.stack.listed } else { &mut self.stack.swept } += 1;
        Ok(attempt)
    }

    #[inline(always)]
    fn record(&mut self, part: PartKey, value: u32) -> Result<()> {
        self.stack.solved += 1;
        self.worker.memory.acyclic.set(part, Nimber(value.into()), self.worker.rules, self.worker.budget)
    }

    /// Expands a part, and either solves it or leaves a frame for it. After an error the stack is as it was.
    fn open(&mut self, part: PartKey, batches: u32) -> Result<()> {
        let (pending, values) = (self.stack.pending.len(), self.stack.values.len());
        let mut frame = Frame { part, pending: pending as u32, values: values as u32, small: 0, batches: 0 };
        match self.try_windows(part, 1)? {
            Attempt::Solved(value) => return self.record(part, value),
            Attempt::Waiting => {
                self.wait_for_unsolved(frame, batches);
                return Ok(());
            }
            Attempt::Declined => self.tools.unsolved.clear(),
        }
        self.worker.rules.expand(part, Copies::AtMostThree, &mut self.tools.options)?;
        self.worker.budget.spend(8 + self.tools.options.entries.len())?;
        let small = self.mark_options();
        let (stack, memory) = (&mut *self.stack, &*self.worker.memory);
        frame.small = small.unwrap_or(0);
        if stack.pending.len() == pending {
            stack.values.truncate(values);
            return self.record(part, small.map_or_else(|| self.tools.marks.mex().0 as u32, u64::trailing_ones));
        } else if stack.pending.len() - pending > FIRST_BATCH << batches.min(20)
            || stack.values.len() - values > MOST_KEPT_VALUES
        {
            let parts = stack.pending.drain(pending..).map(|entry| entry.part);
            self.tools.unsolved.extend(parts.filter(|&part| memory.acyclic_value(part).is_none()));
            stack.values.truncate(values);
            self.wait_for_unsolved(frame, batches);
        } else {
            stack.frames.push(frame);
        }
        Ok(())
    }

    /// Marks the value of each option that has one, keeping those that are new. The other options become pending.
    /// Where all values are small it gives a bit for each instead.
    #[inline(never)]
    fn mark_options(&mut self) -> Option<u64> {
        let (Tools { options, cells, marks, .. }, MexStack { values, pending, .. }) =
            (&mut *self.tools, &mut *self.stack);
        let memory = &*self.worker.memory;
        let store = memory.acyclic.store_of(&options.entries);
        if let Some(ValueStore::Narrow(store)) = store {
            let mut seen = 0;
            store.look_up(&options.entries, |entry, cell| match ValueCell::from(cell).small() {
                Some(value) => seen |= 1 << (value % 64),
                None if store.has_axes()
                    && let Some(Nimber(value @ ..64)) = memory.tabled_value(entry.part) =>
                {
                    seen |= 1 << value
                }
                None => pending.push(*entry),
            });
            return Some(seen);
        }
        marks.start(options.entries.len());
        // Each value is written past those that are kept, which saves a branch on whether it is new.
        let (mut kept, mut sum, mut first, mut is_known) = (values.len(), 0, 0, true);
        values.resize(kept + options.entries.len(), 0);
        if let Some(ValueStore::Wide(store, _)) = store {
            store.look_up(&options.entries, |entry, cell| {
                match cell.nimber().or_else(|| memory.tabled_value(entry.part)) {
                    Some(value) => {
                        values[kept] = value.0 as u32;
                        kept += usize::from(marks.add(value));
                    }
                    None => pending.push(*entry),
                }
            });
            values.truncate(kept);
            return None;
        }
        memory.acyclic.get_many(&options.entries, cells);
        for (index, (entry, cell)) in options.entries.iter().zip(cells).enumerate() {
            match cell.nimber().or_else(|| value_elsewhere(entry.part, memory)) {
                Some(value) => sum ^= value.0,
                None => is_known = false,
            }
            if entry.joined == 0 {
                if is_known {
                    values[kept] = sum as u32;
                    kept += usize::from(marks.add(Nimber(sum)));
                } else {
                    options.entries[first..=index].iter().for_each(|&entry| pending.push(entry));
                }
                (sum, first, is_known) = (0, index + 1, true);
            }
        }
        values.truncate(kept);
        None
    }

    /// Pushes a frame that solves a batch of its unsolved parts, and is then expanded again.
    fn wait_for_unsolved(&mut self, frame: Frame, batches: u32) {
        keep_smallest(&mut self.tools.unsolved, FIRST_BATCH << batches.min(20));
        self.stack.pending.extend(self.tools.unsolved.iter().map(|&part| Entry { part, joined: 0 }));
        self.stack.frames.push(Frame { batches: batches + 1, ..frame });
    }

    /// Pops the top frame, once nothing that it kept is unsolved. If that fails, the frame below asks for it again.
    fn close(&mut self) -> Result<()> {
        let Some(Frame { part, values, small, batches, .. }) = self.stack.frames.pop() else { return Ok(()) };
        if batches > 0 {
            return if self.sweep(part, 1)? { Ok(()) } else { self.open(part, batches) };
        } else if self.stack.values.len() == values as usize {
            return self.record(part, small.trailing_ones());
        }
        let (marks, values) = (&mut self.tools.marks, self.stack.values.drain(values as usize..));
        marks.start(values.len() + 64);
        let mut small = small;
        while small != 0 {
            marks.add(Nimber(small.trailing_zeros().into()));
            small &= small - 1;
        }
        values.for_each(|value| _ = marks.add(Nimber(value.into())));
        self.record(part, self.tools.marks.mex().0 as u32)
    }
}

/// The value of an option, or else one of its parts that has none yet.
#[inline(always)]
fn option_value(option: &[Entry], memory: &Memory) -> Result<Nimber, PartKey> {
    let mut sum = Nimber(0);
    for entry in option {
        sum = sum ^ memory.acyclic_value(entry.part).ok_or(entry.part)?;
    }
    Ok(sum)
}

/// The value of an entry that the store has none for.
#[inline(always)]
fn value_elsewhere(part: PartKey, memory: &Memory) -> Option<Nimber> {
    if { part.instance } == InstanceId::NONE { Some(Nimber(0)) } else { memory.tabled_value(part) }
}

/// Keeps the `count` parts with the smallest keys, smallest last. They tend to be the smallest games.
pub fn keep_smallest(parts: &mut Vec<PartKey>, count: usize) {
    if parts.len() > count {
        parts.select_nth_unstable(count);
        parts.truncate(count);
    }
    parts.sort_unstable_by(|a, b| b.cmp(a));
}
