//! The three drivers, which turn the sequencer's calls into signals (`docs/formats/osl.md`,
//! sections 4 to 6).

mod fm;
mod lapc;
mod midi;
mod scc;

use std::sync::Arc;

use super::signal::Emit;
use crate::formats::launcher::Launcher;
use crate::formats::osl::Device;

/// The bend that leaves a note's pitch alone.
pub(super) const BEND_CENTRE: u16 = 8192;

/// What the sequencer asks of a driver for one channel.
#[derive(Clone, Copy, Debug)]
pub(super) enum Call {
    Program(u8),
    /// Replaces the channel's notes with one of this pitch.
    Note(u8),
    /// Joins a note of this pitch to them.
    Add(u8),
    Silence,
    Volume(u8),
    Bend,
    Pan(u8),
    Modulation(u8),
    /// Mode, time and level.
    Reverb([u8; 3]),
    /// Code and argument.
    Extension(u8, u8),
}

/// The part of a channel's state that both the sequencer and the driver change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Voicing {
    pub channel: u8,
    pub bend: u16,
    pub last_note: u8,
    pub sent_volume: u8,
}

impl Voicing {
    pub fn new(channel: u8) -> Self {
        // The original starts the bend at 0, not at the centre.
        Self { channel, bend: 0, last_note: 0, sent_volume: 255 }
    }
}

/// What one FM voice or MIDI channel is playing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Voice {
    /// The MIDI number of the note that it holds; of a chord, the highest.
    pub note: Option<u8>,
    /// Its volume, from 0 to 127; 0 when it holds no note. FM volume is only ever on or off.
    pub level: u8,
}

/// An installed driver. Its state outlives tunes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Driver {
    launcher: Arc<Launcher>,
    model: Model,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Model {
    Fm(fm::Fm),
    Scc(scc::Scc),
    Lapc,
}

impl Driver {
    pub fn new(device: Device, launcher: Arc<Launcher>) -> Self {
        let model = match device {
            Device::Fm => Model::Fm(fm::Fm::new(&launcher.fm)),
            Device::Scc => Model::Scc(scc::Scc::new(&launcher.scc)),
            Device::Lapc => Model::Lapc,
        };
        Self { launcher, model }
    }

    pub fn device(&self) -> Device {
        match self.model {
            Model::Fm(_) => Device::Fm,
            Model::Scc(_) => Device::Scc,
            Model::Lapc => Device::Lapc,
        }
    }

    pub fn initialise(&self, out: Emit) {
        match self.model {
            Model::Fm(_) => fm::initialise(&self.launcher.fm, out),
            Model::Scc(_) => scc::initialise(&self.launcher.scc, out),
            Model::Lapc => lapc::initialise(&self.launcher.lapc, out),
        }
    }

    /// `payload` has the length that [`Tune::payloads`](crate::formats::osl::Tune::payloads) gives it.
    pub fn load(&mut self, instrument: usize, payload: &[u8], out: Emit) {
        match &mut self.model {
            Model::Fm(fm) => fm.load(instrument, payload),
            Model::Scc(scc) => scc.load(instrument, payload),
            Model::Lapc => lapc::load(&self.launcher.lapc, instrument as u8, payload, out),
        }
    }

    pub fn call(&mut self, voicing: &mut Voicing, call: Call, out: Emit) {
        match &mut self.model {
            Model::Fm(fm) => fm.call(&self.launcher.fm, voicing, call, out),
            Model::Scc(scc) => scc.call(&self.launcher.scc, voicing, call, out),
            Model::Lapc => lapc::call(&self.launcher.lapc, voicing, call, out),
        }
    }

    /// Makes a channel play drums or melody, on the one device where that can change.
    pub fn assign_part(&self, channel: u8, drums: bool, out: Emit) {
        if let Model::Scc(_) = self.model {
            scc::assign_part(&self.launcher.scc, channel, drums, out);
        }
    }

    /// The chip's voices, if this is the FM driver.
    pub fn fm_voices(&self) -> Option<Vec<Voice>> {
        match &self.model {
            Model::Fm(fm) => Some(fm.voices()),
            _ => None,
        }
    }
}
