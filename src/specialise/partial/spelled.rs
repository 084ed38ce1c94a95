//! In an unrolled kernel, lists and strings stay one symbol for each item. Slicing and joining them then takes no code.

use super::builder::{Builder, Flow};
use super::collecting::Items;
use super::symbol::{ONE, Symbol, ZERO};
use crate::compile::ir::{BinaryOp, CompareOp};
use crate::runtime::Value;
use crate::specialise::data::{Form, Kind};
use crate::specialise::kernel::{Atom, Node, Op};

pub const LONGEST_SPELLED: usize = 128;
/// It does nothing, and shows where an item was found.
const MARKER: Node = Node::Retain(0);

/// The list or string of some items.
pub fn spell(kind: Kind, mut items: Vec<Symbol>) -> Symbol {
    let text = |item: &Symbol| Some(item.as_const()?.as_text().ok()?.to_owned());
    match kind {
        Kind::Text if let Some(text) = items.iter().map(text).collect::<Option<String>>() => {
            Symbol::Const(Value::text(text))
        }
        Kind::Text if items.len() == 1 => items.swap_remove(0),
        Kind::Text => Symbol::Letters(items),
        _ => {
            let list = Symbol::Tuple(items);
            list.as_const().map_or(list, Symbol::Const)
        }
    }
}

impl<'a> Builder<'a> {
    pub fn spelled(&self, symbol: &Symbol) -> Option<(Kind, Vec<Symbol>)> {
        self.input.as_ref()?;
        match symbol {
            Symbol::Letters(letters) => Some((Kind::Text, letters.clone())),
            Symbol::Word(Form::Char, _) => Some((Kind::Text, vec![symbol.clone()])),
            Symbol::Const(Value::Text(text)) if text.characters() <= LONGEST_SPELLED => {
                Some((Kind::Text, text.as_str().chars().map(|it| Symbol::Const(Value::character(it))).collect()))
            }
            _ => Some((Kind::List, symbol.as_tuple(LONGEST_SPELLED)?)),
        }
    }

    /// The items of all the pieces, if each is spelled out and of this kind.
    pub fn spelled_together(&self, kind: Kind, pieces: &[Symbol]) -> Option<Symbol> {
        self.input.as_ref()?;
        let items = |piece| self.spelled(piece).filter(|spelled| spelled.0 == kind).map(|spelled| spelled.1);
        let items = pieces.iter().map(items).collect::<Option<Vec<_>>>()?.concat();
        (items.len() <= LONGEST_SPELLED).then(|| spell(kind, items))
    }

    /// The list of some items, if each comes exactly once whatever the arguments are.
    pub fn collect_spelled(&mut self, items: Items<'_, 'a>) -> Flow<Option<Symbol>> {
        if self.input.is_none() {
            return Ok(None);
        }
        let mut found = Vec::new();
        let mut draft = self.draft(|this| {
            items(this, &mut |this, item| {
                found.push(item);
                this.nodes.push(MARKER);
                Ok(())
            })
        })?;
        let before = draft.nodes.len();
        draft.nodes.retain(|node| !matches!(node, Node::Retain(0)));
        if before - draft.nodes.len() != found.len() || found.len() > LONGEST_SPELLED {
            self.discard(draft);
            return Ok(None);
        }
        self.adopt(draft).map(|()| Some(spell(Kind::List, found)))
    }

    /// A copy with `new` in place of the `removed` items at an index that the caller has checked.
    pub fn splice_spelled(
        &mut self,
        list: &Symbol,
        index: Atom,
        removed: usize,
        new: &[Symbol],
    ) -> Flow<Option<Symbol>> {
        let Some((kind, mut items)) = self.spelled(list) else { return Ok(None) };
        let new = match (kind, new) {
            (Kind::Text, [text]) if let Some((Kind::Text, letters)) = self.spelled(text) => letters,
            (Kind::Text, [_]) => return Ok(None),
            _ => new.to_vec(),
        };
        match (index, &new[..]) {
            (Atom::Const(index), _) => _ = items.splice(index as usize..index as usize + removed, new),
            (_, [new])
                if removed == 1
                    && let form = self.form(new)
                    && form.is_word()
                    && self.form(list).row() == form =>
            {
                let word = self.words_of(new, &form)?[0];
                for (item, place) in items.iter_mut().zip(0..) {
                    let (is_here, old) =
                        (self.test(index, CompareOp::Equal, Atom::Const(place)), self.words_of(item, &form)?);
                    *item = Symbol::word(form.clone(), self.op(Op::Select(is_here, word, old[0])));
                }
            }
            _ => return Ok(None),
        }
        Ok(Some(spell(kind, items)))
    }

    /// Whether the items of each pair are equal. Leaves of the key are compared with constants all at once.
    pub fn all_equal(&mut self, mut pairs: Vec<(Symbol, Symbol)>) -> Flow<Atom> {
        let (mut mask, mut wanted, mut others) = (0, 0, Vec::new());
        while let Some((a, b)) = pairs.pop() {
            match (self.leaf_test(&a, &b).or_else(|| self.leaf_test(&b, &a)), &a, &b) {
                (Some(Some((bits, value))), ..) if (wanted ^ value) & mask & bits == 0 => {
                    (mask, wanted) = (mask | bits, wanted | value)
                }
                (Some(_), ..) => return Ok(ZERO),
                (_, Symbol::Const(a), Symbol::Const(b)) if a != b => return Ok(ZERO),
                _ if a == b => {}
                _ => match (self.spelled(&a), self.spelled(&b)) {
                    (Some(a), Some(b)) if (a.0, a.1.len()) != (b.0, b.1.len()) => return Ok(ZERO),
                    (Some((kind, a)), Some((_, b))) if kind == Kind::List || a.len() != 1 => {
                        pairs.extend(a.into_iter().zip(b))
                    }
                    _ => others.push((a, b)),
                },
            }
        }
        let key = self.input.as_ref().map_or(ZERO, |input| input.key);
        let leaves = self.index_op(BinaryOp::BitAnd, key, Atom::Const(mask));
        let first = self.test(leaves, CompareOp::Equal, Atom::Const(wanted));
        others.iter().try_fold(first, |all, (a, b)| {
            let same = self.equal_by_form(a, b)?;
            Ok(if all == ONE { same } else { self.index_op(BinaryOp::BitAnd, all, same) })
        })
    }

    pub fn has_spelled_substring(&mut self, text: &Symbol, piece: &Symbol) -> Flow<Option<Atom>> {
        let (Some((_, text)), Some((_, piece))) = (self.spelled(text), self.spelled(piece)) else { return Ok(None) };
        let mut starts = 0..(text.len() + 1).saturating_sub(piece.len());
        let found = starts.try_fold(ZERO, |found, start| {
            let is_here = self.all_equal(text[start..].iter().cloned().zip(piece.iter().cloned()).collect())?;
            Ok(self.index_op(BinaryOp::BitOr, found, is_here))
        });
        found.map(Some)
    }
}
