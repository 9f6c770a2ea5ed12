//! Chunks to frames.

use flate2::{Decompress, FlushDecompress};

use super::{
    Block, Grid, MAX_SIDE, PALETTE_BYTES, PALETTE_DELTA, PixelFormat, is_keyframe, xor_into,
};
use crate::formats::FormatError;

/// Decodes the video chunks of one stream, in order from a keyframe.
pub struct Decoder {
    size: [usize; 2],
    /// What the last keyframe declared; `None` before the first one and after a damaged chunk.
    header: Option<KeyframeHeader>,
    format: PixelFormat,
    inflater: ChunkInflater,
    palette: [u8; PALETTE_BYTES],
    pixels: Vec<u8>,
    /// A copy of the previous frame, made only when a block moves.
    previous: Vec<u8>,
}

impl Decoder {
    /// A decoder for frames of the size that the container gives.
    pub fn new(width: usize, height: usize) -> Result<Self, FormatError> {
        if ![width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(FormatError::limit(format!(
                "a video of {width}x{height} is outside the limit of {MAX_SIDE} a side"
            )));
        }
        Ok(Self {
            size: [width, height],
            header: None,
            format: PixelFormat::Indexed,
            inflater: ChunkInflater::new(),
            palette: [0; PALETTE_BYTES],
            pixels: vec![0; width * height],
            previous: Vec::new(),
        })
    }

    /// Applies the next chunk, and says whether the frame may have changed.
    /// After an error, every chunk up to the next keyframe fails too.
    pub fn decode(&mut self, chunk: &[u8]) -> Result<bool, FormatError> {
        let header = self.header.take();
        let (header, changed) = if is_keyframe(chunk) {
            (self.keyframe(chunk)?, true)
        } else {
            let header = header.ok_or_else(|| {
                FormatError::invalid("a delta frame has no intact keyframe before it")
            })?;
            (header, self.delta(header, chunk)?)
        };
        self.header = Some(header);
        Ok(changed)
    }

    /// Makes every chunk up to the next keyframe fail, as after a gap in the stream.
    pub fn forget(&mut self) {
        self.header = None;
    }

    /// The depth of the current frame.
    pub fn format(&self) -> PixelFormat {
        self.format
    }

    /// The current frame, top row first, unpadded.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    /// The current frame's palette: eight bits each of red, green and blue for 256 indices.
    pub fn palette(&self) -> &[u8; PALETTE_BYTES] {
        &self.palette
    }

    fn keyframe(&mut self, chunk: &[u8]) -> Result<KeyframeHeader, FormatError> {
        let (header, data) = KeyframeHeader::parse(chunk)?;
        let palette_bytes = header.format.palette_bytes();
        let length = palette_bytes + header.grid(self.size).frame_bytes();
        self.inflater.stream.reset(true);
        let data = self.inflater.unpack(header, data, length)?;
        let (palette, pixels) = data.get(..length).ok_or_else(cut_short)?.split_at(palette_bytes);
        self.palette[..palette_bytes].copy_from_slice(palette);
        pixels.clone_into(&mut self.pixels);
        self.format = header.format;
        Ok(header)
    }

    fn delta(&mut self, header: KeyframeHeader, chunk: &[u8]) -> Result<bool, FormatError> {
        let Some((flags, data)) = chunk.split_first() else { return Ok(false) };
        let grid = header.grid(self.size);
        let mut data = self.inflater.unpack(
            header,
            data,
            PALETTE_BYTES + grid.table_bytes() + grid.frame_bytes(),
        )?;
        if data.is_empty() {
            return Ok(false);
        }
        let palette_bytes =
            if flags & PALETTE_DELTA == 0 { 0 } else { header.format.palette_bytes() };
        xor_into(&mut self.palette, data.split_off(..palette_bytes).ok_or_else(cut_short)?);
        let table = data.split_off(..grid.table_bytes()).ok_or_else(cut_short)?;
        if table.iter().all(|&byte| byte == 0) {
            return Ok(palette_bytes > 0);
        }
        if table.iter().any(|&byte| byte > 1) {
            self.previous.clone_from(&self.pixels);
        }
        for (block, &[a, b]) in grid.blocks().zip(table.as_chunks().0) {
            let [dx, dy] = [a, b].map(|byte| isize::from(byte as i8 >> 1));
            if (dx, dy) != (0, 0) {
                move_block(
                    &mut self.pixels,
                    &self.previous,
                    grid,
                    &block,
                    dx * header.format.bytes() as isize,
                    dy,
                );
            }
            if a & 1 != 0 {
                for span in grid.spans(&block) {
                    let change = data.split_off(..span.len()).ok_or_else(cut_short)?;
                    xor_into(&mut self.pixels[span], change);
                }
            }
        }
        Ok(true)
    }
}

/// Width times height of a keyframe, for a file that has lost its header.
pub fn keyframe_pixel_count(chunk: &[u8]) -> Result<usize, FormatError> {
    let (header, data) = KeyframeHeader::parse(chunk)?;
    let limit = PALETTE_BYTES + MAX_SIDE * MAX_SIDE * header.format.bytes();
    let length = ChunkInflater::new().unpack(header, data, limit)?.len();
    Ok(length.saturating_sub(header.format.palette_bytes()) / header.format.bytes())
}

fn cut_short() -> FormatError {
    FormatError::invalid("a frame's data is cut short")
}

/// Fills a block from elsewhere in the previous frame, which is zero outside the picture.
fn move_block(pixels: &mut [u8], previous: &[u8], grid: Grid, block: &Block, dx: isize, dy: isize) {
    let left = block.columns.start as isize + dx;
    let [start, end] =
        [left, block.columns.end as isize + dx].map(|x| x.clamp(0, grid.stride as isize) as usize);
    for (y, span) in block.rows.clone().zip(grid.spans(block)) {
        let target = &mut pixels[span];
        target.fill(0);
        if let Some(row) = y.checked_add_signed(dy).filter(|&row| row < grid.height && start < end)
        {
            let source = &previous[row * grid.stride..][start..end];
            target[(start as isize - left) as usize..][..source.len()].copy_from_slice(source);
        }
    }
}

/// The six bytes after a keyframe's flags.
#[derive(Clone, Copy)]
struct KeyframeHeader {
    compressed: bool,
    format: PixelFormat,
    block: [usize; 2],
}

impl KeyframeHeader {
    fn parse(chunk: &[u8]) -> Result<(Self, &[u8]), FormatError> {
        let (&[_, major, minor, compression, code, width, height], data) =
            chunk.split_first_chunk().ok_or_else(cut_short)?;
        if (major, minor) != (0, 1) || compression > 1 || width == 0 || height == 0 {
            return Err(FormatError::unsupported(format!(
                "unknown ZMBV keyframe: version {major}.{minor}, compression {compression}, blocks of {width}x{height}"
            )));
        }
        let format = PixelFormat::of_keyframe(chunk).ok_or_else(|| {
            FormatError::unsupported(format!(
                "ZMBV pixel format {code} is not one that DOSBox writes"
            ))
        })?;
        Ok((
            Self { compressed: compression == 1, format, block: [width.into(), height.into()] },
            data,
        ))
    }

    fn grid(self, size: [usize; 2]) -> Grid {
        Grid::new(size, self.block, self.format)
    }
}

/// The one zlib stream that runs from a keyframe to the next.
struct ChunkInflater {
    stream: Decompress,
    buffer: Vec<u8>,
}

impl ChunkInflater {
    fn new() -> Self {
        Self { stream: Decompress::new(true), buffer: Vec::new() }
    }

    /// A chunk's contents, of at most `limit` bytes.
    fn unpack<'a>(
        &'a mut self,
        header: KeyframeHeader,
        data: &'a [u8],
        limit: usize,
    ) -> Result<&'a [u8], FormatError> {
        if !header.compressed || data.is_empty() {
            return Ok(data);
        }
        // The spare byte lets the inflater read on through the flush marker, and shows an overrun.
        if self.buffer.len() <= limit {
            self.buffer = vec![0; limit + 1];
        }
        let before = self.stream.total_out();
        self.stream
            .decompress(data, &mut self.buffer[..=limit], FlushDecompress::Sync)
            .map_err(|_| FormatError::invalid("a frame's compressed data is damaged"))?;
        match (self.stream.total_out() - before) as usize {
            length if length > limit => {
                Err(FormatError::invalid("a frame holds more data than its picture has room for"))
            }
            length => Ok(&self.buffer[..length]),
        }
    }
}
