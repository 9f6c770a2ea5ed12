//! A zip as a folder. Nothing is unpacked to disk, and a member is not touched until it is read.

use std::io::{self, BufReader, Read};
use std::sync::{Arc, Mutex};

use zip::result::{ZipError, ZipResult};
use zip::{CompressionMethod, ZipArchive};

use super::blob::{Blob, BlobReader, lock};
use super::deferred::Deferred;
use super::folder::Folder;
use super::inflate::{ChunkCache, Deflation, Inflated};
use super::solid::{self, Unpacking};
use crate::error::may_pass;
use crate::{Error, Result};

pub(super) const SIGNATURE: &[u8] = b"PK\x03\x04";
const IN_PLACE: [CompressionMethod; 3] =
    [CompressionMethod::STORE, CompressionMethod::DEFLATE, CompressionMethod::DEFLATE64];

/// It is refused if what cannot be read in place unpacks to more than `limit`.
pub(super) fn mount(blob: &Blob, limit: u64) -> Result<Folder> {
    let mut solid_sizes = Vec::new();
    let members = members(blob, &mut solid_sizes).map_err(system_error).map_err(|cause| {
        if may_pass(&cause) {
            return Error::io(blob.name(), cause);
        }
        Error::damaged(blob.name(), format_args!("the zip is damaged or cut short ({cause})"))
            .with_hint("copy the zip again, or unpack it with another program and open the folder")
    })?;
    solid::check_size(blob, solid_sizes, limit)?;
    Ok(Folder::packed(blob.name(), members))
}

fn members(blob: &Blob, solid_sizes: &mut Vec<u64>) -> ZipResult<Vec<(String, Blob)>> {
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
            let zip = zip.clone();
            let member = Deferred::new(move || zip.content(index));
            members.push((
                path.to_string(),
                Blob::new(&format!("{}/{path}", blob.name()), entry.size(), member),
            ));
            solid_sizes.extend((!IN_PLACE.contains(&entry.compression())).then(|| entry.size()));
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
        let mut archive = lock(&self.archive);
        let entry = archive.by_index_raw(index).map_err(system_error)?;
        if entry.encrypted() {
            return Err(io::Error::other("it needs a password"));
        }
        let start = entry.data_start().ok_or(io::ErrorKind::InvalidData)?;
        let packed = self.blob.slice(NAME, start, entry.compressed_size());
        let (method, len, crc) = (entry.compression(), entry.size(), entry.crc32());
        drop(entry);
        let inflated = |kind| {
            let cache = self.cache.clone();
            Ok(Blob::new(NAME, len, Inflated::new(packed.clone(), kind, len, crc, index, cache)))
        };
        let unpacked = |stream: &mut dyn Read| {
            let mut unpacking = Unpacking::of(len);
            unpacking.append(stream)?;
            if unpacking.crc() != crc {
                return Err(io::Error::other("its checksum is wrong"));
            }
            Ok(unpacking.finish(NAME))
        };
        let stream = BufReader::new(packed.reader());
        match method {
            CompressionMethod::STORE => Ok(packed),
            CompressionMethod::DEFLATE => inflated(Deflation::Plain),
            CompressionMethod::DEFLATE64 => inflated(Deflation::Wide),
            CompressionMethod::BZIP2 => {
                drop(archive);
                unpacked(&mut bzip2::bufread::BzDecoder::new(stream))
            }
            CompressionMethod::LZMA => {
                drop(archive);
                unpacked(&mut lzma(stream, len)?)
            }
            // The methods of early PKZIP.
            _ => unpacked(&mut archive.by_index(index).map_err(system_error)?),
        }
    }
}

/// The stream follows a version, the size of its properties, and those.
fn lzma(mut stream: impl Read, len: u64) -> io::Result<impl Read> {
    let mut header = [0; 9];
    stream.read_exact(&mut header)?;
    let [_, _, _, _, properties, dictionary @ ..] = header;
    let dictionary = u64::from(u32::from_le_bytes(dictionary)).min(len.max(4096)) as u32;
    lzma_rust2::LzmaReader::new_with_props(stream, len, properties, dictionary, None)
}

/// Unlike the crate's own conversion, this keeps a failure of the system as it is.
fn system_error(error: ZipError) -> io::Error {
    if let ZipError::Io(cause) = error { cause } else { error.into() }
}
