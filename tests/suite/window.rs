//! The real window under Xvfb, driven by key presses and checked by screenshots.
#![cfg(all(feature = "player", target_os = "linux"))]

mod translating;
mod wayland;

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use retrace::formats::{PIXELS, Palette, Screen, WIDTH};

use crate::support::{Run, command, data, installed, retrace};

/// Long enough for any machine. Nothing here is timed: each wait ends as soon as its condition holds.
const PATIENCE: Duration = Duration::from_secs(90);

const SCRIPT: &str = "retrace script 1
variable choice
function main
    still levels wait 32000
    menu pick
    if choice = 2 goto second
    quit
second:
    still stripes wait 32000
    still levels wait 32000
";
const MENU: &str = "backdrop stripes.lbm
clickbox 0,0,99,99,a
clickbox 0,100,99,199,b
display
a:
choice = 1
return
b:
choice = 2
return
";

/// Ends a process that the test started, however the test ends.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Desktop {
    _manager: Process,
    _server: Process,
    display: String,
    folder: tempfile::TempDir,
}

impl Desktop {
    fn start() -> Option<Self> {
        ["Xvfb", "openbox", "xdotool", "import"].into_iter().all(installed).then_some(())?;
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-noreset", "-screen", "0", "1600x1200x24"]);
        let mut server =
            Process(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (display, folder) = (format!(":{number}"), tempfile::tempdir().unwrap());
        let ready = folder.path().join("ready");
        let mut manager = Command::new("openbox");
        // It runs the command in the home folder, and reads its configuration there.
        manager.env("DISPLAY", &display).env("HOME", folder.path());
        manager.args(["--startup", "touch ready"]);
        let manager = Process(manager.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        wait_for("the window manager", || ready.exists());
        Some(Self { _manager: manager, _server: server, display, folder })
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn play(&self, args: &[&str]) -> Process {
        let mut player = player_in(self.folder.path());
        let player = Process(player.args(args).env("DISPLAY", &self.display).spawn().unwrap());
        wait_for("the window", || self.tool("xdotool", &["getactivewindow"]).is_some());
        player
    }

    fn tool(&self, program: &str, args: &[&str]) -> Option<Vec<u8>> {
        let output =
            Command::new(program).env("DISPLAY", &self.display).args(args).output().unwrap();
        output.status.success().then_some(output.stdout)
    }

    fn press(&self, keys: &str) {
        self.tool("xdotool", &[&["key"][..], &keys.split(' ').collect::<Vec<_>>()].concat())
            .unwrap();
    }

    fn screenshot(&self) -> Vec<u8> {
        self.tool("import", &["-window", "root", "-depth", "8", "rgb:-"]).unwrap()
    }

    /// The height of the card on show, or 0. No VGA colour is that of its plate.
    fn card_height(&self) -> usize {
        let plate = [0x11, 0x16, 0x20];
        let has_plate = |row: &&[u8]| row.as_chunks().0.contains(&plate);
        self.screenshot().chunks(1600 * 3).filter(has_plate).count()
    }

    /// How many of the display's pixels are wrong, if each of `screen` should be exactly 5 × 6 and of its exact colour.
    fn mismatches(&self, screen: &Screen) -> usize {
        let shot = self.screenshot();
        let colours = screen.palette.rgb8();
        let expected = (0..1200).flat_map(|y| (0..1600).map(move |x| y / 6 * WIDTH + x / 5));
        assert_eq!(shot.len(), 1600 * 1200 * 3);
        let pairs = shot.as_chunks().0.iter().zip(expected);
        pairs.filter(|&(shown, at)| *shown != colours[usize::from(screen.pixels[at])]).count()
    }
}

/// `retrace play`, with its files and settings in `folder`.
fn player_in(folder: &Path) -> Command {
    let mut player = command();
    player.arg("play").current_dir(folder).env("XDG_CONFIG_HOME", folder.join("config"));
    // An empty configuration is a machine with no sound device.
    player.env("ALSA_CONFIG_PATH", "/dev/null").stderr(Stdio::null());
    player
}

fn stats_in(folder: &Path) -> serde_json::Value {
    serde_json::from_slice(&std::fs::read(folder.join("stats.json")).unwrap()).unwrap()
}

fn wait_for(what: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

fn exit_status(player: &mut Process) -> Option<i32> {
    wait_for("the player to exit", || player.0.try_wait().unwrap().is_some());
    player.0.wait().unwrap().code()
}

/// Every six-bit level of each channel, in some pattern of indices.
fn screen(index: impl Fn(usize) -> u8) -> Screen {
    let levels = std::array::from_fn(|at| (at / 3 + at % 3 * (at / 192) * 21) as u8);
    Screen {
        palette: Palette::new(levels),
        pixels: Box::new(std::array::from_fn::<_, PIXELS, _>(index)),
    }
}

#[test]
fn keys_drive_the_real_window_and_its_pixels_are_exact() {
    let Some(desktop) = Desktop::start() else { return };
    let (levels, stripes) =
        (screen(|at| (at % WIDTH + at / WIDTH) as u8), screen(|at| at as u8 % 2 * 63));
    std::fs::create_dir(desktop.path("game")).unwrap();
    let files = [
        ("main.script", SCRIPT.into()),
        ("pick.opt", MENU.into()),
        ("levels.lbm", levels.to_bytes()),
        ("stripes.lbm", stripes.to_bytes()),
    ];
    files
        .iter()
        .for_each(|(name, bytes)| std::fs::write(desktop.path("game").join(name), bytes).unwrap());

    let mut player = desktop.play(&["game", "--record", "run.input", "--stats", "stats.json"]);
    // None of these may skip the scene.
    desktop.press("shift ctrl alt Tab Tab x Up m m 9 0 F10");
    for size in (300..900).step_by(20).map(|side| side.to_string()) {
        desktop.tool("xdotool", &["getactivewindow", "windowsize", &size, &size]).unwrap();
    }
    desktop.press("f");
    wait_for("the first scene in full-screen", || desktop.mismatches(&levels) == 0);

    desktop.press("space");
    let pointer_at_most = 32 * 5 * 32 * 6;
    wait_for("the menu", || desktop.mismatches(&stripes) <= pointer_at_most);
    // The second box leads on to the stripes with no pointer over them. The first would quit.
    desktop.press("Down Down");
    wait_for("the menu's pointer", || desktop.mismatches(&stripes) > 0);
    desktop.press("Return");
    wait_for("the scene after the menu", || desktop.mismatches(&stripes) == 0);
    desktop.press("Escape");
    assert_eq!(exit_status(&mut player), Some(0));

    let trace = retrace(&[
        &"trace",
        &desktop.path("game"),
        &"main",
        &"--input",
        &desktop.path("run.input"),
    ])
    .succeeds();
    let stats = stats_in(desktop.folder.path());
    assert_eq!(
        stats["retraces"],
        trace.lines().count() - 1,
        "the recording replays to the same end"
    );
}

#[test]
fn keys_take_a_saved_pilot_to_a_court_martial_and_the_recording_needs_no_save() {
    let Some(desktop) = Desktop::start() else { return };
    let game = desktop.path("game");
    std::fs::create_dir(&game).unwrap();
    for name in ["DID.DAT", "TFX.DAT", "tfxsav.3"] {
        std::fs::copy(data("campaign").join(name), game.join(name)).unwrap();
    }
    std::fs::write(game.join("TFXSAV.1"), "damaged").unwrap();

    let mut player =
        desktop.play(&["game", "tfx", "--record", "run.input", "--stats", "stats.json"]);
    desktop.press("Escape");
    wait_for("the roster", || desktop.card_height() > 0);
    let roster = desktop.card_height();
    // The damaged save is third, and Enter does nothing there.
    desktop.press("Down Down Return");
    desktop.press("Down Return");
    wait_for("the mission's card", || desktop.card_height() > roster + 50);
    desktop.press("Down Down Down Return");
    wait_for("the card to go", || desktop.card_height() == 0);
    desktop.press("ctrl+q");
    assert_eq!(exit_status(&mut player), Some(0));

    let stats = stats_in(desktop.folder.path());
    assert_eq!(stats["tick"], "launcher");
    std::fs::remove_file(game.join("tfxsav.3")).unwrap();
    let (input, limit) = (desktop.path("run.input"), stats["retraces"].as_u64().unwrap() + 1);
    let limit = limit.to_string();
    let trace = retrace(&[&"trace", &game, &"tfx", &"--input", &input, &"--max-retraces", &limit]);
    let trace = trace.succeeds();
    let (briefing, court_martial) = (trace.find("tfx:4:9,"), trace.find("tfx:12:1,"));
    assert!(briefing.is_some() && briefing < court_martial, "{briefing:?}, {court_martial:?}");
}

#[test]
fn a_recording_outlives_the_connection_to_the_display() {
    let Some(desktop) = Desktop::start() else { return };
    std::fs::create_dir(desktop.path("out")).unwrap();
    let mut player =
        desktop.play(&["demo", "--record", "out/run.input", "--stats", "out/stats.json"]);
    let read = |name| std::fs::read_to_string(desktop.path(name)).unwrap_or_default();
    desktop.press("space p");
    wait_for("the key in the recording", || read("out/run.input").contains("key space"));
    wait_for("the statistics", || read("out/stats.json").contains("retraces"));
    desktop.tool("xdotool", &["getactivewindow", "windowkill"]).unwrap();
    exit_status(&mut player);
    assert!(read("out/run.input").contains("key space"));
}

#[test]
fn letter_keys_work_by_their_place_under_a_russian_layout() {
    let Some(desktop) = Desktop::start().filter(|_| installed("setxkbmap")) else { return };
    // The first made-up key would otherwise bring back the layout that the server started with.
    desktop.press("shift");
    desktop.tool("setxkbmap", &["ru"]).unwrap();
    let mut player = desktop.play(&["demo", "--paused"]);
    // By their codes, since xdotool would remap a key to type a Latin letter.
    let (f, control_and_q) = ("41", "37+24");
    desktop.press(f);
    wait_for("full-screen", || {
        let geometry = desktop.tool("xdotool", &["getactivewindow", "getwindowgeometry"]);
        String::from_utf8_lossy(&geometry.unwrap_or_default()).contains("1600x1200")
    });
    let layout = desktop.tool("xkbcomp", &[&desktop.display, "-"]).unwrap();
    assert!(String::from_utf8_lossy(&layout).contains("Cyrillic_shorti"));
    desktop.press(control_and_q);
    assert_eq!(exit_status(&mut player), Some(0));
}

#[test]
fn with_no_display_playing_says_so_and_what_to_do() {
    Run::of(command().args(["play", "demo"])).fails_with(&["no display", "retrace export"]);
}

#[test]
fn a_saved_finding_opens_in_a_second_process_at_the_same_position() {
    let Some(desktop) = Desktop::start() else { return };
    let game = data("campaign").display().to_string();
    let (saved, kept) = (desktop.path("tfx-300.input"), desktop.path("kept.input"));
    let save_and_quit = |args: &[&str]| {
        let mut player = desktop.play(args);
        // Until it has come there, the file gets the name of another retrace.
        wait_for("the finding", || {
            desktop.press("ctrl+s");
            saved.exists()
        });
        desktop.press("ctrl+q");
        assert_eq!(exit_status(&mut player), Some(0));
        std::fs::rename(&saved, &kept).unwrap();
        std::fs::read_to_string(&kept).unwrap()
    };
    std::fs::write(desktop.path("keys"), "100 key space\n").unwrap();
    let options = "tfx --input keys --language german --from 300 --paused --break launch";
    let first =
        save_and_quit(&[game.as_str()].into_iter().chain(options.split(' ')).collect::<Vec<_>>());
    for line in ["position 300\n", "break launch\n", "language german\n", "100 key space\n"] {
        assert!(first.contains(line), "{first}");
    }
    assert_eq!(save_and_quit(&[&game, "kept.input"]), first);
}
