//! The text of each statement of a graph.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::compile::{COMPARISONS, OPERATIONS};
use super::names::{spell, spell_distinctly};
use super::scene;
use crate::formats::graph::{Assignment, Audio, Branch, Graph, Op, Place, Scene, Test};

/// A graph with a distinct name for each variable, function and branch target.
#[derive(Debug)]
pub(crate) struct Listing<'a> {
    graph: &'a Graph,
    variables: Vec<String>,
    functions: Vec<String>,
    labels: BTreeMap<Place, String>,
}

impl<'a> Listing<'a> {
    pub(crate) fn new(graph: &'a Graph) -> Self {
        Self {
            graph,
            variables: spell_distinctly(graph.variables.iter().map(|variable| &variable.name)),
            functions: spell_distinctly(graph.functions.iter().map(|function| &function.name)),
            labels: labels(graph),
        }
    }

    pub(crate) fn variable_name(&self, variable: usize) -> &str {
        self.variables.get(variable).map_or("?", String::as_str)
    }

    pub(crate) fn function_name(&self, function: usize) -> &str {
        self.functions.get(function).map_or("?", String::as_str)
    }

    /// The label before a statement. The first of a function goes by the function's name instead.
    pub(crate) fn label(&self, place: Place) -> Option<&str> {
        self.labels.get(&place).map(String::as_str)
    }

    /// A statement's text: one line, and indented ones after it for a caption.
    pub(crate) fn statement(&self, place: Place) -> String {
        match self.graph.statement(place).map(|statement| &statement.op) {
            Some(Op::Scene(Scene { caption: Some(caption), .. })) => {
                self.head(place) + &scene::caption_lines(caption)
            }
            _ => self.head(place),
        }
    }

    /// The first line of a statement's text.
    pub(crate) fn head(&self, place: Place) -> String {
        let Some(statement) = self.graph.statement(place) else { return String::new() };
        match &statement.op {
            Op::Scene(shown) => scene::head(shown),
            Op::Branch(branch) => self.branch(branch, place.function),
            &Op::Assign(Assignment { variable, operation, value }) => {
                format!("set {}", self.relation(variable, OPERATIONS, operation, value))
            }
            Op::Return => "return".into(),
            Op::Quit => "quit".into(),
            Op::ResetSkip => "reset-skip".into(),
            Op::Launch(name) => format!("launch {}", spell(name)),
            Op::Menu(name) => format!("menu {}", spell(name)),
            Op::Run(name) => format!("run {}", spell(name)),
            Op::Planner { name, mode: 1 } => format!("route {}", spell(name)),
            Op::Planner { name, mode } => format!("route {} mode {mode}", spell(name)),
            Op::Audio(request) => audio_text(*request),
            Op::Condition(payload) => format!("condition {}", hex(payload, "")),
            Op::Ultra(payload) => format!("ultra {}", hex(payload, "")),
        }
    }

    /// What a branch tests, as in `miss_val = 0`.
    pub(super) fn test(&self, test: Test) -> String {
        self.relation(test.variable, COMPARISONS, test.comparison, test.value)
    }

    fn branch(&self, branch: &Branch, from: usize) -> String {
        let function = self.function_name(branch.target.function);
        let target = match self.label(branch.target) {
            Some(label) if branch.target.function == from => label.into(),
            Some(label) => format!("{function}:{label}"),
            None => function.into(),
        };
        let test = branch.test.map(|test| format!("if {} ", self.test(test))).unwrap_or_default();
        format!("{test}{} {target}", if branch.call { "call" } else { "goto" })
    }

    fn relation(&self, variable: usize, symbols: &[(&str, u8)], code: u8, value: u32) -> String {
        let known = symbols.iter().find(|symbol| symbol.1 == code);
        let symbol = known.map_or_else(|| format!("op{code}"), |symbol| symbol.0.into());
        format!("{} {symbol} {}", self.variable_name(variable), value.cast_signed())
    }
}

/// Numbers the branch targets of each function from 1.
fn labels(graph: &Graph) -> BTreeMap<Place, String> {
    let targets = graph.statements().filter_map(|(_, statement)| match statement.op {
        Op::Branch(branch) if branch.target.statement > 0 => Some(branch.target),
        _ => None,
    });
    let targets = Vec::from_iter(targets.collect::<BTreeSet<_>>());
    // A label would hide a function of the same name.
    let taken: HashSet<_> = graph.functions.iter().map(|f| f.name.to_ascii_lowercase()).collect();
    let names = (1..).map(|number| format!("label{number}")).filter(|name| !taken.contains(name));
    let by_function = targets.chunk_by(|a, b| a.function == b.function);
    by_function.flat_map(|targets| targets.iter().copied().zip(names.clone())).collect()
}

pub(crate) fn audio_text(Audio { device, operation, index }: Audio) -> String {
    let word = if device == 0 { "music" } else { "cd" };
    match (device, operation, index) {
        (0 | 1, 0, _) => format!("{word} {}", i32::from(index) + i32::from(device)),
        (0 | 1, 1, 0) => format!("{word} stop"),
        (0 | 1, 1, _) => format!("{word} stop index {index}"),
        _ => format!("audio {device} {operation} {index}"),
    }
}

pub(super) fn hex(bytes: &[u8], separator: &str) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(separator)
}
