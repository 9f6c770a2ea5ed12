//! `play --compare`: the capture's picture beside ours, wiped over it, or as their difference.
//!
//! A thread of its own aligns the capture, and then decodes a little ahead of the retrace on the screen.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use egui::{Align2, Color32, Context, FontId, LayerId, Rect, vec2};
use indicatif::ProgressBar;

use crate::Result;
use crate::engine::machine::{Frame, Retrace};
use crate::engine::timeline::Playback;
use crate::formats::{HEIGHT, PIXELS, WIDTH};
use crate::tools::compare::{self, Fidelity, Image, Options};

/// How many retraces are decoded before they are due.
const LOOKAHEAD: u64 = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum View {
    #[default]
    SideBySide,
    Wipe,
    Difference,
    Ours,
}

/// What the thread sends.
enum Message {
    Aligned {
        fidelity: Fidelity,
        differing: Vec<Range<u64>>,
    },
    /// `None` where the capture lacks the retrace.
    Picture(u64, Option<Image>),
    Notice(String),
}

pub(crate) struct Comparison {
    wanted: Sender<u64>,
    messages: Receiver<Message>,
    progress: ProgressBar,
    /// Known once the capture is aligned.
    fidelity: Option<Fidelity>,
    differing: Vec<Range<u64>>,
    pictures: BTreeMap<u64, Option<Image>>,
    notices: Vec<String>,
    view: View,
    /// The column from which the wipe shows the capture.
    wipe: usize,
    /// The latest retrace for which both sides are known: ours, and theirs if they have it.
    pair: Option<(Image, Option<Image>)>,
}

impl Comparison {
    /// Starts to align `playback`, from its start, with a capture.
    pub(crate) fn start(playback: Playback, captures: Vec<PathBuf>, ctx: &Context) -> Self {
        let ctx = ctx.clone();
        let wake = move || ctx.request_repaint();
        let ((wanted, requests), (sender, messages)) = (mpsc::channel(), mpsc::channel());
        let progress = ProgressBar::hidden();
        let bar = progress.clone();
        thread::spawn(move || {
            // Sending fails only when nobody is left to look.
            let send = |message| _ = sender.send(message);
            if let Err(error) = serve(&playback, &captures, &bar, &requests, &send, &wake) {
                send(Message::Notice(error.to_string()));
            }
            bar.finish();
            wake();
        });
        Self {
            wanted,
            messages,
            progress,
            fidelity: None,
            differing: Vec::new(),
            pictures: BTreeMap::new(),
            notices: Vec::new(),
            view: View::default(),
            wipe: WIDTH / 2,
            pair: None,
        }
    }

    /// Replaces `rgba` with the view of `frame`, which is 320 or 640 pixels wide. Until the capture is aligned it is left alone.
    pub(crate) fn paint(&mut self, retrace: Retrace, frame: &Frame, rgba: &mut Vec<u8>) {
        self.receive();
        let Some(fidelity) = self.fidelity.filter(|_| self.view != View::Ours) else { return };
        // The thread has ended only after an error, which has been reported.
        let _ = self.wanted.send(retrace.0);
        self.pictures.retain(|&at, _| is_near(at, retrace.0));
        // While the thread seeks, the last pair stays: two sides of different times would show a false difference.
        if let Some(theirs) = self.pictures.get(&retrace.0) {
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
        let labels = match self.view {
            _ if self.fidelity.is_none() && self.progress.is_finished() => return,
            _ if self.fidelity.is_none() => {
                ctx.request_repaint_after(std::time::Duration::from_millis(200));
                [String::new(), format!("Aligning the capture: {}", self.progress_text())]
            }
            View::SideBySide | View::Wipe => ["Ours".into(), theirs.into()],
            View::Difference => ["Difference".into(), theirs.into()],
            View::Ours => return,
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
        if let Some(pointer) =
            ctx.pointer_hover_pos().filter(|&at| self.view == View::Wipe && area.contains(at))
        {
            self.wipe = ((pointer.x - area.left()) / area.width() * WIDTH as f32) as usize;
        }
    }

    /// Goes on to the next view, and names it.
    pub(crate) fn next_view(&mut self) -> &'static str {
        let (view, name) = match self.view {
            View::SideBySide => (View::Wipe, "Wipe: move the pointer"),
            View::Wipe => (View::Difference, "Difference"),
            View::Difference => (View::Ours, "Ours alone"),
            View::Ours => (View::SideBySide, "Side by side"),
        };
        self.view = view;
        name
    }

    /// The runs of retraces whose pictures differ, in order.
    pub(crate) fn differences(&self) -> &[Range<u64>] {
        &self.differing
    }

    /// The start of the first such run after a retrace, or else of the first of all.
    pub(crate) fn next_difference(&self, after: Retrace) -> Option<Retrace> {
        let next = self.differing.iter().find(|run| run.start > after.0).or(self.differing.first());
        next.map(|run| Retrace(run.start))
    }

    /// Warnings, and then the verdict or the reason that there is none.
    pub(crate) fn take_notices(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notices)
    }

    fn progress_text(&self) -> String {
        let share = 100 * self.progress.position() / self.progress.length().unwrap_or(0).max(1);
        format!("{}%", share.min(100))
    }

    fn receive(&mut self) {
        for message in self.messages.try_iter() {
            match message {
                Message::Aligned { fidelity, differing } => {
                    (self.fidelity, self.differing) = (Some(fidelity), differing)
                }
                Message::Picture(retrace, image) => _ = self.pictures.insert(retrace, image),
                Message::Notice(notice) => self.notices.push(notice),
            }
        }
    }
}

/// Whether a picture is kept while another retrace is on the screen. The thread follows the same rule.
fn is_near(retrace: u64, shown: u64) -> bool {
    retrace.abs_diff(shown) <= LOOKAHEAD
}

/// The thread's work, until the window lets go of it.
fn serve(
    playback: &Playback,
    captures: &[PathBuf],
    progress: &ProgressBar,
    requests: &Receiver<u64>,
    send: &dyn Fn(Message),
    wake: &dyn Fn(),
) -> Result<()> {
    let mut comparison =
        compare::Comparison::run(playback, captures, &Options::default(), progress)?;
    let verdict = comparison.findings.summary.first().cloned();
    comparison.warnings.drain(..).chain(verdict).for_each(|notice| send(Message::Notice(notice)));
    send(Message::Aligned {
        fidelity: comparison.findings.capture.colour,
        differing: comparison.differing.clone(),
    });
    wake();

    let (mut shown, mut sent) = (None, Vec::new());
    loop {
        let missing =
            shown.and_then(|shown| (shown..=shown + LOOKAHEAD).find(|at| !sent.contains(at)));
        let request =
            if missing.is_some() { requests.try_recv().ok() } else { requests.recv().ok() };
        match (request, missing) {
            (Some(retrace), _) => {
                sent.retain(|&at| is_near(at, retrace));
                shown = Some(retrace);
            }
            (None, Some(retrace)) => {
                send(Message::Picture(retrace, comparison.captured_at(retrace)?.cloned()));
                sent.push(retrace);
                if shown == Some(retrace) {
                    wake();
                }
            }
            (None, None) => return Ok(()),
        }
    }
}

fn compose(
    view: View,
    wipe: usize,
    ours: &Image,
    theirs: Option<&Image>,
    fidelity: Fidelity,
) -> Vec<u8> {
    let (left, right) = match (view, theirs) {
        (View::Difference, Some(theirs)) => {
            (ours.difference(theirs, fidelity).to_rgba(), Vec::new())
        }
        (_, Some(theirs)) => (ours.to_rgba(), theirs.to_rgba()),
        (_, None) => (ours.to_rgba(), [40, 40, 40, 255].repeat(PIXELS)),
    };
    let cut = 4 * wipe.min(WIDTH);
    let rows = left.chunks(4 * WIDTH).zip(right.chunks(4 * WIDTH));
    let mut parts = Vec::with_capacity(2 * HEIGHT);
    match view {
        View::SideBySide => parts.extend(rows.flat_map(|(left, right)| [left, right])),
        View::Wipe => parts.extend(rows.flat_map(|(left, right)| [&left[..cut], &right[cut..]])),
        View::Difference | View::Ours => return left,
    }
    parts.concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Game;
    use crate::engine::machine::Settings;
    use crate::engine::timeline::InputScript;

    #[test]
    fn every_view_shows_the_aligned_frame_after_a_seek_in_either_direction() {
        let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/data/captures");
        let game = Game::open(&folder.join("game"), None).unwrap();
        let start =
            Playback::new(&game, &Settings::new("fadetest"), InputScript::default()).unwrap();
        let ctx = Context::default();
        let mut comparison =
            Comparison::start(start.clone(), vec![folder.join("fadetest.avi")], &ctx);
        for retrace in [340, 20] {
            let mut playback = start.clone().with_limit(Some(retrace + 1));
            while playback.step().unwrap() {}
            let frame = playback.machine().frame();
            let ours = Image::of(frame.pixels(), frame.dac(), Fidelity::Exact).to_rgba();
            let mut rgba = Vec::new();
            let mut paint = |comparison: &mut Comparison| {
                comparison.paint(Retrace(retrace), frame, &mut rgba);
                rgba.clone()
            };
            while paint(&mut comparison).is_empty() || !comparison.pictures.contains_key(&retrace) {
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
            comparison.view = View::SideBySide;
        }
        assert_eq!(comparison.next_difference(Retrace(0)), None);
        assert!(
            comparison
                .take_notices()
                .iter()
                .any(|notice| notice.contains("our playback of fadetest"))
        );
    }
}
