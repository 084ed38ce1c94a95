//! Parts of positions as machine words.

/// A game, specialised on its fixed arguments and on the kinds of the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct InstanceId(pub u32);

impl InstanceId {
    /// No game has this id. It marks the position with no parts.
    pub const NONE: InstanceId = InstanceId(u32::MAX);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One part of a position. Two parts are the same in the language exactly when their keys are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C, packed(4))]
pub struct PartKey {
    pub key: u64,
    pub instance: InstanceId,
}

impl PartKey {
    /// A quick hash, whose high bits are the good ones.
    #[inline(always)]
    pub fn scrambled(self) -> u64 {
        (self.key ^ self.key >> 29 ^ u64::from(self.instance.0) << 40).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    }
}

/// Outside [`KeySpace::Line`], this bit marks a key that didn't pack. The other bits count such keys from 0.
pub const INTERNED: u64 = 1 << 63;
pub const MOST_AXES: usize = 4;

/// How an instance's keys are laid out, which tells a store how to index them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeySpace {
    /// The key is the one integer argument.
    Line,
    Grid(Grid),
    Scattered,
}

/// Two to four integers in equal fields, the last lowest. A bias leaves room for some negative ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub axes: usize,
}

impl Grid {
    #[inline(always)]
    pub fn bits(self) -> u32 {
        match self.axes {
            2 => 31,
            3 => 21,
            _ => 15,
        }
    }

    #[inline(always)]
    pub fn bias(self) -> i64 {
        1 << (self.bits() - 3)
    }

    #[inline(always)]
    pub fn pack(self, point: &[i64]) -> Option<u64> {
        let (mut key, mut all) = (0, 0);
        for coordinate in point {
            let field = coordinate.wrapping_add(self.bias()) as u64;
            (key, all) = (key << self.bits() | field, all | field);
        }
        (all >> self.bits() == 0).then_some(key)
    }

    #[inline(always)]
    pub fn coordinate(self, key: u64, axis: usize) -> i64 {
        (key >> (self.bits() * (self.axes - 1 - axis) as u32) & ((1 << self.bits()) - 1)) as i64 - self.bias()
    }
}

impl KeySpace {
    /// The number of integer coordinates, or 0 if there are none to speak of.
    pub fn axes(self) -> usize {
        match self {
            KeySpace::Line => 1,
            KeySpace::Grid(grid) => grid.axes,
            KeySpace::Scattered => 0,
        }
    }

    /// The coordinates of a key, padded with zeros. Each number of axes is spelled out, so that its shifts are constant.
    #[inline(always)]
    pub fn point(self, key: u64) -> Option<[i64; MOST_AXES]> {
        let at = |axes, axis| Grid { axes }.coordinate(key, axis);
        match self {
            KeySpace::Line => Some([key as i64, 0, 0, 0]),
            _ if key & INTERNED != 0 => None,
            KeySpace::Grid(Grid { axes: 2 }) => Some([at(2, 0), at(2, 1), 0, 0]),
            KeySpace::Grid(Grid { axes: 3 }) => Some([at(3, 0), at(3, 1), at(3, 2), 0]),
            KeySpace::Grid(_) => Some([at(4, 0), at(4, 1), at(4, 2), at(4, 3)]),
            KeySpace::Scattered => None,
        }
    }

    /// How many times adding 1 to a key adds 1 to its last coordinate.
    pub fn room_after(self, key: u64) -> u64 {
        match self {
            KeySpace::Line => i64::MAX.abs_diff(key as i64),
            KeySpace::Grid(grid) if key & INTERNED == 0 => !key & ((1 << grid.bits()) - 1),
            _ => 0,
        }
    }

    /// The key of a point, if it packs.
    #[inline(always)]
    pub fn key(self, point: &[i64]) -> Option<u64> {
        match self {
            KeySpace::Line => Some(point[0] as u64),
            KeySpace::Grid(Grid { axes: 2 }) => Grid { axes: 2 }.pack(&point[..2]),
            KeySpace::Grid(Grid { axes: 3 }) => Grid { axes: 3 }.pack(&point[..3]),
            KeySpace::Grid(_) => Grid { axes: 4 }.pack(&point[..4]),
            KeySpace::Scattered => None,
        }
    }
}
