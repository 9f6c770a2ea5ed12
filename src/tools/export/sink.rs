//! What the writers of all formats have in common.

use std::fs::File;
use std::io::{self, BufWriter};

use super::options::VideoOptions;
use super::subtitles::Cue;
use crate::formats::avi::FrameRate;

/// Sample frames a second in every export. They are stereo, of 16 bits.
pub(super) const SAMPLE_RATE: u32 = 48_000;

/// The red, green and blue of each index.
pub(super) type FrameColours = [[u8; 3]; 256];

/// All that a writer must know before the first frame.
#[derive(Clone, Debug)]
pub(crate) struct FilmLayout {
    pub(super) width: u16,
    pub(super) height: u16,
    pub(super) rate: FrameRate,
    pub(super) sound: bool,
    /// The number in the name of the first file of a folder.
    pub(super) first_frame: u64,
    /// Whether the user chose the rate, so that video has every frame and not only those that change.
    pub(super) is_steady: bool,
    pub(super) video: VideoOptions,
    pub(super) chapters: Vec<Cue>,
    pub(super) captions: Vec<Cue>,
}

impl FilmLayout {
    /// Pictures alone.
    pub(crate) fn silent(width: u16, height: u16, rate: FrameRate) -> Self {
        Self {
            width,
            height,
            rate,
            sound: false,
            first_frame: 0,
            is_steady: false,
            video: VideoOptions::default(),
            chapters: Vec::new(),
            captions: Vec::new(),
        }
    }
}

/// Takes what its format has room for, and ignores the rest.
pub(super) trait Sink {
    fn picture(&mut self, _pixels: &[u8], _colours: &FrameColours) -> io::Result<()> {
        Ok(())
    }

    fn sound(&mut self, _samples: &[i16]) -> io::Result<()> {
        Ok(())
    }

    fn finish(self: Box<Self>) -> io::Result<()>;
}

pub(super) type OutFile = BufWriter<File>;
