//! Libraries of bitmaps, and the name lists that give their pictures the game's numbers.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::bitmap::{self, Bitmap, WidthRule};
use super::{BattleIsleFault, tpwm};
use crate::formats::cp437;
use crate::formats::ra::LARGEST_RESOURCE;

const FIRST_ENTRY: usize = 4;
const NAME: usize = 8;
const RECORD: usize = NAME + 4;

/// An open library. Bitmaps are decoded on request, and a damaged one spoils only itself.
pub(crate) struct Library {
    entries: Vec<LibraryEntry>,
    /// Decides the widths that fit both rules.
    width_rule: WidthRule,
}

/// One record of the directory. Names may repeat, so its position identifies it.
pub(crate) struct LibraryEntry {
    pub(crate) name: String,
    #[cfg(test)]
    pub(super) packed: bool,
    pub(crate) bytes: EntryBytes,
}

/// Unpacked, and shared between records of the same offset.
type EntryBytes = Result<Arc<[u8]>, BattleIsleFault>;

impl Library {
    /// Reads the directory of a library that is no longer packed as a whole.
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, BattleIsleFault> {
        let (data, records) = split(bytes)?;
        let stored = stored_entries(data, records);
        let unpacked = unpack_all(&stored)?;
        let entry = |record: &[u8; RECORD]| {
            let offset = offset(record);
            LibraryEntry {
                name: name(&record[..NAME]),
                #[cfg(test)]
                packed: stored.get(&offset).is_some_and(|stored| tpwm::is_packed(stored)),
                bytes: unpacked
                    .get(&offset)
                    .cloned()
                    .unwrap_or(Err(BattleIsleFault::EntryOutside(offset))),
            }
        };
        let halved = unpacked.values().flatten().any(|entry| bitmap::has_half_width(entry));
        let width_rule = if halved { WidthRule::Half } else { WidthRule::Pixels };
        Ok(Self { entries: records.iter().map(entry).collect(), width_rule })
    }

    /// Whether these bytes are a library even though their file's name does not say so.
    pub(crate) fn recognises(bytes: &[u8]) -> bool {
        split(bytes).is_ok_and(|(data, records)| {
            let mut offsets = records.iter().map(offset);
            offsets.clone().all(|offset| (FIRST_ENTRY..data.len()).contains(&offset))
                && offsets.any(|offset| offset == FIRST_ENTRY)
        })
    }

    pub(crate) fn entries(&self) -> &[LibraryEntry] {
        &self.entries
    }

    /// `Half` if any entry shows the library to be Battle Isle's.
    pub(crate) fn width_rule(&self) -> WidthRule {
        self.width_rule
    }

    pub(crate) fn bitmap(&self, entry: &LibraryEntry) -> Result<Bitmap, BattleIsleFault> {
        Bitmap::parse(entry.bytes.as_ref().map_err(BattleIsleFault::clone)?, self.width_rule)
    }

    /// For each of the game's numbers, the position of its entry, if the library has one of that name.
    /// `None` means that the names are not a list for this library.
    pub(crate) fn game_order(&self, names: &[String]) -> Option<Vec<Option<usize>>> {
        // Reversed, so that the first of two equal names wins.
        let positions: HashMap<_, _> =
            self.entries.iter().enumerate().rev().map(|(at, e)| (&e.name, at)).collect();
        let order: Vec<_> = names.iter().map(|name| positions.get(name).copied()).collect();
        (2 * order.iter().flatten().count() > order.len()).then_some(order)
    }
}

/// The names in an unpacked `.DAT`, if it has the shape of a name list.
pub(crate) fn name_list(bytes: &[u8]) -> Option<Vec<String>> {
    let (fields @ [_, ..], []) = bytes.as_chunks::<NAME>() else { return None };
    Some(fields.iter().map(|field| name(field)).collect())
}

/// Parts the file at its directory.
fn split(bytes: &[u8]) -> Result<(&[u8], &[[u8; RECORD]]), BattleIsleFault> {
    let pointer = *bytes.first_chunk().ok_or(BattleIsleFault::LibraryCut)?;
    split_at(bytes, u32::from_le_bytes(pointer) as usize).map_err(|fault| {
        if split_at(bytes, u32::from_be_bytes(pointer) as usize).is_ok() {
            BattleIsleFault::AmigaLibrary
        } else {
            fault
        }
    })
}

fn split_at(bytes: &[u8], directory: usize) -> Result<(&[u8], &[[u8; RECORD]]), BattleIsleFault> {
    if !(FIRST_ENTRY..=bytes.len().saturating_sub(RECORD)).contains(&directory) {
        return Err(BattleIsleFault::DirectoryOutside(directory));
    }
    match bytes[directory..].as_chunks() {
        (records, []) => Ok((&bytes[..directory], records)),
        _ => Err(BattleIsleFault::RaggedDirectory(bytes.len() - directory)),
    }
}

/// The bytes at each offset in range. No length is stored: an entry runs up to the next one.
fn stored_entries<'a>(data: &'a [u8], records: &[[u8; RECORD]]) -> BTreeMap<usize, &'a [u8]> {
    let starts: BTreeSet<_> =
        records.iter().map(offset).filter(|at| (FIRST_ENTRY..data.len()).contains(at)).collect();
    let ends = starts.iter().copied().skip(1).chain([data.len()]);
    starts.iter().zip(ends).map(|(&start, end)| (start, &data[start..end])).collect()
}

fn unpack_all(
    stored: &BTreeMap<usize, &[u8]>,
) -> Result<BTreeMap<usize, EntryBytes>, BattleIsleFault> {
    let mut total = 0;
    let unpack = |(&offset, &stored): (&usize, &&[u8])| {
        let bytes: EntryBytes = if tpwm::is_packed(stored) {
            tpwm::unpack(stored).map(Arc::from)
        } else {
            Ok(stored.into())
        };
        total += bytes.as_ref().map_or(0, |bytes| bytes.len());
        if total > LARGEST_RESOURCE { Err(BattleIsleFault::TooLarge) } else { Ok((offset, bytes)) }
    };
    stored.iter().map(unpack).collect()
}

fn offset(&[.., a, b, c, d]: &[u8; RECORD]) -> usize {
    u32::from_le_bytes([a, b, c, d]) as usize
}

fn name(field: &[u8]) -> String {
    cp437::decode(cp437::until_nul(field)).trim_end_matches(' ').to_owned()
}
