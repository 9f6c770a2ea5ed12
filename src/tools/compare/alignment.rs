//! The two sides laid against each other, and where that puts each scene.

use std::ops::Range;

use super::align::{FOREIGN, LONGEST_SLIP, RELATED, align};
use super::expected::{Expected, Showing};
use super::image::Fidelity;
use super::observed::Observed;

pub(super) struct CaptureAlignment {
    pub(super) expected: Expected,
    pub(super) observed: Observed,
    pub(super) fidelity: Fidelity,
    /// Our moment in each column. `None` outside the scenes that were found.
    pub(super) moments: Vec<Option<usize>>,
    /// The columns of each showing, if it was found.
    pub(super) spans: Vec<Option<Range<usize>>>,
}

impl CaptureAlignment {
    pub(super) fn new(expected: Expected, observed: Observed, fidelity: Fidelity) -> Self {
        let (rows, row_moments) = expected.rows();
        let cost = |ours: u32, theirs: u32| {
            expected.pictures[ours as usize].cost(&observed.pictures[theirs as usize], fidelity)
        };
        let moments: Vec<_> =
            align(&rows, &observed.columns, cost).into_iter().map(|row| row_moments[row]).collect();

        let mut spans: Vec<Option<Range<usize>>> = vec![None; expected.showings.len()];
        for (column, moment) in moments.iter().enumerate() {
            if let Some(moment) = moment {
                let showing =
                    expected.showings.partition_point(|showing| showing.moments.end <= *moment);
                spans[showing].get_or_insert(column..column).end = column + 1;
            }
        }
        let mut alignment = Self { expected, observed, fidelity, moments, spans };
        alignment.forget_unsupported_scenes();
        alignment
    }

    /// Each column of a span with its moment.
    pub(super) fn pairs(
        &self,
        span: &Range<usize>,
    ) -> impl DoubleEndedIterator<Item = (usize, usize)> {
        span.clone().filter_map(|column| Some((column, self.moments[column]?)))
    }

    pub(super) fn is_lit(&self, column: usize) -> bool {
        self.observed.signature(column).is_some_and(|signature| signature.is_lit(self.fidelity))
    }

    /// The first column that shows a moment or a later one, and that moment. Neither a torn frame nor the
    /// time between two frames counts as showing it.
    pub(super) fn arrival(&self, span: &Range<usize>, moment: usize) -> Option<(usize, usize)> {
        let mut later = self.pairs(span).filter(|&(_, reached)| reached >= moment).peekable();
        let due = *later.peek()?;
        let mut near = later.take(LONGEST_SLIP + 1);
        let (column, reached) = near.find(|it| self.observed.columns[it.0].seen).unwrap_or(due);
        let is_equal = |column| {
            let theirs = self.observed.signature(column).filter(|_| span.contains(&column));
            theirs.is_some_and(|theirs| {
                theirs.identity() == self.expected.signature(reached).identity()
            })
        };
        // One at the very start is left to the gap before the scene, unless it is mostly new.
        let is_torn = column > span.start
            && self.observed.columns[column].seen
            && !is_equal(column)
            && column + 1 < span.end
            && is_equal(column + 1);
        Some((column + usize::from(is_torn), reached))
    }

    /// The capture's frame for each of our retraces. One that the capture slipped over gets the frame after it.
    pub(super) fn frames_by_retrace(&self) -> Vec<Option<u32>> {
        let moments = &self.expected.moments;
        let mut frames = vec![None; moments.last().map_or(0, |last| last.retrace as usize + 1)];
        for (showing, span) in self.expected.showings.iter().zip(&self.spans) {
            for (column, moment) in span.iter().flat_map(|span| self.pairs(span)).rev() {
                for near in &moments
                    [moment.saturating_sub(LONGEST_SLIP).max(showing.moments.start)..=moment]
                {
                    frames[near.retrace as usize] = Some(self.observed.frames[column]);
                }
            }
        }
        frames
    }

    /// A path must lie somewhere, so it may touch a scene that the capture gives no sign of.
    fn forget_unsupported_scenes(&mut self) {
        let is_related = self.is_related();
        for showing in 0..self.spans.len() {
            let Some(span) = self.spans[showing].clone() else { continue };
            if !is_related || !self.is_supported(&self.expected.showings[showing], &span) {
                self.moments[span].fill(None);
                self.spans[showing] = None;
            }
        }
    }

    fn is_supported(&self, showing: &Showing, span: &Range<usize>) -> bool {
        let is_lit = |moment| self.expected.signature(moment).is_lit(self.fidelity);
        if showing.moments.clone().any(is_lit) {
            self.pairs(span).any(|(column, moment)| self.is_lit(column) && is_lit(moment))
        } else {
            2 * span.len() >= showing.moments.len()
        }
    }

    /// Whether the capture is of this presentation at all: some pictures are like ours, or it is lit for just as long.
    fn is_related(&self) -> bool {
        let is_lit = |moment| self.expected.signature(moment).is_lit(self.fidelity);
        let is_alike = |&(column, moment): &(usize, usize)| {
            let (ours, theirs) = (self.expected.signature(moment), self.observed.signature(column));
            is_lit(moment)
                && theirs.is_some_and(|theirs| {
                    matches!(ours.cost(theirs, self.fidelity), ..FOREIGN | RELATED)
                })
        };
        let whole = 0..self.moments.len();
        let our_lit = (0..self.expected.moments.len()).filter(|&moment| is_lit(moment)).count();
        let their_lit = whole.clone().filter(|&column| self.is_lit(column)).count();
        let alike = self.pairs(&whole).filter(is_alike).count();
        50 * alike > our_lit.min(their_lit) || 10 * our_lit.abs_diff(their_lit) <= our_lit
    }
}
