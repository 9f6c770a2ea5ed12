use super::*;
use crate::Game;
use crate::engine::flow::{ResultVariable, inherited_tune, results};
use crate::engine::machine::{Machine, Settings};
use crate::formats::graph::Place;

/// A game of loose graphs. In their scripts, `|` ends a line and `show` stands for a short scene.
fn game(scripts: &[(&str, &str)]) -> Game {
    let files = scripts.iter().map(|(name, script)| {
        let text = script.replace('|', "\n").replace("show", "text wait 9\ncaption\n\"HI\"");
        (format!("{name}.par"), crate::formats::script::parse(&text).unwrap().to_bytes().unwrap())
    });
    Game::from_files("test", files.collect()).unwrap()
}

const INTERLUDE: (&str, &str) = ("part", "function main|show");

fn inherited(main: &str, target: &str) -> Option<u8> {
    let main = format!("variable v|function main|{main}");
    inherited_tune(&game(&[("tfx", &main), INTERLUDE]), &Settings::new(target))
}

#[test]
fn a_tune_is_inherited_only_where_it_is_certain() {
    for (main, expected) in [
        ("music 3|run part", Some(3)),
        ("music 3|music stop|run part", None),
        ("music 3|launch 901|run part", None),
        ("music 3|music 12|run part", Some(3)),
        ("music 12|music 3|run part", Some(12)),
        ("music 3|if v = 1 goto on|music 4|on:|run part", None),
        ("music 3|if v = 1 goto on|music 3|on:|run part", Some(3)),
        ("music 3|run part|music 4|run part", None),
        ("music 3|quit|run part", None),
    ] {
        assert_eq!(inherited(main, "part"), expected, "{main}");
    }
}

#[test]
fn only_a_flight_ends_an_inherited_tune_and_uses_up_a_pending_one() {
    for (launch, is_flight) in [
        ("launch 901", true),
        ("launch %mission", true),
        ("launch \"%MISSION\"", true),
        ("run fly", true),
        ("launch enrol", false),
        ("launch spos", false),
        ("launch 9a", false),
        ("launch %callsign", false),
        ("launch %unknown", false),
        ("route r", false),
    ] {
        let inherited = |before: &str, after: &str| {
            let main = format!(
                "variable mission|variable callsign text|function main|{before}|{launch}|{after}|run part"
            );
            let fly = ("fly", "function main|launch %mission");
            inherited_tune(&game(&[("tfx", &main), fly, INTERLUDE]), &Settings::new("part"))
        };
        let expected = if is_flight { (None, Some(3)) } else { (Some(3), Some(12)) };
        assert_eq!(
            (inherited("music 3", ""), inherited("music 12", "music 3")),
            expected,
            "{launch}"
        );
    }
}

#[test]
fn a_return_goes_back_to_its_own_caller() {
    let main = "music 1|call shared|music 2|call shared|run part|function shared|show|return";
    assert_eq!(inherited(main, "part"), Some(2));
    assert_eq!(inherited(main, "tfx:shared"), None);
}

#[test]
fn a_function_inherits_from_its_caller_and_not_from_its_own_loop() {
    let main = "music 5|goto again|function again|show|music 6|goto again";
    assert_eq!(inherited(main, "tfx:again"), Some(5));
    assert_eq!(inherited("show|music 6|goto main", "tfx"), None);
}

#[test]
fn music_outlives_a_graph_that_ends_inside_a_call_or_a_recursion() {
    let nested =
        "variable v|function main|call deep|music 9|function deep|if v = 1 call deep|music 7";
    let game = game(&[("tfx", "function main|run nested|run part"), ("nested", nested), INTERLUDE]);
    assert_eq!(inherited_tune(&game, &Settings::new("part")), Some(7));
}

/// The results at the first request, as `name=1,2|0` with a `*` if the graph keeps the variable.
fn results_of(scripts: &[(&str, &str)]) -> Vec<String> {
    let mut machine = Machine::new(&game(scripts), &Settings::new("tfx")).unwrap();
    while machine.request().is_none() {
        machine.advance().unwrap();
    }
    let describe = |result: ResultVariable| {
        let values = result.choices.iter().map(|choice| {
            let to = choice.leads_to.as_ref().map(|to| format!(">{to}")).unwrap_or_default();
            format!("{}{}{to}", if choice.is_tested { "" } else { "else " }, choice.value)
        });
        let mark = if result.kept_by_graph { "*" } else { "" };
        format!("{}{mark}={}", result.name, values.collect::<Vec<_>>().join(","))
    };
    results(&machine).into_iter().map(describe).collect()
}

#[test]
fn results_are_found_in_subroutines_after_returns_and_in_callers() {
    let main = "variable dead|variable stage|function main|set stage = 1|run wrapper\
                |if dead = 1 goto end|if stage = 2 goto main|function end|run part";
    let wrapper = "variable miss_val|variable medal\
                   |function main|call fly|if miss_val = 0 goto main\
                   |function fly|launch 901|call debrief|launch slog|return\
                   |function debrief|if miss_val = 3 call award|if medal = 1 call award|return\
                   |function award|show|return";
    assert_eq!(
        results_of(&[("tfx", main), ("wrapper", wrapper), INTERLUDE]),
        [
            "miss_val=0,3>award,else 1",
            "dead=1>part,else 0",
            "medal=1>award,else 0",
            "stage*=2>wrapper,else 0"
        ]
    );
}

#[test]
fn a_test_after_an_assignment_or_the_next_mission_is_no_result() {
    let main = "variable a|variable b|function main|launch 901|set a = 0|if a = 1 goto main\
                |launch 902|if b = 1 goto main";
    assert_eq!(results_of(&[("tfx", main)]), [""; 0]);
}

#[test]
fn lengths_tell_what_ends_from_what_waits_or_loops() {
    for (body, expected) in [
        ("show|show", Length::Retraces(181)),
        ("show|launch sscore", Length::Retraces(91)),
        ("show|launch enrol|if v = 1 goto main", Length::Interactive),
        ("show|launch 901", Length::Interactive),
        ("text wait -1|caption|\"KEY\"", Length::Interactive),
        ("show|goto main", Length::Endless),
    ] {
        let game = game(&[("a", &format!("variable v|function main|{body}"))]);
        assert_eq!(
            Viewing::of(&game, &Settings::new("a"), |_| ()).unwrap().length,
            expected,
            "{body}"
        );
    }
}

#[test]
fn groups_end_at_control_flow_and_say_whose_music_they_have() {
    let main = "variable v|function main|music 1|show|set v = 1|cd 3|show|call sub|show\
                |if v = 1 goto on|music 2|on:|reset-skip|route r|show|launch 901|show\
                |function sub|show|return";
    let game = game(&[("tfx", main)]);
    let groups = &presentations(&game, &game.programs())[0].groups;
    let found =
        groups.iter().map(|it| format!("{} {} {}: {}", it.start, it.function, it.scenes, it.music));
    assert_eq!(
        found.collect::<Vec<_>>(),
        [
            "tfx:0:0 main 2: inter, CD track 3",
            "tfx:0:6 main 1: inter (inherited)",
            "tfx:0:11 main 1: inter or news (conditional)",
            "tfx:0:13 main 1: no music",
            "tfx:1:0 sub 1: inter (inherited)",
        ]
    );
    assert_eq!(groups[0].last, Place { function: 0, statement: 4 });
    let viewing = Viewing::of(&game, &groups[0].settings(), |_| ()).unwrap();
    assert_eq!((viewing.length, viewing.captions), (Length::Retraces(181), vec!["HI".to_owned()]));
}
