//! A capture's pictures for a live player.
//!
//! A thread of its own aligns the capture, and then decodes a little ahead of the retrace on the screen.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use super::{Bearings, CaptureComparison, CompareOptions, Fidelity, Image, Recording};
use crate::engine::timeline::Playback;
use crate::tools::parallel;
use crate::tools::progress::ProgressMeter;
use crate::{Error, Result};

/// How many retraces are decoded before they are due.
const LOOKAHEAD: u64 = 16;

pub(crate) enum FeedStatus {
    Aligning(Arc<ProgressMeter>),
    /// With the runs of retraces whose pictures differ, in order.
    Aligned(Fidelity, Vec<Range<u64>>, Bearings),
    Failed,
}

/// What the thread sends.
enum FeedMessage {
    Status(FeedStatus),
    Picture(u64, Option<Image>),
    Notice(Error),
    Verdict(String),
}

pub(crate) struct CaptureFeed {
    pub(crate) status: FeedStatus,
    /// As a sentence, from when it has come until it is taken.
    pub(crate) verdict: Option<String>,
    wanted: Sender<u64>,
    deliveries: Receiver<FeedMessage>,
    pictures: BTreeMap<u64, Option<Image>>,
    /// A page has no other thread, so there each picture is decoded when it is asked for.
    #[cfg(target_family = "wasm")]
    decode: Box<dyn FnMut(u64) -> Option<Option<Image>>>,
}

impl CaptureFeed {
    /// Starts to align `playback`, from its start, with a capture. It calls `wake` when there is more to show.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn start(
        playback: Playback,
        captures: Vec<PathBuf>,
        wake: impl Fn() + Send + 'static,
    ) -> Self {
        let ((wanted, requests), (sender, deliveries)) = (mpsc::channel(), mpsc::channel());
        let progress = Arc::default();
        let status = FeedStatus::Aligning(Arc::clone(&progress));
        parallel::spawn(move || {
            // Sending fails only when nobody is left to look.
            let send = |delivery| _ = sender.send(delivery);
            let comparison =
                CaptureComparison::run(&playback, &captures, &CompareOptions::default(), &progress);
            if let Err(error) = comparison.and_then(|it| serve(it, &requests, &send, &wake)) {
                send(FeedMessage::Notice(error));
                send(FeedMessage::Status(FeedStatus::Failed));
                wake();
            }
        });
        Self { status, verdict: None, wanted, deliveries, pictures: BTreeMap::new() }
    }

    #[cfg(target_family = "wasm")]
    pub(crate) fn start(playback: Playback, captures: Vec<PathBuf>, wake: impl Fn()) -> Self {
        let ((wanted, _), (sender, deliveries)) = (mpsc::channel(), mpsc::channel());
        let send = move |delivery| _ = sender.send(delivery);
        let (options, progress) = Default::default();
        let run = CaptureComparison::run(&playback, &captures, &options, &progress);
        let mut comparison = run.map_err(|error| send(FeedMessage::Notice(error))).ok();
        comparison
            .iter_mut()
            .for_each(|(comparison, recording)| announce(comparison, recording, &send));
        wake();
        let decode = Box::new(move |retrace| {
            let (comparison, recording) = comparison.as_mut()?;
            let image = comparison.captured_at(recording, retrace).map(Option::<&Image>::cloned);
            image.map_err(|error| send(FeedMessage::Notice(error))).ok()
        });
        Self {
            status: FeedStatus::Failed,
            verdict: None,
            wanted,
            deliveries,
            pictures: BTreeMap::new(),
            decode,
        }
    }

    /// Takes in what the thread has done. It gives the warnings, and the reason if there is to be no verdict.
    pub(crate) fn poll(&mut self) -> Vec<Error> {
        let mut notices = Vec::new();
        for delivery in self.deliveries.try_iter() {
            match delivery {
                // One frame that cannot be read leaves the alignment as good as it was.
                FeedMessage::Status(_) if matches!(self.status, FeedStatus::Aligned(..)) => {}
                FeedMessage::Status(status) => self.status = status,
                FeedMessage::Picture(retrace, image) => _ = self.pictures.insert(retrace, image),
                FeedMessage::Notice(notice) => notices.push(notice),
                FeedMessage::Verdict(verdict) => self.verdict = Some(verdict),
            }
        }
        notices
    }

    /// Asks for the pictures from a retrace on, and gives the first once it has come: `Some(None)` if the capture lacks it.
    pub(crate) fn picture(&mut self, retrace: u64) -> Option<&Option<Image>> {
        // The thread has ended only after an error, which has been reported.
        let _ = self.wanted.send(retrace);
        self.pictures.retain(|&at, _| is_near(at, retrace));
        #[cfg(target_family = "wasm")]
        if let std::collections::btree_map::Entry::Vacant(place) = self.pictures.entry(retrace) {
            place.insert((self.decode)(retrace)?);
        }
        self.pictures.get(&retrace)
    }
}

/// Whether a picture is kept while another retrace is on the screen. The thread follows the same rule.
fn is_near(retrace: u64, shown: u64) -> bool {
    retrace.abs_diff(shown) <= LOOKAHEAD
}

/// Sends the warnings, the verdict and the runs that differ.
fn announce(comparison: &mut CaptureComparison, recording: &Recording, send: &dyn Fn(FeedMessage)) {
    let verdict = comparison.findings.summary.first().cloned().map(FeedMessage::Verdict);
    comparison
        .warnings
        .drain(..)
        .chain(recording.warnings())
        .map(Error::refused)
        .map(FeedMessage::Notice)
        .chain(verdict)
        .for_each(send);
    let fidelity = comparison.findings.capture.colour;
    send(FeedMessage::Status(FeedStatus::Aligned(
        fidelity,
        comparison.differing.clone(),
        comparison.bearings.clone(),
    )));
}

/// The thread's work, until the feed is dropped.
fn serve(
    (mut comparison, mut recording): (CaptureComparison, Recording),
    requests: &Receiver<u64>,
    send: &dyn Fn(FeedMessage),
    wake: &dyn Fn(),
) -> Result<()> {
    announce(&mut comparison, &recording, send);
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
                send(FeedMessage::Picture(
                    retrace,
                    comparison.captured_at(&mut recording, retrace)?.cloned(),
                ));
                sent.push(retrace);
                if shown == Some(retrace) {
                    wake();
                }
            }
            (None, None) => return Ok(()),
        }
    }
}
