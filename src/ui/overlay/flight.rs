//! The notice of a story's flight, which takes no time and would otherwise pass unseen.

use egui::text::LayoutJob;
use egui::{Align, Context, FontId, Id, LayerId, Order, Rect, vec2};

use crate::engine::session::{Activity, View};
use crate::ui::kit::TEXT;

/// How many retraces it shows for.
const NEWS: u64 = 210;
/// The room that it needs beside the picture, or else above it.
const WIDTH: f32 = 104.0;
const HEIGHT: f32 = 26.0;

/// What is left of `space` for the picture, which would be at `picture` if it had it all.
pub(crate) fn leave_room(space: Rect, picture: Rect) -> Rect {
    let has_room = picture.left() - space.left() >= WIDTH || picture.top() - space.top() >= HEIGHT;
    if has_room { space } else { space.with_min_y(space.top() + HEIGHT) }
}

pub(crate) fn ui(ctx: &Context, view: &View, space: Rect, picture: Rect) {
    let now = view.picture.retrace;
    let Some((at, number)) = view.lanes.flights.at(now) else { return };
    let Some(left) = NEWS.checked_sub(now.0 - at.0) else { return };
    if view.activity == Activity::Playing {
        ctx.request_repaint_after(view.machine.refresh().duration(left + 1));
    }
    let beside = space.with_max_x(picture.left());
    let margin = if beside.width() >= WIDTH { beside } else { space.with_max_y(picture.top()) };
    let text = format!("Mission {number} accomplished");
    let mut job = LayoutJob::simple(text, FontId::proportional(16.0), TEXT, margin.width());
    job.halign = Align::Center;
    let painter = ctx.layer_painter(LayerId::new(Order::Background, Id::new("flight")));
    let galley = painter.layout_job(job);
    painter.galley(margin.center() - vec2(0.0, galley.size().y / 2.0), galley, TEXT);
}
