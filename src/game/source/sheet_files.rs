//! The one rule by which the files that a sheet means are found. `docs/games.md` states it.

use std::cell::LazyCell;

use super::blob::Blob;
use super::folder::{Folder, Visit};
use super::sheet::{self, is_named_as_sheet};
use super::spelling::{dos_name, extension, is_alike, title, track_number};
use super::track::{AUDIO_EXTENSIONS, RAW_EXTENSIONS};
use super::{ecm, sectors};
use crate::formats::cue::{CueSheet, Mode};
use crate::{Error, Result};

pub(super) const IMAGE_EXTENSIONS: [&str; 7] = ["iso", "bin", "img", "gog", "mdf", "raw", "ecm"];
/// The most files that are opened to see whether one fits, and other sheets to see whose it is.
const MAX_TRIED: usize = 64;

/// The steps after the name as written, in order.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Likeness {
    Spelling,
    Extension,
    SheetsName,
    OnlyOne,
}

/// A file near the sheet.
struct Nearby {
    folder: Folder,
    name: String,
    /// 0 in the sheet's folder, 1 below it, and 2 beside it.
    distance: u8,
}

/// What a `FILE` line asks for.
struct WantedFile<'a> {
    written: &'a str,
    /// Without any path.
    name: &'a str,
    first_track: u8,
    has_data: bool,
    /// Whether no other line asks for a file of its kind.
    is_alone: bool,
    /// Where its last track starts.
    reach: u64,
}

/// The file of each `FILE` line. `notes` says which were taken under another name.
pub(super) fn find(
    blob: &Blob,
    sheet: &CueSheet,
    folder: &Folder,
    notes: &mut Vec<String>,
) -> Vec<Result<Blob>> {
    let wanted = wanted(sheet);
    let as_written = |it: &Option<WantedFile>| {
        let names = it.as_ref().map(|it| [it.written, it.name])?;
        names.iter().find_map(|name| folder.find(name).transpose())
    };
    let mut found: Vec<_> = wanted.iter().map(as_written).collect();
    let (nearby, own_title) = (LazyCell::new(|| nearby(blob, folder)), title(blob.file_name()));
    for step in [Likeness::Spelling, Likeness::Extension, Likeness::SheetsName, Likeness::OnlyOne] {
        for (line, wanted) in wanted.iter().enumerate() {
            let Some(wanted) = wanted.as_ref().filter(|_| found[line].is_none()) else { continue };
            let is_free =
                |file: &Blob| found.iter().flatten().flatten().all(|it| it.name() != file.name());
            let alike = nearby.iter().filter(|it| wanted.is_like(it, step, &own_title));
            let opened = alike
                .take(MAX_TRIED)
                .filter_map(|it| Some((it.distance, it.folder.open(&it.name).ok()?)));
            let mut fitting: Vec<_> =
                opened.filter(|(_, file)| is_free(file) && wanted.fits(file, step)).collect();
            let nearest = fitting.first().map(|it| it.0);
            fitting.retain(|it| Some(it.0) == nearest);
            let fitting = fitting.into_iter().map(|it| it.1).collect();
            found[line] = wanted.choose(blob, fitting, notes);
        }
    }
    let missing = |line: usize| {
        let track = wanted[line].as_ref().map_or(0, |it| it.first_track);
        let (name, folder) = (&sheet.files[line].name, folder.label());
        let cause = format!("the file of track {track}, \"{name}\", is missing from {folder}");
        Error::missing(blob.name(), cause)
            .with_hint("put that file beside the cue sheet, or correct its FILE line")
    };
    found
        .into_iter()
        .enumerate()
        .map(|(line, it)| it.unwrap_or_else(|| Err(missing(line))))
        .collect()
}

/// `None` is a line that no track follows.
fn wanted(sheet: &CueSheet) -> Vec<Option<WantedFile<'_>>> {
    let spans = sheet.spans();
    let tracks = |line| sheet.tracks.iter().zip(&spans).filter(move |it| it.0.file == line);
    let has_data = |line| tracks(line).any(|it| it.0.mode != Mode::AUDIO);
    let of_line = |line: usize| {
        let (first_track, written) = (tracks(line).next()?.0.number, &sheet.files[line].name);
        let mut others = sheet.tracks.iter().map(|it| it.file).filter(|&other| other != line);
        Some(WantedFile {
            written,
            name: bare(written),
            first_track,
            has_data: has_data(line),
            is_alone: others.all(|other| has_data(other) != has_data(line)),
            reach: tracks(line).next_back()?.1.start,
        })
    };
    (0..sheet.files.len()).map(of_line).collect()
}

fn bare(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Nearest first, and without the files that belong to another sheet or another program.
fn nearby(sheet: &Blob, folder: &Folder) -> Vec<Nearby> {
    let is_anothers = |visit: &Visit| {
        let has = |test: fn(&str) -> bool| visit.listing.files.iter().any(|name| test(name));
        has(is_named_as_sheet)
            || has(|it| extension(it) == "exe") && !visit.listing.has_file("tfx.dat")
    };
    let below = folder.walk(2).into_iter().enumerate().map(|(at, it)| (at.min(1) as u8, it));
    let beside = folder.surroundings().into_iter().filter(|it| !is_anothers(it)).map(|it| (2, it));
    let mut files = Vec::new();
    for (distance, Visit { folder, listing, .. }) in below.chain(beside) {
        let taken = of_other_sheets(sheet, &folder, &listing.files);
        let is_free = |name: &String| !name.starts_with('.') && !taken.contains(&dos_name(name));
        let free = listing.files.into_iter().filter(is_free);
        files.extend(free.map(|name| Nearby { folder: folder.clone(), name, distance }));
    }
    files
}

/// The names in a folder that a sheet of another name lists or shares.
fn of_other_sheets(own: &Blob, folder: &Folder, names: &[String]) -> Vec<String> {
    let own_title = title(own.file_name());
    let others = names.iter().filter(|name| is_named_as_sheet(name) && title(name) != own_title);
    let titles = std::collections::BTreeSet::from_iter(others.clone().map(|name| title(name)));
    let sheets = others.take(MAX_TRIED).flat_map(|name| sheet::read(&folder.open(name)?));
    let listed = sheets.flat_map(|sheet| sheet.files).map(|file| dos_name(bare(&file.name)));
    let namesakes = names.iter().filter(|name| titles.contains(&title(name)));
    listed.chain(namesakes.map(|name| dos_name(name))).collect()
}

impl WantedFile<'_> {
    fn is_like(&self, file: &Nearby, step: Likeness, sheets_title: &str) -> bool {
        let (kind, title_there) = (extension(&file.name), title(&file.name));
        let is_of_kind = match self.has_data {
            true => step != Likeness::OnlyOne || IMAGE_EXTENSIONS.contains(&kind.as_str()),
            false => AUDIO_EXTENSIONS.iter().chain(&RAW_EXTENSIONS).any(|it| *it == kind),
        };
        let number = track_number(&file.name);
        let is_numbered = number == Some(self.first_track);
        match step {
            Likeness::Spelling => is_alike(&file.name, self.name),
            _ if !is_of_kind => false,
            Likeness::Extension => is_alike(&title_there, &title(self.name)),
            Likeness::SheetsName => {
                self.is_alone && is_alike(&title_there, sheets_title)
                    || is_numbered && title_there.starts_with(sheets_title)
            }
            // Further away, a likeness so slight is chance.
            Likeness::OnlyOne if file.distance > 1 => false,
            Likeness::OnlyOne => {
                is_numbered || self.is_alone && (self.has_data || number.is_none())
            }
        }
    }

    fn fits(&self, file: &Blob, step: Likeness) -> bool {
        if step == Likeness::Spelling {
            return true;
        }
        let Ok(content) = ecm::restored(file.clone()) else { return false };
        // An image that ends before its last track is one of the data track alone.
        sectors::layout_of(&content).is_some() == self.has_data
            && (!self.has_data || step == Likeness::Extension || content.len() > self.reach)
    }

    fn choose(
        &self,
        sheet: &Blob,
        mut files: Vec<Blob>,
        notes: &mut Vec<String>,
    ) -> Option<Result<Blob>> {
        let rank =
            |file: &Blob| AUDIO_EXTENSIONS.iter().position(|it| *it == extension(file.name()));
        files.sort_by_key(rank);
        let (first, name) = (files.first()?, self.written);
        let folder = sheet.name().strip_suffix(sheet.file_name()).unwrap_or_default();
        let short = |file: &Blob| {
            file.name()
                .strip_prefix(folder)
                .unwrap_or(file.name())
                .trim_start_matches("./")
                .to_owned()
        };
        let mut note = format!("{}: {} is taken for \"{name}\"", sheet.name(), short(first));
        if let Some(second) = files.get(1) {
            // One track in two codecs is no choice that could go wrong.
            if self.has_data || files.iter().any(|it| title(it.name()) != title(first.name())) {
                let (first, second) = (short(first), short(second));
                let cause = format!("\"{name}\" is missing, and both {first} and {second} fit");
                let hint = "put the right name in its FILE line, or move the other file away";
                return Some(Err(Error::missing(sheet.name(), cause).with_hint(hint)));
            }
            note += &format!(", though {} fits too", short(second));
        }
        notes.push(note);
        Some(Ok(first.clone()))
    }
}
