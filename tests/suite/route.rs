//! Routes, the map, and findings as `trace` and `export` take them.

#[path = "../../benches/speed/career.rs"]
mod career;

use std::path::Path;

use retrace::Game;

use crate::support::{Run, command, data, retrace};

const FATES: [&str; 7] =
    ["promote", "eject_ok", "bust_ejc", "busted1", "mia", "death1", "un-defeat"];

fn route(game: &Path, target: &str) -> String {
    retrace(&[&"route", &game, &target]).succeeds()
}

fn line<'a>(script: &'a str, word: &str) -> &'a str {
    script.lines().find_map(|line| line.strip_prefix(word)).unwrap().trim()
}

/// The trace's row at the script's position.
fn row_reached(game: &Path, script: &str) -> String {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, script).unwrap();
    let trace = retrace(&[&"trace", &game, &file.path()]).succeeds();
    let retrace: usize = line(script, "position").split('.').next().unwrap().parse().unwrap();
    trace.lines().nth(1 + retrace).unwrap().into()
}

#[test]
fn a_route_reaches_each_fate_and_replays_there() {
    let game = data("campaign");
    let graph = Game::open(&game, None).unwrap().graph("tfx").unwrap();
    for (fate, choices) in FATES.into_iter().zip([4, 2, 2, 2, 2, 2, 2]) {
        let script = route(&game, &format!("tfx:{fate}"));
        assert!(line(&script, "note").ends_with(&format!(" in {choices} choices")), "{script}");
        assert!(!script.contains("set ") && !script.contains("jump"), "{script}");
        let row = row_reached(&game, &script);
        assert!(
            row.contains(&format!(",tfx:{}:", graph.function_named(fate).unwrap())),
            "{fate}: {row}"
        );
    }
}

#[test]
fn a_resource_a_program_or_a_launch_is_a_target_too() {
    let game = data("campaign");
    for (target, shown) in [
        ("CDYUGMID", ",cdyugmid:0:"),
        ("lev/soapopts.opt", "menu soapopts"),
        ("launch 602", "launch 602"),
    ] {
        let row = row_reached(&game, &route(&game, target));
        assert!(row.contains(shown), "{target}: {row}");
    }
    assert!(row_reached(&game, &route(&game, "view6.lbm")).contains(",tfx:"));
    retrace(&[&"route", &game, &"tfx:luck"]).fails_with(&["no function", "busted1"]);
    retrace(&[&"route", &game, &"luck"]).fails_with(&["nothing in the game"]);
    retrace(&[&"route", &game, &"mia", &"-o", &game.join("way")]).fails_with(&["game's folder"]);
}

#[test]
fn what_only_a_recruit_sees_has_no_way_for_the_default_pilot() {
    let game = data("campaign");
    let graph = Game::open(&game, None).unwrap().graph("tfx").unwrap();
    let locked = format!("tfx:main:{}", graph.functions[0].statements.len() - 4);
    let refused = retrace(&[&"route", &game, &locked]);
    assert_eq!((refused.status, refused.stdout.as_str()), (Some(1), ""));
    assert!(refused.stderr.contains("there is no way to"));
    let script = retrace(&[&"route", &game, &locked, &"--set", &"rank=0"]).succeeds();
    assert!(row_reached(&game, &script).contains(&locked.replace("main", "0")));
}

#[test]
fn a_campaign_of_the_real_size_is_searched_to_its_end() {
    let folder = tempfile::tempdir().unwrap();
    let (game, demo) = (folder.path(), include_bytes!("../../assets/demo-game/DID.DAT"));
    std::fs::write(game.join("DID.DAT"), career::archive(demo)).unwrap();
    // Five times the shortest campaign: two clicks and seven flights.
    let script = route(game, "tfx:general");
    assert!(line(&script, "note").ends_with(" in 45 choices"), "{script}");
    assert!(row_reached(game, &script).contains(",tfx:6:0,"));
    assert!(retrace(&[&"route", &game, &"tfx:never"]).stderr.contains("there is no way"));
    let map = retrace(&[&"dump", &game, &"tfx", &"--dot", &"--map"]).succeeds();
    assert_eq!(map.matches("shape=ellipse").count(), 128);
}

#[test]
fn the_map_has_outcomes_on_its_edges_and_leaves_helpers_out() {
    let map = retrace(&[&"dump", &data("campaign"), &"tfx", &"--dot", &"--map"]).succeeds();
    let node = |title: &str| {
        let line = map.lines().find(|it| it.contains(&format!("[label=\"{title}\", tooltip")));
        line.and_then(|it| it.split_whitespace().next()).unwrap_or_else(|| panic!("{title}: {map}"))
    };
    for (from, to, label) in [
        ("mastopts", "Training", "box 2"),
        ("Training", "501", ""),
        ("501", "502", "success"),
        ("501", "501", "failure, rescued"),
        ("501", "A court martial", "busted"),
        ("942", "A promotion", "success"),
        ("A rescue", "Dismissal", ""),
        ("A court martial", "main", ""),
    ] {
        let edge = format!("{} -> {} [label=\"{label}\"]", node(from), node(to));
        assert!(map.contains(&edge), "{from} to {to}: {map}");
    }
    assert!(!map.contains("\"outcomes\"") && !map.contains("\"mission\""));
}

#[test]
fn the_manuals_walk_through_runs_and_another_game_is_warned_of() {
    let manual = include_str!("../../docs/debugger.md").replace('\r', "");
    let (_, walk) = manual.split_once("## Walk-through: the court martial").unwrap();
    let commands =
        walk.split("```").nth(1).unwrap().lines().filter_map(|it| it.strip_prefix("retrace "));
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| {
        let word = |it: &str| it.strip_prefix("tests/data/").map_or(it.into(), data);
        Run::of(command().current_dir(&folder).args(line.split(' ').map(word)))
    };
    let runs: Vec<_> = commands.filter(|it| !it.starts_with("play")).map(run).collect();
    assert!(runs.len() == 3 && runs.iter().all(|it| !it.stderr.contains("another game")));
    assert!(runs.into_iter().map(Run::succeeds).any(|printed| printed.contains(",cdbusted:0:")));

    let file = folder.path().join("busted.input");
    let script = std::fs::read_to_string(&file).unwrap();
    let mut quoted = walk.split("```").nth(3).unwrap().lines().skip(1);
    assert!(quoted.all(|line| script.lines().any(|it| it == line)), "{script}");
    std::fs::write(&file, script.replace("\ngame ", "\ngame 0")).unwrap();
    assert!(run("trace tests/data/campaign busted.input").stderr.contains("another game"));
    run("trace tests/data/campaign cdintro --input busted.input").fails_with(&["it is for tfx"]);
}
