//! `unlabelled` on the words of a form, without making values. It gives what the built-in gives.

use super::arena::{Arena, Room};
use super::form::{Form, Kind};
use super::rows::sort_rows;
use super::view::View;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::runtime::isomorphism::{Bracket, Labeller, Structure};

impl Form {
    /// A form that holds its values under any names for their integers.
    pub fn renamed(&self) -> Form {
        match self {
            _ if !self.is_plain() => Form::Any,
            Form::Tuple(items) => Form::tuple(items.iter().map(Form::renamed).collect()),
            Form::Bits(_) | Form::LongBits(_) => Form::set(self.row().renamed()),
            Form::Range(_) => Form::list(Form::Int),
            Form::Array(kind, row) => Form::Array(*kind, Box::new(row.renamed())),
            _ => self.clone(),
        }
    }
}

/// Renames the integers of `words`, whose arrays are copied to the arena.
///
/// # Safety
/// The words are a value of this form, which is one that [`Form::renamed`] gives and has no [`Form::Any`].
pub unsafe fn unlabel(
    words: &mut [i64],
    form: &Form,
    labeller: &mut Labeller,
    arena: &mut Arena,
    budget: &Budget,
) -> Result<()> {
    labeller.structure.clear();
    // SAFETY: as the caller promises.
    lay_out(unsafe { View::of(form, words.as_ptr()) }, &mut labeller.structure, budget)?;
    labeller.run(budget)?;
    // SAFETY: as the caller promises.
    unsafe { rename(words, form, labeller, arena, budget) }
}

fn lay_out(view: View, structure: &mut Structure, budget: &Budget) -> Result<()> {
    match (view, view.outline()) {
        (View::Int(name), _) => structure.integer(name),
        (View::Bool(truth), _) => structure.boolean(truth),
        (_, Some((Kind::Text, count))) => {
            let characters = view.items().filter_map(|it| if let View::Char(it) = it { Some(it) } else { None });
            structure.text(count, characters, budget)?
        }
        (_, outline) => {
            let (kind, count) = outline.expect("the form has only words and collections");
            let bracket = match kind {
                Kind::Set => Bracket::Set,
                Kind::Map => Bracket::Map,
                _ => Bracket::List,
            };
            structure.open(bracket, count as u64, budget)?;
            match view.integers() {
                Some(names) => names.iter().for_each(|&name| structure.integer(name)),
                None => view.items().try_for_each(|item| lay_out(item, structure, budget))?,
            }
            structure.close();
        }
    }
    Ok(())
}

/// # Safety
/// As for [`unlabel`].
unsafe fn rename(
    words: &mut [i64],
    form: &Form,
    labeller: &Labeller,
    arena: &mut Arena,
    budget: &Budget,
) -> Result<()> {
    match form {
        Form::Int => words[0] = labeller.label(words[0]),
        Form::Tuple(items) => {
            let mut start = 0;
            for item in items {
                // SAFETY: the words of a tuple are those of its items.
                unsafe { rename(&mut words[start..], item, labeller, arena, budget) }?;
                start += item.width();
            }
        }
        Form::Array(kind @ (Kind::List | Kind::Set | Kind::Map), row) if words[1] > 0 => {
            let length = words[1] as usize * row.width();
            let address = arena.words(length, budget)?;
            // SAFETY: an array is the address of its rows, and the arena has given room for as many words.
            unsafe {
                address.copy_from_nonoverlapping(words[0] as *const i64, length);
                let rows = std::slice::from_raw_parts_mut(address, length);
                match **row {
                    Form::Int => rows.iter_mut().for_each(|name| *name = labeller.label(*name)),
                    _ => rows.chunks_mut(row.width()).try_for_each(|own| rename(own, row, labeller, arena, budget))?,
                }
                if *kind != Kind::List {
                    sort_rows(rows, row, budget)?;
                }
            }
            words[0] = address as i64;
        }
        _ => {}
    }
    Ok(())
}
