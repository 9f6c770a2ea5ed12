//! `retrace dump`, `build` and `diff`, and the manual's walk-through.

mod diff;
pub mod graphs;
mod mistakes;
mod pictures;
mod project;
mod translation;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use graphs::{playable_graph, trace};
use proptest::prelude::*;
use retrace::formats::{Graph, HEIGHT, PIXELS, WIDTH, png};
use retrace::machine::Settings;
use retrace::timeline::InputScript;
use retrace::{Game, script};
use tempfile::TempDir;

use crate::support::{Run, command, data, manifest, retrace};

/// A source folder, beside the folder that it is built into.
struct Sources(TempDir);

impl Sources {
    fn new() -> Self {
        let sources = Self(tempfile::tempdir().unwrap());
        fs::create_dir(sources.folder()).unwrap();
        sources
    }

    /// With `main.script`, whose one function is `body`.
    fn of(body: &str) -> Self {
        Self::new().with("main.script", format!("function main\n{body}\n"))
    }

    fn with(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.folder().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    fn folder(&self) -> PathBuf {
        self.0.path().join("sources")
    }

    fn game(&self) -> PathBuf {
        self.0.path().join("game")
    }

    fn build(&self) -> Run {
        retrace(&[&"build", &self.folder(), &"-o", &self.game()])
    }

    fn build_over(&self, base: &Path) -> Run {
        retrace(&[&"build", &self.folder(), &"-o", &self.game(), &"--base", &base])
    }

    /// Builds it in memory, and expects no warning.
    fn open(&self) -> Game {
        let built = script::build(&self.folder(), None).unwrap();
        assert_eq!(built.warnings, [""; 0]);
        Game::from_files("built", built.files).unwrap()
    }
}

/// A PNG whose left half has the index 0, and whose right half has the index 1.
fn halves(colours: [[u8; 3]; 2], transparent: Option<u8>) -> Vec<u8> {
    let pixels: Vec<_> = (0..PIXELS).map(|at| u8::from(at % WIDTH >= WIDTH / 2)).collect();
    png::write(WIDTH, HEIGHT, &pixels, &colours, transparent).unwrap()
}

const BLACK: [u8; 3] = [0; 3];
const RED: [u8; 3] = [255, 0, 0];
const WHITE: [u8; 3] = [255; 3];

fn dump(program: &str, options: &[&str]) -> String {
    Run::of(command().arg("dump").arg(data("game")).arg(program).args(options)).succeeds()
}

#[test]
fn every_graph_of_the_test_game_survives_dump_and_build() {
    let original = Game::open(&data("game"), None).unwrap();
    let manifest = manifest(&data("game/cases"));
    let cases = manifest.get("cases").unwrap_or(&manifest).as_array().unwrap();
    let targets = cases.iter().map(|case| case["args"][0].as_str().unwrap());
    let mut programs: BTreeSet<_> =
        targets.map(|target| Settings::new(target).program.to_lowercase()).collect();
    let mut sources = Sources::new();
    let mut waiting = Vec::from_iter(programs.clone());
    while let Some(program) = waiting.pop() {
        let text = script::print(&original.graph(&program).unwrap());
        let run = text.lines().filter_map(|line| line.trim().strip_prefix("run "));
        let run = run.map(|name| name.trim_matches('"').to_lowercase());
        waiting.extend(run.filter(|name| programs.insert(name.clone())));
        sources = sources.with(&format!("{program}.txt"), &text);
    }
    assert!(programs.len() > 180);
    sources.build_over(&data("game")).succeeds();

    let rebuilt = Game::open(&sources.game(), None).unwrap();
    assert_ne!(
        original.read("tfx.par").unwrap(),
        rebuilt.read("tfx.par").unwrap(),
        "the junk is gone"
    );
    for program in &programs {
        let [before, after] = [&original, &rebuilt].map(|game| game.graph(program).unwrap());
        assert_eq!(script::print(&before), script::print(&after), "{program}");
        let [before, after] =
            [&original, &rebuilt].map(|game| trace(game, program, InputScript::default(), 600));
        assert!(before == after, "{program} plays differently");
    }
}

proptest! {
    #![proptest_config(graphs::seeded(256))]

    #[test]
    fn any_graph_survives_printing_and_parsing(graph in graphs::any_graph()) {
        let file = graph.to_bytes().unwrap();
        let text = script::print(&Graph::parse(&file).unwrap());
        let again = script::parse(&text).unwrap();
        prop_assert_eq!(again.to_bytes().unwrap(), file);
        prop_assert_eq!(script::print(&again), text);
    }
}

#[test]
fn a_rebuilt_graph_gives_the_same_trace() {
    let files = graphs::resources();
    let base = Game::from_files("base", files.clone()).unwrap();
    proptest!(graphs::seeded(32), |(graph in playable_graph())| {
        let mut files = files.clone();
        files.insert("main.par".into(), graph.to_bytes().unwrap());
        let sources = Sources::new().with("main.script", script::print(&graph));
        let rebuilt = script::build(&sources.folder(), Some(&base)).unwrap().files;
        let [before, after] = [files, rebuilt].map(|files| {
            trace(&Game::from_files("game", files).unwrap(), "main", InputScript::default(), 400)
        });
        prop_assert_eq!(before, after);
    });
}

#[test]
fn the_walk_through_makes_three_scenes() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = fs::read_to_string(root.join("docs/script.md")).unwrap().replace('\r', "");
    let blocks: Vec<_> = manual.split("```").skip(1).step_by(2).collect();
    let [_copy, text, commands] = blocks[..] else { panic!("the walk-through has changed") };
    let mut sources = Sources::new().with("hello.script", text.strip_prefix("text").unwrap());
    for name in (1..=9).map(|frame| format!("jet/{frame}.png")).chain(["dawn.png".into()]) {
        sources =
            sources.with(&name, fs::read(root.join("docs/walk-through").join(&name)).unwrap());
    }
    fs::rename(sources.folder(), sources.0.path().join("hello")).unwrap();
    let run = |line: &str| Run::of(command().current_dir(&sources.0).args(line.split(' ').skip(1)));

    let runs: Vec<_> = commands.lines().skip(1).map(run).collect();
    assert!(runs.iter().all(|run| run.status == Some(0) && !run.stderr.contains("warning")));
    assert!(runs[1].stdout.contains("GOOD HUNTING."));
    let built = run("retrace trace hello-game hello").succeeds();
    let nodes: BTreeSet<_> =
        built.lines().skip(1).map(|row| row.split(',').nth(1).unwrap()).collect();
    assert_eq!(Vec::from_iter(nodes), ["-", "hello:0:0", "hello:0:1", "hello:0:2"]);
    assert_eq!(
        run("retrace trace hello hello").succeeds(),
        built,
        "the source folder plays as it is"
    );
}

#[test]
fn each_kind_of_source_becomes_its_resource() {
    let tune = fs::read(data("music/melody.adl")).unwrap();
    let sources = Sources::of("variable choice\nmenu pick\nrun after")
        .with("After.TXT", "\u{feff}RETRACE SCRIPT 1\r\nFUNCTION A\r\n\tSTILL SKY\r\n")
        .with("art/Sky.PNG", halves([WHITE, RED], None))
        .with("German/Brief.txt", "\u{feff}Grüße\nzwei\r\ndrei\r")
        .with("pick.opt", "backdrop sky.lbm\nclickbox 0,0,9,9,a\ndisplay\na:\nchoice = 1\nreturn\n")
        .with("intro.adl", &tune)
        .with("README.md", "");
    let game = sources.open();
    let sky = game.screen("iff\\raw\\sky.lbm").unwrap();
    assert_eq!((sky.pixels[0], sky.pixels[WIDTH - 1]), (0, 1));
    assert_eq!(sky.palette.rgb8()[..2], [WHITE, RED]);
    assert_eq!(
        game.read("german\\brief.txt").unwrap().unwrap(),
        b"Gr\x81\xe1e\r\nzwei\r\ndrei\r\n"
    );
    assert_eq!(game.read("tunes\\intro.adl").unwrap().unwrap(), tune);
    assert_eq!(game.read("tfx.bat").unwrap().unwrap(), b"start main\r\n");
    assert!(trace(&game, "main", InputScript::default(), 50).contains("main:0:0,content"));
    let [first, second] = [(); 2].map(|()| script::build(&sources.folder(), None).unwrap().files);
    assert!(first == second);
}

#[test]
fn a_menu_block_that_no_box_names_is_no_mistake_to_build_or_to_play() {
    let menu = "clickbox 0,0,9,9,a\ndisplay\na:\nn = 1\nreturn\nspare:\nunknown = 1\n";
    let game = Sources::of("variable n\nmenu pick").with("pick.opt", menu).open();
    assert!(trace(&game, "main", InputScript::default(), 50).contains("main:0:0,content"));
}

#[test]
fn frames_go_by_number_share_a_palette_and_may_be_transparent() {
    let game = Sources::of("anim jet")
        .with("jet/1.png", halves([RED, BLACK], None))
        .with("jet/2.png", halves([BLACK, WHITE], Some(0)))
        .with("jet/10.png", halves([BLACK, RED], None))
        .open();
    let animation = game.animation("anim\\jet.256").unwrap();
    let (colours, mut pixels) = (animation.palette().rgb8(), [0; PIXELS]);
    let shown = (0..animation.declared()).map(|frame| {
        animation.apply(frame, &mut pixels);
        [0, WIDTH - 1].map(|at| colours[usize::from(pixels[at])])
    });
    assert_eq!(Vec::from_iter(shown), [[RED, BLACK], [RED, WHITE], [BLACK, RED]]);
}

#[test]
fn no_game_but_a_built_one_is_written_to() {
    let original = Sources::of("quit");
    original.build().succeeds();
    original.build().succeeds();
    let archive = fs::read(original.game().join("DID.DAT")).unwrap();
    let changes = Sources::of("return");
    let build = |more: &[&Path]| Run::of(command().arg("build").arg(changes.folder()).args(more));
    let (game, inside) = (original.game(), original.game().join("copy"));
    build(&["-o".as_ref(), &inside, "--base".as_ref(), &game])
        .fails_with(&["inside the game's folder"]);
    build(&["-o".as_ref(), &changes.folder()]).fails_with(&["the source folder"]);
    fs::remove_file(game.join("RETRACE.TXT")).unwrap();
    build(&["-o".as_ref(), &game]).fails_with(&["did not make", "--base"]);
    assert_eq!(fs::read(game.join("DID.DAT")).unwrap(), archive);
}

#[test]
fn a_rebuild_drops_what_lost_its_source_and_spares_what_was_edited() {
    let sources = Sources::of("quit").with("tfx.cfg", "LANG=3");
    sources.build().succeeds();
    fs::remove_file(sources.folder().join("tfx.cfg")).unwrap();
    sources.build().succeeds();
    assert!(!sources.game().join("TFX.CFG").exists());
    fs::write(sources.game().join("TFX.BAT"), "start mine").unwrap();
    sources.build().fails_with(&["TFX.BAT", "has changed"]);
}

#[test]
fn a_dump_beside_a_game_does_not_hide_it() {
    let game = Sources::of("quit");
    game.build().succeeds();
    fs::remove_dir_all(game.folder()).unwrap();
    fs::remove_file(game.game().join("RETRACE.TXT")).unwrap();
    fs::write(game.0.path().join("notes.txt"), "retrace script 1").unwrap();
    assert!(retrace(&[&"dump", &game.0.path(), &"main"]).succeeds().contains("quit"));
}

#[test]
fn a_copy_keeps_the_bases_files_and_first_program() {
    let base = Sources::of("quit").with("TFX.BAT", "start DID=D: main").with("tfx.cfg", "LANG=3");
    base.build().succeeds();
    let changes = Sources::new().with("extra.script", "function a\nrun main");
    changes.build_over(&base.game()).succeeds();
    let read = |name| fs::read_to_string(changes.game().join(name)).unwrap();
    assert_eq!([read("TFX.BAT"), read("TFX.CFG")], ["start main\r\n", "LANG=3"]);
    assert!(retrace(&[&"trace", &changes.game(), &"extra"]).succeeds().ends_with("quit\n"));
}

#[test]
fn offsets_and_raw_bytes_are_comments() {
    let (plain, noted) = (dump("cdfwsint", &[]), dump("cdfwsint", &["--offsets", "--raw"]));
    assert!(noted.contains("# 0:1 at 0x88") && noted.contains("# 000088  02 54 41 54"));
    assert_eq!(script::print(&script::parse(&noted).unwrap()), plain);
}

#[test]
fn json_and_transcript_tell_the_same_scenes() {
    let json: serde_json::Value = serde_json::from_str(&dump("cdfwsint", &["--json"])).unwrap();
    let scene = &json["functions"][0]["statements"][4];
    assert_eq!(
        (&scene["kind"], &scene["caption"]["text"]),
        (&"text".into(), &"^brief570.txt".into())
    );
    let german = dump("cdfwsint", &["--transcript", "--language", "german"]);
    assert!(german.contains("[0:4] Text\n    Schöne Grüße %callsign"), "{german}");
    assert!(dump("cdfwsint", &["--dot"]).starts_with("digraph"));
}

#[test]
fn the_man_page_and_completions_cover_the_commands() {
    let page = retrace(&[&"shell", &"man"]).succeeds();
    assert!(page.contains(".SS build") && page.contains("allow\\-missing"));
    assert!(retrace(&[&"shell", &"completions", &"bash"]).succeeds().contains("--allow-missing"));
}
