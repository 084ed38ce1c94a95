//! What has been specialised so far: the keys of each instance, its kernel and its code.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::data::{Arena, Form, Names, Term};
use super::foreign::{Argument, Peephole};
use super::instances::Naming;
use super::kernel::Kernel;
use super::native::Native;
use super::partial::Stock;
use super::shape::HeapFinding;
use super::signature::Slot;
use super::stable::Fingerprints;
use super::unrolled::Unrolled;
use super::windowed::WindowCode;
use crate::compile::GameId;
use crate::diagnostic::Result;
use crate::game::{InstanceId, OptionBuffer, PartKey};
use crate::runtime::isomorphism::Labeller;
use crate::runtime::{Machine, MoveList, Site, Value};

/// About as much work in the VM as compiling a kernel takes.
pub(super) const WARM_UP: u64 = 150_000;

const MOST_EXISTING: usize = 1 << 14;

/// When rules and scripts are compiled to native code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NativeCode {
    Never,
    #[default]
    WhenBusy,
    /// For tests, whose games are small.
    #[cfg(test)]
    AtOnce,
}

#[derive(Clone, Copy)]
pub(super) enum Tier {
    Warming {
        work: u64,
    },
    /// `credit` rises with each run and falls faster with each bail. At 0 the kernel costs more than it saves.
    Native {
        credit: u32,
    },
    Interpreted,
}

/// What is known of the rules of one instance.
pub(super) struct Ruleset {
    pub tier: Tier,
    pub kernel: Option<Result<Arc<Kernel>, &'static str>>,
    /// It is taken out while it runs, so a rule that comes back to itself through `options` compiles another.
    #[expect(clippy::vec_box, reason = "it is moved for each position")]
    pub idle_code: Vec<Box<Native>>,
    /// For a nested instance, forms that hold all the varying arguments that have been seen.
    pub forms: Vec<Form>,
    pub is_cautious: bool,
    /// It is taken out while it runs, and for good if it is hopeless.
    pub unrolled: Option<Box<Unrolled>>,
    pub heap_shape: HeapFinding,
    pub windows: Option<Box<WindowCode>>,
    pub counter: Option<Box<Native>>,
}

/// The code of a site for some inputs.
pub(super) struct Script {
    pub inputs: Vec<Argument>,
    pub result: Form,
    pub code: Native,
}

#[derive(Default)]
pub(super) struct Scripts {
    pub variants: Vec<Script>,
    pub compiled: u32,
    pub is_cautious: bool,
}

/// All that has been specialised so far.
#[derive(Default)]
pub struct Rulebook {
    pub(super) stock: Stock,
    pub(super) rulesets: Vec<Ruleset>,
    pub(super) function_code: Vec<Native>,
    /// By the address of the site.
    pub(super) scripts: HashMap<usize, (Arc<Site>, Scripts)>,
    pub(super) native_code: NativeCode,
    pub(super) arena: Box<Arena>,
    /// Those on the solver's arrays.
    pub(super) open_peepholes: Vec<Arc<Peephole>>,
    pub(super) nested_expansions: u32,
    existing: HashSet<PartKey>,
    pub(super) idle_words: Vec<Vec<i64>>,
    pub(super) idle_options: Vec<OptionBuffer>,
    pub(super) moves: MoveList,
    pub fingerprints: Fingerprints,
    pub(super) labeller: Box<Labeller>,
}

impl NativeCode {
    /// How many turns of loops a script makes in the VM first. They take about as long as compiling them.
    pub fn patience(self) -> i64 {
        match self {
            NativeCode::Never => i64::MAX,
            NativeCode::WhenBusy => 1 << 15,
            #[cfg(test)]
            NativeCode::AtOnce => 0,
        }
    }
}

impl Rulebook {
    pub fn new(native_code: NativeCode) -> Rulebook {
        Rulebook { native_code, ..Rulebook::default() }
    }

    /// One that knows the same kinds of part, and shares the code that is portable. It compiles the rest at once.
    pub(super) fn fork(&self) -> Rulebook {
        let mut fork = Rulebook::new(self.native_code);
        fork.stock.instances = self.stock.instances.fork();
        for (ruleset, instance) in self.rulesets.iter().zip((0..).map(InstanceId)) {
            let copy = fork.ruleset(instance);
            (copy.forms, copy.is_cautious) = (ruleset.forms.clone(), ruleset.is_cautious);
            copy.unrolled = ruleset.unrolled.clone();
            copy.counter = ruleset.counter.clone().filter(|code| code.kernel.is_portable());
            copy.tier = match (ruleset.tier, &ruleset.kernel) {
                (Tier::Native { .. }, Some(Ok(kernel))) if kernel.is_portable() => {
                    (copy.kernel, copy.idle_code) = (ruleset.kernel.clone(), ruleset.idle_code.clone());
                    ruleset.tier
                }
                (Tier::Native { .. }, _) => Tier::Warming { work: WARM_UP },
                (tier, _) => tier,
            };
        }
        fork
    }

    #[inline]
    pub fn key(&mut self, machine: &Machine, game: GameId, args: &[Value]) -> Result<PartKey> {
        self.stock.instances.part_key(machine, game, args)
    }

    #[inline(always)]
    pub fn plain_key(&self, game: GameId, args: &[Value]) -> Option<PartKey> {
        self.stock.instances.plain_key(game, args)
    }

    /// How many times adding 1 to a part's key adds 1 to its last argument.
    pub fn room_after(&self, part: PartKey) -> u64 {
        let counts = self.stock.instances.signature(part.instance).slots.last() == Some(&Slot::Int);
        if counts { self.stock.instances.space(part.instance).room_after(part.key) } else { 0 }
    }

    pub fn game(&self, instance: InstanceId) -> GameId {
        self.stock.instances.signature(instance).game
    }

    pub fn position(&self, machine: &Machine, parts: impl IntoIterator<Item = PartKey>) -> Result<Value> {
        Naming(machine, &self.stock.instances)
            .position(&parts.into_iter().map(|part| Term::new(part, 1)).collect::<Vec<_>>())
    }

    /// Whether a part passes its `where`. Those that did are kept in mind for a while, since compounds ask again and again.
    pub(super) fn exists(&mut self, machine: &mut Machine, part: PartKey) -> Result<bool> {
        let game = self.game(part.instance);
        if machine.program.game(game).condition().is_none() || self.existing.contains(&part) {
            return Ok(true);
        } else if self.existing.len() >= MOST_EXISTING {
            self.existing.clear();
        }
        let args = self.stock.instances.args(machine, part)?;
        machine.exists(game, &args).inspect(|&exists| self.existing.extend(exists.then_some(part)))
    }

    /// Frees the code of scripts and the cached results of functions. No native code may be running.
    pub fn forget_scripts(&mut self) {
        self.scripts.clear();
        self.stock.functions.values_mut().for_each(|function| function.forget());
        self.stock.forget_constants();
    }

    /// The solver may move its arrays after this.
    #[inline]
    pub(super) fn close_peepholes(&mut self) {
        self.open_peepholes.drain(..).for_each(|peephole| peephole.close());
    }

    #[inline]
    pub(super) fn ruleset(&mut self, instance: InstanceId) -> &mut Ruleset {
        while self.rulesets.len() <= instance.index() {
            let (kernel, idle_code, forms, is_cautious, windows, counter) = Default::default();
            let tier = Tier::Warming { work: if self.native_code.patience() == 0 { WARM_UP } else { 0 } };
            self.rulesets.push(Ruleset {
                tier,
                kernel,
                idle_code,
                forms,
                is_cautious,
                unrolled: Some(Box::default()),
                heap_shape: HeapFinding::From(0),
                windows,
                counter,
            });
        }
        &mut self.rulesets[instance.index()]
    }
}
