//! Writing files so that an interruption or a full disk never spoils an existing one.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::{Component, Path, PathBuf};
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
        check_replaceable(destination)?;
        // Through a link, it is the file linked to that is replaced.
        let (name, destination) = (destination, resolve(destination));
        // FFmpeg chooses its container by the extension.
        let suffix = format!(".{}", destination.extension().unwrap_or_default().display());
        let folder = destination.parent().unwrap_or(Path::new(""));
        let file = tempfile::Builder::new()
            .prefix(".retrace-")
            .suffix(&suffix)
            .make_in(folder, |path| File::create_new(path))
            .map_err(|cause| cannot_write(name, cause))?;
        if let Ok(old) = destination.metadata() {
            // It fails only on a file system that has no modes to keep.
            let _ = file.as_file().set_permissions(old.permissions());
        }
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

#[cfg(target_family = "wasm")]
pub(crate) use super::downloads::write;

/// Writes a whole file, or leaves any existing one as it was.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    Draft::new(path)?.commit_with(bytes)
}

pub(crate) fn cannot_write(path: &Path, cause: impl std::fmt::Display) -> Error {
    crate::ErrorKind::Io.error(format_args!("cannot write it: {cause}")).within(path.display())
}

pub(super) fn discard_drafts() {
    for draft in drafts().drain(..) {
        // One that was dropped is already gone.
        let _ = std::fs::remove_file(draft);
    }
}

/// Refuses to replace what is no ordinary file, or one that may not be written.
pub(crate) fn check_replaceable(path: &Path) -> Result<()> {
    let Ok(old) = path.metadata().or_else(|_| resolve(path).metadata()) else { return Ok(()) };
    if !old.is_file() {
        return Err(Error::unfit(path.display(), "it is not an ordinary file"));
    }
    // Renaming asks only the folder's permission, so the file's own is asked here.
    let opened = File::options().write(true).open(resolve(path));
    if old.permissions().readonly()
        || opened.is_err_and(|it| it.kind() == ErrorKind::PermissionDenied)
    {
        return Err(cannot_write(path, "it is read-only")
            .with_hint("choose another name, or make it writable"));
    }
    Ok(())
}

/// Where a path leads, without `..` or links, whether or not anything is there yet.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    /// Linux's own limit, which ends a circle of links.
    const MOST_LINKS: u32 = 40;
    let absolute = std::path::absolute(Path::new(".").join(path));
    follow(absolute.as_deref().unwrap_or(path), &mut { MOST_LINKS })
}

fn follow(path: &Path, links_left: &mut u32) -> PathBuf {
    if let Ok(real) = path.canonicalize() {
        return real;
    }
    let (Some(parent), Some(last)) = (path.parent(), path.components().next_back()) else {
        return path.into();
    };
    let mut folder = follow(parent, links_left);
    if last == Component::ParentDir {
        folder.pop();
        return folder;
    }
    let place = folder.join(last);
    match place.read_link() {
        Ok(target) if *links_left > 0 => {
            *links_left -= 1;
            follow(&folder.join(target), links_left)
        }
        _ => place,
    }
}

/// A name from a game, with nothing in it that a file system could take amiss.
pub(crate) fn plain_stem(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-")
}

/// `STEM.EXTENSION` in `folder`, or `STEM-2.EXTENSION` and so on if that is taken.
pub(crate) fn unused_name(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    let mut path = folder.join(format!("{stem}.{extension}"));
    for number in 2.. {
        if path.symlink_metadata().is_err() {
            break;
        }
        path = folder.join(format!("{stem}-{number}.{extension}"));
    }
    path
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
}
