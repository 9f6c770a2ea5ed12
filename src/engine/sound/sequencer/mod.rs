//! The OSL sequencer (`docs/formats/osl.md`, section 2).

mod channel;

use std::sync::Arc;

use super::driver::Driver;
use super::signal::{Emit, PIT_RATE, Signal, TICK_CYCLES};
use crate::formats::FormatError;
use crate::formats::launcher::Launcher;
use crate::formats::osl::{CHANNELS, Device, RowCursor, Song, Tune};
use channel::{Channel, Part};

/// Where and how loud a tune starts. The default is what presentations use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Start {
    /// The song's number in the tune.
    pub song: usize,
    /// The position in its order list.
    pub position: u8,
    /// The master volume, in 128ths.
    pub volume: u8,
}

impl Default for Start {
    fn default() -> Self {
        Self { song: 0, position: 0, volume: 75 }
    }
}

/// Plays one tune at a time through one driver. Every method hands its signals to `out`.
///
/// ```
/// use retrace::formats::osl::{Cell, Device, Instrument, Score, Tune};
/// use retrace::sound::{Sequencer, Signal, Start};
///
/// let middle_c = Cell { notes: [60, 0, 0, 0], instrument: 1, ..Cell::default() };
/// let score = Score {
///     title: "One note".into(),
///     device: Device::Fm,
///     speed: 6,
///     instruments: vec![Instrument { name: "Sine".into(), payload: vec![0, 63, 0, 0, 0, 1, 0, 0xF2] }],
///     patterns: vec![vec![vec![middle_c]]],
///     order: vec![0],
///     loop_position: 0,
/// };
/// let tune = Tune::parse(&score.to_bytes()?)?;
///
/// let mut signals = Vec::new();
/// let mut sequencer = Sequencer::new(Device::Fm, Default::default());
/// sequencer.play(tune.into(), Start::default(), &mut |signal| signals.push(signal))?;
/// sequencer.tick(&mut |signal| signals.push(signal))?;
/// assert!(signals.contains(&Signal::Register(0xB0, 0x31)));
/// # Ok::<(), retrace::formats::FormatError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sequencer {
    pub(super) driver: Driver,
    running: Option<Running>,
}

/// A song that is playing.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Running {
    song: SongState,
    channels: [Channel; CHANNELS],
    counter: u8,
    position: u8,
    /// `None` until the first row of the position is due.
    cursor: Option<RowCursor>,
    /// The position and row that sounded last.
    place: (u8, usize),
}

/// What the channels of a song share.
#[derive(Clone, Debug, PartialEq, Eq)]
struct SongState {
    tune: Arc<Tune>,
    header: Song,
    master: u8,
    speed: u8,
    reverb: [u8; 3],
    /// Where the current row asks to go on.
    jump: Option<u8>,
    stop: bool,
}

impl Sequencer {
    /// Installs the driver for `device`, with the launcher's tables.
    pub fn new(device: Device, launcher: Arc<Launcher>) -> Self {
        Self { driver: Driver::new(device, launcher), running: None }
    }

    /// Prepares the device, as the game does once when it starts.
    pub fn initialise(&self, out: &mut dyn FnMut(Signal)) {
        self.driver.initialise(out);
    }

    /// Stops what is playing, loads the tune's instruments and starts it at the next tick.
    /// A tune for another device is loaded but stays silent.
    pub fn play(
        &mut self,
        tune: Arc<Tune>,
        start: Start,
        out: &mut dyn FnMut(Signal),
    ) -> Result<(), FormatError> {
        self.stop(out);
        let header = tune.song(start.song)?;
        self.load(&tune, out)?;
        if tune.device() == self.driver.device() {
            self.running = Some(Running::new(tune, header, start));
        }
        Ok(())
    }

    /// Releases every note and ends the song.
    pub fn stop(&mut self, out: &mut dyn FnMut(Signal)) {
        self.each_part(out, |part| part.silence());
        self.running = None;
    }

    /// Changes the master volume of the running song.
    pub fn set_volume(&mut self, volume: u8, out: &mut dyn FnMut(Signal)) {
        if let Some(running) = &mut self.running {
            running.song.master = volume;
        }
        self.each_part(out, |part| part.send_volume());
    }

    /// Plays one tick. A damaged pattern is an error once it is reached, and stops the song.
    pub fn tick(&mut self, out: &mut dyn FnMut(Signal)) -> Result<(), FormatError> {
        let Some(running) = &mut self.running else { return Ok(()) };
        running.counter = running.counter.wrapping_add(1);
        if running.counter != running.song.speed {
            self.each_part(out, |part| part.between_rows());
            return Ok(());
        }
        running.counter = 0;
        if let Err(error) = running.read_row() {
            self.stop(out);
            return Err(error);
        }
        self.each_part(out, |part| part.start_row());
        match &mut self.running {
            Some(running) if !running.song.stop => running.leave_row(),
            _ => self.stop(out),
        }
        Ok(())
    }

    /// The position and row that sounded last, while a song is running.
    pub fn place(&self) -> Option<(u8, usize)> {
        self.running.as_ref().map(|running| running.place)
    }

    pub(super) fn tune(&self) -> Option<&Arc<Tune>> {
        self.running.as_ref().map(|running| &running.song.tune)
    }

    pub(super) fn load(&mut self, tune: &Tune, out: Emit) -> Result<(), FormatError> {
        for (instrument, payload) in tune.payloads(self.driver.device())? {
            self.driver.load(instrument, payload, out);
        }
        Ok(())
    }

    fn each_part(&mut self, out: Emit, action: fn(&mut Part)) {
        let Some(Running { song, channels, .. }) = &mut self.running else { return };
        for channel in &mut channels[..song.header.channels] {
            action(&mut Part { channel, song, driver: &mut self.driver, out });
        }
    }

    /// The position whose first row the next tick will play, if it will play one.
    fn position_about_to_start(&self) -> Option<u8> {
        let running = self.running.as_ref()?;
        let is_due = running.counter.wrapping_add(1) == running.song.speed;
        (is_due && running.cursor.is_none()).then_some(running.position)
    }
}

impl Running {
    fn new(tune: Arc<Tune>, header: Song, start: Start) -> Self {
        let speed = header.speed;
        Self {
            song: SongState {
                tune,
                header,
                master: start.volume,
                speed,
                reverb: [0; 3],
                jump: None,
                stop: false,
            },
            channels: std::array::from_fn(|number| Channel::new(number as u8)),
            counter: if (1..=128).contains(&speed) { speed - 1 } else { 0 },
            position: start.position,
            cursor: None,
            place: (start.position, 0),
        }
    }

    fn read_row(&mut self) -> Result<(), FormatError> {
        let SongState { tune, header, .. } = &self.song;
        let (mut cursor, row) = match self.cursor {
            Some(cursor) => (cursor, self.place.1 + 1),
            None => (tune.pattern_at(header, self.position)?, 0),
        };
        for (channel, cell) in self.channels.iter_mut().zip(tune.next_row(&mut cursor)?) {
            channel.cell = cell;
        }
        self.cursor = Some(cursor);
        self.place = (self.position, row);
        Ok(())
    }

    fn leave_row(&mut self) {
        let pattern_ended = self.cursor.is_some_and(|cursor| cursor.is_at_end());
        let following = pattern_ended.then(|| self.position.wrapping_add(1));
        if let Some(next) = self.song.jump.take().or(following) {
            let header = &self.song.header;
            self.position = if next == header.order_count { header.loop_position } else { next };
            self.cursor = None;
        }
    }
}

/// How long a tune plays before it repeats or stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pass {
    /// The ticks played until then.
    pub ticks: u64,
    /// The position that it goes back to, or `None` if it stops.
    pub returns_to: Option<u8>,
}

impl Pass {
    /// The length in seconds.
    pub fn seconds(self) -> f64 {
        (self.ticks * TICK_CYCLES) as f64 / PIT_RATE as f64
    }
}

/// Plays a tune's first song in silence until it returns to a position that it has played, which
/// checks every pattern that playback can reach.
pub fn first_pass(tune: &Tune) -> Result<Pass, FormatError> {
    const HOUR: u64 = 3600 * PIT_RATE / TICK_CYCLES;
    let mut sequencer = Sequencer::new(tune.device(), Arc::default());
    sequencer.play(Arc::new(tune.clone()), Start::default(), &mut |_| {})?;
    let mut played = [false; 256];
    for ticks in 0..=HOUR {
        let position = sequencer.position_about_to_start();
        let repeats =
            position.is_some_and(|at| std::mem::replace(&mut played[usize::from(at)], true));
        if repeats || sequencer.running.is_none() {
            return Ok(Pass { ticks, returns_to: position });
        }
        sequencer.tick(&mut |_| {})?;
    }
    Err(FormatError::limit("it neither repeats nor stops within the limit of an hour"))
}
