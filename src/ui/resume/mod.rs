//! What the viewer has watched of each game, kept between runs in a file apart from the settings.

mod bookmark;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::preferences::KeptText;
use crate::{Error, ErrorKind, Game, Result};
pub(crate) use bookmark::Bookmark;

const VERSION: u64 = 1;
const MOST_PLACES: usize = 12;
/// A larger file could not be read back.
const LARGEST: usize = 1 << 20;

/// What is kept of one game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct WatchState {
    pub(crate) fullscreen: bool,
    /// The keys of the items that have been played to their end.
    pub(crate) watched: BTreeSet<String>,
    /// The latest first, and one at most for each item.
    pub(crate) places: Vec<Bookmark>,
}

impl WatchState {
    pub(crate) fn place_in(&self, item: &str) -> Option<&Bookmark> {
        self.places.iter().find(|place| place.item == item)
    }

    pub(crate) fn keep(&mut self, place: Bookmark) {
        self.forget(&place.item);
        self.places.insert(0, place);
        self.places.truncate(MOST_PLACES);
    }

    pub(crate) fn forget(&mut self, item: &str) {
        self.places.retain(|place| place.item != item);
    }
}

/// Each game is read by itself, so that a fault in one costs no other its places.
#[derive(Serialize, Deserialize)]
struct StoredStates {
    version: u64,
    #[serde(default)]
    games: Map<String, Value>,
}

/// The state file, open at one game.
pub(crate) struct ResumeFile {
    text: Option<Box<dyn KeptText>>,
    /// What the user called the game, and what the file calls it.
    label: String,
    key: String,
    state: Rc<WatchState>,
    trouble: Option<Error>,
}

impl ResumeFile {
    pub(crate) const NAME: &str = "resume.json";

    pub(crate) fn open(text: Option<Box<dyn KeptText>>, game: &Game) -> Self {
        let label = game.source().label().to_owned();
        let path = Path::new(&label).canonicalize().ok().filter(|_| !game.is_demo());
        let key = path.map_or(label.clone(), |path| path.display().to_string());
        let mut file = Self { text, label, key, state: Rc::default(), trouble: None };
        file.read();
        file
    }

    pub(crate) fn is_for(&self, game: &Game) -> bool {
        self.label == game.source().label()
    }

    pub(crate) fn state(&self) -> &Rc<WatchState> {
        &self.state
    }

    pub(crate) fn take_trouble(&mut self) -> Option<Error> {
        self.trouble.take()
    }

    /// Makes a change, on top of any that another window has made meanwhile, and saves it.
    pub(crate) fn update(&mut self, change: impl FnOnce(&mut WatchState)) {
        let (stored, before) = (self.read(), self.state.clone());
        change(Rc::make_mut(&mut self.state));
        if let Some(stored) = stored.filter(|_| self.state != before) {
            self.trouble = self.write(stored).err().or(self.trouble.take());
        }
    }

    /// Takes this game's state from the file. Gives all that it holds, unless it must be left alone.
    fn read(&mut self) -> Option<StoredStates> {
        let text = self.text.as_deref()?;
        let lost = |error: Error| error.with_hint("the places and watched marks start anew");
        let damaged = |cause: serde_json::Error| {
            lost(Error::damaged(text.place().display(), cause.to_string()))
        };
        let empty = || StoredStates { version: VERSION, games: Map::new() };
        let parsed = match text.read() {
            Ok(None) => return Some(empty()),
            Ok(Some(text)) => serde_json::from_str::<Value>(&text).map_err(damaged),
            Err(error) if error.kind() == ErrorKind::Io => {
                self.trouble = Some(error);
                return None;
            }
            Err(error) => Err(lost(error)),
        };
        if parsed.as_ref().is_ok_and(|it| it["version"].as_u64() > Some(VERSION)) {
            let later = Error::damaged(text.place().display(), "a later retrace wrote it");
            self.trouble = Some(later.with_hint("it is left as it is, and no place is saved"));
            return None;
        }
        let stored = parsed.and_then(|it| StoredStates::deserialize(it).map_err(damaged));
        let stored =
            stored.map_err(|error| self.trouble = Some(error)).unwrap_or_else(|()| empty());
        match stored.games.get(&self.key).map(WatchState::deserialize) {
            Some(Ok(state)) => self.state = state.into(),
            Some(Err(cause)) => self.trouble = Some(damaged(cause)),
            None => {}
        }
        Some(stored)
    }

    /// Leaves out the oldest places, if the file would otherwise grow too large.
    fn write(&self, mut stored: StoredStates) -> Result<()> {
        let (Some(text), mut state) = (&self.text, WatchState::clone(&self.state)) else {
            return Ok(());
        };
        loop {
            stored.games.insert(self.key.clone(), serde_json::json!(state));
            let json = format!("{:#}\n", serde_json::json!(stored));
            if json.len() <= LARGEST || state.places.pop().is_none() {
                return text.write(&json);
            }
        }
    }
}
