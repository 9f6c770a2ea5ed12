//! Slow work that a screen starts, and looks in on at each frame.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use egui::Context;

use crate::tools::parallel::{self, Job};
use crate::{Error, Result};

const POLL_INTERVAL: Duration = Duration::from_millis(15);

/// At most one piece of work in progress.
pub(crate) struct Task<T>(Option<Job<Result<T>>>);

impl<T> Default for Task<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Send + 'static> Task<T> {
    pub(crate) fn start(work: impl FnOnce() -> Result<T> + Send + 'static) -> Self {
        let bug = |_| Err(Error::refused("a bug in retrace stopped this work"));
        Self(Some(parallel::spawn(move || {
            catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(bug)
        })))
    }

    /// A task that the function finishes.
    #[cfg(target_family = "wasm")]
    pub(crate) fn promised() -> (Self, impl FnOnce(T)) {
        let (job, finish) = parallel::promise();
        (Self(Some(job)), move |result| finish(Ok(result)))
    }

    pub(crate) fn is_running(&self) -> bool {
        self.0.is_some()
    }

    /// Gives the result once, and until then keeps the window coming back for it.
    pub(crate) fn poll(&mut self, ctx: &Context) -> Option<Result<T>> {
        if self.is_running() {
            ctx.request_repaint_after(POLL_INTERVAL);
        }
        self.outcome()
    }

    /// Gives the result once.
    pub(crate) fn outcome(&mut self) -> Option<Result<T>> {
        self.0.take_if(|job| job.is_finished()).map(Job::join)
    }

    /// Waits until the next poll is sure to have the result.
    #[cfg(test)]
    pub(crate) fn wait(&self) {
        while self.0.as_ref().is_some_and(|job| !job.is_finished()) {
            std::hint::spin_loop();
        }
    }
}
