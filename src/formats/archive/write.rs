//! Writes archives.

use std::collections::BTreeMap;

use super::{NameTables, POINTER_SIZE, ResourceId};
use crate::formats::{FormatError, cp437, ra};

/// Collects resources and writes them as a `DID.DAT`.
#[derive(Clone, Debug)]
pub struct ArchiveWriter {
    tables: NameTables,
    /// By signed identifier, which is the order that the game's search needs.
    entries: BTreeMap<i32, Vec<u8>>,
}

impl ArchiveWriter {
    /// An empty archive that hashes names by these tables.
    pub fn new(tables: NameTables) -> Self {
        Self { tables, entries: BTreeMap::new() }
    }

    /// Adds a resource, RA-packed if that is smaller. It replaces any with the same identifier.
    pub fn insert(&mut self, name: &str, content: &[u8]) {
        let packed = ra::pack(content);
        // Stored plainly, content that looks packed would be unpacked when it is read.
        let pack = packed.len() < content.len() || ra::is_packed(content);
        self.insert_stored(self.tables.id(name), if pack { packed } else { content.to_vec() });
    }

    /// Adds an entry's stored bytes as they are. It replaces any with the same identifier.
    pub fn insert_stored(&mut self, id: ResourceId, stored: Vec<u8>) {
        self.entries.insert(id.0.cast_signed(), stored);
    }

    /// The archive's bytes.
    pub fn finish(self) -> Result<Vec<u8>, FormatError> {
        let NameTables { prefixes, extensions } = &self.tables;
        let mut strings = Vec::new();
        for string in prefixes.iter().chain(extensions).map(|text| cp437::encode_lossy(text)) {
            strings.push(fit(string.len(), "bytes in a folder's name")?);
            strings.extend(string);
        }
        let mut index = Vec::new();
        for (count, what) in [
            (self.entries.len(), "entries"),
            (prefixes.len(), "folders"),
            (extensions.len(), "extensions"),
            (strings.len(), "bytes of name tables"),
        ] {
            index.extend(fit::<u16>(count, what)?.to_le_bytes());
        }
        index.extend(strings);

        let mut file = vec![0; POINTER_SIZE as usize];
        for (id, stored) in self.entries {
            index.extend(id.to_le_bytes());
            index.extend(fit::<u32>(file.len(), "bytes")?.to_le_bytes());
            index.extend(fit::<u32>(stored.len(), "bytes")?.to_le_bytes());
            file.extend(stored);
        }
        let pointer = fit::<u32>(file.len(), "bytes")?.to_le_bytes();
        file[..pointer.len()].copy_from_slice(&pointer);
        file.extend(index);
        Ok(file)
    }
}

fn fit<T: TryFrom<usize>>(count: usize, what: &str) -> Result<T, FormatError> {
    T::try_from(count)
        .map_err(|_| FormatError::limit(format!("{count} {what} is more than an archive can hold")))
}
