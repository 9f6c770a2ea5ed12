use std::fmt::Write;
use std::time::Duration;

use super::*;
use crate::engine::machine::{Machine, Phase};
use crate::engine::session::{Activity, Session, Silence};
use crate::engine::sound::{Music, MusicDevice};
use crate::engine::timeline::{Halt, InputScript, Playback, Timeline};
use crate::formats::script::parse;
use crate::testing::data;

fn campaign() -> Game {
    Game::open(&data("campaign"), None).unwrap()
}

fn game_of(script: &str) -> Game {
    let graph = parse(script).unwrap().to_bytes().unwrap();
    let font = std::fs::read(data("campaign/TFX.DAT")).unwrap();
    Game::from_files("game", [("tfx.par".into(), graph), ("TFX.DAT".into(), font)].into()).unwrap()
}

/// What the synthetic campaign leaves out of the real one: endings of every kind, menus before
/// flights, tests of the opening values, a second caller of `mission`, and texts that wait.
fn real_shape() -> Game {
    let numbers =
        "lives mission miss_val outcome status safe rank sqd_val soap_val arcade simulator redo";
    let mut script: String = numbers.split(' ').map(|it| format!("variable {it}\n")).collect();
    let say = |words: &str| format!("text wait -1\ncaption \"{words}\"\n");
    let fly = |first: u32| {
        let flight = |it| format!("set mission = {it}\n{}call mission\nlaunch spos\n", say("GO"));
        flight(first) + &flight(first + 1)
    };
    let functions = [
        (
            "main",
            format!("{}roster:\nlaunch enrol\nchoice:\nmenu mastopts\ngoto choice", say("TFX")),
        ),
        ("fws", format!("if rank = 0 goto new\nreturn\nnew:\n{}launch strain\nreturn", fly(501))),
        ("soapyug2", format!("run absent\n{}goto main", fly(961))),
        ("simul", "set simulator = 1\nmenu mastopts\ncall sim_col1\nreturn".into()),
        (
            "sim_col1",
            "if miss_val = 2 goto wet\nlaunch 701\nreturn\nwet:\nlaunch 702\nreturn".into(),
        ),
        ("arcade", "launch slog\nmenu mastopts\nset mission = 601\nlaunch %mission\nreturn".into()),
        ("soapcol", format!("{}goto main:choice", fly(901))),
        ("todselct", "if sqd_val = 3 call todf22\nmenu mastopts".into()),
        ("todf22", format!("if sqd_val = 0 goto main\nroute miss841\n{}quit", fly(841))),
        (
            "mission",
            "set redo = 0\nset miss_val = 0\nlaunch %mission\ncall outcomes\nreturn".into(),
        ),
        ("outcomes", "if outcome = 1 goto death1\nif outcome = 3 goto ejected\nreturn".into()),
        ("ejected", "if safe = 0 goto lost_at\ngoto eject_ok".into()),
        ("eject_ok", format!("{}call mission\nreturn", say("RESCUED"))),
        ("lost_at", format!("{}goto main:roster", say("STATUS %status"))),
        ("death1", format!("{}goto main:roster", say("KILLED"))),
        ("un-defeat", format!("{}goto main:roster", say("LOST"))),
    ];
    functions.iter().for_each(|(name, body)| writeln!(script, "function {name}\n{body}").unwrap());
    game_of(&script)
}

fn outline(stories: &[Story]) -> Vec<String> {
    stories.iter().map(|it| format!("{} {:?} {}", it.name, it.missions, it.title)).collect()
}

/// The captions and flights of a story, which must end by itself.
fn watch(game: &Game, story: &Story) -> Vec<String> {
    let mut playback = Playback::new(game, &story.settings, InputScript::default()).unwrap();
    let (mut seen, mut scenes) = (Vec::new(), 0);
    let note = |playback: &mut Playback| {
        let machine: &Machine = playback.machine();
        seen.extend(machine.flights().map(String::from));
        if std::mem::replace(&mut scenes, machine.scenes_started()) != scenes {
            seen.push(machine.scene_title());
        }
        if let Some(scene) = machine.scene().filter(|it| it.phase() == Phase::FadeOut) {
            assert!(scene.frame().is_some() || scene.visible() == scene.total());
        }
    };
    assert_eq!(playback.play(|_| false, note), Ok(Halt::Ended), "{}", story.name);
    seen
}

#[test]
fn all_is_the_intro_then_the_stories_then_the_fates() {
    assert_eq!(
        outline(&select(&campaign(), "ALL").unwrap()),
        [
            "cdintro [] Opening sequence",
            "fws [501, 502] Training",
            "soapcol [901, 902, 903] Flash Point: Colombia",
            "soapsom [941, 942] Flash Point: Somalia",
            "soapyug2 [961, 962, 963] Flash Point: Yugoslavia",
            "todefa [801, 802] Tour of Duty: Eurofighter",
            "eject_ok [] A rescue",
            "bust_ejc [] Dismissal",
            "busted1 [] A court martial",
            "mia [] Missing in action",
            "death1 [] The pilot's death",
            "un-defeat [] The war lost",
        ]
    );
}

#[test]
fn the_real_games_shape_gives_its_stories_and_nothing_else() {
    let game = real_shape();
    let stories = stories(&game);
    let seen = stories.iter().map(|it| format!("{}: {}", it.name, watch(&game, it).join(" ")));
    assert_eq!(
        seen.collect::<Vec<_>>(),
        [
            "fws: GO 501 GO 502",
            "soapcol: GO 901 GO 902",
            "soapyug2: GO 961 GO 962",
            "todf22: GO 841 GO 842",
            "eject_ok: RESCUED",
            "death1: KILLED",
            "un-defeat: LOST",
            "lost_at: STATUS 3",
        ]
    );
}

#[test]
fn a_function_that_flies_for_ever_is_no_story() {
    assert_eq!(stories(&game_of("function main\nquit\nfunction drill\nlaunch 1\ngoto drill")), []);
}

#[test]
fn what_fails_or_lies_outside_the_main_program_is_no_story() {
    let stories = stories(&Game::open(&data("game"), None).unwrap());
    let names = Vec::from_iter(stories.iter().map(|story| story.name.as_str()));
    assert_eq!(names, ["school", "jungle", "desert", "winter"]);
}

#[test]
fn an_unknown_name_is_answered_with_those_there_are() {
    let error = select(&campaign(), "libya").unwrap_err().to_string();
    assert!(error.contains("no story \"libya\"") && error.contains("fws, soapcol"), "{error}");
}

#[test]
fn a_session_plays_a_story_without_a_card_and_marks_each_flight() {
    let game = campaign();
    let settings = select(&game, "todefa").unwrap().remove(0).settings;
    let music = Music::new(&game, MusicDevice::Off, None);
    let timeline = Timeline::new(&game, &settings, InputScript::default(), music).unwrap();
    let (mut session, mut now) = (Session::new(timeline), Duration::ZERO);
    while let Some(due) = session.tick(now, &mut Silence) {
        now = due;
    }
    let view = session.view();
    assert_eq!(view.activity, Activity::Ended);
    let flights = view.lanes.flights.marks().iter().map(|(at, it)| (&**it, view.title_at(*at)));
    assert_eq!(flights.collect::<Vec<_>>(), [("801", "Mission 801"), ("802", "Mission 802")]);
}
