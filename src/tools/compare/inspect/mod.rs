//! The second look: every aligned frame that is not simply equal to ours, against all that its scene could show.

mod checksums;
mod exact;
mod fit;
mod lossy;
mod stage;

use std::ops::Range;

use serde::Serialize;

use super::alignment::CaptureAlignment;
use super::capture::Fetched;
use super::expected::{Moment, Pose, Showing};
use super::image::{Fidelity, Region};
use super::{Original, Replay};
use crate::Result;
use crate::formats::PIXELS;
use stage::SceneModel;

/// A picture that lasts no more retraces than this may be torn between two others.
const LONGEST_TEAR: usize = 4;
/// Every frame of a lossy video is a new picture. Looking at one in so many retraces is enough.
const LOSSY_STRIDE: usize = 3;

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
pub(super) struct Sighting {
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
    /// They go on past `span` for as long as the gap after it shows more of the same scene.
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
        while column < gap_end && (column < span.end || self.alignment.is_lit(column)) {
            let limit = if column < span.end { span.end } else { gap_end };
            let mut end = observed.next_change(column).min(limit);
            if *fidelity == Fidelity::Lossy {
                end = end.max(column + LOSSY_STRIDE).min(limit);
            }
            let moment = moments[column.min(span.end - 1)].unwrap_or(showing.moments.start);
            let last = sightings.last().map(|sighting| sighting.pose);
            let sighting = self.look(column..end, showing, moment, last, &mut stage)?;
            if column >= span.end && sighting.fault.is_some() {
                break;
            }
            sightings.push(sighting);
            column = end;
        }
        self.forgive_passing_faults(&mut sightings);
        self.demand_full_brightness(&mut sightings, showing, span);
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
        let Moment { retrace, pose: hint, .. } = expected.moments[moment];
        let mut sighting = Sighting { columns: columns.clone(), pose: hint, fault: None };
        let ours = expected.signature(moment);
        if observed
            .signature(columns.start)
            .is_none_or(|theirs| theirs.identity() == ours.identity())
        {
            return Ok(sighting);
        }
        let machine = self.replay.at(retrace)?;
        let stage = match stage {
            Some(stage) if machine.scene().is_some() => stage,
            _ => stage.insert(SceneModel::of(machine, *fidelity)?),
        };
        stage.palette = machine.frame().source_palette().clone();
        stage.fade_steps = nearest_fade(
            &expected.moments[showing.moments.clone()],
            moment - showing.moments.start,
        );

        let (last, frame) = (last.unwrap_or(hint), observed.frames[columns.start] as usize);
        match self.reference {
            Original::Trace(trace) => match stage.judge_checksums(trace.rows[frame], hint, last) {
                Ok(pose) => sighting.pose = pose,
                Err(fault) => sighting.fault = Some(fault),
            },
            Original::Video(capture) => {
                if matches!(capture.fetch(frame)?, Fetched::Damaged | Fetched::PastEnd) {
                    return Ok(sighting);
                }
                let theirs = capture.image().colours();
                let pose = stage.fit(theirs, hint, last);
                let mixed = if columns.len() <= LONGEST_TEAR {
                    neighbours(stage, pose, last)
                } else {
                    Vec::new()
                };
                sighting.pose = pose;
                sighting.fault = match fidelity {
                    Fidelity::Lossy => stage.judge_lossy(theirs, pose, &mixed),
                    _ => stage.judge_exact(theirs, pose, &mixed),
                };
            }
        }
        Ok(sighting)
    }

    /// A brief fault between sound pictures is no difference where it can be the change from one scene to the
    /// next, or a codec catching up.
    fn forgive_passing_faults(&self, sightings: &mut [Sighting]) {
        let is_lossy = self.alignment.fidelity == Fidelity::Lossy;
        let faulty: Vec<_> = sightings.iter().map(|sighting| sighting.fault.is_some()).collect();
        let count = sightings.len();
        for (at, sighting) in sightings.iter_mut().enumerate() {
            let is_alone =
                faulty[at.saturating_sub(1)..count.min(at + 2)].iter().filter(|&&it| it).count()
                    == 1;
            let may_pass = is_lossy || at == 0 || at + 1 == count;
            if count > 1 && is_alone && may_pass && sighting.columns.len() <= LONGEST_TEAR {
                sighting.fault = None;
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
        let slack = if self.alignment.fidelity == Fidelity::Lossy { 2 } else { 0 };
        // A capture that starts or ends in the fade, or skips frames, may just have missed the top.
        if least > slack && lingers > if is_whole { 6 + full / 4 } else { 24 } {
            let fault = FrameFault::new(DifferenceKind::Colours, [0, PIXELS - 1].into_iter(), 0);
            sightings
                .iter_mut()
                .filter(|it| at_least(it))
                .for_each(|sighting| _ = sighting.fault.get_or_insert(fault));
        }
    }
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
