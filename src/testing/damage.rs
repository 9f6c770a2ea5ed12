//! Files to damage, and a way to damage them.

use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use fastrand::Rng;

use super::data;

/// A few changes of the kinds that break parsers, half of them near the start, where headers are.
pub fn mutate(sample: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for _ in 0..rng.usize(1..5) {
        let reach = if rng.bool() { bytes.len().min(64) } else { bytes.len() };
        let start = rng.usize(..=reach);
        let end = bytes.len().min(start + rng.usize(1..5));
        match rng.u8(..8) {
            0 => bytes.truncate(start),
            1 => drop(bytes.drain(start..end)),
            2 => drop(bytes.splice(start..start, *b"99999999999")),
            3 | 4 => bytes[start..end].fill(rng.choice([0, 0x7f, 0x80, 0xff]).unwrap()),
            _ => rng.fill(&mut bytes[start..end]),
        }
    }
    bytes
}

/// A game as each kind of single file that may hold one, and what the fuzzer once found.
pub fn games() -> Vec<Vec<u8>> {
    let files = |endings: &[&str]| files(&data("formats"), endings);
    let plain = files(&["example.dat", ".iso", "single.bin", "single.cue"]);
    let [archive, bin, cue] =
        ["example.dat", "single.bin", "single.cue"].map(|it| files(&[it]).remove(0));
    let zips = vec![zip(&[("DID.DAT", archive)]), zip(&[("single.bin", bin), ("single.cue", cue)])];
    [plain, zips, self::files(&data("fuzz/source"), &[""])].concat()
}

/// The contents of the files below a folder that have one of these endings, in order of name.
pub fn files(folder: &Path, endings: &[&str]) -> Vec<Vec<u8>> {
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().map(|it| it.unwrap().path()).collect();
    paths.sort();
    let contents = paths.iter().flat_map(|path| match path.to_str().unwrap() {
        _ if path.is_dir() => files(path, endings),
        name if endings.iter().any(|ending| name.ends_with(ending)) => {
            vec![fs::read(path).unwrap()]
        }
        _ => Vec::new(),
    });
    contents.collect()
}

fn zip(files: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
