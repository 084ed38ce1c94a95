//! The functions that are compiled on their own, and their caches.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::data::{Form, Names, Pool, View};
use super::foreign::{Argument, Callee, Peephole};
use super::interner::Interner;
use super::kernel::Kernel;
use super::sets::Domain;
use crate::budget::Budget;
use crate::compile::FunctionId;
use crate::diagnostic::Result;
use crate::game::{Grid, KeySpace, MOST_AXES, Store};
use crate::runtime::Value;

/// A cell above this holds the number of a row of results. Any other holds one more than the result.
pub const LARGEST_DIRECT_CELL: u32 = 1 << 31;
/// A function with linear recursion forgets scattered results once it has this many.
const MOST_LINEAR_RESULTS: u64 = 1 << 21;

/// What a kernel may assume and do.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Setting {
    /// The sets that it builds are bits over this, where their members have the right form.
    pub domain: Option<Arc<Domain>>,
    /// It makes no guesses, since those of an earlier kernel were wrong.
    pub is_cautious: bool,
    /// It is part of a script, so it may ask questions.
    pub may_ask: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    pub function: FunctionId,
    pub args: Vec<Argument>,
    pub setting: Setting,
}

pub struct Function {
    pub callee: Arc<Callee>,
    /// While the kernel is being built, this is what the recursive calls are taken to give.
    pub result: Form,
    pub kernel: Option<Arc<Kernel>>,
    is_linear: bool,
    cache: Cache,
    /// For the arguments that aren't plain words.
    serials: Vec<(Interner, IndexSet<Value, foldhash::fast::RandomState>)>,
}

struct Cache {
    space: KeySpace,
    keys: Interner,
    cells: Store<u32>,
    rows: Vec<i64>,
    pool: Pool,
}

pub type Functions = IndexMap<Variant, Function, foldhash::fast::RandomState>;

impl Cache {
    fn new(key_words: usize) -> Cache {
        let space = match key_words {
            1 => KeySpace::Line,
            axes @ 2..=MOST_AXES => KeySpace::Grid(Grid { axes }),
            _ => KeySpace::Scattered,
        };
        Cache { space, keys: Interner::default(), cells: Store::new(space), rows: Vec::new(), pool: Pool::default() }
    }

    #[inline]
    fn key(&mut self, words: &[i64], budget: &Budget) -> Result<u64> {
        self.space.key(words).map_or_else(|| self.keys.key(words, budget), Ok)
    }
}

impl Function {
    pub fn new(id: usize, args: &[Argument], is_linear: bool) -> Function {
        let words = |arg: &Argument| match arg {
            Argument::Words(form) if !form.has_addresses() => form.width(),
            arg => usize::from(matches!(arg, Argument::Words(_))),
        };
        let (key_words, cache) = (args.iter().map(words).sum(), Arc::new(Peephole { shift: 2, ..Peephole::default() }));
        Function {
            callee: Arc::new(Callee { entry: 0.into(), id, key_words, cache }),
            result: Form::Never,
            kernel: None,
            is_linear,
            cache: Cache::new(key_words),
            serials: args.iter().map(|_| Default::default()).collect(),
        }
    }

    /// No result that leads to memory may be in use.
    pub fn forget(&mut self) {
        self.callee.cache.close();
        self.cache = Cache::new(self.callee.key_words);
    }

    /// A number that is the same for equal arguments of one form.
    pub fn serial(&mut self, place: usize, form: &Form, arg: View, names: &dyn Names) -> Result<i64> {
        fn spell(view: View, words: &mut Vec<i64>) {
            match (view, view.outline()) {
                (View::Int(number), _) => words.push(number),
                (View::Bool(truth), _) => words.push(truth.into()),
                (View::Char(letter), _) => words.push(letter as i64),
                (View::Range(range), _) => words.extend([range.start, range.len as i64]),
                (View::Bits(_, bits), _) => words.extend(bits),
                (View::LongBits(_, bits), _) => words.extend(bits),
                (View::Array(_, rows), _) if let Some(flat) = rows.flat() => {
                    words.push(rows.count() as i64);
                    words.extend(flat);
                }
                (_, outline) => {
                    words.extend(outline.map(|outline| outline.1 as i64));
                    view.items().for_each(|item| spell(item, words));
                }
            }
        }
        let (interner, values) = &mut self.serials[place];
        if form.has_values() || !form.is_plain() {
            let known = if let View::Value(value) = arg { values.get_index_of(value) } else { None };
            return Ok(known.map_or_else(|| arg.to_value(names).map(|value| values.insert_full(value).0), Ok)? as i64);
        }
        let mut words = Vec::with_capacity(64);
        spell(arg, &mut words);
        Ok(interner.key(&words, names.budget())? as u32 as i64)
    }

    /// Writes the result for a key, and says whether it is known.
    #[inline]
    pub fn recall(&mut self, key: &[i64], result: &mut [i64], budget: &Budget) -> Result<bool> {
        let key = self.cache.key(key, budget)?;
        match self.cache.cells.get(key) {
            0 => return Ok(false),
            cell @ ..=LARGEST_DIRECT_CELL => result[0] = i64::from(cell - 1),
            cell => {
                let (row, width) = ((cell - LARGEST_DIRECT_CELL - 1) as usize, self.result.width());
                result[..width].copy_from_slice(&self.cache.rows[row * width..][..width]);
            }
        }
        Ok(true)
    }

    /// Keeps the result that follows the key among `words`, and writes its lasting words. Returns false if it can't.
    ///
    /// # Safety
    /// Those words are a value of the form of the result.
    #[inline]
    pub unsafe fn remember(&mut self, words: &[i64], result: &mut [i64], names: &dyn Names) -> Result<bool> {
        let (budget, (key, given)) = (names.budget(), words.split_at(self.callee.key_words));
        if self.is_linear && self.cache.cells.scattered() >= MOST_LINEAR_RESULTS {
            if self.result.has_addresses() {
                return Ok(false);
            }
            self.forget();
        }
        let cache = &mut self.cache;
        let cell = match *given {
            [only] if (0..LARGEST_DIRECT_CELL.into()).contains(&only) => {
                result[0] = only;
                only as u32 + 1
            }
            _ => {
                // SAFETY: as the caller promises, and `result` is as wide as any form.
                let fits = unsafe {
                    View::of(&self.result, given.as_ptr()).write(
                        &self.result,
                        result.as_mut_ptr(),
                        &mut cache.pool,
                        names,
                    )
                }?;
                let row = u32::try_from(cache.rows.len() / given.len()).ok().filter(|_| fits);
                let Some(cell) = row.and_then(|row| row.checked_add(LARGEST_DIRECT_CELL + 1)) else { return Ok(false) };
                cache.rows.extend_from_slice(&result[..given.len()]);
                cell
            }
        };
        let key = cache.key(key, budget)?;
        let is_in_array = cache.cells.in_array(key).is_some();
        let stored = cache.cells.set(key, cell, budget);
        if !is_in_array {
            self.callee.cache.open(cache.cells.array());
        }
        stored.map(|()| true)
    }
}
