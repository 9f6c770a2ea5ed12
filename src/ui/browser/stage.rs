//! The middle of the browser, where the item shows.

use std::time::Duration;

use egui::{Color32, Frame, Rect, RichText, ScrollArea, Sense, TextStyle, Ui, Vec2, Vec2b, vec2};

use super::canvas::{self, Indexed, TextureCache};
use super::tiles;
use super::view::{ItemView, Transport, ViewOptions};
use crate::Error;
use crate::error::printable;
use crate::formats::ilbm::{Colours, Cycle, Ilbm};
use crate::formats::{Level, WIDTH};
use crate::tools::media::{Base, Content, Decoded, as_text};
use crate::ui::kit;

const MARGIN: f32 = 12.0;
/// The slot of a picture that is no entry of a bank.
const MAIN: usize = usize::MAX;
const BYTES_A_LINE: usize = 16;

pub(super) fn fault(ui: &mut Ui, error: &Error) {
    let text = RichText::new(printable(&error.to_string())).color(kit::TROUBLE);
    Frame::new()
        .inner_margin(2.0 * MARGIN)
        .show(ui, |ui| ui.centered_and_justified(|ui| ui.label(text)));
}

pub(super) fn show(ui: &mut Ui, view: &mut ItemView, shown_as: &ViewOptions) {
    if let Err(error) = &view.decoded {
        return fault(ui, error);
    }
    let room = ui.available_size() - Vec2::splat(2.0 * MARGIN);
    let area = ScrollArea::both().id_salt(view.position).auto_shrink(false).show(ui, |ui| {
        let wanted = std::mem::take(&mut view.scrolling.wanted);
        if wanted != Vec2::ZERO {
            ui.scroll_with_delta(-wanted * room / 2.0);
        }
        Frame::new().inner_margin(MARGIN).show(ui, |ui| content(ui, view, shown_as, room));
    });
    let excess = area.content_size - area.inner_rect.size();
    let overflows = Vec2b::new(excess.x > 1.0, excess.y > 1.0);
    if std::mem::replace(&mut view.scrolling.overflows, overflows) != overflows {
        ui.ctx().request_repaint();
    }
}

fn content(ui: &mut Ui, view: &mut ItemView, shown_as: &ViewOptions, room: Vec2) {
    let paint = view.painter(shown_as);
    let ItemView { decoded: Ok(Decoded { content, bytes, .. }), canvas, transport, .. } = view
    else {
        return;
    };
    match content {
        Content::Picture(ilbm) => {
            let picture = still(ui, ilbm, paint(ilbm.colours, Base::default()), shown_as);
            centred(ui, canvas, &picture, shown_as.zoom(), room);
        }
        Content::Movie(movie) => {
            let picture = movie_frame(transport, paint(movie.colours(), Base::default()), shown_as);
            centred(ui, canvas, &picture, shown_as.zoom(), room);
        }
        Content::Bank(bank) => tiles::show(ui, canvas, bank, room, shown_as, &paint),
        Content::Font { glyphs, sample } => {
            let picture = Indexed::opaque(
                sample.width,
                &sample.pixels,
                paint(glyphs.colours.as_deref().copied(), Base::default()),
            );
            let scale = canvas::scale(ui, shown_as.zoom(), picture.size(), room * vec2(1.0, 0.25));
            let used = centred(
                ui,
                canvas,
                &picture,
                Some((scale * ui.pixels_per_point()).round() as usize),
                vec2(room.x, 0.0),
            );
            ui.add_space(MARGIN);
            tiles::show(
                ui,
                canvas,
                glyphs,
                room - vec2(0.0, used.y + 2.0 * MARGIN),
                shown_as,
                &paint,
            );
        }
        Content::Palettes { palettes, bits } => {
            swatches(ui, &palettes[transport.frame], *bits, room)
        }
        Content::Tune { title, .. } => {
            let state = if matches!(view.tune, Some(Ok(_))) { "Playing" } else { "Stopped" };
            let text = RichText::new(format!("♫\n{title}\n{state}")).size(24.0);
            ui.add_sized(room, egui::Label::new(text).halign(egui::Align::Center));
        }
        Content::Text(text) => {
            let text: Vec<_> = text.lines().collect();
            lines(ui, text.len(), |line| text[line].into());
        }
        Content::Data if shown_as.as_text => {
            let text: Vec<_> =
                bytes.split(|&byte| byte == b'\n').flat_map(|line| line.chunks(100)).collect();
            lines(ui, text.len(), |line| as_text(text[line]).trim_end().replace('\n', " "));
        }
        Content::Data => {
            lines(ui, bytes.len().div_ceil(BYTES_A_LINE), |line| hexadecimal(bytes, line))
        }
    }
}

fn still<'a>(ui: &Ui, ilbm: &'a Ilbm, mut colours: Colours, shown_as: &ViewOptions) -> Indexed<'a> {
    if shown_as.cycling && ilbm.cycles.iter().any(Cycle::is_active) {
        let elapsed = Duration::from_secs_f64(ui.input(|input| input.time));
        ilbm.cycles.iter().for_each(|cycle| cycle.apply(&mut colours, elapsed));
        ui.ctx().request_repaint_after(Duration::from_secs(1) / 30);
    }
    let picture = Indexed::opaque(ilbm.picture.width, &ilbm.picture.pixels, colours);
    if !shown_as.transparency {
        return picture;
    }
    let mask = ilbm.mask.as_ref().map(|mask| &mask.pixels[..]);
    Indexed { transparent: ilbm.transparent, mask, ..picture }
}

fn movie_frame<'a>(
    transport: &'a Transport,
    colours: Colours,
    shown_as: &ViewOptions,
) -> Indexed<'a> {
    let mask = shown_as.mark_unwritten.then_some(&transport.projector.written()[..]);
    Indexed {
        mask,
        frame: transport.frame,
        ..Indexed::opaque(WIDTH, transport.projector.pixels(), colours)
    }
}

/// Returns the space that it took.
fn centred(
    ui: &mut Ui,
    canvas: &mut TextureCache,
    picture: &Indexed,
    zoom: Option<usize>,
    room: Vec2,
) -> Vec2 {
    let scale = canvas::scale(ui, zoom, picture.size(), room);
    let size = picture.size() * scale;
    let (_, space) = ui.allocate_space(size.max(room));
    canvas.draw(ui, MAIN, picture, space.center() - size / 2.0, scale);
    space.size()
}

fn swatches(ui: &mut Ui, colours: &Colours, bits: u8, room: Vec2) {
    let side = (room.min_elem() / 16.0).floor().max(8.0);
    let (_, space) = ui.allocate_space(room.max(Vec2::splat(16.0 * side)));
    let corner = (space.center() - Vec2::splat(8.0 * side)).round();
    for (index, &colour) in (0..=255_u8).zip(colours) {
        let [red, green, blue] = colour;
        let fill = Color32::from_rgb(red, green, blue);
        let swatch = Rect::from_min_size(
            corner + side * vec2((index % 16).into(), (index / 16).into()),
            Vec2::splat(side),
        );
        ui.painter().rect_filled(swatch.shrink(1.0), 2.0, fill);
        if side >= 26.0 {
            let ink = if fill.intensity() > 0.5 { Color32::BLACK } else { Color32::WHITE };
            kit::tag(ui, swatch, &index.to_string(), ink.gamma_multiply(0.7));
        }
        ui.interact(swatch, ui.id().with(index), Sense::hover()).on_hover_ui(|ui| {
            let [r, g, b] =
                if bits == 6 { colour.map(|level| Level::narrow(level).get()) } else { colour };
            ui.label(format!("index {index}: {r}, {g}, {b}  (#{red:02x}{green:02x}{blue:02x})"));
        });
    }
}

/// Lines of fixed-width text. Only those in sight are made.
fn lines(ui: &mut Ui, count: usize, line: impl Fn(usize) -> String) {
    const LONGEST: usize = 1000;
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
    let height = ui.text_style_height(&TextStyle::Monospace).ceil() + 2.0;
    let (top, sight) = (ui.cursor().top(), ui.clip_rect());
    let first = (((sight.top() - top) / height) as usize).min(count);
    let end = (((sight.bottom() - top) / height) as usize + 1).clamp(first, count);
    ui.add_space(first as f32 * height);
    for number in first..end {
        let text: String = line(number).chars().take(LONGEST).collect();
        let drawn = ui.monospace(text).rect.height();
        ui.add_space(height - drawn);
    }
    ui.allocate_space(vec2(0.0, (count - end) as f32 * height));
}

fn hexadecimal(bytes: &[u8], line: usize) -> String {
    let row = bytes.chunks(BYTES_A_LINE).nth(line).unwrap_or_default();
    let digits: String = row.iter().map(|byte| format!("{byte:02x} ")).collect();
    let text: String =
        row.iter().map(|&byte| if (32..127).contains(&byte) { byte.into() } else { '.' }).collect();
    format!("{:06x}  {digits:<48} {text}", line * BYTES_A_LINE)
}
