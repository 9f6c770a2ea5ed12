//! ZMBV, the lossless video codec of DOSBox (`docs/formats/captures.md`, section 5).

mod decode;
mod encode;

use std::ops::Range;

pub use decode::{Decoder, keyframe_pixel_count};
pub use encode::Encoder;

/// The most pixels that a frame may have along either axis.
pub const MAX_SIDE: usize = 2048;

const KEYFRAME: u8 = 1;
const PALETTE_DELTA: u8 = 2;
const PALETTE_BYTES: usize = 768;

/// Whether a chunk can be decoded without those before it.
pub fn is_keyframe(chunk: &[u8]) -> bool {
    chunk.first().is_some_and(|flags| flags & KEYFRAME != 0)
}

/// How a frame's pixels are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PixelFormat {
    /// One byte, an index into the frame's palette.
    Indexed = 4,
    /// A little-endian word with five bits each of red (on top), green and blue.
    Rgb555 = 5,
    /// As `Rgb555`, with six bits of green.
    Rgb565 = 6,
    /// Bytes of blue, green, red and nothing.
    Bgrx = 8,
}

impl PixelFormat {
    /// The format that a keyframe declares.
    pub fn of_keyframe(chunk: &[u8]) -> Option<Self> {
        let code = *chunk.get(4)?;
        [Self::Indexed, Self::Rgb555, Self::Rgb565, Self::Bgrx]
            .into_iter()
            .find(|&format| format as u8 == code)
    }

    /// The size of one pixel.
    pub fn bytes(self) -> usize {
        match self {
            Self::Indexed => 1,
            Self::Rgb555 | Self::Rgb565 => 2,
            Self::Bgrx => 4,
        }
    }

    fn palette_bytes(self) -> usize {
        if self == Self::Indexed { PALETTE_BYTES } else { 0 }
    }
}

/// How a frame is cut into blocks. Horizontal measures are in bytes, so that one routine serves all depths.
#[derive(Clone, Copy)]
struct Grid {
    stride: usize,
    height: usize,
    block_stride: usize,
    block_height: usize,
}

/// The bytes of one block, cut to the picture.
struct Block {
    columns: Range<usize>,
    rows: Range<usize>,
}

impl Grid {
    fn new(size: [usize; 2], block: [usize; 2], format: PixelFormat) -> Self {
        let bytes = format.bytes();
        Self {
            stride: size[0] * bytes,
            height: size[1],
            block_stride: block[0] * bytes,
            block_height: block[1],
        }
    }

    fn frame_bytes(self) -> usize {
        self.stride * self.height
    }

    /// The size of a delta frame's table: two bytes a block, padded to a multiple of four.
    fn table_bytes(self) -> usize {
        (2 * self.stride.div_ceil(self.block_stride) * self.height.div_ceil(self.block_height))
            .next_multiple_of(4)
    }

    fn blocks(self) -> impl Iterator<Item = Block> {
        (0..self.height).step_by(self.block_height).flat_map(move |top| {
            (0..self.stride).step_by(self.block_stride).map(move |left| Block {
                columns: left..self.stride.min(left + self.block_stride),
                rows: top..self.height.min(top + self.block_height),
            })
        })
    }

    /// Where each row of a block lies in the frame.
    fn spans(self, block: &Block) -> impl Iterator<Item = Range<usize>> {
        block.rows.clone().map(move |y| {
            y * self.stride + block.columns.start..y * self.stride + block.columns.end
        })
    }
}

fn xor_into(target: &mut [u8], change: &[u8]) {
    for (byte, change) in target.iter_mut().zip(change) {
        *byte ^= change;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_of_every_depth_and_an_odd_size_survive_a_round_trip() {
        let mut random = fastrand::Rng::with_seed(1);
        for format in
            [PixelFormat::Indexed, PixelFormat::Rgb555, PixelFormat::Rgb565, PixelFormat::Bgrx]
        {
            let mut encoder = Encoder::new(37, 21, format);
            let mut decoder = Decoder::new(37, 21).unwrap();
            let mut pixels = vec![0; 37 * 21 * format.bytes()];
            let mut palette = [0; PALETTE_BYTES];
            for _ in 0..310 {
                for _ in 0..random.usize(..3) {
                    let at = random.usize(..pixels.len());
                    pixels[at] = random.u8(..);
                }
                if format == PixelFormat::Indexed && random.bool() {
                    palette[random.usize(..PALETTE_BYTES)] = random.u8(..);
                }
                decoder.decode(encoder.encode(&pixels, &palette).unwrap()).unwrap();
                assert_eq!((decoder.pixels(), decoder.palette()), (&pixels[..], &palette));
            }
        }
    }

    #[test]
    fn a_frame_that_hardly_compresses_is_whole_in_its_own_chunk() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut encoder = Encoder::new(320, 200, PixelFormat::Indexed);
        let mut decoder = Decoder::new(320, 200).unwrap();
        for most in (3..=255).step_by(6) {
            let pixels: Vec<_> = (0..320 * 200).map(|_| random.u8(..=most)).collect();
            let chunk = encoder.encode(&pixels, &[0; PALETTE_BYTES]).unwrap();
            assert!(chunk.ends_with(&[0, 0, 0xff, 0xff]), "a flush ends with its marker");
            decoder.decode(chunk).unwrap();
            assert!(decoder.pixels() == pixels);
        }
    }

    #[test]
    fn a_moved_block_reads_zeros_outside_the_picture() {
        let mut decoder = Decoder::new(2, 2).unwrap();
        let keyframe = [&[1, 0, 1, 0, 4, 2, 2][..], &[0; PALETTE_BYTES], &[1, 2, 3, 4]].concat();
        decoder.decode(&keyframe).unwrap();
        // One to the left and one down.
        assert!(decoder.decode(&[0, -2i8 as u8, 2, 0, 0]).unwrap());
        assert_eq!(decoder.pixels(), [0, 3, 0, 0]);
        assert!(!decoder.decode(&[]).unwrap());
    }

    #[test]
    fn damage_spoils_the_frames_up_to_the_next_keyframe() {
        let mut encoder = Encoder::new(16, 16, PixelFormat::Indexed);
        let mut encode =
            |index| encoder.encode(&[index; 256], &[0; PALETTE_BYTES]).unwrap().to_vec();
        let (keyframe, delta) = (encode(1), encode(2));
        let mut decoder = Decoder::new(16, 16).unwrap();
        assert!(decoder.decode(&delta).is_err());
        decoder.decode(&keyframe).unwrap();
        assert!(decoder.decode(&[0, 0xff, 0xff, 0xff]).is_err());
        assert!(decoder.decode(&delta).is_err());
        decoder.decode(&keyframe).unwrap();
        assert_eq!(decoder.pixels(), [1; 256]);
    }
}
