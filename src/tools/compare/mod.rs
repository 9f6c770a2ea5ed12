//! Playback against a capture of the original, scene by scene.
//!
//! One pass reduces each side to small signatures (`expected`, `observed`), which `align` lays against each
//! other. A second pass (`inspect`) goes back to the pixels of only those frames that are not equal to ours.

mod album;
mod align;
mod alignment;
mod bearings;
mod capture;
mod edges;
mod expected;
mod feed;
mod findings;
mod image;
mod inspect;
mod keys;
mod loudness;
mod measure;
mod motion;
mod music;
mod observed;
mod pace;
mod programs;
mod recording;
mod report;
mod signature;
mod summary;
mod table;
#[cfg(test)]
mod tests;
mod trace;
mod verdict;

use std::cell::LazyCell;
use std::ops::Range;
use std::path::PathBuf;

pub(crate) use bearings::Bearings;
pub(crate) use capture::ReadOptions;
pub(crate) use feed::{CaptureFeed, FeedStatus};
pub(crate) use findings::Findings;
pub(crate) use image::{Fidelity, Image, Region};
pub(crate) use programs::ProgramFindings;
pub(crate) use recording::Recording;
pub(crate) use trace::Trace;

use crate::Result;
use crate::engine::machine::{Machine, Tick};
use crate::engine::timeline::Playback;
use crate::tools::export::Sound;
use crate::tools::parallel;
use crate::tools::progress::ProgressMeter;
use album::Album;
use alignment::CaptureAlignment;
use expected::Expected;
use inspect::Inspector;
use programs::Playbill;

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
    pub(crate) reading: ReadOptions,
    /// The music to seek in the capture's sound, if any.
    pub(crate) sound: Option<Sound>,
}

/// A finished comparison of one program.
pub(crate) struct CaptureComparison {
    pub(crate) findings: Findings,
    /// The runs of our retraces whose pictures differ, in order.
    differing: Vec<Range<u64>>,
    pub(crate) warnings: Vec<String>,
    /// An input script with the key presses that the capture shows.
    pub(crate) input: String,
    /// The capture's frame for each of our retraces.
    frames: Vec<Option<u32>>,
    bearings: Bearings,
    playback: Playback,
}

impl CaptureComparison {
    /// Compares `playback`, from its start, with one capture or trace, or with a series of DOSBox's files.
    pub(crate) fn run(
        playback: &Playback,
        paths: &[PathBuf],
        options: &CompareOptions,
        progress: &ProgressMeter,
    ) -> Result<(Self, Recording)> {
        let album = || {
            let mut album = Album::default();
            album.add(playback.clone(), |_| true).map(|_| album)
        };
        let hertz = playback.machine().refresh().hertz();
        let mut recording = Recording::open(paths, options.reading, hertz, album)?;
        Ok((Self::of(playback, &mut recording, options, progress)?, recording))
    }

    /// The same for a recording that is open and has yet to be read.
    fn of(
        playback: &Playback,
        recording: &mut Recording,
        options: &CompareOptions,
        progress: &ProgressMeter,
    ) -> Result<Self> {
        let (fidelity, listen) = (recording.fidelity(), options.sound.is_some());
        let (read, expected) = parallel::both(
            || recording.read(listen, progress),
            || Expected::record(playback.clone(), fidelity),
        );
        let expected = expected?;
        read?;
        Self::new(playback, expected, recording, None, options, progress)
    }

    /// Finds which of the `candidates` a recording holds, and compares each.
    pub(crate) fn run_all(
        candidates: Vec<Playback>,
        hertz: f64,
        paths: &[PathBuf],
        options: &CompareOptions,
        progress: &ProgressMeter,
    ) -> Result<(Vec<Self>, Recording)> {
        let playbill = Playbill::new(candidates, progress);
        let mut recording = Recording::open(paths, options.reading, hertz, || Ok(&playbill.album))?;
        if recording.observed().is_none() {
            return Err(crate::Error::refused("a trace is compared with a program that is named")
                .with_hint("its `node` column starts with the program's name"));
        }
        recording.read(options.sound.is_some(), progress)?;
        let columns = 0..recording.observed().map_or(0, |it| it.columns.len());
        Ok((playbill.compare(&mut recording, columns, options, progress)?, recording))
    }

    /// Finds whether some of the `others` explain the pictures at the edges, or all of a recording of which
    /// little was recognised.
    pub(crate) fn consider(
        &mut self,
        others: impl FnOnce() -> Vec<Playback>,
        recording: &mut Recording,
        progress: &ProgressMeter,
    ) -> Result<()> {
        let Some(observed) = recording.observed() else { return Ok(()) };
        let (first, length, findings) =
            (observed.first, observed.columns.len(), &mut self.findings);
        let playbill = LazyCell::new(|| Playbill::new(others(), progress));
        let mut seek = |columns: Range<usize>| -> Result<Vec<Findings>> {
            let found =
                playbill.compare(recording, columns, &CompareOptions::default(), progress)?;
            Ok(found.into_iter().map(|it| it.findings).filter(|it| it.checked.scenes > 0).collect())
        };
        if !findings.agrees && 4 * findings.recognised() <= findings.capture.retraces {
            let found = seek(0..length)?;
            let plays = |it: &Findings| {
                findings
                    .scenes
                    .iter()
                    .any(|scene| scene.node.starts_with(&format!("{}:", it.program)))
            };
            let theirs: usize = found.iter().map(Findings::recognised).sum();
            if !found.iter().any(plays) && theirs > 2 * findings.recognised() {
                findings.disown(found.into_iter().map(|it| it.program).collect());
                self.input.clear();
                return Ok(());
            }
        }
        let mut extents = Vec::new();
        for scene in findings.unknown_scenes.iter().filter(|it| it.at_edge) {
            let Range { start, end } = findings.extent;
            let found =
                seek(if scene.after.is_some() { end - first..length } else { 0..start - first })?;
            // One scene of a longer program is no more than a picture that both use.
            let is_there = |it: &Findings| it.checked.scenes >= it.scenes.len().min(2);
            extents.extend(found.into_iter().filter(is_there).map(|it| it.extent));
        }
        findings.excuse(&extents);
        Ok(())
    }

    fn new(
        playback: &Playback,
        expected: Expected,
        recording: &mut Recording,
        columns: Option<Range<usize>>,
        options: &CompareOptions,
        progress: &ProgressMeter,
    ) -> Result<Self> {
        let machine = playback.machine();
        let tolerance =
            options.tolerance.unwrap_or_else(|| default_tolerance(machine.clocks().tick));
        let observed = recording.side(&expected, columns)?;
        let capture = recording.facts(&observed);
        let alignment = CaptureAlignment::new(expected, observed, recording.fidelity());

        progress.begin("Comparing", alignment.spans.len() as u64);
        let mut measurer =
            measure::SceneMeasurer::new(&alignment, machine, tolerance, recording.trimmed());
        let Recording { original, heard, .. } = recording;
        let mut inspector = Inspector {
            alignment: &alignment,
            reference: original,
            replay: Replay(playback.clone()),
        };
        let sound = options.sound.as_ref().filter(|_| capture.has_sound);
        let (samples, inspected) = parallel::both(
            || sound.map(|sound| music::samples(playback.clone(), sound, &alignment)).transpose(),
            || -> Result<()> {
                for (showing, span) in alignment.expected.showings.iter().zip(&alignment.spans) {
                    match span {
                        Some(span) => {
                            measurer.add_found(showing, span, &inspector.inspect(showing, span)?)
                        }
                        None => measurer.add_absent(showing),
                    }
                    progress.advance(1);
                }
                Ok(())
            },
        );
        inspected?;
        let (mut measured, differing) = measurer.finish();
        let input = keys::replay(playback.clone(), &mut measured.scenes)?;
        music::measure(&samples?.unwrap_or_default(), heard, &mut measured.scenes);

        Ok(Self {
            findings: Findings::new(machine, capture, tolerance, measured),
            differing,
            input,
            frames: alignment.frames_by_retrace(),
            bearings: Bearings::new(&alignment.expected),
            warnings: alignment.expected.warnings,
            playback: playback.clone(),
        })
    }

    /// What the capture shows at one of our retraces. `None` where it lacks that, and for a trace.
    fn captured_at<'a>(
        &self,
        recording: &'a mut Recording,
        retrace: u64,
    ) -> Result<Option<&'a Image>> {
        match self.frames.get(retrace as usize) {
            Some(&Some(frame)) => recording.frame(frame),
            _ => Ok(None),
        }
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
