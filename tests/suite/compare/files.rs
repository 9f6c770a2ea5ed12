//! What else `compare` reads, and what it writes.

use std::fs;

use retrace::formats::avi::{FrameRate, Video, Writer};
use retrace::formats::zmbv::{Encoder, PixelFormat};
use serde_json::Value;

use super::made::{Bench, Shot, Storage, blot, game};
use crate::support::retrace;

fn text_mode(width: usize) -> Vec<u8> {
    let video = Video {
        codec: *b"ZMBV",
        width: width as u32,
        height: 400,
        rate: FrameRate::new(70, 1).unwrap(),
    };
    let mut writer = Writer::new(std::io::Cursor::new(Vec::new()), video, None).unwrap();
    let strokes: Vec<_> =
        (0..width * 400).map(|at| u8::from(matches!(at % 8, 1 | 2)) * 7).collect();
    let mut encoder = Encoder::new(width, 400, PixelFormat::Indexed);
    writer.frame(encoder.encode(&strokes, &[170; 768]).unwrap(), true).unwrap();
    writer.finish().unwrap().into_inner()
}

#[test]
fn text_mode_is_refused_with_a_hint_and_left_out_of_a_series() {
    let bench = Bench::new();
    for width in [640, 720] {
        fs::write(bench.path("tfx_000.avi"), text_mode(width)).unwrap();
        bench.run(&bench.path("tfx_000.avi"), &[]).fails_with(&[
            "tfx_000.avi",
            "text mode",
            "next file",
        ]);
    }
    let (first, second) = bench.ours.split_at(200);
    Storage::PLAIN.write(first, &bench.path("tfx_001.avi"));
    Storage { format: PixelFormat::Rgb565, ..Storage::PLAIN }
        .write(second, &bench.path("tfx_002.AVI"));
    let findings = bench.compare(&bench.path(""));
    bench.check(&findings, &bench.ours, &[], 0);
    assert_eq!(findings["agrees"], true);
}

#[test]
fn what_is_no_capture_is_named() {
    let bench = Bench::new();
    bench.run(&bench.path("missing.avi"), &[]).fails_with(&["missing.avi"]);
    fs::write(bench.path("notes.avi"), "no film").unwrap();
    bench.run(&bench.path("notes.avi"), &[]).fails_with(&["notes.avi", "not a"]);
    let capture = bench.write(&bench.ours, Storage::PLAIN);
    bench.run(&capture, &["--report", capture.to_str().unwrap()]).fails_with(&["it is an input"]);
}

#[test]
fn saved_pauses_play_back_and_their_trace_is_a_reference() {
    let bench = Bench::new();
    let mut shots = bench.ours.clone();
    let second = shots.iter().position(|shot| shot.scene == Some(1)).unwrap();
    shots.splice(second..second, vec![Shot::black(); 33]);
    let timing = bench.path("timing.json");
    bench
        .run(&bench.write(&shots, Storage::PLAIN), &["--save-timing", timing.to_str().unwrap()])
        .succeeds();

    let trace = retrace(&[&"trace", &game(), &"trial", &"--timing", &timing]).succeeds();
    fs::write(bench.path("trace.csv"), &trace).unwrap();
    let findings = bench.compare(&bench.path("trace.csv"));
    assert_eq!([&findings["scenes"][1]["pause"], &findings["scenes"][1]["offset"]], [33, 33]);
    assert_eq!(findings["agrees"], true, "{}", findings["summary"]);

    let checksum = trace.lines().nth(45).unwrap().split(',').nth(3).unwrap();
    fs::write(bench.path("trace.csv"), trace.replace(checksum, "0badf00d")).unwrap();
    assert_eq!(
        bench.compare(&bench.path("trace.csv"))["scenes"][0]["difference"]["kind"],
        "picture"
    );
}

#[test]
fn the_report_is_one_file_with_three_pictures_for_a_mismatch() {
    let bench = Bench::new();
    let mut shots = bench.ours.clone();
    blot(&mut shots, 1, 20);
    let (capture, report) = (bench.path("a&b's.avi"), bench.path("report.html"));
    Storage::PLAIN.write(&shots, &capture);
    let run = bench.run(&capture, &["--report", report.to_str().unwrap()]);
    assert_eq!(run.status, Some(1));
    assert!(run.stdout.contains("The picture differs in 1 scene (trial:0:2)."), "{}", run.stdout);
    let html = fs::read_to_string(report).unwrap();
    let count = |text: &str| html.matches(text).count();
    assert_eq!(
        [count("<svg"), count(" src="), count(" src=\"data:image/png"), count("<script")],
        [2, 3, 3, 0]
    );
    assert!(html.contains("a&amp;b"));
}

#[test]
fn captions_in_the_substitute_font_are_masked() {
    let bench = Bench::new();
    let capture = bench.write(&bench.ours, Storage::PLAIN);
    let bare = bench.path("game");
    fs::create_dir(&bare).unwrap();
    fs::copy(game().join("DID.DAT"), bare.join("DID.DAT")).unwrap();
    let json = retrace(&[&"compare", &bare, &"trial", &capture, &"--json"]).succeeds();
    let findings: Value = serde_json::from_str(&json).unwrap();
    assert_eq!(findings["captions_masked"], true);
    bench.check(&findings, &bench.ours, &[], 1);
}

#[test]
fn our_own_export_reads_back_exactly_with_its_music_in_step() {
    let folder = tempfile::tempdir().unwrap();
    let (game, avi) = (game(), folder.path().join("intro.avi"));
    retrace(&[&"export", &game, &"trial", &"-o", &avi, &"--from", &"20"]).succeeds();
    let json = retrace(&[&"compare", &game, &"trial", &avi, &"--json"]).succeeds();
    let findings: Value = serde_json::from_str(&json).unwrap();
    for scene in findings["scenes"].as_array().unwrap() {
        assert_eq!([&scene["offset"], &scene["music_offset"]], [-20, -20], "{scene}");
    }
}
