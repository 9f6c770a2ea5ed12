//! Reading a loose file, however it is packed.

use crate::formats::battle_isle::tpwm;
use crate::formats::ra;
use crate::game::source::Folder;
use crate::{Error, Result};

/// A file in a folder, which may be on disk, in an archive or on a disc image.
#[derive(Clone)]
pub(super) struct LooseFile {
    pub(super) folder: Folder,
    pub(super) name: String,
}

impl LooseFile {
    /// Its path, for messages.
    pub(super) fn label(&self) -> String {
        match &self.folder {
            Folder::Host(path) if path.as_os_str() == "." => self.name.clone(),
            Folder::Host(path) => path.join(&self.name).display().to_string(),
            packed => format!("{}/{}", packed.label(), self.name),
        }
    }

    pub(super) fn lower_case_name(&self) -> String {
        self.name.to_lowercase()
    }

    /// That name with another extension.
    pub(super) fn named_with(&self, extension: &str) -> String {
        let name = self.lower_case_name();
        format!("{}.{extension}", name.rsplit_once('.').map_or(&*name, |(stem, _)| stem))
    }
}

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

pub(super) fn read(file: &LooseFile) -> Result<UnpackedFile> {
    let error = |cause: &dyn std::fmt::Display| Error::damaged(file.label(), cause);
    if is_too_large(file) {
        return Err(Error::limit(file.label(), "it is past the limit of 64 MiB a file"));
    }
    let stored = file.folder.open(&file.name)?.read_all()?;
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

pub(super) fn is_too_large(file: &LooseFile) -> bool {
    file.folder.open(&file.name).is_ok_and(|file| file.len() > ra::LARGEST_RESOURCE as u64)
}
