//! Takes inputs one at a time, as the REPL does: each may redefine names, and one that fails is undone.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::definitions::{Checkpoint, is_declaration};
use super::session::Interpreter;
use crate::compile::declared_names;
use crate::diagnostic::{Error, ErrorKind, Result, Source, closest};
use crate::show::Console;
use crate::syntax::ast::{Statement, StatementKind};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effort {
    Declare,
    Run,
}

impl Interpreter {
    /// Runs one input as the REPL does: a declaration replaces an older one, and an error leaves all as it was.
    ///
    /// A file replaces all that it declared before. From the next input on, `ans` is the last value shown.
    pub fn enter(&mut self, source: Source, console: &mut dyn Console) -> Result<()> {
        self.between_inputs(console, |this, console| this.run_input(source, Effort::Run, console))
    }

    /// Like [`Interpreter::enter`], but it only checks the input and takes its declarations. Nothing runs.
    pub fn declare(&mut self, source: Source, console: &mut dyn Console) -> Result<()> {
        self.between_inputs(console, |this, console| this.run_input(source, Effort::Declare, console))
    }

    /// Drops the user's declarations of these names.
    pub(crate) fn forget(&mut self, names: BTreeSet<String>, console: &mut dyn Console) -> Result<()> {
        self.between_inputs(console, |this, _| {
            let own: Vec<_> =
                this.definitions.declarations.iter().flat_map(|it| declared_names(&it.statement)).collect();
            if let Some(name) = names.iter().find(|&name| own.iter().all(|own| own.text != *name)) {
                let help = match closest(name, own.iter().map(|own| own.text.as_str())) {
                    Some(likely) => format!("did you mean `{likely}`?"),
                    None => "`:list` shows your definitions; what is imported or in the library stays".to_owned(),
                };
                return Err(Error::new(format!("you haven't declared `{name}`")).with_help(help));
            }
            let before = Checkpoint::Copy(Box::new(this.definitions.clone()));
            this.definitions.drop_names(names);
            let steps = this.definitions.redefine(&[], &mut this.loader, &mut this.machine.program);
            steps.map(drop).inspect_err(|_| this.definitions.restore(&before))
        })
    }

    /// Runs one input's `work`, and says which names it has made stale or mended.
    pub(super) fn between_inputs(
        &mut self,
        console: &mut dyn Console,
        work: impl FnOnce(&mut Interpreter, &mut dyn Console) -> Result<()>,
    ) -> Result<()> {
        self.guarded(|this| {
            this.name_last_result();
            let was_stale: BTreeSet<String> = this.definitions.stale().map(|(name, _)| name.to_owned()).collect();
            let result = work(this, console).map_err(|error| this.loader.located(error));
            for (name, stale) in this.definitions.stale().filter(|(name, _)| !was_stale.contains(*name)) {
                console.note(&format!("`{name}` is now stale: {}", stale.staleness.as_deref().unwrap_or_default()));
            }
            for name in was_stale.iter().filter(|name| this.definitions.own.get(name).is_some()) {
                console.note(&format!("`{name}` is no longer stale"));
            }
            this.name_last_result();
            this.free_unreachable_when_due();
            result
        })
    }

    fn name_last_result(&mut self) {
        if let Some(shown) = self.last_shown.take() {
            self.definitions.last_result = shown.into_scope(&mut self.machine);
        }
    }

    fn run_input(&mut self, source: Source, effort: Effort, console: &mut dyn Console) -> Result<()> {
        let file = source.path.as_ref().map(|path| self.machine.budget.files().real_path(path));
        let statements = self.loader.parse(source)?;
        let before = self.definitions.checkpoint(&statements, file.is_some(), &self.loader);
        if let Some(file) = file {
            self.input.rewind_files();
            self.definitions.drop_file(&file, &self.loader);
        }
        let steps = self.definitions.redefine(&statements, &mut self.loader, &mut self.machine.program);
        let steps = steps.inspect_err(|_| self.definitions.restore(&before))?;
        self.warn(&steps, console);
        if effort == Effort::Run
            && let Err((index, error)) = self.run_steps(&steps, console)
        {
            if error.kind() == ErrorKind::Interrupted {
                self.keep_finished(&statements, index, &before);
            } else {
                self.definitions.restore(&before);
            }
            return Err(error);
        }
        Ok(())
    }

    /// After Ctrl-C an input keeps its declarations, but for the constants that it didn't get to.
    fn keep_finished(&mut self, statements: &[Arc<Statement>], stopped_at: usize, before: &Checkpoint) {
        let is_unfinished =
            |index: usize| index >= stopped_at && matches!(statements[index].kind, StatementKind::Let(_));
        if (0..statements.len()).any(is_unfinished) {
            let kept =
                (0..statements.len()).filter(|&index| !is_unfinished(index) && is_declaration(&statements[index]));
            let kept: Vec<_> = kept.map(|index| statements[index].clone()).collect();
            self.definitions.restore(before);
            if self.definitions.redefine(&kept, &mut self.loader, &mut self.machine.program).is_err() {
                self.definitions.restore(before);
            }
        }
    }
}
