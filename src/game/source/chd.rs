//! A CHD, read a hunk at a time.

use std::io::{self, BufReader};
use std::sync::Mutex;

use chd::Chd;
use chd::header::Header;
use chd::map::{CompressionTypeLegacy, CompressionTypeV5, MapEntry};
use chd::metadata::MetadataTag;

use super::blob::{Blob, BlobReader, Store, lock};
use super::file_system::catch_unwind;
use super::sectors::{COPY_AGAIN, payloads};
use crate::formats::chd::{self as track_list, ChdTrack, FRAME_SIZE};
use crate::formats::iso::SectorLayout;
use crate::{Error, Result};

pub(super) const SIGNATURE: &[u8] = b"MComprHD";
const MAX_HUNK_SIZE: u32 = 1 << 20;
/// A full CD at one sector a hunk has 360,000.
const MAX_HUNKS: u64 = 1_000_000;
const MAX_METADATA: usize = 1_000;
/// The music and the pictures read in turns, each a little at a time.
const CACHED_HUNKS: usize = 8;

/// All that a CHD holds, and the sectors of each track if it is of a CD.
pub(super) fn open(file: &Blob) -> Result<(Blob, Vec<(ChdTrack, Blob)>)> {
    let damaged = |cause| Error::io(file.name(), fault(cause)).with_hint(COPY_AGAIN);
    check_header(file, &guarded(|| Header::try_read_header(&mut file.reader())).map_err(damaged)?)?;
    let mut chd = guarded(|| Chd::open(file.reader(), None)).map_err(damaged)?;
    let entries: Result<Vec<_>, _> = guarded(|| chd.metadata_refs().take(MAX_METADATA).collect());
    let (mut lines, mut reader) = (Vec::new(), BufReader::new(file.reader()));
    for entry in entries.map_err(damaged)? {
        if matches!(&entry.metatag().to_be_bytes(), b"CHT2" | b"CHTR") {
            let mut line = guarded(|| entry.read(&mut reader)).map_err(damaged)?.value;
            line.truncate(256);
            lines.push(line.to_vec());
        }
    }
    let len = chd.header().logical_bytes();
    let whole = Blob::new(file.name(), len, Mutex::new(Hunks { chd, cache: Vec::new() }));
    let with_sectors = |track: ChdTrack| {
        let (start, end) = (track.frames.start * FRAME_SIZE, track.frames.end * FRAME_SIZE);
        let frames = whole.slice(file.name(), start, end.min(len).saturating_sub(start));
        let layout = SectorLayout { size: FRAME_SIZE, header: 0 };
        let sectors = payloads(&frames, layout, track.sector_size);
        (track, sectors)
    };
    let tracks = track_list::tracks(&lines).map_err(|cause| Error::format(file.name(), cause))?;
    let tracks = tracks.into_iter().map(with_sectors).collect();
    Ok((whole, tracks))
}

/// The library reserves memory on the header's claims.
fn check_header(file: &Blob, header: &Header) -> Result<()> {
    if header.has_parent() {
        return Err(Error::unsupported(file.name(), "it holds only changes to another CHD")
            .with_hint("join them with `chdman copy -i THIS -ip PARENT -o TFX.chd`"));
    }
    let hunks = header.logical_bytes().div_ceil(header.hunk_size().max(1).into());
    if header.hunk_size() > MAX_HUNK_SIZE || hunks.max(header.hunk_count().into()) > MAX_HUNKS {
        return Err(Error::limit(file.name(), "it is past the limit of 1,000,000 hunks of 1 MiB"));
    }
    if let Header::V5Header(v5) = header
        && header.is_compressed()
    {
        let size = file.read_at(v5.map_offset, 4).map_err(|error| error.with_hint(COPY_AGAIN))?;
        if size.iter().fold(0, |sum, &byte| sum << 8 | u64::from(byte)) > file.len() {
            return Err(Error::damaged(file.name(), "its map is damaged").with_hint(COPY_AGAIN));
        }
    }
    Ok(())
}

/// The library trusts the lengths in the map and in a hunk, and panics if they are damaged.
fn guarded<T>(call: impl FnOnce() -> Result<T, chd::Error>) -> Result<T, chd::Error> {
    catch_unwind(call).unwrap_or(Err(chd::Error::InvalidData))
}

fn fault(cause: chd::Error) -> io::Error {
    let cause = format!("the CHD is damaged or cut short ({cause})");
    io::Error::new(io::ErrorKind::InvalidData, cause)
}

struct Hunks {
    chd: Chd<BlobReader>,
    /// The last used is first.
    cache: Vec<(u32, Vec<u8>)>,
}

impl Hunks {
    fn get(&mut self, number: u32) -> Result<&[u8], chd::Error> {
        let number = self.original(number)?;
        let hunk = match self.cache.iter().position(|hunk| hunk.0 == number) {
            Some(position) => self.cache.remove(position),
            None => {
                let mut bytes = self.chd.get_hunksized_buffer();
                guarded(|| self.chd.hunk(number)?.read_hunk_in(&mut Vec::new(), &mut bytes))?;
                (number, bytes)
            }
        };
        self.cache.truncate(CACHED_HUNKS - 1);
        self.cache.insert(0, hunk);
        Ok(&self.cache[0].1)
    }

    /// A hunk may be a copy of an earlier one. The library would follow a ring of those for ever.
    fn original(&self, mut number: u32) -> Result<u32, chd::Error> {
        loop {
            let copied = match self.chd.map().get_entry(number as usize) {
                Some(MapEntry::V5Compressed(it))
                    if matches!(it.hunk_type()?, CompressionTypeV5::CompressionSelf) =>
                {
                    it.block_offset()
                }
                Some(MapEntry::LegacyEntry(it))
                    if matches!(it.hunk_type()?, CompressionTypeLegacy::SelfHunk) =>
                {
                    it.block_offset()
                }
                _ => return Ok(number),
            };
            if copied >= u64::from(number) {
                return Err(chd::Error::InvalidData);
            }
            number = copied as u32;
        }
    }
}

impl Store for Mutex<Hunks> {
    fn fill(&self, mut offset: u64, mut buffer: &mut [u8]) -> io::Result<()> {
        while !buffer.is_empty() {
            // Locked for one hunk at a time, so that a long read does not hold up the music.
            let mut hunks = lock(self);
            let size = u64::from(hunks.chd.header().hunk_size());
            let count = match hunks.get((offset / size) as u32) {
                Ok(hunk) => io::Read::read(&mut &hunk[(offset % size) as usize..], buffer)?,
                Err(cause) => return Err(hunks.chd.inner().take_failure().unwrap_or(fault(cause))),
            };
            offset += count as u64;
            buffer = &mut buffer[count..];
        }
        Ok(())
    }
}
