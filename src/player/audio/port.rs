//! The Roland drivers' stream to a MIDI port, for Munt or real hardware.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use midir::MidiOutput;

use super::wall_time;
use crate::formats::osl::CHANNELS;
use crate::sound::signal::{MessageAssembler, controller, status};
use crate::sound::{ChannelMessage, Command, Music, Signal};
use crate::{Error, Result};

/// The names of the system's output ports, by number.
pub(crate) fn port_names() -> Result<Vec<String>> {
    Ok(names(&midi_output()?))
}

fn midi_output() -> Result<MidiOutput> {
    #[cfg(target_os = "linux")]
    let _complaints = alsa::Output::local_error_handler();
    MidiOutput::new("retrace").map_err(|_| {
        Error::new("this system offers no MIDI ports")
            .with_hint("on Linux they need the ALSA sequencer, /dev/snd/seq (modprobe snd-seq)")
    })
}

fn names(output: &MidiOutput) -> Vec<String> {
    output.ports().iter().map(|port| output.port_name(port).unwrap_or_default()).collect()
}

/// The port with this number, or else the first with this in its name.
fn choose(names: &[String], wanted: &str) -> Result<usize> {
    let by_number = wanted.parse().ok().filter(|&number| number < names.len());
    let by_name =
        || names.iter().position(|name| name.to_lowercase().contains(&wanted.to_lowercase()));
    by_number.or_else(by_name).ok_or_else(|| {
        let list: Vec<_> =
            names.iter().enumerate().map(|(at, name)| format!("{at}: {name}")).collect();
        Error::new(format!("there is no MIDI port \"{wanted}\"")).with_hint(match list[..] {
            [] => "there are none; start the synthesiser or plug it in first".to_owned(),
            _ => format!("the ports are {}", list.join("; ")),
        })
    })
}

enum Item {
    Signal(Instant, Signal),
    /// Dropped once all before it has been sent.
    Mark {
        _sender: Sender<()>,
    },
}

#[derive(Default)]
struct Flags {
    closing: AtomicBool,
    failed: AtomicBool,
}

/// A connection, with a thread that sends each message at its time.
pub(super) struct Port {
    worker: Option<(Sender<Item>, JoinHandle<()>)>,
    flags: Arc<Flags>,
    latency: Duration,
    initialised: bool,
    /// What the tune set, before our own volume.
    channel_volumes: [u8; CHANNELS],
    volume: f32,
    failure_told: bool,
}

impl Port {
    pub fn open(wanted: &str) -> Result<Self> {
        let output = midi_output()?;
        let number = choose(&names(&output), wanted)?;
        let gone =
            |cause: &dyn std::fmt::Display| Error::new(format!("MIDI port \"{wanted}\": {cause}"));
        let port = output.ports().into_iter().nth(number).ok_or_else(|| gone(&"it went away"))?;
        let mut connection = output.connect(&port, "music").map_err(|cause| gone(&cause))?;
        Ok(Self::sending_with(move |message| connection.send(message).is_ok()))
    }

    fn sending_with(send: impl FnMut(&[u8]) -> bool + Send + 'static) -> Self {
        let (sender, items) = mpsc::channel();
        let flags = Arc::<Flags>::default();
        let shared = flags.clone();
        Self {
            worker: Some((sender, std::thread::spawn(move || transmit(&items, &shared, send)))),
            flags,
            latency: Duration::ZERO,
            initialised: false,
            channel_volumes: [100; CHANNELS],
            volume: 1.0,
            failure_told: false,
        }
    }

    /// Spreads the commands of the timer cycles just passed over as much time again.
    pub fn play(&mut self, commands: &[Command], cycles: Range<u64>, speed: f64) {
        let now = Instant::now();
        self.latency = wall_time(cycles.end.saturating_sub(cycles.start), speed);
        for command in commands {
            self.send(
                now + wall_time(command.pit.saturating_sub(cycles.start), speed),
                command.signal,
            );
        }
    }

    pub fn restore(&mut self, music: &Music) {
        let now = Instant::now();
        if self.initialised {
            self.release_notes();
        } else {
            music.send_initialisation(&mut |signal| self.send(now, signal));
        }
        music.send_instruments(&mut |signal| self.send(now, signal));
        music.send_state(&mut |signal| self.send(now, signal));
    }

    pub fn release_notes(&mut self) {
        all_notes_off()
            .for_each(|message| self.queue(Item::Signal(Instant::now(), Signal::Midi(message))));
    }

    pub fn set_volume(&mut self, volume: f32) {
        if std::mem::replace(&mut self.volume, volume) != volume && self.initialised {
            for (channel, level) in (0..).zip(self.channel_volumes) {
                let message = ChannelMessage::control(channel, controller::VOLUME, level);
                self.send(Instant::now(), Signal::Midi(message));
            }
        }
    }

    pub fn latency(&self) -> Duration {
        self.latency
    }

    /// Waits until the device has all that was sent so far.
    pub fn wait_until_sent(&self) {
        let (sender, dropped) = mpsc::channel();
        self.queue(Item::Mark { _sender: sender });
        let _ = dropped.recv();
    }

    pub fn take_notice(&mut self) -> Option<String> {
        let is_news =
            self.flags.failed.load(Relaxed) && !std::mem::replace(&mut self.failure_told, true);
        is_news.then(|| "the MIDI port went away; playing in silence".into())
    }

    fn send(&mut self, due: Instant, mut signal: Signal) {
        self.initialised = true;
        if let Signal::Midi(ChannelMessage {
            status: status::CONTROL,
            channel,
            data: [controller::VOLUME, level @ ..128],
        }) = &mut signal
        {
            self.channel_volumes[usize::from(*channel)] = *level;
            // A synthesiser's gain is the square of this controller.
            *level = (f32::from(*level) * self.volume.sqrt()).round() as u8;
        }
        self.queue(Item::Signal(due, signal));
    }

    fn queue(&self, item: Item) {
        if let Some((sender, _)) = &self.worker {
            // The thread outlives every sender, so this cannot fail.
            let _ = sender.send(item);
        }
    }
}

impl Drop for Port {
    /// Waits for the last "all notes off", without which a real device would drone on.
    fn drop(&mut self) {
        self.flags.closing.store(true, Relaxed);
        if let Some((sender, thread)) = self.worker.take() {
            drop(sender);
            let _ = thread.join();
        }
    }
}

fn all_notes_off() -> impl Iterator<Item = ChannelMessage> {
    (0..CHANNELS as u8)
        .map(|channel| ChannelMessage::control(channel, controller::ALL_NOTES_OFF, 0))
}

fn transmit(items: &Receiver<Item>, flags: &Flags, mut send: impl FnMut(&[u8]) -> bool) {
    let mut assembler = MessageAssembler::default();
    let mut cable = Cable::new(Instant::now());
    for item in items.iter().take_while(|_| !flags.closing.load(Relaxed)) {
        let Item::Signal(due, signal) = item else { continue };
        let Some(message) = assembler.push(signal) else { continue };
        let Some(time) = cable.book(message, due) else { continue };
        std::thread::sleep(time.saturating_duration_since(Instant::now()));
        if !send(message) {
            flags.failed.store(true, Relaxed);
        }
    }
    for message in all_notes_off() {
        send(&message.bytes().collect::<Vec<_>>());
    }
}

/// Decides when each message leaves, so that a device on a real MIDI cable can keep up.
struct Cable {
    free_at: Instant,
    /// The patches and timbres that an MT-32 holds, by header and address.
    memory: HashMap<Vec<u8>, Vec<u8>>,
}

impl Cable {
    const BYTE_TIME: Duration = Duration::from_micros(320);
    const RESET_TIME: Duration = Duration::from_millis(100);
    /// Notes held up for longer than this by an upload are left out rather than played in a heap.
    const TOO_LATE: Duration = Duration::from_millis(250);

    fn new(now: Instant) -> Self {
        Self { free_at: now, memory: HashMap::new() }
    }

    /// When to send a message, if at all.
    fn book(&mut self, message: &[u8], due: Instant) -> Option<Instant> {
        let time = self.free_at.max(due);
        let busy = match *message {
            // The reset of an MT-32, and of a GS device.
            [0xF0, _, _, _, _, 0x7F, ..] | [0xF0, _, _, _, _, 0x40, 0x00, 0x7F, ..] => {
                self.memory.clear();
                Self::RESET_TIME
            }
            [0xF0, _, _, 0x16, _, 0x05 | 0x08, _, _, ..] if self.already_holds(message) => {
                return None;
            }
            [0xF0, ..] => Self::BYTE_TIME * message.len() as u32,
            [first, ..] if first & 0xF0 == status::NOTE_ON && time - due > Self::TOO_LATE => {
                return None;
            }
            _ => Duration::ZERO,
        };
        self.free_at = time + busy;
        Some(time)
    }

    /// An upload takes seconds, and every seek asks for it again.
    fn already_holds(&mut self, message: &[u8]) -> bool {
        let (address, data) = message.split_at(8);
        self.memory.insert(address.into(), data.into()).is_some_and(|held| held == data)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_port_is_chosen_by_number_or_part_of_its_name() {
        let names = ["Midi Through 14:0".to_owned(), "Munt MT-32 128:0".to_owned()];
        assert_eq!(
            ["1", "munt", "128"].map(|wanted| choose(&names, wanted)),
            [Ok(1), Ok(1), Ok(1)]
        );
        assert!(choose(&names, "sc-55").unwrap_err().to_string().contains("1: Munt MT-32"));
    }

    #[test]
    fn an_upload_goes_at_the_cables_speed_and_only_once() {
        let start = Instant::now();
        let mut cable = Cable::new(start);
        let timbre =
            |number| [&[0xF0, 0x41, 0x10, 0x16, 0x12, 8, number, 0][..], &[0; 92]].concat();
        for number in 0..10 {
            let expected = start + Duration::from_millis(32) * number.into();
            assert_eq!(cable.book(&timbre(number), start), Some(expected));
        }
        assert_eq!(cable.book(&timbre(3), start), None);
        assert_eq!(cable.book(&[0x91, 60, 127], start), None);
        assert!(cable.book(&[0xB1, 7, 73], start).is_some());
        assert!(
            cable.book(&[0xF0, 0x41, 0x10, 0x16, 0x12, 0x7F, 0, 0, 1, 0, 0xF7], start).is_some()
        );
        assert!(cable.book(&timbre(3), start).is_some());
    }

    #[test]
    fn the_volume_is_scaled_and_closing_releases_every_note() {
        let (sent, received) = mpsc::channel();
        let mut port = Port::sending_with(move |message| sent.send(message.to_vec()).is_ok());
        port.set_volume(0.25);
        let messages =
            [ChannelMessage::control(1, controller::VOLUME, 72), ChannelMessage::program(1, 5)];
        port.play(
            &messages.map(|message| Command { pit: 0, signal: Signal::Midi(message) }),
            0..0,
            1.0,
        );
        port.wait_until_sent();
        drop(port);
        let received: Vec<_> = received.iter().collect();
        assert_eq!(received[..3], [vec![0xB1, 7, 36], vec![0xC1, 5], vec![0xB0, 0x7B, 0]]);
        assert_eq!(received.len(), 2 + CHANNELS);
    }
}
