//! Finds a game's files in whatever form the user has them.

mod blob;
mod folder;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub(crate) use blob::Blob;
use folder::{Folder, extension};

use crate::{Error, Result};

/// An audio track of the game's disc.
#[derive(Clone, Debug)]
pub(crate) struct CdTrack {
    pub(crate) blob: Blob,
    /// Whether the blob is bare CD audio. Otherwise it is WAV, FLAC, Ogg or MP3.
    pub(crate) raw: bool,
    /// Where the track starts, in 44.1 kHz sample frames from the start of the blob.
    pub(crate) first_frame: u64,
    /// Where it ends, unless it runs to the end of the blob.
    pub(crate) end_frame: Option<u64>,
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
}

impl Source {
    /// Opens the game at `path`, with `disc` as a second place for files and CD audio.
    pub(crate) fn open(path: &Path, disc: Option<&Path>) -> Result<Self> {
        let mut source = Self { label: path.display().to_string(), ..Self::default() };
        for path in [path].into_iter().chain(disc) {
            if path.is_dir() {
                source.places.push(Folder::Host(path.into()));
            } else {
                source.chosen.entry("did.dat").or_insert(Blob::open(path)?);
                source.places.push(Folder::around(path));
            }
        }
        if source.file("DID.DAT")?.is_none()
            && !source.places[0].list()?.files.iter().any(|f| extension(f) == "par")
        {
            return Err(Error::in_file(
                &source.label,
                "no game here: looked for DID.DAT and .PAR files in this folder",
            )
            .with_hint("name the folder that holds DID.DAT, or try `retrace play demo`"));
        }
        Ok(source)
    }

    /// A game folder held in memory.
    pub(crate) fn from_files(label: &str, files: BTreeMap<String, Vec<u8>>) -> Self {
        let blobs = files.into_iter().map(|(name, bytes)| {
            let blob = Blob::from_bytes(&format!("{label}/{name}"), bytes);
            (name, blob)
        });
        Self { label: label.into(), places: vec![Folder::packed(label, blobs)], ..Self::default() }
    }

    /// What the user called the game.
    pub(crate) fn label(&self) -> &str {
        &self.label
    }

    /// The folders on disk that hold the game, which must never be written to.
    pub(crate) fn folders(&self) -> Vec<PathBuf> {
        let on_disk = |place: &Folder| match place {
            Folder::Host(path) => Some(path.clone()),
            Folder::Packed(_) => None,
        };
        self.places.iter().filter_map(on_disk).collect()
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
}
