//! What else `compare` reads, and what it writes.

use std::fs;
use std::path::PathBuf;

use retrace::machine::Timing;
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Run, command, data, retrace};

/// A folder in which `game` is the synthetic game with the graph of `tests/data/trial` added.
struct Trial(TempDir);

impl Trial {
    fn new() -> Self {
        let trial = Self(tempfile::tempdir().unwrap());
        let game = trial.path("game");
        retrace(&[&"build", &data("trial"), &"-o", &game, &"--base", &data("game")]).succeeds();
        trial
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn run(&self, name: &str, args: &str) -> Run {
        Run::of(command().current_dir(&self.0).args([name, "game", "trial"]).args(args.split(' ')))
    }

    /// The findings, whose verdict the exit status must agree with.
    fn compare(&self, args: &str) -> Value {
        let run = self.run("compare", &format!("{args} --json"));
        let findings: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
        assert_eq!(run.status, Some(i32::from(findings["agrees"] == false)));
        findings
    }
}

#[test]
fn what_is_no_capture_is_named() {
    let trial = Trial::new();
    trial.run("compare", "missing.avi").fails_with(&["missing.avi"]);
    fs::write(trial.path("notes.avi"), "no film").unwrap();
    trial.run("compare", "notes.avi").fails_with(&["notes.avi", "not a"]);
    fs::copy(data("captures/fadetest.avi"), trial.path("a.avi")).unwrap();
    trial.run("compare", "a.avi --report a.avi").fails_with(&["it is an input"]);
}

#[test]
fn saved_pauses_play_back_and_their_trace_is_a_reference() {
    let trial = Trial::new();
    fs::write(trial.path("slow.json"), Timing::new([("trial:0:2".into(), 33)]).to_json()).unwrap();
    trial.run("export", "-o slow.avi --timing slow.json").succeeds();
    trial.run("compare", "slow.avi --save-timing timing.json").succeeds();

    let trace = trial.run("trace", "--timing timing.json").succeeds();
    fs::write(trial.path("trace.csv"), &trace).unwrap();
    let findings = trial.compare("trace.csv");
    assert_eq!([&findings["scenes"][1]["pause"], &findings["scenes"][1]["offset"]], [33, 33]);
    assert_eq!(findings["agrees"], true, "{}", findings["summary"]);

    let checksum = trace.lines().nth(45).unwrap().split(',').nth(3).unwrap();
    fs::write(trial.path("trace.csv"), trace.replace(checksum, "0badf00d")).unwrap();
    assert_eq!(trial.compare("trace.csv")["scenes"][0]["difference"]["kind"], "picture");
}

#[test]
fn our_own_export_reads_back_exactly_with_its_music_in_step() {
    let trial = Trial::new();
    trial.run("export", "-o intro.avi --from 20").succeeds();
    let findings = trial.compare("intro.avi --report report.html");
    assert_eq!(findings["agrees"], true);
    for scene in findings["scenes"].as_array().unwrap() {
        assert_eq!([&scene["offset"], &scene["music_offset"]], [-20, -20], "{scene}");
    }
    assert!(fs::read_to_string(trial.path("report.html")).unwrap().contains("<svg"));
}
