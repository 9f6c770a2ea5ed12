//! Sound and damaged inputs for each fuzz target, made from the test data. The fuzzer starts from these too.

use std::fs;

use crate::formats::{Archive, Graph, kind::Kind, ra, script, zmbv};
use crate::testing::{damage, data};

pub fn of(target: &str) -> Vec<Vec<u8>> {
    let files = |folder: &str, endings: &[&str]| damage::files(&data(folder), endings);
    let text = |text: &str| vec![text.as_bytes().to_vec()];
    let mut samples = match target {
        "animation" => files("formats", &[".256"]),
        "archive" => files("formats", &[".dat"]),
        "audio" => vec![[&[0xff, 0xfb, 0x10, 0][..], &[7; 100]].concat().repeat(4)],
        "avi" => files("captures", &[".avi"]).iter().map(|file| file[..20_000].to_vec()).collect(),
        "battle_isle" => files("battle-isle", &[".LIB", ".DAT", ".PAL", ".A00"]),
        "ccd" => text("[CloneCD]\n[Entry 0]\nPoint=0x02\nControl=0\nPLBA=9\n[TRACK 2]\nINDEX 0=4"),
        "chd" => {
            text("TRACK:1 TYPE:MODE1 FRAMES:9\0TRACK:2 TYPE:AUDIO FRAMES:7 PREGAP:2 PGTYPE:VAUDIO")
        }
        "container" => return files("as-found/containers", &[".chd", ".7z", ".zip"]),
        "config" => text("LANG=3\r\nMUSIC=1\r\n@start DID=D: tfx\r\n"),
        "cue" => files("formats", &[".cue"]),
        "ecm" => vec![[b"ECM\0\x04ab\x01", &[7; 2051][..], b"\xfc\xff\xff\xff\x3f"].concat()],
        "executable" => vec![files("game", &["TFX.DAT"])[0][super::FONT_TABLES..].to_vec()],
        "graph" => resources(Kind::Graph),
        "ilbm" => files("formats", &[".iff"]),
        "input" => [files("game", &[".input"]), text(RECORDING)].concat(),
        "iso" => files("formats", &[".iso", "01).bin"]),
        "launcher" => {
            let launcher = &files("music", &["launcher-varied.bin"])[0];
            let tunes = files("music", &["wild.adl", "wild.rld", "wild.scc"]);
            tunes.iter().map(|tune| [&launcher[..], tune].concat()).collect()
        }
        "lz" => files("formats", &[".lz"]),
        "menu" => resources(Kind::Menu),
        "picture" => files("formats", &[".lbm", ".col", ".tm", ".spr"]),
        "pilot" => vec![[&[7; 120][..], &[1, 0, 0, 0, 1, 0, 0, 0, 0, 0]].concat()],
        "png" => files("game", &[".png"]),
        "ra" => files("formats", &[".ra"]),
        "script" => {
            let dump = |file: &Vec<u8>| script::print(&Graph::parse(file).unwrap()).into_bytes();
            resources(Kind::Graph).iter().map(dump).collect()
        }
        "source" => return damage::games(),
        "timing" => text(TIMING),
        "tpwm" => files("battle-isle", &[".tpwm", ".TPW"]),
        "trace" => text(
            "retrace,node,phase,pixels,dac,events\n0,a:0:2,fade-in,9f1c03aa,2e5d7b10,audio 0 0 3\n",
        ),
        "tune" => files("music", &[".adl", ".rld", ".scc"]),
        "zmbv" => videos(),
        _ => panic!("no samples for {target}"),
    };
    samples.extend(files(&format!("fuzz/{target}"), &[""]));
    samples
}

const RECORDING: &str = "language german\nrefresh 60\nlast 0:2\nloading 9 \"main:0:1\"\nresult miss_val=1\n\
                         3.1 jump 0:1\n5 set-quoted \"miss_val=2\"\n6.2 answer\n";
const TIMING: &str = r#"{"version": 1, "pauses": [{"node": "main:0:1", "retraces": 9}]}"#;

/// The small resources of one kind in the test game.
fn resources(kind: Kind) -> Vec<Vec<u8>> {
    let file = fs::read(data("game/DID.DAT")).unwrap();
    let archive = Archive::parse(&file).unwrap();
    let small = archive.entries().iter().filter(|entry| entry.size < 8000);
    let unpacked = small.map(|entry| ra::unpack_if_packed(file[entry.range()].to_vec()).unwrap());
    unpacked.filter(|bytes| Kind::of(bytes) == kind).collect()
}

/// Two frames of 16 × 16, deflated and not: a fuzzer gets little through a compressor.
fn videos() -> Vec<Vec<u8>> {
    let mut encoder = zmbv::Encoder::new(16, 16, zmbv::PixelFormat::Indexed);
    let deflated =
        [1, 2].map(|index| encoder.encode(&[index; 256], &[index; 768]).unwrap().to_vec());
    let keyframe = [&[1, 0, 1, 0, 4, 8, 8][..], &[7; 768 + 256]].concat();
    let delta = [&[0, 1, 0, 2, 2, 0, 0, 0, 0][..], &[9; 64]].concat();
    let framed = |chunks: [Vec<u8>; 2]| {
        let sized = chunks.map(|chunk| [&(chunk.len() as u16).to_le_bytes()[..], &chunk].concat());
        [vec![16, 16], sized.concat()].concat()
    };
    [deflated, [keyframe, delta]].map(framed).into()
}
