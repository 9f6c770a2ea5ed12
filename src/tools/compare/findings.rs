//! What a comparison found. These are the fields of `compare --json`; all times are in retraces.

use std::path::PathBuf;

use serde::Serialize;

use super::alignment::CaptureAlignment;
use super::image::{Fidelity, Region};
use super::inspect::DifferenceKind;
use super::loudness::SILENCE;
use crate::engine::machine::{Machine, Timing};

#[derive(Serialize)]
pub(crate) struct Findings {
    pub(super) program: String,
    pub(super) hertz: f64,
    pub(super) tolerance: u32,
    pub(crate) capture: CaptureFacts,
    /// Whether the substitute font is in use.
    pub(super) captions_masked: bool,
    pub(crate) agrees: bool,
    /// Sentences, of which the first is the verdict.
    pub(crate) summary: Vec<String>,
    pub(super) scenes: Vec<SceneFindings>,
}

#[derive(Serialize)]
pub(crate) struct CaptureFacts {
    pub(super) files: Vec<String>,
    pub(super) is_trace: bool,
    pub(crate) colour: Fidelity,
    pub(super) frames: u32,
    pub(super) retraces: usize,
    pub(super) has_sound: bool,
}

/// How much of a scene the capture holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Coverage {
    Whole,
    /// The capture starts or ends in it.
    Partial,
    /// The capture goes from an earlier scene to a later one.
    Skipped,
    /// It lies before the first scene found or after the last.
    #[default]
    Outside,
}

#[derive(Default, Serialize)]
pub(super) struct SceneFindings {
    pub(super) node: String,
    pub(super) title: String,
    pub(super) found: bool,
    /// Their time less ours, at its first retrace that is not all black.
    pub(super) offset: Option<i64>,
    pub(super) differs: bool,
    pub(super) coverage: Coverage,
    /// Our first retrace.
    pub(super) retrace: u64,
    /// Its first retrace in the capture.
    pub(super) start: Option<usize>,
    pub(super) pause: Option<usize>,
    pub(super) expected: Phases<usize>,
    pub(super) captured: Option<Phases<usize>>,
    /// The offset at the last change of picture in each phase.
    pub(super) offsets: Phases<Option<i64>>,
    /// Its captured length less the expected one.
    pub(super) drift: Option<i64>,
    pub(super) timing_differs: bool,
    pub(super) retraces_per_frame: Option<Pace>,
    pub(super) characters_per_second: Option<Pace>,
    pub(super) difference: Option<Difference>,
    /// The time of the music in the capture less that of ours.
    pub(super) music_offset: Option<i64>,
}

#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Phases<T> {
    pub(super) fade_in: T,
    pub(super) content: T,
    pub(super) fade_out: T,
}

impl<T: Copy> Phases<T> {
    pub(super) fn all(&self) -> [T; 3] {
        [self.fade_in, self.content, self.fade_out]
    }
}

impl Phases<usize> {
    pub(super) fn total(&self) -> usize {
        self.all().iter().sum()
    }
}

#[derive(Clone, Copy, Serialize)]
pub(super) struct Pace {
    pub(super) expected: f64,
    pub(super) captured: Option<f64>,
}

#[derive(Clone, Copy, Serialize)]
pub(super) struct Difference {
    pub(super) kind: DifferenceKind,
    /// For how long the capture differs.
    pub(super) retraces: usize,
    pub(super) first: Sample,
    /// Where it is plainest to see.
    pub(super) clearest: Sample,
}

/// One of our retraces, the capture's frame for it, and where the two differ.
#[derive(Clone, Copy, Serialize)]
pub(super) struct Sample {
    pub(super) retrace: u64,
    pub(super) frame: u32,
    pub(super) region: Option<Region>,
}

impl CaptureFacts {
    pub(super) fn new(
        paths: &[PathBuf],
        alignment: &CaptureAlignment,
        heard: &[f32],
        is_trace: bool,
    ) -> Self {
        Self {
            files: paths.iter().map(|path| path.display().to_string()).collect(),
            is_trace,
            colour: alignment.fidelity,
            frames: alignment.observed.frames.last().map_or(0, |last| last + 1),
            retraces: alignment.observed.columns.len(),
            has_sound: heard.iter().any(|&loudness| loudness > SILENCE),
        }
    }
}

impl Findings {
    pub(super) fn new(
        machine: &Machine,
        capture: CaptureFacts,
        tolerance: u32,
        scenes: Vec<SceneFindings>,
    ) -> Self {
        let is_amiss = |scene: &SceneFindings| {
            scene.differs || scene.timing_differs || scene.coverage == Coverage::Skipped
        };
        Self {
            program: machine.innermost().program.to_string(),
            hertz: machine.refresh().hertz(),
            tolerance,
            capture,
            captions_masked: machine.game().has_substitute_font(),
            agrees: scenes.iter().any(|scene| scene.found) && !scenes.iter().any(is_amiss),
            summary: Vec::new(),
            scenes,
        }
    }

    /// The loading pauses that were measured.
    pub(crate) fn timing(&self) -> Timing {
        // Every showing has an entry, so that a scene which plays twice gets each pause in its turn.
        Timing::new(
            self.scenes.iter().map(|scene| (scene.node.clone(), scene.pause.unwrap_or(0) as u32)),
        )
    }
}
