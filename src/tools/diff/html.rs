//! Differences as one self-contained page, side by side.

use std::collections::HashMap;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use html_escape::encode_text;

use super::changes::Change;
use super::terminal::merge;
use super::{Diff, Row, Section, Side, Verdict, numbers};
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

impl Diff<'_> {
    pub(crate) fn to_html(&self) -> String {
        let [old, new] = self.sides.map(|side| escape(&short_title(side)));
        let mut gallery = Gallery::default();
        let notes: String =
            self.notes.iter().map(|note| format!("<li>{}</li>", escape(note))).collect();
        let sections: String =
            self.sections.iter().map(|it| self.section(it, &mut gallery)).collect();
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width\">\n<title>{old} and {new}</title>\n\
             <style>\n{STYLE}{}</style>\n<header><h1>{old}</h1><h1>{new}</h1></header>\n\
             <p>{}</p>\n<ul>{notes}</ul>\n{sections}</html>\n",
            gallery.rules,
            self.summary(),
        )
    }

    fn section(&self, section: &Section, gallery: &mut Gallery) -> String {
        let (open, remark) = if self.differs(section) { (" open", "") } else { ("", " (same)") };
        let rows: String = section.rows.iter().map(|row| self.row(row, gallery)).collect();
        let heading = escape(&self.heading(section));
        format!(
            "<details{open}><summary>{heading}{remark}</summary>\n<table>\n{rows}</table></details>\n"
        )
    }

    fn row(&self, row: &Row, gallery: &mut Gallery) -> String {
        let verdict = row.verdict();
        let texts = self.texts(row);
        // Labels are renumbered by an insertion, which is no difference.
        let merged = if verdict == Verdict::Changed { merge(&texts) } else { Vec::new() };
        let [old, new] = [0, 1].map(|side| {
            let Some(place) = row.places[side] else {
                return "<th></th><td class=\"gap\"></td>".into();
            };
            let label =
                self.sides[side].listing.label(place).map(|label| format!("<b>{label}:</b>\n"));
            let text = match verdict {
                Verdict::Changed => marked(&merged, side),
                _ => escape(&texts[side].join("\n")),
            };
            let picture =
                (verdict != Verdict::Same).then(|| self.picture(side, place, row, gallery));
            format!(
                "<th>{}</th><td><pre>{}{text}</pre>{}</td>",
                numbers(place),
                label.unwrap_or_default(),
                picture.flatten().unwrap_or_default()
            )
        });
        let note = match verdict {
            Verdict::Same => String::new(),
            Verdict::Changed => escape(&row.aspects()),
            _ => verdict.word().into(),
        };
        format!("<tr class=\"{}\">{old}{new}<td class=\"note\">{note}</td></tr>\n", verdict.word())
    }

    /// A scene's picture: of an animation, the first frame that changed, or else the middle one.
    fn picture(
        &self,
        side: usize,
        place: Place,
        row: &Row,
        gallery: &mut Gallery,
    ) -> Option<String> {
        let side = self.sides[side];
        let Op::Scene(scene) = side.op(place) else { return None };
        let checksums = side.checksums(&scene.backdrop);
        let changed = row.changes.iter().find_map(|change| match change {
            Change::Pixels(frame) => Some(*frame),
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
        Some(format!(
            "<div class=\"picture p{class}\" role=\"img\" aria-label=\"the scene's picture\"></div>"
        ))
    }
}

/// A page gets passed on, so it does not tell in which folders the game lies.
fn short_title(side: &Side) -> String {
    let label = side.game.source().label();
    let name = Path::new(label).iter().next_back().unwrap_or_default();
    side.title.replacen(label, &name.to_string_lossy(), 1)
}

/// One side's lines, with those marked that the other lacks.
fn marked(merged: &[(Verdict, String)], side: usize) -> String {
    let lines = merged.iter().filter_map(|(verdict, text)| match (verdict, side) {
        (Verdict::Same, _) => Some(escape(text)),
        (Verdict::Removed, 0) => Some(format!("<del>{}</del>", escape(text))),
        (Verdict::Added, 1) => Some(format!("<ins>{}</ins>", escape(text))),
        _ => None,
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn escape(text: &str) -> String {
    encode_text(&printable(text)).into()
}
