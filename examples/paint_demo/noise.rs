//! Repeatable randomness, for mountains, clouds, waves and fire.

use crate::math::{Vec3, ease, vec3};

/// A number from 0 to 1 that depends only on its arguments.
pub fn random(a: i32, b: i32) -> f32 {
    let mut bits = (a as u32).wrapping_mul(0x9e37_79b1) ^ (b as u32).wrapping_mul(0x85eb_ca6b);
    bits = (bits ^ (bits >> 15) ^ 0x5bd1_e995).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ (bits >> 13)).wrapping_mul(0x297a_2d39);
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// A point of the cube from −1 to 1 that depends only on its arguments.
pub fn scatter(a: i32, b: i32) -> Vec3 {
    let axis = |salt: i32| random(a + salt, b - salt) * 2.0 - 1.0;
    vec3(axis(1000), axis(2000), axis(3000))
}

/// Rolling hills from 0 to 1, about one unit across.
pub fn smooth(x: f32, y: f32) -> f32 {
    let (column, row) = (x.floor(), y.floor());
    let (across, down) = (ease(0.0, 1.0, x - column), ease(0.0, 1.0, y - row));
    let edge = |row: i32| {
        let left = random(column as i32, row);
        left + (random(column as i32 + 1, row) - left) * across
    };
    let top = edge(row as i32);
    top + (edge(row as i32 + 1) - top) * down
}

/// Hills upon hills, from 0 to 1.
pub fn fractal(x: f32, y: f32, octaves: u32) -> f32 {
    layered(x, y, octaves, |height| height)
}

/// Like [`fractal`], but with sharp crests.
pub fn ridged(x: f32, y: f32, octaves: u32) -> f32 {
    layered(x, y, octaves, |height| 1.0 - (2.0 * height - 1.0).abs())
}

fn layered(mut x: f32, mut y: f32, octaves: u32, shape: impl Fn(f32) -> f32) -> f32 {
    let (mut sum, mut total, mut weight) = (0.0, 0.0, 1.0);
    for _ in 0..octaves {
        sum += shape(smooth(x, y)) * weight;
        total += weight;
        weight *= 0.5;
        // Turning each layer hides the square grid.
        (x, y) = (1.6 * x + 1.2 * y + 17.0, 1.6 * y - 1.2 * x + 5.0);
    }
    sum / total
}
