//! A browser's stand-in for `batch.rs`: the files of one run become a zip, named after their folder.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::Maker;
use crate::Result;
use crate::tools::output::{self, cannot_write};

pub(crate) struct Batch {
    folder: PathBuf,
    zip: Mutex<ZipWriter<Cursor<Vec<u8>>>>,
}

impl Batch {
    pub(crate) fn new(_: Maker, folder: &Path) -> Result<Self> {
        Ok(Self { folder: folder.into(), zip: ZipWriter::new(Cursor::default()).into() })
    }

    pub(crate) fn write(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let mut zip = self.zip.lock().unwrap_or_else(PoisonError::into_inner);
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        zip.start_file(name, options)
            .and_then(|()| Ok(zip.write_all(bytes)?))
            .map_err(|cause| cannot_write(&self.destination(name), cause))
    }

    pub(crate) fn place(&self, name: &str) -> Result<PathBuf> {
        Err(cannot_write(&self.destination(name), "films are written by the desktop program"))
    }

    pub(crate) fn destination(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub(crate) fn commit(self) -> Result<()> {
        let path = self.folder.with_added_extension("zip");
        let zip = self.zip.into_inner().unwrap_or_else(PoisonError::into_inner);
        output::write(&path, zip.finish().map_err(|cause| cannot_write(&path, cause))?.get_ref())
    }
}
