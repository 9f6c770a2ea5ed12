//! Every parser behind one signature, for the fuzz targets in `fuzz/` and the tests that share them.
//!
//! Each function reads its input and then uses the result as the program would. Refusing the input is
//! fine. A panic is a fault, and so is a value that does not survive being written and read again.

#[cfg(test)]
mod samples;
#[cfg(test)]
mod tests;

use std::io::Cursor;
use std::sync::Arc;

use crate::Game;
use crate::engine::machine::{Settings, Timing};
use crate::engine::sound::{Sequencer, Start};
use crate::engine::timeline::{Input, InputScript, Playback};
use crate::formats::battle_isle::{self, Film, Library};
use crate::formats::ilbm::Ilbm;
use crate::formats::kind::Kind;
use crate::formats::launcher::Launcher;
use crate::formats::osl::{Device, Tune};
use crate::formats::script;
use crate::formats::{
    self, Animation, Archive, Graph, Menu, PIXELS, Palette, Picture, Screen, zmbv,
};
use crate::tools::compare;

/// A parser's name, and the function that exercises it.
pub type Target = (&'static str, fn(&[u8]));

/// Each has a file of its name in `fuzz/fuzz_targets/`.
pub const TARGETS: [Target; 30] = [
    ("animation", animation),
    ("archive", archive),
    ("audio", audio),
    ("avi", avi),
    ("battle_isle", battle_isle),
    ("ccd", |bytes| drop(formats::ccd::parse(bytes, "a.img").map(|sheet| sheet.spans()))),
    ("chd", |bytes| drop(formats::chd::tracks(&Vec::from_iter(bytes.split(|&it| it == 0))))),
    ("config", config),
    ("container", source),
    ("cue", cue),
    ("ecm", ecm),
    ("executable", executable),
    ("graph", graph),
    ("ilbm", |bytes| drop(Ilbm::parse(bytes))),
    ("input", input),
    ("iso", iso),
    ("launcher", launcher),
    ("lz", lz),
    ("menu", menu),
    ("picture", picture),
    ("pilot", pilot),
    ("png", |bytes| drop(formats::png::Png::parse(bytes))),
    ("ra", ra),
    ("script", script),
    ("source", source),
    ("timing", |bytes| drop(Timing::parse(&String::from_utf8_lossy(bytes)))),
    ("tpwm", |bytes| drop(battle_isle::tpwm::unpack(bytes))),
    ("trace", |bytes| drop(compare::Trace::parse(&String::from_utf8_lossy(bytes)))),
    ("tune", |bytes| play_tune(bytes, &Arc::default())),
    ("zmbv", video),
];

/// Where in `TFX.DAT` the input of the `executable` target is laid: the start of the fonts' tables.
const FONT_TABLES: usize = 0xfa6d3;

const MENU_OPENER: &str =
    "variable miss_val\nfunction main\nmenu main\ntext\ncaption \"%miss_val\"\ngoto main";
const CLICKS: &str =
    "1 pointer 60 60\n45 press left\n47 release left\n150 key space\n200 key escape";

/// Runs the target of this name.
pub fn run(name: &str, bytes: &[u8]) {
    let (_, target) = TARGETS.iter().find(|target| target.0 == name).expect("a name in TARGETS");
    target(bytes);
}

fn animation(bytes: &[u8]) {
    let Ok(animation) = Animation::parse(bytes) else { return };
    let mut pixels = [0; PIXELS];
    (0..animation.stored()).for_each(|frame| animation.apply(frame, &mut pixels));
}

fn archive(bytes: &[u8]) {
    let Ok(archive) = Archive::parse(bytes) else { return };
    archive.find("anim\\a_1.256");
    assert!(archive.entries().iter().all(|entry| bytes.get(entry.range()).is_some()));
}

fn audio(bytes: &[u8]) {
    formats::audio::signature(bytes);
    formats::audio::SampleOrder::of(bytes);
}

fn ecm(bytes: &[u8]) {
    for run in formats::ecm::runs(Cursor::new(bytes)).unwrap_or_default() {
        let ((stored_size, size), mut image) = (run.kind.sizes(), Vec::new());
        let stored = (run.end - run.start) / size * stored_size;
        run.kind.restore(&bytes[run.stored_at as usize..][..stored as usize], &mut image);
        assert_eq!(image.len() as u64, run.end - run.start);
    }
}

fn avi(bytes: &[u8]) {
    let mut file = Cursor::new(bytes);
    let Ok(Some(index)) = formats::avi::Index::scan(&mut file) else { return };
    for chunk in index.frames.iter().chain(&index.sound) {
        chunk.read(&mut file, &mut Vec::new()).expect("a listed chunk lies inside the file");
    }
}

fn battle_isle(bytes: &[u8]) {
    let names = battle_isle::name_list(bytes).unwrap_or_default();
    if let Ok(library) = Library::parse(bytes) {
        library.game_order(&names);
        library.entries().iter().for_each(|entry| drop(library.bitmap(entry)));
    }
    drop(battle_isle::palette::parse(bytes));
    let film = Film::parse(bytes.to_vec());
    (0..film.frame_count()).for_each(|frame| film.changes(frame, |at, _| assert!(at < PIXELS)));
}

fn config(bytes: &[u8]) {
    formats::config::Config::parse(bytes);
    formats::config::start_program(bytes);
}

fn cue(bytes: &[u8]) {
    formats::cue::CueSheet::recognise(bytes);
    drop(formats::cue::CueSheet::parse(bytes).map(|sheet| sheet.spans()));
}

/// Only a file of one size is read, and nearly all of it is never looked at.
fn executable(tables: &[u8]) {
    let mut file = vec![0; formats::executable::SIZE];
    file[FONT_TABLES..].iter_mut().zip(tables).for_each(|(byte, given)| *byte = *given);
    let typeface = formats::executable::parse(&file).expect("a bad glyph spoils only itself");
    let every_byte = Vec::from_iter(0..=255);
    for style in &typeface.styles {
        style.measure(&every_byte);
        style.place(&every_byte[1..]).for_each(drop);
    }
}

fn graph(bytes: &[u8]) {
    let Ok(graph) = Graph::parse(bytes) else { return };
    let again = script::parse(&script::print(&graph)).expect("a dump compiles");
    assert_eq!(again.to_bytes(), graph.to_bytes());
    drop((script::dot(&graph), script::json(&graph, Some(bytes))));
    play(bytes, b"", CLICKS);
}

fn script(bytes: &[u8]) {
    let Ok(graph) = script::parse(&String::from_utf8_lossy(bytes)) else { return };
    assert_eq!(script::parse(&script::print(&graph)).as_ref(), Ok(&graph));
    assert!(graph.to_bytes().ok().is_none_or(|file| Graph::parse(&file).is_ok()));
}

fn menu(bytes: &[u8]) {
    if Menu::parse(bytes).is_ok() {
        play(&menu_opener(), bytes, CLICKS);
    }
}

fn input(bytes: &[u8]) {
    let menu = b"clickbox 0,0,99,99,a\ndisplay\na:\nmiss_val=1\nreturn";
    play(&menu_opener(), menu, &String::from_utf8_lossy(bytes));
}

fn pilot(bytes: &[u8]) {
    let main = script::parse(MENU_OPENER).expect("it compiles");
    if let Ok(pilot) = formats::pilot::SavedPilot::parse(bytes, &main) {
        play(&menu_opener(), b"display", &format!("0 {}", Input::Load(pilot)));
    }
}

fn menu_opener() -> Vec<u8> {
    script::parse(MENU_OPENER).expect("it compiles").to_bytes().expect("it fits")
}

/// The first few seconds of a game that has one graph and one menu, both named `main`.
fn play(graph: &[u8], menu: &[u8], input: &str) {
    let Ok(input) = InputScript::parse("input", input) else { return };
    let files = [("main.par".into(), graph.to_vec()), ("lev/main.opt".into(), menu.to_vec())];
    let game = Game::from_files("game", files.into()).expect("it has no archive to be damaged");
    let mut settings = Settings::new("main");
    input.configure(&mut settings);
    let Ok(playback) = Playback::new(&game, &settings, input) else { return };
    let mut playback = playback.with_limit(Some(250));
    while playback.step() == Ok(true) {}
}

fn iso(bytes: &[u8]) {
    drop(formats::iso::SectorLayout::detect(Cursor::new(bytes)));
    drop(formats::iso::Volume::read(Cursor::new(bytes)));
}

/// A launcher, and after it a tune to play with its tables.
fn launcher(bytes: &[u8]) {
    let tune = bytes.windows(4).rposition(|bytes| bytes == b"OSL1").unwrap_or(bytes.len());
    if let Ok(launcher) = Launcher::parse(&bytes[..tune]) {
        play_tune(&bytes[tune..], &Arc::new(launcher));
    }
}

fn play_tune(bytes: &[u8], launcher: &Arc<Launcher>) {
    let Ok(tune) = Tune::parse(bytes).map(Arc::new) else { return };
    tune.title();
    for device in [Device::Fm, Device::Lapc, Device::Scc] {
        let mut sequencer = Sequencer::new(device, Arc::clone(launcher));
        sequencer.initialise(&mut drop);
        if sequencer.play(Arc::clone(&tune), Start::default(), &mut drop).is_ok() {
            drop((0..400).try_for_each(|_| sequencer.tick(&mut drop)));
        }
    }
}

fn lz(bytes: &[u8]) {
    drop(formats::lz::unpack(bytes));
    assert_eq!(formats::lz::unpack(&formats::lz::pack(bytes)).as_deref(), Ok(bytes));
}

fn ra(bytes: &[u8]) {
    drop(formats::ra::unpack(bytes));
    assert_eq!(formats::ra::unpack(&formats::ra::pack(bytes)).as_deref(), Ok(bytes));
}

fn picture(bytes: &[u8]) {
    drop((Screen::parse(bytes), Palette::parse(bytes), Picture::parse_texture_page(bytes)));
    drop((formats::sprites::parse(bytes), Kind::of(bytes)));
}

/// One file of any kind that may hold a game: an archive, a disc image, a cue sheet, a zip or a 7z.
fn source(bytes: &[u8]) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let path = folder.path().join("game");
    std::fs::write(&path, bytes).expect("room in the temporary folder");
    let Ok(game) = Game::open(&path, None) else { return };
    for name in game.source().file_names().iter().take(16) {
        drop(game.read_loose(name));
    }
    for track in
        game.source().cd_track_numbers().flat_map(|it| game.source().cd_track(it)).flatten()
    {
        drop((track.format(), track.blob.read_at(0, track.blob.len().min(4096) as usize)));
    }
}

/// A width and a height, and then chunks, each after its size as two bytes.
fn video(bytes: &[u8]) {
    let mut reader = formats::Reader::new(bytes);
    let Ok([width, height]) = reader.array() else { return };
    let Ok(mut decoder) = zmbv::Decoder::new(width.into(), height.into()) else { return };
    while let Ok(chunk) = reader.u16().and_then(|size| reader.take(size.into())) {
        drop((zmbv::keyframe_pixel_count(chunk), decoder.decode(chunk)));
    }
}
