//! `retrace route`.

use std::path::PathBuf;

use super::Exit;
use super::options::{GameArgs, variable};
use crate::Result;
use crate::engine::machine::{Locale, Settings};
use crate::tools::guard::Guard;
use crate::tools::route::{self, RouteAnswer};
use crate::tools::{finding, output};

#[derive(clap::Args)]
pub(super) struct RouteArgs {
    #[command(flatten)]
    game: GameArgs,
    /// PROGRAM:FUNCTION[:STATEMENT], a resource's name, or a launch such as "launch 401"
    target: String,
    /// Write the input script to this file [default: print it]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The briefings' language, on which the script's timing depends
    #[arg(long, value_name = "NAME")]
    language: Option<Locale>,
    /// Give each new pilot a value, such as rank=0 for a recruit
    #[arg(long, value_name = "NAME=VALUE", value_parser = variable)]
    set: Vec<(String, String)>,
}

pub(super) fn run(args: RouteArgs) -> Result<Exit> {
    let game = args.game.open()?;
    Guard::default().game(&game).check(&args.output)?;
    let mut chosen = Settings { variables: args.set, ..Settings::new("") };
    chosen.set_locale(args.language.unwrap_or(chosen.locale()));
    let text = match route::find(&game, &args.target, &chosen)? {
        RouteAnswer::Found(script) => finding::text(*script, &game)?,
        RouteAnswer::NoWay(why) => {
            super::note(why);
            return Ok(Exit::Findings);
        }
    };
    match args.output {
        Some(path) => output::write(&path, text.as_bytes()).map(|()| Exit::Success),
        None => super::verdict(&text, true),
    }
}
