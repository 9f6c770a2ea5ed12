//! Text files as people save them, and their limits.

use std::fs;
use std::path::Path;

use crate::support::{Run, data, retrace};

/// As PowerShell's `>` writes it.
fn save_wide(path: &Path, text: &str) {
    let text = format!("\u{feff}{}", text.replace("\r\n", "\n").replace('\n', "\r\n"));
    fs::write(path, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
}

fn trace(option: &str, file: &Path) -> Run {
    let (game, program) =
        if option == "--input" { (data("campaign"), "tfx") } else { ("demo".into(), "film") };
    retrace(&[&"trace", &game, &program, &"--max-retraces", &"200", &option, &file])
}

#[test]
fn input_and_timing_may_be_utf_16_but_not_invalid_or_huge() {
    let folder = tempfile::tempdir().unwrap();
    for (option, name) in [("--input", "recording.input"), ("--timing", "timing.json")] {
        let (clean, file) = (data("version-1").join(name), folder.path().join(name));
        save_wide(&file, &fs::read_to_string(&clean).unwrap());
        assert_eq!(trace(option, &file).succeeds(), trace(option, &clean).succeeds());
        fs::write(&file, b"\n# H\xf6he").unwrap();
        trace(option, &file).fails_with(&[&format!("{name}:2: this is not UTF-8")]);
        fs::File::create(&file).unwrap().set_len(65 << 20).unwrap();
        trace(option, &file).fails_with(&[name, "past the limit"]);
    }
}

#[test]
fn sources_and_traces_may_be_utf_16() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("english")).unwrap();
    save_wide(&path("a.txt"), "retrace script 1\nfunction a\nquit\n");
    save_wide(&path("english/b.txt"), "Höhe\nzwei");
    save_wide(&path("c.opt"), "nobox ; ö\n");
    let game = retrace::Game::open(folder.path(), None).unwrap();
    assert_eq!(game.read("english\\b.txt").unwrap().unwrap(), b"H\x94he\r\nzwei");
    assert_eq!(game.read("lev\\c.opt").unwrap().unwrap(), b"nobox ; \x94\r\n");
    assert!(game.graph("a").is_ok());

    save_wide(&path("t.csv"), &retrace(&[&"trace", &data("game"), &"still001"]).succeeds());
    retrace(&[&"compare", &data("game"), &"still001", &path("t.csv")]).succeeds();
}

#[test]
fn a_page_of_differences_names_no_folder() {
    let folder = tempfile::tempdir().unwrap();
    let (game, page) = (data("game"), folder.path().join("page.html"));
    retrace(&[&"diff", &game, &"still001", &game, &"still002", &"--html", &page]);
    assert!(fs::read_to_string(page).unwrap().contains("<title>game still001 and game still002<"));
}
