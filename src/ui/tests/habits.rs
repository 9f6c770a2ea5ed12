//! What a viewer expects of any video player.

use egui::vec2;

use super::*;
use crate::formats::png::Png;

#[test]
fn a_gamepads_seek_shows_the_bar_with_the_total_and_the_chapter_for_a_moment() {
    let mut desk = Desk::playing("stills");
    desk.pad(PadButton::DPad(Heading::Right));
    desk.shows("0:05 / 1:59");
    desk.shows("plain");
    desk.wait(2000);
    assert_eq!(desk.text, "");
}

#[test]
fn pointing_at_the_bar_asks_for_the_picture_there() {
    let mut desk = Desk::playing("stills");
    for place in [pos2(9.0, 9.0), pos2(100.0, ON_THE_BAR.y), ON_THE_BAR] {
        desk.app.event(Event::PointerMoved(place), desk.now);
        desk.wait(200);
    }
    desk.shows("0:59  plain");
    let view = desk.view();
    assert!(view.glimpse.unwrap().0 == Retrace(4200) && view.picture.retrace < Retrace(70));
}

#[test]
fn the_window_names_what_is_playing() {
    let mut desk = Desk::playing("campaign:sortie");
    assert_eq!(desk.title, "campaign: sortie – retrace");
    desk.press(Key::L);
    assert_eq!(desk.title, "retrace");
}

#[test]
fn the_window_fits_a_720p_screen_and_grows_on_a_larger_one() {
    let mut desk = Desk::playing("stills");
    let screens = [None, Some(vec2(1280.0, 720.0)), Some(vec2(1920.0, 1080.0))];
    let sizes = |desk: &Desk| screens.map(|screen| <[f32; 2]>::from(desk.app.size_on(screen)));
    assert_eq!(sizes(&desk), [[840.0, 630.0], [840.0, 630.0], [960.0, 720.0]]);
    desk.press(Key::F12);
    assert_eq!(sizes(&desk), [[1260.0, 630.0], [1260.0, 630.0], [1280.0, 800.0]]);
}

#[test]
fn home_goes_from_a_card_to_the_start() {
    let mut desk = Desk::playing("campaign");
    desk.wait(1000);
    desk.shows("Mission 12");
    desk.press(Key::Home);
    let view = desk.view();
    assert!(view.activity == Activity::Playing && view.picture.retrace < Retrace(15));
}

#[test]
fn screenshots_go_to_the_pictures_folder_at_4_to_3_or_with_shift_as_they_are() {
    let request = PlayRequest::new(Game::demo().unwrap(), Settings::new("film"));
    let mut desk = Desk::open(alone(request));
    let home = tempfile::tempdir().unwrap();
    desk.bench.2.set(home.path().join("Pictures")).unwrap();
    desk.bench.handle(Order::PauseAt(Retrace(400)));
    desk.wait(100);
    desk.press(Key::S);
    let (key, modifiers) = (Key::S, Modifiers::SHIFT);
    let shifted = Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    desk.app.event(shifted, desk.now);
    let [seen, original] = ["film-400.png", "film-400-2.png"].map(|name| {
        Png::parse(&std::fs::read(home.path().join("Pictures").join(name)).unwrap()).unwrap()
    });
    let frame = desk.view().picture.frame;
    assert!(original.indexed && original.picture.pixels == frame.pixels());
    assert_eq!((seen.picture.width, seen.picture.height), (1600, 1200));
    assert_eq!(seen.colours, frame.dac().rgb8());
    let source = |at: usize| frame.pixels()[at / 1600 / 6 * 320 + at % 1600 / 5];
    assert!((0..).zip(seen.picture.pixels).all(|(at, index)| index == source(at)));
}
