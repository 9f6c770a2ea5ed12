//! A TFX game's resources and fonts as items.

use super::{Collection, Item, ItemOrigin, MediaFormat, MediaInput, NamedPalette};
use crate::formats::Typeface;
use crate::formats::kind::Kind;
use crate::game::Game;
use crate::tools::catalogue::{Catalogue, Resource};
use crate::{Error, Result};

impl Collection {
    /// Lists a game: what has a name, then its fonts, then the rest by kind.
    pub(crate) fn of_game(game: Game) -> Self {
        let mut items: Vec<_> =
            Catalogue::of(&game).resources.iter().map(|resource| item(&game, resource)).collect();
        if !game.has_substitute_font() || game.is_demo() {
            items.extend(fonts(game.typeface(), "fonts\\"));
        }
        items.sort_by_cached_key(|item| {
            (item.name.starts_with('#').then(|| item.format.name()), item.name.clone())
        });
        // A sprite is often meant for the screen behind it, so screens offer their colours too.
        let of_kind =
            |kind| items.iter().filter(move |item| item.format == MediaFormat::Resource(kind));
        let sources = of_kind(Kind::Palette).chain(of_kind(Kind::Screen));
        let palettes = sources
            .filter_map(|item| {
                Some(NamedPalette::all_of(&item.name, item.decode().ok()?.content.palettes()))
            })
            .flatten()
            .collect();
        Self { label: game.source().label().into(), items, palettes, input: MediaInput::Game(game) }
    }
}

fn item(game: &Game, resource: &Resource) -> Item {
    let name = resource.label();
    let format = MediaFormat::of_resource(&name, resource.kind);
    Item {
        id: resource.id,
        users: resource.uses.iter().map(ToString::to_string).collect(),
        ..Item::new(name, format, resource.size as usize, ItemOrigin::Resource(game.clone()))
    }
}

/// The ten styles, under a folder's name or none.
pub(super) fn fonts<'a>(
    typeface: &'a Typeface,
    folder: &'a str,
) -> impl Iterator<Item = Item> + 'a {
    let font = move |(number, style)| {
        Item::new(format!("{folder}style-{number}"), MediaFormat::Font, 0, ItemOrigin::Font(style))
    };
    typeface.styles.iter().cloned().enumerate().map(font)
}

pub(super) fn read(game: &Game, item: &Item) -> Result<Vec<u8>> {
    let bytes = item.id.map_or_else(|| game.read_loose(&item.name), |id| game.read_id(id))?;
    bytes.ok_or_else(|| Error::missing(&item.name, "it has gone since the game was opened"))
}
