//! What the library and the browser share: slow work off the window's thread, and counted key presses.

use std::thread::{self, JoinHandle};
use std::time::Duration;

use egui::{Context, Key, Modifiers};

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
    pub(crate) fn poll(&mut self, ctx: &Context) -> Option<Result<T>> {
        if self.is_running() {
            ctx.request_repaint_after(POLL_INTERVAL);
        }
        let finished = self.0.take_if(|thread| thread.is_finished())?;
        Some(
            finished
                .join()
                .unwrap_or_else(|_| Err(Error::refused("a bug in retrace stopped this work"))),
        )
    }
}

/// Takes this frame's presses of a key, so that no widget sees them.
pub(crate) fn pressed(ctx: &Context, key: Key) -> isize {
    ctx.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)).cast_signed()
}

/// The net movement along one axis.
pub(crate) fn steps(ctx: &Context, back: Key, forward: Key) -> isize {
    pressed(ctx, forward) - pressed(ctx, back)
}
