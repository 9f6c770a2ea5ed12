//! Reading what a user names: from the disk, or in a browser from the files that the page was handed.

pub(crate) use this_host::*;

#[cfg(not(target_family = "wasm"))]
mod this_host {
    use std::fs::File as InputFile;
    use std::io;
    use std::path::Path;

    pub(crate) fn open(path: &Path) -> io::Result<InputFile> {
        InputFile::open(path)
    }

    pub(crate) fn size(path: &Path) -> io::Result<u64> {
        Ok(path.metadata()?.len())
    }

    pub(crate) fn is_file(path: &Path) -> bool {
        path.is_file()
    }

    pub(crate) fn is_folder(path: &Path) -> bool {
        path.is_dir()
    }
}

#[cfg(target_family = "wasm")]
mod this_host {
    use std::io;
    use std::path::Path;

    pub(crate) use crate::game::source::is_folder;
    use crate::game::source::{Blob, BlobReader as InputFile};

    fn blob(path: &Path) -> io::Result<Blob> {
        Blob::open(path).map_err(|_| io::ErrorKind::NotFound.into())
    }

    pub(crate) fn open(path: &Path) -> io::Result<InputFile> {
        Ok(blob(path)?.reader())
    }

    pub(crate) fn size(path: &Path) -> io::Result<u64> {
        Ok(blob(path)?.len())
    }

    pub(crate) fn is_file(path: &Path) -> bool {
        blob(path).is_ok()
    }
}
