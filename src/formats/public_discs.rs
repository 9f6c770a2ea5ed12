//! Cue sheets and disc images that other people's programs wrote, and a sheet as PowerShell saves it.

use std::fs;
use std::io::Cursor;
use std::path::PathBuf;

use crate::formats::cue::CueSheet;
use crate::formats::iso::{BLOCK_SIZE, SectorLayout, Volume};
use serde_json::{Value, json};

use crate::testing::{manifest, public};

/// The public samples of some kinds, each with its expected result.
fn samples(kinds: &[&str]) -> Option<Vec<(PathBuf, Value)>> {
    let folder = public("")?;
    let cases = manifest(&folder)["files"].as_array().unwrap().clone();
    let wanted = cases.into_iter().filter(|case| kinds.iter().any(|kind| case["kind"] == *kind));
    let samples: Vec<_> =
        wanted.map(|case| (folder.join(case["path"].as_str().unwrap()), case)).collect();
    assert!(!samples.is_empty());
    Some(samples)
}

#[test]
fn public_cue_sheets_give_their_tracks_or_are_refused() {
    for (path, case) in samples(&["cue"]).into_iter().flatten() {
        let sheet = CueSheet::parse(&fs::read(&path).unwrap());
        assert_eq!(sheet.is_ok(), case["well_formed"], "{path:?}: {sheet:?}");
        let Ok(sheet) = sheet else { continue };
        let tracks = sheet.tracks.iter().map(|track| {
            let file = &sheet.files[track.file].name;
            let mut found =
                json!({"number": track.number, "mode": track.mode.name, "file": file, "indexes": track.indexes});
            for (key, sectors) in [("pregap", track.pregap), ("postgap", track.postgap)] {
                if sectors > 0 {
                    found[key] = sectors.into();
                }
            }
            found
        });
        assert_eq!(Value::from_iter(tracks), case["tracks"], "{path:?}");
    }
}

#[test]
fn public_images_give_their_files() {
    for (path, case) in samples(&["iso9660", "raw-mode1-2352"]).into_iter().flatten() {
        let image = fs::read(&path).unwrap();
        let layout = SectorLayout::detect(Cursor::new(&image)).unwrap().unwrap();
        let sectors = image.chunks(layout.size as usize);
        let blocks: Vec<u8> = sectors
            .flat_map(|sector| &sector[layout.header as usize..][..BLOCK_SIZE as usize])
            .copied()
            .collect();
        let volume = Volume::read(Cursor::new(&blocks)).unwrap();
        let mut files = volume.files.clone();
        files.sort_by(|a, b| a.path.cmp(&b.path));
        let files = files.iter().map(|file| {
            let parts: Vec<_> = file.extents.iter().map(|at| &blocks[at.start as usize..at.end as usize]).collect();
            let bytes = parts.concat();
            json!({"path": file.path, "size": bytes.len(), "crc32": format!("{:08x}", crc32fast::hash(&bytes))})
        });
        assert_eq!(Value::from_iter(files), case["files"], "{path:?}");
        assert_eq!(volume.label, case["volume_id"]);
    }
}

#[test]
fn a_cue_sheet_may_be_utf_16() {
    let sheet = "FILE \"ö.bin\" BINARY\r\nTRACK 01 AUDIO\r\nINDEX 01 00:00:00\r\n";
    let wide = Vec::from_iter(format!("\u{feff}{sheet}").encode_utf16().flat_map(u16::to_le_bytes));
    assert_eq!(CueSheet::parse(&wide).unwrap(), CueSheet::parse(sheet.as_bytes()).unwrap());
}
