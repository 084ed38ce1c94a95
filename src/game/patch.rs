//! A box of positions whose outcomes are found by going over it again and again.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed as Unordered};

use super::dense_box::DenseBox;
use super::key::InstanceId;

pub struct Patch {
    pub instance: InstanceId,
    pub bounds: DenseBox,
    pub marks: Vec<MarkCell>,
}

/// A mark that several threads may read while one changes it. It only changes while it is open, so an old one is
/// still true.
#[repr(transparent)]
pub struct MarkCell(AtomicU8);

impl MarkCell {
    #[inline(always)]
    pub fn get(&self) -> Mark {
        match self.0.load(Unordered) {
            0 => Mark::Won,
            1 => Mark::Open,
            2 => Mark::Doubtful,
            3 => Mark::LeftOut,
            4 => Mark::Outside,
            _ => Mark::Lost,
        }
    }

    #[inline(always)]
    pub fn is_open(&self) -> bool {
        self.0.load(Unordered) == Mark::Open as u8
    }

    /// A bit for each of up to 64 marks that isn't open.
    #[inline]
    pub fn settled(marks: &mut [MarkCell]) -> u64 {
        flags_of(marks.iter_mut().map(|mark| *mark.0.get_mut() != Mark::Open as u8))
    }

    pub fn set(&self, mark: Mark) {
        self.0.store(mark as u8, Unordered);
    }
}

/// Up to 64 flags as the bits of a word.
#[inline(always)]
pub fn flags_of(flags: impl Iterator<Item = bool>) -> u64 {
    let mut bytes = [0; 64];
    bytes.iter_mut().zip(flags).for_each(|(byte, flag)| *byte = u8::from(flag));
    // The product gathers the low bits of eight bytes in the top one.
    let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    bytes.as_chunks().0.iter().rev().fold(0, |bits, eight| bits << 8 | gather(eight))
}

impl Default for MarkCell {
    fn default() -> MarkCell {
        MarkCell(AtomicU8::new(Mark::Open as u8))
    }
}

impl Clone for MarkCell {
    #[inline(always)]
    fn clone(&self) -> MarkCell {
        MarkCell(AtomicU8::new(self.0.load(Unordered)))
    }
}

/// Native code takes the greatest mark among a position's options, so their order matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Mark {
    Won,
    Open,
    /// It is open, and play can go from it through open positions to one that is not known.
    Doubtful,
    /// It doesn't exist, or its moves are not known.
    LeftOut,
    /// No cell has it. It stands for an option that the patches don't hold.
    Outside,
    Lost,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Pass {
    pub is_backwards: bool,
    pub spreads_doubt: bool,
}

impl Pass {
    /// The mark of a position, in the byte whose place is the greatest mark among its options.
    pub fn marks_by_option(self) -> u64 {
        let doubt = if self.spreads_doubt { Mark::Doubtful } else { Mark::Open };
        let marks = [Mark::Lost, Mark::Open, doubt, doubt, doubt, Mark::Won];
        marks.into_iter().rfold(0, |bytes, mark| bytes << 8 | mark as u64)
    }
}

#[derive(Default)]
pub struct Relaxed {
    pub changed: u64,
    /// The cell of some open position that has an option outside the patches.
    pub escape: Option<usize>,
}
