//! What the drivers send to their devices, and when.

/// A left and a right sample, with full scale at ±1.
pub type StereoFrame = [f32; 2];

/// Cycles a second of the PC's timer, in which all emulated time is counted.
pub const PIT_RATE: u64 = 1_193_182;
/// Timer cycles from one tick of the sequencer to the next: 54.62 ticks a second.
pub const TICK_CYCLES: u64 = 21_845;

/// One thing that a sound device is told. MIDI data bytes may be above 127, as in the original.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    /// A write to the OPL2: register and value.
    Register(u8, u8),
    /// A MIDI channel message.
    Midi(ChannelMessage),
    /// A byte of a Roland message. These come one by one so that playing never allocates.
    Exclusive {
        /// The byte.
        byte: u8,
        /// Whether it ends the message.
        last: bool,
    },
    /// What the neighbouring Roland message tells a Sound Canvas, for synthesisers that cannot read it.
    Rhythm {
        /// The MIDI channel.
        channel: u8,
        /// Whether it now plays drums.
        drums: bool,
    },
    /// Plays the CD track of this physical number from its beginning.
    CdPlay(u8),
    /// Stops the CD.
    CdStop,
}

/// A signal and the timer cycle at which it takes effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Command {
    /// Timer cycles since the start.
    pub pit: u64,
    /// What happens then.
    pub signal: Signal,
}

/// Where a driver sends its signals.
pub(super) type Emit<'a> = &'a mut dyn FnMut(Signal);

/// The kinds of channel message that the drivers send.
pub(crate) mod status {
    pub const NOTE_OFF: u8 = 0x80;
    pub const NOTE_ON: u8 = 0x90;
    pub const CONTROL: u8 = 0xB0;
    pub const PROGRAM: u8 = 0xC0;
    pub const BEND: u8 = 0xE0;
}

/// The controllers that the drivers set.
pub(crate) mod controller {
    pub const BANK: u8 = 0x00;
    pub const MODULATION: u8 = 0x01;
    pub const DATA: u8 = 0x06;
    pub const VOLUME: u8 = 0x07;
    pub const PAN: u8 = 0x0A;
    pub const DATA_FINE: u8 = 0x26;
    pub const SUSTAIN: u8 = 0x40;
    pub const REVERB: u8 = 0x5B;
    pub const CHORUS: u8 = 0x5D;
    pub const NRPN_FINE: u8 = 0x62;
    pub const NRPN: u8 = 0x63;
    pub const RPN_FINE: u8 = 0x64;
    pub const RPN: u8 = 0x65;
    pub const RESET: u8 = 0x79;
    pub const ALL_NOTES_OFF: u8 = 0x7B;
}

/// A MIDI message for one channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChannelMessage {
    pub(crate) status: u8,
    pub(crate) channel: u8,
    pub(crate) data: [u8; 2],
}

impl ChannelMessage {
    pub(crate) fn control(channel: u8, controller: u8, value: u8) -> Self {
        Self { status: status::CONTROL, channel, data: [controller, value] }
    }

    pub(crate) fn note_on(channel: u8, key: u8) -> Self {
        Self { status: status::NOTE_ON, channel, data: [key, 127] }
    }

    pub(crate) fn program(channel: u8, program: u8) -> Self {
        Self { status: status::PROGRAM, channel, data: [program, 0] }
    }

    pub(crate) fn bend(channel: u8, bend: u16) -> Self {
        Self { status: status::BEND, channel, data: [bend as u8 & 0x7F, (bend >> 7) as u8 & 0x7F] }
    }

    /// The status byte and the data bytes.
    pub fn bytes(self) -> impl Iterator<Item = u8> {
        let len = if self.status == status::PROGRAM { 2 } else { 3 };
        [self.status | self.channel, self.data[0], self.data[1]].into_iter().take(len)
    }

    pub(crate) fn is_valid(self) -> bool {
        self.data.is_ascii()
    }
}

/// Gathers signals into whole MIDI messages, and drops those that are not valid MIDI.
#[derive(Default)]
pub(crate) struct MessageAssembler {
    bytes: Vec<u8>,
    complete: bool,
}

impl MessageAssembler {
    /// The message that this signal completes, if any.
    pub(crate) fn push(&mut self, signal: Signal) -> Option<&[u8]> {
        if std::mem::take(&mut self.complete) {
            self.bytes.clear();
        }
        let is_valid = match signal {
            Signal::Midi(message) => {
                self.bytes.clear();
                self.bytes.extend(message.bytes());
                message.is_valid()
            }
            Signal::Exclusive { byte, last } => {
                self.bytes.push(byte);
                if !last {
                    return None;
                }
                matches!(&self.bytes[..], [0xF0, data @ .., 0xF7] if data.is_ascii())
            }
            _ => return None,
        };
        self.complete = true;
        is_valid.then_some(&self.bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_with_oversized_data_are_dropped_whole() {
        let exclusive =
            |bytes: [u8; 3]| bytes.map(|byte| Signal::Exclusive { byte, last: byte == 0xF7 });
        let mut signals = vec![Signal::Midi(ChannelMessage::note_on(1, 0x91))];
        signals.extend(exclusive([0xF0, 0x80, 0xF7]));
        signals.extend(exclusive([0xF0, 0x41, 0xF7]));
        signals.push(Signal::Midi(ChannelMessage::program(2, 5)));
        let mut assembler = MessageAssembler::default();
        let messages: Vec<_> = signals
            .into_iter()
            .filter_map(|signal| assembler.push(signal).map(Vec::from))
            .collect();
        assert_eq!(messages, [vec![0xF0, 0x41, 0xF7], vec![0xC2, 5]]);
    }
}
