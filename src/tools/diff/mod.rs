//! How two graphs differ, as a reader would put it: scenes added and removed, and what changed in the rest.

mod align;
mod changes;
mod games;
mod html;
mod matching;
mod side;
mod terminal;

use std::collections::{BTreeSet, HashMap};

pub(crate) use games::DiffRequest;
use side::Side;

use crate::formats::graph::{Op, Place};
use align::Pair;
use changes::StatementChange;

/// Two graphs, with each function and statement beside its counterpart.
pub(crate) struct Diff<'a> {
    sides: [&'a Side<'a>; 2],
    /// Differences outside the functions.
    notes: Vec<String>,
    sections: Vec<Section>,
}

/// A function of either graph, or one of each.
struct Section {
    functions: Pair<usize>,
    rows: Vec<StatementPair>,
}

/// A statement of either graph, or one of each.
struct StatementPair {
    places: Pair<Place>,
    changes: Vec<StatementChange>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Verdict {
    Same,
    Changed,
    Removed,
    Added,
}

impl Verdict {
    fn of<T>(pair: &Pair<T>, changed: bool) -> Self {
        match pair {
            [Some(_), None] => Self::Removed,
            [None, _] => Self::Added,
            _ if changed => Self::Changed,
            _ => Self::Same,
        }
    }

    fn word(self) -> &'static str {
        ["same", "changed", "removed", "added"][self as usize]
    }

    fn mark(self) -> char {
        [' ', '~', '-', '+'][self as usize]
    }
}

impl StatementPair {
    fn verdict(&self) -> Verdict {
        Verdict::of(&self.places, !self.changes.is_empty())
    }

    /// What changed, as in `text, timing`.
    fn aspects(&self) -> String {
        self.changes.iter().map(|change| change.aspect()).collect::<Vec<_>>().join(", ")
    }
}

impl<'a> Diff<'a> {
    pub(crate) fn new(old: &'a Side<'a>, new: &'a Side<'a>) -> Self {
        let sides = [old, new];
        let aligned = align::graphs(sides);
        let anchors = anchors(&aligned);
        let row =
            |places| StatementPair { places, changes: changes::between(sides, places, &anchors) };
        let sections = aligned.iter().map(|(functions, rows)| Section {
            functions: *functions,
            rows: rows.iter().copied().map(row).collect(),
        });
        let mut diff = Self { sides, notes: variable_notes(sides), sections: sections.collect() };
        diff.notes.extend(diff.start_note());
        diff
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.notes.is_empty() && !self.sections.iter().any(|section| self.differs(section))
    }

    fn differs(&self, section: &Section) -> bool {
        self.verdict(section) != Verdict::Same
            || section.rows.iter().any(|row| row.verdict() != Verdict::Same)
    }

    /// What became of a function itself, apart from its statements.
    fn verdict(&self, section: &Section) -> Verdict {
        let renamed =
            matches!(self.names(section), [Some(old), Some(new)] if !old.eq_ignore_ascii_case(new));
        Verdict::of(&section.functions, renamed)
    }

    fn names(&self, section: &Section) -> Pair<&str> {
        [0, 1].map(|side| Some(self.sides[side].listing.function_name(section.functions[side]?)))
    }

    fn heading(&self, section: &Section) -> String {
        let [old, new] = self.names(section).map(Option::unwrap_or_default);
        match self.verdict(section) {
            Verdict::Same => format!("function {old}"),
            Verdict::Changed => format!("function {old} (renamed {new})"),
            Verdict::Removed => format!("function {old} (removed)"),
            Verdict::Added => format!("function {new} (added)"),
        }
    }

    /// Each side's lines for a row: its script text, and after that any briefing that a difference concerns.
    fn texts(&self, row: &StatementPair) -> [Vec<String>; 2] {
        let language = row.changes.iter().find_map(|change| match change {
            StatementChange::Briefing(language) => Some(*language),
            _ => None,
        });
        let language = language.or(self.sides[0].languages.first().copied());
        let language = language.filter(|_| row.verdict() != Verdict::Same);
        [0, 1].map(|side| {
            row.places[side].map(|at| self.sides[side].text(at, language)).unwrap_or_default()
        })
    }

    fn start_note(&self) -> Option<String> {
        let first = self.sections.iter().find(|section| section.functions[1] == Some(0))?;
        let [old, new] = self.sides.map(|side| side.listing.function_name(0));
        (first.functions[0] != Some(0)).then(|| format!("playback starts in {new}, not in {old}"))
    }

    /// The count of each kind of difference, in a sentence.
    fn summary(&self) -> String {
        if self.is_empty() {
            return "No differences.".into();
        }
        let is_scene = |row: &StatementPair| {
            (0..2).any(|side| {
                row.places[side].is_some_and(|at| matches!(self.sides[side].op(at), Op::Scene(_)))
            })
        };
        let [scenes, others] = [true, false].map(|scenes| {
            let rows = self.sections.iter().flat_map(|section| &section.rows);
            let rows = rows.filter(|row| is_scene(row) == scenes);
            let count = |verdict| rows.clone().filter(|row| row.verdict() == verdict).count();
            let verdicts = [Verdict::Added, Verdict::Removed, Verdict::Changed];
            verdicts.map(|verdict| format!("{} {}", count(verdict), verdict.word())).join(", ")
        });
        format!("Scenes: {scenes}. Other statements: {others}.")
    }
}

/// For each statement of each side, the first row at or after it that both sides have, or the end of its function.
/// Branches with one anchor lead to the same place, whatever was added or removed there.
type Anchors = [HashMap<Place, (usize, usize)>; 2];

fn anchors(aligned: &[(Pair<usize>, Vec<Pair<Place>>)]) -> Anchors {
    let mut anchors = Anchors::default();
    for (section, (_, rows)) in aligned.iter().enumerate() {
        let mut anchor = rows.len();
        for (row, places) in rows.iter().enumerate().rev() {
            if places.iter().all(Option::is_some) {
                anchor = row;
            }
            for (side, place) in anchors.iter_mut().zip(places) {
                side.extend(place.map(|place| (place, (section, anchor))));
            }
        }
    }
    anchors
}

/// A statement's numbers, as a trace gives them.
fn numbers(place: Place) -> String {
    format!("{}:{}", place.function, place.statement)
}

fn variable_notes(sides: [&Side; 2]) -> Vec<String> {
    let [old, new] = sides.map(|side| {
        let variables = side.graph.variables.iter().enumerate();
        let declared = variables.map(|(position, variable)| {
            let name = side.listing.variable_name(position).to_ascii_lowercase();
            format!("variable {name}{}", if variable.is_text { " text" } else { "" })
        });
        BTreeSet::from_iter(declared)
    });
    let removed = old.difference(&new).map(|variable| format!("{variable} (removed)"));
    removed.chain(new.difference(&old).map(|variable| format!("{variable} (added)"))).collect()
}
