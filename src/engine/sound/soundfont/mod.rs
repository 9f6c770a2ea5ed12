//! Reading a SoundFont.

mod samples;

use std::collections::HashMap;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::Arc;

use rustysynth::SoundFont;

/// The tables whose records point into another: name, record size, the pointer's place, and target.
/// Every target has records of four bytes.
const POINTERS: [(&[u8; 4], usize, usize, &[u8; 4]); 4] = [
    (b"phdr", 38, 24, b"pbag"),
    (b"pbag", 4, 0, b"pgen"),
    (b"inst", 22, 20, b"ibag"),
    (b"ibag", 4, 0, b"igen"),
];

type PresetTables = HashMap<[u8; 4], Vec<u8>>;
type ChunkPlaces = HashMap<[u8; 4], Range<u64>>;

pub(super) fn read(mut file: impl Read + Seek) -> io::Result<Arc<SoundFont>> {
    let unreadable = |cause: &dyn std::fmt::Display| {
        io::Error::other(format!("not a SoundFont 2 file that can be played: {cause}"))
    };
    let size = file.seek(SeekFrom::End(0))?;
    file.rewind()?;
    let (mut tables, places) = read_tables(&mut file, size).map_err(|cause| unreadable(&cause))?;
    check_pointers(&tables).map_err(|cause| unreadable(&cause))?;
    let points = places.get(b"smpl").map_or(0, |place| (place.end - place.start) / 2);
    samples::repair(&mut tables, points as i64);
    // The samples are streamed. What follows them is small, and is read with the repairs laid over it.
    let repaired = [b"igen", b"shdr"].map(|name| places.get(name).zip(tables.get(name)));
    let start = repaired.iter().flatten().map(|(place, _)| place.start).min().unwrap_or(size);
    let mut tail = Vec::new();
    file.seek(SeekFrom::Start(start))?;
    file.read_to_end(&mut tail)?;
    for (place, table) in repaired.into_iter().flatten() {
        tail.iter_mut().skip((place.start - start) as usize).zip(table).for_each(|(a, b)| *a = *b);
    }
    file.rewind()?;
    SoundFont::new(&mut file.take(start).chain(&tail[..]))
        .map(Arc::new)
        .map_err(|cause| unreadable(&cause))
}

/// The synthesiser reserves memory on each chunk's claim of size, so those are checked first.
fn read_tables(
    file: &mut (impl Read + Seek),
    size: u64,
) -> io::Result<(PresetTables, ChunkPlaces)> {
    let (mut tables, mut places, mut position) = (PresetTables::new(), ChunkPlaces::new(), 0);
    while position + 8 <= size {
        let mut header = [0; 8];
        file.read_exact(&mut header)?;
        let [id @ .., a, b, c, d] = header;
        let len = u32::from_le_bytes([a, b, c, d]);
        if position == 0 && &id != b"RIFF" {
            return Err(io::Error::other("it does not begin with \"RIFF\""));
        }
        if position + 8 + u64::from(len) > size {
            return Err(io::Error::other("it is cut short"));
        }
        // A list is entered, after its four letters of type; any other chunk is passed over.
        let skip = if matches!(&id, b"RIFF" | b"LIST") { 4 } else { len };
        places.entry(id).or_insert(position + 8..position + 8 + u64::from(len));
        if &id == b"shdr"
            || POINTERS.iter().any(|&(table, _, _, target)| id == *table || id == *target)
        {
            file.by_ref().take(skip.into()).read_to_end(tables.entry(id).or_default())?;
        } else {
            file.seek_relative(skip.into())?;
        }
        position += 8 + u64::from(skip);
    }
    Ok((tables, places))
}

/// The synthesiser follows these pointers unchecked.
fn check_pointers(tables: &PresetTables) -> io::Result<()> {
    let table = |name: &[u8; 4]| tables.get(name).map_or(&[][..], Vec::as_slice);
    for (name, size, at, target) in POINTERS {
        let pointer = |record: &[u8]| usize::from(u16::from_le_bytes([record[at], record[at + 1]]));
        let pointers = table(name).chunks_exact(size).map(pointer);
        let last_record = (table(target).len() / 4).saturating_sub(1);
        if table(name).is_empty() || !pointers.chain([last_record]).is_sorted() {
            return Err(io::Error::other(format!("its {} table is damaged", name.escape_ascii())));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chunk_that_claims_more_than_the_file_is_refused() {
        let bytes = b"RIFF\x18\0\0\0sfbkLIST\x0C\0\0\0sdtasmpl\xF0\xFF\xFF\x7F";
        let error = read_tables(&mut io::Cursor::new(bytes), bytes.len() as u64).unwrap_err();
        assert_eq!(error.to_string(), "it is cut short");
    }

    #[test]
    fn a_pointer_past_its_table_is_refused() {
        let mut tables: PresetTables =
            POINTERS.iter().map(|table| (*table.0, vec![0; 2 * table.1])).collect();
        assert!(check_pointers(&tables).is_ok());
        tables.get_mut(b"inst").unwrap()[22 + 20] = 2;
        assert_eq!(check_pointers(&tables).unwrap_err().to_string(), "its inst table is damaged");
    }
}
