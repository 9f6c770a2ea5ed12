//! Chooses the 256 colours that all frames of a shot share.

use crate::math::{BLACK, Rgb, vec3};
use crate::render::Image;

/// A colour as the VGA's three six-bit levels.
pub type Levels = [u8; 3];

/// In a frame after the first, this index leaves the previous frame's pixel as it is.
pub const UNCHANGED: u8 = 255;

/// Every palette starts with these, so that captions and menus can count on them.
const FIXED: [(usize, Levels); 4] =
    [(12, [26, 60, 34]), (13, [40, 52, 63]), (14, [63, 50, 20]), (15, [63, 63, 63])];
const FIRST_FREE: usize = 16;
const ALL_COLOURS: usize = 64 * 64 * 64;

pub struct Palette {
    pub entries: [Levels; 256],
    /// The closest entry to each possible colour, found on first use.
    nearest: Vec<Option<u8>>,
}

/// Colours that one entry will stand for, each with its importance.
type Cluster = Vec<(Rgb, f32)>;

impl Palette {
    /// Splits the colours in use again and again where that removes the most error.
    pub fn for_frames(frames: &[Image], colours: u8) -> Self {
        let mut clusters = vec![with_error(colours_in_use(frames))];
        while clusters.len() < usize::from(colours).min(usize::from(UNCHANGED) - FIRST_FREE) {
            clusters.sort_by(|a, b| a.1.total_cmp(&b.1));
            let Some((worst, _)) = clusters.pop_if(|(cluster, _)| cluster.len() > 1) else { break };
            clusters.extend(split(worst).map(with_error));
        }
        let mut chosen: Vec<_> =
            clusters.iter().map(|(cluster, _)| levels(mean(cluster))).collect();
        chosen.sort_by_key(|&[red, green, blue]| (red + green + blue, red, green));
        let mut entries = [[0; 3]; 256];
        entries[FIRST_FREE..][..chosen.len()].copy_from_slice(&chosen);
        for (index, colour) in FIXED {
            entries[index] = colour;
        }
        Self { entries, nearest: vec![None; ALL_COLOURS] }
    }

    pub fn index_of(&mut self, colour: Rgb) -> u8 {
        let wanted = levels(colour);
        let search = || (0..UNCHANGED).min_by_key(|&index| self.difference(index, wanted));
        self.nearest[key(wanted)] = self.nearest[key(wanted)].or_else(search);
        self.nearest[key(wanted)].unwrap_or(0)
    }

    /// The squared distance from an entry to a colour.
    fn difference(&self, index: u8, colour: Levels) -> u32 {
        let pairs = self.entries[usize::from(index)].into_iter().zip(colour);
        pairs.map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
    }
}

fn levels(colour: Rgb) -> Levels {
    [colour.x, colour.y, colour.z].map(|value| (value.clamp(0.0, 1.0) * 63.0).round() as u8)
}

fn key(colour: Levels) -> usize {
    colour.iter().fold(0, |key, &level| key * 64 + usize::from(level))
}

fn colours_in_use(frames: &[Image]) -> Cluster {
    let mut counts = vec![0_u32; ALL_COLOURS];
    for pixel in frames.iter().flat_map(|frame| &frame.pixels) {
        counts[key(levels(pixel.colour))] += 1;
    }
    let colour = |key: usize| vec3((key >> 12) as f32, (key >> 6 & 63) as f32, (key & 63) as f32);
    // The power keeps a wide sky from taking every entry from a small aircraft.
    let weighed = |key: usize| (colour(key) * (1.0 / 63.0), (counts[key] as f32).powf(0.7));
    (1..ALL_COLOURS).filter(|&key| counts[key] > 0).map(weighed).collect()
}

fn mean(cluster: &Cluster) -> Rgb {
    let total: f32 = cluster.iter().map(|(_, weight)| weight).sum();
    cluster.iter().fold(BLACK, |sum, &(colour, weight)| sum + colour * (weight / total))
}

/// The cluster's squared error in each channel.
fn spread(cluster: &Cluster) -> Rgb {
    let centre = mean(cluster);
    let squared = |offset: Rgb| offset.lit_by(offset);
    cluster.iter().fold(BLACK, |sum, &(colour, weight)| sum + squared(colour - centre) * weight)
}

fn with_error(cluster: Cluster) -> (Cluster, f32) {
    let spread = spread(&cluster);
    (cluster, spread.x + spread.y + spread.z)
}

/// Cuts a cluster at its mean, across the channel in which it is widest.
fn split(mut cluster: Cluster) -> [Cluster; 2] {
    let (centre, spread) = (mean(&cluster), spread(&cluster));
    let axes = [vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), vec3(0.0, 0.0, 1.0)];
    let widest = axes.into_iter().max_by(|a, b| a.dot(spread).total_cmp(&b.dot(spread)));
    let along = |colour: Rgb| (colour - centre).dot(widest.unwrap_or(axes[0]));
    cluster.sort_by(|a, b| along(a.0).total_cmp(&along(b.0)));
    let cut = cluster.partition_point(|&(colour, _)| along(colour) < 0.0);
    let upper = cluster.split_off(cut.clamp(1, cluster.len() - 1));
    [cluster, upper]
}
