//! Frees, between inputs, the declarations that can no longer be reached.

use std::sync::Weak;

use hashbrown::HashSet;

use super::last_result::LAST_RESULT;
use super::reachable::Contents;
use super::session::Interpreter;
use crate::compile::Meaning;
use crate::platform::release_freed_memory;

/// Each input pays for a look at about this many declarations, in search of those that can be freed.
const MARKED_PER_INPUT: usize = 64;

impl Interpreter {
    pub(super) fn free_unreachable_when_due(&mut self) {
        self.unmarked_inputs += 1;
        let is_due = self.unmarked_inputs * MARKED_PER_INPUT >= self.definitions.declarations.len();
        if is_due && self.unmarked_inputs * MARKED_PER_INPUT >= self.anchors.len()
            || self.machine.budget.is_memory_scarce()
        {
            self.unmarked_inputs = 0;
            self.free_unreachable();
        }
    }

    /// Frees the code, the values and the answers of the declarations that no name leads to any more.
    fn free_unreachable(&mut self) {
        self.machine.load();
        let in_play = self.open_games.values().flat_map(|game| Contents::of(game.start()).into_meanings());
        self.anchors.retain(|anchor| anchor.strong_count() > 0);
        let held = self.anchors.iter().filter_map(Weak::upgrade).flat_map(|anchor| anchor.meanings.clone());
        let reached = self.marker.reachable(self.definitions.meanings().chain(in_play).chain(held), &self.machine);
        let program = &self.machine.program;
        let (mut unreachable, mut files) = (Vec::new(), HashSet::new());
        for (&meaning, wording) in program.wordings.iter().filter(|(_, it)| program.is_users(it.statement.span)) {
            if !reached.contains(&meaning) {
                unreachable.push(meaning);
                continue;
            }
            files.insert(wording.statement.span.file);
            if let Meaning::Constant(id) = meaning {
                // `--set` gives it code from another source.
                files.insert(program.constant(id).body.span.file);
            }
        }
        files.extend(self.definitions.declarations.iter().map(|declaration| declaration.statement.span.file));
        let frees_declarations = unreachable.iter().any(|&meaning| program.name(meaning) != LAST_RESULT);
        if self.machine.free(&unreachable) {
            self.forget_answers();
        } else if frees_declarations {
            self.oracle.book.forget_scripts();
        }
        self.loader.keep_only(&files, &self.machine.program);
        if frees_declarations {
            release_freed_memory();
        }
    }
}
