//! All that a game asks of the system: files, and the catching of a panic. The rest reads through [`Store`].

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once};
use std::thread;
use std::time::Duration;

use super::blob::{Blob, Store, lock};
use crate::error::may_pass;
use crate::{Error, Result};

impl Blob {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let (name, path) = (path.display().to_string(), &as_stored(path));
        let failed = |cause| Error::io(&name, cause);
        let metadata = patiently(|| path.metadata()).map_err(failed)?;
        // Opening a pipe would wait for its other end.
        if !metadata.is_file() {
            return Err(Error::unsupported(name, "not an ordinary file"));
        }
        let file = Mutex::new(patiently(|| File::open(path)).map_err(failed)?);
        Ok(Self::new(&name, metadata.len(), file).at(path))
    }
}

impl Store for Mutex<File> {
    fn fill(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut file = lock(self);
        patiently(|| {
            file.seek(SeekFrom::Start(offset))?;
            file.read_exact(buffer)
        })
    }
}

/// Tries again for a moment, if a failure may pass.
pub(super) fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for milliseconds in [10, 200, 800] {
        match attempt() {
            Err(cause) if may_pass(&cause) => thread::sleep(Duration::from_millis(milliseconds)),
            outcome => return outcome,
        }
    }
    attempt()
}

/// The names of a folder's files and those of its folders, sorted.
pub(super) fn list(folder: &Path) -> Result<[Vec<String>; 2]> {
    let read = || {
        let mut names = [Vec::new(), Vec::new()];
        for entry in fs::read_dir(as_stored(folder))? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            let kind = entry.file_type()?;
            let is_folder = if kind.is_symlink() { entry.path().is_dir() } else { kind.is_dir() };
            names[usize::from(is_folder)].push(name);
        }
        names.iter_mut().for_each(|names| names.sort());
        Ok(names)
    };
    patiently(read).map_err(|cause| Error::io(folder.display(), cause))
}

/// The path that a listed one stands for. A name in another system's code page is listed with U+FFFD.
fn as_stored(path: &Path) -> PathBuf {
    let is_lossy = path.to_str().is_some_and(|it| it.contains(char::REPLACEMENT_CHARACTER));
    let (true, Some(folder), Some(name)) = (is_lossy, path.parent(), path.file_name()) else {
        return path.into();
    };
    let mut entries =
        fs::read_dir(as_stored(&Path::new(".").join(folder))).into_iter().flatten().flatten();
    let entry = entries.find(|entry| *entry.file_name().to_string_lossy() == *name);
    entry.map_or_else(|| path.into(), |entry| entry.path())
}

pub(super) fn is_folder(path: &Path) -> bool {
    path.is_dir()
}

/// Whether there is certainly nothing at `path`.
pub(super) fn is_absent(path: &Path) -> bool {
    path.try_exists().is_ok_and(|exists| !exists)
}

/// The absolute path, with its links followed.
pub(super) fn resolve(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok()
}

/// For a library that panics on damaged data. The caller words the error, so the panic prints nothing.
pub(super) fn catch_unwind<T>(work: impl FnOnce() -> T) -> Result<T, ()> {
    thread_local!(static IS_EXPECTED: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_EXPECTED.get() {
                report(panic);
            }
        }));
    });
    let before = IS_EXPECTED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    IS_EXPECTED.set(before);
    result.map_err(drop)
}
