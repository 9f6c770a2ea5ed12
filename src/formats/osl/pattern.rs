//! Patterns: rows of cells, plain or packed.

use super::{CHANNELS, Fields, FormatError};

const PACKED: usize = 0x8000;
const SHORT_MASKS: usize = 0x4000;
const NO_SPARE_BYTE: usize = 0x2000;
const NO_CHORDS: usize = 0x1000;
/// The most rows that a packed pattern can have.
pub(super) const MAX_PACKED_ROWS: usize = 0x0FFF;
/// The form that we write, which is also that of most shipped tunes.
const WRITTEN_FORM: usize = PACKED | SHORT_MASKS | NO_SPARE_BYTE;

/// What one channel does in one row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    /// The first note and three chord notes, as MIDI numbers; 0 is none.
    pub notes: [u8; 4],
    /// The instrument's number plus one; 0 is none.
    pub instrument: u8,
    /// The effect's code.
    pub effect: u8,
    /// The effect's argument.
    pub argument: u8,
}

impl Cell {
    fn from_bytes([a, b, c, d, instrument, effect, argument, _]: [u8; 8]) -> Self {
        Self { notes: [a, b, c, d], instrument, effect, argument }
    }

    fn to_bytes(self) -> [u8; 8] {
        let [a, b, c, d] = self.notes;
        [a, b, c, d, self.instrument, self.effect, self.argument, 0]
    }
}

pub(crate) type Row = [Cell; CHANNELS];

/// A place in a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RowCursor {
    offset: usize,
    rows_left: usize,
    header: usize,
    columns: usize,
}

impl RowCursor {
    pub(super) fn new(file: Fields, pattern: usize) -> Result<Self, FormatError> {
        let header = file.word(pattern.saturating_add(2), "pattern")?;
        let cursor = if header & PACKED == 0 {
            Self { offset: pattern + 4, rows_left: header, header, columns: CHANNELS }
        } else {
            let columns = file.word(pattern + 4, "pattern")?;
            Self { offset: pattern + 6, rows_left: header & MAX_PACKED_ROWS, header, columns }
        };
        let fault = match cursor {
            Self { rows_left: 0, .. } => "no rows".to_owned(),
            Self { columns, .. } if columns > CHANNELS => format!("{columns} columns"),
            _ => return Ok(cursor),
        };
        Err(FormatError::invalid(format!("the pattern at offset {pattern} has {fault}")))
    }

    pub(crate) fn is_at_end(&self) -> bool {
        self.rows_left == 0
    }

    pub(super) fn read(&mut self, file: Fields) -> Result<Row, FormatError> {
        let width = mask_width(self.header, self.columns);
        let mask = self.take(file, width)?;
        let mut row = Row::default();
        for (column, cell) in row.iter_mut().enumerate().take(self.columns) {
            let kind = match width {
                0 => 3,
                _ => mask[width - 1 - column / 4] >> kind_shift(column) & 3,
            };
            let places = stored_bytes(self.header, kind);
            let mut bytes = [0; 8];
            for (&place, &byte) in places.iter().zip(self.take(file, places.len())?) {
                bytes[place] = byte;
            }
            *cell = Cell::from_bytes(bytes);
        }
        self.rows_left -= 1;
        Ok(row)
    }

    fn take<'a>(&mut self, file: Fields<'a>, len: usize) -> Result<&'a [u8], FormatError> {
        let bytes = file.slice(self.offset, len, "pattern row")?;
        self.offset += len;
        Ok(bytes)
    }
}

/// Appends a packed pattern. Rows shorter than `columns` are filled with empty cells.
pub(super) fn write(rows: &[Vec<Cell>], columns: usize, out: &mut Vec<u8>) {
    let width = mask_width(WRITTEN_FORM, columns);
    let mut body = Vec::new();
    for row in rows {
        let mask_at = body.len();
        body.resize(mask_at + width, 0);
        for (column, cell) in row.iter().enumerate() {
            let bytes = cell.to_bytes();
            let holds_cell = |&kind: &u8| {
                (0..8).all(|at| bytes[at] == 0 || stored_bytes(WRITTEN_FORM, kind).contains(&at))
            };
            let kind = (0..3).find(holds_cell).unwrap_or(3);
            body[mask_at + width - 1 - column / 4] |= kind << kind_shift(column);
            body.extend(stored_bytes(WRITTEN_FORM, kind).iter().map(|&at| bytes[at]));
        }
    }
    for word in [body.len() + 4, WRITTEN_FORM | rows.len(), columns] {
        out.extend((word as u16).to_le_bytes());
    }
    out.extend(body);
}

fn mask_width(header: usize, columns: usize) -> usize {
    match (header & PACKED != 0, header & SHORT_MASKS != 0) {
        (false, _) => 0,
        (true, false) => 4,
        (true, true) => columns.div_ceil(4).max(1),
    }
}

/// The mask's highest bits belong to its first column.
fn kind_shift(column: usize) -> usize {
    6 - 2 * (column % 4)
}

/// Which of a cell's eight bytes are in the file.
fn stored_bytes(header: usize, kind: u8) -> &'static [usize] {
    let leaves_out = |flag| header & PACKED != 0 && header & flag != 0;
    match (kind, leaves_out(NO_CHORDS), leaves_out(NO_SPARE_BYTE)) {
        (0, ..) => &[],
        (1, ..) => &[5, 6],
        (2, ..) => &[0, 4],
        (_, true, true) => &[0, 4, 5, 6],
        (_, true, false) => &[0, 4, 5, 6, 7],
        (_, false, true) => &[0, 1, 2, 3, 4, 5, 6],
        (_, false, false) => &[0, 1, 2, 3, 4, 5, 6, 7],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_row_of_the_format_page() {
        let bytes = b"\0\0\x40\xF0\x05\0\x40\xB0\x3C\x01\x43\x02\x0C\x40\x06\x00";
        let row = RowCursor::new(Fields(bytes), 0).unwrap().read(Fields(bytes)).unwrap();
        let mut expected = Row::default();
        expected[0] = Cell { notes: [60, 0, 0, 0], instrument: 1, ..Cell::default() };
        expected[1] = Cell { notes: [67, 0, 0, 0], instrument: 2, effect: 0x0C, argument: 0x40 };
        expected[4].effect = 6;
        assert_eq!(row, expected);
    }

    #[test]
    fn written_patterns_read_back() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut byte = |at| if at < 7 && random.u8(..3) == 0 { random.u8(..) } else { 0 };
        for columns in 0..=CHANNELS {
            let mut cell = |_| Cell::from_bytes(std::array::from_fn(&mut byte));
            let rows: Vec<Vec<_>> =
                (0..20).map(|_| (0..columns).map(&mut cell).collect()).collect();
            let mut bytes = Vec::new();
            write(&rows, columns, &mut bytes);
            let mut cursor = RowCursor::new(Fields(&bytes), 0).unwrap();
            for row in &rows {
                assert_eq!(&cursor.read(Fields(&bytes)).unwrap()[..columns], row);
            }
            assert!(cursor.is_at_end());
            assert_eq!(cursor.offset, bytes.len());
        }
    }
}
