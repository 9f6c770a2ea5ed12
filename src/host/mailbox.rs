//! Views on their way from a session to the screen.

use crate::engine::session::View;
use crate::ui::platform::Purpose;

/// Holds the one view that would be drawn now. A newer one replaces it, drawn or not.
#[derive(Default)]
pub(super) struct Mailbox {
    latest: Option<View>,
    is_unread: bool,
    /// Whether the latest picture has been drawn.
    is_drawn: bool,
    /// The retraces that were played before the latest picture came.
    played_before: u64,
    /// Those of them whose picture was drawn.
    presented_before: u64,
}

impl Mailbox {
    /// Tells whether the screen is now out of date.
    pub(super) fn post(&mut self, mut view: View) -> bool {
        let needs_drawing = self.latest.as_ref().is_none_or(|earlier| view.needs_drawing(earlier));
        let presented = self.presented();
        if let Some(earlier) = self.latest.take() {
            if earlier.picture.serial != view.picture.serial {
                (self.played_before, self.presented_before) = (earlier.picture.played, presented);
                self.is_drawn = false;
            }
            view.notices.splice(..0, earlier.notices);
        }
        (self.latest, self.is_unread) = (Some(view), true);
        needs_drawing
    }

    #[cfg(target_family = "wasm")]
    pub(super) fn latest(&self) -> Option<&View> {
        self.latest.as_ref()
    }

    pub(super) fn collect(&mut self, purpose: Purpose) -> Option<View> {
        self.is_drawn |= purpose == Purpose::Drawing;
        let latest = self.latest.as_mut().filter(|_| std::mem::take(&mut self.is_unread))?;
        let view = latest.clone();
        latest.notices.clear();
        Some(view)
    }

    /// The retraces whose picture reached the screen, counting those that needed no redraw.
    pub(super) fn presented(&self) -> u64 {
        let drawn = self.latest.as_ref().filter(|_| self.is_drawn);
        self.presented_before + drawn.map_or(0, |view| view.picture.played - self.played_before)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::machine::Refresh;
    use crate::engine::session::tests::session;
    use crate::engine::session::{Notice, Order, Silence};

    #[test]
    fn a_picture_that_is_never_drawn_is_not_counted_but_its_notices_arrive() {
        let (mut session, mut mailbox) = (session("stills"), Mailbox::default());
        let mut notices = Vec::new();
        for retrace in 0..1500 {
            session.tick(Refresh::VGA.duration(retrace), &mut Silence);
            if retrace == 800 {
                session.handle(Order::NormalSpeed);
            }
            if mailbox.post(session.view()) && !(700..1400).contains(&retrace) {
                notices.extend(mailbox.collect(Purpose::Drawing).unwrap().notices);
            }
        }
        assert_eq!((mailbox.presented(), notices), (800, vec![Notice::Speed(1.0)]));
    }
}
