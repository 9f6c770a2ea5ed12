//! Splits a line into words, quoted texts and symbols, and reads them in order.

use std::collections::VecDeque;
use std::fmt::Write;
use std::ops::RangeInclusive;

use unicode_normalization::char::is_combining_mark;

use super::{Mistake, TextSpan};
use crate::formats::cp437;

pub(super) const COMMENT: [char; 2] = ['#', ';'];
const SYMBOLS: [&str; 6] = ["==", "+=", "-=", "=", ":", "@"];
const ESCAPES: [(char, u8); 5] =
    [('"', b'"'), ('\\', b'\\'), ('t', b'\t'), ('r', b'\r'), ('n', b'\n')];

pub(super) type Parsed<T> = Result<T, Mistake>;

#[derive(Clone, Debug, PartialEq, Eq)]
enum Token {
    /// A keyword, number, bare name or symbol, in lower case.
    Word(String),
    /// In code page 437.
    Quoted(Vec<u8>),
}

/// The tokens of one line that have yet to be read.
#[derive(Debug)]
pub(super) struct Line {
    tokens: VecDeque<(Token, TextSpan)>,
    /// The place of the token that was read last.
    pub(super) last: TextSpan,
}

impl Line {
    pub(super) fn new(line: usize, text: &str) -> Parsed<Self> {
        let mut scanner = Scanner { rest: text, line, column: 0 };
        let tokens = std::iter::from_fn(|| scanner.token().transpose()).collect::<Parsed<_>>()?;
        Ok(Self { tokens, last: TextSpan { line, ..TextSpan::default() } })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.tokens.is_empty()
    }

    /// The place of the next token, or the place just past the last.
    pub(super) fn next_span(&self) -> TextSpan {
        let end = TextSpan { column: self.last.column + self.last.width, width: 1, ..self.last };
        self.tokens.front().map_or(end, |token| token.1)
    }

    /// Whether the token that many places ahead is `word`.
    pub(super) fn has(&self, ahead: usize, word: &str) -> bool {
        matches!(self.tokens.get(ahead), Some((Token::Word(found), _)) if found == word)
    }

    /// Reads `word`, if it comes next.
    pub(super) fn take(&mut self, word: &str) -> bool {
        self.has(0, word) && self.word().is_some()
    }

    /// Reads a word, if one comes next.
    pub(super) fn word(&mut self) -> Option<String> {
        let (Token::Word(word), _) = self.tokens.front_mut()? else { return None };
        let word = std::mem::take(word);
        self.last = self.tokens.pop_front()?.1;
        Some(word)
    }

    /// Reads a quoted text, if one comes next.
    pub(super) fn quoted(&mut self) -> Option<Vec<u8>> {
        let (Token::Quoted(text), _) = self.tokens.front_mut()? else { return None };
        let text = std::mem::take(text);
        self.last = self.tokens.pop_front()?.1;
        Some(text)
    }

    /// Reads one of several words, and gives its meaning.
    pub(super) fn choice<T: Copy>(&mut self, choices: &[(&str, T)]) -> Parsed<T> {
        let found = choices.iter().find(|choice| self.take(choice.0));
        found.map(|choice| choice.1).ok_or_else(|| {
            let words: Vec<_> = choices.iter().map(|choice| format!("`{}`", choice.0)).collect();
            self.expected(&words.join(" or "))
        })
    }

    /// Reads a name of at most `longest` characters.
    pub(super) fn name(&mut self, longest: usize) -> Parsed<String> {
        let missing = self.expected("a name");
        let name = match self.quoted() {
            Some(bytes) => cp437::decode(&bytes),
            None => {
                let word = self.word().filter(|word| !SYMBOLS.contains(&word.as_str()));
                let name = cp437::nearest(&word.ok_or(missing)?).to_ascii_lowercase();
                if name.contains('"') {
                    return Err(self.mistake("a name goes between straight quotes"));
                }
                name
            }
        };
        let bytes = cp437::encode(&name).map_err(|c| Mistake::not_in_cp437(self.last, c))?;
        if bytes.len() > longest {
            return Err(self.mistake(format!(
                "this name is too long: it has {} characters, and there is room for {longest}",
                bytes.len()
            )));
        }
        Ok(name)
    }

    /// Reads a number within a range.
    pub(super) fn number_in(&mut self, range: RangeInclusive<i64>) -> Parsed<i64> {
        let missing = self.expected(&format!("a number from {} to {}", range.start(), range.end()));
        let number = self.word().and_then(|word| match word.strip_prefix("0x") {
            Some(digits) => i64::from_str_radix(digits, 16).ok(),
            None => word.parse().ok(),
        });
        number.filter(|number| range.contains(number)).ok_or(missing)
    }

    pub(super) fn u8(&mut self) -> Parsed<u8> {
        Ok(self.number_in(0..=u8::MAX.into())? as u8)
    }

    pub(super) fn u16(&mut self) -> Parsed<u16> {
        Ok(self.number_in(0..=u16::MAX.into())? as u16)
    }

    pub(super) fn i16(&mut self) -> Parsed<i16> {
        Ok(self.number_in(i16::MIN.into()..=i16::MAX.into())? as i16)
    }

    /// Reads a variable's value, signed or not.
    pub(super) fn value(&mut self) -> Parsed<u32> {
        Ok(self.number_in(i32::MIN.into()..=u32::MAX.into())? as u32)
    }

    /// Checks that nothing is left.
    pub(super) fn end(&self) -> Parsed<()> {
        if self.is_empty() { Ok(()) } else { Err(self.expected("the end of the line")) }
    }

    /// A mistake in the token that was read last.
    pub(super) fn mistake(&self, message: impl std::fmt::Display) -> Mistake {
        Mistake::new(self.last, message)
    }

    pub(super) fn expected(&self, what: &str) -> Mistake {
        Mistake::new(self.next_span(), format_args!("expected {what}"))
    }
}

struct Scanner<'a> {
    rest: &'a str,
    line: usize,
    column: usize,
}

impl Scanner<'_> {
    fn token(&mut self) -> Parsed<Option<(Token, TextSpan)>> {
        while self.rest.starts_with(is_blank) {
            self.character();
        }
        if self.rest.is_empty() || self.rest.starts_with(COMMENT) {
            return Ok(None);
        }
        let start = self.column;
        let token = match self.rest.starts_with('"') {
            true => Token::Quoted(self.quoted()?),
            false => Token::Word(self.word()),
        };
        Ok(Some((token, self.span_from(start))))
    }

    fn word(&mut self) -> String {
        let symbol = |text: &str| SYMBOLS.into_iter().find(|symbol| text.starts_with(symbol));
        let ends_word = |&(at, c): &(usize, char)| {
            is_blank(c) || c == '"' || COMMENT.contains(&c) || symbol(&self.rest[at..]).is_some()
        };
        let end = || self.rest.char_indices().find(ends_word).map_or(self.rest.len(), |end| end.0);
        let (word, rest) = self.rest.split_at(symbol(self.rest).map_or_else(end, str::len));
        self.rest = rest;
        self.column += word.chars().count();
        word.to_ascii_lowercase()
    }

    fn quoted(&mut self) -> Parsed<Vec<u8>> {
        let opening = self.column;
        self.character();
        let mut bytes = Vec::new();
        loop {
            let (start, text) = (self.column, self.rest);
            match self.character() {
                None => return Err(Mistake::new(self.span_from(opening), "no closing quote")),
                Some('"') => return Ok(bytes),
                Some('\\') => bytes.push(self.escape().ok_or_else(|| {
                    Mistake::new(self.span_from(start), "unknown escape")
                        .with_hint(r#"the escapes are \" \\ \t \r \n and \xHH"#)
                })?),
                Some(_) => {
                    // An accent may be a character of its own, after its letter.
                    while self.rest.starts_with(is_combining_mark) {
                        self.character();
                    }
                    let letter = cp437::nearest(&text[..text.len() - self.rest.len()]);
                    let lacking = |c| Mistake::not_in_cp437(self.span_from(start), c);
                    bytes.extend(cp437::encode(&letter).map_err(lacking)?);
                }
            }
            if bytes.last() == Some(&0) {
                return Err(Mistake::new(self.span_from(start), "a NUL would end the text here"));
            }
        }
    }

    fn escape(&mut self) -> Option<u8> {
        let letter = self.character()?.to_ascii_lowercase();
        if letter != 'x' {
            return ESCAPES.iter().find(|escape| escape.0 == letter).map(|escape| escape.1);
        }
        Some((self.character()?.to_digit(16)? * 16 + self.character()?.to_digit(16)?) as u8)
    }

    fn character(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        self.column += 1;
        Some(next)
    }

    fn span_from(&self, column: usize) -> TextSpan {
        TextSpan { line: self.line, column, width: self.column - column }
    }
}

/// Control characters count as blank, since DOS editors end a file with one.
fn is_blank(character: char) -> bool {
    character.is_whitespace() || character.is_control()
}

/// Writes text of code page 437 in quotes, so that it reads back the same.
pub(super) fn quote(bytes: &[u8]) -> String {
    let mut text = String::from('"');
    for (&byte, character) in bytes.iter().zip(cp437::decode(bytes).chars()) {
        match ESCAPES.iter().find(|escape| escape.1 == byte) {
            Some(escape) => text.extend(['\\', escape.0]),
            None if character != ' ' && is_blank(character) => _ = write!(text, "\\x{byte:02x}"),
            None => text.push(character),
        }
    }
    text + "\""
}
