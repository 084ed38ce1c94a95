//! Grows the graph below a position, down to the leaves that are already solved.

use super::batches::{SharedLowering, grow_until};
use super::labelling::Given;
use crate::diagnostic::Result;
use crate::game::{Copies, PartKey};
use crate::lower::{Lowering, SumNodes};
use crate::solve::crew::Staff;
use crate::solve::memory::Memory;
use crate::solve::portfolio::{FIRST_TURN, Need, Worker};

/// About the memory that a unit of work adds to a graph, counting what solving it needs.
pub const BYTES_PER_WORK: u64 = 8;

/// A graph whose node 0 is the sum of `parts`.
pub fn start(parts: &[PartKey], sum_nodes: SumNodes, copies: Copies, worker: &mut Worker) -> Result<Lowering> {
    let mut lowering = Lowering::new(sum_nodes, copies);
    lowering.add(worker.memory.sums.key(&mut parts.to_vec(), worker.budget)?, worker.rules, worker.budget)?;
    Ok(lowering)
}

/// Grows a graph by about `work`, or to its end.
pub fn grow(
    lowering: &mut Lowering,
    (work, need): (u64, Need),
    worker: &mut Worker,
    is_leaf: impl Fn(&Memory, PartKey) -> bool,
) -> Result<()> {
    let grown = worker.budget.attempt(work, || grow_until(lowering, usize::MAX, need, worker, is_leaf));
    lowering.recent().clone_into(&mut worker.desk.recent);
    grown.map(drop)
}

/// The same for a graph that must be whole, and says whether it is. An overflow anywhere is an error.
pub fn grow_whole(
    lowering: &mut Lowering,
    work: u64,
    worker: &mut Worker,
    is_leaf: impl Fn(&Memory, PartKey) -> bool,
) -> Result<bool> {
    // Only here may threads help: where a graph is used before it is whole, its size must not depend on them.
    let job = &mut SharedLowering { began: (worker.budget.spent(), lowering.size()), lowering, is_leaf };
    let grown = worker.budget.attempt(work, || Staff::default().finish(job, worker));
    lowering.recent().clone_into(&mut worker.desk.recent);
    grown?;
    lowering.overflow.take().map_or(Ok(lowering.frontier_size() == 0), Err)
}

/// The whole graph below the sum of `parts`, with a node for each whole position.
pub fn lower_all(
    parts: &[PartKey],
    worker: &mut Worker,
    is_leaf: impl Fn(&Memory, PartKey) -> bool,
) -> Result<Lowering> {
    let mut lowering = start(parts, SumNodes::Whole, Copies::All, worker)?;
    let mut work = FIRST_TURN;
    while !grow_whole(&mut lowering, work, worker, &is_leaf)? {
        work = work.saturating_mul(2);
    }
    Ok(lowering)
}

/// The sums and leaves of a graph with [`SumNodes::Split`]. A sum on the frontier has no edges yet, and is left out.
pub fn given(lowering: &Lowering, worker: &Worker) -> Result<Given> {
    let mut given = Given::default();
    let expanded = &lowering.keys[..lowering.keys.len() - lowering.frontier_size()];
    for (id, position) in (0..).zip(expanded).filter(|(_, key)| key.is_sum()) {
        worker.budget.spend(16)?;
        given
            .sums
            .insert(id, worker.memory.sums.parts(position).iter().filter_map(|&part| lowering.id(part)).collect());
    }
    let value = |&id: &u32| Some((id, worker.memory.value(lowering.keys[id as usize])?));
    given.leaves = lowering.leaves.iter().filter_map(value).collect();
    Ok(given)
}
