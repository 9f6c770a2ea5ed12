//! The DAC beside the source palette, and the pixel under the pointer.

use egui::{Color32, Rect, Sense, StrokeKind, Ui, Vec2, vec2};

use super::DebugScope;
use crate::formats::{Level, Palette};
use crate::ui::framing;

const SWATCH: f32 = 8.0;

pub(super) fn ui(ui: &mut Ui, scope: &DebugScope) {
    let frame = scope.machine().frame();
    let pixel = scope.pointer.and_then(|at| Some((at, frame.pixels()[framing::offset_of(at)?])));
    let mut hovered = None;
    ui.horizontal(|ui| {
        for (name, palette) in [("DAC", frame.dac()), ("Source palette", frame.source_palette())] {
            ui.vertical(|ui| {
                ui.label(name);
                hovered = swatches(ui, palette, pixel.map(|(_, index)| index)).or(hovered);
            });
        }
    });
    let Some(index) = pixel.map(|(_, index)| index).or(hovered) else {
        ui.weak("Point at a pixel or a colour");
        return;
    };
    let levels = |palette: &Palette| palette.colour(index).map(|it| it.get().to_string()).join(" ");
    let place = pixel.map(|((x, y), _)| format!("Pixel {x}, {y}: ")).unwrap_or_default();
    ui.strong(format!("{place}index {index}"));
    ui.label(format!("DAC {}; source {}", levels(frame.dac()), levels(frame.source_palette())));
}

/// Draws 16 rows of 16 colours, and gives the index under the pointer.
fn swatches(ui: &mut Ui, palette: &Palette, marked: Option<u8>) -> Option<u8> {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(16.0 * SWATCH), Sense::hover());
    let cell = |index: u8| {
        let corner = rect.min + SWATCH * vec2(f32::from(index % 16), f32::from(index / 16));
        Rect::from_min_size(corner, Vec2::splat(SWATCH))
    };
    let mut mesh = egui::Mesh::default();
    for index in 0..=u8::MAX {
        let [red, green, blue] = palette.colour(index).map(Level::widen);
        mesh.add_colored_rect(cell(index), Color32::from_rgb(red, green, blue));
    }
    ui.painter().add(mesh);
    if let Some(index) = marked {
        ui.painter().rect_stroke(cell(index), 0, (1.5, Color32::WHITE), StrokeKind::Outside);
    }
    response
        .hover_pos()
        .and_then(|pointer| (0..=u8::MAX).find(|&index| cell(index).contains(pointer)))
}
