//! One frame of an animation: runs of pixels to write into the picture's four planes.

use std::ops::Range;

use super::PLANE;
use crate::formats::{FormatError, PIXELS, Pixels, Reader};

/// The runs never overlap, so they are kept in order of length. Copying them is then about twice
/// as quick, since the processor can foresee how long each is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Delta {
    runs: Box<[Run]>,
    /// Those of each run in turn.
    pixels: Box<[u8]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Run {
    /// Counted through all four planes.
    start: u16,
    length: u16,
}

impl Delta {
    pub(super) fn of_key_frame(block: &[u8]) -> Result<Self, FormatError> {
        if block.len() != PIXELS {
            let size = block.len();
            return Err(FormatError::invalid(format!("a key frame of {size} bytes, not 64000")));
        }
        Ok(Self { runs: [Run { start: 0, length: PIXELS as u16 }].into(), pixels: block.into() })
    }

    pub(super) fn parse(block: &[u8]) -> Result<Self, FormatError> {
        let (mut reader, mut runs) = (Reader::new(block), Vec::new());
        for plane in 0..4 {
            let mut end = 0;
            for _ in 0..reader.u16()? {
                let start = end + usize::from(reader.u16()?);
                end = start + 2 * usize::from(reader.u16()?);
                if end > PLANE {
                    let message = format!("a run passes the end of plane {plane}");
                    return Err(FormatError::invalid(message));
                }
                let run =
                    Run { start: (plane * PLANE + start) as u16, length: (end - start) as u16 };
                runs.push((run, reader.position() as u32));
                reader.take(end - start)?;
            }
        }
        runs.sort_unstable_by_key(|(run, _)| run.length);
        let mut pixels = Vec::with_capacity(reader.position() - size_of::<Run>() * runs.len());
        for &(run, at) in &runs {
            pixels.extend_from_slice(&block[at as usize..][..run.length.into()]);
        }
        Ok(Self { runs: runs.iter().map(|&(run, _)| run).collect(), pixels: pixels.into() })
    }

    /// The places in the planes that it writes.
    pub(super) fn runs(&self) -> impl Iterator<Item = Range<usize>> {
        self.runs
            .iter()
            .map(|run| run.start.into()..usize::from(run.start) + usize::from(run.length))
    }

    pub(super) fn apply(&self, planes: &mut Pixels) {
        let mut rest = &*self.pixels;
        for run in self.runs() {
            let pixels;
            (pixels, rest) = rest.split_at(run.len());
            copy_run(&mut planes[run], pixels);
        }
    }

    pub(super) fn weight(&self) -> usize {
        size_of_val(&*self.runs) + self.pixels.len()
    }
}

/// Most runs are so short that a call to the library's copy would take longer than the copying.
#[inline(always)]
fn copy_run(to: &mut [u8], from: &[u8]) {
    /// Copies `N` to 2 × `N` bytes as two pieces, which may overlap.
    #[inline(always)]
    fn both_ends<const N: usize>(to: &mut [u8], from: &[u8]) {
        const FITS: &str = "both have at least N bytes";
        *to.first_chunk_mut::<N>().expect(FITS) = *from.first_chunk().expect(FITS);
        *to.last_chunk_mut::<N>().expect(FITS) = *from.last_chunk().expect(FITS);
    }
    match from.len() {
        2..=4 => both_ends::<2>(to, from),
        5..=8 => both_ends::<4>(to, from),
        9..=16 => both_ends::<8>(to, from),
        17..=32 => both_ends::<16>(to, from),
        33..=64 => both_ends::<32>(to, from),
        _ => to.copy_from_slice(from),
    }
}

#[cfg(test)]
mod tests {
    use crate::formats::animation::write;
    use crate::formats::{Animation, PIXELS, Palette};

    #[test]
    fn runs_of_every_length_and_at_both_ends_land_where_they_belong() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut frames = vec![[0; PIXELS]];
        for length in (1..=40).map(|pairs| 8 * pairs) {
            let mut frame = frames[frames.len() - 1];
            for start in [0, random.usize(..PIXELS - length), PIXELS - length] {
                random.fill(&mut frame[start..][..length]);
            }
            frames.push(frame);
        }
        let file = write(&Palette::BLACK, &frames.iter().collect::<Vec<_>>()).unwrap();
        let (animation, mut picture) = (Animation::parse(&file).unwrap(), [0; PIXELS]);
        for (number, frame) in frames.iter().enumerate() {
            animation.apply(number, &mut picture);
            assert!(picture == *frame, "frame {number}");
        }
    }
}
