//! Where a session's sound goes.

use std::time::Duration;

use crate::Error;
use crate::engine::sound::{Command, Music};

/// A sound card, a MIDI port or a file. A [`Mixer`](crate::sound::Mixer) turns commands into samples.
pub trait SoundSink {
    /// Plays the commands of the retrace that has just become due, at timer cycle `pit`.
    fn play(&mut self, commands: &[Command], pit: u64, speed: f64) -> Delivery;

    /// Goes on from `music` after a seek, dropping the sound that was still on its way.
    fn restore(&mut self, music: &Music);

    /// Says that no retrace follows for now. What is on its way plays to its end.
    fn pause(&mut self);
}

/// What became of a retrace's sound.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Delivery {
    /// How long until it is heard. Its picture waits that long.
    pub latency: Duration,
    /// Trouble that the sink has gone on from.
    pub warnings: Vec<Error>,
}

/// The sink of a host that has no sound.
#[derive(Clone, Copy, Debug)]
pub struct Silence;

impl SoundSink for Silence {
    fn play(&mut self, _: &[Command], _: u64, _: f64) -> Delivery {
        Delivery::default()
    }

    fn restore(&mut self, _: &Music) {}

    fn pause(&mut self) {}
}
