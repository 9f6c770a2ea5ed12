//! A thread that sends each MIDI message at its time.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use crate::engine::sound::signal::{MessageAssembler, controller, status};
use crate::engine::sound::{ChannelMessage, Signal};
use crate::formats::osl::CHANNELS;

/// The connections of this process, for [`close_ports`].
static CONNECTIONS: Mutex<Vec<Weak<Connection>>> = Mutex::new(Vec::new());

/// Releases all notes, on which a real device would drone. For a process that is about to exit
/// without dropping its ports.
pub(crate) fn close_ports() {
    lock(&CONNECTIONS).iter().filter_map(Weak::upgrade).for_each(|connection| connection.close());
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn all_notes_off() -> impl Iterator<Item = ChannelMessage> {
    (0..CHANNELS as u8)
        .map(|channel| ChannelMessage::control(channel, controller::ALL_NOTES_OFF, 0))
}

/// Sends a whole message, and says whether that worked.
type Transmitter = Box<dyn FnMut(&[u8]) -> bool + Send>;

struct Connection {
    /// `None` once closed.
    transmitter: Mutex<Option<Transmitter>>,
    failed: AtomicBool,
}

impl Connection {
    fn close(&self) {
        if let Some(mut transmit) = lock(&self.transmitter).take() {
            for message in all_notes_off() {
                transmit(&message.bytes().collect::<Vec<_>>());
            }
        }
    }

    fn serve(&self, items: &Receiver<Scheduled>) {
        let mut assembler = MessageAssembler::default();
        let mut schedule = Schedule::new(Instant::now());
        for item in items {
            let Scheduled::Signal(due, signal) = item else { continue };
            let Some(message) = assembler.push(signal) else { continue };
            let Some(time) = schedule.book(message, due) else { continue };
            std::thread::sleep(time.saturating_duration_since(Instant::now()));
            let Some(transmit) = &mut *lock(&self.transmitter) else { return };
            self.failed.fetch_or(!transmit(message), Relaxed);
        }
    }
}

enum Scheduled {
    Signal(Instant, Signal),
    /// Dropped once all before it has been sent.
    Mark {
        _sender: Sender<()>,
    },
}

/// The way to a device. Dropping it releases all notes, and gives up what has not been sent.
pub(super) struct MidiScheduler {
    connection: Arc<Connection>,
    items: Sender<Scheduled>,
}

impl MidiScheduler {
    pub fn new(transmit: impl FnMut(&[u8]) -> bool + Send + 'static) -> Self {
        let transmitter = Mutex::new(Some(Box::new(transmit) as Transmitter));
        let connection = Arc::new(Connection { transmitter, failed: false.into() });
        lock(&CONNECTIONS).push(Arc::downgrade(&connection));
        let (items, receiver) = mpsc::channel();
        let served = connection.clone();
        crate::tools::parallel::spawn(move || served.serve(&receiver));
        Self { connection, items }
    }

    /// Once the connection is closed, this does nothing.
    pub fn send(&self, due: Instant, signal: Signal) {
        let _ = self.items.send(Scheduled::Signal(due, signal));
    }

    pub fn wait_until_sent(&self) {
        let (sender, dropped) = mpsc::channel();
        let _ = self.items.send(Scheduled::Mark { _sender: sender });
        let _ = dropped.recv();
    }

    pub fn has_failed(&self) -> bool {
        self.connection.failed.load(Relaxed)
    }
}

impl Drop for MidiScheduler {
    fn drop(&mut self) {
        self.connection.close();
    }
}

/// Decides when each message leaves, so that a device on a real MIDI scheduler can keep up.
struct Schedule {
    free_at: Instant,
    /// The patches and timbres that an MT-32 holds, by header and address.
    memory: HashMap<Vec<u8>, Vec<u8>>,
}

impl Schedule {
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
    fn an_upload_goes_at_the_cables_speed_and_only_once() {
        let start = Instant::now();
        let mut schedule = Schedule::new(start);
        let timbre =
            |number| [&[0xF0, 0x41, 0x10, 0x16, 0x12, 8, number, 0][..], &[0; 92]].concat();
        for number in 0..10 {
            let expected = start + Duration::from_millis(32) * number.into();
            assert_eq!(schedule.book(&timbre(number), start), Some(expected));
        }
        assert_eq!(schedule.book(&timbre(3), start), None);
        assert_eq!(schedule.book(&[0x91, 60, 127], start), None);
        assert!(schedule.book(&[0xB1, 7, 73], start).is_some());
        assert!(
            schedule.book(&[0xF0, 0x41, 0x10, 0x16, 0x12, 0x7F, 0, 0, 1, 0, 0xF7], start).is_some()
        );
        assert!(schedule.book(&timbre(3), start).is_some());
    }
}
