//! Judging a lossy frame, by the mean colours of small tiles and of large ones.
//!
//! A codec scatters single pixels widely but keeps means. Small tiles find a wrong detail, and large ones
//! a slightly wrong colour. Both tolerances grow with the noise of the frame itself, and near edges, which blur spreads.

use std::ops::Range;
use std::rc::Rc;

use super::stage::{SceneModel, Tone};
use super::{DifferenceKind, FrameFault};
use crate::formats::{HEIGHT, Pixels, WIDTH};
use crate::tools::compare::expected::Pose;
use crate::tools::compare::image::PaddedRgb;

/// The side of a small tile, in pixels.
const SIDE: usize = 4;
const COLUMNS: usize = WIDTH / SIDE;
const TILES: usize = COLUMNS * (HEIGHT / SIDE);
/// The side of a large tile, in small ones.
const GROUP: usize = 5;

/// What is tolerated in a clean video, and how many times the frame's noise is added to that.
const SMALL_TOLERANCE: (Tone, f32) = ([22.0, 30.0, 30.0], 8.0);
const LARGE_TOLERANCE: (Tone, f32) = ([5.0, 5.0, 5.0], 2.0);

/// The share of the step to a neighbouring tile that blur may carry over. Hue is kept less sharply.
const BLEED: Tone = [0.3, 0.5, 0.5];

impl SceneModel {
    /// How far their frame is faded, by the light in large tiles, which blur does not change.
    pub(super) fn fit_blurred_fade(&mut self, theirs: &[Tone], pose: Pose) -> u8 {
        let (ours, masked) = (self.tones(Pose { dimmed: 0, ..pose }), self.masked_tiles());
        let mut sums = [(0.0f32, 0.0f32); TILES / (GROUP * GROUP)];
        // Blue counts for more than in brightness, or a dark sky would have none.
        let light = |[luma, blue, _]: Tone| luma + blue / 4.0;
        for tile in (0..masked.start).chain(masked.end..TILES) {
            let sum = &mut sums[group(tile)];
            *sum = (sum.0 + light(theirs[tile]), sum.1 + light(ours[tile]));
        }
        let product: f32 = sums.iter().map(|(theirs, ours)| theirs * ours).sum();
        let square: f32 = sums.iter().map(|(_, ours)| ours * ours).sum();
        // A fade rounds each colour down, which looks like most of a further step.
        let dimmed = (1.0 - product / square) * f32::from(self.fade_steps) - 0.3;
        if square > 0.0 { (dimmed.round() as u8).min(self.fade_steps) } else { pose.dimmed }
    }

    /// Which frame of the animation theirs is. Single pixels would favour the frame with the fewest thin lines.
    pub(super) fn fit_blurred_background(&mut self, theirs: &[Tone], pose: Pose, last: u32) -> u32 {
        let backgrounds = self.backgrounds(pose.advances, last);
        if backgrounds.len() == 1 {
            return pose.advances;
        }
        let bare = |advances| Pose { advances, visible: 0, dimmed: 0 };
        let (errors, hinted) = (self.errors(theirs, pose), self.tones(bare(pose.advances)));
        let level = 1.0 - f32::from(pose.dimmed) / f32::from(self.fade_steps.max(1));
        let masked = self.masked_tiles();
        // By how much the sum of the squared errors would grow.
        let growth = |advances| {
            let other = self.tones(bare(advances));
            let part = |tiles: Range<usize>| {
                let [errors, hinted, other] =
                    [&errors[..], &hinted, &other].map(|it| it[tiles.clone()].as_flattened());
                let mut lanes = [0.0f32; 8];
                let [errors, hinted, other] =
                    [errors, hinted, other].map(|it| it.as_chunks::<8>().0);
                for ((errors, hinted), other) in errors.iter().zip(hinted).zip(other) {
                    for at in 0..8 {
                        let change = level * (other[at] - hinted[at]);
                        lanes[at] += change * (change - 2.0 * errors[at]);
                    }
                }
                lanes.iter().sum::<f32>()
            };
            (part(0..masked.start) + part(masked.end..TILES), advances)
        };
        backgrounds
            .into_iter()
            .map(growth)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(pose.advances, |it| it.1)
    }

    /// What is wrong with their frame, if anything. A tile may lie anywhere between those of the `mixed` poses.
    pub(super) fn judge_lossy(
        &mut self,
        theirs: &[Tone],
        pose: Pose,
        mixed: &[Pose],
    ) -> Option<FrameFault> {
        let mut errors = self.errors(theirs, pose);
        let noise = noise(&errors);
        if wrong_tiles(&errors, noise).is_empty() {
            return None;
        }
        forgive_bleeding(&mut errors, theirs);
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
                errors.as_flattened_mut().iter_mut().zip(self.errors(theirs, other).as_flattened())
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
        let (mut errors, ours) = (theirs.to_vec(), self.tones(pose));
        errors
            .as_flattened_mut()
            .iter_mut()
            .zip(ours.as_flattened())
            .for_each(|(it, ours)| *it -= ours);
        errors[self.masked_tiles()].fill([0.0; 3]);
        errors
    }

    fn masked_tiles(&self) -> Range<usize> {
        let Range { start, end } = self.lettering.mask();
        start / (SIDE * WIDTH) * COLUMNS..end.div_ceil(SIDE * WIDTH) * COLUMNS
    }

    fn tones(&mut self, mut pose: Pose) -> Rc<[Tone]> {
        if self.lettering.masked {
            pose.visible = 0;
        }
        if let Some(known) = self.tones.get(&pose) {
            return known.clone();
        }
        let tones: Rc<[Tone]> = tones_of(&self.compose(pose), &self.colours(pose.dimmed));
        self.tones.put(pose, tones.clone());
        tones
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

pub(super) fn tones(colours: &[PaddedRgb]) -> Vec<Tone> {
    let mut tones = Vec::with_capacity(TILES);
    for band in colours.as_flattened().as_chunks::<{ 4 * WIDTH }>().0.as_chunks::<SIDE>().0 {
        // Summing down the columns first is what the compiler can vectorise.
        let mut columns = [0u16; 4 * WIDTH];
        for at in 0..4 * WIDTH {
            columns[at] = (0..SIDE).map(|row| u16::from(band[row][at])).sum();
        }
        let sum = |tile: &[u16; 4 * SIDE], at: usize| (0..SIDE).map(|x| tile[4 * x + at]).sum();
        tones.extend(
            columns.as_chunks().0.iter().map(|it| tone([sum(it, 0), sum(it, 1), sum(it, 2)])),
        );
    }
    tones
}

/// The same for a picture of ours, whose colours are summed as the parts of one word.
fn tones_of(pixels: &Pixels, colours: &[PaddedRgb; 256]) -> Rc<[Tone]> {
    let words = colours.map(|[red, green, blue, _]| {
        u64::from(red) | u64::from(green) << 16 | u64::from(blue) << 32
    });
    let tile = |tile: usize| {
        let mut sum = 0;
        for row in 0..SIDE {
            let start = corner(tile) + row * WIDTH;
            sum +=
                pixels[start..start + SIDE].iter().map(|&it| words[usize::from(it)]).sum::<u64>();
        }
        tone([sum as u16, (sum >> 16) as u16, (sum >> 32) as u16])
    };
    (0..TILES).map(tile).collect()
}

/// From the sums of a tile's red, green and blue.
#[inline]
fn tone([red, green, blue]: [u16; 3]) -> Tone {
    let mean = |sum: u16| f32::from(sum) / (SIDE * SIDE) as f32;
    let luma = 0.299 * mean(red) + 0.587 * mean(green) + 0.114 * mean(blue);
    [luma, 0.564 * (mean(blue) - luma), 0.713 * (mean(red) - luma)]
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
