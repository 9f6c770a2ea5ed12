//! Reading a deflated file at any offset without holding it in memory.
//!
//! Deflate can only be read forwards, so the decoder's state is kept at intervals, and a read
//! resumes from the nearest one before it.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::sync::{Arc, Mutex};

use deflate64::InflaterManaged;
use miniz_oxide::inflate::stream::{InflateState, inflate};
use miniz_oxide::{DataFormat, MZFlush};

use super::blob::{Blob, Store, lock};

const CHUNK_SIZE: u64 = 256 << 10;
/// 16 MiB, which holds the real archive in raw sectors, so that reading its entries in any order
/// inflates it once.
const CACHED_CHUNKS: usize = 64;
/// A checkpoint takes 43 kB, or up to 130 with Deflate64. These keep a whole CD's under 17 MB, and a seek back under 5 MB of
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
    state: DeflateState,
    consumed: u64,
    next_chunk: u64,
    crc: crc32fast::Hasher,
}

#[derive(Clone)]
enum DeflateState {
    Plain(Box<InflateState>),
    /// That decoder cannot be cloned, but it can be saved. At the start there is nothing to save.
    Wide(Option<Vec<u8>>),
}

/// Which of the two methods a member is packed with.
#[derive(Clone, Copy)]
pub(super) enum Deflation {
    Plain,
    /// Deflate64.
    Wide,
}

/// A deflated member of a zip.
pub(super) struct Inflated {
    packed: Blob,
    method: Deflation,
    len: u64,
    crc: u32,
    member: usize,
    cache: ChunkCache,
    checkpoints: Mutex<BTreeMap<u64, Inflater>>,
    /// How far [`Store::prepare`] has come.
    ahead: Mutex<Option<Inflater>>,
}

impl Inflated {
    pub(super) fn new(
        packed: Blob,
        method: Deflation,
        len: u64,
        crc: u32,
        member: usize,
        cache: ChunkCache,
    ) -> Self {
        let (checkpoints, ahead) = Default::default();
        Self { packed, method, len, crc, member, cache, checkpoints, ahead }
    }

    /// Holds no lock while it inflates, so a far seek for the music does not hold up the pictures.
    fn chunk(&self, index: u64) -> io::Result<Arc<InflatedChunk>> {
        if let Some(chunk) = self.cached(index) {
            return Ok(chunk);
        }
        let mut decoder = self.decoder_before(index);
        let mut bytes = Vec::new();
        while decoder.next_chunk <= index {
            self.inflate_chunk(&mut decoder, &mut bytes)?;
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
            state: match self.method {
                Deflation::Plain => DeflateState::Plain(InflateState::new_boxed(DataFormat::Raw)),
                Deflation::Wide => DeflateState::Wide(None),
            },
            consumed: 0,
            next_chunk: 0,
            crc: crc32fast::Hasher::new(),
        })
    }

    /// The chunks from one checkpoint to the next.
    fn spacing(&self) -> u64 {
        (self.len / CHUNK_SIZE).div_ceil(MAX_CHECKPOINTS).max(MIN_CHUNKS_BETWEEN_CHECKPOINTS)
    }

    /// Fills `bytes` by steps, each of which gives the bytes that it consumed and wrote.
    fn feed(
        &self,
        consumed: &mut u64,
        bytes: &mut [u8],
        mut step: impl FnMut(&[u8], &mut [u8]) -> (usize, usize),
    ) -> io::Result<()> {
        let (mut input, mut written) = (Vec::new(), 0);
        while written < bytes.len() {
            input.resize(self.packed.len().saturating_sub(*consumed).min(INPUT_SIZE) as usize, 0);
            self.packed.fill(*consumed, &mut input)?;
            let (taken, given) = step(&input, &mut bytes[written..]);
            if taken + given == 0 {
                return Err(damaged("it cannot be unpacked"));
            }
            *consumed += taken as u64;
            written += given;
        }
        Ok(())
    }

    fn inflate_chunk(&self, decoder: &mut Inflater, bytes: &mut Vec<u8>) -> io::Result<()> {
        let remaining = self.len - decoder.next_chunk * CHUNK_SIZE;
        bytes.resize(remaining.min(CHUNK_SIZE) as usize, 0);
        match &mut decoder.state {
            DeflateState::Plain(state) => {
                self.feed(&mut decoder.consumed, bytes, |input, output| {
                    let step = inflate(state, input, output, MZFlush::None);
                    (step.bytes_consumed, step.bytes_written)
                })?
            }
            DeflateState::Wide(saved) => {
                let mut state = Box::new(InflaterManaged::new());
                if decoder.next_chunk > 0 {
                    let place = saved.as_ref().and_then(|it| state.restore_from_checkpoint(it));
                    decoder.consumed =
                        place.ok_or_else(|| damaged("it ends early"))?.input_bytes_to_skip;
                }
                self.feed(&mut decoder.consumed, bytes, |input, output| {
                    let step = state.inflate(input, output);
                    (step.bytes_consumed, step.bytes_written)
                })?;
                *saved = state.checkpoint().map(|(bytes, _)| bytes);
            }
        }
        decoder.crc.update(bytes);
        decoder.next_chunk += 1;
        if remaining <= CHUNK_SIZE && decoder.crc.clone().finalize() != self.crc {
            return Err(damaged("its checksum is wrong"));
        }
        if decoder.next_chunk.is_multiple_of(self.spacing()) {
            lock(&self.checkpoints).entry(decoder.next_chunk).or_insert_with(|| decoder.clone());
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

    /// Inflates one chunk on the way to the last checkpoint before `offset`, past the cache.
    fn prepare(&self, offset: u64) -> bool {
        let goal = offset / CHUNK_SIZE / self.spacing() * self.spacing();
        let (mut ahead, known) = (lock(&self.ahead), self.decoder_before(goal));
        if known.next_chunk == goal {
            return false;
        }
        let is_further = |it: &Inflater| (known.next_chunk..goal).contains(&it.next_chunk);
        let mut decoder = ahead.take().filter(is_further).unwrap_or(known);
        // Damage is reported when playback comes to it.
        *ahead = self.inflate_chunk(&mut decoder, &mut Vec::new()).ok().map(|()| decoder);
        ahead.is_some()
    }
}

fn damaged(symptom: &str) -> io::Error {
    io::Error::new(
        io::ErrorKind::InvalidData,
        format!("damaged in the zip ({symptom}); copy the zip again"),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn inflated(plain: &[u8], crc: u32) -> Blob {
        let packed = Blob::from_bytes("packed", miniz_oxide::deflate::compress_to_vec(plain, 1));
        Blob::new(
            "plain",
            plain.len() as u64,
            Inflated::new(
                packed,
                Deflation::Plain,
                plain.len() as u64,
                crc,
                0,
                ChunkCache::default(),
            ),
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
    fn preparing_leaves_a_checkpoint_before_the_place_and_the_cache_as_it_was() {
        let plain = vec![7; 10 * CHUNK_SIZE as usize];
        let packed = Blob::from_bytes("packed", miniz_oxide::deflate::compress_to_vec(&plain, 1));
        let (len, crc) = (plain.len() as u64, crc32fast::hash(&plain));
        let file = Inflated::new(packed, Deflation::Plain, len, crc, 0, ChunkCache::default());
        let slices = (0..99).take_while(|_| file.prepare(9 * CHUNK_SIZE)).count();
        assert_eq!((slices, file.decoder_before(9).next_chunk), (8, 8));
        assert!(lock(&file.cache.0).is_empty());
    }

    #[test]
    fn a_wrong_checksum_is_an_error() {
        assert!(inflated(b"TFX", 1).read_all().unwrap_err().message().contains("checksum"));
    }
}
