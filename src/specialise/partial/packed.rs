//! Unrolled kernels: for the positions of an instance whose keys are packed alike, and so have lists of the same lengths.
//!
//! Each item is a field of the key, and the key of an option is that one with the fields that change.

use super::builder::{Builder, Flow, Frame, PackedInput, Stock, Stop, UNFIT};
use super::compounds::{Ordered, Piece};
use super::fields::{Leaf, width_of};
use super::spelled::spell;
use super::symbol::{Summand, Symbol, ZERO};
use crate::compile::ir::{BinaryOp, CompareOp};
use crate::diagnostic::Result;
use crate::game::{INTERNED, InstanceId, PartKey};
use crate::runtime::{Machine, Value};
use crate::specialise::data::{Form, Kind, View};
use crate::specialise::functions::Setting;
use crate::specialise::kernel::{Atom, Kernel, Op};
use crate::specialise::nested::{DEEPEST, LONGEST_INNER, spell_keys};
use crate::specialise::packing::Packing;
use crate::specialise::signature::{Signature, Slot};

/// A wider leaf may be a character beyond ASCII, which has no place among the codes.
const WIDEST_CODE: u32 = 7;

/// The kernel for the parts that are packed like this one. Its input is the key. `None` if the lengths in some option
/// aren't known, or it is too long.
pub fn specialise_unrolled(machine: &mut Machine, stock: &mut Stock, part: PartKey) -> Result<Option<Kernel>> {
    let (args, signature) = (stock.instances.args(machine, part)?, stock.instances.signature(part.instance).clone());
    let (game, mut body) = (machine.program.game(signature.game).clone(), Vec::new());
    let mut builder = Builder::new(machine, stock, Setting::default());
    let built = builder.apart(&mut body, |this| {
        let args = this.unpacked_arguments(part, &signature, args.into_iter().map(Symbol::Const).collect())?;
        this.frame = Frame::new(&game.locals, args);
        game.lines().iter().try_for_each(|line| this.line(line))
    });
    match built {
        Err(Stop::Abort(Some(error))) => Err(error),
        built => Ok(built.ok().map(|_| Kernel { body, ..builder.kernel })),
    }
}

fn letter(symbol: &Symbol) -> Option<char> {
    if let Symbol::Const(Value::Text(text)) = symbol { text.as_str().chars().next() } else { None }
}

impl<'a> Builder<'a> {
    /// The arguments of a part, with what `change` gives for each leaf of their key in turn. A length is a leaf where
    /// the key holds one.
    fn map_leaves(
        &mut self,
        signature: &Signature,
        mut args: Vec<Symbol>,
        change: &mut dyn FnMut(&mut Self, Symbol, bool) -> Flow<Symbol>,
    ) -> Flow<Vec<Symbol>> {
        for (place, slot, is_last) in signature.varying() {
            if *slot == Slot::Ints && !is_last && !signature.is_nested() {
                let length = self.length(&args[place])?;
                change(self, Symbol::int(length), true)?;
            }
            args[place] = self.map_inner_leaves(&args[place], 0, change)?;
        }
        Ok(args)
    }

    fn map_inner_leaves(
        &mut self,
        symbol: &Symbol,
        level: u32,
        change: &mut dyn FnMut(&mut Self, Symbol, bool) -> Flow<Symbol>,
    ) -> Flow<Symbol> {
        if self.form(symbol).is_word() {
            return change(self, symbol.clone(), false);
        } else if let (0, Symbol::Sum(parts)) = (level, symbol) {
            let changed = parts.iter().map(|part| {
                let Piece { places, mut part, .. } = self.piece(part)?;
                for place in places {
                    part.args[place] = change(self, part.args[place].clone(), false)?;
                }
                Ok(part)
            });
            return changed.collect::<Flow<_>>().map(Symbol::Sum);
        } else if let Some(entries) = self.entries(symbol).filter(|it| level <= DEEPEST && it.len() <= LONGEST_INNER)
            && spell_keys(entries.keys().map(View::from), &mut Vec::new())
        {
            let changed =
                entries.into_iter().map(|(key, it)| Ok((key, self.map_inner_leaves(&it, level + 1, change)?)));
            let changed = changed.collect::<Flow<_>>()?;
            return self.record(changed);
        }
        // What is deeper or longer is one leaf, whatever it holds.
        let is_spelled_in_keys =
            |(kind, items): &(Kind, Vec<_>)| (*kind == Kind::Text || level <= DEEPEST) && items.len() <= LONGEST_INNER;
        let (kind, items) = self.spelled(symbol).filter(is_spelled_in_keys).ok_or(UNFIT)?;
        let items = items.iter().map(|item| self.map_inner_leaves(item, level + 1, change));
        Ok(spell(kind, items.collect::<Flow<_>>()?))
    }

    fn unpacked_arguments(&mut self, part: PartKey, signature: &Signature, mut args: Vec<Symbol>) -> Flow<Vec<Symbol>> {
        let (words, letters) = (self.op(Op::InputWords), self.stock.instances.letters(part.instance).to_vec());
        let (key, mut packing) = (self.op(Op::Load(words, ZERO)), Packing::of(part.key, signature.is_nested(), 0));
        let (table, mut leaves): (Vec<_>, _) = (letters.iter().map(|&it| it as i64).collect(), 0..);
        self.input = Some(PackedInput { key, packing, letters, leaves: Default::default(), ascending: Vec::new() });
        self.each_key_order(signature, &args.clone(), &mut |_, ordered| {
            args = ordered;
            Ok(())
        })?;
        self.map_leaves(signature, args.clone(), &mut |_, leaf, _| {
            packing.count += 1;
            Ok(leaf)
        })?;
        self.input.iter_mut().for_each(|input| input.packing = packing);
        let args = self.map_leaves(signature, args, &mut |this, sample, is_length| {
            let (number, form) = (leaves.next().unwrap_or(0), this.form(&sample));
            let shifted = this.index_op(BinaryOp::ShiftRight, key, Atom::Const(packing.shift(number).into()));
            let leaf = this.index_op(BinaryOp::BitAnd, shifted, Atom::Const(packing.mask() as i64));
            let word = match form {
                _ if is_length => {
                    let length = this.integer(&sample)?;
                    return this.require_that(leaf, CompareOp::Equal, length).map(|()| sample);
                }
                Form::Char if packing.width > WIDEST_CODE => return Err(UNFIT),
                Form::Char => this.look_up(&table, leaf)?,
                _ => leaf,
            };
            if let (Some(input), Atom::Var(var)) = (&mut this.input, word) {
                input.leaves.insert(var, (number, leaf));
            }
            Ok(Symbol::Word(form, word))
        })?;
        for parts in args.iter().filter_map(|arg| if let Symbol::Sum(parts) = arg { Some(parts) } else { None }) {
            let pieces = parts.iter().map(|part| self.piece(part)).collect::<Flow<Vec<_>>>()?;
            let pairs = pieces.iter().enumerate().flat_map(|(place, b)| pieces[..place].iter().map(move |a| [a, b]));
            let pairs = pairs.filter(|[a, b]| a.instance == b.instance).map(|pair| pair.map(Piece::point));
            self.input.as_mut().ok_or(UNFIT)?.ascending.extend(pairs);
        }
        Ok(args)
    }

    /// Fixed arguments stay as they are.
    fn each_key_order(&mut self, signature: &Signature, args: &[Symbol], body: Ordered<'_, 'a>) -> Flow {
        let varying = signature.varying().map(|(place, ..)| args[place].clone()).collect();
        self.in_key_order(varying, 0, &mut |this, ordered| {
            let mut args = args.to_vec();
            signature.varying().zip(ordered).for_each(|((place, ..), arg)| args[place] = arg);
            body(this, args)
        })
    }

    /// An entry of a table. A few small ones fit in a word.
    fn look_up(&mut self, table: &[i64], index: Atom) -> Flow<Atom> {
        if table.len() > 8 || table.iter().any(|entry| !(0..128).contains(entry)) {
            let address = self.data(table.iter().copied())?;
            return Ok(self.op(Op::Load(address, index)));
        }
        let (word, shift) = (
            table.iter().rfold(0, |word, entry| word << 8 | entry),
            self.index_op(BinaryOp::Multiply, index, Atom::Const(8)),
        );
        let shifted = self.index_op(BinaryOp::ShiftRight, Atom::Const(word), shift);
        Ok(self.index_op(BinaryOp::BitAnd, shifted, Atom::Const(127)))
    }

    pub fn leaf_of(&self, symbol: &Symbol) -> Option<(&PackedInput, u32, Atom)> {
        let (Symbol::Word(_, Atom::Var(var)), Some(input)) = (symbol, &self.input) else { return None };
        input.leaves.get(var).map(|&(number, leaf)| (input, number, leaf))
    }

    /// If these are a leaf of the input and a constant: the bits of that leaf and what they are if the two are equal,
    /// unless they never are.
    pub fn leaf_test(&self, leaf: &Symbol, constant: &Symbol) -> Option<Option<(i64, i64)>> {
        let (PackedInput { packing, letters, .. }, number, _) = self.leaf_of(leaf)?;
        let value = match (leaf, constant) {
            (Symbol::Word(Form::Int, _), Symbol::Const(Value::Int(value))) => u64::try_from(*value).ok(),
            (Symbol::Word(Form::Char, _), Symbol::Const(Value::Text(text))) if text.characters() == 1 => {
                letters.iter().position(|&it| Some(it) == letter(constant)).map(|code| code as u64)
            }
            _ => return None,
        };
        let shift = packing.shift(number);
        Some(
            value.filter(|&it| it <= packing.mask()).map(|it| ((packing.mask() << shift) as i64, (it << shift) as i64)),
        )
    }

    /// A leaf of a key of `instance`.
    fn coded(&mut self, instance: InstanceId, symbol: &Symbol) -> Flow<Leaf> {
        let (form, source) = (self.form(symbol), self.leaf_of(symbol));
        Ok(match (letter(symbol), source) {
            (Some(letter), _) => Leaf::Const(self.stock.instances.code(instance, letter)),
            (_, Some((input, number, leaf))) if form == Form::Char => {
                let letters: Vec<char> = input.letters.iter().take(1 << input.packing.width).copied().collect();
                let codes: Vec<i64> = letters.into_iter().map(|it| self.stock.instances.code(instance, it)).collect();
                match codes.iter().copied().eq(0..codes.len() as i64) {
                    true => Leaf::Kept(number),
                    false => {
                        Leaf::Within(self.look_up(&codes, leaf)?, width_of(codes.iter().fold(0, |all, it| all | it)))
                    }
                }
            }
            (_, Some((_, number, _))) => Leaf::Kept(number),
            _ if form == Form::Char => {
                let (character, mut codes) = (self.words_of(symbol, &form)?[0], [-1; 128]);
                self.stock
                    .instances
                    .letters(instance)
                    .iter()
                    .zip(0..)
                    .for_each(|(&it, code)| codes[it as usize] = code);
                self.require_index(character, Atom::Const(128))?;
                Leaf::Any(self.look_up(&codes, character)?)
            }
            _ => match self.words_of(symbol, &form)?[0] {
                Atom::Const(word) => Leaf::Const(word),
                word if form == Form::Bool => Leaf::Within(word, 1),
                word => Leaf::Any(word),
            },
        })
    }

    /// The key of a part, in an instance without coordinates. The kernel bails where that isn't packed as it foresaw.
    pub fn packed_key(&mut self, instance: InstanceId, signature: &Signature, part: &Summand) -> Flow<Atom> {
        let key = self.cell_from(ZERO);
        self.each_key_order(signature, &part.args, &mut |this, args| {
            this.key_of_leaves(instance, signature, args).map(|packed| this.set(key, packed))
        })?;
        Ok(self.get(key))
    }

    fn key_of_leaves(&mut self, instance: InstanceId, signature: &Signature, args: Vec<Symbol>) -> Flow<Atom> {
        let own = self.input.as_ref().ok_or(UNFIT)?.packing;
        let mut leaves = Vec::new();
        let blank = self.map_leaves(signature, args, &mut |this, leaf, _| {
            leaves.push(this.coded(instance, &leaf)?);
            Ok(Symbol::Const(match this.form(&leaf) {
                Form::Char => Value::character(*this.stock.instances.letters(instance).first().ok_or(UNFIT)?),
                Form::Bool => Value::Bool(false),
                _ => Value::Int(0),
            }))
        })?;
        // The key of arguments of the same lengths has the number of their skeleton.
        let value = |arg: &Symbol| {
            if let Symbol::Sum(parts) = arg { self.blank_position(parts) } else { arg.as_const().ok_or(UNFIT) }
        };
        let blank = blank.iter().map(value).collect::<Flow<Vec<_>>>()?;
        let sample =
            self.stock.instances.part_key(self.machine, signature.game, &blank).map_err(|it| Stop::Abort(Some(it)))?;
        let width = leaves.iter().map(|leaf| leaf.likely_width(own)).max().unwrap_or(1);
        let packing = Packing { width, ..Packing::of(sample.key, signature.is_nested(), leaves.len() as u32) };
        if { sample.instance } != instance || sample.key & INTERNED != 0 || !packing.fits() {
            return self.bail();
        }
        self.packed(packing, leaves)
    }
}
