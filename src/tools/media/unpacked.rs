//! Reading a loose file, however it is packed.

use std::path::Path;

use crate::formats::battle_isle::tpwm;
use crate::formats::ra;
use crate::tools::input;
use crate::{Error, Result};

/// A file's bytes, unpacked once.
pub(super) struct UnpackedFile {
    pub(super) bytes: Vec<u8>,
    pub(super) packing: Option<Packing>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Packing {
    Tpwm,
    Ra,
}

pub(super) fn read(path: &Path) -> Result<UnpackedFile> {
    let error = |cause: &dyn std::fmt::Display| Error::damaged(path.display(), cause);
    if is_too_large(path) {
        return Err(Error::limit(path.display(), "it is past the limit of 64 MiB a file"));
    }
    let stored = input::read(path).map_err(|cause| Error::io(path.display(), cause))?;
    Ok(if tpwm::is_packed(&stored) {
        UnpackedFile {
            bytes: tpwm::unpack(&stored).map_err(|cause| error(&cause))?,
            packing: Some(Packing::Tpwm),
        }
    } else if ra::is_packed(&stored) {
        UnpackedFile {
            bytes: ra::unpack(&stored).map_err(|cause| error(&cause))?,
            packing: Some(Packing::Ra),
        }
    } else {
        UnpackedFile { bytes: stored, packing: None }
    })
}

pub(super) fn is_too_large(path: &Path) -> bool {
    input::size(path).is_ok_and(|size| size > ra::LARGEST_RESOURCE as u64)
}
