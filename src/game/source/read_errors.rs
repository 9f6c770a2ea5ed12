//! A read that fails once changes no run.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use super::blob::{Store, patiently};
use super::{Blob, Folder, Source};
use crate::engine::machine::{Machine, Settings};
use crate::formats::PIXELS;
use crate::formats::script;
use crate::game::Shared;
use crate::{ErrorKind, Game, Result};

fn not_ready() -> io::Error {
    io::Error::from_raw_os_error(if cfg!(windows) { 21 } else { 5 })
}

/// With whether its next read fails.
struct Disc(Vec<u8>, AtomicBool);

impl Store for Disc {
    fn fill(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        if self.1.swap(false, Ordering::Relaxed) {
            Err(not_ready())
        } else {
            self.0.fill(offset, buffer)
        }
    }
}

fn game(failing: &str) -> Game {
    let graph =
        script::parse("function a\nstill sky wait 9\ncaption y 40\n\"^brief.txt\"\nquit").unwrap();
    let still = [&b"war "[..], &[1; 768 + PIXELS]].concat();
    let files = [
        ("a.par", graph.to_bytes().unwrap()),
        ("iff/raw/sky.lbm", still),
        ("english/brief.txt", b"GO".into()),
        ("tfx.dat", b"no fonts".into()),
    ];
    let blobs = files.map(|(name, bytes)| {
        (name.into(), Blob::new(name, bytes.len() as u64, Disc(bytes, (name == failing).into())))
    });
    let source = Source { places: vec![Folder::packed("game", blobs)], ..Source::default() };
    Shared::new(source).unwrap().into()
}

fn play(game: &Game) -> Result<(u64, Vec<String>)> {
    let mut machine = Machine::new(game, &Settings::new("a"))?;
    while !machine.has_ended() {
        machine.step()?;
    }
    Ok((machine.retrace().0, machine.take_warnings()))
}

#[test]
fn playback_stops_at_a_read_error_and_the_next_run_is_whole() {
    let whole = play(&game("")).unwrap();
    for name in ["a.par", "iff/raw/sky.lbm", "english/brief.txt", "tfx.dat"] {
        let game = game(name);
        // Whatever only looks for a graph may meet the error first, and then playback never does.
        match play(&game) {
            Ok(run) => assert_eq!((name, &run), ("a.par", &whole)),
            Err(error) => assert!(error.kind() == ErrorKind::Io && error.message().contains(name)),
        }
        assert_eq!(play(&game).unwrap(), whole, "{name}");
    }
}

#[test]
fn only_a_failure_that_may_pass_is_tried_again() {
    let mut outcomes = [Err(not_ready()), Ok(7)].into_iter();
    assert_eq!(patiently(|| outcomes.next().unwrap()).unwrap(), 7);
    let mut outcomes = [Err(io::ErrorKind::UnexpectedEof.into()), Ok(7)].into_iter();
    assert!(patiently(|| outcomes.next().unwrap()).is_err());
}
