//! Finds the files of a source folder, and tells what each is for.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::engine::machine::{Language, Locale};
use crate::formats::archive::ResourceId;
use crate::formats::cp437;
use crate::formats::kind::Kind;
use crate::formats::ra::LARGEST_RESOURCE;
use crate::formats::script;
use crate::tools::ledger::{BUILD_NOTE, Maker};
use crate::tools::text_file;
use crate::{Error, Result};

const DEEPEST: usize = 8;
const MOST_FILES: usize = 200_000;
/// How many files are opened in search of a script before a folder is taken for something else.
const MOST_SNIFFED: usize = 2000;
/// A script's first line may come after this many bytes of comments.
const OPENING: u64 = 4096;

const LOOSE: [&str; 4] = ["tfx.bat", "tfx.cfg", "tfx.dat", "start.exe"];
/// Extensions of the game's own formats, and the folders where it looks for them.
const HOMES: [(&str, &str); 8] = [
    ("par", ""),
    ("lbm", "iff\\raw\\"),
    ("256", "anim\\"),
    ("col", "colours\\"),
    ("opt", "lev\\"),
    ("adl", "tunes\\"),
    ("rld", "tunes\\"),
    ("scc", "tunes\\"),
];

/// What a source file becomes. Names are in lower case.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// The graph of this name.
    Script(String),
    /// The still of this name.
    Still(String),
    /// A frame of this animation, by its number.
    Frame(String, u64),
    /// This resource, once it is in code page 437, if its folder turns out to be a language's.
    Briefing(String),
    /// A PO file of this language.
    Translation(String),
    /// This resource, as it is.
    Ready(String),
    /// This file beside the archive.
    Loose(String),
    Unused,
}

/// Every folder and extension that a compiled resource's name can have.
pub(super) fn homes() -> (Vec<String>, Vec<String>) {
    let named = HOMES.iter().map(|home| home.1.to_string()).filter(|folder| !folder.is_empty());
    let mut folders: Vec<_> = named.chain(Language::ALL.map(|name| format!("{name}\\"))).collect();
    folders.dedup();
    let extensions = HOMES.iter().map(|home| home.0).chain(["txt"]);
    (folders, extensions.map(|extension| format!(".{extension}")).collect())
}

/// The folder and the extension that a resource of some kind has, if it is one of the game's formats.
pub(super) fn home_of(kind: Kind) -> Option<(&'static str, &'static str)> {
    let is_of_kind = |home: &&(&str, &str)| Kind::from_name(&format!(".{}", home.0)) == Some(kind);
    HOMES.iter().find(is_of_kind).map(|&(extension, folder)| (folder, extension))
}

/// The identifier that a resource's name spells, as `anim\86b7b578.256` does.
pub(super) fn identifier(name: &str) -> Option<ResourceId> {
    let file = name.rsplit('\\').next().unwrap_or_default();
    ResourceId::from_text(file.rsplit_once('.').map_or(file, |(stem, _)| stem))
}

/// The resources of which any one will do for a briefing.
pub(super) fn translations(file: &str, languages: &[Locale]) -> Vec<String> {
    languages.iter().map(|language| format!("{language}\\{file}").to_ascii_lowercase()).collect()
}

/// The files that building a source folder reads. One that cannot be listed has none.
pub(crate) fn source_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let listed = list(folder).unwrap_or_default().into_iter();
    listed.filter(|(role, _)| *role != Role::Unused).map(|(_, path)| path)
}

/// A number that changes when any source is saved, added or removed.
pub(crate) fn stamp(folder: &Path) -> u64 {
    let mut hasher = DefaultHasher::new();
    for path in source_files(folder) {
        let state = path.metadata().ok().map(|it| (it.len(), it.modified().ok()));
        (path, state).hash(&mut hasher);
    }
    hasher.finish()
}

/// Whether a folder has a PO file in it, or a script in it or just below it, and is not a game into which one was dumped.
pub(crate) fn is_project(folder: &Path) -> bool {
    let is_copy = |path: &Path| {
        let is_image = [".cue", ".iso"].iter().any(|ending| lower_name(path).ends_with(ending));
        is_image || holds_any(path, &["did.dat"]) && !Maker::Build.made(path)
    };
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    if is_game(folder) || entries.any(|entry| is_copy(&entry.path())) {
        return false;
    }
    let mut paths = Vec::new();
    // A folder that cannot be searched is left for the search for a game to explain.
    let _ = walk(folder, 1, &mut paths);
    paths.iter().take(MOST_SNIFFED).any(|path| match role(path, folder) {
        Role::Translation(_) => path.parent() == Some(folder),
        role => matches!(role, Role::Script(_)),
    })
}

/// The files of a source folder, in an order that does not depend on the file system.
pub(super) fn list(folder: &Path) -> Result<Vec<(Role, PathBuf)>> {
    let mut paths = Vec::new();
    if let Some(deep) = walk(folder, DEEPEST, &mut paths)? {
        let cause = format!("it is past the limit of {DEEPEST} levels of subfolders for sources");
        return Err(Error::limit(deep.display(), cause).with_hint("move its files further up"));
    }
    Ok(paths.into_iter().map(|path| (role(&path, folder), path)).collect())
}

pub(super) fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes = read_start(path, LARGEST_RESOURCE as u64 + 1)?;
    if bytes.len() > LARGEST_RESOURCE {
        return Err(Error::limit(path.display(), "it is past the limit of 64 MiB for a resource"));
    }
    Ok(bytes)
}

/// A text with LF between its lines, however it was saved.
pub(super) fn read_text(path: &Path) -> Result<String> {
    Ok(with_line_feeds(&text_file::read(path, "a resource", LARGEST_RESOURCE as u64 >> 20)?))
}

pub(super) fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Whether a folder has an entry with one of these names, in any case.
pub(super) fn holds_any(folder: &Path, names: &[&str]) -> bool {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| names.iter().any(|name| entry.file_name().eq_ignore_ascii_case(name)))
}

fn is_game(folder: &Path) -> bool {
    holds_any(folder, &["did.dat", BUILD_NOTE])
}

fn read_start(path: &Path, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(most).read_to_end(&mut bytes))
        .map_err(|cause| Error::io(path.display(), cause))?;
    Ok(bytes)
}

/// Finds the files down to `depth` levels of subfolders, and gives the first folder below those.
fn walk(folder: &Path, depth: usize, found: &mut Vec<PathBuf>) -> Result<Option<PathBuf>> {
    let mut paths: Vec<_> = fs::read_dir(folder)
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect())
        .map_err(|cause| Error::io(folder.display(), cause))?;
    paths.retain(|path| !is_passed_over(&lower_name(path)));
    paths.sort();
    let mut too_deep = None;
    for path in paths {
        if path.is_file() {
            found.push(path);
        } else if path.is_dir() && !is_game(&path) && !leads_back(&path, folder) {
            match depth {
                0 => _ = too_deep.get_or_insert(path),
                _ => too_deep = too_deep.or(walk(&path, depth - 1, found)?),
            }
        }
        if found.len() > MOST_FILES {
            let cause = format!("a source folder is past the limit of {MOST_FILES} files");
            return Err(Error::limit(folder.display(), cause));
        }
    }
    Ok(too_deep)
}

/// Whether `path` is a link to `folder` or to one that holds it.
fn leads_back(path: &Path, folder: &Path) -> bool {
    matches!((path.canonicalize(), folder.canonicalize()), (Ok(path), Ok(folder)) if folder.starts_with(&path))
}

/// Notes, and what editors and file managers leave behind.
pub(super) fn is_passed_over(name: &str) -> bool {
    let endings =
        [".md", ".pot", ".mo", "~", ".bak", ".orig", "thumbs.db", "desktop.ini", "__macosx"];
    name.starts_with('.') || endings.iter().any(|ending| name.ends_with(ending))
}

fn lower_name(path: &Path) -> String {
    cp437::nearest(&path.file_name().unwrap_or_default().to_string_lossy()).to_ascii_lowercase()
}

fn role(path: &Path, root: &Path) -> Role {
    let says_script = || read_start(path, OPENING).is_ok_and(|start| script::has_signature(&start));
    match role_by_name(path.strip_prefix(root).unwrap_or(path)) {
        role @ (Role::Still(_) | Role::Frame(..) | Role::Script(_)) => role,
        _ if says_script() => script_role(&lower_name(path)),
        role => role,
    }
}

/// What a file is for, by its path from the source folder, unless it says that it is a script.
pub(super) fn role_by_name(path: &Path) -> Role {
    let name = lower_name(path);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    let mut folders = path.ancestors().skip(1).map(lower_name);
    let [parent, grandparent] = [(); 2].map(|()| folders.next().unwrap_or_default());
    if extension == "png" {
        picture_role(stem, parent, &grandparent)
    } else if extension == "script" {
        script_role(&name)
    } else if extension == "po" {
        Role::Translation(stem.into())
    } else if let Some((_, home)) = HOMES.iter().find(|home| home.0 == extension) {
        Role::Ready(format!("{home}{name}"))
    } else if parent.parse::<Locale>().is_ok_and(|it| it.original().is_some() || extension == "txt")
    {
        Role::Briefing(format!("{parent}\\{name}"))
    } else if LOOSE.contains(&name.as_str()) {
        Role::Loose(name.to_ascii_uppercase())
    } else {
        Role::Unused
    }
}

fn script_role(name: &str) -> Role {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    Role::Script(stem.strip_suffix(".par").unwrap_or(stem).into())
}

fn picture_role(stem: &str, parent: String, grandparent: &str) -> Role {
    let prefix = stem.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_among_stills = (grandparent, parent.as_str()) == ("iff", "raw");
    let is_frame =
        !parent.is_empty() && prefix.is_empty() && !is_among_stills || grandparent == "anim";
    match stem[prefix.len()..].parse() {
        Ok(number) if is_frame => Role::Frame(parent, number),
        _ => Role::Still(stem.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_files_place_and_name_decide_its_role() {
        for (path, expected) in [
            ("Intro.SCRIPT", Role::Script("intro".into())),
            ("art/cdc2.png", Role::Still("cdc2".into())),
            ("007.png", Role::Still("007".into())),
            ("art/Jet/010.png", Role::Frame("jet".into(), 10)),
            ("anim/f16/frame-2.png", Role::Frame("f16".into(), 2)),
            ("text/German/Brief1.txt", Role::Briefing("german\\brief1.txt".into())),
            ("choose.opt", Role::Ready("lev\\choose.opt".into())),
            ("tfx.bat", Role::Loose("TFX.BAT".into())),
            ("iff/raw/12345678.png", Role::Still("12345678".into())),
            ("po/Dutch.po", Role::Translation("dutch".into())),
            ("dawn.xcf", Role::Unused),
        ] {
            let root = Path::new("sources");
            assert_eq!(role(&root.join(path), root), expected);
        }
    }
}
