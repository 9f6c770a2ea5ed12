//! CD audio (`docs/formats/audio.md`, section 4), streamed from the disc's files.

mod decoder;
mod opus;
mod track;

use std::collections::BTreeSet;

use super::StereoFrame;
use super::resample::Resampler;
use super::signal::PIT_RATE;
use crate::game::Game;
use crate::game::makeup::ADD_THE_DISC;
use crate::{Error, ErrorKind, Result};
use track::{CD_RATE, TrackReader};

/// Plays one track at a time, once. A track that cannot be read is a warning and silence.
pub(super) struct CdDrive {
    game: Game,
    rate: u32,
    speed: f64,
    playing: Option<Playing>,
    /// The tracks that have been warned of. `None` is the lack of a disc, which is said once for all.
    reported: BTreeSet<Option<u8>>,
    /// For the mixer to pass on.
    pub(super) warnings: Vec<Error>,
}

struct Playing {
    number: u8,
    reader: TrackReader,
    resampler: Resampler<2>,
}

impl CdDrive {
    pub fn new(game: Game, rate: u32) -> Self {
        Self {
            game,
            rate,
            speed: 1.0,
            playing: None,
            reported: BTreeSet::new(),
            warnings: Vec::new(),
        }
    }

    /// Plays a track from `elapsed` timer cycles after its beginning.
    pub fn play(&mut self, number: u8, elapsed: u64) {
        self.playing = None;
        match self.open(number, elapsed) {
            Ok(reader) => self.start(number, reader),
            Err(error) => self.warn(number, error),
        }
    }

    pub fn stop(&mut self) {
        self.playing = None;
    }

    pub fn set_speed(&mut self, speed: f64) {
        self.speed = speed;
        if let Some(Playing { number, reader, .. }) = self.playing.take() {
            self.start(number, reader);
        }
    }

    pub fn add_to(&mut self, frames: &mut [StereoFrame]) {
        let Some(Playing { number, reader, resampler }) = &mut self.playing else { return };
        resampler.pull(frames, |input| reader.fill(input));
        if let Some((number, error)) = Some(*number).zip(reader.error.take()) {
            self.warn(number, error);
        }
    }

    fn open(&self, number: u8, elapsed: u64) -> Result<TrackReader> {
        let source = self.game.source();
        let track =
            source.cd_track(number)?.ok_or_else(|| match source.cd_track_numbers().next() {
                Some(_) => ErrorKind::Missing.error("the disc has no such audio track"),
                None => {
                    ErrorKind::Missing.error(format!("this copy has no CD audio ({ADD_THE_DISC})"))
                }
            })?;
        TrackReader::open(&track, elapsed * CD_RATE / PIT_RATE)
    }

    fn start(&mut self, number: u8, mut reader: TrackReader) {
        let ratio = f64::from(self.rate) / (f64::from(reader.rate()) * self.speed);
        let mut resampler = Resampler::pulling(ratio);
        // Running the filter ahead by its delay puts the first sample exactly in its place.
        resampler.pull(&mut vec![[0.0; 2]; resampler.delay()], |input| reader.fill(input));
        self.playing = Some(Playing { number, reader, resampler });
    }

    fn warn(&mut self, number: u8, error: Error) {
        let has_disc = self.game.source().cd_track_numbers().next().is_some();
        if self.reported.insert(has_disc.then_some(number)) {
            self.warnings.push(error.within(format!("CD track {number} falls silent")));
        }
    }
}
