//! The three verdicts, on captures of small programs that differ in one way.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Run, command, data, retrace};

/// An archive holds no names, so the programs that are to be recognised have names from the game.
const PROGRAMS: [(&str, &str); 8] = [
    (
        "cdbusted",
        "still view1 wait 30\n anim delta delay 1 wait 90\n still view2 wait 30\n reset-skip\n still view3 wait 20",
    ),
    (
        "extra",
        "still view1 wait 30\n still view9 wait 40\n anim delta delay 1 wait 90\n still view2 wait 30\n reset-skip\n still view3 wait 20",
    ),
    ("cddeath1", "still view5 wait 50\n anim scope delay 1 wait 60\n still view6 wait 30"),
    // Two that have a scene more than `cddeath1`, and one whose animation is slower.
    (
        "opening",
        "still view9 wait 40\n still view5 wait 50\n anim scope delay 1 wait 60\n still view6 wait 30",
    ),
    (
        "closing",
        "still view5 wait 50\n anim scope delay 1 wait 60\n still view6 wait 30\n still view9 wait 40",
    ),
    ("slower", "still view5 wait 50\n anim scope delay 2 wait 60\n still view6 wait 30"),
    ("win", "text palette text wait 30\n  caption y 90 centre style 3 colour 15 \"YOU WIN\""),
    ("lose", "text palette text wait 30\n  caption y 90 centre style 3 colour 15 \"YOU LOSE\""),
];

/// A folder in which `game` has those programs.
struct Studio(TempDir);

impl Studio {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (source, game) = (folder.path().join("source"), folder.path().join("game"));
        fs::create_dir(&source).unwrap();
        for (name, scenes) in PROGRAMS {
            let script = format!("retrace script 1\nfunction main\n {scenes}\n");
            fs::write(source.join(format!("{name}.script")), script).unwrap();
        }
        retrace(&[&"build", &source, &"-o", &game, &"--base", &data("game")]).succeeds();
        Self(folder)
    }

    fn run(&self, args: &str) -> Run {
        Run::of(command().current_dir(&self.0).args(args.split(' ')))
    }

    fn compare(&self, args: &str, verdict: &str) -> Value {
        let run = self.run(&format!("compare {args} --json"));
        let findings: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
        assert_eq!(findings["verdict"], verdict, "{}", findings["summary"]);
        assert_eq!(findings["agrees"], verdict == "agrees");
        assert_eq!(run.status, Some(i32::from(verdict != "agrees")));
        findings
    }
}

#[test]
fn a_scene_that_we_lack_is_unknown_and_has_a_picture_in_the_report() {
    let studio = Studio::new();
    studio.run("export game extra -o a.avi").succeeds();
    let findings = studio.compare("game cdbusted a.avi --report a.html", "differs");
    let unknown = json!([{"after": "cdbusted:0:0", "at_edge": false, "start": 30, "retraces": 40, "frame": 50}]);
    assert_eq!(findings["unknown_scenes"], unknown);
    let report = fs::read_to_string(studio.0.path().join("a.html")).unwrap();
    assert_eq!(report.matches("data:image/png").count(), 1);
}

#[test]
fn a_scene_more_or_less_at_either_end_is_in_doubt_until_the_user_cuts_there() {
    let studio = Studio::new();
    for program in ["cddeath1", "opening", "closing"] {
        studio.run(&format!("export game {program} -o {program}.avi")).succeeds();
    }
    let cases = [
        ("cddeath1 opening.avi", "--start 0.5"),
        ("cddeath1 closing.avi", "--end 2.0"),
        ("opening cddeath1.avi", "--start 0.0"),
        ("closing cddeath1.avi", "--end 2.1"),
    ];
    for (pair, cut) in cases {
        let summary =
            studio.compare(&format!("game {pair}"), "inconclusive")["summary"].to_string();
        assert!(summary.contains(&format!("add {cut}.")), "{summary}");
        studio.compare(&format!("game {pair} {cut}"), "agrees");
    }
}

#[test]
fn an_animation_at_half_speed_differs_though_its_scene_is_as_long() {
    let studio = Studio::new();
    studio.run("export game slower -o a.avi").succeeds();
    let scene = &studio.compare("game cddeath1 a.avi", "differs")["scenes"][1];
    assert_eq!([&scene["pace_differs"], &scene["timing_differs"]], [true, false]);
}

#[test]
fn a_program_is_found_whole_though_another_has_its_pictures() {
    let folder = tempfile::tempdir().unwrap();
    let (game, capture) = (data("game"), folder.path().join("a.avi"));
    retrace(&[&"export", &game, &"cdfwsint", &"-o", &capture]).succeeds();
    let text = retrace(&[&"compare", &game, &capture]).succeeds();
    assert!(text.starts_with("The capture holds cdfwsint from 0.0 s (agrees).\n"), "{text}");
    let text = retrace(&[&"compare", &game, &"cdsomint", &capture]).stdout;
    assert!(
        text.contains("No scene of cdsomint") && text.contains("It is of cdfwsint. "),
        "{text}"
    );
}

#[test]
fn part_of_a_scene_or_masked_text_is_no_evidence() {
    let studio = Studio::new();
    studio.run("export game cdbusted -o a.avi --max-retraces 20").succeeds();
    assert!(
        studio.compare("game cdbusted a.avi", "inconclusive")["reason"]
            .to_string()
            .contains("no whole scene")
    );

    fs::create_dir(studio.0.path().join("bare")).unwrap();
    fs::copy(studio.0.path().join("game/DID.DAT"), studio.0.path().join("bare/DID.DAT")).unwrap();
    studio.run("export bare lose -o b.avi").succeeds();
    assert_eq!(studio.compare("bare win b.avi", "inconclusive")["scenes"][0]["compared"], false);
}

#[test]
fn key_presses_are_told_apart_and_their_script_reproduces_the_run() {
    let studio = Studio::new();
    let keys = "20 key space\n40 key space\n90 key escape\n";
    fs::write(studio.0.path().join("keys.txt"), keys).unwrap();
    studio.run("export game extra -o a.avi --input keys.txt").succeeds();
    let findings = studio.compare("game extra a.avi --save-input found.txt", "inconclusive");
    let found = [0, 1, 2].map(|at| &findings["scenes"][at]["keys"][0]["key"]);
    assert_eq!(found, ["space", "space", "escape"]);
    assert_eq!(fs::read_to_string(studio.0.path().join("found.txt")).unwrap(), keys);
    studio.compare("game extra a.avi --input found.txt", "agrees");
}

#[test]
fn programs_are_found_in_order_and_a_wrong_name_is_put_right() {
    let studio = Studio::new();
    studio.run("export game cddeath1 -o a.avi").succeeds();
    studio.run("export game cdbusted -o b.avi").succeeds();
    let findings = studio.compare("game a.avi b.avi", "agrees");
    let names = findings["programs"].as_array().unwrap().iter().map(|it| &it["program"]);
    assert_eq!(names.collect::<Vec<_>>(), ["cddeath1", "cdbusted"]);
    assert_eq!(
        studio.compare("game cdbusted a.avi", "inconclusive")["other_programs"],
        json!(["cddeath1"])
    );
    for start in ["", " --start 1.9"] {
        let late = studio.compare(&format!("game cdbusted a.avi b.avi{start}"), "agrees");
        // The first file has its three scenes, and the retrace in which the program ends.
        assert_eq!(late["scenes"][0]["offset"], 50 + 60 + 30 + 1);
    }
}

#[test]
fn each_tick_is_recognised_in_what_dosbox_recorded() {
    for tick in ["launcher", "nominal"] {
        for played in ["launcher", "nominal"] {
            let (game, capture) = (data("captures/game"), data(&format!("captures/{tick}.avi")));
            let run =
                retrace(&[&"compare", &game, &"fadetest", &capture, &"--tick", &played, &"--json"]);
            let findings: Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
            assert_eq!(findings["tick"], tick);
            assert_eq!(findings["verdict"], if tick == played { "agrees" } else { "differs" });
            assert_eq!(run.stdout.contains(&format!("Add --tick {tick}")), tick != played);
        }
    }
}

#[test]
fn a_tune_that_repeats_is_found_where_it_is_due() {
    let folder = tempfile::tempdir().unwrap();
    let (game, capture) = (data("game"), folder.path().join("a.avi"));
    retrace(&[&"export", &game, &"cdsomint", &"-o", &capture]).succeeds();
    let text = retrace(&[&"compare", &game, &"cdsomint", &capture, &"--json"]).succeeds();
    let findings: Value = serde_json::from_str(&text).unwrap();
    assert!(
        findings["scenes"].as_array().unwrap().iter().all(|it| it["music_offset"] == 0),
        "{text}"
    );
}
