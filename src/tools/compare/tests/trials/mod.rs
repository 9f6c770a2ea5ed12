//! Seeded pairs of a film and a recording of it, which cross what recording does with what may be wrong.
//!
//! `docs/accuracy.md` has the table of a full run, and the command.

mod films;
mod wear;

use std::collections::BTreeMap;
use std::fs;
use std::sync::LazyLock;

use fastrand::Rng;

use super::made::{Shot, Storage, shots_of};
use crate::Game;
use crate::engine::machine::{Settings, Tick, Timing};
use crate::engine::timeline::{InputScript, Playback};
use crate::testing::{data, installed};
use crate::tools::build::build;
use crate::tools::compare::findings::{CaptureVerdict, Findings};
use crate::tools::compare::recording::Original;
use crate::tools::compare::{CaptureComparison, CompareOptions, Recording};
use crate::tools::parallel;
use films::Fault;
use wear::{FILTERED, IMITATED, Imitation, Wear};

/// A third of the recordings are faithful.
const FAULTS: [Fault; 12] = [
    Fault::None,
    Fault::Pace,
    Fault::Length,
    Fault::None,
    Fault::MissingScene,
    Fault::ExtraScene,
    Fault::None,
    Fault::WrongPicture,
    Fault::WrongWord,
    Fault::None,
    Fault::WrongFade,
    Fault::OtherTick,
];
/// So many seeds in a row cross each of those with each of FFmpeg's wears once, and each other wear three times.
const ROUND: u64 = (FAULTS.len() * (FILTERED.len() + 3 * IMITATED.len())) as u64;

fn case(seed: u64) -> (Fault, &'static str, Wear) {
    let wears = [&FILTERED[..], &IMITATED.repeat(3)].concat();
    let (name, wear) = wears[seed as usize / FAULTS.len() % wears.len()];
    (FAULTS[seed as usize % FAULTS.len()], name, wear)
}

/// The synthetic game with the programs `ours` and `theirs`.
fn game_for(seed: u64) -> Game {
    static BASE: LazyLock<Game> = LazyLock::new(|| Game::open(&data("game"), None).unwrap());
    let folder = tempfile::tempdir().unwrap();
    for (name, fault) in [("ours.script", Fault::None), ("theirs.script", case(seed).0)] {
        fs::write(folder.path().join(name), films::script(seed, fault)).unwrap();
    }
    Game::from_files("trials", build(folder.path(), Some(&BASE)).unwrap().files).unwrap()
}

fn compare(game: &Game, seed: u64) -> Findings {
    let ((fault, _, wear), mut random) = (case(seed), Rng::with_seed(!seed));
    let mut settings = Settings::new("theirs");
    settings.timing = Timing::new((1..6).map(|at| (format!("theirs:0:{at}"), random.u32(..12))));
    settings.tick = if fault == Fault::OtherTick { Tick::Nominal } else { Tick::Launcher };
    // FFmpeg ends a film at its last change of picture.
    let (before, after) = (vec![Shot::black(); random.usize(4..20)], vec![Shot::black()]);
    let shots = [before, shots_of(game, &settings), after].concat();

    let ours = Playback::new(game, &Settings::new("ours"), InputScript::default()).unwrap();
    let (options, progress) = (CompareOptions::default(), Default::default());
    match wear {
        Wear::Imitated(fidelity, frames, blur) => {
            let video = Original::Video(Box::new(Imitation::new(
                shots,
                fidelity,
                frames,
                blur,
                &mut random,
            )));
            let mut recording =
                Recording::new(video, Vec::new(), options.reading, settings.refresh.hertz());
            CaptureComparison::of(&ours, &mut recording, &options, &progress).unwrap().findings
        }
        Wear::Filtered(graph, quality) => {
            let folder = tempfile::tempdir().unwrap();
            let (avi, video) = (folder.path().join("film.avi"), folder.path().join("film.mp4"));
            Storage::PLAIN.write(&shots, &avi);
            wear::filter(&avi, &video, graph, quality);
            CaptureComparison::run(&ours, &[video], &options, &progress).unwrap().0.findings
        }
    }
}

/// Each seed's verdict. A wrong one is printed with its findings.
fn verdicts(seeds: &[u64]) -> Vec<CaptureVerdict> {
    parallel::map(seeds, |&seed| {
        let ((fault, wear, _), findings) = (case(seed), compare(&game_for(seed), seed));
        println!("seed {seed}: {fault:?}; {wear}; {}", findings.verdict);
        if findings.agrees != (fault == Fault::None) {
            println!("{}{:?}\n{findings}", films::script(seed, fault), findings.capture.crop);
        }
        findings.verdict
    })
}

#[test]
fn a_sample_of_every_fault_gets_the_right_verdict() {
    let imitated = (0..12).map(|at| 96 + 12 * (at % 6) + at);
    let filtered = [12, 20, 48].into_iter().filter(|_| installed("ffmpeg"));
    let seeds: Vec<_> = imitated.chain(filtered).collect();
    for (&seed, verdict) in seeds.iter().zip(verdicts(&seeds)) {
        assert_eq!(verdict == CaptureVerdict::Agrees, case(seed).0 == Fault::None, "seed {seed}");
    }
}

#[test]
#[ignore = "it takes minutes"]
fn a_full_round_has_no_false_agreement_and_few_false_differences() {
    let seeds: Vec<u64> = match std::env::var("SEEDS") {
        Ok(seeds) => seeds.split_whitespace().map(|seed| seed.parse().unwrap()).collect(),
        Err(_) => (20 * ROUND..21 * ROUND).collect(),
    };
    let mut counts: BTreeMap<(String, bool), [usize; 3]> = BTreeMap::new();
    for (&seed, verdict) in seeds.iter().zip(verdicts(&seeds)) {
        let (fault, wear, _) = case(seed);
        for row in [wear.into(), format!("{fault:?}"), "all".into()] {
            counts.entry((row, fault == Fault::None)).or_default()[verdict as usize] += 1;
        }
    }
    println!("(recording or fault, faithful): [agrees, inconclusive, differs]");
    counts.iter().for_each(|(row, counts)| println!("{row:?}: {counts:?}"));
    let [faulty, faithful] =
        [false, true].map(|it| counts.get(&("all".into(), it)).copied().unwrap_or_default());
    assert_eq!(faulty[CaptureVerdict::Agrees as usize], 0);
    assert!(50 * faithful[CaptureVerdict::Differs as usize] <= faithful.iter().sum());
}
