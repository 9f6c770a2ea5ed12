//! A graph's control flow, for Graphviz: a box for each run of statements that is entered only at its top.

use super::Listing;
use crate::formats::graph::{Branch, Graph, Op, Place, Statement};

/// Captions are cut to this many characters a line, which also keeps boxes a readable width.
const WIDEST_LINE: usize = 80;
/// Graphviz refuses a quoted string of over 16 KB.
const MOST_LINES: usize = 40;

pub(crate) fn dot(graph: &Graph) -> String {
    let listing = Listing::new(graph);
    let mut boxes = String::new();
    let mut arrows = String::new();
    for (function, body) in graph.functions.iter().enumerate() {
        let title = dot_text(listing.function_name(function));
        boxes += &format!("  subgraph cluster_{function} {{\n    label=\"{title}\";\n");
        let places = (0..).map(|statement| Place { function, statement });
        let statements: Vec<_> = places.zip(&body.statements).collect();
        let runs = statements
            .chunk_by(|(_, before), (place, _)| !leaves(before) && listing.label(*place).is_none());
        for run in runs {
            boxes += &format!("    {} [label=\"{}\"];\n", node(run[0].0), text(run, &listing));
            arrows += &arrows_from(run, graph, &listing);
        }
        boxes += "  }\n";
    }
    let style = "  node [shape=box, fontname=monospace, fontsize=10];\n  edge [fontsize=10];";
    format!("digraph {{\n{style}\n{boxes}{arrows}}}\n")
}

fn leaves(statement: &Statement) -> bool {
    matches!(statement.op, Op::Branch(_) | Op::Return | Op::Quit)
}

fn text(run: &[(Place, &Statement)], listing: &Listing) -> String {
    let mut lines = Vec::from_iter(listing.label(run[0].0).map(|label| format!("{label}:")));
    for &(place, _) in run {
        // The second line is a caption's settings, which say nothing about the flow.
        let text = listing.statement(place);
        let kept = text.lines().enumerate().filter(|line| line.0 != 1);
        lines.extend(kept.map(|line| line.1.chars().take(WIDEST_LINE).collect::<String>()));
    }
    if lines.len() > MOST_LINES {
        lines.splice(MOST_LINES - 2..lines.len() - 1, ["...".into()]);
    }
    lines.iter().map(|line| dot_text(line) + "\\l").collect()
}

fn arrows_from(run: &[(Place, &Statement)], graph: &Graph, listing: &Listing) -> String {
    let (from, (last, statement)) = (node(run[0].0), run[run.len() - 1]);
    let mut arrows = String::new();
    if let Op::Branch(branch) = statement.op {
        let label = dot_text(&branch.test.map(|test| listing.test(test)).unwrap_or_default());
        let style = if branch.call { "dashed" } else { "solid" };
        arrows +=
            &format!("  {from} -> {} [label=\"{label}\", style={style}];\n", node(branch.target));
    }
    let ends = matches!(
        statement.op,
        Op::Return | Op::Quit | Op::Branch(Branch { test: None, call: false, .. })
    );
    if !ends && graph.statement(last.next()).is_some() {
        arrows += &format!("  {from} -> {};\n", node(last.next()));
    }
    arrows
}

fn node(place: Place) -> String {
    format!("s{}_{}", place.function, place.statement)
}

/// Graphviz reads HTML entities even in plain labels.
pub(crate) fn dot_text(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
