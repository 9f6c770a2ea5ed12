//! Which device plays the music, and what it takes to hear it.

use std::fmt;
use std::io::{self, Read, Seek};
use std::sync::Arc;

use rustysynth::SoundFont;

use super::soundfont;
use crate::formats::osl::Device;

/// The sound card that the game is set up for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MusicDevice {
    /// Sound Blaster: FM tunes and CD audio
    #[default]
    Fm,
    /// AdLib: FM tunes without CD audio
    AdLib,
    /// Sound Canvas tunes, through a SoundFont or a MIDI port
    Gm,
    /// Roland LAPC-I (MT-32) tunes, through a MIDI port
    Lapc,
    /// No music
    Off,
}

impl MusicDevice {
    /// The device that `MUSIC=` names in `TFX.CFG`.
    pub fn from_config(music: u8) -> Option<Self> {
        [Self::Off, Self::Fm, Self::Lapc, Self::AdLib, Self::Gm].get(usize::from(music)).copied()
    }

    /// The driver that it uses for tunes.
    pub fn driver(self) -> Option<Device> {
        match self {
            Self::Fm | Self::AdLib => Some(Device::Fm),
            Self::Gm => Some(Device::Scc),
            Self::Lapc => Some(Device::Lapc),
            Self::Off => None,
        }
    }
}

impl From<Device> for MusicDevice {
    fn from(device: Device) -> Self {
        match device {
            Device::Fm => Self::Fm,
            Device::Scc => Self::Gm,
            Device::Lapc => Self::Lapc,
        }
    }
}

impl fmt::Display for MusicDevice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Fm => "Sound Blaster (FM and CD)",
            Self::AdLib => "AdLib (FM)",
            Self::Gm => "Sound Canvas",
            Self::Lapc => "Roland LAPC-I",
            Self::Off => "no music",
        })
    }
}

/// A device together with what a [`Mixer`](super::Mixer) needs to play it. The default is FM.
#[derive(Clone, Default)]
pub struct Setup {
    /// The device to give to [`Music::new`](super::Music::new).
    pub device: MusicDevice,
    pub(super) soundfont: Option<Arc<SoundFont>>,
}

impl Setup {
    /// For a device that needs nothing more.
    pub(crate) fn plain(device: MusicDevice) -> Self {
        Self { device, soundfont: None }
    }

    /// A Sound Canvas that sounds like the SoundFont 2 in `bytes`.
    pub(crate) fn with_soundfont(bytes: impl Read + Seek) -> io::Result<Self> {
        Ok(Self { device: MusicDevice::Gm, soundfont: Some(soundfont::read(bytes)?) })
    }
}
