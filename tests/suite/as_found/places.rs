//! Files that were renamed or moved, and discs that go with an installation.

use super::*;
use crate::support::retrace;

#[test]
fn a_renamed_image_is_found_and_named() {
    for (sheet, file) in [("A (1).cue", "A (1).bin"), ("TFX.cue", "TFX.img"), ("a.cue", "b.bin")] {
        let warnings =
            Layout::new().with(sheet, SHEET).with(file, image()).plays(&["", file, sheet]);
        assert!(warnings.contains(&format!("{file} is taken for \"TFX.bin\"")), "{warnings}");
    }
}

#[test]
fn two_files_that_fit_are_both_named_and_another_sheets_file_is_left_alone() {
    let layout = Layout::new().with("a.cue", SHEET).with("b.bin", image()).with("c.bin", image());
    assert!(refusal(&layout.path("a.cue")).contains("both b.bin and c.bin fit"));
    let layout = layout.with("other.cue", SHEET.replace("TFX.bin", "b.bin"));
    assert!(layout.plays(&["a.cue"]).contains("c.bin is taken"));
}

#[test]
fn accents_from_another_system_find_their_file() {
    let (before, after) = SHEET.split_once("TFX").unwrap();
    let written = [before.as_bytes(), b"Fran\xe7ais", after.as_bytes()].concat();
    for name in ["Français.bin", "Franc\u{327}ais.bin", "FRANCAIS.BIN"] {
        let layout = Layout::new().with(name, image()).with("decoy.bin", image());
        layout.with("a.cue", &written).plays(&["a.cue"]);
    }
}

#[test]
fn tracks_are_found_below_and_beside_the_sheet_and_by_their_numbers() {
    for stored in ["cd/music/t#.bin", "t#.bin", "moved/T#.raw", "cd/Song (Track 0#).bin"] {
        let layout = Layout::new().with("cd/data.bin", data_track()).with_tracks(stored, raw);
        let layout = layout.with("cd/TFX.cue", split_sheet("t#.wav WAVE"));
        layout.plays(&["cd/TFX.cue", &stored.replace('#', "3")]);
    }
}

#[test]
fn an_installation_finds_its_disc_inside_or_beside_it() {
    for folder in ["TFX/", "TFX/cd/", "", "media/"] {
        let layout = Layout::new().with_installation("TFX");
        let layout = layout.with(&format!("{folder}GAME.GOG"), image());
        let layout =
            layout.with(&format!("{folder}GAME.DAT"), SHEET.replace("TFX.bin", "GAME.GOG"));
        ["TFX", "TFX/DID.DAT", ""].iter().for_each(|it| assert_has_the_music(&layout.open(it), it));
    }
}

#[test]
fn a_disc_finds_its_installation_and_check_says_what_serves() {
    let layout = Layout::new().with("cd/TFX.bin", image()).with("cd/TFX.cue", SHEET);
    let report = |layout: &Layout, name| retrace(&[&"check", &layout.path(name)]).stdout;
    assert!(report(&layout, "cd/TFX.cue").contains("Fonts      substitutes\n           to add: "));
    let layout = layout.with_installation("TFX");
    let found = report(&layout, "cd/TFX.cue").replace('\\', "/");
    for row in
        ["Archive    TFX.bin/DID.DAT", "Fonts      TFX/TFX.DAT", "CD audio   2 tracks from TFX.cue"]
    {
        assert!(found.contains(row), "{found}");
    }
}

#[test]
fn numbered_tracks_are_a_disc_and_an_album_nearby_is_not() {
    for stored in ["TFX/music/Track 0#.bin", "cd/track#.bin"] {
        let layout = Layout::new().with_installation("TFX").with_tracks(stored, raw);
        let folder = stored.rsplit_once('/').unwrap().0;
        ["TFX", folder].iter().for_each(|it| assert_has_the_music(&layout.open(it), it));
    }
    let with_gap = |n| [vec![0; SECTOR * if n == 2 { 225 } else { 150 }], raw(n)].concat();
    let layout = Layout::new().with("(Track 01).bin", data_track());
    layout.with_tracks("(Track 0#).bin", with_gap).plays(&["", "(Track 01).bin"]);

    let layout = Layout::new().with_installation("TFX").with_tracks("Music/0# Song.wav", raw);
    let game = layout.with_tracks("tfx#.wav", raw).open("TFX");
    assert!(listen(&game, 2, 1).1.contains("this copy has no CD audio"));
}

#[test]
fn no_output_replaces_a_track_that_was_found() {
    let layout = Layout::new().with_installation("TFX").with_tracks("cd/track#.wav", raw);
    let (game, track) = (layout.path("TFX"), layout.path("cd/track2.wav"));
    retrace(&[&"export", &game, &"cdintro", &"-o", &track]).fails_with(&["an input"]);
}

#[test]
fn another_games_disc_does_not_open_as_the_installation_beside_it() {
    let mut other = image();
    for name in [b"DID.DAT", b"TFX.BAT"] {
        while let Some(at) = other.windows(7).position(|it| it == name) {
            other[at] = b'B';
        }
    }
    let layout = Layout::new().with_installation("TFX").with("TFX.bin", other).with("a.cue", SHEET);
    for name in ["a.cue", "TFX.bin"] {
        assert!(refusal(&layout.path(name)).contains("DID.DAT"));
    }
}
