//! A made campaign of the real one's shape and size: 1,173 statements, and 128 missions.
//!
//! Flights are counted without bound, `rank`, `lives` and `ejtbust` are tested, and every fate leaves
//! its calls pending. `general` takes five whole campaigns to reach, and `never` cannot be reached.

use retrace::formats::archive::{Archive, ArchiveWriter};

const STATEMENTS: usize = 1173;
const VARIABLES: &str = "mission outcome status safe miss_val rank lives ejtbust redo promote score \
                         num_miss num_hours arcade training simulator sqd_val soap_val";
/// Each with its first mission, and how many it has.
type Theatre = (&'static str, usize, usize);
const FLASH_POINTS: [Theatre; 5] = [
    ("soapcol", 901, 10),
    ("soaplib", 921, 15),
    ("soapsom", 941, 7),
    ("soapyug2", 961, 15),
    ("soapsea", 981, 8),
];
const TOURS: [Theatre; 3] = [("todefa", 801, 10), ("todf17", 821, 10), ("todf22", 841, 10)];
const SIMULATOR: [Theatre; 5] = [
    ("sim_col1", 701, 6),
    ("sim_lib1", 721, 6),
    ("sim_som1", 741, 6),
    ("sim_yugo1", 761, 6),
    ("sim_sea1", 781, 4),
];
const SCENE: &str = "still night fade-in 40 fade-out 40 wait 200|";
const CORE: &str = "function main|SCENE on:|launch enrol|ask:|menu miss_val|reset-skip|\
    if miss_val = 1 call arcade|if miss_val = 2 goto train|if miss_val = 3 goto practise|\
    if rank = 0 goto ask|if miss_val = 4 goto tour|if miss_val = 5 goto flash|goto ask|\
    train:|call fws|goto ask|practise:|call simselct|goto ask|tour:|call todselct|goto ask|\
    flash:|call flashsel|goto ask|\
    function arcade|launch slog|set arcade = 1|set lives = 3|set mission = 601|on:|SCENE \
    launch %mission|if miss_val = 1 goto won|set lives -= 1|if lives = 0 goto out|goto on|\
    won:|set mission += 1|if mission = 606 goto out|goto on|out:|launch rlog|set miss_val = 0|return|\
    function mission|set redo = 0|set miss_val = 0|launch %mission|call outcomes|\
    if redo = 1 goto mission|return|\
    function outcomes|if outcome = 1 goto death1|if outcome = 2 goto busted1|\
    if outcome = 99 goto un-defeat|if outcome = 3 goto out|if miss_val = 0 goto again|\
    set score += 8000|return|out:|if safe = 0 goto mia|if status = 2 goto bust_ejc|call eject_ok|\
    again:|set redo = 1|return|\
    function eject_ok|set ejtbust += 1|if ejtbust = 3 goto bust_ejc|SCENE return|\
    function promote|if rank = 6 goto top|set rank += 1|if rank = 6 call general|\
    if rank = 9 call never|SCENE top:|return|\
    function general|SCENE return|function never|SCENE return|";

/// The `DID.DAT` of the demo with that campaign added as `tfx`.
pub fn archive(demo: &[u8]) -> Vec<u8> {
    let entries = Archive::parse(demo).unwrap();
    let mut archive = ArchiveWriter::new(entries.tables().clone());
    entries.entries().iter().for_each(|it| archive.insert_stored(it.id, demo[it.range()].to_vec()));
    for variable in ["miss_val", "sqd_val", "soap_val"] {
        let boxes = (1..=6).map(|at| format!("clickbox 0,{at}0,99,{at}9,box{at}\n"));
        let blocks = (1..=6).map(|at| format!("box{at}:\n{variable} = {at}\nreturn\n"));
        let menu: String = boxes.chain(["display\n".into()]).chain(blocks).collect();
        archive.insert(&format!("lev\\{variable}.opt"), (menu + "eof\n").as_bytes());
    }
    let graph = |spare| retrace::script::parse(&script(spare).replace('|', "\n")).unwrap();
    let graph = graph(STATEMENTS - graph(0).statements().count());
    assert_eq!(graph.statements().count(), STATEMENTS);
    archive.insert("tfx.par", &graph.to_bytes().unwrap());
    archive.finish().unwrap()
}

/// `|` ends a line. The `spare` scenes are shared out among the briefings.
fn script(mut spare: usize) -> String {
    let mut text: String = VARIABLES.split(' ').map(|name| format!("variable {name}|")).collect();
    text += &CORE.replace("SCENE ", SCENE);
    for fate in ["death1", "busted1", "un-defeat", "mia", "bust_ejc"] {
        text += &format!("function {fate}|{SCENE}reset-skip|goto main:on|");
    }
    for (name, variable, theatres) in [
        ("flashsel", "soap_val", &FLASH_POINTS[..]),
        ("todselct", "sqd_val", &TOURS),
        ("simselct", "soap_val", &SIMULATOR),
    ] {
        let calls =
            (1..).zip(theatres).map(|(at, it)| format!("if {variable} = {at} call {}|", it.0));
        text += &format!("function {name}|menu {variable}|{}return|", calls.collect::<String>());
    }
    for (name, first, count) in SIMULATOR {
        let tests = (0..count).map(|at| format!("if miss_val = {} goto fly{at}|", at + 1));
        let flights = (0..count).map(|at| format!("return|fly{at}:|launch {}|", first + at));
        text += &format!(
            "function {name}|menu miss_val|{}return|",
            tests.chain(flights).collect::<String>()
        );
    }
    let mut briefings = 95;
    for (name, first, count) in [("fws", 501, 10)].into_iter().chain(FLASH_POINTS).chain(TOURS) {
        text += &format!("function {name}|");
        for mission in first..first + count {
            let scenes = spare / briefings;
            (spare, briefings) = (spare - scenes, briefings - 1);
            text += &format!(
                "set mission = {mission}|{}call mission|launch spos|",
                SCENE.repeat(scenes)
            );
        }
        text += if name == "fws" {
            "launch strain|set rank = 1|return|"
        } else {
            "call promote|return|"
        };
    }
    text
}
