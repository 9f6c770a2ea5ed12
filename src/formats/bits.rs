//! Streams in which control bits and whole bytes share one position, as in both of the game's packers.
//!
//! Bits come from a little-endian word of `WORD` bytes, highest first. A word is taken from the
//! stream only at the moment when a bit is needed.

use std::hint::select_unpredictable;

use super::{FormatError, Reader};

const SHORT_COPY: usize = 16;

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

    /// Appends `length` bytes, each equal to the one `distance` places before the end.
    #[inline(always)]
    pub(super) fn copy(
        &self,
        output: &mut Vec<u8>,
        distance: usize,
        length: usize,
    ) -> Result<(), FormatError> {
        let Some(start) = output.len().checked_sub(distance) else {
            let message = format!("a copy from {distance} bytes back, before the start,");
            return Err(FormatError::at(self.bytes.position(), message));
        };
        let end = output.len() + length;
        // Most copies are short, and a fixed size needs no call to the library.
        if let (..=SHORT_COPY, Some(&short)) = (length, output[start..].first_chunk::<SHORT_COPY>())
        {
            output.extend_from_slice(&short);
            output.truncate(end);
        }
        // A copy longer than its distance repeats a pattern, of which each round doubles the supply.
        while output.len() < end {
            let count = (end - output.len()).min(output.len() - start);
            output.extend_from_within(start..start + count);
        }
        Ok(())
    }
}

impl BitReader<'_, 2> {
    /// Reads one of a table's codes and gives its number. If the data ends within the code, the next
    /// read of a byte fails.
    #[inline(always)]
    pub(super) fn code(&mut self, table: &CodeTable) -> usize {
        // Whether a code reaches into the next word is as good as random, so this does not branch on it.
        let next = self.bytes.peek().map_or(0, u16::from_le_bytes);
        let ahead = (self.store << 16 | u32::from(next)) >> (self.unread + 16 - CodeTable::WIDTH);
        let (number, width) = table.0[ahead as usize % table.0.len()];
        let takes_next = u32::from(width) > self.unread;
        self.store = select_unpredictable(takes_next, next.into(), self.store);
        self.unread = self.unread + 16 * u32::from(takes_next) - u32::from(width);
        self.bytes.skip(2 * usize::from(takes_next));
        number.into()
    }
}

/// For every way that the next bits can be, the number and width of the code that they begin with.
pub(super) struct CodeTable([(u8, u8); 1 << Self::WIDTH]);

impl CodeTable {
    const WIDTH: u32 = 6;

    /// `codes` is a complete prefix code, in the characters `0` and `1`.
    pub(super) fn new(codes: &[&str]) -> Self {
        Self(std::array::from_fn(|bits| {
            let digits = format!("{bits:0width$b}", width = Self::WIDTH as usize);
            let number = codes.iter().position(|code| digits.starts_with(code));
            let number = number.expect("the code is complete");
            (number as u8, codes[number].len() as u8)
        }))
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
