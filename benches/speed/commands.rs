//! Whole commands of the built program, from its start to its exit.

use std::cell::LazyCell;
use std::ffi::OsStr;
use std::process::{Command, Stdio};

use criterion::{Criterion, SamplingMode};

use crate::games::{Folder, Size, test_data};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_retrace");

/// Strings and paths: `&[&"trace", &game, &"tfx"]`.
pub type Arguments<'a> = &'a [&'a dyn AsRef<OsStr>];

pub fn bench(criterion: &mut Criterion, size: Size) {
    let mut group = criterion.benchmark_group("commands");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    let game = test_data("game");
    group.bench_function("trace cdintro", |bencher| {
        bencher.iter(|| {
            run(Command::new(PROGRAM), &[&"trace", &game, &"cdintro", &"--tick", &"nominal"])
        });
    });
    let campaign = LazyCell::new(|| Folder::campaign(size));
    group.bench_function("check 3,500 entries", |bencher| {
        let folder = campaign.path();
        bencher.iter(|| run(Command::new(PROGRAM), &[&"check", &folder]));
    });
    let career = LazyCell::new(Folder::career);
    for (name, target, status) in [("of 45 choices", "general", 0), ("to nowhere", "never", 1)] {
        group.bench_function(format!("route {name}"), |bencher| {
            let folder = career.path();
            bencher
                .iter(|| run_ending(status, Command::new(PROGRAM), &[&"route", &folder, &target]));
        });
    }
    group.finish();
}

/// Runs a command, which must succeed, and gives its messages.
pub fn run(command: Command, arguments: Arguments) -> String {
    run_ending(0, command, arguments)
}

/// The same for one that must end with `status`.
pub fn run_ending(status: i32, mut command: Command, arguments: Arguments) -> String {
    command.args(arguments.iter().map(|argument| argument.as_ref())).stdout(Stdio::null());
    let output = command.output().unwrap();
    let messages = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(status), "{command:?}: {messages}");
    messages
}
