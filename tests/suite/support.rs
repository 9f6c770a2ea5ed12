//! What every test needs: the program, and the helpers of the crate's own tests.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

pub(crate) use crate::testing::*;

/// The text of a `.gz` file.
pub fn unzipped(path: &Path) -> String {
    let file = std::fs::File::open(path).unwrap();
    std::io::read_to_string(flate2::read::GzDecoder::new(file)).unwrap()
}

/// The program, cut off from the user's display and settings.
pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_retrace"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    let settings = format!("config-{}", std::process::id());
    command.env("XDG_CONFIG_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join(settings));
    command
}

/// How a run of the program ended.
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Runs a prepared command to its end.
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Asserts success and gives standard output.
    #[track_caller]
    pub fn succeeds(self) -> String {
        assert_eq!(self.status, Some(0), "{}", self.stderr);
        self.stdout
    }

    /// Asserts an error whose message holds each of `words`.
    #[track_caller]
    pub fn fails_with(self, words: &[&str]) {
        assert_eq!(self.status, Some(2), "{}", self.stderr);
        for word in words {
            assert!(self.stderr.contains(word), "no {word:?} in: {}", self.stderr);
        }
    }
}

/// Runs the program with strings and paths as arguments: `retrace(&[&"trace", &game, &"tfx"])`.
pub fn retrace(args: &[&dyn AsRef<OsStr>]) -> Run {
    Run::of(command().args(args.iter().map(|arg| arg.as_ref())))
}

/// The synthetic game that the golden traces were made from.
pub fn conformance_game() -> retrace::Game {
    retrace::Game::open(&data("game"), None).unwrap()
}
