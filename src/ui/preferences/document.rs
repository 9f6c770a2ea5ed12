//! The settings as text, wherever that is stored. A change touches only the value that changed.

use std::fmt::{self, Display};

use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike, Value};

use super::keys::KEYS;
use super::{GameLocation, MOST_RECENT_GAMES, Preferences};
use crate::{Error, ErrorKind, Result};

/// The version of the format that is written, and the latest that is read.
const VERSION: i64 = 1;
/// With its number, this stands in for a value that is not TOML.
const STAND_IN: &str = "retrace-malformed-value-";
const MOST_MALFORMED: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Document {
    toml: DocumentMut,
    /// The values that are not TOML, as they were typed.
    malformed: Vec<String>,
    has_crlf: bool,
}

impl Document {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let has_crlf = text.contains("\r\n");
        let mut lines: Vec<_> = text.lines().map(|line| format!("{line}\n")).collect();
        let mut malformed = Vec::new();
        let toml = loop {
            let text = lines.concat();
            let error = match text.parse::<DocumentMut>() {
                Ok(toml) => break toml,
                Err(error) => error,
            };
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            let line = before.matches('\n').count();
            if lines.get_mut(line).and_then(|line| set_aside(line, &mut malformed)).is_none() {
                return Err(Error::damaged(format_args!("line {}", line + 1), error.message()));
            }
        };
        if let Some(version) =
            toml.get("version").and_then(Item::as_integer).filter(|&it| it > VERSION)
        {
            let cause = format!("a later retrace wrote it, in version {version} of the format");
            return Err(ErrorKind::Unsupported.error(cause));
        }
        Ok(Self { toml, malformed, has_crlf })
    }

    /// The settings, and what is wrong with each that had to be left at its default.
    pub(super) fn read(&self) -> (Preferences, Vec<String>) {
        let (mut preferences, mut faults) = (Preferences::default(), Vec::new());
        let mut items = Vec::new();
        for (name, item) in self.toml.iter() {
            match (name.to_ascii_lowercase().as_str(), item.as_table_like()) {
                ("version", _) if item.is_integer() => {}
                ("version", _) => faults.push("version must be a number".into()),
                ("recent", _) => preferences.recent = self.read_recent(item, &mut faults),
                ("picture", Some(table)) => {
                    items.extend(table.iter().map(|(key, item)| (format!("{name}.{key}"), item)));
                }
                _ => items.push((name.into(), item)),
            }
        }
        for (path, item) in items {
            let Some(key) = KEYS.iter().find(|key| key.path.eq_ignore_ascii_case(&path)) else {
                faults.push(format!("{path} is not a setting"));
                continue;
            };
            match self.value(item).map(|value| (key.read)(&mut preferences, &value)) {
                Some(Ok(())) => {}
                Some(Err(expected)) => faults.push(format!("{path} must be {expected}")),
                None => {
                    faults.push(format!("{path} has no valid value; put text in 'single quotes'"))
                }
            }
        }
        (preferences, faults)
    }

    /// A single word needs no quotes.
    fn value(&self, item: &Item) -> Option<Value> {
        let number = item.as_str().and_then(|text| text.strip_prefix(STAND_IN)?.parse().ok());
        let Some(typed) = number.and_then(|number: usize| self.malformed.get(number)) else {
            return item.as_value().cloned();
        };
        typed.chars().all(|c| c.is_alphanumeric() || c == ':').then(|| typed.into())
    }

    fn location(&self, entry: &Table) -> Option<GameLocation> {
        let path = |item| Some(self.value(item)?.as_str()?.into());
        let disc = if let Some(item) = entry.get("disc") { Some(path(item)?) } else { None };
        Some(GameLocation { path: path(entry.get("path")?)?, disc })
    }

    fn read_recent(&self, item: &Item, faults: &mut Vec<String>) -> Vec<GameLocation> {
        let entries = item.clone().into_array_of_tables();
        let games: Vec<_> = entries.iter().flatten().map(|entry| self.location(entry)).collect();
        if games.contains(&None)
            || entries.is_err() && !item.as_array().is_some_and(|it| it.is_empty())
        {
            faults.push("each [[recent]] needs a path in 'single quotes'".into());
        }
        games.into_iter().flatten().take(MOST_RECENT_GAMES).collect()
    }

    /// Writes the settings in which `after` differs from `before`.
    pub(super) fn change(&mut self, before: &Preferences, after: &Preferences) {
        if self.toml.is_empty() {
            // Comments alone would otherwise end up below the keys.
            let comments = self.toml.trailing().clone();
            self.toml.set_trailing("");
            self.toml.decor_mut().set_prefix(comments);
            self.toml.insert("version", VERSION.into());
        }
        for key in &KEYS {
            let [old, new] = [before, after].map(key.write);
            if old.as_ref().map(Value::to_string) != new.as_ref().map(Value::to_string) {
                set(self.toml.as_table_mut(), key.path, new.unwrap_or_else(|| "".into()));
            }
        }
        if before.recent != after.recent {
            self.write_recent(&after.recent);
        }
    }

    fn write_recent(&mut self, games: &[GameLocation]) {
        let name = spelling(self.toml.as_table(), "recent");
        // A list in brackets becomes tables, which have no place for the comments in and around it.
        let comments = self.toml.get_key_value(&name).filter(|(_, item)| item.is_value()).map(
            |(key, item)| {
                let above =
                    key.leaf_decor().prefix().and_then(|it| it.as_str()).unwrap_or_default();
                let text = format!("{above}{item}");
                text.lines()
                    .filter_map(|line| Some(format!("#{}\n", line.split_once('#')?.1)))
                    .collect::<String>()
            },
        );
        let old = self.toml.remove(&name).and_then(|item| item.into_array_of_tables().ok());
        let mut old: Vec<_> = old.into_iter().flatten().collect();
        let position = old.iter().find_map(Table::position).unwrap_or(isize::MAX);
        let mut entries = Vec::new();
        for game in games {
            let known =
                old.iter().position(|it| self.location(it).is_some_and(|it| it.path == game.path));
            let mut entry = known.map(|index| old.remove(index)).unwrap_or_default();
            if self.location(&entry).as_ref() != Some(game) {
                set(&mut entry, "path", game.path.to_string_lossy().as_ref().into());
                match &game.disc {
                    Some(disc) => set(&mut entry, "disc", disc.to_string_lossy().as_ref().into()),
                    None => _ = entry.remove("disc"),
                }
            }
            entries.push(entry);
        }
        // An entry that has dropped off the list stays if it holds anything of the user's.
        entries.extend(old.into_iter().filter(|entry| {
            format!("{:?}{entry}", entry.decor()).contains('#')
                || entry.iter().any(|(key, _)| !matches!(key, "path" | "disc"))
                || self.location(entry).is_none()
        }));
        entries.iter_mut().for_each(|entry| entry.set_position(Some(position)));
        if let (Some(comments), Some(first)) = (comments, entries.first_mut()) {
            first.decor_mut().set_prefix(format!("\n{comments}"));
        }
        self.toml.insert(&name, ArrayOfTables::from_iter(entries).into());
    }
}

impl Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = self.toml.to_string();
        for (number, typed) in self.malformed.iter().enumerate() {
            text = text.replace(&format!("'{STAND_IN}{number}'"), typed);
        }
        f.write_str(&if self.has_crlf { text.replace('\n', "\r\n") } else { text })
    }
}

/// Puts a stand-in for the value on a line, so that the other lines can be read.
fn set_aside(line: &mut String, malformed: &mut Vec<String>) -> Option<()> {
    let (key, rest) = line.split_once('=')?;
    let value = rest.split(" #").next()?.trim();
    if malformed.len() == MOST_MALFORMED || value.contains(STAND_IN) {
        return None;
    }
    let stand_in = format!("'{STAND_IN}{}'", malformed.len());
    malformed.push(value.into());
    *line = format!("{key}={}", rest.replacen(value, &stand_in, 1));
    Some(())
}

/// A key as the table spells it.
fn spelling(table: &dyn TableLike, key: &str) -> String {
    table.iter().map(|(it, _)| it).find(|it| it.eq_ignore_ascii_case(key)).unwrap_or(key).into()
}

fn set(table: &mut dyn TableLike, path: &str, mut value: Value) {
    let (key, rest) = path.split_once('.').unwrap_or((path, ""));
    let item = table.entry(&spelling(table, key)).or_insert(Item::None);
    if rest.is_empty() {
        if let Some(old) = item.as_value() {
            *value.decor_mut() = old.decor().clone();
        }
        *item = value.into();
    } else if let Some(inner) = item.as_table_like_mut() {
        set(inner, rest, value);
    } else {
        let mut inner = Table::new();
        set(&mut inner, rest, value);
        match item.as_value() {
            Some(_) => set(table, key, inner.into_inline_table().into()),
            None => *item = inner.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::machine::Language;
    use crate::engine::sound::MusicDevice;
    use crate::ui::picture::Filter;

    fn changed(text: &str, change: impl FnOnce(&mut Preferences)) -> String {
        let mut document = Document::parse(text).unwrap();
        let before = document.read().0;
        let mut after = before.clone();
        change(&mut after);
        document.change(&before, &after);
        let text = document.to_string();
        assert_eq!(Document::parse(&text).unwrap().read().0, after, "{text}");
        text
    }

    fn game(path: &str) -> GameLocation {
        GameLocation { path: path.into(), disc: None }
    }

    #[test]
    fn a_change_touches_nothing_else() {
        let text = "# mine\r\nVolume = 5 # low\r\nodd = 1\r\nsoundfont = \"C:\\My\" # bad\r\n\
                    # why\r\nmusic = 'GM'\r\n\r\n[picture] # look\r\nfilter = sharp # soft\r\n";
        let after =
            changed(text, |it| (it.volume, it.music, it.picture.filter) = (9, None, Filter::Crt));
        assert_eq!(
            after,
            text.replace('5', "9").replace("'GM'", "\"\"").replace("sharp", "\"crt\"")
        );
        let after = changed("# mine\n", |it| it.picture.whole_pixels = true);
        assert_eq!(after, "# mine\nversion = 1\n\n[picture]\nwhole_pixels = true\n");
    }

    #[test]
    fn values_match_in_any_case_and_a_bad_one_spoils_only_itself() {
        let text = "language = 'German'\nvolume = 101\ncallsign = \"Ace\nmusic = 'AdLib'\nvolum = 1\n\
                    [picture]\nfilter = 'CRT'\nwhole_pixels = True\naspect = 'wide'";
        let (read, faults) = Document::parse(text).unwrap().read();
        let (language, music) = (Some(Language::German.into()), Some(MusicDevice::AdLib));
        let mut expected = Preferences { language, music, ..Preferences::default() };
        (expected.picture.filter, expected.picture.whole_pixels) = (Filter::Crt, true);
        assert_eq!(read, expected);
        let keys: Vec<_> = faults.iter().filter_map(|fault| fault.split(' ').next()).collect();
        assert_eq!(keys, ["volume", "callsign", "volum", "picture.aspect"]);
    }

    #[test]
    fn recent_games_keep_their_comments() {
        let (a, b) = ("\n# best\n[[recent]]\npath = 'a'\n", "\n[[recent]]\npath = 'b' # old\n");
        let file = |games: &[&str]| format!("volume = 1\n{}\n[picture]\n", games.concat());
        assert_eq!(changed(&file(&[a, b]), |it| it.recent.reverse()), file(&[b, a]));
        let full = changed(&file(&[a, b]), |it| {
            it.recent = ["1", "2", "3", "4", "5", "6", "7", "8"].map(game).into()
        });
        assert!(full.contains(a) && full.contains(b), "{full}");
        let listed =
            changed("# one\nrecent = [{ path = 'a' }] # two", |it| it.recent.insert(0, game("b")));
        assert!(listed.contains("# one\n# two\n"), "{listed}");
    }
}
