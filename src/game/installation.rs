//! What an installation says about itself. It is read once, so that no run sees it change.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::program_file;
use super::source::Source;
use crate::formats::config::{self, Config};
use crate::formats::launcher::Launcher;
use crate::formats::{Archive, text};
use crate::{Error, Result};

/// The file that names the languages which `build` has added, one on each line.
pub(crate) const LANGUAGE_LIST: &str = "LANGUAGE.LST";

const LARGEST_FILE: u64 = 64 << 10;

pub(super) struct Installation {
    pub(super) config: Config,
    /// The program that `TFX.BAT` starts.
    pub(super) start: Option<String>,
    pub(super) added_languages: BTreeSet<String>,
    /// The tables of `START.EXE`, or why it is of no use.
    pub(super) launcher: Result<Arc<Launcher>>,
}

impl Installation {
    pub(super) fn read(
        source: &Source,
        archive: Option<&Archive>,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let config = read(source, "TFX.CFG", warnings)?.map(|bytes| Config::parse(&bytes));
        let launcher = match read_launcher(source) {
            Err(error) if error.may_pass() => return Err(error),
            launcher => launcher.map(Arc::new),
        };
        let list = read(source, LANGUAGE_LIST, warnings)?.unwrap_or_default();
        let added_languages =
            text::skim(&list).split_whitespace().map(str::to_ascii_lowercase).collect();
        let config = config.unwrap_or_default();
        let mut installation = Self { config, start: None, added_languages, launcher };
        let Some(batch_file) = read(source, "TFX.BAT", warnings)? else { return Ok(installation) };
        installation.start = config::start_program(&batch_file);
        let exists = |file: &str| {
            archive.is_some_and(|archive| archive.find(file).is_some())
                || !matches!(source.file(file), Ok(None))
        };
        let fault = match &installation.start {
            None => "it has no line \"start PROGRAM\"".into(),
            Some(name) if exists(&program_file(name)) => return Ok(installation),
            Some(name) => format!("it starts \"{name}\", but the game has no {name}.par"),
        };
        warnings.push(format!("TFX.BAT: {fault}; it is ignored"));
        Ok(installation)
    }
}

fn read_launcher(source: &Source) -> Result<Launcher> {
    let file = source.file("START.EXE")?;
    let file = file.ok_or_else(|| Error::missing("START.EXE", "not found in the game"))?;
    Launcher::parse(&file.read_all()?).map_err(|cause| Error::format(file.name(), cause))
}

/// These files give only defaults, so a game opens without one that can never be read.
fn read(source: &Source, name: &str, warnings: &mut Vec<String>) -> Result<Option<Vec<u8>>> {
    let bytes = source.file(name).and_then(|file| match file {
        Some(file) if file.len() > LARGEST_FILE => {
            Err(Error::limit(file.name(), "it is past the limit of 64 KiB"))
        }
        file => file.map(|file| file.read_all()).transpose(),
    });
    match bytes {
        Err(error) if !error.may_pass() => {
            warnings.push(format!("{}; it is ignored", error.message()));
            Ok(None)
        }
        bytes => bytes,
    }
}

#[cfg(test)]
mod tests {
    use crate::Game;

    #[test]
    fn a_batch_file_that_starts_nothing_is_reported() {
        let warnings = |batch_file: &str| {
            let files = [("TFX.BAT".into(), batch_file.into()), ("A.PAR".into(), Vec::new())];
            Game::from_files("game", files.into()).unwrap().warnings().concat()
        };
        assert_eq!(warnings("start DID=D: A\r\n"), "");
        assert!(warnings("start b").contains("the game has no b.par"));
        assert!(warnings("echo a").contains("no line \"start PROGRAM\""));
        assert!(warnings(&" ".repeat(70_000)).contains("limit of 64 KiB"));
    }
}
