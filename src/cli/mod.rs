//! Arguments in; messages, tables and progress bars out.

mod bar;
mod build;
mod check;
mod choices;
mod compare;
mod diff;
mod dump;
mod export;
mod extract;
mod interrupt;
mod list;
mod options;
#[cfg(feature = "player")]
mod play;
#[cfg(feature = "player")]
mod playlist;
mod route;
mod shell;
mod trace;
mod tune;

use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::error::printable;
use crate::tools::guard::Guard;
use crate::tools::soundfont;
use crate::{Game, Result};
use bar::with_bar;

/// Plays the intros and interludes of the DOS game TFX (1993).
#[derive(Parser)]
#[command(name = "retrace", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<CliCommand>,
    #[cfg(feature = "player")]
    #[command(flatten)]
    home: play::HomeArgs,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Play a presentation in a window
    #[cfg(feature = "player")]
    Play(play::PlayArgs),
    /// Print one CSV row for each retrace of a presentation
    Trace(trace::TraceArgs),
    /// Play a tune, or write it as WAV, MIDI or a driver log
    Tune(tune::TuneArgs),
    /// Write a presentation as video, sound, pictures or subtitles
    Export(export::ExportArgs),
    /// Compare a presentation with a capture of the original
    Compare(compare::CompareArgs),
    /// List a game's presentations or resources
    List(list::ListArgs),
    /// Decode and play everything in a game, and report what is wrong
    Check(check::CheckArgs),
    /// Write the pictures and other resources of a game or file
    Extract(extract::ExtractArgs),
    /// Print a graph as script text
    Dump(dump::DumpArgs),
    /// Print an input script that leads to a statement, a resource or a launch
    Route(route::RouteArgs),
    /// Compile script text, pictures and tunes into a game folder
    Build(build::BuildArgs),
    /// Show how two games, or two graphs, differ
    Diff(diff::DiffArgs),
    /// Print shell completions or the man page
    Shell(shell::ShellArgs),
}

/// How a command that ran to its end came out.
enum Exit {
    Success,
    /// It found differences or faults.
    Findings,
}

/// Runs the `retrace` program on the process's arguments.
pub fn main() -> ExitCode {
    interrupt::handle();
    match run(Cli::parse()) {
        Ok(Exit::Success) => ExitCode::SUCCESS,
        Ok(Exit::Findings) => ExitCode::from(1),
        Err(error) if error.is_closed_pipe() => ExitCode::SUCCESS,
        Err(error) => {
            tell("error", error);
            ExitCode::from(2)
        }
    }
}

fn run(cli: Cli) -> Result<Exit> {
    let Some(command) = cli.command else {
        #[cfg(feature = "player")]
        return play::run_home(cli.home);
        #[cfg(not(feature = "player"))]
        return Err(crate::ErrorKind::Unsupported
            .error("this build has no window")
            .with_hint("see `retrace --help`"));
    };
    match command {
        #[cfg(feature = "player")]
        CliCommand::Play(args) => play::run(args),
        CliCommand::Trace(args) => trace::run(args),
        CliCommand::Tune(args) => tune::run(args),
        CliCommand::Export(args) => export::run(args),
        CliCommand::Compare(args) => compare::run(args),
        CliCommand::List(args) => list::run(args),
        CliCommand::Check(args) => check::run(args),
        CliCommand::Extract(args) => extract::run(args),
        CliCommand::Dump(args) => dump::run(args),
        CliCommand::Route(args) => route::run(args),
        CliCommand::Build(args) => build::run(args),
        CliCommand::Diff(args) => diff::run(args),
        CliCommand::Shell(args) => shell::run(args),
    }
}

/// Prints a verdict's details. The status is the verdict, whether or not anyone reads them.
fn verdict(details: &str, is_good: bool) -> Result<Exit> {
    let mut out = std::io::stdout();
    match out.write_all(details.as_bytes()).and_then(|()| out.flush()).map_err(crate::Error::from) {
        Err(error) if !error.is_closed_pipe() => Err(error),
        _ => Ok(if is_good { Exit::Success } else { Exit::Findings }),
    }
}

/// The guard of a command that plays a game.
fn guard_of_run(game: &Game, run: &options::RunArgs, sound: &tune::SoundArgs) -> Guard {
    Guard::default()
        .game(game)
        .files([&run.input, &run.pilot, &run.timing].into_iter().flatten())
        .files(soundfont::choose(sound.soundfont.as_deref()))
}

/// Reports something that went wrong without stopping the command.
pub(crate) fn warn(message: impl Display) {
    tell("warning", message);
}

/// Reports something that the user should know.
pub(crate) fn note(message: impl Display) {
    tell("note", message);
}

fn tell(label: &str, message: impl Display) {
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(std::io::stderr(), "{label}: {}", printable(&message.to_string()));
}
