//! Slow work on a thread of its own, so that the window keeps drawing.

use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::{Error, Result};

const POLL_INTERVAL: Duration = Duration::from_millis(15);

/// At most one piece of work in progress.
pub(crate) struct Task<T>(Option<JoinHandle<Result<T>>>);

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Task<T> {
    pub(crate) fn start(work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        Self(Some(thread::spawn(work)))
    }

    pub(crate) fn is_running(&self) -> bool {
        self.0.is_some()
    }

    /// Gives the result once, and until then keeps the window coming back for it.
    pub(crate) fn poll(&mut self, ctx: &egui::Context) -> Option<Result<T>> {
        if self.is_running() {
            ctx.request_repaint_after(POLL_INTERVAL);
        }
        let finished = self.0.take_if(|thread| thread.is_finished())?;
        Some(
            finished
                .join()
                .unwrap_or_else(|_| Err(Error::new("a bug in retrace stopped this work"))),
        )
    }
}
