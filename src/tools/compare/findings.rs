//! What a comparison found. These are the fields of `compare --json`; all times are in retraces.

use std::fmt::{self, Display};

use serde::{Serialize, Serializer};

use super::image::Region;
use super::inspect::DifferenceKind;
use super::pace::{self, Estimate};
use super::recording::CaptureFacts;
use crate::engine::machine::{Machine, Tick, Timing};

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

/// Pictures between two scenes that belong to neither.
#[derive(Serialize)]
pub(super) struct UnknownScene {
    pub(super) after: String,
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
    pub(super) fn new(
        machine: &Machine,
        capture: CaptureFacts,
        tolerance: u32,
        measured: Measured,
    ) -> Self {
        let Measured { scenes, unknown_scenes, other_footage, tick_rates, has_holes } = measured;
        let (tick_played, tick_rate) = (machine.clocks().tick, pace::pooled(&tick_rates));
        let ticks = tick_rate.map_or(Tick::ALL.into(), pace::possible_ticks);
        let whole = scenes.iter().filter(|it| it.compared && it.coverage == Coverage::Whole);
        let checked = Checked {
            scenes: whole.clone().count(),
            retraces: whole.map(|it| it.expected.total()).sum(),
        };
        let is_amiss = |it: &SceneFindings| {
            it.differs || it.pace_differs || it.is_mistimed() || it.is_missing()
        };
        let is_amiss = scenes.iter().any(is_amiss)
            || !unknown_scenes.is_empty()
            || !ticks.contains(&tick_played);
        let reason = if !scenes.iter().any(|scene| scene.found) {
            Some("no scene was found")
        } else if !scenes.iter().any(|scene| scene.compared) {
            Some("no picture could be compared, as with text alone in the substitute font")
        } else if is_amiss {
            None
        } else if scenes.iter().any(|scene| !scene.keys.is_empty()) {
            Some("the capture is cut short as by a key, which a wrong length would look like too")
        } else if checked.scenes == 0 {
            Some("the capture holds no whole scene whose picture could be compared")
        } else {
            has_holes.then_some("some frames of the capture cannot be read")
        };
        let verdict = match reason {
            Some(_) => CaptureVerdict::Inconclusive,
            None if is_amiss => CaptureVerdict::Differs,
            None => CaptureVerdict::Agrees,
        };
        Self {
            program: machine.innermost().program.to_string(),
            hertz: machine.refresh().hertz(),
            tolerance,
            capture,
            captions_masked: machine.game().has_substitute_font(),
            agrees: verdict == CaptureVerdict::Agrees,
            summary: Vec::new(),
            verdict,
            reason: reason.map(String::from),
            checked,
            tick: (ticks.len() == 1).then(|| ticks[0]),
            tick_rate,
            tick_played,
            other_programs: Vec::new(),
            unknown_scenes,
            other_footage,
            scenes,
        }
    }

    /// Takes back all that was found, since the capture is of other programs.
    pub(super) fn disown(&mut self, programs: Vec<String>) {
        for scene in &mut self.scenes {
            let SceneFindings { node, title, retrace, expected, .. } = std::mem::take(scene);
            *scene = SceneFindings { node, title, retrace, expected, ..SceneFindings::default() };
        }
        self.reason = Some(format!(
            "the capture is of {}, not of {}",
            programs.join(", then "),
            self.program
        ));
        (self.verdict, self.checked, self.other_programs) =
            (CaptureVerdict::Inconclusive, Checked::default(), programs);
        (self.tick, self.tick_rate, self.other_footage) = (None, None, [0; 2]);
        self.unknown_scenes.clear();
    }

    /// For how many retraces the capture shows our pictures.
    pub(super) fn recognised(&self) -> usize {
        self.scenes.iter().map(|scene| scene.recognised).sum()
    }

    /// How far into the capture the first scene is.
    pub(super) fn seconds_in(&self) -> f64 {
        self.scenes.iter().find_map(|scene| scene.start).unwrap_or(0) as f64 / self.hertz
    }

    /// The loading pauses that were measured.
    pub(crate) fn timing(&self) -> Timing {
        // Every showing has an entry, so that a scene which plays twice gets each pause in its turn.
        Timing::new(
            self.scenes.iter().map(|scene| (scene.node.clone(), scene.pause.unwrap_or(0) as u32)),
        )
    }
}
