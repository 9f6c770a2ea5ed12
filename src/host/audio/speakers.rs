//! The mixer playing to the sound card, whenever there is one.

use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::Duration;

use super::card::{Opened, SoundCard};
use super::feed::{FIRST_MARGIN, Feed};
use crate::ErrorKind;
use crate::engine::session::Delivery;
use crate::engine::sound::{Command, Mixer, Music, StereoFrame};

const MIX_RATE: f64 = Mixer::FM_RATE as f64;
/// The period to expect of a card that is still opening.
const USUAL_PERIOD: f64 = 0.011;
/// The seconds of play between tries to find a card.
const RETRY: f64 = 1.0;

type CardOpener = Box<dyn FnMut() -> Receiver<Opened> + Send>;

pub(super) struct Speakers {
    /// It plays on with no card, so that one which turns up joins in at the right place.
    mixer: Mixer,
    open_card: CardOpener,
    link: Link,
    /// The sound of one retrace; while the card is opening, also what came just before.
    frames: Vec<StereoFrame>,
    /// The wall time of the last retrace, in seconds.
    step: f64,
    speed: f64,
    volume: f32,
    underruns: u64,
    /// Why there is no sound, until the user has been told.
    fault: Option<String>,
}

enum Link {
    Opening(Receiver<Opened>),
    Open(SoundCard, Box<Feed>),
    /// No card, for so many seconds since the last try.
    Gone(f64),
    /// Another try, whose failure would be no news.
    Retrying(Receiver<Opened>),
}

impl Speakers {
    pub fn open(mixer: Mixer) -> Self {
        Self::new(mixer, Box::new(SoundCard::open))
    }

    fn new(mixer: Mixer, mut open_card: CardOpener) -> Self {
        Self {
            mixer,
            link: Link::Opening(open_card()),
            open_card,
            frames: Vec::with_capacity(Mixer::FM_RATE as usize / 8),
            step: 1.0 / 70.0,
            speed: 1.0,
            volume: 1.0,
            underruns: 0,
            fault: None,
        }
    }

    /// Waits for the card to open, or says why it did not.
    pub fn wait_until_open(&mut self) -> Result<(), String> {
        if let Link::Opening(card) = &self.link {
            self.connect(card.recv().ok());
        }
        self.fault.take().map_or(Ok(()), Err)
    }

    pub fn play(&mut self, commands: &[Command], pit: u64, speed: f64) -> Delivery {
        self.check_link();
        self.render(commands, pit, speed);
        let fault = self
            .fault
            .take()
            .map(|fault| ErrorKind::Io.error(fault).with_remedy("playing in silence"));
        let warnings = self.mixer.drain_warnings().into_iter().chain(fault);
        Delivery { latency: self.latency(), warnings: warnings.collect() }
    }

    fn render(&mut self, commands: &[Command], pit: u64, speed: f64) {
        if std::mem::replace(&mut self.speed, speed) != speed {
            self.mixer.set_speed(speed);
            self.pause();
        }
        let backlog = self.frames.len();
        self.mixer.render(commands, pit, &mut self.frames);
        if self.frames.len() == backlog {
            return;
        }
        self.step = (self.frames.len() - backlog) as f64 / MIX_RATE;
        let kept = match &mut self.link {
            Link::Open(_, feed) => {
                feed.push(&self.frames, self.step, backlog as f64 / MIX_RATE);
                self.underruns += std::mem::take(&mut feed.underruns);
                0
            }
            Link::Gone(waited) => {
                *waited += self.step;
                0
            }
            // This much can still be heard in time, in place of the first margin of silence.
            _ => (FIRST_MARGIN * MIX_RATE) as usize,
        };
        self.frames.drain(..self.frames.len().saturating_sub(kept));
    }

    pub fn restore(&mut self, music: &Music) {
        self.frames.clear();
        if let Link::Open(_, feed) = &mut self.link {
            feed.flush();
        }
        self.mixer.restore(music);
    }

    pub fn pause(&mut self) {
        self.frames.clear();
        if let Link::Open(_, feed) = &mut self.link {
            feed.pause();
        }
    }

    pub fn set_volume(&mut self, volume: f32) {
        self.volume = volume;
        if let Link::Open(_, feed) = &self.link {
            feed.inlet.set_volume(volume);
        }
    }

    fn latency(&self) -> Duration {
        let (margin, period) = match &self.link {
            Link::Gone(_) | Link::Retrying(_) => return Duration::ZERO,
            Link::Open(card, feed) => (feed.margin(), card.period),
            Link::Opening(_) => (FIRST_MARGIN + USUAL_PERIOD, USUAL_PERIOD),
        };
        // The card holds between one and two periods.
        Duration::from_secs_f64(margin + self.step + 1.5 * period)
    }

    pub fn lead(&self) -> Duration {
        match &self.link {
            Link::Open(_, feed) => Duration::from_secs_f64(feed.lead()),
            _ => Duration::ZERO,
        }
    }

    pub fn underruns(&self) -> u64 {
        self.underruns
    }

    fn check_link(&mut self) {
        match &self.link {
            Link::Opening(card) | Link::Retrying(card) => match card.try_recv() {
                Err(TryRecvError::Empty) => {}
                answer => self.connect(answer.ok()),
            },
            Link::Gone(waited) if *waited >= RETRY => {
                self.link = Link::Retrying((self.open_card)())
            }
            // Another device has most likely taken its place, and then there is nothing to tell.
            Link::Open(card, _) if card.is_withdrawn() => {
                self.link = Link::Opening((self.open_card)());
            }
            Link::Open(card, feed) if card.is_lost(feed.card_idle()) => {
                self.give_up("the sound device went away".into());
            }
            _ => {}
        }
    }

    fn connect(&mut self, answer: Option<Opened>) {
        match answer.unwrap_or_else(|| Err("the sound driver failed".into())) {
            Ok((card, feed)) => {
                feed.inlet.set_volume(self.volume);
                self.link = Link::Open(card, feed);
            }
            Err(fault) => self.give_up(fault),
        }
    }

    fn give_up(&mut self, fault: String) {
        if !matches!(std::mem::replace(&mut self.link, Link::Gone(0.0)), Link::Retrying(_)) {
            self.fault = Some(fault);
        }
    }
}

#[cfg(not(target_family = "wasm"))]
impl Drop for Speakers {
    /// Waits for a fade-out to pass through the card, since the program may be about to exit.
    fn drop(&mut self) {
        if let Link::Open(card, feed) = &mut self.link
            && feed.lead() > 0.0
        {
            feed.flush();
            std::thread::sleep(Duration::from_secs_f64(4.0 * card.period));
        }
    }
}

#[cfg(test)]
mod tests;
