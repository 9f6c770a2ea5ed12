//! Any language that a game may have: one of the original five, or one that its sources added.

use std::fmt::{self, Debug, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Game, Result};

const LONGEST_NAME: usize = 16;

/// One of the original's five languages. It prints as the name of its folder.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    /// The one that stands in for a missing translation.
    #[default]
    English,
    /// French.
    French,
    /// German.
    German,
    /// Italian.
    Italian,
    /// Spanish.
    Spanish,
}

impl Language {
    /// In the order of the game's set-up program.
    pub const ALL: [Self; 5] =
        [Self::English, Self::French, Self::German, Self::Italian, Self::Spanish];

    /// The name of its folder.
    pub fn name(self) -> &'static str {
        ["english", "french", "german", "italian", "spanish"][self as usize]
    }
}

impl Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(text)).ok_or_else(
            || {
                let names = Self::ALL.map(Self::name).join(", ");
                Error::refused(format!("\"{text}\" is not one of the game's languages: {names}"))
            },
        )
    }
}

/// A language by the name of its folder, such as `german` or `dutch`, which is how it prints.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Locale([u8; LONGEST_NAME]);

impl Locale {
    /// The languages that `game` can be played in: [`Language::ALL`], then those that were added.
    pub fn all_of(game: &Game) -> Vec<Self> {
        let added = game.added_languages().iter().filter_map(|name| name.parse::<Self>().ok());
        let added = added.filter(|locale| locale.original().is_none());
        Language::ALL.into_iter().map(Self::from).chain(added).collect()
    }

    /// The name of its folder, in lower case.
    pub fn name(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default().trim_end_matches('\0')
    }

    /// Which of the original five it is, if any.
    pub fn original(self) -> Option<Language> {
        Language::ALL.into_iter().find(|language| language.name() == self.name())
    }

    /// Its name as a menu shows it.
    pub(crate) fn title(self) -> String {
        let (first, rest) = self.name().split_at(1);
        first.to_ascii_uppercase() + rest
    }

    /// Fails, saying which languages there are, unless `game` has this one.
    pub(crate) fn require_in(self, game: &Game) -> Result<Self> {
        if self.original().is_some() || Self::all_of(game).contains(&self) {
            return Ok(self);
        }
        let names = Vec::from_iter(Self::all_of(game).iter().map(Self::to_string)).join(", ");
        Err(Error::refused(format!("\"{self}\" is not one of the game's languages: {names}")))
    }

    fn named(name: &str) -> Self {
        Self(std::array::from_fn(|at| name.as_bytes().get(at).map_or(0, u8::to_ascii_lowercase)))
    }
}

impl Default for Locale {
    fn default() -> Self {
        Language::default().into()
    }
}

impl From<Language> for Locale {
    fn from(language: Language) -> Self {
        Self::named(language.name())
    }
}

impl Display for Locale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Debug for Locale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.title())
    }
}

impl FromStr for Locale {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_name = text.len() <= LONGEST_NAME
            && text.starts_with(|c: char| c.is_ascii_alphabetic())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        is_name.then(|| Self::named(text)).ok_or_else(|| {
            Error::refused(format!(
                "\"{text}\" cannot name a language, as english or pt-br can: use a letter from a to \
                 z, then up to {} more letters, digits, - or _",
                LONGEST_NAME - 1
            ))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_has_the_five_languages_and_those_that_it_lists() {
        let list = ("LANGUAGE.LST".into(), b"Dutch\r\n\r\ngerman\r\n../x\r\ndutch\r\n".to_vec());
        let game = Game::from_files("game", [list].into()).unwrap();
        let names = Vec::from_iter(Locale::all_of(&game).into_iter().map(Locale::title));
        assert_eq!(names, ["English", "French", "German", "Italian", "Spanish", "Dutch"]);
        let refusal = "Latin".parse::<Locale>().unwrap().require_in(&game).unwrap_err();
        assert!(refusal.message().ends_with("spanish, dutch"), "{refusal}");
    }

    #[test]
    fn a_name_is_fit_for_a_folder() {
        assert_eq!("GERMAN".parse::<Locale>().unwrap().original(), Some(Language::German));
        for name in ["", "a b", "a\\b", "1st", "français", "seventeen-letters"] {
            assert!(name.parse::<Locale>().is_err(), "{name}");
        }
    }
}
