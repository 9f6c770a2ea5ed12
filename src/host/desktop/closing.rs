//! Puts everything away while the event loop is ending, since on macOS Cmd+Q never returns from it.

use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

use crate::host::midi::close_ports;
use crate::host::window::{WindowHost, WindowSignal};
use crate::tools::ledger::discard_unfinished;
use crate::{Error, Result};

/// Runs the window until it closes, and tells how its presentation went.
pub(super) fn run_to_the_end(event_loop: EventLoop<WindowSignal>, host: WindowHost) -> Result<()> {
    let mut closing = Closing { host: Some(host), outcome: Ok(()) };
    if event_loop.run_app(&mut closing).is_err() {
        closing.close();
        return closing.outcome.and(Err(Error::refused("the connection to the display was lost")));
    }
    closing.outcome
}

struct Closing {
    host: Option<WindowHost>,
    outcome: Result<()>,
}

impl Closing {
    fn close(&mut self) {
        let Some(host) = self.host.take() else { return };
        self.outcome = host.finish();
        // Threads that play a tune or write a file will not get to tidy up after themselves.
        close_ports();
        discard_unfinished();
    }
}

impl ApplicationHandler<WindowSignal> for Closing {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.host.iter_mut().for_each(|host| host.resumed(event_loop));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        if let Some(host) = &mut self.host {
            host.window_event(event_loop, id, event);
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, signal: WindowSignal) {
        if let Some(host) = &mut self.host {
            host.user_event(event_loop, signal);
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.host.iter_mut().for_each(|host| host.about_to_wait(event_loop));
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        self.host.iter_mut().for_each(|host| host.exiting(event_loop));
        self.close();
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests;
