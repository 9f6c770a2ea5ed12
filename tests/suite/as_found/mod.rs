//! A disc in the forms in which people have it. Each must give the files and the samples of the plain one.

mod containers;
mod places;
mod tracks;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use retrace::Game;
use retrace::sound::{Command as SoundCommand, Mixer, PIT_RATE, Setup, Signal, to_pcm};
use tempfile::TempDir;

use crate::support::{Run, data, installed};

const SECTOR: usize = 2352;
/// The sectors of each audio track. Two of them take a zip past its first checkpoint.
const LENGTH: usize = 250;
const SHEET: &str = "FILE \"TFX.bin\" BINARY\nTRACK 01 MODE1/2352\nINDEX 01 00:00:00\n\
                     TRACK 02 AUDIO\nINDEX 00 00:00:50\nINDEX 01 00:00:53\n\
                     TRACK 03 AUDIO\nINDEX 01 00:04:03\n";

/// Rising tones, so that no stretch is like another.
fn samples(track: u8) -> Vec<i16> {
    let sample = |at: usize| {
        let (time, pitch) = ((at / 2) as f64 / 44_100.0, f64::from(track) * [700.0, 900.0][at % 2]);
        (12_000.0 * (pitch * time * (1.0 + time)).sin()) as i16
    };
    (0..LENGTH * SECTOR / 2).map(sample).collect()
}

fn raw(track: u8) -> Vec<u8> {
    samples(track).into_iter().flat_map(i16::to_le_bytes).collect()
}

fn data_track() -> Vec<u8> {
    fs::read(data("formats/disc/split (Track 01).bin")).unwrap()
}

fn image() -> Vec<u8> {
    [data_track(), vec![0; 3 * SECTOR], raw(2), raw(3)].concat()
}

/// A sheet with a file for each track, where `#` stands for the number.
fn split_sheet(file_line: &str) -> String {
    let audio = |n: u8| {
        format!(
            "FILE {}\nTRACK 0{n} AUDIO\nINDEX 01 00:00:00\n",
            file_line.replace('#', &n.to_string())
        )
    };
    format!(
        "FILE \"data.bin\" BINARY\nTRACK 01 MODE1/2352\nINDEX 01 00:00:00\n{}{}",
        audio(2),
        audio(3)
    )
}

/// Some files, in a folder that has nothing beside it.
struct Layout(TempDir);

impl Layout {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn plain() -> Self {
        Self::new().with("TFX.bin", image()).with("TFX.cue", SHEET)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("top").join(name)
    }

    fn with(self, name: &str, bytes: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    /// Both audio tracks, where `#` stands for the number.
    fn with_tracks(self, name: &str, content: impl Fn(u8) -> Vec<u8>) -> Self {
        [2, 3]
            .into_iter()
            .fold(self, |it, n| it.with(&name.replace('#', &n.to_string()), content(n)))
    }

    fn with_installation(self, folder: &str) -> Self {
        let copy = |it: Self, name| {
            it.with(&format!("{folder}/{name}"), fs::read(data("game").join(name)).unwrap())
        };
        ["DID.DAT", "TFX.DAT", "START.EXE"].into_iter().fold(self, copy)
    }

    /// Runs a tool here, and gives a file that it made.
    fn make(&self, command: &str, output: &str) -> Vec<u8> {
        let mut words = command.split(' ');
        let mut tool = Command::new(words.next().unwrap());
        Run::of(tool.args(words).current_dir(self.path(""))).succeeds();
        let made = fs::read(self.path(output)).unwrap();
        fs::remove_file(self.path(output)).unwrap();
        made
    }

    fn open(&self, name: &str) -> Game {
        Game::open(&self.path(name), None).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Asserts that each name gives the disc's files and music, and returns the last one's warnings.
    #[track_caller]
    fn plays(&self, names: &[&str]) -> String {
        let tune = |game: &Game| game.read("tunes\\intro.adl").unwrap();
        let plain = Game::open(&data("formats/disc/data.iso"), None).unwrap();
        let play = |name: &&str| {
            let game = self.open(name);
            assert!(tune(&game).is_some() && tune(&game) == tune(&plain), "{name}");
            assert_has_the_music(&game, name);
            // The test disc's batch file is a stand-in.
            game.warnings()
                .iter()
                .filter(|it| !it.starts_with("TFX.BAT"))
                .cloned()
                .collect::<String>()
        };
        names.iter().map(play).collect::<Vec<_>>().pop().unwrap()
    }
}

/// The first `sectors` of a track, and the warnings.
fn listen(game: &Game, track: u8, sectors: usize) -> (Vec<i16>, String) {
    let (mut mixer, mut frames) =
        (Mixer::new(game, &Setup::default(), 44_100).unwrap(), Vec::new());
    let start = SoundCommand { pit: 0, signal: Signal::CdPlay(track) };
    mixer.render(&[start], sectors as u64 * PIT_RATE / 75, &mut frames);
    (frames.into_iter().flatten().map(to_pcm).collect(), mixer.take_warnings().concat())
}

#[track_caller]
fn assert_has_the_music(game: &Game, name: &str) {
    for track in [2, 3] {
        let (heard, warnings) = listen(game, track, 10);
        assert!(samples(track).starts_with(&heard), "{name}, track {track}: {warnings}");
    }
}

fn encoded(track: u8, options: &str) -> Vec<u8> {
    let command = format!("ffmpeg -nostdin -f s16le -ar 44100 -ac 2 -i in {options} out");
    Layout::new().with("in", raw(track)).make(&command, "out")
}

fn refusal(path: &Path) -> String {
    Game::open(path, None).err().unwrap().to_string()
}

fn has(tools: &[&str]) -> bool {
    tools.iter().all(|tool| installed(tool))
}
