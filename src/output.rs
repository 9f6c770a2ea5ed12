//! Writing files so that an interruption or a full disk never spoils an existing one.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// The drafts of this process, for [`discard_drafts`].
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A file written beside its destination, which it replaces only once it is complete.
/// Dropped before [`Draft::commit`], it disappears.
pub(crate) struct Draft {
    file: NamedTempFile,
    destination: PathBuf,
}

impl Draft {
    pub(crate) fn new(destination: &Path) -> Result<Self> {
        // Through a link, it is the file linked to that is replaced.
        let destination = destination.canonicalize().unwrap_or_else(|_| destination.into());
        if destination.exists() && !destination.is_file() {
            return Err(Error::in_file(destination.display(), "it is not an ordinary file"));
        }
        // FFmpeg chooses its container by the extension.
        let suffix = format!(".{}", destination.extension().unwrap_or_default().display());
        let folder = destination.parent().unwrap_or(Path::new(""));
        let file = tempfile::Builder::new()
            .prefix(".retrace-")
            .suffix(&suffix)
            .make_in(folder, |path| File::create_new(path))
            .map_err(|cause| cannot_write(&destination, cause))?;
        drafts().push(file.path().into());
        Ok(Self { file, destination })
    }

    /// Where the draft is, for another program to write to.
    pub(crate) fn path(&self) -> &Path {
        self.file.path()
    }

    pub(crate) fn file(&self) -> &File {
        self.file.as_file()
    }

    /// Writes the whole content, and puts the file in its place.
    pub(crate) fn commit_with(self, bytes: &[u8]) -> Result<()> {
        self.file().write_all(bytes).map_err(|cause| cannot_write(&self.destination, cause))?;
        self.commit()
    }

    /// Puts the finished file in its place.
    pub(crate) fn commit(self) -> Result<()> {
        let Self { file, destination } = self;
        file.as_file().sync_all().map_err(|cause| cannot_write(&destination, cause))?;
        drafts().retain(|draft| draft != file.path());
        file.persist(&destination)
            .map(drop)
            .map_err(|cause| cannot_write(&destination, cause.error))
    }
}

/// Writes a whole file, or leaves any existing one as it was.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    Draft::new(path)?.commit_with(bytes)
}

pub(crate) fn cannot_write(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::in_file(path.display(), format_args!("cannot write it: {cause}"))
}

/// Removes unfinished files. For a process that is about to exit without dropping them.
pub(crate) fn discard_drafts() {
    crate::ledger::discard_batches();
    for draft in drafts().drain(..) {
        // One that was dropped is already gone.
        let _ = std::fs::remove_file(draft);
    }
}

/// Refuses an output that would lie in one of a game's folders.
pub(crate) fn check_outside(output: &Path, game_folders: &[PathBuf]) -> Result<()> {
    let absolute = std::path::absolute(output).map_err(|cause| cannot_write(output, cause))?;
    let existing = absolute.ancestors().find_map(|ancestor| ancestor.canonicalize().ok());
    let mut folders = game_folders.iter().filter_map(|folder| folder.canonicalize().ok());
    match folders.find(|folder| existing.as_ref().is_some_and(|path| path.starts_with(folder))) {
        Some(folder) => {
            let cause = format!("it is inside the game's folder, {}", folder.display());
            Err(cannot_write(output, cause).with_hint("choose a place outside that folder"))
        }
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_abandoned_draft_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("film.avi");
        write(&path, b"old").unwrap();
        Draft::new(&path).unwrap().file().write_all(b"new").unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), b"old");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_games_folder_is_refused_at_any_depth() {
        let folder = tempfile::tempdir().unwrap();
        let game = [folder.path().join("TFX")];
        std::fs::create_dir(&game[0]).unwrap();
        assert!(check_outside(&game[0].join("new/film.avi"), &game).is_err());
        assert_eq!(check_outside(&game[0].join("../film.avi"), &game), Ok(()));
    }
}
