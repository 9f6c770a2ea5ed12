//! A frame in a few hundred bytes, from which to tell how alike two frames are.

use wide::{u8x16, u16x8};

use super::align::{Cost, FOREIGN, RELATED, UNLIKE};
use super::image::{Fidelity, Image, luma};
use crate::formats::{HEIGHT, WIDTH};

/// The side of a cell, which is about that of a letter.
pub(super) const SIDE: usize = 10;
pub(super) const CELLS: usize = WIDTH / SIDE * (HEIGHT / SIDE);

/// How far lossy coding moves a cell's brightness.
const NOISE: u8 = 2;
/// The least that two frames cost which are known not to be equal.
const INEXACT: Cost = 16;
/// Frames that differ by this share of their brightness have nothing in common.
const UNLIKE_SHARE: f32 = 0.1;

/// Fewer slopes in common than this can be chance.
const LEAST_SLOPES: u32 = 40;
/// Frames that are unlike by less than this share of [`UNLIKE_SHARE`] are related, as are those of the same shapes.
const RELATED_SHARE: f32 = 0.5;

/// A checksum, and the mean brightness of each cell of a grid.
#[derive(Clone)]
pub(super) struct Signature {
    checksum: u32,
    /// Whether every pixel is exactly black.
    pub(super) black: bool,
    brightness: u32,
    cells: [u8; CELLS],
    /// One bit for each cell that is clearly darker than the next, and one for each that is clearly brighter.
    slopes: [[u64; CELLS / 64]; 2],
    is_plain: bool,
    /// Whether next to nothing is known of how the frame should look.
    is_vague: bool,
}

impl Signature {
    pub(super) fn of(image: &Image) -> Self {
        let bytes = image.colours().as_flattened();
        let sums = cell_sums(image);
        let black = sums.iter().all(|sum| *sum == [0; 4]);
        let mut cells = [0; CELLS];
        for (cell, &[red, green, blue, _]) in cells.iter_mut().zip(&sums) {
            let sum = luma([red.into(), green.into(), blue.into(), 0]) as usize;
            *cell = ((sum + SIDE * SIDE / 2) / (SIDE * SIDE)) as u8;
        }
        let brightness = cells.iter().copied().map(u32::from).sum();
        Self {
            checksum: crc32fast::hash(bytes),
            black,
            brightness,
            cells,
            slopes: slopes(&cells),
            is_plain: is_plain(&cells),
            is_vague: false,
        }
    }

    pub(super) fn shading(&self) -> Option<Shading> {
        Shading::new(self.cells.map(f32::from))
    }

    /// Whether no more than a codec's noise lies between the two.
    pub(super) fn is_steady(&self, other: &Self) -> bool {
        self.cells.iter().zip(&other.cells).all(|(a, b)| a.abs_diff(*b) <= 1)
    }

    /// Equal for equal frames and, in practice, for no others.
    pub(super) fn identity(&self) -> u64 {
        u64::from(self.checksum) << 32 | u64::from(self.brightness)
    }

    /// A stand-in for a frame of which only a checksum is known, and that it should have been this one.
    pub(super) fn altered(&self, checksum: u32) -> Self {
        Self { checksum, ..self.clone() }
    }

    /// For text on an empty screen, when its font and its palette are not the game's.
    pub(super) fn vague(self) -> Self {
        Self { is_vague: true, ..self }
    }

    /// Whether a capture of this fidelity can tell the frame from black.
    pub(super) fn is_lit(&self, fidelity: Fidelity) -> bool {
        if fidelity == Fidelity::Lossy {
            self.cells.iter().any(|&cell| cell > 2 * NOISE)
        } else {
            !self.black
        }
    }

    /// Whether it shows enough to be told from other pictures. The dim end of a fade does not.
    pub(super) fn is_bright(&self, is_fading: bool) -> bool {
        let least = if is_fading { 32 } else { 4 * NOISE };
        !self.is_vague && self.cells.iter().any(|&cell| cell >= least)
    }

    /// 0 for equal frames, up to [`UNLIKE`]. It grows as a logarithm, so that one letter still counts on a busy picture.
    pub(super) fn cost(&self, other: &Self, fidelity: Fidelity) -> Cost {
        let (noise, least) = match fidelity {
            _ if self.is_vague => return self.vague_cost(other, fidelity),
            Fidelity::Lossy => (NOISE, 0),
            _ if self.identity() == other.identity() => return 0,
            _ if self.black || other.black => return UNLIKE,
            _ => (0, INEXACT),
        };
        let limit = (self.brightness + other.brightness + 2 * CELLS as u32) as f32 * UNLIKE_SHARE;
        let most = if self.has_shapes_of(other) { RELATED } else { UNLIKE };
        let least_distance = self
            .brightness
            .abs_diff(other.brightness)
            .saturating_sub(u32::from(noise) * (CELLS as u32 + self.brightness / 32));
        if least_distance as f32 >= limit {
            return most;
        }
        let share = self.distance(other, noise) as f32 / limit;
        if share >= RELATED_SHARE {
            return most;
        }
        let cost = least + ((UNLIKE - least) as f32 * (1.0 + 1023.0 * share).log2() / 10.0) as Cost;
        if cost < FOREIGN { cost } else { RELATED }
    }

    /// The game's text palette may light a background that ours leaves black, or fade its letters out sooner.
    fn vague_cost(&self, other: &Self, fidelity: Fidelity) -> Cost {
        let doubt = if self.is_lit(fidelity) == other.is_lit(fidelity) { 0 } else { INEXACT / 2 };
        match other.is_lit(fidelity) {
            false => doubt,
            // To linger here must cost more than to wait in a gap, or any footage nearby would become this scene.
            true if other.is_plain => UNLIKE - 10 + doubt,
            true => UNLIKE + 1,
        }
    }

    /// Whether brightness rises and falls in the same places.
    fn has_shapes_of(&self, other: &Self) -> bool {
        let shared = |ours: usize, theirs: usize| -> u32 {
            self.slopes[ours]
                .iter()
                .zip(&other.slopes[theirs])
                .map(|(a, b)| (a & b).count_ones())
                .sum()
        };
        let agreeing = shared(0, 0) + shared(1, 1);
        agreeing >= LEAST_SLOPES && agreeing >= 6 * (shared(0, 1) + shared(1, 0))
    }

    /// The sum over all cells of their difference beyond `noise`, which grows with brightness as blur does.
    fn distance(&self, other: &Self, noise: u8) -> u32 {
        let mut lanes = [0u16; 16];
        for (ours, theirs) in
            self.cells.as_chunks::<16>().0.iter().zip(other.cells.as_chunks::<16>().0)
        {
            for lane in 0..16 {
                let noise = noise + noise * (ours[lane] / 32);
                lanes[lane] += u16::from(ours[lane].abs_diff(theirs[lane]).saturating_sub(noise));
            }
        }
        lanes.into_iter().map(u32::from).sum()
    }
}

/// Whether much of it is of one brightness, as behind text.
fn is_plain(cells: &[u8; CELLS]) -> bool {
    let mut counts = [0usize; 256];
    cells.iter().for_each(|&cell| counts[usize::from(cell)] += 1);
    counts.array_windows().any(|[darker, same, brighter]| 3 * (darker + same + brighter) > CELLS)
}

fn slopes(cells: &[u8; CELLS]) -> [[u64; CELLS / 64]; 2] {
    let mut slopes = [[0; CELLS / 64]; 2];
    for (at, pair) in
        cells.windows(2).enumerate().filter(|(_, pair)| pair[0].abs_diff(pair[1]) > NOISE)
    {
        slopes[usize::from(pair[0] > pair[1])][at / 64] |= 1 << (at % 64);
    }
    slopes
}

/// The sum of red, of green and of blue in each cell.
fn cell_sums(image: &Image) -> [[u16; 4]; CELLS] {
    let mut sums = [[0u16; 4]; CELLS];
    // Fours of pixels, which are summed down a band and then as pairs across a cell.
    let rows = image.colours().as_flattened().as_chunks::<16>().0.as_chunks::<{ WIDTH / 4 }>().0;
    for (band, sums) in rows.as_chunks::<SIDE>().0.iter().zip(sums.chunks_exact_mut(WIDTH / SIDE)) {
        let mut columns = [[u16x8::ZERO; 2]; WIDTH / 4];
        for (at, [left, right]) in columns.iter_mut().enumerate() {
            for row in band {
                *left += u16x8::from_u8x16_low(u8x16::new(row[at]));
                *right += u16x8::from_u8x16_high(u8x16::new(row[at]));
            }
        }
        for (sum, &[a, b, c, d, e]) in
            sums.iter_mut().zip(columns.as_flattened().as_chunks::<{ SIDE / 2 }>().0)
        {
            let pair = (a + b + c + d + e).to_array();
            *sum = [pair[0] + pair[4], pair[1] + pair[5], pair[2] + pair[6], pair[3] + pair[7]];
        }
    }
    sums
}

/// The mean red, green and blue of a cell.
pub(super) type Tint = [f32; 3];

pub(super) fn tints(image: &Image) -> Box<[Tint; CELLS]> {
    Box::new(
        cell_sums(image).map(|sum| [0, 1, 2].map(|at| f32::from(sum[at]) / (SIDE * SIDE) as f32)),
    )
}

/// Where a picture is lighter and darker, which is the same at any level of a fade.
pub(super) struct Shading(Box<[f32; CELLS]>);

impl Shading {
    pub(super) fn of_tints(tints: &[Tint; CELLS]) -> Option<Self> {
        Self::new(tints.map(|[red, green, blue]| 0.299 * red + 0.587 * green + 0.114 * blue))
    }

    /// `None` for a picture that is too even to be recognised.
    fn new(cells: [f32; CELLS]) -> Option<Self> {
        let mean = cells.iter().sum::<f32>() / CELLS as f32;
        let spread = cells.iter().map(|cell| (cell - mean).powi(2)).sum::<f32>().sqrt();
        (spread > 50.0).then(|| Self(Box::new(cells.map(|cell| (cell - mean) / spread))))
    }

    /// From -1 to 1.
    pub(super) fn correlation(&self, other: &Self) -> f32 {
        let mut lanes = [0.0f32; 8];
        for (ours, theirs) in self.0.as_chunks::<8>().0.iter().zip(other.0.as_chunks::<8>().0) {
            for lane in 0..8 {
                lanes[lane] += ours[lane] * theirs[lane];
            }
        }
        lanes.iter().sum()
    }
}
