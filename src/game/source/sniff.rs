//! Telling what a file is, from its name and as little of its content as will do.

use super::Blob;
use super::disc::{Disc, MAX_SHEET_SIZE};
use super::folder::{Folder, Visit, extension};
use crate::Result;
use crate::formats::cue::CueSheet;
use crate::formats::iso::SectorLayout;

/// The most files that one search opens to see what they are.
pub(super) const MAX_CANDIDATES: usize = 500;
const SHEET_EXTENSIONS: [&str; 3] = ["cue", "ins", "inst"];
pub(super) const IMAGE_EXTENSIONS: [&str; 5] = ["iso", "bin", "img", "gog", "mdf"];

/// What a file in a folder may be, in the order of trying.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Candidate {
    Sheet,
    SheetByContent,
    Image,
    Zip,
}

impl Candidate {
    pub(super) fn open(self, blob: &Blob, name: &str, folder: &Folder) -> Result<Option<Disc>> {
        let kind = extension(name);
        match self {
            Self::Sheet if kind == "cue" || is_sheet(blob)? => {
                Disc::from_sheet(blob, folder).map(Some)
            }
            Self::SheetByContent if is_sheet(blob).unwrap_or(false) => {
                Disc::from_sheet(blob, folder).map(Some)
            }
            // Other `.bin` files are common, so one is a damaged image only if it cannot be read at
            // all.
            Self::Image
                if kind == "iso"
                    || is_image(blob)
                    || blob.read_at(0, blob.len().min(1) as usize).is_err() =>
            {
                Disc::from_image(blob).map(Some)
            }
            _ => Ok(None),
        }
    }
}

/// The files that may hold a disc. Files of any name are looked at only if `thorough`.
pub(super) fn candidates(visits: &[Visit], thorough: bool) -> Vec<(Candidate, &Folder, &String)> {
    let files = visits
        .iter()
        .flat_map(|visit| visit.listing.files.iter().map(|name| (&visit.folder, name)));
    let mut found = Vec::new();
    let mut others = 0..MAX_CANDIDATES / 2;
    for (folder, name) in files.filter(|(_, name)| !name.starts_with('.')) {
        let candidate = match extension(name).as_str() {
            kind if SHEET_EXTENSIONS.contains(&kind) => Candidate::Sheet,
            kind if IMAGE_EXTENSIONS.contains(&kind) => Candidate::Image,
            "zip" if thorough => Candidate::Zip,
            _ if thorough && others.next().is_some() => Candidate::SheetByContent,
            _ => continue,
        };
        found.push((candidate, folder, name));
    }
    found.sort_by_key(|&(candidate, ..)| candidate);
    found
}

pub(super) fn is_sheet(blob: &Blob) -> Result<bool> {
    Ok(blob.len() <= MAX_SHEET_SIZE && CueSheet::recognise(&blob.read_all()?))
}

pub(super) fn is_image(blob: &Blob) -> bool {
    matches!(SectorLayout::detect(blob.reader()), Ok(Some(_)))
}

/// Whether the file starts with an offset at which an archive's index could lie.
pub(super) fn has_index(blob: &Blob) -> bool {
    let offset =
        blob.read_at(0, 4).ok().and_then(|bytes| bytes.try_into().ok()).map(u32::from_le_bytes);
    offset.is_some_and(|offset| offset >= 4 && u64::from(offset) + 8 <= blob.len())
}
