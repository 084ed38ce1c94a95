//! Keys for arguments of any kind: strings, nested lists, maps, positions.
//!
//! Arguments are parted into a *skeleton*, which is their kinds and lengths, and their *leaves*. A game on a board has
//! one skeleton, so its leaves pack into a word as those of a flat list do. What lies deep or is long is one leaf: the
//! serial number of its value.

mod decoding;
mod encoding;
mod keys;
mod records;

pub use decoding::Reader;
pub use encoding::{DEEPEST, Encoding, LONGEST_INNER, Owner};
pub use keys::{Nested, Words};
pub use records::spell_keys;
