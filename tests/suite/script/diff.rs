//! `retrace diff`.

use std::fs;

use super::{BLACK, RED, Sources, WHITE, halves};
use crate::support::{data, retrace};

const OLD: &str = "variable tries
again: still sky wait 10
text wait 20
    caption \"^b.txt\"
call outro
if tries = 0 goto again
goto last
text wait 30
    caption \"BYE\"
last: quit
function outro
    set tries += 1
    return";

fn built(body: &str, briefing: &str, colour: [u8; 3]) -> Sources {
    let sources = Sources::of(body)
        .with("german/b.txt", briefing)
        .with("sky.png", halves([BLACK, colour], None));
    sources.build().succeeds();
    sources
}

/// The report, which must have found something.
fn differences(new: &Sources) -> String {
    let run = retrace(&[&"diff", &built(OLD, "eins", RED).game(), &"main", &new.game(), &"main"]);
    assert_eq!(run.status, Some(1), "{}{}", run.stdout, run.stderr);
    run.stdout
}

fn after_edit(from: &str, to: &str) -> String {
    differences(&built(&OLD.replace(from, to), "eins", RED))
}

#[test]
fn a_graph_does_not_differ_from_itself() {
    let game = data("game");
    assert!(
        retrace(&[&"diff", &game, &"tfx", &game, &"TFX.PAR"])
            .succeeds()
            .ends_with("No differences.\n")
    );
}

#[test]
fn an_insertion_or_a_removal_leaves_the_branches_alone() {
    let untouched = "Other statements: 0 added, 0 removed, 0 changed.";
    for place in ["variable tries", "again:", "call outro", "last:", "function outro"] {
        let report = after_edit(place, &format!("{place}\nstill sky wait 99\n"));
        assert!(
            report.contains(&format!("Scenes: 1 added, 0 removed, 0 changed. {untouched}")),
            "{report}"
        );
    }
    let report = after_edit("still sky wait 10", "");
    assert!(
        report.contains(&format!("Scenes: 0 added, 1 removed, 0 changed. {untouched}")),
        "{report}"
    );
    let report = after_edit("variable tries", "variable first\nvariable tries");
    assert!(report.contains("variable first (added)") && report.contains(untouched), "{report}");
}

#[test]
fn a_change_is_named_for_what_it_is() {
    for (from, to, words) in [
        ("wait 10", "wait 11", "changed: timing\n"),
        ("BYE", "ADIEU", "changed: text\n"),
        ("caption \"BYE", "caption y 9 \"BYE", "changed: layout\n"),
        ("text wait 30", "text wait 30 palette text", "changed: picture\n"),
        ("goto last", "goto again", "changed: flow, to 0:0 in place of 0:6\n"),
        ("tries = 0", "tries = 1", "changed: condition\n"),
        ("+= 1", "+= 2", "changed: value\n"),
        ("outro", "ending", "function outro (renamed ending)"),
    ] {
        let report = after_edit(from, to);
        assert!(
            report.contains(words) && report.matches("changed: ").count() <= 1,
            "no {words:?} in {report}"
        );
    }
    let report = differences(&built(OLD, "zwei", WHITE));
    for words in ["text of the german briefing", "| eins", "| zwei", "picture's pixels"] {
        assert!(report.contains(words), "no {words:?} in {report}");
    }
}

#[test]
fn the_page_shows_both_pictures_and_keeps_text_as_text() {
    let (old, new) = (built(OLD, "", RED), built(&OLD.replace("BYE", "<script>\\x1b"), "", WHITE));
    let path = new.0.path().join("diff.html");
    let run = retrace(&[&"diff", &old.game(), &"main", &new.game(), &"main", &"--html", &path]);
    let page = fs::read_to_string(path).unwrap();
    assert!(
        page.contains("&lt;script&gt;")
            && !page.contains("<script>")
            && !run.stdout.contains('\x1b')
    );
    assert_eq!(page.matches("data:image/png").count(), 2);
}
