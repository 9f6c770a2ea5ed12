//! Every resource of a game, with its kind, and its name where anything reveals it.

pub(super) mod references;

use std::collections::{BTreeMap, HashMap};

use crate::engine::machine::{Locale, Node};
use crate::formats::archive::{Entry, ResourceId};
use crate::formats::kind::Kind;
use crate::formats::ra;
use crate::game::Game;
use crate::tools::parallel;
use crate::{Error, Result};

/// Resources that no graph asks for, but whose names are published.
const PUBLISHED_NAMES: [(&str, &[&str], &str); 4] = [
    ("colours\\", &["standard", "somal_tw", "som_twhi", "infared"], ".col"),
    ("spr\\", &["global_1", "global_2", "global_3", "global_4"], ".tm"),
    ("spr\\", &["somalmap"], ".spr"),
    (
        "iff\\raw\\",
        &[
            "tfxstat", "com_blk3", "com_enrl", "armscr2", "capsom", "capcol", "caplib", "capyug",
            "capsea",
        ],
        ".lbm",
    ),
];

/// Where the game keeps loose resources, apart from its root and the languages' folders.
const RESOURCE_FOLDERS: [&str; 6] = ["anim", "colours", "iff", "lev", "spr", "tunes"];

/// What a game holds.
#[derive(Clone, Debug)]
pub(crate) struct Catalogue {
    /// As [`Game::programs`].
    pub(crate) programs: Vec<String>,
    /// The archive's entries by identifier, then the loose files by name.
    pub(crate) resources: Vec<Resource>,
    /// The names that statements ask for in vain, with those statements.
    pub(crate) missing: BTreeMap<String, Vec<Node>>,
}

/// An entry of the archive, or a loose file.
#[derive(Clone, Debug)]
pub(crate) struct Resource {
    /// `None` for a loose file.
    pub(crate) id: Option<ResourceId>,
    /// In lower case, with backslashes.
    pub(crate) name: Option<String>,
    /// By its content.
    pub(crate) kind: Kind,
    /// Unpacked.
    pub(crate) size: u64,
    pub(crate) stored_size: u64,
    /// Whether it is stored as an RA stream.
    pub(crate) packed: bool,
    /// The statements that use it, directly or through a menu or a text.
    pub(crate) uses: Vec<Node>,
    /// Why it cannot be read or unpacked. The message does not name it.
    pub(crate) fault: Option<Error>,
}

impl Resource {
    /// Its name, or else its identifier as `#86b7b578`.
    pub(crate) fn label(&self) -> String {
        self.name.clone().or(self.id.map(|id| format!("#{id}"))).unwrap_or_default()
    }

    /// Its kind, or for a damaged one the kind that its name promises.
    pub(crate) fn meant_kind(&self) -> Kind {
        let by_name = self.name.as_deref().and_then(Kind::from_name);
        by_name.filter(|_| self.kind == Kind::Other).unwrap_or(self.kind)
    }

    /// Its unpacked bytes.
    pub(crate) fn read(&self, game: &Game) -> Result<Vec<u8>> {
        let bytes = match self.id {
            Some(id) => game.read_id(id)?,
            None => game.read_loose(&self.label())?,
        };
        bytes.ok_or_else(|| gone(&self.label()))
    }

    fn examine(
        id: Option<ResourceId>,
        name: Option<String>,
        stored: Result<Vec<u8>>,
    ) -> (Self, Vec<u8>) {
        let packed = stored.as_deref().is_ok_and(ra::is_packed);
        let stored_size = stored.as_ref().map_or(0, |stored| stored.len() as u64);
        let unpacked =
            stored.and_then(|stored| ra::unpack_if_packed(stored).map_err(Error::undecodable));
        let fault = unpacked.as_ref().err().cloned();
        let bytes = unpacked.unwrap_or_default();
        let (kind, size) = (Kind::of(&bytes), bytes.len() as u64);
        (Self { id, name, kind, size, stored_size, packed, uses: Vec::new(), fault }, bytes)
    }
}

/// Where a resource's stored bytes are.
enum Stored {
    Entry(Entry),
    Loose(String),
}

/// [`Game::programs`], on every core.
pub(crate) fn programs(game: &Game) -> Vec<String> {
    let graphs = parallel::map(&game.entry_ids(), |&id| game.is_program(id).then_some(id));
    game.programs_with(&graphs.into_iter().flatten().collect::<Vec<_>>())
}

impl Catalogue {
    /// Unpacks and recognises everything.
    pub(crate) fn of(game: &Game) -> Self {
        Self::inspecting(game, |_, _| ()).0
    }

    /// Also shows each resource's bytes to `inspect` while they are at hand, before its name is
    /// known, and gives what that returns in the order of the resources.
    pub(super) fn inspecting<T: Send>(
        game: &Game,
        inspect: impl Fn(&Resource, &[u8]) -> T + Sync,
    ) -> (Self, Vec<T>) {
        let mut entries = game.archive().map_or(Vec::new(), |archive| archive.entries().to_vec());
        // In the order of the file, a disc has no need to seek.
        entries.sort_by_key(|entry| entry.offset);
        let loose = game.source().file_names().into_iter().filter(|name| is_resource(game, name));
        let all: Vec<_> =
            entries.into_iter().map(Stored::Entry).chain(loose.map(Stored::Loose)).collect();
        let mut examined = parallel::map(&all, |stored| {
            let (resource, bytes) = match stored {
                Stored::Entry(it) => Resource::examine(Some(it.id), None, game.read_stored(*it)),
                Stored::Loose(it) => {
                    Resource::examine(None, Some(it.clone()), stored_file(game, it))
                }
            };
            let inspection = inspect(&resource, &bytes);
            (resource, inspection)
        });
        examined.sort_by_key(|(resource, _)| (resource.id.is_none(), resource.id));
        let (resources, inspections): (Vec<_>, _) = examined.into_iter().unzip();
        let graphs = resources.iter().filter(|resource| resource.kind == Kind::Graph);
        let programs = game.programs_with(&graphs.filter_map(|it| it.id).collect::<Vec<_>>());
        let mut catalogue = Self { programs, resources, missing: BTreeMap::new() };
        catalogue.add_names(game);
        (catalogue, inspections)
    }

    fn add_names(&mut self, game: &Game) {
        let labels = self.resources.iter().map(Resource::label);
        let positions: HashMap<_, _> = labels.zip(0..).collect();
        let in_archive =
            |name: &str| positions.get(&format!("#{}", game.archive()?.tables().id(name))).copied();
        for (name, uses) in references::of(game, &self.programs) {
            let found = [in_archive(&name), positions.get(&name).copied()];
            for &position in found.iter().flatten() {
                let resource: &mut Resource = &mut self.resources[position];
                resource.name.get_or_insert_with(|| name.clone());
                resource.uses.extend_from_slice(&uses);
            }
            if !uses.is_empty() && found == [None; 2] && matches!(game.read(&name), Ok(None)) {
                self.missing.insert(name, uses);
            }
        }
        for (folder, stems, extension) in PUBLISHED_NAMES {
            for name in stems.iter().map(|stem| format!("{folder}{stem}{extension}")) {
                // The hash is weak, so a name that nothing here uses has to fit the content.
                let resource = in_archive(&name).map(|position| &mut self.resources[position]);
                if let Some(resource) =
                    resource.filter(|it| Some(it.kind) == Kind::from_name(&name))
                {
                    resource.name.get_or_insert(name);
                }
            }
        }
    }
}

/// Whether a loose file is one that the game could load.
pub(super) fn is_resource(game: &Game, path: &str) -> bool {
    match (path.split_once('\\'), Kind::from_name(path)) {
        (_, None) | (None, Some(Kind::Text)) => false,
        (None, Some(_)) => true,
        (Some((folder, _)), Some(_)) => {
            RESOURCE_FOLDERS.contains(&folder)
                || Locale::all_of(game).iter().any(|it| it.name() == folder)
        }
    }
}

fn stored_file(game: &Game, name: &str) -> Result<Vec<u8>> {
    game.source().file(name)?.ok_or_else(|| gone(name))?.read_all()
}

fn gone(name: &str) -> Error {
    Error::missing(name, "it is no longer there")
}
