//! In an unrolled kernel, a map with constant keys stays one symbol for each value.

use std::collections::BTreeMap;

use super::builder::{Builder, Flow, UNFIT};
use super::collecting::Plan;
use super::spelled::LONGEST_SPELLED;
use super::symbol::{Array, Symbol};
use crate::runtime::Value;
use crate::specialise::data::Kind;
use crate::specialise::kernel::Atom;

pub type Entries = BTreeMap<Value, Symbol>;

pub fn pairs(entries: Entries) -> impl Iterator<Item = Symbol> {
    entries.into_iter().map(|(key, value)| Symbol::Tuple(vec![Symbol::Const(key), value]))
}

impl Builder<'_> {
    pub fn entries(&self, map: &Symbol) -> Option<Entries> {
        match map {
            Symbol::Record(entries) => Some(entries.clone()),
            Symbol::Const(Value::Map(map)) if self.input.is_some() && map.keys().len() <= LONGEST_SPELLED => {
                Some(map.entries().map(|(key, value)| (key.clone(), Symbol::Const(value.clone()))).collect())
            }
            _ => None,
        }
    }

    pub fn record(&self, entries: Entries) -> Flow<Symbol> {
        match entries.iter().map(|(key, value)| Some((key.clone(), value.as_const()?))).collect() {
            Some(constant) => Value::map(constant, &self.machine.budget.aside()).map(Symbol::Const).or(Err(UNFIT)),
            None => Ok(Symbol::Record(entries)),
        }
    }

    /// The map of some pairs, if each key is constant. Of equal ones the last counts.
    pub fn record_of(&self, pairs: impl IntoIterator<Item = Symbol>) -> Option<Flow<Symbol>> {
        self.input.as_ref()?;
        let mut entries = Entries::new();
        for pair in pairs {
            let [key, value] = pair.as_tuple(2)?.try_into().ok()?;
            entries.insert(key.as_const()?, value);
        }
        Some(self.record(entries))
    }

    /// If the key is constant and the map is a record: its value there, if it has one.
    pub fn field(&self, map: &Symbol, key: &Symbol) -> Option<Option<Symbol>> {
        let Symbol::Record(entries) = map else { return None };
        Some(entries.get(&key.as_const()?).cloned())
    }

    pub fn record_rows(&mut self, entries: &Entries) -> Flow<Array> {
        let plan = Plan { tidy: None, ..Plan::new(Kind::Map, Some(Atom::Const(entries.len() as i64))) };
        self.collect(plan, &mut |this, push| pairs(entries.clone()).try_for_each(|pair| push(this, pair)))
    }
}
