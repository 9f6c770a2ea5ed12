//! A file's bytes, wherever they lie, read only as they are needed.

use std::fmt;

use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::error::may_pass;

use crate::{Error, Result};

/// The most that one read may return, so that no file's own claim of size can exhaust memory.
const MAX_READ: u64 = 256 << 20;

/// Bytes that any thread can read at any offset.
pub(crate) trait Store: Send + Sync {
    /// Fills `buffer`. The range lies within the length that the blob was given.
    fn fill(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()>;

    /// Does a slice of whatever work makes a later read at `offset` quick. Tells whether there is more.
    fn prepare(&self, _offset: u64) -> bool {
        false
    }
}

/// A store's state is whole between any two reads, so a panic elsewhere does not spoil it.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Store for Vec<u8> {
    fn fill(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        buffer.copy_from_slice(&self[offset as usize..][..buffer.len()]);
        Ok(())
    }
}

/// A range of another blob.
struct Window {
    whole: Blob,
    start: u64,
}

impl Store for Window {
    fn fill(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.whole.fill(self.start.saturating_add(offset), buffer)
    }

    fn prepare(&self, offset: u64) -> bool {
        self.whole.prepare(self.start.saturating_add(offset))
    }
}

/// A named file in a folder, a disc image, a zip or memory. Clones share the bytes.
#[derive(Clone)]
pub(crate) struct Blob {
    name: Arc<str>,
    len: u64,
    path: Option<Arc<Path>>,
    store: Arc<dyn Store>,
}

impl Blob {
    pub(crate) fn new(name: &str, len: u64, store: impl Store + 'static) -> Self {
        Self { name: name.into(), len, path: None, store: Arc::new(store) }
    }

    pub(crate) fn from_bytes(name: &str, bytes: Vec<u8>) -> Self {
        Self::new(name, bytes.len() as u64, bytes)
    }

    /// Notes where it is on disk.
    pub(super) fn at(self, path: &Path) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    /// Where it is on disk, if it is a whole file there.
    pub(super) fn path(&self) -> Option<PathBuf> {
        self.path.as_deref().map(Path::to_owned)
    }

    /// The path to show in messages, through any zip and image: `TFX.zip/TFX.bin/DID.DAT`.
    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The last part of its name.
    pub(crate) fn file_name(&self) -> &str {
        self.name.rsplit(['/', '\\']).next().unwrap_or(&self.name)
    }

    pub(crate) fn len(&self) -> u64 {
        self.len
    }

    /// A range as a file of its own. If it passes the end, that shows when the missing part is
    /// read.
    pub(super) fn slice(&self, name: &str, start: u64, len: u64) -> Self {
        Self::new(name, len, Window { whole: self.clone(), start })
    }

    /// Exactly `len` bytes.
    pub(crate) fn read_at(&self, offset: u64, len: usize) -> Result<Vec<u8>> {
        let failed = |cause| Error::io(&self.name, cause);
        self.check_range(offset, len).map_err(failed)?;
        if len as u64 > MAX_READ {
            return Err(Error::limit(
                &self.name,
                format_args!("larger than the limit of {} MiB", MAX_READ >> 20),
            ));
        }
        let mut bytes = vec![0; len];
        self.store.fill(offset, &mut bytes).map_err(failed)?;
        Ok(bytes)
    }

    /// Its first bytes, up to `len`.
    pub(super) fn head(&self, len: usize) -> Result<Vec<u8>> {
        self.read_at(0, self.len.min(len as u64) as usize)
    }

    /// See [`Store::prepare`].
    pub(super) fn prepare(&self, offset: u64) -> bool {
        offset < self.len && self.store.prepare(offset)
    }

    pub(crate) fn read_all(&self) -> Result<Vec<u8>> {
        self.read_at(0, usize::try_from(self.len).unwrap_or(usize::MAX))
    }

    /// An unbuffered stream over the bytes.
    pub(crate) fn reader(&self) -> BlobReader {
        BlobReader { blob: self.clone(), position: 0, failure: None }
    }

    pub(super) fn fill(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.check_range(offset, buffer.len())?;
        self.store.fill(offset, buffer)
    }

    fn check_range(&self, offset: u64, len: usize) -> io::Result<()> {
        let end = offset.saturating_add(len as u64);
        if end <= self.len {
            return Ok(());
        }
        let cause =
            format!("{} is cut short: it has {} bytes where {end} are needed", self.name, self.len);
        Err(io::Error::new(io::ErrorKind::UnexpectedEof, cause))
    }
}

impl fmt::Debug for Blob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({} bytes)", self.name, self.len)
    }
}

/// A blob as a stream.
pub(crate) struct BlobReader {
    blob: Blob,
    position: u64,
    /// The system's code for the last failure that may pass.
    failure: Option<i32>,
}

impl BlobReader {
    /// For after a library that keeps no cause: the failure of the system that it met, if any.
    pub(super) fn take_failure(&mut self) -> Option<io::Error> {
        self.failure.take().map(io::Error::from_raw_os_error)
    }
}

impl Read for BlobReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.blob.len.saturating_sub(self.position).min(buffer.len() as u64) as usize;
        if count > 0 {
            self.blob.fill(self.position, &mut buffer[..count]).inspect_err(|cause| {
                self.failure = cause.raw_os_error().filter(|_| may_pass(cause));
            })?;
            self.position += count as u64;
        }
        Ok(count)
    }
}

impl Seek for BlobReader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.blob.len.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
