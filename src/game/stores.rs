//! A store for each instance, and one for sums.

use super::key::{InstanceId, KeySpace, PartKey};
use super::moves::Moves;
use super::store::Store;
use crate::budget::Budget;
use crate::diagnostic::Result;

#[derive(Default)]
pub struct Stores<T>(Vec<Option<Box<Store<T>>>>);

impl<T: Copy + Default + PartialEq> Stores<T> {
    #[inline(always)]
    pub fn store(&self, instance: InstanceId) -> Option<&Store<T>> {
        self.0.get(instance.0.wrapping_add(1) as usize)?.as_deref()
    }

    #[inline(always)]
    pub fn get(&self, part: PartKey) -> T {
        match self.store(part.instance) {
            Some(store) => store.get(part.key),
            None => T::default(),
        }
    }

    #[inline(always)]
    pub fn prefetch(&self, part: PartKey) {
        if let Some(store) = self.store(part.instance) {
            store.prefetch(part.key);
        }
    }

    /// The cells that are set.
    pub fn entries(&self) -> impl Iterator<Item = (PartKey, T)> {
        let stores = (0u32..)
            .zip(&self.0)
            .filter_map(|(index, store)| Some((InstanceId(index.wrapping_sub(1)), store.as_ref()?)));
        stores.flat_map(|(instance, store)| store.entries().map(move |(key, cell)| (PartKey { key, instance }, cell)))
    }

    pub fn retain(&mut self, keep: impl Fn(T) -> bool, budget: &Budget) -> Result<()> {
        self.0.iter_mut().flatten().try_for_each(|store| store.retain(&keep, budget))
    }

    #[inline(always)]
    pub fn of(&mut self, instance: InstanceId, rules: &dyn Moves) -> &mut Store<T> {
        let index = instance.0.wrapping_add(1) as usize;
        if self.0.len() <= index {
            self.0.resize_with(index + 1, || None);
        }
        self.0[index].get_or_insert_with(|| {
            Box::new(Store::new(if index == 0 { KeySpace::Scattered } else { rules.key_space(instance) }))
        })
    }

    #[inline(always)]
    pub fn set(&mut self, part: PartKey, cell: T, rules: &dyn Moves, budget: &Budget) -> Result<()> {
        self.of(part.instance, rules).set(part.key, cell, budget)
    }
}
