//! Sound as it happens: to the sound card through a ring buffer, or to a MIDI port.
//!
//! The wall clock rules. The engine hands over each retrace's commands when that retrace is due,
//! and only the last resampler follows the sound card's own clock.

mod card;
mod feed;
#[cfg(not(target_family = "wasm"))]
mod period;
mod ring;
mod speakers;
#[cfg(not(target_family = "wasm"))]
mod tune_player;
mod tune_run;

use std::time::Duration;

use super::midi::Port;
use crate::engine::session::{Delivery, SoundSink};
use crate::engine::sound::{Command, Mixer, Music, MusicDevice, Setup, TuneLists, read_tune};
use crate::formats::osl::Device;
use crate::game::Game;
use crate::ui::platform::AudioOptions;
use crate::{Error, ErrorKind, Result};
#[cfg(target_family = "wasm")]
pub(super) use card::allow_sound;
use speakers::Speakers;
#[cfg(not(target_family = "wasm"))]
pub(crate) use tune_player::TunePlayer;
pub(super) use tune_run::TuneRun;

impl AudioOptions {
    /// A SoundFont or a port is a wish for Roland music, whatever the game was set up for.
    fn device_for(&self, configured: MusicDevice) -> MusicDevice {
        self.device.unwrap_or(match (configured, &self.midi_port, &self.soundfont) {
            (MusicDevice::Lapc, Some(_), _) | (_, None, None) => configured,
            _ => MusicDevice::Gm,
        })
    }
}

/// The sound of one playback.
pub(crate) struct AudioOut {
    device: MusicDevice,
    output: Output,
    pit: u64,
    volume: f32,
    /// Why this is not the device that was asked for, until the user has been told.
    substitution: Option<Error>,
}

enum Output {
    Silent,
    Speakers(Box<Speakers>),
    Port(Port),
}

impl AudioOut {
    /// Never fails: a device that cannot be heard here gives way to FM, and no sound card to
    /// silence, each with a notice. The card opens in the background.
    pub(crate) fn open(game: &Game, options: &AudioOptions) -> Self {
        let configured = game.config().music.and_then(MusicDevice::from_config);
        let device = options.device_for(configured.unwrap_or_default());
        let open = |device| Self::for_device(Some(game), device, options);
        check_tunes(game, device).and_then(|()| open(device)).unwrap_or_else(|error| {
            let mut fm = open(MusicDevice::Fm).expect("FM needs nothing that can be missing");
            fm.substitution = Some(error.within("playing FM music instead"));
            fm
        })
    }

    /// Opens it anew at the same volume. The old device closes first, since some have one user at a time.
    pub(crate) fn reopen(&mut self, game: &Game, options: &AudioOptions) {
        let volume = self.volume;
        self.output = Output::Silent;
        *self = Self::open(game, options);
        self.set_volume(volume);
    }

    fn for_device(
        game: Option<&Game>,
        device: MusicDevice,
        options: &AudioOptions,
    ) -> Result<Self> {
        let output = match (device, &options.midi_port) {
            (MusicDevice::Off, _) => Output::Silent,
            (MusicDevice::Gm | MusicDevice::Lapc, Some(port)) => Output::Port(Port::open(port)?),
            _ => {
                let setup = Setup::new(device, options.soundfont.as_deref())?;
                let mixer = match game {
                    Some(game) => Mixer::new(game, &setup, Mixer::FM_RATE)?,
                    None => Mixer::without_disc(&setup, Mixer::FM_RATE)?,
                };
                Output::Speakers(Box::new(Speakers::open(mixer)))
            }
        };
        Ok(Self { device, output, pit: 0, volume: 1.0, substitution: None })
    }

    /// The device that will be heard, which is the one to give to [`Music::new`].
    pub(crate) fn device(&self) -> MusicDevice {
        self.device
    }

    /// Sets the gain, from 0 to 1.
    pub(crate) fn set_volume(&mut self, volume: f32) {
        let volume = volume.clamp(0.0, 1.0);
        self.volume = volume;
        match &mut self.output {
            Output::Silent => {}
            Output::Speakers(speakers) => speakers.set_volume(volume),
            Output::Port(port) => port.set_volume(volume),
        }
    }

    /// How much sound is waiting for the card.
    pub(crate) fn lead(&self) -> Duration {
        match &self.output {
            Output::Speakers(speakers) => speakers.lead(),
            _ => Duration::ZERO,
        }
    }

    /// How often the card ran out of sound in mid-play.
    pub(crate) fn underruns(&self) -> u64 {
        match &self.output {
            Output::Speakers(speakers) => speakers.underruns(),
            _ => 0,
        }
    }
}

impl SoundSink for AudioOut {
    fn play(&mut self, commands: &[Command], pit: u64, speed: f64) -> Delivery {
        let from = std::mem::replace(&mut self.pit, pit);
        let mut delivery = match &mut self.output {
            Output::Silent => Delivery::default(),
            Output::Speakers(speakers) => speakers.play(commands, pit, speed),
            Output::Port(port) => port.play(commands, from..pit, speed),
        };
        delivery.warnings.extend(self.substitution.take());
        delivery
    }

    fn restore(&mut self, music: &Music) {
        self.pit = music.pit();
        match &mut self.output {
            Output::Silent => {}
            Output::Speakers(speakers) => speakers.restore(music),
            Output::Port(port) => port.restore(music),
        }
    }

    fn pause(&mut self) {
        match &mut self.output {
            Output::Silent => {}
            Output::Speakers(speakers) => speakers.pause(),
            Output::Port(port) => port.release_notes(),
        }
    }
}

/// Refuses a Roland device for a game that has FM tunes only, such as the demo.
fn check_tunes(game: &Game, device: MusicDevice) -> Result<()> {
    let Some(driver @ (Device::Lapc | Device::Scc)) = device.driver() else { return Ok(()) };
    let lists = TuneLists::of(game);
    let has_tunes =
        |driver| lists.paths(driver).iter().any(|path| read_tune(game, path) != Ok(None));
    if has_tunes(driver) || !has_tunes(Device::Fm) {
        return Ok(());
    }
    Err(ErrorKind::Missing.error(format!("this game has no {driver} tunes")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_outrank_the_games_configuration() {
        use MusicDevice::{Fm, Gm, Lapc, Off};
        let plain = AudioOptions::default();
        let port = AudioOptions { midi_port: Some("Munt".into()), ..plain.clone() };
        let font = AudioOptions { soundfont: Some("a.sf2".into()), ..plain.clone() };
        let off = AudioOptions { device: Some(Off), ..port.clone() };
        let chosen =
            |configured| [&plain, &port, &font, &off].map(|wish| wish.device_for(configured));
        assert_eq!(chosen(Fm), [Fm, Gm, Gm, Off]);
        assert_eq!(chosen(Lapc), [Lapc, Lapc, Gm, Off]);
    }

    #[test]
    fn a_roland_device_without_tunes_is_refused() {
        let game =
            Game::from_files("fm only", [("tunes/inter.adl".into(), vec![0])].into()).unwrap();
        assert_eq!(check_tunes(&game, MusicDevice::Fm), Ok(()));
        let error = check_tunes(&game, MusicDevice::Gm).unwrap_err();
        assert_eq!(error.message(), "this game has no Sound Canvas tunes");
    }
}
