//! Watching a campaign from the library: going on, skipping, leaving and coming back.

use super::*;
use crate::engine::machine::Language;
use crate::testing::data;
use crate::ui::preferences::PreferencesFile;
use Heading::{Down, Right};

/// One thing to do, by keyboard and by gamepad.
type Gesture = (Key, Modifiers, PadButton);

const CHOOSE: Gesture = (Key::Enter, Modifiers::NONE, PadButton::South);
const BACK: Gesture = (Key::Escape, Modifiers::NONE, PadButton::East);
const PAUSE: Gesture = (Key::P, Modifiers::NONE, PadButton::Start);
const MENU: Gesture = (Key::Tab, Modifiers::NONE, PadButton::North);
const DOWN: Gesture = (Key::ArrowDown, Modifiers::NONE, PadButton::DPad(Down));
const RIGHT: Gesture = (Key::ArrowRight, Modifiers::NONE, PadButton::DPad(Right));
const LEFT: Gesture = (Key::ArrowLeft, Modifiers::NONE, PadButton::DPad(Heading::Left));
const NEXT: Gesture = (Key::PageDown, Modifiers::SHIFT, PadButton::RightTrigger);
const PREVIOUS: Gesture = (Key::PageUp, Modifiers::SHIFT, PadButton::LeftTrigger);
const LIBRARY: Gesture = (Key::L, Modifiers::NONE, PadButton::Select);

/// The library of a game, in a window whose files are in `home`.
fn library(home: &Path, game: Game, first_card: &str) -> Desk {
    let preferences = PreferencesFile::at(home.join("settings.toml"));
    let (opening, (picture, audio)) = (Opening::Library(game), Default::default());
    let bench = Workbench::default();
    bench.2.set(home.into()).unwrap();
    let mut desk = Desk::launch_on(bench, Launch { opening, preferences, picture, audio });
    desk.wait_for(first_card);
    desk
}

fn campaign() -> Game {
    Game::open(&data("campaign"), None).unwrap()
}

impl Desk {
    fn make(&mut self, has_pad: bool, gestures: &[Gesture]) {
        for &(key, modifiers, button) in gestures {
            if has_pad {
                self.app.trigger(Trigger::Pad(button));
            } else {
                for pressed in [true, false] {
                    let event =
                        Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
                    self.app.event(event, self.now);
                }
            }
            self.wait(150);
        }
    }

    /// Each title of the window and each notice of a flight, until the library is back.
    fn watch_to_the_end(&mut self) -> Vec<String> {
        let mut seen = Vec::new();
        while self.title != "retrace" {
            let flights = self.text.lines().filter(|line| line.starts_with("Mission"));
            for news in [self.title.trim_end_matches(" – retrace")].into_iter().chain(flights) {
                if !seen.iter().any(|it| it == news) {
                    seen.push(news.to_owned());
                }
            }
            assert!(self.now < Duration::from_secs(600), "it waits in {}", self.title);
            self.wait(50);
        }
        seen
    }
}

#[test]
fn a_gamepad_plays_all_to_the_end_and_everything_is_marked_as_watched() {
    let home = tempfile::tempdir().unwrap();
    let mut desk = library(home.path(), campaign(), "Play all");
    desk.make(true, &[CHOOSE]);
    let seen = desk.watch_to_the_end();
    assert_eq!(
        seen[..5],
        [
            "Opening sequence",
            "Training",
            "Mission 501 accomplished",
            "Mission 502 accomplished",
            "Flash Point: Colombia"
        ]
    );
    assert_eq!((seen.len(), &*seen[23]), (12 + 12, "The war lost"));
    desk.wait_for("Play all");
    assert!(desk.text.contains('✔') && !desk.text.contains("Continue"), "{}", desk.text);
}

#[test]
fn after_a_change_of_language_and_quitting_it_resumes_at_the_same_retrace() {
    for has_pad in [false, true] {
        let home = tempfile::tempdir().unwrap();
        let mut desk = library(home.path(), campaign(), "Play all");
        desk.make(has_pad, &[CHOOSE, NEXT, NEXT, PREVIOUS]);
        desk.shows("2 of 12: Training");
        desk.wait(2000);
        desk.make(has_pad, &[CHOOSE, RIGHT, MENU, DOWN, RIGHT, BACK, PAUSE]);
        let (left, picture) = (desk.view(), desk.app.layer().unwrap().rgba.to_vec());
        assert_eq!(left.machine.language(), Language::French.into());
        // Out by the library's last tab.
        desk.make(has_pad, &[LIBRARY, BACK, LEFT, CHOOSE]);
        assert!(desk.app.is_closed());
        desk.app.finish().unwrap();

        let mut desk = library(home.path(), campaign(), "Continue");
        desk.make(has_pad, &[CHOOSE]);
        let back = desk.view();
        assert_eq!(
            (back.machine.position(), back.activity),
            (left.machine.position(), left.activity)
        );
        assert!(back.script.inputs().eq(left.script.inputs()));
        assert!(desk.app.layer().unwrap().rgba == picture);
        desk.make(has_pad, &[NEXT]);
        desk.shows("3 of 12: Flash Point: Colombia");
        assert_eq!(desk.view().machine.language(), Language::French.into());
    }
}

#[test]
fn closing_the_window_at_a_card_comes_back_to_that_card() {
    let home = tempfile::tempdir().unwrap();
    let mut desk = library(home.path(), game(), "Play all");
    desk.make(false, &[(Key::Slash, Modifiers::NONE, PadButton::West)]);
    desk.app.event(Event::Text("CAMPAIGN promoted".into()), desk.now);
    desk.make(false, &[CHOOSE]);
    desk.shows("2 found");
    desk.make(false, &[CHOOSE]);
    desk.wait_for("Mission 12");
    desk.app.finish().unwrap();
    let mut desk = library(home.path(), game(), "Continue");
    desk.make(false, &[CHOOSE]);
    desk.shows("Mission 12");
    assert_eq!(desk.view().activity, Activity::AtCard);
}

#[test]
fn leaving_with_a_fade_ends_the_playlist_and_keeps_the_place_before_it() {
    let home = tempfile::tempdir().unwrap();
    let mut desk = library(home.path(), campaign(), "Play all");
    desk.make(false, &[RIGHT, CHOOSE]);
    desk.wait(2000);
    let left = desk.view().machine.position();
    desk.make(false, &[(Key::Q, Modifiers::SHIFT, PadButton::West)]);
    assert_eq!(desk.watch_to_the_end(), ["Training"]);
    desk.wait_for("Continue");
    desk.make(false, &[CHOOSE]);
    assert!(desk.view().machine.position() > left);
    desk.wait(5000);
    assert_eq!((desk.view().script.inputs().count(), &*desk.title), (0, "Training – retrace"));
}

#[test]
fn a_search_finds_a_resource_or_a_caption_and_escape_ends_it() {
    let home = tempfile::tempdir().unwrap();
    let mut desk = library(home.path(), campaign(), "Play all");
    for (query, found) in [("war is lost", "The war lost"), ("raw\\view6.lbm", "un-defeat")] {
        desk.key(Key::Slash, true);
        ["/", query].into_iter().for_each(|it| desk.app.event(Event::Text(it.into()), desk.now));
        desk.key(Key::Slash, false);
        desk.make(false, &[CHOOSE]);
        desk.shows(&format!("Search: {query}\n"));
        assert!(desk.text.contains(found) && !desk.text.contains("Training"), "{}", desk.text);
        desk.make(false, &[BACK]);
        desk.shows("Play all");
    }
}

#[test]
fn a_flight_is_told_of_outside_the_picture_even_in_a_window_of_its_shape() {
    let home = tempfile::tempdir().unwrap();
    let mut desk = library(home.path(), campaign(), "Play all");
    desk.make(false, &[RIGHT, CHOOSE]);
    desk.wait_for("Mission 501 accomplished");
    let picture = desk.app.layer().unwrap().area;
    assert!(picture.distance_to_pos(desk.place_of("Mission 501 accomplished")) > 10.0);
    assert!(picture.height() > 690.0);
}

#[test]
fn play_all_has_a_length_even_if_its_intro_fails() {
    let (home, sources) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let intro = "function main\ncall deep\nfunction deep\ncall deep";
    std::fs::write(sources.path().join("cdintro.script"), intro).unwrap();
    let game = Game::open(sources.path(), Some(&data("campaign"))).unwrap();
    let mut desk = library(home.path(), game, "Play all");
    desk.wait_for("over ");
    let length = desk.places.iter().find(|(text, _)| text.starts_with("over ")).unwrap().1;
    assert!(length.distance(desk.place_of("Play all")) < 250.0);
}
