//! The quick way to play an animation: on planes, where a delta's runs are plain copies.

use super::{Animation, PLANE, Run};
use crate::formats::picture::rows_to_planes;
use crate::formats::{PIXELS, Pixels};

/// Most runs are no longer than this.
const SHORT_RUN: usize = 64;
/// The bytes from `SHORT_RUN - length` on are a mask for a run of that length.
const MASKS: [[u8; SHORT_RUN]; 2] = [[0xff; SHORT_RUN], [0; SHORT_RUN]];

/// A picture that is kept both in planes and in rows.
#[derive(Clone)]
pub(crate) struct PlanarPicture {
    planes: Pixels,
    rows: Pixels,
}

impl PlanarPicture {
    pub(crate) const BLANK: Self = Self { planes: [0; PIXELS], rows: [0; PIXELS] };

    pub(crate) fn new(rows: &Pixels) -> Self {
        let mut picture = Self { rows: *rows, ..Self::BLANK };
        picture.planes.copy_from_slice(&rows_to_planes(rows));
        picture
    }

    pub(crate) fn rows(&self) -> &Pixels {
        &self.rows
    }

    /// Has the effect of [`Animation::apply`].
    pub(crate) fn apply(&mut self, animation: &Animation, frame: usize) {
        if animation.is_key(frame) {
            self.planes.copy_from_slice(&animation.blocks[frame]);
        } else {
            animation.visit_runs(frame, |Run { plane, start, length, onward }| {
                copy_start(onward, &mut self.planes[plane * PLANE + start..], length);
            });
        }
        let mut halfway = [0; PIXELS];
        riffle(&self.planes, &mut halfway);
        riffle(&halfway, &mut self.rows);
    }
}

/// Copies the first `length` bytes. For a short run a mask costs less than branches on its length.
fn copy_start(from: &[u8], to: &mut [u8], length: usize) {
    match (from.first_chunk::<SHORT_RUN>(), to.first_chunk_mut::<SHORT_RUN>()) {
        (Some(&from), Some(to)) if length <= SHORT_RUN => {
            let mask = &MASKS.as_flattened()[SHORT_RUN - length..][..SHORT_RUN];
            *to = std::array::from_fn(|at| from[at] & mask[at] | to[at] & !mask[at]);
        }
        _ => to[..length].copy_from_slice(&from[..length]),
    }
}

/// Interleaves the two halves. Done twice, this turns planes into rows, and unlike stores of every
/// fourth byte it can be vectorised.
#[inline(never)]
fn riffle(from: &Pixels, to: &mut Pixels) {
    let (first, second) = from.split_at(PIXELS / 2);
    for (pair, (&first, &second)) in to.as_chunks_mut().0.iter_mut().zip(first.iter().zip(second)) {
        *pair = [first, second];
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::Palette;
    use crate::formats::animation::{BATCH, write};

    #[test]
    fn runs_of_every_length_and_at_both_ends_land_where_they_belong() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut frames = vec![[0; PIXELS]];
        for length in (1..=BATCH + 20).map(|pairs| 8 * pairs) {
            let mut frame = frames[frames.len() - 1];
            for start in [0, random.usize(..PIXELS - length), PIXELS - length] {
                random.fill(&mut frame[start..][..length]);
            }
            frames.push(frame);
        }
        let file = write(&Palette::BLACK, &frames.iter().collect::<Vec<_>>()).unwrap();
        let (animation, mut picture) = (Animation::parse(&file).unwrap(), PlanarPicture::BLANK);
        for (number, frame) in frames.iter().enumerate() {
            picture.apply(&animation, number);
            assert!(picture.rows() == frame, "frame {number}");
            if number == BATCH / 2 {
                picture = PlanarPicture::new(frame);
            }
        }
    }
}
