//! `retrace trace`.

use std::io::{BufWriter, Write};

use super::Exit;
use super::options::{GameArgs, RunArgs, Warner};
use crate::Result;
use crate::engine::machine::{Retrace, Settings};
use crate::engine::timeline::{Playback, TraceWriter};
use crate::tools::prefetch::Prefetcher;

#[derive(clap::Args)]
pub(super) struct TraceArgs {
    #[command(flatten)]
    game: GameArgs,
    /// The graph to play, and perhaps the function to start in; or a saved finding
    #[arg(value_name = "PROGRAM[:FUNCTION]")]
    program: String,
    #[command(flatten)]
    run: RunArgs,
    /// Seek to this retrace, and print the rows from there on
    #[arg(long, value_name = "N")]
    from: Option<u64>,
}

pub(super) fn run(mut args: TraceArgs) -> Result<Exit> {
    let game = args.game.open()?;
    args.run.accept_finding(&game, &mut args.program)?;
    let mut settings = Settings::new(&args.program);
    let mut playback = args.run.playback(&game, &mut settings)?;
    if let Some(from) = args.from {
        playback = playback.starting_at(&settings, Retrace(from))?;
    }
    let mut output = BufWriter::with_capacity(1 << 16, std::io::stdout().lock());
    // The rows before an error are wanted too.
    let played = write_rows(playback, &mut output);
    output.flush()?;
    played.map(|()| Exit::Success)
}

fn write_rows(mut playback: Playback, output: impl Write) -> Result<()> {
    let mut trace = TraceWriter::new(output)?;
    let mut warner = Warner::default();
    let mut prefetcher = Prefetcher::default();
    loop {
        prefetcher.follow(playback.machine());
        let stepped = playback.step();
        warner.report(playback.take_warnings());
        if !stepped? {
            return Ok(());
        }
        trace.write_row(playback.machine())?;
    }
}
