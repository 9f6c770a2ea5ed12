//! From the world to the screen and back.

use std::ops::Range;

use super::{HEIGHT, PIXEL_ASPECT, Point, WIDTH};
use crate::math::{Pose, Vec3, vec3};

#[derive(Clone)]
pub struct Camera {
    pub pose: Pose,
    /// Pixels across for one unit at a distance of one.
    pub focal: f32,
    /// The rows of the screen that the picture fills.
    pub rows: Range<usize>,
}

impl Camera {
    /// A wide picture, with room for a caption in the black bar below it.
    pub fn letterbox(pose: Pose, focal: f32) -> Self {
        Self { pose, focal, rows: 20..172 }
    }

    pub fn full_screen(pose: Pose, focal: f32) -> Self {
        Self { pose, focal, rows: 0..HEIGHT }
    }

    /// Where a point in the camera's own space lands on the screen.
    pub fn project(&self, local: Vec3) -> Point {
        let (x, y) = self.centre();
        let scale = self.focal / local.z;
        (x + local.x * scale, y - local.y * scale / PIXEL_ASPECT)
    }

    /// Where a point of the world lands on the screen.
    pub fn locate(&self, point: Vec3) -> Point {
        self.project(self.pose.localise(point))
    }

    /// The direction in the world that a point of the screen shows.
    pub fn ray(&self, (x, y): Point) -> Vec3 {
        let centre = self.centre();
        let local = vec3(x - centre.0, (centre.1 - y) * PIXEL_ASPECT, self.focal);
        Pose { position: Vec3::default(), ..self.pose }.place(local).unit()
    }

    fn centre(&self) -> Point {
        (WIDTH as f32 / 2.0, (self.rows.start + self.rows.end) as f32 / 2.0)
    }
}
