//! The built-in demo.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use retrace::Game;
use retrace::machine::{Language, Machine, Settings};
use retrace::sound::{Music, MusicDevice};
use retrace::timeline::{InputScript, Playback};

use crate::support::retrace;

/// Escape, which skips the film, and a click at this height on the menu's column of buttons.
fn choose(y: u32) -> String {
    format!("50 key escape\n200 pointer 70 {y}\n200 press left\n205 release left\n")
}

fn assets(folder: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("assets").join(folder)
}

/// Plays until the end, or until a menu waits for ever. Gives the playback and each node shown.
fn play(settings: &Settings, input: &str) -> (Playback, Vec<String>) {
    let game = Game::demo().unwrap();
    let input = InputScript::parse("input", input).unwrap();
    let mut playback = Playback::new(&game, settings, input).unwrap();
    let mut nodes = Vec::new();
    while !playback.is_stuck() && playback.step().unwrap() {
        nodes.extend(playback.machine().node().map(|node| node.to_string()));
    }
    nodes.dedup();
    (playback, nodes)
}

#[test]
fn the_embedded_game_is_what_its_sources_build() {
    let built = retrace::script::build(&assets("demo"), None).unwrap();
    // Warnings include captions that leave the screen, in any language.
    assert_eq!(built.warnings, [""; 0]);
    assert_eq!(built.files.keys().collect::<Vec<_>>(), ["DID.DAT", "TFX.BAT"]);
    for (name, bytes) in &built.files {
        let embedded = std::fs::read(assets("demo-game").join(name)).unwrap();
        assert!(*bytes == embedded, "{name} is out of date: run `cargo run --example build_demo`");
    }
    assert!(built.files.values().map(Vec::len).sum::<usize>() < 2_000_000);
}

#[test]
fn left_alone_it_reaches_its_menu_after_about_a_minute() {
    let (playback, nodes) = play(&Settings::new("demo"), "");
    assert_eq!(nodes.last().unwrap(), "demo:0:3");
    assert!((55 * 70..70 * 70).contains(&playback.machine().retrace().0));
}

#[test]
fn the_film_ends_by_itself_in_every_language() {
    for language in Language::ALL {
        let mut settings = Settings::new("film");
        settings.language = language;
        let (mut playback, nodes) = play(&settings, "");
        assert!(playback.machine().has_ended());
        assert_eq!(nodes.len(), 11);
        assert_eq!(playback.take_warnings(), [""; 0]);
    }
}

#[test]
fn the_title_and_the_explosion_fall_on_the_themes_cymbals() {
    let game = Game::demo().unwrap();
    let mut machine = Machine::new(&game, &Settings::new("film")).unwrap();
    let mut music = Music::new(&game, MusicDevice::Fm, None);
    // The retraces at which each scene shows a new picture, and at which each section is first heard.
    let (mut pictures, mut sections) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
    let mut changes = 0;
    while !machine.has_ended() {
        machine.step().unwrap();
        music.step(&game, machine.clocks().pit, machine.events(), &mut Vec::new());
        let (now, before) = (machine.retrace().0, changes);
        changes = machine.frame().screen_changes();
        if let Some(node) = machine.node().filter(|_| changes != before) {
            pictures.entry(node.to_string()).or_default().push(now);
        }
        if let Some(tune) = music.status().tune {
            sections.entry(tune.position).or_insert(now);
        }
    }
    for (scene, frame, section) in [("film:0:3", 0, 1), ("film:0:9", 14, 6)] {
        let (seen, heard) = (pictures[scene][frame], sections[&section]);
        assert!(seen.abs_diff(heard) <= 4, "{scene} is seen at {seen} and heard at {heard}");
    }
}

#[test]
fn each_button_leads_somewhere_else_and_back_to_the_menu() {
    for (y, first_scene) in [(85, "film:0:1"), (111, "demo:1:0"), (137, "demo:2:0")] {
        let (playback, nodes) = play(&Settings::new("demo"), &choose(y));
        assert_eq!(nodes[..3], ["film:0:1", "demo:0:3", first_scene]);
        assert!(playback.is_stuck());
    }
}

#[test]
fn the_last_button_ends_it() {
    let (playback, _) = play(&Settings::new("demo"), &choose(163));
    assert!(playback.machine().has_ended());
}

#[test]
fn the_check_finds_nothing_to_say_about_a_missing_executable_or_launcher() {
    let run = retrace(&[&"check", &"demo"]);
    assert_eq!(run.stderr, "");
    assert!(!run.succeeds().contains("substitute"));
}

#[test]
fn its_campaign_is_a_story_and_two_fates_that_play_alone_in_every_language() {
    let listed = retrace(&[&"list", &"demo", &"--stories", &"--json"]).succeeds().to_owned();
    let listed: serde_json::Value = serde_json::from_str(&listed).unwrap();
    let rows = listed["stories"].as_array().unwrap();
    let outline = rows.iter().map(|it| format!("{} {} {}", it["name"], it["kind"], it["missions"]));
    assert_eq!(
        outline.collect::<Vec<_>>(),
        [r#""the_jammer" "story" [101,102]"#, r#""mia" "fate" []"#, r#""death1" "fate" []"#]
    );
    for (story, row) in retrace::stories::stories(&Game::demo().unwrap()).into_iter().zip(rows) {
        for language in Language::ALL {
            let mut settings = story.settings.clone();
            settings.language = language;
            let (mut playback, _) = play(&settings, "");
            assert!(playback.machine().has_ended());
            assert_eq!(playback.take_warnings(), [""; 0]);
            if language == Language::English {
                assert_eq!(row["retraces"], playback.machine().position().retrace.0);
            }
        }
    }
}
