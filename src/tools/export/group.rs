//! Choosing one visual group to export.

use crate::engine::machine::Settings;
use crate::formats::graph::Place;
use crate::game::program_name;
use crate::tools::listing;
use crate::{ErrorKind, Game, Result};

/// The settings that play the group of `program` which holds `node`: `FUNCTION:STATEMENT`, perhaps after the program.
pub(crate) fn group_settings(game: &Game, program: &str, node: &str) -> Result<Settings> {
    game.graph(program)?;
    let program = program_name(program);
    let presentations = listing::presentations(game, std::slice::from_ref(&program));
    let mut groups = presentations.iter().flat_map(|presentation| &presentation.groups);
    let node = node.trim().to_ascii_lowercase();
    let place = parse_place(node.strip_prefix(&format!("{program}:")).unwrap_or(&node));
    let group = groups
        .find(|group| place.is_some_and(|place| (group.start.place..=group.last).contains(&place)));
    group.map(listing::VisualGroup::settings).ok_or_else(|| {
        ErrorKind::Missing
            .error(format!("{program} has no visual group at \"{node}\""))
            .with_hint("`retrace list GAME --groups` gives the node of each")
    })
}

fn parse_place(text: &str) -> Option<Place> {
    let (function, statement) = text.split_once(':')?;
    Some(Place { function: function.parse().ok()?, statement: statement.parse().ok()? })
}
