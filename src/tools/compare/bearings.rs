//! From a retrace of the run in the window, which keys may have changed, to that of the run that was compared.

use std::ops::Range;

use super::expected::Expected;
use crate::engine::machine::{Node, Phase, Retrace};
use crate::engine::timeline::Lanes;

/// The retraces of each showing in the compared run, and where its fade out starts.
#[derive(Clone)]
pub(crate) struct Bearings(Vec<(Node, Range<u64>, u64)>);

impl Bearings {
    pub(super) fn new(expected: &Expected) -> Self {
        let showings = expected.showings.iter().map(|showing| {
            let moments = &expected.moments[showing.moments.clone()];
            let end = moments[moments.len() - 1].retrace + 1;
            let fade_out = moments.iter().find(|it| it.phase == Phase::FadeOut);
            (showing.node.clone(), moments[0].retrace..end, fade_out.map_or(end, |it| it.retrace))
        });
        Self(showings.collect())
    }

    /// The same point of the same scene. `None` in a scene that the compared run does not have.
    pub(crate) fn compared(&self, lanes: &Lanes, retrace: Retrace) -> Option<u64> {
        let (start, chapter) = lanes.chapters.at(retrace)?;
        let earlier = lanes.chapters.marks().iter().take_while(|(at, _)| at < start);
        let turn = earlier.filter(|(_, it)| it.node == chapter.node).count();
        let showings = self.0.iter().filter(|(node, ..)| *node == chapter.node);
        let (_, retraces, fade_out) = showings.take(turn + 1).last()?;
        Some(match lanes.phases.at(retrace) {
            Some((since, Phase::FadeOut)) => (fade_out + retrace.0 - since.0).min(retraces.end - 1),
            _ => (retraces.start + retrace.0 - start.0)
                .min(fade_out.saturating_sub(1).max(retraces.start)),
        })
    }
}
