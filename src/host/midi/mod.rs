//! The Roland drivers' stream to a MIDI port, for Munt or real hardware.

mod scheduler;

use std::ops::Range;
use std::time::Instant;

use midir::MidiOutput;

use super::wall_time::wall_time;
use crate::engine::session::Delivery;
use crate::engine::sound::signal::{controller, status};
use crate::engine::sound::{ChannelMessage, Command, Music, Signal};
use crate::formats::osl::CHANNELS;
use crate::{ErrorKind, Result};
pub(crate) use scheduler::close_ports;
use scheduler::{MidiScheduler, all_notes_off};

/// The names of the system's output ports, by number.
pub(crate) fn port_names() -> Result<Vec<String>> {
    Ok(names(&midi_output()?))
}

fn midi_output() -> Result<MidiOutput> {
    #[cfg(target_os = "linux")]
    let _complaints = alsa::Output::local_error_handler();
    MidiOutput::new("retrace").map_err(|_| {
        ErrorKind::Missing
            .error("this system offers no MIDI ports")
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
        ErrorKind::Missing.error(format!("there is no MIDI port \"{wanted}\"")).with_hint(
            match list[..] {
                [] => "there are none; start the synthesiser or plug it in first".to_owned(),
                _ => format!("the ports are {}", list.join("; ")),
            },
        )
    })
}

/// An open port.
pub(super) struct Port {
    scheduler: MidiScheduler,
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
        let gone = |cause: &dyn std::fmt::Display| {
            ErrorKind::Io.error(format!("MIDI port \"{wanted}\": {cause}"))
        };
        let port = output.ports().into_iter().nth(number).ok_or_else(|| gone(&"it went away"))?;
        let mut connection = output.connect(&port, "music").map_err(|cause| gone(&cause))?;
        Ok(Self::sending_with(move |message| connection.send(message).is_ok()))
    }

    pub fn sending_with(send: impl FnMut(&[u8]) -> bool + Send + 'static) -> Self {
        Self {
            scheduler: MidiScheduler::new(send),
            initialised: false,
            channel_volumes: [100; CHANNELS],
            volume: 1.0,
            failure_told: false,
        }
    }

    /// Spreads the commands of the timer cycles just passed over as much time again.
    pub fn play(&mut self, commands: &[Command], cycles: Range<u64>, speed: f64) -> Delivery {
        let now = Instant::now();
        let latency = wall_time(cycles.end.saturating_sub(cycles.start), speed);
        for command in commands {
            self.send(
                now + wall_time(command.pit.saturating_sub(cycles.start), speed),
                command.signal,
            );
        }
        let is_news =
            self.scheduler.has_failed() && !std::mem::replace(&mut self.failure_told, true);
        let loss =
            is_news.then(|| ErrorKind::Io.error("the MIDI port went away; playing in silence"));
        Delivery { latency, warnings: Vec::from_iter(loss) }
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
            .for_each(|message| self.scheduler.send(Instant::now(), Signal::Midi(message)));
    }

    pub fn set_volume(&mut self, volume: f32) {
        if std::mem::replace(&mut self.volume, volume) != volume && self.initialised {
            for (channel, level) in (0..).zip(self.channel_volumes) {
                let message = ChannelMessage::control(channel, controller::VOLUME, level);
                self.send(Instant::now(), Signal::Midi(message));
            }
        }
    }

    /// Waits until the device has all that was sent so far.
    pub fn wait_until_sent(&self) {
        self.scheduler.wait_until_sent();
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
        self.scheduler.send(due, signal);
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
    fn the_volume_is_scaled_and_closing_releases_every_note() {
        let (sent, received) = std::sync::mpsc::channel();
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
