//! Decodes an item.

use std::fmt::Display;
use std::time::Duration;

use super::{Bank, Item, ItemOrigin, MediaFormat, Movie, font, neighbours};
use crate::engine::sound;
use crate::error::printable;
use crate::formats::battle_isle::{self, Film, Library};
use crate::formats::ilbm::{Colours, Ilbm};
use crate::formats::kind::Kind;
use crate::formats::osl::{Device, Tune};
use crate::formats::script;
use crate::formats::{
    Animation, FormatError, Graph, HEIGHT, Palette, Picture, Screen, WIDTH, cp437, sprites,
};
use crate::{Error, Result};

/// As many as an animation can declare.
const MAX_FRAMES: usize = 65_535;

/// A decoded item.
pub(crate) struct Decoded {
    /// Unpacked, but otherwise as stored.
    pub(crate) bytes: Vec<u8>,
    pub(crate) content: Content,
    /// A fault that spoils only the end of it.
    pub(crate) fault: Option<Error>,
}

/// Bytes taken as they are.
impl From<Vec<u8>> for Decoded {
    fn from(bytes: Vec<u8>) -> Self {
        Self { bytes, content: Content::Data, fault: None }
    }
}

/// What an item holds, by how it is shown.
pub(crate) enum Content {
    /// An IFF picture has all that any single picture needs, so screens and texture pages borrow its type.
    Picture(Box<Ilbm>),
    Bank(Bank),
    Font {
        glyphs: Bank,
        sample: Picture,
    },
    Movie(Movie),
    Palettes {
        palettes: Vec<Colours>,
        bits: u8,
    },
    Tune {
        title: String,
        device: Device,
        length: Duration,
    },
    Text(String),
    Data,
}

impl Content {
    /// The colours that it holds or has of its own.
    pub(crate) fn palettes(&self) -> Vec<Colours> {
        match self {
            Self::Picture(picture) => Vec::from_iter(picture.colours),
            Self::Bank(bank) | Self::Font { glyphs: bank, .. } => {
                Vec::from_iter(bank.colours.as_deref().copied())
            }
            Self::Movie(movie) => Vec::from_iter(movie.colours()),
            Self::Palettes { palettes, .. } => palettes.clone(),
            Self::Tune { .. } | Self::Text(_) | Self::Data => Vec::new(),
        }
    }

    pub(crate) fn bank(&self) -> Option<&Bank> {
        match self {
            Self::Bank(bank) | Self::Font { glyphs: bank, .. } => Some(bank),
            _ => None,
        }
    }

    fn picture(picture: Picture, colours: Option<Colours>, transparent: Option<u8>) -> Self {
        Self::Picture(Box::new(Ilbm {
            picture,
            colours,
            transparent,
            mask: None,
            cycles: Vec::new(),
        }))
    }
}

impl Item {
    pub(crate) fn decode(&self) -> Result<Decoded> {
        let bytes = self.bytes()?;
        let content = match (&self.origin, self.format) {
            (ItemOrigin::Font(style), _) => {
                Content::Font { glyphs: font::bank(style), sample: font::sample(style) }
            }
            (_, MediaFormat::Resource(kind)) => {
                resource(kind, &bytes).map_err(|cause| self.error(cause))?
            }
            (_, MediaFormat::Library) => self.library(&bytes)?,
            (_, MediaFormat::Film) => return self.film(bytes),
            (_, MediaFormat::Palettes) => {
                let file =
                    battle_isle::palette::parse(&bytes).map_err(|cause| self.error(cause))?;
                Content::Palettes { palettes: file.palettes, bits: file.bits }
            }
            (_, MediaFormat::NameList) => {
                Content::Text(numbered(&battle_isle::name_list(&bytes).unwrap_or_default()))
            }
            (_, MediaFormat::Font) => Content::Data,
        };
        Ok(Decoded { bytes, content, fault: None })
    }

    fn library(&self, bytes: &[u8]) -> Result<Content> {
        let library = Library::parse(bytes).map_err(|cause| self.error(cause))?;
        let names = match &self.origin {
            ItemOrigin::File(path) => neighbours::names_beside(path),
            _ => None,
        };
        let bank = Bank::of_library(&library, self.file_name(), &names.unwrap_or_default());
        bank.map(Content::Bank).map_err(|cause| self.error(cause))
    }

    fn film(&self, bytes: Vec<u8>) -> Result<Decoded> {
        let film = Film::parse(bytes.clone());
        match (film.frame_count(), film.fault().map(|fault| self.error(fault))) {
            (0, Some(fault)) => Err(fault),
            (1..=MAX_FRAMES, fault) => {
                Ok(Decoded { bytes, content: Content::Movie(Movie::Film(film)), fault })
            }
            (count, _) => {
                Err(self.error(format!("a film has 1 to {MAX_FRAMES} frames, not {count}")))
            }
        }
    }

    fn error(&self, cause: impl Display) -> Error {
        match &self.origin {
            ItemOrigin::File(path) => Error::damaged(path.label(), cause),
            _ => Error::damaged(&self.name, cause),
        }
    }
}

fn resource(kind: Kind, bytes: &[u8]) -> Result<Content, FormatError> {
    Ok(match kind {
        Kind::Screen => {
            let Screen { palette, pixels } = Screen::parse(bytes)?;
            let picture = Picture { width: WIDTH, height: HEIGHT, pixels: pixels.to_vec() };
            Content::picture(picture, Some(palette.rgb8()), None)
        }
        Kind::Texture => Content::picture(Picture::parse_texture_page(bytes)?, None, Some(0)),
        Kind::Ilbm => Content::Picture(Box::new(Ilbm::parse(bytes)?)),
        Kind::Animation => Content::Movie(Movie::Animation(Box::new(Animation::parse(bytes)?))),
        Kind::Sprites => Content::Bank(Bank::of_sprites(sprites::parse(bytes)?)),
        Kind::Palette => {
            Content::Palettes { palettes: vec![Palette::parse(bytes)?.rgb8()], bits: 6 }
        }
        Kind::Tune => {
            let tune = Tune::parse(bytes)?;
            let length = Duration::from_secs_f64(sound::first_pass(&tune)?.seconds());
            Content::Tune { title: printable(&tune.title()), device: tune.device(), length }
        }
        Kind::Graph => Content::Text(printable(&script::print(&Graph::parse(bytes)?))),
        Kind::Menu | Kind::Text => Content::Text(as_text(bytes)),
        Kind::Other => Content::Data,
    })
}

/// Code page 437 with plain line ends, and a mark for each other control code.
pub(crate) fn as_text(bytes: &[u8]) -> String {
    let text = cp437::decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
    printable(text.trim_end_matches(['\0', '\x1a']))
}

fn numbered(names: &[String]) -> String {
    names
        .iter()
        .enumerate()
        .map(|(number, name)| format!("{number:>4}  {}\n", printable(name)))
        .collect()
}
