//! Recordings of the original, as frames of 320 × 200 colours.

mod cadence;
mod coding;
mod foreign;
mod locate;
mod native;
mod probe;
mod series;
mod spool;

use std::path::Path;

pub(super) use series::list;

use super::album::Album;
use super::image::{Fidelity, Image, Region};

use crate::game::source::Blob;
use crate::{Error, Result};

/// How to read a recording.
#[derive(Clone, Copy, Default)]
pub(crate) struct ReadOptions {
    /// Whether to tolerate slightly wrong colours even in a lossless format.
    pub(crate) lossy: bool,
    /// Where the game's picture is, if it is not to be sought.
    pub(crate) crop: Option<Region>,
    /// The seconds before which and after which it is left out.
    pub(crate) start: Option<f64>,
    pub(crate) end: Option<f64>,
}

/// What came of asking for a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fetched {
    New,
    /// It is the image that was fetched last.
    Same,
    Damaged,
    PastEnd,
}

/// A video in which any frame can be reached, and the next one quickly.
pub(crate) trait Capture: Send {
    fn fidelity(&self) -> Fidelity;

    /// The number of frames, or a guess at it.
    fn length(&self) -> Option<u64>;

    /// How many retraces at `hertz` lie between a frame and the next.
    fn retraces_per_frame(&self, frame: usize, hertz: f64) -> f64;

    /// Makes [`Capture::image`] show a frame.
    fn fetch(&mut self, frame: usize) -> Result<Fetched>;

    fn image(&self) -> &Image;

    /// Where the game's picture is, in a video that may show more.
    fn crop(&self) -> Option<Region> {
        None
    }

    /// The strength of the sound in each retrace at `hertz`. Empty if there is none.
    fn loudness(&mut self, hertz: f64) -> Result<Vec<f32>>;

    /// What the user should know about it, when it is compared with a machine at `hertz`.
    fn warnings(&self, hertz: f64) -> Vec<String>;
}

/// Opens a series of DOSBox's files. `None` for one file of another kind.
/// `lossy` tolerates wrong colour even where the format could have kept it.
pub(super) fn native(blobs: &[Blob], lossy: bool) -> Result<Option<Box<dyn Capture>>> {
    let mut parts = Vec::new();
    for blob in blobs {
        match native::CaptureFile::open(blob)? {
            Some(part) => parts.push(part),
            None if blobs.len() == 1 => return Ok(None),
            None => {
                return Err(Error::unsupported(
                    blob.name(),
                    "it is not a DOSBox capture, and only those can form a series",
                )
                .with_hint("join other videos into one file first"));
            }
        }
    }
    Ok(Some(Box::new(series::Series::new(parts, lossy)?)))
}

/// Opens any video through FFmpeg, and finds the game's picture in it by those of `album`.
pub(super) fn foreign(
    path: &Path,
    reading: ReadOptions,
    hertz: f64,
    album: &Album,
) -> Result<Box<dyn Capture>> {
    Ok(Box::new(foreign::ForeignVideo::open(path, reading, hertz, album)?))
}

/// Whether two rates are so near that a frame of one is a frame of the other.
fn same_rate(first: f64, second: f64) -> bool {
    (first / second - 1.0).abs() < 0.005
}
