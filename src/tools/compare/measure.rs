//! From an aligned and inspected scene to its figures.

use std::ops::Range;

use super::align::LONGEST_SLIP;
use super::alignment::CaptureAlignment;
use super::edges::Edges;
use super::expected::Showing;
use super::findings::{
    Coverage, Difference, KeyPress, Measured, Phases, PressedKey, Sample, SceneFindings,
    UnknownScene,
};
use super::image::Fidelity;
use super::inspect::{DifferenceKind, FrameFault, LOSSY_STRIDE, Sighting, own_count};
use super::motion::Stopwatch;
use crate::engine::machine::{Machine, Phase};

/// Takes the scenes in order.
pub(super) struct SceneMeasurer<'a> {
    alignment: &'a CaptureAlignment,
    edges: Edges<'a>,
    stopwatch: Stopwatch,
    masks_captions: bool,
    /// The user's tolerance, and what the capture's frame rate leaves open.
    tolerance: usize,
    /// The column after the last scene that was found.
    previous_end: Option<usize>,
    /// The column after the last picture of that scene, which a pause may have held.
    held_end: usize,
    /// The column after the last unknown scene.
    unknown_end: usize,
    measured: Measured,
    differing: Vec<Range<u64>>,
}

impl<'a> SceneMeasurer<'a> {
    pub(super) fn new(
        alignment: &'a CaptureAlignment,
        machine: &'a Machine,
        tolerance: u32,
        trimmed: [bool; 2],
    ) -> Self {
        let unseen = alignment
            .observed
            .frames
            .chunk_by(u32::eq)
            .map(|frame| frame.len() - 1)
            .max()
            .unwrap_or(0);
        let tolerance = tolerance as usize + unseen;
        let frames = alignment.observed.frames.chunk_by(u32::eq).count();
        let frame = alignment.observed.frames.len() as f64 / frames as f64;
        let stride = if alignment.fidelity == Fidelity::Lossy { LOSSY_STRIDE } else { 1 };
        Self {
            alignment,
            edges: Edges { alignment, machine, tolerance, trimmed },
            stopwatch: Stopwatch {
                hertz: machine.refresh().hertz(),
                tick: machine.clocks().tick,
                interval: frame.max(stride as f64),
                tolerance,
            },
            masks_captions: machine.game().has_substitute_font(),
            tolerance,
            previous_end: None,
            held_end: 0,
            unknown_end: 0,
            measured: Measured::default(),
            differing: Vec::new(),
        }
    }

    pub(super) fn add_absent(&mut self, showing: &Showing) {
        let mut scene = self.expectations(showing);
        self.stopwatch.time(&mut scene, &self.alignment.expected, showing, &[]);
        self.measured.scenes.push(scene);
    }

    pub(super) fn add_found(
        &mut self,
        showing: &Showing,
        span: &Range<usize>,
        sightings: &[Sighting],
    ) {
        let (sightings, after) = sightings.split_at(own_count(sightings, span));
        let (end, first) = (self.end_of(showing, span, sightings), self.alignment.observed.first);
        let mut captured = self.lengths(self.alignment.pairs(span).map(|(_, moment)| moment));
        captured.content = captured.content + end - span.end;
        let examined =
            sightings.iter().filter(|it| it.is_examined && self.alignment.is_lit(it.columns.start));
        let mut scene = SceneFindings {
            found: true,
            offset: self.offset(showing, span).map(|offset| offset + first as i64),
            coverage: self.edges.coverage(showing, span),
            start: Some(first + span.start),
            pause: self
                .previous_end
                .map(|previous| span.start.saturating_sub(previous.max(self.unknown_end))),
            captured: Some(captured),
            offsets: self.phase_offsets(showing, span),
            difference: self.difference(span, sightings),
            recognised: examined
                .clone()
                .filter(|it| it.fault.is_none())
                .map(|it| it.columns.len())
                .sum(),
            ..self.expectations(showing)
        };
        scene.differs = scene.difference.is_some();
        scene.compared = scene.differs || scene.recognised > 0;
        if scene.coverage == Coverage::Whole {
            let phases = captured.all().into_iter().zip(scene.expected.all());
            let mut lengths = phases.chain([(captured.total(), scene.expected.total())]);
            scene.drift = Some(captured.total() as i64 - scene.expected.total() as i64);
            scene.timing_differs =
                lengths.any(|(theirs, ours)| theirs.abs_diff(ours) > self.tolerance);
        }
        let rate = self.stopwatch.time(&mut scene, &self.alignment.expected, showing, sightings);
        self.measured.tick_rates.extend(rate);
        self.note_cut(&mut scene, showing, captured);
        self.note_unknown(&scene, span, after);
        self.held_end = sightings.last().map_or(end, |it| it.columns.end.max(end));
        if self.previous_end.replace(end).is_some() {
            let passed_over =
                self.measured.scenes.iter_mut().rev().take_while(|scene| !scene.found);
            passed_over.for_each(|scene| scene.coverage = Coverage::Skipped);
        }
        self.note_differing(span, sightings);
        self.measured.scenes.push(scene);
    }

    /// What was measured, and the runs of retraces that differ.
    pub(super) fn finish(mut self) -> (Measured, Vec<Range<u64>>) {
        let CaptureAlignment { observed, spans, .. } = self.alignment;
        if let Some(first) = spans.iter().flatten().next() {
            let found = first.start..self.held_end.min(observed.columns.len());
            self.measured.has_holes =
                observed.columns[found.clone()].iter().any(|it| it.picture.is_none());
            self.edges.examine(found, &mut self.measured);
        }
        (self.measured, self.differing)
    }

    fn expectations(&self, showing: &Showing) -> SceneFindings {
        SceneFindings {
            node: showing.node.to_string(),
            title: showing.title.clone(),
            retrace: self.alignment.expected.moments[showing.moments.start].retrace,
            expected: self.lengths(showing.moments.clone()),
            caption_masked: self.masks_captions && showing.characters > 0,
            ..SceneFindings::default()
        }
    }

    /// A key ends a scene's content, and leaves its fades and its pace as they are.
    fn note_cut(&self, scene: &mut SceneFindings, showing: &Showing, captured: Phases<usize>) {
        let ours = scene.expected;
        let fades = [(captured.fade_in, ours.fade_in), (captured.fade_out, ours.fade_out)];
        if !scene.timing_differs {
            return;
        }
        // A still waits only once its caption is whole, so finishing that shortens it by itself.
        let moments = &self.alignment.expected.moments[showing.moments.clone()];
        let revealing = moments
            .iter()
            .filter(|it| it.phase == Phase::Content && it.pose.visible < showing.characters);
        let saved =
            scene.keys.first().map_or(0, |press| revealing.count().saturating_sub(press.step));
        let is_explained =
            saved > 0 && (captured.content + saved).abs_diff(ours.content) <= self.tolerance;
        if captured.content >= ours.content
            || fades.iter().any(|(a, b)| a.abs_diff(*b) > self.tolerance)
        {
            scene.keys.clear();
        } else if !is_explained && !scene.pace_differs {
            let step = captured.content;
            scene.keys.push(KeyPress { key: PressedKey::Space, step, ends_scene: true });
        }
    }

    /// A loading pause holds a picture of the scene before it, or black. Anything else is a scene that we lack.
    fn note_unknown(&mut self, scene: &SceneFindings, span: &Range<usize>, after: &[Sighting]) {
        let observed = &self.alignment.observed;
        let held = observed.signature(span.end - 1).filter(|_| scene.differs);
        let is_held =
            |column| held.zip(observed.signature(column)).is_some_and(|(a, b)| a.is_steady(b));
        let strays = after.iter().filter(|it| it.fault.is_some() && !is_held(it.columns.start));
        let columns: Vec<_> = strays.flat_map(|it| it.columns.clone()).collect();
        if columns.len() > self.tolerance {
            self.measured.unknown_scenes.push(UnknownScene {
                after: Some(scene.node.clone()),
                at_edge: false,
                start: observed.first + columns[0],
                retraces: columns.len(),
                frame: observed.frames[columns[columns.len() / 2]],
            });
            // It is no loading pause.
            self.unknown_end = columns[columns.len() - 1] + 1;
        }
    }

    fn lengths(&self, moments: impl Iterator<Item = usize>) -> Phases<usize> {
        let mut lengths = Phases::default();
        for moment in moments {
            *match self.alignment.expected.moments[moment].phase {
                Phase::FadeIn => &mut lengths.fade_in,
                Phase::FadeOut => &mut lengths.fade_out,
                _ => &mut lengths.content,
            } += 1;
        }
        lengths
    }

    /// A scene runs on into the gap after it for as long as its picture keeps changing there. The pause is what holds.
    fn end_of(&self, showing: &Showing, span: &Range<usize>, sightings: &[Sighting]) -> usize {
        let CaptureAlignment { expected, moments, .. } = self.alignment;
        let flicker = u8::from(self.alignment.fidelity == Fidelity::Lossy);
        let last_change = sightings
            .chunk_by(|Sighting { pose: a, .. }, Sighting { pose: b, .. }| {
                (a.advances, a.visible) == (b.advances, b.visible)
                    && a.dimmed.abs_diff(b.dimmed) <= flicker
            })
            .last()
            .map_or(0, |held| held[0].columns.start);
        // Another clock phase moves the last change, but not the end of a wait, which cannot be seen.
        let due = span.start + showing.moments.len();
        let earliest = due.saturating_sub(if showing.plays_until_end { 0 } else { LONGEST_SLIP });
        let held = moments.get(span.end..due.max(span.end + 1));
        let has_only_slipped = (earliest..=due + LONGEST_SLIP).contains(&span.end)
            && held.is_some_and(|held| held.iter().all(Option::is_none))
            && expected.moments[showing.moments.end - 1].phase == Phase::Content;
        // Lossy video never holds a picture exactly, so the alignment may give a pause to the animation before it.
        let has_stopped = self.alignment.fidelity == Fidelity::Lossy
            && showing.beat.is_some()
            && last_change <= due + LONGEST_SLIP
            && due < span.end
            && expected.moments[showing.moments.end - 1].phase == Phase::Content;
        last_change.max(if has_only_slipped || has_stopped { due } else { span.end })
    }

    fn offset(&self, showing: &Showing, span: &Range<usize>) -> Option<i64> {
        let CaptureAlignment { expected, .. } = self.alignment;
        let first_lit = showing.moments.clone().find(|&moment| !expected.signature(moment).black);
        let first_lit = first_lit.unwrap_or(showing.moments.start);
        let (column, reached) = self.alignment.arrival(span, first_lit)?;
        // Where the capture starts after that retrace, it is the offset that it would have had.
        let is_late = self.edges.is_entered_late(showing, span);
        Some(
            column as i64
                - expected.moments[if is_late { reached } else { first_lit }].retrace as i64,
        )
    }

    fn phase_offsets(&self, showing: &Showing, span: &Range<usize>) -> Phases<Option<i64>> {
        let CaptureAlignment { expected, fidelity, .. } = self.alignment;
        let moments = &expected.moments;
        let offset = |phase| {
            let reached = self.alignment.pairs(span).rev().map(|(_, moment)| moment);
            let mut lit = reached.filter(|&at| {
                moments[at].phase == phase && expected.signature(at).is_lit(*fidelity)
            });
            let last = lit.next()?;
            let held = (showing.moments.start..=last)
                .rev()
                .take_while(|&at| moments[at].picture == moments[last].picture);
            let change = held.last()?;
            let (column, reached) = self.alignment.arrival(span, change)?;
            let ours = moments[if column == 0 { reached } else { change }].retrace;
            Some((self.alignment.observed.first + column) as i64 - ours as i64)
        };
        Phases {
            fade_in: offset(Phase::FadeIn),
            content: offset(Phase::Content),
            fade_out: offset(Phase::FadeOut),
        }
    }

    fn retrace_at(&self, span: &Range<usize>, column: usize) -> u64 {
        let moment = self.alignment.moments[column.min(span.end - 1)];
        moment.map_or(0, |moment| self.alignment.expected.moments[moment].retrace)
    }

    fn difference(&self, span: &Range<usize>, sightings: &[Sighting]) -> Option<Difference> {
        let faults: Vec<_> =
            sightings.iter().filter_map(|it| Some((&it.columns, it.fault?))).collect();
        let sample = |&(columns, fault): &(&Range<usize>, FrameFault)| Sample {
            retrace: self.retrace_at(span, columns.start),
            frame: self.alignment.observed.frames[columns.start],
            region: fault.region,
        };
        // The dark frames of a fade can look like any kind of difference, so each frame votes by its weight.
        let votes = |kind: &DifferenceKind| -> u64 {
            faults
                .iter()
                .filter(|(_, it)| it.kind == *kind)
                .map(|(columns, it)| columns.len() as u64 * (it.weight + 1))
                .sum()
        };
        Some(Difference {
            kind: [DifferenceKind::Caption, DifferenceKind::Colours, DifferenceKind::Picture]
                .into_iter()
                .max_by_key(votes)?,
            retraces: faults.iter().map(|(columns, _)| columns.len()).sum(),
            first: sample(faults.first()?),
            clearest: sample(faults.iter().rev().max_by_key(|(_, fault)| fault.weight)?),
        })
    }

    fn note_differing(&mut self, span: &Range<usize>, sightings: &[Sighting]) {
        for run in sightings.split(|sighting| sighting.fault.is_none()) {
            if let (Some(first), Some(last)) = (run.first(), run.last()) {
                self.differing.push(
                    self.retrace_at(span, first.columns.start)
                        ..self.retrace_at(span, last.columns.end - 1) + 1,
                );
            }
        }
    }
}
