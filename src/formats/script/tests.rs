use super::*;
use crate::formats::graph::{Op, Place};

const SAMPLE: &str = r##"retrace script 1

variable score
variable "Pilot" text
variable score@2

function main
    music 0
    cd 2
    anim jet fade-in 80 delay 3 until-end wait 0
        caption x -4 y 20 centre style 6 colour 113 shadow reveal
            "# 1; \"GO\""
            ""
label2:
    text palette text wait -1
        caption x 0 y 0 align 7 style 0 colour 0 breaks lf
            "\t\x1b\r."
            "%PILOT"
    set score@2 -= -5
    if score op3 1 call label1
    goto label2

function label1
    launch %score
    route col mode 2
    cd stop index 9
    if score = 2 goto main:label2
    return
"##;

fn error_of(body: &str) -> String {
    parse(&format!("variable score\nfunction main\n{body}")).unwrap_err().to_string()
}

#[test]
fn a_script_of_version_1_keeps_its_meaning() {
    let graph = parse(SAMPLE).unwrap();
    assert_eq!(print(&graph), SAMPLE);
    let op = |statement: usize| &graph.functions[0].statements[statement].op;
    assert!(matches!(op(1), Op::Audio(audio) if (audio.device, audio.index) == (1, 1)));
    let Op::Scene(scene) = op(2) else { panic!("not a scene") };
    assert_eq!(scene.caption.as_ref().unwrap().text, b"# 1; \"GO\"\r\n");
    assert!(matches!(op(4), Op::Assign(set) if (set.variable, set.apply(1)) == (2, 6)));
    let start = Place { function: 1, statement: 0 };
    assert!(matches!(op(5), Op::Branch(branch) if branch.call && branch.target == start));
}

#[test]
fn the_way_a_file_was_saved_does_not_matter() {
    let clean = parse(&SAMPLE.replace("\"Pilot\"", "pilot")).unwrap();
    let shouted = SAMPLE.replace("\"Pilot\"", "pilot").to_uppercase();
    let saved = format!("; note\n{shouted}\x1a").replace("    ", "\t").replace('\n', " \r\n\r\n");
    assert!(has_signature(saved.as_bytes()));
    assert_eq!(parse(&saved), Ok(clean));
    assert!(!has_signature(b"retrace") && !has_signature(b"notes on a retrace script"));
}

#[test]
fn a_mistake_is_shown_with_its_line_and_a_caret() {
    assert_eq!(
        error_of("\tset scor = 1"),
        "script:3:6: unknown variable `scor`\n  3 | \tset scor = 1\n    | \t    ^^^^\nhint: did you mean `score`?"
    );
}

#[test]
fn each_kind_of_mistake_is_named() {
    let far = format!("goto far\n{}far: quit", "quit\n".repeat(255));
    let functions: String = (1..=256).map(|n| format!("function f{n}\nquit\n")).collect();
    for (body, words) in [
        ("goto nowhere", "3:6: unknown label `nowhere`"),
        ("call other:start", "unknown function `other`"),
        ("goto end\nend:", "no statement follows"),
        (&far, "statement 256, which is past 255"),
        (&format!("call f256\n{functions}"), "function 256, which is past 255"),
        ("still overlong1", "too long"),
        ("text\ncaption\n\"5 €\"", "5:4: code page 437 (CP437) lacks `€`"),
        ("text\ncaption\n\"\\x00\"", "NUL"),
        ("text\ncaption\n\"open", "no closing quote"),
        ("text wait 5", "needs a `caption`"),
        ("quit\ncaption", "only `still`"),
        ("still a wait 40000", "a number from -32768 to 32767"),
        ("still a fade-in 50", "`40` or `80`"),
        ("still a wait 1 wait 2", "given twice"),
        ("still a delay 1", "no setting `delay`"),
        ("stil a", "did you mean `still`"),
        ("variable score", "declared twice"),
        ("condition 00", "1 bytes should have 91"),
        (&"\n".repeat(500_000), "limit of 16 MiB or 500000 lines"),
        ("retrace script 2", "a later release"),
    ] {
        let error = error_of(body);
        assert!(error.contains(words), "no {words:?} in {error}");
    }
    assert!(parse(&format!("function main\n{}", far.replacen("quit\n", "", 1))).is_ok());
}

#[test]
fn every_mistake_is_reported_at_once() {
    assert_eq!(error_of("goto a\nset b = 1\nquit now").matches('^').count(), 5);
}

#[test]
fn graphviz_gets_boxes_arrows_and_escaped_text() {
    let text = dot(&parse(SAMPLE).unwrap());
    for part in
        [r#"\\\"GO\\\""#, "s0_3 -> s1_0 [label=\"score op3 1\", style=dashed]", "s0_0 -> s0_3;"]
    {
        assert!(text.contains(part), "no {part} in {text}");
    }
    assert!(!text.contains("s0_6 -> s0_7"));
}
