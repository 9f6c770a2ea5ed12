//! Telling what a file is, from its name and as little of its content as will do.

use super::blob::Blob;
use super::disc::Disc;
use super::folder::{Folder, Visit};
use super::sheet::{SHEET_EXTENSIONS, is_named_as_sheet, is_sheet};
use super::sheet_files::IMAGE_EXTENSIONS;
use super::spelling::extension;
use super::track::AUDIO_EXTENSIONS;
use super::{chd, sectors, seven_zip, zipped};
use crate::Result;
use crate::formats::ecm;

/// The most files that one search opens to see what they are.
pub(super) const MAX_CANDIDATES: usize = 500;
/// These are the game's own, or plainly something else.
const NO_DISC: [&str; 18] = [
    "exe", "com", "bat", "cfg", "par", "lbm", "256", "col", "adl", "rld", "scc", "mis", "png",
    "jpg", "pdf", "mp4", "mkv", "avi",
];

/// What a file may be, in the order of trying. Those that have audio come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Candidate {
    Sheet,
    Chd,
    /// Only its content can tell.
    Unknown,
    Image,
    Archive,
}

impl Candidate {
    fn by_name(name: &str) -> Option<Self> {
        match extension(name).as_str() {
            _ if name.starts_with('.') => None,
            kind if SHEET_EXTENSIONS.contains(&kind) => Some(Self::Sheet),
            kind if IMAGE_EXTENSIONS.contains(&kind) => Some(Self::Image),
            kind if NO_DISC.contains(&kind) || AUDIO_EXTENSIONS.contains(&kind) => None,
            "chd" => Some(Self::Chd),
            "zip" | "7z" => Some(Self::Archive),
            _ => Some(Self::Unknown),
        }
    }

    /// What a file is by its content, or else is meant as by a name that leaves no doubt.
    pub(super) fn of(blob: &Blob) -> Result<Option<Self>> {
        let (head, kind) = (blob.head(8)?, extension(blob.name()));
        Ok(if head.starts_with(zipped::SIGNATURE) || head.starts_with(seven_zip::SIGNATURE) {
            Some(Self::Archive)
        } else if head == chd::SIGNATURE {
            Some(Self::Chd)
        } else if is_sheet(blob)? {
            Some(Self::Sheet)
        } else if head.starts_with(ecm::SIGNATURE) || sectors::layout_of(blob).is_some() {
            Some(Self::Image)
        } else if is_named_as_sheet(blob.name()) {
            Some(Self::Sheet)
        } else if matches!(kind.as_str(), "iso" | "chd" | "ecm") {
            Some(Self::Image)
        } else {
            None
        })
    }

    /// Opens what is not an archive.
    pub(super) fn disc(self, blob: &Blob, folder: &Folder) -> Result<Disc> {
        if self == Self::Sheet { Disc::from_sheet(blob, folder) } else { Disc::from_image(blob) }
    }
}

/// A zip or a 7z archive as a folder, unless that would take more memory than `limit`.
pub(super) fn mount_archive(blob: &Blob, limit: u64) -> Result<Folder> {
    if blob.head(8)?.starts_with(seven_zip::SIGNATURE) {
        seven_zip::mount(blob, limit)
    } else {
        zipped::mount(blob, limit)
    }
}

/// The files that may hold a disc, going by their names.
pub(super) fn candidates(visits: &[Visit]) -> Vec<(Candidate, &Visit, &String)> {
    let files =
        visits.iter().flat_map(|visit| visit.listing.files.iter().map(move |name| (visit, name)));
    let mut found: Vec<_> =
        files.filter_map(|(visit, name)| Some((Candidate::by_name(name)?, visit, name))).collect();
    let mut unknown = 0..MAX_CANDIDATES / 2;
    found.retain(|it| it.0 != Candidate::Unknown || unknown.next().is_some());
    found.sort_by_key(|&(candidate, ..)| candidate);
    found
}

/// Whether the file starts with an offset at which an archive's index could lie.
pub(super) fn has_index(blob: &Blob) -> bool {
    let offset =
        blob.read_at(0, 4).ok().and_then(|bytes| bytes.try_into().ok()).map(u32::from_le_bytes);
    offset.is_some_and(|offset| offset >= 4 && u64::from(offset) + 8 <= blob.len())
}
