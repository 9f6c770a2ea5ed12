//! Commands to samples.

use std::ops::RangeInclusive;

use super::canvas::SoundCanvas;
use super::cd::CdDrive;
use super::opl::{self, Opl};
use super::resample::Resampler;
use super::signal::{Command, PIT_RATE, Signal, StereoFrame};
use super::{Music, Setup};
use crate::game::Game;
use crate::{Error, Result, error};

/// A sample as 16 bits. CD audio comes back to the bit.
pub fn to_pcm(sample: f32) -> i16 {
    (sample * 32768.0).round() as i16
}

/// The synthesisers and the CD drive.
pub struct Mixer {
    synth: Synth,
    cd: Option<CdDrive>,
    clock: Clock,
}

enum Synth {
    Fm(Opl, Box<Resampler<1>>),
    Canvas(Box<SoundCanvas>),
}

/// Counts sample frames along emulated time.
struct Clock {
    rate: u32,
    speed: f64,
    /// The timer cycle from which `frames` counts.
    origin: u64,
    frames: u64,
    pit: u64,
}

impl Mixer {
    /// The sample rates that a mixer can have.
    pub const RATES: RangeInclusive<u32> = 16_000..=192_000;
    /// The rate at which FM music needs no resampling.
    pub const FM_RATE: u32 = opl::RATE;

    /// A silent mixer at timer cycle 0, with the game's disc in its drive.
    pub fn new(game: &Game, setup: &Setup, rate: u32) -> Result<Self> {
        let cd = Some(CdDrive::new(game.clone(), rate));
        Ok(Self { cd, ..Self::without_disc(setup, rate)? })
    }

    pub(crate) fn without_disc(setup: &Setup, rate: u32) -> Result<Self> {
        if !Self::RATES.contains(&rate) {
            let (low, high) = Self::RATES.into_inner();
            return Err(Error::refused(format!(
                "the sample rate {rate} is not from {low} to {high}"
            )));
        }
        let synth = match &setup.soundfont {
            Some(font) => Synth::Canvas(Box::new(SoundCanvas::new(font, rate)?)),
            None => {
                let resampler = Resampler::pulling(f64::from(rate) / f64::from(opl::RATE));
                Synth::Fm(Opl::new(), Box::new(resampler))
            }
        };
        Ok(Self {
            synth,
            cd: None,
            clock: Clock { rate, speed: 1.0, origin: 0, frames: 0, pit: 0 },
        })
    }

    /// Appends the samples up to timer cycle `pit`, obeying each command at its time.
    ///
    /// From the start, that makes ⌈`pit` × rate / [`PIT_RATE`]⌉ frames in all.
    pub fn render(&mut self, commands: &[Command], pit: u64, out: &mut Vec<StereoFrame>) {
        for command in commands {
            self.render_until(command.pit, out);
            match (command.signal, &mut self.cd) {
                (Signal::CdPlay(track), Some(cd)) => cd.play(track, 0),
                (Signal::CdStop, Some(cd)) => cd.stop(),
                (signal, _) => self.synth.send(signal, Opl::write),
            }
        }
        self.render_until(pit, out);
    }

    /// Goes on from the state of `music`, after a seek. Held notes are struck anew, so only
    /// rendering from the start is exact to the sample.
    pub fn restore(&mut self, music: &Music) {
        self.clock.restart(music.pit());
        self.synth.reset();
        music.send_initialisation(&mut |signal| self.synth.send(signal, Opl::preset));
        music.send_state(&mut |signal| self.synth.send(signal, Opl::preset));
        match (&mut self.cd, music.cd()) {
            (Some(cd), Some((track, since))) => cd.play(track, music.pit().saturating_sub(since)),
            (Some(cd), None) => cd.stop(),
            (None, _) => {}
        }
    }

    /// Lets emulated time pass from a quarter as fast to four times as fast. Tunes keep their
    /// pitch; the CD, like a tape, does not.
    pub fn set_speed(&mut self, speed: f64) {
        let speed = if speed.is_nan() { 1.0 } else { speed.clamp(0.25, 4.0) };
        if speed != self.clock.speed {
            self.clock.restart(self.clock.pit);
            self.clock.speed = speed;
            if let Some(cd) = &mut self.cd {
                cd.set_speed(speed);
            }
        }
    }

    /// Warnings about CD tracks that have not been taken yet. Each is given once.
    pub fn take_warnings(&mut self) -> Vec<String> {
        error::messages(self.drain_warnings())
    }

    pub(crate) fn drain_warnings(&mut self) -> Vec<Error> {
        self.cd.as_mut().map(|cd| std::mem::take(&mut cd.warnings)).unwrap_or_default()
    }

    fn render_until(&mut self, pit: u64, out: &mut Vec<StereoFrame>) {
        if pit <= self.clock.pit {
            return;
        }
        let start = out.len();
        out.resize(start + self.clock.advance(pit), [0.0; 2]);
        let frames = &mut out[start..];
        match &mut self.synth {
            Synth::Fm(opl, resampler) => resampler.pull(frames, |samples| opl.fill(samples)),
            Synth::Canvas(canvas) => canvas.add_to(frames),
        }
        if let Some(cd) = &mut self.cd {
            cd.add_to(frames);
        }
    }
}

impl Synth {
    fn send(&mut self, signal: Signal, write: fn(&mut Opl, u8, u8)) {
        match (self, signal) {
            (Self::Fm(opl, _), Signal::Register(register, value)) => write(opl, register, value),
            (Self::Canvas(canvas), Signal::Midi(message)) => canvas.send(message),
            (Self::Canvas(canvas), Signal::Rhythm { channel, drums }) => {
                canvas.set_drums(channel, drums);
            }
            _ => {}
        }
    }

    fn reset(&mut self) {
        match self {
            Self::Fm(opl, resampler) => {
                *opl = Opl::new();
                resampler.reset();
            }
            Self::Canvas(canvas) => canvas.reset(),
        }
    }
}

impl Clock {
    fn restart(&mut self, pit: u64) {
        (self.origin, self.pit, self.frames) = (pit, pit, 0);
    }

    /// Moves on to a later cycle, and returns the number of frames on the way.
    fn advance(&mut self, pit: u64) -> usize {
        let cycles = ((pit - self.origin) as f64 / self.speed) as u64;
        let frames = (cycles * u64::from(self.rate)).div_ceil(PIT_RATE);
        self.pit = pit;
        (frames - std::mem::replace(&mut self.frames, frames)) as usize
    }
}
