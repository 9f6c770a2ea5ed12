//! When to draw, when to give up drawing, and when to heed a gamepad, apart from any real window.

use std::time::Duration;

use winit::event::WindowEvent;

/// A frame or two may fail while the window changes. This many in a row is a driver that has given up.
const MOST_FAILED_FRAMES: u32 = 100;

/// What the system has said of the window, and how its frames have gone.
#[derive(Default)]
pub(super) struct Presence {
    is_occluded: bool,
    has_no_area: bool,
    /// None until it is told: with no window manager, nobody hands out the focus.
    has_focus: Option<bool>,
    failed_frames: u32,
    redraw_at: Option<Duration>,
}

impl Presence {
    pub(super) fn note(&mut self, event: &WindowEvent) {
        match *event {
            WindowEvent::Occluded(is_occluded) => self.is_occluded = is_occluded,
            WindowEvent::Focused(has_focus) => self.has_focus = Some(has_focus),
            WindowEvent::Resized(size) => self.has_no_area = size.width == 0 || size.height == 0,
            _ => {}
        }
    }

    /// Each system tells in another way that a window is hidden: Windows by a size of zero, and X11 only
    /// when asked. Asking is slow, so it is spared a window that has the focus.
    pub(super) fn is_visible(&self, is_minimised: impl FnOnce() -> bool) -> bool {
        !self.is_occluded && !self.has_no_area && (self.has_focus == Some(true) || !is_minimised())
    }

    /// Every program hears a gamepad, whichever of them its user is looking at.
    pub(super) fn heeds_gamepads(&self) -> bool {
        self.has_focus != Some(false)
    }

    /// Counts a frame, and tells whether another is worth trying.
    pub(super) fn survives(&mut self, is_drawn: bool) -> bool {
        self.failed_frames = if is_drawn { 0 } else { self.failed_frames + 1 };
        self.failed_frames < MOST_FAILED_FRAMES
    }

    /// Notes that a frame is wanted by `at`, and tells whether to ask for it at once. That cannot be left
    /// until the event loop is about to wait: while a window is dragged on Windows, it never is.
    pub(super) fn want_frame(&mut self, at: Duration, now: Duration) -> bool {
        self.redraw_at = Some(self.redraw_at.map_or(at, |earlier| earlier.min(at)));
        self.take_due_frame(now)
    }

    pub(super) fn take_due_frame(&mut self, now: Duration) -> bool {
        self.redraw_at.take_if(|at| *at <= now).is_some()
    }

    pub(super) fn next_frame(&self) -> Option<Duration> {
        self.redraw_at
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_systems_way_of_hiding_a_window_stops_the_drawing() {
        let mut presence = Presence::default();
        assert!(presence.is_visible(|| false) && !presence.is_visible(|| true));
        for is_hidden in [true, false] {
            presence.note(&WindowEvent::Occluded(is_hidden));
            assert_eq!(presence.is_visible(|| false), !is_hidden);
        }
        for side in [0, 480] {
            presence.note(&WindowEvent::Resized([side, side].into()));
            assert_eq!(presence.is_visible(|| false), side > 0);
        }
    }

    #[test]
    fn only_a_window_without_the_focus_is_asked_whether_it_is_minimised() {
        let mut presence = Presence::default();
        presence.note(&WindowEvent::Focused(true));
        assert!(presence.is_visible(|| unreachable!()));
        presence.note(&WindowEvent::Focused(false));
        assert!(!presence.is_visible(|| true));
    }

    #[test]
    fn only_an_unbroken_run_of_failed_frames_is_the_end() {
        let mut presence = Presence::default();
        assert!((1..1000).all(|frame| presence.survives(frame % 100 == 0)));
        assert!(!presence.survives(false));
    }

    #[test]
    fn a_frame_that_is_due_is_asked_for_without_the_loop_coming_to_rest() {
        let (mut presence, ms) = (Presence::default(), Duration::from_millis);
        assert!((1..5).all(|retrace| presence.want_frame(Duration::ZERO, ms(14 * retrace))));
        assert!(!presence.want_frame(ms(200), ms(100)) && !presence.want_frame(ms(300), ms(100)));
        assert_eq!(presence.next_frame(), Some(ms(200)));
        assert_eq!(
            [199, 200, 201].map(|now| presence.take_due_frame(ms(now))),
            [false, true, false]
        );
    }

    #[test]
    fn gamepads_are_ignored_while_another_window_has_the_focus() {
        let mut presence = Presence::default();
        assert!(presence.heeds_gamepads());
        for has_focus in [false, true] {
            presence.note(&WindowEvent::Focused(has_focus));
            assert_eq!(presence.heeds_gamepads(), has_focus);
        }
    }
}
