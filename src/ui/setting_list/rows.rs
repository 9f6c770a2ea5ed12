//! What each row is called, shows and changes.

use std::path::PathBuf;

use clap::ValueEnum;

use crate::engine::machine::Locale;
use crate::engine::session::MOST_SOUND_DELAY;
use crate::engine::sound::MusicDevice;
use crate::ui::action::Action;
use crate::ui::bindings::key_for;
use crate::ui::kit;
use crate::ui::picture::Choice;
use crate::ui::preferences::Preferences;

const VOLUME_STEP: isize = 10;
const DELAY_STEP: isize = 20;

/// The values that depend on the game and the host.
#[derive(Default)]
pub(super) struct Offer {
    pub(super) languages: Vec<Option<Locale>>,
    pub(super) soundfonts: Vec<PathBuf>,
    /// None on a host that can have no ports.
    pub(super) ports: Option<Vec<String>>,
}

pub(super) struct Setting {
    pub(super) name: &'static str,
    pub(super) about: fn(&Offer) -> String,
    pub(super) value: fn(&Preferences) -> String,
    pub(super) change: Adjustment,
}

pub(super) enum Adjustment {
    /// Moves the value by a number of steps.
    Step(fn(&mut Preferences, &Offer, isize)),
    /// One of the pilot's names, which only a new run takes.
    Name(fn(&mut Preferences) -> &mut String),
    PickSoundFont,
}

impl Setting {
    pub(super) fn is_shown(&self, offer: &Offer, is_playing: bool) -> bool {
        match self.change {
            Adjustment::Name(_) => !is_playing,
            _ => self.name != PORT || offer.ports.is_some(),
        }
    }
}

const PORT: &str = "MIDI port";

pub(super) static SETTINGS: [Setting; 14] = [
    Setting {
        name: "Language",
        about: |_| "Of the briefings".into(),
        value: |it| it.language.map_or("As the game is set up".into(), Locale::title),
        change: Adjustment::Step(|it, offer, steps| {
            turn(&mut it.language, &offer.languages, steps)
        }),
    },
    Setting {
        name: "Pilot name",
        about: |_| "First name and surname, for captions".into(),
        value: |it| it.pilot_name.clone(),
        change: Adjustment::Name(|it| &mut it.pilot_name),
    },
    Setting {
        name: "Callsign",
        about: |_| "For captions that use it".into(),
        value: |it| it.callsign.clone(),
        change: Adjustment::Name(|it| &mut it.callsign),
    },
    Setting {
        name: "Subtitles",
        about: |_| "Captions in a modern font".into(),
        value: |it| it.subtitles.label().into(),
        change: Adjustment::Step(|it, _, steps| turn_choice(&mut it.subtitles, steps)),
    },
    Setting {
        name: "Music",
        about: |_| "FM plays if this cannot be heard".into(),
        value: |it| it.music.map_or("Automatic".into(), |device| device.to_string()),
        change: Adjustment::Step(|it, _, steps| {
            turn_optional(&mut it.music, MusicDevice::value_variants(), steps)
        }),
    },
    Setting {
        name: "SoundFont",
        about: |offer| format!("For the Sound Canvas; {}", found(&offer.soundfonts)),
        value: |it| {
            let name = it.soundfont.as_ref().and_then(|path| path.file_stem());
            name.map_or("Automatic".into(), |name| name.to_string_lossy().into())
        },
        change: Adjustment::Step(|it, offer, steps| {
            turn_optional(&mut it.soundfont, &offer.soundfonts, steps)
        }),
    },
    Setting {
        name: "Another SoundFont",
        about: |_| "An .sf2 file of your own".into(),
        value: |_| "Choose a file…".into(),
        change: Adjustment::PickSoundFont,
    },
    Setting {
        name: PORT,
        about: |offer| {
            format!("For Roland music; {}", found(offer.ports.as_deref().unwrap_or(&[])))
        },
        value: |it| it.midi_port.clone().unwrap_or("None".into()),
        change: Adjustment::Step(|it, offer, steps| {
            turn_optional(&mut it.midi_port, offer.ports.as_deref().unwrap_or(&[]), steps)
        }),
    },
    Setting {
        name: "Volume",
        about: |_| {
            format!("{} and {}", key_for(Action::VolumeDown), while_playing(Action::VolumeUp))
        },
        value: |it| format!("{}%", it.volume),
        change: Adjustment::Step(|it, _, steps| {
            let volume = isize::from(it.volume) + VOLUME_STEP * steps;
            it.volume = volume.clamp(0, Preferences::FULL_VOLUME.into()) as u8;
        }),
    },
    Setting {
        name: "Sound delay",
        about: |_| "Below 0 if the sound comes late".into(),
        value: |it| format!("{} ms", it.sound_delay),
        change: Adjustment::Step(|it, _, steps| {
            let (delay, most) = (isize::from(it.sound_delay), isize::from(MOST_SOUND_DELAY));
            it.sound_delay = (delay + DELAY_STEP * steps).clamp(-most, most) as i16;
        }),
    },
    Setting {
        name: "Filter",
        about: |_| while_playing(Action::NextFilter),
        value: |it| it.picture.filter.label().into(),
        change: Adjustment::Step(|it, _, steps| turn_choice(&mut it.picture.filter, steps)),
    },
    Setting {
        name: "Aspect",
        about: |_| while_playing(Action::NextAspect),
        value: |it| it.picture.aspect.label().into(),
        change: Adjustment::Step(|it, _, steps| turn_choice(&mut it.picture.aspect, steps)),
    },
    Setting {
        name: "Size",
        about: |_| "Whole pixels leave a border".into(),
        value: |it| if it.picture.whole_pixels { "Whole pixels" } else { "Fill the window" }.into(),
        change: Adjustment::Step(|it, _, steps| {
            turn(&mut it.picture.whole_pixels, &[false, true], steps)
        }),
    },
    Setting {
        name: "Motion",
        about: |_| "How 70 Hz meets this display".into(),
        value: |it| it.picture.motion.label().into(),
        change: Adjustment::Step(|it, _, steps| turn_choice(&mut it.picture.motion, steps)),
    },
];

fn while_playing(action: Action) -> String {
    format!("{} while playing", key_for(action))
}

fn found<T>(all: &[T]) -> String {
    if all.is_empty() { "none found".into() } else { format!("{} found", all.len()) }
}

fn turn<T: Clone + PartialEq>(value: &mut T, all: &[T], steps: isize) {
    let position = all.iter().position(|other| other == value).unwrap_or(0);
    *value = all[kit::wrap(position, steps, all.len())].clone();
}

fn turn_choice<T: Choice>(value: &mut T, steps: isize) {
    turn(value, T::value_variants(), steps);
}

fn turn_optional<T: Clone + PartialEq>(value: &mut Option<T>, all: &[T], steps: isize) {
    let all: Vec<_> = [None].into_iter().chain(all.iter().cloned().map(Some)).collect();
    turn(value, &all, steps);
}
