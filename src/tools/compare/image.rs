//! Frames as colours, which is all that most captures hold.

use crate::formats::{HEIGHT, Level, PIXELS, Palette, Pixels, WIDTH};

/// Red, green and blue on a scale of 256, and a zero that makes it one machine word.
pub(crate) type PaddedRgb = [u8; 4];

/// How much of the VGA's six bits a capture keeps, from most to least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Fidelity {
    Exact,
    Rgb565,
    Rgb555,
    /// Colours are only near the truth.
    Lossy,
}

impl Fidelity {
    /// Clears the bits that mean nothing, after which equal colours have equal bytes.
    pub(super) fn keep(self, colour: PaddedRgb) -> PaddedRgb {
        let mask = match self {
            Self::Exact => [0xfc, 0xfc, 0xfc, 0],
            Self::Rgb565 => [0xf8, 0xfc, 0xf8, 0],
            Self::Rgb555 => [0xf8, 0xf8, 0xf8, 0],
            Self::Lossy => [0xff, 0xff, 0xff, 0],
        };
        (u32::from_ne_bytes(colour) & u32::from_ne_bytes(mask)).to_ne_bytes()
    }

    /// A palette as such a capture would show it.
    pub(super) fn colours(self, palette: &Palette) -> [PaddedRgb; 256] {
        palette.rgb8().map(|[red, green, blue]| self.keep([red, green, blue, 0]))
    }
}

/// A screenful of colours, row by row.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Image(Box<[PaddedRgb]>);

impl Image {
    pub(crate) fn black() -> Self {
        Self(vec![[0; 4]; PIXELS].into())
    }

    pub(super) fn white() -> Self {
        Self(vec![[0xff, 0xff, 0xff, 0]; PIXELS].into())
    }

    /// One of our frames, as a capture of that fidelity would show it.
    pub(crate) fn of(pixels: &Pixels, palette: &Palette, fidelity: Fidelity) -> Self {
        let colours = fidelity.colours(palette);
        Self(pixels.iter().map(|&index| colours[usize::from(index)]).collect())
    }

    pub(crate) fn colours(&self) -> &[PaddedRgb] {
        &self.0
    }

    pub(super) fn colours_mut(&mut self) -> &mut [PaddedRgb] {
        &mut self.0
    }

    /// For showing: opaque, and at full range again.
    pub(crate) fn to_rgba(&self) -> Vec<u8> {
        let widened: [u8; 256] = std::array::from_fn(|value| Level::narrow(value as u8).widen());
        let pixel = |colour: &PaddedRgb| {
            let [red, green, blue, _] = colour.map(|value| widened[usize::from(value)]);
            [red, green, blue, u8::MAX]
        };
        self.0.iter().map(pixel).collect::<Vec<_>>().into_flattened()
    }

    /// This image in dim grey, and in red and yellow where the other is unlike it: the more unlike, the brighter.
    pub(crate) fn difference(&self, other: &Self, fidelity: Fidelity) -> Self {
        let noise = if fidelity == Fidelity::Lossy { 24 } else { 0 };
        let mark = |(ours, theirs): (&PaddedRgb, &PaddedRgb)| {
            let distance = ours.iter().zip(theirs).map(|(a, b)| a.abs_diff(*b)).max().unwrap_or(0);
            let grey = (luma(ours.map(u32::from)) / 3) as u8;
            if distance > noise { [255, distance, 0, 0] } else { [grey, grey, grey, 0] }
        };
        Self(self.0.iter().zip(&other.0).map(mark).collect())
    }
}

/// The sum of the differences in red, green and blue.
pub(super) fn distance(first: PaddedRgb, second: PaddedRgb) -> u32 {
    (0..3).map(|channel| u32::from(first[channel].abs_diff(second[channel]))).sum()
}

/// Brightness as video codecs weigh it. They keep it far better than hue.
pub(super) fn luma([red, green, blue, _]: [u32; 4]) -> u32 {
    (77 * red + 150 * green + 29 * blue) / 256
}

/// A rectangle of the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub(crate) struct Region {
    pub(super) x: usize,
    pub(super) y: usize,
    pub(super) width: usize,
    pub(super) height: usize,
}

impl Region {
    /// The smallest one that holds all these pixels, if there are any.
    pub(super) fn around(places: impl Iterator<Item = usize>) -> Option<Self> {
        let (mut left, mut top, mut right, mut bottom) = (WIDTH, HEIGHT, 0, 0);
        for (x, y) in places.map(|place| (place % WIDTH, place / WIDTH)) {
            (left, top, right, bottom) =
                (left.min(x), top.min(y), right.max(x + 1), bottom.max(y + 1));
        }
        (left < right).then(|| Self { x: left, y: top, width: right - left, height: bottom - top })
    }
}
