//! A set as a row of bits of any length, for domains that are too large for two words.

use super::arena::{Arena, Room};
use super::form::{Form, LongDomain};
use super::ones::{Ones, count_ones};
use super::view::View;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::runtime::Value;

impl LongDomain {
    /// A domain for these values, if they need a long one. Integers that lie close get room to grow to twice as far.
    pub fn holding(mut members: Vec<Value>) -> Option<LongDomain> {
        members.sort();
        members.dedup();
        let is_naturals = match members[..] {
            [Value::Int(0..), .., Value::Int(most)] if most < 4 * members.len() as i64 => {
                members = (0..(2 * most / 64 + 1) * 64).map(Value::Int).collect();
                true
            }
            _ => false,
        };
        let all = (members.len() > 128).then(|| Value::sorted_set(members))?.ok()?;
        Some(LongDomain { row: Form::of(&all).row(), all, is_naturals })
    }

    #[inline]
    pub fn members(&self) -> &[Value] {
        if let Value::Set(members) = &self.all { members } else { &[] }
    }

    #[inline]
    pub fn width(&self) -> usize {
        self.members().len().div_ceil(64)
    }

    /// A set with few members is cheaper as an array of them.
    pub fn suits(&self, set: View) -> bool {
        set.outline().is_some_and(|(_, count)| self.width() <= 2 * count + 8)
    }

    #[inline]
    pub fn place(&self, member: View) -> Option<usize> {
        match member {
            View::Int(place) if self.is_naturals => usize::try_from(place).ok().filter(|&it| it < self.members().len()),
            _ => self.members().binary_search_by(|it| View::from(it).order(member)).ok(),
        }
    }

    /// Writes the bits of a set over words that are all 0, and says whether the domain holds it.
    pub fn write(&self, set: View, words: &mut [i64]) -> bool {
        if let View::LongBits(domain, own) = set
            && std::ptr::eq(domain, self)
        {
            words.copy_from_slice(own);
            return true;
        }
        set.items().all(|member| self.place(member).map(|place| words[place / 64] |= 1 << (place % 64)).is_some())
    }

    pub fn set(&self, words: &[i64]) -> Result<Value> {
        Value::sorted_set(Ones::new(words).map(|place| self.members()[place].clone()).collect::<Vec<_>>())
    }
}

/// Room for a set, with no members yet.
pub fn empty_set<'a>(width: usize, room: &mut impl Room, budget: &Budget) -> Result<&'a mut [i64]> {
    budget.spend(2 + width)?;
    let address = room.words(width, budget)?;
    // SAFETY: the room has given so many words to this set alone, and they are written before they are read.
    unsafe {
        address.write_bytes(0, width);
        Ok(std::slice::from_raw_parts_mut(address, width))
    }
}

/// The list of the connected sets in a set, in order. The neighbours of member `i` are at `near[i]..near[i + 1]` in
/// `near`. `None` if a member is its own neighbour, or the pieces are so many that arrays would be far smaller.
pub fn long_components(near: &[i64], set: &[i64], arena: &mut Arena, budget: &Budget) -> Result<Option<[i64; 2]>> {
    let (rest, members) = (empty_set(set.len(), arena, budget)?, count_ones(set));
    rest.copy_from_slice(set);
    let (stack, mut pieces) = (empty_set(members, arena, budget)?, smallvec::SmallVec::<[i64; 16]>::new());
    for word in 0..set.len() {
        while rest[word] != 0 {
            let (piece, mut height, mut work) = (empty_set(set.len(), arena, budget)?, 1, 0);
            stack[0] = 64 * word as i64 + i64::from(rest[word].trailing_zeros());
            rest[word] &= rest[word].wrapping_sub(1);
            while height > 0 {
                height -= 1;
                let place = stack[height] as usize;
                piece[place / 64] |= 1 << (place % 64);
                for &other in &near[near[place] as usize..near[place + 1] as usize] {
                    let (others, bit) = (&mut rest[other as usize / 64], 1 << (other % 64));
                    if other as usize == place {
                        return Ok(None);
                    } else if *others & bit != 0 {
                        (*others, stack[height]) = (*others ^ bit, other);
                        height += 1;
                    }
                    work += 1;
                }
            }
            budget.spend(work)?;
            pieces.extend([piece.as_ptr() as i64, 0]);
            if pieces.len() * set.len() > (1 << 16) + 16 * members {
                return Ok(None);
            }
        }
    }
    let list = empty_set(pieces.len(), arena, budget)?;
    list.copy_from_slice(&pieces);
    Ok(Some([list.as_ptr() as i64, pieces.len() as i64 / 2]))
}
