//! PO files, out and back, and languages that sources add.

use std::fs;
use std::path::Path;
use std::process::Command;

use retrace::machine::{Locale, Settings};
use retrace::timeline::InputScript;
use retrace::{Game, script};

use super::Sources;
use super::graphs::trace;
use crate::support::{Run, data, installed, retrace};

const SCENES: &str = "text wait 9\ncaption y 10 style 6 \"Hello\" \n\"there\"\n\
                      text wait 9\ncaption y 180 style 6 \"^brief.txt\"";

fn base() -> Sources {
    let base =
        Sources::of(SCENES).with("english/brief.txt", "Go").with("french/brief.txt", "Allez");
    base.build().succeeds();
    base
}

fn extract(game: &Path, file: &Path) -> String {
    retrace(&[&"extract", &game, &"--po", &"-o", &file]).succeeds();
    fs::read_to_string(file).unwrap()
}

fn transcript(game: &Path, language: &str) -> String {
    retrace(&[&"dump", &game, &"main", &"--transcript", &"--language", &language]).succeeds()
}

fn entry(context: &str, text: &str, translation: &str) -> String {
    let context = if context.is_empty() { String::new() } else { format!("msgctxt {context:?}\n") };
    format!("{context}msgid {text:?}\nmsgstr \"{translation}\"\n\n")
}

#[test]
fn gettext_accepts_what_is_written_and_what_it_rewrites_changes_nothing() {
    if !installed("msgfmt") {
        return;
    }
    for game in [data("game"), "demo".into()] {
        let sources = Sources::new();
        let (french, template) =
            (sources.folder().join("french.po"), sources.folder().join("all.pot"));
        for file in [&french, &template] {
            assert!(extract(&game, file).matches("\n#: ").count() >= 10);
            let check =
                Run::of(Command::new("msgfmt").args(["--check", "-o", "/dev/null"]).arg(file));
            // A template has no language yet.
            let is_due = |line: &str| file == &template && line.contains("field 'Language'");
            assert!(check.stderr.lines().all(is_due), "{}", check.stderr);
            check.succeeds();
        }
        let rewritten =
            Run::of(Command::new("msgcat").args(["--width=30", "--indent"]).arg(&french));
        let sources = sources.with("french.po", rewritten.succeeds());
        let base = Game::open(&game, None).unwrap();
        let [with, without] =
            [&sources, &Sources::new()].map(|it| script::build(&it.folder(), Some(&base)).unwrap());
        assert!(with.files == without.files);
        assert_eq!(with.warnings, without.warnings);
    }
}

#[test]
fn a_po_file_adds_a_language_with_its_captions_and_briefings() {
    let (base, sources) = (base(), Sources::new());
    let file = sources.folder().join("dutch.po");
    let written = extract(&base.game(), &file);
    assert!(written.contains("#: main:0:1\nmsgctxt \"brief.txt\"\nmsgid \"Go\"\nmsgstr \"\"\n"));
    let translated = written
        .replace("there\"\nmsgstr \"\"", "there\"\nmsgstr \"Hallo\\ndaar\"")
        .replace("Go\"\nmsgstr \"\"", "Go\"\nmsgstr \"Vooruit\"");
    let sources = sources.with("dutch.po", translated);
    retrace(&[&"extract", &base.game(), &"--po", &"-o", &file]).fails_with(&["there already"]);
    let build = sources.build_over(&base.game());
    assert!(!build.stderr.contains("warning"), "{}", build.stderr);

    let (dutch, french) =
        (transcript(&sources.game(), "Dutch"), transcript(&sources.game(), "french"));
    assert!(dutch.contains("daar") && dutch.contains("Vooruit"), "{dutch}");
    assert_eq!(french, transcript(&base.game(), "french"));
    let [old, new] = [base.game(), sources.game()].map(|path| Game::open(&path, None).unwrap());
    let [before, after] = [&old, &new].map(|it| trace(it, "main", InputScript::default(), 400));
    assert!(before == after);
    assert_eq!(Locale::all_of(&new)[5].name(), "dutch");
    assert!(
        retrace(&[&"list", &sources.game(), &"--language=dutch"])
            .succeeds()
            .contains("spanish, dutch")
    );
    retrace(&[&"trace", &base.game(), &"main", &"--language=dutch"])
        .fails_with(&["english, french"]);

    // A recording names its language, and the built game gives the same PO file back.
    let mut settings = Settings::new("main");
    InputScript::parse("run", "language dutch").unwrap().configure(&mut settings);
    assert_eq!(settings.locale().name(), "dutch");
    let again = extract(&sources.game(), &sources.0.path().join("dutch.po"));
    assert!(
        again.contains("main:0:0\nmsgid \"\"\n\"Hello\\n\"\n\"there\"\nmsgstr \"\"\n\"Hallo\\n\"")
    );
}

#[test]
fn a_translation_that_does_not_fit_or_has_no_place_is_shown_in_its_file() {
    let base = base();
    let build = |text: String| Sources::new().with("dutch.po", text).build_over(&base.game());
    for (text, words) in [
        (
            entry("brief.txt", "Go", &"W".repeat(70)),
            "dutch.po:3:1: line 1 of this translation runs off the screen at the right",
        ),
        (entry("brief.txt", "Go", "a\\nb\\nc\\nd"), "off the screen at the bottom"),
        (
            entry("", "Hello\nthere", "Hallo\\n░"),
            "dutch.po:2:1: line 2 of this translation is wrong in style 6",
        ),
        (entry("", "Hello\nthere", "Cześć"), "lacks \"ćś\", shown as \"cs\""),
        (entry("", "Goodbye", "Dag"), "no caption has this text"),
        (entry("brief.txt", "Went", "Ging"), "the English of this briefing has changed"),
        (format!("#, fuzzy\n{}", entry("brief.txt", "Go", "Ga")), "1 translation marked as fuzzy"),
    ] {
        let run = build(text);
        assert!(
            run.status == Some(0) && run.stderr.contains(words),
            "no {words:?} in {}",
            run.stderr
        );
    }
    build(entry("brief.txt", "Go", "5 €")).fails_with(&["dutch.po:3:1", "lacks `€`"]);
    build(entry("brief.txt", "Go", "a^b")).fails_with(&["dutch.po:3:1", "`^`"]);
    build("msgid \"Go".into()).fails_with(&["dutch.po:1:1: the closing quote"]);
}

#[test]
fn a_folder_of_briefings_adds_a_language_and_one_of_notes_does_not() {
    let base = base();
    let text = format!("Ga\n{}", "W".repeat(70));
    let sources = Sources::new().with("Dutch/brief.txt", text).with("notes/todo.txt", "");
    let said = sources.build_over(&base.game()).stderr;
    assert!(said.contains("brief.txt:2:1: this line runs off"), "{said}");
    assert!(said.contains("todo.txt: this file is not used"), "{said}");
    assert_eq!(Locale::all_of(&Game::open(&sources.game(), None).unwrap()).len(), 6);
    assert!(transcript(&sources.game(), "dutch").contains("Ga"));
}
