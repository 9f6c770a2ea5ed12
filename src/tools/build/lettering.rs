//! Finds the characters that a font style would draw as others, or not at all.

use std::collections::BTreeSet;

use crate::formats::font::{Shape, Style};
use crate::formats::graph::Caption;
use crate::formats::script::{Mistake, TextSpan};
use crate::formats::{Typeface, cp437};

/// Something wrong with one of a caption's lines.
pub(super) struct LineFault {
    /// From 0.
    pub(super) line: usize,
    /// What the line does, as in "runs off the screen".
    pub(super) predicate: String,
    pub(super) hint: Option<String>,
}

impl LineFault {
    pub(super) fn at(self, span: TextSpan, subject: &str) -> Mistake {
        let mistake = Mistake::new(span, format_args!("{subject} {}", self.predicate));
        self.hint.into_iter().fold(mistake, Mistake::with_hint)
    }
}

/// A fault for each line that has such a character which no line before it has.
pub(super) fn faults(lines: &[Vec<u8>], style: usize, typeface: &Typeface) -> Vec<LineFault> {
    let mut seen = BTreeSet::new();
    let fault = |(line, text): (usize, &Vec<u8>)| {
        let fresh = literal(text).filter(|&byte| seen.insert(byte));
        let wrong = fresh.filter_map(|byte| Some((byte, misdrawn(&typeface.styles[style], byte)?)));
        let (bytes, results): (Vec<_>, Vec<_>) = wrong.unzip();
        (!bytes.is_empty()).then(|| LineFault {
            line,
            predicate: format!("is wrong in style {style}, which draws {}", results.join(", ")),
            hint: Some(way_out(&bytes, typeface)),
        })
    };
    lines.iter().enumerate().filter_map(fault).collect()
}

/// The characters of a line that are drawn whatever its variables hold.
fn literal(line: &[u8]) -> impl Iterator<Item = u8> {
    let words = line.split(|&byte| byte == b' ');
    words
        .flat_map(|word| Caption::variable_in(word).map_or(word, |(before, _)| before))
        .map(u8::to_ascii_uppercase)
}

/// What a style makes of a byte, unless that is the character itself.
fn misdrawn(font: &Style, byte: u8) -> Option<String> {
    let character = |byte| cp437::decode(&[byte]).chars().next().unwrap_or(' ');
    // The original's fonts go by the low six bits, which tell apart only the space to `_`.
    let twin = if byte & 32 == 0 { byte & 63 | 64 } else { byte & 63 };
    let own = character(byte);
    match &font.letter(byte).shape {
        Shape::EndOfLine => Some(format!("nothing from {own:?} on")),
        shape @ Shape::Drawn(glyph) if glyph.pixels().next().is_some() => (twin != byte
            && *shape == font.letter(twin).shape)
            .then(|| format!("{own:?} as {:?}", character(twin))),
        _ => (!own.is_whitespace() && !own.is_control()).then(|| format!("nothing for {own:?}")),
    }
}

fn way_out(bytes: &[u8], typeface: &Typeface) -> String {
    let has_all = |font: &Style| bytes.iter().all(|&byte| misdrawn(font, byte).is_none());
    let styles = typeface.styles.iter().enumerate().filter(|(_, font)| has_all(font));
    match Vec::from_iter(styles.map(|(number, _)| number.to_string())).join(" or ") {
        styles if styles.is_empty() => "write the line without them".into(),
        styles => format!("use style {styles}, or write the line without them"),
    }
}
