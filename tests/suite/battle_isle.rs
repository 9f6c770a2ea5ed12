//! `retrace extract` on the files of Battle Isle and History Line.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::media::Extraction;
use crate::support::{crc, data, installed, manifest, public, retrace};

fn extract(path: &str, options: &[&str]) -> Extraction {
    Extraction::of(&data("battle-isle").join(path), options)
}

fn cases(format: &str) -> Vec<Value> {
    let all = manifest(&data("battle-isle"))["files"].as_array().unwrap().clone();
    let cases: Vec<_> =
        all.into_iter().filter(|case| case["format"] == format && case["status"] == "ok").collect();
    assert!(!cases.is_empty());
    cases
}

fn path(case: &Value) -> &str {
    case["path"].as_str().unwrap()
}

/// The colours of a palette file that is stored at eight bits.
fn colours_of(path: &str) -> Vec<[u8; 3]> {
    extract(path, &[]).only_file().as_chunks().0.to_vec()
}

#[test]
fn every_library_gives_its_entries_in_both_forms() {
    for case in cases("library") {
        for options in [&["--frames"][..], &[]] {
            let extraction = extract(path(&case), options);
            let frames = extraction.frames();
            for (position, expected) in case["entries"].as_array().unwrap().iter().enumerate() {
                let frame = frames.iter().find(|frame| frame["number"] == position).unwrap();
                assert_eq!(frame["name"], expected["name"]);
                assert_eq!(frame["code"], expected["reason"], "{frame}");
                if expected["status"] == "ok" {
                    assert_eq!(crc(&extraction.pixels(frame)), expected["crc32"], "{frame}");
                    assert!(
                        ["width", "height", "transparent", "dx", "dy"]
                            .iter()
                            .all(|key| frame[key] == expected[key])
                    );
                } else {
                    assert!(extraction.messages.contains(&format!("entry {position} (")));
                }
            }
            for (number, position) in
                case["game_order"].as_array().into_iter().flatten().enumerate()
            {
                let has_number = |frame: &&Value| {
                    frame["game_numbers"].as_array().is_some_and(|all| all.contains(&number.into()))
                };
                assert_eq!(&frames.iter().find(has_number).unwrap()["number"], position);
            }
        }
    }
}

#[test]
fn transparency_survives_in_each_png_and_in_the_mask() {
    let apart = extract("example/TWO.LIB", &["--frames"]);
    assert_eq!(apart.png("TWO/000-DOT.png").transparent, [0x22]);
    assert_eq!(apart.png("TWO/001-BAR.png").transparent, [0]);
    let atlas = extract("example/TWO.LIB", &[]);
    assert_eq!(atlas.png("TWO.png").transparent, [0; 0]);
    assert_eq!(atlas.cut("TWO.mask.png", &atlas.frames()[1]), [1, 1, 1, 1, 1, 1, 1, 0, 1, 1]);
}

#[test]
fn other_files_come_out_unpacked() {
    for case in ["tpwm", "palette", "name-list", "other"].into_iter().flat_map(cases) {
        let extraction = extract(path(&case), &[]);
        assert_eq!(crc(&extraction.only_file()), case["unpacked_crc32"], "{case}");
        if case["format"] != "tpwm" {
            assert_eq!(extraction.items[0]["kind"], case["format"]);
        }
    }
}

#[test]
fn a_real_amiga_file_unpacks() {
    let Some(file) = public("tpwm/alice.tpwm") else { return };
    assert_eq!(crc(&Extraction::of(&file, &[]).read("alice.txt")), "66007dba");
}

#[test]
fn damaged_files_are_errors_that_name_them() {
    let corpus = data("battle-isle");
    let manifest = manifest(&corpus);
    for case in manifest["files"].as_array().unwrap().iter().filter(|case| case["status"] != "ok") {
        let folder = tempfile::tempdir().unwrap();
        let name = Path::new(path(case)).file_name().unwrap().to_str().unwrap();
        retrace(&[&"extract", &corpus.join(path(case)), &"-o", &folder.path()]).fails_with(&[name]);
    }
}

#[test]
fn a_film_gives_its_frames_and_keeps_those_before_a_cut() {
    let case = &cases("film")[0];
    let whole = extract(path(case), &[]);
    let checksums: Vec<_> = whole.frames().iter().map(|frame| crc(&whole.pixels(frame))).collect();
    assert_eq!(json!(checksums), case["frame_crc32"]);
    assert_eq!(whole.items[0]["palette"], "FILM.PAL");

    let folder = tempfile::tempdir().unwrap();
    let (cut, out) = (folder.path().join("CUT.A00"), folder.path().join("out"));
    fs::write(&cut, [&extract(path(case), &["--raw"]).only_file()[..], b"VDIF\x05"].concat())
        .unwrap();
    let last = checksums.len();
    retrace(&[&"extract", &cut, &"--frames", &"-o", &out])
        .fails_with(&[&format!("frame {}", last + 1)]);
    assert_eq!(fs::read_dir(out.join("CUT.A00")).unwrap().count(), last);
}

#[test]
fn a_film_becomes_video() {
    assert!(
        extract("bi/ANIM/FILM.A00", &["--video", "gif"])
            .read("FILM.A00.gif")
            .starts_with(b"GIF89a")
    );
    if installed("ffmpeg") {
        let extraction = extract("bi/ANIM/FILM.A00", &["--video", "avi"]);
        let mut ffmpeg = std::process::Command::new("ffmpeg");
        ffmpeg
            .arg("-i")
            .arg(extraction.folder.path().join("FILM.A00.avi"))
            .args(["-f", "rawvideo", "-"]);
        // Each frame is its indices and then a palette of 1,024 bytes.
        let checksums: Vec<_> = ffmpeg
            .output()
            .unwrap()
            .stdout
            .chunks(65_024)
            .map(|frame| crc(&frame[..64_000]))
            .collect();
        assert_eq!(json!(checksums), cases("film")[0]["frame_crc32"]);
    }
}

#[test]
fn a_base_turns_the_palette_and_leaves_the_indices() {
    let (summer, steps) = (colours_of("hl/00.PAL"), colours_of("hl/STEPS.PAL"));
    let usual = extract("hl/LIB/UNIT.LIB", &[]).png("UNIT.png");
    assert_eq!(usual.colours[..16], summer[32..48]);
    let french = extract("hl/LIB/UNIT.LIB", &["--base", "French", "--palette", "steps.pal:3"])
        .png("UNIT.png");
    assert_eq!(french.colours[..16], steps[512 + 48..][..16]);
    assert_eq!(french.picture, usual.picture);
}

#[test]
fn a_game_folder_gives_each_library_its_usual_colours() {
    for (game, name, base) in [
        ("hl", "LIB/BIGUNIT.LIB", 64),
        ("hl", "LIB/PARTS.LIB", 0),
        ("bi", "LIB/BIGUNIT.LIB", 32),
        ("bi", "BB.DAT", 0),
    ] {
        let extraction = extract(game, &[]);
        let item = extraction.item(name);
        assert_eq!(
            (&item["kind"], &item["palette"], &item["base"]),
            (&json!("library"), &json!("00.PAL"), &json!(base))
        );
        assert!(
            manifest(extraction.folder.path())["credit"].as_str().unwrap().contains("DragonSphere")
        );
    }
}

#[test]
fn a_folder_may_be_in_lower_case_and_partly_damaged_and_is_never_written_to() {
    let game = tempfile::tempdir().unwrap();
    for file in ["example/TWO.LIB", "example/TWO.DAT", "hl/00.PAL", "invalid/RAGGED.LIB"] {
        let name = file.split_once('/').unwrap().1.to_lowercase();
        fs::copy(data("battle-isle").join(file), game.path().join(name)).unwrap();
    }
    let extraction = Extraction::of(game.path(), &[]);
    assert!(extraction.messages.contains("ragged.lib: the library's directory"));
    assert_eq!(extraction.read("ragged.lib"), fs::read(game.path().join("ragged.lib")).unwrap());
    assert_eq!(extraction.item("two.lib")["palette"], "00.pal");
    assert_eq!(extraction.item("two.dat")["kind"], "name-list");
    retrace(&[&"extract", &game.path(), &"-o", &game.path().join("out")])
        .fails_with(&["inside the game's folder"]);
}

#[test]
fn unpacking_in_place_keeps_the_packed_file() {
    let folder = tempfile::tempdir().unwrap();
    let (packed, file) =
        (fs::read(data("battle-isle/hl/00.PAL")).unwrap(), folder.path().join("00.PAL"));
    fs::write(&file, &packed).unwrap();
    retrace(&[&"extract", &file, &"-o", &folder.path()]).succeeds();
    assert_eq!(fs::read(file).unwrap(), packed);
    assert_eq!(fs::read(folder.path().join("00~2.PAL")).unwrap().len(), 768);
}

#[test]
fn an_entry_that_the_atlas_miscolours_is_also_written_in_its_own_colours() {
    let [atlas, apart] =
        [&[][..], &["--frames"]].map(|options| extract("example/TWO.LIB", options));
    // In the game's order, BAR comes first.
    let file = "TWO/001-BAR.png";
    assert_eq!(atlas.frames()[0].get("recoloured"), None);
    assert_eq!(atlas.png("TWO.png").colours, apart.png(file).colours);
    let file = "TWO/000-DOT.png";
    assert_eq!(atlas.frames()[1]["recoloured"], file);
    assert_eq!(atlas.png(file), apart.png(file));
}
