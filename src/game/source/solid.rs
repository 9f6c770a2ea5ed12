//! What can only be unpacked from its start, and so is kept in memory: 7z, and LZMA or BZip2 in a zip.

use std::io::{self, Read};
use std::sync::Mutex;

use super::blob::{Blob, Store, lock};
use crate::{Error, Result};

/// The most that one archive may unpack into memory. A full CD takes 850 MB.
pub(super) const MAX_UNPACKED: u64 = 1 << 30;
const PIECE_SIZE: u64 = 1 << 20;
pub(super) const UNPACK: &str =
    "unpack it, for example with 7-Zip, and open the folder or the disc image inside";

/// The bytes done and to do, of all unpacking that is going on. Any read may set one off, on any
/// thread, so there is no caller to hand a meter to.
static TALLY: Mutex<(u64, u64)> = Mutex::new((0, 0));

/// How far the unpacking of archives has come, from 0 to 1, if any is going on.
pub(crate) fn unpacking_progress() -> Option<f32> {
    let (done, total) = *lock(&TALLY);
    (total > 0).then(|| done as f32 / total as f32)
}

/// Refuses an archive whose files of these sizes would pass `limit`.
pub(super) fn check_size(
    archive: &Blob,
    sizes: impl IntoIterator<Item = u64>,
    limit: u64,
) -> Result<()> {
    if sizes.into_iter().fold(0, u64::saturating_add) <= limit {
        return Ok(());
    }
    let cause = format!("it cannot be read in place, and is past the limit of {} MiB", limit >> 20);
    Err(Error::limit(archive.name(), cause).with_hint(UNPACK))
}

/// Unpacked bytes as they come. They count towards the progress while this lives.
pub(super) struct Unpacking {
    pieces: Pieces,
    done: u64,
    total: u64,
}

impl Unpacking {
    pub(super) fn of(total: u64) -> Self {
        lock(&TALLY).1 += total;
        Self { pieces: Pieces(Vec::new()), done: 0, total }
    }

    /// Takes in all that a stream has. Memory grows with the bytes, never by a claim of size.
    pub(super) fn append(&mut self, stream: &mut dyn Read) -> io::Result<()> {
        loop {
            if self.pieces.0.len() as u64 * PIECE_SIZE == self.done {
                let size = PIECE_SIZE.min(self.total - self.done);
                self.pieces.0.push(Vec::with_capacity(size as usize));
            }
            let room = (PIECE_SIZE - self.done % PIECE_SIZE).min(self.total - self.done);
            let piece = &mut self.pieces.0[(self.done / PIECE_SIZE) as usize];
            let count = stream.take(room).read_to_end(piece)? as u64;
            if count == 0 {
                return Ok(());
            }
            self.done += count;
            lock(&TALLY).0 += count;
        }
    }

    pub(super) fn crc(&self) -> u32 {
        let mut crc = crc32fast::Hasher::new();
        self.pieces.0.iter().for_each(|piece| crc.update(piece));
        crc.finalize()
    }

    pub(super) fn finish(mut self, name: &str) -> Blob {
        Blob::new(name, self.done, Pieces(std::mem::take(&mut self.pieces.0)))
    }
}

impl Drop for Unpacking {
    fn drop(&mut self) {
        let mut tally = lock(&TALLY);
        *tally = (tally.0 - self.done, tally.1 - self.total);
    }
}

/// One growing buffer would need twice the room whenever it moved.
struct Pieces(Vec<Vec<u8>>);

impl Store for Pieces {
    fn fill(&self, mut offset: u64, mut buffer: &mut [u8]) -> io::Result<()> {
        while !buffer.is_empty() {
            let piece = &self.0[(offset / PIECE_SIZE) as usize];
            let count = (&piece[(offset % PIECE_SIZE) as usize..]).read(buffer)?;
            offset += count as u64;
            buffer = &mut buffer[count..];
        }
        Ok(())
    }
}
