//! Reading a deflated file at any offset without holding it in memory.
//!
//! Deflate can only be read forwards, so the decoder's state is kept at intervals, and a read
//! resumes from the nearest one before it.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZFlush};

use super::blob::{Blob, Store};

const CHUNK_SIZE: u64 = 256 << 10;
/// 16 MiB, which holds the real archive in raw sectors, so that reading its entries in any order
/// inflates it once.
const CACHED_CHUNKS: usize = 64;
/// A checkpoint takes 43 kB. These keep a whole CD's under 6 MB, and a seek back under 5 MB of
/// inflating.
const MAX_CHECKPOINTS: u64 = 128;
const MIN_CHUNKS_BETWEEN_CHECKPOINTS: u64 = 4;
const INPUT_SIZE: u64 = 32 << 10;

/// The chunks that were used last, shared by the members of a zip.
#[derive(Clone, Default)]
pub(super) struct ChunkCache(Arc<Mutex<VecDeque<Arc<InflatedChunk>>>>);

struct InflatedChunk {
    member: usize,
    index: u64,
    bytes: Vec<u8>,
    /// Reading on from here needs no checkpoint.
    after: Inflater,
}

/// The state of inflation at the start of a chunk.
#[derive(Clone)]
struct Inflater {
    state: Box<InflateState>,
    consumed: u64,
    next_chunk: u64,
    crc: crc32fast::Hasher,
}

/// A deflated member of a zip.
pub(super) struct Inflated {
    packed: Blob,
    len: u64,
    crc: u32,
    member: usize,
    cache: ChunkCache,
    checkpoints: Mutex<BTreeMap<u64, Inflater>>,
}

impl Inflated {
    pub(super) fn new(packed: Blob, len: u64, crc: u32, member: usize, cache: ChunkCache) -> Self {
        Self { packed, len, crc, member, cache, checkpoints: Mutex::default() }
    }

    /// Holds no lock while it inflates, so a far seek for the music does not hold up the pictures.
    fn chunk(&self, index: u64) -> io::Result<Arc<InflatedChunk>> {
        if let Some(chunk) = self.cached(index) {
            return Ok(chunk);
        }
        let spacing =
            (self.len / CHUNK_SIZE).div_ceil(MAX_CHECKPOINTS).max(MIN_CHUNKS_BETWEEN_CHECKPOINTS);
        let mut decoder = self.decoder_before(index);
        let mut bytes = Vec::new();
        while decoder.next_chunk <= index {
            self.inflate_chunk(&mut decoder, &mut bytes)?;
            if decoder.next_chunk.is_multiple_of(spacing) {
                lock(&self.checkpoints)
                    .entry(decoder.next_chunk)
                    .or_insert_with(|| decoder.clone());
            }
        }
        let chunk = Arc::new(InflatedChunk { member: self.member, index, bytes, after: decoder });
        let mut cache = lock(&self.cache.0);
        cache.truncate(CACHED_CHUNKS - 1);
        cache.push_front(chunk.clone());
        Ok(chunk)
    }

    fn cached(&self, index: u64) -> Option<Arc<InflatedChunk>> {
        let mut cache = lock(&self.cache.0);
        let position =
            cache.iter().position(|chunk| (chunk.member, chunk.index) == (self.member, index))?;
        let chunk = cache.remove(position)?;
        cache.push_front(chunk.clone());
        Some(chunk)
    }

    fn decoder_before(&self, index: u64) -> Inflater {
        let (checkpoints, cache) = (lock(&self.checkpoints), lock(&self.cache.0));
        let after_cached =
            cache.iter().filter(|chunk| chunk.member == self.member).map(|chunk| &chunk.after);
        let usable =
            checkpoints.values().chain(after_cached).filter(|decoder| decoder.next_chunk <= index);
        usable.max_by_key(|decoder| decoder.next_chunk).cloned().unwrap_or_else(|| Inflater {
            state: InflateState::new_boxed(DataFormat::Raw),
            consumed: 0,
            next_chunk: 0,
            crc: crc32fast::Hasher::new(),
        })
    }

    fn inflate_chunk(&self, decoder: &mut Inflater, bytes: &mut Vec<u8>) -> io::Result<()> {
        let remaining = self.len - decoder.next_chunk * CHUNK_SIZE;
        bytes.resize(remaining.min(CHUNK_SIZE) as usize, 0);
        let mut input = Vec::new();
        let mut written = 0;
        while written < bytes.len() {
            input.resize((self.packed.len() - decoder.consumed).min(INPUT_SIZE) as usize, 0);
            self.packed.fill(decoder.consumed, &mut input)?;
            let step = inflate(&mut decoder.state, &input, &mut bytes[written..], MZFlush::None);
            if step.bytes_consumed + step.bytes_written == 0 {
                return Err(damaged("it cannot be unpacked"));
            }
            decoder.consumed += step.bytes_consumed as u64;
            written += step.bytes_written;
        }
        decoder.crc.update(bytes);
        decoder.next_chunk += 1;
        if remaining <= CHUNK_SIZE && decoder.crc.clone().finalize() != self.crc {
            return Err(damaged("its checksum is wrong"));
        }
        Ok(())
    }
}

impl Store for Inflated {
    fn fill(&self, mut offset: u64, mut buffer: &mut [u8]) -> io::Result<()> {
        while !buffer.is_empty() {
            let chunk = self.chunk(offset / CHUNK_SIZE)?;
            let available = &chunk.bytes[(offset % CHUNK_SIZE) as usize..];
            let (piece, rest) = buffer.split_at_mut(buffer.len().min(available.len()));
            piece.copy_from_slice(&available[..piece.len()]);
            offset += piece.len() as u64;
            buffer = rest;
        }
        Ok(())
    }
}

fn damaged(symptom: &str) -> io::Error {
    io::Error::new(
        io::ErrorKind::InvalidData,
        format!("damaged in the zip ({symptom}); copy the zip again"),
    )
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn inflated(plain: &[u8], crc: u32) -> Blob {
        let packed = Blob::from_bytes("packed", miniz_oxide::deflate::compress_to_vec(plain, 1));
        Blob::new(
            "plain",
            plain.len() as u64,
            Inflated::new(packed, plain.len() as u64, crc, 0, ChunkCache::default()),
        )
    }

    #[test]
    fn any_order_of_reads_gives_the_plain_bytes_from_more_than_the_cache_holds() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut plain = Vec::new();
        while plain.len() < (CACHED_CHUNKS + 9) * CHUNK_SIZE as usize {
            plain.resize(plain.len() + random.usize(1..900), random.u8(..));
        }
        let blob = inflated(&plain, crc32fast::hash(&plain));
        assert!(blob.read_all().unwrap() == plain);
        for _ in 0..60 {
            let start = random.usize(..plain.len());
            let len = random.usize(..400_000).min(plain.len() - start);
            assert!(
                blob.read_at(start as u64, len).unwrap() == plain[start..start + len],
                "{len} bytes at {start}"
            );
        }
    }

    #[test]
    fn a_wrong_checksum_is_an_error() {
        assert!(inflated(b"TFX", 1).read_all().unwrap_err().message().contains("checksum"));
    }
}
