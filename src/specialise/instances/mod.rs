//! The instances that have been met, and what their keys stand for.

mod domains;
mod making;

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;
use smallvec::SmallVec;

use super::data::{LongDomain, Names, Term};
use super::interner::Interner;
use super::nested::{Encoding, Nested, Reader, Words};
use super::packing;
use super::sets::{Bits, Domain};
use super::signature::{Signature, Slot};
use super::words;
use crate::budget::Budget;
use crate::compile::GameId;
use crate::diagnostic::Result;
use crate::game::{Grid, INTERNED, InstanceId, KeySpace, MOST_AXES, PartKey};
use crate::runtime::{MAX_DEPTH, Machine, Part, Value, Values, too_deep};

/// Positions inside positions may share their parts, so from this depth on each is only converted once.
const DEEP: u32 = 4;

/// The keys of one instance.
///
/// Unless it is nested, its varying arguments are laid out as words: one for an integer or boolean, three for a
/// set, and one for each item of a list, after its length unless it comes last.
#[derive(Debug)]
struct Keys {
    space: KeySpace,
    interner: Interner,
    /// `None` until a set that isn't empty has been seen.
    domain: Option<Arc<Domain>>,
    has_sets: bool,
    is_lone_set: bool,
    /// The instances for sets that are outside the domain: within a long one, and not even that.
    beyond: Option<[InstanceId; 2]>,
    /// `None` until it is chosen. It may be that none suits.
    long_domain: Option<Option<Arc<LongDomain>>>,
    nested: Option<Box<Nested>>,
}

#[derive(Debug, Default)]
pub struct Instances {
    signatures: IndexSet<Signature, foldhash::fast::RandomState>,
    keys: Vec<Keys>,
    /// For each game, the last two instances that were asked for.
    latest: Vec<[InstanceId; 2]>,
    /// For each game, its instance on integers that all vary.
    plain: Vec<InstanceId>,
    words: Vec<i64>,
    /// It is taken out while in use, since a position may hold another.
    encoding: Option<Box<Encoding>>,
    deep_keys: HashMap<Part, PartKey>,
    deep_parts: RefCell<HashMap<PartKey, Part>>,
    decoding: Cell<u32>,
    /// Whether the keys that are made now are on loan.
    pub is_lending: bool,
    /// The games that have had a set among their varying arguments, or have split a nested one.
    pub like_boards: HashSet<GameId>,
}

/// Names the positions that native code holds as keys.
pub struct Naming<'a>(pub &'a Machine, pub &'a Instances);

impl Instances {
    pub fn signature(&self, instance: InstanceId) -> &Signature {
        &self.signatures[instance.index()]
    }

    pub fn count(&self) -> u32 {
        self.keys.len() as u32
    }

    pub fn space(&self, instance: InstanceId) -> KeySpace {
        self.keys[instance.index()].space
    }

    #[inline]
    pub fn is_nested(&self, instance: InstanceId) -> bool {
        self.keys[instance.index()].nested.is_some()
    }

    pub fn instance(&mut self, signature: Signature) -> InstanceId {
        let (index, is_new) = self.signatures.insert_full(signature);
        if is_new {
            let signature = &self.signatures[index];
            let scalar =
                |count, (_, slot, _): (_, &Slot, _)| matches!(slot, Slot::Int | Slot::Bool).then_some(count + 1);
            self.like_boards.extend(signature.slots.contains(&Slot::Set).then_some(signature.game));
            self.keys.push(Keys {
                space: match signature.varying().try_fold(0, scalar) {
                    Some(1) => KeySpace::Line,
                    Some(axes @ 2..=MOST_AXES) => KeySpace::Grid(Grid { axes }),
                    _ => KeySpace::Scattered,
                },
                interner: Interner::default(),
                domain: None,
                has_sets: signature.slots.contains(&Slot::Set),
                is_lone_set: signature.is_lone_set(),
                beyond: None,
                long_domain: None,
                nested: signature.is_nested().then(Box::default),
            });
        }
        InstanceId(index as u32)
    }

    pub fn domain(&self, instance: InstanceId) -> Option<&Arc<Domain>> {
        self.keys[instance.index()].domain.as_ref()
    }

    pub fn long_domain(&self, instance: InstanceId) -> Option<&Arc<LongDomain>> {
        self.keys[instance.index()].long_domain.as_ref()?.as_ref()
    }

    /// The header of a part's key, if that packs integers, booleans and letters.
    #[inline(always)]
    pub fn header(&self, part: PartKey) -> Option<u64> {
        let keys = &self.keys[part.instance.index()];
        let packs = keys.space == KeySpace::Scattered && !keys.has_sets && part.key & INTERNED == 0;
        packs.then(|| packing::header(part.key, keys.nested.is_some()))?
    }

    /// The letters that an instance has given codes, in their order.
    #[inline]
    pub fn letters(&self, instance: InstanceId) -> &[char] {
        self.keys[instance.index()].nested.as_ref().map_or(&[], |nested| nested.letters())
    }

    pub fn code(&mut self, instance: InstanceId, letter: char) -> i64 {
        self.keys[instance.index()].nested.get_or_insert_default().code(letter as i64)
    }

    /// Gives an instance this domain unless it has one, and says whether it has this one.
    pub fn share_domain(&mut self, instance: InstanceId, domain: &Arc<Domain>) -> bool {
        self.keys[instance.index()].domain.get_or_insert_with(|| domain.clone()) == domain
    }

    /// A measure that moves tend to lower: the members of sets, and the magnitudes of integers.
    #[inline(always)]
    pub fn size(&self, machine: &Machine, part: PartKey) -> u64 {
        match self.keys[part.instance.index()].is_lone_set && part.key & INTERNED == 0 {
            true => (Bits::unpacked(part.key).bits as u64).count_ones().into(),
            false => self.decoded_size(machine, part),
        }
    }

    fn decoded_size(&self, machine: &Machine, part: PartKey) -> u64 {
        if let Some(set) = self.lone_set(part) {
            return set.bits.count_ones().into();
        }
        if let Some(size) = self.read(machine, part, |reader| Ok(reader.size())) {
            return size.unwrap_or(0);
        }
        let mut words = Words::new();
        self.words(part, &mut words);
        let sizes = self.pieces(part.instance, &words).map(|(slot, words)| match slot {
            Slot::Set => Bits::from_words(words).bits.count_ones().into(),
            _ => words.iter().map(|word| word.unsigned_abs()).fold(0, u64::saturating_add),
        });
        sizes.fold(0, u64::saturating_add)
    }

    /// The words of each varying argument.
    fn pieces<'a>(&'a self, instance: InstanceId, mut words: &'a [i64]) -> impl Iterator<Item = (&'a Slot, &'a [i64])> {
        self.signature(instance).varying().map(move |(_, slot, is_last)| {
            let length = match slot {
                Slot::Set => 3,
                Slot::Ints if is_last => words.len(),
                Slot::Ints => words.split_off_first().map_or(0, |&length| length as usize),
                _ => 1,
            };
            (slot, words.split_off(..length).unwrap_or_default())
        })
    }

    /// The set that is a part's one varying argument.
    #[inline(always)]
    pub fn lone_set(&self, part: PartKey) -> Option<Bits> {
        let keys = Some(&self.keys[part.instance.index()]).filter(|keys| keys.is_lone_set)?;
        if part.key & INTERNED == 0 {
            return Some(Bits::unpacked(part.key));
        }
        let mut words = Words::new();
        keys.interner.words(part.key, &mut words);
        Some(Bits::from_words(&words))
    }

    /// Lends `read` the varying arguments of a part, if its instance is nested.
    #[inline]
    pub fn read<T>(
        &self,
        machine: &Machine,
        part: PartKey,
        read: impl FnOnce(&mut Reader) -> Result<T>,
    ) -> Option<Result<T>> {
        let (keys, room, names) = (&self.keys[part.instance.index()], &mut Words::new(), Naming(machine, self));
        let tables = (keys.nested.as_deref()?, &keys.interner);
        let domains =
            (keys.domain.as_deref().unwrap_or(&Domain::Naturals), self.long_domain(part.instance).map(|it| &**it));
        self.decoding.set(self.decoding.get() + 1);
        let is_shallow = self.decoding.get() <= MAX_DEPTH;
        let result =
            if is_shallow { read(&mut Reader::new(tables, domains, part.key, room, &names)) } else { Err(too_deep()) };
        self.decoding.set(self.decoding.get() - 1);
        Some(result)
    }

    /// It grows whenever something that keys are made of gets a number: an instance, a domain or a skeleton.
    pub fn kinds(&self) -> usize {
        let domains = |keys: &Keys| usize::from(keys.domain.is_some()) + usize::from(keys.long_domain.is_some());
        let of = |keys: &Keys| 1 + domains(keys) + keys.nested.as_ref().map_or(0, |it| it.len());
        self.keys.iter().map(of).sum()
    }

    /// A copy that has the same kinds, and has interned nothing.
    pub fn fork(&self) -> Instances {
        let mut fork = Instances { like_boards: self.like_boards.clone(), ..Instances::default() };
        fork.adopt(self);
        fork
    }

    /// Takes over the kinds of another, which began with the same as these.
    pub fn adopt(&mut self, other: &Instances) {
        for (signature, theirs) in other.signatures.iter().zip(&other.keys) {
            let instance = self.instance(signature.clone());
            let own = &mut self.keys[instance.index()];
            (own.domain, own.nested) = (theirs.domain.clone(), theirs.nested.clone());
            own.long_domain = theirs.long_domain.clone();
        }
    }

    pub fn interners(&mut self) -> impl Iterator<Item = &mut Interner> {
        self.keys.iter_mut().map(|keys| &mut keys.interner)
    }

    pub fn bytes_on_loan(&self) -> u64 {
        self.keys.iter().map(|keys| keys.interner.bytes_on_loan).sum()
    }

    pub fn take_back(&mut self, kept: &dyn Fn(PartKey) -> bool, budget: &Budget) -> Result<()> {
        let mut all = self.keys.iter_mut().zip((0..).map(InstanceId));
        all.try_for_each(|(keys, instance)| keys.interner.take_back(|key| kept(PartKey { key, instance }), budget))
    }

    /// Adds to `words` the varying arguments of a part that isn't nested.
    #[inline]
    pub fn words(&self, part: PartKey, words: &mut impl Extend<i64>) {
        let keys = &self.keys[part.instance.index()];
        match keys.space {
            KeySpace::Line => words.extend([part.key as i64]),
            _ if part.key & INTERNED != 0 => keys.interner.words(part.key, words),
            KeySpace::Grid(grid) => words.extend(keys.space.point(part.key).into_iter().flatten().take(grid.axes)),
            _ if let Some(set) = self.lone_set(part) => words.extend(set.words()),
            KeySpace::Scattered => words::unpack(part.key, words),
        }
    }

    pub fn varying_args(&self, machine: &Machine, part: PartKey) -> Result<Values> {
        if let Some(args) = self.read(machine, part, |reader| reader.values()) {
            return args;
        }
        let domain = self.domain(part.instance).map_or(&Domain::Naturals, |domain| domain);
        let mut words = Words::new();
        self.words(part, &mut words);
        let arg = |(slot, own): (&Slot, &[i64])| match slot {
            Slot::Set => domain.set(Bits::from_words(own)),
            Slot::Ints => Ok(Value::ints(own.iter().copied())),
            Slot::Bool => Ok(Value::Bool(own[0] != 0)),
            _ => Ok(Value::Int(own[0])),
        };
        self.pieces(part.instance, &words).map(arg).collect()
    }

    pub fn args(&self, machine: &Machine, part: PartKey) -> Result<Values> {
        let mut varying = self.varying_args(machine, part)?.into_iter();
        let arg = |slot: &Slot| if let Slot::Fixed(value) = slot { Some(value.clone()) } else { varying.next() };
        Ok(self.signature(part.instance).slots.iter().filter_map(arg).collect())
    }

    fn part(&self, machine: &Machine, key: PartKey) -> Result<Part> {
        if let Some(known) = self.deep_parts.borrow().get(&key) {
            return Ok(known.clone());
        }
        let part = machine.part(self.signature(key.instance).game, &self.args(machine, key)?);
        if self.decoding.get() > 0 && part.args.iter().any(|arg| arg.depth() >= DEEP) {
            self.deep_parts.borrow_mut().insert(key, part.clone());
        }
        Ok(part)
    }
}

impl Names for Naming<'_> {
    fn budget(&self) -> &Budget {
        &self.0.budget
    }

    fn position(&self, terms: &[Term]) -> Result<Value> {
        let named = terms.iter().map(|term| Ok((self.1.part(self.0, term.part())?, term.copies)));
        Value::sum_of(named.collect::<Result<SmallVec<[_; 2]>>>()?)
    }
}
