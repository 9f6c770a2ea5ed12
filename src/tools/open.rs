//! Opening whatever a user names, which may be sources that have to be compiled first.

use std::path::Path;

use super::build::{self, Missing};
use crate::game::source::Source;
use crate::game::{DEMO, Recipe};
use crate::{Game, Result};

impl Game {
    /// Opens a folder, a `DID.DAT`, a disc image, a zip, a folder of sources, or the word `demo`.
    /// `disc` is a second place to look, or for sources the game that they are laid over.
    pub fn open(path: &Path, disc: Option<&Path>) -> Result<Self> {
        if path.as_os_str().eq_ignore_ascii_case(DEMO) {
            return Self::demo();
        }
        // A page takes no sources, and is the smaller without their compiler.
        if cfg!(target_family = "wasm") || !build::is_project(path) {
            return Self::new(Source::open(path, disc)?);
        }
        Self::compile(path, disc.map(|base| Self::open(base, None)).transpose()?)
    }

    /// Builds a folder of sources in memory.
    pub(super) fn compile(path: &Path, base: Option<Self>) -> Result<Self> {
        let stamp = build::stamp(path);
        let built = build::compile_in_place(path, base.as_ref(), Missing::Warn, &mut Vec::new())?;
        let source = Source::from_files(&path.display().to_string(), built.files);
        let source = source.compiled_from(path, base.as_ref().map(Self::source), built.warnings);
        Self::compiled(source, Recipe { folder: path.into(), base, stamp })
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::ErrorKind;

    fn sources() -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("main.script"), "function main\ncd 2\n").unwrap();
        folder
    }

    #[test]
    fn sources_play_with_the_cd_audio_of_their_base() {
        let disc = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/formats/disc/split.cue");
        let game = Game::open(sources().path(), Some(&disc)).unwrap();
        assert_eq!(Vec::from_iter(game.source().cd_track_numbers()), [2, 3]);
        assert!(!game.warnings().concat().contains("not copied"));
    }

    #[test]
    fn a_ninth_level_of_subfolders_is_refused() {
        let folder = sources();
        let eighth = folder.path().join("1/2/3/4/5/6/7/8");
        fs::create_dir_all(&eighth).unwrap();
        fs::write(eighth.join("deep.script"), "function main\nquit\n").unwrap();
        assert!(Game::open(folder.path(), None).unwrap().graph("deep").is_ok());
        fs::create_dir(eighth.join("ninth")).unwrap();
        let error = Game::open(folder.path(), None).err().unwrap();
        assert!(error.kind() == ErrorKind::Limit && error.message().contains("ninth: "), "{error}");
    }
}
