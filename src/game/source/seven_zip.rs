//! A 7z archive as a folder. A block is unpacked into memory when a file in it is first read.

use std::io::{self, BufReader};
use std::sync::Arc;

use sevenz_rust2::{Archive, BlockDecoder, Error as SevenZipError, Password};

use super::blob::Blob;
use super::deferred::Deferred;
use super::folder::Folder;
use super::solid::{self, MAX_UNPACKED, UNPACK, Unpacking};
use crate::error::may_pass;
use crate::{Error, Result};

pub(super) const SIGNATURE: &[u8] = b"7z\xbc\xaf\x27\x1c";
const MAX_HEADER_KIB: usize = 64 << 10;

/// It is refused if it unpacks to more than `limit`.
pub(super) fn mount(blob: &Blob, limit: u64) -> Result<Folder> {
    let mut file = BufReader::new(blob.reader());
    let archive = Archive::read_with_memory_limit(&mut file, &Password::empty(), MAX_HEADER_KIB);
    let archive = Arc::new(archive.map_err(|cause| {
        Error::io(blob.name(), fault(cause)).with_hint(format!("copy it again, or {UNPACK}"))
    })?);
    solid::check_size(blob, archive.files.iter().map(|file| file.size), limit)?;
    if (0..archive.files.len()).any(|file| archive.is_file_encrypted(file)) {
        return Err(Error::unsupported(blob.name(), "it needs a password").with_hint(UNPACK));
    }
    let block = |index: usize| {
        let (file, listing) = (blob.clone(), archive.clone());
        let content = Deferred::new(move || unpack(&file, &listing, index).map_err(fault));
        (Blob::new(blob.name(), archive.blocks[index].get_unpack_size(), content), 0)
    };
    let mut blocks: Vec<_> = (0..archive.blocks.len()).map(block).collect();
    let mut members = Vec::new();
    for (file, block) in archive.files.iter().zip(&archive.stream_map.file_block_index) {
        let name = format!("{}/{}", blob.name(), file.name);
        let content = match block.and_then(|index| blocks.get_mut(index)) {
            _ if file.is_directory || file.is_anti_item => continue,
            Some((block, used)) if file.has_stream => {
                *used += file.size;
                block.slice(&name, *used - file.size, file.size)
            }
            _ => Blob::from_bytes(&name, Vec::new()),
        };
        members.push((file.name.clone(), content));
    }
    Ok(Folder::packed(blob.name(), members))
}

fn unpack(blob: &Blob, archive: &Archive, block: usize) -> Result<Blob, SevenZipError> {
    let (mut file, password) = (BufReader::new(blob.reader()), Password::empty());
    let limit = (MAX_UNPACKED >> 10) as usize;
    let decoder =
        BlockDecoder::new_with_memory_limit(1, limit, block, archive, &password, &mut file);
    let mut unpacking = Unpacking::of(decoder.entries().iter().map(|entry| entry.size).sum());
    decoder.for_each_entries(&mut |_, content| Ok(unpacking.append(content).map(|()| true)?))?;
    Ok(unpacking.finish(blob.name()))
}

fn fault(error: SevenZipError) -> io::Error {
    let unsupported = |cause| io::Error::new(io::ErrorKind::Unsupported, cause);
    match error {
        SevenZipError::Io(cause, _) if may_pass(&cause) => cause,
        SevenZipError::PasswordRequired => unsupported("it needs a password".to_owned()),
        SevenZipError::UnsupportedCompressionMethod(method) if method.contains("AES") => {
            fault(SevenZipError::PasswordRequired)
        }
        SevenZipError::UnsupportedCompressionMethod(method) => {
            unsupported(format!("it is packed with {method}"))
        }
        SevenZipError::MaxMemLimited { max_kb, .. } => {
            unsupported(format!("it is past the limit of {} MiB for unpacking", max_kb >> 10))
        }
        _ => io::Error::new(io::ErrorKind::InvalidData, "the 7z archive is damaged or cut short"),
    }
}
