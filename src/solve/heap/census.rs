//! Periods of heap games that have a shape, on all cores.

use super::period::Period;
use super::saved::SavedHeaps;
use super::strategy::new_table;
use super::table::HeapTable;
use super::tables::Recognition;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::game::{InstanceId, PartKey};
use crate::solve::portfolio::{Engine, SLICE, Worker};

/// The work that a search with no limit gets: some seconds' worth.
const ALLOWANCE: u64 = 1 << 31;
const MOST_HEAPS: u64 = 1 << 26;

/// What a search for a period found.
#[derive(Clone, Copy)]
pub struct PeriodSearch {
    pub period: Option<Period>,
    /// The least heap that exists, and the largest that was computed.
    pub least: u64,
    pub checked: u64,
}

/// Looks for the period of each instance up to the heap `limit`. `None` where the heap engine doesn't apply.
pub fn periods(
    instances: &[Option<InstanceId>],
    limit: Option<u64>,
    worker: &mut Worker,
) -> Result<Vec<Option<PeriodSearch>>> {
    let mut jobs = Vec::new();
    for &instance in instances {
        let table = instance.map(|instance| table_for_search(instance, limit, worker)).transpose()?.flatten();
        jobs.push((table, worker.budget.clone()));
    }
    worker.budget.progress.begin(limit.map_or(0, |limit| limit.saturating_mul(jobs.len() as u64)));
    // Of a census only the proved tables are kept: together the others could fill the memory.
    let is_census = jobs.len() > 1;
    let run = |(slot, budget): &mut (Option<(HeapTable, u64)>, Budget)| {
        let Some((table, least)) = slot else { return Ok(None) };
        let found = search(table, *least, limit, budget)?;
        slot.take_if(|_| is_census && found.period.is_none_or(|period| period.theorem.is_none()));
        Ok(Some(found))
    };
    // With no limit the work decides how far it gets, and saved values would take it further.
    if let Some(limit) = limit.filter(|_| worker.desk.at_a_pause.is_some()) {
        extend_with_pauses(&mut jobs, limit + 1, worker)?;
    }
    let found = each_on_its_thread(&mut jobs, worker.budget, run);
    for (instance, (table, _)) in instances.iter().zip(jobs) {
        if let (&Some(instance), Some((table, _))) = (instance, table)
            && worker
                .memory
                .heaps
                .table(instance)
                .is_none_or(|old| old.proved().is_none() && (table.proved().is_some() || old.len() < table.len()))
        {
            *worker.memory.heaps.of(instance) = Recognition::Tabled(Box::new(table));
        }
    }
    found
}

fn extend_with_pauses(jobs: &mut [(Option<(HeapTable, u64)>, Budget)], length: u64, worker: &mut Worker) -> Result<()> {
    let mut waiting = jobs.iter_mut().filter_map(|(slot, budget)| Some((&mut slot.as_mut()?.0, &*budget)));
    let (threads, mut running) = (worker.budget.threads(), Vec::new());
    loop {
        for (table, budget) in waiting.by_ref().take(threads.saturating_mul(4) - running.len()) {
            worker.desk.shelf.get::<SavedHeaps>().lend(table, worker.budget)?;
            running.push((table, budget.clone()));
        }
        if running.is_empty() {
            return Ok(());
        }
        let extend =
            |(table, budget): &mut (&mut HeapTable, Budget)| budget.attempt(2 * SLICE, || table.extend(length, budget));
        let extended = each_on_its_thread(&mut running, worker.budget, extend);
        running.iter().for_each(|(table, _)| worker.desk.shelf.get::<SavedHeaps>().keep(table));
        extended?;
        running.retain(|(table, _)| table.proved().is_none() && table.len() < length);
        worker.pause()?;
    }
}

/// A table that earlier questions have not taken past the limit, with the least heap.
fn table_for_search(instance: InstanceId, limit: Option<u64>, worker: &mut Worker) -> Result<Option<(HeapTable, u64)>> {
    let shape = if worker.roster.allows(Engine::Heap) {
        worker.rules.heap_shape(instance, limit.unwrap_or(u64::MAX))?.ready()
    } else {
        None
    };
    let Some(start) = shape.map(|shape| shape.regular_from).filter(|&start| limit.is_none_or(|limit| start <= limit))
    else {
        return Ok(None);
    };
    let mut least = 0;
    for key in 0..start {
        match worker.rules.exists(PartKey { instance, key })? {
            false if least == key => least += 1,
            false => return Ok(None),
            true => {}
        }
    }
    let reusable = |table: &HeapTable| limit.map_or(table.proved().is_some(), |limit| table.len() - 1 <= limit);
    let table = match std::mem::take(worker.memory.heaps.of(instance)) {
        Recognition::Tabled(table) if reusable(&table) => Some(*table),
        other => {
            *worker.memory.heaps.of(instance) = other;
            new_table(instance, worker)?
        }
    };
    Ok(table.map(|table| (table, least)))
}

fn search(table: &mut HeapTable, least: u64, limit: Option<u64>, budget: &Budget) -> Result<PeriodSearch> {
    let (length, work) = limit.map_or((MOST_HEAPS, ALLOWANCE), |limit| (limit + 1, u64::MAX));
    budget.afresh().attempt(work, || table.extend(length, budget))?;
    let checked = table.len() - 1;
    Ok(PeriodSearch { period: table.period(checked, budget)?, least, checked })
}

/// The first error in the order of the jobs, whichever thread met it.
fn each_on_its_thread<J: Send, T: Send>(
    jobs: &mut [J],
    budget: &Budget,
    run: impl Fn(&mut J) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let count = if jobs.len() > 1 { budget.threads().min(jobs.len()) } else { 1 };
    budget.take_threads(count).each(jobs, run).into_iter().collect()
}
