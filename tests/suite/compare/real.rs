//! Captures that DOSBox itself wrote.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::{data, public, retrace};

fn compare_fadetest(capture: &Path, tolerance: &str) -> (Option<i32>, Value, String) {
    let run = retrace(&[
        &"compare",
        &data("captures/game"),
        &"fadetest",
        &capture,
        &"--json",
        &"--tolerance",
        &tolerance,
        // The probe ran on a bare PC, without the game's launcher.
        &"--tick",
        &"nominal",
    ]);
    (run.status, serde_json::from_str(&run.stdout).expect(&run.stderr), run.stderr)
}

#[test]
fn fadetest_has_the_offsets_of_its_readme_and_no_other_picture() {
    let (status, findings, _) = compare_fadetest(&data("captures/fadetest.avi"), "4");
    let [animation, still] = &findings["scenes"].as_array().unwrap()[..] else {
        panic!("{findings}")
    };
    assert_eq!([&animation["offset"], &still["offset"]], [25, 38]);
    assert_eq!(animation["offsets"], json!({"fade_in": 25, "content": 38, "fade_out": null}));
    assert_eq!(still["offsets"], json!({"fade_in": null, "content": 38, "fade_out": 37}));
    assert_eq!([&animation["differs"], &still["differs"]], [false, false]);
    // The probe waits for a tick and a whole delay after its fade, which the game does not.
    assert_eq!((status, &animation["drift"]), (Some(1), &json!(13)));
    assert_eq!(compare_fadetest(&data("captures/fadetest.avi"), "13").0, Some(0));
}

#[test]
fn the_file_that_a_crash_leaves_is_read_as_far_as_it_goes() {
    let folder = tempfile::tempdir().unwrap();
    let mut bytes = fs::read(data("captures/fadetest.avi")).unwrap();
    bytes[..500].fill(0);
    let path = folder.path().join("crashed.avi");
    fs::write(&path, &bytes[..bytes.len() / 2]).unwrap();
    let (_, findings, messages) = compare_fadetest(&path, "4");
    assert!(messages.contains("no header") && messages.contains("70.086"), "{messages}");
    assert_eq!(
        (&findings["scenes"][0]["offset"], &findings["scenes"][0]["coverage"]),
        (&json!(25), &json!("partial"))
    );
    assert_eq!(findings["scenes"][1]["found"], false);
}

#[test]
fn a_damaged_frame_spoils_only_its_own_stretch() {
    let folder = tempfile::tempdir().unwrap();
    let mut bytes = fs::read(data("captures/fadetest.avi")).unwrap();
    let chunks = bytes.windows(4).enumerate().filter(|(_, tag)| tag == b"00dc");
    let at = chunks.map(|(at, _)| at).nth(200).unwrap();
    bytes[at + 9..at + 13].fill(0xff);
    let path = folder.path().join("damaged.avi");
    fs::write(&path, bytes).unwrap();
    let (_, findings, messages) = compare_fadetest(&path, "4");
    assert!(messages.contains("100 of its frames"), "{messages}");
    assert_eq!(findings["scenes"][0]["offset"], 25);
    assert_eq!(
        (&findings["scenes"][1]["offsets"]["fade_out"], &findings["scenes"][1]["differs"]),
        (&json!(37), &json!(false))
    );
}

#[test]
fn a_capture_of_something_else_holds_no_scene() {
    let Some(capture) = public("zmbv/mode13h-vgaonly.avi") else { return };
    let run = retrace(&[&"compare", &data("game"), &"cdbusted", &capture]);
    assert_eq!(run.status, Some(1));
    assert!(run.stdout.contains("No scene of cdbusted was found"), "{}", run.stdout);
}
