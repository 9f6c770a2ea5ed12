//! Tunes and CD audio, from the drivers' logs down to samples.

mod cd;
mod command;
mod logs;
mod presentation;

use retrace::Game;
use retrace::formats::graph::Audio;
use retrace::machine::Event;
use retrace::sound::{Command, Mixer, Music, MusicDevice, PIT_RATE, Setup, StereoFrame};

use crate::support::data;

/// Timer cycles in a retrace, near enough.
const RETRACE: u64 = 17_024;

fn music_file(name: &str) -> Vec<u8> {
    std::fs::read(data("music").join(name)).unwrap()
}

fn audio(device: u8, operation: u8, index: i16) -> Event {
    Event::Audio(Audio { device, operation, index })
}

/// A presentation's sound without the presentation.
struct Stage {
    game: Game,
    music: Music,
    mixer: Mixer,
    pit: u64,
    commands: Vec<Command>,
}

impl Stage {
    fn new(game: &Game, setup: &Setup, rate: u32) -> Self {
        let music = Music::new(game, setup.device, None);
        let mixer = Mixer::new(game, setup, rate).unwrap();
        Self { game: game.clone(), music, mixer, pit: 0, commands: Vec::new() }
    }

    fn with_device(game: &Game, device: MusicDevice) -> Self {
        Self { music: Music::new(game, device, None), ..Self::fm(game) }
    }

    fn fm(game: &Game) -> Self {
        Self::new(game, &Setup::default(), 44_100)
    }

    /// Follows the events now, and returns the sound of the time that follows.
    fn play(&mut self, events: &[Event], seconds: f64) -> Vec<StereoFrame> {
        let end = self.pit + (seconds * PIT_RATE as f64) as u64;
        let (mut frames, mut events) = (Vec::new(), events);
        loop {
            self.commands.clear();
            self.music.step(&self.game, self.pit, std::mem::take(&mut events), &mut self.commands);
            self.mixer.render(&self.commands, self.pit, &mut frames);
            if self.pit == end {
                return frames;
            }
            self.pit = end.min(self.pit + RETRACE);
        }
    }

    fn seek(&mut self, music: &Music, pit: u64) {
        (self.music, self.pit) = (music.clone(), pit);
        self.mixer.restore(music);
    }

    fn tune(&self) -> Option<u8> {
        self.music.status().tune.map(|tune| tune.number)
    }
}

/// The root mean square of both channels.
fn level(frames: &[StereoFrame]) -> f32 {
    let samples = frames.as_flattened();
    (samples.iter().map(|sample| sample * sample).sum::<f32>() / samples.len() as f32).sqrt()
}

/// Reports the skip if no SoundFont is installed.
fn sound_canvas() -> Option<Setup> {
    let setup = Setup::new(MusicDevice::Gm, None).ok();
    if setup.is_none() {
        crate::support::skipped("no SoundFont is installed");
    }
    setup
}
