//! Bad input of every kind gets an answer: never a panic, a hang or a huge allocation.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use retrace::formats::archive::NameTables;
use retrace::formats::{ArchiveWriter, ra};
use retrace::timeline::InputScript;
use retrace::{Game, script};

use crate::script::graphs;
use crate::support::{Run, damage, data};

fn any_input() -> impl Strategy<Value = String> {
    let events = [
        "key space",
        "key escape",
        "key shift-q",
        "key other",
        "press left",
        "release left",
        "press right",
        "release right",
        "pointer 5 5",
        "pointer 319 199",
        "set main=1",
    ];
    let line = (0..300u32, select(events.to_vec()))
        .prop_map(|(retrace, event)| format!("{retrace} {event}\n"));
    vec(line, 0..30).prop_map(|lines| lines.concat())
}

#[test]
fn random_graphs_with_random_input_play_or_say_why_not() {
    let resources = graphs::resources();
    proptest!(graphs::seeded(150), |(graph in graphs::playable_graph(), input in any_input())| {
        let mut files = resources.clone();
        files.insert("main.par".into(), graph.to_bytes().unwrap());
        let game = Game::from_files("game", files).unwrap();
        let trace = || graphs::trace(&game, "main", InputScript::parse("input", &input).unwrap(), 300);
        let first = trace();
        let lines: Vec<_> = first.lines().skip_while(|line| line.starts_with("retrace,")).collect();
        let is_row = |(number, line): &(usize, &&str)| line.starts_with(&format!("{number},"));
        let (rows, error) = lines.split_at(lines.iter().enumerate().take_while(is_row).count());
        match error.first() {
            None => prop_assert!(rows.len() == 300 || rows.last().unwrap().contains(",-,end,"), "{}", first),
            Some(error) => {
                let names_statement = error.starts_with("main:") && error.contains(" (function ");
                let names_input = error.starts_with("input");
                prop_assert!(names_statement || names_input, "it names no place: {}", error);
            }
        }
        prop_assert_eq!(first, trace());
    });
}

/// Runs the program in 2 GiB of address space and 5 seconds of processor time, where a system has such caps.
fn capped(args: &[&dyn AsRef<std::ffi::OsStr>]) -> Run {
    let mut command = crate::support::command();
    if cfg!(target_os = "linux") {
        let mut shell = std::process::Command::new("sh");
        shell
            .args(["-c", "ulimit -v 2097152 && ulimit -t 5 && exec \"$@\"", "sh"])
            .arg(command.get_program());
        command = shell;
    }
    Run::of(command.args(args.iter().map(|arg| arg.as_ref())))
}

#[track_caller]
fn assert_answered(run: Run, what: &Path) {
    let name = what.file_name().unwrap().to_str().unwrap();
    assert!(
        run.status != Some(2) || run.stderr.contains(name),
        "{name} is not named: {}",
        run.stderr
    );
    assert!(
        matches!(run.status, Some(0..=2)),
        "{}: {:?} {}",
        what.display(),
        run.status,
        run.stderr
    );
}

#[test]
fn damaged_files_are_answered_within_the_caps() {
    let scratch = tempfile::tempdir().unwrap();
    for folder in ["formats/invalid", "battle-isle/invalid"] {
        for (number, entry) in fs::read_dir(data(folder)).unwrap().enumerate() {
            let (path, out) = (entry.unwrap().path(), scratch.path().join(format!("{number}")));
            assert_answered(capped(&[&"extract", &path, &"-o", &out]), &path);
        }
    }
}

#[test]
fn damaged_games_are_answered_within_the_caps() {
    let (scratch, mut rng) = (tempfile::tempdir().unwrap(), Rng::with_seed(1994));
    let path = scratch.path().join("game");
    for sample in damage::games() {
        for _ in 0..4 {
            fs::write(&path, damage::mutate(&sample, &mut rng)).unwrap();
            assert_answered(capped(&[&"list", &path, &"--resources"]), &path);
        }
    }
}

/// A game whose `main.par` is stored as these bytes.
fn game_with(stored: Vec<u8>) -> tempfile::TempDir {
    let mut archive = ArchiveWriter::new(NameTables::default());
    archive.insert_stored(NameTables::default().id("main.par"), stored);
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("DID.DAT"), archive.finish().unwrap()).unwrap();
    folder
}

#[test]
fn input_past_a_limit_is_refused_by_name() {
    let mut boastful = ra::pack(b"small");
    boastful[4..8].fill(0xff);
    let graph =
        |body| script::parse(&format!("function main\n{body}")).unwrap().to_bytes().unwrap();
    for (stored, words) in [
        (boastful, ["main.par", "64 MiB"]),
        (graph("call main"), ["main:0:0", "100"]),
        (graph("run main"), ["main:0:0", "32"]),
        (graph("goto main"), ["main:0:0", "statements"]),
        (graph("text wait -1\ncaption"), ["main:0:0", "--max-retraces"]),
    ] {
        capped(&[&"trace", &game_with(stored).path(), &"main"]).fails_with(&words);
    }

    let sources = tempfile::tempdir().unwrap();
    fs::File::create(sources.path().join("huge.script")).unwrap().set_len(65 << 20).unwrap();
    capped(&[&"build", &sources.path(), &"-o", &sources.path().join("out")])
        .fails_with(&["huge.script", "64 MiB"]);
}
