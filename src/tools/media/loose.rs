//! Files that are not part of a TFX game: one alone, or a folder such as Battle Isle's.

use std::path::Path;

use super::neighbours::{self, PaletteFinder};
use super::unpacked::{LooseFile, Packing, UnpackedFile, is_too_large, read};
use super::{Collection, Item, ItemOrigin, MediaFormat, MediaInput, game};
use crate::formats::kind::Kind;
use crate::formats::{Archive, executable};
use crate::game::source::{ContainerContents, Folder};
use crate::{Error, Result};

const MAX_DEPTH: usize = 32;
const MAX_FILES: usize = 20_000;

/// Opens one file. `None` leaves it to be tried as a game: an archive, a disc image or a zip.
pub(super) fn open_file(path: &Path) -> Result<Option<Collection>> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let loose = &LooseFile { folder: Folder::around(path), name };
    let lower_case = loose.lower_case_name();
    if lower_case.ends_with("did.dat") || is_too_large(loose) || ContainerContents::may_be_in(path)
    {
        return Ok(None);
    }
    let file = read(loose)?;
    let label = path.display().to_string();
    let input = MediaInput::File(path.into());
    if let Ok(typeface) = executable::parse(&file.bytes) {
        let (items, palettes) = (game::fonts(&typeface, "").collect(), Vec::new());
        return Ok(Some(Collection { label, items, palettes, input }));
    }
    let format = format_of(loose, &file);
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
        && (is_archive() || !neighbours::among_battle_isle_files(loose))
    {
        return Ok(None);
    }
    let mut finder = PaletteFinder::default();
    let items = vec![item(loose, "", format, file.bytes.len(), &mut finder)];
    Ok(Some(Collection { label, items, palettes: finder.into_palettes(), input }))
}

/// Opens every file under a folder. `None` means that it has no media, or is a TFX game after all.
pub(super) fn open_folder(root: &Path) -> Result<Option<Collection>> {
    open_all(root, &Folder::Host(root.into()), MediaInput::Folder(root.into()))
}

/// The same for an archive or a disc image. `None` may also mean that the file is neither.
pub(super) fn open_container(path: &Path) -> Result<Option<Collection>> {
    let Some(ContainerContents { root, parts }) = ContainerContents::of(path)? else {
        return Ok(None);
    };
    open_all(path, &root, MediaInput::Container(parts))
}

fn open_all(path: &Path, root: &Folder, input: MediaInput) -> Result<Option<Collection>> {
    let mut files = Vec::new();
    list(root, "", MAX_DEPTH, &mut files)?;
    if files.iter().any(|(_, file)| file.lower_case_name() == "did.dat") {
        return Ok(None);
    }
    let mut finder = PaletteFinder::default();
    let describe = |(way, loose): &(String, LooseFile)| {
        // A file that cannot be read tells why when it is decoded.
        let file = read(loose).unwrap_or(UnpackedFile { bytes: Vec::new(), packing: None });
        item(loose, way, format_of(loose, &file), file.bytes.len(), &mut finder)
    };
    let items: Vec<_> = files.iter().map(describe).collect();
    let worthwhile = items
        .iter()
        .any(|item| !matches!(item.format, MediaFormat::Resource(Kind::Text | Kind::Other)));
    let label = path.display().to_string();
    Ok(worthwhile.then(|| Collection { label, items, palettes: finder.into_palettes(), input }))
}

/// Adds the visible files, each after the way to its folder, sorted without regard to case.
fn list(
    folder: &Folder,
    way: &str,
    depth: usize,
    files: &mut Vec<(String, LooseFile)>,
) -> Result<()> {
    let listing = folder.list().unwrap_or_default();
    let folders = listing.folders.into_iter().map(|name| (name, true));
    let mut entries: Vec<_> =
        listing.files.into_iter().map(|name| (name, false)).chain(folders).collect();
    entries.retain(|(name, _)| !name.starts_with('.') && name != "__MACOSX");
    entries.sort_by_cached_key(|(name, _)| (name.to_lowercase(), name.clone()));
    for (name, is_folder) in entries {
        match is_folder.then(|| folder.enter(&name)) {
            None => files.push((way.into(), LooseFile { folder: folder.clone(), name })),
            Some(Folder::Host(path)) if path.is_symlink() => {}
            Some(inner) => {
                let too_deep = format!("it is past the limit of {MAX_DEPTH} levels of folders");
                let depth =
                    depth.checked_sub(1).ok_or_else(|| Error::limit(inner.label(), too_deep))?;
                list(&inner, &format!("{way}{name}/"), depth, files)?;
            }
        }
        if files.len() > MAX_FILES {
            let cause = format!("it is past the limit of {MAX_FILES} files");
            return Err(
                Error::damaged(folder.label(), cause).with_hint("name the game's own folder")
            );
        }
    }
    Ok(())
}

fn format_of(loose: &LooseFile, file: &UnpackedFile) -> MediaFormat {
    let name = loose.lower_case_name();
    if let Some(format) = MediaFormat::of_battle_isle(&name, &file.bytes) {
        return format;
    }
    if neighbours::is_name_list(loose, &file.bytes) {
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
    file: &LooseFile,
    way: &str,
    format: MediaFormat,
    size: usize,
    finder: &mut PaletteFinder,
) -> Item {
    let name = format!("{way}{}", file.name);
    Item {
        palette: finder.usual(file, way, format),
        ..Item::new(name, format, size, ItemOrigin::File(file.clone()))
    }
}
