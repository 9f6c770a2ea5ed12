//! The sequencer and the drivers against the logs of an independent implementation.

use std::sync::Arc;

use retrace::formats::FormatError;
use retrace::formats::launcher::Launcher;
use retrace::formats::osl::{Device, Tune};
use retrace::sound::{DriverLog, Pass, Sequencer, Signal, Start, first_pass};
use serde_json::Value;

use super::music_file;
use crate::support::{cases, data, manifest, named};

const DEVICES: [(&str, Device); 3] =
    [("fm", Device::Fm), ("lapc", Device::Lapc), ("scc", Device::Scc)];

fn tune(name: &str) -> Tune {
    Tune::parse(&music_file(name)).unwrap()
}

fn act(sequencer: &mut Sequencer, action: &Value, out: &mut dyn FnMut(Signal)) {
    let number = |key| action[key].as_u64().unwrap() as u8;
    match action["do"].as_str().unwrap() {
        "stop" => sequencer.stop(out),
        "volume" => sequencer.set_volume(number("volume"), out),
        _ => {
            let start = Start {
                song: number("song").into(),
                position: number("order"),
                volume: number("volume"),
            };
            sequencer.play(tune(action["tune"].as_str().unwrap()).into(), start, out).unwrap();
        }
    }
}

fn log_of(case: &Value, launcher: Launcher) -> String {
    let device = DEVICES.iter().find(|device| case["device"] == device.0).unwrap().1;
    let mut text = Vec::new();
    let mut log = DriverLog::new(&mut text, device, &launcher).unwrap();
    let mut sequencer = Sequencer::new(device, launcher.into());
    for tick in 0..=case["ticks"].as_u64().unwrap() {
        let mut signals = Vec::new();
        let out = &mut |signal| signals.push(signal);
        match tick {
            0 => sequencer.initialise(out),
            _ => sequencer.tick(out).unwrap(),
        }
        for action in case["actions"].as_array().unwrap().iter().filter(|it| it["tick"] == tick) {
            act(&mut sequencer, action, out);
        }
        log.write(tick, &signals).unwrap();
    }
    String::from_utf8(text).unwrap()
}

/// With its launcher, and also without if that is the standard one.
fn assert_reproduced(case: &Value) {
    let expected = String::from_utf8(music_file(case["log"].as_str().unwrap())).unwrap();
    let mut launchers =
        vec![Launcher::parse(&music_file(case["launcher"].as_str().unwrap())).unwrap()];
    if case["launcher"] == "launcher-standard.bin" {
        launchers.push(Launcher::default());
    }
    for log in launchers.into_iter().map(|launcher| log_of(case, launcher)) {
        let difference = log.lines().zip(expected.lines()).find(|(ours, theirs)| ours != theirs);
        assert!(log == expected, "(ours, theirs) = {difference:?}");
    }
}

cases! {
    mod log: assert_reproduced for named(&manifest(&data("music"))["cases"], "name");
    melody_fm packing_fm effects_fm effects_loud_fm bends_fm flow_fm flow_order_fm flow_jumps_fm
    flow_stop_fm flow_speed0_fm flow_slow_fm instruments_fm instruments_varied_fm alias_fm
    random1_fm random2_fm random3_fm wild_fm changes_fm melody_lapc packing_lapc effects_lapc
    effects_loud_lapc bends_lapc flow_lapc flow_order_lapc flow_jumps_lapc flow_stop_lapc
    flow_speed0_lapc flow_slow_lapc instruments_lapc instruments_varied_lapc alias_lapc random1_lapc
    random2_lapc random3_lapc wild_lapc changes_lapc melody_scc packing_scc effects_scc
    effects_loud_scc bends_scc flow_scc flow_order_scc flow_jumps_scc flow_stop_scc flow_speed0_scc
    flow_slow_scc instruments_scc instruments_varied_scc alias_scc random1_scc random2_scc
    random3_scc wild_scc changes_scc notes_fm notes_varied_fm voices_fm extensions_scc
}

fn play(bytes: &[u8], launcher: &Arc<Launcher>, ticks: u32) -> Result<(), FormatError> {
    let tune = Tune::parse(bytes)?;
    let mut sequencer = Sequencer::new(tune.device(), launcher.clone());
    sequencer.initialise(&mut |_| {});
    sequencer.play(tune.into(), Start::default(), &mut |_| {})?;
    (0..ticks).try_for_each(|_| sequencer.tick(&mut |_| {}))
}

fn assert_is_an_error_within_20_ticks(name: &Value) {
    assert!(play(&music_file(name.as_str().unwrap()), &Arc::default(), 20).is_err());
}

cases! {
    mod refused: assert_is_an_error_within_20_ticks for named(&manifest(&data("music"))["invalid"], "name");
    invalid_signature_adl invalid_device_adl invalid_short_header_adl invalid_no_song_adl
    invalid_song_offset_adl invalid_instrument_offset_adl invalid_channels_adl
    invalid_pattern_number_adl invalid_empty_pattern_slot_adl invalid_no_rows_adl
    invalid_columns_adl invalid_short_pattern_adl
}

#[test]
fn the_launchers_tune_lists_are_read_with_their_trailing_spaces() {
    let launcher = Launcher::parse(&music_file("launcher-standard.bin")).unwrap();
    let catalogue = &manifest(&data("music"))["catalogue"];
    for (name, device) in DEVICES {
        assert_eq!(Value::from(launcher.tune_list(device).unwrap()), catalogue[name]);
    }
}

#[test]
fn damaged_tunes_and_launchers_play_or_are_refused() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut damage = |name: &str, count: usize| {
        let mut bytes = music_file(name);
        for _ in 0..count {
            let at = random.usize(..bytes.len());
            bytes[at] = random.u8(..);
        }
        bytes
    };
    let (mut played, mut refused) = (0, 0);
    for name in ["wild.adl", "bends.adl", "wild.rld", "wild.scc"].repeat(60) {
        let launcher = Launcher::parse(&damage("launcher-varied.bin", 3000)).unwrap_or_default();
        match play(&damage(name, 30), &launcher.into(), 60) {
            Ok(()) => played += 1,
            Err(_) => refused += 1,
        }
    }
    assert!(played > 20 && refused > 20, "{played} played, {refused} refused");
}

#[test]
fn the_first_pass_ends_where_the_log_begins_to_repeat() {
    let Pass { ticks, returns_to } = first_pass(&tune("melody.scc")).unwrap();
    assert_eq!(returns_to, Some(0));
    let log = String::from_utf8(music_file("melody-scc.csv")).unwrap();
    let line = |tick: u64| log.lines().find_map(|line| line.strip_prefix(&format!("{tick},")));
    // The first pass also sets the instruments up, so only each tick's last message is compared.
    let last_message = |tick| line(tick).map(|bytes: &str| &bytes[bytes.len() - 6..]);
    let opening = |start: u64| (start..start + 60).map(last_message).collect::<Vec<_>>();
    assert!(opening(2).iter().flatten().count() >= 4);
    assert_eq!(opening(2), opening(2 + ticks));
}
