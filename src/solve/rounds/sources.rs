//! Which cells have a move to a given one, as far as the options of some cells show. It only orders work, so it may be
//! wrong either way.
//!
//! Most moves change each coordinate without regard to the others. Then a few samples for each value of each
//! coordinate tell all, in tables as long as the sides of the box. Otherwise it takes the moves between all open cells.

use foldhash::HashSet;

use super::hulls::scattered_point;
use crate::budget::{prefetch, zeroed};
use crate::diagnostic::{Result, unless_faulty};
use crate::game::{Copies, DenseBox, MOST_AXES, Mark, OptionBuffer, PartKey, Patch};
use crate::solve::portfolio::Worker;

const SAMPLES_PER_VALUE: u64 = 4;
/// It gives up at this many links for each cell, so a wide game never has its edges in memory.
const LINKS_PER_CELL: u64 = 4;

const BATCH: usize = 64;

type Point = [i64; MOST_AXES];

/// A patch, and a cell in it.
pub type Place = (usize, usize);

pub struct Sources {
    is_sampled: bool,
    /// Those of the patches, or without sampling a line through the cells of each.
    boxes: Vec<DenseBox>,
    kinds: Vec<MoveKind>,
    /// How many cells have been considered, how many expanded, and their options.
    looks: u64,
    expanded: u64,
    options: u64,
    links: u64,
    /// The links from samples, which repeat.
    seen: HashSet<(usize, usize, i64, i64)>,
}

/// The moves between two patches that copy the same coordinates.
struct MoveKind {
    patches: [usize; 2],
    /// For each axis of the source: the axis of the target that tells its coordinate, and whether that is a copy.
    told_by: [(usize, bool); MOST_AXES],
    links: [Links; MOST_AXES],
}

/// A linked list of offsets for each offset along an axis. Nodes count from 1.
#[derive(Default)]
struct Links {
    heads: Vec<u32>,
    nodes: Vec<(u32, u32)>,
}

fn sides(patches: &[Patch]) -> impl Iterator<Item = (usize, usize, u64)> {
    let axes = |(which, patch): (usize, &Patch)| {
        (0..MOST_AXES).zip(patch.bounds.extent).map(move |(axis, extent)| (which, axis, extent))
    };
    patches.iter().enumerate().flat_map(axes).filter(|side| side.2 > 1)
}

pub fn sample_size(patches: &[Patch]) -> u64 {
    sides(patches).map(|side| SAMPLES_PER_VALUE * side.2).sum()
}

impl Sources {
    /// The patches have fewer than `2**29` cells in all.
    pub fn new(patches: &[Patch], is_sampled: bool) -> Sources {
        let line = |patch: &Patch| DenseBox { origin: [0; _], extent: [patch.bounds.volume(), 1, 1, 1] };
        let boxes = patches.iter().map(|patch| if is_sampled { patch.bounds } else { line(patch) }).collect();
        let (kinds, looks, expanded, options, links, seen) = Default::default();
        Sources { is_sampled, boxes, kinds, looks, expanded, options, links, seen }
    }

    /// About how many sources a cell has.
    pub fn degree(&self) -> u64 {
        1 + self.options / self.expanded.max(1)
    }

    /// After a pause it goes on where it was. Returns false if there are too many links.
    pub fn learn(&mut self, patches: &[Patch], worker: &mut Worker) -> Result<bool> {
        let (mut options, cells) = (OptionBuffer::default(), self.boxes.iter().map(DenseBox::volume).sum::<u64>());
        let mut moves = Vec::new();
        while let Some((which, cell)) = self.next_place(patches) {
            let Patch { instance, bounds, marks } = &patches[which];
            let mark = marks[cell].get();
            if (mark == Mark::Open || self.is_sampled && mark != Mark::LeftOut)
                && let Some(key) = worker.rules.key_space(*instance).key(&bounds.point(cell as u64))
                && let part = (PartKey { instance: *instance, key })
                && unless_faulty(worker.rules.expand(part, Copies::AtMostThree, &mut options))?.is_some()
            {
                (self.expanded, self.options) = (self.expanded + 1, self.options + options.entries.len() as u64);
                for target in options.entries.iter().filter_map(|entry| place_of(entry.part, patches, worker)) {
                    prefetch(&patches[target.0].marks, target.1);
                    moves.push([(which, cell), target]);
                }
                if moves.len() >= BATCH {
                    self.link_all(&mut moves, patches, worker)?;
                }
                if self.links > LINKS_PER_CELL * cells {
                    return Ok(false);
                }
            }
            // Nearly all cells are settled by now.
            let next = if self.is_sampled { &[] } else { &marks[cell + 1..] };
            let looks = 1 + next.iter().take(BATCH).take_while(|mark| !mark.is_open()).count();
            self.looks += looks as u64;
            worker.budget.spend(looks)?;
        }
        self.link_all(&mut moves, patches, worker)?;
        self.seen = HashSet::default();
        Ok(true)
    }

    fn link_all(&mut self, moves: &mut Vec<[Place; 2]>, patches: &[Patch], worker: &Worker) -> Result<()> {
        moves.retain(|&[_, (which, cell)]| self.is_sampled || patches[which].marks[cell].is_open());
        moves.iter().for_each(|&[_, target]| self.prefetch(target));
        moves.drain(..).try_for_each(|[source, target]| self.link(source, target, worker))
    }

    /// Starts to load the head of a cell's links, where those are too many for the cache.
    #[inline]
    pub fn prefetch(&self, (which, cell): Place) {
        for kind in self.kinds.iter().filter(|kind| !self.is_sampled && kind.patches[1] == which) {
            prefetch(&kind.links[0].heads, cell);
        }
    }

    #[inline]
    fn next_place(&self, patches: &[Patch]) -> Option<Place> {
        let mut rest = self.looks;
        let mut is_within = |count: u64| rest.checked_sub(count).map(|later| rest = later).is_none();
        if !self.is_sampled {
            return Some((self.boxes.iter().position(|line| is_within(line.extent[0]))?, rest as usize));
        }
        let (which, axis, _) = sides(patches).find(|side| is_within(SAMPLES_PER_VALUE * side.2))?;
        let bounds = &self.boxes[which];
        let mut point = scattered_point(bounds, self.looks);
        point[axis] = bounds.origin[axis] + (rest / SAMPLES_PER_VALUE) as i64;
        Some((which, bounds.index(&point, MOST_AXES)?))
    }

    fn link(&mut self, source: Place, target: Place, worker: &Worker) -> Result<()> {
        let (patches, [near, far]) = ([source.0, target.0], [&self.boxes[source.0], &self.boxes[target.0]]);
        let (from, to) = (near.point(source.1 as u64), far.point(target.1 as u64));
        let told_by = if self.is_sampled {
            pair_axes(&from, &to, near, far)
        } else {
            std::array::from_fn(|axis| (axis, axis > 0))
        };
        let known = self.kinds.iter().position(|kind| kind.patches == patches && kind.told_by == told_by);
        let kind = known.unwrap_or(self.kinds.len());
        self.kinds.extend(known.is_none().then(|| MoveKind { patches, told_by, links: Default::default() }));
        for (axis, &(other, is_copy)) in told_by.iter().enumerate() {
            if is_copy || self.is_sampled && !self.seen.insert((kind, axis, from[axis], to[other])) {
                continue;
            }
            let Links { heads, nodes } = &mut self.kinds[kind].links[axis];
            if heads.is_empty() {
                *heads = zeroed(far.extent[other], worker.budget)?;
            }
            let head = &mut heads[(to[other] - far.origin[other]) as usize];
            nodes.push(((from[axis] - near.origin[axis]) as u32, *head));
            *head = nodes.len() as u32;
            // A sample's link takes room in `seen` too.
            self.links += if self.is_sampled { 8 } else { 1 };
        }
        Ok(())
    }

    pub fn each(&self, (which, cell): Place, found: &mut impl FnMut(Place)) {
        let point = self.boxes[which].point(cell as u64);
        for kind in self.kinds.iter().filter(|kind| kind.patches[1] == which) {
            self.each_from_axis(kind, &point, (0, 0), found);
        }
    }

    /// `index` is that of the source along the axes before.
    fn each_from_axis(
        &self,
        kind: &MoveKind,
        to: &Point,
        (mut axis, mut index): (usize, u64),
        found: &mut impl FnMut(Place),
    ) {
        let [near, far] = kind.patches.map(|which| &self.boxes[which]);
        while let Some(&(other, true)) = kind.told_by.get(axis) {
            let offset = (to[other] - near.origin[axis]) as u64;
            if offset >= near.extent[axis] {
                return;
            }
            (index, axis) = (index * near.extent[axis] + offset, axis + 1);
        }
        let Some(&(other, _)) = kind.told_by.get(axis) else { return found((kind.patches[0], index as usize)) };
        let Links { heads, nodes } = &kind.links[axis];
        let mut node = heads.get((to[other] - far.origin[other]) as usize).copied().unwrap_or(0);
        while let Some(&(offset, next)) = nodes.get((node as usize).wrapping_sub(1)) {
            self.each_from_axis(kind, to, (axis + 1, index * near.extent[axis] + u64::from(offset)), found);
            node = next;
        }
    }
}

#[inline]
fn place_of(part: PartKey, patches: &[Patch], worker: &Worker) -> Option<Place> {
    let which = patches.iter().position(|patch| patch.instance == { part.instance })?;
    let point = worker.rules.key_space(part.instance).point(part.key)?;
    Some((which, patches[which].bounds.index(&point, MOST_AXES)?))
}

/// Pairs equal coordinates on the same axis, then those on different ones, and then the rest in order.
fn pair_axes(from: &Point, to: &Point, near: &DenseBox, far: &DenseBox) -> [(usize, bool); MOST_AXES] {
    let mut told_by: [_; MOST_AXES] = std::array::from_fn(|axis| (from[axis] == to[axis]).then_some((axis, true)));
    for is_copy in [true, false] {
        for axis in 0..MOST_AXES {
            let is_free = |other: usize| told_by.iter().flatten().all(|told| told.0 != other);
            let is_equal = |other: usize| from[axis] == to[other] && near.extent[axis].min(far.extent[other]) > 1;
            let other = (0..MOST_AXES).find(|&other| is_free(other) && (!is_copy || is_equal(other)));
            told_by[axis] = told_by[axis].or(other.map(|other| (other, is_copy)));
        }
    }
    told_by.map(Option::unwrap_or_default)
}
