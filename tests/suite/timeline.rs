//! Seeking, new futures and recordings, held against straight play.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use retrace::formats::graph::Place;
use retrace::machine::{
    Button, Control, Key, Language, Machine, Position, Retrace, Settings, Timing,
};
use retrace::sound::{Music, MusicDevice};
use retrace::timeline::{Input, InputScript, Playback, Timeline};

use crate::support::conformance_game;

/// Hurries through the intro, the main menu, a nested graph, a failed mission and its menu.
fn school_input() -> InputScript {
    let mut text = String::from("result miss_val=0\n0 pointer 288 30\n");
    for start in (60..2500).step_by(150) {
        text += &format!(
            "{start} key escape\n{0} press left\n{1} release left\n",
            start + 90,
            start + 93
        );
    }
    InputScript::parse("school", &text).unwrap()
}

fn timeline(settings: &Settings, script: InputScript) -> Timeline {
    let game = conformance_game();
    Timeline::new(&game, settings, script, Music::new(&game, MusicDevice::Fm, None)).unwrap()
}

/// All of a machine that can be seen from outside.
fn visible(machine: &Machine) -> impl PartialEq + std::fmt::Debug + use<> {
    let frame = machine.frame();
    let main = machine.game().graph("tfx").unwrap();
    let variables: Vec<_> =
        main.variables.iter().map(|it| machine.variable(&it.name).cloned()).collect();
    let picture = (crc32fast::hash(frame.pixels()), crc32fast::hash(frame.dac().levels()));
    (
        machine.position(),
        machine.node(),
        machine.phase(),
        machine.events().to_vec(),
        picture,
        variables,
    )
}

fn position() -> impl Strategy<Value = Position> {
    (0..2500u64, prop_oneof![Just(0), 0..4u32])
        .prop_map(|(retrace, moves)| Position { retrace: Retrace(retrace), moves })
}

fn input() -> impl Strategy<Value = Input> {
    prop_oneof![
        prop::sample::select(&[Key::Space, Key::Escape, Key::Other][..])
            .prop_map(|key| Input::Control(Control::Key(key))),
        Just(Input::Control(Control::Press(Button::Left))),
        Just(Input::Control(Control::Release(Button::Left))),
        (0..320, 0..200).prop_map(|(x, y)| Input::Control(Control::Pointer(x, y))),
        (0..3).prop_map(|value: i32| Input::Set("miss_val".into(), value.to_string())),
        Just(Input::Jump(Place::default())),
        Just(Input::Answer),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 8, rng_seed: RngSeed::Fixed(1993), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_series_of_seeks_ends_where_straight_play_does(targets in prop::collection::vec(position(), 2..8)) {
        let settings = Settings::new("tfx");
        let [mut sought, mut straight] = [(); 2].map(|()| timeline(&settings, school_input()));
        for &target in &targets {
            sought.seek(target).unwrap();
        }
        while straight.machine().position() < targets[targets.len() - 1] && !straight.machine().has_ended() {
            straight.advance().unwrap();
        }
        // What is hidden, such as the call stack and the reveal, shows in what follows.
        for _ in 0..150 {
            prop_assert_eq!(visible(sought.machine()), visible(straight.machine()));
            prop_assert!(sought.music() == straight.music());
            sought.step().unwrap();
            straight.step().unwrap();
        }
    }

    #[test]
    fn a_recording_replays_a_run_with_its_edits_in_the_past(edits in prop::collection::vec((position(), input()), 1..12)) {
        let mut settings = Settings::new("tfx");
        settings.language = Language::German;
        settings.variables.push(("miss_val".into(), "2".into()));
        settings.timing = Timing::new([("cdintro:0:2".into(), 9)]);
        let mut run = timeline(&settings, school_input());
        for (position, input) in edits {
            run.seek(position).unwrap();
            run.input(input).unwrap();
        }
        run.seek(Position::end_of(Retrace(2600))).unwrap();

        let script = InputScript::parse("recording", &run.recording().to_string()).unwrap();
        let mut settings = Settings::new("tfx");
        script.configure(&mut settings);
        let mut replay = Playback::new(&conformance_game(), &settings, script).unwrap().with_limit(Some(2601));
        while replay.step().unwrap() {}
        prop_assert_eq!(visible(replay.machine()), visible(run.machine()));
    }
}

#[test]
fn input_in_the_past_forgets_the_old_future_but_wrong_input_does_not() {
    let script =
        InputScript::parse("keys", "100 key space\n300 press left\n900 release left").unwrap();
    let mut run = timeline(&Settings::new("cdintro"), script);
    run.seek(Position::start_of(Retrace(1000))).unwrap();
    run.seek(Position::start_of(Retrace(400))).unwrap();
    assert!(run.input(Input::Set("no_such".into(), "1".into())).is_err());
    assert!(run.recording().to_string().ends_with("900 release left\n"));
    run.input(Input::Control(Control::Key(Key::Escape))).unwrap();
    let expected = "language english\ntick launcher\npilot default\n\
100 key space\n300 press left\n400 release left\n400 key escape\n";
    assert_eq!(run.recording().to_string(), expected);
}

#[test]
fn a_step_in_mid_scene_allocates_nothing() {
    let mut machine = Machine::new(&conformance_game(), &Settings::new("cdintro")).unwrap();
    let mut checked = 0;
    for _ in 0..2500 {
        let before = machine.node();
        let allocations = allocation_counter::measure(|| machine.step().unwrap()).count_total;
        if before == machine.node() && machine.retrace() > Retrace(0) {
            assert_eq!(allocations, 0, "at retrace {}", machine.retrace());
            checked += 1;
        }
    }
    assert!(checked > 2400);
}
