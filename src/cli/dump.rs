//! `retrace dump`.

use std::io::Write;

use super::Exit;
use super::options::{GameArgs, Warner, require_program};
use crate::Result;
use crate::engine::machine::Locale;
use crate::formats::script::{self, Notes};
use crate::tools::route::CampaignMap;

#[derive(clap::Args)]
pub(super) struct DumpArgs {
    #[command(flatten)]
    game: GameArgs,
    /// The graph's name
    program: String,
    /// Add each statement's numbers and file offset
    #[arg(long, conflicts_with_all = ["dot", "transcript"])]
    offsets: bool,
    /// Add each statement's bytes, junk included
    #[arg(long, conflicts_with_all = ["dot", "transcript"])]
    raw: bool,
    /// Print JSON
    #[arg(long, group = "form")]
    json: bool,
    /// Print the control flow for Graphviz
    #[arg(long, group = "form")]
    dot: bool,
    /// With --dot, print the campaign's map: functions, menus, missions and fates
    #[arg(long, requires = "dot")]
    map: bool,
    /// Print the scenes and captions to read, with their briefings
    #[arg(long, group = "form")]
    transcript: bool,
    /// The transcript's language: english, french, german, italian, spanish, or one that was added
    #[arg(long, value_name = "NAME", default_value_t, requires = "transcript")]
    language: Locale,
}

pub(super) fn run(args: DumpArgs) -> Result<Exit> {
    let game = args.game.open()?;
    require_program(&game, &args.program)?;
    args.language.require_in(&game)?;
    let graph = game.graph(&args.program)?;
    let file = if args.raw { game.graph_file(&args.program)? } else { None };
    let text = if args.json {
        script::json(&graph, file.as_deref())
    } else if args.map {
        let map = CampaignMap::of(&game, &args.program)?;
        if map.is_partial {
            super::warn("not every way could be followed, so the map is only a part");
        }
        map.dot()
    } else if args.dot {
        script::dot(&graph)
    } else if args.transcript {
        let mut warner = Warner::default();
        script::transcript(&graph, |caption| {
            game.caption_lines(caption, args.language.name(), |it| {
                warner.report([it.message().into()])
            })
        })
    } else {
        script::print_with_notes(&graph, Notes { offsets: args.offsets, raw: file.as_deref() })
    };
    std::io::stdout().write_all(text.as_bytes())?;
    Ok(Exit::Success)
}
