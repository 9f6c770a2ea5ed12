//! What the two MIDI drivers have in common.

use super::{BEND_CENTRE, Call, Voicing};
use crate::engine::sound::signal::{ChannelMessage, Emit, Signal, controller};
use crate::formats::launcher::Template;

/// Handles the calls that become plain channel messages.
pub(super) fn call(voicing: &mut Voicing, request: Call, out: Emit) {
    let channel = voicing.channel;
    match request {
        // There are no note-off messages: this controller ends notes.
        Call::Silence => control(channel, controller::ALL_NOTES_OFF, 0, out),
        Call::Bend => out(Signal::Midi(ChannelMessage::bend(channel, voicing.bend))),
        Call::Note(pitch) if pitch != 0 => {
            if voicing.bend != BEND_CENTRE {
                voicing.bend = BEND_CENTRE;
                call(voicing, Call::Bend, out);
            }
            voicing.last_note = pitch;
            call(voicing, Call::Silence, out);
            call(voicing, Call::Add(pitch), out);
        }
        Call::Add(pitch) if pitch != 0 => {
            out(Signal::Midi(ChannelMessage::note_on(channel, pitch)))
        }
        Call::Volume(volume) if volume != voicing.sent_volume => {
            voicing.sent_volume = volume;
            control(channel, controller::VOLUME, volume, out);
        }
        Call::Pan(pan) => control(channel, controller::PAN, pan, out),
        // The sequencer has scaled the depth already; the original does it again.
        Call::Modulation(depth) => control(channel, controller::MODULATION, 8 * (depth % 16), out),
        _ => {}
    }
}

pub(super) fn control(channel: u8, controller: u8, value: u8, out: Emit) {
    out(Signal::Midi(ChannelMessage::control(channel, controller, value)));
}

/// Sends a Roland message. Each of `fills` replaces bytes of the body from an index on.
pub(super) fn send(template: &Template, fills: &[(usize, &[u8])], out: Emit) {
    let mut emit = |byte| out(Signal::Exclusive { byte, last: false });
    template.header.iter().copied().for_each(&mut emit);
    let mut sum = 0u8;
    for (index, stored) in template.body.iter().enumerate() {
        let filled = fills.iter().find_map(|(start, bytes)| bytes.get(index.checked_sub(*start)?));
        let byte = *filled.unwrap_or(stored);
        sum = sum.wrapping_add(byte);
        emit(byte);
    }
    emit(sum.wrapping_neg() % 128);
    out(Signal::Exclusive { byte: 0xF7, last: true });
}
