//! A finished frame in true colour, and flat drawing on it.

use std::ops::Range;

use super::Finish;
use crate::math::{BLACK, Rgb};

pub const WIDTH: usize = 320;
pub const HEIGHT: usize = 200;
/// A pixel's height over its width on a 4:3 monitor.
pub const PIXEL_ASPECT: f32 = 1.2;

/// Pixels from the left and from the top.
pub type Point = (f32, f32);

#[derive(Clone, Copy)]
pub struct Pixel {
    pub colour: Rgb,
    pub finish: Finish,
}

#[derive(Clone)]
pub struct Image {
    pub pixels: Vec<Pixel>,
}

impl Image {
    pub fn black() -> Self {
        Self { pixels: vec![Pixel { colour: BLACK, finish: Finish::Crisp }; WIDTH * HEIGHT] }
    }

    pub fn plot(&mut self, (x, y): Point, colour: Rgb) {
        if (0.0..WIDTH as f32).contains(&x) && (0.0..HEIGHT as f32).contains(&y) {
            self.pixels[y as usize * WIDTH + x as usize] = Pixel { colour, finish: Finish::Crisp };
        }
    }

    /// Gives each pixel of a rectangle the colour that `paint` makes of its place and old colour.
    pub fn shade(&mut self, xs: Range<usize>, ys: Range<usize>, paint: impl Fn(Point, Rgb) -> Rgb) {
        for y in ys {
            for x in xs.clone() {
                let colour = &mut self.pixels[y * WIDTH + x].colour;
                *colour = paint((x as f32, y as f32), *colour);
            }
        }
    }

    /// A raised plate, lit from the top left, through which `1 − opacity` of the picture shows.
    pub fn plate(&mut self, xs: Range<usize>, ys: Range<usize>, colour: Rgb, opacity: f32) {
        let (left, top) = (xs.start as f32, ys.start as f32);
        let (right, bottom) = (xs.end as f32 - 1.0, ys.end as f32 - 1.0);
        self.shade(xs, ys, |_, behind| behind.mix(colour, opacity));
        self.lines(&[(left, bottom), (right, bottom), (right, top)], colour * 0.5);
        self.lines(&[(left, bottom), (left, top), (right, top)], colour * 2.2);
    }

    /// Joins the points with lines.
    pub fn lines(&mut self, points: &[Point], colour: Rgb) {
        for pair in points.windows(2) {
            let (across, down) = (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1);
            let steps = across.abs().max(down.abs()).ceil().max(1.0);
            for share in (0..=steps as u32).map(|step| step as f32 / steps) {
                let (x, y) = (pair[0].0 + across * share, pair[0].1 + down * share);
                self.plot((x.round(), y.round()), colour);
            }
        }
    }

    /// The outline of a regular polygon with a corner at its right: a diamond, or nearly a circle.
    pub fn ring(&mut self, (x, y): Point, radius: f32, sides: u32, colour: Rgb) {
        let corner = |number: u32| {
            let (sin, cos) = (number as f32 / sides as f32 * std::f32::consts::TAU).sin_cos();
            (x + radius * cos, y + radius * sin / PIXEL_ASPECT)
        };
        self.lines(&(0..=sides).map(corner).collect::<Vec<_>>(), colour);
    }
}
