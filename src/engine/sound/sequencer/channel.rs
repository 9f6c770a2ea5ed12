//! One channel of a song: its notes, its volume and the effects.

use super::SongState;
use crate::engine::sound::driver::{BEND_CENTRE, Call, Driver, Voicing};
use crate::engine::sound::signal::Emit;
use crate::formats::osl::Cell;

const SLIDE_UP: u8 = 0x01;
const SLIDE_DOWN: u8 = 0x02;
const GLIDE: u8 = 0x03;
const MODULATION: u8 = 0x04;
const PAN: u8 = 0x05;
const NOTE_OFF: u8 = 0x06;
const REVERB_MODE: u8 = 0x07;
const REVERB_SHAPE: u8 = 0x08;
const SPEED: u8 = 0x09;
const VOLUME_SLIDE: u8 = 0x0A;
const JUMP: u8 = 0x0B;
const VOLUME: u8 = 0x0C;
const STOP: u8 = 0x0E;
const STRUM: u8 = 0x1E;
const REPEAT: u8 = 0x1F;
/// Effect bytes from here up belong to the driver.
const EXTENSION: u8 = 0x80;

/// Bend units in a semitone, and in one step of a slide or glide.
const SEMITONE: i32 = 341;
const SLIDE_STEP: u16 = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Channel {
    pub cell: Cell,
    voicing: Voicing,
    instrument: u8,
    volume: u8,
    glide: Glide,
    /// Shared by the strum and the repeat.
    countdown: u8,
    repeat_note: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Glide {
    /// The bend to reach; 0 is none.
    goal: u16,
    step: u8,
    rising: bool,
}

impl Channel {
    pub fn new(number: u8) -> Self {
        Self {
            cell: Cell::default(),
            voicing: Voicing::new(number),
            instrument: 255,
            volume: 0,
            glide: Glide::default(),
            countdown: 0,
            repeat_note: 0,
        }
    }
}

/// A channel together with all that it acts on.
pub(super) struct Part<'a> {
    pub channel: &'a mut Channel,
    pub song: &'a mut SongState,
    pub driver: &'a mut Driver,
    pub out: Emit<'a>,
}

impl Part<'_> {
    /// The tick on which a row arrives. Unlike the effects themselves, the tests here take the
    /// whole effect byte.
    pub fn start_row(&mut self) {
        let has_notes = self.channel.cell.notes != [0; 4];
        if has_notes && self.channel.cell.instrument != 0 {
            self.take_instrument();
        }
        if has_notes && self.channel.cell.effect == GLIDE {
            self.aim_glide();
        } else {
            self.row_action();
            if self.channel.cell.effect != STRUM {
                self.strike_notes();
            }
        }
        self.send_volume();
    }

    pub fn between_rows(&mut self) {
        let (effect, argument) = self.effect();
        let slide = SLIDE_STEP * u16::from(argument);
        match effect {
            SLIDE_UP => self.bend_to(self.channel.voicing.bend.wrapping_add(slide)),
            SLIDE_DOWN => self.bend_to(self.channel.voicing.bend.wrapping_sub(slide)),
            GLIDE => self.glide(argument),
            VOLUME_SLIDE => self.slide_volume(argument),
            STRUM => self.strum(argument),
            REPEAT => self.repeat(),
            EXTENSION.. => self.call(Call::Extension(effect - EXTENSION, argument)),
            _ => {}
        }
        self.send_volume();
    }

    pub fn silence(&mut self) {
        self.call(Call::Silence);
    }

    pub fn send_volume(&mut self) {
        let scale = |volume: u8, by: u8| (u16::from(volume) * u16::from(by) / 128) as u8;
        let ceiling = self.song.tune.tuning(self.channel.instrument).ceiling;
        let level = self.song.header.levels[usize::from(self.channel.voicing.channel)];
        let volume = scale(scale(self.channel.volume.min(ceiling), level), self.song.master);
        self.call(Call::Volume(volume));
    }

    fn call(&mut self, call: Call) {
        self.driver.call(&mut self.channel.voicing, call, self.out);
    }

    fn effect(&self) -> (u8, u8) {
        let Cell { effect, argument, .. } = self.channel.cell;
        (if effect < EXTENSION { effect % 32 } else { effect }, argument)
    }

    fn pitch(&self, note: u8) -> u8 {
        let tuning = self.song.tune.tuning(self.channel.instrument);
        note.wrapping_add(self.song.header.transposition).wrapping_add(tuning.transposition)
    }

    fn take_instrument(&mut self) {
        let instrument = self.channel.cell.instrument - 1;
        if instrument != self.channel.instrument {
            self.channel.instrument = instrument;
            self.call(Call::Program(instrument));
        }
        let Channel { cell, volume, .. } = self.channel;
        *volume = 127;
        if cell.effect == VOLUME {
            *volume = cell.argument;
            (cell.effect, cell.argument) = (0, 0);
        }
        self.send_volume();
    }

    fn strike_notes(&mut self) {
        for (index, note) in self.channel.cell.notes.into_iter().enumerate() {
            if note != 0 {
                self.strike(note, index == 0);
            }
        }
    }

    fn strike(&mut self, note: u8, replaces: bool) {
        let pitch = self.pitch(note);
        self.call(if replaces { Call::Note(pitch) } else { Call::Add(pitch) });
    }

    fn row_action(&mut self) {
        let (effect, argument) = self.effect();
        let (high, low) = nibbles(argument);
        match effect {
            MODULATION => self.call(Call::Modulation(8 * low)),
            PAN => self.call(Call::Pan(if high > 0 { 64 + 4 * high } else { 64 - 4 * low })),
            NOTE_OFF => self.silence(),
            REVERB_MODE => self.set_reverb([argument, self.song.reverb[1], self.song.reverb[2]]),
            REVERB_SHAPE => self.set_reverb([self.song.reverb[0], low, high]),
            SPEED if argument % 32 > 0 => self.song.speed = argument % 32,
            JUMP => self.song.jump = Some(argument),
            VOLUME => {
                self.channel.volume = argument;
                self.send_volume();
            }
            STOP => self.song.stop = true,
            STRUM => self.strum(argument),
            REPEAT => {
                self.arm_repeat(argument);
                self.repeat();
            }
            EXTENSION.. => self.call(Call::Extension(effect - EXTENSION, argument)),
            _ => {}
        }
    }

    fn set_reverb(&mut self, settings: [u8; 3]) {
        self.song.reverb = settings;
        self.call(Call::Reverb(settings));
    }

    fn bend_to(&mut self, bend: u16) {
        self.channel.voicing.bend = bend;
        self.call(Call::Bend);
    }

    fn aim_glide(&mut self) {
        let Voicing { bend, last_note, .. } = self.channel.voicing;
        let interval = self.pitch(self.channel.cell.notes[0]).wrapping_sub(last_note).cast_signed();
        let goal =
            (i32::from(BEND_CENTRE) + SEMITONE * i32::from(interval)).rem_euclid(16384) as u16;
        self.channel.glide.rising = goal > bend;
        self.channel.glide.goal = if goal == bend { 0 } else { goal };
    }

    fn glide(&mut self, argument: u8) {
        let Channel { glide, voicing, .. } = self.channel;
        if argument > 0 {
            glide.step = argument;
        }
        if glide.goal == 0 {
            return;
        }
        let step = SLIDE_STEP * u16::from(glide.step);
        let bend = if glide.rising {
            voicing.bend.wrapping_add(step).min(glide.goal)
        } else {
            voicing.bend.wrapping_sub(step).max(glide.goal)
        };
        if bend == glide.goal {
            glide.goal = 0;
        }
        self.bend_to(bend);
    }

    fn slide_volume(&mut self, argument: u8) {
        let volume = self.channel.volume;
        self.channel.volume = match nibbles(argument) {
            (0, fall) => volume.saturating_sub(2 * fall),
            (rise, _) => volume.wrapping_add(2 * rise).min(127),
        };
        self.send_volume();
    }

    /// Plays the cell's notes one by one, and uses them up.
    fn strum(&mut self, argument: u8) {
        let Channel { cell, countdown, .. } = self.channel;
        let is_first = cell.notes[0] != 0;
        if !is_first {
            *countdown = countdown.wrapping_sub(1);
            if *countdown < 128 {
                return;
            }
        }
        *countdown = nibbles(argument).1;
        if let Some(note) = cell.notes.iter_mut().find(|note| **note != 0).map(std::mem::take) {
            self.strike(note, is_first || argument & 0x10 != 0);
        }
    }

    fn arm_repeat(&mut self, argument: u8) {
        let note = std::mem::take(&mut self.channel.cell.notes[0]);
        if note != 0 {
            self.channel.repeat_note = note;
            self.channel.countdown = argument.rotate_left(4);
        }
    }

    /// The countdown holds the period in its high half and the ticks left in its low half.
    fn repeat(&mut self) {
        let (period, left) = nibbles(self.channel.countdown);
        if left > 1 {
            self.channel.countdown -= 1;
            return;
        }
        self.channel.countdown |= period;
        if self.channel.repeat_note != 0 {
            self.strike(self.channel.repeat_note, true);
        }
    }
}

/// The high and the low half of a byte.
fn nibbles(byte: u8) -> (u8, u8) {
    (byte >> 4, byte & 0x0F)
}
