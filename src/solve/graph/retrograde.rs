//! Retrograde analysis: who wins, and in how many moves, by working back from the ends of play.
//!
//! Takes time linear in the graph, plus sorting the seeds.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::budget::{Budget, Threads, filled, prefetch, with_room};
use crate::diagnostic::Result;
use crate::lower::{MoveGraph, PositionId, Predecessors};
use crate::solve::value::Outcome;

const BATCH: usize = 128;
/// A level of this many positions is shared between threads, and each takes at most so many before the limits are seen to.
const WIDE_LEVEL: usize = if cfg!(test) { 1 << 10 } else { 1 << 16 };
const LOST: u32 = 1;
const WON: u32 = 2;
const ESCAPE: u32 = 4;
const NEVER: u32 = u32::MAX;

/// A position that is given as won or lost in some number of moves. Its parity says which: the loser is to move
/// when it is even.
#[derive(Clone, Copy, Debug)]
pub struct Seed {
    pub remoteness: u32,
    pub position: PositionId,
}

/// What the seeds force. Seeds that give a position as both won and lost ask what is *possible*.
pub struct Retrograde {
    /// The number of options that are not yet won, above a bit for lost and a bit for won.
    states: Vec<AtomicU32>,
    /// The moves to a loss and to a win, if they are wanted. They are apart, so that the states stay in the cache.
    moves: Vec<[u32; 2]>,
}

impl Retrograde {
    /// Only seeds end play: a position with no options that is no seed is never won or lost.
    /// Positions that `proved` decides are not given the opposite result.
    pub fn new(
        (graph, before): (&MoveGraph, &Predecessors),
        mut seeds: Vec<Seed>,
        proved: Option<&Retrograde>,
        counts_moves: bool,
        budget: &Budget,
    ) -> Result<Retrograde> {
        let mut states = with_room(graph.node_count(), budget)?;
        states.extend(
            (0..graph.node_count() as PositionId).map(|id| AtomicU32::new(graph.out_degree(id) as u32 * ESCAPE)),
        );
        let mut counts = filled(if counts_moves { states.len() as u64 } else { 0 }, [NEVER; 2], budget)?;
        let mut count = |position: PositionId, moves: u32| {
            counts.get_mut(position as usize).into_iter().for_each(|both| both[moves as usize % 2] = moves)
        };
        seeds.sort_unstable_by_key(|seed| std::cmp::Reverse(seed.remoteness));
        let (mut level, mut next, mut sources, mut moves) = (Vec::new(), Vec::new(), Vec::new(), 0);
        let (mut members, mut helpers) = (Vec::new(), None);
        loop {
            if next.is_empty() {
                let Some(seed) = seeds.last() else { return Ok(Retrograde { states, moves: counts }) };
                moves = seed.remoteness;
            }
            std::mem::swap(&mut level, &mut next);
            let own = if moves % 2 == 0 { LOST } else { WON };
            while let Some(seed) = seeds.pop_if(|seed| seed.remoteness == moves) {
                *states[seed.position as usize].get_mut() |= own;
                count(seed.position, moves);
                level.push(seed.position);
            }
            moves += 1;
            put_in_order(&mut level, states.len(), &mut members);
            let may_follow = |source| proved.is_none_or(|proved| proved.state(source) & own == 0);
            if level.len() >= WIDE_LEVEL
                && let threads @ Threads { count: 2.., .. } =
                    helpers.get_or_insert_with(|| budget.take_threads(budget.threads()))
            {
                for share in level.chunks(threads.count * WIDE_LEVEL) {
                    let mut shares: Vec<_> = share.chunks(share.len().div_ceil(threads.count)).collect();
                    let step = |level: &mut &[_]| {
                        let (mut found, mut sources) = (Vec::new(), Vec::new());
                        let step = |batch| {
                            step_back::<true>(batch, (before, &states), own, may_follow, [&mut sources, &mut found])
                        };
                        (level.chunks(BATCH).map(step).sum(), found)
                    };
                    for (work, found) in threads.each(&mut shares, step) {
                        next.extend(found);
                        budget.spend(work)?;
                    }
                }
            } else {
                for batch in level.chunks(BATCH) {
                    budget.spend(step_back::<false>(
                        batch,
                        (before, &states),
                        own,
                        may_follow,
                        [&mut sources, &mut next],
                    ))?;
                }
            }
            next.iter().for_each(|&position| count(position, moves));
            level.clear();
        }
    }

    #[inline(always)]
    fn state(&self, position: PositionId) -> u32 {
        self.states[position as usize].load(Relaxed)
    }

    /// The fewest moves in which a position is lost or else won, if they were counted.
    pub fn remoteness(&self, position: PositionId) -> Option<u32> {
        self.moves.get(position as usize)?.iter().copied().find(|&moves| moves != NEVER)
    }

    /// Whether both say the same of a position.
    #[inline]
    pub fn agrees(&self, other: &Retrograde, position: PositionId) -> bool {
        let index = position as usize;
        (self.state(position) ^ other.state(position)) & (LOST | WON) == 0
            && self.moves.get(index) == other.moves.get(index)
    }

    #[inline]
    pub fn outcome(&self, position: PositionId) -> Outcome {
        [Outcome::Draw, Outcome::Previous, Outcome::Next, Outcome::Previous][(self.state(position) % ESCAPE) as usize]
    }
}

/// Adds to `next` the positions that follow from some of a level, and gives the work. Whichever thread makes the
/// deciding change to a state reports its position, so together they find what one would.
#[inline(always)]
fn step_back<const IS_SHARED: bool>(
    batch: &[PositionId],
    (before, states): (&Predecessors, &[AtomicU32]),
    own: u32,
    may_follow: impl Fn(PositionId) -> bool,
    [sources, next]: [&mut Vec<PositionId>; 2],
) -> usize {
    before.gather(batch, sources);
    sources.iter().for_each(|&source| prefetch(states, source as usize));
    for &source in &*sources {
        let state = &states[source as usize];
        // It gives the old state. A thread that is alone needs no locked instruction.
        let update = |change: fn(u32) -> u32| match IS_SHARED {
            true => state.fetch_update(Relaxed, Relaxed, |old| Some(change(old))).unwrap_or_default(),
            false => {
                let old = state.load(Relaxed);
                state.store(change(old), Relaxed);
                old
            }
        };
        if own == WON {
            if update(|state| state - ESCAPE) < 2 * ESCAPE && may_follow(source) {
                update(|state| state | LOST);
                next.push(source);
            }
        } else if state.load(Relaxed) & WON == 0 && may_follow(source) && update(|state| state | WON) & WON == 0 {
            next.push(source);
        }
    }
    2 * batch.len() + sources.len()
}

/// Sorts a level that is a fair share of the graph, so that its predecessors are read in one sweep of memory.
fn put_in_order(level: &mut Vec<PositionId>, positions: usize, members: &mut Vec<u64>) {
    if level.len() <= positions / 256 {
        return;
    }
    members.resize(positions.div_ceil(64), 0);
    level.drain(..).for_each(|position| members[position as usize / 64] |= 1 << (position % 64));
    for (word, first) in members.iter_mut().zip((0..).step_by(64)) {
        while *word != 0 {
            level.push(first + word.trailing_zeros());
            *word &= *word - 1;
        }
    }
}
