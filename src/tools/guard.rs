//! The one rule for outputs: none replaces what the command reads, shares a file with another, or
//! lies in a game.

use std::fs;
use std::path::{Component, Path, PathBuf};

use same_file::Handle;
use walkdir::WalkDir;

use crate::tools::build;
use crate::tools::output::{self, cannot_write, resolve};
use crate::{Error, Game, Result};

/// How much of a game's folder is searched for another name of an output.
const MOST_ENTRIES: usize = 100_000;
/// Either of these makes a folder a game.
const CORE_FILES: [&str; 2] = ["did.dat", "tfx.dat"];
/// With one of these beside it, that file is no stray download, and the folders below are the game's too.
const COMPANIONS: [&str; 5] = ["start.exe", "tfx.bat", "tfx.cfg", "disk1.dat", "tunes"];

/// All that a command reads. It is asked about the outputs before any work is done.
#[derive(Default)]
pub(crate) struct Guard {
    files: Vec<PathBuf>,
    /// The folders of the games that are read.
    folders: Vec<PathBuf>,
    rebuilt: Option<PathBuf>,
    prints: bool,
}

impl Guard {
    /// Adds a game: its folders, its zips, images, cue sheets and tracks, or its sources.
    pub(crate) fn game(self, game: &Game) -> Self {
        let footprint = game.source().footprint();
        let guard = self.files(&footprint.files).game_folders(&footprint.folders);
        // A folder that is opened as a game, and holds its image, is that game's.
        let holds_image = |folder: &&PathBuf| {
            footprint.files.iter().filter_map(|file| file.parent()).any(|it| is_same(it, folder))
        };
        let guard = guard.game_folders(footprint.named.iter().filter(holds_image));
        footprint.sources.iter().fold(guard, |guard, folder| guard.sources(folder))
    }

    /// Adds the folders of a game, with those that they link to.
    pub(crate) fn game_folders(mut self, folders: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        for folder in folders.into_iter().map(|folder| resolve(folder.as_ref())) {
            let links = entries(&folder).filter(|it| it.is_symlink() && it.is_dir());
            let linked = links.map(|link| resolve(&link)).filter(|it| !folder.starts_with(it));
            self.folders.extend(linked);
            self.folders.push(folder);
        }
        self
    }

    /// Adds the files that a source folder is built from. The folder itself may take new ones.
    pub(crate) fn sources(self, folder: &Path) -> Self {
        self.files(build::source_files(folder))
    }

    /// Adds files that are read.
    pub(crate) fn files(mut self, files: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        self.files.extend(files.into_iter().map(|file| file.as_ref().into()));
        self
    }

    /// Counts standard output among the outputs.
    pub(crate) fn printing(self) -> Self {
        Self { prints: true, ..self }
    }

    /// Lets `build`, which knows its own work, judge the game in this folder, unless that game is read.
    pub(crate) fn rebuilding(self, folder: &Path) -> Self {
        Self { rebuilt: Some(resolve(folder)), ..self }
    }

    /// Fails unless each of a command's outputs, be it a file or a folder, may be written.
    pub(crate) fn check(&self, outputs: impl IntoIterator<Item: AsRef<Path>>) -> Result<()> {
        // In a browser every output is a download.
        if cfg!(target_family = "wasm") {
            return Ok(());
        }
        let mut earlier: Vec<PathBuf> = Vec::new();
        for output in outputs {
            let output = output.as_ref();
            let place = resolve(output);
            let is_shared = earlier.iter().any(|other| is_same(other, &place))
                || self.prints && is_standard_output(&place);
            if is_shared {
                return Err(taken(output, "another output of this command goes there"));
            }
            // The way to `game/new/../../out` would be made too.
            let detours = output
                .ancestors()
                .filter(|way| way.components().next_back() == Some(Component::ParentDir))
                .filter_map(|way| way.parent().map(resolve))
                .filter(|folder| !folder.exists());
            if let Some(game) = detours.chain([place.clone()]).find_map(|it| self.game_around(&it))
            {
                let cause = format!("it is inside the game's folder, {}", game.display());
                return Err(
                    cannot_write(output, cause).with_hint("choose a place outside that folder")
                );
            }
            if place.is_file() {
                self.check_existing(output, &place)?;
            }
            earlier.push(place);
        }
        Ok(())
    }

    /// For a file that the user has not named: the current folder, or the home folder if that one
    /// holds any part of a game.
    pub(crate) fn spare_folder(&self) -> Result<PathBuf> {
        let here = Path::new(".");
        let holds_input = self.files.iter().any(|it| resolve(it).parent() == Some(&resolve(here)));
        let verdict = self.check([here]);
        let home = std::env::home_dir().filter(|home| self.check([home]).is_ok());
        match home {
            Some(home) if holds_input || verdict.is_err() => Ok(home),
            _ => verdict.map(|()| here.into()),
        }
    }

    fn check_existing(&self, output: &Path, place: &Path) -> Result<()> {
        let in_folders = self.folders.iter().flat_map(|folder| {
            WalkDir::new(folder).into_iter().take(MOST_ENTRIES).flatten().map(|it| it.into_path())
        });
        if let Some(input) =
            self.files.iter().cloned().chain(in_folders).find(|it| is_same(it, place))
        {
            return Err(taken(
                output,
                &format!("it is an input of this command, {}", input.display()),
            ));
        }
        let is_rebuilt = self.rebuilt.as_ref().is_some_and(|folder| place.starts_with(folder));
        if !is_rebuilt && is_part_of_a_game(place) {
            return Err(taken(output, "it is part of a game"));
        }
        output::check_replaceable(output)
    }

    /// The folder of the game, read or not, in which a place lies.
    fn game_around(&self, place: &Path) -> Option<PathBuf> {
        let existing = place.ancestors().filter(|folder| folder.is_dir());
        let is_game = |&(height, folder): &(usize, &Path)| {
            if self.folders.iter().any(|read| is_same(read, folder)) {
                return true;
            }
            self.rebuilt.as_deref() != Some(folder) && is_installation(folder, height == 0)
                || folder == place && holds_disc(folder)
        };
        existing.enumerate().find(is_game).map(|(_, folder)| folder.into())
    }
}

fn taken(output: &Path, cause: &str) -> Error {
    cannot_write(output, cause).with_hint("choose another name")
}

/// Whether two paths lead to one file or folder, or will once it is made.
fn is_same(first: &Path, second: &Path) -> bool {
    match (first.metadata(), second.metadata()) {
        // Only what may be equal is opened, and never a pipe, which would wait for its other end.
        (Ok(a), Ok(b))
            if a.is_dir() && b.is_dir() || a.is_file() && b.is_file() && a.len() == b.len() =>
        {
            same_file::is_same_file(first, second)
                .unwrap_or_else(|_| resolve(first) == resolve(second))
        }
        (Err(_), Err(_)) if cfg!(any(windows, target_os = "macos")) => {
            resolve(first).as_os_str().eq_ignore_ascii_case(resolve(second))
        }
        (Err(_), Err(_)) => resolve(first) == resolve(second),
        _ => false,
    }
}

fn is_standard_output(place: &Path) -> bool {
    place.is_file()
        && matches!((Handle::from_path(place), Handle::stdout()), (Ok(file), Ok(out)) if file == out)
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn with_extension(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let is_wanted = |path: &PathBuf| {
        path.extension()
            .is_some_and(|it| extensions.iter().any(|kind| it.eq_ignore_ascii_case(kind)))
    };
    entries(folder).filter(is_wanted).collect()
}

fn is_installation(folder: &Path, one_file_will_do: bool) -> bool {
    let names: Vec<_> =
        entries(folder).filter_map(|it| Some(it.file_name()?.to_ascii_lowercase())).collect();
    let count =
        |wanted: &[&str]| wanted.iter().filter(|&&it| names.iter().any(|name| name == it)).count();
    let core = count(&CORE_FILES);
    core > 0 && (one_file_will_do || core + count(&COMPANIONS) > 1) && !build::is_project(folder)
}

fn holds_disc(folder: &Path) -> bool {
    with_extension(folder, &["cue", "iso", "chd", "ccd", "ecm"])
        .iter()
        .any(|image| Game::open(image, None).is_ok())
}

/// Whether a file is a game's archive, zip, image, cue sheet or track.
fn is_part_of_a_game(file: &Path) -> bool {
    let game = Game::open(file, None);
    game.is_ok_and(|game| game.source().footprint().files.iter().any(|part| is_same(part, file)))
}
