//! Streams in which control bits and whole bytes share one position, as in both of the game's packers.
//!
//! Bits come from a little-endian word of `WORD` bytes, highest first. A word is taken from the
//! stream only at the moment when a bit is needed.

use std::hint::select_unpredictable;

use super::{FormatError, Reader};

pub(super) struct BitReader<'a, const WORD: usize> {
    pub(super) bytes: Reader<'a>,
    store: u32,
    unread: u32,
}

impl<'a, const WORD: usize> BitReader<'a, WORD> {
    pub(super) fn new(bytes: Reader<'a>) -> Self {
        Self { bytes, store: 0, unread: 0 }
    }

    #[inline(always)]
    pub(super) fn bit(&mut self) -> Result<bool, FormatError> {
        if self.unread == 0 {
            let word = self.bytes.array::<WORD>()?;
            self.store = word.iter().rev().fold(0, |store, &byte| store << 8 | u32::from(byte));
            self.unread = 8 * WORD as u32;
        }
        self.unread -= 1;
        Ok(self.store >> self.unread & 1 != 0)
    }

    #[inline(always)]
    pub(super) fn number(&mut self, width: u32) -> Result<usize, FormatError> {
        if let Some(unread) = self.unread.checked_sub(width) {
            self.unread = unread;
            return Ok((self.store >> unread & ((1 << width) - 1)) as usize);
        }
        let mut number = 0;
        for _ in 0..width {
            number = number << 1 | usize::from(self.bit()?);
        }
        Ok(number)
    }
}

impl BitReader<'_, 2> {
    /// Reads one of a table's codes and gives its meaning. If the data ends within the code, the next
    /// read of a byte fails.
    #[inline(always)]
    pub(super) fn code<T: Copy, const N: usize>(&mut self, table: &CodeTable<T, N>) -> T {
        // Whether a code reaches into the next word is as good as random, so this does not branch on it.
        let next = self.bytes.peek().map_or(0, u16::from_le_bytes);
        let ahead = (self.store << 16 | u32::from(next)) >> (self.unread + 16 - N.ilog2());
        let (meaning, width) = table.0[ahead as usize % N];
        let takes_next = u32::from(width) > self.unread;
        self.store = select_unpredictable(takes_next, next.into(), self.store);
        self.unread = self.unread.wrapping_sub(width.into()) % 16;
        self.bytes.skip(2 * usize::from(takes_next));
        meaning
    }
}

/// For each of the `N` ways that the next bits can be, the meaning and width of the code that they
/// begin with.
pub(super) struct CodeTable<T, const N: usize>([(T, u8); N]);

impl<T: Copy + Default, const N: usize> CodeTable<T, N> {
    /// `codes` is a complete prefix code, in the characters `0` and `1`.
    pub(super) fn new(codes: impl IntoIterator<Item = (String, T)>) -> Self {
        let mut table = [Default::default(); N];
        for (code, meaning) in codes {
            let number = usize::from_str_radix(&code, 2).expect("a code is a binary number");
            table[number * (N >> code.len())..][..N >> code.len()]
                .fill((meaning, code.len() as u8));
        }
        Self(table)
    }
}

#[derive(Default)]
pub(super) struct BitWriter<const WORD: usize> {
    pub(super) bytes: Vec<u8>,
    word_start: usize,
    unwritten: usize,
}

impl<const WORD: usize> BitWriter<WORD> {
    pub(super) fn bit(&mut self, bit: bool) {
        if self.unwritten == 0 {
            self.word_start = self.bytes.len();
            self.bytes.extend([0; WORD]);
            self.unwritten = 8 * WORD;
        }
        self.unwritten -= 1;
        self.bytes[self.word_start + self.unwritten / 8] |= u8::from(bit) << (self.unwritten % 8);
    }

    pub(super) fn number(&mut self, number: usize, width: u32) {
        for place in (0..width).rev() {
            self.bit(number >> place & 1 != 0);
        }
    }

    /// Writes a code given as the characters `0` and `1`.
    pub(super) fn code(&mut self, code: &str) {
        for digit in code.bytes() {
            self.bit(digit == b'1');
        }
    }
}
