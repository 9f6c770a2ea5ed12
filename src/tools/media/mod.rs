//! Any supported file, TFX game or Battle Isle folder as a list of items, each decoded on request.
//!
//! `retrace extract` and the window's browser both work from this.

mod bank;
mod colours;
mod content;
mod font;
mod format;
mod game;
mod loose;
mod movie;
mod neighbours;
mod palette_choice;
mod unpacked;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub(crate) use bank::{Bank, BankEntry, Cel, Gap, GapKind};
pub(crate) use colours::{Base, Colouring, NamedPalette};
pub(crate) use content::{Content, Decoded, as_text};
pub(crate) use format::MediaFormat;
pub(crate) use movie::{Movie, Projector};

use crate::formats::archive::ResourceId;
use crate::formats::font::Style;
use crate::game::Game;
use crate::tools::guard::Guard;
use crate::tools::input;
use crate::{Error, Result};

/// Who worked out Battle Isle's formats. The article asks for this credit and link.
pub(crate) const CREDIT: &str = "Battle Isle formats: DragonSphere, ModdingWiki";
pub(crate) const CREDIT_LINK: &str = "https://moddingwiki.shikadi.net/";

/// What there is to see in a game, a folder or a file.
pub(crate) struct Collection {
    pub(crate) label: String,
    pub(crate) items: Vec<Item>,
    /// Colours on offer for the pictures that have none.
    pub(crate) palettes: Vec<NamedPalette>,
    pub(crate) input: MediaInput,
}

/// What a collection was opened from.
pub(crate) enum MediaInput {
    Game(Game),
    Folder(PathBuf),
    File(PathBuf),
    /// An archive or a disc image, with all the files that it is made of.
    Container(Vec<PathBuf>),
}

/// One resource, not yet decoded.
pub(crate) struct Item {
    /// A path with either separator, or `#` and the identifier if the name is not known.
    pub(crate) name: String,
    pub(crate) id: Option<ResourceId>,
    pub(crate) format: MediaFormat,
    /// Unpacked, where it does unpack.
    pub(crate) size: usize,
    /// The statements that use it.
    pub(crate) users: Vec<String>,
    /// Which of the collection's palettes its game shows it in, where that is known.
    palette: Option<usize>,
    origin: ItemOrigin,
}

enum ItemOrigin {
    /// The game has it under the item's identifier or name.
    Resource(Game),
    File(unpacked::LooseFile),
    Font(Style),
}

impl Item {
    fn new(name: String, format: MediaFormat, size: usize, origin: ItemOrigin) -> Self {
        Self { name, id: None, format, size, users: Vec::new(), palette: None, origin }
    }

    /// The last part of its name.
    pub(crate) fn file_name(&self) -> &str {
        self.name.rsplit(['/', '\\']).next().unwrap_or(&self.name)
    }

    /// Whether it is of a kind, if one is given, and each word is in its name or identifier.
    pub(crate) fn matches(&self, kind: Option<&str>, words: &str) -> bool {
        let id = self.id.map(|id| format!(" #{id}")).unwrap_or_default();
        let known_as = plain_path(&self.name) + &id;
        kind.is_none_or(|kind| kind.eq_ignore_ascii_case(self.format.name()))
            && plain_path(words).split_whitespace().all(|word| known_as.contains(word))
    }

    /// Its bytes, unpacked. A font has none of its own.
    pub(crate) fn bytes(&self) -> Result<Vec<u8>> {
        match &self.origin {
            ItemOrigin::Resource(game) => game::read(game, self),
            ItemOrigin::File(path) => unpacked::read(path).map(|file| file.bytes),
            ItemOrigin::Font(_) => Ok(Vec::new()),
        }
    }
}

impl Collection {
    /// Opens a game in any of its forms, a folder of other files, or one file.
    pub(crate) fn open(path: &Path, disc: Option<&Path>) -> Result<Self> {
        if disc.is_none()
            && input::is_file(path)
            && let Some(collection) = loose::open_file(path)?
        {
            return Ok(collection);
        }
        match Game::open(path, disc) {
            Ok(game) => Ok(Self::of_game(game)),
            Err(error) if disc.is_none() && input::is_folder(path) => {
                loose::open_folder(path)?.ok_or(error)
            }
            Err(error) if disc.is_none() => loose::open_container(path).ok().flatten().ok_or(error),
            Err(error) => Err(error),
        }
    }

    /// Whether a path that is no game has something to browse.
    pub(crate) fn is_media(path: &Path) -> bool {
        if input::is_folder(path) {
            return matches!(loose::open_folder(path), Ok(Some(_)));
        }
        // A damaged file counts, since opening it tells what is wrong with it.
        input::is_file(path) && !matches!(loose::open_file(path), Ok(None))
            || matches!(loose::open_container(path), Ok(Some(_)))
    }

    /// The kinds of item that it has, in alphabetical order, with the number of each.
    pub(crate) fn kinds(&self) -> BTreeMap<&'static str, usize> {
        let mut counts = BTreeMap::new();
        for item in &self.items {
            *counts.entry(item.format.name()).or_default() += 1;
        }
        counts
    }

    /// The items that [match](Item::matches). It is an error if the filter leaves none.
    pub(crate) fn select(&self, kind: Option<&str>, words: &str) -> Result<Vec<&Item>> {
        let items: Vec<_> = self.items.iter().filter(|item| item.matches(kind, words)).collect();
        if items.is_empty() && !self.items.is_empty() {
            let kinds = Vec::from_iter(self.kinds().into_keys()).join(", ");
            return Err(Error::missing(&self.label, "no item has that kind and name")
                .with_hint(format!("its kinds are {kinds}")));
        }
        Ok(items)
    }

    /// Keeps outputs away from what it was opened from.
    pub(crate) fn guard(&self) -> Guard {
        match &self.input {
            MediaInput::Game(game) => Guard::default().game(game),
            MediaInput::Folder(folder) => Guard::default().game_folders([folder]),
            MediaInput::File(file) => Guard::default().files([file]),
            MediaInput::Container(parts) => Guard::default().files(parts),
        }
    }

    /// What was amiss when it was opened, though it could be.
    pub(crate) fn warnings(&self) -> &[String] {
        self.game().map_or(&[], Game::warnings)
    }

    pub(crate) fn game(&self) -> Option<&Game> {
        match &self.input {
            MediaInput::Game(game) => Some(game),
            MediaInput::Folder(_) | MediaInput::File(_) | MediaInput::Container(_) => None,
        }
    }

    /// Whether [`CREDIT`] is due.
    pub(crate) fn has_battle_isle_data(&self) -> bool {
        self.items.iter().any(|item| item.format.is_battle_isle())
    }
}

/// In lower case and with forward slashes, for comparing.
fn plain_path(path: &str) -> String {
    path.to_lowercase().replace('\\', "/")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn data(path: &str) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(path)
    }

    #[test]
    fn damaged_files_decode_or_are_named_in_an_error() {
        let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(1914));
        for sample in [
            "battle-isle/hl/LIB/ODD.LIB",
            "battle-isle/hl/LIB/SPARSE.LIB",
            "battle-isle/bi/LIB/BIGUNIT.LIB",
            "battle-isle/bi/ANIM/FILM.A00",
            "formats/picture/packed.iff",
        ] {
            let sound = Collection::open(&data(sample), None).unwrap().items[0].bytes().unwrap();
            let path = folder.path().join(data(sample).file_name().unwrap());
            for _ in 0..200 {
                let mut bytes = sound.clone();
                // The signature stays, and most damage falls in the headers.
                for reach in [64, 64, bytes.len(), bytes.len()] {
                    bytes[random.usize(12..reach)] = random.u8(..);
                }
                std::fs::write(&path, bytes).unwrap();
                if let Err(error) = Collection::open(&path, None).unwrap().items[0].decode() {
                    assert!(error.message().starts_with(&path.display().to_string()), "{error}");
                }
            }
        }
    }
}
