//! Finding and reading a SoundFont.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustysynth::SoundFont;

use crate::{Error, ErrorKind, Result};

const HOW_TO_GET_ONE: &str = "name a General MIDI .sf2 file with --soundfont, or install one \
    (on Debian and Ubuntu: sudo apt install fluid-soundfont-gm, or the smaller timgm6mb-soundfont)";

/// The tables whose records point into another: name, record size, the pointer's place, and target.
/// Every target has records of four bytes.
const POINTERS: [(&[u8; 4], usize, usize, &[u8; 4]); 4] = [
    (b"phdr", 38, 24, b"pbag"),
    (b"pbag", 4, 0, b"pgen"),
    (b"inst", 22, 20, b"ibag"),
    (b"ibag", 4, 0, b"igen"),
];

type Tables = HashMap<[u8; 4], Vec<u8>>;

/// The SoundFont at `path`, or else the best one that is installed.
pub(crate) fn choose(path: Option<&Path>) -> Option<PathBuf> {
    path.map(Path::to_owned).or_else(|| find_in(&usual_folders()))
}

/// Loads the one that [`choose`] gives.
pub(super) fn load(path: Option<&Path>) -> Result<Arc<SoundFont>> {
    let path = choose(path).ok_or_else(|| {
        ErrorKind::Missing
            .error("Sound Canvas tunes need a SoundFont, and none is installed")
            .with_hint(HOW_TO_GET_ONE)
    })?;
    read(&path).map_err(|cause| Error::damaged(path.display(), cause).with_hint(HOW_TO_GET_ONE))
}

fn read(path: &Path) -> io::Result<Arc<SoundFont>> {
    let unreadable = |cause: &dyn std::fmt::Display| {
        io::Error::other(format!("not a SoundFont 2 file that can be played: {cause}"))
    };
    let mut file = BufReader::new(File::open(path)?);
    let size = file.get_ref().metadata()?.len();
    read_tables(&mut file, size).and_then(check_pointers).map_err(|cause| unreadable(&cause))?;
    file.rewind()?;
    SoundFont::new(&mut file).map(Arc::new).map_err(|cause| unreadable(&cause))
}

/// The synthesiser reserves memory on each chunk's claim of size, so those are checked first.
fn read_tables(file: &mut (impl Read + Seek), size: u64) -> io::Result<Tables> {
    let (mut tables, mut position) = (Tables::new(), 0);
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
        if POINTERS.iter().any(|&(table, _, _, target)| id == *table || id == *target) {
            file.by_ref().take(skip.into()).read_to_end(tables.entry(id).or_default())?;
        } else {
            file.seek_relative(skip.into())?;
        }
        position += 8 + u64::from(skip);
    }
    Ok(tables)
}

/// The synthesiser follows these pointers unchecked.
fn check_pointers(tables: Tables) -> io::Result<()> {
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

fn usual_folders() -> Vec<PathBuf> {
    let home = etcetera::home_dir().unwrap_or_default();
    let personal =
        [".local/share/soundfonts", ".local/share/sounds/sf2", "Library/Audio/Sounds/Banks"];
    let shared = [
        "/usr/share/soundfonts",
        "/usr/share/sounds/sf2",
        "/usr/local/share/soundfonts",
        "/opt/homebrew/share/soundfonts",
        "C:\\soundfonts",
    ];
    let folders =
        personal.map(|folder| home.join(folder)).into_iter().chain(shared.map(PathBuf::from));
    folders.filter(|folder| folder.is_absolute()).collect()
}

/// The first folder's default SoundFont, or else one that calls itself General MIDI, or else any.
fn find_in(folders: &[PathBuf]) -> Option<PathBuf> {
    folders.iter().find_map(|folder| {
        let paths = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
        let ranked = paths.filter_map(|path| {
            let name = path.file_name()?.to_string_lossy().to_lowercase();
            let rank = (!name.starts_with("default"), !name.contains("gm"));
            (name.ends_with(".sf2") && path.is_file()).then_some((rank, path))
        });
        ranked.min().map(|(_, path)| path)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prefers_the_default_font_then_a_general_midi_one() {
        let folder = tempfile::tempdir().unwrap();
        let folders = [folder.path().join("absent"), folder.path().to_owned()];
        std::fs::write(folder.path().join("default.sf3"), "").unwrap();
        assert_eq!(find_in(&folders), None);
        for name in ["Bells.SF2", "FluidR3_GM.sf2", "default-GM.sf2"] {
            std::fs::write(folder.path().join(name), "").unwrap();
            assert_eq!(find_in(&folders), Some(folder.path().join(name)));
        }
    }

    #[test]
    fn a_chunk_that_claims_more_than_the_file_is_refused() {
        let bytes = b"RIFF\x18\0\0\0sfbkLIST\x0C\0\0\0sdtasmpl\xF0\xFF\xFF\x7F";
        let error = read_tables(&mut io::Cursor::new(bytes), bytes.len() as u64).unwrap_err();
        assert_eq!(error.to_string(), "it is cut short");
    }

    #[test]
    fn a_pointer_past_its_table_is_refused() {
        let mut tables: Tables =
            POINTERS.iter().map(|table| (*table.0, vec![0; 2 * table.1])).collect();
        assert!(check_pointers(tables.clone()).is_ok());
        tables.get_mut(b"inst").unwrap()[22 + 20] = 2;
        assert_eq!(check_pointers(tables).unwrap_err().to_string(), "its inst table is damaged");
    }
}
