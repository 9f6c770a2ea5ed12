//! Animations (`.256`): a palette, perhaps a key frame, and deltas that change the picture in place.

mod delta;
mod write;

pub use write::write;

use super::picture::{planes_to_rows, rows_to_planes};
use super::{FormatError, PIXELS, Palette, Pixels, Reader, lz};
use delta::Delta;

const MAGIC: u16 = 256;
const PLANE: usize = PIXELS / 4;
const LARGEST_UNPACKED: usize = 256 << 20;

/// An animation whose every frame is known to apply cleanly.
///
/// A frame is a change to the picture before it, so a second pass may differ from the first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Animation {
    palette: Palette,
    declared: usize,
    key_first: bool,
    frames: Vec<Delta>,
}

impl Animation {
    /// Reads and checks a whole animation. A damaged block past the declared count is dropped.
    pub fn parse(bytes: &[u8]) -> Result<Self, FormatError> {
        let mut reader = Reader::new(bytes);
        let mut animation = Self::parse_header(&mut reader)?;
        let mut unpacked = 0;
        loop {
            let (number, declared) = (animation.stored() + 1, animation.declared);
            let (frame, size) = match animation.parse_block(&mut reader) {
                Ok(block) => block,
                Err(_) if number > declared => return Ok(animation),
                Err(error) => return Err(error.within(format!("block {number} of {declared}"))),
            };
            unpacked += size;
            if unpacked > LARGEST_UNPACKED {
                let message = "it unpacks past the limit of 256 MiB an animation";
                return Err(FormatError::limit(message));
            }
            animation.frames.push(frame);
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
            flag => Ok(Self { palette, declared, key_first: flag == 1, frames: Vec::new() }),
        }
    }

    /// The next frame, and the size to which its block unpacks.
    fn parse_block(&self, reader: &mut Reader) -> Result<(Delta, usize), FormatError> {
        let block = lz::unpack(packed_block(reader)?)?;
        let parse = if self.is_key(self.stored()) { Delta::of_key_frame } else { Delta::parse };
        Ok((parse(&block)?, block.len()))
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
        self.frames.len()
    }

    /// Whether a frame, counted from 0, replaces the whole picture.
    pub fn is_key(&self, frame: usize) -> bool {
        self.key_first && frame == 0
    }

    /// Applies a frame, counted from 0, to the picture. The first expects a picture of zeros.
    pub fn apply(&self, frame: usize, picture: &mut Pixels) {
        let mut planes = rows_to_planes(picture);
        self.apply_to_planes(frame, &mut planes);
        planes_to_rows(&planes, picture);
    }

    /// The same for a picture that is kept in planes, as the frames are.
    pub(crate) fn apply_to_planes(&self, frame: usize, planes: &mut Pixels) {
        self.frames[frame].apply(planes);
    }

    /// Sets to 1 the pixels of `mask` that a frame writes.
    pub(crate) fn mark_written(&self, frame: usize, mask: &mut Pixels) {
        for place in self.frames[frame].runs().flatten() {
            mask[place % PLANE * 4 + place / PLANE] = 1;
        }
    }

    /// The memory that it takes.
    pub(crate) fn weight(&self) -> usize {
        self.frames.iter().map(Delta::weight).sum()
    }
}

fn packed_block<'a>(reader: &mut Reader<'a>) -> Result<&'a [u8], FormatError> {
    match reader.u32()? {
        0 => Err(FormatError::at(reader.position() - 4, "a size of 0")),
        size => reader.take(size as usize),
    }
}
