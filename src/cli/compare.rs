//! `retrace compare`.

use std::fmt::Display;
use std::path::PathBuf;

use super::Exit;
use super::options::{GameArgs, RunArgs, Warner};
use super::tune::SoundArgs;
use crate::engine::machine::{Settings, Timing};
use crate::engine::timeline::{InputScript, Playback};
use crate::tools::compare::{
    self, CaptureComparison, CompareOptions, ProgramFindings, ReadOptions, Region,
};
use crate::tools::output;
use crate::{Error, Game, Result};

#[derive(clap::Args)]
pub(super) struct CompareArgs {
    #[command(flatten)]
    game: GameArgs,
    /// The graph to play, and perhaps the function to start in. Leave it out to have it found
    #[arg(value_name = "PROGRAM[:FUNCTION]")]
    program: PathBuf,
    /// A DOSBox capture, a series or a folder of them, another video, or a trace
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
    /// Store the key presses that the capture shows, for --input
    #[arg(long, value_name = "FILE", conflicts_with = "input")]
    save_input: Option<PathBuf>,
    /// Where the game's picture is in the video [default: it is sought]
    #[arg(long, value_name = "WxH+X+Y")]
    crop: Option<Region>,
    /// Leave out the capture's first seconds
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    start: Option<f64>,
    /// Leave out what comes after this time in the capture
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    end: Option<f64>,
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

fn seconds(text: &str) -> Result<f64> {
    let seconds = text.trim().parse().ok().filter(|it: &f64| it.is_finite() && *it >= 0.0);
    seconds.ok_or_else(|| Error::refused(format!("\"{text}\" is not a number of seconds")))
}

pub(super) fn run(mut args: CompareArgs) -> Result<Exit> {
    let game = args.game.open()?;
    let name = args.program.to_string_lossy().into_owned();
    let is_program = game.graph(&Settings::new(&name).program).is_ok();
    if is_program && args.capture.is_empty() && !args.program.exists() {
        return Err(Error::refused(format!("no capture was given to compare {name} with")));
    }
    let is_named = !args.capture.is_empty() && (is_program || !args.program.exists());
    if !is_named {
        args.capture.insert(0, args.program.clone());
    }
    let outputs: Vec<_> =
        [&args.report, &args.save_timing, &args.save_input].into_iter().flatten().collect();
    super::guard_of_run(&game, &args.run, &args.sound)
        .files(compare::capture_files(&args.capture))
        .printing()
        .check(outputs.iter().copied())?;
    let mut settings = Settings::new(&if is_named { name } else { game.intro()? });
    let playback = args.run.playback(&game, &mut settings)?;
    let reading =
        ReadOptions { lossy: args.lossy, crop: args.crop, start: args.start, end: args.end };
    let sound = Some(args.sound.for_run(&game, &settings)?);
    let options = CompareOptions { tolerance: args.tolerance, reading, sound };
    let candidates = || every_program(&game, &settings);
    let (mut comparisons, mut recording) = super::with_bar(|progress| {
        if !is_named {
            let hertz = settings.refresh.hertz();
            return CaptureComparison::run_all(
                candidates(),
                hertz,
                &args.capture,
                &options,
                progress,
            );
        }
        let (mut comparison, mut recording) =
            CaptureComparison::run(&playback, &args.capture, &options, progress)?;
        comparison.consider(candidates, &mut recording, progress)?;
        Ok((vec![comparison], recording))
    })?;
    let warnings = comparisons.iter_mut().flat_map(|it| it.warnings.drain(..));
    Warner::default().report(warnings.chain(recording.warnings()));

    if let [comparison] = &comparisons[..] {
        if let Some(path) = &args.report {
            output::write(path, comparison.report(&mut recording)?.as_bytes())?;
        }
        if let Some(path) = &args.save_timing {
            output::write(path, comparison.findings.timing().to_json().as_bytes())?;
        }
        if let Some(path) = &args.save_input {
            output::write(path, comparison.input.as_bytes())?;
        }
        if is_named {
            return super::verdict(
                &text(&comparison.findings, args.json)?,
                comparison.findings.agrees,
            );
        }
    }
    let findings = ProgramFindings::new(&comparisons);
    let exit = super::verdict(&text(&findings, args.json)?, findings.agrees)?;
    match outputs.first() {
        Some(path) if comparisons.len() != 1 => {
            let cause =
                format!("it was not written, as the capture holds {} programs", comparisons.len());
            Err(Error::refused(cause).within(path.display()).with_hint("name one program"))
        }
        _ => Ok(exit),
    }
}

/// Each program that can be played, under the settings that are not peculiar to one.
fn every_program(game: &Game, settings: &Settings) -> Vec<Playback> {
    let playback = |program| {
        let settings = Settings {
            program,
            function: None,
            last: None,
            timing: Timing::default(),
            ..settings.clone()
        };
        Playback::new(game, &settings, InputScript::default()).ok()
    };
    game.programs().into_iter().filter_map(playback).collect()
}

fn text(findings: &(impl serde::Serialize + Display), as_json: bool) -> Result<String> {
    if as_json {
        Ok(serde_json::to_string_pretty(findings).map_err(Error::refused)? + "\n")
    } else {
        Ok(findings.to_string())
    }
}
