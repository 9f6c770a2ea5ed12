//! Recordings of the original, as frames of 320 × 200 colours.

mod foreign;
mod native;
mod series;

use std::path::PathBuf;

pub(super) use series::list;

use super::image::{Fidelity, Image};
use crate::{Error, Result};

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

    /// The strength of the sound in each retrace at `hertz`. Empty if there is none.
    fn loudness(&mut self, hertz: f64) -> Result<Vec<f32>>;

    /// What the user should know about it, when it is compared with a machine at `hertz`.
    fn warnings(&self, hertz: f64) -> Vec<String>;
}

/// Opens one video, or a series of DOSBox's files or a folder of them.
/// `lossy` tolerates wrong colour even where the format could have kept it.
pub(super) fn open(paths: &[PathBuf], lossy: bool) -> Result<Box<dyn Capture>> {
    let paths = list(paths)?;
    let mut parts = Vec::new();
    for path in &paths {
        match native::CaptureFile::open(path)? {
            Some(part) => parts.push(part),
            None if paths.len() == 1 => {
                return Ok(Box::new(foreign::ForeignVideo::open(path, lossy)?));
            }
            None => {
                return Err(Error::unsupported(
                    path.display(),
                    "it is not a DOSBox capture, and only those can form a series",
                )
                .with_hint("join other videos into one file first"));
            }
        }
    }
    Ok(Box::new(series::Series::new(parts, lossy)?))
}

/// Whether two rates are so near that a frame of one is a frame of the other.
fn same_rate(first: f64, second: f64) -> bool {
    (first / second - 1.0).abs() < 0.005
}
