//! What a page's own controls ask of the interface, which on a desktop the command line does.

use std::path::PathBuf;

use super::{App, AppScreen};
use crate::engine::machine::Settings;
use crate::engine::timeline::Playback;
use crate::ui::action::Action;
use crate::ui::comparison::Comparison;
use crate::ui::platform::PlayRequest;
use crate::{Error, Game, Result};

impl App {
    pub(crate) fn perform(&mut self, action: Action) {
        self.act(action);
    }

    pub(crate) fn report(&mut self, error: &Error) {
        self.complain(error.to_string());
    }

    pub(crate) fn play_request(&mut self, request: PlayRequest) {
        self.play(request);
    }

    pub(crate) fn play_intro(&mut self, game: &Game) -> Result<()> {
        let mut settings = Settings::new(&game.intro()?);
        self.choices.preferences.get().apply(game, &mut settings);
        self.play(PlayRequest::new(game.clone(), settings));
        Ok(())
    }

    pub(crate) fn show_library_of(&mut self, game: Game) {
        self.show(AppScreen::Library);
        self.library.shelve(game);
    }

    pub(crate) fn open_path(&mut self, path: PathBuf) {
        if !self.open_if_finding(&path) {
            self.show(AppScreen::Library);
            self.library.open(path, None);
        }
    }

    /// It is not kept in the settings, since a page cannot find a file again.
    pub(crate) fn use_soundfont(&mut self, path: PathBuf) {
        self.tell(format!("SoundFont: {}", path.file_name().unwrap_or_default().display()));
        self.choices.given_audio.soundfont = Some(path);
        self.restart(None);
    }

    /// `playback` is what is playing, at its start.
    pub(crate) fn compare(&mut self, playback: Playback, captures: Vec<PathBuf>) {
        let ctx = self.ctx.clone();
        if let Some(viewer) = self.viewer_mut() {
            viewer.comparison = Some(Comparison::start(playback, captures, &ctx));
        }
    }
}
