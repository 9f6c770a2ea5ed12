//! Finds a game's files in whatever form the user has them.

mod blob;
mod disc;
#[cfg_attr(target_family = "wasm", path = "mounted.rs")]
mod file_system;
mod folder;
mod inflate;
#[cfg(test)]
mod read_errors;
mod search;
mod sniff;
#[cfg(test)]
mod tests;
mod unsupported;
mod zipped;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub(crate) use blob::{Blob, BlobReader};
pub(crate) use disc::CdTrack;
use folder::Folder;
use search::{GameSearch, HOST_DEPTH};
#[cfg(target_family = "wasm")]
pub(crate) use {
    blob::Store,
    file_system::{is_folder, list},
};

use crate::{Error, Result};

const ARCHIVE: &str = "did.dat";
const WHAT_TO_OPEN: &str = "name an installed TFX folder, its DID.DAT, a disc image (.cue, .bin, \
                            .iso) or a zip of one; without the game, try `retrace play demo`";

/// The size of the 2.05 disc's `DISK1.DAT`, the only one whose layout is known.
const INSTALLER_DATA_SIZE: u64 = 1_422_373;
/// The name, offset and size of the files that playback needs from it.
const INSTALLED_FILES: [(&str, u64, u64); 2] =
    [("tfx.dat", 31_610, 1_032_503), ("start.exe", 1_102_239, 36_288)];

/// Where a game lies on disk, for those who must not write there.
#[derive(Clone, Debug, Default)]
pub(crate) struct Footprint {
    /// The folders in which its files are looked for.
    pub(crate) folders: Vec<PathBuf>,
    /// Its archive, zips, images, cue sheets and tracks.
    pub(crate) files: Vec<PathBuf>,
    /// The paths that it was opened by.
    pub(crate) named: Vec<PathBuf>,
    /// The folders that it was compiled from.
    pub(crate) sources: Vec<PathBuf>,
}

/// The files and audio tracks of one copy of the game.
#[derive(Debug, Default)]
pub(crate) struct Source {
    label: String,
    /// Where files are looked for, in order.
    places: Vec<Folder>,
    /// Files that take the place of any in the folders, by lower-case name.
    chosen: BTreeMap<&'static str, Blob>,
    tracks: BTreeMap<u8, Result<CdTrack>>,
    warnings: Vec<String>,
    footprint: Footprint,
}

impl Source {
    /// Opens the game at `path`, with `disc` as a second place for files and CD audio.
    pub(crate) fn open(path: &Path, disc: Option<&Path>) -> Result<Self> {
        let label = path.display().to_string();
        let mut search = GameSearch::of(path)?;
        if let Some(disc) = disc {
            let second = GameSearch::of(disc)?;
            if second.places.is_empty() && second.tracks.is_empty() && !second.has_game() {
                return Err(no_game(&disc.display().to_string(), second));
            }
            // With a disc for the rest, any folder can supply settings and loose resources.
            if search.places.is_empty() && file_system::is_folder(path) {
                search.places.push(Folder::Host(path.into()));
            }
            search.merge(second);
        }
        let usable = match &search.archive {
            // Whoever reads the archive says best what is wrong with it, unless it is another
            // port's.
            Some(archive) => search.explanation.is_none() || sniff::has_index(archive),
            None => search.loose_programs,
        };
        if !usable {
            return Err(no_game(&label, search));
        }
        let GameSearch { places, archive, tracks, failures, mut parts, .. } = search;
        parts.extend(archive.iter().filter_map(Blob::path));
        let on_disk = |place: &Folder| match place {
            Folder::Host(path) => Some(path.clone()),
            Folder::Packed(_) => None,
        };
        let footprint = Footprint {
            folders: places.iter().filter_map(on_disk).collect(),
            files: parts,
            named: [path].into_iter().chain(disc).map(Path::to_owned).collect(),
            sources: Vec::new(),
        };
        let mut chosen = BTreeMap::from_iter(archive.map(|archive| (ARCHIVE, archive)));
        for (name, offset, size) in INSTALLED_FILES {
            chosen.extend(installed_file(&places, name, offset, size).map(|blob| (name, blob)));
        }
        let bad_tracks = tracks.values().filter_map(|track| track.as_ref().err());
        let warnings = failures.iter().chain(bad_tracks).map(Error::to_string).collect();
        Ok(Self { label, places, chosen, tracks, warnings, footprint })
    }

    /// A game folder held in memory.
    pub(crate) fn from_files(label: &str, files: BTreeMap<String, Vec<u8>>) -> Self {
        let blobs = files.into_iter().map(|(name, bytes)| {
            let blob = Blob::from_bytes(&format!("{label}/{name}"), bytes);
            (name, blob)
        });
        Self::from_blobs(label, blobs)
    }

    /// A game folder whose files, by their paths in it, are read from any kind of store.
    pub(crate) fn from_blobs(label: &str, blobs: impl IntoIterator<Item = (String, Blob)>) -> Self {
        Self { label: label.into(), places: vec![Folder::packed(label, blobs)], ..Self::default() }
    }

    /// What the user called the game.
    pub(crate) fn label(&self) -> &str {
        &self.label
    }

    /// Notes that the files were compiled from `sources`. A `base` lends its CD audio.
    pub(crate) fn compiled_from(
        self,
        sources: &Path,
        base: Option<&Self>,
        built: Vec<String>,
    ) -> Self {
        let mut footprint = base.map(|base| base.footprint.clone()).unwrap_or_default();
        footprint.sources.push(sources.into());
        let tracks = base.map(|base| base.tracks.clone()).unwrap_or_default();
        let warnings = base.iter().flat_map(|base| base.warnings.clone()).chain(built).collect();
        Self { footprint, tracks, warnings, ..self }
    }

    pub(crate) fn footprint(&self) -> &Footprint {
        &self.footprint
    }

    /// What is wrong with this copy that does not stop it from playing.
    pub(crate) fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// A file by its path from the game's root, in any case and with either separator.
    pub(crate) fn file(&self, name: &str) -> Result<Option<Blob>> {
        if let Some(blob) = self.chosen.get(folder::dos_name(name).as_str()) {
            return Ok(Some(blob.clone()));
        }
        self.places.iter().find_map(|place| place.find(name).transpose()).transpose()
    }

    /// The path of every file, in lower case with backslashes, sorted.
    pub(crate) fn file_names(&self) -> Vec<String> {
        let in_places =
            self.places.iter().flat_map(Folder::file_names).map(|name| folder::dos_name(&name));
        let mut names: Vec<_> =
            in_places.chain(self.chosen.keys().map(|&name| name.into())).collect();
        names.sort();
        names.dedup();
        names
    }

    /// An audio track by its number on the disc, where the data track is 1.
    pub(crate) fn cd_track(&self, number: u8) -> Result<Option<CdTrack>> {
        self.tracks.get(&number).cloned().transpose()
    }

    /// The numbers of the audio tracks, readable or not.
    pub(crate) fn cd_track_numbers(&self) -> impl Iterator<Item = u8> {
        self.tracks.keys().copied()
    }
}

/// The 2.05 build of a file, if any place has it. The `TFX.DAT` in the root of that disc is another build.
fn installed_file(places: &[Folder], name: &str, offset: u64, size: u64) -> Option<Blob> {
    places.iter().find_map(|place| {
        let sized = |name, size| place.find(name).ok().flatten().filter(|blob| blob.len() == size);
        let joined = sized("disk1.dat", INSTALLER_DATA_SIZE);
        let inside = |joined: Blob| {
            joined.slice(&format!("{}/{}", joined.name(), name.to_uppercase()), offset, size)
        };
        joined.map(inside).or_else(|| sized(name, size))
    })
}

/// The most helpful thing to say when a search found nothing to play.
fn no_game(label: &str, search: GameSearch) -> Error {
    if let Some(error) = search.failures.into_iter().next().or(search.explanation) {
        return error;
    }
    if let Some(place) = search.places.iter().find(|it| matches!(it.find("tfx.dat"), Ok(Some(_)))) {
        let cause = "this installation has no DID.DAT: it reads that from the CD";
        return Error::missing(place.label(), cause)
            .with_hint("add the disc or its image with `--disc PATH`");
    }
    let folders = format!("this folder and {HOST_DEPTH} levels of folders below it");
    let folders = file_system::is_folder(Path::new(label)).then_some(folders);
    let looked = Vec::from_iter(folders.into_iter().chain(search.opened).take(8)).join(", ");
    let cause = format!("no game here: looked for DID.DAT or a disc image with it in {looked}");
    Error::missing(label, cause).with_hint(WHAT_TO_OPEN)
}
