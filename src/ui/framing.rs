//! Where the picture goes on the surface, and in which colours.

use egui::{Pos2, Rect, Vec2, vec2};

use super::picture::{Aspect, PictureOptions};
use crate::formats::{HEIGHT, Pixels, WIDTH};

/// The place of a picture `columns` wide, centred in `space`. Both are in whole pixels of the display.
pub(super) fn fit(space: Rect, columns: usize, options: PictureOptions) -> Rect {
    let source = vec2(columns as f32, HEIGHT as f32);
    let tallness = match options.aspect {
        Aspect::FourThirds => 1.2,
        Aspect::Square => 1.0,
    };
    let shape = source * vec2(1.0, tallness);
    let filling = (shape * (space.size() / shape).min_elem()).round();
    let scales = (1..=(space.height() / source.y) as u32).rev();
    let whole = scales
        .map(|rows| source * vec2((rows as f32 / tallness).round(), rows as f32))
        .find(|size| options.whole_pixels && size.x <= space.width());
    let size = whole.unwrap_or(filling).max(Vec2::splat(1.0));
    Rect::from_min_size((space.center() - size / 2.0).floor(), size)
}

/// The framebuffer's pixel at a point, which may be off the screen. `area` is the whole picture's place.
pub(super) fn pixel_at(area: Rect, columns: usize, point: Pos2) -> (i32, i32) {
    let at = ((point - area.min) / area.size() * vec2(columns as f32, HEIGHT as f32)).floor();
    (at.x as i32, at.y as i32)
}

/// The index of the screen's pixel at a framebuffer position, if it is on the screen.
pub(super) fn offset_of((x, y): (i32, i32)) -> Option<usize> {
    let (x, y) = (usize::try_from(x).ok()?, usize::try_from(y).ok()?);
    (x < WIDTH && y < HEIGHT).then(|| y * WIDTH + x)
}

pub(super) fn paint(pixels: &Pixels, colours: &[[u8; 3]; 256], rgba: &mut Vec<u8>) {
    let colours = colours.map(|[red, green, blue]| [red, green, blue, u8::MAX]);
    rgba.resize(4 * pixels.len(), 0);
    for (pixel, &index) in rgba.as_chunks_mut().0.iter_mut().zip(pixels) {
        *pixel = colours[usize::from(index)];
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Game;
    use crate::engine::machine::{Machine, Settings};

    fn fitted(width: f32, height: f32, aspect: Aspect, whole_pixels: bool) -> [f32; 4] {
        let options = PictureOptions { aspect, whole_pixels, ..Default::default() };
        let area = fit(Rect::from_min_size(Pos2::ZERO, vec2(width, height)), WIDTH, options);
        [area.left(), area.top(), area.width(), area.height()]
    }

    #[test]
    fn the_picture_is_centred_at_its_aspect() {
        assert_eq!(fitted(1920.0, 1080.0, Aspect::FourThirds, false), [240.0, 0.0, 1440.0, 1080.0]);
        assert_eq!(fitted(1600.0, 1200.0, Aspect::FourThirds, false), [0.0, 0.0, 1600.0, 1200.0]);
        assert_eq!(fitted(640.0, 1000.0, Aspect::Square, false), [0.0, 300.0, 640.0, 400.0]);
    }

    #[test]
    fn whole_pixels_keep_the_nearest_shape_unless_nothing_fits() {
        assert_eq!(fitted(1920.0, 1080.0, Aspect::FourThirds, true), [320.0, 40.0, 1280.0, 1000.0]);
        assert_eq!(fitted(1920.0, 1200.0, Aspect::FourThirds, true), [160.0, 0.0, 1600.0, 1200.0]);
        assert_eq!(fitted(160.0, 120.0, Aspect::FourThirds, true), [0.0, 0.0, 160.0, 120.0]);
    }

    #[test]
    fn a_smooth_fade_moves_between_retraces_and_meets_the_next() {
        let mut machine = Machine::new(&Game::demo().unwrap(), &Settings::new("demo")).unwrap();
        (0..20).for_each(|_| machine.step().unwrap());
        let light = |machine: &Machine, between| -> u32 {
            machine
                .frame()
                .colours(Some(between))
                .as_flattened()
                .iter()
                .map(|&it| u32::from(it))
                .sum()
        };
        let [start, middle, end] = [0.0, 0.5, 1.0].map(|between| light(&machine, between));
        machine.step().unwrap();
        assert!(start < middle && middle < end);
        assert_eq!(end, light(&machine, 0.0));
    }
}
