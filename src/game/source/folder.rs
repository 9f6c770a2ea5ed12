//! A folder on disk, or inside a zip, a disc image or memory, in which names match as under DOS.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::spelling::{dos_name, is_likely};
use super::{Blob, file_system};
use crate::{Error, Result};

/// Folders deeper than this inside a game or an image are not looked at.
pub(super) const MAX_DEPTH: usize = 64;
/// The most folders that one walk visits, which also ends a circle of links.
const MAX_FOLDERS: usize = 2_000;
/// The most folders that one path stands for, by their letter case. Links could double them at each level.
const MAX_SPELLINGS: usize = 64;
/// The most folders beside one that are looked into.
const MAX_SIBLINGS: usize = 100;
/// Some systems ask the user's leave before these are read, so none is entered on the off chance.
const PRIVATE: [&str; 6] = ["desktop", "documents", "downloads", "library", "movies", "pictures"];

#[derive(Clone, Debug)]
pub(crate) enum Folder {
    Host(PathBuf),
    /// With the folder around it, unless it is the top of its container.
    Packed(Arc<PackedFolder>, Option<Arc<Folder>>),
}

/// A folder of a container whose whole listing is known.
#[derive(Debug, Default)]
pub(crate) struct PackedFolder {
    label: String,
    files: BTreeMap<String, Blob>,
    folders: BTreeMap<String, Arc<PackedFolder>>,
}

/// The names in a folder, sorted.
#[derive(Default)]
pub(crate) struct FolderListing {
    pub(crate) files: Vec<String>,
    pub(crate) folders: Vec<String>,
}

/// A folder that a walk came to.
pub(super) struct Visit {
    /// The way from where the walk began.
    path: Vec<String>,
    pub(super) folder: Folder,
    pub(super) listing: FolderListing,
}

impl Visit {
    /// How many folders below the start of the walk it is.
    pub(super) fn depth(&self) -> usize {
        self.path.len()
    }

    /// Whether a name on the way to it suggests the game or its disc.
    pub(super) fn is_likely(&self) -> bool {
        self.path.iter().any(|name| is_likely(name))
    }
}

impl FolderListing {
    pub(super) fn has_file(&self, name: &str) -> bool {
        matching(&self.files, name).next().is_some()
    }
}

impl Folder {
    /// Arranges files by their paths. Those whose paths would lead outside are left out.
    pub(super) fn packed(label: &str, files: impl IntoIterator<Item = (String, Blob)>) -> Self {
        let mut root = PackedFolder { label: label.into(), ..PackedFolder::default() };
        for (path, blob) in files {
            if let Some(parts) = components(&path).filter(|parts| parts.len() <= MAX_DEPTH) {
                root.insert(&parts, blob);
            }
        }
        Self::Packed(Arc::new(root), None)
    }

    /// The folder that holds `file`.
    pub(crate) fn around(file: &Path) -> Self {
        Self::Host(
            file.parent()
                .filter(|parent| !parent.as_os_str().is_empty())
                .unwrap_or(Path::new("."))
                .into(),
        )
    }

    /// The folder around this one, and the name of this one there.
    pub(crate) fn parent(&self) -> Option<(Self, String)> {
        match self {
            Self::Host(path) => {
                let has_own_name = path.file_name().is_some() && !path.is_symlink();
                let path = if has_own_name { path.clone() } else { file_system::resolve(path)? };
                Some((Self::around(&path), path.file_name()?.to_string_lossy().into_owned()))
            }
            Self::Packed(tree, above) => {
                Some((above.as_deref()?.clone(), tree.label.rsplit('/').next()?.into()))
            }
        }
    }

    /// The folder around this one and the others in that, the likely ones first.
    pub(super) fn surroundings(&self) -> Vec<Visit> {
        let Some((parent, own)) = self.parent() else { return Vec::new() };
        let mut visits = parent.walk(0);
        let mut names = visits.first().map_or(Vec::new(), |it| it.listing.folders.clone());
        names.retain(|name| {
            *name != own && !is_foreign(name) && !PRIVATE.contains(&&*dos_name(name))
        });
        names.sort_by_cached_key(|name| !is_likely(name));
        visits.extend(names.into_iter().take(MAX_SIBLINGS).filter_map(|name| {
            let folder = parent.enter(&name);
            Some(Visit { listing: folder.list().ok()?, path: vec![name], folder })
        }));
        visits
    }

    pub(crate) fn label(&self) -> String {
        match self {
            Self::Host(path) => path.display().to_string(),
            Self::Packed(tree, _) => tree.label.clone(),
        }
    }

    pub(crate) fn list(&self) -> Result<FolderListing> {
        match self {
            Self::Host(path) => {
                file_system::list(path).map(|[files, folders]| FolderListing { files, folders })
            }
            Self::Packed(tree, _) => Ok(FolderListing {
                files: tree.files.keys().cloned().collect(),
                folders: tree.folders.keys().cloned().collect(),
            }),
        }
    }

    /// Opens a file by the very name that the listing gives.
    pub(crate) fn open(&self, name: &str) -> Result<Blob> {
        match self {
            Self::Host(path) => Blob::open(&path.join(name)),
            Self::Packed(tree, _) => {
                tree.files.get(name).cloned().ok_or_else(|| Error::missing(name, "no such file"))
            }
        }
    }

    /// Enters a folder by the very name that the listing gives.
    pub(crate) fn enter(&self, name: &str) -> Self {
        match self {
            Self::Host(path) => Self::Host(path.join(name)),
            Self::Packed(tree, _) => {
                let inner = tree.folders.get(name).cloned().unwrap_or_default();
                Self::Packed(inner, Some(Arc::new(self.clone())))
            }
        }
    }

    /// Finds a file by a relative path in any case. Only listed names are followed, so no path
    /// leads outside.
    pub(super) fn find(&self, path: &str) -> Result<Option<Blob>> {
        let parts = components(path).unwrap_or_default();
        let Some((file, folders)) = parts.split_last() else { return Ok(None) };
        let mut places = vec![self.clone()];
        for wanted in folders {
            let inner = places.iter().map(|place| place.subfolders(wanted));
            places = inner.collect::<Result<Vec<_>>>()?.concat();
            places.truncate(MAX_SPELLINGS);
        }
        for place in places {
            if let Some(name) = matching(&place.list()?.files, file).next() {
                return place.open(name).map(Some);
            }
        }
        Ok(None)
    }

    /// The folders of a name in any case. Unpacking one copy over another can leave `tunes` beside `TUNES`.
    fn subfolders(&self, wanted: &str) -> Result<Vec<Self>> {
        Ok(matching(&self.list()?.folders, wanted).map(|name| self.enter(name)).collect())
    }

    /// This folder and the readable ones below it, shallowest first.
    pub(super) fn walk(&self, depth: usize) -> Vec<Visit> {
        let visit = |path, folder: Self| Some(Visit { listing: folder.list().ok()?, path, folder });
        let mut visits = Vec::from_iter(visit(Vec::new(), self.clone()));
        let mut next = 0;
        while let Some(Visit { path, folder, listing }) =
            visits.get(next).filter(|visit| visit.path.len() < depth)
        {
            let names = listing
                .folders
                .iter()
                .filter(|name| !is_foreign(name))
                .take(MAX_FOLDERS - visits.len());
            let below =
                |name| visit(path.iter().chain([name]).cloned().collect(), folder.enter(name));
            let inner: Vec<_> = names.filter_map(below).collect();
            visits.extend(inner);
            next += 1;
        }
        visits
    }

    /// The DOS paths of all files in and below this folder.
    pub(super) fn file_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for Visit { path, listing, .. } in self.walk(MAX_DEPTH) {
            let prefix: String = path.iter().flat_map(|part| [part, "\\"]).collect();
            names.extend(
                listing
                    .files
                    .iter()
                    .filter(|name| !name.starts_with('.'))
                    .map(|name| prefix.clone() + name),
            );
        }
        names
    }
}

impl PackedFolder {
    fn insert(&mut self, path: &[&str], blob: Blob) {
        match path {
            [] => {}
            [name] => drop(self.files.entry((*name).into()).or_insert(blob)),
            [name, rest @ ..] => {
                let label = format!("{}/{name}", self.label);
                let inner = self
                    .folders
                    .entry((*name).into())
                    .or_insert(Arc::new(Self { label, ..Self::default() }));
                Arc::get_mut(inner)
                    .expect("a tree is not shared while it is built")
                    .insert(rest, blob);
            }
        }
    }
}

/// Whether two blobs are one file, by whatever paths they were reached.
pub(super) fn is_same_file(first: &Blob, second: &Blob) -> bool {
    let place = |blob: &Blob| file_system::resolve(&blob.path()?);
    first.name() == second.name()
        || first.len() == second.len() && place(first).is_some_and(|it| Some(it) == place(second))
}

/// The Inferno preview on the discs has a `DID.DAT` of its own; the others are a file manager's
/// leftovers.
fn is_foreign(folder: &str) -> bool {
    folder.starts_with('.')
        || matches!(dos_name(folder).as_str(), "inferno" | "inferno.hd" | "__macosx")
}

/// The parts of a relative path, or `None` if it is absolute or climbs.
fn components(path: &str) -> Option<Vec<&str>> {
    let parts: Vec<_> = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    let escapes = path.starts_with(['/', '\\']) || parts.iter().any(|part| part.trim_end() == "..");
    (!escapes).then_some(parts)
}

/// The names that DOS takes for `wanted`, its very spelling first.
fn matching<'a>(names: &'a [String], wanted: &'a str) -> impl Iterator<Item = &'a String> {
    let folded = dos_name(wanted);
    let others = names.iter().filter(move |name| *name != wanted && dos_name(name) == folded);
    names.iter().filter(move |name| *name == wanted).chain(others)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_that_differ_only_in_case_are_all_searched() {
        let paths = ["TUNES/A.ADL", "tunes/b.adl", "Tunes/Old/C.ADL", "tunes/old/d.adl"];
        let files = paths.map(|path| (path.to_owned(), Blob::from_bytes(path, Vec::new())));
        let folder = Folder::packed("game", files);
        for path in paths {
            for wanted in [path.to_lowercase(), path.to_uppercase()] {
                assert_eq!(folder.find(&wanted).unwrap().unwrap().name(), path);
            }
        }
        assert!(folder.find("tunes/c.adl").unwrap().is_none());
    }
}
