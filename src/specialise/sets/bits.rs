//! A set in 128 bits, and what kernels do with one.

use super::board::{Narrow, Wide};
use crate::game::Traits;

pub const PACKED_BITS: u32 = 56;

/// Member `i` of a domain is bit `i`. On a board, cell `(x, y)` is bit `x * height + y`, so bits ascend as cells sort.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bits {
    pub bits: u128,
    /// 0 unless it is a board. It may be more than the cells need.
    pub height: u32,
}

/// An operation on the words of one or two sets, which gives some sets or an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetOp {
    Union,
    Intersection,
    Difference,
    SymmetricDifference,
    /// Of a board and a cell.
    Insert,
    Tighten,
    Regions,
    Canonical,
    /// Of a set and the address of each member's neighbours.
    Components,
}

impl SetOp {
    pub const ALL: [SetOp; 9] = {
        use SetOp::*;
        [Union, Intersection, Difference, SymmetricDifference, Insert, Tighten, Regions, Canonical, Components]
    };
}

impl Bits {
    #[inline]
    pub fn from_words(words: &[i64]) -> Bits {
        Bits { bits: u128::from(words[0] as u64) | u128::from(words[1] as u64) << 64, height: words[2] as u32 }
    }

    #[inline]
    pub fn words(self) -> [i64; 3] {
        [self.bits as i64, (self.bits >> 64) as i64, self.height.into()]
    }

    pub fn places(self) -> impl Iterator<Item = u32> {
        let mut rest = self.bits;
        std::iter::from_fn(move || (rest != 0).then(|| rest.trailing_zeros()).inspect(|_| rest &= rest - 1))
    }

    #[inline(always)]
    fn wide(self) -> Wide {
        Wide { bits: self.bits, height: self.height }
    }

    #[inline(always)]
    fn narrow(self) -> Option<Narrow> {
        (self.height <= 32 && self.bits >> (64 - self.height) == 0)
            .then_some(Narrow { bits: self.bits as u64, height: self.height })
    }

    fn heightened(self, height: u32) -> Option<Bits> {
        let fits = height == self.height || self.wide().columns().count() as u32 * height <= 128;
        fits.then(|| self.wide().with_height(height, 0).into())
    }

    /// The one form that equal sets share.
    #[inline(always)]
    pub fn tight(self) -> Bits {
        match self.narrow() {
            Some(board) => board.tight().into(),
            None => self.wide().tight().into(),
        }
    }

    /// The key of a set that is the one varying argument, if it packs: its bits, with its height on top.
    #[inline(always)]
    pub fn packed(self) -> Option<u64> {
        let set = self.tight();
        (set.bits >> PACKED_BITS == 0).then_some(set.bits as u64 | u64::from(set.height) << PACKED_BITS)
    }

    #[inline(always)]
    pub fn unpacked(key: u64) -> Bits {
        Bits { bits: (key & ((1 << PACKED_BITS) - 1)).into(), height: (key >> PACKED_BITS) as u32 }
    }

    pub fn with_cell(self, x: i64, y: i64) -> Option<Bits> {
        let [x, y] = [x, y].map(|coordinate| u32::try_from(coordinate).ok().filter(|&coordinate| coordinate < 128));
        let (x, y) = (x?, y?);
        let board = self.heightened(self.height.max(y + 1)).filter(|board| (x + 1) * board.height <= 128)?;
        Some(Bits { bits: board.bits | 1 << (x * board.height + y), ..board })
    }

    pub fn combine(self, op: SetOp, other: Bits) -> Option<Bits> {
        let height = self.height.max(other.height);
        let (a, b) = (self.heightened(height)?.bits, other.heightened(height)?.bits);
        let bits = match op {
            SetOp::Union => a | b,
            SetOp::Intersection => a & b,
            SetOp::Difference => a & !b,
            _ => a ^ b,
        };
        Some(Bits { bits, height })
    }

    /// The connected sets, in order, where `spread` gives the neighbours of some members.
    #[inline(always)]
    pub fn components(self, spread: impl Fn(u128) -> u128, mut found: impl FnMut(Bits)) {
        let mut rest = self.bits;
        while rest != 0 {
            let (mut bits, mut fresh) = (0, rest & rest.wrapping_neg());
            while fresh != 0 {
                bits |= fresh;
                rest ^= fresh;
                fresh = spread(fresh) & rest;
            }
            found(Bits { bits, ..self });
        }
    }

    #[inline(always)]
    pub fn regions(self, mut found: impl FnMut(Bits)) {
        match self.narrow() {
            Some(board) => board.regions(|bits| found(Bits { bits: bits.into(), ..self })),
            None => self.wide().regions(|bits| found(Bits { bits, ..self })),
        }
    }

    #[inline(always)]
    pub fn canonical(self) -> Bits {
        match self.narrow() {
            Some(board) => board.canonical().into(),
            None => self.wide().canonical().into(),
        }
    }

    #[inline]
    pub fn traits(self) -> Traits {
        let counts = self.narrow().map_or_else(|| self.wide().traits(), Narrow::traits);
        std::array::from_fn(|place| counts.get(place).map_or(0.0, |&count| count as f32))
    }
}

impl From<Narrow> for Bits {
    fn from(Narrow { bits, height }: Narrow) -> Bits {
        Bits { bits: bits.into(), height }
    }
}

impl From<Wide> for Bits {
    fn from(Wide { bits, height }: Wide) -> Bits {
        Bits { bits, height }
    }
}

#[cfg(test)]
mod tests {
    use crate::budget::Budget;
    use crate::compile::Builtin;
    use crate::runtime::{Value, builtins};
    use crate::specialise::data::View;
    use crate::specialise::sets::Domain;

    use super::*;

    #[test]
    fn boards_in_bits_agree_with_the_built_ins() {
        let (mut random, budget) = (fastrand::Rng::with_seed(4), Budget::default());
        let value = |set| Domain::Board.set(set).unwrap();
        for _ in 0..20_000 {
            let height = if random.bool() { random.u32(1..12) } else { random.u32(1..=128) };
            let area = random.u32(1..=128 / height) * height;
            let noise = (0..random.u32(1..4)).map(|_| random.u128(..)).collect::<Vec<_>>();
            let bits = noise.into_iter().reduce(if random.bool() { |a, b| a & b } else { |a, b| a | b }).unwrap()
                >> (128 - area);
            let (board, mut regions) = (Bits { bits, height }, Vec::new());
            board.regions(|region| regions.push(value(region)));
            assert_eq!(
                Value::list(regions).unwrap(),
                builtins::call(Builtin::Regions, &[value(board)], &budget).unwrap()
            );
            assert!(board.traits().starts_with(&board.wide().traits().map(|count| count as f32)));
            assert_eq!(value(board.canonical()), builtins::call(Builtin::Canonical, &[value(board)], &budget).unwrap());
            assert_eq!(View::from(&value(board)).bits(&Domain::Board), Some(board.tight()));
        }
    }
}
