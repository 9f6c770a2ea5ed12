//! Brief notices in a corner of the picture.

use std::time::{Duration, Instant};

use egui::{Area, Color32, Context, Id, Rect, RichText, vec2};

use super::{ACCENT, plate};

const FEEDBACK_TIME: Duration = Duration::from_millis(1500);
const WARNING_TIME: Duration = Duration::from_secs(6);
const MOST_WARNINGS: usize = 3;

/// Each text with the time at which it goes.
#[derive(Default)]
pub(in crate::player) struct Toasts {
    feedback: Option<(String, Instant)>,
    warnings: Vec<(String, Instant)>,
}

impl Toasts {
    /// Shows the effect of an action, in place of the last one's.
    pub(in crate::player) fn feedback(&mut self, text: impl Into<String>) {
        self.feedback = Some((text.into(), Instant::now() + FEEDBACK_TIME));
    }

    pub(in crate::player) fn warning(&mut self, text: String) {
        self.warnings.drain(..(self.warnings.len() + 1).saturating_sub(MOST_WARNINGS));
        self.warnings.push((text, Instant::now() + WARNING_TIME));
    }

    pub(in crate::player) fn ui(&mut self, ctx: &Context, space: Rect) {
        let now = Instant::now();
        self.feedback.take_if(|(_, until)| *until <= now);
        self.warnings.retain(|&(_, until)| until > now);
        let Some(next_change) = self.feedback.iter().chain(&self.warnings).map(|it| it.1).min()
        else {
            return;
        };
        ctx.request_repaint_after(next_change - now);
        let area = Area::new(Id::new("toasts")).order(egui::Order::Tooltip).interactable(false);
        area.fade_in(false).fixed_pos(space.min + vec2(12.0, 12.0)).show(ctx, |ui| {
            ui.set_max_width((space.width() - 24.0).clamp(0.0, 640.0));
            if let Some((text, _)) = &self.feedback {
                plate()
                    .show(ui, |ui| ui.label(RichText::new(text).size(18.0).color(Color32::WHITE)));
            }
            for (text, _) in &self.warnings {
                plate().show(ui, |ui| ui.colored_label(ACCENT, text));
            }
        });
    }
}
