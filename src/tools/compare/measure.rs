//! From an aligned and inspected scene to its figures.

use std::ops::Range;

use super::align::LONGEST_SLIP;
use super::alignment::CaptureAlignment;
use super::expected::{Pose, Showing};
use super::findings::{Coverage, Difference, Pace, Phases, Sample, SceneFindings};
use super::inspect::{DifferenceKind, FrameFault, Sighting};
use crate::engine::machine::Phase;

/// A larger step in an animation or a reveal is a key press, and says nothing of the pace.
const LONGEST_STEP: u32 = 8;

/// Takes the scenes in order.
pub(super) struct SceneMeasurer<'a> {
    alignment: &'a CaptureAlignment,
    hertz: f64,
    /// The user's tolerance, and what the capture's frame rate leaves open.
    tolerance: usize,
    /// The column after the last scene that was found.
    previous_end: Option<usize>,
    scenes: Vec<SceneFindings>,
    differing: Vec<Range<u64>>,
}

impl<'a> SceneMeasurer<'a> {
    pub(super) fn new(alignment: &'a CaptureAlignment, hertz: f64, tolerance: u32) -> Self {
        let unseen = alignment
            .observed
            .frames
            .chunk_by(u32::eq)
            .map(|frame| frame.len() - 1)
            .max()
            .unwrap_or(0);
        let tolerance = tolerance as usize + unseen;
        Self {
            alignment,
            hertz,
            tolerance,
            previous_end: None,
            scenes: Vec::new(),
            differing: Vec::new(),
        }
    }

    pub(super) fn add_absent(&mut self, showing: &Showing) {
        self.scenes.push(self.expectations(showing, &[]));
    }

    pub(super) fn add_found(
        &mut self,
        showing: &Showing,
        span: &Range<usize>,
        sightings: &[Sighting],
    ) {
        let end = self.end_of(showing, span, sightings);
        let mut captured = self.lengths(self.alignment.pairs(span).map(|(_, moment)| moment));
        captured.content = captured.content + end - span.end;
        let mut scene = SceneFindings {
            found: true,
            offset: self.offset(showing, span),
            coverage: self.coverage(showing, span),
            start: Some(span.start),
            pause: self.previous_end.map(|previous| span.start - previous),
            captured: Some(captured),
            offsets: self.phase_offsets(showing, span),
            difference: self.difference(span, sightings),
            ..self.expectations(showing, sightings)
        };
        scene.differs = scene.difference.is_some();
        if scene.coverage == Coverage::Whole {
            let phases = captured.all().into_iter().zip(scene.expected.all());
            let mut lengths = phases.chain([(captured.total(), scene.expected.total())]);
            scene.drift = Some(captured.total() as i64 - scene.expected.total() as i64);
            scene.timing_differs =
                lengths.any(|(theirs, ours)| theirs.abs_diff(ours) > self.tolerance);
        }
        if self.previous_end.replace(end).is_some() {
            let passed_over = self.scenes.iter_mut().rev().take_while(|scene| !scene.found);
            passed_over.for_each(|scene| scene.coverage = Coverage::Skipped);
        }
        self.note_differing(span, sightings);
        self.scenes.push(scene);
    }

    /// The scenes, and the runs of retraces that differ.
    pub(super) fn finish(self) -> (Vec<SceneFindings>, Vec<Range<u64>>) {
        (self.scenes, self.differing)
    }

    fn expectations(&self, showing: &Showing, sightings: &[Sighting]) -> SceneFindings {
        let moments = &self.alignment.expected.moments[showing.moments.clone()];
        let pace = |count: fn(&Pose) -> u32| {
            let changes = moments
                .chunk_by(|a, b| a.picture == b.picture)
                .map(|run| (run[0].retrace as usize, count(&run[0].pose)));
            let sound = sightings.iter().filter(|sighting| sighting.fault.is_none());
            let captured = retraces_per_step(
                sound.map(|sighting| (sighting.columns.start, count(&sighting.pose))),
            );
            retraces_per_step(changes).map(|expected| Pace { expected, captured })
        };
        let per_second = |retraces: f64| hundredths(self.hertz / retraces);
        let convert = |pace: Pace, to: &dyn Fn(f64) -> f64| Pace {
            expected: to(pace.expected),
            captured: pace.captured.map(to),
        };
        SceneFindings {
            node: showing.node.to_string(),
            title: showing.title.clone(),
            retrace: moments[0].retrace,
            expected: self.lengths(showing.moments.clone()),
            retraces_per_frame: pace(|pose| pose.advances).map(|pace| convert(pace, &hundredths)),
            characters_per_second: pace(|pose| pose.visible).map(|pace| convert(pace, &per_second)),
            ..SceneFindings::default()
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
        let last_change = sightings
            .chunk_by(|a, b| a.pose == b.pose)
            .last()
            .map_or(0, |held| held[0].columns.start);
        // Another clock phase moves the last change, but not the end of a wait, which cannot be seen.
        let due = span.start + showing.moments.len();
        let earliest = due.saturating_sub(if showing.plays_until_end { 0 } else { LONGEST_SLIP });
        let held = moments.get(span.end..due.max(span.end + 1));
        let has_only_slipped = (earliest..=due + LONGEST_SLIP).contains(&span.end)
            && held.is_some_and(|held| held.iter().all(Option::is_none))
            && expected.moments[showing.moments.end - 1].phase == Phase::Content;
        last_change.max(if has_only_slipped { due } else { span.end })
    }

    fn offset(&self, showing: &Showing, span: &Range<usize>) -> Option<i64> {
        let CaptureAlignment { expected, .. } = self.alignment;
        let first_lit = showing.moments.clone().find(|&moment| !expected.signature(moment).black);
        let first_lit = first_lit.unwrap_or(showing.moments.start);
        let (column, reached) = self.alignment.arrival(span, first_lit)?;
        // Where the capture starts after that retrace, it is the offset that it would have had.
        let is_late =
            self.previous_end.is_none() && (span.start == 0 || reached > first_lit + LONGEST_SLIP);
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
            Some(column as i64 - moments[if column == 0 { reached } else { change }].retrace as i64)
        };
        Phases {
            fade_in: offset(Phase::FadeIn),
            content: offset(Phase::Content),
            fade_out: offset(Phase::FadeOut),
        }
    }

    fn coverage(&self, showing: &Showing, span: &Range<usize>) -> Coverage {
        let moments = &self.alignment.moments;
        let slip = |is_edge: bool| if is_edge { 0 } else { LONGEST_SLIP };
        let entered_late =
            moments[span.start] > Some(showing.moments.start + slip(span.start == 0));
        let left_early = moments[span.end - 1] < Some(showing.moments.end - 1);
        if (entered_late && self.previous_end.is_none())
            || (left_early && span.end == moments.len())
        {
            Coverage::Partial
        } else {
            Coverage::Whole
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

/// The mean time that a count takes to rise by one, from its values at some times. The wait for the first rise is left out.
fn retraces_per_step(counts: impl Iterator<Item = (usize, u32)>) -> Option<f64> {
    let mut changes: Vec<_> = counts.collect();
    changes.dedup_by_key(|&mut (_, count)| count);
    let mut points = vec![(0.0, 0.0)];
    for pair in changes.get(1..)?.windows(2) {
        if let Some(step @ ..=LONGEST_STEP) = pair[1].1.checked_sub(pair[0].1) {
            let (steps, retraces) = points[points.len() - 1];
            points.push((steps + f64::from(step), retraces + (pair[1].0 - pair[0].0) as f64));
        }
    }
    // Each time is rounded to a retrace, so a line through them all says more than the first and the last.
    let mean = points.iter().map(|(steps, _)| steps).sum::<f64>() / points.len() as f64;
    let rise: f64 = points.iter().map(|(steps, retraces)| (steps - mean) * retraces).sum();
    let run: f64 = points.iter().map(|(steps, _)| (steps - mean).powi(2)).sum();
    (points.len() > 1).then(|| rise / run)
}

fn hundredths(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}
