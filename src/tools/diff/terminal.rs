//! Differences as lines of text.

use super::{Diff, Section, StatementPair, Verdict, matching, numbers};
use crate::error::printable;

/// Unchanged statements shown on each side of a difference.
const CONTEXT: usize = 1;

impl Diff<'_> {
    /// With `coloured`, for a terminal that knows ANSI's codes.
    pub(crate) fn to_text(&self, coloured: bool) -> String {
        let [old, new] = self.sides.map(|side| &side.title);
        let mut lines =
            vec![(Verdict::Removed, format!("--- {old}")), (Verdict::Added, format!("+++ {new}"))];
        lines.extend(self.notes.iter().map(|note| (Verdict::Changed, note.clone())));
        for section in self.sections.iter().filter(|section| self.differs(section)) {
            lines.push((Verdict::Same, String::new()));
            lines.push((self.verdict(section), self.heading(section)));
            self.add_rows(section, &mut lines);
        }
        lines.push((Verdict::Same, format!("\n{}", self.summary())));
        paint(lines, coloured)
    }

    fn add_rows(&self, Section { rows, .. }: &Section, lines: &mut Vec<(Verdict, String)>) {
        let is_near = |at: usize| {
            let mut around = rows.iter().take(at + CONTEXT + 1).skip(at.saturating_sub(CONTEXT));
            around.any(|row| row.verdict() != Verdict::Same)
        };
        for (at, row) in rows.iter().enumerate() {
            if is_near(at) {
                self.add_row(row, lines);
            } else if at == 0 || is_near(at - 1) {
                lines.push((Verdict::Same, format!("{:18}...", "")));
            }
        }
    }

    fn add_row(&self, row: &StatementPair, lines: &mut Vec<(Verdict, String)>) {
        let verdict = row.verdict();
        let [old, new] = row.places.map(|place| place.map(numbers).unwrap_or_default());
        let margin = format!("{} {old:<7} {new:<7}", verdict.mark());
        let texts = self.texts(row);
        let shown = &texts[usize::from(verdict != Verdict::Removed)];
        if verdict == Verdict::Changed {
            lines.push((verdict, format!("{margin} changed: {}", row.aspects())));
            for (verdict, text) in merge(&texts) {
                lines.push((verdict, format!("{:16}{} {text}", "", verdict.mark())));
            }
            return;
        }
        let count = if verdict == Verdict::Same { 1 } else { shown.len() };
        let margins =
            [margin].into_iter().chain(std::iter::repeat(format!("{:<17}", verdict.mark())));
        lines.extend(
            margins
                .zip(&shown[..count])
                .map(|(margin, text)| (verdict, format!("{margin} {text}"))),
        );
    }
}

/// The lines of both texts, each once.
pub(super) fn merge([old, new]: &[Vec<String>; 2]) -> Vec<(Verdict, String)> {
    let mut lines = Vec::new();
    for ([removed, added], shared) in matching::stretches(old, new) {
        lines.extend(old[removed].iter().map(|line| (Verdict::Removed, line.clone())));
        lines.extend(new[added].iter().map(|line| (Verdict::Added, line.clone())));
        lines.extend(shared.map(|[at, _]| (Verdict::Same, old[at].clone())));
    }
    lines
}

/// Each line in the colour of its verdict, if colours are wanted.
pub(super) fn paint(lines: impl IntoIterator<Item = (Verdict, String)>, coloured: bool) -> String {
    let paint = |(verdict, text): (Verdict, String)| match ["", "33", "31", "32"][verdict as usize]
    {
        colour if coloured && !colour.is_empty() => {
            format!("\x1b[{colour}m{}\x1b[0m\n", printable(&text))
        }
        _ => printable(&text) + "\n",
    };
    lines.into_iter().map(paint).collect()
}
