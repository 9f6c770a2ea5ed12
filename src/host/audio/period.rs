//! How much sound a card takes at a time, which is not always what it was asked to.

use std::time::Duration;

use super::ring::Inlet;

/// Waits until the card takes sound steadily, and gives the frames in its period. It gives up after three seconds.
pub(super) fn wait_until_steady(inlet: &Inlet) -> Option<u32> {
    let mut meter = PeriodMeter::default();
    (0..3000).find_map(|_| {
        std::thread::sleep(Duration::from_millis(1));
        meter.read(inlet.asked())
    })
}

/// Watches a card's count of frames taken, read much more often than the card changes it.
#[derive(Default)]
struct PeriodMeter {
    last_read: u64,
    last_settled: u64,
    gulps: Vec<u64>,
}

impl PeriodMeter {
    /// A card first fills its own buffers at once, and may then sleep while it wakes the hardware.
    const GULPS: usize = 4;

    /// Takes a reading, and gives the frames in a period once the card is running steadily.
    fn read(&mut self, taken: u64) -> Option<u32> {
        // A count that is still rising was read in the middle of a gulp.
        if std::mem::replace(&mut self.last_read, taken) == taken && taken > self.last_settled {
            self.gulps.push(taken - std::mem::replace(&mut self.last_settled, taken));
        }
        // A late reading takes several for one, and a stall can split one, so neither extreme will do.
        let mut steady = self.gulps.get(1..Self::GULPS)?.to_vec();
        steady.sort_unstable();
        steady[steady.len() / 2].try_into().ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn period(readings: &[u64]) -> Option<u32> {
        let mut meter = PeriodMeter::default();
        readings.iter().find_map(|&taken| meter.read(taken))
    }

    #[test]
    fn the_period_is_what_the_card_takes_whatever_its_start_and_our_timing() {
        // It fills three periods at first; we read it in mid-gulp once, and once miss a gulp.
        let readings = [0, 0, 3072, 3072, 3500, 4096, 4096, 4096, 6144, 6144, 7168, 7168];
        assert_eq!(period(&readings), Some(1024));
        assert_eq!(period(&readings[..10]), None);
        assert_eq!(period(&[0; 20]), None);
    }
}
