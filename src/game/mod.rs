//! Where resources come from: a folder, an archive, a disc image, a zip or the built-in demo.

mod cache;
pub(crate) mod demo;
pub(crate) mod edition;
mod installation;
pub(crate) mod makeup;
mod names;
mod pilots;
pub(crate) mod programs;
mod resources;
pub(crate) mod source;
pub(crate) mod substitute;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use crate::formats::{Archive, Typeface};
use crate::{Error, Result};
use cache::Cache;
use installation::Installation;
pub(crate) use installation::LANGUAGE_LIST;
pub(crate) use names::{briefing_of, menu_file, program_file, program_name, resource_of};
pub(crate) use resources::MOST_REDIRECTIONS;
use source::{Blob, Source};

/// What stands for the built-in demo in place of a path. A folder of that name is `./demo`.
pub(crate) const DEMO: &str = "demo";

/// A copy of the game, opened for reading. Clones share it, and any thread may use one.
#[derive(Clone)]
pub struct Game(Arc<GameData>);

struct GameData {
    source: Source,
    archive: Option<(Blob, Archive)>,
    installation: Installation,
    cache: Cache,
    /// With the reason, if they are the substitutes.
    fonts: OnceLock<(Typeface, Option<Error>)>,
    is_demo: bool,
    recipe: Option<Recipe>,
    warnings: Vec<String>,
}

/// What a game was compiled from, so that it can be again.
pub(crate) struct Recipe {
    pub(crate) folder: PathBuf,
    pub(crate) base: Option<Game>,
    /// Stands for the state of the folder's files before they were read.
    pub(crate) stamp: u64,
}

impl Game {
    pub(crate) fn compiled(source: Source, recipe: Recipe) -> Result<Self> {
        Ok(Self(Arc::new(GameData { recipe: Some(recipe), ..GameData::new(source)? })))
    }

    pub(crate) fn recipe(&self) -> Option<&Recipe> {
        self.0.recipe.as_ref()
    }

    pub(crate) fn new(source: Source) -> Result<Self> {
        GameData::new(source).map(|data| Self(Arc::new(data)))
    }

    /// The built-in demo. Its program `demo` ends in a menu, and `film` ends by itself.
    pub fn demo() -> Result<Self> {
        let data = GameData::new(demo::source())?;
        Ok(Self(Arc::new(GameData { is_demo: true, ..data })))
    }

    /// A game whose files are in memory, by names such as `DID.DAT`. Messages call it `label`.
    pub fn from_files(label: &str, files: BTreeMap<String, Vec<u8>>) -> Result<Self> {
        Self::new(Source::from_files(label, files))
    }

    /// Whether this is the built-in demo.
    pub fn is_demo(&self) -> bool {
        self.0.is_demo
    }

    /// What was amiss when it was opened, though it could be.
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
    }

    /// The names of the languages that it has beyond the original's.
    pub(crate) fn added_languages(&self) -> &BTreeSet<String> {
        &self.0.installation.added_languages
    }

    pub(crate) fn source(&self) -> &Source {
        &self.0.source
    }

    /// The index of `DID.DAT`. A game may have loose files only.
    pub(crate) fn archive(&self) -> Option<&Archive> {
        self.0.archive.as_ref().map(|(_, archive)| archive)
    }

    /// Keeps at least this many bytes of decoded resources.
    pub(crate) fn keep_decoded(&self, bytes: usize) {
        self.0.cache.raise_budget(bytes);
    }
}

impl GameData {
    fn new(source: Source) -> Result<Self> {
        let archive = source.file("DID.DAT")?.map(read_index).transpose()?;
        let mut warnings = source.warnings().to_vec();
        let installation =
            Installation::read(&source, archive.as_ref().map(|(_, index)| index), &mut warnings)?;
        let (cache, fonts) = Default::default();
        Ok(Self {
            source,
            archive,
            installation,
            cache,
            fonts,
            is_demo: false,
            recipe: None,
            warnings,
        })
    }
}

fn read_index(file: Blob) -> Result<(Blob, Archive)> {
    let damaged = |cause| {
        Error::format(file.name(), cause)
            .with_hint("copy it again from the disc or the installation")
    };
    let head = file.read_at(0, file.len().min(4) as usize)?;
    let index = Archive::locate_index(&head, file.len()).map_err(damaged)?;
    let bytes = file.read_at(index.start, (index.end - index.start) as usize)?;
    let archive = Archive::parse_index(&bytes, index.start).map_err(damaged)?;
    Ok((file, archive))
}
