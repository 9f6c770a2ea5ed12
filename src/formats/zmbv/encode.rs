//! Frames to chunks.

use std::io;

use flate2::{Compress, Compression, FlushCompress};

use super::{Grid, KEYFRAME, PALETTE_BYTES, PALETTE_DELTA, PixelFormat};

/// As DOSBox has them.
const KEYFRAME_INTERVAL: u64 = 300;
const BLOCK_SIDE: u8 = 16;

/// Encodes frames of one size and depth. It looks for no motion: a block is unchanged or XORed in place.
pub struct Encoder {
    format: PixelFormat,
    grid: Grid,
    frames: u64,
    palette: [u8; PALETTE_BYTES],
    pixels: Vec<u8>,
    plain: Vec<u8>,
    deflater: Compress,
    chunk: Vec<u8>,
}

impl Encoder {
    /// An encoder whose first chunk will be a keyframe.
    pub fn new(width: usize, height: usize, format: PixelFormat) -> Self {
        Self {
            format,
            grid: Grid::new([width, height], [BLOCK_SIDE.into(); 2], format),
            frames: 0,
            palette: [0; PALETTE_BYTES],
            pixels: Vec::new(),
            plain: Vec::new(),
            deflater: Compress::new(Compression::new(4), true),
            chunk: Vec::new(),
        }
    }

    /// The chunk for the next frame. The palette has eight bits a value, and counts only for indexed pixels.
    pub fn encode(&mut self, pixels: &[u8], palette: &[u8; PALETTE_BYTES]) -> io::Result<&[u8]> {
        if pixels.len() != self.grid.frame_bytes() {
            return Err(io::Error::other("a frame is not of the video's size"));
        }
        self.plain.clear();
        self.chunk.clear();
        let used_palette = &palette[..self.format.palette_bytes()];
        if self.frames.is_multiple_of(KEYFRAME_INTERVAL) {
            self.deflater.reset();
            self.chunk.extend([KEYFRAME, 0, 1, 1, self.format as u8, BLOCK_SIDE, BLOCK_SIDE]);
            self.plain.extend_from_slice(used_palette);
            self.plain.extend_from_slice(pixels);
        } else {
            let new_palette = !self.palette.starts_with(used_palette);
            if new_palette {
                self.plain.extend(xor(used_palette, &self.palette));
            }
            self.chunk.push(if new_palette { PALETTE_DELTA } else { 0 });
            self.put_changed_blocks(pixels);
        }
        // A flush that runs out of room leaves the frame's end for the next chunk. No data grows this much.
        self.chunk.reserve(2 * self.plain.len() + 64);
        self.deflater.compress_vec(&self.plain, &mut self.chunk, FlushCompress::Sync)?;
        self.frames += 1;
        self.palette = *palette;
        pixels.clone_into(&mut self.pixels);
        Ok(&self.chunk)
    }

    fn put_changed_blocks(&mut self, pixels: &[u8]) {
        let table = self.plain.len();
        self.plain.resize(table + self.grid.table_bytes(), 0);
        if pixels == self.pixels {
            return;
        }
        for (number, block) in self.grid.blocks().enumerate() {
            if self.grid.spans(&block).any(|span| pixels[span.clone()] != self.pixels[span]) {
                self.plain[table + 2 * number] = 1;
                for span in self.grid.spans(&block) {
                    self.plain.extend(xor(&pixels[span.clone()], &self.pixels[span]));
                }
            }
        }
    }
}

fn xor(new: &[u8], old: &[u8]) -> impl Iterator<Item = u8> {
    new.iter().zip(old).map(|(new, old)| new ^ old)
}
