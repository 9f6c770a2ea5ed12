//! Every file of the synthetic corpus gives what its manifest expects.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::bitmap::Bitmap;
use super::*;
use crate::testing::{cases, crc, data, manifest, named};

fn read(path: &Path) -> Result<Vec<u8>, BattleIsleFault> {
    let stored = fs::read(path).unwrap();
    if tpwm::is_packed(&stored) { tpwm::unpack(&stored) } else { Ok(stored) }
}

/// Checks what was `found`, and the status and the reason, against the manifest's record.
fn assert_agrees(found: Result<Value, BattleIsleFault>, expected: &Value) {
    let found = match found {
        Ok(fields) => {
            assert_eq!(expected["status"], "ok", "{expected}");
            fields
        }
        Err(fault @ (BattleIsleFault::AmigaLibrary | BattleIsleFault::UnknownKind(_))) => {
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

fn describe_library(path: &Path, bytes: &[u8], case: &Value) -> Result<Value, BattleIsleFault> {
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

fn describe_film(film: Film) -> Result<Value, BattleIsleFault> {
    let mut canvas = vec![0; 64_000];
    let frames = (0..film.frame_count()).map(|frame| {
        film.changes(frame, |position, value| canvas[position] = value);
        crc(&canvas)
    });
    film.fault().map_or(Ok(json!({"frame_crc32": frames.collect::<Vec<_>>()})), Err)
}

fn describe(case: &Value) -> Result<Value, BattleIsleFault> {
    let path = data("battle-isle").join(case["path"].as_str().unwrap());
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

fn assert_as_expected(case: &Value) {
    assert_agrees(describe(case), case);
}

cases! {
    mod file: assert_as_expected for named(&manifest(&data("battle-isle"))["files"], "path");
    hl_00_pal hl_01_pal hl_steps_pal hl_lib_parts_lib hl_lib_parts_dat hl_lib_unit_lib
    hl_lib_unit_dat hl_lib_bigunit_lib hl_lib_bigunit_dat hl_lib_font_lib hl_lib_font_dat
    hl_lib_odd_lib hl_lib_odd_dat hl_lib_sparse_lib bi_00_pal bi_anim_film_pal bi_lib_part_lib
    bi_lib_part_dat bi_lib_unit_lib bi_lib_unit_dat bi_lib_bigunit_lib bi_lib_bigunit_dat
    bi_lib_unitb_lib bi_bb_dat bi_anim_film_a00 tpwm_one_byte_tpwm tpwm_literals_tpwm
    tpwm_overlap_tpwm tpwm_far_tpwm tpwm_overshoot_tpwm tpwm_spare_bits_tpwm tpwm_trailing_tpwm
    tpwm_big_endian_tpwm tpwm_big_endian_65536_tpwm tpwm_little_endian_65536_tpwm invalid_short_tpw
    invalid_zero_tpw invalid_toobig_tpw invalid_cut_lib invalid_dist0_tpw invalid_before_tpw
    invalid_tiny_lib invalid_dirpast_lib invalid_ragged_lib invalid_amiga_lib invalid_short_pal
    invalid_cut_a00 invalid_mixed_lib example_text_tpw example_two_lib example_two_dat
}
