//! A game's campaigns and fates as films that play by themselves, derived from its graphs.

mod search;
mod survey;
#[cfg(test)]
mod tests;
mod titles;

use std::collections::HashSet;

pub(crate) use search::OPENING_VALUES;
use search::StorySearch;
pub(crate) use titles::{fate_in_words, in_ranges, title};

use crate::engine::machine::{Outcome, Settings, Unattended};
use crate::game::programs::subject;
use crate::{ErrorKind, Game, Result};

/// The name that stands for the intro, every story and every fate.
pub const ALL: &str = "all";

/// Something that plays from its opening to its end with no input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Story {
    /// Its function's name in lower case, or the intro's program.
    pub name: String,
    /// What to call it in front of a viewer.
    pub title: String,
    /// What it tells.
    pub kind: StoryKind,
    /// The missions that it flies, in order.
    pub missions: Vec<u32>,
    /// With these and an empty input script, a `Playback` or a `Session` plays it to its end.
    pub settings: Settings,
}

/// What a [`Story`] tells, in the order in which they are watched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum StoryKind {
    /// The game's opening, which only [`ALL`] includes.
    Intro,
    /// A function that flies missions, each a success.
    Story,
    /// Where a flight that went otherwise leads.
    Fate,
}

impl Story {
    /// Its settings with the viewer's language, pilot, clocks and variables.
    pub fn settings_with(&self, chosen: &Settings) -> Settings {
        let Settings { program, function, start, last, outcome, variables, unattended, .. } =
            self.settings.clone();
        let variables = [variables, chosen.variables.clone()].concat();
        Settings {
            program,
            function,
            start,
            last,
            outcome,
            variables,
            unattended,
            ..chosen.clone()
        }
    }
}

/// The stories in order, and then the fates. No picture is read to find them.
pub fn stories(game: &Game) -> Vec<Story> {
    let stories_of = |program: String| StorySearch::new(game, &program).map(|it| it.stories());
    let mut stories = game.main_program().and_then(stories_of).unwrap_or_default();
    // Where the main program has the campaigns, any other that flies is a part of one.
    if stories.is_empty() {
        stories.extend(game.programs_with(&[]).into_iter().filter_map(stories_of).flatten());
    }
    stories.sort_by_key(|story| (story.kind, titles::order(&story.name)));
    let mut names = HashSet::from([ALL.to_owned()]);
    for story in &mut stories {
        if !names.insert(story.name.clone()) {
            story.name = format!("{}:{}", story.settings.program, story.name);
        }
    }
    stories
}

/// What `--story NAME` plays: one story or fate, or for [`ALL`] the intro and then every one.
pub fn select(game: &Game, name: &str) -> Result<Vec<Story>> {
    let stories = stories(game);
    if name.eq_ignore_ascii_case(ALL) {
        return with_intro(game, stories);
    }
    let found = stories.iter().find(|story| story.name.eq_ignore_ascii_case(name));
    found.map(|story| vec![story.clone()]).ok_or_else(|| {
        let names: Vec<_> = stories.iter().map(|story| story.name.as_str()).chain([ALL]).collect();
        ErrorKind::Missing
            .error(format!("there is no story \"{name}\""))
            .with_hint(format!("the stories are {}", names.join(", ")))
    })
}

/// Puts the intro before `stories`, unless it is one of them.
pub(crate) fn with_intro(game: &Game, mut stories: Vec<Story>) -> Result<Vec<Story>> {
    let name = game.intro()?;
    if stories.iter().all(|story| story.name != name) {
        let settings = Settings {
            outcome: Some(Outcome::Success),
            unattended: Some(Unattended::UntilFlight),
            ..Settings::new(&name)
        };
        let title = subject(&name).unwrap_or("Opening sequence").into();
        let (kind, missions) = (StoryKind::Intro, Vec::new());
        stories.insert(0, Story { name, title, kind, missions, settings });
    }
    Ok(stories)
}
