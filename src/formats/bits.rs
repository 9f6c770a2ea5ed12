//! Streams in which control bits and whole bytes share one position, as in both of the game's packers.
//!
//! Bits come from a little-endian word of `WORD` bytes, highest first. A word is taken from the
//! stream only at the moment when a bit is needed.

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
        // A copy longer than its distance repeats a pattern, of which each round doubles the supply.
        let end = output.len() + length;
        while output.len() < end {
            let count = (end - output.len()).min(output.len() - start);
            output.extend_from_within(start..start + count);
        }
        Ok(())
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
