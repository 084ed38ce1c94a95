//! The words that rules and solvers share: keys of positions, the buffer of options, and the traits of rules.

mod dense_box;
mod hashed;
mod heap;
mod key;
mod marks;
mod moves;
pub mod names;
mod nimber;
mod nimbers;
mod options;
mod patch;
mod relations;
mod rules;
mod searches;
mod shapes;
mod store;
mod stores;
mod sums;
mod verdict;

pub use dense_box::DenseBox;
pub use heap::{HeapShape, Pieces, Split, Take, TakeAny};
pub use key::{Grid, INTERNED, InstanceId, KeySpace, MOST_AXES, PartKey};
pub use marks::Marks;
pub use moves::Moves;
pub use nimber::Nimber;
pub use nimbers::{Nimbers, Sweep, Sweeps, SweptCells, ValueCell, ValueStore};
pub use options::{Copies, Entry, OptionBuffer, split_options};
pub use patch::{Mark, MarkCell, Pass, Patch, Relaxed, flags_of};
pub use relations::{AXES, Destination, FIRST_FREE_TRACK, MoveSet, Relation, Relations, SPARE, Species, VALUE};
pub use rules::{Fork, Forks, Rules};
pub use searches::{Searches, Traits, Watcher};
pub use shapes::{HEADING, RUN, Ray, Rays, Readiness, Sequence, Shapes, Window};
pub use store::Store;
pub use stores::Stores;
pub use sums::Sums;
pub use verdict::Verdict;
