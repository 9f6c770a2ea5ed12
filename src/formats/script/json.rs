//! A graph as JSON.

use serde_json::{Value, json};

use super::Listing;
use super::listing::hex;
use crate::formats::cp437;
use crate::formats::graph::{Alignment, Backdrop, Caption, Graph, Op, Place, Scene, Statement};

/// `raw` is the graph's file, if each statement is to have its bytes.
pub(crate) fn json(graph: &Graph, raw: Option<&[u8]>) -> String {
    let listing = Listing::new(graph);
    let statement = |place: Place, Statement { op, span }: &Statement| {
        let mut value = fields(op, graph);
        value["type"] = op.type_number().into();
        value["offset"] = span.start.into();
        value["label"] = listing.label(place).into();
        value["script"] = listing.statement(place).into();
        if let Some(bytes) = raw.and_then(|file| file.get(span.clone())) {
            value["raw"] = hex(bytes, "").into();
        }
        value
    };
    let variables = graph.variables.iter().map(|variable| {
        json!({ "name": variable.name, "kind": if variable.is_text { "text" } else { "number" } })
    });
    let functions = graph.functions.iter().enumerate().map(|(function, body)| {
        let statements = body.statements.iter().enumerate();
        let statements =
            statements.map(|(at, it)| statement(Place { function, statement: at }, it));
        json!({ "name": body.name, "statements": Value::from_iter(statements) })
    });
    let (variables, functions) = (Value::from_iter(variables), Value::from_iter(functions));
    format!("{:#}\n", json!({ "variables": variables, "functions": functions }))
}

fn fields(op: &Op, graph: &Graph) -> Value {
    let variable = |position: usize| graph.variables.get(position).map(|variable| &variable.name);
    match op {
        Op::Scene(shown) => scene(shown),
        Op::Branch(branch) => json!({
            "kind": if branch.call { "call" } else { "goto" },
            "target": { "function": branch.target.function, "statement": branch.target.statement },
            "test": branch.test.map(|test| json!({
                "variable": variable(test.variable),
                "comparison": test.comparison,
                "value": test.value.cast_signed(),
            })),
        }),
        Op::Assign(assignment) => json!({
            "kind": "set",
            "variable": variable(assignment.variable),
            "operation": assignment.operation,
            "value": assignment.value.cast_signed(),
        }),
        Op::Audio(audio) => json!({
            "kind": "audio",
            "device": audio.device,
            "operation": audio.operation,
            "index": audio.index,
        }),
        Op::Return => json!({ "kind": "return" }),
        Op::Quit => json!({ "kind": "quit" }),
        Op::ResetSkip => json!({ "kind": "reset-skip" }),
        Op::Launch(name) => json!({ "kind": "launch", "name": name }),
        Op::Menu(name) => json!({ "kind": "menu", "name": name }),
        Op::Run(name) => json!({ "kind": "run", "name": name }),
        Op::Planner { name, mode } => json!({ "kind": "route", "name": name, "mode": mode }),
        Op::Condition(payload) => json!({ "kind": "condition", "payload": hex(payload, "") }),
        Op::Ultra(payload) => json!({ "kind": "ultra", "payload": hex(payload, "") }),
    }
}

fn scene(scene: &Scene) -> Value {
    let mut value = match &scene.backdrop {
        Backdrop::Animation { name, delay, until_end } => {
            json!({ "kind": "anim", "name": name, "delay": delay, "until_end": until_end })
        }
        Backdrop::Still { name } => json!({ "kind": "still", "name": name }),
        Backdrop::Blank { text_palette } => {
            json!({ "kind": "text", "palette": if *text_palette { "text" } else { "standard" } })
        }
    };
    value["fade_in"] = scene.fade_in.steps().into();
    value["fade_out"] = scene.fade_out.steps().into();
    value["wait"] = scene.wait.into();
    value["caption"] = scene.caption.as_ref().map(caption).into();
    value
}

fn caption(caption: &Caption) -> Value {
    json!({
        "x": caption.x,
        "y": caption.y,
        "alignment": match caption.alignment {
            Alignment::Left => json!("left"),
            Alignment::Centred => json!("centre"),
            Alignment::Right => json!("right"),
            Alignment::Unknown(code) => json!(code),
        },
        "style": caption.style,
        "colour": caption.colour,
        "shadow": caption.shadow,
        "reveal": caption.reveal,
        "text": cp437::decode(&caption.text),
    })
}
