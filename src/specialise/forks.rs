//! Copies of the rules for other threads. Each has a machine and caches of its own, and they share their keys.

use std::any::Any;
use std::sync::Arc;

use super::instances::Instances;
use super::rulebook::Rulebook;
use super::rules::ScriptRules;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::game::{Fork, Forks, InstanceId, Moves, PartKey, Rules};
use crate::runtime::Machine;

/// With more kinds of part than this, copying them takes longer than a shift.
const MOST_KINDS: usize = 1 << 14;
/// So many are built at most, to see whether rules can fail.
const MOST_KERNELS: usize = 64;

struct ForkedRules {
    machine: Machine,
    book: Rulebook,
    /// [`Instances::kinds`] when it was made.
    kinds: usize,
}

fn own(fork: &mut Box<dyn Fork>) -> &mut ForkedRules {
    (&mut **fork as &mut dyn Any).downcast_mut().expect("these rules made it")
}

fn instances(fork: &mut Box<dyn Fork>) -> &mut Instances {
    &mut own(fork).book.stock.instances
}

impl Fork for ForkedRules {
    fn lend(&mut self, work: &mut dyn FnMut(&mut dyn Rules)) {
        work(&mut ScriptRules { machine: &mut self.machine, book: &mut self.book });
    }
}

impl Rules for ScriptRules<'_> {
    fn fork(&self, budget: Arc<Budget>) -> Option<Box<dyn Fork>> {
        let kinds = Some(self.book.stock.instances.kinds()).filter(|&kinds| kinds <= MOST_KINDS)?;
        Some(Box::new(ForkedRules { machine: self.machine.fork(budget), book: self.book.fork(), kinds }))
    }

    fn share_keys(&mut self, forks: &mut Forks, shift: &mut dyn FnMut(&mut Forks)) -> bool {
        let (leader, kinds) = (&mut self.book.stock.instances, own(&mut forks[0]).kinds);
        if leader.kinds() != kinds {
            return false;
        }
        let shared: Vec<_> = leader.interners().map(|interner| interner.share(forks.len())).collect();
        for fork in forks.iter_mut() {
            instances(fork).interners().zip(&shared).for_each(|(interner, shared)| interner.join(shared.clone()));
        }
        shift(forks);
        for fork in forks.iter_mut() {
            instances(fork).interners().for_each(|interner| interner.leave());
        }
        leader.interners().zip(shared).for_each(|(interner, shared)| interner.gather(shared));
        let grown = forks.iter_mut().map(instances).max_by_key(|instances| instances.kinds());
        grown.filter(|grown| grown.kinds() != kinds).map(|grown| leader.adopt(grown)).is_none()
    }

    fn adopt_instances(&mut self, fork: &mut Box<dyn Fork>) -> bool {
        let (own, theirs) = (&mut self.book.stock.instances, instances(fork));
        (0..theirs.count()).map(InstanceId).all(|id| own.instance(theirs.signature(id).clone()) == id)
    }

    fn cannot_fail(&mut self, part: PartKey) -> Result<bool> {
        let mut met = vec![part.instance];
        for place in 0..MOST_KERNELS {
            let Some(&instance) = met.get(place) else {
                return Ok(self.key_space(part.instance).point(part.key).is_some());
            };
            let kernel = if self.key_space(instance).axes() > 0 { self.kernel(instance)?.ok() } else { None };
            let Some(targets) = kernel.and_then(|kernel| kernel.targets_if_faultless()) else { break };
            for target in targets {
                met.extend((!met.contains(&target)).then_some(target));
            }
        }
        Ok(false)
    }
}
