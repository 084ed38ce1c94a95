//! How the array of a store grows where keys have coordinates: as a box around those seen.

use super::Store;
use crate::budget::{Budget, extend_zeroed, zeroed};
use crate::diagnostic::Result;
use crate::game::dense_box::DenseBox;
use crate::game::key::{KeySpace, MOST_AXES};

/// The array may have this many cells for each key in the store.
const SPARSEST: u64 = 16;
const SMALL_ARRAY: usize = 1 << 16;

type Point = [i64; MOST_AXES];

impl<T: Copy + Default + PartialEq> Store<T> {
    /// Grows the array to hold a box that is about to be filled, if that keeps it dense.
    pub fn hold(&mut self, bounds: &DenseBox, budget: &Budget) -> Result<()> {
        let corners = (bounds.origin, std::array::from_fn(|axis| bounds.last(axis)));
        if self.space.key(&corners.1).and_then(|key| self.index(key)).is_none()
            || self.bounds.index(&corners.0, MOST_AXES).is_none()
        {
            let covered = self.cover(Some(corners), bounds.volume() / 4, budget);
            self.next_attempt = 0;
            covered?;
        }
        Ok(())
    }

    /// Grows the array to hold all the hashed keys and one more, if that keeps it dense. It says whether it did.
    pub(super) fn cover_hashed(&mut self, key: u64, budget: &Budget) -> Result<bool> {
        let keys = self.hashed.entries().map(|(key, _)| key).chain([key]);
        self.cover(corners(keys.map_while(|key| self.space.point(key))), 0, budget)
    }

    /// The box that also holds these corners. Each side that moves gets slack, so that copying is amortised.
    fn widened(&self, (low, high): (Point, Point)) -> Option<DenseBox> {
        let (least, most) = match self.space {
            KeySpace::Grid(grid) => (-grid.bias(), (1 << grid.bits()) - grid.bias() - 1),
            _ => (i64::MIN / 4, i64::MAX / 4),
        };
        let mut wider = DenseBox { origin: [0; _], extent: [1; _] };
        for axis in 0..self.space.axes() {
            if low[axis] < least || high[axis] > most {
                return None;
            }
            let (origin, extent) = (self.bounds.origin[axis], self.bounds.extent[axis] as i64);
            let (mut first, mut last) =
                if self.cells.is_empty() { (low[axis], high[axis]) } else { (origin, origin + extent - 1) };
            if low[axis] < first {
                first = low[axis].min(first - extent).max(if low[axis] >= 0 { 0 } else { least });
            }
            if high[axis] > last {
                // Slack on an inner axis is there for good, so it has little while copies are cheap. Coordinates that
                // are made of bits stop at a power of two.
                let share = if axis == 0 || self.cells.len() < SMALL_ARRAY { 8 } else { 2 };
                let round =
                    if axis == 0 { most } else { (high[axis].max(0) as u64 + 1).next_power_of_two() as i64 - 1 };
                last = high[axis].max((last + 2 + extent / share).min(round)).min(most);
            }
            (wider.origin[axis], wider.extent[axis]) = (first, (last - first + 1) as u64);
        }
        Some(wider)
    }

    /// The keys that are `coming` count towards the density as if they were there.
    pub(super) fn cover(&mut self, corners: Option<(Point, Point)>, coming: u64, budget: &Budget) -> Result<bool> {
        let Some(wider) = corners.and_then(|corners| self.widened(corners)) else { return Ok(false) };
        if wider.volume() > 256 + SPARSEST * (self.count + coming) {
            self.next_attempt = self.count + self.hashed.len() as u64 / 64;
            return Ok(false);
        }
        let (space, axes, old) = (self.space, self.space.axes(), self.bounds);
        let place = |key| wider.index(&space.point(key)?, axes);
        let outside = self.hashed.entries().filter(|&(key, _)| place(key).is_none()).count();
        let rest = self.hashed.filtered(outside, |key, _| place(key).is_none(), budget)?;
        if wider.origin == old.origin && wider.extent[1..] == old.extent[1..] {
            extend_zeroed(&mut self.cells, wider.volume(), budget)?;
        } else {
            let (mut cells, length) = (zeroed(wider.volume(), budget)?, old.extent[axes - 1].max(1));
            for (row, index) in self.cells.chunks(length as usize).zip(0..) {
                let start = wider.index(&old.point(index * length), axes).expect("the wider box holds the old one");
                cells[start..start + row.len()].copy_from_slice(row);
            }
            self.cells = cells;
        }
        for (key, cell) in std::mem::replace(&mut self.hashed, rest).entries() {
            place(key).into_iter().for_each(|index| self.cells[index] = cell);
        }
        (self.bounds, self.corner) = (wider, space.key(&wider.origin).expect("the box holds only points that pack"));
        Ok(true)
    }
}

fn corners(points: impl Iterator<Item = Point>) -> Option<(Point, Point)> {
    let each = |a: Point, b: Point, pick: fn(i64, i64) -> i64| std::array::from_fn(|axis| pick(a[axis], b[axis]));
    points.map(|point| (point, point)).reduce(|a, b| (each(a.0, b.0, i64::min), each(a.1, b.1, i64::max)))
}
