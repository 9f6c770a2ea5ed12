//! Cue sheets and CloneCD's control files, which are known by their content.

use super::blob::Blob;
use super::spelling::extension;
use crate::formats::ccd;
use crate::formats::cue::CueSheet;
use crate::{Error, Result};

const MAX_SHEET_SIZE: u64 = 64 << 10;
pub(super) const SHEET_EXTENSIONS: [&str; 4] = ["cue", "ccd", "ins", "inst"];

/// Whether a file of this name can only be meant as a sheet.
pub(super) fn is_named_as_sheet(name: &str) -> bool {
    matches!(extension(name).as_str(), "cue" | "ccd")
}

pub(super) fn is_sheet(blob: &Blob) -> Result<bool> {
    let is_known = |bytes: Vec<u8>| CueSheet::recognise(&bytes) || ccd::recognise(&bytes);
    Ok(blob.len() <= MAX_SHEET_SIZE
        && starts_as_text(&blob.head(16)?)
        && is_known(blob.read_all()?))
}

/// An installation has hundreds of small files, which this spares from being read. UTF-16 has zeros.
fn starts_as_text(head: &[u8]) -> bool {
    head.iter().all(|&byte| !byte.is_ascii_control() || byte.is_ascii_whitespace() || byte == 0)
}

pub(super) fn read(blob: &Blob) -> Result<CueSheet> {
    if blob.len() > MAX_SHEET_SIZE {
        return Err(Error::limit(blob.name(), "it is past the limit of 64 KiB for a cue sheet"));
    }
    let (bytes, name) = (blob.read_all()?, blob.file_name());
    let sheet = if ccd::recognise(&bytes) {
        ccd::parse(&bytes, &format!("{}.img", name.rsplit_once('.').map_or(name, |it| it.0)))
    } else {
        CueSheet::parse(&bytes)
    };
    sheet.map_err(|cause| {
        Error::damaged(blob.name(), cause)
            .with_hint("correct the sheet, or open its image, which plays without CD audio")
    })
}
