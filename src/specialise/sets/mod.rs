//! Small sets as bits.

mod bits;
mod board;
mod domain;

pub use bits::{Bits, PACKED_BITS, SetOp};
pub use domain::Domain;
