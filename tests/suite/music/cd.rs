//! CD audio from raw tracks and audio files.

use std::path::Path;
use std::process::Command;

use retrace::Game;
use retrace::machine::Event;
use retrace::sound::{MusicDevice, PIT_RATE, Setup, StereoFrame, to_pcm};
use tempfile::TempDir;

use super::{Stage, audio, level};
use crate::support::{Run, data, installed};

const SECOND: usize = 44_100;

/// Three seconds of two different rising tones, so that no stretch is like another.
fn sweep() -> Vec<StereoFrame> {
    let tone = |index: usize, pitch: f64| {
        let time = index as f64 / SECOND as f64;
        f32::from((12_000.0 * (pitch * time * (1.0 + time)).sin()) as i16) / 32768.0
    };
    (0..3 * SECOND).map(|index| [tone(index, 2000.0), tone(index, 3100.0)]).collect()
}

/// A disc whose tracks 2 and 3 share one file: 30 sectors from 1 s on, and the rest from 2 s on.
/// One pregap is in the file, and the other is not.
fn disc(file: &str, kind: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    std::fs::copy(data("formats/disc/split (Track 01).bin"), path("data.bin")).unwrap();
    let samples = sweep().into_iter().flatten().map(to_pcm);
    std::fs::write(
        path("audio.bin"),
        samples.clone().flat_map(i16::to_le_bytes).collect::<Vec<_>>(),
    )
    .unwrap();
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: 44_100,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut wav = hound::WavWriter::create(path("audio.wav"), spec).unwrap();
    samples.for_each(|sample| wav.write_sample(sample).unwrap());
    wav.finalize().unwrap();
    let sheet = format!(
        "FILE \"data.bin\" BINARY\n TRACK 01 MODE1/2352\n INDEX 01 00:00:00\nFILE \"{file}\" {kind}\n\
         TRACK 02 AUDIO\n PREGAP 00:02:00\n INDEX 01 00:01:00\n\
         TRACK 03 AUDIO\n INDEX 00 00:01:30\n INDEX 01 00:02:00\n"
    );
    std::fs::write(path("disc.cue"), sheet).unwrap();
    folder
}

fn open(folder: &Path) -> Game {
    Game::open(&folder.join("disc.cue"), None).unwrap()
}

fn difference(ours: &[StereoFrame], theirs: &[StereoFrame]) -> f32 {
    let frames = ours.iter().zip(theirs).map(|(a, b)| [a[0] - b[0], a[1] - b[1]]);
    level(&frames.collect::<Vec<_>>())
}

/// Both tracks, their ends and a seek, each within `tolerance` of the sweep.
fn check_tracks(game: &Game, tolerance: f32) {
    let (sweep, mut stage) = (sweep(), Stage::fm(game));
    let length = 30 * 588;
    let second = stage.play(&[audio(1, 0, 1)], 0.5);
    assert!(difference(&second[..length], &sweep[SECOND..]) <= tolerance);
    assert!(second[length - 1] != [0.0; 2] && level(&second[length..]) == 0.0);

    let start = stage.pit;
    assert!(difference(&stage.play(&[audio(1, 0, 2)], 0.5), &sweep[2 * SECOND..]) <= tolerance);
    stage.seek(&stage.music.clone(), stage.pit);
    let reached = 2 * SECOND + ((stage.pit - start) * SECOND as u64 / PIT_RATE) as usize;
    assert!(difference(&stage.play(&[], 0.45), &sweep[reached..]) <= tolerance);

    stage.play(&[], 0.2);
    stage.seek(&stage.music.clone(), stage.pit);
    assert_eq!(level(&stage.play(&[], 0.1)), 0.0, "a track plays once");
    assert_eq!(stage.mixer.take_warnings(), [""; 0]);
}

#[test]
fn raw_and_wav_tracks_are_exact_to_the_bit() {
    check_tracks(&open(disc("audio.bin", "BINARY").path()), 0.0);
    check_tracks(&open(disc("audio.wav", "WAVE").path()), 0.0);
}

#[test]
fn compressed_tracks_start_on_the_exact_sample() {
    if !installed("ffmpeg") {
        return;
    }
    // Being one sample off would make a difference of over 0.03.
    for (file, tolerance) in [("audio.flac", 0.0), ("audio.ogg", 0.01), ("audio.mp3", 0.01)] {
        let folder = disc(file, "WAVE");
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.current_dir(&folder).args(["-nostdin", "-i", "audio.wav", "-b:a", "320k", file]);
        Run::of(&mut ffmpeg).succeeds();
        check_tracks(&open(folder.path()), tolerance);
    }
}

#[test]
fn at_another_rate_or_speed_a_track_keeps_its_place() {
    let folder = disc("audio.bin", "BINARY");
    let expected = &sweep()[2 * SECOND..];
    for (rate, speed) in [(88_200, 1.0), (44_100, 0.5)] {
        let mut stage = Stage::new(&open(folder.path()), &Setup::default(), rate);
        stage.mixer.set_speed(speed);
        let every_other: Vec<_> =
            stage.play(&[audio(1, 0, 2)], 0.2).into_iter().step_by(2).collect();
        assert!(difference(&every_other[100..], &expected[100..]) < 0.001);
    }
}

#[test]
fn only_the_sound_blaster_plays_the_disc_until_it_is_stopped() {
    let folder = disc("audio.bin", "BINARY");
    let game = open(folder.path());
    for device in [MusicDevice::AdLib, MusicDevice::Gm, MusicDevice::Lapc, MusicDevice::Off] {
        assert_eq!(level(&Stage::with_device(&game, device).play(&[audio(1, 0, 2)], 0.05)), 0.0);
    }
    let mut stage = Stage::fm(&game);
    assert!(level(&stage.play(&[audio(1, 0, 2), audio(0, 1, 0)], 0.05)) > 0.2);
    assert_eq!(level(&stage.play(&[audio(1, 1, 0)], 0.05)), 0.0);
}

#[test]
fn a_flight_stops_the_disc_and_no_other_launch_does() {
    let folder = disc("audio.bin", "BINARY");
    let mut stage = Stage::fm(&open(folder.path()));
    assert!(level(&stage.play(&[audio(1, 0, 2), Event::Launch("spos".into())], 0.05)) > 0.2);
    assert_eq!(level(&stage.play(&[Event::Launch("901".into())], 0.05)), 0.0);
}

#[test]
fn a_track_that_cannot_play_is_one_warning_and_silence() {
    let folder = disc("audio.ogg", "WAVE");
    std::fs::write(folder.path().join("audio.ogg"), "OggS but no more").unwrap();
    let mut stage = Stage::fm(&open(folder.path()));
    for index in [-3, 0, 1, 9, 0, 1] {
        assert_eq!(level(&stage.play(&[audio(1, 0, index)], 0.02)), 0.0);
    }
    let warnings = [stage.music.take_warnings(), stage.mixer.take_warnings()].concat();
    assert_eq!(warnings.len(), 4, "{warnings:?}");
    for (warning, word) in warnings.iter().zip(["track -2", "track 1", "audio.ogg", "track 10"]) {
        assert!(warning.contains(word), "{warning}");
    }
}

#[test]
fn a_wav_file_with_a_rate_of_zero_is_refused() {
    let folder = disc("audio.wav", "WAVE");
    let mut bytes = std::fs::read(folder.path().join("audio.wav")).unwrap();
    bytes[24..28].fill(0);
    std::fs::write(folder.path().join("audio.wav"), bytes).unwrap();
    let mut stage = Stage::fm(&open(folder.path()));
    assert_eq!(level(&stage.play(&[audio(1, 0, 1)], 0.02)), 0.0);
    assert!(stage.mixer.take_warnings()[0].contains("sample rate is 0"));
}
