//! Whole commands beside the same of another build. The two take turns, so a busy machine slows both.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use crate::commands::{Arguments, PROGRAM, run};
use crate::games::{Folder, Size, test_data};

/// Each command takes turns until it has had this many seconds, and three turns at least.
const SECONDS: f64 = 6.0;

pub fn report(baseline: &Path, size: Size) {
    let (game, campaign, film) = (test_data("game"), Folder::campaign(size), Folder::long_film());
    let outputs = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (film, capture) = (film.path(), outputs.path().join("capture.avi"));
    let video = outputs.path().join("film.mp4");
    let (limit, retraces) = ("--max-retraces", size.retraces.to_string());

    let programs = [Path::new(PROGRAM), baseline];
    ratio(programs, "trace cdintro", &[&"trace", &game, &"cdintro"]);
    ratio(programs, "trace the campaign", &[&"trace", &campaign.path(), &"tfx"]);
    ratio(programs, "export", &[&"export", &film, &"long", &limit, &retraces, &"-o", &capture]);
    ratio(programs, "export MP4", &[&"export", &"demo", &"film", &"-o", &video]);
    ratio(programs, "compare", &[&"compare", &film, &"long", &capture, &limit, &retraces]);
    ratio(programs, "check", &[&"check", &campaign.path()]);
    ratio(programs, "list", &[&"list", &campaign.path()]);
}

fn ratio(programs: [&Path; 2], name: &str, arguments: Arguments) {
    let options = programs.map(|program| same_playback(program, arguments));
    let (start, mut times) = (Instant::now(), [Vec::new(), Vec::new()]);
    while times[0].len() < 3 || start.elapsed().as_secs_f64() < SECONDS {
        for ((program, options), times) in programs.iter().zip(&options).zip(&mut times) {
            let options = options.iter().map(|option| option as _);
            let arguments: Vec<_> = arguments.iter().copied().chain(options).collect();
            let start = Instant::now();
            run(Command::new(program), &arguments);
            times.push(start.elapsed().as_secs_f64());
        }
    }
    let [ours, theirs] = times.map(median);
    println!("beside/{name:<20} {ours:7.3} s / {theirs:7.3} s = {:.2}", ours / theirs);
}

pub fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}

/// Those of the options that a command has. A build without one plays as if it were given.
fn same_playback(program: &Path, arguments: Arguments) -> Vec<&'static str> {
    let help = Command::new(program).arg(arguments[0]).arg("--help").output().unwrap().stdout;
    let help = String::from_utf8_lossy(&help);
    let options = [["--tick", "nominal"], ["--pilot", "none"]].into_iter();
    options.filter(|[option, _]| help.contains(option)).flatten().collect()
}
