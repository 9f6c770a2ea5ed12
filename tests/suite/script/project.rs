//! `extract --project`, and `diff` of whole games.

use std::fs;
use std::path::Path;

use retrace::formats::archive::NameTables;
use retrace::formats::{ArchiveWriter, PIXELS, Palette, Screen, animation};
use retrace::timeline::InputScript;
use retrace::{Game, script};

use super::graphs::trace;
use super::{BLACK, RED, Sources, halves};
use crate::support::{Run, command, data, manifest, retrace, unzipped};

/// Extracts a game, and builds that over it.
fn round_trip(game: &Path) -> Sources {
    let sources = Sources::new();
    retrace(&[&"extract", &game, &"--project", &"-o", &sources.folder()]).succeeds();
    let build = sources.build_over(game);
    assert!(!build.stderr.contains("is not used"), "{}", build.stderr);
    build.succeeds();
    assert_eq!(retrace(&[&"diff", &game, &sources.game()]).succeeds(), "No differences.\n");
    sources
}

#[test]
fn every_program_of_the_test_game_plays_the_same_after_extract_and_build() {
    let sources = round_trip(&data("game"));
    let games = [data("game"), sources.game()].map(|path| Game::open(&path, None).unwrap());
    let programs = games[0].programs();
    assert!(programs.len() > 180 && programs == games[1].programs());
    assert_eq!(games[0].intro().unwrap(), games[1].intro().unwrap());
    for program in programs {
        let [old, new] =
            games.each_ref().map(|it| trace(it, &program, InputScript::default(), 600));
        // An error names the game's folder.
        let old = old.replace(&*data("game").to_string_lossy(), &sources.game().to_string_lossy());
        assert!(old == new, "{program} plays differently");
    }
}

#[test]
fn the_rebuilt_campaign_gives_the_golden_traces() {
    let (original, sources) = (data("campaign"), round_trip(&data("campaign")));
    assert!(sources.folder().join("tfx.script").is_file());
    for case in manifest(&original.join("cases")).as_array().unwrap() {
        let args = case["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap());
        let run =
            Run::of(command().current_dir(&original).arg("trace").arg(sources.game()).args(args));
        let expected = unzipped(&original.join(case["trace"].as_str().unwrap()));
        assert!(run.succeeds() == expected, "{}", case["name"]);
    }
}

#[test]
fn what_source_files_cannot_hold_survives() {
    let graph = "function a\nanim jet\nstill con\nstill \"007\"\nstill \"a b?\"\nstill absent\n\
                 still broken\nmenu pick\ntext\ncaption \"^odd.txt\"";
    let graph = script::parse(graph).unwrap().to_bytes().unwrap();
    let still = |index| Screen { palette: Palette::BLACK, pixels: Box::new([index; PIXELS]) };
    let mut surplus =
        animation::write(&Palette::BLACK, &[&[1; PIXELS], &[2; PIXELS], &[3; PIXELS]]).unwrap();
    // It declares two of its three frames, and has a level with the high bits set.
    (surplus[2], surplus[4]) = (2, 0xc1);
    let resources = [
        ("anim\\jet.256", surplus.clone()),
        ("anim\\nameless.256", surplus),
        ("iff\\raw\\con.lbm", still(1).to_bytes()),
        ("iff\\raw\\007.lbm", still(2).to_bytes()),
        ("iff\\raw\\a b?.lbm", still(3).to_bytes()),
        ("iff\\raw\\broken.lbm", b"war cut short".into()),
        (
            "lev\\pick.opt",
            b"clickbox 0,0,9,9,a\r\r\ndisplay\na:\r\nstranger = 1\nreturn\r\n\x1a".into(),
        ),
        ("english\\odd.txt", b"one\ntwo\rxthree\0\xff\x81\r\n\x1a".into()),
        ("english\\nameless.txt", b"Nothing shows\nthis text.".into()),
    ];
    let mut archive = ArchiveWriter::new(NameTables::default());
    resources.iter().for_each(|(name, bytes)| archive.insert(name, bytes));
    archive.insert("nameless.par", &graph);
    let base = tempfile::tempdir().unwrap();
    fs::write(base.path().join("DID.DAT"), archive.finish().unwrap()).unwrap();

    let sources = round_trip(base.path());
    let rebuilt = Game::open(&sources.game(), None).unwrap();
    for (name, bytes) in resources {
        assert!(rebuilt.read(name).unwrap() == Some(bytes), "{name}");
    }
    for file in ["anim/jet/0002.png", "iff/raw/007.png", "lev/pick.opt", "english/odd.txt"] {
        assert!(sources.folder().join(file).is_file(), "{file}");
    }
    let count = |folder| fs::read_dir(sources.folder().join(folder)).unwrap().count();
    assert_eq!([count("anim"), count("iff/raw"), count("unnamed")], [2, 3, 1]);

    let sources = sources
        .with("anim/jet/0002.png", halves([BLACK, RED], None))
        .with("english/odd.txt", "Even")
        .with("dutch/odd.txt", "Oneven");
    sources.build_over(base.path()).succeeds();
    let page = sources.0.path().join("diff.html");
    let diff = retrace(&[&"diff", &base.path(), &sources.game(), &"--html", &page]);
    assert_eq!(diff.status, Some(1));
    for words in [
        "text of the english briefing",
        "anim\\jet.256 (animation, changed)",
        "dutch (language, added)",
        "dutch\\odd.txt (text, added)",
        "Differences in 1 of 1 graph, and 4 other differences.",
    ] {
        assert!(diff.stdout.contains(words), "no {words:?} in {}", diff.stdout);
        assert!(fs::read_to_string(&page).unwrap().contains(words), "{words}");
    }
}
