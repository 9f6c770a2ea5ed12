//! What a loose file takes from the files around it: a name list and colours.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::format::is_intro_palette;
use super::{MediaFormat, NamedPalette, unpacked};
use crate::formats::Palette;
use crate::formats::battle_isle::{self, Library};
use crate::formats::ilbm::{Colours, Ilbm};
use crate::tools::input;

pub(super) fn lower_case_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(super) fn folder_of(file: &Path) -> PathBuf {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new(".")).into()
}

/// A path as seen from `root`, with forward slashes.
pub(super) fn name_within(root: &Path, path: &Path) -> String {
    let parts = path.strip_prefix(root).unwrap_or(path).iter().map(|part| part.to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}

/// The visible files and folders in a folder, sorted without regard to case.
pub(super) fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths = input::entries(folder).unwrap_or_default();
    paths.retain(|path| !lower_case_name(path).starts_with('.'));
    paths.sort_by_cached_key(|path| (lower_case_name(path), path.clone()));
    paths
}

/// The unpacked file of the same stem with another extension, in any case.
fn sibling(path: &Path, extension: &str) -> Option<Vec<u8>> {
    let name = lower_case_name(&path.with_extension(extension));
    let sibling = children(&folder_of(path))
        .into_iter()
        .find(|path| lower_case_name(path) == name && input::is_file(path))?;
    unpacked::read(&sibling).ok().map(|file| file.bytes)
}

/// The names in the `.DAT` beside a library.
pub(super) fn names_beside(library: &Path) -> Option<Vec<String>> {
    battle_isle::name_list(&sibling(library, "dat")?)
}

/// Whether this file gives the game's numbers to a library beside it.
pub(super) fn is_name_list(path: &Path, bytes: &[u8]) -> bool {
    let order = || {
        let names = battle_isle::name_list(bytes)?;
        Library::parse(&sibling(path, "lib")?).ok()?.game_order(&names)
    };
    lower_case_name(path).ends_with(".dat") && order().is_some()
}

pub(super) fn among_battle_isle_files(path: &Path) -> bool {
    let mut names = children(&folder_of(path)).into_iter().map(|path| lower_case_name(&path));
    names.any(|name| name.ends_with(".lib") || name.ends_with(".pal"))
}

/// Gathers the palettes in the folders of the files that need one, and in the folders above those.
pub(super) struct PaletteFinder {
    root: PathBuf,
    palettes: Vec<NamedPalette>,
    /// The part of `palettes` that each folder gave, by its canonical path.
    folders: HashMap<PathBuf, Range<usize>>,
}

impl PaletteFinder {
    pub(super) fn new(root: &Path) -> Self {
        Self { root: root.into(), palettes: Vec::new(), folders: HashMap::new() }
    }

    pub(super) fn into_palettes(self) -> Vec<NamedPalette> {
        self.palettes
    }

    /// The position of the palette that a file's game shows it in, as far as names can tell.
    pub(super) fn usual(&mut self, path: &Path, format: MediaFormat) -> Option<usize> {
        if !format.is_pictorial() && format != MediaFormat::Palettes {
            return None;
        }
        let folder = folder_of(path);
        let (here, above) = (self.gather(&folder), self.gather(&folder.join("..")));
        let named = |folder: &Range<usize>, name: &str| {
            folder.clone().find(|&at| lower_case_name(Path::new(&self.palettes[at].name)) == name)
        };
        let standard = || named(&here, "00.pal").or_else(|| named(&above, "00.pal"));
        let name = lower_case_name(path);
        match (format, name.as_str()) {
            (MediaFormat::Library, "bb.dat") => named(&here, "bb.iff").or_else(standard),
            (MediaFormat::Library, "chr14.lib") => here.clone().next().or_else(standard),
            (MediaFormat::Library, _) => standard(),
            (MediaFormat::Film, _) => named(&here, &lower_case_name(&path.with_extension("pal")))
                .or_else(|| named(&here, &format!("ipa{}", name.strip_prefix("intro")?)))
                .or_else(|| here.clone().next())
                .or_else(standard),
            _ => None,
        }
    }

    fn gather(&mut self, folder: &Path) -> Range<usize> {
        let key = folder.canonicalize().unwrap_or_else(|_| folder.into());
        if let Some(range) = self.folders.get(&key) {
            return range.clone();
        }
        let start = self.palettes.len();
        for path in children(folder) {
            let name = without_detour(&name_within(&self.root, &path));
            self.palettes
                .extend(NamedPalette::all_of(&name, palettes_in(&path).unwrap_or_default()));
        }
        self.folders.insert(key, start..self.palettes.len());
        start..self.palettes.len()
    }
}

/// Turns `LIB/../00.PAL` into `00.PAL`.
fn without_detour(name: &str) -> String {
    let Some((before, after)) = name.split_once("/../") else { return name.into() };
    before.rsplit_once('/').map_or_else(|| after.into(), |(parent, _)| format!("{parent}/{after}"))
}

/// Goes by the name, so that opening one file does not read a whole folder of downloads.
fn palettes_in(path: &Path) -> Option<Vec<Colours>> {
    let bytes = || input::is_file(path).then(|| unpacked::read(path).ok())?.map(|file| file.bytes);
    match lower_case_name(path).as_str() {
        "bb.iff" => Some(vec![Ilbm::parse(&bytes()?).ok()?.colours?]),
        name if name.ends_with(".col") => Some(vec![Palette::parse(&bytes()?).ok()?.rgb8()]),
        name if name.ends_with(".pal") || is_intro_palette(name) => {
            Some(battle_isle::palette::parse(&bytes()?).ok()?.palettes)
        }
        _ => None,
    }
}
