//! The pictures in a library. All are split into four planes of columns, as in unchained VGA memory.

use super::BattleIsleFault;
use crate::formats::{HEIGHT, Picture, WIDTH};

const HEADER: usize = 18;
const PLANES: usize = 4;

/// How a bitmap's pixels are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    /// Kind `U`.
    EightBit,
    /// Kind `P`.
    FourBit(WidthRule),
    /// Kind `X`: positions, listed by colour.
    PixelLists,
}

/// What the stored width of a 4-bit bitmap means. The two games differ, and no file names its game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WidthRule {
    /// History Line stores the width.
    Pixels,
    /// Battle Isle stores half of it.
    Half,
}

impl WidthRule {
    /// Bytes in one row of one plane.
    fn row_bytes(self, stored_width: usize) -> usize {
        match self {
            Self::Pixels => stored_width.div_ceil(8),
            Self::Half => stored_width / 4,
        }
    }
}

/// One picture, with its values as stored: the game adds a colour base when it draws.
pub(crate) struct Bitmap {
    pub(crate) encoding: Encoding,
    pub(crate) transparent: u8,
    /// Added to the position at which it is drawn.
    pub(crate) offset: [i16; 2],
    pub(crate) picture: Picture,
}

struct BitmapHeader {
    transparent: u8,
    kind: u8,
    offset: [i16; 2],
    width: usize,
    height: usize,
}

impl BitmapHeader {
    /// Returns the header and the pixel bytes. The first eight bytes are a label that means nothing.
    fn split(entry: &[u8]) -> Result<(Self, &[u8]), BattleIsleFault> {
        let (header, body) =
            entry.split_first_chunk::<HEADER>().ok_or(BattleIsleFault::BitmapHeaderCut)?;
        let word = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]);
        let offset = [word(10).cast_signed(), word(12).cast_signed()];
        let (width, height) = (word(14).into(), word(16).into());
        Ok((Self { transparent: header[8], kind: header[9], offset, width, height }, body))
    }

    fn four_bit_size(&self, rule: WidthRule) -> usize {
        PLANES * self.height * rule.row_bytes(self.width)
    }

    /// The rule that the number of pixel bytes points to, unless both need as many.
    fn width_rule(&self, length: usize) -> Option<WidthRule> {
        let [pixels, half] =
            [WidthRule::Pixels, WidthRule::Half].map(|rule| self.four_bit_size(rule));
        (pixels != half).then_some(if length == half && half > pixels {
            WidthRule::Half
        } else {
            WidthRule::Pixels
        })
    }
}

/// Whether this entry's length proves that its stored width is half the real one.
pub(super) fn has_half_width(entry: &[u8]) -> bool {
    BitmapHeader::split(entry).is_ok_and(|(header, body)| {
        header.kind == b'P' && header.width_rule(body.len()) == Some(WidthRule::Half)
    })
}

impl Bitmap {
    /// Decodes an unpacked entry. `tie` is the rule for a width that fits both.
    pub(super) fn parse(entry: &[u8], tie: WidthRule) -> Result<Self, BattleIsleFault> {
        let (header, body) = BitmapHeader::split(entry)?;
        let encoding = match header.kind {
            b'U' => Encoding::EightBit,
            b'P' => Encoding::FourBit(header.width_rule(body.len()).unwrap_or(tie)),
            b'X' => Encoding::PixelLists,
            other => return Err(BattleIsleFault::UnknownKind(other)),
        };
        if header.width == 0 || header.height == 0 {
            return Err(BattleIsleFault::EmptyBitmap);
        }
        let picture = match encoding {
            Encoding::EightBit => eight_bit(&header, body)?,
            Encoding::FourBit(rule) => four_bit(&header, body, rule)?,
            Encoding::PixelLists => pixel_lists(&header, body)?,
        };
        Ok(Self { encoding, transparent: header.transparent, offset: header.offset, picture })
    }
}

/// Rows are not padded, so the planes differ in size when the width is not a multiple of 4.
fn eight_bit(
    &BitmapHeader { width, height, .. }: &BitmapHeader,
    body: &[u8],
) -> Result<Picture, BattleIsleFault> {
    let stored = body.get(..width * height).ok_or(BattleIsleFault::PixelsCut)?;
    let rows =
        |plane| (0..height).flat_map(move |y| (y * width + plane..(y + 1) * width).step_by(PLANES));
    let mut pixels = vec![0; stored.len()];
    for (position, &value) in (0..PLANES).flat_map(rows).zip(stored) {
        pixels[position] = value;
    }
    Ok(Picture { width, height, pixels })
}

fn four_bit(
    header: &BitmapHeader,
    body: &[u8],
    rule: WidthRule,
) -> Result<Picture, BattleIsleFault> {
    let stored = body.get(..header.four_bit_size(rule)).ok_or(BattleIsleFault::PixelsCut)?;
    let (row_bytes, height) = (rule.row_bytes(header.width), header.height);
    let width = match rule {
        WidthRule::Pixels => header.width,
        WidthRule::Half => 8 * row_bytes,
    };
    let pixel = |x: usize, y: usize| {
        let pair = stored[(x % PLANES * height + y) * row_bytes + x / 8];
        if x % 8 < 4 { pair >> 4 } else { pair & 0x0f }
    };
    let pixels = (0..height).flat_map(|y| (0..width).map(move |x| pixel(x, y))).collect();
    Ok(Picture { width, height, pixels })
}

/// Positions count along the planes of the screen, whatever the bitmap's own width.
fn pixel_lists(
    &BitmapHeader { width, height, transparent, .. }: &BitmapHeader,
    body: &[u8],
) -> Result<Picture, BattleIsleFault> {
    if width > WIDTH || height > HEIGHT {
        return Err(BattleIsleFault::BadPixelLists("is larger than the screen"));
    }
    let mut input = body.iter().skip(2);
    let mut next = || input.next().copied().ok_or(BattleIsleFault::PixelsCut);
    let planes = usize::from(next()?);
    if planes > PLANES {
        return Err(BattleIsleFault::BadPixelLists("has more than four planes"));
    }
    let mut pixels = vec![transparent; width * height];
    for plane in 0..planes {
        for _list in 0..next()? {
            let (colour, count) = (next()?, next()?);
            if count == 0 {
                return Err(BattleIsleFault::BadPixelLists("has an empty list of pixels"));
            }
            let mut position = usize::from(u16::from_le_bytes([next()?, next()?]));
            for listed in 0..count {
                if listed > 0 {
                    position += usize::from(next()?);
                }
                let (x, y) = (PLANES * (position % 80) + plane, position / 80);
                if x < width && y < height {
                    pixels[y * width + x] = colour;
                }
            }
        }
    }
    Ok(Picture { width, height, pixels })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(kind: u8, width: u8, height: u8, body: &[u8]) -> Vec<u8> {
        [b"INFOILBM", &[9, kind, 0, 0, 0, 0, width, 0, height, 0][..], body].concat()
    }

    #[test]
    fn the_length_chooses_the_width_rule_and_the_library_breaks_ties() {
        let width = |stored, length, tie| {
            Bitmap::parse(&entry(b'P', stored, 1, &vec![0; length]), tie)
                .map(|bitmap| bitmap.picture.width)
        };
        assert_eq!(width(12, 8, WidthRule::Half), Ok(12));
        assert_eq!(width(12, 12, WidthRule::Pixels), Ok(24));
        assert_eq!(width(12, 7, WidthRule::Pixels), Err(BattleIsleFault::PixelsCut));
        assert_eq!(width(5, 4, WidthRule::Pixels), Ok(5));
        assert_eq!(width(5, 4, WidthRule::Half), Ok(8));
        // Half of 3 needs no bytes at all, which must not make an empty entry valid.
        assert_eq!(width(3, 0, WidthRule::Half), Err(BattleIsleFault::PixelsCut));
    }

    #[test]
    fn listed_pixels_outside_the_picture_are_dropped() {
        let lists = [0, 0, 2, 0, 1, 7, 3, 0, 0, 1, 79];
        let bitmap = Bitmap::parse(&entry(b'X', 2, 2, &lists), WidthRule::Pixels).unwrap();
        assert_eq!(bitmap.picture.pixels, [9, 7, 9, 7]);
    }
}
