//! The page of settings. Each change is saved at once.

use std::ops::ControlFlow;

use clap::ValueEnum;
use egui::Ui;

use crate::engine::machine::{Language, Locale};
use crate::engine::sound::MusicDevice;
use crate::ui::action::Action;
use crate::ui::bindings::key_for;
use crate::ui::kit::{self, CellGrid, Editor, Moves, RowFocus};
use crate::ui::picture::Choice;
use crate::ui::preferences::{Preferences, PreferencesFile};

const LONGEST_NAME: usize = 20;
const VOLUME_STEP: isize = 10;
const FROM_GAME: &str = "As the game is set up";

struct Setting {
    name: &'static str,
    about: fn() -> String,
    value: fn(&Preferences) -> String,
    change: Adjustment,
}

enum Adjustment {
    /// Moves the value by a number of steps.
    Step(fn(&mut Preferences, isize)),
    Text(fn(&mut Preferences) -> &mut String),
}

const SETTINGS: [Setting; 9] = [
    Setting {
        name: "Language",
        about: || "Of the briefings".into(),
        value: |it| it.language.map_or(FROM_GAME.into(), Locale::title),
        change: Adjustment::Step(|it, steps| {
            turn_optional(&mut it.language, &Language::ALL.map(Locale::from), steps)
        }),
    },
    Setting {
        name: "Pilot name",
        about: || "First name and surname, for captions".into(),
        value: |it| it.pilot_name.clone(),
        change: Adjustment::Text(|it| &mut it.pilot_name),
    },
    Setting {
        name: "Callsign",
        about: || "For captions that use it".into(),
        value: |it| it.callsign.clone(),
        change: Adjustment::Text(|it| &mut it.callsign),
    },
    Setting {
        name: "Music",
        about: || "FM plays if the choice cannot be heard here".into(),
        value: |it| it.music.map_or(FROM_GAME.into(), |device| device.to_string()),
        change: Adjustment::Step(|it, steps| {
            turn_optional(&mut it.music, MusicDevice::value_variants(), steps)
        }),
    },
    Setting {
        name: "Volume",
        about: || {
            format!("{} and {}", key_for(Action::VolumeDown), while_playing(Action::VolumeUp))
        },
        value: |it| format!("{}%", it.volume),
        change: Adjustment::Step(|it, steps| {
            let volume = isize::from(it.volume) + VOLUME_STEP * steps;
            it.volume = volume.clamp(0, Preferences::FULL_VOLUME.into()) as u8;
        }),
    },
    Setting {
        name: "Filter",
        about: || while_playing(Action::NextFilter),
        value: |it| it.picture.filter.label().into(),
        change: Adjustment::Step(|it, steps| turn_choice(&mut it.picture.filter, steps)),
    },
    Setting {
        name: "Aspect",
        about: || while_playing(Action::NextAspect),
        value: |it| it.picture.aspect.label().into(),
        change: Adjustment::Step(|it, steps| turn_choice(&mut it.picture.aspect, steps)),
    },
    Setting {
        name: "Size",
        about: || "Whole pixels leave a border".into(),
        value: |it| if it.picture.whole_pixels { "Whole pixels" } else { "Fill the window" }.into(),
        change: Adjustment::Step(|it, steps| {
            turn(&mut it.picture.whole_pixels, &[false, true], steps)
        }),
    },
    Setting {
        name: "Motion",
        about: || "How 70 pictures a second meet this display".into(),
        value: |it| it.picture.motion.label().into(),
        change: Adjustment::Step(|it, steps| turn_choice(&mut it.picture.motion, steps)),
    },
];

fn while_playing(action: Action) -> String {
    format!("{} while playing", key_for(action))
}

fn turn<T: Copy + PartialEq>(value: &mut T, all: &[T], steps: isize) {
    let position = all.iter().position(|other| other == value).unwrap_or(0);
    *value = all[kit::wrap(position, steps, all.len())];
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
    focus: RowFocus,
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
            && let Adjustment::Text(field) = SETTINGS[index].change
        {
            preferences.update(|it| *field(it) = editor.text().into());
        }
    }

    pub(super) fn is_at_top(&self) -> bool {
        self.focus.is_at_top()
    }

    pub(super) fn ui(&mut self, ui: &mut Ui, moves: Moves, preferences: &mut PreferencesFile) {
        match self.editor.as_mut().map(|(_, editor)| editor.take_input(ui.ctx())) {
            Some(ControlFlow::Break(true)) => self.stop_typing(preferences),
            Some(ControlFlow::Break(false)) => self.editor = None,
            _ => {}
        }
        let place = preferences.path().map(|path| format!("Kept in {}", path.display()));
        kit::heading(ui, "Settings", &place.unwrap_or_default());
        let grid = CellGrid::list(ui, SETTINGS.len(), 50.0, kit::WIDEST_LIST);
        let mut clicked_arrow = None;
        let chosen = grid.show(ui, "settings", &mut self.focus, moves, |ui, cell| {
            let editor = self.editor.as_ref().filter(|(index, _)| *index == cell.index);
            let setting = &SETTINGS[cell.index];
            let value =
                editor.map_or_else(|| (setting.value)(preferences.get()), |(_, it)| it.shown());
            let response = cell.valued(ui, setting.name, &(setting.about)(), &value);
            if let Adjustment::Step(_) = setting.change {
                clicked_arrow =
                    clicked_arrow.or(cell.arrows(ui, setting.name).map(|it| (cell.index, it)));
            }
            response
        });
        let by_keys = (moves.right != 0).then_some((self.focus.index, moves.right));
        if let Some((index, steps)) = clicked_arrow.or(chosen.map(|index| (index, 1))).or(by_keys) {
            self.stop_typing(preferences);
            self.focus.index = index;
            match SETTINGS[index].change {
                Adjustment::Step(step) => preferences.update(|it| step(it, steps)),
                Adjustment::Text(_) => {
                    let text = (SETTINGS[index].value)(preferences.get());
                    self.editor = Some((index, Editor::new(&text, LONGEST_NAME)));
                }
            }
            ui.ctx().request_repaint();
        }
    }
}
