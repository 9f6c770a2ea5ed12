//! What an earlier release wrote still opens, and gives what it gave then.

use retrace::Game;

use crate::support::{data, retrace, unzipped};

#[test]
fn a_recording_of_version_1_replays_as_it_did_with_no_option() {
    let (game, input) = (data("campaign"), data("version-1/recording.input"));
    let run = retrace(&[&"trace", &game, &"tfx", &"--input", &input, &"--max-retraces", &"3400"]);
    assert!(run.succeeds() == unzipped(&data("version-1/recording.csv.gz")));
}

#[test]
fn a_timing_file_of_version_1_gives_the_same_pauses() {
    let (game, timing) = (data("campaign"), data("version-1/timing.json"));
    let run = retrace(&[
        &"trace",
        &game,
        &"film",
        &"--timing",
        &timing,
        &"--tick=nominal",
        &"--pilot=none",
    ]);
    let trace = run.succeeds();
    assert!(trace.contains(",loading,") && trace == unzipped(&data("version-1/timing.csv.gz")));
}

#[test]
fn script_text_of_version_1_compiles_to_its_graph() {
    let text = std::fs::read_to_string(data("version-1/tfx.script")).unwrap();
    let graph = Game::open(&data("campaign"), None).unwrap().graph("tfx").unwrap();
    assert_eq!(retrace::script::parse(&text).unwrap().to_bytes(), graph.to_bytes());
}
