//! Things to play one after another.

use crate::Game;
use crate::engine::machine::Settings;
use crate::engine::stories::Story;
use crate::engine::timeline::Direction;
use crate::game::{program_name, programs};
use crate::tools::listing::VisualGroup;

/// A story, a program or a visual group.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PlaylistItem {
    /// What the state file knows it by, such as `story fws` or `program tfx:arcade`.
    pub(crate) key: String,
    pub(crate) title: String,
    pub(crate) settings: Settings,
}

impl PlaylistItem {
    pub(crate) fn of_story(story: &Story) -> Self {
        let Story { name, title, settings, .. } = story.clone();
        Self { key: format!("story {name}"), title, settings }
    }

    /// The program and the function that `settings` name.
    pub(crate) fn of_program(settings: Settings) -> Self {
        let program = program_name(&settings.program);
        let subject = programs::subject(&program).unwrap_or(&program);
        let (key, title) = match &settings.function {
            Some(name) => {
                (format!("{program}:{}", name.to_lowercase()), format!("{subject}: {name}"))
            }
            None => (program.clone(), subject.into()),
        };
        Self { key: format!("program {key}"), title, settings }
    }

    pub(crate) fn of_group(group: &VisualGroup) -> Self {
        let title = format!("{}: {}", group.start.program, group.function);
        Self { key: format!("group {}", group.start), title, settings: group.settings() }
    }

    /// The item that has `key`, if the game still has it.
    pub(crate) fn find(game: &Game, key: &str, known: &[Self]) -> Option<Self> {
        known.iter().find(|item| item.key == key).cloned().or_else(|| {
            let settings = Settings::new(key.strip_prefix("program ")?);
            game.graph(&settings.program).is_ok().then(|| Self::of_program(settings))
        })
    }
}

/// Never empty.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Playlist {
    items: Vec<PlaylistItem>,
    current: usize,
}

impl Playlist {
    /// None unless there is an item at `current`.
    pub(crate) fn new(items: Vec<PlaylistItem>, current: usize) -> Option<Self> {
        (current < items.len()).then_some(Self { items, current })
    }

    pub(crate) fn of_one(item: PlaylistItem) -> Self {
        Self { items: vec![item], current: 0 }
    }

    pub(crate) fn items(&self) -> &[PlaylistItem] {
        &self.items
    }

    pub(crate) fn current(&self) -> &PlaylistItem {
        &self.items[self.current]
    }

    pub(crate) fn map(&self, change: impl FnMut(&PlaylistItem) -> PlaylistItem) -> Self {
        Self { items: self.items.iter().map(change).collect(), current: self.current }
    }

    /// The same list at the item before or after, if there is one.
    pub(crate) fn moved(&self, direction: Direction) -> Option<Self> {
        let current = match direction {
            Direction::Back => self.current.checked_sub(1)?,
            Direction::Forward => self.current + 1,
        };
        Self::new(self.items.clone(), current)
    }

    /// Such as `2 of 12: Training`. One item alone needs no announcing.
    pub(crate) fn announcement(&self) -> Option<String> {
        let (number, count) = (self.current + 1, self.items.len());
        (count > 1).then(|| format!("{number} of {count}: {}", self.current().title))
    }
}
