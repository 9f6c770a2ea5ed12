//! The page that opens a game: by dialog, by path, or from the recent ones.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use egui::{Context, Ui};

use super::pending::{OpenedPath, PendingPath};
use crate::ui::kit::{self, CellGrid, Editor, Moves, RowFocus};
use crate::ui::platform::{HAS_DESKTOP, PathKind, Platform};
use crate::ui::preferences::{GameLocation, Preferences, PreferencesFile};
use crate::ui::task::Task;
use crate::{Error, Game};

const LONGEST_PATH: usize = 4096;

#[derive(Default)]
pub(super) struct Games {
    focus: RowFocus,
    editor: Option<Editor>,
    dialog: Task<Option<PathBuf>>,
    /// The game whose disc the dialog asks for, if it does not ask for a game.
    lacks_disc: Option<PathBuf>,
    opening: Task<OpenedPath>,
    /// The game that is being opened, or that failed to and may only lack its disc.
    asked_for: Option<GameLocation>,
    failure: Option<Error>,
}

enum WayToOpen {
    Folder,
    File,
    Typed,
    Disc(PathBuf),
    Recent(GameLocation),
    Demo,
}

impl Games {
    fn open(&mut self, path: PathBuf, disc: Option<PathBuf>) {
        self.wait_for(PendingPath::start(GameLocation { path, disc }));
    }

    pub(super) fn wait_for(&mut self, PendingPath { location, task }: PendingPath) {
        (self.failure, self.editor) = (None, None);
        (self.asked_for, self.opening) = (Some(location), task);
    }

    /// Gives what has been opened, once.
    pub(super) fn poll(
        &mut self,
        ctx: &Context,
        preferences: &mut PreferencesFile,
    ) -> Option<OpenedPath> {
        if let Some(Ok(Some(picked))) = self.dialog.poll(ctx) {
            match self.lacks_disc.take() {
                Some(game) => self.open(game, Some(picked)),
                None => self.open(picked, None),
            }
        }
        let opened = self.opening.poll(ctx)?;
        self.focus.index = 0;
        let opened = opened.map_err(|failure| self.failure = Some(failure)).ok()?;
        self.asked_for.take().iter().for_each(|location| opened.remember(location, preferences));
        Some(opened)
    }

    pub(super) fn is_typing(&self) -> bool {
        self.editor.is_some()
    }

    pub(super) fn stop_typing(&mut self) {
        self.editor = None;
    }

    pub(super) fn is_at_top(&self) -> bool {
        self.focus.is_at_top()
    }

    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        moves: Moves,
        platform: &dyn Platform,
        preferences: &Preferences,
    ) {
        self.take_typing(ui.ctx());
        let state = match () {
            () if self.opening.is_running() => &super::makeup::opening(),
            () if self.dialog.is_running() => "Waiting for the file dialog…",
            () => "Drop a game folder, a disc image or a zip on this window, or choose below.",
        };
        kit::heading(ui, "Open a game", state);
        if let Some(failure) = &self.failure {
            kit::trouble(ui, &failure.to_string());
        }
        let mut rows = self.rows(preferences);
        let grid = CellGrid::list(ui, rows.len(), 54.0, kit::WIDEST_LIST);
        let chosen = grid.show(ui, "games", &mut self.focus, moves, |ui, cell| {
            let (title, detail) = rows[cell.index].text(self.editor.as_ref());
            cell.titled(ui, &title, &detail)
        });
        if let Some(index) = chosen {
            self.choose(rows.swap_remove(index), platform);
        }
    }

    fn rows(&self, preferences: &Preferences) -> Vec<WayToOpen> {
        let mut rows = vec![WayToOpen::Folder, WayToOpen::File];
        rows.extend(HAS_DESKTOP.then_some(WayToOpen::Typed));
        let latest = self.asked_for.as_ref().or(preferences.recent.first());
        rows.extend(latest.map(|game| WayToOpen::Disc(game.path.clone())));
        rows.extend(preferences.recent.iter().cloned().map(WayToOpen::Recent));
        rows.push(WayToOpen::Demo);
        rows
    }

    fn choose(&mut self, row: WayToOpen, platform: &dyn Platform) {
        self.editor = None;
        let mut ask = |kind, title, lacks_disc| {
            if !self.dialog.is_running() {
                (self.dialog, self.lacks_disc) = (platform.pick(kind, title), lacks_disc);
            }
        };
        match row {
            WayToOpen::Folder => ask(PathKind::Folder, "Open a game folder", None),
            WayToOpen::File => ask(PathKind::File, "Open a disc image, zip or DID.DAT", None),
            WayToOpen::Disc(game) => ask(PathKind::File, "Choose the disc image", Some(game)),
            WayToOpen::Typed => self.editor = Some(Editor::new("", LONGEST_PATH)),
            WayToOpen::Recent(GameLocation { path, disc }) => self.open(path, disc),
            WayToOpen::Demo => {
                (self.asked_for, self.failure) = (None, None);
                self.opening = Task::start(|| Game::demo().map(OpenedPath::Game));
            }
        }
    }

    fn take_typing(&mut self, ctx: &Context) {
        let Some(editor) = &mut self.editor else { return };
        let ControlFlow::Break(is_kept) = editor.take_input(ctx) else { return };
        // A file manager's "copy as path" adds the quotes.
        let typed = Path::new(editor.text().trim_matches('"'));
        let in_home = typed.strip_prefix("~").ok().zip(etcetera::home_dir().ok());
        let path = in_home.map_or(typed.into(), |(rest, home)| home.join(rest));
        self.editor = None;
        if is_kept && !path.as_os_str().is_empty() {
            self.open(path, None);
        }
    }
}

impl WayToOpen {
    fn text(&self, editor: Option<&Editor>) -> (String, String) {
        let fixed = |title: &str, detail: &str| (title.into(), detail.into());
        match (self, editor) {
            (Self::Folder, _) => {
                fixed("Open a folder…", "An installation, a disc, or an emulator package")
            }
            (Self::File, _) => fixed(
                "Open a file…",
                "A disc image, a .zip or .7z, DID.DAT, or a picture, film or tune",
            ),
            (Self::Typed, Some(editor)) => fixed("Path:", &editor.shown()),
            (Self::Typed, None) => fixed("Type a path", "For a desktop that has no file dialog"),
            (Self::Disc(path), _) => fixed(
                &format!("Add a disc to {}…", short_name(path)),
                "For CD audio, or an installation that left DID.DAT on the CD",
            ),
            (Self::Recent(GameLocation { path, disc }), _) => {
                let with = disc.as_ref().map(|disc| format!(", with {}", disc.display()));
                (
                    short_name(path),
                    format!("Recent: {}{}", path.display(), with.unwrap_or_default()),
                )
            }
            (Self::Demo, _) => fixed("The built-in demo", "An original film in the game's formats"),
        }
    }
}

/// The last part of a path, with its folder if it is the name that every copy has.
pub(super) fn short_name(path: &Path) -> String {
    let is_archive = path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("DID.DAT"));
    let skipped = path.components().count().saturating_sub(1 + usize::from(is_archive));
    path.components().skip(skipped).collect::<PathBuf>().display().to_string()
}
