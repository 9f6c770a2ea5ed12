//! Input scripts as text. This is a stored format: every line read today must be read for ever.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::{FindingHeader, Input, InputScript, ScriptEntry, locate};
use crate::engine::machine::{Button, Control, Key, Pilot, Tick, one_of};
use crate::formats::graph::Place;
use crate::formats::pilot::SavedPilot;
use crate::{Error, Result};

const KEYS: [Key; 4] = [Key::Space, Key::Escape, Key::ShiftQ, Key::Other];
const BUTTONS: [Button; 2] = [Button::Left, Button::Right];

impl InputScript {
    /// Reads a script. Errors name `name` and the line.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let mut script = Self { name: name.into(), ..Self::default() };
        let lines = text.lines().flat_map(|line| line.split('\r'));
        for (number, line) in (1..).zip(lines) {
            let line = line.split('#').next().unwrap_or(line);
            script.parse_line(line, number).map_err(|error| locate(error, name, number))?;
        }
        // Version 1 stated the language in every recording, and had one tick and no pilot.
        if script.is_recording() && script.tick.is_none() {
            script.tick = Some(Tick::Nominal);
            script.pilot.get_or_insert(Pilot::None);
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
                let entries = rest.split_whitespace().enumerate().map(|(number, word)| {
                    let input = if number == 0 && !word.contains('=') {
                        Input::Outcome(word.parse()?)
                    } else {
                        let (name, value) = name_and_value(word)?;
                        Input::Set(name.into(), value.into())
                    };
                    Ok(ScriptEntry { input, line })
                });
                self.results.push(entries.collect::<Result<_>>()?);
            }
            "game" => self.header.game = Some(free_text(rest)?),
            "program" => self.header.program = Some(free_text(rest)?),
            "position" => self.header.position = Some(rest.parse()?),
            "break" => self.header.breakpoints.push(free_text(rest)?),
            "note" => self.header.notes.push(free_text(rest)?),
            "tick" => self.tick = Some(rest.parse()?),
            "pilot" => self.pilot = Some(pilot(rest)?),
            "set" | "set-quoted" => self.variables.push(assignment(first, rest)?),
            "language" => self.language = Some(rest.parse()?),
            "refresh" => self.refresh = Some(rest.parse()?),
            "last" => self.last = Some(place(rest)?),
            "unattended" => self.unattended = Some(rest.parse()?),
            "loading" => {
                let (retraces, node) = first_word(rest);
                self.pauses.push((unquote(node)?, number(retraces, "a number of retraces")?));
            }
            _ => self.entries.push((first.parse()?, ScriptEntry { input: input(rest)?, line })),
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
            let (name, value) = assignment(verb, rest)?;
            Input::Set(name, value)
        }
        "outcome" => Input::Outcome(rest.parse()?),
        "load" => Input::Load(saved_pilot(rest)?),
        "answer" if rest.is_empty() => Input::Answer,
        "language" => Input::Language(rest.parse()?),
        "jump" => Input::Jump(place(rest)?),
        _ => {
            return Err(Error::script(format!("\"{text}\" is not an event")).with_hint(
                "events are key, press, release, pointer, set, answer, outcome, load, language and jump",
            ));
        }
    })
}

fn assignment(verb: &str, text: &str) -> Result<(String, String)> {
    let pair = if verb.eq_ignore_ascii_case("set") { text.into() } else { unquote(text)? };
    name_and_value(&pair).map(|(name, value)| (name.into(), value.into()))
}

fn pilot(text: &str) -> Result<Pilot> {
    match text.to_ascii_lowercase().as_str() {
        "default" => Ok(Pilot::Default),
        "none" => Ok(Pilot::None),
        _ if text.starts_with('{') => saved_pilot(text).map(Pilot::Saved),
        _ => Err(Error::script(format!("\"{text}\" is not default, none or a recorded pilot"))
            .with_hint("name a saved pilot's file with --pilot")),
    }
}

fn saved_pilot(text: &str) -> Result<SavedPilot> {
    serde_json::from_str(text)
        .map_err(|cause| Error::script(format!("not a recorded pilot: {cause}")))
}

fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim();
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// Splits `NAME=VALUE`.
pub(crate) fn name_and_value(pair: &str) -> Result<(&str, &str)> {
    let parts = pair.split_once('=').map(|(name, value)| (name.trim(), value));
    parts.ok_or_else(|| Error::script(format!("\"{pair}\" is not NAME=VALUE")))
}

fn number<T: FromStr>(text: &str, what: &str) -> Result<T> {
    text.parse().map_err(|_| Error::script(format!("\"{text}\" is not {what}")))
}

fn place(text: &str) -> Result<Place> {
    let (function, statement) = text.split_once(':').unwrap_or((text, "0"));
    let [function, statement] =
        [function, statement].map(|it| number::<u16>(it, "a place, as in 2:15"));
    Ok(Place { function: function?.into(), statement: statement?.into() })
}

/// As JSON that holds no `#`, which would start a comment.
fn quote(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value)
        .expect("strings and numbers are valid JSON")
        .replace('#', "\\u0023")
}

fn unquote(text: &str) -> Result<String> {
    serde_json::from_str(text).map_err(|_| Error::script(format!("{text} is not a quoted text")))
}

/// A text as it stands, or in quotes.
fn free_text(text: &str) -> Result<String> {
    if text.starts_with('"') { unquote(text) } else { Ok(text.into()) }
}

/// Whether a line could not hold it as it stands.
fn needs_quotes(text: &str) -> bool {
    text.trim() != text || text.contains(|c: char| c == '#' || c.is_control())
}

impl Display for FindingHeader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let position = self.position.map(|position| position.to_string());
        let lines = [
            ("note", &self.notes[..]),
            ("game", self.game.as_slice()),
            ("program", self.program.as_slice()),
            ("position", position.as_slice()),
            ("break", &self.breakpoints),
        ];
        for (word, texts) in lines {
            for text in texts {
                let is_plain = !needs_quotes(text) && !text.starts_with('"');
                writeln!(f, "{word} {}", if is_plain { text.clone() } else { quote(text) })?;
            }
        }
        Ok(())
    }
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
                pair if needs_quotes(&pair) => {
                    write!(f, "set-quoted {}", quote(&pair))
                }
                pair => write!(f, "set {pair}"),
            },
            Self::Answer => f.write_str("answer"),
            Self::Language(language) => write!(f, "language {language}"),
            Self::Jump(place) => write!(f, "jump {place}"),
            Self::Outcome(outcome) => write!(f, "outcome {outcome}"),
            Self::Load(pilot) => write!(f, "load {}", quote(pilot)),
        }
    }
}

impl Display for InputScript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.header.fmt(f)?;
        if let Some(language) = self.language {
            writeln!(f, "language {language}")?;
        }
        if let Some(tick) = self.tick {
            writeln!(f, "tick {tick}")?;
        }
        match &self.pilot {
            Some(Pilot::Default) => writeln!(f, "pilot default")?,
            Some(Pilot::None) => writeln!(f, "pilot none")?,
            Some(Pilot::Saved(pilot)) => writeln!(f, "pilot {}", quote(pilot))?,
            None => {}
        }
        for (name, value) in &self.variables {
            writeln!(f, "{}", Input::Set(name.clone(), value.clone()))?;
        }
        if let Some(refresh) = self.refresh {
            writeln!(f, "refresh {refresh}")?;
        }
        if let Some(place) = self.last {
            writeln!(f, "last {place}")?;
        }
        if let Some(unattended) = self.unattended {
            writeln!(f, "unattended {unattended}")?;
        }
        for (node, retraces) in &self.pauses {
            writeln!(f, "loading {retraces} {}", quote(node))?;
        }
        for result in &self.results {
            f.write_str("result")?;
            for entry in result {
                match &entry.input {
                    Input::Outcome(outcome) => write!(f, " {outcome}")?,
                    Input::Set(name, value) => write!(f, " {name}={value}")?,
                    _ => {}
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

    const EVERY_LINE: &str = r#"note The "second" try
note "\"\u00231\" "
game 0a1b
program "\u002386b7b578"
position 120.3
break rank >= 2
language german
tick launcher
pilot default
set firstname=ADA
refresh 59.94
last 1:2
unattended until-flight
loading 12 "\u002386b7b578:0:1"
result miss_val=1 rank=-2
result killed score=500
0 set name=Jo "Ace" Ng
3 key shift-q
3 press left
4 release right
5 pointer -3 199
7.2 set-quoted "callsign=\u00231 "
7.2 answer
8.1 outcome rescued
8.4 load {"texts":{"callsign":"\u00232"},"numbers":{"rank":3},"calls":[],"place":{"function":0,"statement":5}}
9 jump 2:15
10 language french
"#;

    #[test]
    fn every_kind_of_line_prints_as_it_was_read() {
        assert_eq!(InputScript::parse("a", EVERY_LINE).unwrap().to_string(), EVERY_LINE);
    }

    #[test]
    fn a_script_as_people_save_it_reads_like_a_clean_one() {
        let untidy = "# intro\r\n\r\n 9\tKEY  Space # skip\r2 Press LEFT\r\n";
        let script = InputScript::parse("a", untidy).unwrap();
        assert_eq!(script.to_string(), "2 press left\n9 key space\n");
    }

    #[test]
    fn a_mistake_names_its_file_and_line() {
        let error = InputScript::parse("run.input", "\n5 key enter").unwrap_err();
        assert!(error.message().starts_with("run.input: line 2: \"enter\" is not one of space,"));
    }
}
