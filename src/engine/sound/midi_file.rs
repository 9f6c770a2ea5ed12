//! Standard MIDI files of the Roland tunes (`docs/formats/osl.md`, section 5.4).

use midly::live::LiveEvent;
use midly::{Arena, Format, Header, MetaMessage, Smf, Timing, TrackEvent, TrackEventKind};

use super::signal::{ChannelMessage, MessageAssembler, Signal, controller, status};
use super::tune_playback::{RELEASE_TICKS, TunePlayback};
use crate::formats::osl::{CHANNELS, Device};
use crate::{Error, Result};

/// With this division and tempo, a MIDI tick is a tick of the sequencer.
const DIVISION: u16 = 24;
const MICROSECONDS_A_QUARTER: u32 = 439_397;
/// The second that a device gets between its set-up and the first note.
const SETTLING_TICKS: u64 = 55;
/// An early MT-32 loses Roland messages that come less than 40 ms apart, and resets need 50 ms.
const ROLAND_GAP_TICKS: u64 = 3;
const DRUM_CHANNEL: u8 = 9;

/// The kind of device that a MIDI file is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standard {
    /// General MIDI, from a Sound Canvas tune: plays anywhere
    Gm,
    /// Roland GS, from a Sound Canvas tune: the driver's own stream
    Gs,
    /// MT-32, from a LAPC-I tune: the driver's own stream, with its timbres
    Mt32,
}

/// A finished file, and the channel for which General MIDI has no room, if any.
pub(crate) struct MidiFile {
    pub bytes: Vec<u8>,
    pub dropped_channel: Option<u8>,
}

/// A signal and its tick.
type Timed = (u64, Signal);

/// Plays a tune up to its last tick into a file. The default standard is the widest that fits.
pub(crate) fn record(mut playback: TunePlayback, wanted: Option<Standard>) -> Result<MidiFile> {
    let standard = fitting_standard(&playback, wanted)?;
    let mut signals = Vec::new();
    for tick in 0..=playback.last_tick() + 1 {
        signals.extend(playback.next_signals()?.iter().map(|&signal| (tick, signal)));
    }
    let mut dropped_channel = None;
    if standard == Standard::Gm {
        let mut converter = GeneralMidi::for_tune(&signals);
        signals.iter().for_each(|&(tick, signal)| converter.take(tick, signal));
        dropped_channel = converter.dropped_channel;
        if dropped_channel.is_none() || wanted.is_some() {
            signals = converter.out;
        }
    }
    Ok(MidiFile { bytes: encode(&playback.tune().title(), &signals)?, dropped_channel })
}

fn fitting_standard(playback: &TunePlayback, wanted: Option<Standard>) -> Result<Standard> {
    let hint = match (playback.device(), wanted) {
        (Device::Scc, None) => return Ok(Standard::Gm),
        (Device::Scc, Some(standard @ (Standard::Gm | Standard::Gs))) => return Ok(standard),
        (Device::Lapc, None | Some(Standard::Mt32)) => return Ok(Standard::Mt32),
        (Device::Scc, _) => "an MT-32 file comes from the .RLD version of the tune",
        (Device::Lapc, _) => "General MIDI and GS files come from the .SCC version of the tune",
        (Device::Fm, _) => "write a .wav file, or use the .SCC or .RLD version of the tune",
    };
    let cause =
        format!("it is a tune for {}, which such a MIDI file cannot hold", playback.device());
    Err(Error::limit(playback.name(), cause).with_hint(hint))
}

fn encode(title: &str, signals: &[Timed]) -> Result<Vec<u8>> {
    let arena = Arena::new();
    let mut events = vec![
        (0, TrackEventKind::Meta(MetaMessage::TrackName(title.as_bytes()))),
        (0, TrackEventKind::Meta(MetaMessage::Tempo(MICROSECONDS_A_QUARTER.into()))),
    ];
    let mut assembler = MessageAssembler::default();
    let (mut set_up_end, mut time) = (0, 0);
    for &(tick, signal) in signals {
        let Some(message) = assembler.push(signal) else { continue };
        time = if tick == 0 { set_up_end } else { set_up_end + SETTLING_TICKS + tick };
        let event =
            LiveEvent::parse(message).map_err(|cause| crate::ErrorKind::Damaged.error(cause))?;
        events.push((time, event.as_track_event(&arena)));
        if tick == 0 && matches!(signal, Signal::Exclusive { .. }) {
            set_up_end += ROLAND_GAP_TICKS;
        }
    }
    events.push((time + RELEASE_TICKS, TrackEventKind::Meta(MetaMessage::EndOfTrack)));

    let mut previous = 0;
    let track = events.into_iter().map(|(time, kind)| TrackEvent {
        delta: ((time - std::mem::replace(&mut previous, time)) as u32).into(),
        kind,
    });
    let header = Header::new(Format::SingleTrack, Timing::Metrical(DIVISION.into()));
    let mut bytes = Vec::new();
    Smf { header, tracks: vec![track.collect()] }.write_std(&mut bytes)?;
    Ok(bytes)
}

/// Rewrites the Sound Canvas stream for a device that has drums on channel 9 only, and knows
/// neither banks nor Roland messages.
struct GeneralMidi {
    parts: [MidiPart; CHANNELS],
    out: Vec<Timed>,
    dropped_channel: Option<u8>,
}

#[derive(Default)]
struct MidiPart {
    /// Where its melodic notes go, if it has any and there is room.
    home: Option<u8>,
    drums: bool,
    volume: u8,
    /// Whether data entry now means a GS tone parameter.
    in_nrpn: bool,
    /// The channel and key of each note that is down.
    held: Vec<(u8, u8)>,
}

impl GeneralMidi {
    fn for_tune(signals: &[Timed]) -> Self {
        let (mut drums, mut melodic) = ([false; CHANNELS], [false; CHANNELS]);
        for &(_, signal) in signals {
            match signal {
                Signal::Rhythm { channel, drums: on } => drums[usize::from(channel)] = on,
                Signal::Midi(ChannelMessage { status: status::NOTE_ON, channel, .. }) => {
                    melodic[usize::from(channel)] |= !drums[usize::from(channel)];
                }
                _ => {}
            }
        }
        let spare =
            (0..CHANNELS as u8).rfind(|&at| at != DRUM_CHANNEL && !melodic[usize::from(at)]);
        let parts = std::array::from_fn(|index| {
            let home = if index as u8 == DRUM_CHANNEL { spare } else { Some(index as u8) };
            MidiPart { home: home.filter(|_| melodic[index]), volume: 100, ..MidiPart::default() }
        });
        let full_drums = ChannelMessage::control(DRUM_CHANNEL, controller::VOLUME, 127);
        Self { parts, out: vec![(0, Signal::Midi(full_drums))], dropped_channel: None }
    }

    fn take(&mut self, tick: u64, signal: Signal) {
        match signal {
            Signal::Rhythm { channel, drums } => self.parts[usize::from(channel)].drums = drums,
            Signal::Midi(message) if message.is_valid() => self.convert(tick, message),
            _ => {}
        }
    }

    fn convert(&mut self, tick: u64, message: ChannelMessage) {
        let part = &mut self.parts[usize::from(message.channel)];
        let mut send = |status, channel, data| {
            self.out.push((tick, Signal::Midi(ChannelMessage { status, channel, data })));
        };
        match (message.status, message.data) {
            (status::NOTE_ON, [key, velocity]) => {
                // All drum parts share one channel, so each one's volume goes into its velocity.
                let drum = (DRUM_CHANNEL, part.volume);
                match if part.drums { Some(drum) } else { part.home.zip(Some(velocity)) } {
                    Some((_, 0)) => {}
                    Some((channel, velocity)) => {
                        part.held.push((channel, key));
                        send(status::NOTE_ON, channel, [key, velocity]);
                    }
                    None => self.dropped_channel = Some(message.channel),
                }
            }
            (status::CONTROL, [controller::ALL_NOTES_OFF, _]) => {
                for (channel, key) in part.held.drain(..) {
                    send(status::NOTE_OFF, channel, [key, 64]);
                }
            }
            (status, data) => {
                if let (true, Some(home)) = (part.follow_setting(message), part.home) {
                    send(status, home, data);
                }
            }
        }
    }
}

impl MidiPart {
    /// Notes a change of setting, and says whether General MIDI has a use for it.
    fn follow_setting(&mut self, message: ChannelMessage) -> bool {
        use controller::{BANK, DATA, DATA_FINE, NRPN, NRPN_FINE, RPN, RPN_FINE, VOLUME};
        match (message.status, message.data) {
            (status::PROGRAM, _) => return !self.drums,
            (status::CONTROL, [BANK, _]) => return false,
            (status::CONTROL, [VOLUME, volume]) => self.volume = volume,
            (status::CONTROL, [NRPN | NRPN_FINE, _]) => self.in_nrpn = true,
            (status::CONTROL, [RPN | RPN_FINE, _]) => self.in_nrpn = false,
            _ => {}
        }
        let is_parameter = matches!(message.data[0], NRPN | NRPN_FINE | DATA | DATA_FINE);
        !(self.in_nrpn && message.status == status::CONTROL && is_parameter)
    }
}
