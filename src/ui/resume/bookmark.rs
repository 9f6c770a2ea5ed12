//! A place at which the viewer stopped watching.

use serde::{Deserialize, Serialize};

use crate::engine::machine::{Position, Retrace, Settings};
use crate::engine::session::{Activity, Outset, View};
use crate::engine::timeline::InputScript;
use crate::ui::platform::PlayRequest;
use crate::ui::playlist::{Playlist, PlaylistItem};
use crate::{Game, Result};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bookmark {
    /// The key of what was playing.
    pub(crate) item: String,
    /// The keys of its whole playlist.
    list: Vec<String>,
    /// Before this move of this retrace.
    retrace: u64,
    moves: u32,
    paused: bool,
    /// The settings and the viewer's input so far, as an input script.
    input: String,
}

impl Bookmark {
    /// The place of a session that began with `settings`.
    pub(crate) fn of(playlist: &Playlist, settings: &Settings, view: &View) -> Self {
        let position = match view.script.leaving_position() {
            Some(leaving) if view.machine.was_left() => leaving,
            // The machine is ahead of what has been seen.
            _ if view.activity == Activity::Playing => {
                Position::end_of(view.picture.retrace).min(view.machine.position())
            }
            _ => view.machine.position(),
        };
        Self {
            item: playlist.current().key.clone(),
            list: playlist.items().iter().map(|item| item.key.clone()).collect(),
            retrace: position.retrace.0,
            moves: position.moves,
            paused: view.activity == Activity::Paused,
            input: view.script.for_resuming(settings, position).to_string(),
        }
    }

    pub(crate) fn position(&self) -> Position {
        Position { retrace: Retrace(self.retrace), moves: self.moves }
    }

    /// Its playlist, less what the game no longer has. None if that is the item itself.
    pub(crate) fn playlist(&self, game: &Game, known: &[PlaylistItem]) -> Option<Playlist> {
        let items: Vec<_> =
            self.list.iter().filter_map(|key| PlaylistItem::find(game, key, known)).collect();
        let current = items.iter().position(|item| item.key == self.item)?;
        Playlist::new(items, current)
    }

    /// Plays `item` again up to this place, and goes on from there.
    pub(crate) fn request(&self, game: Game, item: &PlaylistItem) -> Result<PlayRequest> {
        let script = InputScript::parse("the kept place", &self.input)?;
        let mut settings = Settings { variables: Vec::new(), ..item.settings.clone() };
        script.configure(&mut settings);
        let outset = Outset { from: self.position(), is_paused: self.paused, ..Outset::default() };
        Ok(PlayRequest { script, outset, ..PlayRequest::new(game, settings) })
    }
}
