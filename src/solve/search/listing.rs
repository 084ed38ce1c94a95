//! Looks the options of a part up before any is searched, and ranks those that are left.

use super::detours::Detours;
use super::order::{Features, Question};
use super::table::{Cell, Table, offer};
use crate::diagnostic::{Error, Result};
use crate::game::{Entry, OptionBuffer, PartKey, Traits, split_options};
use crate::solve::portfolio::Worker;

/// A part up to this size is met so often that its whole value is worth having. At 10, queens take twice the work.
pub const SMALL: u64 = 5;
/// The watcher stays this many entries behind the rules, so that their cells have arrived in the cache.
const LAG: usize = 1;

/// An option that may have the value being looked for.
#[derive(Clone, Copy)]
pub struct Candidate {
    cost: f32,
    /// Its unsolved parts are `parts[start..end]`, largest first.
    pub start: u32,
    pub end: u32,
    /// The place of the traits of the largest, if it was ranked by them.
    traits: Option<u32>,
    /// The value that the parts must add up to.
    pub target: u64,
}

/// The options and the candidates of every frame, each frame's after those of its caller.
#[derive(Default)]
pub struct Listing {
    pub options: Vec<Entry>,
    /// The cheapest of a frame's is last.
    pub candidates: Vec<Candidate>,
    pub parts: Vec<PartKey>,
    /// Each with the size of its part.
    traits: Vec<(Traits, u64)>,
    buffer: OptionBuffer,
}

/// Where a frame's share of a listing starts.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    pub options: usize,
    pub candidates: usize,
    parts: usize,
    traits: usize,
}

/// Collects the values of solved options while the rules are still listing others.
struct Lookout {
    fetched: usize,
    read: usize,
    /// The sum so far of the option being read, unless it has an unsolved part.
    sum: Option<u64>,
    offers: u32,
}

impl Lookout {
    #[inline(always)]
    fn see(&mut self, entries: &[Entry], table: &Table) {
        for entry in entries.get(self.fetched..).unwrap_or_default() {
            table.prefetch(entry.part);
            self.fetched += 1;
        }
        while self.read + LAG < entries.len() {
            let entry = entries[self.read];
            self.read += 1;
            self.sum = self.sum.and_then(|sum| Some(sum ^ table.get(entry.part).value()?));
            if entry.joined == 0 {
                self.offers |= self.sum.replace(0).map_or(0, offer);
            }
        }
    }
}

impl Listing {
    pub fn mark(&self) -> Mark {
        let Listing { options, candidates, parts, traits, .. } = self;
        Mark { options: options.len(), candidates: candidates.len(), parts: parts.len(), traits: traits.len() }
    }

    pub fn drop_candidates(&mut self, mark: Mark) {
        self.candidates.truncate(mark.candidates);
        self.parts.truncate(mark.parts);
        self.traits.truncate(mark.traits);
    }

    /// Lists the options of a part, unless it meets one with a `wanted` value first. Gives the values that it met,
    /// or `None` if it has left out options that the `detours` are for.
    pub fn expand(
        &mut self,
        part: PartKey,
        wanted: u32,
        detours: Option<&mut Detours>,
        table: &mut Table,
        worker: &mut Worker,
    ) -> Result<Option<u32>> {
        let mut lookout = Lookout { fetched: 0, read: 0, sum: Some(0), offers: 0 };
        let mut watcher = |entries: &[Entry]| {
            lookout.see(entries, table);
            lookout.offers & wanted != 0
        };
        let listed =
            worker.rules.borrow_options(part, &mut self.buffer, if wanted == 0 { None } else { Some(&mut watcher) });
        let entries = &self.buffer.entries;
        table.work += 4 + entries.len() as u64;
        let grows = listed.is_ok() && !table.has_grown && !worker.rules.are_smaller(entries, part);
        match detours {
            Some(detours) if grows || listed.as_ref().is_err_and(Error::is_fault) => {
                return self.expand_in_part(part, detours, table, worker).map(|()| None);
            }
            _ => listed.map(|()| table.has_grown |= grows)?,
        }
        if lookout.offers & wanted == 0 {
            entries.iter().skip(lookout.fetched).for_each(|entry| table.prefetch(entry.part));
            self.options.extend_from_slice(entries);
        }
        Ok(Some(lookout.offers))
    }

    /// Lists the options that come before a fault, and that shrink if they must. Another run may have stopped at any.
    #[cold]
    fn expand_in_part(
        &mut self,
        part: PartKey,
        detours: &mut Detours,
        table: &Table,
        worker: &mut Worker,
    ) -> Result<()> {
        match worker.rules.borrow_options(part, &mut self.buffer, None) {
            Err(error) if error.is_fault() => _ = detours.fault.get_or_insert(error),
            listed => listed?,
        }
        for option in self.buffer.options() {
            match table.has_grown || worker.rules.are_smaller(option, part) {
                true => self.options.extend_from_slice(option),
                false => detours.has_met_growth = true,
            }
        }
        Ok(())
    }

    /// Stacks the options after a mark that may have a value, and gives the values of those that are solved.
    pub fn sift(&mut self, mark: Mark, asked: u32, table: &Table, worker: &Worker) -> u32 {
        let mut offers = 0;
        for option in split_options(&self.options[mark.options..]) {
            let (start, mut sum, mut last) = (self.parts.len(), 0, Cell::default());
            for entry in option {
                let cell = table.get(entry.part);
                match cell.value().or_else(|| worker.memory.acyclic_value(entry.part).map(|value| value.0)) {
                    Some(value) => sum ^= value,
                    None => {
                        self.parts.push(entry.part);
                        last = cell;
                    }
                }
            }
            let (end, target) = (self.parts.len(), sum ^ u64::from(asked));
            match end - start {
                0 => offers |= offer(sum),
                1 if last.offers() & offer(target) != 0 => self.parts.truncate(start),
                _ => self.candidates.push(Candidate {
                    cost: 0.0,
                    start: start as u32,
                    end: end as u32,
                    traits: None,
                    target,
                }),
            }
        }
        offers
    }

    /// Puts the candidates after a mark in order.
    pub fn rank(&mut self, mark: Mark, table: &Table, worker: &mut Worker) -> Result<()> {
        let has_choice = self.candidates.len() > mark.candidates + 1;
        for index in mark.candidates..self.candidates.len() {
            let Candidate { start, end, .. } = self.candidates[index];
            let parts = &mut self.parts[start as usize..end as usize];
            if parts.len() > 1 {
                parts.sort_unstable_by_key(|&part| std::cmp::Reverse((worker.rules.size(part), part)));
            }
            let largest = parts[0];
            if has_choice
                && let size = worker.rules.size(largest)
                && size > SMALL
            {
                self.candidates[index].traits = Some(self.traits.len() as u32);
                self.traits.push((worker.rules.traits(largest, &mut self.buffer)?, size));
            }
            if let Some(features) = self.features(self.candidates[index], table) {
                self.candidates[index].cost = table.order.cost(largest.instance, &features);
            }
        }
        // Ties fall the same way in every position, so that proofs share their parts.
        let part = |candidate: &Candidate| self.parts[candidate.start as usize];
        self.candidates[mark.candidates..]
            .sort_unstable_by(|a, b| b.cost.total_cmp(&a.cost).then(part(b).cmp(&part(a))));
        Ok(())
    }

    /// Puts on top the cheapest candidate after a mark whose next part is `wanted`, if there is one.
    pub fn prefer(&mut self, mark: Mark, wanted: impl Fn(PartKey) -> bool) {
        let candidates = &mut self.candidates[mark.candidates..];
        if let Some(place) = candidates.iter().rposition(|it| wanted(self.parts[it.end as usize - 1])) {
            candidates[place..].rotate_left(1);
        }
    }

    #[inline]
    pub fn features(&self, candidate: Candidate, table: &Table) -> Option<Features> {
        let ((traits, size), part) = (&self.traits[candidate.traits? as usize], self.parts[candidate.start as usize]);
        let cell = table.get(part);
        let question = Question {
            size: *size,
            target: candidate.target,
            has_company: candidate.end - candidate.start > 1,
            offers: (!cell.is_empty()).then(|| cell.offers()),
        };
        Some(Features::new(traits, question))
    }
}
