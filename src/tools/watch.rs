//! Notices when a source folder has been saved to, and builds it again.

use crate::tools::build;
use crate::{Game, Result};

/// Follows the sources of one game.
pub(crate) struct SourceWatch {
    game: Game,
    /// The stamps of the files that were last built, and last seen.
    built: u64,
    seen: u64,
}

impl SourceWatch {
    /// `None` unless the game was compiled from sources.
    pub(crate) fn of(game: &Game) -> Option<Self> {
        let stamp = game.recipe()?.stamp;
        Some(Self { game: game.clone(), built: stamp, seen: stamp })
    }

    /// Whether the files have changed, and then stayed as they are from one call to the next. An
    /// editor may take several steps to save one.
    pub(crate) fn is_due(&mut self) -> bool {
        let stamp = self.game.recipe().map_or(self.built, |it| build::stamp(&it.folder));
        std::mem::replace(&mut self.seen, stamp) == stamp && stamp != self.built
    }

    pub(crate) fn rebuild(&mut self) -> Result<Game> {
        self.built = self.seen;
        let recipe = self.game.recipe().expect("only a game with sources is watched");
        Game::compile(&recipe.folder, recipe.base.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_save_is_built_once_and_a_mistake_does_not_end_the_watch() {
        let folder = tempfile::tempdir().unwrap();
        let save = |text| std::fs::write(folder.path().join("main.script"), text).unwrap();
        save("function a\nquit");
        let mut watch = SourceWatch::of(&Game::open(folder.path(), None).unwrap()).unwrap();
        assert!(!watch.is_due());
        save("function a\nquits");
        assert_eq!([watch.is_due(), watch.is_due()], [false, true]);
        assert!(watch.rebuild().err().unwrap().message().contains("main.script:2:1"));
        assert!(!watch.is_due());
        save("function abc\nquit");
        assert_eq!([watch.is_due(), watch.is_due()], [false, true]);
        assert_eq!(watch.rebuild().unwrap().graph("main").unwrap().functions[0].name, "abc");
        assert!(SourceWatch::of(&Game::demo().unwrap()).is_none());
    }
}
