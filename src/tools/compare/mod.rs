//! Playback against a capture of the original, scene by scene.
//!
//! One pass reduces each side to small signatures (`expected`, `observed`), which `align` lays against each
//! other. A second pass (`inspect`) goes back to the pixels of only those frames that are not equal to ours.

mod align;
mod alignment;
mod capture;
mod expected;
mod feed;
mod findings;
mod image;
mod inspect;
mod loudness;
mod measure;
mod music;
mod observed;
mod report;
mod signature;
mod summary;
mod table;
#[cfg(test)]
mod tests;
mod trace;

use std::ops::Range;
use std::path::PathBuf;

pub(crate) use feed::{CaptureFeed, FeedStatus};
pub(crate) use findings::Findings;
pub(crate) use image::{Fidelity, Image};
pub(crate) use trace::Trace;

use crate::engine::machine::{Machine, Tick};
use crate::engine::timeline::Playback;
use crate::tools::export::Sound;
use crate::tools::parallel;
use crate::tools::progress::ProgressMeter;
use crate::{ErrorKind, Result};
use alignment::CaptureAlignment;
use capture::{Capture, Fetched};
use expected::Expected;
use findings::CaptureFacts;
use inspect::Inspector;
use observed::Observed;

/// Another phase of the BIOS tick moves the end of an animation by up to this many retraces.
/// The launcher's ticks are unevenly spaced, which adds to it.
fn default_tolerance(tick: Tick) -> u32 {
    match tick {
        Tick::Launcher => 6,
        Tick::Nominal => 4,
    }
}

#[derive(Clone, Default)]
pub(crate) struct CompareOptions {
    /// The retraces by which a length may be off, if not the tick's default.
    pub(crate) tolerance: Option<u32>,
    /// Whether to tolerate slightly wrong colours even in a lossless format.
    pub(crate) lossy: bool,
    /// The music to seek in the capture's sound, if any.
    pub(crate) sound: Option<Sound>,
}

/// What playback is compared with.
enum Original {
    Video(Box<dyn Capture>),
    Trace(Trace),
}

/// A finished comparison, which can still show any frame of the capture.
pub(crate) struct CaptureComparison {
    pub(crate) findings: Findings,
    /// The runs of our retraces whose pictures differ, in order.
    differing: Vec<Range<u64>>,
    pub(crate) warnings: Vec<String>,
    /// The capture's frame for each of our retraces.
    frames: Vec<Option<u32>>,
    reference: Original,
    playback: Playback,
}

impl CaptureComparison {
    /// Compares `playback`, from its start, with one capture or trace, or with a series of DOSBox's files.
    pub(crate) fn run(
        playback: &Playback,
        paths: &[PathBuf],
        options: &CompareOptions,
        progress: &ProgressMeter,
    ) -> Result<Self> {
        let mut reference = Original::open(paths, options.lossy)?;
        let hertz = playback.machine().refresh().hertz();
        let tick = playback.machine().clocks().tick;
        let tolerance = options.tolerance.unwrap_or_else(|| default_tolerance(tick));
        let (alignment, heard) = reference.align(playback, options.sound.is_some(), progress)?;

        progress.begin("Comparing", alignment.spans.len() as u64);
        let mut inspector = Inspector {
            alignment: &alignment,
            reference: &mut reference,
            replay: Replay(playback.clone()),
        };
        let mut survey = measure::SceneMeasurer::new(&alignment, hertz, tolerance);
        for (showing, span) in alignment.expected.showings.iter().zip(&alignment.spans) {
            match span {
                Some(span) => survey.add_found(showing, span, &inspector.inspect(showing, span)?),
                None => survey.add_absent(showing),
            }
            progress.advance(1);
        }
        let (mut scenes, differing) = survey.finish();
        if let Some(sound) = &options.sound {
            music::measure(playback.clone(), sound, &heard, &mut scenes)?;
        }

        let capture =
            CaptureFacts::new(paths, &alignment, &heard, matches!(reference, Original::Trace(_)));
        let mut findings = Findings::new(playback.machine(), capture, tolerance, scenes);
        findings.summary = summary::sentences(&findings);
        Ok(Self {
            findings,
            differing,
            warnings: reference.warnings(&alignment, hertz),
            frames: alignment.frames_by_retrace(),
            reference,
            playback: playback.clone(),
        })
    }

    /// What the capture shows at one of our retraces. `None` where it lacks that, and for a trace.
    fn captured_at(&mut self, retrace: u64) -> Result<Option<&Image>> {
        match self.frames.get(retrace as usize) {
            Some(&Some(frame)) => self.reference.frame(frame),
            _ => Ok(None),
        }
    }
}

impl Original {
    fn open(paths: &[PathBuf], lossy: bool) -> Result<Self> {
        if let [path] = paths
            && let Some(trace) = Trace::open(path)?
        {
            return Ok(Self::Trace(trace));
        }
        capture::open(paths, lossy).map(Self::Video)
    }

    /// Reads both sides, each on a thread, and aligns them. Also gives the loudness of the capture, if it is to `listen`.
    fn align(
        &mut self,
        playback: &Playback,
        listen: bool,
        progress: &ProgressMeter,
    ) -> Result<(CaptureAlignment, Vec<f32>)> {
        let hertz = playback.machine().refresh().hertz();
        let (expected, observed, fidelity, heard) = match self {
            Self::Trace(trace) => {
                let expected = Expected::record(playback.clone(), Fidelity::Exact)?;
                let observed = trace.observe(&expected)?;
                (expected, observed, Fidelity::Exact, Vec::new())
            }
            Self::Video(capture) => {
                let fidelity = capture.fidelity();
                progress.begin("Reading", capture.length().unwrap_or(0));
                let (observed, expected) = parallel::both(
                    || Observed::read(&mut **capture, hertz, progress),
                    || Expected::record(playback.clone(), fidelity),
                );
                let heard = if listen { capture.loudness(hertz)? } else { Vec::new() };
                (expected?, observed?, fidelity, heard)
            }
        };
        if observed.pictures.is_empty() {
            return Err(ErrorKind::Damaged.error("the capture holds no frame that can be read"));
        }
        Ok((CaptureAlignment::new(expected, observed, fidelity), heard))
    }

    fn frame(&mut self, frame: u32) -> Result<Option<&Image>> {
        let Self::Video(capture) = self else { return Ok(None) };
        Ok(matches!(capture.fetch(frame as usize)?, Fetched::New | Fetched::Same)
            .then(|| capture.image()))
    }

    fn warnings(&self, alignment: &CaptureAlignment, hertz: f64) -> Vec<String> {
        let mut warnings = alignment.expected.warnings.clone();
        if let Self::Video(capture) = self {
            warnings.extend(capture.warnings(hertz));
        }
        if let damaged @ 1.. = alignment.observed.damaged {
            warnings.push(format!(
                "the capture is damaged, so {damaged} of its frames were not compared"
            ));
        }
        warnings
    }
}

/// The files that are read for these captures. What is wrong with a folder is told when it is opened.
pub(crate) fn capture_files(captures: &[PathBuf]) -> Vec<PathBuf> {
    capture::list(captures).unwrap_or_else(|_| captures.into())
}

/// Our own run once more, for the pixels that the first pass did not keep.
struct Replay(Playback);

impl Replay {
    /// The machine at a retrace, which must not be before the last one asked for.
    fn at(&mut self, retrace: u64) -> Result<&Machine> {
        while self.0.machine().position().retrace.0 <= retrace && self.0.step()? {}
        Ok(self.0.machine())
    }
}
