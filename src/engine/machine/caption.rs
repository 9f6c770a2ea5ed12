//! From a caption's text to lines on the screen.

use super::ink::Ink;
use super::{Locale, Variables, Warnings};
use crate::formats::font::{Glyph, Shape, Style};
use crate::formats::graph::{Alignment, Caption};
use crate::formats::text::plain_text;
use crate::formats::{HEIGHT, Pixels, WIDTH, cp437};
use crate::{ErrorKind, Game, Result};

/// No glyph reaches further than this from its line's corner.
const REACH: i64 = 256;

/// A caption as it stood when its scene started.
#[derive(Debug)]
pub(crate) struct CaptionLayout {
    pub(crate) lines: Vec<CaptionLine>,
    as_written: String,
    total: usize,
    style: usize,
    ink: Ink,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct CaptionLine {
    pub(crate) text: Vec<u8>,
    left: i64,
    top: i64,
    /// The first variable that it names and that is not declared.
    pub(crate) unknown: Option<String>,
}

impl CaptionLine {
    /// An edge of the screen beyond which it has some pixel.
    pub(crate) fn edge_crossed(&self, font: &Style) -> Option<&'static str> {
        glyphs(font, &self.text, self.left).find_map(|(_, left, glyph)| {
            glyph.pixels().find_map(|(x, y)| match (left + x, self.top + y) {
                (..0, _) => Some("left"),
                (_, ..0) => Some("top"),
                (x, _) if x >= WIDTH as i64 => Some("right"),
                (_, y) => (y >= HEIGHT as i64).then_some("bottom"),
            })
        })
    }
}

impl CaptionLayout {
    pub(crate) fn new(
        game: &Game,
        caption: &Caption,
        language: Locale,
        variables: &Variables,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let text = game.caption_text(&caption.text, language.name(), |it| warnings.push(it))?;
        let styles = &game.typeface().styles;
        let style = Some(usize::from(caption.style)).filter(|&style| style < styles.len());
        let style = style.unwrap_or_else(|| {
            warnings.push(
                ErrorKind::Unsupported
                    .error(format!("a caption has the unknown style {}; using 0", caption.style)),
            );
            0
        });
        if let Alignment::Unknown(value) = caption.alignment {
            warnings.push(
                ErrorKind::Unsupported
                    .error(format!("a caption has the unknown alignment {value}; using left")),
            );
        }
        let font = &styles[style];
        let mut as_written = Vec::new();
        let lines = (0..).zip(Caption::lines(&text)).map(|(number, line)| {
            let mut unknown = None;
            let (text, written) = fill_in(line, variables, &mut unknown, warnings);
            as_written.push(cp437::decode(&written));
            let top = i64::from(caption.y) + number * i64::from(font.line_height);
            CaptionLine { left: caption.left_edge(font.measure(&text)), top, text, unknown }
        });
        let lines: Vec<_> = lines.collect();
        let total = lines.iter().map(|line| line.text.len()).sum();
        let as_written = plain_text(&as_written.join("\n"));
        let ink = ink_of(&lines, font, caption);
        let layout = Self { lines, as_written, total, style, ink };
        layout.report_faults(font, warnings);
        Ok(layout)
    }

    fn report_faults(&self, font: &Style, warnings: &mut Warnings) {
        if self.first_wide_line().or(self.first_extra_line()).is_some() {
            warnings.push(
                ErrorKind::Limit
                    .error("a caption is longer than the original's 20 lines of 79 characters"),
            );
        }
        let bytes = self.lines.iter().flat_map(|line| &line.text);
        for &byte in bytes.filter(|&&byte| font.letter(byte).shape == Shape::Missing) {
            let character = cp437::decode(&[byte]);
            warnings.push(
                ErrorKind::Missing
                    .error(format!("font style {} has no glyph for {character:?}", self.style)),
            );
        }
    }

    /// The first line, from 0, that has more characters than the original can hold.
    pub(crate) fn first_wide_line(&self) -> Option<usize> {
        self.lines.iter().position(|line| line.text.len() > Caption::ORIGINAL_COLUMNS)
    }

    /// The first line, from 0, past the last that the original can hold.
    pub(crate) fn first_extra_line(&self) -> Option<usize> {
        (self.lines.len() > Caption::ORIGINAL_LINES).then_some(Caption::ORIGINAL_LINES)
    }

    /// About how much memory it takes.
    pub(super) fn weight(&self) -> usize {
        2 * self.total + self.ink.weight()
    }

    /// The number of characters to reveal.
    pub(crate) fn total(&self) -> usize {
        self.total
    }

    /// The whole text, with a line feed between lines.
    pub(crate) fn text(&self) -> String {
        let lines: Vec<_> = self.lines.iter().map(|line| cp437::decode(&line.text)).collect();
        lines.join("\n")
    }

    /// The same as plain text in the case that its author wrote, for reading anywhere but on the screen.
    pub(crate) fn as_written(&self) -> &str {
        &self.as_written
    }

    /// Draws the first `visible` characters.
    pub(crate) fn draw(&self, visible: usize, pixels: &mut Pixels) {
        self.ink.draw(visible, pixels);
    }
}

/// Line by line, the shadow and then the letters.
fn ink_of(lines: &[CaptionLine], font: &Style, caption: &Caption) -> Ink {
    let passes = &[(1, 0), (0, caption.colour)][usize::from(!caption.shadow)..];
    let (mut ink, mut first) = (Ink::default(), 0);
    for CaptionLine { text, left, top, .. } in lines {
        let is_near = (-REACH..HEIGHT as i64 + REACH).contains(top);
        for &(shift, colour) in passes.iter().filter(|_| is_near) {
            for (position, left, glyph) in glyphs(font, text, left + shift) {
                if (-REACH..WIDTH as i64).contains(&left) {
                    ink.add(first + position, glyph, (left, top + shift), colour);
                }
            }
        }
        first += text.len();
    }
    ink
}

/// The glyphs of a line that starts at `left`, each with its position in the line and its own left edge.
fn glyphs<'a>(
    font: &'a Style,
    text: &'a [u8],
    left: i64,
) -> impl Iterator<Item = (usize, i64, &'a Glyph)> {
    font.place(text).enumerate().filter_map(move |(position, (offset, letter))| {
        match &letter.shape {
            Shape::Drawn(glyph) => Some((position, left + offset, glyph)),
            _ => None,
        }
    })
}

/// A line with each `%name` replaced by its value: in capitals, and as it was written.
fn fill_in(
    line: &[u8],
    variables: &Variables,
    unknown: &mut Option<String>,
    warnings: &mut Warnings,
) -> (Vec<u8>, Vec<u8>) {
    let words = cp437::until_nul(line).split(|&byte| byte == b' ').map(|word| {
        let Some((before, name)) = Caption::variable_in(word) else {
            return (word.to_ascii_uppercase(), word.to_vec());
        };
        let name = cp437::decode(&name.to_ascii_uppercase());
        let value = cp437::encode_lossy(&variables.show(&name, warnings).unwrap_or_else(|| {
            unknown.get_or_insert(name.to_ascii_lowercase());
            name
        }));
        ([&before.to_ascii_uppercase()[..], &value].concat(), [before, &value].concat())
    });
    let (capitals, written): (Vec<_>, Vec<_>) = words.unzip();
    (capitals.join(&b' '), written.join(&b' '))
}
