//! Subtraction from a fixed sequence, by a bit-parallel sieve for each value.
//!
//! The heaps of value v are those with no smaller value and no option of value v. For a block of heaps, the latter are
//! the OR of one shifted stretch of the bit map of v for each amount. It costs O(values × amounts × heaps / 256).

use smallvec::SmallVec;

use crate::budget::{Budget, extend_zeroed, zeroed};
use crate::diagnostic::Result;

const WORDS: usize = 16;
/// A stretch is loaded from a whole byte and then shifted, which spoils its last word.
const BLOCK: usize = 64 * (WORDS - 1);
/// Empty bits before heap 0 and after the last, so that no load needs a check.
const MARGIN: usize = 64 * (WORDS + 1);
/// With more values than this, listing the moves is quicker.
const MOST_VALUES: usize = 1200;
/// How many amounts are applied between two looks at whether a block is settled.
const GROUP: usize = 1024;
/// A sieve takes more threads from so many moves on, which is a second or two. They meet often, and waking one is slow.
const SHARED_WORK: u64 = if cfg!(test) { 1 << 12 } else { 1 << 32 };
/// All but one thread wait for part of a run at each end.
const RUNS_PER_THREAD: usize = 8;

type Block = [u64; WORDS];

pub struct Amounts {
    /// Each ascending, and of one remainder by 8, so that its stretches are shifted alike.
    groups: Vec<Vec<usize>>,
    /// The amounts that stay inside a block.
    near: Block,
}

#[derive(Default)]
pub struct BitMap {
    bytes: Vec<u8>,
    /// The least heap in it. No amount that leaves less matters.
    least: Option<usize>,
}

#[derive(Default)]
pub struct SequenceTable {
    pub values: Vec<u16>,
    /// The heaps of value 0. It may reach further than `values`.
    lost: BitMap,
    pub lost_known: usize,
}

impl Amounts {
    pub fn new(amounts: &[u64]) -> Amounts {
        let of_remainder = |chunk: &[u64], remainder| {
            chunk.iter().filter(|&&amount| amount % 8 == remainder).map(|&amount| amount as usize).collect()
        };
        let groups = amounts.chunks(GROUP).flat_map(|chunk| (0..8).map(|remainder| of_remainder(chunk, remainder)));
        let mut near = [0; WORDS];
        amounts
            .iter()
            .take_while(|&&amount| amount < BLOCK as u64)
            .for_each(|&amount| near[amount as usize / 64] |= 1 << (amount % 64));
        Amounts { groups: groups.filter(|group: &Vec<usize>| !group.is_empty()).collect(), near }
    }
}

impl BitMap {
    fn hold(&mut self, heaps: usize, budget: &Budget) -> Result<()> {
        let bytes = (heaps + 2 * MARGIN) / 8 + 1;
        if self.bytes.len() < bytes { extend_zeroed(&mut self.bytes, bytes as u64, budget) } else { Ok(()) }
    }

    /// Heaps are added in ascending order.
    #[inline]
    fn set(&mut self, heap: usize) {
        self.least.get_or_insert(heap);
        self.bytes[(heap + MARGIN) / 8] |= 1 << (heap % 8);
    }

    #[inline]
    fn get(&self, heap: usize) -> bool {
        self.bytes[(heap + MARGIN) / 8] >> (heap % 8) & 1 == 1
    }
}

impl SequenceTable {
    #[inline]
    pub fn is_lost(&self, heap: usize) -> Option<bool> {
        (heap < self.lost_known).then(|| self.lost.get(heap))
    }

    pub fn extend_lost(&mut self, length: usize, amounts: &Amounts, budget: &Budget) -> Result<()> {
        self.lost.hold(length, budget)?;
        while self.lost_known < length {
            let start = self.lost_known / 64 * 64;
            let end = length.min(start + BLOCK);
            sieve_block(&mut self.lost, start, closed(start, self.lost_known..end), amounts, |_| {});
            self.lost_known = end;
            budget.check()?;
        }
        Ok(())
    }

    /// Returns false, and changes nothing, if there are too many values for a sieve.
    pub fn extend_values(&mut self, length: usize, amounts: &Amounts, budget: &Budget) -> Result<bool> {
        let (known, (starts, by_value)) = (self.values.len(), self.by_value(budget)?);
        let is_long =
            (length - known) as u64 * amounts.groups.iter().map(|it| it.len() as u64).sum::<u64>() > SHARED_WORK;
        let count = if is_long { budget.threads() } else { 1 };
        let (threads, mut maps) = (budget.take_threads(count), Vec::from_iter((0..count).map(|_| BitMap::default())));
        maps.iter_mut().try_for_each(|map| map.hold(length, budget))?;
        budget.reserve::<[u16; 2]>((length - known) as u64)?;
        let first = known / 64 * 64;
        let mut values = vec![0; length - first];
        let blocks = (first..).step_by(BLOCK).zip(values.chunks_mut(BLOCK));
        let mut open: Vec<_> = blocks.map(|(start, values)| (start, closed(start, known..length), values)).collect();
        for lowest in (0..MOST_VALUES).step_by(count) {
            let mut sieves: Vec<_> = (lowest..MOST_VALUES).zip(&mut maps).collect();
            for (value, map) in &mut sieves {
                map.bytes.fill(0);
                map.least = None;
                by_value[starts[*value]..starts[*value + 1]].iter().for_each(|&heap| map.set(heap as usize));
            }
            // Each thread sieves for one value, a run of blocks behind the thread with the value before.
            let size = open.len().div_ceil(RUNS_PER_THREAD * count).max(1);
            let mut runs: Vec<_> = open.chunks_mut(size).collect();
            for step in 1..runs.len() + sieves.len() {
                let reached = step.min(runs.len());
                let mut jobs: Vec<_> = runs[..reached].iter_mut().rev().zip(&mut sieves[step - reached..]).collect();
                threads.each(&mut jobs, |(run, (value, map))| {
                    for (index, (start, taken, values)) in run.iter_mut().enumerate() {
                        sieve_block(map, *start, *taken, amounts, |bit| {
                            taken[bit / 64] |= 1 << (bit % 64);
                            values[bit] = *value as u16;
                        });
                        if index % 64 == 63 && budget.check_clock().is_err() {
                            break;
                        }
                    }
                });
                budget.check()?;
            }
            open.retain(|(_, taken, _)| *taken != [u64::MAX; WORDS]);
            if open.is_empty() {
                self.values.extend_from_slice(&values[known - first..]);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The known heaps sorted by value, and where those of each value start.
    fn by_value(&self, budget: &Budget) -> Result<(Vec<usize>, Vec<u32>)> {
        let (mut starts, mut heaps) = (vec![0; MOST_VALUES + 1], zeroed(self.values.len() as u64, budget)?);
        self.values.iter().for_each(|&value| starts[value as usize] += 1);
        (1..starts.len()).for_each(|value| starts[value] += starts[value - 1]);
        for (heap, &value) in self.values.iter().enumerate().rev() {
            starts[value as usize] -= 1;
            heaps[starts[value as usize]] = heap as u32;
            if heap % (1 << 20) == 0 {
                budget.check()?;
            }
        }
        Ok((starts, heaps))
    }
}

/// The heaps of the block at `start` that are not among `wanted`.
fn closed(start: usize, wanted: std::ops::Range<usize>) -> Block {
    let below = |end: usize, word: usize| !u64::MAX.unbounded_shl(end.saturating_sub(start + 64 * word).min(64) as u32);
    std::array::from_fn(|word| below(wanted.start, word) | !below(wanted.end.min(start + BLOCK), word))
}

/// Adds to the map each heap of a block that isn't `ruled_out` and has no option in the map, and reports its place.
fn sieve_block(map: &mut BitMap, start: usize, mut ruled_out: Block, amounts: &Amounts, mut found: impl FnMut(usize)) {
    let reach = map.least.map_or(0, |least| start + BLOCK - least);
    for group in amounts.groups.iter().filter(|group| group[0] < reach) {
        let reaches = |&amount: &usize| amount < reach;
        let reaching = if group.last().is_some_and(reaches) { group } else { &group[..group.partition_point(reaches)] };
        let (stretches, bits) =
            (or_of_stretches(&map.bytes, MARGIN + start, reaching), (group[0].wrapping_neg() % 8) as u32);
        for word in 0..WORDS - 1 {
            ruled_out[word] |= stretches[word] >> bits | stretches[word + 1].unbounded_shl(64 - bits);
        }
        if ruled_out == [u64::MAX; WORDS] {
            return;
        }
    }
    // The heaps found so far rule out later ones, a word at a time and only where some are still open.
    let mut earlier = SmallVec::<[u16; 64]>::new();
    for (word, mut taken) in ruled_out.into_iter().enumerate().filter(|&(_, taken)| taken != u64::MAX) {
        for &place in &earlier {
            let gap = 64 * word - place as usize;
            let pair = u128::from(amounts.near[gap / 64]) | u128::from(amounts.near[gap / 64 + 1]) << 64;
            taken |= (pair >> (gap % 64)) as u64;
        }
        while taken != u64::MAX {
            let (bit, place) = (taken.trailing_ones(), 64 * word + taken.trailing_ones() as usize);
            map.set(start + place);
            found(place);
            earlier.push(place as u16);
            taken |= (amounts.near[0] | 1) << bit;
        }
    }
}

/// The OR of the blocks of bytes that hold the bits from `bit - amount` on.
fn or_of_stretches(bytes: &[u8], bit: usize, amounts: &[usize]) -> Block {
    #[inline(always)]
    fn portable(bytes: &[u8], bit: usize, amounts: &[usize]) -> Block {
        let mut all = [0; WORDS];
        for &amount in amounts {
            let (words, _) = bytes[(bit - amount) / 8..][..8 * WORDS].as_chunks::<8>();
            for word in 0..WORDS {
                all[word] |= u64::from_le_bytes(words[word]);
            }
        }
        all
    }
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn wide(bytes: &[u8], bit: usize, amounts: &[usize]) -> Block {
            portable(bytes, bit, amounts)
        }
        // SAFETY: the processor has AVX2.
        return unsafe { wide(bytes, bit, amounts) };
    }
    portable(bytes, bit, amounts)
}
