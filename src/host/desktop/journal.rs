//! `--record` and `--stats`, saved as the run goes on: a lost display or a closed console ends the
//! process with no chance to save.

use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use crate::Result;
use crate::engine::timeline::{InputScript, Timeline};
use crate::tools::output;
use crate::tools::parallel::{self, Job};
use crate::ui::platform::Stats;

/// Between writes, so that a moving mouse does not keep the disk busy.
const REST: Duration = Duration::from_millis(50);
/// The statistics are saved about once a second.
const STATS_INTERVAL: u64 = 70;

enum Page {
    Recording(Box<InputScript>),
    Stats(Stats),
}

/// Writes on a thread of its own, so that a slow disk delays no retrace.
pub(crate) struct Journal {
    entries: Sender<Page>,
    writer: Job<Result<()>>,
    saved_future: Option<u64>,
    next_stats: u64,
}

impl Journal {
    /// Leaves both files as they are until there is something to keep.
    pub(crate) fn new(recording: Option<PathBuf>, stats: Option<PathBuf>) -> Self {
        let (entries, inbox) = channel();
        let writer = parallel::spawn(move || write(&inbox, [recording, stats]));
        Self { entries, writer, saved_future: None, next_stats: 0 }
    }

    pub(super) fn keep(&mut self, timeline: &Timeline, stats: Stats) {
        let has_input = self.saved_future.replace(timeline.future()) != Some(timeline.future());
        if has_input {
            self.send(Page::Recording(timeline.recording().into()));
        }
        if has_input || stats.pacing.retraces >= self.next_stats {
            self.next_stats = stats.pacing.retraces + STATS_INTERVAL;
            self.send(Page::Stats(stats));
        }
    }

    /// Saves the final state, and tells whether that worked.
    pub(super) fn finish(mut self, timeline: &Timeline, stats: Stats) -> Result<()> {
        self.saved_future = None;
        self.keep(timeline, stats);
        drop(self.entries);
        self.writer.join()
    }

    fn send(&self, entry: Page) {
        self.entries.send(entry).expect("the writer runs for as long as this sender is there");
    }
}

/// A write that fails is made good by the next, so only the last one of each file counts.
fn write(inbox: &Receiver<Page>, paths: [Option<PathBuf>; 2]) -> Result<()> {
    let mut outcomes = [Ok(()), Ok(())];
    for first in inbox {
        let (mut recording, mut stats) = (None, None);
        for entry in std::iter::once(first).chain(inbox.try_iter()) {
            match entry {
                Page::Recording(latest) => recording = Some(latest),
                Page::Stats(latest) => stats = Some(latest),
            }
        }
        let texts = [recording.map(|it| it.to_string()), stats.map(|it| json(&it))];
        for ((path, text), outcome) in paths.iter().zip(texts).zip(&mut outcomes) {
            if let (Some(path), Some(text)) = (path, text) {
                *outcome = output::write(path, text.as_bytes());
            }
        }
        std::thread::sleep(REST);
    }
    outcomes.into_iter().collect()
}

fn json(stats: &Stats) -> String {
    serde_json::to_string_pretty(stats).expect("numbers and a name are valid JSON") + "\n"
}
