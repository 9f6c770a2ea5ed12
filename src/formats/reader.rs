//! A cursor over untrusted bytes. Integers are little-endian unless the name says otherwise.

use super::FormatError;

#[derive(Clone)]
pub(crate) struct Reader<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self::at(bytes, 0)
    }

    /// Starts at `position`. If that is past the end, the first read fails.
    pub(crate) fn at(bytes: &'a [u8], position: usize) -> Self {
        Self { bytes, position }
    }

    pub(crate) fn position(&self) -> usize {
        self.position
    }

    pub(crate) fn remaining(&self) -> usize {
        self.bytes.len().saturating_sub(self.position)
    }

    #[inline]
    pub(crate) fn take(&mut self, count: usize) -> Result<&'a [u8], FormatError> {
        let rest = self.bytes.get(self.position..);
        let taken =
            rest.and_then(|rest| rest.get(..count)).ok_or_else(|| cut_short(self.position))?;
        self.position += count;
        Ok(taken)
    }

    /// The next bytes, if there are so many, without moving on.
    #[inline]
    pub(crate) fn peek<const N: usize>(&self) -> Option<[u8; N]> {
        self.bytes.get(self.position..)?.first_chunk().copied()
    }

    /// Moves on. If that is past the end, the next read fails.
    #[inline]
    pub(crate) fn skip(&mut self, count: usize) {
        self.position += count;
    }

    #[inline]
    pub(crate) fn array<const N: usize>(&mut self) -> Result<[u8; N], FormatError> {
        Ok(*self.take(N)?.first_chunk().expect("N bytes were taken"))
    }

    #[inline]
    pub(crate) fn u8(&mut self) -> Result<u8, FormatError> {
        let byte = *self.bytes.get(self.position).ok_or_else(|| cut_short(self.position))?;
        self.position += 1;
        Ok(byte)
    }

    #[inline]
    pub(crate) fn u16(&mut self) -> Result<u16, FormatError> {
        self.array().map(u16::from_le_bytes)
    }

    pub(crate) fn i16(&mut self) -> Result<i16, FormatError> {
        self.array().map(i16::from_le_bytes)
    }

    pub(crate) fn u32(&mut self) -> Result<u32, FormatError> {
        self.array().map(u32::from_le_bytes)
    }

    pub(crate) fn u16_be(&mut self) -> Result<u16, FormatError> {
        self.array().map(u16::from_be_bytes)
    }

    pub(crate) fn u32_be(&mut self) -> Result<u32, FormatError> {
        self.array().map(u32::from_be_bytes)
    }
}

/// Not a method, so that a reader in a hot loop can stay in registers.
#[cold]
fn cut_short(position: usize) -> FormatError {
    FormatError::at(position, "the data ends too soon, in the field")
}
