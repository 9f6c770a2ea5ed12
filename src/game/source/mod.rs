//! Finds a game's files in whatever form the user has them.

mod blob;
mod chd;
mod contents;
mod deferred;
mod disc;
mod ecm;
#[cfg_attr(target_family = "wasm", path = "mounted.rs")]
mod file_system;
mod folder;
mod inflate;
#[cfg(test)]
mod read_errors;
mod search;
mod sectors;
mod seven_zip;
mod sheet;
mod sheet_files;
mod sniff;
mod solid;
mod spelling;
#[cfg(test)]
mod tests;
mod track;
mod unsupported;
mod zipped;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

pub(crate) use blob::{Blob, BlobReader};
pub(crate) use contents::ContainerContents;
pub(crate) use folder::Folder;
use search::{GameSearch, HOST_DEPTH};
pub(crate) use solid::unpacking_progress;
use spelling::dos_name;
pub(crate) use track::{CdTrack, TrackFormat};
#[cfg(target_family = "wasm")]
pub(crate) use {blob::Store, file_system::is_folder};

use crate::{Error, Result};

const ARCHIVE: &str = "did.dat";
const WHAT_TO_OPEN: &str = "name an installed TFX folder, its DID.DAT, a disc image (.cue, .bin, \
                            .iso, .chd) or a zip or 7z of one; without the game, try `retrace play demo`";

/// The size of the 2.05 disc's `DISK1.DAT`, the only one whose layout is known.
const INSTALLER_DATA_SIZE: u64 = 1_422_373;
/// The name, offset and size of the files that playback needs from it.
const INSTALLED_FILES: [(&str, u64, u64); 2] =
    [("tfx.dat", 31_610, 1_032_503), ("start.exe", 1_102_239, 36_288)];

/// What an installation or a disc that was not named may give, where the named one lacks it.
const LENT_FILES: [&str; 3] = ["tfx.dat", "start.exe", "tfx.cfg"];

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
    /// The sheet, image or folder that gave the tracks.
    tracks_from: String,
    /// How many of the tracks are ready to start at once.
    prepared: AtomicUsize,
    warnings: Vec<String>,
    footprint: Footprint,
}

impl Source {
    /// Opens the game at `path`, with `disc` as a second place for files and CD audio.
    pub(crate) fn open(path: &Path, disc: Option<&Path>) -> Result<Self> {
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
        } else {
            search.look_around();
        }
        let mut source = Self::found(path.display().to_string(), search)?;
        source.footprint.named.extend([path].into_iter().chain(disc).map(Path::to_owned));
        Ok(source)
    }

    fn found(label: String, search: GameSearch) -> Result<Self> {
        let usable = match &search.archive {
            // Whoever reads the archive says best what is wrong with it, unless it is another
            // port's.
            Some(archive) => search.explanation.is_none() || sniff::has_index(archive),
            None => search.loose_programs,
        };
        if !usable {
            return Err(no_game(&label, search));
        }
        let GameSearch { places, lender, archive, tracks, tracks_from, mut parts, .. } = search;
        let mut chosen = BTreeMap::from_iter(archive.map(|archive| (ARCHIVE, archive)));
        let with_lender = Vec::from_iter(places.iter().chain(&lender).cloned());
        for (name, offset, size) in INSTALLED_FILES {
            chosen
                .extend(installed_file(&with_lender, name, offset, size).map(|blob| (name, blob)));
        }
        for name in LENT_FILES {
            let find = |place: &Folder| place.find(name).ok().flatten();
            if let Some(lent) =
                lender.as_ref().and_then(find).filter(|_| places.iter().find_map(find).is_none())
            {
                chosen.entry(name).or_insert(lent);
            }
        }
        parts.extend(chosen.values().filter_map(Blob::path));
        let on_disk = |place: &Folder| match place {
            Folder::Host(path) => Some(path.clone()),
            Folder::Packed(..) => None,
        };
        let folders = with_lender.iter().filter_map(on_disk).collect();
        let footprint = Footprint { folders, files: parts, ..Footprint::default() };
        // A file that was come across twice is reported once.
        let mut reported = BTreeSet::new();
        let failures = search.failures.iter().filter(|it| reported.insert(it.subject()));
        let bad_tracks = tracks.values().filter_map(|track| track.as_ref().err());
        let warnings =
            failures.chain(bad_tracks).map(Error::to_string).chain(search.notes).collect();
        let prepared = AtomicUsize::new(0);
        Ok(Self { label, places, chosen, tracks, tracks_from, prepared, warnings, footprint })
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

    /// The name of one of its files, without the folders that lead to the game.
    pub(crate) fn short_name(&self, name: &str) -> String {
        let mut above = Path::new(&self.label).ancestors().skip(1);
        let short = above.find_map(|folder| Path::new(name).strip_prefix(folder).ok());
        short.unwrap_or(Path::new(name)).display().to_string()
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
        let tracks_from = base.map(|base| base.tracks_from.clone()).unwrap_or_default();
        Self { footprint, tracks, tracks_from, warnings, ..self }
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
        if let Some(blob) = self.chosen.get(dos_name(name).as_str()) {
            return Ok(Some(blob.clone()));
        }
        self.places.iter().find_map(|place| place.find(name).transpose()).transpose()
    }

    /// The path of every file, in lower case with backslashes, sorted.
    pub(crate) fn file_names(&self) -> Vec<String> {
        let in_places = self.places.iter().flat_map(Folder::file_names).map(|name| dos_name(&name));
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

    /// The name of the sheet, image or folder that gives the audio tracks.
    pub(crate) fn tracks_from(&self) -> &str {
        &self.tracks_from
    }

    /// Whether every track is known to be ready to start at once.
    pub(crate) fn is_prepared(&self) -> bool {
        self.prepared.load(Ordering::Relaxed) >= self.tracks.len()
    }

    /// Does a slice of that work. A track late in a zipped image lies seconds of inflating away.
    pub(crate) fn prepare_tracks(&self) {
        let ready = self.prepared.load(Ordering::Relaxed);
        let is_ready = |track: &&Result<CdTrack>| !track.as_ref().is_ok_and(CdTrack::prepare);
        let more = self.tracks.values().skip(ready).take_while(is_ready).count();
        self.prepared.fetch_max(ready + more, Ordering::Relaxed);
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
            .with_hint("put its image beside the installation, or add it with `--disc PATH`");
    }
    let folders = format!("this folder and {HOST_DEPTH} levels of folders below it");
    let folders = file_system::is_folder(Path::new(label)).then_some(folders);
    let looked = Vec::from_iter(folders.into_iter().chain(search.opened).take(8)).join(", ");
    let cause = format!("no game here: looked for DID.DAT or a disc image with it in {looked}");
    Error::missing(label, cause).with_hint(WHAT_TO_OPEN)
}
