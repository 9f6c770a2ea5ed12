//! Where resources come from: a folder, an archive, a disc image, a zip or the built-in demo.

mod cache;
pub(crate) mod demo;
pub(crate) mod edition;
mod pilots;
pub(crate) mod programs;
mod resources;
mod setup;
pub(crate) mod source;
pub(crate) mod substitute;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use crate::formats::{Archive, Typeface};
use crate::tools::build as project;
use crate::{Error, Result};
use cache::Cache;
use setup::Setup;
use source::{Blob, Source};

/// What stands for the built-in demo in place of a path. A folder of that name is `./demo`.
pub(crate) const DEMO: &str = "demo";

/// A copy of the game, opened for reading. Clones share it, and any thread may use one.
#[derive(Clone)]
pub struct Game(Arc<Shared>);

struct Shared {
    source: Source,
    archive: Option<(Blob, Archive)>,
    setup: Setup,
    cache: Cache,
    /// With the reason, if they are the substitutes.
    fonts: OnceLock<(Typeface, Option<Error>)>,
    is_demo: bool,
    warnings: Vec<String>,
}

impl Game {
    /// Opens a folder, a `DID.DAT`, a disc image, a zip, a folder of sources, or the word `demo`.
    /// `disc` is a second place to look.
    pub fn open(path: &Path, disc: Option<&Path>) -> Result<Self> {
        if path.as_os_str().eq_ignore_ascii_case(DEMO) {
            return Self::demo();
        }
        if project::is_project(path) {
            return Self::compile(path, disc);
        }
        Shared::new(Source::open(path, disc)?).map(Self::from)
    }

    /// The built-in demo. Its program `demo` ends in a menu, and `film` ends by itself.
    pub fn demo() -> Result<Self> {
        Ok(Shared { is_demo: true, ..Shared::new(Source::from_files(DEMO, demo::files()))? }.into())
    }

    /// Builds a folder of sources in memory, over the game at `base` if there is one.
    fn compile(folder: &Path, base: Option<&Path>) -> Result<Self> {
        let base = base.map(|base| Self::open(base, None)).transpose()?;
        let built = project::compile(folder, base.as_ref(), project::Missing::Warn)?;
        let source = Source::from_files(&folder.display().to_string(), built.files)
            .compiled_from(folder, base.as_ref().map(Self::source));
        let mut shared = Shared::new(source)?;
        shared.warnings.extend(built.warnings);
        Ok(shared.into())
    }

    /// A game whose files are in memory, by names such as `DID.DAT`. Messages call it `label`.
    pub fn from_files(label: &str, files: BTreeMap<String, Vec<u8>>) -> Result<Self> {
        Shared::new(Source::from_files(label, files)).map(Self::from)
    }

    /// Whether this is the built-in demo.
    pub fn is_demo(&self) -> bool {
        self.0.is_demo
    }

    /// What was amiss when it was opened, though it could be.
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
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

impl From<Shared> for Game {
    fn from(shared: Shared) -> Self {
        Self(Arc::new(shared))
    }
}

impl Shared {
    fn new(source: Source) -> Result<Self> {
        let archive = source.file("DID.DAT")?.map(read_index).transpose()?;
        let mut warnings = source.warnings().to_vec();
        let setup = Setup::read(&source, archive.as_ref().map(|(_, index)| index), &mut warnings)?;
        let (cache, fonts) = Default::default();
        Ok(Self { source, archive, setup, cache, fonts, is_demo: false, warnings })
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

/// A program's name as a trace gives it: in lower case, without `.par`.
pub(crate) fn program_name(name: &str) -> String {
    let name = name.to_ascii_lowercase();
    name.strip_suffix(".par").unwrap_or(&name).into()
}
