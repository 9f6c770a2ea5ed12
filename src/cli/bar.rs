//! The progress bar on standard error, which shows only on a terminal.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::game::source::unpacking_progress;
use crate::tools::parallel;
use crate::tools::progress::ProgressMeter;

const STEPS: u64 = 10_000;
const REDRAW: Duration = Duration::from_millis(100);

/// Shows a bar for as long as `work` runs.
pub(super) fn with_bar<T>(work: impl FnOnce(&ProgressMeter) -> T) -> T {
    let (meter, (working, end)) = (&ProgressMeter::default(), mpsc::channel::<()>());
    let draw = move || {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left");
        let bar = ProgressBar::new(STEPS).with_style(style.expect("the template is valid"));
        while end.recv_timeout(REDRAW) == Err(RecvTimeoutError::Timeout) {
            let (activity, share) =
                unpacking_progress().map_or(meter.read(), |it| ("Unpacking", it));
            if activity != bar.message() {
                bar.set_message(activity);
                bar.reset();
            }
            if !activity.is_empty() {
                bar.set_position((share * STEPS as f32) as u64);
            }
        }
        bar.finish_and_clear();
    };
    let work = move || {
        let _working = working;
        work(meter)
    };
    parallel::both(draw, work).1
}
