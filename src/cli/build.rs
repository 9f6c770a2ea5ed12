//! `retrace build`.

use std::path::PathBuf;

use super::Exit;
use super::options::open_game;
use crate::Result;
use crate::tools::build::{self, Missing};
use crate::tools::guard::Guard;

#[derive(clap::Args)]
pub(super) struct BuildArgs {
    /// A folder of scripts, PNG pictures, briefings, menus and tunes
    #[arg(value_name = "DIR")]
    sources: PathBuf,
    /// The game folder to write
    #[arg(short, long, value_name = "GAME")]
    output: PathBuf,
    /// Lay the sources over a copy of this game
    #[arg(long, value_name = "GAME")]
    base: Option<PathBuf>,
    /// A second place to look for the base's files
    #[arg(long, value_name = "PATH", requires = "base")]
    disc: Option<PathBuf>,
    /// Make an unknown resource a warning
    #[arg(long)]
    allow_missing: bool,
}

pub(super) fn run(args: BuildArgs) -> Result<Exit> {
    let base = args.base.map(|path| open_game(&path, args.disc.as_deref())).transpose()?;
    let guard = base.iter().fold(Guard::default(), Guard::game);
    guard.sources(&args.sources).rebuilding(&args.output).check([&args.output])?;
    build::check_destination(&args.output, &args.sources)?;
    let missing = if args.allow_missing { Missing::Warn } else { Missing::Refuse };
    let built = build::compile(&args.sources, base.as_ref(), missing)?;
    built.warnings.iter().for_each(super::warn);
    built.save(&args.output)?;
    super::note(format_args!("built {}", args.output.display()));
    Ok(Exit::Success)
}
