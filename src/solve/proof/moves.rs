//! The moves to a given value, from a position that has far too many to list.

use super::check::Claim;
use super::strategy::Place;
use crate::automata::{Automaton, Linear, Track};
use crate::diagnostic::{Error, Result};
use crate::game::{Destination, MoveSet, Nimber, PartKey, VALUE};
use crate::solve::heap::Wanted;
use crate::solve::portfolio::Worker;

/// Sums are not in the order of their coordinates, so up to this many are all compared.
const MOST_COMPARED: u128 = 1 << 16;

/// The options with the value `target`, or with any, in order. `None` unless a theorem has answered for the part, and
/// tells them. If one is wanted it is the first with that value, or the last of all, as where they are listed.
pub fn moves_to(
    part: PartKey,
    target: Option<Nimber>,
    wanted: Wanted,
    worker: &mut Worker,
) -> Result<Option<Vec<Vec<PartKey>>>> {
    let place = if worker.memory.proofs.has_answered(part) { Place::of(part, worker)? } else { None };
    let Some(Place { species, point }) = place else { return Ok(None) };
    let Some(theorem) = worker.memory.proofs.about(&species, &point) else { return Ok(None) };
    let (budget, mut found) = (worker.budget, Vec::new());
    let here = Automaton::of_points(theorem.base(), species.tracks(), [&point], budget)?;
    for set in theorem.about(&species).into_iter().flat_map(|about| &about.0.moves) {
        let set = MoveSet { guard: set.guard.and(&here, budget)?, parts: set.parts.clone() };
        let mut moves = match (target, theorem.claim()) {
            (None, _) => set.guard.clone(),
            (Some(Nimber(0)), _) => theorem.to_a_loss(&set, true, budget)?,
            (Some(Nimber(value)), Claim::Values) => {
                theorem.with_values(&set, true, budget)?.at(&[VALUE], &[value.into()], budget)?
            }
            // The part is lost, so some other has a winning move.
            (Some(_), Claim::Outcomes) => return Ok((wanted == Wanted::First).then(Vec::new)),
        };
        let are_compared = set.parts.len() > 1 && moves.count().is_some_and(|count| count <= MOST_COMPARED);
        let sign = if target.is_some() { 1 } else { -1 };
        for &track in set.parts.iter().flat_map(|part| &part.at).filter(|_| wanted == Wanted::First && !are_compared) {
            if let Some(least) = moves.minimum(&Linear::from(track).times(sign)?, budget)? {
                moves = moves.and(&Automaton::of_points(moves.base(), &[track], [[sign * least]], budget)?, budget)?;
            }
        }
        let too_many = || Error::new("there are too many winning moves to list").with_help("`best_move` gives one");
        for point in moves.points(1 << 26, budget)?.ok_or_else(too_many)? {
            let coordinate = |track: &Track| {
                let at = moves.tracks().iter().zip(&point).find(|it| it.0 == track).expect("the parts are kept").1;
                i64::try_from(*at).map_err(|_| Error::overflow(format!("{at} does not fit in 64 bits")))
            };
            let key = |it: &Destination| {
                worker.rules.part_at(&it.species, &it.at.iter().map(coordinate).collect::<Result<Vec<_>>>()?)
            };
            found.push(set.parts.iter().map(key).collect::<Result<Vec<_>>>()?);
        }
    }
    found.iter_mut().for_each(|parts| parts.sort_unstable());
    found.sort_unstable();
    found.dedup();
    worker.rules.sort_positions(&mut found)?;
    if target.is_none() {
        found.reverse();
    }
    found.truncate(if wanted == Wanted::First { 1 } else { usize::MAX });
    Ok(Some(found))
}
