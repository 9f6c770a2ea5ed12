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
fn a_missing_picture_is_a_fault_whatever_its_name_and_a_missing_translation_a_note() {
    let body = "still newspp\ntext\ncaption\n\"^brief1.txt\"";
    let game = install(archive(&[("tfx.par", graph(body)), ("english\\brief1.txt", b"GO".into())]));
    let run = retrace(&[&"check", &game.path()]);
    assert_eq!(run.status, Some(1));
    for line in
        ["Faults:\n  - iff\\raw\\newspp.lbm: missing", "spanish lacks brief1.txt", "1 fault,"]
    {
        assert!(run.stdout.contains(line), "{}", run.stdout);
    }
}

#[test]
fn the_synthetic_campaign_is_played_through() {
    let report = retrace(&[&"check", &data("campaign")]).succeeds();
    assert!(report.contains("missions with 8 outcomes each"), "{report}");
    assert!(!report.contains("the campaign"), "{report}");
}

#[test]
fn an_error_deep_in_the_campaign_is_a_fault() {
    let script = "variable status\nfunction main\nlaunch 1\nlaunch 2\nif status = 3 goto lost\nquit\n\
                  function lost\nreturn";
    let main = retrace::script::parse(script).unwrap().to_bytes().unwrap();
    let run = retrace(&[&"check", &install(archive(&[("tfx.par", main)])).path()]);
    assert_eq!(run.status, Some(1));
    assert!(run.stdout.contains("no caller (after mission 2 ends as missing)"), "{}", run.stdout);
}

/// As the game saves one: eight packed planes, and a `BODY` of odd size with no pad byte.
fn screenshot() -> Vec<u8> {
    let chunk = |tag: &[u8], data: &[u8]| [tag, &(data.len() as u32).to_be_bytes(), data].concat();
    let header = [1, 64, 0, 200, 0, 0, 0, 0, 8, 0, 1, 0, 0, 0, 5, 6, 1, 64, 0, 200];
    let body = [&[0, 1, 218, 0][..], &[217, 0].repeat(1_598), &[1, 2, 3, 219, 0]].concat();
    let chunks = [chunk(b"BMHD", &header), chunk(b"CMAP", &[252; 768]), chunk(b"BODY", &body)];
    assert_eq!(body.len() % 2, 1);
    chunk(b"FORM", &[b"ILBM", &chunks.concat()[..]].concat())
}

#[test]
fn a_folder_that_was_played_in_passes() {
    let game = install(archive(&[("tfx.par", graph("quit"))]));
    fs::create_dir(game.path().join("WAYTXT")).unwrap();
    let save = fs::read(data("campaign/TFXSAV.0")).unwrap();
    for (name, bytes) in [
        ("GRAB_00.LBM", &screenshot()[..]),
        ("TFXSAV.0", &save),
        ("TFXSAV.0L", &save),
        ("TFX.HS", &[7; 200]),
        ("WAYTXT/A", &[0x36, 0x17]),
        ("TFXOUT.$$$", &[]),
        ("DID.SWP", &[]),
    ] {
        fs::write(game.path().join(name), bytes).unwrap();
    }
    let report = retrace(&[&"check", &game.path()]).succeeds();
    assert!(report.contains("ilbm 1") && !report.contains("grab_00"), "{report}");

    fs::write(game.path().join("GRAB_01.LBM"), &screenshot()[..2_000]).unwrap();
    let run = retrace(&[&"check", &game.path()]);
    assert!(run.status == Some(1) && run.stdout.contains("grab_01.lbm: BODY"), "{}", run.stdout);
}

#[test]
fn a_screenshot_is_no_screen_for_a_scene() {
    let game = install(archive(&[("tfx.par", graph("still grab"))]));
    fs::create_dir_all(game.path().join("IFF/RAW")).unwrap();
    fs::write(game.path().join("IFF/RAW/GRAB.LBM"), screenshot()).unwrap();
    let run = retrace(&[&"check", &game.path()]);
    assert!(run.status == Some(1) && run.stdout.contains("grab.lbm: "), "{}", run.stdout);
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
    for line in [
        "entries: found 1, but published is 3488",
        "tunes\\yugo.adl: found nothing",
        "tfx:16:50: found nothing (no such statement)",
        "unfit captions: found nothing (cdintro.par: not found",
        "run of todf22: found nothing",
    ] {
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

#[test]
fn a_run_that_is_given_up_is_called_neither_endless_nor_played() {
    // It would end after 1,000 stills and 60 million statements.
    let script = "variable i\nvariable n\nfunction main\nstill sky wait 1\nset i = 0\n\
                  on: set i += 1\nif i = 20000 goto out\ngoto on\n\
                  out: set n += 1\nif n = 1000 goto end\ngoto main\nend: quit";
    let counter = retrace::script::parse(script).unwrap().to_bytes().unwrap();
    let game = install(archive(&[("count.par", counter), ("iff\\raw\\sky.lbm", screen())]));
    let listed = &list(&game.path(), "--groups")["presentations"][0];
    assert_eq!((&listed["length"], &listed["retraces"]), (&json!("over 0:00"), &Value::Null));
    let cause = "it has not ended after 2 million statements";
    let report = retrace(&[&"check", &game.path()]).succeeds();
    assert!(report.contains(&format!("{cause}, and was played no further")), "{report}");
    let program = listed["program"].as_str().unwrap();
    let seek = retrace(&[&"trace", &game.path(), &program, &"--from", &"100000"]);
    assert!(seek.status != Some(0) && seek.stderr.contains(cause), "{}", seek.stderr);
}

#[test]
fn a_damaged_pilot_is_a_note() {
    let game = install(archive(&[("tfx.par", graph("quit"))]));
    fs::write(game.path().join("TFXSAV.3"), "short").unwrap();
    let report = retrace(&[&"check", &game.path()]).succeeds();
    let (_, notes) = report.split_once("Notes:").unwrap();
    assert!(notes.contains("  - TFXSAV.3: not a pilot of this game"), "{report}");
}
