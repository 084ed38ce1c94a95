//! How a store gets arrays where keys have no coordinates: for the aligned blocks of them that are dense.

use super::Store;
use crate::budget::{Budget, index_of, zeroed};
use crate::diagnostic::Result;
use crate::game::hashed::Hashed;
use crate::game::key::KeySpace;

/// Each costs every key in the hash table a comparison.
pub const MOST_SPARE_BLOCKS: usize = 6;

/// All the memory for a change, which can then no longer fail.
struct Plan<T> {
    block: Block<T>,
    /// For the keys that stay hashed.
    rest: Hashed<T>,
    /// The corner of a block that is one too many.
    evicted: Option<u64>,
}

pub struct Block<T> {
    pub corner: u64,
    pub cells: Vec<T>,
    pub count: u64,
}

impl<T> Block<T> {
    #[inline(always)]
    pub fn get(&self, key: u64) -> Option<&T> {
        self.cells.get(index_of(key.wrapping_sub(self.corner)))
    }
}

impl<T: Copy + Default + PartialEq> Store<T> {
    pub(super) fn take_array(&mut self) -> Block<T> {
        let elsewhere = self.hashed.len() as u64 + self.spare.iter().map(|block| block.count).sum::<u64>();
        Block {
            corner: self.corner,
            cells: std::mem::take(&mut self.cells),
            count: self.count.saturating_sub(elsewhere),
        }
    }

    pub(super) fn set_array(&mut self, Block { corner, cells, .. }: Block<T>) {
        (self.cells, self.corner, self.bounds.origin[0]) = (cells, corner, corner as i64);
    }

    /// Where keys have no coordinates, makes the array the largest dense block of keys around this one. The
    /// packed keys of a small board fill such a block.
    pub(super) fn take_block(&mut self, key: u64, budget: &Budget) -> Result<bool> {
        if self.space != KeySpace::Scattered || self.hashed.len() < 1 << 10 {
            return Ok(false);
        }
        let array = self.take_array();
        let taken = self.dense_block(key, &array, budget);
        let Ok(Some(Plan { mut block, mut rest, evicted })) = taken else {
            self.set_array(array);
            return taken.map(|_| false);
        };
        let (mut others, is_set) = (std::mem::take(&mut self.spare), |entry: &(u64, T)| entry.1 != T::default());
        others.extend(Some(array).filter(|array| !array.cells.is_empty()));
        for other in others {
            if block.get(other.corner).is_some() {
                block.cells[(other.corner - block.corner) as usize..][..other.cells.len()]
                    .copy_from_slice(&other.cells);
            } else if Some(other.corner) == evicted {
                (other.corner..).zip(other.cells).filter(is_set).for_each(|(key, cell)| rest.insert(key, cell));
            } else {
                self.spare.push(other);
            }
        }
        for (key, cell) in self.hashed.entries() {
            match block.cells.get_mut(index_of(key.wrapping_sub(block.corner))) {
                Some(place) => *place = cell,
                None => rest.insert(key, cell),
            }
        }
        self.hashed = rest;
        self.set_array(block);
        Ok(true)
    }

    fn dense_block(&self, key: u64, array: &Block<T>, budget: &Budget) -> Result<Option<Plan<T>>> {
        let blocks = || self.spare.iter().chain([array]).filter(|block| !block.cells.is_empty());
        // By the number of low bits in which a key differs from this one.
        let (mut hashed, bits_to) = ([0; 65], |other: u64| 64 - (key ^ other).leading_zeros() as usize);
        self.hashed.entries().for_each(|(other, _)| hashed[bits_to(other)] += 1);
        (1..hashed.len()).for_each(|bits| hashed[bits] += hashed[bits - 1]);
        let within = |bits| blocks().filter(move |block| bits_to(block.corner) <= bits).map(|block| block.count);
        // It is no larger than the hash table would be once it has grown.
        let sparsest = 4 * (8 / size_of::<T>() as u64 + 1);
        let is_dense = |&bits: &usize| (hashed[bits] + within(bits).sum::<u64>()) * sparsest >= 1 << bits;
        let is_worth_it = |&bits: &usize| within(bits).count() > 0 || 4 * hashed[bits] >= hashed[64];
        let Some(bits) = (10..40).rfind(is_dense).filter(is_worth_it) else { return Ok(None) };
        let apart = || blocks().filter(|block| bits_to(block.corner) > bits);
        let evicted = apart().min_by_key(|block| block.count).filter(|_| apart().count() > MOST_SPARE_BLOCKS);
        let moved = evicted.map_or(0, |block| block.cells.iter().filter(|&&cell| cell != T::default()).count());
        let rest = Hashed::with_room((hashed[64] - hashed[bits]) as usize + moved, budget)?;
        let block = Block { corner: key >> bits << bits, cells: zeroed(1 << bits, budget)?, count: 0 };
        Ok(Some(Plan { block, rest, evicted: evicted.map(|block| block.corner) }))
    }
}
