//! The ways into the debugger at a given place: a dropped finding, and the media browser's links.

use super::*;
use crate::testing::data;

#[test]
fn a_dropped_finding_opens_at_its_position_and_warns_of_another_game() {
    let folder = tempfile::tempdir().unwrap();
    let own = crate::tools::finding::game_hash(&game()).unwrap();
    for hash in [own.clone(), "0".repeat(64)] {
        let path = folder.path().join("found.input");
        std::fs::write(&path, format!("game {hash}\nprogram stills\nposition 900\nnote Look\n"))
            .unwrap();
        let mut desk = Desk::playing("broken");
        desk.dropped = Some(path);
        desk.wait(500);
        let view = desk.view();
        assert_eq!(
            (view.machine.position().retrace, view.activity),
            (Retrace(900), Activity::Paused)
        );
        desk.shows("Look");
        assert_eq!(desk.text.contains("saved with another game"), hash != own);
    }
}

#[test]
fn an_entry_of_used_by_opens_the_debugger_before_that_statement() {
    let mut desk = Desk::open(Opening::Browse(data("campaign")));
    desk.wait_for("fly1");
    desk.app.event(Event::Text("view6".into()), desk.now);
    desk.wait_for("tfx:");
    let (user, place) = desk.places.iter().find(|it| it.0.starts_with("tfx:")).cloned().unwrap();
    desk.click(place);
    let view = desk.view();
    assert_eq!(
        (view.machine.innermost().node().to_string(), view.activity),
        (user, Activity::Paused)
    );
    desk.shows("Break on");
}
