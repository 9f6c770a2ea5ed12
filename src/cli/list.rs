//! `retrace list`.

use std::io::{BufWriter, Write, stdout};

use super::Exit;
use super::options::GameArgs;
use crate::Result;
use crate::engine::machine::Locale;
use crate::tools::listing::GameListing;

#[derive(clap::Args)]
pub(super) struct ListArgs {
    #[command(flatten)]
    game: GameArgs,
    /// List every resource, with its kind, size and name, in place of the presentations
    #[arg(long, conflicts_with = "groups")]
    resources: bool,
    /// Also list each visual group: a run of scenes between control-flow or game statements
    #[arg(long)]
    groups: bool,
    /// List the stories and fates that --story plays, in place of the presentations
    #[arg(long, conflicts_with_all = ["groups", "resources"])]
    stories: bool,
    /// The briefings' language, on which lengths and captions depend
    #[arg(long, value_name = "NAME", default_value_t)]
    language: Locale,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: ListArgs) -> Result<Exit> {
    let game = args.game.open()?;
    let listing = if args.resources {
        GameListing::of_resources(&game)
    } else if args.stories {
        GameListing::of_stories(&game, args.language.require_in(&game)?)
    } else {
        GameListing::of_presentations(&game, args.language.require_in(&game)?, args.groups)
    };
    listing.errors().for_each(super::warn);
    let mut out = BufWriter::new(stdout().lock());
    if args.json {
        serde_json::to_writer_pretty(&mut out, &listing).map_err(std::io::Error::from)?;
        writeln!(out)?;
    } else {
        write!(out, "{listing}")?;
    }
    out.flush()?;
    Ok(Exit::Success)
}
