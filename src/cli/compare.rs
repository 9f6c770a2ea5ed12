//! `retrace compare`.

use std::path::PathBuf;

use super::Exit;
use super::options::{GameArgs, RunArgs, Warner};
use super::tune::SoundArgs;
use crate::engine::machine::Settings;
use crate::tools::compare::{self, CaptureComparison, CompareOptions};
use crate::tools::output;
use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct CompareArgs {
    #[command(flatten)]
    game: GameArgs,
    /// The graph to play, and perhaps the function to start in
    #[arg(value_name = "PROGRAM[:FUNCTION]")]
    program: String,
    /// A DOSBox capture, a series or a folder of them, another video, or a trace
    #[arg(required = true)]
    capture: Vec<PathBuf>,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    /// Also write a report with plots and pictures
    #[arg(long, value_name = "OUT.html")]
    report: Option<PathBuf>,
    /// Store the loading pauses, for --timing
    #[arg(long, value_name = "FILE")]
    save_timing: Option<PathBuf>,
    /// By how much a scene's length may be off [default: 6, or 4 with --tick nominal]
    #[arg(long, value_name = "RETRACES")]
    tolerance: Option<u32>,
    /// Tolerate slightly wrong colours, as for a lossless copy of a lossy video
    #[arg(long)]
    lossy: bool,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    sound: SoundArgs,
}

pub(super) fn run(args: CompareArgs) -> Result<Exit> {
    let game = args.game.open()?;
    super::guard_of_run(&game, &args.run, &args.sound)
        .files(compare::capture_files(&args.capture))
        .printing()
        .check(args.report.iter().chain(&args.save_timing))?;
    let mut settings = Settings::new(&args.program);
    let playback = args.run.playback(&game, &mut settings)?;
    let sound = Some(args.sound.for_run(&game, &settings)?);
    let options = CompareOptions { tolerance: args.tolerance, lossy: args.lossy, sound };
    let mut comparison = super::with_bar(|progress| {
        CaptureComparison::run(&playback, &args.capture, &options, progress)
    })?;
    Warner::default().report(comparison.warnings.drain(..));

    if let Some(path) = &args.report {
        output::write(path, comparison.report()?.as_bytes())?;
    }
    let findings = &comparison.findings;
    if let Some(path) = &args.save_timing {
        output::write(path, findings.timing().to_json().as_bytes())?;
    }
    let text = if args.json {
        serde_json::to_string_pretty(findings).map_err(Error::refused)? + "\n"
    } else {
        findings.to_string()
    };
    super::verdict(&text, findings.agrees)
}
