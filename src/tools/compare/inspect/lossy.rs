//! Judging a lossy frame, by the mean colours of small tiles and of large ones.
//!
//! A codec scatters single pixels widely but keeps means. Small tiles find a wrong detail, and large ones
//! a slightly wrong colour. Both tolerances grow with the noise of the frame itself, and near edges, which blur spreads.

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

/// The share of the step to a neighbouring tile that blur may carry over. Hue is kept less sharply.
const BLEED: Tone = [0.3, 0.5, 0.5];

impl SceneModel {
    /// How far their frame is faded, by the light in large tiles, which blur does not change.
    pub(super) fn fit_blurred_fade(&mut self, theirs: &[PaddedRgb], pose: Pose) -> u8 {
        let (ours, levels) = (self.compose(pose), self.colours(0));
        let mask = self.lettering.mask();
        let mut sums = [(0u32, 0u32); TILES / (GROUP * GROUP)];
        let light = |[red, green, blue, _]: PaddedRgb| {
            u32::from(red) + 2 * u32::from(green) + u32::from(blue)
        };
        for start in (0..WIDTH * HEIGHT).step_by(GROUP * SIDE).filter(|it| !mask.contains(it)) {
            let sum = &mut sums[group(start / WIDTH / SIDE * COLUMNS + start % WIDTH / SIDE)];
            for place in start..start + GROUP * SIDE {
                *sum =
                    (sum.0 + light(theirs[place]), sum.1 + light(levels[usize::from(ours[place])]));
            }
        }
        let product: f64 =
            sums.iter().map(|&(theirs, ours)| f64::from(theirs) * f64::from(ours)).sum();
        let square: f64 = sums.iter().map(|&(_, ours)| f64::from(ours).powi(2)).sum();
        // A fade rounds each colour down, which looks like most of a further step.
        let dimmed = (1.0 - product / square) * f64::from(self.fade_steps) - 0.3;
        if square > 0.0 { (dimmed.round() as u8).min(self.fade_steps) } else { pose.dimmed }
    }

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
        forgive_bleeding(&mut errors, &theirs);
        if wrong_tiles(&errors, noise).is_empty() {
            return None;
        }
        // The picture's rim is mixed with whatever lies around it.
        for (tile, error) in errors.iter_mut().enumerate() {
            if !(COLUMNS..TILES - COLUMNS).contains(&tile) || (tile + 1) % COLUMNS < 2 {
                *error = error.map(|it| it / 3.0);
            }
        }
        for &other in mixed {
            if wrong_tiles(&errors, noise).is_empty() {
                return None;
            }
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

/// The large tile that a small one lies in.
fn group(tile: usize) -> usize {
    tile / COLUMNS / GROUP * (COLUMNS / GROUP) + tile % COLUMNS / GROUP
}

/// Takes from each error what an edge beside it may explain. Only edges of our own picture count.
fn forgive_bleeding(errors: &mut [Tone], theirs: &[Tone]) {
    let ours: Vec<Tone> =
        theirs.iter().zip(&*errors).map(|(a, b)| [0, 1, 2].map(|at| a[at] - b[at])).collect();
    for (tile, error) in errors.iter_mut().enumerate() {
        let beside = [tile.wrapping_sub(1), tile + 1, tile.wrapping_sub(COLUMNS), tile + COLUMNS];
        for at in 0..3 {
            let steps =
                beside.iter().filter_map(|&it| Some((ours.get(it)?[at] - ours[tile][at]).abs()));
            let slack = BLEED[at] * steps.fold(0.0, f32::max);
            error[at] -= error[at].clamp(-slack, slack);
        }
    }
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
