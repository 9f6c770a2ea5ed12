//! The rows of settings, which the library's page and the menu over playback both show.

mod rows;

use std::ops::ControlFlow;
use std::path::PathBuf;

use egui::Ui;

use super::kit::{self, CellGrid, Editor, Moves, RowFocus};
use super::platform::{PathKind, Platform};
use super::preferences::Preferences;
use super::task::Task;
use crate::Game;
use crate::engine::machine::{Language, Locale};
use rows::{Adjustment, Offer, SETTINGS, Setting};

const LONGEST_NAME: usize = 20;

/// What the rows are shown for.
pub(super) struct ListScope<'a> {
    pub(super) platform: &'a dyn Platform,
    /// Whose languages to offer.
    pub(super) game: Option<&'a Game>,
    /// The present chapter, while something plays. Its row comes first.
    pub(super) chapter: Option<&'a str>,
    pub(super) row_height: f32,
}

/// What was done to the chapter's row.
pub(super) enum ChapterWish {
    Step(isize),
    List,
}

#[derive(Default)]
pub(super) struct SettingList {
    focus: RowFocus,
    /// With the row whose name it edits.
    editor: Option<(&'static Setting, Editor)>,
    /// Looked for when the list is first shown, and after [`Self::look_again`].
    offer: Option<Offer>,
    picking: Task<Option<PathBuf>>,
}

impl SettingList {
    pub(super) fn is_typing(&self) -> bool {
        self.editor.is_some()
    }

    /// Keeps what has been typed.
    pub(super) fn stop_typing(&mut self, values: &mut Preferences) {
        if let Some((Setting { change: Adjustment::Name(field), .. }, editor)) = self.editor.take()
        {
            *field(values) = editor.text().into();
        }
    }

    pub(super) fn is_at_top(&self) -> bool {
        self.focus.is_at_top()
    }

    /// Forgets the SoundFonts and ports, since some may have come or gone.
    pub(super) fn look_again(&mut self) {
        self.offer = None;
    }

    /// Shows `values`, and makes the user's changes to them.
    pub(super) fn ui(
        &mut self,
        ui: &mut Ui,
        moves: Moves,
        scope: &ListScope,
        values: &mut Preferences,
    ) -> Option<ChapterWish> {
        match self.editor.as_mut().map(|(_, editor)| editor.take_input(ui.ctx())) {
            Some(ControlFlow::Break(true)) => self.stop_typing(values),
            Some(ControlFlow::Break(false)) => self.editor = None,
            _ => {}
        }
        if let Some(Ok(Some(path))) = self.picking.poll(ui.ctx()) {
            values.soundfont = Some(path);
        }
        let mut offer = self.offer.take().unwrap_or_else(|| look(scope));
        // One from elsewhere stays on offer, so that a step away from it can be taken back.
        let own = values.soundfont.clone().filter(|it| !offer.soundfonts.contains(it));
        offer.soundfonts.extend(own);

        let settings = SETTINGS.iter().filter(|it| it.is_shown(&offer, scope.chapter.is_some()));
        let rows: Vec<_> = scope.chapter.iter().map(|_| None).chain(settings.map(Some)).collect();
        let grid = CellGrid::list(ui, rows.len(), scope.row_height, kit::WIDEST_LIST);
        let mut clicked_arrow = None;
        let chosen = grid.show(ui, "settings", &mut self.focus, moves, |ui, cell| {
            let row = rows[cell.index];
            let (name, about, value) = match (row, &self.editor) {
                (None, _) => {
                    ("Chapters", "Choose to list them".into(), scope.chapter.unwrap_or("").into())
                }
                (Some(it), Some((edited, editor))) if edited.name == it.name => {
                    (it.name, (it.about)(&offer), editor.shown())
                }
                (Some(it), _) => (it.name, (it.about)(&offer), (it.value)(values)),
            };
            let response = cell.valued(ui, name, &about, &value);
            if row.is_none_or(|it| matches!(it.change, Adjustment::Step(_))) {
                clicked_arrow = clicked_arrow.or(cell.arrows(ui, name).map(|it| (cell.index, it)));
            }
            response
        });
        let stepped =
            clicked_arrow.or((moves.right != 0).then_some((self.focus.index, moves.right)));
        let mut wish = None;
        if let Some((index, steps)) = stepped.or(chosen.map(|index| (index, 1))) {
            self.stop_typing(values);
            self.focus.index = index;
            match rows[index].map(|it| (it, &it.change)) {
                None if stepped.is_some() => wish = Some(ChapterWish::Step(steps)),
                None => wish = Some(ChapterWish::List),
                Some((_, Adjustment::Step(step))) => step(values, &offer, steps),
                Some((setting, Adjustment::Name(field))) => {
                    self.editor = Some((setting, Editor::new(field(values), LONGEST_NAME)));
                }
                Some(_) if stepped.is_some() || self.picking.is_running() => {}
                Some((_, Adjustment::PickSoundFont)) => {
                    self.picking = scope.platform.pick(PathKind::File, "Choose a SoundFont");
                }
            }
            ui.ctx().request_repaint();
        }
        self.offer = Some(offer);
        wish
    }
}

fn look(scope: &ListScope) -> Offer {
    // What plays is in some one language.
    let as_set_up = scope.chapter.is_none().then_some(None);
    let languages =
        scope.game.map_or_else(|| Language::ALL.map(Locale::from).into(), Locale::all_of);
    Offer {
        languages: as_set_up.into_iter().chain(languages.into_iter().map(Some)).collect(),
        soundfonts: scope.platform.soundfonts(),
        ports: scope.platform.midi_ports(),
    }
}
