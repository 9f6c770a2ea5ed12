//! Input scripts as text. This is a stored format: every line read today must be read for ever.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::{Entry, Input, InputScript, locate};
use crate::formats::graph::Place;
use crate::machine::{Button, Control, Key, Position, Retrace};
use crate::{Error, Result};

const KEYS: [Key; 4] = [Key::Space, Key::Escape, Key::ShiftQ, Key::Other];
const BUTTONS: [Button; 2] = [Button::Left, Button::Right];

impl InputScript {
    /// Reads a script. Errors name `name` and the line.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let mut script = Self { name: name.into(), ..Self::default() };
        let lines = text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r'));
        for (number, line) in (1..).zip(lines) {
            let line = line.split('#').next().unwrap_or(line);
            script.parse_line(line, number).map_err(|error| locate(error, name, number))?;
        }
        // The sort is stable, so the events of one retrace stay in file order.
        script.entries.sort_by_key(|&(position, _)| position);
        Ok(script)
    }

    fn parse_line(&mut self, text: &str, line: usize) -> Result<()> {
        let (first, rest) = first_word(text);
        match first.to_ascii_lowercase().as_str() {
            "" => {}
            "result" => {
                let settings = rest.split_whitespace().map(|pair| {
                    let (name, value) = name_and_value(pair)?;
                    Ok(Entry { input: Input::Set(name.into(), value.into()), line })
                });
                self.results.push(settings.collect::<Result<_>>()?);
            }
            "language" => self.language = Some(rest.parse()?),
            "refresh" => self.refresh = Some(rest.parse()?),
            "last" => self.last = Some(place(rest)?),
            "loading" => {
                let (retraces, node) = first_word(rest);
                self.pauses.push((unquote(node)?, number(retraces, "a number of retraces")?));
            }
            _ => self.entries.push((position(first)?, Entry { input: input(rest)?, line })),
        }
        Ok(())
    }
}

fn input(text: &str) -> Result<Input> {
    let (verb, rest) = first_word(text);
    Ok(match verb.to_ascii_lowercase().as_str() {
        "key" => Input::Control(Control::Key(one_of(rest, &KEYS)?)),
        "press" => Input::Control(Control::Press(one_of(rest, &BUTTONS)?)),
        "release" => Input::Control(Control::Release(one_of(rest, &BUTTONS)?)),
        "pointer" => {
            let (x, y) = first_word(rest);
            Input::Control(Control::Pointer(number(x, "an X")?, number(y, "a Y")?))
        }
        "set" | "set-quoted" => {
            let pair = if verb.len() == "set".len() { rest.into() } else { unquote(rest)? };
            let (name, value) = name_and_value(&pair)?;
            Input::Set(name.into(), value.into())
        }
        "answer" if rest.is_empty() => Input::Answer,
        "jump" => Input::Jump(place(rest)?),
        _ => {
            return Err(Error::new(format!("\"{text}\" is not an event"))
                .with_hint("events are key, press, release, pointer, set, answer and jump"));
        }
    })
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// Splits `NAME=VALUE`.
pub(crate) fn name_and_value(pair: &str) -> Result<(&str, &str)> {
    let parts = pair.split_once('=').map(|(name, value)| (name.trim(), value));
    parts.ok_or_else(|| Error::new(format!("\"{pair}\" is not NAME=VALUE")))
}

fn number<T: FromStr>(text: &str, what: &str) -> Result<T> {
    text.parse().map_err(|_| Error::new(format!("\"{text}\" is not {what}")))
}

fn position(text: &str) -> Result<Position> {
    let (retrace, moves) = text.split_once('.').unwrap_or((text, "0"));
    let retrace = Retrace(number(retrace, "a retrace's number")?);
    Ok(Position { retrace, moves: number(moves, "a count of moves")? })
}

fn place(text: &str) -> Result<Place> {
    let (function, statement) = text.split_once(':').unwrap_or((text, "0"));
    let [function, statement] =
        [function, statement].map(|it| number::<u16>(it, "a place, as in 2:15"));
    Ok(Place { function: function?.into(), statement: statement?.into() })
}

fn one_of<T: Copy + Display>(word: &str, choices: &[T]) -> Result<T> {
    let names: Vec<_> = choices.iter().map(T::to_string).collect();
    let found = names.iter().position(|name| name.eq_ignore_ascii_case(word));
    let unknown = || Error::new(format!("\"{word}\" is not one of {}", names.join(", ")));
    found.map(|number| choices[number]).ok_or_else(unknown)
}

/// As a JSON string that holds no `#`, which would start a comment.
fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('#', "\\u0023")
}

fn unquote(text: &str) -> Result<String> {
    serde_json::from_str(text).map_err(|_| Error::new(format!("{text} is not a quoted text")))
}

impl Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Control(Control::Key(key)) => write!(f, "key {key}"),
            Self::Control(Control::Press(button)) => {
                write!(f, "press {button}")
            }
            Self::Control(Control::Release(button)) => {
                write!(f, "release {button}")
            }
            Self::Control(Control::Pointer(x, y)) => write!(f, "pointer {x} {y}"),
            Self::Set(name, value) => match format!("{name}={value}") {
                pair if pair.trim() != pair
                    || pair.contains(|c: char| c == '#' || c.is_control()) =>
                {
                    write!(f, "set-quoted {}", quote(&pair))
                }
                pair => write!(f, "set {pair}"),
            },
            Self::Answer => f.write_str("answer"),
            Self::Jump(place) => write!(f, "jump {}:{}", place.function, place.statement),
        }
    }
}

impl Display for InputScript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(language) = self.language {
            writeln!(f, "language {language}")?;
        }
        if let Some(refresh) = self.refresh {
            writeln!(f, "refresh {refresh}")?;
        }
        if let Some(place) = self.last {
            writeln!(f, "last {}:{}", place.function, place.statement)?;
        }
        for (node, retraces) in &self.pauses {
            writeln!(f, "loading {retraces} {}", quote(node))?;
        }
        for result in &self.results {
            f.write_str("result")?;
            for entry in result {
                if let Input::Set(name, value) = &entry.input {
                    write!(f, " {name}={value}")?;
                }
            }
            writeln!(f)?;
        }
        self.entries
            .iter()
            .try_for_each(|(position, entry)| writeln!(f, "{position} {}", entry.input))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const EVERY_LINE: &str = r#"language german
refresh 59.94
last 1:2
loading 12 "\u002386b7b578:0:1"
result miss_val=1 rank=-2
0 set name=Jo "Ace" Ng
3 key shift-q
3 press left
4 release right
5 pointer -3 199
7.2 set-quoted "callsign=\u00231 "
7.2 answer
9 jump 2:15
"#;

    #[test]
    fn every_kind_of_line_prints_as_it_was_read() {
        assert_eq!(InputScript::parse("a", EVERY_LINE).unwrap().to_string(), EVERY_LINE);
    }

    #[test]
    fn a_script_as_people_save_it_reads_like_a_clean_one() {
        let untidy = "\u{feff}# intro\r\n\r\n 9\tKEY  Space # skip\r2 Press LEFT\r\n";
        let script = InputScript::parse("a", untidy).unwrap();
        assert_eq!(script.to_string(), "2 press left\n9 key space\n");
    }

    #[test]
    fn a_mistake_names_its_file_and_line() {
        let error = InputScript::parse("run.input", "\n5 key enter").unwrap_err();
        assert!(error.message().starts_with("run.input: line 2: \"enter\" is not one of space,"));
    }
}
