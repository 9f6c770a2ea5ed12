//! What `retrace build` says of sources that are wrong or doubtful.

use std::collections::HashMap;
use std::fs;

use retrace::formats::{Archive, HEIGHT, PIXELS, WIDTH};

use super::{BLACK, RED, Sources, halves};
use crate::support::{data, retrace};

fn warnings(sources: &Sources) -> String {
    let run = sources.build();
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    run.stderr
}

/// The first two of some names that the archive of `game` cannot tell apart as stills.
fn colliding_names(game: &std::path::Path) -> (String, String) {
    let archive = Archive::parse(&fs::read(game.join("DID.DAT")).unwrap()).unwrap();
    let id = |name: &str| archive.tables().id(&format!("iff\\raw\\{name}.lbm"));
    let mut seen = HashMap::new();
    let mut names = (0..).map(|number| format!("p{number}"));
    names.find_map(|name| Some((seen.insert(id(&name), name.clone())?, name))).unwrap()
}

#[test]
fn an_unknown_resource_is_pointed_at_and_nothing_is_written() {
    let sources =
        Sources::of("still dwan\nanim jet\nmenu pick\nrun other\ntext\ncaption \"^b.txt\"")
            .with("dawn.png", halves([BLACK, RED], None));
    sources.build().fails_with(&[
        "main.script:2:7: unknown still `dwan`\n  2 | still dwan\n    |       ^^^^\nhint: did you mean `dawn`?",
        "unknown animation `jet`",
        "unknown menu `pick`",
        "unknown graph `other`",
        "main.script:7:9: unknown briefing `b.txt`",
    ]);
    assert!(!sources.game().exists());
    retrace(&[&"build", &sources.folder(), &"-o", &sources.game(), &"--allow-missing"]).succeeds();

    let excused = Sources::of("still dwan wait 5").build_over(&sources.game());
    assert!(
        excused.status == Some(0) && excused.stderr.contains("warning"),
        "the base lacked it too"
    );
    Sources::of("still dusk").build_over(&data("game")).fails_with(&["unknown still `dusk`"]);
}

#[test]
fn a_bad_file_is_named_with_its_fault() {
    let mut gradient = Vec::new();
    let mut encoder = png::Encoder::new(&mut gradient, WIDTH as u32, HEIGHT as u32);
    encoder.set_color(png::ColorType::Rgb);
    let samples: Vec<_> = (0..PIXELS).flat_map(|at| [at as u8, (at / WIDTH) as u8, 0]).collect();
    encoder.write_header().unwrap().write_image_data(&samples).unwrap();
    let small = retrace::formats::png::write(2, 1, &[0, 0], &[], None).unwrap();
    let menu = "backdrop none.lbm\ndisplay\n";
    for (name, content, words) in [
        ("small.png", &small[..], "its size is 2x1, and a picture must be 320x200"),
        ("cut.png", &gradient[..60], "not a sound PNG"),
        ("overlong1.png", &halves([BLACK, RED], None), "too long"),
        ("english/b.txt", "one\n5 €".as_bytes(), "b.txt:2:3: code page 437"),
        ("other.script", b"\n\x81", "other.script:2: this is not UTF-8"),
        ("m.opt", menu.as_bytes(), "m.opt:1:1: unknown still `none`"),
        (
            "m.opt",
            b"clickbox 0,0,9,9,a\ndisplay\na:\n  x = 1\nreturn",
            "m.opt:4:3: unknown variable `x`",
        ),
        ("intro.adl", b"not a tune", "intro.adl"),
        ("more/main.script", b"function b", "would both be `main.par`"),
    ] {
        Sources::of("quit").with(name, content).build().fails_with(&[words]);
    }
    Sources::new().build().fails_with(&["no script"]);
}

#[test]
fn names_with_one_hash_are_refused() {
    let base = Sources::of("quit");
    base.build().succeeds();
    let (first, second) = colliding_names(&base.game());
    let with_still =
        |sources: Sources, name| sources.with(&format!("{name}.png"), halves([BLACK, RED], None));
    with_still(with_still(Sources::of("quit"), &first), &second).build().fails_with(&[
        "hash collision",
        &first,
        &second,
    ]);

    let base = with_still(Sources::of(&format!("still {first}")), &first);
    base.build().succeeds();
    with_still(Sources::new(), &second).build_over(&base.game()).fails_with(&[
        "hash collision",
        &first,
        &second,
    ]);
    with_still(Sources::new(), &first).build_over(&base.game()).succeeds();
}

#[test]
fn a_caption_that_does_not_fit_gets_a_warning() {
    let caption = |settings: &str, lines: &str| {
        Sources::of(&format!("text\ncaption style 2 {settings}\n{lines}"))
    };
    let quoted = |length| format!("\"{}\"\n", "A".repeat(length));
    assert!(!warnings(&caption("", &quoted(53).repeat(20))).contains("warning"));
    for (settings, lines, words) in [
        ("", quoted(1).repeat(21), "main.script:24:1: this line is past the original's 20 lines"),
        ("", quoted(80), "80 characters, more than the original's 79"),
        ("", quoted(55), "off the screen at the right"),
        ("y 198", quoted(1), "off the screen at the bottom"),
        ("", "\"HELLO %PILOT\"".into(), "unknown variable `pilot`"),
    ] {
        let said = warnings(&caption(settings, &lines));
        assert!(said.contains(words), "no {words:?} in {said}");
    }
    let translated = caption("", "\"^b.txt\"")
        .with("english/b.txt", "short")
        .with("german/b.txt", "lang ".repeat(12));
    let said = warnings(&translated);
    assert!(
        said.contains("line 1 of german/b.txt runs off") && !said.contains("english"),
        "{said}"
    );
}

#[test]
fn a_nameless_resource_of_the_base_is_replaced_only_by_its_identifier() {
    let base = Sources::of("quit").with("picaagn.png", halves([BLACK, RED], None));
    base.build().succeeds();
    let archive = Archive::parse(&fs::read(base.game().join("DID.DAT")).unwrap()).unwrap();
    let file = format!("{}.png", archive.tables().id("iff\\raw\\picaagn.lbm"));
    let changes = |name: &str| Sources::new().with(name, halves([RED, BLACK], None));
    changes("picbadp.png").build_over(&base.game()).fails_with(&["hash collision", &file]);
    let asked = changes(&file);
    asked.build_over(&base.game()).succeeds();
    let game = retrace::Game::open(&asked.game(), None).unwrap();
    assert_eq!(game.screen("iff\\raw\\picaagn.lbm").unwrap().palette.rgb8()[0], RED);
}

#[test]
fn a_caption_that_would_not_show_as_written_is_pointed_at_and_still_builds() {
    let said = |style: u8, colour: u8| {
        let caption = format!("caption y 9 style {style} colour {colour}\n\"Höhe über München\"");
        let sources = Sources::of(&format!("still sky\n{caption}"))
            .with("sky.png", halves([BLACK, RED], None))
            .with("TFX.DAT", fs::read(data("game/TFX.DAT")).unwrap());
        warnings(&sources)
    };
    let wrong = said(1, 2);
    for words in [
        "main.script:4:1: this line is wrong in style 1, which draws 'ö' as 'T', 'ü' as 'A'",
        "hint: use style 6,",
        "main.script:3:1: colour 2 is past the picture's palette",
        "colours 0 to 1, of which 1 is the brightest",
    ] {
        assert!(wrong.contains(words), "no {words:?} in {wrong}");
    }
    assert!(!said(6, 1).contains("warning"));
}

#[test]
fn typed_letters_become_the_nearest_of_the_code_page() {
    let typed = "“Łukasz” – Ho\u{308}he";
    let game = Sources::of(&format!("still cafe\u{301}\ncaption y 9 \"{typed}\""))
        .with("café.png", halves([BLACK, RED], None))
        .with("english/b.txt", typed)
        .open();
    assert_eq!(game.read("english\\b.txt").unwrap().unwrap(), b"\"Lukasz\" - H\x94he");
    let text = retrace::script::print(&game.graph("main").unwrap());
    assert!(text.contains(r#""\"Lukasz\" - Höhe""#), "{text}");
}
