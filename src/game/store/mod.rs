//! A small cell for each key: in a flat array while the keys are dense, and hashed where they are not.
//!
//! Nothing is assumed of the keys. The array is a box that grows from those seen.

mod blocks;
mod boxes;

use self::blocks::Block;
use super::dense_box::DenseBox;
use super::hashed::{Hashed, OVERLAPPED, RESERVED_KEY};
use super::key::{Grid, INTERNED, KeySpace};
use super::options::Entry;
use crate::budget::{Budget, extend_zeroed, index_of, prefetch, with_room};
use crate::diagnostic::Result;

/// A cell that was never set holds `T::default()`.
pub struct Store<T> {
    space: KeySpace,
    bounds: DenseBox,
    /// The key of the box's origin.
    corner: u64,
    cells: Vec<T>,
    /// Where keys have no coordinates: arrays for other ranges of them. The one that is written to becomes the array.
    spare: Vec<Block<T>>,
    hashed: Hashed<T>,
    /// By serial number.
    interned: Vec<T>,
    count: u64,
    /// A key outside the array doesn't widen it until there are this many.
    next_attempt: u64,
}

impl<T: Copy + Default + PartialEq> Store<T> {
    pub fn new(space: KeySpace) -> Store<T> {
        let bounds = DenseBox { origin: [0; _], extent: [0, 1, 1, 1] };
        Store {
            space,
            bounds,
            corner: 0,
            cells: Vec::new(),
            spare: Vec::new(),
            hashed: Hashed::default(),
            interned: Vec::new(),
            count: 0,
            next_attempt: 0,
        }
    }

    #[inline(always)]
    fn index(&self, key: u64) -> Option<usize> {
        match self.space {
            KeySpace::Line | KeySpace::Scattered => {
                Some(index_of(key.wrapping_sub(self.bounds.origin[0] as u64))).filter(|&index| index < self.cells.len())
            }
            KeySpace::Grid(Grid { axes: 2 }) => self.index_in_grid::<2>(key),
            KeySpace::Grid(Grid { axes: 3 }) => self.index_in_grid::<3>(key),
            KeySpace::Grid(_) => self.index_in_grid::<4>(key),
        }
    }

    /// A field below the box's corner borrows from the next, and so comes out past its own extent.
    #[inline(always)]
    fn index_in_grid<const AXES: usize>(&self, key: u64) -> Option<usize> {
        let (bits, offsets, mut index) = (Grid { axes: AXES }.bits() as usize, key.wrapping_sub(self.corner), 0);
        for axis in 0..AXES {
            let offset = offsets >> (bits * (AXES - 1 - axis)) & if axis == 0 { u64::MAX } else { (1 << bits) - 1 };
            index = index * self.bounds.extent[axis] + Some(offset).filter(|&it| it < self.bounds.extent[axis])?;
        }
        Some(index as usize)
    }

    #[inline(always)]
    fn serial(&self, key: u64) -> Option<usize> {
        (key == RESERVED_KEY || key & INTERNED != 0 && self.space != KeySpace::Line)
            .then_some(index_of(key & !INTERNED))
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> T {
        self.in_array(key).unwrap_or_else(|| self.outside(key))
    }

    #[inline]
    fn outside(&self, key: u64) -> T {
        self.beside_array(key).unwrap_or_else(|| self.hashed.get(key))
    }

    /// The cell of a key that has a serial number or lies in a spare block.
    #[inline(always)]
    fn beside_array(&self, key: u64) -> Option<T> {
        match self.serial(key) {
            Some(serial) => Some(self.interned.get(serial).copied().unwrap_or_default()),
            None => self.spare.iter().find_map(|block| block.get(key).copied()),
        }
    }

    #[inline(always)]
    fn is_hashed(&self, key: u64) -> bool {
        self.index(key).is_none() && self.beside_array(key).is_none()
    }

    #[inline]
    fn unhashed(&self, key: u64) -> T {
        self.in_array(key).or_else(|| self.beside_array(key)).unwrap_or_default()
    }

    /// A key's cell, if it is in the array.
    #[inline(always)]
    pub fn in_array(&self, key: u64) -> Option<T> {
        self.cells.get(self.index(key)?).copied()
    }

    /// The cells of the array from a key's to the end of its row.
    pub fn row(&self, key: u64) -> &[T] {
        let Some(index) = self.index(key).filter(|_| self.space != KeySpace::Scattered) else { return &[] };
        let length = self.bounds.extent[self.space.axes() - 1] as usize;
        &self.cells[index..][..length - index % length]
    }

    pub fn has_axes(&self) -> bool {
        self.space != KeySpace::Scattered
    }

    /// Hands on the cell of each entry. All the loads of a batch are started before any is waited for.
    #[inline(always)]
    pub fn look_up(&self, entries: &[Entry], mut found: impl FnMut(&Entry, T)) {
        for batch in entries.chunks(OVERLAPPED) {
            if self.hashed.len() > 1 << 12 && self.is_hashed(batch[0].part.key) {
                let homes = self.hashed.fetch_many(batch.iter().map(|entry| entry.part.key));
                for (entry, home) in batch.iter().zip(homes) {
                    found(
                        entry,
                        self.hashed.get_from(home, entry.part.key).unwrap_or_else(|| self.unhashed(entry.part.key)),
                    );
                }
            } else if self.space.axes() <= 1 {
                let (cells, corner) = (&self.cells[..], self.corner);
                for entry in batch {
                    let cell = cells.get(index_of(entry.part.key.wrapping_sub(corner))).copied();
                    found(entry, cell.unwrap_or_else(|| self.outside(entry.part.key)));
                }
            } else {
                batch.iter().for_each(|entry| found(entry, self.get(entry.part.key)));
            }
        }
    }

    /// A copy with cells of another type.
    pub fn converted<U: Copy + Default + From<T>>(&self, budget: &Budget) -> Result<Store<U>> {
        let convert = |cells: &[T]| {
            with_room(cells.len(), budget).map(|mut wider: Vec<U>| {
                wider.extend(cells.iter().map(|&cell| U::from(cell)));
                wider
            })
        };
        let Store { space, bounds, corner, count, next_attempt, .. } = *self;
        let mut hashed = Hashed::with_room(self.hashed.len(), budget)?;
        self.hashed.entries().for_each(|(key, cell)| hashed.insert(key, cell.into()));
        let spare = |&Block { corner, ref cells, count }| Ok(Block { corner, cells: convert(cells)?, count });
        Ok(Store {
            space,
            bounds,
            corner,
            cells: convert(&self.cells)?,
            spare: self.spare.iter().map(spare).collect::<Result<_>>()?,
            hashed,
            interned: convert(&self.interned)?,
            count,
            next_attempt,
        })
    }

    /// Starts to load a key's cell, which will soon be wanted.
    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        match self.index(key) {
            Some(index) => prefetch(&self.cells, index),
            None => self.hashed.prefetch(key),
        }
    }

    /// Setting a key that has been set before never fails.
    #[inline(always)]
    pub fn set(&mut self, key: u64, cell: T, budget: &Budget) -> Result<()> {
        match self.index(key) {
            Some(index) => self.count += u64::from(std::mem::replace(&mut self.cells[index], cell) == T::default()),
            None => self.set_outside(key, cell, budget)?,
        }
        Ok(())
    }

    #[inline(never)]
    fn set_outside(&mut self, key: u64, cell: T, budget: &Budget) -> Result<()> {
        if let Some(serial) = self.serial(key) {
            if self.interned.len() <= serial {
                extend_zeroed(&mut self.interned, serial as u64 + 1, budget)?;
            }
            self.interned[serial] = cell;
            return Ok(());
        } else if let Some(place) = self.spare.iter().position(|block| block.get(key).is_some()) {
            let array = self.take_array();
            let block = std::mem::replace(&mut self.spare[place], array);
            self.set_array(block);
            return self.set(key, cell, budget);
        }
        if self.hashed.update(key, cell) {
            return Ok(());
        }
        if self.hashed.is_full() && !self.cover_hashed(key, budget)? && !self.take_block(key, budget)? {
            self.hashed.grow(budget)?;
        }
        if self.make_dense(key, budget)? {
            return self.set(key, cell, budget);
        }
        if self.hashed.is_full() {
            self.hashed.grow(budget)?;
        }
        self.hashed.insert(key, cell);
        self.count += 1;
        Ok(())
    }

    /// Grows the array to hold `key` if that keeps it dense, and says whether it holds it.
    #[inline]
    pub fn make_dense(&mut self, key: u64, budget: &Budget) -> Result<bool> {
        if self.index(key).is_some() {
            return Ok(true);
        }
        Ok(self.count >= self.next_attempt
            && self.cover(self.space.point(key).map(|point| (point, point)), 0, budget)?)
    }

    /// Sets the keys from `first` on, but for those whose cell is the default.
    #[inline]
    pub fn set_run(&mut self, first: u64, cells: impl ExactSizeIterator<Item = T>, budget: &Budget) -> Result<()> {
        let Some(start) = self.index(first).filter(|_| self.row(first).len() >= cells.len()) else {
            let mut cells = (first..).zip(cells).filter(|entry| entry.1 != T::default());
            return cells.try_for_each(|(key, cell)| self.set(key, cell, budget));
        };
        let mut new = 0;
        for (old, cell) in self.cells[start..].iter_mut().zip(cells) {
            new += u64::from((*old == T::default()) & (cell != T::default()));
            *old = std::hint::select_unpredictable(cell == T::default(), *old, cell);
        }
        self.count += new;
        Ok(())
    }

    /// The array, for native code that fills cells and then reports how many to [`Store::count_filled`].
    pub fn dense(&mut self) -> (&DenseBox, &mut [T]) {
        (&self.bounds, &mut self.cells)
    }

    /// The bounds of the array, and its address. Both hold until a key is next set.
    pub fn array(&self) -> (DenseBox, usize) {
        (self.bounds, self.cells.as_ptr() as usize)
    }

    pub fn count_filled(&mut self, filled: u64) {
        self.count += filled;
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (u64, T)> {
        let dense = self.cells.iter().enumerate().filter_map(|(index, &cell)| {
            let key = if self.space == KeySpace::Scattered {
                Some(self.corner + index as u64)
            } else {
                self.space.key(&self.bounds.point(index as u64))
            };
            Some((key?, cell))
        });
        dense
            .chain(self.spare.iter().flat_map(|block| (block.corner..).zip(block.cells.iter().copied())))
            .chain(self.hashed.entries())
            .chain((INTERNED..).zip(self.interned.iter().copied()))
            .filter(|entry| entry.1 != T::default())
    }

    /// Unsets the cells that aren't kept.
    pub(super) fn retain(&mut self, keep: impl Fn(T) -> bool, budget: &Budget) -> Result<()> {
        let kept = self.hashed.entries().filter(|entry| keep(entry.1)).count();
        self.hashed = self.hashed.filtered(kept, |_, cell| keep(cell), budget)?;
        self.cells.iter_mut().chain(&mut self.interned).filter(|cell| !keep(**cell)).for_each(|it| *it = T::default());
        let count = |cells: &[T]| cells.iter().filter(|&&cell| cell != T::default()).count() as u64;
        self.count = kept as u64 + count(&self.cells);
        for block in &mut self.spare {
            block.cells.iter_mut().filter(|cell| !keep(**cell)).for_each(|cell| *cell = T::default());
            block.count = count(&block.cells);
            self.count += block.count;
        }
        Ok(())
    }

    /// About how many keys have been set.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// About how many of them are outside the array.
    pub fn scattered(&self) -> u64 {
        (self.hashed.len() + self.interned.len()) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_store_is_a_map_however_its_keys_lie() {
        let (mut random, budget) = (fastrand::Rng::with_seed(3), Budget::default());
        for round in 0..200 {
            let space = [
                KeySpace::Line,
                KeySpace::Grid(Grid { axes: 2 }),
                KeySpace::Grid(Grid { axes: 3 }),
                KeySpace::Grid(Grid { axes: 4 }),
                KeySpace::Scattered,
            ][round % 5];
            let (mut store, mut map, spread) =
                (Store::<u32>::new(space), std::collections::HashMap::new(), 1 << random.u32(1..12));
            for value in 1..2000 {
                let key = match random.u32(0..200) {
                    0 if round % 3 == 0 => INTERNED | random.u64(0..50),
                    1 if round % 4 == 0 => random.u64(..) >> 2,
                    _ => space.key(&[(); 4].map(|()| random.i64(-spread / 4..spread))).unwrap_or(random.u64(0..5000)),
                };
                assert_eq!(store.get(key), map.insert(key, value).unwrap_or(0));
                store.set(key, value, &budget).unwrap();
            }
            assert!(map.iter().all(|(&key, &value)| store.get(key) == value));
        }
    }

    #[test]
    fn many_dense_ranges_of_scattered_keys_are_all_kept() {
        let (mut random, budget) = (fastrand::Rng::with_seed(5), Budget::default());
        let (mut store, mut map) = (Store::<u32>::new(KeySpace::Scattered), std::collections::BTreeMap::new());
        for range in 0..24 {
            for value in 1..6000 {
                let range = if random.u32(0..20) == 0 { random.u64(0..=range) } else { range };
                let key = (range % 3) << 50 | range << if range % 2 == 0 { 13 } else { 30 } | random.u64(0..1 << 13);
                assert_eq!(store.get(key), map.insert(key, value).unwrap_or(0));
                store.set(key, value, &budget).unwrap();
            }
        }
        assert_eq!((store.spare.len(), store.count()), (blocks::MOST_SPARE_BLOCKS, map.len() as u64));
        assert_eq!(store.entries().collect::<std::collections::BTreeMap<_, _>>(), map);
    }
}
