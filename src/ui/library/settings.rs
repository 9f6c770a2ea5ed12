//! The page of settings. Each change is saved at once.

use egui::Ui;

use crate::Game;
use crate::ui::kit::{self, Moves};
use crate::ui::platform::Platform;
use crate::ui::preferences::PreferencesFile;
use crate::ui::setting_list::{ListScope, SettingList};

#[derive(Default)]
pub(super) struct SettingsPage {
    list: SettingList,
    /// The number of the frame after the last in which it showed.
    next_frame: u64,
}

impl SettingsPage {
    pub(super) fn is_typing(&self) -> bool {
        self.list.is_typing()
    }

    /// Keeps what has been typed.
    pub(super) fn stop_typing(&mut self, preferences: &mut PreferencesFile) {
        if self.is_typing() {
            preferences.update(|it| self.list.stop_typing(it));
        }
    }

    pub(super) fn is_at_top(&self) -> bool {
        self.list.is_at_top()
    }

    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        moves: Moves,
        platform: &dyn Platform,
        game: Option<&Game>,
        preferences: &mut PreferencesFile,
    ) {
        let frame = ui.ctx().cumulative_frame_nr();
        if frame > std::mem::replace(&mut self.next_frame, frame + 1) {
            self.list.look_again();
        }
        let place = preferences.path().map(|path| format!("Kept in {}", path.display()));
        kit::heading(ui, "Settings", &place.unwrap_or_default());
        let (before, mut after) = (preferences.get().clone(), preferences.get().clone());
        self.list.ui(
            ui,
            moves,
            &ListScope { platform, game, chapter: None, row_height: 50.0 },
            &mut after,
        );
        if after != before {
            preferences.update(|it| it.follow(&before, &after));
        }
    }
}
