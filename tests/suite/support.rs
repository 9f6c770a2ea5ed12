//! What every test needs: data paths, the program, and a way to say that a test was skipped.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A file or folder under `tests/data`.
pub fn data(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(path)
}

/// The `manifest.json` of a folder.
pub fn manifest(folder: &Path) -> serde_json::Value {
    serde_json::from_slice(&std::fs::read(folder.join("manifest.json")).unwrap()).unwrap()
}

/// The text of a `.gz` file.
pub fn unzipped(path: &Path) -> String {
    let file = std::fs::File::open(path).unwrap();
    std::io::read_to_string(flate2::read::GzDecoder::new(file)).unwrap()
}

/// Other people's sample files, which cannot be kept in this repository. Reports the skip if they are absent.
pub fn public(path: &str) -> Option<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/conformance/public");
    if !root.is_dir() {
        skipped("the third-party samples are not beside the checkout");
        return None;
    }
    Some(root.join(path))
}

/// Whether a program is on the path. Reports the skip if it is not.
pub fn installed(program: &str) -> bool {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let file = format!("{program}{}", std::env::consts::EXE_SUFFIX);
    let found = std::env::split_paths(&path).any(|folder| folder.join(&file).is_file());
    if !found {
        skipped(&format!("{program} is not installed"));
    }
    found
}

/// Says that the current test was skipped. It writes past the harness, which hides what passing tests print.
pub fn skipped(reason: &str) {
    let thread = std::thread::current();
    let line = format!("SKIPPED {}: {reason}\n", thread.name().unwrap_or("a test"));
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

/// The program, cut off from the user's display and settings.
pub fn command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_retrace"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command.env("XDG_CONFIG_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("config"));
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
