//! Mistakes in source text, and how they are shown.

use std::fmt::Display;

use crate::Error;

/// More mistakes in a file than this are mostly echoes of the first few.
const MOST_SHOWN: usize = 20;
/// Of a longer line, only this many characters on either side of the caret's start are shown.
const CONTEXT: usize = 100;

/// Of more names than this, the rest are never suggested.
const MOST_CANDIDATES: usize = 500;

/// A stretch of one line, in characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TextSpan {
    /// From 0.
    pub(crate) line: usize,
    /// From 0.
    pub(crate) column: usize,
    pub(crate) width: usize,
}

impl TextSpan {
    /// The place of the first character of `text` that is `wanted`.
    pub(crate) fn of_character(text: &str, wanted: char) -> Self {
        let found = text.lines().enumerate().find_map(|(line, content)| {
            Some(Self { line, column: content.chars().position(|c| c == wanted)?, width: 1 })
        });
        found.unwrap_or_default()
    }

    /// All of a line of `text` but its indentation.
    pub(crate) fn of_line(text: &str, line: usize) -> Self {
        let content = text.lines().nth(line).unwrap_or_default();
        let column = content.chars().take_while(|c| c.is_whitespace()).count();
        Self { line, column, width: content.trim().chars().count() }
    }
}

/// Something wrong at one place in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mistake {
    pub(crate) span: TextSpan,
    message: String,
    hint: Option<String>,
}

impl Mistake {
    pub(crate) fn new(span: TextSpan, message: impl Display) -> Self {
        Self { span, message: message.to_string(), hint: None }
    }

    pub(crate) fn not_in_cp437(span: TextSpan, character: char) -> Self {
        let code = u32::from(character);
        Self::new(span, format_args!("code page 437 (CP437) lacks `{character}` (U+{code:04X})"))
            .with_hint("the game can store only ASCII and DOS's accented letters and symbols")
    }

    pub(crate) fn with_hint(self, hint: impl Display) -> Self {
        Self { hint: Some(hint.to_string()), ..self }
    }

    /// Puts a likely spelling in place of the hint, if there is one.
    pub(crate) fn suggesting(self, spelling: Option<&str>) -> Self {
        match spelling {
            Some(spelling) => self.with_hint(format_args!("did you mean `{spelling}`?")),
            None => self,
        }
    }

    /// Shows the first few mistakes of a file.
    pub(crate) fn show_all(mistakes: &[Self], file: impl Display, text: &str) -> Vec<String> {
        let shown = mistakes.iter().take(MOST_SHOWN).map(|mistake| mistake.show(&file, text));
        shown
            .chain(
                (mistakes.len() > MOST_SHOWN).then(|| {
                    format!("{file}: there are more; only the first {MOST_SHOWN} are shown")
                }),
            )
            .collect()
    }

    /// The message with its place, its line of `text` and a caret.
    pub(crate) fn show(&self, file: impl Display, text: &str) -> String {
        let TextSpan { line, column, width } = self.span;
        let content = text.lines().nth(line).unwrap_or_default();
        let hidden = column.saturating_sub(CONTEXT);
        let excerpt: String = content.chars().skip(hidden).take(2 * CONTEXT).collect();
        // Tabs stay tabs, so that the caret lines up however wide the terminal draws them.
        let before = excerpt.chars().take(column - hidden);
        let indent: String = before.map(|c| if c == '\t' { c } else { ' ' }).collect();
        let (number, carets) = ((line + 1).to_string(), "^".repeat(width.clamp(1, CONTEXT)));
        let (message, margin) = (&self.message, " ".repeat(number.len()));
        let hint = self.hint.as_ref().map(|hint| format!("\nhint: {hint}")).unwrap_or_default();
        format!(
            "{file}:{number}:{}: {message}\n  {number} | {excerpt}\n  {margin} | {indent}{carets}{hint}",
            column + 1
        )
    }
}

/// One error that lists several mistakes.
pub(crate) fn join_mistakes(shown: Vec<String>) -> Error {
    Error::script(shown.join("\n\nerror: "))
}

/// The candidate that `word` is most likely a slip for.
pub(crate) fn closest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let near = candidates
        .into_iter()
        .take(MOST_CANDIDATES)
        .filter(|candidate| word.len() <= 24 && candidate.len().abs_diff(word.len()) <= 2);
    let rated = near.map(|candidate| (strsim::jaro(word, candidate), candidate));
    rated.filter(|rated| rated.0 >= 0.8).max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}
