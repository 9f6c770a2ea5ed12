//! `retrace list` and `retrace check`, and how programs are found.

use std::fs;

use retrace::Game;
use retrace::formats::archive::NameTables;
use retrace::formats::{ArchiveWriter, Palette, Screen};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{data, retrace};

fn tables() -> NameTables {
    let strings = |list: &[&str]| list.iter().map(|&text| text.into()).collect();
    let prefixes = strings(&["iff\\raw\\", "english\\"]);
    NameTables { prefixes, extensions: strings(&[".lbm", ".txt", ".par"]) }
}

fn graph(body: &str) -> Vec<u8> {
    retrace::script::parse(&format!("function main\n{body}")).unwrap().to_bytes().unwrap()
}

fn screen() -> Vec<u8> {
    Screen { palette: Palette::BLACK, pixels: Box::new([7; 64_000]) }.to_bytes()
}

fn archive(resources: &[(&str, Vec<u8>)]) -> ArchiveWriter {
    let mut archive = ArchiveWriter::new(tables());
    resources.iter().for_each(|(name, bytes)| archive.insert(name, bytes));
    archive
}

fn install(archive: ArchiveWriter) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("DID.DAT"), archive.finish().unwrap()).unwrap();
    folder
}

fn list(game: &dyn AsRef<std::ffi::OsStr>, option: &str) -> Value {
    serde_json::from_str(&retrace(&[&"list", game, &"--json", &option]).succeeds()).unwrap()
}

fn row<'a>(rows: &'a Value, key: &str, value: &str) -> &'a Value {
    rows.as_array().unwrap().iter().find(|row| row[key] == value).unwrap()
}

#[test]
fn the_synthetic_game_passes() {
    let report = retrace(&[&"check", &data("game")]).succeeds();
    assert!(
        report.contains("Result: passed, 0 faults") && report.contains("not a known one"),
        "{report}"
    );
}

#[test]
fn a_length_is_that_of_the_trace() {
    let game = install(archive(&[
        ("cdintro.par", graph("still dawn fade-in 80 wait 35\ntext wait 20\ncaption\n\"END\"")),
        ("tfx.par", graph("music 2\nrun cdintro\nlaunch 901")),
        ("iff\\raw\\dawn.lbm", screen()),
    ]));
    let listed = &list(&game.path(), "--language=english")["presentations"];
    let trace = retrace(&[&"trace", &game.path(), &"cdintro"]).succeeds();
    assert_eq!(row(listed, "program", "cdintro")["retraces"], trace.lines().count() - 1);
    assert_eq!(
        retrace(&[&"list", &game.path()]).succeeds(),
        "PROGRAM  SCENES       LENGTH  MUSIC             SUBJECT\n\
         cdintro       2         0:03  news (inherited)  Opening sequence\n\
         tfx           0  interactive  news              The whole game\n"
    );
}

#[test]
fn a_program_without_a_name_is_listed_and_played_by_identifier() {
    let game = install(archive(&[
        ("secret.par", graph("still dawn wait 5\nrun inner")),
        ("inner.par", graph("still dawn wait 7")),
        ("iff\\raw\\dawn.lbm", screen()),
    ]));
    let secret = format!("#{}", tables().id("secret.par"));
    assert_eq!(Game::open(game.path(), None).unwrap().programs(), ["inner", &secret]);
    let presentations = &list(&game.path(), "--groups")["presentations"];
    assert_eq!(row(presentations, "program", &secret)["groups"][0]["retraces"], 6);
    assert_eq!(retrace(&[&"trace", &game.path(), &secret]).succeeds().lines().count(), 14);
    let resources = &list(&game.path(), "--resources")["resources"];
    let dawn = row(resources, "name", "iff\\raw\\dawn.lbm");
    assert_eq!([&dawn["kind"], &dawn["size"]], [&json!("screen"), &json!(64_772)]);
    assert_eq!(dawn["used_by"], json!(["inner:0:0", format!("{secret}:0:0")]));
}

#[test]
fn each_edition_has_its_intro() {
    let intro = |programs: &[&str], batch_file: &str| {
        let body =
            |name: &str| graph(if name == "tfx.par" { "music 0\nrun opening" } else { "quit" });
        let resources: Vec<_> = programs.iter().map(|&name| (name, body(name))).collect();
        let game = install(archive(&resources));
        fs::write(game.path().join("tfx.bat"), batch_file).unwrap();
        Game::open(game.path(), None).unwrap().intro().unwrap()
    };
    assert_eq!(intro(&["tfx.par", "cdintro.par"], "start DID=D: tfx\r\n"), "cdintro");
    assert_eq!(intro(&["tfx.par", "intro.par"], ""), "intro");
    assert_eq!(intro(&["tfx.par", "opening.par"], ""), "opening");
    assert_eq!(intro(&["cd_demo.par"], ""), "cd_demo");
    assert_eq!(intro(&["tfx.par", "mine.par"], "START MINE"), "mine");
    assert_eq!(intro(&["odd.par"], ""), format!("#{}", tables().id("odd.par")));
}

#[test]
fn documented_absences_and_missing_translations_are_notes() {
    let body = "still newspp\ntext\ncaption\n\"^brief1.txt\"";
    let game = install(archive(&[("tfx.par", graph(body)), ("english\\brief1.txt", b"GO".into())]));
    let report = retrace(&[&"check", &game.path()]).succeeds();
    assert!(
        report.contains("newspp.lbm: missing") && report.contains("spanish lacks brief1.txt"),
        "{report}"
    );
}

#[test]
fn each_fault_is_reported_once_and_the_rest_is_still_checked() {
    let mut archive = archive(&[
        ("tfx.par", graph("still cut\nstill gone\nstill packed\nreturn")),
        ("cdintro.par", graph("quit")[..30].into()),
        ("iff\\raw\\cut.lbm", screen()[..900].into()),
    ]);
    archive
        .insert_stored(tables().id("iff\\raw\\packed.lbm"), b"RA\0\x02\x09\0\0\0\0\0\0\0".into());
    let run = retrace(&[&"check", &install(archive).path()]);
    assert_eq!(run.status, Some(1));
    for subject in ["cut.lbm", "gone.lbm", "packed.lbm", "cdintro.par", "no caller", "5 faults"] {
        assert_eq!(run.stdout.matches(subject).count(), 1, "{subject} in {}", run.stdout);
    }
}

#[test]
fn an_archive_of_the_size_of_2_05_is_held_against_its_figures() {
    let game = install(archive(&[("tfx.par", graph("quit"))]));
    let file = fs::File::options().append(true).open(game.path().join("DID.DAT")).unwrap();
    file.set_len(11_509_643).unwrap();
    let run = retrace(&[&"check", &game.path()]);
    assert_eq!(run.status, Some(1));
    for line in ["entries: found 1, but published is 3488", "tunes\\yugo.adl: found nothing"] {
        assert!(run.stdout.contains(line), "{}", run.stdout);
    }
}

#[test]
fn a_compressed_track_that_does_not_decode_is_a_fault() {
    let game = install(archive(&[("tfx.par", graph("quit"))]));
    let sheet = "FILE \"two.wav\" WAVE\rTRACK 02 AUDIO\rINDEX 01 00:00:00";
    fs::write(game.path().join("music.cue"), sheet).unwrap();
    fs::write(game.path().join("TWO.FLAC"), "not audio").unwrap();
    let run = retrace(&[&"check", &game.path()]);
    assert!(run.status == Some(1) && run.stdout.contains("TWO.FLAC"), "{}", run.stdout);
}
