//! Audio statements, from the game's files down to samples.

use retrace::Game;
use retrace::formats::archive::NameTables;
use retrace::formats::osl::{Cell, Device, Instrument, Score, Tune};
use retrace::formats::{ArchiveWriter, ra};
use retrace::machine::Event;
use retrace::sound::{Music, MusicDevice, PIT_RATE, Setup, TICK_CYCLES, first_pass};

use super::{RETRACE, Stage, audio, level, music_file, sound_canvas};
use crate::support::data;

fn game(files: &[(&str, Vec<u8>)]) -> Game {
    let files = files.iter().map(|(name, bytes)| (name.to_string(), bytes.clone()));
    Game::from_files("test", files.collect()).unwrap()
}

fn launcher() -> (&'static str, Vec<u8>) {
    ("START.EXE", music_file("launcher-standard.bin"))
}

fn archive(name: &str, content: &[u8]) -> (&'static str, Vec<u8>) {
    let tables = NameTables { prefixes: vec![], extensions: vec![] };
    let mut writer = ArchiveWriter::new(tables);
    writer.insert(name, content);
    ("DID.DAT", writer.finish().unwrap())
}

fn conformance_game() -> Game {
    Game::open(&data("game"), None).unwrap()
}

/// One note, held for 64 rows.
fn held_note(device: Device, payload: &[u8], channel: usize, note: u8) -> Vec<u8> {
    let mut rows = vec![vec![Cell::default(); channel + 1]; 64];
    rows[0][channel] = Cell { notes: [note, 0, 0, 0], instrument: 1, ..Cell::default() };
    let instruments = vec![Instrument { name: "Test".into(), payload: payload.into() }];
    let (title, patterns) = (String::new(), vec![rows]);
    let score =
        Score { title, device, speed: 6, instruments, patterns, order: vec![0], loop_position: 0 };
    score.to_bytes().unwrap()
}

fn game_of_a_sine() -> Game {
    let sine = [0x20, 0x3F, 0, 0, 0, 0x21, 0, 0xF0, 0x0F];
    game(&[("tunes/intro.adl", held_note(Device::Fm, &sine, 0, 69))])
}

fn frequency(frames: &[[f32; 2]], rate: u32) -> f64 {
    let rises = frames.windows(2).filter(|pair| pair[0][0] < 0.05 && pair[1][0] >= 0.05).count();
    rises as f64 * f64::from(rate) / frames.len() as f64
}

#[test]
fn a_tune_sounds_the_same_from_the_archive_packed_loose_or_plain() {
    let melody = music_file("melody.adl");
    let places = [
        ("TUNES/INTRO.ADL", melody.clone()),
        ("Tunes/Intro.adl", ra::pack(&melody)),
        archive("tunes\\intro.adl", &melody),
    ];
    let sounds = places.map(|file| {
        let mut stage = Stage::fm(&game(&[launcher(), file]));
        let sound = stage.play(&[audio(0, 0, 0)], 0.5);
        assert_eq!(stage.music.take_warnings(), [""; 0]);
        sound
    });
    assert!(level(&sounds[0]) > 0.02);
    assert!(sounds[0] == sounds[1] && sounds[0] == sounds[2]);
}

#[test]
fn a_name_with_a_trailing_space_takes_the_loose_file_and_then_the_archives() {
    let stored = archive("tunes\\intro.scc", &held_note(Device::Scc, &[], 0, 50));
    let loose = ("TUNES/INTRO.SCC", ra::pack(&held_note(Device::Scc, &[], 0, 60)));
    for (files, note) in
        [(&[launcher(), stored.clone(), loose][..], 60), (&[launcher(), stored], 50)]
    {
        let mut stage = Stage::with_device(&game(files), MusicDevice::Gm);
        stage.play(&[audio(0, 0, 0)], 0.05);
        assert_eq!(stage.music.status().voices[0].note, Some(note));
    }
}

#[test]
fn a_flight_tune_waits_for_the_next_request_and_only_a_flight_clears_it() {
    let mut stage = Stage::fm(&conformance_game());
    let mut after = |event| {
        stage.play(&[event], 0.0);
        (stage.tune(), stage.music.status().pending)
    };
    assert_eq!(after(audio(0, 0, 2)), (Some(2), None));
    assert_eq!(after(audio(0, 0, 12)), (Some(2), Some(12)));
    assert_eq!(after(audio(0, 1, 0)), (None, Some(12)));
    // The stand-in launcher has no tune 12.
    assert_eq!(after(audio(0, 0, 1)), (None, None));
    assert_eq!(after(audio(0, 0, 256 + 3)), (Some(3), None));
    assert_eq!(after(audio(2, 1, 0)), (Some(3), None));
    assert_eq!(after(audio(0, 0, -1)), (Some(3), Some(255)));
    for command in ["enrol", "spos", "slog", "rlog", "strain", "sscore", "vscore", "%mission", ""] {
        assert_eq!(after(Event::Launch(command.into())), (Some(3), Some(255)), "{command}");
    }
    assert_eq!(after(Event::Planner("route".into(), 1)), (Some(3), Some(255)));
    assert_eq!(after(Event::Launch("901".into())), (None, None));
    assert_eq!(after(audio(0, 0, 1)), (Some(1), None));
    assert_eq!(after(Event::End), (None, None));
}

#[test]
fn an_inherited_tune_sounds_as_if_the_first_statement_had_started_it() {
    let game = conformance_game();
    let mut inheriting =
        Stage { music: Music::new(&game, MusicDevice::Fm, Some(4)), ..Stage::fm(&game) };
    assert_eq!(inheriting.play(&[], 0.2), Stage::fm(&game).play(&[audio(0, 0, 4)], 0.2));
    assert_eq!(inheriting.tune(), Some(4));
}

#[test]
fn each_fault_is_one_warning_and_spoils_only_its_own_tune() {
    let mut stage = Stage::fm(&game(&[
        ("tunes/intro.adl", music_file("melody.adl")),
        ("tunes/inter.adl", music_file("invalid-no-rows.adl")),
    ]));
    for number in [1, 2, 1, 2] {
        assert_eq!(level(&stage.play(&[audio(0, 0, number)], 0.05)), 0.0);
    }
    assert!(level(&stage.play(&[audio(0, 0, 0)], 0.2)) > 0.02);
    let warnings = stage.music.take_warnings();
    assert_eq!(warnings.len(), 3, "{warnings:?}");
    for (warning, start) in
        warnings.iter().zip(["START.EXE: not found", "tunes\\inter.adl", "tunes\\news.adl"])
    {
        assert!(warning.starts_with(start), "{warning}");
    }
}

#[test]
fn a_note_has_its_time_and_pitch_at_any_rate_and_speed() {
    for (rate, speed) in [(44_100, 1.0), (48_000, 1.0), (48_000, 0.25), (44_100, 4.0)] {
        let mut stage = Stage::new(&game_of_a_sine(), &Setup::default(), rate);
        stage.mixer.set_speed(speed);
        let sound = stage.play(&[audio(0, 0, 0)], speed);
        assert_eq!(sound.len(), rate as usize);
        let onset = sound.iter().position(|frame| frame[0].abs() > 0.01).unwrap();
        let first_tick = TICK_CYCLES as f64 / PIT_RATE as f64 / speed;
        // The chip takes its writes one by one, and at four times the speed its set-up is not over.
        let slack = if speed > 1.0 { 0.009 } else { 0.002 };
        assert!((0.0..slack).contains(&(onset as f64 / f64::from(rate) - first_tick)), "{onset}");
        assert!((frequency(&sound[onset..], rate) - 439.2).abs() < 1.5);
    }
}

#[test]
fn a_stopped_note_rings_out_into_true_silence() {
    let mut stage = Stage::fm(&game_of_a_sine());
    stage.play(&[audio(0, 0, 0)], 0.1);
    assert!(level(&stage.play(&[audio(0, 1, 0)], 0.1)) > 0.0);
    assert_eq!(level(&stage.play(&[], 0.1)), 0.0);
    assert!(level(&stage.play(&[audio(0, 0, 0)], 0.1)) > 0.05);
}

#[test]
fn a_snapshot_goes_on_alike_and_its_held_note_sounds_at_once() {
    let mut stage = Stage::fm(&game_of_a_sine());
    stage.play(&[audio(0, 0, 0)], 0.2);
    let (snapshot, pit) = (stage.music.clone(), stage.pit);
    let straight = stage.play(&[], 0.1);
    let end = stage.music.clone();

    stage.play(&[Event::End], 0.1);
    stage.seek(&snapshot, pit);
    let again = stage.play(&[], 0.1);
    assert_eq!(stage.music, end);
    assert!((level(&again[100..1000]) / level(&straight[100..1000]) - 1.0).abs() < 0.05);
}

#[test]
fn playing_allocates_nothing_in_mid_tune() {
    let game = conformance_game();
    for device in [MusicDevice::Fm, MusicDevice::Gm, MusicDevice::Lapc] {
        let Stage { mut music, mut mixer, .. } = Stage::with_device(&game, device);
        let (mut commands, mut frames) = (Vec::new(), Vec::with_capacity(1000));
        music.step(&game, 0, &[audio(0, 0, 0)], &mut commands);
        let counts = allocation_counter::measure(|| {
            for pit in (1..50).map(|retrace| retrace * RETRACE) {
                commands.clear();
                frames.clear();
                music.step(&game, pit, &[], &mut commands);
                mixer.render(&commands, pit, &mut frames);
            }
        });
        assert_eq!(counts.count_total, 0, "{device}");
        assert!(music.status().voices.iter().any(|voice| voice.level > 0));
    }
}

#[test]
fn through_a_soundfont_the_patch_decides_on_drums_and_not_the_channel() {
    let Some(setup) = sound_canvas() else { return };
    let stage = |payload: [u8; 3], channel| {
        let tune = held_note(Device::Scc, &payload, channel, 38);
        Stage::new(&game(&[("tunes/intro.scc", tune)]), &setup, 22_050)
    };
    let sound = |payload, channel| stage(payload, channel).play(&[audio(0, 0, 0)], 0.2);
    let (organ, drums) = ([0, 0, 19], [1, 0, 0]);
    assert!(level(&sound(organ, 9)) > 0.001 && level(&sound(drums, 2)) > 0.001);
    assert!(sound(organ, 9) == sound(organ, 2) && sound(drums, 9) == sound(drums, 2));
    assert!(sound([0, 0, 0], 2) != sound(drums, 2));

    let mut stage = stage(organ, 9);
    let straight = stage.play(&[audio(0, 0, 0)], 0.5);
    stage.seek(&stage.music.clone(), stage.pit);
    assert!((level(&stage.play(&[], 0.5)) / level(&straight) - 1.0).abs() < 0.2);
}

#[test]
fn the_demos_tunes_loop_at_a_good_level_without_clipping() {
    let theme = include_bytes!("../../../assets/demo/tunes/intro.adl");
    let briefing = include_bytes!("../../../assets/demo/tunes/inter.adl");
    for (bytes, seconds, loudness) in
        [(&theme[..], 55.0..70.0, 0.08..0.2), (briefing, 20.0..30.0, 0.04..0.1)]
    {
        let pass = first_pass(&Tune::parse(bytes).unwrap()).unwrap();
        assert!(seconds.contains(&pass.seconds()) && pass.returns_to.is_some(), "{pass:?}");
        let game = game(&[("tunes/intro.adl", bytes.into())]);
        let mut stage = Stage::new(&game, &Setup::default(), retrace::sound::Mixer::FM_RATE);
        let sound = stage.play(&[audio(0, 0, 0)], 12.0);
        assert!(loudness.contains(&level(&sound)), "{}", level(&sound));
        assert!(sound.iter().all(|frame| frame[0].abs() < 0.9));
    }
}
