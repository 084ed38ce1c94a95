//! The points that a flat array holds.

use super::key::MOST_AXES;

/// The points that a flat array holds, in row-major order. Unused axes have extent 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct DenseBox {
    pub origin: [i64; MOST_AXES],
    pub extent: [u64; MOST_AXES],
}

impl DenseBox {
    /// The point's unused coordinates are 0.
    #[inline(always)]
    pub fn index(&self, point: &[i64; MOST_AXES], axes: usize) -> Option<usize> {
        let offset = |axis: usize| {
            Some(point[axis].wrapping_sub(self.origin[axis]) as u64).filter(|&offset| offset < self.extent[axis])
        };
        let index = offset(0)? * self.extent[1] + offset(1)?;
        Some(if axes <= 2 { index } else { (index * self.extent[2] + offset(2)?) * self.extent[3] + offset(3)? }
            as usize)
    }

    /// The index is below the volume.
    #[inline]
    pub fn point(&self, mut index: u64) -> [i64; MOST_AXES] {
        let mut point = self.origin;
        for axis in (1..MOST_AXES).rev().filter(|&axis| self.extent[axis] > 1) {
            point[axis] += (index % self.extent[axis]) as i64;
            index /= self.extent[axis];
        }
        point[0] += index as i64;
        point
    }

    pub fn last(&self, axis: usize) -> i64 {
        self.origin[axis] + self.extent[axis] as i64 - 1
    }

    pub fn volume(&self) -> u64 {
        self.extent.iter().fold(1, |volume, &extent| volume.saturating_mul(extent))
    }
}
