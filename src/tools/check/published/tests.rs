//! Each kind of fact, held against a small game that bears it out and against games that do not.

use std::collections::BTreeMap;

use super::facts::{Class, Count, Flaw, MissionRun, Step, at};
use super::*;
use crate::formats::ArchiveWriter;
use crate::formats::archive::NameTables;
use crate::formats::kind::Kind;
use crate::formats::osl::Device;
use crate::tools::check::{CheckReport, check_against};

/// In scripts, `|` ends a line.
const MAIN: &str = "variable pilotname text|variable mission|variable rank|variable lives|\
    variable miss_val|variable sqd_val|variable soap_val|variable outcome|variable status|\
    variable safe|variable score|variable num_hours|variable num_miss|variable a2akills|\
    variable a2gkills|\
    function main|launch enrol|top:|menu main|if miss_val = 1 goto fws|if miss_val = 2 goto tour|\
        goto arcade|\
    function fws|set mission = 501|call mission|set score += 10000|run part|\
        set mission = 502|call mission|if score = 10274 goto more|goto main:top|\
        more:|set mission += 1|call mission|goto main:top|\
    function tour|route alpha|set mission = 801|call mission|goto main:top|\
    function arcade|launch slog|ask:|menu games|if miss_val = 2 goto out|launch vscore|goto ask|\
        out:|launch rlog|goto main:top|\
    function mission|launch %mission|return";
const PART: &str =
    "function main|anim jet|caption \"HELLO %pilotname\"|text|caption \"^brief.txt\"";
const MAIN_MENU: &str = "clickbox 0,0,9,9,a|clickbox 10,0,19,9,b|clickbox 20,0,29,9,c|display|\
    a:|miss_val = 1|return|b:|miss_val = 2|return|c:|miss_val = 3|return|eof";
const GAMES_MENU: &str = "clickbox 0,0,9,9,a|clickbox 10,0,19,9,b|display|a:|miss_val = 1|return|b:|miss_val = 2|return|eof";

/// Of `abc`.
const HASH: &str = "ba7816bf8f01cfea";

fn briefing_id() -> u32 {
    NameTables::default().id("english\\brief.txt").0
}

fn sample(path: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/data/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// A change to the game.
#[derive(Debug)]
enum Harm {
    Edit(&'static str, &'static str, &'static str),
    Remove(&'static str),
    /// Adds or replaces a resource, from the test data.
    Put(&'static str, &'static str),
}

fn game(harm: Option<&Harm>) -> Game {
    let texts = [
        ("tfx.par", MAIN),
        ("part.par", PART),
        ("lev\\main.opt", MAIN_MENU),
        ("lev\\games.opt", GAMES_MENU),
        ("english\\brief.txt", "abc"),
        ("french\\brief.txt", "oui"),
        ("german\\brief.txt", "ja"),
        ("italian\\brief.txt", "\tsi`\tcerto"),
        ("spanish\\brief.txt", "si"),
        ("waytxt\\alpha.way", "north"),
        ("missions\\miss501.mis", "take off"),
        ("missions\\miss502.mis", "land"),
    ];
    let mut resources = BTreeMap::from(texts.map(|(name, text)| {
        let text = match harm {
            Some(&Harm::Edit(edited, old, new)) if edited == name => text.replacen(old, new, 1),
            _ => text.into(),
        };
        let text = text.replace('|', "\n");
        let graph = |script| crate::formats::script::parse(script).unwrap().to_bytes().unwrap();
        (name, if name.ends_with(".par") { graph(&text) } else { text.clone().into_bytes() })
    }));
    resources.insert("anim\\jet.256", sample("formats/anim/surplus-2.256"));
    resources.insert("spr\\icons.spr", sample("formats/picture/example.spr"));
    resources.insert("tunes\\yugo.adl", sample("game/TUNES/YUGO.ADL"));
    match harm {
        Some(Harm::Remove(name)) => drop(resources.remove(name)),
        Some(Harm::Put(name, path)) => drop(resources.insert(name, sample(path))),
        _ => {}
    }
    let mut archive = ArchiveWriter::new(NameTables::default());
    for (name, bytes) in resources {
        archive.insert_stored(NameTables::default().id(name), bytes);
    }
    Game::from_files("test", [("DID.DAT".into(), archive.finish().unwrap())].into()).unwrap()
}

fn check(game: &Game, firm: Vec<Fact>, inferred: Vec<Fact>, is_certain: bool) -> CheckReport {
    let facts = Facts { edition: "a test", programs: vec!["part", "tfx"], firm, inferred };
    check_against(game, &Default::default(), |_| Some(PublishedEdition { facts, is_certain }))
}

/// Asserts that the game bears out each fact, and that each harm makes a fault of it.
#[track_caller]
fn assert_each_can_fail<const N: usize>(cases: [(Fact, Vec<Harm>); N]) {
    let report = check(&game(None), cases.iter().map(|it| it.0.clone()).collect(), vec![], true);
    assert!(report.passed(), "{report}");
    for (fact, harms) in cases {
        for harm in harms {
            let report = check(&game(Some(&harm)), vec![fact.clone()], vec![], true);
            let faults = report.findings.of(Severity::Fault);
            assert!(faults.iter().any(|it| it.contains("but published is")), "{harm:?}: {report}");
        }
    }
}

fn in_main(old: &'static str, new: &'static str) -> Harm {
    Harm::Edit("tfx.par", old, new)
}

fn in_part(old: &'static str, new: &'static str) -> Harm {
    Harm::Edit("part.par", old, new)
}

#[test]
fn counts_of_resources() {
    let count = |count, number, harm| (Fact::Count(count, number), vec![harm]);
    let exact_animation = || Harm::Put("anim\\jet.256", "formats/anim/example.256");
    assert_each_can_fail([
        count(Count::Entries, 15, Harm::Remove("waytxt\\alpha.way")),
        count(Count::Packed, 0, Harm::Put("more", "formats/ra/text.ra")),
        count(Count::OfKind(Kind::Sprites), 1, Harm::Remove("spr\\icons.spr")),
        count(Count::Tunes(Device::Fm), 1, Harm::Put("tunes\\yugo.adl", "game/TUNES/YUGO.RLD")),
        count(Count::AnimationBlocks, 5, exact_animation()),
        count(Count::AnimationsWithSurplus, 1, exact_animation()),
        count(Count::Sprites, 1, Harm::Put("spr\\icons.spr", "formats/picture/bank.spr")),
    ]);
}

#[test]
fn counts_in_programs() {
    let count = |count, number, harm| (Fact::Count(count, number), vec![harm]);
    let statements = |class, number, harm| count(Count::Statements(class), number, harm);
    assert_each_can_fail([
        count(Count::Programs, 2, Harm::Remove("part.par")),
        count(Count::Functions, 6, in_part("|text", "|function more|text")),
        statements(Class::All, 31, in_part("|text", "|reset-skip|text")),
        statements(Class::Scenes, 2, in_part("|text", "|anim jet|text")),
        statements(Class::Animated, 1, in_part("anim jet", "text")),
        statements(Class::Unanimated, 1, in_part("anim jet", "still jet")),
        statements(Class::Captioned, 2, in_part("|caption \"HELLO %pilotname\"", "")),
        statements(Class::CaptionedFromFile, 1, in_part("^", "")),
        statements(Class::Branches, 14, in_main("|goto arcade", "")),
        statements(Class::Assignments, 5, in_main("|set score += 10000", "")),
        statements(Class::Planners, 1, in_main("|route alpha", "")),
        statements(
            Class::Unsupported,
            0,
            in_part("|text", format!("|condition {}|text", "00".repeat(91)).leak()),
        ),
        // A program that cannot be read is not one without such statements.
        statements(Class::Unsupported, 0, Harm::Remove("part.par")),
        count(Count::MenuNames, 2, in_main("menu games", "menu \"MAIN\"")),
        count(Count::MenuBoxes, 5, Harm::Edit("lev\\main.opt", "clickbox 0,0,9,9,a|", "")),
        count(Count::MainVariables, 15, in_main("variable lives|", "")),
        count(Count::MainFunctions, 5, in_main("|return", "|return|function more|quit")),
        count(Count::RouteNames, 1, in_main("route alpha", "route alpha|route beta")),
        count(Count::MissionCalls, 4, in_main("801|call mission", "801|goto mission")),
        count(Count::MissionCallers, 2, in_main("launch vscore", "call mission")),
        (Fact::TextVariables(&["pilotname"]), vec![in_main("lives", "lives text")]),
    ]);
}

#[test]
fn flaws() {
    let briefing = |text: String| Harm::Edit("german\\brief.txt", "ja", text.leak());
    let absences = ["anim\\jet.256", "english\\brief.txt", "spanish\\brief.txt", "part.par"];
    let mut absences = Vec::from(absences.map(Harm::Remove));
    absences.push(in_part("anim jet", "still newspp"));
    let captions = vec![
        in_part("%pilotname", "%nobody"),
        in_part("caption", "caption align 3"),
        briefing("ja %niemand".into()),
        briefing("ja|".repeat(21)),
        briefing("j".repeat(80)),
    ];
    let routes = vec![Harm::Remove("waytxt\\alpha.way"), in_main("alpha", "alpha mode 2")];
    assert_each_can_fail([
        (Fact::Never(Flaw::AbsentResource), absences),
        (Fact::Never(Flaw::UnfitCaption), captions),
        (Fact::Never(Flaw::UnfitRoute), routes),
        (Fact::MissionScripts(&[501..=502]), vec![Harm::Remove("missions\\miss502.mis")]),
        (Fact::MissionsReached(&[501..=502, 801..=801]), vec![in_main("= 2 goto", "= 9 goto")]),
    ]);
    let fullest = game(Some(&briefing(format!("{}|", "j".repeat(79)).repeat(20))));
    assert!(check(&fullest, vec![Fact::Never(Flaw::UnfitCaption)], vec![], true).passed());
}

#[test]
fn landmarks_and_hashes() {
    // Two counts, 15 variables and two functions; then a launch, a menu and three branches.
    let offset = 2 * 2 + 15 * 30 + 2 * 25 + 2 * (13 + 82) + 3 * (13 + 17);
    let landmark = Landmark { function: "fws", mission: 501, place: at(1, 0), offset };
    let moved = in_main("variable lives|", "");
    let renamed = in_main(
        "fws|if miss_val = 2 goto tour|goto arcade|function fws",
        "other|if miss_val = 2 goto tour|goto arcade|function other",
    );
    let briefing = "english\\brief.txt";
    let changes = || vec![Harm::Edit(briefing, "c", "d"), Harm::Remove(briefing)];
    assert_each_can_fail([
        (
            Fact::Landmark(landmark),
            vec![moved, renamed, in_main("501", "500"), in_main("= 501", "+= 501")],
        ),
        (Fact::Launch(at(0, 0), "enrol"), vec![in_main("enrol", "spos")]),
        (Fact::Hash(briefing, HASH), changes()),
        (Fact::EntryHash(briefing_id(), HASH), changes()),
        (Fact::Identifier(briefing, briefing_id()), vec![Harm::Remove(briefing)]),
    ]);
    let launched = game(Some(&in_main("set mission = 501", "launch 501")));
    assert!(check(&launched, vec![Fact::Landmark(landmark)], vec![], true).passed());
}

#[test]
fn runs() {
    // Only the gains of two flights open the third.
    let run = Fact::Run(MissionRun { function: "fws", rank: 0, missions: 501..=503 });
    let harms = vec![
        in_main("502", "504"),
        in_main("10274", "10137"),
        in_main("|run part", "|launch enrol"),
        in_main("|run part", "|if rank = 0 goto more"),
        in_main("more:|", "more:|if lives = 3 goto more|"),
        in_main("more:|", "more:|reset-skip|if safe = 1 goto more|"),
    ];
    assert_each_can_fail([(run.clone(), harms)]);
    let quitting = game(Some(&in_part("main|", "main|quit|")));
    assert!(check(&quitting, vec![run], vec![], true).passed(), "other graphs are passed over");
}

#[test]
fn clicks() {
    use Step::*;
    let clicks = |steps| Fact::Clicks(at(0, 1), steps);
    let school =
        &[Click(5, 5), Flight(501), Set("score", 123), Flight(502), Holds("score", 10_123)];
    let tour = &[Click(15, 5), Route, Flight(801)];
    let arcade = &[
        Click(25, 5),
        Command("slog"),
        MenuIn("arcade"),
        Click(5, 5),
        Command("vscore"),
        SameMenu,
        Click(15, 5),
        Command("rlog"),
        MenuIn("main"),
    ];
    let moved_box = Harm::Edit("lev\\main.opt", "0,0,9,9", "0,0,4,9");
    assert_each_can_fail([
        (clicks(school), vec![moved_box, in_main("502", "503"), in_main("10000", "9999")]),
        (clicks(tour), vec![in_main("|route alpha", ""), in_main("route alpha", "quit")]),
        (
            clicks(arcade),
            vec![
                in_main("launch slog|", ""),
                in_main("goto ask", "menu main"),
                in_main("rlog|goto main:top", "rlog|goto ask"),
            ],
        ),
    ]);
}

#[test]
fn a_difference_is_a_note_if_the_fact_is_inferred_or_the_edition_in_doubt() {
    let wrong = || vec![Fact::Count(Count::Programs, 3)];
    for (firm, inferred, is_certain) in [(vec![], wrong(), true), (wrong(), vec![], false)] {
        let report = check(&game(None), firm, inferred, is_certain);
        let notes = report.findings.of(Severity::Note);
        assert!(report.passed() && notes.contains(&"programs: found 2, but published is 3"));
    }
}
