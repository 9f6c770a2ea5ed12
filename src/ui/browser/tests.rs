//! Drives the browser as a user does, and reads its screen through the accessibility tree.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use egui::accesskit::Role;
use egui::{Event, Key};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::*;
use crate::formats::ArchiveWriter;
use crate::formats::archive::{NameTables, ResourceId};
use crate::ui::tests::Workbench;

/// The browser, and whether it has asked to go back.
struct BrowserRig(Harness<'static, (Browser, bool)>);

fn data(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(path)
}

impl BrowserRig {
    fn new(browser: Browser) -> Self {
        let frame = |ctx: &Context, (browser, left): &mut (Browser, bool)| {
            // All work takes exactly one frame, however slow the machine is.
            browser.opening.wait();
            if let Some(Ok(browsing)) = &browser.browsing {
                browsing.decoding.wait();
                browsing.saver.saving.wait();
            }
            let request = browser.ui(ctx, &Workbench::default(), &AudioOptions::default());
            *left |= matches!(request, Some(super::BrowserRequest::Back));
        };
        let mut rig = Self(
            Harness::builder()
                .with_size([1000.0, 700.0])
                .with_step_dt(0.01)
                .build_state(frame, (browser, false)),
        );
        rig.settle();
        rig
    }

    fn open(path: &str) -> Self {
        Self::new(Browser::open(data(path)))
    }

    fn browsing(&mut self) -> &mut Browsing {
        self.0.state_mut().0.browsing.as_mut().unwrap().as_mut().unwrap()
    }

    /// Runs frames until the work in the background is done and shown.
    fn settle(&mut self) {
        self.0.run_steps(5);
    }

    fn press(&mut self, keys: &[Key]) {
        for &key in keys {
            self.0.key_press(key);
            self.settle();
        }
    }

    fn type_text(&mut self, text: &str) {
        self.0.event(Event::Text(text.into()));
        self.settle();
    }

    fn click(&mut self, label: &str) {
        self.0.get_by_role_and_label(Role::Button, label).click();
        self.settle();
    }

    fn count(&self, text: &str) -> usize {
        self.0.query_all_by_label_contains(text).count()
    }

    fn shows(&self, text: &str) -> bool {
        self.count(text) > 0
    }

    fn view(&mut self) -> &mut ItemView {
        self.browsing().view.as_mut().unwrap()
    }
}

#[test]
fn every_item_of_every_sample_shows() {
    for path in ["battle-isle", "formats/picture", "formats/invalid", "game/TFX.DAT"] {
        let mut rig = BrowserRig::open(path);
        rig.press(&[Key::Home]);
        for position in 0..rig.browsing().collection.items.len() {
            assert_eq!(rig.view().position, position, "{path}");
            rig.press(&[Key::ArrowDown]);
        }
    }
}

#[test]
fn a_game_filters_by_name_and_kind_and_tells_who_uses_a_resource() {
    let mut rig = BrowserRig::open("game");
    rig.press(&[Key::ArrowRight]);
    assert_eq!(rig.view().item().format.name(), "animation");
    let user = rig.view().item().users[0].clone();
    assert!(rig.shows("Used by") && rig.shows(&user));

    rig.type_text("INTRO.adl");
    assert!(rig.shows("Nothing matches"));
    rig.press(&[Key::ArrowLeft]);
    assert_eq!(rig.view().item().name, "tunes\\intro.adl");
    assert!(rig.shows("Written for") && rig.shows("Play"));
    rig.click("Play");
    assert!(rig.view().is_playing_tune());
    rig.click("Stop");
    assert!(!rig.view().is_playing_tune());
}

#[test]
fn escape_backs_out_one_level_at_a_time() {
    let mut rig = BrowserRig::open("battle-isle/hl");
    rig.0.input_mut().events.push(Event::Text("unit".into()));
    rig.press(&[Key::Enter]);
    assert!(rig.browsing().controls.is_entered());
    rig.press(&[Key::Escape]);
    assert!(!rig.browsing().controls.is_entered() && !rig.shows("PARTS.LIB"));
    rig.press(&[Key::Escape]);
    assert!(rig.shows("PARTS.LIB") && !rig.0.state().1);
    rig.press(&[Key::Escape]);
    assert!(rig.0.state().1);
}

#[test]
fn an_animation_plays_and_steps_through_every_stored_frame() {
    let mut rig = BrowserRig::open("formats/anim/surplus-2.256");
    assert!(rig.shows("Stored frames: 5") && rig.shows("Declared frames: 3"));
    let before = rig.view().transport.frame;
    rig.0.run_steps(25);
    assert_ne!(rig.view().transport.frame, before);

    rig.press(&[Key::Enter, Key::ArrowDown]);
    rig.view().transport.frame = 0;
    rig.press(&[Key::ArrowLeft]);
    rig.0.run_steps(25);
    assert_eq!(crc32fast::hash(rig.view().transport.projector.pixels()), 0x6a05_d046);
    assert!(rig.shows("past them"));
}

#[test]
fn the_palette_selector_is_hidden_where_a_picture_has_its_own() {
    let mut rig = BrowserRig::open("formats/picture");
    for (name, has_selector) in
        [("bank.spr", true), ("page.tm", true), ("screen.lbm", false), ("plain.iff", false)]
    {
        rig.click(name);
        assert_eq!(rig.shows("Palette"), has_selector, "{name}");
    }
}

#[test]
fn gaps_in_a_bank_are_marked_and_credit_is_given() {
    assert!(BrowserRig::open("game/TFX.DAT").shows("missing: the font's pointer"));
    let library = BrowserRig::open("battle-isle/invalid/MIXED.LIB");
    assert!(library.shows("damaged: ") && library.shows("DragonSphere"));
    assert!(!BrowserRig::open("formats/picture/bank.spr").shows("DragonSphere"));
}

#[test]
fn a_file_that_cannot_be_opened_says_why() {
    let mut rig = BrowserRig::open("battle-isle/invalid/ZERO.TPW");
    assert!(rig.shows("ZERO.TPW: the TPWM header"));
    rig.press(&[Key::Escape]);
    assert!(rig.0.state().1);
}

#[test]
fn keys_alone_choose_colours_and_save_what_extract_would() {
    let parent = tempfile::tempdir().unwrap();
    let mut rig = BrowserRig::open("battle-isle/hl/LIB/UNIT.LIB");
    rig.browsing().saver.parent = parent.path().into();
    rig.press(&[Key::ArrowDown]);
    rig.press(&[Key::ArrowRight; 4]);
    rig.press(&[Key::ArrowUp; 4]);
    rig.press(&[Key::Enter, Key::Enter]);
    assert!(rig.shows("Saved 4 files"));

    let collection = rig.browsing().collection.clone();
    let colouring = crate::tools::media::Colouring { palette: None, base: "french".parse().ok() };
    let options = crate::tools::export::extract::ExtractOptions { colouring, ..Default::default() };
    let direct = parent.path().join("direct");
    crate::tools::export::extract::extract(
        &collection,
        &[&collection.items[0]],
        &direct,
        &options,
        &Default::default(),
    )
    .unwrap();
    for saved in ["UNIT.LIB", "UNIT.LIB~2"] {
        assert_eq!(
            fs::read(parent.path().join(saved).join("UNIT.png")).unwrap(),
            fs::read(direct.join("UNIT.png")).unwrap()
        );
    }
}

#[test]
fn only_the_rows_in_sight_of_3500_are_laid_out() {
    let mut archive = ArchiveWriter::new(NameTables::default());
    (0..3500).for_each(|id| archive.insert_stored(ResourceId(id), format!("text {id}").into()));
    let game =
        Game::from_files("large", BTreeMap::from([("DID.DAT".into(), archive.finish().unwrap())]))
            .unwrap();
    let mut rig = BrowserRig::new(Browser::of_game(game));
    rig.press(&[Key::End]);
    assert_eq!(rig.view().position, 3499);
    let last = rig.view().item().name.clone();
    assert_eq!(rig.count(&last), 2, "as a row and as the heading");
    assert!(rig.count("#") < 50);
}

#[test]
fn a_phone_has_the_list_and_the_settings_within_reach_whichever_way_it_is_held() {
    for size in [egui::vec2(450.0, 760.0), egui::vec2(900.0, 380.0)] {
        let mut rig = BrowserRig::new(Browser::of_game(Game::demo().unwrap()));
        rig.0.set_size(size);
        rig.settle();
        let screen = egui::Rect::from_min_size(egui::Pos2::ZERO, size);
        for label in ["anim\\dawn.256", "Save"] {
            let place = rig.0.get_by_role_and_label(Role::Button, label).rect();
            assert!(screen.contains_rect(place) && place.width() > 180.0, "{label}: {place}");
        }
    }
}
