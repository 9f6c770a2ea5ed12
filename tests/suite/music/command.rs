//! `retrace tune`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use midly::{MidiMessage, Smf, TrackEventKind};
use retrace::formats::osl::{Cell, Device, Instrument, Score};
use retrace::formats::ra;

use super::{music_file, sound_canvas};
use crate::support::{data, retrace};

fn tune(name: &str) -> PathBuf {
    data("music").join(name)
}

fn midi_file(tune: &Path, kind: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("tune.MID");
    retrace(&[&"tune", &tune, &"-o", &out, &"--midi", &kind]).succeeds();
    std::fs::read(out).unwrap()
}

/// The events with their ticks from the start.
fn events(file: &[u8]) -> Vec<(u32, TrackEventKind<'_>)> {
    let mut time = 0;
    let timed = Smf::parse(file).unwrap().tracks.remove(0).into_iter().map(|event| {
        time += event.delta.as_int();
        (time, event.kind)
    });
    timed.collect()
}

/// The tick, channel and key of each note.
fn notes(file: &[u8]) -> Vec<(u32, u8, u8)> {
    let note = |(time, kind)| match kind {
        TrackEventKind::Midi { channel, message: MidiMessage::NoteOn { key, .. } } => {
            Some((time, channel.as_int(), key.as_int()))
        }
        _ => None,
    };
    events(file).into_iter().filter_map(note).collect()
}

#[test]
fn prints_the_log_of_a_packed_tune_with_a_launchers_tables() {
    let folder = tempfile::tempdir().unwrap();
    let (packed, launcher) = (folder.path().join("packed"), tune("launcher-varied.bin"));
    for (name, log) in
        [("wild.adl", "wild-fm.csv"), ("wild.rld", "wild-lapc.csv"), ("wild.scc", "wild-scc.csv")]
    {
        std::fs::write(&packed, ra::pack(&music_file(name))).unwrap();
        let run =
            retrace(&[&"tune", &packed, &"--log", &"--ticks", &"400", &"--launcher", &launcher]);
        assert!(run.succeeds().as_bytes() == music_file(log), "{log}");
    }
}

#[test]
fn writes_a_wav_file_of_the_length_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("tune.wav");
    for name in ["melody.adl"].into_iter().chain(sound_canvas().map(|_| "melody.scc")) {
        retrace(&[&"tune", &tune(name), &"-o", &out, &"--ticks", &"55", &"--rate", &"48000"])
            .succeeds();
        let mut wav = hound::WavReader::open(&out).unwrap();
        assert_eq!(u64::from(wav.duration()), (55 * 48_000 * 21_845_u64).div_ceil(1_193_182));
        assert!(wav.samples::<i16>().any(|sample| sample.unwrap() > 1000), "{name}");
    }
}

#[test]
fn roland_files_hold_the_drivers_own_messages() {
    for (name, kind, log) in
        [("melody.scc", "gs", "melody-scc.csv"), ("melody.rld", "mt32", "melody-lapc.csv")]
    {
        let file = midi_file(&tune(name), kind);
        let log = String::from_utf8(music_file(log)).unwrap();
        let first_note = notes(&file)[0].0;
        let set_up = events(&file).into_iter().filter(|event| event.0 < first_note);
        let messages: Vec<_> = set_up
            .filter_map(|(time, kind)| match kind {
                TrackEventKind::SysEx(bytes) => Some((time, bytes)),
                _ => None,
            })
            .collect();
        assert_eq!(messages.len(), log.lines().nth(1).unwrap().matches("f04110").count());
        for (time, bytes) in messages {
            let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
            assert!(log.contains(&format!("f0{hex}")) && time + 55 <= first_note);
        }
    }
}

#[test]
fn general_midi_has_drums_on_channel_9_and_ends_every_note() {
    let strike = |instrument, note| Cell { notes: [note, 0, 0, 0], instrument, ..Cell::default() };
    let mut row = vec![Cell::default(); 10];
    (row[0], row[2], row[9]) = (strike(1, 60), strike(2, 38), strike(1, 64));
    let patch = |payload: [u8; 3]| Instrument { name: String::new(), payload: payload.into() };
    let score = Score {
        title: "Three parts".into(),
        device: Device::Scc,
        speed: 6,
        instruments: vec![patch([0, 8, 48]), patch([1, 0, 0])],
        patterns: vec![vec![row; 2]],
        order: vec![0],
        loop_position: 0,
    };
    let tune = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&tune, score.to_bytes().unwrap()).unwrap();
    let file = midi_file(tune.path(), "gm");

    let row_at = |time| [(time, 0, 60), (time, 9, 38), (time, 15, 64)];
    assert_eq!(notes(&file), [row_at(56), row_at(62)].concat());
    let (mut held, mut programs) = (BTreeSet::new(), Vec::new());
    for (_, kind) in events(&file) {
        assert!(!matches!(kind, TrackEventKind::SysEx(_)));
        let TrackEventKind::Midi { channel, message } = kind else { continue };
        match message {
            MidiMessage::NoteOn { key, .. } => assert!(held.insert((channel, key))),
            MidiMessage::NoteOff { key, .. } => assert!(held.remove(&(channel, key))),
            MidiMessage::ProgramChange { program } => {
                programs.push((channel.as_int(), program.as_int()))
            }
            MidiMessage::Controller { controller, .. } => {
                assert!(![0, 123].contains(&controller.as_int()))
            }
            _ => {}
        }
    }
    assert!(held.is_empty());
    assert_eq!(programs, [(0, 48), (15, 48)]);
}

#[test]
fn what_cannot_be_written_is_explained_and_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, out| retrace(&[&"tune", &tune(name), &"-o", &folder.path().join(out)]);
    write("melody.adl", "a.mid").fails_with(&["melody.adl", "FM", ".wav"]);
    write("melody.rld", "a.wav").fails_with(&["MT-32", "--midi-port"]);
    write("melody.adl", "a.mp3").fails_with(&["a.mp3", ".wav or .mid"]);
    write("invalid-no-rows.adl", "a.wav").fails_with(&["invalid-no-rows.adl", "no rows"]);
    write("README.md", "a.wav").fails_with(&["README.md", "not an OSL tune"]);
    let (out, font) = (folder.path().join("a.wav"), tune("melody.adl"));
    retrace(&[&"tune", &tune("melody.scc"), &"-o", &out, &"--soundfont", &font]).fails_with(&[
        "melody.adl",
        "not a SoundFont",
        "apt install",
    ]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
#[cfg(all(feature = "player", target_os = "linux"))]
fn with_no_sound_card_playing_says_so_in_its_own_words() {
    let no_cards = tempfile::NamedTempFile::new().unwrap();
    let mut command = crate::support::command();
    let run = crate::support::Run::of(
        command.env("ALSA_CONFIG_PATH", no_cards.path()).arg("tune").arg(tune("melody.adl")),
    );
    assert!(!run.stderr.contains("ALSA"), "{}", run.stderr);
    run.fails_with(&["no sound device", "-o X.wav"]);
}

#[test]
fn a_tune_with_sixteen_melodic_channels_loses_none() {
    let cell = Cell { notes: [60, 0, 0, 0], instrument: 1, ..Cell::default() };
    let score = Score {
        title: "Full".into(),
        device: Device::Scc,
        speed: 6,
        instruments: vec![Instrument { name: "Strings".into(), payload: vec![0, 0, 48] }],
        patterns: vec![vec![vec![cell; 16]; 2]],
        order: vec![0],
        loop_position: 0,
    };
    let folder = tempfile::tempdir().unwrap();
    let (tune, path) = (folder.path().join("full.scc"), folder.path().join("full.mid"));
    std::fs::write(&tune, score.to_bytes().unwrap()).unwrap();
    retrace(&[&"tune", &tune, &"-o", &path]).succeeds();
    let notes = notes(&std::fs::read(path).unwrap());
    assert_eq!(BTreeSet::from_iter(notes.iter().map(|note| note.1)).len(), 16);
}
