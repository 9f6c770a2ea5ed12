//! A depth-buffered picture with several samples in each pixel.

use std::ops::Range;

use super::image::Pixel;
use super::{Camera, HEIGHT, Image, PIXEL_ASPECT, Point, WIDTH};
use crate::math::{BLACK, Rgb, Vec3, vec3};

/// Samples along each side of a pixel.
const FINENESS: usize = 3;
const STRIDE: usize = WIDTH * FINENESS;
const NEAREST: f32 = 0.5;

/// How samples become pixels. Soft edges and dither cost bytes in every frame in which they move.
#[derive(Clone, Copy, PartialEq)]
pub enum Finish {
    /// Hard edges, for scenery that moves.
    Crisp,
    /// Soft edges, for aircraft.
    Smooth,
    /// Soft edges and dither, for scenery that stands still.
    Dithered,
}

#[derive(Clone, Copy)]
pub struct Sample {
    pub colour: Rgb,
    pub finish: Finish,
    /// One over the depth, which is linear across a polygon on the screen. The sky's is 0.
    pub nearness: f32,
}

#[derive(Clone)]
pub struct Canvas {
    pub camera: Camera,
    samples: Vec<Sample>,
}

impl Canvas {
    /// Starts with the colour that `backdrop` gives each direction.
    pub fn new(camera: Camera, finish: Finish, backdrop: impl Fn(Vec3) -> Rgb) -> Self {
        let blank = Sample { colour: BLACK, finish, nearness: 0.0 };
        let mut canvas = Self { camera, samples: vec![blank; STRIDE * HEIGHT * FINENESS] };
        canvas.repaint(|ray, sample| sample.colour = backdrop(ray));
        canvas
    }

    /// Visits every sample with the direction that it shows.
    pub fn repaint(&mut self, paint: impl Fn(Vec3, &mut Sample)) {
        for row in self.rows(f32::MIN, f32::MAX) {
            for (column, sample) in self.samples[row * STRIDE..][..STRIDE].iter_mut().enumerate() {
                paint(self.camera.ray((middle(column), middle(row))), sample);
            }
        }
    }

    /// What has been painted in a direction, if that is in view.
    pub fn colour_towards(&self, ray: Vec3) -> Option<Rgb> {
        let (x, y) = self.camera.locate(self.camera.pose.position + ray * 1000.0);
        let row = self.rows(y, y + 1.0).next()?;
        let column = ((x * FINENESS as f32) as usize).min(STRIDE - 1);
        Some(self.samples[row * STRIDE + column].colour)
    }

    /// Draws an opaque convex polygon.
    pub fn fill(&mut self, corners: &[Vec3], colour: Rgb, finish: Finish) {
        self.polygon(corners, |sample, nearness| *sample = Sample { colour, finish, nearness });
    }

    /// Visits the samples in which a convex polygon is in front, with its nearness there.
    pub fn polygon(&mut self, corners: &[Vec3], mut paint: impl FnMut(&mut Sample, f32)) {
        let outline = self.outline(corners);
        let top = outline.iter().fold(f32::MAX, |top, corner| top.min(corner.y));
        let bottom = outline.iter().fold(f32::MIN, |bottom, corner| bottom.max(corner.y));
        for row in self.rows(top, bottom) {
            let y = middle(row);
            let mut crossings = edges(&outline)
                .filter(|(a, b)| (a.y <= y) != (b.y <= y))
                .map(|(a, b)| a.mix(b, (y - a.y) / (b.y - a.y)));
            let (Some(a), Some(b)) = (crossings.next(), crossings.last()) else { continue };
            for column in span(a.x.min(b.x), a.x.max(b.x), 0..WIDTH) {
                let nearness = a.z + (b.z - a.z) * (middle(column) - a.x) / (b.x - a.x);
                let sample = &mut self.samples[row * STRIDE + column];
                if nearness > sample.nearness {
                    paint(sample, nearness);
                }
            }
        }
    }

    /// Visits the samples in which a ball is in front, with their places on it from −1 to 1.
    pub fn ball(&mut self, centre: Vec3, radius: f32, paint: impl Fn(&mut Sample, Point)) {
        let local = self.camera.pose.localise(centre);
        if local.z < NEAREST + radius {
            return;
        }
        let (x, y) = self.camera.project(local);
        let across = radius * self.camera.focal / local.z;
        let down = across / PIXEL_ASPECT;
        for row in self.rows(y - down, y + down) {
            for column in span(x - across, x + across, 0..WIDTH) {
                let (u, v) = ((middle(column) - x) / across, (y - middle(row)) / down);
                let sample = &mut self.samples[row * STRIDE + column];
                if u * u + v * v < 1.0 && sample.nearness * (local.z - radius * 0.5) < 1.0 {
                    paint(sample, (u, v));
                }
            }
        }
    }

    /// Turns the samples into pixels.
    pub fn develop(&self) -> Image {
        let mut image = Image::black();
        for y in self.camera.rows.clone() {
            for x in 0..WIDTH {
                image.pixels[y * WIDTH + x] = self.pixel(x, y);
            }
        }
        image
    }

    fn pixel(&self, x: usize, y: usize) -> Pixel {
        let samples: [Sample; FINENESS * FINENESS] = std::array::from_fn(|at| {
            self.samples[(y * FINENESS + at / FINENESS) * STRIDE + x * FINENESS + at % FINENESS]
        });
        let any = |finish| samples.iter().any(|sample| sample.finish == finish);
        let central = samples[samples.len() / 2];
        let colour = if any(Finish::Crisp) && !any(Finish::Smooth) {
            central.colour
        } else {
            let sum = samples.iter().fold(BLACK, |sum, sample| sum + sample.colour);
            sum * (1.0 / samples.len() as f32)
        };
        Pixel { colour, finish: central.finish }
    }

    /// The part of a polygon that is ahead of the camera, as screen x, screen y and nearness.
    fn outline(&self, corners: &[Vec3]) -> Vec<Vec3> {
        let local: Vec<_> = corners.iter().map(|&at| self.camera.pose.localise(at)).collect();
        let clipped = edges(&local).flat_map(|(a, b)| {
            let crosses = (a.z < NEAREST) != (b.z < NEAREST);
            let crossing = crosses.then(|| a.mix(b, (NEAREST - a.z) / (b.z - a.z)));
            (a.z >= NEAREST).then_some(a).into_iter().chain(crossing)
        });
        let on_screen = |corner: Vec3| {
            let (x, y) = self.camera.project(corner);
            vec3(x, y, 1.0 / corner.z)
        };
        clipped.map(on_screen).collect()
    }

    fn rows(&self, top: f32, bottom: f32) -> Range<usize> {
        span(top, bottom, self.camera.rows.clone())
    }
}

/// The screen coordinate of a sample.
fn middle(sample: usize) -> f32 {
    (sample as f32 + 0.5) / FINENESS as f32
}

/// The samples between two screen coordinates that lie in `pixels`.
fn span(from: f32, to: f32, pixels: Range<usize>) -> Range<usize> {
    let sample = |at: f32| {
        (at.clamp(pixels.start as f32, pixels.end as f32) * FINENESS as f32).round() as usize
    };
    sample(from)..sample(to)
}

fn edges(corners: &[Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}
