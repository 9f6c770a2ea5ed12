//! Brief notices in a corner of the picture.

use std::collections::HashSet;
use std::time::Duration;

use egui::{Area, Context, Id, Rect, RichText, vec2};

use crate::ui::kit::{ACCENT, TEXT, plate};

const FEEDBACK_SECONDS: f64 = 1.5;
const REPORT_SECONDS: f64 = 6.0;
const MOST_REPORTS: usize = 3;

/// Each text with the time at which it goes, which is set when it is first drawn.
#[derive(Default)]
pub(crate) struct Toasts {
    feedback: Option<(String, Option<f64>)>,
    reports: Vec<(String, Option<f64>)>,
    known: HashSet<String>,
}

impl Toasts {
    /// Shows the effect of an action, in place of the last one's.
    pub(crate) fn feedback(&mut self, text: String) {
        self.feedback = Some((text, None));
    }

    /// Shows a warning or a verdict, for long enough to be read.
    pub(crate) fn report(&mut self, text: String) {
        self.reports.drain(..(self.reports.len() + 1).saturating_sub(MOST_REPORTS));
        self.reports.push((text, None));
    }

    /// Whether this is the first time that it is asked about a text.
    pub(crate) fn is_news(&mut self, text: &str) -> bool {
        self.known.insert(text.into())
    }

    pub(crate) fn ui(&mut self, ctx: &Context, space: Rect) {
        let now = ctx.input(|input| input.time);
        self.feedback.take_if(|(_, until)| *until.get_or_insert(now + FEEDBACK_SECONDS) <= now);
        self.reports.retain_mut(|(_, until)| *until.get_or_insert(now + REPORT_SECONDS) > now);
        let ends = self.feedback.iter().chain(&self.reports).filter_map(|&(_, until)| until);
        let Some(next_change) = ends.reduce(f64::min) else { return };
        ctx.request_repaint_after(Duration::from_secs_f64(next_change - now));
        let area = Area::new(Id::new("toasts")).order(egui::Order::Tooltip).interactable(false);
        area.fade_in(false).fixed_pos(space.min + vec2(12.0, 12.0)).show(ctx, |ui| {
            ui.set_max_width((space.width() - 24.0).clamp(0.0, 640.0));
            if let Some((text, _)) = &self.feedback {
                plate().show(ui, |ui| ui.label(RichText::new(text).size(18.0).color(TEXT)));
            }
            for (text, _) in &self.reports {
                plate().show(ui, |ui| ui.colored_label(ACCENT, text));
            }
        });
    }
}
