//! The pilot, the outcomes and the tick: the rules on which no golden trace depends.

use retrace::Game;
use retrace::formats::graph::Place;
use retrace::formats::pilot::SavedPilot;
use retrace::machine::{Machine, Outcome, Pilot, Position, Request, Retrace, Settings, Tick};
use retrace::sound::{Music, MusicDevice};
use retrace::timeline::{Input, InputScript, Playback, Timeline};

use crate::support::{data, retrace};

const VARIABLES: &str = "variable firstname text\nvariable rank\nvariable score\nvariable outcome\n\
    variable status\nvariable safe\nvariable miss_val\nvariable num_miss\nvariable num_hours\n";

fn game(scripts: &[(&str, &str)], batch_file: &str) -> Game {
    let graphs = scripts.iter().map(|(name, text)| {
        (format!("{name}.par"), retrace::script::parse(text).unwrap().to_bytes().unwrap())
    });
    let batch_file = ("TFX.BAT".into(), batch_file.into());
    Game::from_files("game", graphs.chain([batch_file]).collect()).unwrap()
}

fn campaign_of(statements: &str) -> Game {
    game(&[("tfx", &format!("{VARIABLES}function main\n{statements}"))], "")
}

fn played(game: &Game, settings: &Settings, input: &str) -> Machine {
    let script = InputScript::parse("input", input).unwrap();
    let mut settings = settings.clone();
    script.configure(&mut settings);
    let mut playback = Playback::new(game, &settings, script).unwrap();
    while playback.step().unwrap() {}
    playback.machine().clone()
}

fn values(machine: &Machine, names: &str) -> String {
    let values = names.split(' ').map(|name| machine.variable(name).unwrap().to_string());
    values.collect::<Vec<_>>().join(" ")
}

fn campaign() -> Game {
    Game::open(&data("campaign"), None).unwrap()
}

fn midway() -> Vec<u8> {
    std::fs::read(data("campaign/tfxsav.3")).unwrap()
}

fn timeline(game: &Game, settings: &Settings) -> Timeline {
    let music = Music::new(game, MusicDevice::Off, None);
    Timeline::new(game, settings, InputScript::default(), music).unwrap()
}

#[test]
fn each_outcome_writes_its_row_of_the_table() {
    let game = campaign_of("set safe = 7\nset outcome = 8\nset status = 9\nlaunch 501");
    let rows = Outcome::ALL.map(|outcome| {
        let machine = played(&game, &Settings::new("tfx"), &format!("result {outcome}"));
        values(&machine, "outcome status safe miss_val num_miss num_hours")
    });
    let table = [
        "0 0 7 1 1 1",
        "0 0 7 0 0 1",
        "1 4 7 0 0 1",
        "2 2 7 0 0 1",
        "3 0 1 0 0 1",
        "3 2 1 0 0 1",
        "3 3 0 0 0 1",
        "99 1 7 0 0 1",
    ];
    assert_eq!(rows, table);
}

#[test]
fn a_result_line_outranks_the_option_and_its_assignments_outrank_its_outcome() {
    let (game, mut settings) = (campaign_of("launch 501"), Settings::new("tfx"));
    let flown = |settings: &_, input| values(&played(&game, settings, input), "status num_hours");
    assert_eq!(flown(&settings, ""), "0 1");
    assert_eq!(flown(&settings, "pilot none"), "0 0");
    settings.outcome = Some(Outcome::Missing);
    assert_eq!(flown(&settings, "pilot none"), "3 1");
    assert_eq!(flown(&settings, "result KILLED num_hours=5"), "4 5");
    assert_eq!(flown(&settings, "result status=2"), "2 0");
    assert_eq!(flown(&settings, "0.1 outcome busted"), "2 1");
}

#[test]
fn a_host_that_only_steps_flies_as_a_trace_does() {
    let game = campaign_of("launch 501\nlaunch 502");
    let mut machine = Machine::new(&game, &Settings::new("tfx")).unwrap();
    machine.step().unwrap();
    assert_eq!(values(&machine, "num_miss"), "2");
}

#[test]
fn a_log_restores_the_variables_and_the_calls_and_without_one_nothing_changes() {
    let statements = "set score = 1\nlaunch rlog\nset score += 1\nlaunch SLOG\nset score = 50\n\
                      call back\nfunction back\nlaunch rlog\nreturn";
    let game = campaign_of(statements);
    let mut machine = Machine::new(&game, &Settings::new("tfx")).unwrap();
    let error = machine.step().unwrap_err();
    assert!(error.message().contains("a return with no caller"), "{error}");
    assert_eq!(values(&machine, "score"), "2");
    assert_eq!(values(&played(&game, &Settings::new("tfx"), "pilot none"), "score"), "50");
}

#[test]
fn seeking_back_restores_the_log() {
    let pause = "text wait 200\ncaption \"\"";
    let statements = format!(
        "set score = 1\nlaunch slog\n{pause}\nlaunch rlog\n{pause}\nset score = 2\nlaunch slog\n{pause}"
    );
    let mut run = timeline(&campaign_of(&statements), &Settings::new("tfx"));
    for (retrace, score) in [(700, "2"), (130, "1"), (400, "1")] {
        run.seek(Position::start_of(Retrace(retrace))).unwrap();
        assert_eq!(values(run.machine(), "score"), score, "at {retrace}");
    }
}

#[test]
fn without_tfx_the_starting_program_declares_the_shared_variables() {
    let scripts = [
        ("cd_demo", "variable callsign text\nfunction main\nrun film"),
        ("film", "function main\nquit"),
    ];
    let machine = played(&game(&scripts, "start DID=D: cd_demo"), &Settings::new("film"), "");
    assert_eq!(values(&machine, "callsign"), "INFERNO");
}

#[test]
fn an_unknown_launch_keeps_its_mark_and_an_unknown_operation_leaves_a_text_alone() {
    let game = campaign_of("set firstname op3 1\nlaunch %nobody");
    let mut machine = Machine::new(&game, &Settings::new("tfx")).unwrap();
    (0..2).for_each(|_| machine.advance().unwrap());
    assert_eq!(machine.request(), Some(&Request::Command("%nobody".into())));
    assert_eq!(values(&machine, "firstname"), "DIRK");
}

#[test]
fn a_damaged_save_is_refused_with_its_cause() {
    let (main, sound) = (campaign().graph("tfx").unwrap(), midway());
    let refusal = |bytes: &[u8]| SavedPilot::parse(bytes, &main).unwrap_err().to_string();
    let with_place = |place: [u8; 4]| [&sound[..sound.len() - 4], &place].concat();
    assert!(refusal(&sound[..100]).contains("ends too soon"));
    assert!(refusal(&[&sound[..], &[0]].concat()).contains("bytes, where a pilot"));
    assert!(refusal(&vec![b'A'; sound.len()]).contains("has no end"));
    assert!(refusal(&with_place([0, 0, 200, 0])).contains("statement 0:200"));
    let too_deep = [&sound[..171], &[101, 0], &[0; 4 * 102]].concat();
    assert!(refusal(&too_deep).contains("more than 100"));
    assert_eq!(SavedPilot::parse(&with_place([0xff, 0xff, 7, 0]), &main).unwrap().place, None);

    let not_a_save = data("campaign/START.EXE");
    retrace(&[&"trace", &data("campaign"), &"tfx", &"--pilot", &not_a_save])
        .fails_with(&["START.EXE", "not a pilot of this game"]);
}

#[test]
fn a_recording_carries_its_pilot_its_tick_and_its_outcome() {
    let game = campaign();
    let saved = SavedPilot::parse(&midway(), &game.graph("tfx").unwrap()).unwrap();
    let changes: [&dyn Fn(&mut Settings); 4] = [
        &|it| it.pilot = Pilot::Saved(saved.clone()),
        &|it| (it.pilot, it.start) = (Pilot::Saved(saved.clone()), Some(Place::default())),
        &|it| it.variables.push(("firstname".into(), "ADA #1".into())),
        &|it| (it.pilot, it.tick) = (Pilot::None, Tick::Nominal),
    ];
    for (number, change) in changes.iter().enumerate() {
        let mut settings = Settings::new("tfx");
        settings.outcome = Some(Outcome::Rescued);
        change(&mut settings);
        let mut run = timeline(&game, &settings);
        run.seek(Position::start_of(Retrace(2000))).unwrap();
        if number == 3 {
            run.input(Input::Load(saved.clone())).unwrap();
        }
        run.seek(Position::start_of(Retrace(2500))).unwrap();

        let script = InputScript::parse("recording", &run.recording().to_string()).unwrap();
        let mut settings = Settings::new("tfx");
        script.configure(&mut settings);
        let mut replay = Playback::new(&game, &settings, script).unwrap().with_limit(Some(2500));
        while replay.step().unwrap() {}
        let state = |it: &Machine| {
            let values = values(it, "firstname rank score outcome num_hours");
            (it.node(), it.clocks(), values, crc32fast::hash(it.frame().pixels()))
        };
        assert_eq!(state(replay.machine()), state(run.machine()), "case {number}");
    }
}

#[test]
fn an_answer_or_a_timing_file_that_fits_nothing_is_an_error() {
    let (folder, game) = (tempfile::tempdir().unwrap(), data("campaign"));
    let file = folder.path().join("given.txt");
    for (option, text, cause) in [
        ("--input", "\n5.1 answer", "line 2: this answer falls where there is no launch"),
        ("--input", "99999.1 answer", "line 1: this answer falls where there is no launch"),
        ("--input", "5 outcome killed", "no mission"),
        ("--timing", r#"{"version":1,"pauses":[{"node":"tfx:0:6","retraces":9}]}"#, "tfx:0:6"),
    ] {
        std::fs::write(&file, text).unwrap();
        retrace(&[&"trace", &game, &"film", &option, &file]).fails_with(&["given.txt", cause]);
    }
}
