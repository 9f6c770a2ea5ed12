//! `retrace trace` against the golden traces, which an independent implementation made.

use std::io::Read;

use crate::support::{Run, command, data, manifest};

fn golden(file: &str) -> String {
    let mut text = String::new();
    let file = std::fs::File::open(data("game").join(file)).unwrap();
    flate2::read::GzDecoder::new(file).read_to_string(&mut text).unwrap();
    text
}

fn trace<'a>(args: impl IntoIterator<Item = &'a str>) -> Run {
    Run::of(command().current_dir(data("game")).args(["trace", "."]).args(args))
}

#[test]
fn every_golden_trace_is_reproduced_byte_for_byte() {
    let cases = manifest(&data("game/cases"));
    let cases = cases.as_array().unwrap();
    assert_eq!(cases.len(), 201);
    let failures = cases.iter().filter_map(|case| {
        let run = trace(case["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap()));
        let expected = golden(case["trace"].as_str().unwrap());
        let first = run.stdout.lines().zip(expected.lines()).find(|(ours, theirs)| ours != theirs);
        let is_right = run.status == Some(0) && run.stdout == expected && run.stderr.is_empty();
        (!is_right).then(|| format!("{}: {first:?} {}", case["name"], run.stderr))
    });
    assert_eq!(failures.collect::<Vec<_>>(), [""; 0]);
}
