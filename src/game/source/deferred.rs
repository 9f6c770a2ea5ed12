//! A part of an archive, which is not touched until it is read.

use std::io;
use std::sync::Mutex;

use super::blob::{Blob, Store, lock};
use crate::error::may_pass;

pub(super) struct Deferred<F> {
    open: F,
    content: Mutex<Option<Result<Blob, String>>>,
}

impl<F: Fn() -> io::Result<Blob>> Deferred<F> {
    pub(super) fn new(open: F) -> Self {
        Self { open, content: Mutex::default() }
    }

    /// Only a failure that will last is kept.
    fn content(&self) -> io::Result<Blob> {
        let mut kept = lock(&self.content);
        let content = match kept.take() {
            Some(content) => content,
            None => match (self.open)() {
                Err(cause) if may_pass(&cause) => return Err(cause),
                content => content.map_err(|cause| cause.to_string()),
            },
        };
        kept.insert(content).clone().map_err(|cause| {
            let cause =
                format!("cannot be read from the archive ({cause}); unpack it and open the folder");
            io::Error::new(io::ErrorKind::InvalidData, cause)
        })
    }
}

impl<F: Fn() -> io::Result<Blob> + Send + Sync> Store for Deferred<F> {
    fn fill(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        self.content()?.fill(offset, buffer)
    }

    fn prepare(&self, offset: u64) -> bool {
        self.content().is_ok_and(|content| content.prepare(offset))
    }
}
