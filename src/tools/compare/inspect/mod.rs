//! The second look: every aligned frame that is not simply equal to ours, against all that its scene could show.

mod checksums;
mod exact;
mod fit;
mod letters;
mod lossy;
mod stage;

use std::ops::Range;

use serde::Serialize;

use super::Replay;
use super::alignment::CaptureAlignment;
use super::capture::Fetched;
use super::expected::{Moment, Pose, Showing};
use super::image::{Fidelity, Region};
use super::recording::Original;
use crate::Result;
use crate::engine::machine::Phase;
use crate::formats::PIXELS;
use stage::SceneModel;

/// A picture that lasts no more retraces than this may be torn between two others.
const LONGEST_TEAR: usize = 4;
/// Every frame of a lossy video is a new picture. Looking at one in so many retraces is enough.
pub(super) const LOSSY_STRIDE: usize = 2;
/// A codec may take this many retraces to catch up with a change.
const LONGEST_SMEAR: usize = 7;
/// In lossy video, this share of a fade cannot be told from full brightness.
const LOSSY_LEVELS: u8 = 8;

/// In what a frame differs from ours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum DifferenceKind {
    /// In the caption and nowhere else.
    Caption,
    /// The same picture, in other colours.
    Colours,
    Picture,
}

/// What is wrong with one frame.
#[derive(Clone, Copy, Debug)]
pub(super) struct FrameFault {
    pub(super) kind: DifferenceKind,
    pub(super) region: Option<Region>,
    /// How plain it is to see.
    pub(super) weight: u64,
}

impl FrameFault {
    fn new(kind: DifferenceKind, places: impl Iterator<Item = usize>, weight: u64) -> Self {
        Self { kind, region: Region::around(places), weight }
    }
}

/// One picture of the capture, for as long as it stands.
#[derive(Clone)]
pub(super) struct Sighting {
    /// Whether its pixels were held against ours. If not, its pose is only that of the alignment.
    pub(super) is_examined: bool,
    pub(super) columns: Range<usize>,
    pub(super) pose: Pose,
    pub(super) fault: Option<FrameFault>,
}

pub(super) struct Inspector<'a> {
    pub(super) alignment: &'a CaptureAlignment,
    pub(super) reference: &'a mut Original,
    pub(super) replay: Replay,
}

impl Inspector<'_> {
    /// The pictures of one scene. Scenes must be taken in order.
    ///
    /// They go on past `span` through all that is lit before the next scene. After the last, they stop at other footage.
    pub(super) fn inspect(
        &mut self,
        showing: &Showing,
        span: &Range<usize>,
    ) -> Result<Vec<Sighting>> {
        let CaptureAlignment { observed, moments, fidelity, .. } = self.alignment;
        let gap_end =
            span.end + moments[span.end..].iter().take_while(|moment| moment.is_none()).count();
        let mut sightings: Vec<Sighting> = Vec::new();
        let (mut stage, mut column) = (None, span.start);
        // The last picture that was looked at, and our pose at the time.
        let mut model: Option<(usize, Pose)> = None;
        while column < gap_end {
            let limit = if column < span.end { span.end } else { gap_end };
            let mut end = observed.next_change(column).min(limit);
            if *fidelity == Fidelity::Lossy {
                end = end.max(column + LOSSY_STRIDE).min(limit);
                end += observed.columns[end..limit].iter().take_while(|it| !it.seen).count();
            }
            let columns = std::mem::replace(&mut column, end)..end;
            let is_after = columns.start >= span.end;
            let is_last = is_after && gap_end == moments.len();
            let has_gone =
                || sightings.iter().rev().take_while(|it| it.fault.is_some()).count() > 1;
            let is_dark = is_after && !self.alignment.is_lit(columns.start);
            if is_last && (is_dark || showing.is_masked || has_gone()) {
                break;
            } else if is_dark {
                continue;
            }
            let moment = moments[columns.start.min(span.end - 1)].unwrap_or(showing.moments.start);
            let hint = self.alignment.expected.moments[moment].pose;
            let is_steady = model.is_some_and(|(looked_at, pose)| {
                let pair = observed.signature(looked_at).zip(observed.signature(columns.start));
                *fidelity == Fidelity::Lossy
                    && pose == hint
                    && pair.is_some_and(|(a, b)| a.is_steady(b))
            });
            let sighting = match sightings.last() {
                Some(last) if is_steady && last.fault.is_none() => {
                    Sighting { columns, ..last.clone() }
                }
                last => {
                    model = Some((columns.start, hint));
                    self.look(columns, showing, moment, last.map(|it| it.pose), &mut stage)?
                }
            };
            sightings.push(sighting);
        }
        let own = own_count(&sightings, span);
        if gap_end == moments.len() {
            sightings.truncate(own);
        }
        self.forgive_passing_faults(&mut sightings[..own]);
        self.demand_full_brightness(&mut sightings[..own], showing, span);
        Ok(sightings)
    }

    fn look(
        &mut self,
        columns: Range<usize>,
        showing: &Showing,
        moment: usize,
        last: Option<Pose>,
        stage: &mut Option<SceneModel>,
    ) -> Result<Sighting> {
        let CaptureAlignment { expected, observed, fidelity, .. } = self.alignment;
        let Moment { retrace, pose: hint, fade_steps, .. } = expected.moments[moment];
        let mut sighting =
            Sighting { columns: columns.clone(), pose: hint, fault: None, is_examined: false };
        let is_after = self.alignment.moments[columns.start].is_none();
        let (ours, Some(theirs)) = (expected.signature(moment), observed.signature(columns.start))
        else {
            return Ok(sighting);
        };
        let stranger = FrameFault::new(DifferenceKind::Picture, std::iter::empty(), 0);
        if showing.is_masked {
            sighting.fault = is_after.then_some(stranger);
            return Ok(sighting);
        }
        // The dim frames of lossy video hold nothing that the bright ones do not show better.
        if *fidelity == Fidelity::Lossy && !is_after && hint.dimmed > fade_steps / LOSSY_LEVELS {
            return Ok(sighting);
        }
        sighting.is_examined = true;
        if theirs.identity() == ours.identity() {
            return Ok(sighting);
        }
        let machine = self.replay.at(retrace)?;
        let stage = match stage {
            Some(stage) if machine.scene().is_some() => stage,
            _ => stage.insert(SceneModel::of(machine, *fidelity)?),
        };
        let moments = &expected.moments[showing.moments.clone()];
        stage.light(
            machine.frame().source_palette(),
            nearest_fade(moments, moment - showing.moments.start),
        );

        let (last, frame) = (last.unwrap_or(hint), observed.frames[columns.start] as usize);
        match self.reference {
            Original::Trace(trace) => match stage.judge_checksums(trace.rows[frame], hint, last) {
                Ok(pose) => (sighting.pose, sighting.is_examined) = (pose, !stage.lettering.masked),
                Err(fault) => sighting.fault = Some(fault),
            },
            Original::Video(capture) => {
                if matches!(capture.fetch(frame)?, Fetched::Damaged | Fetched::PastEnd) {
                    return Ok(Sighting { is_examined: false, ..sighting });
                }
                let theirs = capture.image().colours();
                (sighting.pose, sighting.fault) = if *fidelity == Fidelity::Lossy {
                    let tiles = lossy::tones(theirs);
                    let pose = stage.fit_blurred(theirs, &tiles, hint, last);
                    let mixed = neighbours(stage, pose, last);
                    let fault = stage.judge_lossy(&tiles, pose, &mixed);
                    (pose, fault.or_else(|| stage.judge_letters(theirs, pose)))
                } else {
                    let pose = stage.fit_exact(theirs, hint, last);
                    let may_be_torn = columns.len() <= LONGEST_TEAR;
                    let mixed =
                        if may_be_torn { neighbours(stage, pose, last) } else { Vec::new() };
                    (pose, stage.judge_exact(theirs, pose, &mixed))
                };
            }
        }
        // What has faded out cannot be held.
        let has_faded = is_after && expected.moments[moment].phase == Phase::FadeOut && ours.black;
        if has_faded && sighting.pose.dimmed < stage.fade_steps / 2 {
            sighting.fault.get_or_insert(stranger);
        }
        Ok(sighting)
    }

    /// A brief fault between sound pictures is no difference where it can be the change from one scene to the
    /// next, or a codec catching up.
    fn forgive_passing_faults(&self, sightings: &mut [Sighting]) {
        let is_lossy = self.alignment.fidelity == Fidelity::Lossy;
        let (count, mut start) = (sightings.len(), 0);
        for run in sightings.chunk_by_mut(|a, b| a.fault.is_some() == b.fault.is_some()) {
            let length: usize = run.iter().map(|sighting| sighting.columns.len()).sum();
            let is_at_edge = run.len() == 1 && (start == 0 || start + 1 == count);
            let may_pass = if is_lossy {
                length <= LONGEST_SMEAR
            } else {
                is_at_edge && length <= LONGEST_TEAR
            };
            start += run.len();
            if run.len() < count && may_pass && run[0].fault.is_some() {
                run.iter_mut().for_each(|it| (it.fault, it.is_examined) = (None, false));
            }
        }
    }

    /// A palette that is too dark all over looks like a fade in every single frame, but one that never ends.
    fn demand_full_brightness(
        &self,
        sightings: &mut [Sighting],
        showing: &Showing,
        span: &Range<usize>,
    ) {
        let CaptureAlignment { expected, observed, .. } = self.alignment;
        let is_whole = span.start > 0 && span.end < observed.columns.len();
        let full = expected.moments[showing.moments.clone()]
            .iter()
            .filter(|it| it.pose.dimmed == 0)
            .count();
        let least = sightings.iter().map(|sighting| sighting.pose.dimmed).min().unwrap_or(0);
        let at_least = |sighting: &Sighting| {
            sighting.pose.dimmed <= least.saturating_add(1)
                && self.alignment.is_lit(sighting.columns.start)
        };
        let lingers: usize =
            sightings.iter().filter(|it| at_least(it)).map(|sighting| sighting.columns.len()).sum();
        let steps = expected.moments[showing.moments.clone()].iter().map(|it| it.fade_steps).max();
        let is_lossy = self.alignment.fidelity == Fidelity::Lossy;
        let slack = steps.filter(|_| is_lossy).unwrap_or(0) / LOSSY_LEVELS;
        // A capture that starts or ends in the fade, or skips frames, may just have missed the top.
        if least > slack && !showing.is_masked && lingers > if is_whole { 6 + full / 4 } else { 24 }
        {
            let fault = FrameFault::new(DifferenceKind::Colours, [0, PIXELS - 1].into_iter(), 0);
            sightings
                .iter_mut()
                .filter(|it| at_least(it))
                .for_each(|sighting| _ = sighting.fault.get_or_insert(fault));
        }
    }
}

/// How many of the pictures are the scene's own: those before the first stranger in the gap after it.
pub(super) fn own_count(sightings: &[Sighting], span: &Range<usize>) -> usize {
    sightings.iter().take_while(|it| it.columns.start < span.end || it.fault.is_none()).count()
}

/// The length of the fade that a moment of a scene is in or nearest to, or 0.
fn nearest_fade(moments: &[Moment], at: usize) -> u8 {
    let (fade_in, fade_out) = (moments[0].fade_steps, moments[moments.len() - 1].fade_steps);
    if fade_out == 0 || (fade_in > 0 && at <= usize::from(fade_in)) { fade_in } else { fade_out }
}

/// The poses that a frame may be mixed with, when the picture or the palette changed while it was being shown.
fn neighbours(stage: &SceneModel, pose: Pose, last: Pose) -> Vec<Pose> {
    let mut poses = vec![last];
    let visible = [pose.visible, 0, u32::MAX];
    for advances in [pose.advances, pose.advances.saturating_sub(1), pose.advances + 1] {
        let visible = &visible[..if stage.lettering.reveals { 3 } else { 1 }];
        poses.extend(visible.iter().map(|&visible| Pose { advances, visible, ..pose }));
    }
    if stage.fade_steps > 0 {
        poses.extend(
            [pose.dimmed.saturating_sub(1), pose.dimmed + 1].map(|dimmed| Pose { dimmed, ..pose }),
        );
    }
    poses.retain(|&other| other != pose);
    poses
}
