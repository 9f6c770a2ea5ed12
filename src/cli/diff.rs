//! `retrace diff`.

use std::io::IsTerminal;
use std::path::PathBuf;

use super::Exit;
use super::options::{open_game, require_program};
use crate::Result;
use crate::engine::machine::Locale;
use crate::tools::diff::{Diff, Side};
use crate::tools::guard::Guard;
use crate::tools::output;

#[derive(clap::Args)]
pub(super) struct DiffArgs {
    /// The old game: a folder, a DID.DAT, a disc image, a zip, or the word "demo"
    game: PathBuf,
    /// The old graph
    program: String,
    /// The new game, which may be the same one
    game2: PathBuf,
    /// The new graph
    program2: String,
    /// A second place to look for the old game's files
    #[arg(long, value_name = "PATH")]
    disc: Option<PathBuf>,
    /// A second place to look for the new game's files
    #[arg(long, value_name = "PATH")]
    disc2: Option<PathBuf>,
    /// Compare the briefings of this language only
    #[arg(long, value_name = "NAME")]
    language: Option<Locale>,
    /// Also write both graphs side by side, as a web page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub(super) fn run(args: DiffArgs) -> Result<Exit> {
    let old_game = open_game(&args.game, args.disc.as_deref())?;
    let new_game = open_game(&args.game2, args.disc2.as_deref())?;
    Guard::default().game(&old_game).game(&new_game).printing().check(&args.html)?;
    require_program(&old_game, &args.program)?;
    require_program(&new_game, &args.program2)?;
    let (old_graph, new_graph) = (old_game.graph(&args.program)?, new_game.graph(&args.program2)?);
    let languages = args.language.map_or(Locale::all_of(&new_game), |language| vec![language]);
    let old = Side::new(&old_game, &args.program, &old_graph, &languages);
    let new = Side::new(&new_game, &args.program2, &new_graph, &languages);
    let diff = Diff::new(&old, &new);
    if let Some(path) = &args.html {
        output::write(path, diff.to_html().as_bytes())?;
    }
    let coloured = std::io::stdout().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty());
    super::verdict(&diff.to_text(coloured), diff.is_empty())
}
