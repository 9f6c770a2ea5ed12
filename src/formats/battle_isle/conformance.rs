//! Every file of the synthetic corpus gives what its manifest expects.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::bitmap::Bitmap;
use super::*;

fn corpus() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/battle-isle")
}

fn crc(bytes: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(bytes))
}

fn read(path: &Path) -> Result<Vec<u8>, Fault> {
    let stored = fs::read(path).unwrap();
    if tpwm::is_packed(&stored) { tpwm::unpack(&stored) } else { Ok(stored) }
}

/// Checks what was `found`, and the status and the reason, against the manifest's record.
fn assert_agrees(found: Result<Value, Fault>, expected: &Value) {
    let found = match found {
        Ok(fields) => {
            assert_eq!(expected["status"], "ok", "{expected}");
            fields
        }
        Err(fault @ (Fault::AmigaLibrary | Fault::UnknownKind(_))) => {
            json!({"status": "unsupported", "reason": fault.code()})
        }
        Err(fault) => json!({"status": "error", "reason": fault.code()}),
    };
    for (field, value) in found.as_object().unwrap() {
        assert_eq!(value, &expected[field], "{field} of {expected}");
    }
}

fn describe_bitmap(bitmap: Bitmap, packed: bool) -> Value {
    let (kind, rule) = match bitmap.encoding {
        Encoding::EightBit => ("U", None),
        Encoding::FourBit(WidthRule::Pixels) => ("P", Some("pixels")),
        Encoding::FourBit(WidthRule::Half) => ("P", Some("half")),
        Encoding::PixelLists => ("X", None),
    };
    json!({
        "packed": packed, "kind": kind, "width_rule": rule, "transparent": bitmap.transparent,
        "dx": bitmap.offset[0], "dy": bitmap.offset[1], "width": bitmap.picture.width,
        "height": bitmap.picture.height, "crc32": crc(&bitmap.picture.pixels),
    })
}

fn describe_library(path: &Path, bytes: &[u8], case: &Value) -> Result<Value, Fault> {
    let library = Library::parse(bytes)?;
    let expected = case["entries"].as_array().unwrap();
    assert_eq!(library.entries().len(), expected.len(), "{path:?}");
    for (entry, expected) in library.entries().iter().zip(expected) {
        assert_eq!(entry.name, expected["name"]);
        assert_agrees(
            library.bitmap(entry).map(|bitmap| describe_bitmap(bitmap, entry.packed)),
            expected,
        );
    }
    let list = Some(path.with_extension("DAT")).filter(|list| list.exists());
    let names = list.and_then(|list| name_list(&read(&list).unwrap()));
    Ok(json!({"game_order": names.and_then(|names| library.game_order(&names))}))
}

fn describe_film(film: Film) -> Result<Value, Fault> {
    let mut canvas = vec![0; 64_000];
    let frames = (0..film.frame_count()).map(|frame| {
        film.changes(frame, |position, value| canvas[position] = value);
        crc(&canvas)
    });
    film.fault().map_or(Ok(json!({"frame_crc32": frames.collect::<Vec<_>>()})), Err)
}

fn describe(case: &Value) -> Result<Value, Fault> {
    let path = corpus().join(case["path"].as_str().unwrap());
    let bytes = read(&path)?;
    let unpacked = crc(&bytes);
    let mut fields = match case["format"].as_str().unwrap() {
        "library" => describe_library(&path, &bytes, case)?,
        "film" => describe_film(Film::parse(bytes))?,
        "name-list" => json!({"names": name_list(&bytes)}),
        "palette" => palette::parse(&bytes)
            .map(|file| json!({"bits": file.bits, "palettes": file.palettes.len()}))?,
        _ => json!({}),
    };
    fields["unpacked_crc32"] = unpacked.into();
    Ok(fields)
}

#[test]
fn every_case_gives_its_expected_result() {
    let manifest: Value =
        serde_json::from_slice(&fs::read(corpus().join("manifest.json")).unwrap()).unwrap();
    let cases = manifest["files"].as_array().unwrap();
    assert!(cases.len() > 40);
    for case in cases {
        assert_agrees(describe(case), case);
    }
}
