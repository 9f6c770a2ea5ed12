//! Which of a collection's palettes an item gets, and which one a user means.

use std::path::Path;

use super::{Collection, Colouring, Item, NamedPalette, plain_path};
use crate::formats::ilbm::Colours;
use crate::{Error, Result};

impl Collection {
    /// The palette for an item without colours. `None` calls for the grey ramp.
    pub(crate) fn palette_for<'a>(
        &'a self,
        item: &Item,
        chosen: &'a Colouring,
    ) -> Option<&'a NamedPalette> {
        chosen.palette.as_ref().or(item.palette.map(|position| &self.palettes[position]))
    }

    /// Finds the colours that a user means: `grey`, a file, or the name of a palette or picture here.
    /// `:N` after it picks one of several.
    pub(crate) fn find_palette(&self, wanted: &str) -> Result<NamedPalette> {
        if ["grey", "gray"].contains(&wanted) {
            return Ok(NamedPalette::grey_ramp());
        }
        let numbered =
            wanted.rsplit_once(':').and_then(|(name, number)| Some((name, number.parse().ok()?)));
        let (name, number): (_, usize) = numbered.unwrap_or((wanted, 1));
        let Some(palettes) = self.palettes_named(name)? else {
            let offered = self.palettes.iter().find(|palette| names_match(&palette.name, wanted));
            return offered.cloned().ok_or_else(|| {
                Error::refused(format!(
                    "there is no palette \"{wanted}\", as a file or in {}",
                    self.label
                ))
                .with_hint("name a .col or .pal file, or a picture that has colours")
            });
        };
        match number.checked_sub(1).and_then(|position| palettes.get(position)) {
            Some(&colours) => Ok(NamedPalette { name: wanted.into(), colours }),
            None if palettes.is_empty() => Err(Error::missing(name, "it has no colours to give")),
            None => Err(Error::unfit(
                name,
                format!("its palettes are numbered 1 to {}", palettes.len()),
            )),
        }
    }

    fn palettes_named(&self, name: &str) -> Result<Option<Vec<Colours>>> {
        let palettes = |item: &Item| Ok(item.decode()?.content.palettes());
        if Path::new(name).is_file() {
            let file = super::loose::open_file(Path::new(name))?;
            return file
                .iter()
                .flat_map(|file| &file.items)
                .next()
                .map_or(Ok(Vec::new()), palettes)
                .map(Some);
        }
        let by_id = |item: &&Item| item.id.is_some_and(|id| names_match(&format!("#{id}"), name));
        let mut items = self.items.iter();
        let whole = items.clone().find(|item| item.name.eq_ignore_ascii_case(name) || by_id(item));
        whole.or_else(|| items.find(|item| names_match(&item.name, name))).map(palettes).transpose()
    }
}

/// Whether `wanted` is the path `name` or an end of it, in any case and with either separator.
fn names_match(name: &str, wanted: &str) -> bool {
    let plain = |path: &str| format!("/{}", plain_path(path));
    plain(name).ends_with(&plain(wanted))
}
