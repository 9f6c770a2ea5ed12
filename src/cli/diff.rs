//! `retrace diff`.

use std::io::IsTerminal;
use std::path::PathBuf;

use super::Exit;
use super::options::{open_game, require_program};
use crate::Result;
use crate::engine::machine::Locale;
use crate::tools::diff::DiffRequest;
use crate::tools::guard::Guard;
use crate::tools::output;

#[derive(clap::Args)]
pub(super) struct DiffArgs {
    /// The old game: a folder, a DID.DAT, a disc image, a zip, or the word "demo"
    game: PathBuf,
    /// The new game, to compare everything; or the old graph, to compare two graphs
    #[arg(value_name = "GAME2|PROGRAM")]
    second: PathBuf,
    /// The new graph's game, which may be the same one
    #[arg(requires = "program2")]
    game2: Option<PathBuf>,
    /// The new graph
    program2: Option<String>,
    /// A second place to look for the old game's files
    #[arg(long, value_name = "PATH")]
    disc: Option<PathBuf>,
    /// A second place to look for the new game's files
    #[arg(long, value_name = "PATH")]
    disc2: Option<PathBuf>,
    /// Compare the briefings of this language only
    #[arg(long, value_name = "NAME")]
    language: Option<Locale>,
    /// Also write the graphs side by side, as a web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub(super) fn run(args: DiffArgs) -> Result<Exit> {
    let old_game = open_game(&args.game, args.disc.as_deref())?;
    let new_game = open_game(args.game2.as_ref().unwrap_or(&args.second), args.disc2.as_deref())?;
    Guard::default().game(&old_game).game(&new_game).printing().check(&args.html)?;
    let coloured = std::io::stdout().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty());
    let (games, html) = ([&old_game, &new_game], args.html.is_some());
    let request = DiffRequest { games, language: args.language, coloured, html };
    let diff = match &args.program2 {
        Some(program2) => {
            let program = args.second.to_string_lossy();
            require_program(&old_game, &program)?;
            require_program(&new_game, program2)?;
            request.of_programs([&program, program2])?
        }
        None => request.of_games()?,
    };
    if let Some((path, page)) = args.html.zip(diff.html) {
        output::write(&path, page.as_bytes())?;
    }
    super::verdict(&diff.text, diff.is_empty)
}
