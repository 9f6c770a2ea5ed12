//! `retrace trace` against the golden traces, which an independent implementation made.

use std::process::Stdio;

use crate::support::{Run, command, data, manifest, unzipped};

/// The synthetic game's traces are of a bare PC with nobody enrolled.
const AS_MADE: [&str; 4] = ["--tick", "nominal", "--pilot", "none"];

fn trace_of<'a>(game: &str, args: impl IntoIterator<Item = &'a str>) -> Run {
    Run::of(command().current_dir(data(game)).args(["trace", "."]).args(args))
}

fn trace<'a>(args: impl IntoIterator<Item = &'a str>) -> Run {
    trace_of("game", args.into_iter().chain(AS_MADE))
}

fn assert_reproduced(game: &str, count: usize, options: &[&str]) {
    let cases = manifest(&data(game).join("cases"));
    let cases = cases.as_array().unwrap();
    assert_eq!(cases.len(), count);
    let failures = cases.iter().filter_map(|case| {
        let args = case["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap());
        let run = trace_of(game, args.chain(options.iter().copied()));
        let expected = unzipped(&data(game).join(case["trace"].as_str().unwrap()));
        let first = run.stdout.lines().zip(expected.lines()).find(|(ours, theirs)| ours != theirs);
        let is_right = run.status == Some(0) && run.stdout == expected && run.stderr.is_empty();
        (!is_right).then(|| format!("{}: {first:?} {}", case["name"], run.stderr))
    });
    assert_eq!(failures.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_golden_trace_is_reproduced_byte_for_byte() {
    assert_reproduced("game", 201, &AS_MADE);
}

#[test]
fn every_trace_of_the_campaign_is_reproduced_with_no_added_option() {
    assert_reproduced("campaign", 19, &[]);
}

#[test]
fn a_trace_from_a_retrace_is_the_rest_of_the_whole() {
    let whole = unzipped(&data("game/cases/tfx-school.csv.gz"));
    let rows: Vec<_> = whole.split_inclusive('\n').collect();
    for from in [0, 1, 128, 777, rows.len() - 2, rows.len() - 1, 1 << 40] {
        let run = trace(["tfx", "--input", "cases/tfx-school.input", "--from", &from.to_string()]);
        let expected: String =
            rows[..1].iter().chain(rows.iter().skip(1 + from)).copied().collect();
        assert!(run.succeeds() == expected, "from {from}");
    }
}

#[test]
fn mistakes_say_what_there_is() {
    trace(["outro"]).fails_with(&["outro.par", "its programs are", "cdintro"]);
    trace(["tfx:nowhere"]).fails_with(&["no function \"nowhere\"", "its functions are"]);
    trace(["tfx", "--set", "luck=1"]).fails_with(&["no variable \"luck\"", "miss_val"]);
    trace(["tfx", "--set", "miss_val=x"]).fails_with(&["holds a 32-bit number"]);
    trace(["tfx", "--language", "latin"]).fails_with(&["english, french"]);
    trace(["tfx", "--input", "none.input"]).fails_with(&["none.input"]);
    trace(["tfx"]).fails_with(&["tfx:", "menu waits for a choice", "--max-retraces"]);
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let mut command = command();
    command.arg("trace").arg(data("game")).arg("cdintro");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}
