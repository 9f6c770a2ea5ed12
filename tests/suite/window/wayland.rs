//! The real window under Weston, with no screen.

use super::*;

/// Plays six seconds of the demo's film, and gives how many of their retraces reached the screen.
/// Weston stops drawing after `idle_seconds`, as a locked screen does, or never if that is 0.
fn presented_of_420(idle_seconds: u32) -> Option<u64> {
    installed("weston").then_some(())?;
    let folder = tempfile::tempdir().unwrap();
    let mut weston = Command::new("weston");
    weston.args("--backend=headless-backend.so --no-config".split(' '));
    weston.args(["--socket=wayland", "--width=400", "--height=340"]);
    weston.arg(format!("--idle-time={idle_seconds}")).env("XDG_RUNTIME_DIR", folder.path());
    let _weston = Process(weston.stderr(Stdio::null()).spawn().unwrap());
    let socket = folder.path().join("wayland");
    wait_for("Weston", || std::os::unix::net::UnixStream::connect(&socket).is_ok());

    let mut player = player_in(folder.path());
    player.args("demo film --max-retraces 420 --stats stats.json".split(' '));
    let mut player = Process(player.env("WAYLAND_DISPLAY", socket).spawn().unwrap());
    assert_eq!(exit_status(&mut player), Some(0));
    let stats = stats_in(folder.path());
    assert_eq!(stats["retraces"], 420);
    stats["presented"].as_u64()
}

#[test]
fn a_window_that_is_shown_goes_on_drawing() {
    presented_of_420(0).inspect(|&presented| assert!(presented > 10, "{presented}"));
}

#[test]
fn playback_comes_to_its_end_in_a_window_that_is_hidden() {
    presented_of_420(1).inspect(|&presented| assert!(presented < 280, "it was not hidden"));
}
