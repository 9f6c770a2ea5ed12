//! A whole graph as a script.

use super::listing::hex;
use super::{Listing, SIGNATURE, VERSION};
use crate::formats::graph::{Graph, Place, Statement};

/// The comments that tie a script to the file that its graph was read from.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Notes<'a> {
    /// Each statement's numbers and file offset.
    pub(crate) offsets: bool,
    /// The file, to show each statement's bytes.
    pub(crate) raw: Option<&'a [u8]>,
}

pub(crate) fn print_with_notes(graph: &Graph, notes: Notes) -> String {
    let listing = Listing::new(graph);
    let mut lines = vec![format!("{} {VERSION}", SIGNATURE.join(" "))];
    lines.extend(graph.variables.first().map(|_| String::new()));
    for (position, variable) in graph.variables.iter().enumerate() {
        let kind = if variable.is_text { " text" } else { "" };
        lines.push(format!("variable {}{kind}", listing.variable_name(position)));
    }
    for (function, body) in graph.functions.iter().enumerate() {
        lines.push(format!("\nfunction {}", listing.function_name(function)));
        for (statement, content) in body.statements.iter().enumerate() {
            let place = Place { function, statement };
            lines.extend(listing.label(place).map(|label| format!("{label}:")));
            let noted = notes.add_to(&listing.statement(place), place, content);
            lines.extend(noted.iter().map(|line| format!("    {line}")));
        }
    }
    lines.join("\n") + "\n"
}

impl Notes<'_> {
    fn add_to(self, text: &str, place: Place, Statement { span, .. }: &Statement) -> Vec<String> {
        let mut lines: Vec<String> = text.lines().map(String::from).collect();
        if self.offsets {
            let Place { function, statement } = place;
            lines[0] = format!("{:<63} # {function}:{statement} at {:#x}", lines[0], span.start);
        }
        let bytes = self.raw.and_then(|file| file.get(span.clone())).unwrap_or_default();
        for (offset, row) in span.clone().step_by(16).zip(bytes.chunks(16)) {
            lines.push(format!("    # {offset:06x}  {}", hex(row, " ")));
        }
        lines
    }
}
