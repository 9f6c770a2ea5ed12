//! Finding the pose that a captured frame is nearest to: its fade, its background and its text, each by itself.

use std::rc::Rc;

use super::stage::{SceneModel, Tone};
use crate::formats::{Level, PIXELS, Pixels};
use crate::tools::compare::expected::Pose;
use crate::tools::compare::image::{PaddedRgb, distance};

/// How many different pictures an animation may have moved on since it was last looked at.
const PICTURES_AHEAD: usize = 6;
/// How far to look for them, through frames that change nothing.
const FRAMES_AHEAD: u32 = 64;
/// One pixel in so many is enough to tell a fade's level. It is prime, so that they form no columns.
const SAMPLING: usize = 257;

impl SceneModel {
    /// `hint` is our pose by the alignment, and `last` that of the previous frame.
    pub(super) fn fit_exact(&mut self, theirs: &[PaddedRgb], hint: Pose, last: Pose) -> Pose {
        let mut pose = self.fit(theirs, hint, last, Self::fit_fade, Self::fit_background);
        if self.lettering.reveals && !self.lettering.masked {
            pose.visible = self.fit_reveal(theirs, pose);
        }
        pose
    }

    /// The same for a lossy frame, which goes by its `tiles`.
    pub(super) fn fit_blurred(
        &mut self,
        theirs: &[PaddedRgb],
        tiles: &[Tone],
        hint: Pose,
        last: Pose,
    ) -> Pose {
        let mut pose =
            self.fit(tiles, hint, last, Self::fit_blurred_fade, Self::fit_blurred_background);
        if self.lettering.reveals && !self.lettering.masked {
            pose.visible = self.fit_blurred_reveal(theirs, pose);
        }
        pose
    }

    fn fit<T>(
        &mut self,
        theirs: &[T],
        hint: Pose,
        last: Pose,
        fade: fn(&mut Self, &[T], Pose) -> u8,
        background: fn(&mut Self, &[T], Pose, u32) -> u32,
    ) -> Pose {
        let mut pose = hint;
        // Under the wrong background a frame looks faded, and the alignment may have thought so too.
        if self.fade_steps > 0 && hint.dimmed != last.dimmed {
            let as_before = Pose { dimmed: last.dimmed, ..hint };
            pose.advances = background(self, theirs, as_before, last.advances);
        }
        // Each of the two is judged under the other, so a fade gets a second look.
        for _ in 0..2 {
            pose.dimmed = if self.fade_steps == 0 { 0 } else { fade(self, theirs, pose) };
            let before = pose.advances;
            pose.advances = background(self, theirs, pose, last.advances);
            if pose.advances == before || self.fade_steps == 0 {
                break;
            }
        }
        pose
    }

    fn fit_fade(&mut self, theirs: &[PaddedRgb], pose: Pose) -> u8 {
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
        let (colours, backgrounds) =
            (self.colours(pose.dimmed), self.backgrounds(pose.advances, last));
        let nearer = |best, other| {
            let (first, second) = (self.reel.picture(other), self.reel.picture(best));
            if is_nearer(&first, &second, &colours, theirs) { other } else { best }
        };
        backgrounds.into_iter().reduce(nearer).unwrap_or(pose.advances)
    }

    /// The frames that an animation may be at, each with another picture. The first is the `hint`.
    pub(super) fn backgrounds(&mut self, hint: u32, last: u32) -> Vec<u32> {
        let mut tried: Vec<(u32, Rc<Pixels>)> = Vec::new();
        for advances in
            [hint, hint.saturating_sub(1), hint + 1].into_iter().chain(last..last + FRAMES_AHEAD)
        {
            let picture = self.reel.picture(advances);
            if !tried.iter().any(|(_, other)| Rc::ptr_eq(other, &picture)) {
                tried.push((advances, picture));
            }
            if tried.len() > 3 + PICTURES_AHEAD {
                break;
            }
        }
        tried.into_iter().map(|(advances, _)| advances).collect()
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
