//! The thread that builds a source folder again whenever it is saved to.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::Game;
use crate::tools::parallel;
use crate::tools::watch::SourceWatch;
use crate::ui::platform::Rebuilds;

const LEAST_PAUSE: Duration = Duration::from_millis(200);

/// It calls `wake` when there is news, and ends once nobody listens.
pub(super) fn start(game: &Game, wake: fn()) -> Option<Rebuilds> {
    let mut watch = SourceWatch::of(game)?;
    let latest = Arc::new(Mutex::new(None));
    let shared = Arc::clone(&latest);
    parallel::spawn(move || {
        while Arc::strong_count(&shared) > 1 {
            let start = Instant::now();
            let is_due = watch.is_due();
            // Looking at thousands of frames must not take a core from playback.
            let pause = LEAST_PAUSE.max(start.elapsed() * 10);
            if is_due {
                let built = watch.rebuild();
                *shared.lock().unwrap_or_else(PoisonError::into_inner) = Some(built);
                wake();
            }
            thread::sleep(pause);
        }
    });
    Some(Box::new(move || latest.lock().unwrap_or_else(PoisonError::into_inner).take()))
}
