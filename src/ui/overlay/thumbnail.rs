//! The picture, time and chapter of the place that is pointed at on the seek bar.

use egui::{Align2, Area, ColorImage, Context, Id, Image, Label, Pos2, TextureHandle, Vec2, vec2};

use super::clock_time;
use crate::engine::machine::Retrace;
use crate::engine::session::{Order, View};
use crate::formats::{HEIGHT, WIDTH};
use crate::ui::action::Action;
use crate::ui::{framing, kit};

const SIZE: Vec2 = vec2(208.0, 156.0);

#[derive(Default)]
pub(super) struct SeekThumbnail {
    /// The retrace last asked for. The next waits for its answer, so that none pile up.
    asked: Option<Retrace>,
    shown: Option<(Retrace, TextureHandle)>,
}

impl SeekThumbnail {
    /// Shows `retrace` above `foot`, and gives the order that gets its picture, if one is due.
    pub(super) fn ui(
        &mut self,
        ctx: &Context,
        view: &View,
        retrace: Retrace,
        foot: Pos2,
    ) -> Option<Action> {
        let answer = view.glimpse.as_ref().filter(|(at, _)| Some(*at) == self.asked);
        if let Some((at, frame)) = answer
            && self.shown.as_ref().is_none_or(|(shown, _)| shown != at)
        {
            // Undimmed, since a fade's black says nothing of its scene.
            let mut rgba = Vec::new();
            framing::paint(frame.pixels(), &frame.source_palette().rgb8(), &mut rgba);
            let image = ColorImage::from_rgba_unmultiplied([WIDTH, HEIGHT], &rgba);
            self.shown = Some((*at, ctx.load_texture("seek thumbnail", image, Default::default())));
        }
        let area = Area::new(Id::new("seek thumbnail")).order(egui::Order::Tooltip).fade_in(false);
        area.interactable(false).pivot(Align2::CENTER_BOTTOM).fixed_pos(foot).show(ctx, |ui| {
            kit::plate().inner_margin(6).show(ui, |ui| {
                ui.set_width(SIZE.x);
                let (_, rect) = ui.allocate_space(SIZE);
                self.shown.iter().for_each(|(_, texture)| Image::new(texture).paint_at(ui, rect));
                let time = clock_time(view.machine.refresh(), retrace);
                ui.add(Label::new(format!("{time}  {}", view.title_at(retrace))).truncate());
            });
        });
        let is_due = self.asked.is_none_or(|asked| answer.is_some() && asked != retrace);
        is_due.then(|| Order::Glimpse(*self.asked.insert(retrace)).into())
    }
}
