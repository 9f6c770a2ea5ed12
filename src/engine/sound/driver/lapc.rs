//! The LAPC driver, for the MT-32 family.
//!
//! Messages leave here whole. Only the [driver log](crate::engine::sound::DriverLog) shows the running
//! status that the original applies on the wire.

use super::midi::{self, control, send};
use super::{BEND_CENTRE, Call, Voicing};
use crate::engine::sound::signal::{ChannelMessage, Emit, Signal, controller};
use crate::formats::launcher::LapcData;

/// The timbre group of a patch that plays one of the device's own rhythm sounds.
const RHYTHM_GROUP: u8 = 3;

pub(super) fn initialise(data: &LapcData, out: Emit) {
    send(&data.reset, &[], out);
    for channel in 1..=9 {
        control(channel, controller::ALL_NOTES_OFF, 0, out);
        control(channel, controller::SUSTAIN, 0, out);
        out(Signal::Midi(ChannelMessage::bend(channel, BEND_CENTRE)));
    }
    send(&data.system, &[], out);
}

/// Uploads an instrument: a patch, and the timbre that it plays.
pub(super) fn load(data: &LapcData, number: u8, payload: &[u8], out: Emit) {
    let mut patch: [u8; 8] = std::array::from_fn(|index| payload[index]);
    patch[4] = 24; // The bend range, in semitones.
    if patch[0] != RHYTHM_GROUP {
        patch[1] = number;
    }
    send(&data.patch, &[(1, &[number / 16, number % 16 * 8]), (3, &patch)], out);

    let timbre = number.wrapping_mul(2);
    send(&data.common, &[(1, &[timbre, 0x0A]), (3, &payload[8..12])], out);
    let addresses = [[timbre, 0x0E], [timbre, 0x48], [timbre + 1, 0x02], [timbre + 1, 0x3C]];
    for (address, partial) in addresses.iter().zip(payload[12..].chunks(58)) {
        send(&data.partial, &[(1, address), (3, partial)], out);
    }
}

pub(super) fn call(data: &LapcData, voicing: &mut Voicing, call: Call, out: Emit) {
    match call {
        Call::Program(number) => {
            out(Signal::Midi(ChannelMessage::program(voicing.channel, number)))
        }
        Call::Reverb(settings) => send(&data.reverb, &[(3, &settings)], out),
        _ => midi::call(voicing, call, out),
    }
}
