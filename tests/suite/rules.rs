//! The rules of playback on which no golden trace depends.

use retrace::formats::{PIXELS, Palette, Screen, WIDTH, animation};
use retrace::machine::{Language, Machine, Phase, Retrace, Settings, Timing, Value};
use retrace::timeline::{Halt, InputScript, Playback, TraceWriter};
use retrace::{Error, Game};

const BACKGROUND: u8 = 9;
const INK: u8 = 5;

/// A font with one glyph in style 9, `A`: two columns four apart, taller than its line and wider than
/// its advance of 3. `B` has a null pointer. Every row of every character of style 2 is solid.
fn executable() -> Vec<u8> {
    const DATA: usize = 0xedaa4;
    let mut file = vec![0; 1_032_503];
    let mut put = |at: usize, bytes: &[u8]| file[at..at + bytes.len()].copy_from_slice(bytes);
    put(DATA + 0xcc2f + 1, &[0, 1]);
    put(DATA + 0xcd37, &[2, 2]);
    put(DATA + 0xd1ac, &16u32.to_le_bytes());
    put(DATA + 16, &[&[5, 9][..], &[0b1000_1000; 9]].concat());
    put(0x70aa4 + 0x63f02, &[0xff; 6 * 64]);
    put(DATA + 0xd55c, &[20; 768]);
    file
}

/// A game of one graph, `main`, with the still `plain`, the one-frame animation `once` and some other files.
fn game(statements: &str, others: &[(&str, &str)]) -> Game {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    };
    let (palette, pixels) = (Palette::new([40; 768]), Box::new([BACKGROUND; PIXELS]));
    write("once.256", &animation::write(&palette, &[&pixels]).unwrap());
    write("plain.lbm", &Screen { palette, pixels }.to_bytes());
    write("TFX.DAT", &executable());
    write(
        "main.script",
        format!("variable n\nvariable t text\nfunction main\n{statements}").as_bytes(),
    );
    others.iter().for_each(|(name, text)| write(name, text.as_bytes()));
    Game::open(folder.path(), None).unwrap()
}

struct Played {
    machine: Machine,
    warnings: String,
    error: Option<Error>,
}

fn play_with(game: &Game, settings: &Settings, input: &str, limit: Option<u64>) -> Played {
    let script = InputScript::parse("input", input).unwrap();
    let mut playback = Playback::new(game, settings, script).unwrap().with_limit(limit);
    let error =
        std::iter::repeat_with(|| playback.step()).find(|it| *it != Ok(true)).unwrap().err();
    Played {
        warnings: playback.take_warnings().join("\n"),
        machine: playback.machine().clone(),
        error,
    }
}

fn play(statements: &str, input: &str, limit: Option<u64>) -> Played {
    play_with(&game(statements, &[]), &Settings::new("main"), input, limit)
}

impl Played {
    fn pixel(&self, x: usize, y: usize) -> u8 {
        self.machine.frame().pixels()[y * WIDTH + x]
    }

    /// The number of six-pixel cells that style 2 has drawn at the top left.
    fn cells(&self) -> usize {
        (0..WIDTH).take_while(|&x| self.pixel(x, 0) == INK).count() / 6
    }

    #[track_caller]
    fn failed_with(&self, words: &[&str]) {
        let message = self.error.as_ref().expect("an error").to_string();
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}

#[test]
fn shadows_are_drawn_line_by_line_and_a_missing_glyph_advances() {
    let played = play("still plain\ncaption style 9 colour 5 shadow \"AA\"\n\"BA\"", "", None);
    assert_eq!(played.pixel(4, 1), INK, "a letter's shadow lies under the letter before it");
    assert_eq!(played.pixel(4, 8), 0, "a line's shadow lies over the line before it");
    assert_eq!([0, 3].map(|x| played.pixel(x, 15)), [BACKGROUND, INK]);
    assert!(played.warnings.contains("style 9 has no glyph for \"B\""));
}

#[test]
fn style_2_draws_six_columns_and_text_after_an_at_sign_still_takes_its_time() {
    let played =
        play("still plain wait 1\ncaption style 2 colour 5 reveal \"X@XXXXXXXX\"", "", None);
    assert_eq!([5, 6].map(|x| played.pixel(x, 0)), [INK, BACKGROUND]);
    assert_eq!(played.machine.retrace(), Retrace(20));
}

#[test]
fn a_reveal_step_takes_fifty_ticks_at_most() {
    let game =
        game(&format!("still plain\ncaption style 2 colour 5 reveal \"{}\"", "X".repeat(40)), &[]);
    let mut settings = Settings::new("main");
    settings.refresh = "1".parse().unwrap();
    // One step at 1 Hz lasts 54 ticks, which would show 27. The wait of 0 then ends the scene.
    assert_eq!(play_with(&game, &settings, "", None).cells(), 25);
}

#[test]
fn escape_and_shift_q_outrank_a_held_button() {
    let scenes = "still plain wait 99\nstill plain wait 99\nreset-skip\nset n = 1";
    let after = |key| play(scenes, &format!("5 press left\n5 key {key}"), None).machine;
    let outcome = |machine: Machine| (machine.retrace().0, machine.variable("n").cloned().unwrap());
    assert_eq!(outcome(after("other")), (6, Value::Number(1)));
    assert_eq!(outcome(after("escape")), (5, Value::Number(1)));
    assert_eq!(outcome(after("shift-q")), (5, Value::Number(0)));
}

#[test]
fn the_wait_counter_does_not_wrap_at_sixteen_bits() {
    let played = play("text wait -32768\ncaption \"\"", "", Some(70_000));
    assert_eq!(played.machine.phase(), Phase::Content);
}

const MENU: (&str, &str) =
    ("pick.opt", "backdrop plain.lbm\nclickbox 0,0,9,9,a\ndisplay\na:\nn = -7\nreturn");

#[test]
fn a_menu_assigns_on_the_press() {
    let game = game("menu pick", &[MENU]);
    let played = play_with(&game, &Settings::new("main"), "0 pointer 5 5\n50 press left", Some(51));
    assert_eq!(played.machine.variable("n").unwrap().to_string(), "-7");
    assert_eq!(played.machine.phase(), Phase::Content);
}

#[test]
fn a_menus_unknown_variable_is_an_error_that_names_the_line() {
    let game = game("menu pick", &[(MENU.0, &MENU.1.replace("n =", "t ="))]);
    play_with(&game, &Settings::new("main"), "", None)
        .failed_with(&["lev\\pick.opt: line 5", "is a text"]);
}

#[test]
fn errors_name_the_graph_the_function_and_the_statement() {
    for (statements, cause) in [
        ("return", "a return with no caller"),
        ("if n op3 0 goto main", "comparison 3"),
        ("set t += 1", "\"t\" is a text"),
        ("if t = 1 goto main", "\"t\" is a text"),
        ("call main", "calls are nested deeper than 100"),
        ("run main", "graphs are nested deeper than 32"),
        ("goto main", "65,536 statements"),
        ("run absent", "absent.par: not found"),
    ] {
        play(statements, "", None).failed_with(&["main:0:0 (function main)", cause]);
    }
}

#[test]
fn a_hundred_calls_are_allowed() {
    let calls = |count| {
        play(&format!("if n = {count} goto end\nset n += 1\ncall main\nend:\nquit"), "", None)
    };
    assert_eq!(calls(100).error, None);
    calls(101).failed_with(&["deeper than 100"]);
}

#[test]
fn a_graph_that_never_ends_is_told_as_soon_as_that_is_certain() {
    for (statements, cause, by) in [
        ("text wait -1\ncaption \"\"", "waits for a key", 41),
        ("still plain wait 9\ngoto main", "comes round", 30),
        ("still plain wait 9999\nset n += 1\ngoto main", "an hour", 252_311),
    ] {
        let played = play(statements, "", None);
        played.failed_with(&["main:0:0", cause]);
        assert!(played.machine.retrace() <= Retrace(by));
    }
    assert_eq!(play("still plain wait 9\ngoto main", "500 key shift-q", None).error, None);
}

#[test]
fn a_missing_picture_spoils_only_its_scene() {
    let played = play("still gone wait 50\nanim lost wait 50\nstill plain wait 3", "", None);
    assert_eq!((played.error, played.machine.retrace()), (None, Retrace(3)));
    assert!(
        played.warnings.contains("iff\\raw\\gone.lbm")
            && played.warnings.contains("anim\\lost.256")
    );
}

#[test]
fn an_animation_of_one_frame_completes_a_traversal_at_every_step() {
    let played = play("anim once delay 50 until-end", "", None);
    assert_eq!((played.machine.retrace(), played.pixel(0, 0)), (Retrace(1), BACKGROUND));
}

#[test]
fn a_briefing_falls_back_to_english_and_then_to_its_name() {
    let shown = |file: &str| {
        let texts = [("english/a.txt", "XX"), ("german/b.txt", "XXX"), ("german/c.txt", "^c.txt")];
        let game = game(&format!("still plain\ncaption style 2 colour 5 \"^{file}\""), &texts);
        let mut settings = Settings::new("main");
        settings.language = Language::German;
        play_with(&game, &settings, "", None)
    };
    assert_eq!(["a.txt", "b.txt", "none.txt"].map(|file| shown(file).cells()), [2, 3, 8]);
    assert!(shown("a.txt").warnings.contains("german\\a.txt"));
    shown("c.txt").failed_with(&["32 times"]);
}

#[test]
fn odd_captions_warn_and_go_on() {
    let played = play(
        &format!("still plain\ncaption align 7 style 2 colour 5 \"%who\"\n\"{}\"", "X".repeat(99)),
        "",
        None,
    );
    assert_eq!((played.cells(), played.pixel(319, 6)), (3, INK));
    for warning in ["unknown alignment 7", "no variable \"who\"", "20 lines of 79"] {
        assert!(played.warnings.contains(warning), "{}", played.warnings);
    }
}

#[test]
fn without_a_standard_palette_text_has_the_built_in_one_on_black() {
    let played = play("text wait 9\ncaption \"\"", "", Some(42));
    assert_eq!(played.machine.frame().dac().levels()[..6], [0, 0, 0, 20, 20, 20]);
    assert_eq!(played.warnings, "");
}

#[test]
fn an_executable_of_another_edition_gives_the_substitute_font_and_one_notice() {
    let game =
        game(&"still plain\ncaption style 6 colour 5 \"é\"\n".repeat(2), &[("TFX.DAT", "MZ")]);
    let played = play_with(&game, &Settings::new("main"), "", None);
    assert!(played.machine.frame().pixels().contains(&INK));
    assert_eq!(played.warnings.matches("substitute font").count(), 1, "{}", played.warnings);
}

#[test]
fn a_loading_pause_holds_the_picture_while_the_clocks_run() {
    let game = game("still plain wait 5\ntext\ncaption \"\"", &[]);
    let mut settings = Settings::new("main");
    settings.timing = Timing::parse(&Timing::new([("main:0:1".into(), 10)]).to_json()).unwrap();
    let [during, after] = [15, 16].map(|rows| play_with(&game, &settings, "", Some(rows)));
    assert_eq!((during.machine.phase(), during.pixel(0, 0)), (Phase::Loading, BACKGROUND));
    assert_eq!((after.machine.phase(), after.pixel(0, 0)), (Phase::FadeIn, 0));
}

#[test]
fn a_variable_of_a_nested_graph_can_be_set_beforehand() {
    let game = game("run inner", &[("inner.script", "variable k\nfunction f\nset k += 1")]);
    let played = play_with(&game, &Settings::new("main"), "0 set K=4", None);
    assert_eq!(played.machine.variable("k"), Some(&Value::Number(5)));
}

#[test]
fn a_name_from_the_game_stays_in_its_field_of_the_trace() {
    let mut row = Vec::new();
    let machine = play(r#"launch "a,\"b\n""#, "", None).machine;
    TraceWriter::new(&mut row).unwrap().write_row(&machine).unwrap();
    assert!(row.ends_with(b",\"launch a,\"\"b\n\"\n"));
}

#[test]
fn playback_tells_why_it_will_not_go_on() {
    for (statements, limit, halt, retraces) in [
        ("still plain wait 3", None, Halt::Ended, 4),
        ("still plain wait 3\ngoto main", Some(50), Halt::Limit, 50),
        ("still plain wait 3\nlaunch 1", None, Halt::Question, 3),
        ("still plain wait 3\ngoto main", None, Halt::Loop, 4),
        ("text wait -1\ncaption \"\"", None, Halt::Key, 41),
    ] {
        let (game, script) = (game(statements, &[]), InputScript::default());
        let playback = Playback::new(&game, &Settings::new("main"), script).unwrap();
        let (mut playback, mut watched) = (playback.with_limit(limit), 0);
        assert_eq!(playback.play(|_| true, |_| watched += 1), Ok(halt));
        assert_eq!(watched, retraces, "{statements}");
    }
}
