//! The key of a sequence of integers that fits in a word.

use super::packing::{WIDEST_LEAF, WIDTH_SHIFT};

/// The key of a few small non-negative integers. Native code has its own copy of this.
#[inline(always)]
pub fn pack(words: &[i64]) -> Option<u64> {
    let (mut all, mut key) = (1, 1);
    for &word in words {
        all |= word as u64;
        if all >> WIDEST_LEAF != 0 {
            return None;
        }
    }
    let width = all.ilog2() + 1;
    for &word in words {
        key = key << width | word as u64;
    }
    (width as usize * words.len() < WIDTH_SHIFT as usize).then_some(key | u64::from(width) << WIDTH_SHIFT)
}

pub fn unpack(key: u64, words: &mut impl Extend<i64>) {
    let (width, items) = ((key >> WIDTH_SHIFT) as u32, key & ((1 << WIDTH_SHIFT) - 1));
    words.extend((0..items.ilog2() / width).rev().map(|place| (items >> (place * width) & ((1 << width) - 1)) as i64));
}
