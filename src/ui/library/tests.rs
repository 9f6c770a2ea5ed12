//! Drives the library as a user does, and reads its screen through the accessibility tree.

use std::fs;
use std::path::Path;

use egui::{DroppedFile, Event, Key};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;

use super::*;
use crate::engine::machine::{Language, Settings};
use crate::ui::tests::Workbench;

use Key::{
    ArrowDown as Down, ArrowLeft as Left, ArrowRight as Right, ArrowUp as Up, Enter, Escape,
};

struct LibraryState {
    library: LibraryScreen,
    preferences: PreferencesFile,
    request: Option<LibraryRequest>,
}

/// The library with no game open, and a folder that holds its settings and a small game.
struct LibraryRig {
    harness: Harness<'static, LibraryState>,
    folder: TempDir,
}

impl LibraryRig {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("TFX")).unwrap();
        let scene = |text| format!("text wait 60\ncaption\n\"{text}\"\n");
        let main = format!("music 2\nrun cdintro\n{}launch 0\n", scene("HELLO %CALLSIGN"));
        for (name, body) in [("TFX.PAR", main), ("CDINTRO.PAR", scene("DAWN"))] {
            let script = format!("variable callsign text\nfunction main\n{body}");
            let graph = crate::formats::script::parse(&script).unwrap().to_bytes().unwrap();
            fs::write(folder.path().join("TFX").join(name), graph).unwrap();
        }
        let preferences = PreferencesFile::at(folder.path().join("settings.toml"));
        let state = LibraryState { library: LibraryScreen::default(), preferences, request: None };
        let frame = |ctx: &Context, state: &mut LibraryState| {
            state.request = state
                .library
                .ui(ctx, &Workbench::default(), &mut state.preferences)
                .or(state.request.take());
        };
        Self {
            harness: Harness::builder().with_size([960.0, 720.0]).build_state(frame, state),
            folder,
        }
    }

    fn with_game() -> Self {
        let mut rig = Self::new();
        rig.drop_file("TFX");
        rig.wait_for("interactive");
        rig
    }

    fn drop_file(&mut self, name: &str) {
        let path = Some(self.folder.path().join(name));
        self.harness.input_mut().dropped_files.push(DroppedFile { path, ..DroppedFile::default() });
    }

    /// Runs frames until the work in the background has had its effect.
    #[track_caller]
    fn wait_until(&mut self, is_done: impl Fn(&Harness<LibraryState>) -> bool) {
        for _ in 0..6_000 {
            self.harness.step();
            if is_done(&self.harness) {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        panic!("it never came");
    }

    #[track_caller]
    fn wait_for(&mut self, text: &str) {
        self.wait_until(|harness| harness.query_all_by_label_contains(text).next().is_some());
    }

    fn press(&mut self, moves: &[Key]) {
        for &key in moves {
            self.harness.key_press(key);
            self.harness.run_steps(2);
        }
    }

    fn type_text(&mut self, text: &str) {
        self.harness.event(Event::Text(text.into()));
        self.harness.run_steps(2);
    }

    fn click(&mut self, label: &str) {
        self.harness.get_all_by_label_contains(label).next().unwrap().click();
        self.harness.run_steps(3);
    }

    fn request(&mut self) -> Option<LibraryRequest> {
        self.harness.state_mut().request.take()
    }

    fn played(&mut self) -> Settings {
        let Some(LibraryRequest::Play(_, playlist, _)) = self.request() else {
            panic!("nothing plays")
        };
        playlist.current().settings.clone()
    }

    fn saved(&self) -> crate::ui::preferences::Preferences {
        PreferencesFile::at(self.folder.path().join("settings.toml")).get().clone()
    }
}

#[test]
fn a_dropped_game_is_listed_remembered_and_played() {
    let mut rig = LibraryRig::with_game();
    rig.wait_for("Opening sequence  ·  cdintro  ·  1 scene  ·  0:02  ·  ♫ news (inherited)");
    assert!(rig.saved().recent[0].path.ends_with("TFX"));
    rig.press(&[Right, Enter]);
    assert_eq!(rig.played().program, "tfx");
    rig.click("Opening sequence");
    assert_eq!(rig.played().program, "cdintro");
}

#[test]
fn the_gamepads_keys_alone_set_a_callsign_and_play_a_group_with_it() {
    let mut rig = LibraryRig::with_game();
    rig.press(&[Up, Left, Left, Down, Right, Right, Right, Down, Down]);
    rig.press(&[Enter, Right, Right, Down, Down, Right, Left, Enter]);
    assert_eq!(
        (&*rig.saved().callsign, rig.saved().language),
        ("AC", Some(Language::German.into()))
    );
    rig.press(&[Escape, Left, Left, Left, Enter]);
    rig.wait_for("HELLO AC");
    rig.press(&[Right, Enter]);
    let Settings { program, start, last, language, .. } = rig.played();
    assert_eq!(
        (&*program, start.unwrap().statement, last, language),
        ("tfx", 2, start, Language::German)
    );
}

#[test]
fn the_mouse_changes_settings_and_keeps_what_was_typed() {
    let mut rig = LibraryRig::new();
    rig.click("Settings");
    rig.click("Previous Volume");
    rig.click("Pilot name");
    rig.type_text("Kim");
    rig.click("Games");
    assert_eq!((rig.saved().volume, &*rig.saved().pilot_name), (90, "Kim"));
}

#[test]
fn a_typed_path_that_is_no_game_is_explained_and_not_remembered() {
    let mut rig = LibraryRig::new();
    let empty = tempfile::tempdir().unwrap();
    rig.press(&[Down, Down, Enter]);
    rig.type_text(&format!("\"{}\"", empty.path().display()));
    rig.press(&[Enter]);
    rig.wait_for("no game here");
    assert!(rig.saved().recent.is_empty());
}

#[test]
fn a_folder_from_the_hosts_dialog_opens() {
    let mut rig = LibraryRig::new();
    rig.click("Open a folder");
    rig.wait_until(|harness| harness.state().library.shelf.is_some());
    assert!(rig.saved().recent[0].path.ends_with("tests/data/game"));
}

#[test]
fn a_dropped_palette_goes_to_the_media_browser() {
    let mut rig = LibraryRig::new();
    fs::write(rig.folder.path().join("DUSK.COL"), [9; 768]).unwrap();
    rig.drop_file("DUSK.COL");
    rig.wait_until(|harness| harness.state().request.is_some());
    assert!(
        matches!(rig.request(), Some(LibraryRequest::BrowsePath(path)) if path.ends_with("DUSK.COL"))
    );
}

#[test]
fn the_tabs_lead_to_the_browser_and_out() {
    let mut rig = LibraryRig::with_game();
    rig.press(&[Escape, Escape]);
    assert!(rig.request().is_none());
    rig.press(&[Right, Right, Enter]);
    assert!(matches!(rig.request(), Some(LibraryRequest::Browse(_))));
    rig.press(&[Right, Right, Right, Enter]);
    assert!(matches!(rig.request(), Some(LibraryRequest::Quit)));
}

#[test]
fn an_archive_is_named_with_its_folder() {
    assert_eq!(
        games::short_name(Path::new("/dos/TFX/did.dat")),
        Path::new("TFX").join("did.dat").display().to_string()
    );
    assert_eq!(games::short_name(Path::new("/dos/TFX.cue")), "TFX.cue");
}

#[test]
fn home_goes_to_the_first_card_from_its_row_and_from_the_tabs() {
    let mut rig = LibraryRig::with_game();
    rig.press(&[Enter]);
    let first = rig.played().program;
    for away in [&[Right][..], &[Right, Escape]] {
        rig.press(&[away, &[Key::Home, Enter]].concat());
        assert_eq!(rig.played().program, first);
    }
}
