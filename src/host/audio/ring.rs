//! The ring buffer between the engine and the sound card's callback, which neither locks nor allocates.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use ringbuf::traits::{Consumer, Observer, Producer, Split};
use ringbuf::{HeapCons, HeapProd, HeapRb};

use crate::engine::sound::StereoFrame;

/// The length of every fade, about 5 ms.
pub(super) const FADE_FRAMES: usize = 256;

#[derive(Default)]
struct RingCounters {
    /// The bits of an `f32`.
    volume: AtomicU32,
    /// Frames with a lower number than this are no longer wanted.
    stale_until: AtomicU64,
    /// How many frames the card has asked for, silence included.
    asked: AtomicU64,
    ran_dry: AtomicBool,
}

/// The engine's end.
pub(super) struct Inlet {
    frames: HeapProd<StereoFrame>,
    shared: Arc<RingCounters>,
    written: u64,
}

/// The card's end. It fades out before every break in the sound, so that none clicks.
pub(super) struct Outlet {
    frames: HeapCons<StereoFrame>,
    shared: Arc<RingCounters>,
    taken: u64,
    asked: u64,
    gain: f32,
}

pub(super) fn ring(capacity: usize) -> (Inlet, Outlet) {
    let (producer, consumer) = HeapRb::new(capacity).split();
    let shared = Arc::<RingCounters>::default();
    let inlet = Inlet { frames: producer, shared: shared.clone(), written: 0 };
    (inlet, Outlet { frames: consumer, shared, taken: 0, asked: 0, gain: 0.0 })
}

impl Inlet {
    /// Frames for which there is no room are lost.
    pub fn write(&mut self, frames: impl IntoIterator<Item = StereoFrame>) {
        self.written += self.frames.push_iter(frames.into_iter()) as u64;
    }

    /// Gives up all that has been written so far.
    pub fn flush(&mut self) {
        self.shared.stale_until.store(self.written, Release);
    }

    /// How many of the frames still wanted have yet to be played.
    pub fn waiting(&self) -> usize {
        let fresh = self.written - self.shared.stale_until.load(Relaxed);
        (self.frames.occupied_len() as u64).min(fresh) as usize
    }

    pub fn set_volume(&self, volume: f32) {
        self.shared.volume.store(volume.to_bits(), Relaxed);
    }

    /// A count that rises for as long as the card is alive.
    pub fn asked(&self) -> u64 {
        self.shared.asked.load(Relaxed)
    }

    /// Whether the card has found the ring empty since the last call.
    pub fn take_ran_dry(&self) -> bool {
        self.shared.ran_dry.swap(false, Relaxed)
    }
}

impl Outlet {
    pub fn next_frame(&mut self) -> StereoFrame {
        self.asked += 1;
        self.shared.asked.store(self.asked, Relaxed);

        let stale = self.shared.stale_until.load(Acquire).saturating_sub(self.taken);
        if stale > 0 && self.gain == 0.0 {
            self.taken += self.frames.skip(stale as usize) as u64;
        }
        let goes_on = stale == 0 && self.frames.occupied_len() > FADE_FRAMES;
        let goal = if goes_on { f32::from_bits(self.shared.volume.load(Relaxed)) } else { 0.0 };
        let step = 1.0 / FADE_FRAMES as f32;
        self.gain = goal.clamp(self.gain - step, self.gain + step);

        let Some(frame) = self.frames.try_pop() else {
            self.shared.ran_dry.store(true, Relaxed);
            return [0.0; 2];
        };
        self.taken += 1;
        let scaled = |sample: f32| (sample * self.gain).clamp(-1.0, 1.0);
        [scaled(frame[0]), scaled(frame[1])]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_callback_allocates_nothing_when_playing_flushed_or_dry() {
        let (mut inlet, mut outlet) = ring(4096);
        inlet.set_volume(1.0);
        inlet.write([[0.5, -0.5]; 2000]);
        let counts = allocation_counter::measure(|| {
            assert_eq!((0..1000).map(|_| outlet.next_frame()).last(), Some([0.5, -0.5]));
            inlet.flush();
            assert_eq!((0..300).map(|_| outlet.next_frame()).last(), Some([0.0; 2]));
        });
        assert_eq!(counts.count_total, 0);
        assert!(inlet.take_ran_dry());
    }
}
