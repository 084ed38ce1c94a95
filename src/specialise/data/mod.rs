//! Values as native code holds them: in words, by forms that are known when it is compiled.

mod arena;
mod convert;
mod form;
mod long_bits;
mod ones;
mod renaming;
mod rows;
mod table;
mod view;

pub use arena::{Arena, Pool, Room};
pub use convert::{Names, Term, value_words};
pub use form::{Form, Kind, LONGEST_TUPLE, LongDomain, WIDEST_FORM, is_light};
pub use long_bits::{empty_set, long_components};
pub use ones::count_ones;
pub use renaming::unlabel;
pub use rows::{Tidy, components, connected, find, group, merge, mex, sort_rows, tidy};
pub use table::Table;
pub use view::View;
