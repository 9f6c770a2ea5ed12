//! Figures from a single run: the worst cases, the memory, and what is too long to repeat.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use retrace::Game;
use retrace::machine::Refresh;

use crate::commands::{Arguments, PROGRAM, run_ending};
use crate::games::{Folder, Size};
use crate::playback::{position, timeline};

pub fn report(size: Size) {
    let film = Folder::long_film();
    steps(&Folder::campaign(size).open(), size);
    history(&film.open(), size);
    seek_far(&film, size);
    export_and_compare(&film, size);
    chd(size);
    line("list, counting to 1,000 between stills", &measure(&[&"list", &Folder::counter().path()]));
    for factor in [1, 10] {
        scaling(size, factor);
    }
}

fn line(name: &str, figures: &str) {
    println!("once/{name:<48} {figures}");
}

fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}

/// Times every step of a long run, after another timeline has played ahead as the window's does.
fn steps(game: &Game, size: Size) {
    timeline(game, "tfx").seek(position(size.retraces + 1)).unwrap();
    let mut timeline = timeline(game, "tfx");
    // The first step, which loads the fonts and the tune, is part of starting up.
    timeline.step().unwrap();
    let step = |_| {
        let start = Instant::now();
        timeline.step().unwrap();
        start.elapsed()
    };
    let mut times: Vec<Duration> = (0..size.retraces).map(step).collect();
    times.sort();
    let [median, high, slowest] =
        [500, 999, 1000].map(|rank| times[(times.len() - 1) * rank / 1000]);
    let figures = format!("median {median:.1?}, 99.9% {high:.1?}, slowest {slowest:.1?}");
    line(&format!("step with prefetch, {} retraces", size.retraces), &figures);
}

/// Plays six long runs' worth, going back a little way after each stretch.
fn history(game: &Game, size: Size) {
    let (mut timeline, mut random) = (timeline(game, "long"), fastrand::Rng::with_seed(1993));
    let (stretch, mut largest) = (size.retraces / 10, 0);
    for end in (1..=60).map(|stretches| stretches * stretch) {
        for target in [end, random.u64(..end)] {
            timeline.seek(position(target)).unwrap();
            largest = largest.max(timeline.history_bytes());
        }
    }
    let minutes = Refresh::default().duration(60 * stretch).as_secs_f64() / 60.0;
    line(&format!("history of {minutes:.0} minutes with seeks"), &megabytes(largest as u64));
}

/// The history as the system sees it, with whatever the allocator wastes.
fn seek_far(film: &Folder, size: Size) {
    let far = 6 * size.retraces;
    let (from, limit) = (far.to_string(), (far + 1).to_string());
    let cost =
        measure(&[&"trace", &film.path(), &"long", &"--from", &from, &"--max-retraces", &limit]);
    line(&format!("trace --from {from}"), &cost);
}

/// Opens it, and plays its last track as the disc of a source folder.
fn chd(size: Size) {
    let name = format!("CHD of {} MB", size.megabytes);
    let Some((folder, chd)) = crate::discs::chd(size.megabytes) else {
        return line(&name, "not measured: chdman is not installed");
    };
    let start = Instant::now();
    Game::open(&chd, None).unwrap();
    line(&format!("{name}: open"), &format!("{:.1?}", start.elapsed()));
    let (sources, sound) = (folder.path().join("sources"), folder.path().join("sound.wav"));
    std::fs::create_dir(&sources).unwrap();
    let script = "function main\ncd 15\nstill none wait 30000\n";
    std::fs::write(sources.join("main.script"), script).unwrap();
    std::fs::write(sources.join("none.lbm"), [&b"war "[..], &[1; 768 + 64_000]].concat()).unwrap();
    let (limit, retraces) = ("--max-retraces", (size.retraces / 3).to_string());
    let cost =
        measure(&[&"export", &sources, &"main", &"--disc", &chd, &limit, &retraces, &"-o", &sound]);
    line(&format!("{name}: play {retraces} retraces of track 15"), &cost);
}

pub fn export_and_compare(film: &Folder, size: Size) {
    let outputs = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (game, capture) = (film.path(), outputs.path().join("capture.avi"));
    let (limit, retraces) = ("--max-retraces", size.retraces.to_string());
    let cost = measure(&[&"export", &game, &"long", &limit, &retraces, &"-o", &capture]);
    line(&format!("export {retraces} retraces as AVI with sound"), &cost);
    let cost = measure(&[&"compare", &game, &"long", &capture, &limit, &retraces]);
    line(
        &format!("compare with that capture, of {}", megabytes(capture.metadata().unwrap().len())),
        &cost,
    );
    compare_video(game, &capture, size.retraces);
}

/// A minute of the capture as a 1080p video, against FFmpeg's own decoding of it.
fn compare_video(game: &Path, capture: &Path, retraces: u64) {
    let video = capture.with_extension("mp4");
    let ffmpeg = |input: &Path, arguments: Arguments| {
        let mut command = Command::new("ffmpeg");
        command.args(["-v", "error", "-i"]).arg(input);
        run_ending(0, command, arguments)
    };
    if Command::new("ffmpeg").arg("-version").output().is_err() {
        return line("compare with 1080p video", "skipped: there is no FFmpeg");
    }
    let filters = "fps=30,scale=1440:1080,pad=1920:1080:240:0,format=yuv420p";
    ffmpeg(capture, &[&"-t", &"60", &"-vf", &filters, &"-preset", &"veryfast", &video]);
    let start = Instant::now();
    ffmpeg(&video, &[&"-f", &"null", &"-"]);
    line("FFmpeg decoding it as 1080p video", &format!("{:7.3} s", start.elapsed().as_secs_f64()));
    let minute = retraces.min(4205).to_string();
    let cost = measure(&[&"compare", &game, &"long", &video, &"--max-retraces", &minute]);
    line("compare with that video", &cost);
}

/// Makes the archive, the graph and the animation `factor` times as large, one at a time.
fn scaling(size: Size, factor: usize) {
    let (entries, statements) = (size.entries * factor, size.statements * factor);
    let game = Folder::campaign(Size { entries, ..size });
    let archive = format!("{entries} entries, {}", megabytes(game.archive_bytes()));
    line(&format!("{factor}x archive: check, {archive}"), &measure(&[&"check", &game.path()]));
    line(&format!("{factor}x archive: trace"), &measure(&[&"trace", &game.path(), &"tfx"]));

    let game = Folder::campaign(Size { statements, ..size });
    // A limit lifts the rule that stops a graph after an hour.
    let cost = measure(&[&"trace", &game.path(), &"tfx", &"--max-retraces", &"100000000"]);
    line(&format!("{factor}x graph: trace, {statements} statements"), &cost);

    let cost = measure(&[&"check", &Folder::variables(statements).path()]);
    line(&format!("{factor}x graph: check, {statements} variables and scenes"), &cost);

    let game = Folder::edited(statements);
    let cost = measure_ending(1, &[&"diff", &game.path(), &"old", &game.path(), &"new"]);
    line(&format!("{factor}x function: diff, {statements} statements"), &cost);

    let frames = size.frames * factor;
    let cost = measure(&[&"trace", &Folder::reel(frames).path(), &"reel"]);
    line(&format!("{factor}x animation: trace, {frames} frames"), &cost);
}

/// The time that a command takes, and its peak memory where GNU `time` is there to tell.
fn measure(arguments: Arguments) -> String {
    measure_ending(0, arguments)
}

fn measure_ending(status: i32, arguments: Arguments) -> String {
    const TIME: &str = "/usr/bin/time";
    let has_time = Command::new(TIME).arg("--version").output().is_ok_and(|it| it.status.success());
    let mut command = Command::new(if has_time { TIME } else { PROGRAM });
    if has_time {
        command.args(["--format=%M", PROGRAM]);
    }
    let start = Instant::now();
    let messages = run_ending(status, command, arguments);
    let seconds = start.elapsed().as_secs_f64();
    let kibibytes = messages.lines().last().and_then(|last| last.parse::<u64>().ok());
    let peak = kibibytes.map_or("not measured".into(), |peak| megabytes(peak * 1024));
    format!("{seconds:7.3} s, peak memory {peak}")
}
