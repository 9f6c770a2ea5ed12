//! The row of tabs.

use egui::{Align2, Rect, Stroke, Ui, pos2, vec2};

use crate::ui::kit::{self, Moves, Type};

/// A page, or something to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tab {
    Presentations,
    Groups,
    Media,
    #[default]
    Games,
    Settings,
    Quit,
}

/// With each one's share of the row.
const TABS: &[(Tab, &str, f32)] = &[
    (Tab::Presentations, "Watch", 76.0),
    (Tab::Groups, "Scenes", 80.0),
    (Tab::Media, "Media", 74.0),
    (Tab::Games, "Games", 78.0),
    (Tab::Settings, "Settings", 88.0),
    // A page is left by closing its tab.
    #[cfg(not(target_family = "wasm"))]
    (Tab::Quit, "Quit", 62.0),
];

#[derive(Default)]
pub(super) struct TabBar {
    page: Tab,
    /// The tab that the keys are on. Otherwise they are in the page.
    focus: Option<Tab>,
}

impl TabBar {
    pub(super) fn page(&self) -> Tab {
        self.page
    }

    /// Turns to a page and gives it the keys.
    pub(super) fn show(&mut self, page: Tab) {
        (self.page, self.focus) = (page, None);
    }

    pub(super) fn has_focus(&self) -> bool {
        self.focus.is_some()
    }

    pub(super) fn take_focus(&mut self) {
        self.focus = Some(self.page);
    }

    /// Gives the tab that was clicked or entered.
    pub(super) fn ui(&mut self, ui: &mut Ui, moves: Moves) -> Option<Tab> {
        let entered = self.follow(moves);
        let (_, row) = ui.allocate_space(vec2(ui.available_width(), 32.0));
        let needed: f32 = TABS.iter().map(|&(_, _, width)| width).sum();
        let scale = (row.width() / needed).min(1.0);
        let mut left = row.right() - needed * scale;
        if left - row.left() > 84.0 {
            let brand = Type(24.0, kit::ACCENT);
            kit::line(ui, row.left_center(), Align2::LEFT_CENTER, 120.0, "retrace", brand);
        }
        let mut chosen = entered;
        for &(tab, name, width) in TABS {
            let rect =
                Rect::from_min_size(pos2(left, row.top()), vec2(width * scale, row.height()));
            chosen = chosen.or(self.tab(ui, rect, tab, name, scale).then_some(tab));
            left = rect.right();
        }
        if let Some(page) = chosen.filter(|tab| tab.is_page()) {
            self.show(page);
        }
        chosen
    }

    fn follow(&mut self, moves: Moves) -> Option<Tab> {
        let (tab, ..) = TABS[kit::wrap(self.focus? as usize, moves.right, TABS.len())];
        self.focus = Some(tab);
        if tab.is_page() {
            self.page = tab;
        }
        if moves.rows() > 0 { Some(self.page) } else { moves.enter.then_some(tab) }
    }

    fn tab(&self, ui: &Ui, rect: Rect, tab: Tab, name: &str, scale: f32) -> bool {
        let response = kit::clickable(ui, rect, name, name);
        let is_lit = tab == self.page || self.focus == Some(tab) || response.hovered();
        let kind = Type(15.0 * scale, if is_lit { kit::TEXT } else { kit::DIM });
        let text = kit::line(ui, rect.center(), Align2::CENTER_CENTER, rect.width(), name, kind);
        if self.focus == Some(tab) {
            kit::outline(ui, rect.shrink(2.0));
        } else if tab == self.page {
            ui.painter().hline(text.x_range(), rect.bottom() - 1.0, Stroke::new(2.0, kit::ACCENT));
        }
        response.clicked()
    }
}

impl Tab {
    fn is_page(self) -> bool {
        !matches!(self, Self::Media | Self::Quit)
    }
}
