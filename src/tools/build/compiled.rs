//! What a source folder has been turned into, and what was wrong with it.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::base::BaseGame;
use crate::Result;
use crate::engine::machine::{Locale, Variables};
use crate::formats::Graph;
use crate::formats::script::{Mistake, Script};

/// What to make of a script that names a resource which the game lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Missing {
    Refuse,
    Warn,
}

/// All that is wrong with the sources, so that one run tells of everything.
#[derive(Default)]
pub(super) struct BuildReport {
    pub(super) errors: Vec<String>,
    pub(super) warnings: Vec<String>,
}

impl BuildReport {
    /// Notes an error, and lets the build go on without what failed.
    pub(super) fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        result.inspect_err(|error| self.errors.push(error.to_string())).ok()
    }
}

/// A compiled script, with what it takes to point into it.
#[derive(Debug)]
pub(super) struct ScriptFile {
    pub(super) script: Script,
    pub(super) path: PathBuf,
    pub(super) text: String,
}

impl ScriptFile {
    pub(super) fn show(&self, mistake: &Mistake) -> String {
        mistake.show(self.path.display(), &self.text)
    }

    pub(super) fn show_all(&self, mistakes: &[Mistake]) -> Vec<String> {
        Mistake::show_all(mistakes, self.path.display(), &self.text)
    }
}

/// Where a briefing was typed.
pub(super) struct TextOrigin {
    pub(super) path: PathBuf,
    pub(super) text: Rc<str>,
    /// Its line in a PO file. Any other file is all of it.
    pub(super) line: Option<usize>,
}

pub(super) struct CompiledResource {
    /// The file or folder that it is made from.
    pub(super) path: PathBuf,
    /// Empty if its source has a mistake.
    pub(super) bytes: Vec<u8>,
    /// Whether the base has these very bytes, which then stay as they are stored there.
    pub(super) is_inherited: bool,
}

impl CompiledResource {
    pub(super) fn new(path: &Path, bytes: Vec<u8>) -> Self {
        Self { path: path.into(), bytes, is_inherited: false }
    }
}

#[derive(Default)]
pub(super) struct Resources {
    /// What goes into the archive, by name in lower case, or by `#` and its identifier.
    pub(super) archived: BTreeMap<String, CompiledResource>,
    /// What goes beside it, by name in upper case.
    pub(super) loose: BTreeMap<String, CompiledResource>,
    pub(super) scripts: Vec<ScriptFile>,
    /// Every graph of the built game, the base's too, by its resource's name.
    pub(super) graphs: BTreeMap<String, Arc<Graph>>,
    /// Every language of the built game.
    pub(super) languages: Vec<Locale>,
    /// The colours of each picture that is made from PNG files, by its name in lower case.
    pub(super) colours: BTreeMap<String, Vec<[u8; 3]>>,
    /// By the briefing's name.
    pub(super) texts: BTreeMap<String, TextOrigin>,
    /// The briefing that holds each caption which was taken out of its graph to be translated.
    pub(super) moved_captions: HashMap<Vec<u8>, String>,
}

impl Resources {
    /// The names of the graphs, compiled or ready-made, in alphabetical order.
    pub(super) fn graph_names(&self) -> impl Iterator<Item = &str> {
        self.archived.keys().filter_map(|name| name.strip_suffix(".par"))
    }

    /// The variables of every graph, here and in the base.
    pub(super) fn variables(&self, base: Option<&BaseGame>) -> Variables {
        let mut variables = Variables::default();
        let own = self.graphs.iter().filter(|(name, _)| self.archived.contains_key(*name));
        let graphs = own.chain(base.iter().flat_map(|base| &base.graphs));
        graphs.for_each(|(_, graph)| variables.declare(&graph.variables));
        variables
    }

    /// A resource as the built game will have it.
    pub(super) fn read(&self, name: &str, base: Option<&BaseGame>) -> Option<Vec<u8>> {
        self.archived.get(name).map(|it| it.bytes.clone()).or_else(|| base?.read(name))
    }

    /// Those that the base does not have as they are.
    pub(super) fn changed(&self) -> impl Iterator<Item = (&String, &CompiledResource)> {
        self.archived.iter().filter(|(_, resource)| !resource.is_inherited)
    }
}
