//! Maps that are used as records or arrays keep their keys from move to move. So those go in the skeleton, and only
//! the values are leaves.

use crate::runtime::Value;
use crate::specialise::data::{Kind, View};

/// The first word where the keys count up, which the first of them follows.
const COUNTING: i64 = -1;
const LONGEST_NAME: usize = 32;

/// Adds the words for the keys of a map, if they are all short strings, or several integers that count up from 0 or 1.
/// Otherwise it returns false, and may have added some.
pub fn spell_keys<'a>(mut keys: impl Iterator<Item = View<'a>>, words: &mut Vec<i64>) -> bool {
    let name = |key: View, words: &mut Vec<i64>| {
        let Some((Kind::Text, length @ ..=LONGEST_NAME)) = key.outline() else { return false };
        words.push(length as i64);
        words.extend(key.items().map(|letter| if let View::Char(letter) = letter { letter as i64 } else { 0 }));
        true
    };
    match keys.next() {
        Some(View::Int(first @ 0..=1)) => {
            words.extend([COUNTING, first]);
            keys.try_fold(first, |last, key| key.as_int().filter(|&key| key == last + 1))
                .is_some_and(|last| last > first)
        }
        first => first.is_some_and(|first| name(first, words)) && keys.all(|key| name(key, words)),
    }
}

pub fn read_keys(mut words: &[i64], count: usize) -> Vec<Value> {
    if let &[COUNTING, first] = words {
        return (first..).take(count).map(Value::Int).collect();
    }
    let name = || {
        let length = *words.split_off_first()? as usize;
        let letters = words.split_off(..length)?.iter().filter_map(|&letter| char::from_u32(letter as u32));
        Some(Value::text(letters.collect::<String>()))
    };
    std::iter::from_fn(name).collect()
}
