//! Writes a built game to a folder.

use std::fs;
use std::path::Path;

use super::{Built, files};
use crate::{Result, output};

/// The file that tells a folder of ours, which may be built again, from somebody's only copy of the game.
pub(super) const MARKER: &str = "RETRACE.TXT";
const MARKER_TEXT: &str =
    "This game was made by `retrace build`, and building it again replaces its files.\r\n";

/// Refuses a folder that holds the sources, or a game that was not built by us.
pub(crate) fn check_destination(destination: &Path, sources: &Path) -> Result<()> {
    let is_sources = destination
        .canonicalize()
        .is_ok_and(|it| sources.canonicalize().is_ok_and(|sources| it == sources));
    let has_game = files::holds_any(destination, &["did.dat", "tfx.dat", "tfx.bat"]);
    let cause = match has_game && !destination.join(MARKER).is_file() {
        _ if is_sources => "it is the source folder",
        true => "it holds a game that `retrace build` did not make",
        false => return Ok(()),
    };
    Err(output::cannot_write(destination, cause)
        .with_hint("choose a new folder; to change a game, name it with --base"))
}

impl Built {
    /// Writes each file whole, or leaves it as it was.
    pub(crate) fn save(&self, folder: &Path) -> Result<()> {
        let files = self.files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice()));
        for (name, bytes) in [(MARKER, MARKER_TEXT.as_bytes())].into_iter().chain(files) {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .map_err(|cause| output::cannot_write(&path, cause))?;
            output::write(&path, bytes)?;
        }
        Ok(())
    }
}
