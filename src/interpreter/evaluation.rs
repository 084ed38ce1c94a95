//! Works out one expression for a program, with names for some of its values.

use std::io;
use std::sync::Arc;

use super::datum::{Anchor, Datum};
use super::last_result::LastShown;
use super::reachable::Contents;
use super::session::Interpreter;
use crate::compile::{Entry, Meaning, Scope, Wording, syntax_errors};
use crate::diagnostic::{Error, ErrorKind, Result, Source};
use crate::show::{Console, Shown, View};
use crate::syntax::ast::StatementKind;
use crate::syntax::is_name;

impl Interpreter {
    /// The value of an expression, in which each of `names` hides any declaration. `None` for a view or a `print`,
    /// which go to the console. It declares nothing, and leaves `ans` as it was.
    pub fn evaluate(
        &mut self,
        expression: Source,
        names: &[(&str, Datum)],
        console: &mut dyn Console,
    ) -> Result<Option<Datum>> {
        let mut datum = None;
        self.between_inputs(console, |this, console| {
            let result = this.work_out(expression, names, console);
            datum = this.last_shown.take().map(|LastShown { value, .. }| {
                let meanings = Vec::from_iter(Contents::of(&value).into_meanings());
                let anchor =
                    (!meanings.is_empty()).then(|| Arc::new(Anchor { owner: this.identity.clone(), meanings }));
                this.anchors.extend(anchor.iter().map(Arc::downgrade));
                Datum { value, anchors: anchor.into_iter().collect() }
            });
            result
        })?;
        Ok(datum)
    }

    fn work_out(&mut self, expression: Source, names: &[(&str, Datum)], console: &mut dyn Console) -> Result<()> {
        let (statements, mut given) = (self.loader.parse(expression)?, Scope::default());
        Error::refuse_all(syntax_errors(&statements))?;
        let Some(statement) =
            statements.first().filter(|it| statements.len() == 1 && matches!(it.kind, StatementKind::Expr(_)))
        else {
            return Err(Error::of_kind(ErrorKind::Usage, "this is not one expression")
                .with_help("run declarations and statements as code"));
        };
        let wording = Wording { statement: statement.clone(), mentions: Vec::new(), members: Vec::new() };
        for (name, datum) in names {
            if !is_name(name) {
                return Err(Error::of_kind(ErrorKind::Usage, format!("{name:?} can't be a name in grundy")));
            } else if datum.anchors.iter().any(|anchor| !Arc::ptr_eq(&anchor.owner, &self.identity)) {
                return Err(Error::of_kind(
                    ErrorKind::Usage,
                    format!("`{name}` holds a position or a function of another session"),
                )
                .with_help("pass its arguments, and make it again in this one"));
            }
            let id = self.machine.program.add_result(name, &wording);
            self.machine.load();
            self.machine.set_constant(id, datum.value.clone());
            given.insert(
                name,
                Entry { meaning: Meaning::Constant(id), declaration: Some(statement.clone()), ambiguous: false },
            );
        }
        let outer = [&[&given][..], &self.definitions.layers()].concat();
        let steps = self.loader.compile(&mut self.machine.program, &statements, &outer, &[])?.steps;
        self.warn(&steps, console);
        self.run_steps(&steps, &mut WithoutValues(console)).map_err(|stop| stop.1)
    }
}

struct WithoutValues<'a>(&'a mut dyn Console);

impl Console for WithoutValues<'_> {
    fn value(&mut self, _: &Shown) -> io::Result<()> {
        Ok(())
    }

    fn print(&mut self, line: &str) -> io::Result<()> {
        self.0.print(line)
    }

    fn note(&mut self, note: &str) {
        self.0.note(note);
    }

    fn view(&mut self, view: &View) -> io::Result<()> {
        self.0.view(view)
    }

    fn read_line(&mut self, prompt: &str) -> io::Result<Option<String>> {
        self.0.read_line(prompt)
    }
}
