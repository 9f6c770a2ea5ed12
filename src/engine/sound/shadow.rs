//! What the device has been told, so that a fresh one can be brought to the same state after a seek.

use super::driver::{BEND_CENTRE, Driver, Voice};
use super::signal::{ChannelMessage, Emit, Signal, controller, status};
use crate::formats::osl::{CHANNELS, Device};

/// The controllers that tunes change, and their values after a reset.
const CONTROLLERS: [(u8, u8); 6] = [
    (controller::BANK, 0),
    (controller::MODULATION, 0),
    (controller::VOLUME, 100),
    (controller::PAN, 64),
    (controller::REVERB, 40),
    (controller::CHORUS, 0),
];
const VOLUME_INDEX: usize = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Shadow {
    registers: [u8; 256],
    channels: [MidiChannel; CHANNELS],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct MidiChannel {
    drums: bool,
    program: Option<u8>,
    controllers: [u8; CONTROLLERS.len()],
    bend: u16,
    /// A bit for each key that is down.
    keys: u128,
}

impl Default for Shadow {
    fn default() -> Self {
        let channel = MidiChannel {
            drums: false,
            program: None,
            controllers: CONTROLLERS.map(|(_, value)| value),
            bend: BEND_CENTRE,
            keys: 0,
        };
        Self { registers: [0; 256], channels: [channel; CHANNELS] }
    }
}

impl Shadow {
    pub fn follow(&mut self, signal: Signal) {
        match signal {
            Signal::Register(register, value) => self.registers[usize::from(register)] = value,
            Signal::Rhythm { channel, drums } => self.channels[usize::from(channel)].drums = drums,
            Signal::Midi(message) if message.is_valid() => {
                self.channels[usize::from(message.channel)].follow(message);
            }
            _ => {}
        }
    }

    /// Sends the state to a device that has been initialised. Held notes are struck anew.
    pub fn replay(&self, driver: &Driver, out: Emit) {
        if driver.device() == Device::Fm {
            // Keys go last, when their voices are ready.
            let keys = 0xB0..=0xB8;
            for register in
                (0..=255).filter(|register| !keys.contains(register)).chain(keys.clone())
            {
                out(Signal::Register(register, self.registers[usize::from(register)]));
            }
            return;
        }
        for (number, channel) in (0..).zip(&self.channels) {
            if channel.program.is_some() {
                driver.assign_part(number, channel.drums, out);
            }
            channel.replay(number, &mut |message| out(Signal::Midi(message)));
        }
    }

    pub fn midi_voices(&self) -> Vec<Voice> {
        let describe = |channel: &MidiChannel| Voice {
            note: channel.keys.checked_ilog2().map(|key| key as u8),
            level: if channel.keys == 0 { 0 } else { channel.controllers[VOLUME_INDEX] },
        };
        self.channels.iter().map(describe).collect()
    }
}

impl MidiChannel {
    fn follow(&mut self, message: ChannelMessage) {
        match (message.status, message.data) {
            (status::NOTE_ON, [key, _]) => self.keys |= 1 << key,
            (status::PROGRAM, [program, _]) => self.program = Some(program),
            (status::BEND, [low, high]) => self.bend = u16::from(high) << 7 | u16::from(low),
            (status::CONTROL, [controller::ALL_NOTES_OFF, _]) => self.keys = 0,
            (status::CONTROL, [number, value]) => {
                if let Some(index) = CONTROLLERS.iter().position(|known| known.0 == number) {
                    self.controllers[index] = value;
                }
            }
            _ => {}
        }
    }

    fn replay(&self, channel: u8, out: &mut dyn FnMut(ChannelMessage)) {
        for ((number, _), value) in CONTROLLERS.into_iter().zip(self.controllers) {
            if !(self.drums && number == controller::BANK) {
                out(ChannelMessage::control(channel, number, value));
            }
        }
        if let Some(program) = self.program {
            out(ChannelMessage::program(channel, program));
        }
        out(ChannelMessage::bend(channel, self.bend));
        // A drum is not held: striking it again would add a beat.
        for key in (0..128).filter(|key| !self.drums && self.keys >> key & 1 == 1) {
            out(ChannelMessage::note_on(channel, key));
        }
    }
}
