//! The SCC driver, for the Sound Canvas and other GS devices.

use std::sync::Arc;

use super::midi::{self, control, send};
use super::{Call, Voicing};
use crate::engine::sound::signal::{ChannelMessage, Emit, Signal, controller};
use crate::formats::launcher::{PATCHES, SccData, SccPatch};
use crate::formats::osl::CHANNELS;

/// Vibrato rate, depth and delay; cutoff and resonance; attack, decay and release.
const TONE_PARAMETERS: [u8; 8] = [0x08, 0x09, 0x0A, 0x20, 0x21, 0x63, 0x64, 0x66];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Scc {
    /// Shared between snapshots until a tune is loaded.
    patches: Arc<[SccPatch; PATCHES]>,
}

pub(super) fn initialise(data: &SccData, out: Emit) {
    for template in [&data.reset, &data.master, &data.reserve] {
        send(template, &[], out);
    }
    for channel in 0..CHANNELS as u8 {
        send(&data.receive, &[(1, &[0x10 + channel]), (3, &[channel])], out);
    }
    for channel in 0..CHANNELS as u8 {
        control(channel, controller::RESET, 0, out);
        control(channel, controller::PAN, 64, out);
        // A bend range of 24 semitones.
        control(channel, controller::RPN_FINE, 0, out);
        control(channel, controller::RPN, 0, out);
        control(channel, controller::DATA, 24, out);
    }
    send(&data.reverb, &[], out);
    send(&data.chorus, &[], out);
}

pub(super) fn assign_part(data: &SccData, channel: u8, drums: bool, out: Emit) {
    send(if drums { &data.drums } else { &data.melodic }, &[(1, &[0x10 + channel])], out);
    out(Signal::Rhythm { channel, drums });
}

impl Scc {
    pub fn new(data: &SccData) -> Self {
        Self { patches: Arc::new(data.patches) }
    }

    pub fn load(&mut self, instrument: usize, payload: &[u8]) {
        if let Some(patch) = Arc::make_mut(&mut self.patches).get_mut(instrument) {
            *patch = SccPatch { rhythm: payload[0] == 1, bank: payload[1], program: payload[2] };
        }
    }

    pub fn call(&self, data: &SccData, voicing: &mut Voicing, call: Call, out: Emit) {
        match call {
            Call::Program(number) => self.program(data, voicing.channel, number, out),
            Call::Extension(code, value) => extension(data, voicing.channel, code, value, out),
            _ => midi::call(voicing, call, out),
        }
    }

    fn program(&self, data: &SccData, channel: u8, number: u8, out: Emit) {
        let Some(patch) = self.patches.get(usize::from(number)) else { return };
        assign_part(data, channel, patch.rhythm, out);
        if !patch.rhythm {
            control(channel, controller::BANK, patch.bank, out);
        }
        out(Signal::Midi(ChannelMessage::program(channel, patch.program)));
    }
}

fn extension(data: &SccData, channel: u8, code: u8, value: u8, out: Emit) {
    match code {
        0 => control(channel, controller::REVERB, value, out),
        1 => control(channel, controller::CHORUS, value, out),
        2..=4 => set_effect(data, 0x30 + code - 2, value % 8, out),
        5..=8 => set_effect(data, 0x33 + code - 5, value % 128, out),
        9..=10 => set_effect(data, 0x38 + code - 9, value % 8, out),
        11..=15 => set_effect(data, 0x3A + code - 11, value % 128, out),
        // The original means 3F.
        16 => set_effect(data, 0x38, value % 128, out),
        17..=24 => set_tone(channel, TONE_PARAMETERS[usize::from(code - 17)], value, out),
        25 => (0..8).for_each(|channel| reset_effects(data, channel, out)),
        26 => reset_effects(data, channel, out),
        27 => reset_tone(channel, out),
        28 => (0..8).for_each(|channel| reset_tone(channel, out)),
        _ => {}
    }
}

/// Sets a parameter of the reverb or the chorus.
fn set_effect(data: &SccData, address: u8, value: u8, out: Emit) {
    send(&data.parameter, &[(2, &[address, value])], out);
}

fn reset_effects(data: &SccData, channel: u8, out: Emit) {
    control(channel, controller::REVERB, 0, out);
    control(channel, controller::CHORUS, 0, out);
    for (address, value) in (0x30..).zip([7, 2, 5, 127, 127, 127, 0]) {
        set_effect(data, address, value, out);
    }
}

fn set_tone(channel: u8, parameter: u8, value: u8, out: Emit) {
    control(channel, controller::NRPN, 1, out);
    control(channel, controller::NRPN_FINE, parameter, out);
    control(channel, controller::DATA, value, out);
    control(channel, controller::DATA_FINE, 0x11, out);
}

fn reset_tone(channel: u8, out: Emit) {
    for parameter in TONE_PARAMETERS {
        set_tone(channel, parameter, 64, out);
    }
}
