//! What searches have proved and learned. Unlike the solver's memory, what is proved here may be forgotten.

use std::sync::Arc;

use foldhash::HashSet;

use super::order::Order;
use crate::diagnostic::Result;
use crate::game::names::damaged;
use crate::game::{InstanceId, PartKey, Stores};
use crate::solve::crew::Poster;
use crate::solve::portfolio::Worker;

/// A cell has a bit for each value below this.
pub const LARGEST: u32 = 26;
const SOLVED: u32 = 1 << 31;
/// About the most memory that an entry takes, counting the copy made when its table grows.
const BYTES_PER_ENTRY: u64 = 100;
/// A table of this many entries always fits.
const LEAST_CAPACITY: u64 = 1 << 12;
const LEAST_KEPT_CLASS: usize = 6;
/// The keys on loan are weighed after this much work.
const WEIGHING: u64 = 1 << 14;

/// A part's value, or else the values that some of its options have. Above those is the logarithm of the work that it
/// took, which is never 0.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Cell(pub(super) u32);

/// What one of several threads has in place of a table of its own, during a shift.
pub struct Window {
    pub cells: Arc<Stores<Cell>>,
    pub poster: Poster,
}

#[derive(Default)]
pub struct Table {
    pub(super) cells: Stores<Cell>,
    pub(super) window: Option<Window>,
    entries: u64,
    /// Entries are forgotten when there are this many. 0 until it has been worked out.
    pub capacity: u64,
    next_weighing: u64,
    /// How often it has forgotten. A stack that was paused meanwhile has lost its keys.
    pub(super) era: u64,
    /// Set once a proof may use a move to a part that is no smaller. Until then no proof has a cycle.
    pub has_grown: bool,
    /// The games in which a search has been long enough for threads. From then on searches take detours there.
    pub(super) long_games: HashSet<InstanceId>,
    /// The parts that have been listed in options.
    pub(super) work: u64,
    pub(super) order: Order,
    pub(super) next_restart: u64,
}

impl Cell {
    pub fn open(offers: u32, work: u64) -> Cell {
        Cell(work.max(2).ilog2().min(31) << LARGEST | offers)
    }

    pub fn solved(value: u32, work: u64) -> Cell {
        Cell(SOLVED | Cell::open(value, work).0)
    }

    #[inline(always)]
    pub fn value(self) -> Option<u64> {
        (self.0 & SOLVED != 0).then_some((self.0 & ((1 << LARGEST) - 1)).into())
    }

    /// Of a cell that has no value.
    #[inline(always)]
    pub fn offers(self) -> u32 {
        self.0 & ((1 << LARGEST) - 1)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// All that two cells for one part know.
    pub fn and(self, other: Cell) -> Cell {
        let work = self.work().max(other.work());
        match self.value().or(other.value()) {
            Some(value) => Cell::solved(value as u32, work),
            None => Cell::open(self.offers() | other.offers(), work),
        }
    }

    fn class(self) -> usize {
        (self.0 >> LARGEST & 31) as usize
    }

    pub fn work(self) -> u64 {
        1 << self.class() & !1
    }
}

/// The bit of a value among some offers, or 0 if it is too large to have one.
#[inline(always)]
pub fn offer(value: u64) -> u32 {
    if value < LARGEST.into() { 1 << value } else { 0 }
}

impl Table {
    /// The entries as a checkpoint holds them, without those that are found again sooner than they are read.
    pub fn worth_keeping(&self) -> impl Iterator<Item = (PartKey, u64)> {
        self.cells.entries().filter(|(_, cell)| cell.class() >= LEAST_KEPT_CLASS).map(|(part, cell)| {
            (part, u64::from(cell.offers()) << 6 | (cell.class() as u64) << 1 | u64::from(cell.value().is_some()))
        })
    }

    /// Takes an entry back from a checkpoint, unless it has one.
    pub fn restore(&mut self, part: PartKey, number: u64, worker: &Worker) -> Result<()> {
        let known = u32::try_from(number >> 6).ok().filter(|known| known >> LARGEST == 0).ok_or_else(damaged)?;
        let cell = if number & 1 == 1 { Cell::solved } else { Cell::open }(known, 1 << (number >> 1 & 31));
        if self.cells.get(part).is_empty() { self.set(part, cell, worker) } else { Ok(()) }
    }

    /// Takes what a scout has proved about parts with coordinates. Its other keys are its own.
    pub(super) fn take_over(&mut self, found: &Table, worker: &Worker) -> Result<()> {
        self.has_grown |= found.has_grown;
        for (part, cell) in found.cells.entries() {
            worker.budget.spend(4)?;
            if worker.rules.key_space(part.instance).point(part.key).is_some() {
                self.set(part, self.get(part).and(cell), worker)?;
            }
        }
        Ok(())
    }

    /// If so, a search that went back over its steps might never get on.
    pub(super) fn has_forgotten(&self) -> bool {
        self.era > 0
    }

    #[inline(always)]
    pub(super) fn get(&self, part: PartKey) -> Cell {
        let Some(Window { cells, poster }) = &self.window else { return self.cells.get(part) };
        let cell = cells.get(part);
        if cell.value().is_some() {
            cell
        } else {
            Some(Cell(poster.board.get(part))).filter(|it| !it.is_empty()).unwrap_or(cell)
        }
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, part: PartKey) {
        let Some(Window { cells, poster }) = &self.window else { return self.cells.prefetch(part) };
        cells.prefetch(part);
        poster.board.prefetch(part);
    }

    #[inline]
    pub(super) fn set(&mut self, part: PartKey, cell: Cell, worker: &Worker) -> Result<()> {
        if let Some(Window { poster, .. }) = &mut self.window {
            poster.post(part, cell.and(Cell(poster.board.get(part))).0, worker.budget);
            return Ok(());
        }
        let is_new = self.cells.get(part).is_empty();
        self.cells.set(part, cell, worker.rules, worker.budget).map(|()| self.entries += u64::from(is_new))
    }

    #[inline]
    pub(super) fn is_full(&mut self, worker: &Worker) -> bool {
        let mut weight = self.entries;
        if self.work >= self.next_weighing {
            self.next_weighing = self.work + WEIGHING;
            // They are copied when some are taken back.
            weight += 2 * worker.rules.bytes_on_loan() / BYTES_PER_ENTRY;
        }
        if self.capacity == 0 && weight > LEAST_CAPACITY {
            self.capacity = (worker.budget.headroom() / BYTES_PER_ENTRY).max(LEAST_CAPACITY);
        }
        self.capacity > 0 && weight >= self.capacity
    }

    /// Forgets at least half of the entries: those that took least work. Their keys are given back, unless `in_use`.
    pub(super) fn forget(&mut self, in_use: &HashSet<PartKey>, worker: &mut Worker) -> Result<()> {
        let mut counts = [0; 32];
        self.cells.entries().for_each(|(_, cell)| counts[cell.class()] += 1);
        let from = |class: usize| counts[class..].iter().sum::<u64>();
        let least = (0..counts.len()).find(|&class| 2 * from(class) <= from(0)).unwrap_or(counts.len());
        self.cells.retain(|cell| cell.class() >= least, worker.budget)?;
        (self.entries, self.era) = (from(least), self.era + 1);
        worker.rules.take_back(&|part| !self.cells.get(part).is_empty() || in_use.contains(&part))
    }
}
