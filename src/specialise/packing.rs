//! What packed keys have in common, be they of a flat list or of a skeleton: a header, and leaves of one width below it.

/// The header holds the width here.
pub const WIDTH_SHIFT: u32 = 58;
pub const WIDEST_LEAF: u32 = 31;
/// Below the width, a nested key has whether some leaves are negative, and then the number of its skeleton.
pub const SIGNED: u64 = 1 << 57;
pub const SKELETON_SHIFT: u32 = 49;

/// How some keys of an instance are packed. No leaf is negative, and unless the width is 1 some leaf needs all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Packing {
    /// A flat key has none, and marks its first leaf with a 1 above it.
    pub skeleton: Option<u64>,
    pub width: u32,
    pub count: u32,
}

/// The header of a key that packs, unless it has negative leaves.
#[inline(always)]
pub fn header(key: u64, is_nested: bool) -> Option<u64> {
    match is_nested {
        true => (key & SIGNED == 0).then_some(key >> SKELETON_SHIFT << SKELETON_SHIFT),
        false => Some(key >> WIDTH_SHIFT << WIDTH_SHIFT | 1 << (key % (1 << WIDTH_SHIFT)).checked_ilog2()?),
    }
}

impl Packing {
    pub fn of(key: u64, is_nested: bool, count: u32) -> Packing {
        let skeleton = is_nested.then_some((key % SIGNED) >> SKELETON_SHIFT);
        Packing { skeleton, width: (key >> WIDTH_SHIFT) as u32, count }
    }

    pub fn fits(self) -> bool {
        let room = if self.skeleton.is_some() { SKELETON_SHIFT } else { WIDTH_SHIFT - 1 };
        self.width <= WIDEST_LEAF && self.width.saturating_mul(self.count) <= room
    }

    pub fn header(self) -> u64 {
        let rest = self.skeleton.map_or_else(|| 1 << (self.width * self.count), |number| number << SKELETON_SHIFT);
        u64::from(self.width) << WIDTH_SHIFT | rest
    }

    /// Where a leaf starts. The first is the highest.
    pub fn shift(self, leaf: u32) -> u32 {
        self.width * (self.count - 1 - leaf)
    }

    /// The bits of the last leaf.
    pub fn mask(self) -> u64 {
        (1 << self.width) - 1
    }

    /// The same leaves at another width, which holds them.
    #[inline]
    pub fn repacked(self, key: u64, width: u32) -> u64 {
        let field = |place| (key >> (place * self.width) & self.mask()) << (place * width);
        (0..self.count).map(field).fold(Packing { width, ..self }.header(), |packed, field| packed | field)
    }

    /// The proper key of leaves that were packed wider than they need.
    #[inline]
    pub fn narrowed(self, key: u64) -> u64 {
        let all = (0..self.count).fold(1, |all, place| all | key >> (place * self.width)) & self.mask();
        self.repacked(key, all.ilog2() + 1)
    }
}
