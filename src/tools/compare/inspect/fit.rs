//! Finding the pose that a captured frame is nearest to: its fade, its background and its text, each by itself.

use std::rc::Rc;

use super::stage::SceneModel;
use crate::formats::{Level, PIXELS, Pixels};
use crate::tools::compare::expected::Pose;
use crate::tools::compare::image::{Fidelity, PaddedRgb, distance};

/// How many different pictures an animation may have moved on since it was last looked at.
const PICTURES_AHEAD: usize = 6;
/// How far to look for them, through frames that change nothing.
const FRAMES_AHEAD: u32 = 64;
/// One pixel in so many is enough to tell a fade's level. It is prime, so that they form no columns.
const SAMPLING: usize = 257;

impl SceneModel {
    /// `hint` is our pose by the alignment, and `last` that of the previous frame.
    pub(super) fn fit(&mut self, theirs: &[PaddedRgb], hint: Pose, last: Pose) -> Pose {
        let mut pose = hint;
        // Under the wrong background a frame looks faded, and the alignment may have thought so too.
        if self.fade_steps > 0 && hint.dimmed != last.dimmed {
            let as_before = Pose { dimmed: last.dimmed, ..hint };
            pose.advances = self.fit_background(theirs, as_before, last.advances);
        }
        // Each of the two is judged under the other, so a fade gets a second look.
        for _ in 0..2 {
            pose.dimmed = self.fit_fade(theirs, pose);
            let before = pose.advances;
            pose.advances = self.fit_background(theirs, pose, last.advances);
            if pose.advances == before || self.fade_steps == 0 {
                break;
            }
        }
        if self.lettering.reveals && !self.lettering.masked {
            pose.visible = match self.fidelity {
                Fidelity::Lossy => self.fit_blurred_reveal(theirs, pose),
                _ => self.fit_reveal(theirs, pose),
            };
        }
        pose
    }

    fn fit_fade(&mut self, theirs: &[PaddedRgb], pose: Pose) -> u8 {
        if self.fade_steps == 0 {
            return 0;
        }
        if self.fidelity == Fidelity::Lossy {
            return self.fit_blurred_fade(theirs, pose);
        }
        let (ours, mask) = (self.compose(pose), self.lettering.mask());
        // Text on black has nothing to show but its letters.
        let letters =
            self.lettering.strokes.iter().step_by(13).map(|&(place, _)| usize::from(place));
        let places =
            (0..PIXELS).step_by(SAMPLING).chain(letters).filter(|place| !mask.contains(place));
        let samples: Vec<_> =
            places.map(|place| (self.palette.colour(ours[place]), theirs[place])).collect();
        let error = |dimmed: u8| -> u32 {
            let level = u16::from(self.fade_steps - dimmed);
            let values: [u8; 64] = std::array::from_fn(|source| {
                Level::new((source as u16 * level / u16::from(self.fade_steps)) as u8).widen()
            });
            let faded = |source: [Level; 3]| {
                let [red, green, blue] = source.map(|level| values[usize::from(level.get())]);
                self.fidelity.keep([red, green, blue, 0])
            };
            samples.iter().map(|&(source, colour)| distance(faded(source), colour)).sum()
        };
        let hint = pose.dimmed.min(self.fade_steps);
        if error(hint) == 0 {
            return hint;
        }
        // The error falls towards the true level, but in steps, so a coarse look comes first.
        let nearest = |levels: &mut dyn Iterator<Item = u8>| {
            levels.min_by_key(|&dimmed| (error(dimmed), dimmed.abs_diff(hint))).unwrap_or(hint)
        };
        let coarse = nearest(&mut (0..=self.fade_steps).step_by(8));
        nearest(&mut (coarse.saturating_sub(7)..=self.fade_steps.min(coarse + 7)))
    }

    fn fit_background(&mut self, theirs: &[PaddedRgb], pose: Pose, last: u32) -> u32 {
        let colours = self.colours(pose.dimmed);
        let mut best = (pose.advances, self.reel.picture(pose.advances));
        let mut tried = vec![best.1.clone()];
        let around_hint = pose.advances.saturating_sub(1)..=pose.advances + 1;
        for advances in around_hint.chain(last..last + FRAMES_AHEAD) {
            let picture = self.reel.picture(advances);
            if tried.iter().any(|other| Rc::ptr_eq(other, &picture)) {
                continue;
            }
            if is_nearer(&picture, &best.1, &colours, theirs) {
                best = (advances, picture.clone());
            }
            tried.push(picture);
            if tried.len() > 3 + PICTURES_AHEAD {
                break;
            }
        }
        best.0
    }

    /// Paints one character after another, and keeps count of how much nearer each brings the picture.
    fn fit_reveal(&mut self, theirs: &[PaddedRgb], pose: Pose) -> u32 {
        let colours = self.colours(pose.dimmed);
        let mut ours = self.compose(Pose { visible: 0, ..pose });
        let (mut error, mut start) = (0, 0);
        let mut best = (0, pose.visible, 0);
        for (visible, &end) in (1u32..).zip(&self.lettering.ends) {
            for &(place, index) in &self.lettering.strokes[start..end] {
                let place = usize::from(place);
                let error_of =
                    |index: u8| i64::from(distance(colours[usize::from(index)], theirs[place]));
                error += error_of(index) - error_of(std::mem::replace(&mut ours[place], index));
            }
            best = best.min((error, visible.abs_diff(pose.visible), visible));
            start = end;
        }
        best.2
    }
}

/// Whether `first` is more like their frame than `second`, judged by one pixel of each short run in which the two differ.
fn is_nearer(
    first: &Pixels,
    second: &Pixels,
    colours: &[PaddedRgb; 256],
    theirs: &[PaddedRgb],
) -> bool {
    let mut lead = 0;
    let runs = first
        .as_chunks::<16>()
        .0
        .iter()
        .zip(second.as_chunks::<16>().0)
        .zip(theirs.as_chunks::<16>().0);
    for ((first, second), theirs) in runs {
        let unlike = u128::from_le_bytes(*first) ^ u128::from_le_bytes(*second);
        if unlike != 0 {
            let at = unlike.trailing_zeros() as usize / 8;
            let error = |index: u8| i64::from(distance(colours[usize::from(index)], theirs[at]));
            lead += error(second[at]) - error(first[at]);
        }
    }
    lead > 0
}
