//! From the path that a user gives to the folders and the disc that hold the game.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::disc::{CdTrack, Disc};
use super::folder::{Folder, FolderListing, MAX_DEPTH, Visit, dos_name, extension, stem};
use super::sniff::{
    Candidate, IMAGE_EXTENSIONS, MAX_CANDIDATES, candidates, has_index, is_image, is_sheet,
};
use super::{ARCHIVE, Blob, file_system, unsupported, zipped};

use crate::{Error, Result};

/// How far below a folder on disk a game is looked for. A zip is searched to any depth.
pub(super) const HOST_DEPTH: usize = 4;
const MAX_NESTED_ZIPS: usize = 4;
/// Naming one of these files means the folder around it.
const COMPANIONS: [&str; 6] =
    ["tfx.dat", "start.exe", "tfx.bat", "tfx.cfg", "disk1.dat", "install.exe"];

/// What has been found so far.
#[derive(Default)]
pub(super) struct GameSearch {
    /// The game's root folders, in the order in which files are looked for.
    pub(super) places: Vec<Folder>,
    pub(super) archive: Option<Blob>,
    /// Whether a place has programs as loose files, and so needs no archive.
    pub(super) loose_programs: bool,
    pub(super) tracks: BTreeMap<u8, Result<CdTrack>>,
    /// Images and zips that were come across and could not be opened.
    pub(super) failures: Vec<Error>,
    /// Why what was seen is no game, should none be found.
    pub(super) explanation: Option<Error>,
    /// The images and zips that were looked into.
    pub(super) opened: Vec<String>,
    /// The zips, images, cue sheets and tracks on disk that were taken in.
    pub(super) parts: Vec<PathBuf>,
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
            self.tracks = second.tracks;
        }
        self.failures.extend(second.failures);
        self.explanation = second.explanation;
        self.opened.extend(second.opened);
        self.parts.extend(second.parts);
    }

    pub(super) fn of(path: &Path) -> Result<Self> {
        let mut search = Self::default();
        if file_system::is_folder(path) {
            let folder = Folder::Host(path.into());
            folder.list()?;
            search.add_host_folder(&folder);
            return Ok(search);
        }
        if file_system::is_absent(path) {
            return Err(Error::missing(path.display(), "no such file or folder")
                .with_hint(super::WHAT_TO_OPEN));
        }
        let (folder, name) =
            (Folder::around(path), path.file_name().unwrap_or_default().to_string_lossy());
        search.add_file(Blob::open(path)?, &name, &folder)?;
        Ok(search)
    }

    /// A file that the user named is judged by its content first.
    fn add_file(&mut self, blob: Blob, name: &str, folder: &Folder) -> Result<()> {
        let start = blob.read_at(0, blob.len().min(16) as usize)?;
        let kind = extension(name);
        if start.starts_with(b"PK\x03\x04") {
            self.add_zip(&blob, 0)?;
        } else if is_sheet(&blob)? || kind == "cue" {
            self.add_disc(Disc::from_sheet(&blob, folder)?, &blob);
        } else if COMPANIONS.contains(&dos_name(name).as_str()) || kind == "par" {
            self.add_host_folder(folder);
        } else if dos_name(name) == ARCHIVE {
            self.archive.get_or_insert(blob);
            self.places.push(folder.clone());
            self.add_images(&folder.walk(1), MAX_NESTED_ZIPS);
        } else if let Some(disc) = self.disc_with_track(&blob, name, folder)? {
            self.add_disc(disc, &blob);
        } else if is_image(&blob) {
            self.add_disc(Disc::from_image(&blob)?, &blob);
        } else if let Some(explanation) =
            unsupported::explain_file(blob.name(), name, &start, blob.len())
        {
            return Err(explanation);
        } else if kind == "zip" {
            self.add_zip(&blob, 0)?;
        } else if kind == "dat" || has_index(&blob) && !IMAGE_EXTENSIONS.contains(&kind.as_str()) {
            // An archive under another name may well lie among unrelated files.
            self.archive.get_or_insert(blob);
            self.places.extend(folder.find("tfx.dat")?.map(|_| folder.clone()));
        } else if IMAGE_EXTENSIONS.contains(&kind.as_str()) {
            self.add_disc(Disc::from_image(&blob)?, &blob);
        } else {
            let cause =
                "no game here: this is not a DID.DAT archive, a disc image, a cue sheet or a zip";
            return Err(Error::unsupported(blob.name(), cause).with_hint(super::WHAT_TO_OPEN));
        }
        Ok(())
    }

    /// The whole disc, if a cue sheet beside `file` has it as a track.
    fn disc_with_track(
        &mut self,
        file: &Blob,
        name: &str,
        folder: &Folder,
    ) -> Result<Option<Disc>> {
        let visits = folder.walk(0);
        let sheets = candidates(&visits, false).into_iter().filter(|it| it.0 == Candidate::Sheet);
        let mut failures = Vec::new();
        for (_, _, sheet) in sheets {
            let is_namesake = stem(sheet) == stem(name);
            match folder.open(sheet).and_then(|it| Disc::with_track(&it, folder, file, is_namesake))
            {
                Ok(Some(disc)) => return Ok(Some(disc)),
                Err(error) if error.may_pass() => return Err(error),
                Err(error) if extension(sheet) == "cue" => failures.push(error),
                _ => {}
            }
        }
        if is_image(file) {
            let remedy =
                |error: Error| error.with_remedy(format_args!("{name} plays without CD audio"));
            self.failures.extend(failures.into_iter().map(remedy));
        }
        Ok(None)
    }

    fn add_host_folder(&mut self, folder: &Folder) {
        self.add_folder(folder, HOST_DEPTH, 0);
        // An emulator package keeps the image in `cd`, beside the installed folder.
        if !self.has_game()
            && !self.places.is_empty()
            && let Folder::Host(path) = folder
            && let Some(path) = file_system::resolve(path)
            && let Ok(beside) = Folder::around(&path).subfolders("cd")
        {
            beside.iter().for_each(|folder| self.add_folder(folder, 0, 0));
        }
    }

    fn add_zip(&mut self, blob: &Blob, nesting: usize) -> Result<()> {
        self.opened.push(blob.name().into());
        self.parts.extend(blob.path());
        self.add_folder(&zipped::mount(blob)?, MAX_DEPTH, nesting + 1);
        Ok(())
    }

    fn add_folder(&mut self, top: &Folder, depth: usize, nesting: usize) {
        let is_root =
            top.list().is_ok_and(|listing| listing.has_file(ARCHIVE) || has_programs(&listing));
        let visits = top.walk(if is_root { depth.min(1) } else { depth });
        let roots = &visits[..if is_root { visits.len().min(1) } else { visits.len() }];
        game_folders(roots).for_each(|visit| self.add_place(&visit.folder, &visit.listing));
        self.add_images(&visits, nesting);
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

    fn add_disc(&mut self, disc: Disc, image: &Blob) {
        self.opened.push(image.name().into());
        if let Some(folder) = &disc.files
            && let Ok(listing) = folder.list()
        {
            self.add_place(folder, &listing);
            self.explain(folder, &listing);
        }
        self.tracks = disc.tracks;
        self.parts.extend(disc.parts);
    }

    /// Adds the first image that has the archive. Cue sheets come first, as only they give audio.
    fn add_images(&mut self, visits: &[Visit], nesting: usize) {
        let mut audio_only = None;
        for (candidate, folder, name) in candidates(visits, !self.has_game()) {
            self.candidates += 1;
            if self.candidates > MAX_CANDIDATES {
                break;
            }
            let blob = match folder.open(name) {
                blob if extension(name) == "cue" => self.note_failure(blob),
                blob => blob.ok(),
            };
            let Some(blob) = blob else { continue };
            let disc = match candidate {
                Candidate::Zip if nesting < MAX_NESTED_ZIPS && self.archive.is_none() => {
                    let added = self.add_zip(&blob, nesting);
                    self.note_failure(added);
                    continue;
                }
                _ => self.note_failure(candidate.open(&blob, name, folder)).flatten(),
            };
            let Some(disc) = disc else { continue };
            match disc.files.as_ref().map(Folder::list) {
                Some(Ok(listing)) if listing.has_file(ARCHIVE) => {
                    return self.add_disc(disc, &blob);
                }
                Some(_) => self.opened.push(blob.name().into()),
                None => audio_only = audio_only.or(Some(disc)),
            }
        }
        if let Some(disc) = audio_only.filter(|_| self.tracks.is_empty()) {
            self.tracks = disc.tracks;
            self.parts.extend(disc.parts);
        }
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

fn is_installation(listing: &FolderListing) -> bool {
    !listing.has_file("disk1.dat") && (listing.has_file("tfx.dat") || listing.has_file(ARCHIVE))
}

fn has_programs(listing: &FolderListing) -> bool {
    listing.files.iter().any(|name| extension(name) == "par")
}
