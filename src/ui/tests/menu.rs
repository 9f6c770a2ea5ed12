//! The menu over playback, by every kind of input.

use super::*;
use crate::engine::machine::Language;
use crate::engine::session::tests::game_with;
use crate::ui::preferences::PreferencesFile;
use Heading::{Down, Left, Right};

const BRIEFING: &str = "function main\nstill plain wait 7000\ncaption\n\"^orders\"";

fn briefing(preferences: PreferencesFile, audio: AudioOptions) -> Desk {
    let request = PlayRequest::new(game_with(BRIEFING), Settings::new("campaign"));
    let opening = alone(request);
    Desk::launch(Launch { opening, preferences, picture: Default::default(), audio })
}

impl Desk {
    fn steer(&mut self, ways: &[Heading]) {
        ways.iter().for_each(|&way| self.pad(PadButton::DPad(way)));
    }

    fn picture(&self) -> Vec<u8> {
        self.app.layer().unwrap().rgba.into()
    }
}

#[test]
fn keys_and_a_gamepad_change_the_language_in_mid_scene_and_it_is_kept() {
    let by_keys = |desk: &mut Desk| {
        use Key::{ArrowDown, ArrowRight, Enter, Escape, P, Tab};
        [P, Tab, ArrowDown, ArrowRight, Enter, Escape].into_iter().for_each(|key| desk.press(key));
    };
    let by_pad = |desk: &mut Desk| {
        use PadButton::{DPad, East, North, South, Start, Stick};
        [North, Start, Stick(Down), DPad(Right), South, East]
            .into_iter()
            .for_each(|button| desk.pad(button));
    };
    for change in [by_keys, by_pad] {
        let folder = tempfile::tempdir().unwrap();
        let file = || PreferencesFile::at(folder.path().join("settings.toml"));
        let mut desk = briefing(file(), AudioOptions::default());
        let english = desk.picture();
        change(&mut desk);
        let view = desk.view();
        assert_eq!(
            (view.machine.language(), view.activity),
            (Language::German.into(), Activity::Paused)
        );
        let inputs: Vec<_> = view.script.inputs().map(|(_, input)| input.to_string()).collect();
        assert_eq!(inputs, ["language french", "language german"]);
        assert!(desk.picture() != english && !desk.text.contains("Menu"));
        assert_eq!(file().get().language, Some(Language::German.into()));
    }
}

#[test]
fn the_sound_opens_anew_once_its_rows_rest_and_outranks_the_command_line() {
    let given = AudioOptions { device: Some(MusicDevice::Fm), ..AudioOptions::default() };
    let mut desk = briefing(PreferencesFile::default(), given);
    desk.press(Key::P);
    let before = desk.view().machine.position();
    desk.pad(PadButton::North);
    desk.shows("Sound Blaster");
    desk.steer(&[Down, Down, Down, Right, Right, Down, Left]);
    desk.shows("Organ");
    desk.wait(500);
    desk.steer(&[Down, Down, Right]);
    desk.pad(PadButton::North);
    let (device, soundfont) = (Some(MusicDevice::Gm), Some("/fonts/Organ.sf2".into()));
    let font = AudioOptions { device, soundfont, midi_port: None };
    let port = AudioOptions { midi_port: Some("Munt".into()), ..font.clone() };
    assert_eq!(*desk.bench.1.borrow(), [font, port]);
    assert_eq!(desk.view().machine.position(), before);
}

#[test]
fn subtitles_take_the_captions_place_or_stand_with_it() {
    let mut desk = briefing(PreferencesFile::default(), AudioOptions::default());
    let original = desk.picture();
    assert!(!desk.text.contains("Fly north."));
    desk.pad(PadButton::North);
    desk.steer(&[Down, Down, Right]);
    desk.shows("Fly north.");
    assert!(desk.picture() == Desk::playing("stills").picture() && desk.picture() != original);
    desk.steer(&[Right]);
    desk.shows("Fly north.");
    assert!(desk.picture() == original);
}

#[test]
fn a_mouse_and_a_finger_reach_a_chapter_and_no_press_reaches_the_script() {
    for press in [Desk::click, Desk::tap] {
        let mut desk = Desk::playing("stills");
        desk.tap(pos2(100.0, 300.0));
        for text in ["⚙", "Chapters", "0:19"] {
            let place = desk.place_of(text);
            press(&mut desk, place);
        }
        assert_eq!(desk.view().machine.node().unwrap().to_string(), "stills:0:2");
        for place in [desk.place_of("⚙"), pos2(100.0, 300.0)] {
            press(&mut desk, place);
            assert_eq!(desk.text.contains("SoundFont"), place.x > 100.0);
        }
        assert_eq!(desk.view().script.inputs().count(), 0);
    }
}

#[test]
fn over_a_card_the_menu_has_the_keys_and_the_card_stays_unanswered() {
    let mut desk = Desk::playing("campaign");
    desk.wait(1000);
    desk.tap(pos2(9.0, 9.0));
    desk.tap(desk.place_of("⚙"));
    [Key::ArrowDown, Key::Enter, Key::Escape].into_iter().for_each(|key| desk.press(key));
    let view = desk.view();
    assert_eq!(
        (view.activity, view.machine.language()),
        (Activity::AtCard, Language::French.into())
    );
    desk.shows("Mission 12");
}
