//! What was done to a made capture is found again, to within a retrace.

use std::process::Command;

use crate::engine::machine::Timing;
use crate::formats::Palette;
use crate::formats::zmbv::PixelFormat;
use fastrand::Rng;
use serde_json::{Value, json};

use super::made::{Bench, SCENES, Shot, Storage, alter, blot, play, tear};
use crate::testing::installed;
use crate::tools::compare::CompareOptions;

/// Playback with a lead-in and random loading pauses, which also shift the phase of the clocks.
fn with_pauses(random: &mut Rng, longest: u32) -> Vec<Shot> {
    let timing = Timing::new(
        (2..=SCENES).map(|statement| (format!("trial:0:{statement}"), random.u32(..longest))),
    );
    [vec![Shot::black(); random.usize(1..40)], play(|settings| settings.timing = timing)].concat()
}

/// Pauses, a skipped scene, a stretched one, a wrong one and an early end. Gives the wrong one too.
fn mishandled(random: &mut Rng, blot_side: usize) -> (Vec<Shot>, usize) {
    let mut shots = with_pauses(random, 30);
    let mut scenes: Vec<_> = (0..SCENES).collect();
    random.shuffle(&mut scenes);
    let [skipped, stretched, wrong, ..] = scenes[..] else { unreachable!() };
    match random.u8(..3) {
        0 => blot(&mut shots, wrong, blot_side),
        1 => alter(&mut shots, wrong, |shot| {
            shot.dac = Palette::new(shot.dac.levels().map(|level| level * 3 / 4))
        }),
        _ => alter(&mut shots, wrong, |shot| {
            shot.dac = Palette::new(std::array::from_fn(|at| {
                shot.dac.levels()[at - at % 3 + (at + 1) % 3]
            }));
        }),
    }
    let every = random.usize(1..5);
    let copies = |shot: &Shot| match shot.scene {
        Some(scene) if scene == skipped => 0,
        Some(scene) if scene == stretched => 1 + usize::from(shot.step.is_multiple_of(every)),
        _ => 1,
    };
    // The pause after a skipped scene would hold a picture of it.
    let after = shots.iter().rposition(|shot| shot.scene == Some(skipped)).unwrap() + 1;
    let pause = shots[after..].iter().take_while(|shot| shot.scene.is_none()).count();
    shots.drain(after..after + pause);
    let mut shots: Vec<_> =
        shots.iter().flat_map(|shot| vec![shot.clone(); copies(shot)]).collect();
    shots.truncate(shots.len() - random.usize(..20));
    (shots, wrong)
}

#[test]
fn pauses_under_shifted_clocks_are_measured_exactly_and_are_no_difference() {
    let bench = Bench::new();
    for seed in [1, 9, 13] {
        let shots = with_pauses(&mut Rng::with_seed(seed), 150);
        let findings = bench.compare(&bench.write(&shots, Storage::PLAIN));
        bench.check(&findings, &shots, &[], 0);
        assert_eq!(findings["agrees"], true, "{}", findings["summary"]);
        for scene in 1..SCENES {
            let start = shots.iter().position(|shot| shot.scene == Some(scene)).unwrap();
            let pause = shots[..start].iter().rev().take_while(|shot| shot.scene.is_none()).count();
            let measured = findings["scenes"][scene]["pause"].as_u64().unwrap();
            assert!(measured.abs_diff(pause as u64) <= 1, "scene {scene}: {measured}, not {pause}");
        }
    }
}

#[test]
fn mishandled_captures_of_every_depth_are_understood() {
    let bench = Bench::new();
    let storages = [
        Storage { doubling: [1, 2], ..Storage::PLAIN },
        Storage { format: PixelFormat::Rgb555, ..Storage::PLAIN },
        Storage { format: PixelFormat::Rgb565, doubling: [2, 1], ..Storage::PLAIN },
        Storage { format: PixelFormat::Bgrx, ..Storage::PLAIN },
    ];
    // These skip the first scene, or hold a wrapped animation or a wrong scene.
    let hard = [6, 15, 28].map(|seed| (seed, Storage::PLAIN));
    for (seed, storage) in (0..).zip(storages).chain(hard) {
        let mut random = Rng::with_seed(seed);
        let (mut shots, wrong) = mishandled(&mut random, 1);
        tear(&mut shots, &mut random);
        bench.check(&bench.compare(&bench.write(&shots, storage)), &shots, &[wrong], 1);
    }
}

#[test]
fn a_lossy_video_is_understood() {
    if !installed("ffmpeg") {
        return;
    }
    let bench = Bench::new();
    let (shots, wrong) = mishandled(&mut Rng::with_seed(7), 12);
    let (avi, video) = (bench.write(&shots, Storage::PLAIN), bench.path("capture.mkv"));
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg
        .args(["-v", "error", "-i"])
        .arg(avi)
        .args(["-c:v", "mpeg4", "-q:v", "4", "-r", "70"])
        .arg(&video);
    assert!(ffmpeg.status().unwrap().success());
    bench.check(&bench.compare(&video), &shots, &[wrong], 1);
}

#[test]
fn a_capture_may_start_and_end_anywhere() {
    let bench = Bench::new();
    let mut random = Rng::with_seed(2);
    for _ in 0..4 {
        let start = random.usize(..bench.ours.len() - 150);
        let shots = &bench.ours[start..start + 150];
        let findings = bench.compare(&bench.write(shots, Storage::PLAIN));
        bench.check(&findings, shots, &[], 0);
        let has_whole =
            findings["scenes"].as_array().unwrap().iter().any(|it| it["coverage"] == "whole");
        assert_eq!(findings["verdict"], if has_whole { "agrees" } else { "inconclusive" });
    }
}

#[test]
fn a_slow_pc_shows_frames_that_we_never_reach_and_reveals_more_slowly() {
    let bench = Bench::new();
    // Every step takes two retraces, while the BIOS's clock runs on.
    let slow = play(|settings| settings.refresh = "35.04315".parse().unwrap());
    let shots: Vec<_> = slow.into_iter().flat_map(|shot| [shot.clone(), shot]).collect();
    let findings = bench.compare(&bench.write(&shots, Storage::PLAIN));
    bench.check(&findings, &shots, &[], 1);
    let scenes = findings["scenes"].as_array().unwrap();
    let reveals: Vec<_> =
        scenes.iter().filter_map(|it| it["characters_per_second"]["captured"].as_f64()).collect();
    assert!(
        !reveals.is_empty() && reveals.iter().all(|pace| (pace - 27.31).abs() < 1.0),
        "{reveals:?}"
    );
    assert!(scenes[0]["captured"]["fade_in"].as_u64().unwrap().abs_diff(80) <= 1);
    assert_eq!(scenes[0]["timing_differs"], true);
}

#[test]
fn a_prompt_before_and_after_is_not_taken_for_the_dim_end_of_a_fade() {
    let bench = Bench::new();
    let mut prompt = Shot {
        dac: Palette::new(std::array::from_fn(|at| u8::from(at >= 3) * 42)),
        ..Shot::black()
    };
    (0..8).for_each(|y| prompt.pixels[y * 320..][..24].fill(1));
    let shots = [vec![prompt.clone(); 200], bench.ours.clone(), vec![prompt; 100]].concat();
    let mut options = CompareOptions::default();
    options.reading.lossy = true;
    let findings =
        bench.run_with(&bench.write(&shots, Storage::PLAIN), &options).unwrap().0.findings;
    assert!(findings.agrees, "{findings}");
    assert!(
        findings.summary[0].ends_with("not compared: 2.9 s before it and 1.4 s after it."),
        "{findings}"
    );
}

#[test]
fn a_frame_skip_is_undone() {
    let bench = Bench::new();
    let shots = with_pauses(&mut Rng::with_seed(3), 30);
    let findings = bench.compare(&bench.write(&shots, Storage { frame_skip: 1, ..Storage::PLAIN }));
    bench.check(&findings, &shots, &[], 1);
    assert_eq!(findings["agrees"], true);
}

fn difference(bench: &Bench, shots: &[Shot], scene: usize) -> Value {
    let findings = bench.compare(&bench.write(shots, Storage::PLAIN));
    bench.check(&findings, shots, &[scene], 1);
    findings["scenes"][scene]["difference"].clone()
}

#[test]
fn a_difference_has_a_kind_a_time_and_a_place() {
    let bench = Bench::new();
    let mut shots = bench.ours.clone();
    blot(&mut shots, 3, 9);
    let found = difference(&bench, &shots, 3);
    assert_eq!(found["kind"], "picture");
    assert_eq!(
        found["first"]["retrace"],
        shots.iter().position(|shot| shot.scene == Some(3)).unwrap()
    );
    assert_eq!(found["first"]["region"], json!({"x": 200, "y": 40, "width": 9, "height": 9}));

    // Each of these frames is also a frame of the scene's fade.
    let mut shots = bench.ours.clone();
    alter(&mut shots, 0, |shot| shot.dac = Palette::new(shot.dac.levels().map(|level| level / 2)));
    assert_eq!(difference(&bench, &shots, 0)["kind"], "colours");
}

#[test]
fn another_language_is_a_difference_in_the_caption_alone() {
    let bench = Bench::new();
    let shots = play(|settings| settings.language = "german".parse().unwrap());
    let findings = bench.compare(&bench.write(&shots, Storage::PLAIN));
    let kinds = findings["scenes"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|it| it["difference"]["kind"].as_str());
    assert_eq!(kinds.collect::<std::collections::BTreeSet<_>>(), ["caption"].into());
    assert!(findings["summary"].to_string().contains("--language"));
}
