//! The index of `DID.DAT`, which knows its entries by a hash of their names.

mod names;
mod write;

use std::ops::Range;

pub use names::{NameTables, ResourceId};
pub use write::ArchiveWriter;

use super::{FormatError, Reader, cp437};

const POINTER_SIZE: u64 = 4;
const COUNTS_SIZE: u64 = 8;
const LARGEST_INDEX: u64 = COUNTS_SIZE + 13 * u16::MAX as u64;

/// Where one resource's stored bytes lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The hash of its name.
    pub id: ResourceId,
    /// From the start of the archive.
    pub offset: u32,
    /// As stored, so before any unpacking.
    pub size: u32,
}

impl Entry {
    /// Its place in the archive's bytes.
    pub fn range(&self) -> Range<usize> {
        self.offset as usize..self.offset as usize + self.size as usize
    }
}

/// An archive's name tables and entries.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Archive {
    tables: NameTables,
    entries: Vec<Entry>,
}

impl Archive {
    /// Reads the index from a whole archive.
    pub fn parse(bytes: &[u8]) -> Result<Self, FormatError> {
        let index = Self::locate_index(bytes, bytes.len() as u64)?;
        Self::parse_index(&bytes[index.start as usize..index.end as usize], index.start)
    }

    /// From an archive's first four bytes and its size, the part that `parse_index` needs.
    pub(crate) fn locate_index(head: &[u8], size: u64) -> Result<Range<u64>, FormatError> {
        let start = u64::from(Reader::new(head).u32()?);
        if start < POINTER_SIZE || start + COUNTS_SIZE > size {
            return Err(FormatError::invalid(format!(
                "not an archive, or cut short: its index should be at byte {start} of {size}"
            )));
        }
        Ok(start..size.min(start + LARGEST_INDEX))
    }

    /// Reads the index that lay at `start`.
    pub(crate) fn parse_index(index: &[u8], start: u64) -> Result<Self, FormatError> {
        Self::read_index(&mut Reader::new(index), start)
            .map_err(|error| error.within(format!("the archive's index at byte {start}")))
    }

    fn read_index(reader: &mut Reader, data_end: u64) -> Result<Self, FormatError> {
        let (count, prefixes, extensions) = (reader.u16()?, reader.u16()?, reader.u16()?);
        let strings_size = reader.u16()?;
        let mut strings = Reader::new(reader.take(strings_size.into())?);
        let tables = NameTables {
            prefixes: read_strings(&mut strings, prefixes)?,
            extensions: read_strings(&mut strings, extensions)?,
        };
        if strings.remaining() != 0 {
            return Err(FormatError::invalid("the name tables do not fill their declared size"));
        }
        let mut entries = Vec::new();
        for _ in 0..count {
            let (id, offset, size) = (ResourceId(reader.u32()?), reader.u32()?, reader.u32()?);
            if u64::from(offset) < POINTER_SIZE || u64::from(offset) + u64::from(size) > data_end {
                return Err(FormatError::invalid(format!("entry {id} lies outside the data")));
            }
            entries.push(Entry { id, offset, size });
        }
        // The sort is stable, so of several records with one identifier the earliest stays.
        entries.sort_by_key(|entry| entry.id);
        entries.dedup_by_key(|entry| entry.id);
        Ok(Self { tables, entries })
    }

    /// The tables by which this archive shortens names.
    pub fn tables(&self) -> &NameTables {
        &self.tables
    }

    /// Every entry, in order of identifier.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The entry with an identifier.
    pub fn entry(&self, id: ResourceId) -> Option<Entry> {
        let found = self.entries.binary_search_by_key(&id, |entry| entry.id).ok()?;
        Some(self.entries[found])
    }

    /// The entry that a name leads to. The hash is weak, so a wrong name may find one too.
    pub fn find(&self, name: &str) -> Option<Entry> {
        self.entry(self.tables.id(name))
    }
}

fn read_strings(reader: &mut Reader, count: u16) -> Result<Vec<String>, FormatError> {
    let strings = (0..count).map(|_| {
        let length = reader.u8()?;
        reader.take(length.into()).map(cp437::decode)
    });
    strings.collect::<Result<_, _>>().map_err(|error| error.within("name tables"))
}
