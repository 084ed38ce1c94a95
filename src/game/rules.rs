//! All that the rules offer. An engine takes only the trait that it needs.

use std::any::Any;
use std::sync::Arc;

use super::key::PartKey;
use super::names::StableNames;
use super::nimbers::Sweeps;
use super::relations::Relations;
use super::searches::Searches;
use super::shapes::Shapes;
use crate::budget::Budget;
use crate::diagnostic::Result;

pub trait Rules: Shapes + Sweeps + Searches + Relations + StableNames {
    /// A copy for another thread, unless that would be too large.
    fn fork(&self, budget: Arc<Budget>) -> Option<Box<dyn Fork>>;

    /// While `shift` runs, the forks give each part the key that these rules then keep for it.
    ///
    /// Returns false if a new kind of part has been met since they were made, here or in one of them. What they found
    /// is then void, and so are they. Later forks know that kind.
    fn share_keys(&mut self, forks: &mut Forks, shift: &mut dyn FnMut(&mut Forks)) -> bool;

    /// Takes over the instances of a fork that has worked alone, and says whether those of both agree. Parts with
    /// coordinates then have the same keys in both.
    fn adopt_instances(&mut self, fork: &mut Box<dyn Fork>) -> bool;

    /// Whether the part has coordinates, and no position that it can reach has a fault other than an overflow.
    /// In doubt it says no.
    fn cannot_fail(&mut self, part: PartKey) -> Result<bool>;
}

pub type Forks = [Box<dyn Fork>];

/// Outside [`Rules::share_keys`], the keys that it interns are its own.
pub trait Fork: Any + Send {
    fn lend(&mut self, work: &mut dyn FnMut(&mut dyn Rules));
}
