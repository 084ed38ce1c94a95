//! What tells the instances of a game apart: the values of its fixed arguments, and the kinds of the others.

use super::data::{Kind, View};
use crate::compile::GameId;
use crate::runtime::Value;

/// A longer list is not spelled out in a key, so a huge range is never built.
pub const LONGEST_FLAT_LIST: usize = 4096;

/// What an instance knows of one argument.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    Fixed(Value),
    Int,
    Bool,
    Ints,
    /// A set within the instance's [`Domain`](super::sets::Domain).
    Set,
    /// A set within the instance's [`LongDomain`](super::data::LongDomain).
    LongSet,
    Other,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub game: GameId,
    pub slots: Vec<Slot>,
}

impl Slot {
    #[inline]
    pub fn of_varying(arg: View) -> Slot {
        match (arg, arg.outline()) {
            (View::Int(_), _) => Slot::Int,
            (View::Bool(_), _) => Slot::Bool,
            (_, Some((Kind::List, ..=LONGEST_FLAT_LIST))) if arg.has_only_integers() => Slot::Ints,
            (_, Some((Kind::Set, _))) => Slot::Set,
            _ => Slot::Other,
        }
    }
}

impl Signature {
    /// Whether its keys are skeletons and leaves.
    pub fn is_nested(&self) -> bool {
        self.slots.iter().any(|slot| matches!(slot, Slot::LongSet | Slot::Other))
    }

    pub fn is_lone_set(&self) -> bool {
        self.varying().map(|(_, slot, _)| slot).eq([&Slot::Set])
    }

    /// The slots that vary, each with whether it is the last of them.
    pub fn varying(&self) -> impl Iterator<Item = (usize, &Slot, bool)> {
        let last = self.slots.iter().rposition(|slot| !matches!(slot, Slot::Fixed(_)));
        let slots = self.slots.iter().enumerate().filter(|(_, slot)| !matches!(slot, Slot::Fixed(_)));
        slots.map(move |(place, slot)| (place, slot, Some(place) == last))
    }
}
