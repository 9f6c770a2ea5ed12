//! The title, in slanted and bevelled chrome.

use crate::math::{BLACK, Rgb, WHITE, gradient, ramp, rgb};
use crate::render::{HEIGHT, Image, PIXEL_ASPECT, Point, WIDTH};

/// A letter's outlines, in a box about 10 wide and 12 high.
type Letter = &'static [&'static [Point]];

#[rustfmt::skip]
const R: Letter = &[
    &[(0.0, 0.0), (8.0, 0.0), (10.0, 2.0), (10.0, 5.6), (8.3, 7.3), (10.2, 12.0), (6.9, 12.0),
      (5.2, 7.6), (3.0, 7.6), (3.0, 12.0), (0.0, 12.0)],
    &[(3.0, 2.5), (6.4, 2.5), (7.0, 3.1), (7.0, 4.6), (6.4, 5.2), (3.0, 5.2)],
];
#[rustfmt::skip]
const E: Letter = &[
    &[(0.0, 0.0), (10.0, 0.0), (10.0, 2.6), (3.0, 2.6), (3.0, 4.7), (8.4, 4.7), (8.4, 7.2),
      (3.0, 7.2), (3.0, 9.4), (10.0, 9.4), (10.0, 12.0), (0.0, 12.0)],
];
#[rustfmt::skip]
const T: Letter = &[
    &[(0.0, 0.0), (10.0, 0.0), (10.0, 2.6), (6.5, 2.6), (6.5, 12.0), (3.5, 12.0), (3.5, 2.6),
      (0.0, 2.6)],
];
#[rustfmt::skip]
const A: Letter = &[
    &[(0.0, 12.0), (0.0, 2.4), (2.4, 0.0), (7.6, 0.0), (10.0, 2.4), (10.0, 12.0), (7.0, 12.0),
      (7.0, 8.4), (3.0, 8.4), (3.0, 12.0)],
    &[(3.0, 3.4), (3.8, 2.6), (6.2, 2.6), (7.0, 3.4), (7.0, 5.9), (3.0, 5.9)],
];
#[rustfmt::skip]
const C: Letter = &[
    &[(2.2, 0.0), (10.0, 0.0), (10.0, 2.6), (3.8, 2.6), (3.0, 3.4), (3.0, 8.6), (3.8, 9.4),
      (10.0, 9.4), (10.0, 12.0), (2.2, 12.0), (0.0, 9.8), (0.0, 2.2)],
];
const WORD: [Letter; 7] = [R, E, T, R, A, C, E];
const PITCH: f32 = 11.3;
const SLANT: f32 = 0.28;
const BEVEL: f32 = 0.5;

/// Chrome mirrors a sky above and a desert below.
const CHROME: [(f32, u32); 6] = [
    (0.0, 0x2858c0),
    (3.5, 0x88c0f8),
    (6.2, 0xffffff),
    (6.5, 0x502018),
    (9.0, 0xd87028),
    (12.0, 0xffe8a0),
];

/// Each pixel of the screen, as a colour and how much of the pixel it covers.
pub struct Logo {
    pixels: Vec<(Rgb, f32)>,
}

impl Logo {
    /// Centred on `centre` at its top edge, `width` pixels wide.
    pub fn new((centre, top): Point, width: f32) -> Self {
        const FINENESS: usize = 3;
        let unit = width / (PITCH * WORD.len() as f32 + 12.0 * SLANT - 1.3);
        let pixel = |at: usize| {
            let within = |step: usize| (step as f32 + 0.5) / FINENESS as f32;
            let samples = (0..FINENESS * FINENESS).filter_map(|sample| {
                let x = (at % WIDTH) as f32 + within(sample % FINENESS) - (centre - width / 2.0);
                let y = ((at / WIDTH) as f32 + within(sample / FINENESS) - top) * PIXEL_ASPECT;
                colour_at((x / unit - (12.0 - y / unit) * SLANT, y / unit))
            });
            let (sum, hits) = samples.fold((BLACK, 0.0), |(sum, hits), c| (sum + c, hits + 1.0));
            (sum * (1.0 / f32::max(hits, 1.0)), hits / (FINENESS * FINENESS) as f32)
        };
        Self { pixels: (0..WIDTH * HEIGHT).map(pixel).collect() }
    }

    pub fn draw(&self, image: &mut Image) {
        self.draw_scanned(image, f32::MAX, f32::MAX);
    }

    /// Draws the rows above `beam`, the latest still glowing, with a glint at the column `glint`.
    pub fn draw_scanned(&self, image: &mut Image, beam: f32, glint: f32) {
        image.shade(0..WIDTH, 0..HEIGHT.min(beam as usize), |(x, y), behind| {
            let (colour, cover) = self.pixels[y as usize * WIDTH + x as usize];
            let shine = ramp(12.0, 0.0, (x + y * 0.8 - glint).abs()) * colour.length().min(1.0);
            behind.mix(colour.mix(WHITE, ramp(7.0, 0.0, beam - y).max(shine)), cover)
        });
    }
}

fn colour_at((x, y): Point) -> Option<Rgb> {
    let (depth, outward) = depth_in_word((x, y));
    if depth > BEVEL {
        Some(gradient(&CHROME, y + 0.25 * (x * 0.45).sin()))
    } else if depth > 0.0 {
        let facing_light = -0.55 * outward.0 - 0.83 * outward.1;
        Some(gradient(&[(-1.0, 0x703828), (0.0, 0x8890b8), (0.8, 0xffffff)], facing_light))
    } else {
        let shadowed = depth > -0.35 || depth_in_word((x - 0.7, y - 0.7)).0 > -0.2;
        shadowed.then_some(rgb(0x080818))
    }
}

/// How far a point is inside the nearest letter (negative outside), and the way to its edge.
fn depth_in_word((x, y): Point) -> (f32, Point) {
    let place = ((x + 0.65) / PITCH).floor().clamp(0.0, WORD.len() as f32 - 1.0);
    let x = x - place * PITCH;
    let (mut inside, mut distance, mut way) = (false, f32::MAX, (0.0, 0.0));
    for outline in WORD[place as usize] {
        for (a, b) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            let edge = (b.0 - a.0, b.1 - a.1);
            inside ^= (a.1 <= y) != (b.1 <= y) && x < a.0 + edge.0 * (y - a.1) / edge.1;
            let along = (x - a.0) * edge.0 + (y - a.1) * edge.1;
            let share = ramp(0.0, edge.0 * edge.0 + edge.1 * edge.1, along);
            let offset = (a.0 + edge.0 * share - x, a.1 + edge.1 * share - y);
            let length = offset.0.hypot(offset.1);
            if length < distance {
                (distance, way) = (length, (offset.0 / length, offset.1 / length));
            }
        }
    }
    (if inside { distance } else { -distance }, way)
}
