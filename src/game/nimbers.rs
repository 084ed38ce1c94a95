//! The Grundy values of parts, in the form that native code reads and writes.

use std::ops::Range;

use super::dense_box::DenseBox;
use super::key::{InstanceId, PartKey};
use super::marks::Marks;
use super::moves::Moves;
use super::nimber::Nimber;
use super::options::Entry;
use super::patch::{Pass, Patch, Relaxed};
use super::store::Store;
use super::verdict::Verdict;
use crate::budget::Budget;
use crate::diagnostic::Result;

/// While the values of an instance are below this, each takes a byte, and a set of them fits in the bits of a word.
const SMALL_VALUES: u32 = 64;

/// A value, or none. It holds the complement of the value, so that the top bit says which and zero is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct ValueCell(u32);

impl ValueCell {
    /// The value is a mex of options that were listed, which keeps it far below the top bit.
    #[inline(always)]
    pub fn new(value: Nimber) -> ValueCell {
        ValueCell(!i32::try_from(value.0).expect("no list has 2**31 options").cast_unsigned())
    }

    #[inline(always)]
    pub fn small(self) -> Option<u32> {
        (self.0.cast_signed() < 0).then_some(!self.0)
    }

    #[inline(always)]
    pub fn nimber(self) -> Option<Nimber> {
        self.small().map(|value| Nimber(value.into()))
    }
}

/// The values of one instance. Native code shifts and indexes by them unchecked, so they are only written here.
pub enum ValueStore {
    /// Each cell is the low byte of a [`ValueCell`].
    Narrow(Store<i8>),
    /// With a power of two above all the values.
    Wide(Store<ValueCell>, u32),
}

#[derive(Default)]
pub struct Nimbers(Vec<Option<Box<ValueStore>>>);

pub enum SweptCells<'a> {
    Narrow(&'a mut [i8]),
    Wide(&'a mut [ValueCell]),
}

/// The array of one instance's values, lent to native code. Only [`Nimbers::sweep`] makes one.
pub struct Sweep<'a> {
    pub bounds: &'a DenseBox,
    pub cells: SweptCells<'a>,
    /// Scratch for the mex: no entry is above `stamp`.
    pub marks: &'a mut [u32],
    pub stamp: &'a mut u32,
    /// A power of two, below `marks.len()` and above every value in `cells`. No value as large may be written.
    pub value_limit: u32,
    _sealed: (),
}

/// Rules that solve positions in place, with the look-ups and the mex inside their own loops.
pub trait Sweeps: Moves {
    /// Gives the number of cells that it filled. It stops at the first position with an option that has no value in the
    /// array, and may always do nothing.
    fn sweep(&mut self, first: PartKey, length: u64, sweep: Sweep) -> Result<u64>;

    /// The same for outcomes. Each position stops at its first lost option.
    fn sweep_outcomes(&mut self, first: PartKey, length: u64, bounds: &DenseBox, cells: &mut [Verdict]) -> Result<u64>;

    /// The same for one more than the remoteness.
    fn sweep_remoteness(&mut self, first: PartKey, length: u64, bounds: &DenseBox, cells: &mut [u32]) -> Result<u64>;

    /// Looks again at some runs of cells, each in one row of a patch, where it can. It pays for them.
    fn relax(&mut self, patches: &[Patch], which: usize, runs: &[Range<usize>], pass: Pass) -> Result<Option<Relaxed>>;
}

impl From<i8> for ValueCell {
    #[inline(always)]
    fn from(byte: i8) -> ValueCell {
        ValueCell(i32::from(byte).cast_unsigned())
    }
}

macro_rules! either {
    ($values:expr, $store:ident => $result:expr) => {
        match $values {
            ValueStore::Narrow($store) => $result,
            ValueStore::Wide($store, _) => $result,
        }
    };
}

#[allow(clippy::useless_conversion, reason = "one arm of `either!` needs none")]
impl ValueStore {
    #[inline(always)]
    fn get(&self, key: u64) -> ValueCell {
        either!(self, store => store.get(key).into())
    }

    /// A key's value, if it is in the array.
    #[inline(always)]
    pub fn in_array(&self, key: u64) -> Option<u32> {
        either!(self, store => ValueCell::from(store.in_array(key)?).small())
    }

    /// The array, if each of its cells has `1 << shift` bytes.
    pub fn array(&self, shift: u32) -> Option<(DenseBox, usize)> {
        (shift == if let ValueStore::Narrow(_) = self { 0 } else { 2 }).then(|| either!(self, store => store.array()))
    }

    #[cold]
    fn make_room_for(&mut self, value: u32, budget: &Budget) -> Result<()> {
        let bound = (value + 1).next_power_of_two();
        match self {
            ValueStore::Narrow(store) => *self = ValueStore::Wide(store.converted(budget)?, bound),
            ValueStore::Wide(_, old) => *old = bound,
        }
        Ok(())
    }

    #[inline(always)]
    fn bound(&self) -> u32 {
        if let ValueStore::Wide(_, bound) = self { *bound } else { SMALL_VALUES }
    }
}

#[allow(clippy::useless_conversion, reason = "one arm of `either!` needs none")]
impl Nimbers {
    #[inline(always)]
    pub fn store(&self, instance: InstanceId) -> Option<&ValueStore> {
        self.0.get(instance.index())?.as_deref()
    }

    #[inline(always)]
    fn of(&mut self, instance: InstanceId, rules: &dyn Moves) -> &mut ValueStore {
        if self.0.len() <= instance.index() {
            self.0.resize_with(instance.index() + 1, || None);
        }
        self.0[instance.index()]
            .get_or_insert_with(|| Box::new(ValueStore::Narrow(Store::new(rules.key_space(instance)))))
    }

    #[inline(always)]
    pub fn get(&self, part: PartKey) -> Option<Nimber> {
        self.store(part.instance)?.get(part.key).nimber()
    }

    #[inline(always)]
    pub fn prefetch(&self, part: PartKey) {
        self.store(part.instance).into_iter().for_each(|values| either!(values, store => store.prefetch(part.key)));
    }

    #[inline(always)]
    pub fn set(&mut self, part: PartKey, value: Nimber, rules: &dyn Moves, budget: &Budget) -> Result<()> {
        let (cell, values) = (ValueCell::new(value), self.of(part.instance, rules));
        if !cell.0 >= values.bound() {
            values.make_room_for(!cell.0, budget)?;
        }
        match values {
            ValueStore::Narrow(store) => store.set(part.key, cell.0 as i8, budget),
            ValueStore::Wide(store, _) => store.set(part.key, cell, budget),
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = (PartKey, Nimber)> {
        let stores = (0..).zip(&self.0).filter_map(|(index, store)| Some((InstanceId(index), store.as_deref()?)));
        stores.flat_map(|(instance, values)| -> Box<dyn Iterator<Item = _>> {
            either!(values, store => Box::new(store.entries().filter_map(move |(key, cell)| {
                Some((PartKey { key, instance }, ValueCell::from(cell).nimber()?))
            })))
        })
    }

    /// About how many values an instance has.
    #[inline]
    pub fn count(&self, instance: InstanceId) -> u64 {
        self.store(instance).map_or(0, |values| either!(values, store => store.count()))
    }

    /// Adds the values in the array from a part's on, up to the first that is missing or the end of its row.
    pub fn run(&self, part: PartKey, most: usize, run: &mut Vec<u32>) {
        let Some(values) = self.store(part.instance) else { return };
        either!(values, store => {
            let row = store.row(part.key);
            let row = &row[..most.min(row.len())];
            // Whole chunks are tested without a branch for each cell.
            let is_known = |cell| ValueCell::from(cell).small().is_some();
            let whole = 32 * row.chunks_exact(32).take_while(|chunk| chunk.iter().fold(true, |all, &it| all & is_known(it))).count();
            let known = whole + row[whole..].iter().take_while(|&&cell| is_known(cell)).count();
            run.extend(row[..known].iter().map(|&cell| !ValueCell::from(cell).0));
        })
    }

    /// Replaces `cells` with those of some entries.
    #[inline]
    pub fn get_many(&self, entries: &[Entry], cells: &mut Vec<ValueCell>) {
        cells.clear();
        for run in entries.chunk_by(|a, b| { a.part.instance } == { b.part.instance }) {
            match self.store(run[0].part.instance) {
                Some(values) => either!(values, store => store.look_up(run, |_, cell| cells.push(cell.into()))),
                None => cells.resize(cells.len() + run.len(), ValueCell::default()),
            }
        }
    }

    /// The store that has all these options, if each is one part of the same instance.
    #[inline]
    pub fn store_of(&self, options: &[Entry]) -> Option<&ValueStore> {
        let instance = options.first()?.part.instance;
        let misfits = options.iter().fold(0, |all, entry| all | entry.joined | entry.part.instance.0 ^ instance.0);
        self.store(instance).filter(|_| misfits == 0)
    }

    /// Lets the rules solve up to `length` positions from `first` on, and returns how many they did.
    #[inline]
    pub fn sweep(
        &mut self,
        (first, length): (PartKey, u64),
        marks: &mut Marks,
        rules: &mut dyn Sweeps,
        budget: &Budget,
    ) -> Result<u64> {
        let values = self.of(first.instance, rules);
        if !either!(values, store => store.has_axes() && store.make_dense(first.key, budget)?) {
            return Ok(0);
        }
        let value_limit = values.bound();
        marks.start(value_limit as usize);
        let (bounds, cells) = match values {
            ValueStore::Narrow(store) => {
                let (bounds, cells) = store.dense();
                (bounds, SweptCells::Narrow(cells))
            }
            ValueStore::Wide(store, _) => {
                let (bounds, cells) = store.dense();
                (bounds, SweptCells::Wide(cells))
            }
        };
        let Marks { marks, stamp } = marks;
        let solved = rules.sweep(first, length, Sweep { bounds, cells, marks, stamp, value_limit, _sealed: () })?;
        either!(values, store => store.count_filled(solved));
        Ok(solved)
    }
}
