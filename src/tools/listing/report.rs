//! What `retrace list` shows, as tables or as JSON.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

use super::{Length, Presentation, Viewing, VisualGroup, presentations};
use crate::engine::flow::Soundtrack;
use crate::engine::machine::{Language, Locale, Settings};
use crate::engine::stories::{Story, StoryKind, in_ranges, stories};
use crate::formats::kind::Kind;
use crate::tools::catalogue::{self, Catalogue, Resource};
use crate::tools::parallel;
use crate::tools::table::table;
use crate::{Game, Result};

/// The characters of music or captions that a table shows. JSON has them whole.
const WIDEST_CELL: usize = 48;

/// A game's presentations, stories or resources. It prints as tables.
#[derive(Serialize)]
pub(crate) struct GameListing {
    edition: Option<&'static str>,
    languages: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    presentations: Option<Vec<PresentationRow>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    resources: Option<Vec<ResourceRow>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stories: Option<Vec<StoryRow>>,
}

#[derive(Serialize)]
struct StoryRow {
    name: String,
    title: String,
    kind: StoryKind,
    #[serde(flatten)]
    timing: LengthCells,
    missions: Vec<u32>,
}

#[derive(Serialize)]
struct PresentationRow {
    program: String,
    subject: Option<&'static str>,
    scenes: usize,
    #[serde(flatten)]
    timing: LengthCells,
    music: Soundtrack,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    groups: Vec<GroupRow>,
}

#[derive(Serialize)]
struct GroupRow {
    node: String,
    function: String,
    offset: usize,
    scenes: usize,
    #[serde(flatten)]
    timing: LengthCells,
    music: Soundtrack,
    captions: Vec<String>,
}

#[derive(Serialize)]
struct LengthCells {
    length: String,
    retraces: Option<u64>,
    seconds: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

#[derive(Serialize)]
struct ResourceRow {
    id: Option<String>,
    name: Option<String>,
    kind: Kind,
    size: u64,
    stored_size: u64,
    packed: bool,
    used_by: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

impl GameListing {
    /// Plays each presentation to time it, and with `groups` each visual group too.
    pub(crate) fn of_presentations(game: &Game, language: Locale, groups: bool) -> Self {
        let view = |mut settings: Settings| {
            settings.set_locale(language);
            Viewing::of(game, &settings, |_| ())
        };
        let group_row = |group: &VisualGroup| GroupRow::new(group, view(group.settings()));
        let programs = catalogue::programs(game);
        let rows = parallel::map(&presentations(game, &programs), |presentation| {
            let Presentation { program, subject, scenes, music, .. } = presentation.clone();
            let groups = presentation.groups.iter().filter(|_| groups).map(group_row).collect();
            let timing = LengthCells::new(&view(Settings::new(&program)));
            PresentationRow { program, subject, scenes, timing, music, groups }
        });
        Self { presentations: Some(rows), ..Self::empty(game) }
    }

    /// Plays each story to time it.
    pub(crate) fn of_stories(game: &Game, language: Locale) -> Self {
        let rows = parallel::map(&stories(game), |story| {
            let Story { name, title, kind, missions, mut settings } = story.clone();
            settings.set_locale(language);
            let timing = LengthCells::new(&Viewing::of(game, &settings, |_| ()));
            StoryRow { name, title, kind, timing, missions }
        });
        Self { stories: Some(rows), ..Self::empty(game) }
    }

    pub(crate) fn of_resources(game: &Game) -> Self {
        let rows = Catalogue::of(game).resources.into_iter().map(ResourceRow::new);
        Self { resources: Some(rows.collect()), ..Self::empty(game) }
    }

    fn empty(game: &Game) -> Self {
        let edition = game.edition().map(|edition| edition.name);
        let languages = Locale::all_of(game).iter().map(Locale::to_string).collect();
        Self { edition, languages, presentations: None, resources: None, stories: None }
    }

    /// Why some rows say `error` or `damaged`.
    pub(crate) fn errors(&self) -> impl Iterator<Item = &String> {
        let presentations = self.presentations.iter().flatten().map(|row| &row.timing.error);
        let stories = self.stories.iter().flatten().map(|row| &row.timing.error);
        presentations
            .chain(stories)
            .chain(self.resources.iter().flatten().map(|row| &row.error))
            .flatten()
    }
}

impl LengthCells {
    fn new(viewing: &Result<Viewing>) -> Self {
        let length = viewing.as_ref().ok().map(|viewing| viewing.length);
        Self {
            length: length.map_or("error".into(), |length| length.to_string()),
            retraces: length.and_then(Length::retraces),
            seconds: length.and_then(Length::seconds),
            error: viewing.as_ref().err().map(|error| error.message().into()),
        }
    }
}

impl GroupRow {
    fn new(group: &VisualGroup, viewing: Result<Viewing>) -> Self {
        let VisualGroup { start, function, offset, scenes, music, .. } = group.clone();
        let timing = LengthCells::new(&viewing);
        let captions = viewing.map(|viewing| viewing.captions).unwrap_or_default();
        Self { node: start.to_string(), function, offset, scenes, timing, music, captions }
    }

    fn cells(&self) -> Vec<String> {
        let Self { node, function, offset, scenes, timing, music, captions } = self;
        let (music, text) = (shortened(music.to_string()), shortened(captions.join(" / ")));
        let offset = format!("{offset:#x}");
        cells([node, function, &offset, scenes, &timing.length, &music, &text])
    }
}

impl PresentationRow {
    fn cells(&self) -> Vec<String> {
        let Self { program, subject, scenes, timing, music, .. } = self;
        cells([
            program,
            scenes,
            &timing.length,
            &shortened(music.to_string()),
            &subject.unwrap_or_default(),
        ])
    }
}

impl StoryRow {
    fn cells(&self) -> Vec<String> {
        let Self { name, title, timing, missions, .. } = self;
        let missions = if missions.is_empty() { "a fate".into() } else { in_ranges(missions) };
        cells([name, &timing.length, &missions, title])
    }
}

impl ResourceRow {
    fn new(resource: Resource) -> Self {
        let (kind, label) = (resource.meant_kind(), resource.label());
        let Resource { id, name, size, stored_size, packed, uses, fault, .. } = resource;
        let used_by = uses.iter().map(ToString::to_string).collect();
        let error = fault.map(|fault| format!("{label}: {}", fault.message()));
        Self {
            id: id.map(|id| id.to_string()),
            name,
            kind,
            size,
            stored_size,
            packed,
            used_by,
            error,
        }
    }

    fn cells(&self) -> Vec<String> {
        let Self { id, name, kind, size, stored_size, error, .. } = self;
        let kind = if error.is_some() { "damaged" } else { kind.name() };
        let (id, name) = (id.as_deref().unwrap_or("loose"), name.as_deref().unwrap_or_default());
        cells([&id, &kind, size, stored_size, &name])
    }
}

impl Display for GameListing {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(edition) = self.edition {
            writeln!(f, "Edition: {edition}\n")?;
        }
        if self.languages.len() > Language::ALL.len() {
            writeln!(f, "Languages: {}\n", self.languages.join(", "))?;
        }
        if let Some(rows) = &self.presentations {
            let heads = ["PROGRAM", ">SCENES", ">LENGTH", "MUSIC", "SUBJECT"];
            table(f, &heads, rows.iter().map(PresentationRow::cells))?;
            if rows.iter().any(|row| !row.groups.is_empty()) {
                writeln!(f)?;
                let heads =
                    ["GROUP", "FUNCTION", ">OFFSET", ">SCENES", ">LENGTH", "MUSIC", "CAPTIONS"];
                table(f, &heads, rows.iter().flat_map(|row| &row.groups).map(GroupRow::cells))?;
            }
        }
        match self.stories.as_deref() {
            Some([]) => writeln!(f, "There are no stories: no function flies a campaign.")?,
            Some(rows) => {
                let heads = ["STORY", ">LENGTH", "MISSIONS", "TITLE"];
                table(f, &heads, rows.iter().map(StoryRow::cells))?;
            }
            None => {}
        }
        if let Some(rows) = &self.resources {
            table(
                f,
                &["ID", "KIND", ">SIZE", ">STORED", "NAME"],
                rows.iter().map(ResourceRow::cells),
            )?;
        }
        Ok(())
    }
}

fn shortened(mut text: String) -> String {
    if let Some((cut, _)) = text.char_indices().nth(WIDEST_CELL) {
        text.replace_range(cut.., "…");
    }
    text
}

fn cells<const N: usize>(values: [&dyn Display; N]) -> Vec<String> {
    values.map(ToString::to_string).into()
}
