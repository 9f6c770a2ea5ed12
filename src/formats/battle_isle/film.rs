//! `VDIF` films: 320 × 200 deltas back to back, with no count, palette or timing.

use super::BattleIsleFault;
use crate::formats::PIXELS;

const SIGNATURE: &[u8] = b"VDIF";
const PLANES: usize = 4;
const PLANE_SIZE: usize = PIXELS / PLANES;

/// A film, kept as its deltas.
pub(crate) struct Film {
    bytes: Vec<u8>,
    /// Where the planes of each whole frame begin.
    frames: Vec<usize>,
    cut: bool,
}

impl Film {
    /// The clock ticks of 1,193,182 Hz for which a frame is shown: six of the game's timer.
    pub(crate) const FRAME_PIT_TICKS: u32 = 6 * 16_384;

    pub(crate) fn recognises(bytes: &[u8]) -> bool {
        bytes.starts_with(SIGNATURE)
    }

    /// Finds the frames. Those before a fault stay usable.
    pub(crate) fn parse(bytes: Vec<u8>) -> Self {
        let mut frames = Vec::new();
        let mut rest = bytes.as_slice();
        while let Some(planes) = rest.strip_prefix(SIGNATURE) {
            let Some(after) = walk(planes, |_, _| ()) else { break };
            frames.push(bytes.len() - planes.len());
            rest = after;
        }
        let cut = Self::recognises(rest);
        Self { bytes, frames, cut }
    }

    pub(crate) fn frame_count(&self) -> usize {
        self.frames.len()
    }

    pub(crate) fn fault(&self) -> Option<BattleIsleFault> {
        self.cut.then_some(BattleIsleFault::FilmCut(self.frames.len() + 1))
    }

    /// Calls `write` with the row-order position and the value of each pixel that a frame (from 0) sets.
    pub(crate) fn changes(&self, frame: usize, write: impl FnMut(usize, u8)) {
        walk(&self.bytes[self.frames[frame]..], write);
    }
}

/// Reads the four planes of a frame, and returns what follows them, or `None` if they are cut short.
fn walk(planes: &[u8], mut write: impl FnMut(usize, u8)) -> Option<&[u8]> {
    let mut input = planes.iter();
    let mut next = || input.next().copied();
    for plane in 0..PLANES {
        let mut position = 0;
        loop {
            let mut code = next()?;
            if code == 0xff {
                position = usize::from(u16::from_le_bytes([next()?, next()?]));
                if position >= PLANE_SIZE {
                    break;
                }
                // Straight after a position, 0xff is the longest run.
                code = next()?;
            }
            let (count, repeated) =
                if code < 128 { (code, None) } else { (code - 126, Some(next()?)) };
            for _ in 0..count {
                let value = repeated.or_else(&mut next)?;
                if position < PLANE_SIZE {
                    write(PLANES * position + plane, value);
                }
                position += 1;
            }
        }
    }
    Some(input.as_slice())
}

#[cfg(test)]
mod tests {
    use super::*;

    const EXAMPLE: &[u8] =
        b"VDIF\xff\x51\0\x02\x0a\x0b\x81\x0c\xff\xff\xff\xff\xff\xff\xff\0\0\x01\x07\xff\x80\x3e\xff\xff\xff";

    fn changes(film: &Film, frame: usize) -> Vec<(usize, u8)> {
        let mut changes = Vec::new();
        film.changes(frame, |position, value| changes.push((position, value)));
        changes
    }

    #[test]
    fn frames_before_a_cut_stay_usable() {
        let film = Film::parse([EXAMPLE, &EXAMPLE[..9]].concat());
        assert_eq!((film.frame_count(), film.fault()), (1, Some(BattleIsleFault::FilmCut(2))));
        assert_eq!(
            changes(&film, 0),
            [(324, 10), (328, 11), (332, 12), (336, 12), (340, 12), (2, 7)]
        );
    }

    #[test]
    fn a_run_past_the_end_of_a_plane_is_dropped() {
        let film = Film::parse([&b"VDIF\xff\x7f\x3e\xff\x05"[..], &[0xff; 12], b"VDI"].concat());
        assert_eq!((changes(&film, 0), film.fault()), (vec![(63_996, 5)], None));
    }
}
