//! Captures that DOSBox itself wrote, frame by frame.

use std::fs::File;
use std::path::Path;

use serde_json::json;

use crate::formats::avi::Index;
use crate::formats::zmbv::Decoder;
use crate::testing::{crc, data, manifest, public};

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
