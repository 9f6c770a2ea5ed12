//! Source folders: scripts, PNG pictures, briefings, menus and tunes, compiled into a game's files.

mod base;
mod captions;
mod compiled;
mod files;
mod lettering;
mod pack;
mod pictures;
mod project;
mod references;
mod resources;
mod save;
mod texts;
mod translation;

use std::collections::BTreeMap;
use std::path::Path;

pub(crate) use compiled::Missing;
pub(crate) use files::{is_project, source_files, stamp};
pub(crate) use project::write_project;
pub(crate) use save::check_destination;
pub(crate) use translation::write_po;

use crate::formats::script::join_mistakes;
use crate::{Error, Game, Result};
use base::BaseGame;
use compiled::BuildReport;

/// A compiled game, in memory.
#[derive(Debug)]
#[non_exhaustive]
pub struct Built {
    /// `DID.DAT`, `TFX.BAT` and any others, by their paths in the game's folder.
    pub files: BTreeMap<String, Vec<u8>>,
    /// What is doubtful in the sources, ready to show.
    pub warnings: Vec<String>,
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
    let surveyed = base.map(BaseGame::new);
    let resources = resources::compile(&files::list(folder)?, surveyed.as_ref(), &mut report);
    let variables = resources.variables(surveyed.as_ref());
    references::check(&resources, &variables, surveyed.as_ref(), missing, &mut report);
    pack::check_hashes(&resources, surveyed.as_ref(), &mut report);
    if !report.errors.is_empty() {
        return Err(join_mistakes(report.errors));
    }
    if resources.graph_names().next().is_none() && base.is_none() {
        return Err(Error::missing(folder.display(), "there is no script in this folder")
            .with_hint(
                "a script is named NAME.script, or begins with the line `retrace script 1`; \
                 changes to a game need that game, with --base to build or --disc to play",
            ));
    }
    let files = pack::files(&resources, base, left_out)?;
    let game = Game::from_files(&folder.display().to_string(), files.clone())?;
    report.warnings.extend(captions::check(&resources, &game, &variables));
    Ok(Built { files, warnings: report.warnings })
}
