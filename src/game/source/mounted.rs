//! A browser's stand-in for `file_system.rs`: the files that the user has handed to the page, by path.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use wasm_bindgen::prelude::*;

use super::blob::{Blob, Store};
use crate::{Error, Result};

fn files() -> MutexGuard<'static, BTreeMap<PathBuf, Blob>> {
    static FILES: Mutex<BTreeMap<PathBuf, Blob>> = Mutex::new(BTreeMap::new());
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Blob {
    /// Makes a file that [`Self::open`] finds from now on.
    pub(crate) fn mount(path: &str, len: u64, store: impl Store + 'static) {
        let plain = plain(Path::new(path));
        files().insert(plain.clone(), Self::new(path, len, store).at(&plain));
    }

    pub(crate) fn open(path: &Path) -> Result<Self> {
        files().get(&plain(path)).cloned().ok_or_else(|| absent(path))
    }
}

fn absent(path: &Path) -> Error {
    Error::io(path.display(), io::ErrorKind::NotFound.into())
}

/// Without `.` and `..`.
fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = plain.pop(),
            part => plain.push(part),
        }
    }
    plain
}

/// The names of a folder's files and those of its folders, sorted.
pub(crate) fn list(folder: &Path) -> Result<[Vec<String>; 2]> {
    let (start, files) = (plain(folder), files());
    let mut names = [BTreeSet::new(), BTreeSet::new()];
    for below in files.range(start.clone()..).map_while(|(it, _)| it.strip_prefix(&start).ok()) {
        let mut parts = below.iter();
        let name = parts.next().map(|name| name.to_string_lossy().into_owned());
        names[usize::from(parts.next().is_some())].extend(name);
    }
    if names.iter().all(BTreeSet::is_empty) {
        return Err(absent(folder));
    }
    Ok(names.map(Vec::from_iter))
}

pub(crate) fn is_folder(path: &Path) -> bool {
    let path = plain(path);
    files().range(path.clone()..).next().is_some_and(|(it, _)| *it != path && it.starts_with(&path))
}

pub(super) fn is_absent(path: &Path) -> bool {
    !is_folder(path) && Blob::open(path).is_err()
}

pub(super) fn resolve(path: &Path) -> Option<PathBuf> {
    (!is_absent(path)).then(|| plain(path))
}

#[wasm_bindgen(raw_module = "./page.js")]
extern "C" {
    fn attempt(work: &mut dyn FnMut());
}

/// A panic cannot unwind in a page, but the page can catch the trap that it ends in.
/// Nothing is dropped then, so `work` must take no lock.
pub(super) fn catch_unwind<T>(work: impl FnOnce() -> T) -> Result<T, ()> {
    let (mut work, mut result) = (Some(work), None);
    attempt(&mut || result = work.take().map(|work| work()));
    result.ok_or(())
}
