//! Judging a lossy frame, by the mean colours of small tiles and of large ones.
//!
//! A codec scatters single pixels widely but keeps means. Small tiles find a wrong detail, and large ones
//! a slightly wrong colour. Both tolerances grow with the noise of the frame itself.

use std::ops::Range;

use super::stage::SceneModel;
use super::{DifferenceKind, FrameFault};
use crate::formats::{HEIGHT, WIDTH};
use crate::tools::compare::expected::Pose;
use crate::tools::compare::image::{Image, PaddedRgb};

/// The side of a small tile, in pixels.
const SIDE: usize = 4;
const COLUMNS: usize = WIDTH / SIDE;
const TILES: usize = COLUMNS * (HEIGHT / SIDE);
/// The side of a large tile, in small ones.
const GROUP: usize = 5;

/// Brightness, and the blue and red differences from it, on a scale of 256.
type Tone = [f32; 3];

/// What is tolerated in a clean video, and how many times the frame's noise is added to that.
const SMALL_TOLERANCE: (Tone, f32) = ([22.0, 30.0, 30.0], 8.0);
const LARGE_TOLERANCE: (Tone, f32) = ([5.0, 5.0, 5.0], 2.0);

impl SceneModel {
    /// What is wrong with their frame, if anything. A tile may lie anywhere between those of the `mixed` poses.
    pub(super) fn judge_lossy(
        &mut self,
        theirs: &[PaddedRgb],
        pose: Pose,
        mixed: &[Pose],
    ) -> Option<FrameFault> {
        let theirs = tones(theirs);
        let mut errors = self.errors(&theirs, pose);
        let noise = noise(&errors);
        if wrong_tiles(&errors, noise).is_empty() {
            return None;
        }
        for &other in mixed {
            for (error, other) in
                errors.as_flattened_mut().iter_mut().zip(self.errors(&theirs, other).as_flattened())
            {
                *error = error.clamp(other.min(0.0), other.max(0.0));
            }
        }
        let wrong = wrong_tiles(&errors, noise);
        let (band, reach) = (&self.lettering.band, GROUP * SIDE * WIDTH);
        let near_caption = band.start.saturating_sub(reach)..band.end + reach;
        let kind = match wrong.len() {
            0 => return None,
            _ if !band.is_empty()
                && wrong.iter().all(|&tile| near_caption.contains(&corner(tile))) =>
            {
                DifferenceKind::Caption
            }
            count if count > TILES / 4 && noise < 4.0 => DifferenceKind::Colours,
            _ => DifferenceKind::Picture,
        };
        let weight =
            wrong.iter().flat_map(|&tile| errors[tile]).map(|error| error.abs() as u64).sum();
        let corners =
            wrong.iter().flat_map(|&tile| [corner(tile), corner(tile) + (SIDE - 1) * (WIDTH + 1)]);
        Some(FrameFault::new(kind, corners, weight))
    }

    /// Their tones less ours. Masked tiles have none.
    fn errors(&mut self, theirs: &[Tone], pose: Pose) -> Vec<Tone> {
        let ours = tones(Image::painted(&self.compose(pose), &self.colours(pose.dimmed)).colours());
        let mut errors: Vec<Tone> = theirs
            .iter()
            .zip(ours)
            .map(|(theirs, ours)| [0, 1, 2].map(|at| theirs[at] - ours[at]))
            .collect();
        let Range { start, end } = self.lettering.mask();
        errors[start / (SIDE * WIDTH) * COLUMNS..end.div_ceil(SIDE * WIDTH) * COLUMNS]
            .fill([0.0; 3]);
        errors
    }
}

fn corner(tile: usize) -> usize {
    (tile / COLUMNS * WIDTH + tile % COLUMNS) * SIDE
}

fn tones(colours: &[PaddedRgb]) -> Vec<Tone> {
    let mut sums = vec![[0u16; 4]; TILES];
    for (y, row) in colours.chunks_exact(WIDTH).enumerate() {
        for (sum, pixels) in sums[y / SIDE * COLUMNS..].iter_mut().zip(row.as_chunks::<SIDE>().0) {
            for pixel in pixels {
                sum.iter_mut().zip(pixel).for_each(|(sum, &value)| *sum += u16::from(value));
            }
        }
    }
    let tone = |sum: [u16; 4]| {
        let [red, green, blue, _] = sum.map(|sum| f32::from(sum) / (SIDE * SIDE) as f32);
        let luma = 0.299 * red + 0.587 * green + 0.114 * blue;
        [luma, 0.564 * (blue - luma), 0.713 * (red - luma)]
    };
    sums.into_iter().map(tone).collect()
}

/// How much the error changes from tile to tile, at the upper quartile. A wrong palette or a wrong corner adds little to that.
fn noise(errors: &[Tone]) -> f32 {
    let mut steps: Vec<_> = errors.windows(2).map(|pair| (pair[0][0] - pair[1][0]).abs()).collect();
    let quartile = steps.len() * 3 / 4;
    // Past this it is no codec's noise, but another picture.
    steps.select_nth_unstable_by(quartile, f32::total_cmp).1.min(6.0)
}

/// The small tiles that are wrong by themselves, or as part of a large one.
fn wrong_tiles(errors: &[Tone], noise: f32) -> Vec<usize> {
    let exceeds = |error: Tone, (base, factor): (Tone, f32)| {
        (0..3).any(|at| error[at].abs() > base[at] + factor * noise)
    };
    let group = |tile: usize| tile / COLUMNS / GROUP * (COLUMNS / GROUP) + tile % COLUMNS / GROUP;
    let mut means = [[0.0; 3]; TILES / (GROUP * GROUP)];
    for (tile, error) in errors.iter().enumerate() {
        means[group(tile)]
            .iter_mut()
            .zip(error)
            .for_each(|(mean, error)| *mean += error / (GROUP * GROUP) as f32);
    }
    let wrong_groups = means.map(|mean| exceeds(mean, LARGE_TOLERANCE));
    (0..TILES)
        .filter(|&tile| wrong_groups[group(tile)] || exceeds(errors[tile], SMALL_TOLERANCE))
        .collect()
}
