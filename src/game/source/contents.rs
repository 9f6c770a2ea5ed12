//! The files of an archive or a disc image that is no TFX game.

use std::path::{Path, PathBuf};

use super::blob::Blob;
use super::folder::{Folder, MAX_DEPTH, Visit};
use super::sniff::{Candidate, candidates, mount_archive};
use super::solid::MAX_UNPACKED;
use crate::Result;

/// The files in a container, and the files on disk that it is made of.
pub(crate) struct ContainerContents {
    pub(crate) root: Folder,
    pub(crate) parts: Vec<PathBuf>,
}

impl ContainerContents {
    /// Whether a file is, or is named as, an archive, an image or a sheet.
    pub(crate) fn may_be_in(path: &Path) -> bool {
        Blob::open(path).and_then(|blob| Candidate::of(&blob)).is_ok_and(|kind| kind.is_some())
    }

    /// `None` if the file is no container.
    pub(crate) fn of(path: &Path) -> Result<Option<Self>> {
        let blob = Blob::open(path)?;
        let (root, parts) = match Candidate::of(&blob)? {
            None => return Ok(None),
            Some(Candidate::Archive) => {
                let archive = mount_archive(&blob, MAX_UNPACKED)?;
                (first_disc(&archive.walk(MAX_DEPTH)).or(Some(archive)), vec![blob])
            }
            Some(kind) => kind.disc(&blob, &Folder::around(path)).map(|it| (it.files, it.parts))?,
        };
        let parts = parts.iter().filter_map(Blob::path).collect();
        Ok(root.map(|root| Self { root: unwrapped(root), parts }))
    }
}

fn first_disc(visits: &[Visit]) -> Option<Folder> {
    let named = candidates(visits).into_iter().filter(|it| it.0 != Candidate::Unknown);
    named.filter(|it| it.0 != Candidate::Archive).find_map(|(kind, visit, name)| {
        kind.disc(&visit.folder.open(name).ok()?, &visit.folder).ok()?.files
    })
}

/// A zip of a folder has that folder as its only entry.
fn unwrapped(root: Folder) -> Folder {
    let visits = root.walk(MAX_DEPTH);
    let has_files = |visit: &Visit| visit.listing.files.iter().any(|name| !name.starts_with('.'));
    let depths = Vec::from_iter(visits.iter().map(Visit::depth));
    let forks = |at: usize| depths.get(at + 2).is_some_and(|&depth| depth == at + 1);
    let mut visits = visits.into_iter().enumerate();
    visits.find(|(at, visit)| has_files(visit) || forks(*at)).map_or(root, |it| it.1.folder)
}
