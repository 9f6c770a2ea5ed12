//! The viewer's choices, kept between runs in a file that can be edited by hand.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};

use super::picture::PictureOptions;
use crate::formats::cp437;
use crate::machine::{Language, Settings};
use crate::sound::MusicDevice;
use crate::{Error, Game, Result, output};

/// The version of the file's format that is written, and the latest that is read.
const VERSION: u32 = 1;
const MOST_RECENT_GAMES: usize = 8;

/// What is kept. Whatever the file leaves out has its default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Preferences {
    version: u32,
    /// `None` follows the game's `TFX.CFG`.
    pub(crate) language: Option<Language>,
    /// The first name and the surname. If it is empty, the game's defaults stay.
    pub(crate) pilot_name: String,
    pub(crate) callsign: String,
    /// `None` follows the game's `TFX.CFG`.
    pub(crate) music: Option<MusicDevice>,
    pub(crate) soundfont: Option<PathBuf>,
    pub(crate) midi_port: Option<String>,
    /// In per cent.
    pub(crate) volume: u8,
    pub(crate) picture: PictureOptions,
    /// The latest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) recent: Vec<GameLocation>,
}

/// Where a game lies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct GameLocation {
    pub(crate) path: PathBuf,
    pub(crate) disc: Option<PathBuf>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            version: VERSION,
            language: None,
            pilot_name: String::new(),
            callsign: String::new(),
            music: None,
            soundfont: None,
            midi_port: None,
            volume: Self::FULL_VOLUME,
            picture: PictureOptions::default(),
            recent: Vec::new(),
        }
    }
}

impl Preferences {
    pub(crate) const FULL_VOLUME: u8 = 100;

    /// Puts a game at the top of the recent ones.
    pub(crate) fn remember(&mut self, path: &Path, disc: Option<&Path>) {
        // TOML cannot hold a path that is not Unicode.
        let absolute = |path: &Path| path.canonicalize().ok().filter(|it| it.to_str().is_some());
        let Some(path) = absolute(path) else { return };
        self.recent.retain(|game| game.path != path);
        self.recent.insert(0, GameLocation { path, disc: disc.and_then(absolute) });
        self.recent.truncate(MOST_RECENT_GAMES);
    }

    /// The chosen language, or else the one that the game is set up for.
    pub(crate) fn language_for(&self, game: &Game) -> Language {
        let configured = || Language::ALL.get(usize::from(game.config().language?.checked_sub(1)?));
        self.language.or_else(|| configured().copied()).unwrap_or_default()
    }

    /// Gives `settings` the language, and those of the pilot's names that the game has variables for.
    pub(crate) fn apply(&self, game: &Game, settings: &mut Settings) {
        settings.language = self.language_for(game);
        let programs = game.main_program().into_iter().chain([settings.program.clone()]);
        let graphs: Vec<_> = programs.flat_map(|program| game.graph(&program)).collect();
        let variables = graphs.iter().flat_map(|graph| &graph.variables);
        let texts: Vec<_> = variables.filter(|it| it.is_text).map(|it| &it.name).collect();
        for (name, value) in self.names() {
            let is_declared = texts.iter().any(|text| text.eq_ignore_ascii_case(name));
            let is_set = settings.variables.iter().any(|(set, _)| set.eq_ignore_ascii_case(name));
            if is_declared && !is_set && !value.is_empty() {
                // Most of the game's fonts have capitals only.
                let value = cp437::decode(&cp437::encode_lossy(&value.to_ascii_uppercase()));
                settings.variables.insert(0, (name.into(), value));
            }
        }
    }

    /// The game's three names. A name of one word serves as both the first name and the surname.
    fn names(&self) -> [(&str, &str); 3] {
        let whole = self.pilot_name.trim();
        let (first, rest) = whole.split_once(char::is_whitespace).unwrap_or((whole, whole));
        [("callsign", self.callsign.trim()), ("pilotname", rest.trim()), ("firstname", first)]
    }

    fn parse(text: &str) -> Result<Self> {
        let table: toml::Table = toml::from_str(text).map_err(|cause| describe(text, &cause))?;
        let version = table.get("version").and_then(toml::Value::as_integer);
        if let Some(version) = version.filter(|&version| version > VERSION.into()) {
            return Err(Error::new(format!(
                "a later retrace wrote it, in version {version} of the format"
            )));
        }
        let preferences: Self = toml::from_str(text).map_err(|cause| describe(text, &cause))?;
        if preferences.volume > Self::FULL_VOLUME {
            return Err(Error::new("the volume must be from 0 to 100"));
        }
        Ok(preferences)
    }
}

fn describe(text: &str, error: &toml::de::Error) -> Error {
    let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
    Error::new(format!("line {}: {}", before.matches('\n').count() + 1, error.message()))
}

/// The preferences and their file. One that cannot be read is never overwritten: changes then last
/// until the player ends.
#[derive(Debug, Default)]
pub(crate) struct PreferencesFile {
    path: Option<PathBuf>,
    current: Preferences,
    /// As last read or written, to notice an edit or another window's change.
    text: String,
    trouble: Option<String>,
    is_reported: bool,
}

impl PreferencesFile {
    /// Reads `retrace/settings.toml` in the platform's folder for settings.
    pub(crate) fn open() -> Self {
        let folder = etcetera::base_strategy::choose_native_strategy().map(|it| it.config_dir());
        folder
            .map(|folder| Self::at(folder.join("retrace").join("settings.toml")))
            .unwrap_or_default()
    }

    pub(crate) fn at(path: PathBuf) -> Self {
        let mut file = Self { path: Some(path), ..Self::default() };
        file.update(|_| {});
        file
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub(crate) fn get(&self) -> &Preferences {
        &self.current
    }

    /// Makes a change, on top of any that has been made to the file meanwhile, and saves it.
    pub(crate) fn update(&mut self, change: impl FnOnce(&mut Preferences)) {
        let Some(path) = self.path.clone() else { return change(&mut self.current) };
        let read = self.reload(&path).map_err(|cause| {
            Error::in_file(path.display(), cause).with_hint(
                "the file is left as it is, and no setting is saved until you correct or delete it",
            )
        });
        let before = self.current.clone();
        change(&mut self.current);
        let saved =
            read.and_then(|()| if self.current == before { Ok(()) } else { self.save(&path) });
        let trouble = saved.err().map(|error| error.to_string());
        self.is_reported &= trouble == self.trouble;
        self.trouble = trouble;
    }

    /// Why the file cannot be read or written.
    pub(crate) fn trouble(&self) -> Option<&str> {
        self.trouble.as_deref()
    }

    /// As [`Self::trouble`], but only once for each cause.
    pub(crate) fn take_notice(&mut self) -> Option<String> {
        self.trouble.clone().filter(|_| !std::mem::replace(&mut self.is_reported, true))
    }

    fn reload(&mut self, path: &Path) -> Result<()> {
        let text = match std::fs::read_to_string(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(()),
            text => text?,
        };
        if text != self.text {
            self.current = Preferences::parse(&text)?;
            self.text = text;
        }
        Ok(())
    }

    fn save(&mut self, path: &Path) -> Result<()> {
        let text =
            toml::to_string(&self.current).map_err(|cause| output::cannot_write(path, cause))?;
        let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        made.map_err(|cause| output::cannot_write(path, cause))?;
        output::write(path, text.as_bytes())?;
        self.text = text;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn two_windows_keep_each_others_changes() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("retrace/settings.toml");
        let [mut one, mut two] = [(); 2].map(|()| PreferencesFile::at(path.clone()));
        assert!(!path.exists());
        one.update(|it| it.callsign = "\"Ace\"".into());
        two.update(|it| it.remember(folder.path(), None));
        two.update(|it| it.remember(&folder.path().join("."), None));
        let saved = PreferencesFile::at(path.clone()).current;
        assert_eq!((&*saved.callsign, saved.recent.len()), ("\"Ace\"", 1));
        assert!(fs::read_to_string(path).unwrap().starts_with("version = 1\n"));
    }

    #[test]
    fn a_file_as_notepad_saves_it_is_read() {
        let text = "\u{feff}language = 'german'\r\n\r\n[picture]\r\naspect = 'square'\r\n";
        assert_eq!(Preferences::parse(text).unwrap().language, Some(Language::German));
    }

    #[test]
    fn a_damaged_or_later_file_is_reported_once_and_kept() {
        for (text, cause) in [
            ("volume = 50\nlanguage = ", "line 2"),
            ("langauge = 'german'", "langauge"),
            ("volume = 101", "0 to 100"),
            ("version = 2\nnovelty = true", "later retrace"),
        ] {
            let file = tempfile::NamedTempFile::new().unwrap();
            fs::write(&file, text).unwrap();
            let mut preferences = PreferencesFile::at(file.path().into());
            assert!(preferences.take_notice().unwrap().contains(cause), "{text}");
            preferences.update(|it| it.volume = 10);
            assert_eq!((preferences.get().volume, preferences.take_notice()), (10, None));
            assert_eq!(fs::read_to_string(&file).unwrap(), text);
        }
    }

    #[test]
    fn a_stored_pilot_and_the_configured_language_reach_the_settings() {
        let texts = ["FirstName", "pilotname", "callsign", "nickname", "player_name"];
        let script =
            texts.map(|name| format!("variable {name} text\n")).concat() + "function a\nquit";
        let graph = crate::script::parse(&script).unwrap().to_bytes().unwrap();
        let files = [("TFX.PAR".into(), graph), ("TFX.CFG".into(), b"LANG=3\r\n".into())];
        let game = Game::from_files("test", files.into()).unwrap();
        for (stored, expected) in [
            ("pilot_name = ' René  de ☃'", "firstname=RENé pilotname=DE ?"),
            ("pilot_name = 'Kim'\ncallsign = 'Ace'", "firstname=KIM pilotname=KIM callsign=ACE"),
            ("pilot_name = ''\ncallsign = ''", ""),
        ] {
            let mut settings = Settings::new("tfx");
            Preferences::parse(&format!("version = 1\n{stored}"))
                .unwrap()
                .apply(&game, &mut settings);
            assert_eq!(settings.language, Language::German);
            let set = settings.variables.iter().map(|(name, value)| format!("{name}={value}"));
            assert_eq!(set.collect::<Vec<_>>().join(" "), expected);
        }
    }
}
