//! VGA colours: 256 entries of three six-bit levels.

use super::FormatError;

/// One channel of a VGA colour, 0 to 63.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(u8);

impl Level {
    /// Keeps the low six bits, as the hardware does.
    pub const fn new(value: u8) -> Self {
        Self(value & 63)
    }

    /// Undoes [`Level::widen`], and the bit replication of emulators too.
    pub const fn narrow(value: u8) -> Self {
        Self(value >> 2)
    }

    /// The six-bit value.
    pub const fn get(self) -> u8 {
        self.0
    }

    /// The nearest eight-bit value.
    pub const fn widen(self) -> u8 {
        ((self.0 as u16 * 255 + 31) / 63) as u8
    }
}

/// The content of the VGA's DAC, or a picture's colours.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Palette([u8; Palette::BYTES]);

impl Palette {
    /// The size of a stored palette.
    pub const BYTES: usize = 768;
    /// Every level zero.
    pub const BLACK: Self = Self([0; Self::BYTES]);

    /// From red, green and blue levels for each index. Only their low six bits count.
    pub fn new(levels: [u8; Self::BYTES]) -> Self {
        Self(levels.map(|level| Level::new(level).get()))
    }

    /// Reads a `.col` resource.
    pub fn parse(bytes: &[u8]) -> Result<Self, FormatError> {
        bytes.try_into().map(Self::new).map_err(|_| {
            FormatError::invalid(format_args!("a palette has 768 bytes, not {}", bytes.len()))
        })
    }

    /// From eight-bit colours. Indices past the last given are black.
    pub fn from_rgb8(colours: &[[u8; 3]]) -> Self {
        let mut palette = Self::BLACK;
        for (level, &value) in palette.0.iter_mut().zip(colours.as_flattened()) {
            *level = Level::narrow(value).get();
        }
        palette
    }

    /// The 768 six-bit values.
    pub fn levels(&self) -> &[u8; Self::BYTES] {
        &self.0
    }

    /// The red, green and blue of one index.
    pub fn colour(&self, index: u8) -> [Level; 3] {
        self.0.as_chunks().0[usize::from(index)].map(Level)
    }

    /// Every colour, widened to eight bits.
    pub fn rgb8(&self) -> [[u8; 3]; 256] {
        let mut colours = [[0; 3]; 256];
        for (wide, &level) in colours.as_flattened_mut().iter_mut().zip(&self.0) {
            *wide = Level(level).widen();
        }
        colours
    }

    /// The palette at `step` of a fade of `steps` from black.
    pub(crate) fn faded(&self, step: u8, steps: u8) -> Self {
        let mut scale = [0; 64];
        for (level, scaled) in scale.iter_mut().enumerate() {
            *scaled = (level * usize::from(step) / usize::from(steps)) as u8;
        }
        let mut faded = self.clone();
        faded.0.iter_mut().for_each(|level| *level = scale[usize::from(*level & 63)]);
        faded
    }

    /// The same colours but for index 0.
    pub(crate) fn with_black_background(mut self) -> Self {
        self.0[..3].fill(0);
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_widen_to_the_nearest_value_and_back() {
        assert_eq!([0, 1, 32, 63].map(|level| Level::new(level).widen()), [0, 4, 130, 255]);
        assert!((0..64).map(Level::new).all(|level| Level::narrow(level.widen()) == level));
    }

    #[test]
    fn only_six_bits_are_kept() {
        assert_eq!(Palette::new([0xc5; 768]).colour(9), [Level::new(5); 3]);
    }
}
