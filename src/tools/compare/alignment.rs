//! The two sides laid against each other, and where that puts each scene.

use std::ops::Range;

use super::align::{LONGEST_SLIP, UNLIKE, align};
use super::expected::{Expected, Showing};
use super::image::Fidelity;
use super::observed::Observed;
use super::signature::RELATED;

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
        alignment.start_stills_on_their_picture();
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

    /// The first column that shows a moment or a later one, and that moment. A torn frame does not count as showing it.
    pub(super) fn arrival(&self, span: &Range<usize>, moment: usize) -> Option<(usize, usize)> {
        let (column, reached) = self.pairs(span).find(|&(_, reached)| reached >= moment)?;
        if self.fidelity == Fidelity::Lossy {
            return Some((self.first_alike(span, column), reached));
        }
        let is_equal = |column| {
            let theirs = self.observed.signature(column).filter(|_| span.contains(&column));
            theirs.is_some_and(|theirs| {
                theirs.identity() == self.expected.signature(reached).identity()
            })
        };
        let is_torn = self.observed.columns[column].seen
            && !is_equal(column)
            && column + 1 < span.end
            && is_equal(column + 1);
        Some((column + usize::from(is_torn), reached))
    }

    /// Where a scene follows a wrong picture, its start may have been laid on the last frames of that.
    fn first_alike(&self, span: &Range<usize>, column: usize) -> usize {
        let cost = |(column, moment): (usize, usize)| {
            let theirs = self.observed.signature(column)?;
            Some(self.expected.signature(moment).cost(theirs, self.fidelity))
        };
        let near = column..span.end.min(column + LONGEST_SLIP);
        let alike = self.pairs(&near).find(|&pair| cost(pair).is_none_or(|it| it < 3 * UNLIKE / 4));
        alike.map_or(column, |(column, _)| column)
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

    /// A still looks like the pause after it, so the path may start it early, on whatever came before.
    fn start_stills_on_their_picture(&mut self) {
        for (showing, span) in self.expected.showings.iter().zip(&mut self.spans) {
            let Some(span) = span else { continue };
            let still = self.expected.signature(showing.moments.start).identity();
            if showing.moments.clone().any(|it| self.expected.signature(it).identity() != still) {
                continue;
            }
            let shows_it =
                |column| self.observed.signature(column).is_some_and(|it| it.identity() == still);
            let gap = self.moments[span.end..].iter().take_while(|it| it.is_none()).count();
            // Only the first scene may lie wholly on other footage. Elsewhere that is a wrong picture.
            let is_first = self.moments[..span.start].iter().all(Option::is_none);
            let reach = if is_first { gap } else { gap.min(span.len() - 1) };
            let Some(early) = (span.start..=span.start + reach).position(shows_it) else {
                continue;
            };
            if (span.start + early..span.end + early).all(shows_it) {
                self.moments[span.start..span.end + early].rotate_right(early);
                *span = span.start + early..span.end + early;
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
                && theirs.is_some_and(|theirs| ours.cost(theirs, self.fidelity) <= RELATED)
        };
        let whole = 0..self.moments.len();
        let our_lit = (0..self.expected.moments.len()).filter(|&moment| is_lit(moment)).count();
        let their_lit = whole.clone().filter(|&column| self.is_lit(column)).count();
        let alike = self.pairs(&whole).filter(is_alike).count();
        50 * alike > our_lit.min(their_lit) || 10 * our_lit.abs_diff(their_lit) <= our_lit
    }
}
