//! A graph as lines of script text, with the courses of its branches' arrows.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use crate::formats::graph::{Graph, Op, Place};
use crate::formats::script::Listing;

/// How many arrows can run side by side. The last track takes all that fit in no other.
pub(super) const TRACKS: usize = 6;

const INDENT: &str = "  ";

pub(super) struct GraphRow {
    pub(super) kind: RowKind,
    pub(super) text: String,
    /// The statement that it shows, or that follows it.
    pub(super) place: Place,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum RowKind {
    Function,
    Label,
    /// A statement's first line, with its offset in the file.
    Statement(usize),
    /// The rest of that line, where it is too long for the panel.
    Continuation,
    Caption,
}

pub(super) struct Arrow {
    pub(super) from: usize,
    pub(super) to: usize,
    /// None for one that leaves its function, which is drawn in full only when it is pointed at.
    pub(super) track: Option<usize>,
}

impl Arrow {
    pub(super) fn rows(&self) -> RangeInclusive<usize> {
        self.from.min(self.to)..=self.from.max(self.to)
    }
}

pub(super) struct Rows {
    pub(super) rows: Vec<GraphRow>,
    pub(super) arrows: Vec<Arrow>,
    statements: BTreeMap<Place, usize>,
}

impl Rows {
    /// Lines are broken at spaces to fit `columns`.
    pub(super) fn of(graph: &Graph, columns: usize) -> Self {
        let listing = Listing::new(graph);
        let (mut rows, mut statements) = (Vec::new(), BTreeMap::new());
        for (place, statement) in graph.statements() {
            if place.statement == 0 {
                let text = format!("function {}", listing.function_name(place.function));
                rows.push(GraphRow { kind: RowKind::Function, text, place });
            }
            if let Some(label) = listing.label(place) {
                rows.push(GraphRow { kind: RowKind::Label, text: format!("{label}:"), place });
            }
            statements.insert(place, rows.len());
            for (number, line) in listing.statement(place).lines().enumerate() {
                let indent = if number == 0 { "" } else { INDENT };
                for (part, text) in wrap(line.trim_start(), columns).into_iter().enumerate() {
                    let kind = match (number, part) {
                        (0, 0) => RowKind::Statement(statement.span.start),
                        (0, _) => RowKind::Continuation,
                        _ => RowKind::Caption,
                    };
                    let text = [indent, if part == 0 { "" } else { INDENT }, text].concat();
                    rows.push(GraphRow { kind, text, place });
                }
            }
        }
        Self { rows, arrows: route_arrows(graph, &statements), statements }
    }

    /// The row of a statement's first line.
    pub(super) fn row_of(&self, place: Place) -> Option<usize> {
        self.statements.get(&place).copied()
    }
}

/// Breaks a line into parts that fit `columns` even when indented twice.
fn wrap(mut line: &str, columns: usize) -> Vec<&str> {
    let room = columns.saturating_sub(2 * INDENT.len()).max(16);
    let mut parts = Vec::new();
    while let Some((end, _)) = line.char_indices().nth(room) {
        let (part, rest) = line.split_at(line[..end].rfind(' ').map_or(end, |space| space + 1));
        parts.push(part);
        line = rest;
    }
    parts.push(line);
    parts
}

/// Puts short arrows nearest the text, so that they nest and seldom cross.
fn route_arrows(graph: &Graph, statements: &BTreeMap<Place, usize>) -> Vec<Arrow> {
    let arrows = graph.statements().filter_map(|(place, statement)| {
        let Op::Branch(branch) = &statement.op else { return None };
        let track = (branch.target.function == place.function).then_some(TRACKS - 1);
        Some(Arrow { from: *statements.get(&place)?, to: *statements.get(&branch.target)?, track })
    });
    let mut arrows: Vec<_> = arrows.collect();
    arrows.sort_by_key(|arrow| arrow.from.abs_diff(arrow.to));
    // For each track, the last row of each of its arrows by the first.
    let mut tracks = vec![BTreeMap::new(); TRACKS - 1];
    for arrow in arrows.iter_mut().filter(|arrow| arrow.track.is_some()) {
        let (first, last) = arrow.rows().into_inner();
        let is_free = |track: &BTreeMap<_, _>| {
            track.range(..=last).next_back().is_none_or(|(_, &end)| end < first)
        };
        if let Some(free) = tracks.iter().position(is_free) {
            tracks[free].insert(first, last);
            arrow.track = Some(free);
        }
    }
    arrows
}
