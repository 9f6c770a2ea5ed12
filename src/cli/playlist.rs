//! What `retrace play` plays in turn: programs, or stories.

use super::options::{RunArgs, require_program};
use crate::engine::machine::{Machine, Settings};
use crate::engine::stories;
use crate::engine::timeline::InputScript;
use crate::ui::playlist::{Playlist, PlaylistItem};
use crate::ui::preferences::Preferences;
use crate::{Game, Result};

/// The playlist, and the input script for its first item. With no name at all, it is the intro.
pub(super) fn choose(
    game: &Game,
    programs: Vec<String>,
    story: Option<&str>,
    run: &RunArgs,
    preferences: &Preferences,
) -> Result<(Playlist, InputScript)> {
    let mut script = None;
    let mut configured = |target: &str| -> Result<Settings> {
        let mut settings = Settings::new(target);
        require_program(game, &settings.program)?;
        preferences.apply(game, &mut settings);
        script.get_or_insert(run.configure(game, &mut settings)?);
        Ok(settings)
    };
    let mut items = Vec::new();
    if let Some(name) = story {
        for story in stories::select(game, name)? {
            let settings = story.settings_with(&configured(&story.settings.program)?);
            items.push(PlaylistItem { settings, ..PlaylistItem::of_story(&story) });
        }
    } else {
        let programs = if programs.is_empty() { vec![game.intro()?] } else { programs };
        for program in programs {
            items.push(PlaylistItem::of_program(configured(&program)?));
        }
    }
    // A mistake in the last is better told before the first is watched.
    items.iter().try_for_each(|item| Machine::new(game, &item.settings).map(drop))?;
    let playlist = Playlist::new(items, 0).expect("there is always a program or a story");
    Ok((playlist, script.unwrap_or_default()))
}
