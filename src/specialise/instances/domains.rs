//! Which instance takes a game's sets: the one whose domain fits two words, else the one with a long domain, else
//! the one for any value. A domain is chosen when it is first needed and never changes, so no set ever moves.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Instances, Naming};
use crate::compile::Builtin;
use crate::compile::ir::{Callable, ExprKind};
use crate::diagnostic::Result;
use crate::game::InstanceId;
use crate::runtime::{Machine, Value};
use crate::specialise::data::{LongDomain, View};
use crate::specialise::sets::Domain;
use crate::specialise::signature::Slot;

/// The bits of each long set among some arguments, end to end.
pub type LongWords = SmallVec<[i64; 32]>;

/// The keys of a map among the arguments, which later sets are likely to hold.
fn vertices(args: &[Value], most: usize) -> &[Value] {
    let keys = args.iter().filter_map(|arg| if let Value::Map(map) = arg { Some(map.keys()) } else { None });
    keys.into_iter().find(|keys| keys.len() <= most).unwrap_or_default()
}

fn members(set: &Value) -> &[Value] {
    if let Value::Set(members) = set { members } else { &[] }
}

impl Instances {
    pub(super) fn sets<'a, T>(&'a self, instance: InstanceId, args: &'a [T]) -> impl Iterator<Item = &'a T> + Clone {
        self.signature(instance).slots.iter().zip(args).filter(|(slot, _)| matches!(slot, Slot::Set)).map(|it| it.1)
    }

    fn values(&self, machine: &Machine, args: &[View]) -> Result<Vec<Value>> {
        args.iter().map(|arg| arg.to_value(&Naming(machine, self))).collect()
    }

    /// The first sets that aren't empty choose it.
    #[cold]
    pub(super) fn choose_domain(&mut self, instance: InstanceId, machine: &Machine, args: &[View]) -> Result<()> {
        let args = self.values(machine, args)?;
        let sets: Vec<&[Value]> = self.sets(instance, &args).map(members).filter(|set| !set.is_empty()).collect();
        if sets.is_empty() {
            return Ok(());
        }
        let mut is_graph = false;
        for line in machine.program.game(self.signature(instance).game).lines() {
            line.walk(&mut |expr| {
                is_graph |= matches!(expr.kind, ExprKind::Call(Callable::Builtin(Builtin::Components), _))
            });
        }
        let holds_all = |domain: &Domain| self.sets(instance, &args).all(|set| View::from(set).bits(domain).is_some());
        let domain = Domain::for_sets(&sets, vertices(&args, 128), is_graph, holds_all);
        self.keys[instance.index()].domain = Some(Arc::new(domain.unwrap_or(Domain::Members(Vec::new()))));
        Ok(())
    }

    /// The instance for arguments whose sets aren't all in the domain of this one.
    pub(super) fn beyond(
        &mut self,
        instance: InstanceId,
        (machine, args): (&Machine, &[View]),
        words: &mut LongWords,
    ) -> Result<InstanceId> {
        let [long, other] = match self.keys[instance.index()].beyond {
            Some(both) => both,
            None => self.go_beyond(instance, machine, args)?,
        };
        let Some(domain) = self.long_domain(long) else { return Ok(other) };
        let mut sets = self.sets(instance, args);
        let is_suited = sets.clone().any(|&set| domain.suits(set));
        let write = |&set: &View| {
            let start = words.len();
            words.resize(start + domain.width(), 0);
            domain.write(set, &mut words[start..])
        };
        Ok(if is_suited && sets.all(write) { long } else { other })
    }

    #[cold]
    fn go_beyond(&mut self, instance: InstanceId, machine: &Machine, args: &[View]) -> Result<[InstanceId; 2]> {
        let args = self.values(machine, args)?;
        let both = [Slot::LongSet, Slot::Other].map(|wider| {
            let mut signature = self.signature(instance).clone();
            signature.slots.iter_mut().filter(|slot| **slot == Slot::Set).for_each(|slot| *slot = wider.clone());
            self.instance(signature)
        });
        if self.keys[both[0].index()].long_domain.is_none() {
            let own: Vec<Value> = self.sets(instance, &args).flat_map(members).cloned().collect();
            let keys = vertices(&args, usize::MAX);
            let are_vertices = own.first().is_some_and(|member| keys.binary_search(member).is_ok());
            let all = [&own[..], if are_vertices { keys } else { &[] }].concat();
            machine.budget.reserve::<[Value; 8]>(all.len() as u64)?;
            machine.budget.spend(16 * all.len())?;
            self.keys[both[0].index()].long_domain = Some(LongDomain::holding(all).map(Arc::new));
        }
        Ok(*self.keys[instance.index()].beyond.insert(both))
    }
}
