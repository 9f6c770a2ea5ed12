//! Solid objects made of flat faces.

use std::f32::consts::TAU;

use super::{Canvas, Finish, Sky};
use crate::math::{Pose, Rgb, Vec3, vec3};

#[derive(Clone, Copy)]
pub enum Material {
    Matte(Rgb),
    /// With the share of the sky that it mirrors.
    Glossy(Rgb, f32),
    Glowing(Rgb),
}

/// A convex polygon, visible from both sides.
#[derive(Clone)]
pub struct Face {
    pub corners: Vec<Vec3>,
    pub material: Material,
}

impl Face {
    pub fn centre(&self) -> Vec3 {
        let sum = self.corners.iter().fold(Vec3::default(), |sum, &corner| sum + corner);
        sum * (1.0 / self.corners.len() as f32)
    }

    pub fn draw(&self, canvas: &mut Canvas, sky: &Sky, finish: Finish) {
        let at = |index: usize| self.corners[index % self.corners.len()];
        let normal = (at(2) - at(0)).cross(at(3) - at(1)).unit();
        let colour = sky.shade(self.material, normal, self.centre() - canvas.camera.pose.position);
        canvas.fill(&self.corners, colour, finish);
    }

    pub fn moved(&self, by: impl Fn(Vec3) -> Vec3) -> Self {
        Self { corners: self.corners.iter().copied().map(by).collect(), material: self.material }
    }
}

#[derive(Clone, Default)]
pub struct Mesh {
    pub faces: Vec<Face>,
}

impl Mesh {
    pub fn face(&mut self, corners: &[Vec3], material: Material) {
        self.faces.push(Face { corners: corners.to_vec(), material });
    }

    /// Stretches a skin over ribs, each a line of the same number of points.
    pub fn skin<Rib: AsRef<[Vec3]>>(&mut self, ribs: &[Rib], material: Material) {
        for pair in ribs.windows(2) {
            for (a, b) in pair[0].as_ref().windows(2).zip(pair[1].as_ref().windows(2)) {
                self.face(&[a[0], a[1], b[1], b[0]], material);
            }
        }
    }

    /// A round body along `axis`, from pairs of distance and radius.
    pub fn lathe(&mut self, axis: Pose, profile: &[(f32, f32)], material: Material) {
        const SIDES: usize = 10;
        let rib = |&(along, radius): &(f32, f32)| -> [Vec3; SIDES + 1] {
            std::array::from_fn(|side| {
                let (sin, cos) = (side as f32 / SIDES as f32 * TAU).sin_cos();
                axis.place(vec3(cos * radius, sin * radius, along))
            })
        };
        self.skin(&profile.iter().map(rib).collect::<Vec<_>>(), material);
    }

    /// A box that stands on `base`.
    pub fn block(&mut self, base: Vec3, size: Vec3, material: Material) {
        let rib = |y: f32| {
            [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5), (-0.5, -0.5)]
                .map(|(x, z)| base + vec3(x * size.x, y, z * size.z))
        };
        self.skin(&[rib(0.0), rib(size.y)], material);
        self.face(&rib(size.y)[..4], material);
    }

    /// A thin rod between two points.
    pub fn rod(&mut self, from: Vec3, to: Vec3, radius: f32, material: Material) {
        // A pose cannot face straight up.
        let axis = Pose::new(from, to - from + vec3(0.0, 0.0, 1e-3), 0.0);
        self.lathe(axis, &[(0.0, radius), ((to - from).length(), radius)], material);
    }

    /// Adds another mesh's faces at a pose.
    pub fn attach(&mut self, part: &Self, pose: Pose) {
        self.faces.extend(part.faces.iter().map(|face| face.moved(|at| pose.place(at))));
    }

    /// Completes a right half with its mirror image.
    pub fn mirrored(mut self) -> Self {
        let flip = |face: &Face| face.moved(|at| vec3(-at.x, at.y, at.z));
        let left: Vec<_> = self.faces.iter().map(flip).collect();
        self.faces.extend(left);
        self
    }

    pub fn draw(&self, canvas: &mut Canvas, sky: &Sky, pose: Pose) {
        for face in &self.faces {
            face.moved(|at| pose.place(at)).draw(canvas, sky, Finish::Smooth);
        }
    }

    /// Darkens the ground straight below.
    pub fn cast_shadow(&self, canvas: &mut Canvas, pose: Pose, darkness: f32) {
        for face in &self.faces {
            let flat = face.moved(|at| Vec3 { y: 0.02, ..pose.place(at) });
            canvas.polygon(&flat.corners, |sample, nearness| {
                sample.colour = sample.colour * (1.0 - darkness);
                // A little in front, so that overlapping faces darken it only once.
                sample.nearness = nearness * 1.01;
            });
        }
    }
}
