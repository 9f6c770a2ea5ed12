//! Finds repeats in data, for both of the game's packers.

/// Bytes to store as they are, and then perhaps a copy of earlier data.
pub(super) struct Phrase<'a> {
    pub(super) literals: &'a [u8],
    pub(super) repeat: Option<Repeat>,
}

#[derive(Clone, Copy)]
pub(super) struct Repeat {
    pub(super) distance: usize,
    pub(super) length: usize,
}

const SHORTEST: usize = 3;
const HASH_BITS: u32 = 14;
const CANDIDATES: usize = 32;

/// Splits `data` greedily into phrases whose copies reach back at most `window` bytes.
pub(super) fn phrases(data: &[u8], window: usize, longest: usize) -> Vec<Phrase<'_>> {
    let mut chains = Chains { data, newest: vec![None; 1 << HASH_BITS], older: Vec::new() };
    let mut phrases = Vec::new();
    let (mut literal_start, mut position) = (0, 0);
    while position < data.len() {
        let repeat = chains.best(position, window, longest);
        let end = position + repeat.map_or(1, |repeat| repeat.length);
        if repeat.is_some() {
            phrases.push(Phrase { literals: &data[literal_start..position], repeat });
            literal_start = end;
        }
        (position..end).for_each(|position| chains.insert(position));
        position = end;
    }
    if literal_start < data.len() {
        phrases.push(Phrase { literals: &data[literal_start..], repeat: None });
    }
    phrases
}

/// For each hash of three bytes, the positions that had it, newest first.
struct Chains<'a> {
    data: &'a [u8],
    newest: Vec<Option<u32>>,
    older: Vec<Option<u32>>,
}

impl Chains<'_> {
    fn hash(&self, position: usize) -> Option<usize> {
        let &[a, b, c] = self.data[position..].first_chunk::<SHORTEST>()?;
        let mixed = u32::from_le_bytes([a, b, c, 0]).wrapping_mul(0x9e37_79b1);
        Some((mixed >> (32 - HASH_BITS)) as usize)
    }

    fn insert(&mut self, position: usize) {
        if let Some(hash) = self.hash(position) {
            self.older.push(self.newest[hash].replace(position as u32));
        }
    }

    fn best(&self, position: usize, window: usize, longest: usize) -> Option<Repeat> {
        let wanted = &self.data[position..self.data.len().min(position + longest)];
        let newest = self.newest[self.hash(position)?];
        let mut best = Repeat { distance: 0, length: 0 };
        for start in std::iter::successors(newest, |&at| self.older[at as usize]).take(CANDIDATES) {
            let distance = position - start as usize;
            if distance > window || best.length == wanted.len() {
                break;
            }
            let pairs = wanted.iter().zip(&self.data[start as usize..]);
            let length = pairs.take_while(|(wanted, earlier)| wanted == earlier).count();
            if length > best.length {
                best = Repeat { distance, length };
            }
        }
        (best.length >= SHORTEST).then_some(best)
    }
}
