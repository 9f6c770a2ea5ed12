use crate::engine::machine::{Key, Language, Machine, Retrace, Settings};
use crate::engine::session::tests::{Sofa, game_with, session_in};
use crate::engine::session::{Activity, Heading, Notice, Order, View};
use crate::engine::sound::MusicDevice;
use crate::engine::timeline::{Input, InputScript, Playback};

const STORY: &str = r#"
variable miss_val
function main
    music 2
    still plain wait 70
        caption reveal
            "^orders"
    text wait -1
        caption "PRESS A KEY"
    launch 12
    if miss_val = 2 goto won
    text wait 900
        caption "LOST"
function won
    still plain wait 700
        caption reveal
            "^orders"
    text wait 900
        caption "THE END"
"#;

fn at_the_card() -> Sofa {
    let mut sofa = Sofa::of(session_in(&game_with(STORY), "campaign"));
    sofa.watch(4000);
    sofa.order(Order::Key(Key::Space));
    assert_eq!(sofa.watch(1000).activity, Activity::AtCard);
    sofa
}

fn win(sofa: &mut Sofa) {
    sofa.order(Order::Answer(vec![Input::Set("miss_val".into(), "2".into()), Input::Answer]));
}

fn in_the_second_briefing() -> Sofa {
    let mut sofa = at_the_card();
    win(&mut sofa);
    sofa.watch(2000);
    sofa
}

fn caption(machine: &Machine) -> String {
    machine.scene().unwrap().caption().unwrap().as_written().into()
}

#[track_caller]
fn assert_replays(sofa: &Sofa, seen: &[View]) {
    let timeline = sofa.session.timeline();
    let script = InputScript::parse("recording", &timeline.recording().to_string()).unwrap();
    let mut settings = Settings::new("campaign");
    script.configure(&mut settings);
    let mut replay = Playback::new(timeline.machine().game(), &settings, script).unwrap();
    for View { picture, machine, .. } in seen {
        while replay.machine().retrace() < picture.retrace {
            assert!(replay.step().unwrap());
        }
        assert_eq!(replay.machine().node(), machine.node());
        assert!(replay.machine().frame().pixels() == picture.frame.pixels());
    }
}

#[test]
fn a_language_shows_at_once_in_the_same_scene_and_the_recording_replays_both() {
    let mut sofa = in_the_second_briefing();
    let english = sofa.watch(0);
    let german = sofa.order(Order::Language(Language::German.into()));
    assert_eq!(german.machine.position(), english.machine.position());
    assert_eq!(caption(&german.machine), "Fliegen Sie sofort nach Norden.");
    assert!(german.picture.frame.pixels() != english.picture.frame.pixels());
    let later = [sofa.watch(100), sofa.watch(10_000)];
    assert_replays(&sofa, &[&[english][..], &later].concat());
}

#[test]
fn the_language_stays_after_a_seek_back_and_costs_no_answer() {
    let mut sofa = in_the_second_briefing();
    let now = sofa.order(Order::Language(Language::German.into())).machine.retrace();
    assert_eq!(sofa.order(Order::SeekTo(now - 70)).machine.language(), Language::German.into());
    assert_eq!(sofa.order(Order::SeekTo(Retrace(10))).machine.language(), Language::English.into());
    let view = sofa.watch(5000);
    assert_eq!(caption(&view.machine), "Fliegen Sie sofort nach Norden.");
    assert_replays(&sofa, &[view]);
}

#[test]
fn another_device_keeps_the_position_the_pause_and_the_input_to_come() {
    let mut sofa = in_the_second_briefing();
    let before = sofa.order(Order::PauseAt(Retrace(200)));
    sofa.session.restart(None, MusicDevice::Fm);
    let after = sofa.watch(100);
    assert_eq!(
        (after.machine.position(), &after.script),
        (before.machine.position(), &before.script)
    );
    assert_eq!((after.activity, before.music.status().tune), (Activity::Paused, None));
    let tune = after.music.status().tune.unwrap();
    assert!(tune.number == 2 && (tune.position, tune.row) > (0, 0), "{tune:?}");
}

#[test]
fn a_rebuilt_game_goes_on_in_the_same_scene_wherever_that_now_is() {
    let inserted = "text wait -1\ncaption \"NEW\"\nstill plain wait 700";
    for (from, to, node) in [
        ("music 2", "music 2", "campaign:1:0"),
        ("wait 70\n", "wait 900\n", "campaign:1:0"),
        ("wait -1", "wait 5", "campaign:1:0"),
        ("launch 12", "text wait 50\ncaption \"NEW\"\nlaunch 12", "campaign:1:0"),
        ("still plain wait 700", inserted, "campaign:1:1"),
        ("wait 700", "wait 800", "campaign:1:0"),
        ("function won", "function other\nquit\nfunction won", "campaign:2:0"),
    ] {
        let mut sofa = in_the_second_briefing();
        let wait = |view: &View| view.machine.scene().unwrap().wait_left().unwrap() % 100;
        let before = sofa.watch(0);
        sofa.session.restart(Some(&game_with(&STORY.replace(from, to))), MusicDevice::Off);
        let after = sofa.session.view();
        assert_eq!(after.machine.node().unwrap().to_string(), node, "{to}");
        assert_eq!((wait(&after), &after.activity), (wait(&before), &Activity::Playing), "{to}");
        assert_replays(&sofa, &[after]);
    }
}

#[test]
fn a_scene_that_is_now_over_starts_again_and_one_that_is_gone_gives_way_to_the_next() {
    let briefing = "still plain wait 700\n        caption reveal\n            \"^orders\"";
    for (from, to, shown) in [("wait 700", "wait 5", "Fly north."), (briefing, "", "THE END")] {
        let mut sofa = in_the_second_briefing();
        sofa.session.restart(Some(&game_with(&STORY.replace(from, to))), MusicDevice::Off);
        assert_eq!(caption(&sofa.session.view().machine), shown);
    }
}

#[test]
fn a_card_and_a_menus_choice_survive_a_rebuild() {
    let mut sofa = at_the_card();
    sofa.session
        .restart(Some(&game_with(&STORY.replace("wait 70\n", "wait 9\n"))), MusicDevice::Off);
    assert_eq!(sofa.session.view().activity, Activity::AtCard);

    let menu = "function main\nstill plain wait 10\nmenu mastopts\nstill plain wait 7000";
    let mut sofa = Sofa::of(session_in(&game_with(menu), "campaign"));
    for order in [Order::Point(Heading::Down), Order::Point(Heading::Down), Order::Confirm] {
        sofa.watch(1500);
        sofa.order(order);
    }
    let before = sofa.watch(2000).machine;
    sofa.session.restart(Some(&game_with(&menu.replace("10", "510"))), MusicDevice::Off);
    let after = sofa.session.view().machine;
    assert_eq!(after.node().unwrap().to_string(), "campaign:0:2");
    assert_eq!(after.retrace(), before.retrace() + 500);
    assert!(after.variables().iter().eq(before.variables().iter()));
}

#[test]
fn a_rebuilt_game_that_fails_on_the_way_leaves_the_old_one_playing() {
    let mut sofa = in_the_second_briefing();
    let before = sofa.watch(0).machine.position();
    sofa.session.restart(Some(&game_with(&STORY.replace("launch 12", "return"))), MusicDevice::Off);
    let view = sofa.session.view();
    assert_eq!((view.machine.position(), view.activity), (before, Activity::Playing));
    assert!(view.notices.iter().any(|it| matches!(it, Notice::Refused(_))));
}
