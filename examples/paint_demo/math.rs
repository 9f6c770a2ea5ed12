//! Vectors, colours and poses. Lengths are metres; x is right, y is up and z is forward.

use std::ops::{Add, AddAssign, Mul, Neg, Sub};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Vec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// Red, green and blue, each from 0 to 1.
pub type Rgb = Vec3;

pub const UP: Vec3 = vec3(0.0, 1.0, 0.0);
pub const FORWARD: Vec3 = vec3(0.0, 0.0, 1.0);
pub const BLACK: Rgb = rgb(0x000000);
pub const WHITE: Rgb = rgb(0xffffff);

pub const fn vec3(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3 { x, y, z }
}

pub const fn rgb(hex: u32) -> Rgb {
    let [_, red, green, blue] = hex.to_be_bytes();
    vec3(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0)
}

impl Vec3 {
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    pub fn cross(self, other: Self) -> Self {
        vec3(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    pub fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    pub fn unit(self) -> Self {
        self * (1.0 / self.length().max(1e-9))
    }

    /// The point `share` of the way to `other`.
    pub fn mix(self, other: Self, share: f32) -> Self {
        self + (other - self) * share
    }

    /// This direction after bouncing off a surface.
    pub fn reflect(self, normal: Self) -> Self {
        self - normal * (2.0 * self.dot(normal))
    }

    /// This colour as it looks under `light`.
    pub fn lit_by(self, light: Rgb) -> Rgb {
        vec3(self.x * light.x, self.y * light.y, self.z * light.z)
    }
}

impl Add for Vec3 {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        vec3(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl AddAssign for Vec3 {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vec3 {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Neg for Vec3 {
    type Output = Self;
    fn neg(self) -> Self {
        self * -1.0
    }
}

impl Mul<f32> for Vec3 {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        vec3(self.x * factor, self.y * factor, self.z * factor)
    }
}

/// Where something is and which way it faces.
#[derive(Clone, Copy)]
pub struct Pose {
    pub position: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    pub forward: Vec3,
}

impl Pose {
    /// A positive `bank`, in radians, lowers the right wing.
    pub fn new(position: Vec3, heading: Vec3, bank: f32) -> Self {
        let forward = heading.unit();
        let level = UP.cross(forward).unit();
        let right = level * bank.cos() - forward.cross(level) * bank.sin();
        Self { position, right, up: forward.cross(right), forward }
    }

    /// The pose of something that flies along `path`, at `time`.
    pub fn along(path: impl Fn(f32) -> Vec3, time: f32, bank: f32) -> Self {
        Self::new(path(time), path(time + 0.1) - path(time - 0.1), bank)
    }

    /// A point of the object, in the world.
    pub fn place(&self, local: Vec3) -> Vec3 {
        self.position + self.right * local.x + self.up * local.y + self.forward * local.z
    }

    /// A point of the world, as the object sees it.
    pub fn localise(&self, point: Vec3) -> Vec3 {
        let offset = point - self.position;
        vec3(offset.dot(self.right), offset.dot(self.up), offset.dot(self.forward))
    }
}

/// How far `value` has come from `from` to `to`: 0 to 1.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

/// A [`ramp`] that starts and stops gently.
pub fn ease(from: f32, to: f32, value: f32) -> f32 {
    let share = ramp(from, to, value);
    share * share * (3.0 - 2.0 * share)
}

/// The colour at `value` among stops in rising order.
pub fn gradient(stops: &[(f32, u32)], value: f32) -> Rgb {
    let above = stops.partition_point(|stop| stop.0 < value).clamp(1, stops.len() - 1);
    let (low, high) = (stops[above - 1], stops[above]);
    rgb(low.1).mix(rgb(high.1), ramp(low.0, high.0, value))
}
