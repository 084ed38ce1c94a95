//! The ones in a row of words.

/// The places of the ones, from the lowest.
#[derive(Clone)]
pub struct Ones<'a> {
    word: u64,
    /// The place after the last of that word.
    end: usize,
    rest: &'a [i64],
}

impl<'a> Ones<'a> {
    pub fn new(words: &'a [i64]) -> Ones<'a> {
        Ones { word: 0, end: 0, rest: words }
    }
}

impl Iterator for Ones<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        while self.word == 0 {
            (self.word, self.end) = (*self.rest.split_off_first()? as u64, self.end + 64);
        }
        let place = self.end - 64 + self.word.trailing_zeros() as usize;
        self.word &= self.word - 1;
        Some(place)
    }
}

pub fn count_ones(words: &[i64]) -> usize {
    words.iter().map(|word| word.count_ones() as usize).sum()
}
