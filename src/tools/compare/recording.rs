//! What playback is compared with: a video or a trace, read once however many programs it holds.

use std::ops::Range;
use std::path::PathBuf;

use super::capture::{self, Capture, Fetched, ReadOptions};
use super::expected::Expected;

use super::Trace;
use super::album::Album;
use super::image::{Fidelity, Image, Region};
use super::loudness::SILENCE;
use super::observed::Observed;
use super::signature::Signature;
use crate::engine::timeline::Playback;
use crate::game::source::Blob;
use crate::tools::progress::ProgressMeter;
use crate::{Error, ErrorKind, Result};

pub(super) enum Original {
    Video(Box<dyn Capture>),
    Trace(Trace),
}

#[derive(serde::Serialize)]
pub(crate) struct CaptureFacts {
    pub(super) files: Vec<String>,
    pub(super) is_trace: bool,
    pub(crate) colour: Fidelity,
    pub(super) frames: u32,
    pub(super) retraces: usize,
    pub(super) has_sound: bool,
    pub(super) crop: Option<Region>,
}

pub(crate) struct Recording {
    pub(super) original: Original,
    files: Vec<String>,
    hertz: f64,
    /// The columns at which the user cut its start and its end.
    cuts: [Option<usize>; 2],
    /// Empty for a trace, whose rows mean something only beside our own.
    observed: Observed,
    /// The loudness in each retrace, if that was asked for.
    pub(super) heard: Vec<f32>,
}

impl Recording {
    /// One video or trace, or a series of DOSBox's files or a folder of them. `album` is asked for only if
    /// the game's picture has to be sought.
    pub(super) fn open<G: std::borrow::Borrow<Album>>(
        paths: &[PathBuf],
        reading: ReadOptions,
        hertz: f64,
        album: impl FnOnce() -> Result<G>,
    ) -> Result<Self> {
        let files = capture::list(paths)?;
        let blobs = files.iter().map(|path| Blob::open(path)).collect::<Result<Vec<_>>>()?;
        let original = match (Original::of_blobs(&blobs, reading)?, &files[..]) {
            (Some(original), _) => original,
            (None, [path]) => {
                Original::Video(capture::foreign(path, reading, hertz, album()?.borrow())?)
            }
            (None, _) => {
                return Err(Error::refused("--crop is for one video, not for a series of files"));
            }
        };
        let files = paths.iter().map(|path| path.display().to_string()).collect();
        Ok(Self::new(original, files, reading, hertz))
    }

    pub(super) fn new(
        original: Original,
        files: Vec<String>,
        reading: ReadOptions,
        hertz: f64,
    ) -> Self {
        let cuts = [reading.start, reading.end]
            .map(|it| it.map(|seconds| (seconds * hertz).round() as usize));
        Self { original, files, hertz, cuts, observed: Observed::default(), heard: Vec::new() }
    }

    /// The first pass over a video, and over its sound if it is to `listen`.
    pub(super) fn read(&mut self, listen: bool, progress: &ProgressMeter) -> Result<()> {
        if let Original::Video(capture) = &mut self.original {
            progress.begin("Reading", capture.length().unwrap_or(0));
            let observed = observe(&mut **capture, self.hertz, progress)?;
            self.observed = between(observed, self.cuts)?;
            self.heard = if listen { capture.loudness(self.hertz)? } else { Vec::new() };
        }
        Ok(())
    }

    pub(super) fn trimmed(&self) -> [bool; 2] {
        self.cuts.map(|cut| cut.is_some())
    }

    pub(super) fn fidelity(&self) -> Fidelity {
        match &self.original {
            Original::Video(capture) => capture.fidelity(),
            Original::Trace(_) => Fidelity::Exact,
        }
    }

    pub(super) fn expect(&self, playback: &Playback) -> Result<Expected> {
        Expected::record(playback.clone(), self.fidelity())
    }

    /// The pictures of a video.
    pub(super) fn observed(&self) -> Option<&Observed> {
        matches!(self.original, Original::Video(_)).then_some(&self.observed)
    }

    /// Their side of a comparison, in all of its columns or in some.
    pub(super) fn side(
        &self,
        expected: &Expected,
        columns: Option<Range<usize>>,
    ) -> Result<Observed> {
        match &self.original {
            Original::Trace(trace) => between(trace.observe(expected)?, self.cuts),
            Original::Video(_) => {
                Ok(self.observed.part(columns.unwrap_or(0..self.observed.columns.len())))
            }
        }
    }

    pub(super) fn facts(&self, side: &Observed) -> CaptureFacts {
        let whole = self.observed().unwrap_or(side);
        CaptureFacts {
            files: self.files.clone(),
            is_trace: self.observed().is_none(),
            colour: self.fidelity(),
            frames: whole.frames.last().map_or(0, |last| last + 1),
            retraces: whole.first + whole.columns.len(),
            has_sound: self.heard.iter().any(|&loudness| loudness > SILENCE),
            crop: match &self.original {
                Original::Video(capture) => capture.crop(),
                Original::Trace(_) => None,
            },
        }
    }

    pub(super) fn frame(&mut self, frame: u32) -> Result<Option<&Image>> {
        let Original::Video(capture) = &mut self.original else { return Ok(None) };
        Ok(matches!(capture.fetch(frame as usize)?, Fetched::New | Fetched::Same)
            .then(|| capture.image()))
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        let Original::Video(capture) = &self.original else { return Vec::new() };
        let mut warnings = capture.warnings(self.hertz);
        if let damaged @ 1.. = self.observed.damaged {
            warnings.push(format!(
                "the capture is damaged, so {damaged} of its frames were not compared"
            ));
        }
        warnings
    }
}

impl Original {
    /// A trace or DOSBox's files, which need no other program. `None` for any other video.
    fn of_blobs(blobs: &[Blob], reading: ReadOptions) -> Result<Option<Self>> {
        if let [blob] = blobs
            && let Some(trace) = Trace::read(blob)?
        {
            return Ok(Some(Self::Trace(trace)));
        }
        if reading.crop.is_some() {
            return Ok(None);
        }
        Ok(capture::native(blobs, reading.lossy)?.map(Self::Video))
    }
}

/// The columns between two cuts, of which there must be some.
fn between(observed: Observed, [start, end]: [Option<usize>; 2]) -> Result<Observed> {
    if observed.pictures.is_empty() {
        return Err(ErrorKind::Damaged.error("the capture holds no frame that can be read"));
    }
    let columns = start.unwrap_or(0)..end.unwrap_or(usize::MAX).min(observed.columns.len());
    if columns.is_empty() {
        return Err(Error::refused("--start and --end leave nothing of the capture"));
    }
    Ok(observed.part(columns))
}

/// Reads the whole capture once.
fn observe(capture: &mut dyn Capture, hertz: f64, progress: &ProgressMeter) -> Result<Observed> {
    let mut observed = Observed::new(capture.fidelity());
    let (mut picture, mut time) = (None, 0.0);
    for frame in 0.. {
        picture = match capture.fetch(frame)? {
            Fetched::Same if picture.is_some() => picture,
            Fetched::New | Fetched::Same => Some(observed.number(Signature::of(capture.image()))),
            Fetched::Damaged => None,
            Fetched::PastEnd => break,
        };
        time += capture.retraces_per_frame(frame, hertz);
        observed.push(frame, picture, time.round() as usize)?;
        progress.advance(1);
    }
    Ok(observed)
}
