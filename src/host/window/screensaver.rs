//! Holds off the screensaver while something is being watched.

use std::sync::mpsc::{self, Sender};

use crate::tools::parallel;

/// Holds off the screensaver until it is dropped, on systems that allow it.
///
/// A thread does the asking, so that a service that is slow or gone cannot hold up the window.
pub(super) struct Awake {
    _until_dropped: Sender<()>,
}

const REASON: &str = "Playing a presentation";

impl Awake {
    pub(super) fn new() -> Self {
        let (sender, receiver) = mpsc::channel();
        parallel::spawn(move || inhibit_during(|| _ = receiver.recv()));
        Self { _until_dropped: sender }
    }
}

#[cfg(not(target_os = "linux"))]
fn inhibit_during(wait: impl FnOnce()) -> Option<()> {
    let mut request = keepawake::Builder::default();
    let _held = request.display(true).app_name("retrace").reason(REASON).create().ok()?;
    wait();
    Some(())
}

#[cfg(target_os = "linux")]
fn inhibit_during(wait: impl FnOnce()) -> Option<()> {
    use rustbus::connection::Timeout;
    use rustbus::message_builder::MarshalledMessage;

    const SERVICE: &str = "org.freedesktop.ScreenSaver";
    const PATIENCE: Timeout = Timeout::Duration(std::time::Duration::from_secs(5));

    let mut bus = rustbus::RpcConn::session_conn(PATIENCE).ok()?;
    let method = |name: &str| {
        let call = rustbus::MessageBuilder::new().call(name).at(SERVICE).with_interface(SERVICE);
        call.on("/org/freedesktop/ScreenSaver").build()
    };
    let mut call = |mut message: MarshalledMessage| {
        let sent = bus.send_message(&mut message).ok()?.write_all();
        let serial = sent.map_err(rustbus::connection::ll_conn::force_finish_on_error).ok()?;
        bus.wait_response(serial, PATIENCE).ok()
    };

    let mut inhibit = method("Inhibit");
    inhibit.body.push_param2("retrace", REASON).ok()?;
    let cookie: u32 = call(inhibit)?.body.parser().get().ok()?;
    wait();
    let mut release = method("UnInhibit");
    release.body.push_param(cookie).ok()?;
    call(release).map(drop)
}
