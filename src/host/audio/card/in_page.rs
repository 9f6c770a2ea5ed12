//! A browser's sound card, which may not open before the user has clicked or typed.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use super::{Opened, SoundCard, start};

thread_local! {
    /// `None` once sound is allowed. Only the latest to ask is still playing.
    static WAITING: RefCell<Option<Option<Sender<Opened>>>> = const { RefCell::new(Some(None)) };
}

pub(super) fn open_when_allowed(result: Sender<Opened>) {
    WAITING.with_borrow_mut(|waiting| match waiting {
        Some(latest) => *latest = Some(result),
        None => open(&result),
    });
}

pub(in crate::host) fn allow_sound() {
    WAITING.take().flatten().iter().for_each(open);
}

fn open(result: &Sender<Opened>) {
    let errors = Arc::default();
    let opened = start(&errors).map(|(sink, inlet, rate, period)| {
        let period = f64::from(period) / f64::from(rate);
        SoundCard { rate, period, errors, _keep_open: sink }.with_feed(inlet)
    });
    // A playback that is over has no use for it.
    _ = result.send(opened);
}
