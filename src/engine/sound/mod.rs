//! The machine's audio requests to samples, on emulated time.
//!
//! [`Music`] is a plain value that follows a presentation's audio statements: it runs the
//! [`Sequencer`] and yields timed [`Command`]s. A [`Mixer`] holds the synthesisers and the CD, which
//! stay outside snapshots, and turns those commands into samples.

mod canvas;
mod cd;
mod choice;
mod driver;
mod log;
pub(crate) mod midi_file;
mod mixer;
mod music;
mod opl;
pub(crate) mod resample;
mod sequencer;
mod setup;
mod shadow;
pub(crate) mod signal;
mod soundfont;
pub(crate) mod tune_playback;
mod tunes;

pub(crate) use choice::{AudioEffect, TuneChoice};
pub use driver::Voice;
pub use log::DriverLog;
pub use mixer::{Mixer, to_pcm};
pub use music::{CdStatus, Music, MusicStatus, TuneStatus};
pub use sequencer::{Pass, Sequencer, Start, first_pass};
pub use setup::{MusicDevice, Setup};
pub use signal::{ChannelMessage, Command, PIT_RATE, Signal, StereoFrame, TICK_CYCLES};
pub(crate) use tunes::{TuneLists, read_tune};
