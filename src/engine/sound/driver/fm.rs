//! The FM driver, for one OPL2.

use std::array::from_fn;
use std::sync::Arc;

use super::{BEND_CENTRE, Call, Voice, Voicing};
use crate::engine::sound::signal::{Emit, Signal};
use crate::formats::launcher::{FM_VOICES, FmData, FmPatch, PATCHES};
use crate::formats::osl::CHANNELS;

const LEVEL: u8 = 0x40;
const FREQUENCY: u8 = 0xA0;
const KEY: u8 = 0xB0;
const FEEDBACK: u8 = 0xC0;
const KEY_ON: u8 = 0x20;
/// The register groups of an operator, in the order of a patch's bytes.
const OPERATOR_GROUPS: [u8; 5] = [0x20, LEVEL, 0x60, 0x80, 0xE0];
/// The F-number of C, where each octave begins.
const LOWEST_F: i32 = 343;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Fm {
    /// Shared between snapshots until a tune is loaded.
    patches: Arc<[FmPatch; PATCHES]>,
    patch_numbers: [u8; CHANNELS],
    loudness: [u8; CHANNELS],
    voices: [FmVoice; FM_VOICES],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct FmVoice {
    owner: Option<u8>,
    pitch: u8,
    /// The last value written to the voice's key register.
    key: u8,
}

pub(super) fn initialise(data: &FmData, out: Emit) {
    let card_test = [(4, 0x60), (4, 0x80), (2, 0xFF), (4, 0x21), (4, 0x60), (4, 0x80)];
    for (register, value) in card_test.into_iter().chain((0..=255).zip(data.reset_values)) {
        out(Signal::Register(register, value));
    }
}

impl Fm {
    pub fn new(data: &FmData) -> Self {
        let keys = &data.reset_values[usize::from(KEY)..];
        Self {
            patches: Arc::new(data.patches),
            patch_numbers: data.patch_numbers,
            loudness: data.loudness,
            voices: from_fn(|voice| FmVoice { owner: None, pitch: 0, key: keys[voice] }),
        }
    }

    pub fn load(&mut self, instrument: usize, payload: &[u8]) {
        if let Some(patch) = Arc::make_mut(&mut self.patches).get_mut(instrument) {
            *patch = from_fn(|index| payload[index]);
        }
    }

    pub fn call(&mut self, data: &FmData, voicing: &mut Voicing, call: Call, out: Emit) {
        let channel = voicing.channel;
        match call {
            Call::Program(number) if usize::from(number) < PATCHES => {
                self.patch_numbers[usize::from(channel)] = number;
            }
            Call::Note(pitch) if pitch != 0 => {
                voicing.bend = BEND_CENTRE;
                voicing.last_note = pitch;
                self.silence(channel, out);
                self.strike(data, voicing, pitch, out);
            }
            Call::Add(pitch) => self.strike(data, voicing, pitch, out),
            Call::Silence => self.silence(channel, out),
            Call::Volume(volume) if volume != voicing.sent_volume => {
                // The original loses the volume here: all that is left is on or off.
                voicing.sent_volume = if volume > 0 { 127 } else { 0 };
                self.loudness[usize::from(channel)] = voicing.sent_volume;
                for voice in self.voices_of(channel) {
                    self.write_level(data, voice, channel, self.attenuation(channel), out);
                }
            }
            Call::Bend => {
                for voice in self.voices_of(channel) {
                    self.write_pitch(data, voice, voicing.bend, out);
                }
            }
            _ => {}
        }
    }

    pub fn voices(&self) -> Vec<Voice> {
        let describe = |voice: &FmVoice| Voice {
            note: voice.owner.map(|_| voice.pitch),
            level: voice.owner.map_or(0, |channel| self.loudness[usize::from(channel)].min(127)),
        };
        self.voices.iter().map(describe).collect()
    }

    fn voices_of(&self, channel: u8) -> impl Iterator<Item = usize> + use<> {
        let voices = self.voices;
        (0..FM_VOICES).filter(move |&voice| voices[voice].owner == Some(channel))
    }

    fn patch(&self, channel: u8) -> FmPatch {
        let number = self.patch_numbers[usize::from(channel)];
        self.patches.get(usize::from(number)).copied().unwrap_or_default()
    }

    fn attenuation(&self, channel: u8) -> u8 {
        63u8.wrapping_sub(self.loudness[usize::from(channel)] / 2) % 64
    }

    fn silence(&mut self, channel: u8, out: Emit) {
        for voice in self.voices_of(channel) {
            self.voices[voice].owner = None;
            self.write_key(voice, self.voices[voice].key & !KEY_ON, out);
        }
    }

    fn strike(&mut self, data: &FmData, voicing: &Voicing, pitch: u8, out: Emit) {
        // There is no stealing: with all nine voices taken, the note is lost.
        let Some(voice) = self.voices.iter().position(|voice| voice.owner.is_none()) else {
            return;
        };
        let channel = voicing.channel;
        self.voices[voice].owner = Some(channel);
        self.voices[voice].pitch = pitch;

        let patch = self.patch(channel);
        self.write_level(data, voice, channel, 63, out);
        for (index, group) in OPERATOR_GROUPS.into_iter().enumerate() {
            out(Signal::Register(group.wrapping_add(data.modulator_slots[voice]), patch[index]));
            if group != LEVEL {
                out(Signal::Register(
                    group.wrapping_add(data.carrier_slots[voice]),
                    patch[5 + index],
                ));
            }
        }
        out(Signal::Register(FEEDBACK + voice as u8, patch[10]));
        self.write_pitch(data, voice, voicing.bend, out);
        self.write_key(voice, self.voices[voice].key | KEY_ON, out);
        self.write_level(data, voice, channel, self.attenuation(channel), out);
    }

    fn write_level(&self, data: &FmData, voice: usize, channel: u8, attenuation: u8, out: Emit) {
        let key_scale = self.patch(channel)[6] & 0xC0;
        out(Signal::Register(
            LEVEL.wrapping_add(data.carrier_slots[voice]),
            key_scale + attenuation,
        ));
    }

    fn write_pitch(&mut self, data: &FmData, voice: usize, bend: u16, out: Emit) {
        let (f_number, octave) = bent_note(data, self.voices[voice].pitch, bend);
        out(Signal::Register(FREQUENCY + voice as u8, f_number as u8));
        // An octave out of range spills into the key-on bit, as in the original.
        let key = self.voices[voice].key & KEY_ON | (f_number >> 8) as u8 & 3 | (4 * octave) as u8;
        self.write_key(voice, key, out);
    }

    fn write_key(&mut self, voice: usize, key: u8, out: Emit) {
        self.voices[voice].key = key;
        out(Signal::Register(KEY + voice as u8, key));
    }
}

/// The F-number and octave of a pitch under a bend.
fn bent_note(data: &FmData, pitch: u8, bend: u16) -> (i32, i32) {
    let word = data.notes[usize::from(pitch.wrapping_sub(12))];
    let (base, octave) = (i32::from(word & 0x3FF), i32::from(word >> 12));
    let bend = if bend >= 0x8000 { 0 } else { bend.min(0x3FFF) };
    // Outside this range the original overruns its step table, with unknown results.
    if bend == BEND_CENTRE || !(LOWEST_F..=662).contains(&base) {
        return (base, octave);
    }

    let sixteenths = i32::from(bend.abs_diff(BEND_CENTRE)) * 4 / 85;
    let (semitones, fraction) = (sixteenths / 16, sixteenths % 16);
    let rung = 24 + i32::from(data.steps[(base - LOWEST_F) as usize / 20]) / 2;
    let rise = |rungs: i32| {
        let height = |rung: i32| data.ladder.get(rung as usize).map_or(0, |&f| i32::from(f));
        height(rung + rungs) - height(rung)
    };
    let (f_number, octaves) = if bend > BEND_CENTRE {
        match base + rise(semitones) + (rise(1) * fraction).div_euclid(16) {
            f @ ..686 => (f, 0),
            f @ 686..1372 => ((f - 686) / 2 + LOWEST_F, 1),
            f @ 1372..2744 => ((f - 1372) / 4 + LOWEST_F, 2),
            f => ((f - 2744) / 8 + LOWEST_F, 3),
        }
    } else {
        match base + rise(-semitones) - (-rise(-1) * fraction).div_euclid(16) {
            f @ 344.. => (f, 0),
            f @ 172..344 => ((f - 171) * 2 + LOWEST_F, -1),
            f @ 86..172 => ((f - 85) * 4 + LOWEST_F, -2),
            f => ((f - 42) * 8 + LOWEST_F, -3),
        }
    };
    (f_number, octave + octaves)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bends_middle_c_as_the_format_page_does() {
        let data = FmData::default();
        assert_eq!(bent_note(&data, 60, BEND_CENTRE), (343, 4));
        assert_eq!(bent_note(&data, 60, 8792), (379, 4));
        assert_eq!(bent_note(&data, 60, 7592), (625, 3));
    }

    #[test]
    fn a_pitch_past_the_note_table_does_not_bend() {
        assert_eq!(bent_note(&FmData::default(), 108, 9000), (0x30A, 15));
    }
}
