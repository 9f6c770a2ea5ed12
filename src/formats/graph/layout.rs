//! The sizes of a graph's records, which the reader and the writer share.

pub(super) const VARIABLE: usize = 30;
pub(super) const FUNCTION: usize = 25;
pub(super) const STATEMENT_HEADER: usize = 13;
pub(super) const CAPTION: usize = 16;

/// The payload of each type of statement.
pub(super) const PAYLOADS: [usize; 15] = [22, 18, 9, 17, 0, 82, 91, 0, 82, 11, 9, 4, 0, 82, 42];

pub(super) const VARIABLE_NAME: usize = 21;
pub(super) const FUNCTION_NAME: usize = 11;
pub(super) const RESOURCE_NAME: usize = 9;
pub(super) const LONG_NAME: usize = 82;

/// The size of a type 14's payload and descriptors together, from the start of its payload.
pub(super) fn ultra_size(payload: &[u8]) -> usize {
    let is_set = |at: usize| payload.get(at..at + 4).is_some_and(|word| word != [0; 4]);
    PAYLOADS[14] + 17 * (1 + usize::from(is_set(34)) + usize::from(is_set(38)))
}
