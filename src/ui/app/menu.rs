//! Opening the menu over playback, and carrying its changes out.

use std::time::Duration;

use egui::Context;

use super::{App, AppScreen};
use crate::engine::machine::Locale;
use crate::engine::session::Order;
use crate::ui::overlay::menu::PlaybackMenu;

/// How long the sound's rows must rest before it is opened anew, which may load a large SoundFont.
const SETTLING: Duration = Duration::from_millis(350);

#[derive(Default)]
pub(super) struct MenuState {
    menu: PlaybackMenu,
    /// The last one chosen, which the view may have yet to show.
    language: Option<Locale>,
    restart_at: Option<Duration>,
}

impl MenuState {
    /// Where the menu begins, in points from the window's left edge.
    pub(super) fn left(&self) -> f32 {
        self.menu.left()
    }
}

impl App {
    pub(super) fn toggle_menu(&mut self) {
        match self.menu.take() {
            Some(MenuState { restart_at: Some(_), .. }) => self.restart(None),
            Some(_) => {}
            None => self.menu = self.viewer().map(|_| MenuState::default()),
        }
    }

    pub(super) fn menu_ui(&mut self, ctx: &Context, now: Duration) {
        let (Some(open), AppScreen::Viewer(viewer)) = (&mut self.menu, &mut self.screen) else {
            return;
        };
        let Some(view) = viewer.view() else { return };
        let (mut before, audio) = (self.choices.in_force(), self.choices.audio());
        before.language = open.language.or(Some(view.machine.language()));
        let mut after = before.clone();
        let action = open.menu.ui(ctx, view, &*self.platform, &mut after);
        if after != before {
            self.choices.preferences.update(|it| it.follow(&before, &after));
            self.choices.follow(&before, &after);
            if let Some(language) = after.language.filter(|_| after.language != before.language) {
                open.language = Some(language);
                viewer.order(Order::Language(language));
            }
            if self.choices.audio() != audio {
                open.restart_at = Some(now + SETTLING);
            }
            self.choices.send_to(&mut *viewer.player);
        }
        open.restart_at.iter().for_each(|at| ctx.request_repaint_after(at.saturating_sub(now)));
        if open.restart_at.take_if(|at| *at <= now).is_some() {
            self.restart(None);
        }
        action.into_iter().for_each(|action| self.act(action));
    }
}
