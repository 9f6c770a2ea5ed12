//! The files of one run, which are gathered out of sight and put in place only if none is in the way.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{BUILD_NOTE, Found, Ledger, Maker, WrittenFile, sha256};
use crate::tools::output::cannot_write;
use crate::{Error, Result};

/// Inside the folder, so that a rename is enough. The name is fixed, so that the next run clears
/// what a killed one left.
const WORKSHOP: &str = ".retrace-unfinished";
const MOST_NAMED: usize = 10;

/// The workshops of this process, for [`discard_batches`].
static WORKSHOPS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn discard_batches() {
    for workshop in lock(&WORKSHOPS).drain(..) {
        let _ = fs::remove_dir_all(workshop);
    }
}

/// Files on their way into a folder. Dropped before [`Batch::commit`], it leaves the folder as it was.
pub(crate) struct Batch {
    maker: Maker,
    folder: PathBuf,
    /// Those that had to be made on the way to `folder`, innermost first.
    new_folders: Vec<PathBuf>,
    names: Mutex<BTreeSet<String>>,
    /// Locked, to keep a second run out.
    claim: Option<File>,
}

/// What a commit does, once nothing stands in its way.
#[derive(Default)]
struct Plan {
    /// Every file of the batch.
    entries: BTreeSet<WrittenFile>,
    /// Those that are not there already.
    moves: Vec<String>,
    removals: Vec<String>,
    obstacles: Vec<Error>,
}

impl Batch {
    pub(crate) fn new(maker: Maker, folder: &Path) -> Result<Self> {
        let is_new = |path: &&Path| !path.as_os_str().is_empty() && !path.exists();
        let new_folders = folder.ancestors().take_while(is_new).map(PathBuf::from).collect();
        let workshop = folder.join(WORKSHOP);
        if workshop.is_symlink() {
            return Err(cannot_write(&workshop, "it is a link"));
        }
        let claim = fs::create_dir_all(&workshop)
            .and_then(|()| {
                File::options().create(true).append(true).read(true).open(workshop.join("lock"))
            })
            .map_err(|cause| cannot_write(folder, cause))?;
        // Some network file systems have no locks, which is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = claim.try_lock() {
            return Err(cannot_write(folder, "another run of retrace is writing to it"));
        }
        lock(&WORKSHOPS).push(workshop);
        let batch = Self {
            maker,
            folder: folder.into(),
            new_folders,
            names: Mutex::default(),
            claim: Some(claim),
        };
        let _ = fs::remove_dir_all(batch.gathered(""));
        Ok(batch)
    }

    /// Adds a file by its path from the folder, with forward slashes.
    pub(crate) fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        File::create(self.place(name)?)
            .and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()))
            .map_err(|cause| cannot_write(&self.destination(name), cause))
    }

    /// Adds a file that the caller then writes at the path returned.
    pub(crate) fn place(&self, name: &str) -> Result<PathBuf> {
        let path = self.gathered(name);
        make_parent(&path).map_err(|cause| cannot_write(&self.destination(name), cause))?;
        lock(&self.names).insert(name.into());
        Ok(path)
    }

    /// Where a file will be.
    pub(crate) fn destination(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// Puts every file in its place, or refuses and touches none.
    pub(crate) fn commit(self) -> Result<()> {
        let record = self.destination(self.maker.record_name());
        let mut ledger = Ledger::read(&record)?;
        let Plan { entries, mut moves, removals, obstacles } = self.plan(&ledger)?;
        if !obstacles.is_empty() {
            return Err(refusal(&obstacles));
        }
        // Wherever the run is cut short from here on, each file is in the record, old or new.
        ledger.files.extend(entries.iter().cloned());
        ledger.write(&record)?;
        for name in &removals {
            let path = self.destination(name);
            fs::remove_file(&path).map_err(|cause| cannot_write(&path, cause))?;
            for parent in parents(name) {
                // It stays unless it is empty.
                let _ = fs::remove_dir(self.destination(parent));
            }
        }
        // No built game is ever without its note.
        moves.sort_by_key(|name| name != BUILD_NOTE);
        for name in &moves {
            let path = self.destination(name);
            make_parent(&path)
                .and_then(|()| fs::rename(self.gathered(name), &path))
                .map_err(|cause| cannot_write(&path, cause))?;
        }
        let names = lock(&self.names);
        ledger.files.retain(|entry| match names.contains(&entry.path) {
            true => entries.contains(entry),
            false => self.maker == Maker::Extract,
        });
        ledger.write(&record)
    }

    fn plan(&self, ledger: &Ledger) -> Result<Plan> {
        // On many file systems, a name in another case is the same file.
        let mut versions: HashMap<_, Vec<_>> = HashMap::new();
        for entry in &ledger.files {
            versions.entry(entry.path.to_uppercase()).or_default().push(&entry.sha256);
        }
        let objection = |name: &str, found: &Found| {
            let command = self.maker.command();
            let cause = match (found, versions.get(&name.to_uppercase())) {
                (Found::Nothing, _) => return None,
                (Found::Other, _) => "it is a folder, a link or a device".into(),
                (_, None) => format!("it is there already, and {command} has no record of it"),
                (Found::File { sha256, .. }, Some(known)) if !known.contains(&sha256) => {
                    format!("it has changed since {command} wrote it")
                }
                (Found::File { permissions, .. }, _) if permissions.readonly() => {
                    "it is read-only".into()
                }
                _ => return None,
            };
            Some(Error::unfit(self.destination(name).display(), cause))
        };
        let (names, mut plan) = (lock(&self.names), Plan::default());
        for name in names.iter() {
            if let Some(parent) = self.false_folder(name) {
                plan.obstacles.push(Error::unfit(parent.display(), "it is a file or a link"));
                continue;
            }
            let (new, path) = (self.gathered(name), self.destination(name));
            let entry = WrittenFile {
                path: name.clone(),
                sha256: sha256(&new).map_err(|cause| cannot_write(&path, cause))?,
            };
            let found = Found::at(&path)?;
            // Whoever wrote it, a file that holds the same already loses nothing.
            if !matches!(&found, Found::File { sha256, .. } if *sha256 == entry.sha256) {
                plan.obstacles.extend(objection(name, &found));
                plan.moves.push(name.clone());
                if let Found::File { permissions, .. } = found {
                    // Some file systems have no modes to keep.
                    let _ = fs::set_permissions(&new, permissions);
                }
            }
            plan.entries.insert(entry);
        }
        if self.maker == Maker::Build {
            let earlier = BTreeSet::from_iter(ledger.files.iter().map(|entry| &entry.path));
            let is_stale =
                |name: &&String| !names.contains(*name) && self.false_folder(name).is_none();
            for name in earlier.into_iter().filter(is_stale) {
                if let found @ Found::File { .. } = Found::at(&self.destination(name))? {
                    plan.obstacles.extend(objection(name, &found));
                    plan.removals.push(name.clone());
                }
            }
        }
        plan.obstacles.dedup();
        Ok(plan)
    }

    /// A file or a link where the way to `name` needs a folder. A link could lead into a game.
    fn false_folder(&self, name: &str) -> Option<PathBuf> {
        let mut paths = parents(name).map(|parent| self.destination(parent));
        paths.find(|path| fs::symlink_metadata(path).is_ok_and(|it| !it.is_dir()))
    }

    fn gathered(&self, name: &str) -> PathBuf {
        self.folder.join(WORKSHOP).join("files").join(name)
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        let workshop = self.folder.join(WORKSHOP);
        lock(&WORKSHOPS).retain(|it| *it != workshop);
        let _ = fs::remove_dir_all(&workshop);
        // Windows may keep the lock's file, and so its folder, for as long as it is open.
        drop(self.claim.take());
        let _ = fs::remove_dir(workshop);
        for folder in &self.new_folders {
            // It stays unless it is empty.
            let _ = fs::remove_dir(folder);
        }
    }
}

/// The folders on the way to a file, innermost first.
fn parents(name: &str) -> impl Iterator<Item = &str> {
    name.rmatch_indices('/').map(|(end, _)| &name[..end])
}

fn make_parent(path: &Path) -> std::io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

fn refusal(obstacles: &[Error]) -> Error {
    let mut lines = Vec::from_iter(obstacles.iter().take(MOST_NAMED).map(Error::to_string));
    if obstacles.len() > MOST_NAMED {
        lines.push(format!("and {} more", obstacles.len() - MOST_NAMED));
    }
    Error::refused(format_args!(
        "nothing was written, since this would be lost:\n  {}",
        lines.join("\n  ")
    ))
    .with_hint("choose another folder, or move or delete what is named")
}
