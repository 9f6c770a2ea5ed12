//! Judging a lossless frame, pixel by pixel.

use super::stage::SceneModel;
use super::{DifferenceKind, FrameFault};
use crate::formats::{PIXELS, Pixels, WIDTH};
use crate::tools::compare::expected::Pose;
use crate::tools::compare::image::{PaddedRgb, distance};

/// A translation may run to this many more rows than our caption.
const EXTRA_ROWS: usize = 40;

impl SceneModel {
    /// What is wrong with their frame, if anything. A pixel may be that of any of the `mixed` poses instead.
    pub(super) fn judge_exact(
        &mut self,
        theirs: &[PaddedRgb],
        pose: Pose,
        mixed: &[Pose],
    ) -> Option<FrameFault> {
        let (ours, colours, mask) =
            (self.compose(pose), self.colours(pose.dimmed), self.lettering.mask());
        let mut unexplained = Vec::new();
        for part in [0..mask.start, mask.end..PIXELS] {
            let pixels = part.clone().zip(ours[part.clone()].iter().zip(&theirs[part]));
            unexplained.extend(
                pixels
                    .filter(|&(_, (&index, colour))| colours[usize::from(index)] != *colour)
                    .map(|(place, _)| place),
            );
        }
        for &other in mixed {
            if unexplained.is_empty() {
                break;
            }
            let (pixels, colours) = (self.compose(other), self.colours(other.dimmed));
            unexplained.retain(|&place| colours[usize::from(pixels[place])] != theirs[place]);
        }
        if unexplained.is_empty() {
            return None;
        }
        let weight = unexplained
            .iter()
            .map(|&place| u64::from(distance(colours[usize::from(ours[place])], theirs[place])))
            .sum();
        let kind = self.kind_of(&unexplained, &ours, &colours, theirs);
        Some(FrameFault::new(kind, unexplained.into_iter(), weight))
    }

    fn kind_of(
        &self,
        places: &[usize],
        ours: &Pixels,
        colours: &[PaddedRgb; 256],
        theirs: &[PaddedRgb],
    ) -> DifferenceKind {
        let mut lettered = vec![false; PIXELS];
        self.lettering.strokes.iter().for_each(|&(place, _)| lettered[usize::from(place)] = true);
        let (band, ink) = (&self.lettering.band, colours[usize::from(self.lettering.colour)]);
        let is_shadow = |place: usize| {
            theirs[place] == colours[0] && place > WIDTH && theirs[place - WIDTH - 1] == ink
        };
        let is_their_letter = |place| {
            (band.start..band.end + EXTRA_ROWS * WIDTH).contains(&place)
                && (theirs[place] == ink || is_shadow(place))
        };
        // With only the palette wrong, each index still has a single colour.
        let recolouring = |with_letters: bool| {
            let (mut seen, mask) = ([None; 256], self.lettering.mask());
            let mut places = (0..PIXELS)
                .filter(|place| (with_letters || !lettered[*place]) && !mask.contains(place));
            places
                .all(|place| {
                    *seen[usize::from(ours[place])].get_or_insert(theirs[place]) == theirs[place]
                })
                .then_some(seen)
        };
        let keeps_letters =
            |seen: [Option<PaddedRgb>; 256]| seen[usize::from(self.lettering.colour)] != seen[0];
        if recolouring(true).is_some_and(keeps_letters) {
            DifferenceKind::Colours
        } else if !band.is_empty()
            && places.iter().all(|&place| lettered[place] || is_their_letter(place))
        {
            DifferenceKind::Caption
        } else if recolouring(false).is_some() {
            DifferenceKind::Colours
        } else {
            DifferenceKind::Picture
        }
    }
}
