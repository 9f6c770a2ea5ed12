//! `play --compare`: the capture's picture beside ours, wiped over it, or as their difference.

use std::ops::Range;
use std::path::PathBuf;

use egui::{Align2, Color32, Context, FontId, LayerId, Rect, vec2};

use crate::engine::machine::{Frame, Retrace};
use crate::engine::timeline::{Lanes, Playback};
use crate::formats::{HEIGHT, PIXELS, WIDTH};
use crate::tools::compare::{CaptureFeed, FeedStatus, Fidelity, Image};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Arrangement {
    #[default]
    SideBySide,
    Wipe,
    Difference,
    Ours,
}

pub(crate) struct Comparison {
    pub(super) feed: CaptureFeed,
    view: Arrangement,
    /// The column from which the wipe shows the capture.
    wipe: usize,
    /// The latest retrace for which both sides are known: ours, and theirs if they have it.
    pair: Option<(Image, Option<Image>)>,
}

impl Comparison {
    /// Starts to align `playback`, from its start, with a capture.
    pub(crate) fn start(playback: Playback, captures: Vec<PathBuf>, ctx: &Context) -> Self {
        let ctx = ctx.clone();
        let feed = CaptureFeed::start(playback, captures, move || ctx.request_repaint());
        Self { feed, view: Arrangement::default(), wipe: WIDTH / 2, pair: None }
    }

    /// Replaces `rgba` with the view of `frame`, which is 320 or 640 pixels wide. Until the capture is aligned it is left alone.
    pub(crate) fn paint(
        &mut self,
        lanes: &Lanes,
        retrace: Retrace,
        frame: &Frame,
        rgba: &mut Vec<u8>,
    ) {
        let (&FeedStatus::Aligned(fidelity, _, ref bearings), false) =
            (&self.feed.status, self.view == Arrangement::Ours)
        else {
            return;
        };
        let compared = bearings.compared(lanes, retrace);
        // While the feed seeks, the last pair stays: two sides of different times would show a false difference.
        if let Some(theirs) = compared.map_or(Some(&None), |at| self.feed.picture(at)) {
            self.pair = Some((Image::of(frame.pixels(), frame.dac(), fidelity), theirs.clone()));
        }
        if let Some((ours, theirs)) = &self.pair {
            *rgba = compose(self.view, self.wipe, ours, theirs.as_ref(), fidelity);
        }
    }

    /// Labels the picture, which fills `area` (in points), and moves the wipe to the pointer.
    pub(crate) fn ui(&mut self, ctx: &Context, area: Rect) {
        let theirs =
            if matches!(self.pair, Some((_, None))) { "Not in the capture" } else { "Capture" };
        let labels = match (&self.feed.status, self.view) {
            (FeedStatus::Aligning(progress), _) => {
                ctx.request_repaint_after(std::time::Duration::from_millis(200));
                [String::new(), format!("Aligning the capture: {:.0}%", 100.0 * progress.read().1)]
            }
            (FeedStatus::Failed, _) | (_, Arrangement::Ours) => return,
            (_, Arrangement::SideBySide | Arrangement::Wipe) => ["Ours".into(), theirs.into()],
            (_, Arrangement::Difference) => ["Difference".into(), theirs.into()],
        };
        let painter = ctx.layer_painter(LayerId::background());
        for (text, corner) in labels
            .into_iter()
            .zip([Align2::LEFT_TOP, Align2::RIGHT_TOP])
            .filter(|(text, _)| !text.is_empty())
        {
            let galley = painter.layout_no_wrap(text, FontId::proportional(14.0), Color32::WHITE);
            let place = corner.align_size_within_rect(galley.size(), area.shrink(10.0));
            painter.rect_filled(place.expand2(vec2(6.0, 3.0)), 3.0, Color32::from_black_alpha(170));
            painter.galley(place.min, galley, Color32::WHITE);
        }
        if let Some(pointer) = ctx
            .pointer_hover_pos()
            .filter(|&at| self.view == Arrangement::Wipe && area.contains(at))
        {
            self.wipe = ((pointer.x - area.left()) / area.width() * WIDTH as f32) as usize;
        }
    }

    /// Goes on to the next view, and names it.
    pub(crate) fn next_view(&mut self) -> &'static str {
        let (view, name) = match self.view {
            Arrangement::SideBySide => (Arrangement::Wipe, "Wipe: move the pointer"),
            Arrangement::Wipe => (Arrangement::Difference, "Difference"),
            Arrangement::Difference => (Arrangement::Ours, "Ours alone"),
            Arrangement::Ours => (Arrangement::SideBySide, "Side by side"),
        };
        self.view = view;
        name
    }

    /// The runs of retraces whose pictures differ, in order.
    pub(crate) fn differences(&self) -> &[Range<u64>] {
        if let FeedStatus::Aligned(_, runs, _) = &self.feed.status { runs } else { &[] }
    }

    /// The start of the first such run after a retrace, or else of the first of all.
    pub(crate) fn next_difference(&self, after: Retrace) -> Option<Retrace> {
        let runs = self.differences();
        let next = runs.iter().find(|run| run.start > after.0).or(runs.first());
        next.map(|run| Retrace(run.start))
    }
}

fn compose(
    view: Arrangement,
    wipe: usize,
    ours: &Image,
    theirs: Option<&Image>,
    fidelity: Fidelity,
) -> Vec<u8> {
    let (left, right) = match (view, theirs) {
        (Arrangement::Difference, Some(theirs)) => {
            (ours.difference(theirs, fidelity).to_rgba(), Vec::new())
        }
        (_, Some(theirs)) => (ours.to_rgba(), theirs.to_rgba()),
        (_, None) => (ours.to_rgba(), [40, 40, 40, 255].repeat(PIXELS)),
    };
    let cut = 4 * wipe.min(WIDTH);
    let rows = left.chunks(4 * WIDTH).zip(right.chunks(4 * WIDTH));
    let mut parts = Vec::with_capacity(2 * HEIGHT);
    match view {
        Arrangement::SideBySide => parts.extend(rows.flat_map(|(left, right)| [left, right])),
        Arrangement::Wipe => {
            parts.extend(rows.flat_map(|(left, right)| [&left[..cut], &right[cut..]]))
        }
        Arrangement::Difference | Arrangement::Ours => return left,
    }
    parts.concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Game;
    use crate::engine::machine::{Position, Settings};
    use crate::engine::sound::{Music, MusicDevice};
    use crate::engine::timeline::{InputScript, Timeline};

    #[test]
    fn every_view_shows_the_aligned_frame_after_a_key_and_a_seek() {
        let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/data/captures");
        let game = Game::open(&folder.join("game"), None).unwrap();
        let start =
            Playback::new(&game, &Settings::new("fadetest"), InputScript::default()).unwrap();
        let ctx = Context::default();
        let mut comparison =
            Comparison::start(start.clone(), vec![folder.join("fadetest.avi")], &ctx);
        let mut notices = Vec::new();
        // Space ends the first scene early, so that the second comes sooner than it was compared.
        let (script, music) = (
            InputScript::parse("", "100 key space").unwrap(),
            Music::new(&game, MusicDevice::Off, None),
        );
        let mut timeline = Timeline::new(&game, &Settings::new("fadetest"), script, music).unwrap();
        for retrace in [120, 20] {
            timeline.seek(Position::end_of(Retrace(retrace))).unwrap();
            let (frame, lanes) = (timeline.machine().frame(), timeline.lanes());
            let ours = Image::of(frame.pixels(), frame.dac(), Fidelity::Exact).to_rgba();
            let mut rgba = Vec::new();
            let mut paint = |comparison: &mut Comparison| {
                notices.extend(comparison.feed.poll());
                comparison.paint(lanes, Retrace(retrace), frame, &mut rgba);
                rgba.clone()
            };
            comparison.pair = None;
            while comparison.pair.is_none() {
                paint(&mut comparison);
                std::thread::yield_now();
            }
            assert!(
                paint(&mut comparison)
                    .chunks(8 * WIDTH)
                    .eq(ours.chunks(4 * WIDTH).map(|row| row.repeat(2)))
            );
            comparison.next_view();
            assert!(paint(&mut comparison) == ours);
            comparison.next_view();
            assert!(paint(&mut comparison).chunks(4).all(|pixel| pixel[0] == pixel[2]));
            comparison.view = Arrangement::SideBySide;
        }
        assert_eq!(comparison.next_difference(Retrace(0)), None);
        assert!(comparison.feed.verdict.unwrap().contains("our playback of fadetest"));
        assert_eq!(notices, []);
    }
}
