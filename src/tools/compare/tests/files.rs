//! Series of files, the report, and a game without its fonts.

use std::fs;

use super::made::{Bench, Storage, blot, files};
use crate::Game;
use crate::formats::avi::{FrameRate, Video, Writer};
use crate::formats::zmbv::{Encoder, PixelFormat};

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
        let message = bench.run(&bench.path("tfx_000.avi")).err().unwrap().to_string();
        assert!(
            ["tfx_000.avi", "text mode", "next file"].iter().all(|it| message.contains(it)),
            "{message}"
        );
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
fn the_report_is_one_file_with_three_pictures_for_a_mismatch() {
    let bench = Bench::new();
    let mut shots = bench.ours.clone();
    blot(&mut shots, 1, 20);
    let capture = bench.path("a&b's.avi");
    Storage::PLAIN.write(&shots, &capture);
    let (comparison, mut recording) = bench.run(&capture).unwrap();
    let text = comparison.findings.to_string();
    assert!(!comparison.findings.agrees);
    assert!(text.contains("The picture differs in 1 scene (trial:0:2)."), "{text}");
    let html = comparison.report(&mut recording).unwrap();
    let count = |text: &str| html.matches(text).count();
    assert_eq!(
        [count("<svg"), count(" src="), count(" src=\"data:image/png"), count("<script")],
        [2, 3, 3, 0]
    );
    assert!(html.contains("a&amp;b"));
}

#[test]
fn captions_in_the_substitute_font_are_masked() {
    let mut bench = Bench::new();
    let archive = files().clone().into_iter().filter(|file| file.0 == "DID.DAT");
    bench.game = Game::from_files("bare", archive.collect()).unwrap();
    let findings = bench.compare(&bench.write(&bench.ours, Storage::PLAIN));
    assert_eq!(findings["agrees"], true);
    assert_eq!(findings["captions_masked"], true);
    bench.check(&findings, &bench.ours, &[], 1);
}
