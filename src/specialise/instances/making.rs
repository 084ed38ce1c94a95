//! Turns a game with its arguments into an instance and a key.

use std::slice;

use smallvec::SmallVec;

use super::domains::LongWords;
use super::{DEEP, Instances, Keys, Naming};
use crate::budget::Budget;
use crate::compile::GameId;
use crate::diagnostic::Result;
use crate::game::{Grid, InstanceId, KeySpace, PartKey};
use crate::runtime::{Machine, Part, Value};
use crate::specialise::data::{Form, Term, View};
use crate::specialise::foreign::Argument;
use crate::specialise::nested::{Encoding, Nested, Owner};
use crate::specialise::sets::{Bits, Domain};
use crate::specialise::signature::{Signature, Slot};
use crate::specialise::words;

struct Encoder<'a>(&'a Machine, &'a mut Instances, InstanceId);

impl Instances {
    /// The instance that the arguments have if their sets lie in its domain.
    #[inline]
    fn instance_for(&mut self, machine: &Machine, game: GameId, args: &[View]) -> Result<InstanceId> {
        let fits = |(slot, &arg): (&Slot, &View)| match slot {
            Slot::Fixed(fixed) => match arg {
                View::Array(_, rows) if !rows.form().is_flat() || arg.outline().is_none() => {
                    arg.to_value(&Naming(machine, self)).is_ok_and(|arg| arg == *fixed)
                }
                View::Tuple(_) if arg.integers().is_none() => {
                    arg.to_value(&Naming(machine, self)).is_ok_and(|arg| arg == *fixed)
                }
                _ => View::from(fixed).order(arg).is_eq(),
            },
            _ => std::mem::discriminant(slot) == std::mem::discriminant(&Slot::of_varying(arg)),
        };
        let all_fit = |latest: &&InstanceId| {
            self.signatures.get_index(latest.index()).is_some_and(|known| known.slots.iter().zip(args).all(fits))
        };
        match self.latest.get(game.index()).and_then(|latest| latest.iter().find(all_fit)) {
            Some(&latest) => Ok(latest),
            None => self.find_instance(machine, game, args),
        }
    }

    #[inline(never)]
    fn find_instance(&mut self, machine: &Machine, game: GameId, args: &[View]) -> Result<InstanceId> {
        let slot = |(&fixed, &arg): (&bool, &View)| {
            if fixed { arg.to_value(&Naming(machine, self)).map(Slot::Fixed) } else { Ok(Slot::of_varying(arg)) }
        };
        let slots = machine.program.game(game).fixed.iter().zip(args).map(slot).collect::<Result<_>>()?;
        let instance = self.instance(Signature { game, slots });
        self.latest.resize(self.latest.len().max(game.index() + 1), [InstanceId::NONE; 2]);
        self.latest[game.index()] = [instance, self.latest[game.index()][0]];
        if self.signature(instance).slots.iter().all(|slot| *slot == Slot::Int) {
            self.plain.resize(self.latest.len(), InstanceId::NONE);
            self.plain[game.index()] = instance;
        }
        Ok(instance)
    }

    #[inline]
    pub fn part_key(&mut self, machine: &Machine, game: GameId, args: &[Value]) -> Result<PartKey> {
        match self.plain_key(game, args) {
            Some(key) => Ok(key),
            None => self.key_of(machine, game, &args.iter().map(View::from).collect::<SmallVec<[View; 4]>>()),
        }
    }

    /// The key of a part whose arguments are one to three integers, without the work that other parts need.
    #[inline(always)]
    pub fn plain_key(&self, game: GameId, args: &[Value]) -> Option<PartKey> {
        let instance = self.plain.get(game.index()).copied().filter(|&instance| instance != InstanceId::NONE)?;
        let key = match *args {
            [Value::Int(a)] => a as u64,
            [Value::Int(a), Value::Int(b)] => Grid { axes: 2 }.pack(&[a, b])?,
            [Value::Int(a), Value::Int(b), Value::Int(c)] => Grid { axes: 3 }.pack(&[a, b, c])?,
            _ => return None,
        };
        Some(PartKey { instance, key })
    }

    /// No argument may be of [`Kind::Options`](crate::specialise::data::Kind).
    pub fn key_of(&mut self, machine: &Machine, game: GameId, args: &[View]) -> Result<PartKey> {
        let (mut instance, mut sets) = (self.instance_for(machine, game, args)?, SmallVec::<[Bits; 2]>::new());
        let mut long_sets = LongWords::new();
        if self.keys[instance.index()].has_sets {
            if self.domain(instance).is_none() {
                self.choose_domain(instance, machine, args)?;
            }
            let domain = self.domain(instance).map_or(&Domain::Naturals, |domain| domain);
            let all = self.sets(instance, args).map(|set| set.bits(domain)).collect();
            match all {
                Some(all) => sets = all,
                None => instance = self.beyond(instance, (machine, args), &mut long_sets)?,
            }
        }
        let key = match self.is_nested(instance) {
            true => self.nested_key(machine, instance, args, (&sets, &long_sets)),
            false => self.flat_key(instance, args, &sets, &machine.budget),
        };
        Ok(PartKey { instance, key: key? })
    }

    fn flat_key(&mut self, instance: InstanceId, args: &[View], sets: &[Bits], budget: &Budget) -> Result<u64> {
        let mut sets = sets.iter();
        self.words.clear();
        for (place, slot, is_last) in self.signatures[instance.index()].varying() {
            match (slot, args[place]) {
                (Slot::Set, _) => self.words.extend(sets.next().into_iter().flat_map(|set| set.tight().words())),
                (_, View::Int(value)) => self.words.push(value),
                (_, View::Bool(value)) => self.words.push(value.into()),
                (_, list) => {
                    self.words.extend(list.outline().filter(|_| !is_last).map(|outline| outline.1 as i64));
                    self.words.extend(list.items().filter_map(View::as_int));
                }
            }
        }
        self.keys[instance.index()].lending(self.is_lending).key(&self.words, budget)
    }

    fn nested_key(
        &mut self,
        machine: &Machine,
        instance: InstanceId,
        args: &[View],
        (sets, mut long_sets): (&[Bits], &[i64]),
    ) -> Result<u64> {
        let (mut encoding, mut sets) = (self.encoding.take().unwrap_or_default(), sets.iter());
        for (place, &arg) in args.iter().enumerate() {
            match self.signature(instance).slots[place] {
                Slot::Fixed(_) => {}
                Slot::Set => sets.next().into_iter().for_each(|&set| encoding.add_bits(set)),
                Slot::LongSet => {
                    let width = self.long_domain(instance).map_or(0, |domain| domain.width());
                    encoding.add_long_bits(long_sets.split_off(..width).unwrap_or_default())
                }
                _ => encoding.add(arg, 0, &mut Encoder(machine, self, instance))?,
            }
        }
        self.finish(instance, encoding, &machine.budget)
    }

    #[inline]
    fn finish(&mut self, instance: InstanceId, mut encoding: Box<Encoding>, budget: &Budget) -> Result<u64> {
        let Keys { nested, interner, .. } = self.keys[instance.index()].lending(self.is_lending);
        let key = encoding.finish(nested.get_or_insert_default(), interner, budget);
        self.encoding = Some(encoding);
        key
    }

    /// The key in a nested instance of the varying arguments, whose sets of bits are over its domain.
    ///
    /// # Safety
    /// The words are those of the arguments.
    #[inline]
    pub unsafe fn key_in(
        &mut self,
        machine: &Machine,
        instance: InstanceId,
        args: &[Argument],
        words: &[i64],
    ) -> Result<u64> {
        let (mut encoding, mut rest) = (self.encoding.take().unwrap_or_default(), words);
        for arg in args {
            let owner = &mut Encoder(machine, self, instance);
            match arg {
                Argument::Const(value) => encoding.add(value.into(), 0, owner)?,
                Argument::Words(form) => {
                    let own = rest.split_off(..form.width()).unwrap_or_default();
                    match form {
                        Form::Bits(_) => encoding.add_bits(Bits::from_words(own)),
                        // SAFETY: as the caller promises.
                        _ => unsafe { encoding.add_words(form, own.as_ptr(), 0, owner) }?,
                    }
                }
            }
        }
        self.finish(instance, encoding, &machine.budget)
    }

    /// The same where all the arguments are positions, each as the address and the number of its terms.
    ///
    /// # Safety
    /// The words are those of such arguments.
    #[inline(always)]
    pub unsafe fn quick_key(&self, instance: InstanceId, words: &[i64]) -> Option<u64> {
        // SAFETY: as the caller promises.
        let terms = |&[address, count]: &[i64; 2]| unsafe { slice::from_raw_parts(address as _, count as usize) };
        self.keys[instance.index()].nested.as_ref()?.key_of_positions(words.as_chunks().0.iter().map(terms))
    }

    /// The terms of a position, all marked as if they exist.
    pub fn terms(&mut self, machine: &Machine, position: &Value) -> Result<SmallVec<[Term; 4]>> {
        // These keys may become part of others.
        let (terms, was_lending) = (position.terms()?, std::mem::take(&mut self.is_lending));
        let term = |(part, copies): (&Part, u64)| {
            machine.budget.spend(8)?;
            let is_deep = part.args.iter().any(|arg| arg.depth() >= DEEP);
            if is_deep && let Some(&key) = self.deep_keys.get(part) {
                return Ok(Term::new(key, copies));
            }
            let key = self.part_key(machine, part.game.id, &part.args)?;
            self.deep_keys.extend(is_deep.then(|| (part.clone(), key)));
            Ok(Term::new(key, copies))
        };
        let terms = terms.iter().map(term).collect();
        self.is_lending = was_lending;
        terms
    }

    #[inline]
    pub fn key_of_words(&mut self, instance: InstanceId, words: &[i64], budget: &Budget) -> Result<u64> {
        self.keys[instance.index()].lending(self.is_lending).key(words, budget)
    }
}

impl Owner for Encoder<'_> {
    #[inline]
    fn nested(&mut self) -> &mut Nested {
        self.1.keys[self.2.index()].nested.get_or_insert_default()
    }

    #[inline]
    fn space(&self, instance: InstanceId) -> KeySpace {
        self.1.space(instance)
    }

    fn value(&self, view: View) -> Result<Value> {
        view.to_value(&Naming(self.0, self.1))
    }

    fn terms(&mut self, position: &Value) -> Result<SmallVec<[Term; 4]>> {
        self.1.terms(self.0, position)
    }
}

impl Keys {
    #[inline(always)]
    fn lending(&mut self, is_lending: bool) -> &mut Keys {
        // The short cuts for integers keep what they learn by key.
        self.interner.is_lending = is_lending && self.space == KeySpace::Scattered;
        self
    }

    #[inline(always)]
    fn key(&mut self, words: &[i64], budget: &Budget) -> Result<u64> {
        if self.is_lone_set {
            let set = Bits::from_words(words);
            return set.packed().map_or_else(|| self.interner.key(&set.tight().words(), budget), Ok);
        }
        let packed = if self.space == KeySpace::Scattered { words::pack(words) } else { self.space.key(words) };
        packed.map_or_else(|| self.interner.key(words, budget), Ok)
    }
}
