//! The calls of a running kernel that are about positions: their options, and the questions of a script.

use std::sync::Arc;

use smallvec::SmallVec;

use super::caller::Caller;
use super::data::{Names, Room, Term};
use super::foreign::Peephole;
use super::instances::Naming;
use crate::compile::Builtin;
use crate::diagnostic::Result;
use crate::game::{Copies, PartKey};

/// Deeper calls of `options` inside rules are left to the VM.
const MOST_NESTED_EXPANSIONS: u32 = 24;

impl Caller<'_> {
    /// A copy of some terms in the arena, with those marked that fail their `where`.
    pub fn checked_terms(&mut self, terms: &[Term]) -> Result<[i64; 2]> {
        let address: *mut Term = self.book.arena.words(3 * terms.len(), &self.machine.budget)?.cast();
        for (index, &term) in terms.iter().enumerate() {
            let instance = if self.book.exists(self.machine, term.part())? { term.instance } else { !term.instance };
            // SAFETY: there is room for each.
            unsafe { address.add(index).write(Term { instance, ..term }) };
        }
        Ok([address as i64, terms.len() as i64])
    }

    pub(super) fn options(&mut self, terms: &[Term]) -> Result<Option<bool>> {
        if !terms.iter().all(|term| term.exists()) || self.book.nested_expansions >= MOST_NESTED_EXPANSIONS {
            return Ok(Some(false));
        }
        let (mut terms, mut buffer) =
            (SmallVec::<[Term; 8]>::from_slice(terms), self.book.idle_options.pop().unwrap_or_default());
        let (count, mut found) = (Term::normalise(&mut terms), self.book.idle_words.pop().unwrap_or_default());
        found.clear();
        for place in 0..count {
            self.book.nested_expansions += 1;
            let expanded = (self.expand)(self.machine, self.book, terms[place].part(), &mut buffer);
            self.book.nested_expansions -= 1;
            expanded?;
            let (budget, mut rest) = (&*self.machine.budget, SmallVec::<[Term; 8]>::from_slice(&terms[..count]));
            rest[place].copies -= 1;
            rest.retain(|term| term.copies > 0);
            let most = buffer.entries.len().saturating_mul(rest.len() + 1);
            budget.spend(most)?;
            let mut next: *mut Term = self.book.arena.words(most.saturating_mul(3), budget)?.cast();
            for option in buffer.options() {
                let (start, mut others) = (next, &rest[..]);
                // SAFETY: there is room for the rest with each entry.
                let mut push = |term| unsafe {
                    next.write(term);
                    next = next.add(1);
                };
                for entry in option {
                    // One new part goes to its place, which spares sorting them for a key.
                    let mut new = Term::new(entry.part, 1);
                    while let [first, later @ ..] = others
                        && (first.instance, first.key) <= (new.instance, new.key)
                    {
                        if first.part() == new.part() {
                            new.copies += first.copies
                        } else {
                            push(*first)
                        }
                        others = later;
                    }
                    push(new);
                }
                others.iter().copied().for_each(push);
                found.extend([start as i64, (next as i64 - start as i64) / size_of::<Term>() as i64]);
            }
        }
        let address = self.book.arena.words(found.len(), &self.machine.budget)?;
        // SAFETY: it has room for them.
        unsafe { address.copy_from_nonoverlapping(found.as_ptr(), found.len()) };
        let count = found.len() as i64 / 2;
        self.book.idle_options.push(buffer);
        self.book.idle_words.push(found);
        self.give(&[address as i64, count])
    }

    #[inline]
    pub(super) fn ask(&mut self, question: Builtin, terms: &[Term], peepholes: &[Arc<Peephole>]) -> Result<bool> {
        let Some(solver) = self.solver.as_mut().filter(|_| terms.iter().all(|term| term.exists())) else {
            return Ok(false);
        };
        let known =
            if let [only @ Term { copies: 1, .. }] = terms { solver.known(question, only.part()) } else { None };
        let answer = match known {
            Some(known) => known,
            None if question == Builtin::Remoteness && terms.iter().any(|term| term.copies > 1) => {
                self.book.close_peepholes();
                let position = Naming(self.machine, &self.book.stock.instances).position(terms)?;
                solver.answer(self.machine, self.book, question, &position)?.as_int()?
            }
            None => {
                self.book.close_peepholes();
                let copies =
                    |term: &Term| std::iter::repeat_n(term.part(), Copies::AtMostThree.listed(term.copies) as usize);
                let parts: SmallVec<[PartKey; 4]> = terms.iter().flat_map(copies).collect();
                let Some(number) = solver.number(self.machine, self.book, question, &parts)? else { return Ok(false) };
                number
            }
        };
        for peephole in peepholes.iter().filter(|peephole| !peephole.is_open()) {
            if let Some(array) = solver.array(question, terms[0].part().instance, peephole.shift) {
                peephole.open(array);
                self.book.open_peepholes.push(peephole.clone());
            }
        }
        self.book.arena.results[0] = answer;
        self.machine.budget.spend(2 + terms.len()).map(|()| true)
    }
}
