//! The game that sources are laid over, and what its graphs reveal of it.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::files;
use crate::Game;
use crate::engine::machine::Locale;
use crate::formats::Graph;
use crate::formats::archive::{NameTables, ResourceId};
use crate::formats::graph::Statement;
use crate::formats::kind::Kind;
use crate::game::{briefing_of, program_file, resource_of};
use crate::tools::catalogue::{self, Catalogue};

pub(super) struct BaseGame<'a> {
    pub(super) game: &'a Game,
    /// By their resources' names.
    pub(super) graphs: BTreeMap<String, Arc<Graph>>,
    /// Its graphs and all that they ask for, which need not be there.
    pub(super) names: BTreeSet<String>,
    tables: NameTables,
    /// The files beside its archive, by their hashes.
    loose: BTreeSet<(ResourceId, String)>,
    /// The names of its resources, where anything reveals them, by their hashes. Finding them
    /// unpacks the whole archive.
    known: OnceCell<BTreeSet<(ResourceId, String)>>,
}

impl<'a> BaseGame<'a> {
    pub(super) fn new(game: &'a Game) -> Self {
        let programs = catalogue::programs(game);
        let label =
            |name: &String| if name.starts_with('#') { name.clone() } else { program_file(name) };
        let graphs: BTreeMap<_, _> =
            programs.iter().filter_map(|it| Some((label(it), game.graph(it).ok()?))).collect();
        let languages = Locale::all_of(game);
        let named =
            programs.iter().filter(|name| !name.starts_with('#')).map(|name| program_file(name));
        let names: BTreeSet<_> = named
            .chain(graphs.values().flat_map(|graph| resources_of(graph, &languages)))
            .collect();
        let tables = tables(Some(game));
        let loose = game.source().file_names().into_iter().map(|it| (tables.id(&it), it)).collect();
        Self { game, graphs, names, tables, loose, known: OnceCell::new() }
    }

    /// A resource by its name or its identifier, if it is there and sound.
    pub(super) fn read(&self, name: &str) -> Option<Vec<u8>> {
        self.game.read_labelled(name).ok().flatten()
    }

    /// Whether a new resource of this name would take the place of nothing.
    pub(super) fn has_room_for(&self, name: &str) -> bool {
        matches!(self.game.read(name), Ok(None)) && self.rival(name).is_none()
    }

    /// Whether it has a resource of this name, be it damaged.
    pub(super) fn holds(&self, name: &str) -> bool {
        !matches!(self.game.read(name), Ok(None))
            && !matches!(self.rival(name), Some(Rival::Other(_)))
    }

    /// What else the hash of `name` stands for here. The archive stores no names, so only an entry's
    /// users or its content can tell.
    pub(super) fn rival(&self, name: &str) -> Option<Rival> {
        if self.names.contains(name) || name.starts_with('#') {
            return None;
        }
        let id = self.tables.id(name);
        if self.game.archive().and_then(|archive| archive.entry(id)).is_none() {
            // A new entry would hide a loose file with the same hash.
            let mut loose = self.loose.range((id, String::new())..).take_while(|it| it.0 == id);
            return loose.find(|it| it.1 != name).map(|it| Rival::named(&it.1));
        }
        let known = self.known.get_or_init(|| {
            let named = Catalogue::of(self.game).resources.into_iter();
            named.filter_map(|resource| resource.id.zip(resource.name)).collect()
        });
        if let Some((_, other)) = known.range((id, String::new())..).next().filter(|it| it.0 == id)
        {
            return (other != name).then(|| Rival::named(other));
        }
        let bytes = self.game.read_id(id).ok().flatten().unwrap_or_default();
        let found = Kind::of(&bytes);
        let is_sure = matches!(
            found,
            Kind::Screen | Kind::Animation | Kind::Graph | Kind::Tune | Kind::Sprites
        );
        Some(match Kind::from_name(name) {
            Some(meant) if is_sure && meant != found => Rival::Other(format!("the base's {found}")),
            _ => Rival::Nameless,
        })
    }
}

/// The identifier of a name, or of `#86b7b578`.
pub(super) fn id(tables: &NameTables, name: &str) -> ResourceId {
    ResourceId::from_text(name).unwrap_or_else(|| tables.id(name))
}

/// The base's tables, since its entries are known only by their hashes.
pub(super) fn tables(base: Option<&Game>) -> NameTables {
    base.and_then(Game::archive).map(|archive| archive.tables().clone()).unwrap_or_else(|| {
        let (prefixes, extensions) = files::homes();
        NameTables { prefixes, extensions }
    })
}

/// The names, in lower case, of the resources that a graph asks for.
fn resources_of(graph: &Graph, languages: &[Locale]) -> impl Iterator<Item = String> {
    graph.statements().flat_map(|(_, Statement { op, .. })| {
        let briefings =
            briefing_of(op).into_iter().flat_map(|file| files::translations(&file, languages));
        briefings.chain(resource_of(op).map(|name| name.to_ascii_lowercase()))
    })
}

/// A resource of the base whose hash a new name has.
pub(super) enum Rival {
    /// It is certainly another one, as described.
    Other(String),
    /// Nothing tells whether it has the same name.
    Nameless,
}

impl Rival {
    fn named(name: &str) -> Self {
        Self::Other(format!("`{name}` of the base"))
    }
}
