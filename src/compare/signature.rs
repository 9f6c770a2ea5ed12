//! A frame in a few hundred bytes, from which to tell how alike two frames are.

use super::align::{Cost, UNLIKE};
use super::image::{Fidelity, Image, luma};
use crate::formats::{HEIGHT, WIDTH};

/// The side of a cell, which is about that of a letter.
const SIDE: usize = 10;
const CELLS: usize = WIDTH / SIDE * (HEIGHT / SIDE);

/// How far lossy coding moves a cell's brightness.
const NOISE: u8 = 2;
/// The least that two frames cost which are known not to be equal.
const INEXACT: Cost = 16;
/// Frames that differ by this share of their brightness have nothing in common.
const UNLIKE_SHARE: f32 = 0.1;

/// A checksum, and the mean brightness of each cell of a grid.
#[derive(Clone)]
pub(super) struct Signature {
    checksum: u32,
    /// Whether every pixel is exactly black.
    pub(super) black: bool,
    brightness: u32,
    cells: [u8; CELLS],
}

impl Signature {
    pub(super) fn of(image: &Image) -> Self {
        let bytes = image.colours().as_flattened();
        let mut cells = [0; CELLS];
        let mut black = true;
        for (band, cells) in
            bytes.chunks_exact(4 * WIDTH * SIDE).zip(cells.chunks_exact_mut(WIDTH / SIDE))
        {
            // Summing down the columns first is what the compiler can vectorise.
            let mut columns = [0u16; 4 * WIDTH];
            for row in band.chunks_exact(4 * WIDTH) {
                columns.iter_mut().zip(row).for_each(|(sum, &value)| *sum += u16::from(value));
            }
            for (cell, columns) in
                cells.iter_mut().zip(columns.as_chunks::<4>().0.chunks_exact(SIDE))
            {
                let mut sum = [0u16; 4];
                for column in columns {
                    sum.iter_mut().zip(column).for_each(|(sum, value)| *sum += value);
                }
                black &= sum == [0; 4];
                *cell =
                    ((luma(sum.map(u32::from)) as usize + SIDE * SIDE / 2) / (SIDE * SIDE)) as u8;
            }
        }
        let brightness = cells.iter().copied().map(u32::from).sum();
        Self { checksum: crc32fast::hash(bytes), black, brightness, cells }
    }

    /// Equal for equal frames and, in practice, for no others.
    pub(super) fn identity(&self) -> u64 {
        u64::from(self.checksum) << 32 | u64::from(self.brightness)
    }

    /// A stand-in for a frame of which only a checksum is known, and that it should have been this one.
    pub(super) fn altered(&self, checksum: u32) -> Self {
        Self { checksum, ..self.clone() }
    }

    /// Whether a capture of this fidelity can tell the frame from black.
    pub(super) fn is_lit(&self, fidelity: Fidelity) -> bool {
        if fidelity == Fidelity::Lossy {
            self.cells.iter().any(|&cell| cell > 2 * NOISE)
        } else {
            !self.black
        }
    }

    /// 0 for equal frames, up to [`UNLIKE`]. It grows as a logarithm, so that one letter still counts on a busy picture.
    pub(super) fn cost(&self, other: &Self, fidelity: Fidelity) -> Cost {
        let (noise, least) = match fidelity {
            Fidelity::Lossy => (NOISE, 0),
            _ if self.identity() == other.identity() => return 0,
            _ if self.black || other.black => return UNLIKE,
            _ => (0, INEXACT),
        };
        let limit = (self.brightness + other.brightness + 2 * CELLS as u32) as f32 * UNLIKE_SHARE;
        if self
            .brightness
            .abs_diff(other.brightness)
            .saturating_sub(u32::from(noise) * CELLS as u32) as f32
            >= limit
        {
            return UNLIKE;
        }
        let share = self.distance(other, noise) as f32 / limit;
        if share >= 1.0 {
            return UNLIKE;
        }
        least + ((UNLIKE - least) as f32 * (1.0 + 1023.0 * share).log2() / 10.0) as Cost
    }

    /// The sum over all cells of their difference beyond `noise`.
    fn distance(&self, other: &Self, noise: u8) -> u32 {
        let mut lanes = [0u16; 16];
        for (ours, theirs) in
            self.cells.as_chunks::<16>().0.iter().zip(other.cells.as_chunks::<16>().0)
        {
            for lane in 0..16 {
                lanes[lane] += u16::from(ours[lane].abs_diff(theirs[lane]).saturating_sub(noise));
            }
        }
        lanes.into_iter().map(u32::from).sum()
    }
}
