//! Writes animations.

use super::{MAGIC, PLANE};
use crate::formats::picture::rows_to_planes;
use crate::formats::{FormatError, Palette, Pixels, lz};

/// Unchanged pixels worth storing again to save a run's header and keep the data packable.
const LONGEST_GAP: usize = 8;

/// Writes a key frame and deltas. Every later pass shows the same pictures as the first.
pub fn write(palette: &Palette, frames: &[&Pixels]) -> Result<Vec<u8>, FormatError> {
    let (Some(last), Ok(count)) = (frames.last(), u16::try_from(frames.len())) else {
        let count = frames.len();
        return Err(FormatError::limit(format!("an animation has 1 to 65535 frames, not {count}")));
    };
    let mut file = [MAGIC.to_le_bytes(), count.to_le_bytes()].concat();
    file.extend(palette.levels());
    file.extend(1u16.to_le_bytes());

    let last = rows_to_planes(last);
    let mut previous = last;
    for (number, frame) in frames.iter().enumerate() {
        let planes = rows_to_planes(frame);
        let block = match number {
            0 => lz::pack(&planes),
            // On a repeat, the second frame is applied on top of the last.
            1 => lz::pack(&delta(&planes, &[&previous, &last])),
            _ => lz::pack(&delta(&planes, &[&previous])),
        };
        file.extend((block.len() as u32).to_le_bytes());
        file.extend(block);
        previous = planes;
    }
    Ok(file)
}

/// The delta that turns any of the `earlier` pictures into `planes`.
fn delta(planes: &[u8], earlier: &[&[u8]]) -> Vec<u8> {
    let mut delta = Vec::new();
    for (plane, pixels) in planes.chunks(PLANE).enumerate() {
        // Whole pairs keep every run inside its plane and clear of the next.
        let changed = (0..PLANE).step_by(2).filter(|&at| {
            earlier.iter().any(|before| before[plane * PLANE + at..][..2] != pixels[at..][..2])
        });
        let mut runs: Vec<std::ops::Range<usize>> = Vec::new();
        for at in changed {
            match runs.last_mut() {
                Some(run) if at - run.end <= LONGEST_GAP => run.end = at + 2,
                _ => runs.push(at..at + 2),
            }
        }
        delta.extend((runs.len() as u16).to_le_bytes());
        let mut position = 0;
        for run in runs {
            delta.extend(((run.start - position) as u16).to_le_bytes());
            delta.extend(((run.len() / 2) as u16).to_le_bytes());
            position = run.end;
            delta.extend(&pixels[run]);
        }
    }
    delta
}
