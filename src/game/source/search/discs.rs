//! Picking the game's disc out of the files of some folders.

use super::{GameSearch, bears_our_mark};
use crate::Result;
use crate::game::source::disc::Disc;
use crate::game::source::folder::{Folder, MAX_DEPTH, Visit};
use crate::game::source::sheet::{is_named_as_sheet, is_sheet};
use crate::game::source::sniff::{Candidate, MAX_CANDIDATES, candidates, mount_archive};
use crate::game::source::solid::MAX_UNPACKED;
use crate::game::source::spelling::{extension, is_likely, title};
use crate::game::source::track::{AUDIO_EXTENSIONS, RAW_EXTENSIONS};
use crate::game::source::{ARCHIVE, Blob};

const MAX_NESTED_ARCHIVES: usize = 4;
/// What an archive may take to unpack, if nothing suggests that it holds the disc.
const MAX_UNPACKED_ON_CHANCE: u64 = 16 << 20;

/// Why some folders are searched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Licence {
    /// They are what the user named, or are inside it.
    Named,
    /// They lie near it, among things that have nothing to do with the game.
    Beside,
}

impl GameSearch {
    /// Adds the first disc that has the archive, and if that has no audio, the first that has.
    pub(super) fn add_discs(&mut self, visits: &[Visit], nesting: usize, licence: Licence) {
        let (mut audio_only, mut put_off) = (None, Vec::new());
        let mut queue = candidates(visits).into_iter();
        // An image of an unknown name waits, since the next file may be its sheet.
        while let Some((by_name, visit, name)) = queue.next().or_else(|| put_off.pop()) {
            self.candidates += 1;
            if self.candidates > MAX_CANDIDATES || self.has_disc && !self.tracks.is_empty() {
                break;
            }
            let is_meant = licence == Licence::Named || is_likely(name) || visit.is_likely();
            if !is_meant && by_name == Candidate::Unknown && extension(name) != "dat" {
                continue;
            }
            let known = self.failures.len();
            let kind = visit.folder.open(name).and_then(|it| Ok((Candidate::of(&it)?, it)));
            match kind {
                Ok((_, blob)) if self.opened.iter().any(|it| it == blob.name()) => {}
                Ok((Some(Candidate::Image), _)) if by_name == Candidate::Unknown => {
                    put_off.push((Candidate::Image, visit, name));
                }
                Ok((Some(Candidate::Archive), _))
                    if by_name == Candidate::Unknown && !is_likely(name) => {}
                Ok((Some(Candidate::Image), _)) if self.has_disc => {}
                Ok((Some(Candidate::Archive), blob)) => {
                    self.look_into(&blob, nesting, licence, is_meant);
                }
                Ok((Some(kind), blob)) => {
                    if let Some(disc) = self.note_failure(kind.disc(&blob, &visit.folder)) {
                        match &disc.files {
                            Some(_) => self.consider(disc, licence),
                            None if is_meant => audio_only = audio_only.or(Some(disc)),
                            None => {}
                        }
                    }
                }
                Ok((None, blob)) if by_name == Candidate::Archive => {
                    self.look_into(&blob, nesting, licence, is_meant);
                }
                Err(error) if by_name != Candidate::Unknown => self.failures.push(error),
                Ok((None, _)) | Err(_) => {}
            }
            if !is_meant {
                self.failures.truncate(known);
            }
        }
        if self.tracks.is_empty()
            && let Some(disc) =
                audio_only.or_else(|| numbered_tracks(visits, licence, self.places.is_empty()))
        {
            self.add_tracks(disc);
        }
    }

    fn look_into(&mut self, blob: &Blob, nesting: usize, licence: Licence, is_meant: bool) {
        if nesting >= MAX_NESTED_ARCHIVES {
            return;
        }
        if self.archive.is_none() && licence == Licence::Named {
            let added = self.add_archive(blob, nesting);
            self.note_failure(added);
            return;
        }
        // The game is found, so only a name can make this worth a wait or a warning.
        let is_promising = is_meant && is_likely(blob.file_name());
        let limit = if is_promising { MAX_UNPACKED } else { MAX_UNPACKED_ON_CHANCE };
        let found = |search: &Self| (search.has_disc, search.tracks.len());
        let (before, known) = (found(self), self.failures.len());
        if let Some(folder) = self.note_failure(mount_archive(blob, limit)) {
            let licence = if is_promising { licence } else { Licence::Beside };
            self.add_discs(&folder.walk(MAX_DEPTH), nesting + 1, licence);
        }
        if found(self) != before {
            self.parts.extend(blob.path());
        } else if !is_promising {
            self.failures.truncate(known);
        }
    }

    /// Takes what the copy lacks from a disc, if it is the game's.
    fn consider(&mut self, disc: Disc, licence: Licence) {
        let file = |name| disc.files.as_ref()?.find(name).ok().flatten();
        let Some(archive) = file(ARCHIVE) else {
            return self.opened.extend((licence == Licence::Named).then_some(disc.name));
        };
        let is_ours = disc.files.iter().any(bears_our_mark)
            || self.archive.as_ref().is_none_or(|own| own.len() == archive.len());
        if self.has_disc && disc.tracks.is_empty() || licence == Licence::Beside && !is_ours {
            return;
        }
        if self.has_disc || licence == Licence::Beside && self.has_game() {
            (self.lender, self.has_disc) = (self.lender.take().or(disc.files.clone()), true);
            if self.tracks.is_empty() {
                self.add_tracks(disc);
            } else {
                self.parts.extend(disc.parts.iter().filter_map(Blob::path));
            }
        } else {
            self.add_disc(disc);
        }
    }

    /// The whole disc, if a sheet near `file` has it as a track.
    pub(super) fn disc_with_track(
        &mut self,
        file: &Blob,
        folder: &Folder,
        is_image: bool,
    ) -> Result<Option<Disc>> {
        let (name, kind) = (file.file_name(), extension(file.name()));
        let mut visits = folder.walk(0);
        if is_image || AUDIO_EXTENSIONS.iter().chain(&RAW_EXTENSIONS).any(|it| *it == kind) {
            visits.extend(folder.walk(1).into_iter().skip(1).chain(folder.surroundings()));
        }
        let mut failures = Vec::new();
        let sheets = visits.iter().enumerate().flat_map(|(at, visit)| {
            let may_be_sheet = move |kind| {
                kind == Candidate::Sheet || at == 0 && is_image && kind == Candidate::Unknown
            };
            let files = candidates(std::slice::from_ref(visit)).into_iter();
            files.filter(move |it| may_be_sheet(it.0)).map(move |it| (at == 0, &visit.folder, it.2))
        });
        let mut sheets: Vec<_> = sheets.collect();
        sheets.sort_by_key(|&(is_here, _, sheet)| (!is_here, title(sheet) != title(name)));
        for (is_here, folder, sheet) in sheets.into_iter().take(MAX_CANDIDATES) {
            let is_namesake = is_here && title(sheet) == title(name);
            let disc = folder.open(sheet).and_then(|it| {
                if is_named_as_sheet(sheet) || is_sheet(&it)? {
                    return Disc::with_track(&it, folder, file, is_namesake);
                }
                Ok(None)
            });
            match disc {
                Ok(Some(disc)) => return Ok(Some(disc)),
                Err(error) if error.may_pass() => return Err(error),
                Err(error) if is_here && is_named_as_sheet(sheet) => failures.push(error),
                _ => {}
            }
        }
        if is_image {
            let remedy = format!("{name} plays without CD audio");
            self.failures.extend(failures.into_iter().map(|error| error.with_remedy(&remedy)));
        }
        Ok(None)
    }
}

/// The first folder of numbered tracks. Unless it is all that was named, it could be anybody's
/// album or an export of ours, so the folder's name or the tracks' own must speak for it.
fn numbered_tracks(visits: &[Visit], licence: Licence, is_all: bool) -> Option<Disc> {
    let is_meant = |(visit, disc): &(&Visit, Disc)| {
        let words =
            |part: &Blob| title(part.file_name()).replace(|it: char| !it.is_alphabetic(), "");
        let all = |test: fn(&str) -> bool| disc.parts.iter().all(|part| test(&words(part)));
        let are_tracks = all(|it| it == "track" || it.contains("tfx") && it.contains("track"));
        let is_vouched_for = match (licence, visit.is_likely()) {
            (Licence::Named, is_likely) => is_likely || are_tracks || is_all && visit.depth() < 2,
            (Licence::Beside, true) => are_tracks || all(|it| it.is_empty() || it.contains("tfx")),
            (Licence::Beside, false) => are_tracks && visit.depth() == 0,
        };
        // The tracks of a sheet go with its disc, which was not the game's.
        is_vouched_for && !visit.listing.files.iter().any(|name| is_named_as_sheet(name))
    };
    let mut discs = visits.iter().filter_map(|visit| Some((visit, Disc::from_numbered(visit)?)));
    discs.find(is_meant).map(|(_, disc)| disc)
}
