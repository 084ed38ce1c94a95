//! The members of a family, where some may not exist.

use super::host::ScriptHost;
use crate::compile::Builtin;
use crate::compile::ir::Callable;
use crate::diagnostic::Result;
use crate::runtime::{Filled, Machine, Target, Value};
use crate::show::Asker;

pub const OUTCOMES: [&str; 3] = ["P", "N", "D"];

/// The number that stands for an outcome in a table. As with values, 0 loses.
pub fn outcome_number(letter: &str) -> Option<i64> {
    (0..).zip(OUTCOMES).find(|it| it.1 == letter).map(|it| it.0)
}

impl ScriptHost<'_> {
    /// Runs `work` with a solver that has proved nothing yet, and then puts the usual one back.
    pub(super) fn remembering_nothing<T>(
        &mut self,
        machine: &mut Machine,
        work: impl FnOnce(&mut Self, &mut Machine) -> Result<T>,
    ) -> Result<T> {
        let blank = self.oracle.blank(machine.budget.clone());
        let kept = std::mem::replace(self.oracle, blank);
        let result = work(self, machine);
        *self.oracle = kept;
        result
    }

    /// Whether `family(args)` is a position, and the answer about it if it exists, or else the result itself.
    pub(super) fn evaluate(
        &mut self,
        machine: &mut Machine,
        question: Builtin,
        family: &Value,
        args: &[Value],
    ) -> Result<(bool, Option<Value>)> {
        if matches!(family, Value::Family(family) if matches!(family.target, Target::Game(_))) {
            return Ok((true, self.ask_member(machine, question, family, args)?));
        }
        loop {
            let answer = machine.apply(family, args, self).and_then(|result| match result {
                Value::Position(_) => {
                    Ok((true, machine.has_member(&result)?.then(|| self.ask(machine, question, &result)).transpose()?))
                }
                plain => Ok((false, Some(plain))),
            });
            match answer {
                Err(error) => machine.resume_after(error, self)?,
                answer => return answer,
            }
        }
    }

    /// Asks `grundy`, `outcome`, `wins` or `loses` of `family(args)`. `None` if that position doesn't exist.
    pub(super) fn try_member(
        &mut self,
        machine: &mut Machine,
        question: Builtin,
        family: &Value,
        args: &[Value],
    ) -> Result<Option<Value>> {
        if let Filled::Call(Callable::Game(game), args) = machine.fill(family, args, None)?
            && Some(game) != machine.program.misere
        {
            return machine
                .exists(game, &args)?
                .then(|| self.oracle.ask_part(machine, question, game, &args))
                .transpose();
        }
        let position = machine.apply(family, args, self)?;
        machine.has_member(&position)?.then(|| self.oracle.ask(machine, question, &position)).transpose()
    }
}
