//! Packs a skeleton and its leaves into a key, and unpacks them.

use indexmap::IndexSet;
use smallvec::SmallVec;

use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::game::INTERNED;
use crate::runtime::Value;
use crate::specialise::data::Term;
use crate::specialise::interner::Interner;
use crate::specialise::packing::{Packing, SIGNED, SKELETON_SHIFT, WIDTH_SHIFT};

const MOST_SKELETONS: usize = (SIGNED >> SKELETON_SHIFT) as usize;
/// Characters beyond ASCII come after its codes.
const LETTERS: usize = 128;

pub type Words = SmallVec<[i64; 64]>;

/// The low bits of a word of a skeleton. The rest is a length.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tag {
    Int,
    Bool,
    Serial,
    Bits,
    LongBits,
    Text,
    IntList,
    IntSet,
    List,
    Set,
    Map,
    /// A map whose keys are in the skeleton: the number of their words, and then those.
    Record,
    /// Two words follow for each term: [`TermMark`], and its copies.
    Position,
}

/// The instance of a term, whether its key is a serial number, and how many coordinates it has as leaves, if several.
#[derive(Clone, Copy)]
pub struct TermMark {
    pub instance: i64,
    pub is_interned: bool,
    pub axes: usize,
}

impl TermMark {
    #[inline(always)]
    pub fn word(self) -> i64 {
        self.instance << 4 | (self.axes as i64) << 1 | i64::from(self.is_interned)
    }

    #[inline(always)]
    pub fn of(word: i64) -> TermMark {
        TermMark { instance: word >> 4, is_interned: word & 1 == 1, axes: word as usize >> 1 & 7 }
    }
}

pub const TAGS: [Tag; 13] = {
    use Tag::*;
    [Int, Bool, Serial, Bits, LongBits, Text, IntList, IntSet, List, Set, Map, Record, Position]
};

#[derive(Clone, Debug)]
pub struct Nested {
    /// The first few that were seen, each with its number of leaves.
    skeletons: IndexSet<Box<[i64]>, foldhash::fast::RandomState>,
    leaf_counts: Vec<usize>,
    latest: usize,
    /// The ASCII characters in the order in which they were seen, so that a few take few bits.
    letters: Vec<char>,
    codes: [u8; LETTERS],
    pub(super) values: IndexSet<Value, foldhash::fast::RandomState>,
}

impl Default for Nested {
    fn default() -> Nested {
        let (skeletons, leaf_counts, letters, values) = Default::default();
        Nested { skeletons, leaf_counts, latest: 0, letters, codes: [u8::MAX; _], values }
    }
}

fn folded(leaf: i64) -> u64 {
    (leaf << 1 ^ leaf >> 63) as u64
}

impl Nested {
    /// How many things it has numbered.
    pub fn len(&self) -> usize {
        self.skeletons.len() + self.letters.len() + self.values.len()
    }

    /// By their codes.
    pub fn letters(&self) -> &[char] {
        &self.letters
    }

    #[inline(always)]
    pub fn code(&mut self, character: i64) -> i64 {
        match self.codes.get(character as usize) {
            None => character,
            Some(&u8::MAX) => self.new_code(character as u8),
            Some(&code) => code.into(),
        }
    }

    #[cold]
    fn new_code(&mut self, letter: u8) -> i64 {
        self.codes[letter as usize] = self.letters.len() as u8;
        self.letters.push(letter.into());
        self.letters.len() as i64 - 1
    }

    #[inline]
    pub(super) fn letter(&self, code: i64) -> char {
        self.letters.get(code as usize).copied().unwrap_or_else(|| char::from_u32(code as u32).unwrap_or_default())
    }

    #[inline(always)]
    fn number(&mut self, skeleton: &[i64], leaves: usize) -> Option<usize> {
        let is_same = |known: &[i64]| known.len() == skeleton.len() && known.iter().zip(skeleton).all(|(a, b)| a == b);
        if !self.skeletons.get_index(self.latest).is_some_and(|latest| is_same(latest)) {
            self.latest = self.look_up(skeleton, leaves)?;
        }
        Some(self.latest)
    }

    #[inline(never)]
    fn look_up(&mut self, skeleton: &[i64], leaves: usize) -> Option<usize> {
        self.skeletons.get_index_of(skeleton).or_else(|| {
            (self.skeletons.len() < MOST_SKELETONS).then(|| {
                self.leaf_counts.push(leaves);
                self.skeletons.insert_full(skeleton.into()).0
            })
        })
    }

    #[inline]
    pub(super) fn key(
        &mut self,
        skeleton: &[i64],
        leaves: &mut Vec<i64>,
        interner: &mut Interner,
        budget: &Budget,
    ) -> Result<u64> {
        budget.spend(4 + leaves.len() + skeleton.len())?;
        let Some(number) = self.number(skeleton, leaves.len()) else {
            leaves.extend_from_slice(skeleton);
            leaves.push(!(skeleton.len() as i64));
            return interner.key(leaves, budget);
        };
        let all = leaves.iter().fold(1, |all, leaf| all | leaf);
        let is_signed = all < 0;
        let width =
            1 + if is_signed { leaves.iter().fold(1, |all, &leaf| all | folded(leaf)) } else { all as u64 }.ilog2();
        let count = leaves.len().try_into().unwrap_or(u32::MAX);
        let packing = Packing { skeleton: Some(number as u64), width, count };
        if !packing.fits() {
            leaves.push(number as i64);
            return interner.key(leaves, budget);
        }
        let packed = match is_signed {
            true => SIGNED | leaves.iter().fold(0, |key, &leaf| key << width | folded(leaf)),
            false => leaves.iter().fold(0, |key, &leaf| key << width | leaf as u64),
        };
        Ok(packing.header() | packed)
    }

    /// The key of arguments that are all positions, if they have the latest skeleton and pack. Compounds make little else.
    #[inline(always)]
    pub fn key_of_positions<'a>(&self, positions: impl Iterator<Item = &'a [Term]> + Clone) -> Option<u64> {
        let (mut skeleton, mut all) = (&self.skeletons.get_index(self.latest)?[..], 1);
        for terms in positions.clone() {
            let (&mark, kinds) = skeleton.split_off(..1 + 2 * terms.len())?.split_first()?;
            let (mut is_same, mut last) = (mark == (terms.len() as i64) << 4 | Tag::Position as i64, (-1, 0));
            for (term, &[instance, copies]) in terms.iter().zip(kinds.as_chunks().0) {
                let own = TermMark { instance: term.instance, is_interned: false, axes: 0 };
                is_same &= (instance == own.word()) & (copies == term.copies as i64);
                is_same &= std::mem::replace(&mut last, (term.instance, term.key)) < last;
                all |= term.key;
            }
            is_same.then_some(())?;
        }
        let (width, count) = (all.ilog2() + 1, self.leaf_counts[self.latest] as u32);
        let packing = Some(Packing { skeleton: Some(self.latest as u64), width, count }).filter(|it| it.fits())?;
        let pack = |key, terms: &[Term]| terms.iter().fold(key, |key, term| key << width | term.key);
        skeleton.is_empty().then(|| packing.header() | positions.fold(0, pack))
    }

    /// The skeleton and the leaves of a key, with `words` as room for them.
    pub(super) fn unpack<'a>(&'a self, key: u64, interner: &Interner, words: &'a mut Words) -> (&'a [i64], &'a [i64]) {
        if key & INTERNED == 0 {
            let (width, number) = (key >> WIDTH_SHIFT, (key >> SKELETON_SHIFT) as usize % MOST_SKELETONS);
            let fields =
                (0..self.leaf_counts[number] as u64).rev().map(|place| key >> (place * width) & ((1 << width) - 1));
            words.extend(
                fields.map(|it| if key & SIGNED == 0 { it as i64 } else { (it >> 1) as i64 ^ -(it as i64 & 1) }),
            );
            return (&self.skeletons[number], words);
        }
        interner.words(key, words);
        match words.pop().unwrap_or_default() {
            number @ 0.. => (&self.skeletons[number as usize], words),
            length => {
                let (leaves, skeleton) = words.split_at(words.len() - !length as usize);
                (skeleton, leaves)
            }
        }
    }
}
