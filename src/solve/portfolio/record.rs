//! What became of each strategy in the last question about each game. `explain` prints it.

use crate::game::{InstanceId, PartKey};

/// Why a strategy can't answer a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Declined {
    /// It is for other questions, or other kinds of position.
    Irrelevant,
    Cycle,
    Overflow,
    Because(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Untried,
    Unfinished,
    Declined(Declined),
    Answered,
}

#[derive(Default)]
pub struct Record {
    pub asked: Option<PartKey>,
    /// How many questions about one part have needed work.
    pub questions: u64,
    /// In the order of the list of strategies.
    pub fates: Vec<Fate>,
    /// The last strategy to finish a long question without leading. It may only have finished what the leader began.
    pub rival: Option<&'static str>,
    /// The last to do so as the rival.
    pub upset_by: Option<&'static str>,
    /// The largest value that a question has had.
    pub largest: u64,
    /// The work of all those questions, and the turn that the present one has come to.
    pub work: u64,
    pub turn: u64,
    /// How many in a row have been minor.
    pub minor_questions: u64,
    /// The place of the strategy that answered the last of them, and how many in a row it did in its first turn.
    pub habit: (usize, u64),
}

#[derive(Default)]
pub struct Records(Vec<Record>);

impl Declined {
    pub const FAULT: Declined = Declined::Because("the rules fail at some position");

    /// A clause for a person.
    pub fn reason(self) -> Option<&'static str> {
        match self {
            Declined::Irrelevant => None,
            Declined::Cycle => Some("play can reach a cycle"),
            Declined::Overflow => Some("a branch overflows"),
            Declined::Because(reason) => Some(reason),
        }
    }
}

impl Record {
    /// Whether the present question is still small beside all those before.
    pub fn is_minor(&self) -> bool {
        self.turn <= self.work / 4
    }

    pub fn close_question(&mut self, work: u64) {
        self.minor_questions = if self.is_minor() { self.minor_questions + 1 } else { 0 };
        (self.work, self.turn) = (self.work + work, 0);
    }
}

impl Records {
    pub fn get(&self, instance: InstanceId) -> Option<&Record> {
        self.0.get(instance.index())
    }

    pub fn of(&mut self, instance: InstanceId) -> &mut Record {
        if self.0.len() <= instance.index() {
            self.0.resize_with(instance.index() + 1, Record::default);
        }
        &mut self.0[instance.index()]
    }
}
