//! From the emulated timer to real time.

use std::time::Duration;

use crate::engine::sound::PIT_RATE;

/// The wall time that some timer cycles take at a speed.
pub(super) fn wall_time(cycles: u64, speed: f64) -> Duration {
    Duration::from_secs_f64(cycles as f64 / PIT_RATE as f64 / speed)
}
