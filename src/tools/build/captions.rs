//! Warns of captions that the original could not hold, that do not fit the screen, or that
//! would not show as they are written.

use std::collections::BTreeMap;

use super::files::LANGUAGES;
use super::lettering;
use super::resources::{Resources, ScriptFile};
use crate::Game;
use crate::formats::font::{Shape, Style};
use crate::formats::graph::{Caption, Op, Scene};
use crate::formats::png::by_brightness;
use crate::formats::script::{Mistake, Origin, Span};
use crate::formats::{HEIGHT, WIDTH, cp437};

/// Whether each variable is a text, by its name in lower case.
pub(super) type Variables = BTreeMap<String, bool>;

impl Game {
    /// A caption's lines as they are written, with its briefing filled in.
    pub(crate) fn caption_lines(
        &self,
        caption: &Caption,
        language: &str,
        warn: impl FnMut(crate::Error),
    ) -> Vec<Vec<u8>> {
        let text = self.caption_text(&caption.text, language, warn);
        let text = text.unwrap_or_else(|_| caption.text.clone());
        Caption::lines(&text).map(|line| cp437::until_nul(line).to_vec()).collect()
    }
}

/// `game` is the one that was built from the script.
pub(super) fn check(
    file: &ScriptFile,
    resources: &Resources,
    game: &Game,
    variables: &Variables,
) -> Vec<String> {
    let statements = file.script.graph.statements().zip(&file.script.origins);
    let mistakes = statements.flat_map(|((_, statement), origin)| match &statement.op {
        Op::Scene(Scene { caption: Some(caption), backdrop, .. }) => {
            let picture = backdrop.resource().map(|name| name.to_ascii_lowercase());
            let colours = picture.and_then(|name| resources.colours.get(&name));
            let mut found = mistakes(caption, origin, game, variables);
            found.extend(colours.and_then(|colours| past_palette(caption, origin, colours)));
            found
        }
        _ => Vec::new(),
    });
    file.show_all(&Vec::from_iter(mistakes))
}

fn past_palette(caption: &Caption, origin: &Origin, colours: &[[u8; 3]]) -> Option<Mistake> {
    let (colour, last) = (usize::from(caption.colour), colours.len().checked_sub(1)?);
    let brightest = (0..=last).max_by_key(|&index| by_brightness(colours[index]))?;
    (colour > last).then(|| {
        let message =
            format!("colour {colour} is past the picture's palette, so this caption is black");
        Mistake::new(origin.caption, message).with_hint(format_args!(
            "use one of its colours 0 to {last}, of which {brightest} is the brightest, or save it \
             as an indexed PNG that has a colour {colour}"
        ))
    })
}

/// Something wrong with one of a caption's lines.
pub(super) struct Fault {
    /// From 0.
    pub(super) line: usize,
    /// What the line does, as in "runs off the screen".
    pub(super) predicate: String,
    pub(super) hint: Option<String>,
}

impl Fault {
    fn at(self, span: Span, subject: &str) -> Mistake {
        let mistake = Mistake::new(span, format_args!("{subject} {}", self.predicate));
        self.hint.into_iter().fold(mistake, Mistake::with_hint)
    }
}

fn mistakes(
    caption: &Caption,
    origin: &Origin,
    game: &Game,
    variables: &Variables,
) -> Vec<Mistake> {
    let Some(font) = game.typeface().styles.get(usize::from(caption.style)) else {
        return vec![Mistake::new(origin.caption, "the font styles are 0 to 9")];
    };
    let faults = |language| {
        let lines = game.caption_lines(caption, language, |_| ());
        let mut found = faults(&lines, caption, font, variables);
        found.extend(lettering::faults(&lines, caption.style.into(), game.typeface()));
        found
    };
    let span = |line: usize| origin.text.get(line).copied().unwrap_or(origin.caption);
    let Some(file) = Caption::external_file(&caption.text) else {
        let faults = faults(LANGUAGES[0]).into_iter();
        return faults
            .map(|fault| (span(fault.line), fault))
            .map(|(span, fault)| fault.at(span, "this line"))
            .collect();
    };
    let has_file =
        |language: &&str| game.read(&format!("{language}\\{file}")).is_ok_and(|it| it.is_some());
    let in_language = |language| {
        let place = format!("{language}/{file}");
        faults(language).into_iter().map(move |fault| {
            let subject = format!("line {} of {place}", fault.line + 1);
            fault.at(span(0), &subject)
        })
    };
    LANGUAGES.into_iter().filter(has_file).flat_map(in_language).collect()
}

/// The first line, from 0, with each kind of fault.
fn faults(lines: &[Vec<u8>], caption: &Caption, font: &Style, variables: &Variables) -> Vec<Fault> {
    let mut unknown = None;
    let shown = lines.iter().enumerate().map(|(number, line)| {
        with_starting_values(line, variables, |name| {
            unknown.get_or_insert_with(|| (number, format!("shows the unknown variable `{name}`")));
        })
    });
    let shown: Vec<_> = shown.collect();
    let (rows, columns) = (Caption::ORIGINAL_LINES, Caption::ORIGINAL_COLUMNS);
    let too_many =
        (shown.len() > rows).then(|| (rows, format!("is past the original's {rows} lines")));
    let too_long = shown.iter().position(|line| line.len() > columns).map(|line| {
        (line, format!("has {} characters, more than the original's {columns}", shown[line].len()))
    });
    let off_screen = shown.iter().enumerate().find_map(|(number, line)| {
        Some((
            number,
            format!("runs off the screen at the {}", edge_crossed(line, number, caption, font)?),
        ))
    });
    let found = [too_many, too_long, off_screen, unknown].into_iter().flatten();
    found.map(|(line, predicate)| Fault { line, predicate, hint: None }).collect()
}

/// A line as it shows before any variable is set.
fn with_starting_values(
    line: &[u8],
    variables: &Variables,
    mut unknown: impl FnMut(&str),
) -> Vec<u8> {
    let words = line.split(|&byte| byte == b' ').map(|word| {
        let Some((before, written)) = Caption::variable_in(word) else { return word.to_vec() };
        let name = cp437::decode(written).to_ascii_lowercase();
        let is_text = variables.get(&name).copied().unwrap_or_else(|| {
            unknown(&name);
            true
        });
        [before, if is_text { written } else { b"0" }].concat()
    });
    words.collect::<Vec<_>>().join(&b' ').to_ascii_uppercase()
}

/// An edge of the screen beyond which a line has some pixel.
fn edge_crossed(
    line: &[u8],
    number: usize,
    caption: &Caption,
    font: &Style,
) -> Option<&'static str> {
    let left = caption.left_edge(font.measure(line));
    let top = i64::from(caption.y) + number as i64 * i64::from(font.line_height);
    font.place(line).find_map(|(offset, letter)| {
        let Shape::Drawn(glyph) = &letter.shape else { return None };
        glyph.pixels().find_map(|(x, y)| match (left + offset + x, top + y) {
            (..0, _) => Some("left"),
            (_, ..0) => Some("top"),
            (x, _) if x >= WIDTH as i64 => Some("right"),
            (_, y) => (y >= HEIGHT as i64).then_some("bottom"),
        })
    })
}
