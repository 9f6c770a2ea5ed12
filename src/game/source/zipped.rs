//! A zip as a folder. Nothing is unpacked to disk, and a member is not touched until it is read.

use std::io::{self, BufReader, Read};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use zip::result::{ZipError, ZipResult};
use zip::{CompressionMethod, ZipArchive};

use super::blob::{Blob, BlobReader, MAX_READ, Store};
use super::folder::Folder;
use super::inflate::{ChunkCache, Inflated};
use crate::error::may_pass;
use crate::{Error, Result};

pub(super) fn mount(blob: &Blob) -> Result<Folder> {
    let members = members(blob).map_err(system_error).map_err(|cause| {
        if may_pass(&cause) {
            return Error::io(blob.name(), cause);
        }
        Error::damaged(blob.name(), format_args!("the zip is damaged or cut short ({cause})"))
            .with_hint("copy the zip again, or unpack it with another program and open the folder")
    })?;
    Ok(Folder::packed(blob.name(), members))
}

fn members(blob: &Blob) -> ZipResult<Vec<(String, Blob)>> {
    let archive = ZipArchive::new(BufReader::new(blob.reader()))?;
    let listing = archive.metadata();
    let zip = Arc::new(Zip {
        blob: blob.clone(),
        archive: Mutex::new(archive),
        cache: ChunkCache::default(),
    });
    let mut members = Vec::new();
    for index in 0..listing.len() {
        let entry = listing.entry(index)?;
        if let (true, Ok(path)) = (entry.is_file(), entry.name()) {
            let member = Member { zip: zip.clone(), index, content: OnceLock::new() };
            members.push((
                path.to_string(),
                Blob::new(&format!("{}/{path}", blob.name()), entry.size(), member),
            ));
        }
    }
    Ok(members)
}

struct Zip {
    blob: Blob,
    archive: Mutex<ZipArchive<BufReader<BlobReader>>>,
    cache: ChunkCache,
}

impl Zip {
    fn content(&self, index: usize) -> io::Result<Blob> {
        const NAME: &str = "the zip's member";
        let mut archive = self.archive.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = archive.by_index_raw(index).map_err(system_error)?;
        if entry.encrypted() {
            return Err(io::Error::other("it needs a password"));
        }
        let start = entry.data_start().ok_or(io::ErrorKind::InvalidData)?;
        let packed = self.blob.slice(NAME, start, entry.compressed_size());
        let (method, len, crc) = (entry.compression(), entry.size(), entry.crc32());
        drop(entry);
        Ok(match method {
            CompressionMethod::Stored => packed,
            CompressionMethod::Deflated => {
                Blob::new(NAME, len, Inflated::new(packed, len, crc, index, self.cache.clone()))
            }
            // The methods of early PKZIP date from when a file fitted on a floppy disk.
            _ if len <= MAX_READ => {
                let mut bytes = Vec::new();
                archive
                    .by_index(index)
                    .map_err(system_error)?
                    .take(len + 1)
                    .read_to_end(&mut bytes)?;
                Blob::from_bytes(NAME, bytes)
            }
            _ => return Err(io::Error::other("at this size it must be stored or deflated")),
        })
    }
}

/// Unlike the crate's own conversion, this keeps a failure of the system as it is.
fn system_error(error: ZipError) -> io::Error {
    if let ZipError::Io(cause) = error { cause } else { error.into() }
}

struct Member {
    zip: Arc<Zip>,
    index: usize,
    content: OnceLock<io::Result<Blob>>,
}

impl Store for Member {
    fn fill(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        let content = match self.content.get() {
            Some(content) => content,
            None => match self.zip.content(self.index) {
                Err(cause) if may_pass(&cause) => return Err(cause),
                content => self.content.get_or_init(|| content),
            },
        };
        match content {
            Ok(content) => content.fill(offset, buffer),
            Err(cause) => Err(io::Error::new(
                io::ErrorKind::InvalidData,
                format!("cannot be read from the zip ({cause}); unpack it and open the folder"),
            )),
        }
    }
}
