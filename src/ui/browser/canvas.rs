//! Indexed pictures on the screen, each pixel a whole number of the screen's.

use std::collections::HashMap;

use egui::emath::GuiRounding;
use egui::{
    Color32, ColorImage, Context, Pos2, Rect, Sense, TextureHandle, TextureOptions, Ui, Vec2, pos2,
    vec2,
};

use crate::formats::ilbm::Colours;

/// Every graphics adapter takes textures of this size, so larger pictures are cut up.
const PIECE: usize = 2048;
/// The side of a square of the pattern behind transparent pixels, in points.
const CHECK: f32 = 8.0;
const CHECK_COLOURS: [Color32; 2] = [Color32::from_gray(52), Color32::from_gray(68)];

/// A picture, and how to colour it.
pub(super) struct Indexed<'a> {
    pub(super) width: usize,
    pub(super) pixels: &'a [u8],
    pub(super) colours: Colours,
    pub(super) transparent: Option<u8>,
    /// The picture is transparent where this is 0.
    pub(super) mask: Option<&'a [u8]>,
    /// Tells pictures apart that take turns in one slot.
    pub(super) frame: usize,
}

impl<'a> Indexed<'a> {
    pub(super) fn opaque(width: usize, pixels: &'a [u8], colours: Colours) -> Self {
        Self { width, pixels, colours, transparent: None, mask: None, frame: 0 }
    }

    pub(super) fn size(&self) -> Vec2 {
        vec2(self.width as f32, (self.pixels.len() / self.width) as f32)
    }

    fn colour(&self, at: usize) -> Color32 {
        let index = self.pixels[at];
        let [red, green, blue] = self.colours[usize::from(index)];
        let clear = self.transparent == Some(index) || self.mask.is_some_and(|mask| mask[at] == 0);
        if clear { Color32::TRANSPARENT } else { Color32::from_rgb(red, green, blue) }
    }

    fn upload(&self, ctx: &Context) -> Vec<(Vec2, TextureHandle)> {
        let (width, height) = (self.width, self.pixels.len() / self.width);
        let corners = (0..height)
            .step_by(PIECE)
            .flat_map(|top| (0..width).step_by(PIECE).map(move |left| (left, top)));
        let piece = |(left, top): (usize, usize)| {
            let size = [PIECE.min(width - left), PIECE.min(height - top)];
            let places = (top..top + size[1]).flat_map(|y| (y * width + left..).take(size[0]));
            let image = ColorImage::new(size, places.map(|at| self.colour(at)).collect());
            (
                vec2(left as f32, top as f32),
                ctx.load_texture("picture", image, TextureOptions::NEAREST),
            )
        };
        corners.map(piece).collect()
    }
}

/// The textures of one item, made when first seen and again when their look changes.
#[derive(Default)]
pub(super) struct TextureCache {
    slots: HashMap<usize, Uploaded>,
    checks: Option<TextureHandle>,
}

#[derive(Default)]
struct Uploaded {
    look: Option<u64>,
    pieces: Vec<(Vec2, TextureHandle)>,
}

impl TextureCache {
    /// Draws a picture at `scale` points a pixel, and tells under the pointer which index is there.
    pub(super) fn draw(
        &mut self,
        ui: &Ui,
        slot: usize,
        picture: &Indexed,
        corner: Pos2,
        scale: f32,
    ) {
        let rect = Rect::from_min_size(
            corner.round_to_pixels(ui.pixels_per_point()),
            picture.size() * scale,
        );
        self.checkerboard(ui, rect);
        let look = Some(egui::util::hash((
            &picture.colours,
            picture.transparent,
            picture.mask.is_some(),
            picture.frame,
        )));
        let uploaded = self.slots.entry(slot).or_default();
        if uploaded.look != look {
            *uploaded = Uploaded { look, pieces: picture.upload(ui.ctx()) };
        }
        for (offset, texture) in &uploaded.pieces {
            let place =
                Rect::from_min_size(rect.min + *offset * scale, texture.size_vec2() * scale);
            ui.painter().image(
                texture.id(),
                place,
                Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
        let response = ui.interact(rect, ui.id().with(slot), Sense::hover());
        if let Some(pointer) = response.hover_pos() {
            let pixel = ((pointer - rect.min) / scale).min(picture.size() - Vec2::splat(1.0));
            let (x, y) = (pixel.x as usize, pixel.y as usize);
            response.on_hover_text_at_pointer(format!(
                "{x}, {y}: index {}",
                picture.pixels[y * picture.width + x]
            ));
        }
    }

    fn checkerboard(&mut self, ui: &Ui, rect: Rect) {
        let texture = self.checks.get_or_insert_with(|| {
            let [dark, light] = CHECK_COLOURS;
            let image = ColorImage::new([2, 2], vec![dark, light, light, dark]);
            ui.ctx().load_texture("checks", image, TextureOptions::NEAREST_REPEAT)
        });
        let repeats = Rect::from_min_size(Pos2::ZERO, rect.size() / (2.0 * CHECK));
        ui.painter().image(texture.id(), rect, repeats, Color32::WHITE);
    }
}

/// Points a pixel: `zoom` of the screen's pixels, or else as many as let `size` fit in `room`.
pub(super) fn scale(ui: &Ui, zoom: Option<usize>, size: Vec2, room: Vec2) -> f32 {
    let fitting = || ((room / size).min_elem() * ui.pixels_per_point()).floor().max(1.0);
    zoom.map_or_else(fitting, |zoom| zoom as f32) / ui.pixels_per_point()
}
