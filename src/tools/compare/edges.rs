//! The two ends of what was found, where a scene too many or too few looks much like the way that a recording was made.
//!
//! A recorder starts and stops in mid-scene, and what it shows besides is not of the game. So an end that lies just
//! between two scenes, or one that a picture of the game's adjoins, is in doubt.

use std::cell::LazyCell;
use std::ops::Range;

use super::album::{ALIKE, Album};
use super::align::{FOREIGN, LONGEST_SLIP};
use super::alignment::CaptureAlignment;
use super::expected::Showing;
use super::findings::{Coverage, Measured, UnknownScene};
use super::image::Fidelity;
use crate::engine::machine::Machine;

/// A cut that the user made is taken as the end of the presentation if it is within so many retraces.
const NEAR_CUT: usize = 70;
/// How many retraces of adjoining footage are looked up among the game's pictures.
const MOST_LOOKED_UP: usize = 700;

pub(super) struct Edges<'a> {
    pub(super) alignment: &'a CaptureAlignment,
    pub(super) machine: &'a Machine,
    pub(super) tolerance: usize,
    /// Whether the user chose the capture's start, and its end.
    pub(super) trimmed: [bool; 2],
}

impl Edges<'_> {
    pub(super) fn coverage(&self, showing: &Showing, span: &Range<usize>) -> Coverage {
        if self.is_entered_late(showing, span) || self.is_left_early(showing, span) {
            Coverage::Partial
        } else {
            Coverage::Whole
        }
    }

    pub(super) fn is_entered_late(&self, showing: &Showing, span: &Range<usize>) -> bool {
        let CaptureAlignment { expected, moments, .. } = self.alignment;
        let (start, entered) = (showing.moments.start, moments[span.start].unwrap_or(0));
        let slip = if span.start == 0 { 0 } else { LONGEST_SLIP };
        if entered <= start + slip || moments[..span.start].iter().any(Option::is_some) {
            return false;
        }
        // A still is as well cut short at its end, if it comes out of black or is the first of all.
        let picture = expected.moments[start].picture;
        let is_still = expected.moments[start..=entered].iter().all(|it| it.picture == picture);
        let opens =
            if span.start == 0 { start == 0 && !self.trimmed[0] } else { !self.is_cut_into(span) };
        !(is_still && opens)
    }

    fn is_cut_into(&self, span: &Range<usize>) -> bool {
        span.start == 0 || self.alignment.is_lit(span.start - 1)
    }

    fn is_left_early(&self, showing: &Showing, span: &Range<usize>) -> bool {
        let CaptureAlignment { expected, observed, moments, fidelity, .. } = self.alignment;
        let left = moments[span.end - 1].unwrap_or(0);
        let is_footage = |column| {
            let theirs = observed.signature(column).filter(|it| it.is_lit(*fidelity));
            theirs.is_some_and(|it| expected.signature(left).cost(it, *fidelity) >= FOREIGN)
        };
        match showing.moments.end - 1 - left {
            0 => false,
            _ if span.end == moments.len() => true,
            rest => {
                rest > LONGEST_SLIP
                    && is_footage(span.end)
                    && moments[span.end..].iter().all(Option::is_none)
            }
        }
    }

    /// Notes what lies on either side of the columns that were `found`, and what is lacking there.
    pub(super) fn examine(&self, found: Range<usize>, measured: &mut Measured) {
        let CaptureAlignment { expected, observed, moments, spans, fidelity, .. } = self.alignment;
        let scenes = expected.showings.iter().zip(spans).enumerate();
        let mut present =
            scenes.filter_map(|(at, (showing, span))| Some((at, showing, span.as_ref()?)));
        let Some(first) = present.next() else { return };
        let last = present.next_back().unwrap_or(first);
        let is_plain_to_see = |showing: &Showing| {
            let lit =
                showing.moments.clone().filter(|&it| expected.signature(it).is_lit(*fidelity));
            !showing.is_masked && lit.count() > self.tolerance
        };
        // The frames of lossy video are too uncertain in time for a cut this near to a scene's edge to count.
        let slack = if *fidelity == Fidelity::Lossy { LONGEST_SLIP } else { 0 };
        let starts_within = self.is_entered_late(first.1, first.2)
            && moments[first.2.start] > Some(first.1.moments.start + slack);
        let ends_within = self.is_left_early(last.1, last.2)
            && moments[last.2.end - 1].is_some_and(|it| it + 1 + slack < last.1.moments.end);
        let lacks = [
            if starts_within {
                !self.is_cut_into(first.2)
            } else {
                expected.showings[..first.0].iter().any(is_plain_to_see)
            },
            !ends_within && expected.showings[last.0 + 1..].iter().any(is_plain_to_see),
        ];
        let held = observed.next_change(found.end - 1);
        measured.extent = observed.first + found.start..observed.first + held;
        let outwards: [Vec<_>; 2] =
            [(0..found.start).rev().collect(), (held..observed.columns.len()).collect()];
        let album = LazyCell::new(|| Album::of_resources(self.machine.game()));
        for (side, columns) in outwards.into_iter().enumerate() {
            let is_vouched_for = self.trimmed[side] && columns.len() <= NEAR_CUT;
            let lit: Vec<_> = columns.into_iter().filter(|&it| self.alignment.is_lit(it)).collect();
            measured.lacks[side] = lacks[side] && !is_vouched_for;
            if lit.len() <= self.tolerance {
                continue;
            }
            measured.other_footage[side] = lit.len();
            let shadings =
                lit.iter().filter_map(|&it| Some((it, observed.signature(it)?.shading()?)));
            let near = shadings.take(if is_vouched_for { 0 } else { MOST_LOOKED_UP });
            // A change of picture may tear or smear a few frames.
            let mut misses = 0;
            let judged = near.map_while(|(column, shading)| {
                let is_known = album.nearest(&shading).is_some_and(|it| it.1 > ALIKE);
                misses += usize::from(!is_known);
                (misses <= self.tolerance).then_some(is_known.then_some(column))
            });
            let mut known: Vec<_> = judged.flatten().collect();
            known.sort_unstable();
            if known.len() > self.tolerance {
                let scene = UnknownScene {
                    after: (side == 1).then(|| last.1.node.to_string()),
                    at_edge: true,
                    start: observed.first + known[0],
                    retraces: known.len(),
                    frame: observed.frames[known[known.len() / 2]],
                };
                measured.unknown_scenes.insert(side * measured.unknown_scenes.len(), scene);
            }
        }
    }
}
