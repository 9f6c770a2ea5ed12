//! From what was measured to the verdict.

use std::ops::Range;

use super::findings::{CaptureVerdict, Checked, Coverage, Findings, Measured, SceneFindings};
use super::recording::CaptureFacts;
use super::{pace, summary};
use crate::engine::machine::{Machine, Tick};

impl Findings {
    pub(super) fn new(
        machine: &Machine,
        capture: CaptureFacts,
        tolerance: u32,
        measured: Measured,
    ) -> Self {
        let Measured {
            scenes,
            unknown_scenes,
            other_footage,
            lacks,
            extent,
            tick_rates,
            has_holes,
        } = measured;
        let tick_rate = pace::pooled(&tick_rates);
        let ticks = tick_rate.map_or(Tick::ALL.into(), pace::possible_ticks);
        let whole = scenes.iter().filter(|it| it.compared && it.coverage == Coverage::Whole);
        let checked = Checked {
            scenes: whole.clone().count(),
            retraces: whole.map(|it| it.expected.total()).sum(),
        };
        let mut findings = Self {
            program: machine.innermost().program.to_string(),
            hertz: machine.refresh().hertz(),
            tolerance,
            capture,
            captions_masked: machine.game().has_substitute_font(),
            agrees: false,
            summary: Vec::new(),
            verdict: CaptureVerdict::Inconclusive,
            reason: None,
            checked,
            tick: (ticks.len() == 1).then(|| ticks[0]),
            tick_rate,
            tick_played: machine.clocks().tick,
            other_programs: Vec::new(),
            unknown_scenes,
            other_footage,
            lacks,
            has_holes,
            extent,
            scenes,
        };
        findings.judge();
        findings
    }

    fn judge(&mut self) {
        let scenes = &self.scenes;
        let is_amiss = |it: &SceneFindings| {
            it.differs || it.pace_differs || it.is_mistimed() || it.is_missing()
        };
        let is_amiss = scenes.iter().any(is_amiss)
            || self.unknown_scenes.iter().any(|it| !it.at_edge)
            || self.tick_rate.is_some_and(|rate| !rate.allows(self.tick_played.hertz()));
        let reason = if !scenes.iter().any(|scene| scene.found) {
            Some("no scene was found")
        } else if !scenes.iter().any(|scene| scene.compared) {
            Some("no picture could be compared, as with text alone in the substitute font")
        } else if is_amiss && self.checked.scenes + self.recognised() > 0 {
            None
        } else if scenes.iter().any(|scene| !scene.keys.is_empty()) {
            Some("the capture is cut short as by a key, which a wrong length would look like too")
        } else if self.checked.scenes == 0 {
            Some("the capture holds no whole scene whose picture could be compared")
        } else if !self.unknown_scenes.is_empty() {
            Some("a picture of the game's adjoins it, which may be a scene that we lack")
        } else if self.lacks.contains(&true) {
            Some("the original may lack what we play at the start or the end")
        } else {
            self.has_holes.then_some("some frames of the capture cannot be read")
        };
        self.verdict = match reason {
            Some(_) => CaptureVerdict::Inconclusive,
            None if is_amiss => CaptureVerdict::Differs,
            None => CaptureVerdict::Agrees,
        };
        (self.agrees, self.reason) =
            (self.verdict == CaptureVerdict::Agrees, reason.map(String::from));
        self.summary = summary::sentences(self);
    }

    /// Drops the doubt about pictures at the edges that belong to the programs with these `extents`.
    pub(super) fn excuse(&mut self, extents: &[Range<usize>]) {
        self.unknown_scenes.retain(|scene| {
            let nearest =
                if scene.after.is_some() { scene.start } else { scene.start + scene.retraces - 1 };
            let slack = self.tolerance as usize;
            let explains = |it: &Range<usize>| {
                *it != self.extent
                    && (it.start.saturating_sub(slack)..it.end + slack).contains(&nearest)
            };
            !scene.at_edge || !extents.iter().any(explains)
        });
        self.judge();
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
        (self.agrees, self.lacks) = (false, [false; 2]);
        self.unknown_scenes.clear();
        self.summary = summary::sentences(self);
    }
}
