//! The output of both of the game's packers, which grows by literals and by copies of itself.

use std::hint::select_unpredictable;

use super::{FormatError, Reader};

/// There is room after the end, so that a copy can move a fixed number of bytes, whatever its length.
pub(super) struct Unpacked {
    bytes: Vec<u8>,
    end: usize,
}

impl Unpacked {
    pub(super) fn with_capacity(capacity: usize) -> Self {
        Self { bytes: vec![0; capacity], end: 0 }
    }

    pub(super) fn len(&self) -> usize {
        self.end
    }

    pub(super) fn finish(mut self) -> Vec<u8> {
        self.bytes.truncate(self.end);
        self.bytes
    }

    #[inline(always)]
    fn reserve(&mut self, count: usize) {
        if self.end + count > self.bytes.len() {
            self.bytes = grown(std::mem::take(&mut self.bytes), self.end + count);
        }
    }

    #[inline(always)]
    fn room_at<const N: usize>(&mut self, start: usize) -> &mut [u8; N] {
        self.bytes[start..].first_chunk_mut().expect("it has been reserved")
    }

    #[inline(always)]
    pub(super) fn extend(&mut self, bytes: &[u8]) {
        self.reserve(bytes.len());
        self.bytes[self.end..][..bytes.len()].copy_from_slice(bytes);
        self.end += bytes.len();
    }

    /// Appends `length` bytes, each equal to the one `distance` places before the end. Up to `USUAL`
    /// of them need no call to the library. `input` is for the place of an error.
    #[inline(always)]
    pub(super) fn copy<const USUAL: usize>(
        &mut self,
        (distance, length): (usize, usize),
        input: &Reader,
    ) -> Result<(), FormatError> {
        let Some(start) = self.end.checked_sub(distance) else {
            return Err(before_the_start(input.position(), distance));
        };
        self.reserve(length + USUAL);
        let (mut end, goal) = (self.end, self.end + length);
        if length <= USUAL.min(distance) {
            *self.room_at::<USUAL>(end) = *self.room_at(start);
        } else if distance == 1 {
            let byte = self.bytes[start];
            self.bytes[end..goal].fill(byte);
        } else {
            // A copy longer than its distance repeats a pattern, of which each round doubles the supply.
            while end < goal {
                let count = (goal - end).min(end - start);
                self.bytes.copy_within(start..start + count, end);
                end += count;
            }
        }
        self.end = goal;
        Ok(())
    }

    /// Appends `literal` if `is_literal`, or else a copy of up to 8 bytes. Which of the two comes next
    /// is as good as random, so this does not branch on it.
    #[inline(always)]
    pub(super) fn literal_or_copy(
        &mut self,
        is_literal: bool,
        literal: u8,
        copy: (usize, usize),
        input: &Reader,
    ) -> Result<(), FormatError> {
        let (distance, length) = select_unpredictable(is_literal, (self.end, 1), copy);
        if (distance > self.end || distance < length) && !is_literal {
            return self.copy::<8>(copy, input);
        }
        self.reserve(8);
        let earlier = self.room_at(self.end - distance);
        let word = select_unpredictable(is_literal, literal.into(), u64::from_le_bytes(*earlier));
        *self.room_at(self.end) = word.to_le_bytes();
        self.end += length;
        Ok(())
    }
}

/// Not a method, so that the output of a hot loop can stay in registers.
#[cold]
fn grown(mut bytes: Vec<u8>, least: usize) -> Vec<u8> {
    bytes.resize(least + least / 4, 0);
    bytes
}

#[cold]
fn before_the_start(position: usize, distance: usize) -> FormatError {
    FormatError::at(position, format!("a copy from {distance} bytes back, before the start,"))
}
