//! What the frames of a depth-first mex keep, end to end: the values of their options so far, and the other options.

use crate::game::{Entry, InstanceId, Marks, Nimbers, PartKey, ValueCell, ValueStore, split_options};
use crate::solve::value::Nimber;

#[derive(Default)]
pub struct Backlog {
    pub pending: Vec<Entry>,
    pub values: Vec<u32>,
}

/// Where the entries of one frame start. Its values below 64 may be bits of `small` instead.
#[derive(Clone, Copy)]
pub struct Share {
    pub pending: u32,
    pub values: u32,
    small: u64,
}

#[derive(Default)]
pub struct Scratch {
    pub marks: Marks,
    cells: Vec<ValueCell>,
}

impl Backlog {
    /// That of a frame with nothing in it yet.
    #[inline]
    pub fn start(&self) -> Share {
        Share { pending: self.pending.len() as u32, values: self.values.len() as u32, small: 0 }
    }

    /// Keeps the value of each option that has one, if it is new. The other options become pending.
    #[inline(never)]
    pub fn sort_out(
        &mut self,
        options: &[Entry],
        (known, elsewhere): (&Nimbers, impl Fn(PartKey) -> Option<Nimber>),
        Scratch { marks, cells }: &mut Scratch,
    ) -> Share {
        let (mut share, Backlog { values, pending }, store) = (self.start(), self, known.store_of(options));
        if let Some(ValueStore::Narrow(store)) = store {
            store.look_up(options, |entry, cell| match ValueCell::from(cell).small() {
                Some(value) => share.small |= 1 << (value % 64),
                None => match store.has_axes().then(|| elsewhere(entry.part)).flatten() {
                    Some(Nimber(value @ ..64)) => share.small |= 1 << value,
                    Some(Nimber(value)) => values.extend(u32::try_from(value)),
                    None => pending.push(*entry),
                },
            });
            return share;
        }
        marks.start(options.len());
        // Each value is written past those that are kept, which saves a branch on whether it is new.
        let mut kept = values.len();
        values.resize(kept + options.len(), 0);
        let mut keep = |value: Nimber| {
            values[kept] = value.0 as u32;
            kept += usize::from(marks.add(value));
        };
        if let Some(ValueStore::Wide(store, _)) = store {
            let elsewhere = |part| store.has_axes().then(|| elsewhere(part)).flatten();
            store.look_up(options, |entry, cell| match cell.nimber().or_else(|| elsewhere(entry.part)) {
                Some(value) => keep(value),
                None => pending.push(*entry),
            });
        } else {
            known.get_many(options, cells);
            let elsewhere =
                |part: PartKey| if { part.instance } == InstanceId::NONE { Some(Nimber(0)) } else { elsewhere(part) };
            let (mut sum, mut first) = (Some(Nimber(0)), 0);
            for (index, (entry, cell)) in options.iter().zip(cells).enumerate() {
                sum = sum.and_then(|sum| Some(sum ^ cell.nimber().or_else(|| elsewhere(entry.part))?));
                if entry.joined == 0 {
                    match sum.replace(Nimber(0)) {
                        Some(value) => keep(value),
                        None => pending.extend_from_slice(&options[first..=index]),
                    }
                    first = index + 1;
                }
            }
        }
        values.truncate(kept);
        share
    }

    /// Settles the pending options of the top frame, last first, until one has a part with no value, which it gives.
    #[inline(always)]
    pub fn settle(&mut self, share: &mut Share, value: impl Fn(PartKey) -> Option<Nimber>) -> Option<PartKey> {
        loop {
            let option = split_options(&self.pending[share.pending as usize..]).next_back()?;
            // A key inside a `Result` would be stored in halves and loaded whole, which stalls the processor.
            match option.iter().try_fold(Nimber(0), |sum, entry| Ok(sum ^ value(entry.part).ok_or(entry)?)) {
                Ok(Nimber(value @ ..64)) => share.small |= 1 << value,
                Ok(Nimber(value)) => self.values.extend(u32::try_from(value)),
                Err(&Entry { part, .. }) => return Some(part),
            }
            self.pending.truncate(self.pending.len() - option.len());
        }
    }

    /// The mex of the values of the top frame, which it drops.
    #[inline]
    pub fn take_mex(&mut self, Share { values, small, .. }: Share, marks: &mut Marks) -> u32 {
        let least = small.trailing_ones();
        if self.values.len() == values as usize {
            return least;
        }
        marks.start(self.values.len() - values as usize + 64);
        self.values.drain(values as usize..).for_each(|value| _ = marks.add(Nimber(value.into())));
        let is_seen = |&value: &u32| value < 64 && small >> value & 1 == 1 || marks.has(Nimber(value.into()));
        least + (least..).take_while(is_seen).count() as u32
    }
}
