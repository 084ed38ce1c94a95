//! Gives a serial number to each sequence of integers that doesn't pack, on one thread or on several at once.

use std::hash::BuildHasher;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foldhash::HashMap;
use hashbrown::HashTable;

use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::game::INTERNED;

const SHARDS_PER_THREAD: usize = 16;
/// What a sequence takes besides its bytes, with its cell in a store.
const OVERHEAD: u64 = 28;

/// Where the bytes of a sequence are.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, packed(4))]
struct Span {
    start: u64,
    /// Twice their number, and one more while the key is on loan.
    length: u32,
}

/// Sequences that don't pack, stored end to end at seven bits a byte.
#[derive(Debug, Default)]
pub struct Interner {
    bytes: Vec<u8>,
    spans: Vec<Span>,
    table: HashTable<u32>,
    /// The serial numbers that were taken back.
    free: Vec<u32>,
    /// While it is set, a new key is only on loan. While it isn't, any key that is asked for is given for good.
    pub is_lending: bool,
    pub bytes_on_loan: u64,
    /// In a fork during a shift: the source of its numbers, and where it has the bytes of the new ones.
    joined: Option<(Arc<Shared>, HashMap<u32, Span>)>,
}

/// An interner during a shift. What it had is only read, and new sequences wait in shards that have a lock each.
#[derive(Debug)]
pub struct Shared {
    known: Interner,
    threads: usize,
    shards: OnceLock<Vec<Mutex<Shard>>>,
    /// How many new numbers are taken.
    taken: AtomicUsize,
}

#[derive(Debug, Default)]
#[repr(align(128))]
struct Shard {
    bytes: Vec<u8>,
    table: HashTable<(Span, u32)>,
    /// Keys that were on loan, and have been given for good.
    given: Vec<u32>,
}

impl Span {
    fn new(start: usize, length: usize, is_on_loan: bool) -> Span {
        Span { start: start as u64, length: 2 * length as u32 + u32::from(is_on_loan) }
    }

    fn of(self, bytes: &[u8]) -> &[u8] {
        &bytes[self.start as usize..][..self.length as usize / 2]
    }

    fn is_on_loan(self) -> bool {
        self.length & 1 == 1
    }

    fn weight(self) -> u64 {
        u64::from(self.length / 2) + OVERHEAD
    }
}

fn hash(bytes: &[u8]) -> u64 {
    foldhash::fast::FixedState::default().hash_one(bytes)
}

impl Interner {
    #[inline(never)]
    pub fn key(&mut self, words: &[i64], budget: &Budget) -> Result<u64> {
        budget.spend(8 + words.len())?;
        if self.table.len() == self.table.capacity() {
            budget.reserve::<u32>(self.table.len() as u64 * 3)?;
        }
        let start = self.bytes.len();
        for &word in words {
            let mut rest = (word << 1 ^ word >> 63) as u64;
            while rest >= 0x80 {
                self.bytes.push(rest as u8 | 0x80);
                rest >>= 7;
            }
            self.bytes.push(rest as u8);
        }
        let (new, hash) = (&self.bytes[start..], hash(&self.bytes[start..]));
        let span = Span::new(start, new.len(), self.is_lending);
        let (index, is_new) = match &mut self.joined {
            Some((shared, recent)) => {
                let (index, is_recent) = shared.number(new, hash, self.is_lending);
                (index, is_recent && { *recent.entry(index).or_insert(span) }.start == start as u64)
            }
            None => match self.find(new, hash) {
                Some(index) => (self.give_unless_lending(index), false),
                None => {
                    let index = self.free.pop().unwrap_or(self.spans.len() as u32);
                    (self.file(index, span, hash), true)
                }
            },
        };
        if !is_new {
            self.bytes.truncate(start);
        }
        Ok(INTERNED | u64::from(index))
    }

    #[inline(always)]
    fn stored(&self, index: u32) -> &[u8] {
        self.spans[index as usize].of(&self.bytes)
    }

    #[inline(always)]
    fn find(&self, bytes: &[u8], hash: u64) -> Option<u32> {
        self.table.find(hash, |&index| self.stored(index) == bytes).copied()
    }

    #[inline(always)]
    fn give_unless_lending(&mut self, index: u32) -> u32 {
        let span = &mut self.spans[index as usize];
        if span.is_on_loan() && !self.is_lending {
            span.length -= 1;
            self.bytes_on_loan -= span.weight();
        }
        index
    }

    #[inline(always)]
    fn file(&mut self, index: u32, span: Span, its_hash: u64) -> u32 {
        self.table.insert_unique(its_hash, index, |&index| hash(self.spans[index as usize].of(&self.bytes)));
        self.spans.resize(self.spans.len().max(index as usize + 1), span);
        self.spans[index as usize] = span;
        self.bytes_on_loan += if span.is_on_loan() { span.weight() } else { 0 };
        index
    }

    /// Leaves this one empty until [`Interner::gather`].
    pub fn share(&mut self, threads: usize) -> Arc<Shared> {
        Arc::new(Shared { known: std::mem::take(self), threads, shards: OnceLock::new(), taken: 0.into() })
    }

    pub fn join(&mut self, shared: Arc<Shared>) {
        self.joined = Some((shared, HashMap::default()));
    }

    pub fn leave(&mut self) {
        self.joined = None;
        self.bytes.clear();
    }

    /// Takes back what it shared, with the new sequences under the numbers that they were given.
    pub fn gather(&mut self, shared: Arc<Shared>) {
        let Shared { known, shards, taken, .. } = Arc::into_inner(shared).expect("every fork has left");
        *self = Interner { is_lending: false, ..known };
        self.free.truncate(self.free.len().saturating_sub(taken.into_inner()));
        for shard in shards.into_inner().into_iter().flatten() {
            let Shard { bytes, table, given } = shard.into_inner().unwrap_or_else(PoisonError::into_inner);
            let offset = self.bytes.len() as u64;
            self.bytes.extend_from_slice(&bytes);
            for (span, index) in table {
                self.file(index, Span { start: span.start + offset, ..span }, hash(span.of(&bytes)));
            }
            given.into_iter().for_each(|index| _ = self.give_unless_lending(index));
        }
    }

    /// Frees the keys on loan that aren't `kept`, in linear time. The others keep their numbers.
    pub fn take_back(&mut self, kept: impl Fn(u64) -> bool, budget: &Budget) -> Result<()> {
        if self.bytes_on_loan == 0 {
            return Ok(());
        }
        budget.check()?;
        let mut is_free = vec![false; self.spans.len()];
        self.free.iter().for_each(|&index| is_free[index as usize] = true);
        let old = std::mem::take(&mut self.bytes);
        self.table.clear();
        for index in (0..self.spans.len()).rev().filter(|&index| !is_free[index]) {
            let span = self.spans[index];
            if span.is_on_loan() && !kept(INTERNED | index as u64) {
                self.bytes_on_loan -= span.weight();
                self.spans[index] = Span::default();
                self.free.push(index as u32);
                continue;
            }
            self.spans[index].start = self.bytes.len() as u64;
            self.bytes.extend_from_slice(span.of(&old));
            let stored = |index: &u32| hash(self.spans[*index as usize].of(&self.bytes));
            self.table.insert_unique(hash(span.of(&old)), index as u32, stored);
        }
        Ok(())
    }

    pub fn words(&self, key: u64, words: &mut impl Extend<i64>) {
        let index = key as u32;
        let bytes = match &self.joined {
            None => self.stored(index),
            Some((_, recent)) if let Some(span) = recent.get(&index) => span.of(&self.bytes),
            Some((shared, _)) => shared.known.stored(index),
        };
        for bytes in bytes.split_inclusive(|byte| byte & 0x80 == 0) {
            let folded = bytes.iter().rev().fold(0, |word: u64, byte| word << 7 | u64::from(byte & 0x7f));
            words.extend([(folded >> 1) as i64 ^ -((folded & 1) as i64)]);
        }
    }
}

impl Shared {
    /// The number of a sequence, and whether it is new in this shift.
    fn number(&self, new: &[u8], its_hash: u64, is_lending: bool) -> (u32, bool) {
        let lock = || {
            let fresh = || (0..SHARDS_PER_THREAD * self.threads).map(|_| Mutex::default()).collect();
            let shards: &Vec<Mutex<Shard>> = self.shards.get_or_init(fresh);
            shards[(its_hash >> 32) as usize % shards.len()].lock().unwrap_or_else(PoisonError::into_inner)
        };
        if let Some(index) = self.known.find(new, its_hash) {
            if !is_lending && self.known.spans[index as usize].is_on_loan() {
                lock().given.push(index);
            }
            return (index, false);
        }
        let Shard { bytes, table, .. } = &mut *lock();
        if let Some((span, index)) = table.find_mut(its_hash, |(span, _)| span.of(bytes) == new) {
            span.length &= !u32::from(!is_lending);
            return (*index, true);
        }
        let (free, taken) = (&self.known.free, self.taken.fetch_add(1, Relaxed));
        let index = match taken.checked_sub(free.len()) {
            None => free[free.len() - 1 - taken],
            Some(beyond) => (self.known.spans.len() + beyond) as u32,
        };
        let span = Span::new(bytes.len(), new.len(), is_lending);
        bytes.extend_from_slice(new);
        table.insert_unique(its_hash, (span, index), |(span, _)| hash(span.of(bytes)));
        (index, true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::specialise::words::{pack, unpack};

    fn assert_holds(interner: &Interner, live: &std::collections::HashMap<Vec<i64>, (u64, bool)>) {
        assert_eq!(interner.table.len(), live.len());
        for (words, (key, _)) in live {
            let mut back = Vec::new();
            interner.words(*key, &mut back);
            assert_eq!(back, *words);
        }
    }

    #[test]
    fn keys_read_back_and_tell_sequences_apart() {
        let (mut random, mut interner, budget) = (fastrand::Rng::with_seed(1), Interner::default(), Budget::default());
        let mut seen = std::collections::HashMap::new();
        for _ in 0..20_000 {
            let shift = random.u32(0..64);
            let words: Vec<i64> = (0..random.usize(0..12)).map(|_| (random.u64(..) >> shift) as i64).collect();
            let key = pack(&words).unwrap_or_else(|| interner.key(&words, &budget).unwrap());
            let mut back = Vec::new();
            if key & INTERNED == 0 {
                unpack(key, &mut back)
            } else {
                interner.words(key, &mut back)
            }
            assert_eq!(back, words);
            assert_eq!(*seen.entry(words).or_insert(key), key);
        }
    }

    #[test]
    fn threads_agree_on_every_key() {
        let (mut leader, mut live) = (Interner::default(), std::collections::HashMap::new());
        for shift in 0..40 {
            let shared = leader.share(4);
            let work = |thread: u64| {
                let (mut random, mut own) = (fastrand::Rng::with_seed(4 * shift + thread), Interner::default());
                own.join(shared.clone());
                let (budget, mut keys) = (Budget::default(), Vec::new());
                for _ in 0..500 {
                    let (words, mut back) = (vec![random.i64(-2000..0); 2], Vec::new());
                    own.is_lending = random.u32(0..50) > 0;
                    let key = own.key(&words, &budget).unwrap();
                    own.words(key, &mut back);
                    assert_eq!(back, words);
                    keys.push((words, key, own.is_lending));
                }
                keys
            };
            let keys = std::thread::scope(|scope| {
                [0, 1, 2, 3].map(|thread| scope.spawn(move || work(thread))).map(|it| it.join().unwrap())
            });
            leader.gather(shared);
            for (words, key, is_loan) in keys.into_iter().flatten() {
                let (known, is_on_loan) = live.entry(words).or_insert((key, true));
                assert_eq!(*known, key);
                *is_on_loan &= is_loan;
            }
            leader.take_back(|key| key % 3 == 0, &Budget::default()).unwrap();
            live.retain(|_, (key, is_on_loan)| !*is_on_loan || *key % 3 == 0);
            assert_holds(&leader, &live);
        }
    }

    #[test]
    fn only_keys_on_loan_are_taken_back() {
        let (mut random, mut interner, budget) = (fastrand::Rng::with_seed(2), Interner::default(), Budget::default());
        // Each sequence that has a key, with whether that is on loan.
        let mut live = std::collections::HashMap::new();
        for round in 0..20_000 {
            let words = vec![random.i64(-1500..0); random.usize(1..3)];
            interner.is_lending = random.u32(0..20) > 0;
            let key = interner.key(&words, &budget).unwrap();
            let (known, is_on_loan) = live.entry(words).or_insert((key, true));
            assert_eq!(*known, key);
            *is_on_loan &= interner.is_lending;
            if round % 500 == 0 {
                interner.take_back(|key| key % 3 == 0, &budget).unwrap();
                live.retain(|_, (key, is_on_loan)| !*is_on_loan || *key % 3 == 0);
                assert_holds(&interner, &live);
            }
        }
        assert!(interner.spans.len() < 2000);
    }
}
