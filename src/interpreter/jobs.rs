//! Runs the scripts of one command line, after checking them all.

use std::sync::Arc;

use super::definitions::Overrides;
use super::session::Interpreter;
use super::settings::Job;
use crate::compile::{declared_names, syntax_errors};
use crate::diagnostic::{Error, ErrorKind, Result};
use crate::show::Console;
use crate::solve::checkpoint;
use crate::syntax::ast::{Statement, StatementKind};

impl Interpreter {
    /// Checks all the scripts of a job, and then runs them.
    pub fn run_job(&mut self, job: Job, console: &mut dyn Console) -> Result<()> {
        self.run_with_checkpoint(job, None, console)
    }

    pub(crate) fn run_with_checkpoint(
        &mut self,
        job: Job,
        kept: Option<checkpoint::Checkpoint>,
        console: &mut dyn Console,
    ) -> Result<()> {
        self.guarded(|this| {
            this.input.rewind_files();
            let parse = |(name, source)| Ok((name, this.loader.parse_expression(source).map_err(Error::in_usage)?));
            let mut overrides = job.overrides.into_iter().map(parse).collect::<Result<Overrides>>()?;
            let scripts = job
                .file
                .into_iter()
                .chain(job.snippets)
                .map(|source| this.loader.parse(source))
                .collect::<Result<Vec<_>>>()?;
            if let Some((name, _)) =
                overrides.iter().find(|(name, _)| !scripts.iter().any(|script| has_constant(script, name)))
            {
                Error::refuse_all(scripts.iter().flat_map(|script| syntax_errors(script)))?;
                let error = Error::of_kind(
                    ErrorKind::Usage,
                    format!("`--set {name}`: the script has no top-level `let {name}`"),
                );
                return Err(error.with_help(format!("give it a default in the script: `let {name} = ...`")));
            }
            let mut steps = Vec::new();
            for script in &scripts {
                let own = overrides.extract_if(.., |(name, _)| has_constant(script, name)).collect();
                match this.definitions.add(script, own, &mut this.loader, &mut this.machine.program) {
                    Ok(added) => steps.extend(added),
                    // The names of later scripts can't be checked without this one.
                    Err(error) => {
                        return Error::refuse_all(
                            [error].into_iter().chain(scripts.iter().flat_map(|script| syntax_errors(script))),
                        );
                    }
                }
            }
            this.warn(&steps, console);
            if let Some(kept) = kept {
                this.oracle.attach(kept, &mut this.machine, &this.loader)?;
            }
            let ran = if job.check_only { Ok(()) } else { this.run_steps(&steps, console).map_err(|stop| stop.1) };
            this.oracle.save(&mut this.machine).and(ran)
        })
    }
}

fn has_constant(script: &[Arc<Statement>], name: &str) -> bool {
    let constants = script.iter().filter(|statement| matches!(statement.kind, StatementKind::Let(_)));
    constants.flat_map(|statement| declared_names(statement)).any(|declared| declared.text == name)
}
