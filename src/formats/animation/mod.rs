//! Animations (`.256`): a palette, perhaps a key frame, and deltas that change the picture in place.

mod planar;
mod write;

pub(crate) use planar::PlanarPicture;
pub use write::write;

use super::picture::planes_to_rows;
use super::{FormatError, PIXELS, Palette, Pixels, Reader, lz};
use crate::tools::parallel;

const MAGIC: u16 = 256;
const PLANE: usize = PIXELS / 4;
const LARGEST_UNPACKED: usize = 256 << 20;
/// Blocks unpacked between two looks at that limit.
const BATCH: usize = 64;
/// Fewer packed bytes than this take about as long as starting threads.
const WORTH_THREADS: usize = 32 << 10;

/// An animation whose every frame is known to apply cleanly.
///
/// A frame is a change to the picture before it, so a second pass may differ from the first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Animation {
    palette: Palette,
    declared: usize,
    key_first: bool,
    blocks: Vec<Box<[u8]>>,
}

impl Animation {
    /// Reads and checks a whole animation. A damaged block past the declared count is dropped.
    pub fn parse(bytes: &[u8]) -> Result<Self, FormatError> {
        let mut reader = Reader::new(bytes);
        let mut animation = Self::parse_header(&mut reader)?;
        let mut unpacked = 0;
        loop {
            for block in animation.parse_batch(&mut reader) {
                let number = animation.stored() + 1;
                let block = match block {
                    Ok(block) => block,
                    Err(_) if number > animation.declared => return Ok(animation),
                    Err(error) => {
                        let declared = animation.declared;
                        return Err(error.within(format!("block {number} of {declared}")));
                    }
                };
                unpacked += block.len();
                if unpacked > LARGEST_UNPACKED {
                    let message = "it unpacks past the limit of 256 MiB an animation";
                    return Err(FormatError::limit(message));
                }
                animation.blocks.push(block);
            }
        }
    }

    /// Whether `bytes` has an animation's header, and enough blocks that end exactly at its end.
    pub(crate) fn is_exact(bytes: &[u8]) -> bool {
        let mut reader = Reader::new(bytes);
        let Ok(header) = Self::parse_header(&mut reader) else { return false };
        let mut stored = 0;
        while reader.remaining() > 0 {
            if packed_block(&mut reader).is_err() {
                return false;
            }
            stored += 1;
        }
        stored >= header.declared
    }

    fn parse_header(reader: &mut Reader) -> Result<Self, FormatError> {
        if reader.u16()? != MAGIC {
            return Err(FormatError::invalid("not an animation: its first word is not 256"));
        }
        let declared = usize::from(reader.u16()?);
        if declared == 0 {
            return Err(FormatError::at(2, "a frame count of 0"));
        }
        let palette = Palette::new(reader.array()?);
        match reader.u16()? {
            flag @ 2.. => Err(FormatError::at(772, format!("a key frame flag of {flag}"))),
            flag => Ok(Self { palette, declared, key_first: flag == 1, blocks: Vec::new() }),
        }
    }

    /// The next blocks, each unpacked by itself. None after the first error is to be trusted.
    fn parse_batch(&self, reader: &mut Reader) -> Vec<Result<Box<[u8]>, FormatError>> {
        let start = reader.position();
        let frames = self.stored()..self.stored() + BATCH;
        let batch: Vec<_> = frames.map(|frame| (frame, packed_block(reader))).collect();
        let parse = |(frame, packed): &(_, Result<_, _>)| self.parse_block(*frame, packed.clone()?);
        if reader.position() - start < WORTH_THREADS {
            batch.iter().map(parse).collect()
        } else {
            parallel::map(&batch, parse)
        }
    }

    fn parse_block(&self, frame: usize, packed: &[u8]) -> Result<Box<[u8]>, FormatError> {
        let block = lz::unpack(packed)?;
        if !self.is_key(frame) {
            for_each_run(&block, |_| ())?;
        } else if block.len() != PIXELS {
            let size = block.len();
            return Err(FormatError::invalid(format!("a key frame of {size} bytes, not 64000")));
        }
        Ok(block.into())
    }

    /// The colours of all frames.
    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    /// The number of frames that a presentation plays.
    pub fn declared(&self) -> usize {
        self.declared
    }

    /// The number of frames in the file, which may be more than it declares.
    pub fn stored(&self) -> usize {
        self.blocks.len()
    }

    /// Whether a frame, counted from 0, replaces the whole picture.
    pub fn is_key(&self, frame: usize) -> bool {
        self.key_first && frame == 0
    }

    /// Applies a frame, counted from 0, to the picture. The first expects a picture of zeros.
    pub fn apply(&self, frame: usize, picture: &mut Pixels) {
        if self.is_key(frame) {
            return planes_to_rows(&self.blocks[frame], picture);
        }
        let (groups, _) = picture.as_chunks_mut::<4>();
        self.visit_runs(frame, |Run { plane, start, length, onward }| {
            for (group, &pixel) in groups[start..].iter_mut().zip(&onward[..length]) {
                group[plane] = pixel;
            }
        });
    }

    /// Sets to 1 the pixels of `mask` that a frame writes.
    pub(crate) fn mark_written(&self, frame: usize, mask: &mut Pixels) {
        if self.is_key(frame) {
            return mask.fill(1);
        }
        let (groups, _) = mask.as_chunks_mut::<4>();
        self.visit_runs(frame, |Run { plane, start, length, .. }| {
            groups[start..][..length].iter_mut().for_each(|group| group[plane] = 1);
        });
    }

    /// The memory that it takes.
    pub(crate) fn weight(&self) -> usize {
        self.blocks.iter().map(|block| block.len()).sum()
    }

    fn visit_runs(&self, frame: usize, visit: impl FnMut(Run)) {
        for_each_run(&self.blocks[frame], visit).expect("every delta was checked when it was read");
    }
}

fn packed_block<'a>(reader: &mut Reader<'a>) -> Result<&'a [u8], FormatError> {
    match reader.u32()? {
        0 => Err(FormatError::at(reader.position() - 4, "a size of 0")),
        size => reader.take(size as usize),
    }
}

/// Pixels that a delta writes side by side in one plane.
struct Run<'a> {
    plane: usize,
    start: usize,
    length: usize,
    /// The rest of the delta, which begins with the pixels.
    onward: &'a [u8],
}

/// Gives each run of an unpacked delta to `visit`.
fn for_each_run(delta: &[u8], mut visit: impl FnMut(Run)) -> Result<(), FormatError> {
    let mut reader = Reader::new(delta);
    for plane in 0..4 {
        let mut position = 0;
        for _ in 0..reader.u16()? {
            let start = position + usize::from(reader.u16()?);
            position = start + 2 * usize::from(reader.u16()?);
            if position > PLANE {
                return Err(FormatError::invalid(format!("a run passes the end of plane {plane}")));
            }
            let (length, onward) = (position - start, &delta[reader.position()..]);
            reader.take(length)?;
            visit(Run { plane, start, length, onward });
        }
    }
    Ok(())
}
