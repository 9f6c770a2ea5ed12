//! The rules of `docs/architecture.md`, held against the sources. Code that only tests compile is exempt.

mod outline;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::Path;

use outline::Outline;

/// Each may use only those before it.
const LAYERS: [&str; 7] = ["formats", "game", "engine", "tools", "ui", "host", "cli"];
/// Every layer may use it, and it uses none.
const LEAF: &str = "error.rs";
const OPENS_PATHS: &str = "game/source/file_system.rs";
const STARTS_THREADS: &str = "tools/parallel.rs";

/// Paths, or `.methods`, and the only folders and files that may use them.
const BANS: [(&str, &[&str]); 9] = [
    (
        "std::fs tempfile walkdir same_file etcetera \
         .exists .try_exists .is_file .is_dir .read_dir .canonicalize",
        &[OPENS_PATHS, "tools/", "ui/", "host/", "cli/"],
    ),
    ("std::thread::spawn std::thread::scope std::thread::Builder rayon", &[STARTS_THREADS]),
    // The file that opens paths sleeps before it tries a failed read again.
    ("std::thread", &[OPENS_PATHS, "tools/", "host/", "cli/"]),
    ("crate::tools::parallel", &["tools/", "ui/task.rs", "host/", "cli/"]),
    ("std::time::Instant std::time::SystemTime .elapsed", &["tools/", "ui/", "host/", "cli/"]),
    ("egui", &["ui/", "host/"]),
    ("clap clap_complete clap_mangen indicatif", &["ui/", "host/", "cli/"]),
    ("winit pixels wgpu egui_wgpu egui_winit rfd arboard keepawake rustbus spin_sleep", &["host/"]),
    (
        "gilrs midir alsa cpal rodio::cpal rodio::stream rodio::DeviceSinkBuilder \
         rodio::MixerDeviceSink",
        &["host/"],
    ),
];

type Violations = BTreeSet<String>;

fn against_the_direction(outline: &Outline) -> Violations {
    let rank = |file: &str| match file {
        LEAF => Some(0),
        _ => LAYERS.iter().position(|it| file.starts_with(&format!("{it}/"))).map(|it| it + 1),
    };
    let mut found = Violations::new();
    for (at, module) in outline.0.iter().filter(|(_, module)| module.file != "lib.rs") {
        let Some(own) = rank(&module.file) else {
            found.insert(format!("{} is in no layer", module.file));
            continue;
        };
        // Each start of a path counts, so that a re-export by a later layer is no way round.
        for path in module.paths.iter().flat_map(|it| (1..=it.len()).map(|end| &it[..end])) {
            let home = outline.home(&outline.resolve(at, path));
            if let Some((used, _)) = home.filter(|(_, it)| rank(&it.file) > Some(own)) {
                found.insert(format!("{} uses {}", module.file, used[1]));
            }
        }
    }
    found
}

fn against_the_bans(outline: &Outline) -> Violations {
    let mut found = Violations::new();
    for (at, module) in &outline.0 {
        let paths = module.paths.iter().map(|path| outline.resolve(at, path).join("::") + "::");
        // A zip's entries have methods of the same names, so `is_file` and `is_dir` count only beside `std::path`.
        let has_paths =
            module.paths.iter().any(|it| it.starts_with(&["std".into(), "path".into()]));
        let methods = module.methods.iter().filter(|it| has_paths || !it.starts_with("is_"));
        let used: Vec<_> = paths.chain(methods.map(|it| format!(".{it}::"))).collect();
        let bans = BANS.iter().filter(|ban| !ban.1.iter().any(|it| module.file.starts_with(it)));
        for banned in bans.flat_map(|ban| ban.0.split_whitespace()) {
            let start = format!("{banned}::");
            if used.iter().any(|it| it.starts_with(&start)) {
                found.insert(format!("{} uses {banned}", module.file));
            }
        }
    }
    found
}

/// The shortest ring through each file that is in one. A module and its descendants may use each other.
fn rings(outline: &Outline) -> Violations {
    let mut uses = BTreeMap::<&str, BTreeSet<&str>>::new();
    for (at, module) in &outline.0 {
        let homes = module.paths.iter().filter_map(|it| outline.home(&outline.resolve(at, it)));
        let others = homes.filter(|(home, it)| {
            !home.starts_with(at) && !at.starts_with(home) && it.file != module.file
        });
        uses.entry(&module.file).or_default().extend(others.map(|(_, it)| it.file.as_str()));
    }
    let ring_through = |start| {
        let (mut trails, mut seen) = (VecDeque::from([vec![start]]), BTreeSet::new());
        while let Some(mut trail) = trails.pop_front() {
            let next = &uses[trail[trail.len() - 1]];
            if next.contains(start) {
                let first = (0..trail.len()).min_by_key(|&at| trail[at])?;
                trail.rotate_left(first);
                return Some(format!("{} -> {}", trail.join(" -> "), trail[0]));
            }
            let unseen = next.iter().filter(|&&file| seen.insert(file));
            trails.extend(unseen.map(|&file| [&trail[..], &[file]].concat()));
        }
        None
    };
    uses.keys().copied().filter_map(ring_through).collect()
}

fn repeated_names(outline: &Outline) -> Violations {
    let mut files = BTreeMap::<&str, Vec<&str>>::new();
    for module in outline.0.values() {
        module.types.iter().for_each(|name| files.entry(name).or_default().push(&module.file));
    }
    let repeated = files.into_iter().filter(|(_, files)| files.len() > 1);
    repeated.map(|(name, files)| format!("{name} is in {}", files.join(", "))).collect()
}

#[track_caller]
fn assert_kept(rule: fn(&Outline) -> Violations) {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let outline = Outline::of(&|file| std::fs::read_to_string(src.join(file)).ok());
    for file in [LEAF, OPENS_PATHS, STARTS_THREADS] {
        assert!(outline.0.values().any(|module| module.file == file), "{file} was not read");
    }
    let found = Vec::from_iter(rule(&outline));
    assert!(found.is_empty(), "\n{}", found.join("\n"));
}

#[test]
fn each_layer_uses_only_those_before_it() {
    assert_kept(against_the_direction);
}

#[test]
fn files_threads_clocks_and_devices_stay_where_they_belong() {
    assert_kept(against_the_bans);
}

#[test]
fn no_files_import_each_other_in_a_ring() {
    assert_kept(rings);
}

#[test]
fn each_type_name_is_defined_once() {
    assert_kept(repeated_names);
}

/// What a rule finds in a crate that has every layer, and is empty but for `files`.
fn found(rule: fn(&Outline) -> Violations, files: &[(&str, &str)]) -> Vec<String> {
    let mut all = BTreeMap::from(LAYERS.map(|layer| (format!("{layer}/mod.rs"), String::new())));
    all.insert(LEAF.into(), String::new());
    all.insert("lib.rs".into(), format!("mod error; mod {};", LAYERS.join("; mod ")));
    files.iter().for_each(|&(file, text)| *all.entry(file.into()).or_default() += text);
    rule(&Outline::of(&|file| all.get(file).cloned())).into_iter().collect()
}

#[test]
fn a_use_of_a_later_layer_is_found_however_it_is_written() {
    let front = ("lib.rs", "pub use engine::Machine;");
    for text in [
        "use crate::engine::Machine;",
        "use crate::{formats::Graph, engine::{self as later}};",
        "use super::engine::*;",
        "fn f() { println!(\"{}\", crate::Machine::NAME) }",
        "#[cfg(test)] fn f<A, B>() {} #[cfg(not(test))] use crate::Machine;",
    ] {
        let found = found(against_the_direction, &[front, ("game/mod.rs", text)]);
        assert_eq!(found, ["game/mod.rs uses engine"], "{text}");
    }
    let strays = [("lib.rs", "mod misc;"), ("misc.rs", ""), (LEAF, "use crate::formats::Graph;")];
    assert_eq!(
        found(against_the_direction, &strays),
        ["error.rs uses formats", "misc.rs is in no layer"]
    );
}

#[test]
fn tests_comments_and_strings_break_no_rule() {
    let text = "use crate::{error::Error, formats::Graph}; // crate::cli::main
        const TEXT: &str = \"std::fs::read\"; struct Error;
        #[cfg(test)] mod tests; #[cfg(test)] mod more { use crate::cli::main; use std::fs; struct Error; }";
    for rule in [against_the_direction, against_the_bans, rings, repeated_names] {
        assert_eq!(found(rule, &[("game/mod.rs", text)]), [""; 0]);
    }
}

#[test]
fn each_kind_of_ban_is_found_and_only_where_it_holds() {
    for (text, banned, refused, allowed) in [
        ("use std::{fs::File, io};", "std::fs", "game", "tools"),
        ("fn f(path: &Path) -> bool { path.exists() }", ".exists", "engine", "cli"),
        (
            "use std::time; fn f() { time::Instant::now(); }",
            "std::time::Instant",
            "formats",
            "host",
        ),
        ("fn f() { std::thread::sleep(TIME) }", "std::thread", "ui", "host"),
        ("use crate::tools::parallel::map;", "crate::tools::parallel", "ui", "cli"),
        ("use egui::Ui;", "egui", "tools", "ui"),
        ("#[derive(clap::ValueEnum)] enum E {}", "clap", "engine", "cli"),
        ("use indicatif as bars;", "indicatif", "tools", "cli"),
        ("use ::winit::window::Window;", "winit", "ui", "host"),
        ("struct Pads(gilrs::Gilrs);", "gilrs", "ui", "host"),
    ] {
        let [refused, allowed] = [refused, allowed].map(|layer| format!("{layer}/mod.rs"));
        let found = found(against_the_bans, &[(&refused, text), (&allowed, text)]);
        assert_eq!(found, [format!("{refused} uses {banned}")]);
    }
    let text = "use std::thread; fn f() { thread::spawn(f); }";
    let files = [("tools/mod.rs", "mod parallel;"), (STARTS_THREADS, text), ("host/mod.rs", text)];
    assert_eq!(found(against_the_bans, &files), ["host/mod.rs uses std::thread::spawn"]);
}

#[test]
fn a_ring_is_found_through_a_re_export_but_not_through_a_parent() {
    let with = |last| {
        let parent = ("ui/mod.rs", "mod a; mod b; mod c; pub use a::A; struct Parent(a::A);");
        let (a, b) = (("ui/a.rs", "use super::b::B;"), ("ui/b.rs", "use crate::ui::c;"));
        found(rings, &[parent, a, b, ("ui/c.rs", last)])
    };
    assert_eq!(with("use super::A;"), ["ui/a.rs -> ui/b.rs -> ui/c.rs -> ui/a.rs"]);
    assert_eq!(with("use super::Parent;"), [""; 0]);
}

#[test]
fn a_repeated_name_is_found_but_not_an_associated_type() {
    let files = [
        ("ui/mod.rs", "struct Card; type Key = u8; impl Iterator for Card { type Item = u8; }"),
        ("host/mod.rs", "fn f() { enum Card {} } trait Key { type Item; }"),
    ];
    assert_eq!(
        found(repeated_names, &files),
        ["Card is in host/mod.rs, ui/mod.rs", "Key is in host/mod.rs, ui/mod.rs"]
    );
}
