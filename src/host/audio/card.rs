//! The sound card, held by a thread of its own so that opening or closing it stalls nothing.

#[cfg(target_family = "wasm")]
mod in_page;

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use rodio::cpal::{self, BufferSize, ErrorKind};
use rodio::{ChannelCount, DeviceSinkBuilder, DeviceSinkError, MixerDeviceSink, SampleRate};

use super::feed::Feed;
use super::ring::{Inlet, Outlet, ring};
use crate::engine::sound::Mixer;
#[cfg(target_family = "wasm")]
pub(in crate::host) use in_page::allow_sound;

/// The default of 2,048 frames is too coarse a clock for retraces, but not every card goes lower.
#[cfg(not(target_family = "wasm"))]
const PERIODS: [u32; 2] = [512, 2048];
/// A browser asks for sound on the thread that draws, with one period in hand, so that must outlast the
/// reading of an animation.
#[cfg(target_family = "wasm")]
const PERIODS: [u32; 2] = [4096, 8192];
const STEREO: ChannelCount = NonZero::new(2).unwrap();

/// An open card. Dropping this closes it.
pub(super) struct SoundCard {
    rate: u32,
    /// The seconds of sound that it takes at a time.
    pub period: f64,
    errors: Arc<Errors>,
    #[cfg(not(target_family = "wasm"))]
    _keep_open: Sender<()>,
    #[cfg(target_family = "wasm")]
    _keep_open: MixerDeviceSink,
}

#[derive(Default)]
struct Errors {
    fatal: AtomicBool,
    /// Whether there has been any since the last look. Most pass by themselves.
    recent: AtomicBool,
}

impl Errors {
    fn note(&self, kind: ErrorKind) {
        let is_fatal = matches!(kind, ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated);
        if is_fatal { &self.fatal } else { &self.recent }.store(true, Relaxed);
    }
}

/// The card and the feed that leads to it, or why there is none.
pub(super) type Opened = Result<(SoundCard, Box<Feed>), String>;

impl SoundCard {
    /// Starts opening the system's default card.
    pub fn open() -> Receiver<Opened> {
        let (sender, receiver) = mpsc::channel();
        #[cfg(not(target_family = "wasm"))]
        crate::tools::parallel::spawn(move || hold_open(&sender));
        #[cfg(target_family = "wasm")]
        in_page::open_when_allowed(sender);
        receiver
    }

    /// Its filter takes a millisecond or two to work out, so it is best made where the card is opened.
    pub fn with_feed(self, inlet: Inlet) -> (Self, Box<Feed>) {
        let feed = Feed::new(inlet, Mixer::FM_RATE, self.rate, self.period);
        (self, feed.into())
    }

    /// Whether the system has ended the stream, as Windows does when the default device changes.
    pub fn is_withdrawn(&self) -> bool {
        self.errors.fatal.load(Relaxed)
    }

    /// Whether it has stopped without a word, given the seconds for which it has asked for no sound.
    pub fn is_lost(&self, idle: f64) -> bool {
        // When a sound server dies, the stream reports ordinary errors for ever, at full speed.
        let patience = if self.errors.recent.swap(false, Relaxed) { 0.5 } else { 4.0 };
        idle > patience
    }
}

/// Sending fails only if the playback is already over, which also ends this thread.
#[cfg(not(target_family = "wasm"))]
fn hold_open(result: &Sender<Opened>) {
    // Without a card, ALSA prints a page of complaints. Our one notice takes their place.
    #[cfg(target_os = "linux")]
    let _complaints = alsa::Output::local_error_handler();

    let errors = Arc::<Errors>::default();
    let (sink, inlet, rate, period) = match start(&errors) {
        Ok(started) => started,
        Err(fault) => return drop(result.send(Err(fault))),
    };
    let measured = super::period::wait_until_steady(&inlet);
    let period = match sink.config().buffer_size() {
        BufferSize::Fixed(frames) => *frames,
        BufferSize::Default => measured.unwrap_or(period),
    };

    let (keep_open, closed) = mpsc::channel();
    let period = f64::from(period) / f64::from(rate);
    drop(
        result.send(Ok(SoundCard { rate, period, errors, _keep_open: keep_open }.with_feed(inlet))),
    );
    let _ = closed.recv();
}

/// A sink that plays a ring, with its rate and the frames in its period.
fn start(errors: &Arc<Errors>) -> Result<(MixerDeviceSink, Inlet, u32, u32), String> {
    let (mut sink, period) = open_sink(errors).map_err(|error| describe(&error))?;
    sink.log_on_drop(false);
    let rate = sink.config().sample_rate();
    let (inlet, outlet) = ring(2 * rate.get() as usize);
    sink.mixer().add(RingSource { outlet, rate, right: None });
    Ok((sink, inlet, rate.get(), period))
}

fn open_sink(errors: &Arc<Errors>) -> Result<(MixerDeviceSink, u32), DeviceSinkError> {
    let errors = errors.clone();
    let on_error = move |error: cpal::Error| errors.note(error.kind());
    let ask_for = |period| {
        let builder = DeviceSinkBuilder::from_default_device()?;
        Ok(builder
            .with_error_callback(on_error.clone())
            .with_buffer_size(BufferSize::Fixed(period)))
    };
    let [short, long] = PERIODS;
    match ask_for(short)?.open_stream() {
        Ok(sink) => Ok((sink, short)),
        // The fallback is any format at all, with a period of the card's own choosing.
        Err(_) => Ok((ask_for(long)?.open_sink_or_fallback()?, long)),
    }
}

fn describe(error: &DeviceSinkError) -> String {
    match error {
        DeviceSinkError::NoDevice | DeviceSinkError::DefaultSinkConfigError(_) => {
            "no sound device was found".to_owned()
        }
        DeviceSinkError::BuildError(cause) | DeviceSinkError::PlayError(cause) => {
            format!("the sound device cannot be opened ({cause})")
        }
        _ => format!("the sound device cannot be opened ({error})"),
    }
}

/// The ring as one endless source at the card's rate, so that rodio has nothing to resample.
struct RingSource {
    outlet: Outlet,
    rate: SampleRate,
    right: Option<f32>,
}

impl Iterator for RingSource {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        self.right.take().or_else(|| {
            let [left, right] = self.outlet.next_frame();
            self.right = Some(right);
            Some(left)
        })
    }
}

impl rodio::Source for RingSource {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        STEREO
    }

    fn sample_rate(&self) -> SampleRate {
        self.rate
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl SoundCard {
        /// A card with no device behind it, and the way to report that device's errors.
        pub fn made_up(rate: u32, period: f64) -> (Self, impl Fn(ErrorKind)) {
            let errors = Arc::<Errors>::default();
            let card = Self { rate, period, errors: errors.clone(), _keep_open: mpsc::channel().0 };
            (card, move |kind| errors.note(kind))
        }
    }

    #[test]
    fn errors_alone_do_not_lose_a_card_but_shorten_the_wait_for_it() {
        let (card, fail) = SoundCard::made_up(48_000, 0.01);
        assert_eq!([1.0, 5.0].map(|idle| card.is_lost(idle)), [false, true]);
        let after_an_error = |idle| {
            fail(ErrorKind::BackendError);
            card.is_lost(idle)
        };
        assert_eq!([0.1, 1.0].map(after_an_error), [false, true]);
    }
}
