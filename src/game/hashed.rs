//! An open-addressing table from keys to small cells, one cache line a look-up.

use crate::budget::{Budget, prefetch, zeroed};
use crate::diagnostic::Result;

/// Flipping this bit makes an empty slot all zeros, so the one key that can't be stored is this bit alone.
pub const RESERVED_KEY: u64 = 1 << 63;
/// How many look-ups are started at once.
pub const OVERLAPPED: usize = 32;

#[derive(Clone, Copy, Default)]
#[repr(C, packed(1))]
struct Slot<T> {
    flipped_key: u64,
    cell: T,
}

#[derive(Default)]
pub struct Hashed<T> {
    slots: Vec<Slot<T>>,
    used: usize,
}

impl<T: Copy + Default> Hashed<T> {
    #[inline(always)]
    fn home(&self, key: u64) -> usize {
        let mixed = key.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let mixed = (mixed ^ mixed >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93);
        ((u128::from(mixed) * self.slots.len() as u128) >> 64) as usize
    }

    /// The slot that holds `key`, or the empty one where it belongs.
    #[inline(always)]
    fn find(&self, key: u64) -> usize {
        self.find_from(self.home(key), key)
    }

    #[inline(always)]
    fn find_from(&self, mut index: usize, key: u64) -> usize {
        while self.slots[index].flipped_key != key ^ RESERVED_KEY && self.slots[index].flipped_key != 0 {
            index = if index + 1 == self.slots.len() { 0 } else { index + 1 };
        }
        index
    }

    #[inline(always)]
    pub fn get(&self, key: u64) -> T {
        if self.used == 0 { T::default() } else { self.slots[self.find(key)].cell }
    }

    /// Starts to load the slots of up to [`OVERLAPPED`] keys, and gives where each one's search begins.
    #[inline(always)]
    pub fn fetch_many(&self, keys: impl Iterator<Item = u64>) -> [usize; OVERLAPPED] {
        let mut homes = [0; OVERLAPPED];
        for (home, key) in homes.iter_mut().zip(keys) {
            *home = self.home(key);
            self.fetch(*home);
        }
        homes
    }

    #[inline(always)]
    pub fn get_from(&self, home: usize, key: u64) -> Option<T> {
        let slot = self.slots[self.find_from(home, key)];
        (slot.flipped_key != 0).then_some(slot.cell)
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        self.fetch(self.home(key));
    }

    /// A slot may straddle two cache lines, and a look-up may go on to the next slot.
    #[inline(always)]
    fn fetch(&self, home: usize) {
        prefetch(&self.slots, home);
        prefetch(&self.slots, home + 2);
    }

    pub fn len(&self) -> usize {
        self.used
    }

    /// Whether [`Hashed::grow`] must come before a new key.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.used * 2 >= self.slots.len()
    }

    /// Changes the cell of a key that is there, and says whether it was.
    #[inline]
    pub fn update(&mut self, key: u64, cell: T) -> bool {
        let Some(index) = (self.used > 0).then(|| self.find(key)).filter(|&index| self.slots[index].flipped_key != 0)
        else {
            return false;
        };
        self.slots[index].cell = cell;
        true
    }

    /// Adds a key that isn't there to a table that isn't full.
    #[inline]
    pub fn insert(&mut self, key: u64, cell: T) {
        let index = self.find(key);
        self.slots[index] = Slot { flipped_key: key ^ RESERVED_KEY, cell };
        self.used += 1;
    }

    pub fn entries(&self) -> impl Iterator<Item = (u64, T)> {
        self.slots.iter().filter(|slot| slot.flipped_key != 0).map(|slot| (slot.flipped_key ^ RESERVED_KEY, slot.cell))
    }

    pub fn grow(&mut self, budget: &Budget) -> Result<()> {
        *self = self.filtered(self.used, |_, _| true, budget)?;
        Ok(())
    }

    /// It has room for twice so many entries.
    pub fn with_room(count: usize, budget: &Budget) -> Result<Hashed<T>> {
        Ok(Hashed { slots: zeroed(count as u64 * 4 + 8, budget)?, used: 0 })
    }

    /// A table of the `count` entries that `keep` accepts, with room for as many again.
    pub fn filtered(&self, count: usize, keep: impl Fn(u64, T) -> bool, budget: &Budget) -> Result<Hashed<T>> {
        let mut table = Hashed::with_room(count, budget)?;
        for (index, (key, cell)) in self.entries().filter(|&(key, cell)| keep(key, cell)).enumerate() {
            table.insert(key, cell);
            if index % (1 << 20) == 0 {
                budget.check()?;
            }
        }
        Ok(table)
    }
}
