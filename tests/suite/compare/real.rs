//! Captures that DOSBox itself wrote.

use std::fs::{self, File};
use std::path::Path;

use retrace::formats::avi::Index;
use retrace::formats::zmbv::Decoder;
use serde_json::{Value, json};

use crate::support::{data, manifest, public, retrace};

/// Shows each decoded frame to `look`, and gives the checksum of the sound.
fn decode(path: &Path, mut look: impl FnMut(&Decoder)) -> String {
    let mut file = File::open(path).unwrap();
    let index = Index::scan(&mut file).unwrap().unwrap();
    let video = index.video.unwrap();
    let mut decoder = Decoder::new(video.width as usize, video.height as usize).unwrap();
    let (mut bytes, mut sound) = (Vec::new(), Vec::new());
    for chunk in &index.frames {
        chunk.read(&mut file, &mut bytes).unwrap();
        decoder.decode(&bytes).unwrap();
        look(&decoder);
    }
    for chunk in &index.sound {
        chunk.read(&mut file, &mut bytes).unwrap();
        sound.extend_from_slice(&bytes);
    }
    crc(&sound)
}

fn crc(bytes: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(bytes))
}

#[test]
fn fadetest_decodes_as_its_manifest_says() {
    let manifest = manifest(&data("captures"));
    let mut expected = manifest["frames"].as_array().unwrap().iter();
    let sound = decode(&data("captures/fadetest.avi"), |decoder| {
        let frame = expected.next().unwrap();
        assert_eq!(frame["index_crc32"], crc(decoder.pixels()));
        assert_eq!(frame["palette_crc32"], crc(&decoder.palette().map(|value| value >> 2)));
    });
    assert_eq!((expected.len(), &manifest["audio"]["pcm_crc32"]), (0, &json!(sound)));
}

#[test]
fn the_public_captures_decode_as_their_manifest_says() {
    let Some(folder) = public("") else { return };
    let manifest = manifest(&folder);
    let cases: Vec<_> =
        manifest["files"].as_array().unwrap().iter().filter(|it| it["kind"] == "zmbv").collect();
    assert_eq!(cases.len(), 2);
    for case in cases {
        let (mut frames, mut palettes) = (Vec::new(), Vec::new());
        let sound = decode(&folder.join(case["path"].as_str().unwrap()), |decoder| {
            frames.push(crc(decoder.pixels()));
            palettes.push(crc(decoder.palette()));
        });
        assert_eq!(case["frame_crc32"], frames.join(" "));
        assert_eq!(case["audio"]["crc32"], sound);
        assert!(case["pixel_format"] != "pal8" || case["palette_crc32"] == palettes.join(" "));
    }
}

fn compare_fadetest(capture: &Path, tolerance: &str) -> (Option<i32>, Value, String) {
    let run = retrace(&[
        &"compare",
        &data("captures/game"),
        &"fadetest",
        &capture,
        &"--json",
        &"--tolerance",
        &tolerance,
        // The probe ran on a bare PC, without the game's launcher.
        &"--tick",
        &"nominal",
    ]);
    (run.status, serde_json::from_str(&run.stdout).expect(&run.stderr), run.stderr)
}

#[test]
fn fadetest_has_the_offsets_of_its_readme_and_no_other_picture() {
    let (status, findings, _) = compare_fadetest(&data("captures/fadetest.avi"), "4");
    let [animation, still] = &findings["scenes"].as_array().unwrap()[..] else {
        panic!("{findings}")
    };
    assert_eq!([&animation["offset"], &still["offset"]], [25, 38]);
    assert_eq!(animation["offsets"], json!({"fade_in": 25, "content": 38, "fade_out": null}));
    assert_eq!(still["offsets"], json!({"fade_in": null, "content": 38, "fade_out": 37}));
    assert_eq!([&animation["differs"], &still["differs"]], [false, false]);
    // The probe waits for a tick and a whole delay after its fade, which the game does not.
    assert_eq!((status, &animation["drift"]), (Some(1), &json!(13)));
    assert_eq!(compare_fadetest(&data("captures/fadetest.avi"), "13").0, Some(0));
}

#[test]
fn the_file_that_a_crash_leaves_is_read_as_far_as_it_goes() {
    let folder = tempfile::tempdir().unwrap();
    let mut bytes = fs::read(data("captures/fadetest.avi")).unwrap();
    bytes[..500].fill(0);
    let path = folder.path().join("crashed.avi");
    fs::write(&path, &bytes[..bytes.len() / 2]).unwrap();
    let (_, findings, messages) = compare_fadetest(&path, "4");
    assert!(messages.contains("no header") && messages.contains("70.086"), "{messages}");
    assert_eq!(
        (&findings["scenes"][0]["offset"], &findings["scenes"][0]["coverage"]),
        (&json!(25), &json!("partial"))
    );
    assert_eq!(findings["scenes"][1]["found"], false);
}

#[test]
fn a_damaged_frame_spoils_only_its_own_stretch() {
    let folder = tempfile::tempdir().unwrap();
    let mut bytes = fs::read(data("captures/fadetest.avi")).unwrap();
    let chunks = bytes.windows(4).enumerate().filter(|(_, tag)| tag == b"00dc");
    let at = chunks.map(|(at, _)| at).nth(200).unwrap();
    bytes[at + 9..at + 13].fill(0xff);
    let path = folder.path().join("damaged.avi");
    fs::write(&path, bytes).unwrap();
    let (_, findings, messages) = compare_fadetest(&path, "4");
    assert!(messages.contains("100 of its frames"), "{messages}");
    assert_eq!(findings["scenes"][0]["offset"], 25);
    assert_eq!(
        (&findings["scenes"][1]["offsets"]["fade_out"], &findings["scenes"][1]["differs"]),
        (&json!(37), &json!(false))
    );
}

#[test]
fn a_capture_of_something_else_holds_no_scene() {
    let Some(capture) = public("zmbv/mode13h-vgaonly.avi") else { return };
    let run = retrace(&[&"compare", &data("game"), &"cdbusted", &capture]);
    assert_eq!(run.status, Some(1));
    assert!(run.stdout.contains("No scene of cdbusted was found"), "{}", run.stdout);
}
