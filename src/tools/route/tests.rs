//! Routes through small graphs, each made for one way of going wrong.

use super::*;
use crate::engine::machine::Position;
use crate::engine::sound::{Music, MusicDevice};
use crate::engine::timeline::Timeline;

/// In the script, `|` ends a line. The menu's second box lies off the screen.
fn game(script: &str) -> Game {
    let numbers = "mission outcome status safe miss_val rank num_hours a b c";
    let variables: String = numbers.split(' ').map(|name| format!("variable {name}|")).collect();
    let script =
        format!("{variables}function main|{script}").replace("say", "text wait -1|caption \"A\"");
    let graph = crate::formats::script::parse(&script.replace('|', "\n")).unwrap();
    let menu = "clickbox 0,0,9,9,a\nclickbox 400,0,409,9,b\nclickbox 0,10,9,19,c\ndisplay\n\
                a:\nmiss_val = 1\nreturn\nb:\nmiss_val = 2\nreturn\nc:\nmiss_val = 3\nreturn\neof\n";
    let files =
        [("tfx.par".into(), graph.to_bytes().unwrap()), ("lev\\pick.opt".into(), menu.into())];
    Game::from_files("test", files.into()).unwrap()
}

/// What is said of the way to the function `goal`. A route must replay to it, and its scene must show.
fn answer(script: &str) -> String {
    let game = game(&format!("{script}|function goal|say|quit"));
    let script = match find(&game, "tfx:goal", &Settings::new("")).unwrap() {
        RouteAnswer::Found(script) => InputScript::parse("route", &script.to_string()).unwrap(),
        RouteAnswer::NoWay(why) => return why,
    };
    let (settings, header) = (script.settings().unwrap(), script.header.clone());
    let music = Music::new(&game, MusicDevice::Off, None);
    let mut timeline = Timeline::new(&game, &settings, script, music).unwrap();
    let position = header.position.unwrap();
    timeline.seek(Position::end_of(position.retrace)).unwrap();
    let current = timeline.machine().innermost();
    assert_eq!(current.graph.functions[current.place.function].name, "goal");
    assert!(timeline.machine().scene().is_some());
    header.notes[0].split_once(" in ").unwrap().1.into()
}

#[test]
fn a_route_has_the_fewest_choices_and_does_not_skip_its_goal() {
    for (script, expected) in [
        ("say|say|goto goal", "0 choices"),
        ("say|menu pick|if miss_val = 3 goto goal|quit", "1 choice"),
        ("on:|say|launch 1|if num_hours = 40 goto goal|goto on", "40 choices"),
        (
            "on:|menu pick|if miss_val = 1 goto up|set a += 3|goto ask|up:|set a += 1|ask:|if a = 11 goto goal|goto on",
            "5 choices",
        ),
        (
            "set a = 3|on:|launch 1|if miss_val = 1 goto on|set a -= 1|if a = 0 goto goal|goto on",
            "3 choices",
        ),
        ("call ask|call ask|goto goal|ask:|menu pick|return", "2 choices"),
        // Only the log tells the two ways apart.
        (
            "menu pick|if miss_val = 1 goto on|set a = 1|on:|launch slog|set a = 0|launch 1|launch rlog|if a = 1 goto goal|quit",
            "2 choices",
        ),
        // Neither value is new where the two come together.
        (
            "on:|menu pick|if miss_val = 1 goto x|set a = 1|goto y|x:|set b = 1|y:|launch 1|if a = 0 goto on|if b = 1 goto goal|goto on",
            "4 choices",
        ),
    ] {
        assert_eq!(answer(script), expected, "{script}");
    }
}

#[test]
fn no_way_is_certain_despite_counters_and_pending_calls() {
    for script in [
        "menu pick|if miss_val = 2 goto goal|quit",
        "on:|launch 1|set a += 2|if a = 7 goto goal|if num_hours = 0 goto goal|goto on",
        "on:|menu pick|call x|call x|goto on|x:|launch 1|if status = 4 goto on|return",
    ] {
        assert_eq!(answer(script), "there is no way to tfx:goal from the start of tfx");
    }
}

#[test]
fn past_the_limits_it_claims_no_more_than_it_knows() {
    let wander = "on:|launch 1|if outcome = 1 goto x|if outcome = 2 goto y|set c += 1|if c = 99 goto goal|goto on|\
                  x:|set a += 1|if a = 999 goto on|goto on|y:|set b += 1|if b = 999 goto on|goto on";
    assert_eq!(answer(wander), "99 choices, which may not be the fewest");
    assert!(answer("launch 1|on:|set a += 1|if a = 0 goto goal|goto on").starts_with("no way to"));
}
