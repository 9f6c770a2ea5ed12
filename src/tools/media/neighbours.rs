//! What a loose file takes from the files around it: a name list and colours.

use std::collections::HashMap;
use std::ops::Range;

use super::format::is_intro_palette;
use super::unpacked::LooseFile;
use super::{MediaFormat, NamedPalette, unpacked};
use crate::formats::Palette;
use crate::formats::battle_isle::{self, Library};
use crate::formats::ilbm::{Colours, Ilbm};
use crate::game::source::Folder;

/// The visible files in a folder, sorted without regard to case.
fn files(folder: &Folder) -> Vec<LooseFile> {
    let mut names = folder.list().unwrap_or_default().files;
    names.retain(|name| !name.starts_with('.'));
    names.sort_by_cached_key(|name| name.to_lowercase());
    names.into_iter().map(|name| LooseFile { folder: folder.clone(), name }).collect()
}

/// The unpacked file of the same stem with another extension, in any case.
fn sibling(file: &LooseFile, extension: &str) -> Option<Vec<u8>> {
    let name = file.named_with(extension);
    let sibling = files(&file.folder).into_iter().find(|it| it.lower_case_name() == name)?;
    unpacked::read(&sibling).ok().map(|file| file.bytes)
}

/// The names in the `.DAT` beside a library.
pub(super) fn names_beside(library: &LooseFile) -> Option<Vec<String>> {
    battle_isle::name_list(&sibling(library, "dat")?)
}

/// Whether this file gives the game's numbers to a library beside it.
pub(super) fn is_name_list(file: &LooseFile, bytes: &[u8]) -> bool {
    let order = || {
        let names = battle_isle::name_list(bytes)?;
        Library::parse(&sibling(file, "lib")?).ok()?.game_order(&names)
    };
    file.lower_case_name().ends_with(".dat") && order().is_some()
}

pub(super) fn among_battle_isle_files(file: &LooseFile) -> bool {
    let mut names = files(&file.folder).into_iter().map(|it| it.lower_case_name());
    names.any(|name| name.ends_with(".lib") || name.ends_with(".pal"))
}

/// Gathers the palettes in the folders of the files that need one, and in the folders above those.
#[derive(Default)]
pub(super) struct PaletteFinder {
    palettes: Vec<NamedPalette>,
    /// The part of `palettes` that each folder gave, by the way to it from the collection's root.
    folders: HashMap<String, Range<usize>>,
}

impl PaletteFinder {
    pub(super) fn into_palettes(self) -> Vec<NamedPalette> {
        self.palettes
    }

    /// The position of the palette that a file's game shows it in, as far as names can tell.
    /// `way` leads from the collection's root to its folder, with a slash after each name.
    pub(super) fn usual(
        &mut self,
        file: &LooseFile,
        way: &str,
        format: MediaFormat,
    ) -> Option<usize> {
        if !format.is_pictorial() && format != MediaFormat::Palettes {
            return None;
        }
        let way_above = match way.strip_suffix('/') {
            Some(way) => &way[..way.rfind('/').map_or(0, |slash| slash + 1)],
            None => "../",
        };
        let here = self.gather(&file.folder, way);
        let above = file.folder.parent().map_or(0..0, |(it, _)| self.gather(&it, way_above));
        let named = |folder: &Range<usize>, name: &str| {
            let own_name =
                |at: usize| self.palettes[at].name.rsplit('/').next().map(str::to_lowercase);
            folder.clone().find(|&at| own_name(at).is_some_and(|it| it == name))
        };
        let standard = || named(&here, "00.pal").or_else(|| named(&above, "00.pal"));
        let name = file.lower_case_name();
        match (format, name.as_str()) {
            (MediaFormat::Library, "bb.dat") => named(&here, "bb.iff").or_else(standard),
            (MediaFormat::Library, "chr14.lib") => here.clone().next().or_else(standard),
            (MediaFormat::Library, _) => standard(),
            (MediaFormat::Film, _) => named(&here, &file.named_with("pal"))
                .or_else(|| named(&here, &format!("ipa{}", name.strip_prefix("intro")?)))
                .or_else(|| here.clone().next())
                .or_else(standard),
            _ => None,
        }
    }

    fn gather(&mut self, folder: &Folder, way: &str) -> Range<usize> {
        if let Some(range) = self.folders.get(way) {
            return range.clone();
        }
        let start = self.palettes.len();
        for file in files(folder) {
            let (name, colours) = (format!("{way}{}", file.name), palettes_in(&file));
            self.palettes.extend(NamedPalette::all_of(&name, colours.unwrap_or_default()));
        }
        self.folders.insert(way.into(), start..self.palettes.len());
        start..self.palettes.len()
    }
}

/// Goes by the name, so that opening one file does not read a whole folder of downloads.
fn palettes_in(file: &LooseFile) -> Option<Vec<Colours>> {
    let bytes = || unpacked::read(file).ok().map(|file| file.bytes);
    match file.lower_case_name().as_str() {
        "bb.iff" => Some(vec![Ilbm::parse(&bytes()?).ok()?.colours?]),
        name if name.ends_with(".col") => Some(vec![Palette::parse(&bytes()?).ok()?.rgb8()]),
        name if name.ends_with(".pal") || is_intro_palette(name) => {
            Some(battle_isle::palette::parse(&bytes()?).ok()?.palettes)
        }
        _ => None,
    }
}
