//! Differences as one self-contained page, side by side.

use std::collections::HashMap;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::changes::StatementChange;
use super::terminal::merge;
use super::{Diff, StatementPair, Verdict, numbers};
use crate::Game;
use crate::error::printable;
use crate::formats::graph::{Op, Place};
use crate::formats::{HEIGHT, WIDTH, png};

const STYLE: &str = include_str!("page.css");

/// The class of each picture, by its checksum, and the style rules that hold each picture once.
#[derive(Default)]
struct Gallery {
    classes: HashMap<u32, usize>,
    rules: String,
}

/// `notes` are the differences outside any graph. Each graph of several has its name.
pub(super) fn page(
    [old, new]: [String; 2],
    summary: &str,
    notes: &[&str],
    diffs: &[(Option<&str>, &Diff)],
) -> String {
    let mut gallery = Gallery::default();
    let graphs = html! {
        @for (name, diff) in diffs {
            @if let Some(name) = name { h2 { (name) } p { (diff.summary()) } }
            (diff.functions(&mut gallery))
        }
    };
    let page = html! {
        (DOCTYPE) html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width";
            title { (old) " and " (new) }
            style { (PreEscaped(STYLE.replace('\r', ""))) (PreEscaped(gallery.rules)) }
            header { h1 { (old) } h1 { (new) } }
            p { (summary) }
            @if !notes.is_empty() { ul { @for note in notes { li { (note) } } } }
            (graphs)
        }
    };
    printable(&page.0)
}

impl Diff<'_> {
    fn functions(&self, gallery: &mut Gallery) -> Markup {
        html! {
            ul { @for note in &self.notes { li { (note) } } }
            @for section in &self.sections {
                @let differs = self.differs(section);
                details open[differs] {
                    summary { (self.heading(section)) @if !differs { " (same)" } }
                    table { @for row in &section.rows { (self.row(row, gallery)) } }
                }
            }
        }
    }

    fn row(&self, row: &StatementPair, gallery: &mut Gallery) -> Markup {
        let (verdict, texts) = (row.verdict(), self.texts(row));
        // Labels are renumbered by an insertion, which is no difference.
        let merged = (verdict == Verdict::Changed).then(|| merge(&texts));
        html! { tr.(verdict.word()) {
            @for (side, place) in row.places.into_iter().enumerate() {
                @if let Some(place) = place {
                    th { (numbers(place)) }
                    td {
                        pre {
                            @if let Some(label) = self.sides[side].listing.label(place) { b { (label) ":" } "\n" }
                            @if let Some(lines) = &merged { (marked(lines, side)) } @else { (texts[side].join("\n")) }
                        }
                        @if verdict != Verdict::Same { (self.picture(side, place, row, gallery).unwrap_or_default()) }
                    }
                } @else { th {} td.gap {} }
            }
            td.note { @if merged.is_some() { (row.aspects()) } @else if verdict != Verdict::Same { (verdict.word()) } }
        } }
    }

    /// A scene's picture: of an animation, the first frame that changed, or else the middle one.
    fn picture(
        &self,
        side: usize,
        place: Place,
        row: &StatementPair,
        gallery: &mut Gallery,
    ) -> Option<Markup> {
        let side = self.sides[side];
        let Op::Scene(scene) = side.op(place) else { return None };
        let checksums = side.checksums(&scene.backdrop);
        let changed = row.changes.iter().find_map(|change| match change {
            StatementChange::Pixels(frame) => Some(*frame),
            _ => None,
        });
        let wanted = changed.unwrap_or(checksums.len() / 2).min(checksums.len().checked_sub(1)?);
        let next = gallery.classes.len();
        let class = *gallery.classes.entry(checksums[wanted]).or_insert(next);
        if class == next {
            let mut frames = 0..;
            side.for_each_frame(&scene.backdrop, |palette, pixels| {
                if frames.next() == Some(wanted)
                    && let Ok(file) = png::write(WIDTH, HEIGHT, pixels, &palette.rgb8(), None)
                {
                    let data = STANDARD.encode(file);
                    gallery.rules += &format!(
                        ".p{class} {{ background-image: url(data:image/png;base64,{data}) }}\n"
                    );
                }
            });
        }
        Some(
            html! { div class={ "picture p" (class) } role="img" aria-label="the scene's picture" {} },
        )
    }
}

/// A page gets passed on, so it does not tell in which folders the game lies.
pub(super) fn short_title(game: &Game, title: &str) -> String {
    let label = game.source().label();
    let name = Path::new(label).iter().next_back().unwrap_or_default();
    title.replacen(label, &name.to_string_lossy(), 1)
}

/// One side's lines, with those marked that the other lacks.
fn marked(merged: &[(Verdict, String)], side: usize) -> Markup {
    let lacking = [Verdict::Added, Verdict::Removed][side];
    html! {
        @for (verdict, text) in merged.iter().filter(|line| line.0 != lacking) {
            @match verdict { Verdict::Removed => del { (text) }, Verdict::Added => ins { (text) }, _ => (text) }
            "\n"
        }
    }
}
