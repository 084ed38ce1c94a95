//! The boxes around the positions that have been seen, one for each instance.

use crate::diagnostic::{Result, unless_faulty};
use crate::game::{Copies, DenseBox, InstanceId, MOST_AXES, OptionBuffer, PartKey};
use crate::solve::portfolio::Worker;

const MOST_PATCHES: usize = 16;
/// Boxes are taken to be closed once the samples have twice gone through each value of each coordinate without a move
/// out of them, within these limits.
const QUIET_SAMPLES: [u64; 2] = [1 << 10, 1 << 13];
const MOST_SAMPLES: u64 = 1 << 16;

/// The box of some points of an instance, by its least and greatest coordinates.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Hull {
    pub instance: InstanceId,
    corners: [[i64; MOST_AXES]; 2],
}

pub fn volume(hulls: &[Hull]) -> u64 {
    hulls.iter().map(|hull| hull.bounds().volume()).fold(0, u64::saturating_add)
}

/// Widens the hulls to hold a part, if it has coordinates that aren't negative.
pub fn include(hulls: &mut Vec<Hull>, part: PartKey, worker: &Worker) {
    let point = worker.rules.key_space(part.instance).point(part.key);
    let Some(point) = point.filter(|point| point.iter().all(|at| (0..1 << 31).contains(at))) else { return };
    let has_room = hulls.len() < MOST_PATCHES;
    match hulls.iter_mut().find(|hull| hull.instance == { part.instance }) {
        Some(Hull { corners: [low, high], .. }) => (0..MOST_AXES)
            .for_each(|axis| (low[axis], high[axis]) = (low[axis].min(point[axis]), high[axis].max(point[axis]))),
        None => hulls.extend(has_room.then_some(Hull { instance: part.instance, corners: [point; 2] })),
    }
}

impl Hull {
    pub fn bounds(&self) -> DenseBox {
        let [low, high] = self.corners;
        DenseBox { origin: low, extent: std::array::from_fn(|axis| (high[axis] - low[axis] + 1) as u64) }
    }
}

/// Widens the hulls to hold the options of a part, unless the rules fail there.
pub fn include_options(
    hulls: &mut Vec<Hull>,
    part: PartKey,
    options: &mut OptionBuffer,
    worker: &mut Worker,
) -> Result<()> {
    if unless_faulty(worker.rules.expand(part, Copies::AtMostThree, options))?.is_some() {
        options.options().flatten().for_each(|entry| include(hulls, entry.part, worker));
    }
    Ok(())
}

/// Points that are spread over a box. Any run of as many as an axis is long has each of its values.
pub fn scattered_point(bounds: &DenseBox, number: u64) -> [i64; MOST_AXES] {
    const PRIMES: [u64; MOST_AXES] = [2_654_435_761, 2_246_822_519, 3_266_489_917, 4_294_967_291];
    let offset = |axis: usize| {
        let extent = bounds.extent[axis];
        // Each run starts elsewhere, so that the coordinates don't move in step.
        let start = (number / extent).wrapping_mul(PRIMES[(axis + 1) % MOST_AXES]).wrapping_mul(0x9E37_79B9) >> 32;
        (number % extent * PRIMES[axis] + start) % extent
    };
    std::array::from_fn(|axis| bounds.origin[axis] + offset(axis) as i64)
}

/// Hulls that few moves leave, as far as samples show, if they have at most `room` cells. Finding them so is far
/// cheaper than by a pass for each widening.
pub fn closure(hulls: &[Hull], room: u64, worker: &mut Worker) -> Result<Option<Vec<Hull>>> {
    let (mut hulls, mut options, mut grown_at) = (hulls.to_vec(), OptionBuffer::default(), 0);
    for sample in 0..MOST_SAMPLES {
        let (before, longest) = (volume(&hulls), hulls.iter().flat_map(|hull| hull.bounds().extent).max().unwrap_or(0));
        if before > room || hulls.is_empty() {
            return Ok(None);
        } else if sample > grown_at + (2 * longest * hulls.len() as u64).clamp(QUIET_SAMPLES[0], QUIET_SAMPLES[1]) {
            break;
        }
        let hull = hulls[sample as usize % hulls.len()];
        let (instance, point) = (hull.instance, scattered_point(&hull.bounds(), sample / hulls.len() as u64));
        if let Some(part) = worker.rules.key_space(instance).key(&point).map(|key| PartKey { instance, key })
            && unless_faulty(worker.rules.exists(part))? == Some(true)
        {
            include_options(&mut hulls, part, &mut options, worker)?;
        }
        grown_at = if volume(&hulls) > before { sample } else { grown_at };
    }
    Ok(Some(hulls))
}
