//! Which clicks are meant for the script.

use std::time::Duration;

use crate::engine::machine::Button;
use crate::engine::session::Order;

/// Systems deliver the click that focuses a window just before or just after the focus itself.
const FOCUSING_CLICK: Duration = Duration::from_millis(150);

#[derive(Default)]
pub(super) struct Clicks {
    /// Without a window manager there are no focus events, so a window starts as focused.
    is_unfocused: bool,
    focused_at: Option<Duration>,
    held: Vec<Button>,
}

impl Clicks {
    /// Takes a press that the overlay did not use.
    pub(super) fn press(&mut self, button: Button, now: Duration) -> Option<Order> {
        let is_focusing = self.focused_at.is_some_and(|at| now < at + FOCUSING_CLICK);
        if self.is_unfocused || is_focusing || self.held.contains(&button) {
            return None;
        }
        self.held.push(button);
        Some(Order::Press(button))
    }

    /// Takes any release, wherever the pointer has gone since the press.
    pub(super) fn release(&mut self, button: Button) -> Option<Order> {
        self.held.extract_if(.., |held| *held == button).next().map(Order::Release)
    }

    /// Takes a change of focus, after which nothing is held.
    pub(super) fn focus(&mut self, has_focus: bool, now: Duration) -> Vec<Order> {
        self.is_unfocused = !has_focus;
        self.focused_at = has_focus.then_some(now);
        self.held.drain(..).map(Order::Release).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_click_that_focuses_the_window_is_not_passed_on() {
        let (mut clicks, now) = (Clicks::default(), Duration::ZERO);
        clicks.focus(false, now);
        assert_eq!(clicks.press(Button::Left, now), None);
        clicks.focus(true, now);
        assert_eq!(clicks.press(Button::Left, now + Duration::from_millis(5)), None);
        assert_eq!(clicks.release(Button::Left), None);
        let later = now + Duration::from_secs(1);
        assert_eq!(clicks.press(Button::Left, later), Some(Order::Press(Button::Left)));
    }

    #[test]
    fn losing_focus_leaves_nothing_held() {
        let (mut clicks, now) = (Clicks::default(), Duration::ZERO);
        clicks.press(Button::Right, now);
        assert_eq!(clicks.focus(false, now), [Order::Release(Button::Right)]);
        assert_eq!(clicks.release(Button::Right), None);
    }
}
