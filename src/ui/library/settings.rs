//! The page of settings. Each change is saved at once.

use std::ops::ControlFlow;

use clap::ValueEnum;
use egui::{Align2, Rect, Ui, pos2, vec2};

use super::cursor::{Cell, Cursor, Grid, Keys};
use super::editor::Editor;
use super::look::{self, Type};
use crate::engine::machine::Language;
use crate::engine::sound::MusicDevice;
use crate::ui::picture::Choice;
use crate::ui::preferences::{Preferences, PreferencesFile};

const LONGEST_NAME: usize = 20;
const VOLUME_STEP: isize = 10;
const FROM_GAME: &str = "As the game is set up";

struct Setting {
    name: &'static str,
    about: &'static str,
    value: fn(&Preferences) -> String,
    change: Change,
}

enum Change {
    /// Moves the value by a number of steps.
    Step(fn(&mut Preferences, isize)),
    Text(fn(&mut Preferences) -> &mut String),
}

const SETTINGS: [Setting; 9] = [
    Setting {
        name: "Language",
        about: "Of the briefings",
        value: |it| it.language.map_or(FROM_GAME.into(), |language| format!("{language:?}")),
        change: Change::Step(|it, steps| turn_optional(&mut it.language, &Language::ALL, steps)),
    },
    Setting {
        name: "Pilot name",
        about: "First name and surname, for captions",
        value: |it| it.pilot_name.clone(),
        change: Change::Text(|it| &mut it.pilot_name),
    },
    Setting {
        name: "Callsign",
        about: "For captions that use it",
        value: |it| it.callsign.clone(),
        change: Change::Text(|it| &mut it.callsign),
    },
    Setting {
        name: "Music",
        about: "FM plays if the choice cannot be heard here",
        value: |it| it.music.map_or(FROM_GAME.into(), |device| device.to_string()),
        change: Change::Step(|it, steps| {
            turn_optional(&mut it.music, MusicDevice::value_variants(), steps)
        }),
    },
    Setting {
        name: "Volume",
        about: "9 and 0 while playing",
        value: |it| format!("{}%", it.volume),
        change: Change::Step(|it, steps| {
            let volume = isize::from(it.volume) + VOLUME_STEP * steps;
            it.volume = volume.clamp(0, Preferences::FULL_VOLUME.into()) as u8;
        }),
    },
    Setting {
        name: "Filter",
        about: "C while playing",
        value: |it| it.picture.filter.label().into(),
        change: Change::Step(|it, steps| turn_choice(&mut it.picture.filter, steps)),
    },
    Setting {
        name: "Aspect",
        about: "A while playing",
        value: |it| it.picture.aspect.label().into(),
        change: Change::Step(|it, steps| turn_choice(&mut it.picture.aspect, steps)),
    },
    Setting {
        name: "Size",
        about: "Whole pixels leave a border",
        value: |it| if it.picture.whole_pixels { "Whole pixels" } else { "Fill the window" }.into(),
        change: Change::Step(|it, steps| turn(&mut it.picture.whole_pixels, &[false, true], steps)),
    },
    Setting {
        name: "Motion",
        about: "How 70 pictures a second meet this display",
        value: |it| it.picture.motion.label().into(),
        change: Change::Step(|it, steps| turn_choice(&mut it.picture.motion, steps)),
    },
];

fn turn<T: Copy + PartialEq>(value: &mut T, all: &[T], steps: isize) {
    let position = all.iter().position(|other| other == value).unwrap_or(0).cast_signed();
    *value = all[(position + steps).rem_euclid(all.len().cast_signed()).cast_unsigned()];
}

fn turn_choice<T: Choice>(value: &mut T, steps: isize) {
    turn(value, T::value_variants(), steps);
}

fn turn_optional<T: Copy + PartialEq>(value: &mut Option<T>, all: &[T], steps: isize) {
    let all: Vec<_> = [None].into_iter().chain(all.iter().copied().map(Some)).collect();
    turn(value, &all, steps);
}

#[derive(Default)]
pub(super) struct SettingsPage {
    cursor: Cursor,
    /// With the position of the setting that it edits.
    editor: Option<(usize, Editor)>,
}

impl SettingsPage {
    pub(super) fn is_typing(&self) -> bool {
        self.editor.is_some()
    }

    /// Keeps what has been typed.
    pub(super) fn stop_typing(&mut self, preferences: &mut PreferencesFile) {
        if let Some((index, editor)) = self.editor.take()
            && let Change::Text(field) = SETTINGS[index].change
        {
            preferences.update(|it| *field(it) = editor.text().into());
        }
    }

    pub(super) fn is_at_top(&self) -> bool {
        self.cursor.is_at_top()
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, keys: Keys, preferences: &mut PreferencesFile) {
        match self.editor.as_mut().map(|(_, editor)| editor.take_input(ui.ctx())) {
            Some(ControlFlow::Break(true)) => self.stop_typing(preferences),
            Some(ControlFlow::Break(false)) => self.editor = None,
            _ => {}
        }
        let place = preferences.path().map(|path| format!("Kept in {}", path.display()));
        look::heading(ui, "Settings", &place.unwrap_or_default());
        let grid = Grid::list(ui, SETTINGS.len(), 50.0, look::WIDEST_LIST);
        let mut clicked_arrow = None;
        let chosen = self.cursor.show(ui, "settings", grid, keys, |ui, cell| {
            let editor = self.editor.as_ref().filter(|(index, _)| *index == cell.index);
            let setting = &SETTINGS[cell.index];
            let value =
                editor.map_or_else(|| (setting.value)(preferences.get()), |(_, it)| it.shown());
            let response = cell.button(ui, &format!("{}: {value}", setting.name));
            clicked_arrow =
                clicked_arrow.or(setting.draw(ui, cell, &value).map(|it| (cell.index, it)));
            response
        });
        let by_keys = (keys.right != 0).then_some((self.cursor.index, keys.right));
        if let Some((index, steps)) = clicked_arrow.or(chosen.map(|index| (index, 1))).or(by_keys) {
            self.stop_typing(preferences);
            self.cursor.index = index;
            match SETTINGS[index].change {
                Change::Step(step) => preferences.update(|it| step(it, steps)),
                Change::Text(_) => {
                    let text = (SETTINGS[index].value)(preferences.get());
                    self.editor = Some((index, Editor::new(&text, LONGEST_NAME)));
                }
            }
            ui.ctx().request_repaint();
        }
    }
}

impl Setting {
    /// Gives the step of an arrow that was clicked.
    fn draw(&self, ui: &Ui, cell: &Cell, value: &str) -> Option<isize> {
        const ARROW: f32 = 36.0;
        let rect = cell.rect;
        let (names, field) =
            rect.split_left_right_at_x(rect.right() - (rect.width() / 2.0).min(300.0));
        look::lines(
            ui,
            names.shrink2(vec2(14.0, 0.0)),
            &[(self.name, look::TITLE), (self.about, look::DETAIL)],
        );
        let (value, colour) =
            if value.is_empty() { ("Not set", look::DIM) } else { (value, look::ACCENT) };
        let width = field.width() - 2.0 * ARROW;
        look::line(ui, field.center(), Align2::CENTER_CENTER, width, value, Type(15.0, colour));
        let Change::Step(_) = self.change else { return None };
        let arrows = [(-1, "⏴", "Previous", field.left()), (1, "⏵", "Next", field.right() - ARROW)];
        let clicks = arrows.map(|(step, sign, name, left)| {
            let rect = Rect::from_min_size(pos2(left, field.top()), vec2(ARROW, field.height()));
            let arrow =
                look::clickable(ui, rect, (cell.index, step), &format!("{name} {}", self.name));
            let colour = if arrow.hovered() { look::TEXT } else { look::DIM };
            look::line(ui, rect.center(), Align2::CENTER_CENTER, ARROW, sign, Type(16.0, colour));
            arrow.clicked().then_some(step)
        });
        clicks.into_iter().flatten().next()
    }
}
