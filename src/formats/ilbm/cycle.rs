//! Colour cycling, as Deluxe Paint stores it in `CRNG` chunks.

use std::time::Duration;

use super::Colours;

/// The rate that means 60 steps a second.
const FULL_RATE: u128 = 16_384;
/// Deluxe Paint writes this rate for a range that stands still.
const IDLE_RATE: u16 = 36;

/// A range of the palette that rotates. The fields are as stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Cycle {
    pub(crate) rate: u16,
    pub(crate) flags: u16,
    pub(crate) low: u8,
    pub(crate) high: u8,
}

impl Cycle {
    pub(super) fn parse(chunk: &[u8]) -> Option<Self> {
        let &[_, _, a, b, c, d, low, high] = chunk.first_chunk()?;
        Some(Self {
            rate: u16::from_be_bytes([a, b]),
            flags: u16::from_be_bytes([c, d]),
            low,
            high,
        })
    }

    pub(crate) fn is_active(&self) -> bool {
        self.flags & 1 != 0 && self.rate > IDLE_RATE && self.low < self.high
    }

    /// Rotates the range to where it is after `elapsed`.
    pub(crate) fn apply(&self, colours: &mut Colours, elapsed: Duration) {
        if !self.is_active() {
            return;
        }
        let range = &mut colours[usize::from(self.low)..=usize::from(self.high)];
        let steps = elapsed.as_millis() * u128::from(self.rate) * 60 / (FULL_RATE * 1000);
        let places = (steps % range.len() as u128) as usize;
        if self.flags & 2 == 0 { range.rotate_right(places) } else { range.rotate_left(places) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn active_ranges_rotate_at_their_rate_and_in_their_direction() {
        let after = |flags, millis| {
            let mut colours: Colours = std::array::from_fn(|index| [index as u8; 3]);
            Cycle { rate: 4096, flags, low: 1, high: 4 }
                .apply(&mut colours, Duration::from_millis(millis));
            colours[..6].iter().map(|colour| colour[0]).collect::<Vec<_>>()
        };
        assert_eq!(after(1, 66), [0, 1, 2, 3, 4, 5]);
        assert_eq!(after(1, 67), [0, 4, 1, 2, 3, 5]);
        assert_eq!(after(3, 67), [0, 2, 3, 4, 1, 5]);
        assert_eq!(after(2, 67), [0, 1, 2, 3, 4, 5]);
    }
}
