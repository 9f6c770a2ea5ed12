//! A path that is being opened in the background, and may be a game or something to browse.

use std::path::PathBuf;

use crate::Game;
use crate::tools::media::Collection;
use crate::ui::preferences::{GameLocation, PreferencesFile};
use crate::ui::task::Task;

/// What a path turned out to be.
pub(crate) enum OpenedPath {
    Game(Game),
    /// No game, but something for the media browser.
    Media(PathBuf),
}

impl OpenedPath {
    /// Puts it among the recent games, if it is a game that has a place.
    pub(crate) fn remember(&self, location: &GameLocation, preferences: &mut PreferencesFile) {
        if matches!(self, Self::Game(game) if !game.is_demo()) {
            preferences.update(|it| it.remember(&location.path, location.disc.as_deref()));
        }
    }
}

pub(crate) struct PendingPath {
    pub(super) location: GameLocation,
    pub(super) task: Task<OpenedPath>,
}

impl PendingPath {
    pub(crate) fn start(location: GameLocation) -> Self {
        let GameLocation { path, disc } = location.clone();
        let task = Task::start(move || match Game::open(&path, disc.as_deref()) {
            Err(_) if disc.is_none() && Collection::is_media(&path) => Ok(OpenedPath::Media(path)),
            game => game.map(OpenedPath::Game),
        });
        Self { location, task }
    }

    /// Gives the result once, for one who asks before there is a window.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn outcome(&mut self) -> Option<crate::Result<OpenedPath>> {
        self.task.outcome()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::data;

    #[test]
    fn media_is_told_from_games() {
        let is_media = |path| {
            let mut pending = PendingPath::start(GameLocation { path: data(path), disc: None });
            pending.task.wait();
            matches!(pending.outcome().unwrap(), Ok(OpenedPath::Media(_)))
        };
        for path in [
            "battle-isle/hl",
            "battle-isle/bi/BB.DAT",
            "game/TUNES",
            "game/TUNES/INTRO.ADL",
            "formats/invalid/ra-cut.ra",
        ] {
            assert!(is_media(path), "{path}");
        }
        for path in [
            "game",
            "game/TFX.DAT",
            "formats/disc/single.cue",
            "formats/invalid/archive-cut.dat",
            "none",
        ] {
            assert!(!is_media(path), "{path}");
        }
    }
}
