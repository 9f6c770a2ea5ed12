//! Files that are not part of a TFX game: one alone, or a folder such as Battle Isle's.

use std::path::{Path, PathBuf};

use super::neighbours::{self, PaletteFinder, lower_case_name};
use super::unpacked::{Packing, UnpackedFile, is_too_large, read};
use super::{Collection, Item, ItemOrigin, MediaFormat, MediaInput, game};
use crate::formats::kind::Kind;
use crate::formats::{Archive, executable};
use crate::tools::input;
use crate::{Error, Result};

const MAX_DEPTH: usize = 32;
const MAX_FILES: usize = 20_000;

/// Opens one file. `None` leaves it to be tried as a game: an archive, a disc image or a zip.
pub(super) fn open_file(path: &Path) -> Result<Option<Collection>> {
    let lower_case = lower_case_name(path);
    let holds_a_game =
        ["did.dat", ".cue", ".iso", ".zip"].iter().any(|end| lower_case.ends_with(end));
    if holds_a_game || is_too_large(path) {
        return Ok(None);
    }
    let file = read(path)?;
    let label = path.display().to_string();
    let input = MediaInput::File(path.into());
    if let Ok(typeface) = executable::parse(&file.bytes) {
        let (items, palettes) = (game::fonts(&typeface, "").collect(), Vec::new());
        return Ok(Some(Collection { label, items, palettes, input }));
    }
    let format = format_of(path, &file);
    let unknown = match format {
        MediaFormat::Resource(Kind::Other) => true,
        // An archive has no signature, and one that holds only texts looks like a text.
        MediaFormat::Resource(Kind::Text) => lower_case.ends_with(".dat"),
        _ => false,
    };
    let is_archive =
        || Archive::parse(&file.bytes).is_ok_and(|archive| !archive.entries().is_empty());
    if unknown
        && file.packing.is_none()
        && (is_archive() || !neighbours::among_battle_isle_files(path))
    {
        return Ok(None);
    }
    let root = neighbours::folder_of(path);
    let mut finder = PaletteFinder::new(&root);
    let items = vec![item(path, &root, format, file.bytes.len(), &mut finder)];
    Ok(Some(Collection { label, items, palettes: finder.into_palettes(), input }))
}

/// Opens every file under a folder. `None` means that it has no media, or is a TFX game after all.
pub(super) fn open_folder(root: &Path) -> Result<Option<Collection>> {
    let mut paths = Vec::new();
    list(root, MAX_DEPTH, &mut paths)?;
    if paths.iter().any(|path| lower_case_name(path) == "did.dat") {
        return Ok(None);
    }
    let mut finder = PaletteFinder::new(root);
    let describe = |path: &PathBuf| {
        // A file that cannot be read tells why when it is decoded.
        let file = read(path).unwrap_or(UnpackedFile { bytes: Vec::new(), packing: None });
        item(path, root, format_of(path, &file), file.bytes.len(), &mut finder)
    };
    let items: Vec<_> = paths.iter().map(describe).collect();
    let worthwhile = items
        .iter()
        .any(|item| !matches!(item.format, MediaFormat::Resource(Kind::Text | Kind::Other)));
    let (label, input) = (root.display().to_string(), MediaInput::Folder(root.into()));
    Ok(worthwhile.then(|| Collection { label, items, palettes: finder.into_palettes(), input }))
}

fn list(folder: &Path, depth: usize, files: &mut Vec<PathBuf>) -> Result<()> {
    for path in neighbours::children(folder) {
        if input::is_file(&path) {
            files.push(path);
        } else if input::is_folder(&path) && !path.is_symlink() {
            let too_deep = format!("it is past the limit of {MAX_DEPTH} levels of folders");
            let depth =
                depth.checked_sub(1).ok_or_else(|| Error::limit(path.display(), too_deep))?;
            list(&path, depth, files)?;
        }
        if files.len() > MAX_FILES {
            let cause = format!("it is past the limit of {MAX_FILES} files");
            return Err(
                Error::damaged(folder.display(), cause).with_hint("name the game's own folder")
            );
        }
    }
    Ok(())
}

fn format_of(path: &Path, file: &UnpackedFile) -> MediaFormat {
    let name = lower_case_name(path);
    if let Some(format) = MediaFormat::of_battle_isle(&name, &file.bytes) {
        return format;
    }
    if neighbours::is_name_list(path, &file.bytes) {
        return MediaFormat::NameList;
    }
    match (Kind::of(&file.bytes), file.packing) {
        (Kind::Text, Some(Packing::Tpwm)) => MediaFormat::Resource(Kind::Text),
        // TFX has no such packing, so any likeness to its formats is chance.
        (_, Some(Packing::Tpwm)) => MediaFormat::Resource(Kind::Other),
        (kind, _) => MediaFormat::of_resource(&name, kind),
    }
}

fn item(
    path: &Path,
    root: &Path,
    format: MediaFormat,
    size: usize,
    finder: &mut PaletteFinder,
) -> Item {
    let name = neighbours::name_within(root, path);
    Item {
        palette: finder.usual(path, format),
        ..Item::new(name, format, size, ItemOrigin::File(path.into()))
    }
}
