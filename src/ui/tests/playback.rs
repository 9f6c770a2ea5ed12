//! The keys, the mouse and the gamepad in a scene and at a card.

use super::*;

#[test]
fn keys_pause_seek_and_change_the_speed_and_say_so_for_a_moment() {
    let mut desk = Desk::playing("stills");
    desk.press(Key::P);
    desk.shows("Paused");
    desk.press(Key::PageDown);
    desk.shows("0:09 / 1:59");
    desk.press(Key::Period);
    desk.press(Key::CloseBracket);
    desk.shows("Speed ×1.25");
    desk.wait(2000);
    assert_eq!((desk.view().picture.retrace, &*desk.text), (Retrace(701), "⏸ Paused"));
}

#[test]
fn a_click_on_the_seek_bar_seeks_and_one_on_the_picture_reaches_the_script() {
    let mut desk = Desk::playing("stills");
    desk.press(Key::P);
    desk.app.event(Event::PointerMoved(pos2(9.0, 9.0)), desk.now);
    desk.wait(50);
    desk.click(ON_THE_BAR);
    desk.shows("0:59 / 1:59");
    assert_eq!(desk.view().script.inputs().count(), 0);
    desk.press(Key::P);
    desk.click(pos2(480.0, 300.0));
    assert!(desk.app.is_closed(), "the click ended the last scene");
}

#[test]
fn a_gamepad_answers_a_card_and_a_held_key_does_not() {
    let mut desk = Desk::playing("campaign");
    for _ in 0..5 {
        desk.key(Key::Enter, true);
        desk.wait(100);
    }
    desk.shows("Mission 12");
    assert_eq!(desk.view().script.inputs().count(), 1);
    desk.pad(PadButton::DPad(Heading::Down));
    desk.pad(PadButton::South);
    assert_eq!(desk.view().machine.node().unwrap().to_string(), "campaign:2:1");
}

#[test]
fn the_help_takes_the_escape_that_closes_it() {
    let mut desk = Desk::playing("stills");
    desk.press(Key::F1);
    desk.shows("Skip the sequence");
    desk.press(Key::Escape);
    assert_eq!((desk.view().script.inputs().count(), &*desk.text), (0, ""));
}

#[test]
fn play_closes_the_window_at_its_end_with_its_error_unless_the_debugger_is_open() {
    let mut desk = Desk::playing("broken");
    desk.press(Key::F12);
    desk.press(Key::Space);
    assert!(matches!(desk.view().activity, Activity::Failed(_)));
    desk.shows("a return with no caller");
    desk.press(Key::F12);
    assert!(desk.app.is_closed());
    assert!(desk.app.finish().unwrap_err().message().contains("a return with no caller"));
}

#[test]
fn a_welcome_leads_to_the_library_and_so_does_its_key() {
    let mut desk = Desk::open(Opening::Welcome(PlayRequest::new(game(), Settings::new("stills"))));
    assert!(desk.app.is_being_watched());
    desk.press(Key::Escape);
    desk.shows("Settings");
    assert!(desk.app.layer().is_none() && desk.bench.0.borrow().is_none());

    let mut desk = Desk::playing("stills");
    desk.press(Key::L);
    desk.shows("Settings");
    assert!(!desk.app.is_closed());
}

#[test]
fn the_help_has_room_for_its_last_rows_at_720p() {
    let mut desk = Desk::playing("stills");
    desk.press(Key::F1);
    assert!(desk.place_of("F10   Shift+F10").y < desk.place_of("Ctrl+Q").y);
    assert!(desk.place_of("Ctrl+Q").y < 700.0);
}
