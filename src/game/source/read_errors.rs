//! A read that fails once changes no run.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use super::blob::Store;
use super::file_system::patiently;
use super::{Blob, Source};
use crate::engine::machine::Settings;
use crate::engine::sound::{Music, MusicDevice};
use crate::engine::timeline::{InputScript, Timeline};
use crate::formats::PIXELS;
use crate::formats::script;
use crate::{Error, ErrorKind, Game, Result};

fn not_ready() -> io::Error {
    io::Error::from_raw_os_error(if cfg!(windows) { 21 } else { 5 })
}

/// With whether its next read fails.
struct FlakyDisc(Vec<u8>, AtomicBool);

impl Store for FlakyDisc {
    fn fill(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        if self.1.swap(false, Ordering::Relaxed) {
            Err(not_ready())
        } else {
            self.0.fill(offset, buffer)
        }
    }
}

fn open(failing: &str) -> Result<Game> {
    let graph =
        script::parse("function a\nstill sky wait 9\ncaption y 40\n\"^brief.txt\"\nquit").unwrap();
    let still = [&b"war "[..], &[1; 768 + PIXELS]].concat();
    let files = [
        ("tfx.par", graph.to_bytes().unwrap()),
        ("start.exe", b"no lists".into()),
        ("tunes/intro.adl", b"no tune".into()),
        ("a.par", graph.to_bytes().unwrap()),
        ("iff/raw/sky.lbm", still),
        ("english/brief.txt", b"GO".into()),
        ("tfx.dat", b"no fonts".into()),
    ];
    let blobs = files.map(|(name, bytes)| {
        (
            name.into(),
            Blob::new(name, bytes.len() as u64, FlakyDisc(bytes, (name == failing).into())),
        )
    });
    Game::new(Source::from_blobs("game", blobs))
}

fn play(game: &Game) -> Result<(u64, Vec<String>)> {
    let music = Music::new(game, MusicDevice::Fm, Some(0));
    let mut timeline =
        Timeline::new(game, &Settings::new("a"), InputScript::default(), music.clone())?;
    while !timeline.machine().has_ended() {
        timeline.step()?;
    }
    let mut machine = timeline.machine().clone();
    Ok((machine.retrace().0, [machine.take_warnings(), music.take_warnings()].concat()))
}

#[test]
fn playback_stops_at_a_read_error_and_the_next_run_is_whole() {
    let whole = play(&open("").unwrap()).unwrap();
    let is_about =
        |error: Error, name| error.kind() == ErrorKind::Io && error.message().contains(name);
    for name in
        ["a.par", "tfx.par", "iff/raw/sky.lbm", "english/brief.txt", "tfx.dat", "tunes/intro.adl"]
    {
        let game = open(name).unwrap();
        assert!(is_about(play(&game).expect_err(name), name));
        assert_eq!(play(&game).unwrap(), whole, "{name}");
    }
    assert!(is_about(open("start.exe").err().unwrap(), "start.exe"));
}

#[test]
fn only_a_failure_that_may_pass_is_tried_again() {
    let mut outcomes = [Err(not_ready()), Ok(7)].into_iter();
    assert_eq!(patiently(|| outcomes.next().unwrap()).unwrap(), 7);
    let mut outcomes = [Err(io::ErrorKind::UnexpectedEof.into()), Ok(7)].into_iter();
    assert!(patiently(|| outcomes.next().unwrap()).is_err());
}
