//! A video's frames in a temporary file, since to decode them a second time would double the work.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

/// Twelve minutes in which each of 30 frames a second is new. Later frames are decoded again.
const MOST_BYTES: u64 = 2 << 30;

/// The first frames of a video, for as long as there is room.
pub(super) struct Spool {
    file: Option<File>,
    /// Where each frame starts. One that repeats the frame before shares its bytes.
    starts: Vec<u64>,
    length: u64,
    is_full: bool,
}

impl Spool {
    pub(super) fn new() -> Self {
        Self { file: tempfile::tempfile().ok(), starts: Vec::new(), length: 0, is_full: false }
    }

    /// Keeps a frame, if it is the next. `repeats` says that it is known to be the one before once more.
    pub(super) fn keep(&mut self, frame: usize, bytes: &[u8], repeats: bool) {
        let Some(file) = self.file.as_mut().filter(|_| frame == self.starts.len() && !self.is_full)
        else {
            return;
        };
        if let Some(&last) = self.starts.last().filter(|_| repeats) {
            return self.starts.push(last);
        }
        if file.seek(SeekFrom::Start(self.length)).and_then(|_| file.write_all(bytes)).is_err() {
            // The disk is full, so its room is given back.
            self.file = None;
            return;
        }
        self.starts.push(self.length);
        self.length += bytes.len() as u64;
        self.is_full = self.length >= MOST_BYTES;
    }

    /// Reads a frame, or says that it was not kept.
    pub(super) fn recall(&mut self, frame: usize, bytes: &mut [u8]) -> io::Result<bool> {
        let Some((file, &start)) = self.file.as_mut().zip(self.starts.get(frame)) else {
            return Ok(false);
        };
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(bytes).map(|()| true)
    }
}
