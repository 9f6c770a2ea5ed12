//! From what a user gives to the folders and the disc that hold the game.

mod discs;
mod nearby;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::disc::Disc;
use super::folder::{Folder, FolderListing, MAX_DEPTH, Visit};
use super::sheet_files::IMAGE_EXTENSIONS;
use super::sniff::{Candidate, has_index, mount_archive};
use super::solid::MAX_UNPACKED;
use super::spelling::{dos_name, extension};
use super::track::CdTrack;
use super::{ARCHIVE, Blob, file_system, unsupported};
use discs::Licence;

use crate::{Error, Result};

/// How far below a folder on disk a game is looked for. An archive is searched to any depth.
pub(super) const HOST_DEPTH: usize = 4;
/// How far below an installation its disc is looked for.
const DISC_DEPTH: usize = 2;
/// Naming one of these files means the folder around it.
const COMPANIONS: [&str; 6] =
    ["tfx.dat", "start.exe", "tfx.bat", "tfx.cfg", "disk1.dat", "install.exe"];

/// What has been found so far.
#[derive(Default)]
pub(super) struct GameSearch {
    /// The game's root folders, in the order in which files are looked for.
    pub(super) places: Vec<Folder>,
    /// An installation or a disc that was not named. It lends the fonts, drivers and settings.
    pub(super) lender: Option<Folder>,
    pub(super) archive: Option<Blob>,
    /// Whether a place has programs as loose files, and so needs no archive.
    pub(super) loose_programs: bool,
    pub(super) tracks: BTreeMap<u8, Result<CdTrack>>,
    /// The sheet, image or folder that gave the tracks.
    pub(super) tracks_from: String,
    /// Images and archives that were come across and could not be opened.
    pub(super) failures: Vec<Error>,
    /// Which files were taken, where that was not plain.
    pub(super) notes: Vec<String>,
    /// Why what was seen is no game, should none be found.
    pub(super) explanation: Option<Error>,
    /// The images and archives that were looked into.
    pub(super) opened: Vec<String>,
    /// The archives, images, sheets and tracks on disk that were taken in.
    pub(super) parts: Vec<PathBuf>,
    /// The folder that was named, or that holds the file that was.
    origin: Option<Folder>,
    has_disc: bool,
    candidates: usize,
}

impl GameSearch {
    pub(super) fn has_game(&self) -> bool {
        self.archive.is_some() || self.loose_programs
    }

    /// Takes in what the search of a second place found. A disc that the user names counts for more
    /// than one that was lying about.
    pub(super) fn merge(&mut self, second: Self) {
        self.places.extend(second.places);
        self.archive = self.archive.take().or(second.archive);
        self.loose_programs |= second.loose_programs;
        if !second.tracks.is_empty() {
            (self.tracks, self.tracks_from) = (second.tracks, second.tracks_from);
        }
        self.failures.extend(second.failures);
        self.notes.extend(second.notes);
        self.explanation = second.explanation;
        self.opened.extend(second.opened);
        self.parts.extend(second.parts);
    }

    pub(super) fn of(path: &Path) -> Result<Self> {
        if file_system::is_folder(path) {
            return Self::of_folder(Folder::Host(path.into()));
        }
        if file_system::is_absent(path) {
            return Err(Error::missing(path.display(), "no such file or folder")
                .with_hint(super::WHAT_TO_OPEN));
        }
        Self::of_file(Blob::open(path)?, Folder::around(path))
    }

    fn of_folder(folder: Folder) -> Result<Self> {
        folder.list()?;
        let mut search = Self::default();
        search.add_folder(&folder, HOST_DEPTH, 0);
        Ok(Self { origin: Some(folder), ..search })
    }

    /// A file that the user named is judged by its content first.
    fn of_file(blob: Blob, folder: Folder) -> Result<Self> {
        let (name, mut search) = (&blob.file_name().to_owned(), Self::default());
        let (candidate, kind) = (Candidate::of(&blob)?, extension(name));
        if candidate == Some(Candidate::Archive) {
            search.add_archive(&blob, 0)?;
        } else if let Some(candidate @ (Candidate::Sheet | Candidate::Chd)) = candidate {
            search.add_disc(candidate.disc(&blob, &folder)?);
        } else if COMPANIONS.contains(&dos_name(name).as_str()) || kind == "par" {
            return Self::of_folder(folder);
        } else if dos_name(name) == ARCHIVE {
            search.archive = Some(blob);
            search.places.push(folder.clone());
            let is_installed = folder.find("tfx.dat")?.is_some();
            let licence = if is_installed { Licence::Named } else { Licence::Beside };
            search.add_discs(&folder.walk(1), 0, licence);
        } else if let Some(disc) = search.disc_with_track(&blob, &folder, candidate.is_some())? {
            search.add_disc(disc);
        } else if candidate.is_some() {
            search.add_disc(Disc::from_image(&blob)?);
        } else if let Some(explanation) =
            unsupported::explain_file(blob.name(), name, &blob.head(16)?, blob.len())
        {
            return Err(explanation);
        } else if kind == "zip" || kind == "7z" {
            search.add_archive(&blob, 0)?;
        } else if kind == "dat" || has_index(&blob) && !IMAGE_EXTENSIONS.contains(&kind.as_str()) {
            // An archive under another name may well lie among unrelated files.
            search.archive = Some(blob);
            search.places.extend(folder.find("tfx.dat")?.map(|_| folder.clone()));
            return Ok(search);
        } else if IMAGE_EXTENSIONS.contains(&kind.as_str()) {
            search.add_disc(Disc::from_image(&blob)?);
        } else {
            let cause = "no game here: this is not a DID.DAT archive, a disc image, a cue sheet, \
                         a zip or a 7z";
            return Err(Error::unsupported(blob.name(), cause).with_hint(super::WHAT_TO_OPEN));
        }
        Ok(Self { origin: Some(folder), ..search })
    }

    fn add_archive(&mut self, blob: &Blob, nesting: usize) -> Result<()> {
        self.opened.push(blob.name().into());
        self.parts.extend(blob.path());
        self.add_folder(&mount_archive(blob, MAX_UNPACKED)?, MAX_DEPTH, nesting + 1);
        Ok(())
    }

    fn add_folder(&mut self, top: &Folder, depth: usize, nesting: usize) {
        let is_root =
            top.list().is_ok_and(|listing| listing.has_file(ARCHIVE) || has_programs(&listing));
        let visits = top.walk(if is_root { depth.min(DISC_DEPTH) } else { depth });
        let roots = &visits[..if is_root { visits.len().min(1) } else { visits.len() }];
        game_folders(roots).for_each(|visit| self.add_place(&visit.folder, &visit.listing));
        self.add_discs(&visits, nesting, Licence::Named);
        for visit in &visits {
            self.explain(&visit.folder, &visit.listing);
        }
    }

    fn add_place(&mut self, folder: &Folder, listing: &FolderListing) {
        self.places.push(folder.clone());
        self.loose_programs |= has_programs(listing);
        if self.archive.is_none() {
            self.archive = self.note_failure(folder.find(ARCHIVE)).flatten();
        }
    }

    fn add_disc(&mut self, disc: Disc) {
        if let Some(folder) = &disc.files
            && let Ok(listing) = folder.list()
        {
            self.add_place(folder, &listing);
            self.explain(folder, &listing);
            self.has_disc = true;
        }
        self.add_tracks(disc);
    }

    fn add_tracks(&mut self, disc: Disc) {
        self.opened.push(disc.name.clone());
        self.parts.extend(disc.parts.iter().filter_map(Blob::path));
        self.notes.extend(disc.notes);
        (self.tracks, self.tracks_from) = (disc.tracks, disc.name);
    }

    fn explain(&mut self, folder: &Folder, listing: &FolderListing) {
        let is_explicable = |archive| !has_index(archive) && listing.has_file(ARCHIVE);
        if self.explanation.is_none() && self.archive.as_ref().is_none_or(is_explicable) {
            self.explanation = unsupported::explain_folder(&folder.label(), listing);
        }
    }

    fn note_failure<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|failure| self.failures.push(failure)).ok()
    }
}

/// The first of `visits` that has the game, and if that lacks the archive, the first that has it.
/// An installation comes before a copied disc, since it has the user's settings.
fn game_folders(visits: &[Visit]) -> impl Iterator<Item = &Visit> {
    let first_with =
        |test: fn(&FolderListing) -> bool| visits.iter().find(|visit| test(&visit.listing));
    let with_archive = first_with(|it| it.has_file(ARCHIVE));
    let first = first_with(is_installation)
        .or(with_archive)
        .or_else(|| first_with(has_programs))
        .or_else(|| first_with(|it| it.has_file("disk1.dat")));
    let lacks_archive = first.is_some_and(|visit| !visit.listing.has_file(ARCHIVE));
    first.into_iter().chain(with_archive.filter(|_| lacks_archive))
}

/// Whether a folder or a disc has a file that is this game's. The studio's others have a `DID.DAT` too.
fn bears_our_mark(place: &Folder) -> bool {
    ["tfx.dat", "tfx.bat", "disk1.dat"].into_iter().any(|it| matches!(place.find(it), Ok(Some(_))))
}

fn is_installation(listing: &FolderListing) -> bool {
    !listing.has_file("disk1.dat") && (listing.has_file("tfx.dat") || listing.has_file(ARCHIVE))
}

fn has_programs(listing: &FolderListing) -> bool {
    listing.files.iter().any(|name| extension(name) == "par")
}
