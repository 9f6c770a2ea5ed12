//! A bank as rows of captioned tiles.

use egui::{Align2, Rect, Sense, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, vec2};

use super::canvas::{Indexed, TextureCache};
use super::view::ViewOptions;
use crate::error::printable;
use crate::formats::ilbm::Colours;
use crate::tools::media::{Bank, BankEntry, Base, Cel, Gap, GapKind};
use crate::ui::kit;

const GAP: f32 = 10.0;
const CAPTION_HEIGHT: f32 = 16.0;
/// Enough for small text. Measuring thousands of captions in every frame would be slow.
const LETTER_WIDTH: f32 = 6.5;
const SMALLEST_TILE: Vec2 = vec2(48.0, 20.0);
const LARGEST_FITTED_ZOOM: usize = 6;

/// The zoom is the largest at which all the tiles fit in `room`, unless the user has chosen one.
pub(super) fn show(
    ui: &mut Ui,
    canvas: &mut TextureCache,
    bank: &Bank,
    room: Vec2,
    shown_as: &ViewOptions,
    paint: &impl Fn(Option<Colours>, Base) -> Colours,
) {
    let mut entries: Vec<_> = bank.entries.iter().collect();
    if !shown_as.game_order {
        entries.sort_by_key(|entry| entry.position.unwrap_or(usize::MAX));
    }
    let scale_of = |zoom: usize| zoom as f32 / ui.pixels_per_point();
    let fits = |&zoom: &usize, height: f32| {
        let (_, size) = lay_out(&entries, scale_of(zoom), room.x);
        size.x <= room.x && size.y <= height
    };
    // Too many to fit at all, they are scrolled through at a size that can still be made out.
    let fitted = || {
        (2..=LARGEST_FITTED_ZOOM)
            .rfind(|zoom| fits(zoom, room.y))
            .or(Some(2).filter(|zoom| fits(zoom, f32::INFINITY)))
    };
    let scale = scale_of(shown_as.zoom().or_else(fitted).unwrap_or(1));
    let (tiles, size) = lay_out(&entries, scale, room.x);
    let origin = ui.allocate_space(size).1.min.to_vec2();
    for (entry, tile) in entries.into_iter().zip(tiles) {
        let tile = tile.translate(origin);
        if !ui.is_rect_visible(tile) {
            continue;
        }
        let (area, strip) = tile.split_top_bottom_at_y(tile.bottom() - CAPTION_HEIGHT);
        match (&entry.cel, entry.position) {
            (Ok(Cel { picture, transparent, base, .. }), Some(slot)) => {
                let colours = paint(bank.colours.as_deref().copied(), *base);
                // Glyphs, which alone have colours of their own, read better on plain black.
                let transparent =
                    Some(*transparent).filter(|_| shown_as.transparency && bank.colours.is_none());
                let picture = Indexed {
                    transparent,
                    ..Indexed::opaque(picture.width, &picture.pixels, colours)
                };
                let corner =
                    Align2::CENTER_BOTTOM.align_size_within_rect(picture.size() * scale, area).min;
                canvas.draw(ui, slot, &picture, corner, scale);
            }
            (Err(gap), _) => mark(ui, area, gap),
            (Ok(_), None) => {}
        }
        caption(ui, strip, entry, shown_as.game_order);
    }
}

/// Each entry's tile, with those of a row on one baseline, and the size of the whole.
fn lay_out(entries: &[&BankEntry], scale: f32, width: f32) -> (Vec<Rect>, Vec2) {
    let mut tiles: Vec<Rect> = Vec::with_capacity(entries.len());
    let (mut corner, mut extent, mut row_start) = (egui::Pos2::ZERO, Vec2::ZERO, 0);
    let level = |row: &mut [Rect], bottom: f32| row.iter_mut().for_each(|tile| tile.max.y = bottom);
    for entry in entries {
        let pixels = entry
            .cel
            .as_ref()
            .map_or(Vec2::ZERO, |cel| vec2(cel.picture.width as f32, cel.picture.height as f32));
        let size = (pixels * scale).max(room_for_text(entry)) + vec2(0.0, CAPTION_HEIGHT);
        if corner.x > 0.0 && corner.x + size.x > width {
            level(&mut tiles[row_start..], extent.y);
            (corner, row_start) = (egui::pos2(0.0, extent.y + GAP), tiles.len());
        }
        tiles.push(Rect::from_min_size(corner, size));
        extent = extent.max(corner.to_vec2() + size);
        corner.x += size.x + GAP;
    }
    level(&mut tiles[row_start..], extent.y);
    (tiles, extent)
}

fn room_for_text(entry: &BankEntry) -> Vec2 {
    let status = entry.cel.as_ref().err().map_or(0, |gap| gap.kind.name().len());
    let caption = entry.name.chars().count() + if entry.numbers.is_empty() { 0 } else { 3 };
    SMALLEST_TILE.max(vec2(status.max(caption) as f32 * LETTER_WIDTH, 0.0))
}

fn mark(ui: &Ui, area: Rect, gap: &Gap) {
    let colour = match gap.kind {
        GapKind::Blank => kit::DIM,
        GapKind::Unsupported => kit::ACCENT,
        GapKind::Missing | GapKind::Damaged => kit::TROUBLE,
    };
    ui.painter().rect_stroke(area, 3.0, (1.0, colour.gamma_multiply(0.6)), StrokeKind::Inside);
    kit::tag(ui, area.expand(GAP / 2.0), gap.kind.name(), colour);
    ui.interact(area, ui.id().with(("gap", area.min.x as i32, area.min.y as i32)), Sense::hover())
        .on_hover_text(&gap.reason);
}

fn caption(ui: &Ui, strip: Rect, entry: &BankEntry, game_order: bool) {
    let name = printable(&entry.name);
    let number = entry.numbers.first().copied().filter(|_| game_order);
    let text = match (number, entry.position) {
        (Some(number), _) => format!("{number} {name}"),
        (None, Some(position)) if name.is_empty() => position.to_string(),
        _ => name,
    };
    kit::tag(ui, strip.expand(GAP / 2.0), &text, kit::TEXT);
    let response =
        ui.interact(strip, ui.id().with((entry.position, &entry.numbers)), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, describe(entry)));
    response.on_hover_ui(|ui| drop(ui.label(describe(entry))));
}

fn describe(entry: &BankEntry) -> String {
    let mut lines = Vec::from_iter(Some(printable(&entry.name)).filter(|name| !name.is_empty()));
    lines.extend(entry.position.map(|position| format!("position {position}")));
    lines.extend(entry.numbers.iter().map(|number| format!("game number {number}")));
    lines.push(match &entry.cel {
        Ok(Cel { picture, transparent, offset: [dx, dy], .. }) => {
            format!(
                "{} × {}, transparent {transparent}, offset {dx}, {dy}",
                picture.width, picture.height
            )
        }
        Err(gap) => format!("{}: {}", gap.kind.name(), gap.reason),
    });
    lines.join("\n")
}
