//! What a search asks of the rules beyond the moves. None of it changes an answer.

use super::key::{InstanceId, PartKey};
use super::moves::Moves;
use super::options::{Entry, OptionBuffer};
use crate::diagnostic::Result;

/// Some counts that describe a part. Each means the same for all parts of one instance.
pub type Traits = [f32; 12];

/// It is shown the whole options that have been listed so far, and says whether they are enough.
pub type Watcher<'a> = &'a mut dyn FnMut(&[Entry]) -> bool;

pub trait Searches: Moves {
    /// Whether its parts are sets, or nested values that have been seen to fall apart.
    fn is_like_a_board(&self, instance: InstanceId) -> bool;

    /// Whether each part among some options has a smaller [`Moves::size`] than this one.
    fn are_smaller(&self, options: &[Entry], part: PartKey) -> bool;

    fn traits(&mut self, part: PartKey, scratch: &mut OptionBuffer) -> Result<Traits>;

    /// Like [`Moves::expand`] with at most three copies, but it may stop once the watcher has had enough.
    /// After a fault, the options are those that a watcher would have been shown.
    ///
    /// The keys are *on loan*: until the rules give one out in some other way, it may be taken back and used again.
    fn borrow_options(&mut self, part: PartKey, options: &mut OptionBuffer, watcher: Option<Watcher>) -> Result<()>;

    /// About the memory that the keys on loan take.
    fn bytes_on_loan(&self) -> u64;

    /// Takes back the keys on loan, but for those that are `kept`.
    fn take_back(&mut self, kept: &dyn Fn(PartKey) -> bool) -> Result<()>;
}
