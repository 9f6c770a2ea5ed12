//! Writes a built game to a folder.

use std::path::Path;

use super::{Built, files};
use crate::Result;
use crate::tools::ledger::{BUILD_NOTE, Batch, Maker};
use crate::tools::output;

const NOTE_TEXT: &str =
    "This game was made by `retrace build`, and building it again replaces its files.\r\n";

/// Refuses a folder that holds the sources, or a game that was not built by us.
pub(crate) fn check_destination(destination: &Path, sources: &Path) -> Result<()> {
    let is_sources = destination
        .canonicalize()
        .is_ok_and(|it| sources.canonicalize().is_ok_and(|sources| it == sources));
    let has_game = files::holds_any(destination, &["did.dat", "tfx.dat", "tfx.bat"]);
    let cause = match has_game && !Maker::Build.made(destination) {
        _ if is_sources => "it is the source folder",
        true => "it holds a game that `retrace build` did not make",
        false => return Ok(()),
    };
    Err(output::cannot_write(destination, cause)
        .with_hint("choose a new folder; to change a game, name it with --base"))
}

impl Built {
    /// Makes `folder` this game, in place of any that was built there before.
    pub(crate) fn save(&self, folder: &Path) -> Result<()> {
        let batch = Batch::new(Maker::Build, folder)?;
        self.files.iter().try_for_each(|(name, bytes)| batch.write(name, bytes))?;
        batch.write(BUILD_NOTE, NOTE_TEXT.as_bytes())?;
        batch.commit()
    }
}
