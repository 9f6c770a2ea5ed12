//! What the crate's own tests share with those in `tests/suite`: data, named cases, and skipping.

pub mod damage;

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::Value;

/// A file or folder under `tests/data`.
pub fn data(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(path)
}

/// The `manifest.json` of a folder.
pub fn manifest(folder: &Path) -> Value {
    serde_json::from_slice(&std::fs::read(folder.join("manifest.json")).unwrap()).unwrap()
}

/// Other people's sample files, which cannot be kept in this repository. Reports the skip if they are absent.
pub fn public(path: &str) -> Option<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/conformance/public");
    if !root.is_dir() {
        report_skip("the third-party samples are not beside the checkout");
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

/// Runs the current test again in a process of its own, under `wrapper`, and there does `work` in a new
/// folder. Gives that folder to the first process, once the second has succeeded.
#[allow(dead_code, reason = "only the window's host needs it")]
pub fn in_own_process(wrapper: &[&str], work: impl FnOnce()) -> Option<tempfile::TempDir> {
    const IS_SECOND: &str = "RETRACE_TEST_IN_OWN_PROCESS";
    if std::env::var_os(IS_SECOND).is_some() {
        work();
        return None;
    }
    installed(wrapper[0]).then_some(())?;
    let folder = tempfile::tempdir().unwrap();
    let mut command = std::process::Command::new(wrapper[0]);
    command.args(&wrapper[1..]).arg(std::env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap()]).current_dir(&folder);
    command.env(IS_SECOND, "").env("XDG_CONFIG_HOME", folder.path()).env_remove("WAYLAND_DISPLAY");
    // An empty configuration is a machine with no sound device.
    let output = command.env("ALSA_CONFIG_PATH", "/dev/null").output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && printed.contains("running 1 test"), "{output:?}");
    Some(folder)
}

/// Says that the current test was skipped for want of something that `scripts/test` installs. In CI it fails.
pub fn skipped(reason: &str) {
    assert!(!std::env::var("CI").is_ok_and(|it| it == "true"), "CI may skip no test, but {reason}");
    report_skip(reason);
}

/// It writes past the harness, which hides what passing tests print.
fn report_skip(reason: &str) {
    let thread = std::thread::current();
    let line = format!("SKIPPED {}: {reason}\n", thread.name().unwrap_or("a test"));
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

/// A checksum as the manifests spell it.
pub fn crc(bytes: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(bytes))
}

/// The cases in a list of a manifest, each with the name that its `field` gives its test.
pub fn named(list: &Value, field: &str) -> Vec<(String, Value)> {
    let with_name = |case: &Value| {
        let name = case.get(field).unwrap_or(case).as_str().unwrap().to_lowercase();
        (name.replace(|it: char| !it.is_ascii_alphanumeric(), "_"), case.clone())
    };
    list.as_array().unwrap().iter().map(with_name).collect()
}

/// `mod NAME: CHECK for CASES; a b c` makes a test of each name, which gives that one of the [`named`]
/// cases to `CHECK`. One more test fails unless the names are those of all the cases.
macro_rules! cases {
    (mod $module:ident: $check:ident for $cases:expr; $($name:ident)+) => {
        mod $module {
            use super::*;

            fn check(name: &str) {
                let (_, case) = $cases.into_iter().find(|case| case.0 == name).expect("a case");
                super::$check(&case);
            }

            $(#[test] fn $name() { check(stringify!($name)) })+

            #[test]
            fn no_case_is_left_out() {
                let names = Vec::from_iter($cases.into_iter().map(|case| case.0));
                assert_eq!(names, [$(stringify!($name)),+]);
            }
        }
    };
}
pub(crate) use cases;
