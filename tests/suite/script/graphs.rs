//! Random graphs.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use retrace::Game;
use retrace::formats::graph::*;
use retrace::machine::Settings;
use retrace::timeline::{InputScript, Playback, TraceWriter};

use super::{BLACK, RED, Sources, WHITE, halves};

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1993),
        failure_persistence: None,
        ..Default::default()
    }
}

/// What the fields of a graph are drawn from.
#[derive(Clone)]
struct Parts {
    name: BoxedStrategy<String>,
    text: BoxedStrategy<Vec<u8>>,
    /// For waits and positions.
    number: BoxedStrategy<i16>,
    /// For comparisons, operations and styles.
    code: BoxedStrategy<u8>,
}

/// Anything that a file can hold, with names that repeat or look like keywords.
pub fn any_graph() -> impl Strategy<Value = Graph> {
    let awkward =
        select(&["", "a", "A", "label1", "LABEL2", "text", "a-", "7", "caption", "a@2", "a:b"][..]);
    let byte = prop_oneof![1..=255u8, select(&b"\r\n\"\\# "[..])];
    graph(Parts {
        name: prop_oneof![awkward.prop_map(String::from), "[\\x01-\\x7féß░\\xa0]{0,8}"].boxed(),
        text: vec(byte, 0..30).boxed(),
        number: any::<i16>().boxed(),
        code: prop_oneof![0..3u8, any::<u8>()].boxed(),
    })
}

/// A graph named `main` whose resources are those of [`resources`].
pub fn playable_graph() -> impl Strategy<Value = Graph> {
    let text = prop_oneof!["[ -Z\r\né%]{0,40}", "\\^main", "%main"];
    graph(Parts {
        name: Just("main".to_string()).boxed(),
        text: text.prop_map(String::into_bytes).boxed(),
        number: prop_oneof![9 => -1..30i16, 1 => any::<i16>()].boxed(),
        code: prop_oneof![6 => Just(0), 1 => 0..12u8].boxed(),
    })
}

/// The files of a game that has one resource of each kind, named `main`, but for the graph.
pub fn resources() -> BTreeMap<String, Vec<u8>> {
    let sources = Sources::new()
        .with("other.script", "")
        .with("main.png", halves([RED, WHITE], None))
        .with("main/1.png", halves([RED, BLACK], None))
        .with("main/2.png", halves([BLACK, RED], None))
        .with("english/main", "two\nlines")
        .with("main.opt", "anim main\nclickbox 0,0,200,200,a\ndisplay\na:\nreturn\n");
    retrace::script::build(&sources.folder(), None).unwrap().files
}

/// At most `limit` rows, and then the error if there was one.
pub fn trace(game: &Game, program: &str, input: InputScript, limit: u64) -> String {
    let mut rows = Vec::new();
    let play = || -> retrace::Result<()> {
        let mut playback =
            Playback::new(game, &Settings::new(program), input)?.with_limit(Some(limit));
        let mut writer = TraceWriter::new(&mut rows)?;
        while playback.step()? {
            writer.write_row(playback.machine())?;
        }
        Ok(())
    };
    let ending = play().err().map(|error| error.to_string()).unwrap_or_default();
    String::from_utf8(rows).unwrap() + &ending
}

fn graph(parts: Parts) -> impl Strategy<Value = Graph> {
    let variable = (parts.name.clone(), prop::bool::weighted(0.15));
    let variable = variable.prop_map(|(name, is_text)| Variable { name, is_text });
    let function = (parts.name.clone(), vec(op(parts).prop_map(Statement::from), 0..12));
    let function = function.prop_map(|(name, statements)| Function { name, statements });
    (vec(variable, 1..5), vec(function, 0..5))
        .prop_map(|(variables, functions)| connect(Graph { variables, functions }))
}

/// Brings every variable and target within the graph.
fn connect(mut graph: Graph) -> Graph {
    let places: Vec<_> = graph.statements().map(|(place, _)| place).collect();
    for statement in graph.functions.iter_mut().flat_map(|function| &mut function.statements) {
        match &mut statement.op {
            Op::Branch(Branch { test, target, .. }) => {
                *target = places[target.statement % places.len()];
                test.iter_mut().for_each(|test| test.variable %= graph.variables.len());
            }
            Op::Assign(assignment) => assignment.variable %= graph.variables.len(),
            _ => {}
        }
    }
    graph
}

fn op(parts: Parts) -> impl Strategy<Value = Op> {
    let Parts { name, code, number, .. } = parts.clone();
    let operands = (0..9usize, code.clone(), prop_oneof![0..2u32, any::<u32>()]);
    let test = operands.clone().prop_map(|(variable, comparison, value)| Test {
        variable,
        comparison,
        value,
    });
    let branch =
        (option::of(test), any::<bool>(), 0..99usize).prop_map(|(test, call, statement)| {
            Op::Branch(Branch { test, call, target: Place { function: 0, statement } })
        });
    let named = (name, 0..3u16, 0..4usize).prop_map(|(name, mode, kind)| match kind {
        0 => Op::Launch(name),
        1 => Op::Menu(name),
        2 => Op::Run(name),
        _ => Op::Planner { name, mode },
    });
    let ultra = (vec(1..=255u8, 93), 0..3usize).prop_map(|(mut bytes, absent)| {
        bytes[34..34 + 4 * absent].fill(0);
        bytes.truncate(93 - 17 * absent);
        Op::Ultra(bytes)
    });
    prop_oneof![
        8 => scene(parts).prop_map(Op::Scene),
        4 => branch,
        3 => named,
        2 => operands.prop_map(|(variable, operation, value)| Op::Assign(Assignment { variable, operation, value })),
        2 => (code.clone(), code, number).prop_map(|(device, operation, index)| Op::Audio(Audio { device, operation, index })),
        2 => select(vec![Op::Return, Op::Quit, Op::ResetSkip]),
        1 => prop_oneof![vec(any::<u8>(), 91).prop_map(Op::Condition), ultra],
    ]
}

fn scene(parts: Parts) -> impl Strategy<Value = Scene> {
    let fade = || select(&[Fade::None, Fade::Short, Fade::Long][..]);
    let backdrop = (parts.name.clone(), parts.number.clone(), any::<bool>(), 0..3);
    let backdrop = backdrop.prop_map(|(name, delay, flag, kind)| match kind {
        0 => Backdrop::Animation { name, delay: delay.cast_unsigned(), until_end: flag },
        1 => Backdrop::Still { name },
        _ => Backdrop::Blank { text_palette: flag },
    });
    let fields = (backdrop, fade(), fade(), parts.number.clone(), option::of(caption(parts)));
    fields.prop_map(|(backdrop, fade_in, fade_out, wait, caption)| {
        let is_blank = matches!(backdrop, Backdrop::Blank { .. });
        let caption = caption.or_else(|| is_blank.then(Caption::default));
        Scene { backdrop, fade_in, fade_out, wait, caption }
    })
}

fn caption(Parts { text, number, code, .. }: Parts) -> impl Strategy<Value = Caption> {
    let known = select(&[Alignment::Left, Alignment::Right, Alignment::Centred][..]);
    let alignment = prop_oneof![known, (3..=255u8).prop_map(Alignment::Unknown)];
    (number.clone(), number, alignment, any::<(bool, bool, u8)>(), code, text).prop_map(
        |(x, y, alignment, (shadow, reveal, colour), style, text)| Caption {
            x,
            y,
            alignment,
            shadow,
            reveal,
            style,
            colour,
            text,
        },
    )
}
