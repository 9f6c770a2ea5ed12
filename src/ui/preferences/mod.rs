//! The viewer's choices, kept between runs in a file that can be edited by hand.

mod document;
mod file;
mod kept;
mod keys;

use std::path::{Path, PathBuf};

pub(crate) use file::PreferencesFile;
pub(crate) use kept::{KeptText, kept_file};

use super::picture::{PictureOptions, SubtitleMode, take};
use crate::Game;
use crate::engine::machine::{Language, Locale, Settings};
use crate::engine::sound::MusicDevice;
use crate::formats::cp437;

const MOST_RECENT_GAMES: usize = 8;

/// What is kept. Whatever the file leaves out has its default.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Preferences {
    /// `None` follows the game's `TFX.CFG`.
    pub(crate) language: Option<Locale>,
    /// The first name and the surname. If it is empty, the game's defaults stay.
    pub(crate) pilot_name: String,
    pub(crate) callsign: String,
    /// `None` follows the game's `TFX.CFG`.
    pub(crate) music: Option<MusicDevice>,
    pub(crate) soundfont: Option<PathBuf>,
    pub(crate) midi_port: Option<String>,
    /// In per cent.
    pub(crate) volume: u8,
    /// In milliseconds after the picture.
    pub(crate) sound_delay: i16,
    pub(crate) subtitles: SubtitleMode,
    pub(crate) picture: PictureOptions,
    /// The latest first.
    pub(crate) recent: Vec<GameLocation>,
}

/// Where a game lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct GameLocation {
    pub(crate) path: PathBuf,
    pub(crate) disc: Option<PathBuf>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            language: None,
            pilot_name: String::new(),
            callsign: String::new(),
            music: None,
            soundfont: None,
            midi_port: None,
            volume: Self::FULL_VOLUME,
            sound_delay: 0,
            subtitles: SubtitleMode::default(),
            picture: PictureOptions::default(),
            recent: Vec::new(),
        }
    }
}

impl Preferences {
    pub(crate) const FULL_VOLUME: u8 = 100;

    /// Takes the settings that changed from `before` to `after`, and keeps its own for the rest.
    pub(super) fn follow(&mut self, before: &Self, after: &Self) {
        take(&mut self.language, &before.language, &after.language);
        take(&mut self.pilot_name, &before.pilot_name, &after.pilot_name);
        take(&mut self.callsign, &before.callsign, &after.callsign);
        take(&mut self.music, &before.music, &after.music);
        take(&mut self.soundfont, &before.soundfont, &after.soundfont);
        take(&mut self.midi_port, &before.midi_port, &after.midi_port);
        take(&mut self.volume, &before.volume, &after.volume);
        take(&mut self.sound_delay, &before.sound_delay, &after.sound_delay);
        take(&mut self.subtitles, &before.subtitles, &after.subtitles);
        self.picture.follow(before.picture, after.picture);
    }

    /// Puts a game at the top of the recent ones.
    pub(crate) fn remember(&mut self, path: &Path, disc: Option<&Path>) {
        // TOML cannot hold a path that is not Unicode.
        let absolute = |path: &Path| path.canonicalize().ok().filter(|it| it.to_str().is_some());
        let Some(path) = absolute(path) else { return };
        self.recent.retain(|game| game.path != path);
        self.recent.insert(0, GameLocation { path, disc: disc.and_then(absolute) });
        self.recent.truncate(MOST_RECENT_GAMES);
    }

    /// The chosen language if the game has it, or else the one that the game is set up for.
    pub(crate) fn language_for(&self, game: &Game) -> Locale {
        let configured = || Language::ALL.get(usize::from(game.config().language?.checked_sub(1)?));
        let chosen = self.language.and_then(|language| language.require_in(game).ok());
        chosen.or_else(|| configured().copied().map(Locale::from)).unwrap_or_default()
    }

    /// Gives `settings` the language, and those of the pilot's names that the game has variables for.
    pub(crate) fn apply(&self, game: &Game, settings: &mut Settings) {
        settings.set_locale(self.language_for(game));
        let programs = game.main_program().into_iter().chain([settings.program.clone()]);
        let graphs: Vec<_> = programs.flat_map(|program| game.graph(&program)).collect();
        let variables = graphs.iter().flat_map(|graph| &graph.variables);
        let texts: Vec<_> = variables.filter(|it| it.is_text).map(|it| &it.name).collect();
        for (name, value) in self.names() {
            let is_declared = texts.iter().any(|text| text.eq_ignore_ascii_case(name));
            let is_set = settings.variables.iter().any(|(set, _)| set.eq_ignore_ascii_case(name));
            if is_declared && !is_set && !value.is_empty() {
                // Most of the game's fonts have capitals only.
                let value = cp437::decode(&cp437::encode_lossy(value).to_ascii_uppercase());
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
}

#[cfg(test)]
mod tests {
    use super::document::Document;
    use super::*;

    #[test]
    fn a_stored_pilot_and_the_configured_language_reach_the_settings() {
        let texts = ["FirstName", "pilotname", "callsign", "nickname", "player_name"];
        let script =
            texts.map(|name| format!("variable {name} text\n")).concat() + "function a\nquit";
        let graph = crate::formats::script::parse(&script).unwrap().to_bytes().unwrap();
        let files = [("TFX.PAR".into(), graph), ("TFX.CFG".into(), b"LANG=3\r\n".into())];
        let game = Game::from_files("test", files.into()).unwrap();
        for (stored, expected) in [
            ("pilot_name = ' René  de ☃'", "firstname=RENé pilotname=DE ?"),
            ("pilot_name = 'Kim'\ncallsign = 'Ace'", "firstname=KIM pilotname=KIM callsign=ACE"),
            ("pilot_name = ''\ncallsign = ''", ""),
        ] {
            let mut settings = Settings::new("tfx");
            Document::parse(&format!("version = 1\n{stored}"))
                .unwrap()
                .read()
                .0
                .apply(&game, &mut settings);
            assert_eq!(settings.language, Language::German);
            let set = settings.variables.iter().map(|(name, value)| format!("{name}={value}"));
            assert_eq!(set.collect::<Vec<_>>().join(" "), expected);
        }
    }
}
