//! Source folders: scripts, PNG pictures, briefings, menus and tunes, compiled into a game's files.

mod base;
mod captions;
mod files;
mod lettering;
mod pack;
mod pictures;
mod references;
mod resources;
mod save;

use std::collections::BTreeMap;
use std::path::Path;

pub(crate) use files::is_project;
pub(crate) use save::check_destination;

use crate::formats::script::join_mistakes;
use crate::{Error, Game, Result};
use base::BaseGame;
use resources::Resources;

/// A compiled game, in memory.
#[derive(Debug)]
#[non_exhaustive]
pub struct Built {
    /// `DID.DAT`, `TFX.BAT` and any others, by their paths in the game's folder.
    pub files: BTreeMap<String, Vec<u8>>,
    /// What is doubtful in the sources, ready to show.
    pub warnings: Vec<String>,
}

/// What to make of a script that names a resource which the game lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Missing {
    Refuse,
    Warn,
}

/// All that is wrong with the sources, so that one run tells of everything.
#[derive(Default)]
struct BuildReport {
    errors: Vec<String>,
    warnings: Vec<String>,
}

impl BuildReport {
    /// Notes an error, and lets the build go on without what failed.
    fn keep<T>(&mut self, result: Result<T>) -> Option<T> {
        result.inspect_err(|error| self.errors.push(error.to_string())).ok()
    }
}

/// The files that building a source folder reads. One that cannot be listed has none.
pub(crate) fn source_files(folder: &Path) -> impl Iterator<Item = std::path::PathBuf> {
    let listed = files::list(folder).unwrap_or_default().into_iter();
    listed.filter(|(role, _)| *role != files::Role::Unused).map(|(_, path)| path)
}

/// Compiles a source folder into a game's files. The same sources always give the same bytes.
///
/// With a `base`, the result is a copy of that game in which the sources replace their namesakes.
pub fn build(folder: &Path, base: Option<&Game>) -> Result<Built> {
    compile(folder, base, Missing::Refuse)
}

/// Compiles a source folder, over a copy of `base` if there is one.
pub(crate) fn compile(folder: &Path, base: Option<&Game>, missing: Missing) -> Result<Built> {
    let mut left_out = Vec::new();
    let mut built = compile_in_place(folder, base, missing, &mut left_out)?;
    if let Some(base) = base.filter(|_| !left_out.is_empty()) {
        built.warnings.push(format!(
            "{}: not copied: {}",
            base.source().label(),
            left_out.join(", ")
        ));
    }
    Ok(built)
}

/// The same for playing beside the base, where what is `left_out` of the copy is no loss.
pub(super) fn compile_in_place(
    folder: &Path,
    base: Option<&Game>,
    missing: Missing,
    left_out: &mut Vec<String>,
) -> Result<Built> {
    let mut report = BuildReport::default();
    let resources = Resources::compile(&files::list(folder)?, base, &mut report);
    let surveyed = base.map(BaseGame::new);
    let variables = resources.variables(surveyed.as_ref());
    references::check(&resources, &variables, surveyed.as_ref(), missing, &mut report);
    pack::check_hashes(&resources, surveyed.as_ref(), &mut report);
    if !report.errors.is_empty() {
        return Err(join_mistakes(report.errors));
    }
    if resources.graph_names().next().is_none() && base.is_none() {
        return Err(Error::missing(folder.display(), "there is no script in this folder")
            .with_hint(
                "a script is named NAME.script, or begins with the line `retrace script 1`",
            ));
    }
    let files = pack::files(&resources, base, left_out)?;
    let game = Game::from_files(&folder.display().to_string(), files.clone())?;
    report.warnings.extend(
        resources
            .scripts
            .iter()
            .flat_map(|file| captions::check(file, &resources, &game, &variables)),
    );
    Ok(Built { files, warnings: report.warnings })
}
