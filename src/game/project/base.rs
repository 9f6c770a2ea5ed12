//! The game that sources are laid over, and what its graphs reveal of it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::references::resources_of;
use crate::Game;
use crate::formats::Graph;
use crate::formats::archive::ResourceId;
use crate::formats::kind::Kind;

pub(super) struct Base<'a> {
    pub(super) game: &'a Game,
    pub(super) graphs: Vec<Arc<Graph>>,
    /// Its graphs and all that they ask for, which need not be there.
    pub(super) names: BTreeSet<String>,
    /// The same names by their hashes.
    hashes: BTreeSet<(ResourceId, String)>,
}

impl<'a> Base<'a> {
    pub(super) fn new(game: &'a Game) -> Self {
        let programs = game.programs();
        let graphs: Vec<_> = programs.iter().filter_map(|name| game.graph(name).ok()).collect();
        let named =
            programs.iter().filter(|name| !name.starts_with('#')).map(|name| format!("{name}.par"));
        let names: BTreeSet<_> =
            named.chain(graphs.iter().flat_map(|graph| resources_of(graph))).collect();
        let hashes = game
            .archive()
            .into_iter()
            .flat_map(|archive| names.iter().map(|name| (archive.tables().id(name), name.clone())));
        Self { game, graphs, hashes: hashes.collect(), names }
    }

    /// Whether it has a resource of this name, be it damaged.
    pub(super) fn holds(&self, name: &str) -> bool {
        !matches!(self.game.read(name), Ok(None)) && self.rival(name).is_none()
    }

    /// What else the hash of `name` stands for here. The archive stores no names, so only an entry's
    /// users or its content can tell.
    pub(super) fn rival(&self, name: &str) -> Option<String> {
        let id = self.game.archive()?.find(name).filter(|_| !self.names.contains(name))?.id;
        if let Some((_, other)) =
            self.hashes.range((id, String::new())..).next().filter(|it| it.0 == id)
        {
            return Some(format!("`{other}` of the base"));
        }
        let (meant, found) = (Kind::from_name(name)?, Kind::of(&self.game.read_id(id).ok()??));
        let is_sure = matches!(
            found,
            Kind::Screen | Kind::Animation | Kind::Graph | Kind::Tune | Kind::Sprites
        );
        (is_sure && found != meant).then(|| format!("the base's {found}"))
    }
}
