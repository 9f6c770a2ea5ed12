//! gettext's PO files, as far as texts without plural forms need them.

use std::collections::HashSet;
use std::fmt::{self, Display, Write};

use super::script::{Mistake, TextSpan};

/// The letters that follow a backslash, and what they stand for.
const ESCAPES: [(char, char); 9] = [
    ('n', '\n'),
    ('t', '\t'),
    ('"', '"'),
    ('\\', '\\'),
    ('r', '\r'),
    ('a', '\x07'),
    ('b', '\x08'),
    ('v', '\x0b'),
    ('f', '\x0c'),
];

/// A text and its translation. The header is the one with no text. It prints as in a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct PoEntry {
    /// For the translator. These and the places are written, but not read.
    pub(crate) comments: Vec<String>,
    pub(crate) places: Vec<String>,
    pub(crate) context: Option<String>,
    pub(crate) text: String,
    pub(crate) translation: String,
    /// Whether the translation is marked as a guess.
    pub(crate) is_fuzzy: bool,
    /// Of its `msgstr`, from 0.
    pub(crate) line: usize,
}

impl Display for PoEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (mark, lines) in [("#.", &self.comments), ("#:", &self.places)] {
            for line in lines {
                writeln!(f, "{mark} {}", line.replace(char::is_control, " "))?;
            }
        }
        self.context.iter().try_for_each(|context| write_field(f, "msgctxt", context))?;
        write_field(f, "msgid", &self.text)?;
        write_field(f, "msgstr", &self.translation)
    }
}

fn write_field(f: &mut fmt::Formatter<'_>, keyword: &str, text: &str) -> fmt::Result {
    write!(f, "{keyword} \"{}", if text.contains('\n') { "\"\n\"" } else { "" })?;
    for (at, character) in text.char_indices() {
        match ESCAPES.iter().find(|escape| escape.1 == character) {
            Some(('n', _)) if at + 1 < text.len() => f.write_str("\\n\"\n\"")?,
            Some((letter, _)) => write!(f, "\\{letter}")?,
            None => f.write_char(character)?,
        }
    }
    f.write_str("\"\n")
}

/// The part of an entry that was begun last.
#[derive(Clone, Copy, PartialEq)]
enum PoField {
    Context,
    Text,
    Translation,
}

/// The entries of a file, but for its header and those that are obsolete.
pub(crate) fn parse(file: &str) -> Result<Vec<PoEntry>, Mistake> {
    use PoField::{Context, Text, Translation};
    let mistake = |line, message: &str| Mistake::new(TextSpan::of_line(file, line), message);
    let mut entries: Vec<PoEntry> = Vec::new();
    let (mut field, mut is_fuzzy, mut last) = (Translation, false, 0);
    for (number, line) in file.lines().map(str::trim).enumerate() {
        if line.is_empty() || line.starts_with('#') {
            is_fuzzy |= line.starts_with("#,") && line.contains("fuzzy");
            is_fuzzy &= !line.starts_with("#~");
            continue;
        }
        let (keyword, quoted) = line.split_at(line.find(['"', ' ', '\t']).unwrap_or(line.len()));
        if field == Translation && matches!(keyword, "msgctxt" | "msgid") {
            entries.push(PoEntry { is_fuzzy: std::mem::take(&mut is_fuzzy), ..PoEntry::default() });
        }
        let (next, entry) = match (keyword, field, entries.last_mut()) {
            ("", _, Some(entry)) => (field, entry),
            ("msgctxt", Translation, Some(entry)) => (Context, entry),
            ("msgid", Context | Translation, Some(entry)) => (Text, entry),
            ("msgstr", Text, Some(entry)) => (Translation, entry),
            (_, Text, _) => return Err(mistake(number, "expected `msgstr`")),
            _ => return Err(mistake(number, "expected `msgid`")),
        };
        if keyword == "msgstr" {
            entry.line = number;
        }
        (field, last) = (next, number);
        let text = match field {
            Context => entry.context.get_or_insert_default(),
            Text => &mut entry.text,
            Translation => &mut entry.translation,
        };
        unquote(quoted, text).map_err(|message| mistake(number, message))?;
    }
    if field != Translation {
        return Err(mistake(last, "this entry has no `msgstr`"));
    }
    let mut seen = HashSet::new();
    if let Some(twin) = entries.iter().find(|it| !seen.insert((&it.context, &it.text))) {
        return Err(mistake(twin.line, "this text has an entry already"));
    }
    entries.retain(|entry| !entry.text.is_empty());
    Ok(entries)
}

/// Adds what stands in each pair of quotes to `text`.
fn unquote(quoted: &str, text: &mut String) -> Result<(), &'static str> {
    let (mut characters, mut is_inside) = (quoted.chars(), false);
    while let Some(character) = characters.next() {
        match character {
            '"' => is_inside ^= true,
            '#' if !is_inside => break,
            ' ' | '\t' if !is_inside => {}
            _ if !is_inside => return Err("text must be in quotes, and a quote in it is \\\""),
            '\\' => {
                let letter = characters.next();
                let escape = ESCAPES.iter().find(|escape| Some(escape.0) == letter);
                text.push(escape.ok_or("unknown escape; a backslash is written \\\\")?.1);
            }
            _ => text.push(character),
        }
    }
    match (is_inside, quoted.contains('"')) {
        (true, _) => Err("the closing quote is missing"),
        (_, false) => Err("expected a text in quotes"),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_written_reads_back() {
        let entry = PoEntry {
            context: Some("a.txt".into()),
            text: "\"One\"\n\\two\t#".into(),
            translation: "Één\n".into(),
            line: 4,
            ..PoEntry::default()
        };
        assert_eq!(parse(&entry.to_string()), Ok(vec![entry]));
    }

    #[test]
    fn a_fuzzy_mark_belongs_to_the_next_entry_even_if_that_is_obsolete() {
        let file = "#, fuzzy\nmsgid \"\"\nmsgstr \"header\"\nmsgid \"a\"\nmsgstr \"\"\r\n\n\
                    #, no-wrap, fuzzy\n#| msgid \"x\"\nmsgid \"b\"\nmsgstr \"\"\n\
                    #, fuzzy\n#~ msgid \"old\"\n#~ msgstr \"\"\n  msgid\"c\" \"d\"\nmsgstr \"\" # note";
        let read =
            Vec::from_iter(parse(file).unwrap().into_iter().map(|it| (it.text, it.is_fuzzy)));
        assert_eq!(read, [("a".into(), false), ("b".into(), true), ("cd".into(), false)]);
    }

    #[test]
    fn a_mistake_is_shown_with_its_line() {
        for (file, expected) in [
            ("\"a\"", "x:1:1: expected `msgid`"),
            ("msgid \"a\"\nmsgid_plural \"b\"", "x:2:1: expected `msgstr`"),
            ("msgid \"a\"\nmsgstr \"b", "x:2:1: the closing quote"),
            ("msgid \"a\"\nmsgstr \"a \"b\" c\"", "x:2:1: text must be in quotes"),
            ("msgid \"a\"\nmsgstr", "x:2:1: expected a text"),
            ("msgid \"\\q\"", "x:1:1: unknown escape"),
            ("\nmsgid \"a\"\n", "x:2:1: this entry has no `msgstr`"),
            ("msgid \"a\"\nmsgstr \"\"\nmsgid \"a\"\nmsgstr \"\"", "x:4:1: this text has an entry"),
        ] {
            let shown = parse(file).unwrap_err().show("x", file);
            assert!(shown.starts_with(expected), "{shown}");
        }
    }
}
