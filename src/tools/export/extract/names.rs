//! File names made from game data. They stay inside the output folder, are valid on every
//! platform, and never collide, even where letter case does not count.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::PictureForm;
use crate::formats::kind::Kind;
use crate::tools::media::{Item, MediaFormat};

pub(super) const PICTURE: &str = ".png";
pub(super) const MASK: &str = ".mask.png";
pub(super) const INDEX: &str = ".json";

const LONGEST_PART: usize = 48;
const DEEPEST: usize = 8;

/// Where an item's files go: a path from the output folder, to which each adds its own suffix.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Stem {
    pub(super) path: String,
    /// The suffix for its unpacked bytes.
    pub(super) raw: String,
}

/// The paths given out so far.
#[derive(Default)]
pub(super) struct Names {
    /// In upper case, as Windows compares them.
    taken: HashSet<String>,
    /// What each wanted folder became, with a final slash.
    folders: HashMap<String, String>,
}

impl Names {
    pub(super) fn reserve(&mut self, path: &str) {
        self.taken.insert(path.to_uppercase());
    }

    /// Keeps an unpacked file from replacing the packed one that it came from.
    pub(super) fn protect(&mut self, input: &Path, folder: &Path) {
        let name = input.file_name().unwrap_or_default();
        if folder
            .join(name)
            .canonicalize()
            .is_ok_and(|there| input.canonicalize().is_ok_and(|input| input == there))
        {
            self.reserve(&name.to_string_lossy());
        }
    }

    pub(super) fn claim(&mut self, item: &Item, form: PictureForm) -> Stem {
        self.claim_name(&item.name, item.format, form)
    }

    fn claim_name(&mut self, name: &str, format: MediaFormat, form: PictureForm) -> Stem {
        let name = match (name.strip_prefix('#'), format) {
            (Some(id), MediaFormat::Resource(kind)) => {
                format!("unnamed/{kind}/{id}.{}", kind.extension())
            }
            _ => name.to_owned(),
        };
        let mut parts = name.split(['/', '\\']).filter(|part| !part.is_empty());
        let file = safe_name(parts.next_back().unwrap_or_default());
        let folder =
            parts.take(DEEPEST).fold(String::new(), |parent, part| self.folder(&parent, part));
        let decoded = format.is_pictorial() && form != PictureForm::Raw;
        let (stem, raw) = split(&file, format, decoded);
        let video = if let PictureForm::Video(kind) = form { kind.suffix() } else { PICTURE };
        let suffixes: &[&str] =
            if decoded { &[&raw, "", PICTURE, MASK, INDEX, video] } else { &[&raw] };
        Stem { path: self.unique(&format!("{folder}{stem}"), suffixes), raw }
    }

    fn folder(&mut self, parent: &str, part: &str) -> String {
        let wanted = format!("{parent}{}", safe_name(part));
        if let Some(known) = self.folders.get(&wanted.to_uppercase()) {
            return known.clone();
        }
        let path = self.unique(&wanted, &[""]) + "/";
        self.folders.insert(wanted.to_uppercase(), path.clone());
        path
    }

    fn unique(&mut self, wanted: &str, suffixes: &[&str]) -> String {
        let paths = |stem: &str| {
            suffixes.iter().map(|suffix| format!("{stem}{suffix}").to_uppercase()).collect()
        };
        let stem = first_free(wanted, |stem| self.taken.is_disjoint(&paths(stem)));
        self.taken.extend(paths(&stem));
        stem
    }
}

/// Parts a file's name into the stem of its outputs and the suffix of its unpacked bytes.
fn split(file: &str, format: MediaFormat, decoded: bool) -> (&str, String) {
    let Some((stem, extension)) = file.rsplit_once('.') else {
        return (file, if decoded { ".bin".into() } else { String::new() });
    };
    let is_one_of =
        |known: &[&str]| known.iter().any(|known| extension.eq_ignore_ascii_case(known));
    if is_one_of(&["tpwm", "tpw", "ra"]) {
        // The name of a packer would mislead once the bytes are unpacked.
        let kind = if let MediaFormat::Resource(kind) = format { kind } else { Kind::Other };
        (stem, format!(".{}", kind.extension()))
    } else if decoded && Kind::from_name(file).is_none() && !is_one_of(&["lib"]) {
        // Here the extension is what tells `FILM.A00` from `FILM.A01`.
        (file, ".bin".into())
    } else {
        (stem, format!(".{extension}"))
    }
}

/// `wanted`, or else `wanted~2`, `wanted~3` and so on.
fn first_free(wanted: &str, is_free: impl Fn(&str) -> bool) -> String {
    let mut name = wanted.to_owned();
    for number in 2.. {
        if is_free(&name) {
            break;
        }
        name = format!("{wanted}~{number}");
    }
    name
}

/// A folder in `parent` that does not exist yet, named after `name`.
pub(crate) fn unused_folder(parent: &Path, name: &str) -> PathBuf {
    parent.join(first_free(&safe_name(name), |name| !parent.join(name).exists()))
}

/// One part of a path, with `_` for whatever a file system or a shell would take badly.
pub(crate) fn safe_name(name: &str) -> String {
    let length = name.chars().count().min(LONGEST_PART);
    let keep = |(position, c): (usize, char)| match c {
        '.' | '-' | ' ' if position > 0 && position + 1 < length => c,
        _ if c.is_alphanumeric() => c,
        _ => '_',
    };
    let safe: String = name.chars().take(length).enumerate().map(keep).collect();
    if safe.is_empty() || is_device(&safe) { format!("_{safe}") } else { safe }
}

/// Windows takes these for devices, whatever their extension.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_uppercase();
    let port =
        stem.strip_suffix(char::is_numeric).is_some_and(|port| ["COM", "LPT"].contains(&port));
    port || ["CON", "PRN", "AUX", "NUL"].contains(&stem.as_str())
}

#[cfg(test)]
mod tests {
    use std::path::Component;

    use super::*;

    const TEXT: MediaFormat = MediaFormat::Resource(Kind::Text);
    const SCREEN: MediaFormat = MediaFormat::Resource(Kind::Screen);

    fn claim_all(items: &[(&str, MediaFormat)]) -> Vec<String> {
        let mut names = Names::default();
        let stems = items
            .iter()
            .map(|&(name, format)| (names.claim_name(name, format, PictureForm::Atlas), format));
        stems
            .map(|(stem, format)| {
                stem.path + if format.is_pictorial() { PICTURE } else { &stem.raw }
            })
            .collect()
    }

    #[test]
    fn ordinary_names_stay_recognisable() {
        let items = [
            ("iff\\raw\\map.lbm", SCREEN),
            ("#0badf00d", SCREEN),
            ("ANIM/FILM.A00", MediaFormat::Film),
            ("a.tpwm", TEXT),
        ];
        let expected =
            ["iff/raw/map.png", "unnamed/screen/0badf00d.png", "ANIM/FILM.A00.png", "a.txt"];
        assert_eq!(claim_all(&items), expected);
    }

    #[test]
    fn clashes_of_case_suffix_and_folder_get_numbers() {
        let items = [
            ("a.lbm", SCREEN),
            ("A.LBM", SCREEN),
            ("a.mask.png", TEXT),
            ("a\\b", TEXT),
            ("con.txt", TEXT),
        ];
        assert_eq!(claim_all(&items), ["a.png", "A~2.png", "a.mask~2.png", "a~3/b", "_con.txt"]);
    }

    #[test]
    fn any_names_stay_inside_and_apart() {
        const PIECES: [&str; 12] =
            ["..", ".", "/", "\\", "a", "A", "C:", "~2", ".png", "\0", " ", "#"];
        let mut random = fastrand::Rng::with_seed(6);
        let mut name = || {
            (0..random.usize(..6)).map(|_| PIECES[random.usize(..PIECES.len())]).collect::<String>()
        };
        let names: Vec<_> = (0..1000).map(|_| name()).collect();
        let items: Vec<_> =
            names.iter().map(String::as_str).zip([TEXT, SCREEN].into_iter().cycle()).collect();
        let paths: Vec<_> =
            claim_all(&items).iter().map(|path| PathBuf::from(path.to_uppercase())).collect();
        let files: HashSet<_> = paths.iter().map(PathBuf::as_path).collect();
        assert_eq!(files.len(), names.len());
        for path in &paths {
            assert!(path.components().all(|part| matches!(part, Component::Normal(_))), "{path:?}");
            assert!(path.ancestors().skip(1).all(|folder| !files.contains(folder)), "{path:?}");
        }
    }
}
