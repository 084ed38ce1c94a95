//! Winning moves, and a best move that makes progress.

use std::cmp::Reverse;

use super::questions::{outcome, value};
use crate::diagnostic::Result;
use crate::game::{Copies, OptionBuffer, PartKey};
use crate::lower::{Lowering, SumNodes};
use crate::solve::misere::quotient::far_moves;
use crate::solve::portfolio::{Measure, Need, Portfolio, Worker};
use crate::solve::value::{GrundyValue, Nimber, Outcome};
use crate::solve::{heap, proof, search};

/// A move that holds a draw is found among all the moves of a smaller heap, and by its value in a larger one.
const SMALLEST_UNLISTED_HEAP: u64 = 1 << 10;

/// A move in a sum: one part gives way to others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// The index of the part.
    pub place: usize,
    pub result: Vec<PartKey>,
    /// It stands for every option that [`Copies::AtMostThree`] lists as `result`. They all have one value.
    pub is_abridged: bool,
}

/// How many moves to find.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    One,
    OneFromEachHeap,
    All,
}

impl Move {
    fn exact(place: usize, result: Vec<PartKey>) -> Move {
        Move { place, result, is_abridged: false }
    }

    /// The parts of the position after the move.
    pub fn apply(&self, parts: &[PartKey]) -> Vec<PartKey> {
        [&parts[..self.place], &self.result, &parts[self.place + 1..]].concat()
    }
}

/// The options whose outcome is P. Equal parts must be neighbours, and only the first of them moves.
pub fn winning_moves(parts: &[PartKey], worker: &mut Worker) -> Result<Vec<Move>> {
    match outcome(parts, worker)? {
        Outcome::Next => moves_to(Outcome::Previous, parts, Wanted::All, worker),
        _ => Ok(Vec::new()),
    }
}

/// Moves to positions with the outcome `wanted`.
fn moves_to(wanted: Outcome, parts: &[PartKey], count: Wanted, worker: &mut Worker) -> Result<Vec<Move>> {
    let rests = values_of_the_rest(parts, worker);
    let mut found = Vec::new();
    for place in distinct(parts) {
        worker.take_shortcut(parts[place], Need::HugeHeap)?;
        let of_heap = if count == Wanted::All { heap::Wanted::All } else { heap::Wanted::First };
        let rest = if parts.len() == 1 { Some(&GrundyValue::ZERO) } else { rests.as_ref().map(|rests| &rests[place]) };
        if let Some(results) =
            rest.map_or(Ok(None), |rest| unlisted_moves(wanted, parts[place], rest, of_heap, worker))?
        {
            found.extend(results.into_iter().map(|result| Move::exact(place, result)));
            if count == Wanted::One && !found.is_empty() {
                return Ok(found);
            }
            continue;
        }
        for candidate in moves_of(parts, place, Copies::AtMostThree, worker)? {
            let reached = match &rests {
                Some(rests) if parts.len() > 1 && !search::is_favoured(parts[place], worker) => {
                    (value(&candidate.result, worker)? ^ rests[place].clone()).outcome()
                }
                _ => outcome(&candidate.apply(parts), worker)?,
            };
            found.extend((reached == wanted).then_some(candidate));
            if count == Wanted::One && !found.is_empty() {
                return Ok(found);
            }
        }
    }
    Ok(found)
}

/// The same within one part that has a table or a theorem, and may have far too many moves to list.
/// Of the moves that hold a draw it gives only some, but one whenever no other part has any.
fn unlisted_moves(
    wanted: Outcome,
    part: PartKey,
    rest: &GrundyValue,
    count: heap::Wanted,
    worker: &mut Worker,
) -> Result<Option<Vec<Vec<PartKey>>>> {
    if (wanted, rest) == (Outcome::Previous, &GrundyValue::ZERO)
        && let Some(results) = far_moves(part, false, count, worker)?
    {
        return Ok(Some(results));
    }
    let table = worker.memory.heaps.value(part).and(worker.memory.heaps.table(part.instance));
    let target = match (wanted, rest) {
        _ if table.is_none() && !worker.memory.proofs.has_answered(part) => return Ok(None),
        (Outcome::Previous, GrundyValue::Finite(rest)) => *rest,
        (Outcome::Draw, _) if table.is_some() && part.key < SMALLEST_UNLISTED_HEAP => return Ok(None),
        (Outcome::Draw, GrundyValue::Infinite(options)) => {
            Nimber((0..).zip(options).take_while(|(index, option)| option.0 == *index).count() as u64)
        }
        _ => return Ok(Some(Vec::new())),
    };
    let Some(table) = table else { return proof::moves_to(part, Some(target), count, worker) };
    let found = table.moves_to(part.key, target, count, worker.budget)?;
    Ok(Some(found.into_iter().map(|heaps| as_parts(part, heaps)).collect()))
}

/// For each part, the value of all the others, if the values are known.
fn values_of_the_rest(parts: &[PartKey], worker: &Worker) -> Option<Vec<GrundyValue>> {
    let values: Vec<GrundyValue> = parts.iter().map(|&part| worker.memory.value(part)).collect::<Option<_>>()?;
    let finite = values.iter().filter_map(GrundyValue::finite).fold(Nimber(0), |sum, value| sum ^ value);
    let infinite: Vec<usize> = (0..parts.len()).filter(|&place| values[place].finite().is_none()).take(3).collect();
    let rest = |place: usize| {
        let finite = GrundyValue::Finite(finite ^ values[place].finite().unwrap_or_default());
        infinite.iter().filter(|&&other| other != place).fold(finite, |sum, &other| sum ^ values[other].clone())
    };
    Some((0..parts.len()).map(rest).collect())
}

/// The distinct options of one part, in an order that depends neither on how the rules are run nor on what was asked
/// before.
fn moves_of(parts: &[PartKey], place: usize, copies: Copies, worker: &mut Worker) -> Result<Vec<Move>> {
    let mut options = OptionBuffer::default();
    worker.rules.expand(parts[place], copies, &mut options)?;
    worker.budget.reserve::<[u64; 8]>(options.entries.len() as u64)?;
    worker.budget.spend(32 * options.entries.len())?;
    let mut results: Vec<Vec<PartKey>> =
        options.options().map(|option| option.iter().map(|entry| entry.part).collect()).collect();
    let has_copies = |result: &[PartKey]| result.windows(2).any(|pair| pair[0] == pair[1]);
    for result in &mut results {
        result.sort_unstable();
        if has_copies(result) {
            let equals = result.chunk_by(PartialEq::eq);
            *result = equals.flat_map(|same| &same[..copies.listed(same.len() as u64) as usize]).copied().collect();
        }
    }
    results.sort_unstable();
    results.dedup();
    worker.rules.sort_positions(&mut results)?;
    let played =
        |result: Vec<PartKey>| Move { place, is_abridged: copies != Copies::All && has_copies(&result), result };
    Ok(results.into_iter().map(played).collect())
}

/// A move that keeps the best outcome, or `None` if there is no move. Playing it always ends a won game.
pub fn best_move(parts: &[PartKey], worker: &mut Worker) -> Result<Option<Move>> {
    match outcome(parts, worker)? {
        Outcome::Next => progress(parts, worker),
        Outcome::Draw => Ok(moves_to(Outcome::Draw, parts, Wanted::One, worker)?.pop()),
        Outcome::Previous => {
            for place in distinct(parts) {
                let part = parts[place];
                let last = match worker.memory.heaps.value(part).and(worker.memory.heaps.table(part.instance)) {
                    Some(table) => {
                        table.shape().last_option(part.key).map(|heaps| Move::exact(place, as_parts(part, heaps)))
                    }
                    None => match any_unlisted_move(part, worker)? {
                        Some(mut results) => results.pop().map(|result| Move::exact(place, result)),
                        None => moves_of(parts, place, Copies::AtMostThree, worker)?.pop(),
                    },
                };
                if last.is_some() {
                    return Ok(last);
                }
            }
            Ok(None)
        }
    }
}

fn any_unlisted_move(part: PartKey, worker: &mut Worker) -> Result<Option<Vec<Vec<PartKey>>>> {
    match far_moves(part, true, heap::Wanted::First, worker)? {
        None => proof::moves_to(part, None, heap::Wanted::First, worker),
        found => Ok(found),
    }
}

/// With cycles, two winning moves can chase each other for ever, so some measure has to fall: the ranks of the
/// labelling where the parts can all be listed, and else the remoteness.
fn progress(parts: &[PartKey], worker: &mut Worker) -> Result<Option<Move>> {
    if let Some(shrinking) = shrinking_win(parts, worker)? {
        return Ok(Some(shrinking));
    }
    // With more threads, the other measure might be found first.
    match worker.budget.on_one_thread(|| Portfolio::measure(parts).finish(worker))? {
        Measure::Needless => Ok(moves_to(Outcome::Previous, parts, Wanted::One, worker)?.pop()),
        Measure::Ranks => lowest_ranked_win(parts, worker),
        Measure::Remoteness => fastest_win(parts, worker),
    }
}

/// A winning move found by search, as long as every move that it has seen makes its part smaller.
fn shrinking_win(parts: &[PartKey], worker: &mut Worker) -> Result<Option<Move>> {
    let is_searched =
        |&part: &PartKey| search::is_favoured(part, worker) && worker.memory.acyclic_value(part).is_none();
    if !parts.iter().any(is_searched)
        || parts.iter().any(|&part| worker.memory.is_general(part))
        || worker.desk.shelf.get::<search::Table>().has_grown
    {
        return Ok(None);
    }
    let Some(win) = moves_to(Outcome::Previous, parts, Wanted::One, worker)?.pop() else { return Ok(None) };
    let (moved, is_proved) = (parts[win.place], search::proves_lost(&win.apply(parts), worker)?);
    let shrinks = worker.memory.acyclic_value(moved).is_some()
        || win.result.iter().all(|&part| worker.rules.size(part) < worker.rules.size(moved));
    let table = worker.desk.shelf.get::<search::Table>();
    table.has_grown |= !(is_proved && shrinks);
    Ok((!table.has_grown).then_some(win))
}

/// The winning move that leaves the least ranks, compared from the highest down. Among equals it prefers a move in a
/// part without cycles, which brings that part nearer its end.
fn lowest_ranked_win(parts: &[PartKey], worker: &mut Worker) -> Result<Option<Move>> {
    let wins = moves_to(Outcome::Previous, parts, Wanted::OneFromEachHeap, worker)?;
    worker.budget.spend(wins.len().saturating_mul(parts.len()))?;
    let rank = |part: PartKey| worker.memory.ranks.get(part).saturating_sub(1);
    Ok(wins.into_iter().min_by_key(|win| {
        let mut ranks: Vec<u32> = win.apply(parts).into_iter().map(rank).filter(|&rank| rank > 0).collect();
        ranks.sort_unstable_by_key(|&rank| Reverse(rank));
        (ranks, rank(parts[win.place]))
    }))
}

/// Once the remoteness of a won position is exact, so is that of an option one move nearer the end.
fn fastest_win(parts: &[PartKey], worker: &mut Worker) -> Result<Option<Move>> {
    let mut naming = Lowering::new(SumNodes::Live, Copies::All);
    let mut wins = Vec::new();
    for place in distinct(parts) {
        for candidate in moves_of(parts, place, Copies::All, worker)? {
            let after = candidate.apply(parts);
            let position = match (parts, &after[..]) {
                ([_], [only]) => *only,
                _ => naming.sum(after.into_iter(), worker.rules, &mut worker.memory.sums, worker.budget)?,
            };
            wins.extend(
                worker
                    .memory
                    .remoteness
                    .get(position)
                    .checked_sub(1)
                    .filter(|moves| moves % 2 == 0)
                    .map(|moves| (moves, candidate)),
            );
        }
    }
    Ok(wins.into_iter().min_by_key(|&(moves, _)| moves).map(|(_, win)| win))
}

fn as_parts(from: PartKey, heaps: Vec<u64>) -> Vec<PartKey> {
    heaps.into_iter().map(|key| PartKey { key, ..from }).collect()
}

/// The place of the first of each run of equal parts.
fn distinct(parts: &[PartKey]) -> impl Iterator<Item = usize> {
    (0..parts.len()).filter(|&place| place == 0 || parts[place - 1] != parts[place])
}
