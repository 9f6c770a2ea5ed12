//! Sprite banks (`.spr`). They have no palette, and index 0 is transparent.

use super::picture::planes_to_rows;
use super::{FormatError, Picture, Reader};

/// Reads every sprite of a bank.
pub fn parse(bytes: &[u8]) -> Result<Vec<Picture>, FormatError> {
    let sprites = offsets(bytes)?.into_iter().enumerate().map(|(number, offset)| {
        let (width, height, planes) =
            locate(bytes, offset).map_err(|error| error.within(format!("sprite {number}")))?;
        let mut pixels = vec![0; planes.len()];
        planes_to_rows(planes, &mut pixels);
        Ok(Picture { width, height, pixels })
    });
    sprites.collect()
}

/// Whether `bytes` is a bank with no gaps and nothing after it, as all the game's are.
pub(crate) fn is_exact(bytes: &[u8]) -> bool {
    let Ok(offsets) = offsets(bytes) else { return false };
    let end = offsets.iter().try_fold(1 + 2 * offsets.len(), |expected, &offset| {
        let (.., planes) = locate(bytes, offset).ok().filter(|_| offset == expected)?;
        Some(offset + 2 + planes.len())
    });
    end == Some(bytes.len())
}

fn offsets(bytes: &[u8]) -> Result<Vec<usize>, FormatError> {
    let mut reader = Reader::new(bytes);
    match reader.u8()? {
        0 => Err(FormatError::at(0, "a bank of no sprites")),
        count => (0..count).map(|_| reader.u16().map(usize::from)).collect(),
    }
}

/// The width, height and planes of the sprite at `offset`.
fn locate(bytes: &[u8], offset: usize) -> Result<(usize, usize, &[u8]), FormatError> {
    let mut reader = Reader::at(bytes, offset);
    let width = 2 * usize::from(reader.u8()?);
    let height = usize::from(reader.u8()?);
    if width == 0 || width % 4 != 0 || height == 0 {
        return Err(FormatError::at(offset, format!("an impossible size of {width} × {height}")));
    }
    Ok((width, height, reader.take(width * height)?))
}
