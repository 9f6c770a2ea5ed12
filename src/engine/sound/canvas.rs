//! The Sound Canvas stream through a SoundFont (`docs/formats/osl.md`, section 5.4).

use std::sync::Arc;

use rustysynth::{SoundFont, Synthesizer, SynthesizerSettings};

use super::StereoFrame;
use super::signal::{ChannelMessage, controller, status};
use crate::formats::osl::CHANNELS;
use crate::{Error, Result};

const DRUM_BANK: i32 = 128;
const BLOCK: usize = 64;

/// A synthesiser on which any channel can play drums, and channel 9 is not special.
pub(super) struct SoundCanvas {
    synthesizer: Synthesizer,
    banks: [u8; CHANNELS],
    drums: [bool; CHANNELS],
}

impl SoundCanvas {
    pub fn new(font: &Arc<SoundFont>, rate: u32) -> Result<Self> {
        let settings = SynthesizerSettings::new(rate as i32);
        let synthesizer = Synthesizer::new(font, &settings).map_err(Error::refused)?;
        let mut canvas = Self { synthesizer, banks: [0; CHANNELS], drums: [false; CHANNELS] };
        canvas.reset();
        Ok(canvas)
    }

    pub fn reset(&mut self) {
        self.synthesizer.reset();
        self.banks = [0; CHANNELS];
        (0..CHANNELS as u8).for_each(|channel| self.set_drums(channel, false));
    }

    pub fn set_drums(&mut self, channel: u8, drums: bool) {
        let index = usize::from(channel);
        self.drums[index] = drums;
        let bank = if drums { DRUM_BANK } else { self.banks[index].into() };
        // The synthesiser adds the drum bank to whatever its own percussion channel is given.
        let added = if index == Synthesizer::PERCUSSION_CHANNEL { DRUM_BANK } else { 0 };
        self.process(channel, status::CONTROL, controller::BANK, bank - added);
    }

    pub fn send(&mut self, message: ChannelMessage) {
        let ChannelMessage { status, channel, data } = message;
        match (status, data) {
            _ if !message.is_valid() => {}
            (status::CONTROL, [controller::BANK, bank]) => {
                self.banks[usize::from(channel)] = bank;
                self.set_drums(channel, self.drums[usize::from(channel)]);
            }
            (_, [first, second]) => self.process(channel, status, first, second.into()),
        }
    }

    pub fn add_to(&mut self, frames: &mut [StereoFrame]) {
        let (mut left, mut right) = ([0.0; BLOCK], [0.0; BLOCK]);
        for block in frames.chunks_mut(BLOCK) {
            self.synthesizer.render(&mut left[..block.len()], &mut right[..block.len()]);
            for (index, frame) in block.iter_mut().enumerate() {
                *frame = [frame[0] + left[index], frame[1] + right[index]];
            }
        }
    }

    fn process(&mut self, channel: u8, status: u8, first: u8, second: i32) {
        self.synthesizer.process_midi_message(channel.into(), status.into(), first.into(), second);
    }
}
