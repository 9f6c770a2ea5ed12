//! The manual's walk-through of translating the demo, in the real window.

use std::fs;

use retrace::Game;
use retrace::formats::{Screen, WIDTH};
use retrace::machine::{Machine, Settings};

use super::{Desktop, wait_for};
use crate::support::{Run, command};

const MANUAL: &str = include_str!("../../../docs/translating.md");

fn blocks(language: &str) -> Vec<&'static str> {
    MANUAL.split("```").filter_map(|block| block.strip_prefix(language)).map(str::trim).collect()
}

/// What the film shows where the walk-through pauses it.
fn opening(game: &Game, language: &str) -> Screen {
    let mut settings = Settings::new("film");
    settings.set_locale(language.parse().unwrap());
    let mut machine = Machine::new(game, &settings).unwrap();
    (0..100).for_each(|_| machine.step().unwrap());
    Screen { palette: machine.frame().dac().clone(), pixels: Box::new(*machine.frame().pixels()) }
}

/// Whether the display has just this in its top left, where the text starts and a mistake would
/// show. The rest has the sign for a pause, and the seek bar.
fn shows(desktop: &Desktop, screen: &Screen) -> bool {
    let (shot, colours) = (desktop.screenshot(), screen.palette.rgb8());
    let mut corner = (0..130).flat_map(|y| (0..WIDTH / 2).map(move |x| (x, y)));
    corner.all(|(x, y)| {
        let expected = colours[usize::from(screen.pixels[y * WIDTH + x])];
        shot.as_chunks().0[y * 6 * 1600 + x * 5] == expected
    })
}

#[test]
fn the_demo_is_translated_while_it_plays() {
    let Some(desktop) = Desktop::start() else { return };
    let commands = blocks("sh").into_iter().flat_map(str::lines);
    let commands = Vec::from_iter(commands.map(|line| Vec::from_iter(line.split(' ').skip(1))));
    let [folder, extract, play, build, dump] = &commands[..] else { panic!("{commands:?}") };
    let run = |args| Run::of(command().current_dir(&desktop.folder).args(args)).succeeds();
    fs::create_dir(desktop.path(folder[0])).unwrap();
    run(extract);
    let _player = desktop.play(&[&play[1..], &["--fullscreen"]].concat());
    let english = opening(&Game::demo().unwrap(), "english");
    wait_for("the English text", || shows(&desktop, &english));

    let (file, entry) = (desktop.path("dutch/dutch.po"), blocks("po")[0]);
    let blank = format!("{}msgstr \"\"", entry.split_once("msgstr").unwrap().0);
    let translated = fs::read_to_string(&file).unwrap().replace(&blank, entry);
    fs::write(&file, &translated).unwrap();
    run(build);
    assert!(run(dump).contains("met 70 beelden per seconde"));
    let dutch = opening(&Game::open(&desktop.path("demo-dutch"), None).unwrap(), "dutch");
    assert!(dutch != english);
    wait_for("the Dutch text", || shows(&desktop, &dutch));

    fs::write(&file, translated.replace("seconde\"", "seconde")).unwrap();
    wait_for("the mistake", || !shows(&desktop, &dutch));
    fs::write(&file, &translated).unwrap();
    wait_for("the mistake to go", || shows(&desktop, &dutch));
}
