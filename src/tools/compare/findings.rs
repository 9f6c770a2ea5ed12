//! What a comparison found. These are the fields of `compare --json`; all times are in retraces.

use std::fmt::{self, Display};
use std::ops::Range;

use serde::{Serialize, Serializer};

use super::image::Region;
use super::inspect::DifferenceKind;
use super::pace::Estimate;
use super::recording::CaptureFacts;
use crate::engine::machine::{Tick, Timing};

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum CaptureVerdict {
    Agrees,
    Inconclusive,
    Differs,
}

impl Display for CaptureVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["agrees", "inconclusive", "differs"][*self as usize])
    }
}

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
    pub(super) verdict: CaptureVerdict,
    /// Why it is inconclusive.
    pub(super) reason: Option<String>,
    pub(super) checked: Checked,
    /// The tick that the capture's animations follow, if that can be told.
    #[serde(serialize_with = "tick_name")]
    pub(super) tick: Option<Tick>,
    /// In hertz.
    pub(super) tick_rate: Option<Estimate>,
    #[serde(skip)]
    pub(super) tick_played: Tick,
    /// The programs that the capture is of, if it is not of this one.
    pub(super) other_programs: Vec<String>,
    pub(super) unknown_scenes: Vec<UnknownScene>,
    /// How long other pictures show before the first scene found, and after the last.
    pub(super) other_footage: [usize; 2],
    /// Whether the start of ours is absent though the capture is not cut there, and its end.
    pub(super) lacks: [bool; 2],
    #[serde(skip)]
    pub(super) has_holes: bool,
    /// The capture's retraces from the first scene found to the last picture of the last.
    #[serde(skip)]
    pub(super) extent: Range<usize>,
    pub(super) scenes: Vec<SceneFindings>,
}

fn tick_name<S: Serializer>(tick: &Option<Tick>, serializer: S) -> Result<S::Ok, S::Error> {
    tick.map(|tick| tick.to_string()).serialize(serializer)
}

/// The whole scenes whose pictures were truly compared, and their length.
#[derive(Clone, Copy, Default, Serialize)]
pub(super) struct Checked {
    pub(super) scenes: usize,
    pub(super) retraces: usize,
}

/// Pictures that belong to none of our scenes.
#[derive(Serialize)]
pub(super) struct UnknownScene {
    /// `None` before the first scene found.
    pub(super) after: Option<String>,
    /// Whether it adjoins the first scene found or the last, so that it may be no part of the presentation.
    pub(super) at_edge: bool,
    pub(super) start: usize,
    pub(super) retraces: usize,
    /// The capture's frame in the middle of it.
    pub(super) frame: u32,
}

/// What was measured, before it is judged.
#[derive(Default)]
pub(super) struct Measured {
    pub(super) scenes: Vec<SceneFindings>,
    pub(super) unknown_scenes: Vec<UnknownScene>,
    pub(super) other_footage: [usize; 2],
    pub(super) lacks: [bool; 2],
    pub(super) extent: Range<usize>,
    /// The rate of the BIOS tick by each animation.
    pub(super) tick_rates: Vec<Estimate>,
    /// Whether frames that cannot be read lie among the scenes found.
    pub(super) has_holes: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(super) enum PressedKey {
    #[serde(rename = "space")]
    Space,
    #[serde(rename = "escape")]
    Escape,
}

/// A key that would do to a scene what the capture shows.
#[derive(Clone, Copy, Serialize)]
pub(super) struct KeyPress {
    pub(super) key: PressedKey,
    /// The retraces of the scene's content before it.
    pub(super) step: usize,
    /// If not, it finishes the caption.
    pub(super) ends_scene: bool,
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
    pub(super) pace_differs: bool,
    /// Whether any of its picture was held against ours.
    pub(super) compared: bool,
    /// Whether it has a caption that was left out.
    pub(super) caption_masked: bool,
    /// For how long its picture is ours.
    #[serde(skip)]
    pub(super) recognised: usize,
    pub(super) keys: Vec<KeyPress>,
    pub(super) passed_over_by_key: bool,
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
    pub(super) uncertainty: Option<f64>,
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

impl SceneFindings {
    pub(super) fn is_cut_short(&self) -> bool {
        self.keys.iter().any(|press| press.ends_scene)
    }

    /// Whether its length is off, and no key would explain that.
    pub(super) fn is_mistimed(&self) -> bool {
        self.timing_differs && self.keys.is_empty()
    }

    pub(super) fn is_missing(&self) -> bool {
        self.coverage == Coverage::Skipped && !self.passed_over_by_key
    }
}

impl Findings {
    /// For how many retraces the capture shows our pictures.
    pub(super) fn recognised(&self) -> usize {
        self.scenes.iter().map(|scene| scene.recognised).sum()
    }

    /// The loading pauses that were measured.
    pub(crate) fn timing(&self) -> Timing {
        // Every showing has an entry, so that a scene which plays twice gets each pause in its turn.
        Timing::new(
            self.scenes.iter().map(|scene| (scene.node.clone(), scene.pause.unwrap_or(0) as u32)),
        )
    }
}
