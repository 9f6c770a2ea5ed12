//! All that a game has to watch, in the library's order, with the words that a search looks through.

use std::ops::Range;

use crate::Game;
use crate::engine::machine::{Locale, Settings};
use crate::engine::stories::{self, Story, StoryKind};
use crate::formats::cp437;
use crate::formats::graph::Op;
use crate::game::makeup::Ingredient;
use crate::tools::counted;
use crate::tools::listing::{Presentation, VisualGroup, presentations};
use crate::ui::kit::dotted;
use crate::ui::playlist::{Playlist, PlaylistItem};

pub(super) struct Contents {
    pub(super) makeup: Vec<Ingredient>,
    pub(super) summary: String,
    /// The intro and the stories, then the programs, then the groups.
    pub(super) items: Vec<PlaylistItem>,
    /// One for each item.
    pub(super) blurbs: Vec<Blurb>,
    pub(super) stories: Range<usize>,
    pub(super) programs: Range<usize>,
    pub(super) groups: Range<usize>,
}

/// What is said of an item below its title.
pub(super) struct Blurb {
    pub(super) facts: String,
    pub(super) detail: String,
    /// Its resources, and its captions in every language, as [`searchable`] gives them.
    words: String,
    /// The intro is listed among the programs.
    is_listed: bool,
}

impl Contents {
    pub(super) fn of(game: &Game) -> Self {
        let presentations = presentations(game, &game.programs());
        let groups: Vec<_> = presentations.iter().flat_map(|it| &it.groups).collect();
        let words: Vec<_> = groups.iter().map(|group| words_of(game, group)).collect();
        let words_in = |is_part: &dyn Fn(&VisualGroup) -> bool| {
            let parts = groups.iter().zip(&words).filter(|(group, _)| is_part(group));
            parts.map(|(_, words)| words.as_str()).collect::<Vec<_>>().join("\n")
        };
        let found = stories::stories(game);
        let counts = [
            counted(presentations.len(), "presentation"),
            counted(groups.len(), "group") + " of scenes",
        ];
        let summary = dotted(game.edition().map(|it| it.name.into()).into_iter().chain(counts));
        let all = if found.is_empty() { Ok(found) } else { stories::with_intro(game, found) };

        let mut entries = Vec::new();
        for story in all.unwrap_or_default() {
            let function = story.settings.start.map(|start| start.function);
            let words = words_in(&|group| {
                *group.start.program == story.settings.program
                    && Some(group.last.function) == function
            });
            entries.push((PlaylistItem::of_story(&story), Blurb::of_story(&story, words)));
        }
        let stories = 0..entries.len();
        for Presentation { program, subject, scenes, music, .. } in &presentations {
            let facts = subject.map(|_| program.clone()).into_iter();
            let facts = dotted(facts.chain([counted(*scenes, "scene")]));
            let words = words_in(&|group| *group.start.program == **program);
            let item = PlaylistItem::of_program(Settings::new(program));
            entries.push((item, Blurb::new(facts, format!("♫ {music}"), words)));
        }
        let programs = stories.end..entries.len();
        for (group, words) in groups.iter().zip(&words) {
            let facts = [format!("offset {:#x}", group.offset), counted(group.scenes, "scene")];
            let blurb = Blurb::new(dotted(facts), format!("♫ {}", group.music), words.clone());
            entries.push((PlaylistItem::of_group(group), blurb));
        }
        let groups = programs.end..entries.len();
        let (items, blurbs) = entries.into_iter().unzip();
        Self { makeup: game.makeup(), summary, items, blurbs, stories, programs, groups }
    }

    /// Those of `range` that have every word of `query`.
    pub(super) fn matching(&self, range: Range<usize>, query: &str) -> Vec<usize> {
        let query = searchable(query);
        let matches = |&index: &usize| {
            let Blurb { facts, detail, words, is_listed } = &self.blurbs[index];
            let shown = || searchable(&format!("{} {facts} {detail}", self.items[index].title));
            *is_listed
                && query.split_whitespace().all(|it| words.contains(it) || shown().contains(it))
        };
        range.filter(matches).collect()
    }

    /// An item among the others of its kind.
    pub(super) fn playlist(&self, index: usize) -> Option<Playlist> {
        let ranges = [&self.stories, &self.programs, &self.groups];
        let range = ranges.into_iter().find(|range| range.contains(&index))?;
        Playlist::new(self.items[range.clone()].to_vec(), index - range.start)
    }
}

impl Blurb {
    fn new(facts: String, detail: String, words: String) -> Self {
        Self { facts, detail, words, is_listed: true }
    }

    fn of_story(story: &Story, words: String) -> Self {
        let Story { name, kind, missions, .. } = story;
        let numbers =
            if missions.is_empty() { String::new() } else { stories::in_ranges(missions) };
        let words = format!("{words} {missions:?}");
        let what =
            if missions.is_empty() { "A fate".into() } else { counted(missions.len(), "mission") };
        let is_listed = *kind != StoryKind::Intro;
        Self { is_listed, ..Self::new(dotted([name.clone(), what]), numbers, words) }
    }
}

fn searchable(text: &str) -> String {
    text.to_lowercase().replace('\\', "/")
}

fn words_of(game: &Game, group: &VisualGroup) -> String {
    let Ok(graph) = game.graph(&group.start.program) else { return String::new() };
    let mut words = Vec::new();
    let places = group.start.place..=group.last;
    for (_, statement) in graph.statements().filter(|(place, _)| places.contains(place)) {
        let Op::Scene(scene) = &statement.op else { continue };
        words.extend(scene.backdrop.resource());
        let Some(caption) = &scene.caption else { continue };
        words.push(cp437::decode(&caption.text));
        for language in Locale::all_of(game) {
            let text = game.caption_text(&caption.text, language.name(), drop);
            words.extend(text.ok().filter(|it| *it != caption.text).map(|it| cp437::decode(&it)));
        }
    }
    searchable(&words.join("\n"))
}
