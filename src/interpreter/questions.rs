//! Puts a script's questions to the solver.

use std::sync::Arc;

use smallvec::smallvec;

use super::answering::{Answering, Asked, outcome_value};
use super::cycle_notes::CycleNotes;
use super::loader::Loader;
use crate::budget::Budget;
use crate::compile::{Builtin, GameId};
use crate::diagnostic::{Error, Result, Stop};
use crate::game::PartKey;
use crate::runtime::{Machine, Part, Site, Value, natural};
use crate::solve::{Engine, Outcome, Solver, plan};
use crate::specialise::{NativeCode, Rulebook, ScriptRules, Solving};

/// The solver and the specialised rules, with all that they remember.
pub struct Oracle {
    pub(super) solver: Solver,
    pub(super) book: Rulebook,
    cycle_notes: CycleNotes,
    settings: (Option<Engine>, NativeCode),
    run: Vec<u32>,
}

impl Oracle {
    pub fn new(budget: Arc<Budget>, engine: Option<Engine>, native_code: NativeCode) -> Oracle {
        Oracle {
            solver: Solver::new(budget, engine),
            book: Rulebook::new(native_code),
            cycle_notes: CycleNotes::default(),
            settings: (engine, native_code),
            run: Vec::new(),
        }
    }

    /// An oracle with the same settings that remembers nothing.
    pub(super) fn blank(&self, budget: Arc<Budget>) -> Oracle {
        Oracle::new(budget, self.settings.0, self.settings.1)
    }

    #[inline(always)]
    pub fn recall(&self, question: Builtin, game: GameId, args: &[Value]) -> Option<i64> {
        let key = self.book.plain_key(game, args)?;
        match question {
            Builtin::Grundy => natural(self.solver.known_nimber(key)?.0).ok(),
            Builtin::Wins => Some((self.solver.known_outcome(key)? == Outcome::Next).into()),
            Builtin::Loses => Some((self.solver.known_outcome(key)? == Outcome::Previous).into()),
            _ => None,
        }
    }

    pub fn recall_run(&mut self, machine: &Machine, game: GameId, args: &[Value], count: u64) -> Result<&[u32]> {
        let part = self.book.key(machine, game, args)?;
        self.run.clear();
        self.solver.known_run(part, count.min(self.book.room_after(part)), &mut self.run);
        Ok(&self.run)
    }

    /// A known answer costs one look-up, and shows that the part exists.
    #[inline]
    pub fn ask_part(
        &mut self,
        machine: &mut Machine,
        question: Builtin,
        game: GameId,
        args: &[Value],
    ) -> Result<Value> {
        let key = self.book.key(machine, game, args)?;
        if question == Builtin::Grundy {
            if let Some(nimber) = self.solver.known_nimber(key) {
                return natural(nimber.0).map(Value::Int);
            }
        } else if let Some(outcome) = self.solver.known_outcome(key) {
            return Ok(outcome_value(question, outcome));
        }
        machine.check_exists(game, args)?;
        let (mut answering, mut rules) = self.split(machine);
        answering
            .about(&mut rules, question, &Asked { keys: smallvec![key], ..Asked::default() })
            .or_else(|error| self.ask_again(error, machine, question, &Value::position([machine.part(game, args)])?))
    }

    pub(super) fn split<'a>(&'a mut self, machine: &'a mut Machine) -> (Answering<'a>, ScriptRules<'a>) {
        (
            Answering { solver: &mut self.solver, cycle_notes: &mut self.cycle_notes },
            ScriptRules { machine, book: &mut self.book },
        )
    }

    pub fn ask(&mut self, machine: &mut Machine, question: Builtin, position: &Value) -> Result<Value> {
        self.answer(machine, question, position).or_else(|error| self.ask_again(error, machine, question, position))
    }

    fn answer(&mut self, machine: &mut Machine, question: Builtin, position: &Value) -> Result<Value> {
        let (mut answering, rules) = self.split(machine);
        answering.answer(rules.machine, rules.book, question, position)
    }

    /// Which fault threads come to first is a matter of timing, so the one to report is found by one thread that
    /// remembers nothing. If that is stopped, the fault in hand will do.
    #[cold]
    fn ask_again(&self, error: Error, machine: &Machine, question: Builtin, position: &Value) -> Result<Value> {
        if !error.is_fault() || !self.solver.may_depend_on_threads() || machine.budget.has_allowance() {
            return Err(error);
        }
        let budget = Arc::new(machine.budget.aside());
        let ask = || self.blank(budget.clone()).answer(&mut machine.fork(budget.clone()), question, position);
        let answer = budget.afresh().on_one_thread(ask);
        answer.map_err(|again| if matches!(again.stop(), Stop::Limit | Stop::Interrupted) { error } else { again })
    }

    pub fn run_site(&mut self, machine: &mut Machine, site: &Arc<Site>, inputs: &[Value]) -> Result<Option<Value>> {
        let (mut answering, mut rules) = self.split(machine);
        rules.run_site(site, inputs, &mut answering)
    }

    pub(super) fn keys(&mut self, machine: &mut Machine, parts: &[Part]) -> Result<Vec<PartKey>> {
        let (answering, mut rules) = self.split(machine);
        parts.iter().map(|part| answering.key(&mut rules, part)).collect()
    }

    /// Sentences that say how a part was solved, and why.
    pub fn method(&mut self, machine: &mut Machine, part: &Part) -> Result<plan::Account> {
        let key = self.book.key(machine, part.game.id, &part.args)?;
        let rules = &mut ScriptRules { machine, book: &mut self.book };
        let mut said = plan::account(key, &mut self.solver.worker(rules))?;
        said.sentences.push(rules.execution(key.instance)?);
        Ok(said)
    }

    /// The remarks that a person who sees these values should get.
    pub fn notes(&mut self, machine: &mut Machine, shown: &[Value], loader: &Loader) -> Result<Vec<String>> {
        self.cycle_notes.due(shown, &mut self.solver, &mut ScriptRules { machine, book: &mut self.book }, loader)
    }
}
