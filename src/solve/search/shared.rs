//! Search on several threads, after Weill's ABDADA: all start at the root, and keep out of each other's way once the
//! first candidate of a position has failed.

use std::mem::take;
use std::sync::Arc;

use super::occupied::Occupied;
use super::proof::{Finding, SearchStack};
use super::table::{Cell, Table, Window};
use crate::diagnostic::Result;
use crate::game::PartKey;
use crate::solve::crew::{Crew, Job, Poster, Shift};
use crate::solve::portfolio::Worker;

pub struct SharedSearch<'a> {
    pub root: PartKey,
    pub goal: Option<u64>,
    pub stack: &'a mut SearchStack,
    pub table: &'a mut Table,
}

#[repr(align(128))]
pub struct Hand {
    stack: SearchStack,
    /// It has only the counts of work and the order.
    table: Table,
    poster: Poster,
}

impl Job for SharedSearch<'_> {
    type Hand = Hand;
    type Answer = Finding;

    fn alone(&mut self, worker: &mut Worker) -> Result<Finding> {
        if self.table.long_games.contains(&{ self.root.instance }) {
            self.stack.detours.get_or_insert_default();
        }
        self.stack.run(self.root, self.goal, self.table, worker)
    }

    fn fewest_hands(&mut self, _: u64, _: &mut Worker) -> Option<usize> {
        self.table.long_games.insert(self.root.instance);
        Some(2)
    }

    fn hands(&mut self, count: usize) -> Vec<Hand> {
        let (occupied, poster) = (Arc::new(Occupied::new(count)), Poster::new(count));
        let stack = || SearchStack::beside_others(occupied.clone());
        let hand = |_| Hand { stack: stack(), table: Table::default(), poster: poster.clone() };
        (0..count).map(hand).collect()
    }

    fn shift(&mut self, crew: &mut Crew<Hand>, worker: &mut Worker) -> Result<Shift<Finding>> {
        let (root, goal, table) = (self.root, self.goal, &mut *self.table);
        let cells = Arc::new(take(&mut table.cells));
        let work = |crew: &Crew<Hand>| crew.hands.iter().map(|hand| hand.table.work).sum::<u64>();
        let (before, restarts) = (work(crew), table.work >= table.next_restart);
        if restarts {
            table.next_restart = 2 * table.work;
        }
        for Hand { table: own, poster, .. } in &mut crew.hands {
            own.window = Some(Window { cells: cells.clone(), poster: poster.clone() });
            // With one order, and the same restarts, their proofs share more parts.
            (own.order, own.era, own.has_grown) = (table.order.pupil(), table.era, table.has_grown);
            own.next_restart = if restarts { 0 } else { u64::MAX };
        }
        let ends = crew.shift(worker, |hand, worker| hand.stack.run(root, goal, &mut hand.table, worker));
        crew.hands.iter_mut().for_each(|hand| hand.table.window = None);
        table.cells = Arc::into_inner(cells).expect("no hand has a window");
        let Some(mut ends) = ends else { return Ok(Shift::Failed) };
        table.work += work(crew) - before;
        crew.hands.iter().for_each(|hand| table.order.absorb(&hand.table.order));

        let notices = crew.hands[0].poster.board.file(table, Table::prefetch, |table, part, cell| {
            table.set(part, table.get(part).and(Cell(cell)), worker)
        })?;
        if table.is_full(worker) {
            table.forget(&crew.hands.iter().flat_map(|hand| hand.stack.parts()).collect(), worker)?;
            crew.hands.iter_mut().for_each(|hand| hand.stack.enter_era(table));
        }
        Ok(match ends.pop() {
            Some(Finding::Stuck(_) | Finding::Blocked) => Shift::Failed,
            Some(finding) => Shift::Answered(finding),
            None if notices == 0 => Shift::Failed,
            None => Shift::Unfinished,
        })
    }
}
