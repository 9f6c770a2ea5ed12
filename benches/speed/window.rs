//! The demo in a real window, on the display and the sound device at hand. It needs Linux's `/proc`.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::beside::median;

const TURNS: usize = 9;
/// Starting up is a figure of its own.
const SETTLING: Duration = Duration::from_millis(1500);
const WATCHING: Duration = Duration::from_secs(8);
/// A little longer than those two.
const RETRACES: &str = "700";

/// What one run of the demo cost.
struct Turn {
    /// In percent of a core.
    window_thread: f64,
    all_threads: f64,
    stats: Value,
}

impl Turn {
    fn stat(&self, name: &str) -> f64 {
        self.stats[name].as_f64().unwrap()
    }
}

/// Prints the medians of each program's turns. They alternate, so a busy machine slows them all.
pub fn report(programs: &[&Path]) {
    let rounds =
        Vec::from_iter((0..TURNS).map(|_| Vec::from_iter(programs.iter().map(|it| play(it)))));
    let line = |name: &str, figure: fn(&Turn) -> f64| {
        let of_program =
            |at: usize| median(rounds.iter().map(|turns| figure(&turns[at])).collect());
        let medians =
            Vec::from_iter((0..programs.len()).map(|at| format!("{:7.3}", of_program(at))));
        println!("window/{name:<44} {}", medians.join(" / "));
    };
    line("all threads, % of a core", |turn| turn.all_threads);
    line("the window's thread, % of a core", |turn| turn.window_thread);
    line("first frame, less the driver's start, ms", |turn| {
        turn.stat("first_frame_ms") - turn.stat("graphics_start_ms")
    });
    line("retraces presented, %", |turn| 100.0 * turn.stat("presented") / turn.stat("retraces"));
    line("lateness at the 99th percentile, ms", |turn| turn.stat("late_p99_ms"));
    line("slowest retrace, ms", |turn| turn.stat("slowest_step_ms"));
    line("drift, retraces", |turn| turn.stat("drift_retraces"));
    line("underruns", |turn| turn.stat("audio_underruns"));
}

fn play(program: &Path) -> Turn {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let stats = folder.path().join("stats.json");
    let mut command = Command::new(program);
    command.args(["play", "demo", "film", "--fullscreen", "--max-retraces", RETRACES, "--stats"]);
    command.arg(&stats).env("XDG_CONFIG_HOME", folder.path());
    let mut player = command.spawn().unwrap();

    std::thread::sleep(SETTLING);
    let (start, before) = (Instant::now(), busy_seconds(player.id()));
    std::thread::sleep(WATCHING);
    let (seconds, after) = (start.elapsed().as_secs_f64(), busy_seconds(player.id()));
    let [window_thread, all_threads] = [0, 1].map(|at| 100.0 * (after[at] - before[at]) / seconds);

    assert!(player.wait().unwrap().success());
    Turn {
        window_thread,
        all_threads,
        stats: serde_json::from_slice(&fs::read(stats).unwrap()).unwrap(),
    }
}

/// Of a process's first thread, and of all but those in which Mesa stands in for a GPU.
fn busy_seconds(process: u32) -> [f64; 2] {
    let seconds = |thread: &Path| {
        let [name, times] =
            ["comm", "schedstat"].map(|it| fs::read_to_string(thread.join(it)).ok());
        let nanoseconds: f64 = times?.split(' ').next()?.parse().ok()?;
        (!name?.starts_with("llvmpipe")).then_some(nanoseconds / 1e9)
    };
    let folder = Path::new("/proc").join(process.to_string());
    let threads = fs::read_dir(folder.join("task")).unwrap();
    [seconds(&folder).unwrap(), threads.filter_map(|it| seconds(&it.ok()?.path())).sum()]
}
