//! A graph as something to read: its scenes and their words, with the turns between them.

use super::Listing;
use crate::formats::cp437;
use crate::formats::graph::{Backdrop, Caption, Graph, Op, Place, Scene};

/// `words` gives the lines of a caption, with its briefing filled in.
pub(crate) fn transcript(graph: &Graph, mut words: impl FnMut(&Caption) -> Vec<Vec<u8>>) -> String {
    let listing = Listing::new(graph);
    let mut lines = Vec::new();
    for (place, statement) in graph.statements() {
        if place.statement == 0 {
            lines.push(format!("\n== {} ==", listing.function_name(place.function)));
        }
        lines.extend(listing.label(place).map(|label| format!("\n{label}:")));
        match &statement.op {
            Op::Scene(scene) => {
                lines.push(heading(place, scene));
                let spoken =
                    scene.caption.iter().flat_map(&mut words).map(|line| cp437::decode(&line));
                lines.extend(spoken.map(|line| format!("    {line}").trim_end().into()));
            }
            Op::ResetSkip | Op::Condition(_) | Op::Ultra(_) => {}
            _ => lines.push(format!("({})", listing.head(place))),
        }
    }
    crate::error::printable(lines.join("\n").trim_start()) + "\n"
}

fn heading(Place { function, statement }: Place, scene: &Scene) -> String {
    let shown = match &scene.backdrop {
        Backdrop::Animation { name, .. } => format!("Animation {name}"),
        Backdrop::Still { name } => format!("Still {name}"),
        Backdrop::Blank { .. } => "Text".into(),
    };
    format!("\n[{function}:{statement}] {shown}")
}
