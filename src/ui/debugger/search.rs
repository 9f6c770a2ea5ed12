//! Finding text in every graph, caption and briefing.

use std::sync::Arc;

use egui::{Key, Label, Modifiers, TextEdit, Ui, WidgetInfo, WidgetType};

use crate::Game;
use crate::engine::machine::{Locale, Node};
use crate::error::printable;
use crate::formats::cp437;
use crate::formats::graph::{Op, Scene};
use crate::formats::script::Listing;
use crate::game::briefing_of;
use crate::tools::catalogue;
use crate::ui::task::Task;

/// A statement as script text, or its briefing in one language, on one line.
pub(super) struct SearchPassage {
    node: Node,
    /// Empty for script text.
    language: String,
    lower_case: String,
}

#[derive(Default)]
pub(super) struct SearchField {
    typed: String,
    /// What `typed` comes to, as passages are kept.
    wanted: String,
    /// Started by the first key, since it unpacks the whole archive.
    pub(super) reading: Task<Vec<SearchPassage>>,
    passages: Option<Vec<SearchPassage>>,
    /// The first passage that matches, of each statement that has one.
    hits: Vec<usize>,
    current: usize,
}

impl SearchField {
    /// Gives a statement to show. The first is the nearest in `program`.
    pub(super) fn ui(&mut self, ui: &mut Ui, game: &Game, program: &str) -> Option<Node> {
        let field =
            TextEdit::singleline(&mut self.typed).hint_text("Search all graphs and briefings");
        let response = ui.add(field.desired_width(f32::INFINITY).return_key(None));
        response.widget_info(|| WidgetInfo::labeled(WidgetType::TextEdit, true, "Search"));
        if response.changed() && !self.reading.is_running() && self.passages.is_none() {
            let game = game.clone();
            self.reading = Task::start(move || Ok(passages(&game)));
        }
        let read = self.reading.poll(ui.ctx()).map(Result::unwrap_or_default);
        let is_new = response.changed() || read.is_some();
        self.passages = read.or(self.passages.take());
        let passages = self.passages.as_deref().unwrap_or_default();
        let pressed =
            |keys| response.has_focus() && ui.input_mut(|it| it.consume_key(keys, Key::Enter));
        if is_new {
            self.wanted = normal(&self.typed);
            let matches = |&it: &usize| {
                !self.wanted.is_empty() && passages[it].lower_case.contains(&self.wanted)
            };
            self.hits = (0..passages.len()).filter(matches).collect();
            self.hits.dedup_by_key(|&mut hit| &passages[hit].node);
            let is_here = |&hit: &usize| *passages[hit].node.program == *program;
            self.current = self.hits.iter().position(is_here).unwrap_or_default();
        } else if pressed(Modifiers::SHIFT) {
            self.current = self.current.checked_sub(1).or(self.hits.len().checked_sub(1))?;
        } else if pressed(Modifiers::NONE) {
            self.current = (self.current + 1).checked_rem(self.hits.len())?;
        } else {
            return None;
        }
        Some(passages[*self.hits.get(self.current)?].node.clone())
    }

    /// Says what was found, if anything is being looked for.
    pub(super) fn status(&self, ui: &mut Ui) {
        if self.wanted.is_empty() {
            return;
        }
        let hit = self.hits.get(self.current).zip(self.passages.as_ref());
        match hit.map(|(&hit, passages)| &passages[hit]) {
            _ if self.reading.is_running() => ui.weak("Reading every graph…"),
            None => ui.colored_label(
                ui.visuals().error_fg_color,
                "Not in any graph, caption or briefing",
            ),
            Some(SearchPassage { node, language, lower_case }) => {
                let mut text = format!("{} of {}: {node}", self.current + 1, self.hits.len());
                if !language.is_empty() {
                    let found = &lower_case[lower_case.find(&self.wanted).unwrap_or_default()..];
                    text += &format!(", {language} briefing: {}", printable(found));
                }
                ui.add(Label::new(text).truncate())
            }
        };
    }

    pub(super) fn is_in(&self, text: &str) -> bool {
        !self.wanted.is_empty() && normal(text).contains(&self.wanted)
    }
}

/// In lower case with single spaces, so that a phrase is found across the end of a line.
fn normal(text: &str) -> String {
    text.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn passages(game: &Game) -> Vec<SearchPassage> {
    let (mut passages, locales) = (Vec::new(), Locale::all_of(game));
    for program in catalogue::programs(game) {
        let Ok(graph) = game.graph(&program) else { continue };
        let (listing, program) = (Listing::new(&graph), Arc::<str>::from(program));
        for (place, statement) in graph.statements() {
            let mut add = |language: &str, text: &str| {
                let node = Node { program: program.clone(), place };
                passages.push(SearchPassage {
                    node,
                    language: language.into(),
                    lower_case: normal(text),
                });
            };
            if place.statement == 0 {
                add("", &format!("function {}", listing.function_name(place.function)));
            }
            listing.label(place).inspect(|label| add("", &format!("{label}:")));
            add("", &listing.statement(place));
            if let Op::Scene(Scene { caption: Some(caption), .. }) = &statement.op {
                let text = |language| {
                    cp437::decode(&game.caption_lines(caption, language, drop).join(&b' '))
                };
                match briefing_of(&statement.op) {
                    Some(_) => locales.iter().for_each(|it| add(it.name(), &text(it.name()))),
                    None => add("", &text("english")),
                }
            }
        }
    }
    passages
}
