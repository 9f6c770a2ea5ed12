//! Cards that come and go.

use std::sync::mpsc::{Sender, channel};

use rodio::cpal::ErrorKind as CardError;

use super::*;
use crate::engine::sound::Setup;
use crate::host::audio::ring::{Outlet, ring};

struct Room {
    speakers: Speakers,
    /// The tries to open a card, which the test answers.
    tries: Receiver<Sender<Opened>>,
    pit: u64,
}

impl Room {
    fn new() -> Self {
        let (ask, tries) = channel();
        let mixer = Mixer::without_disc(&Setup::default(), Mixer::FM_RATE).unwrap();
        let open_card = move || {
            let (answer, card) = channel();
            ask.send(answer).unwrap();
            card
        };
        Self { speakers: Speakers::new(mixer, Box::new(open_card)), tries, pit: 0 }
    }

    /// Gives the warnings of so many retraces, and the last one's latency.
    fn play(&mut self, retraces: u32) -> (Vec<String>, Duration) {
        let (mut warnings, mut latency) = (Vec::new(), Duration::ZERO);
        for _ in 0..retraces {
            self.pit += 17_000;
            let delivery = self.speakers.play(&[], self.pit, 1.0);
            warnings.extend(delivery.warnings.iter().map(ToString::to_string));
            latency = delivery.latency;
        }
        (warnings, latency)
    }

    fn answer(&self, opened: Opened) {
        self.tries.try_recv().expect("a try to open a card").send(opened).ok().unwrap();
    }

    fn plug_in(&self, rate: u32, period: f64) -> (Outlet, impl Fn(CardError) + use<>) {
        let ((card, fail), (inlet, outlet)) = (SoundCard::made_up(rate, period), ring(1 << 16));
        self.answer(Ok(card.with_feed(inlet)));
        (outlet, fail)
    }
}

#[test]
fn no_card_is_one_notice_and_no_wait_until_one_turns_up() {
    let mut room = Room::new();
    room.answer(Err("no sound device was found".into()));
    let notice = "no sound device was found; playing in silence".to_owned();
    assert_eq!(room.play(60), (vec![notice], Duration::ZERO));
    assert!(room.tries.try_recv().is_err(), "it tried again within a second");
    for _ in 0..3 {
        assert_eq!(room.play(80), (vec![], Duration::ZERO));
        room.answer(Err("still none".into()));
    }
    room.play(80);

    let _card = room.plug_in(48_000, 0.01);
    let (warnings, latency) = room.play(1);
    assert!(warnings.is_empty() && latency > Duration::ZERO);
    // It has the present retrace behind a margin, and none of the seconds that went unheard.
    assert!((30..70).contains(&room.speakers.lead().as_millis()), "{:?}", room.speakers.lead());
}

#[test]
fn a_new_default_device_takes_over_at_once_and_in_its_own_time() {
    let mut room = Room::new();
    let (_first, fail) = room.plug_in(48_000, 0.01);
    let (_, short) = room.play(2);
    fail(CardError::StreamInvalidated);
    assert_eq!(room.play(1).0, [""; 0]);

    let _second = room.plug_in(44_100, 0.05);
    let (warnings, long) = room.play(2);
    assert!(warnings.is_empty() && room.speakers.lead() > Duration::ZERO);
    // One period of margin, and one and a half in the card.
    assert!(((long - short).as_secs_f64() - 2.5 * 0.04).abs() < 0.001);
}

#[test]
fn a_card_that_falls_silent_is_reported_and_replaced() {
    let mut room = Room::new();
    let _stalled = room.plug_in(48_000, 0.01);
    assert_eq!(room.play(400).0, ["the sound device went away; playing in silence"]);
    let _next = room.plug_in(48_000, 0.01);
    assert!(room.play(1).1 > Duration::ZERO);
}
