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
#[cfg(target_os = "linux")]
const SERVICE: &str = "org.freedesktop.ScreenSaver";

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

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use rustbus::connection::Timeout;
    use rustbus::message_builder::MarshalledMessage;
    use rustbus::{RpcConn, standard_messages};

    use super::*;
    use crate::testing::in_own_process;

    const PATIENCE: Timeout = Timeout::Duration(std::time::Duration::from_secs(90));
    const COOKIE: u32 = 1993;

    struct MadeUpService(RpcConn);

    impl MadeUpService {
        fn start() -> Self {
            let mut service = Self(RpcConn::session_conn(PATIENCE).unwrap());
            let serial = service.send(standard_messages::request_name(SERVICE, 0));
            service.0.wait_response(serial, PATIENCE).unwrap();
            service
        }

        fn send(&mut self, mut message: MarshalledMessage) -> u32 {
            self.0.send_message(&mut message).unwrap().write_all().ok().unwrap()
        }

        fn answer(&mut self, method: &str) -> MarshalledMessage {
            let call = self.0.wait_call(PATIENCE).unwrap();
            assert_eq!(call.dynheader.member.as_deref(), Some(method));
            let mut response = call.dynheader.make_response();
            response.body.push_param(COOKIE).unwrap();
            self.send(response);
            call
        }
    }

    #[test]
    fn the_screensaver_is_held_off_and_released_and_a_service_that_has_gone_does_no_harm() {
        in_own_process(&["dbus-run-session", "--"], || {
            let (mut service, awake) = (MadeUpService::start(), Awake::new());
            assert_eq!(service.answer("Inhibit").body.parser().get2(), Ok(("retrace", REASON)));
            drop(awake);
            assert_eq!(service.answer("UnInhibit").body.parser().get(), Ok(COOKIE));

            let serving = parallel::spawn(move || drop(service.answer("Inhibit")));
            let mut was_held_off = false;
            inhibit_during(|| {
                serving.join();
                was_held_off = true;
            });
            assert!(was_held_off);
        });
    }
}
