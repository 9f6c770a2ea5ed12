//! What is not solid: light, vapour, smoke and fire.

use super::{Canvas, Finish};
use crate::math::{Rgb, Vec3, ease, gradient};
use crate::noise::fractal;

/// A soft ball of light.
pub fn glow(canvas: &mut Canvas, centre: Vec3, radius: f32, light: Rgb) {
    canvas
        .ball(centre, radius, |sample, (u, v)| sample.colour += light * (1.0 - u.hypot(v)).powi(2));
}

/// A vapour trail through `points`, which widens from the first to the last as it thins out.
pub fn trail(canvas: &mut Canvas, points: &[Vec3], widths: (f32, f32), vapour: Rgb, opacity: f32) {
    let eye = canvas.camera.pose.position;
    let age = |index: usize| index as f32 / points.len() as f32;
    let rib = |(index, pair): (usize, &[Vec3])| {
        let across = (pair[1] - pair[0]).cross(pair[0] - eye).unit();
        let half = across * ((widths.0 + (widths.1 - widths.0) * age(index)) / 2.0);
        (pair[0] - half, pair[0] + half)
    };
    let ribs: Vec<_> = points.windows(2).enumerate().map(rib).collect();
    for (index, pair) in ribs.windows(2).enumerate() {
        let share = opacity * (1.0 - age(index));
        canvas.polygon(&[pair[0].0, pair[0].1, pair[1].1, pair[1].0], |sample, _| {
            sample.colour = sample.colour.mix(vapour, share);
        });
    }
}

/// A lumpy ball that is white-hot at a `heat` of 1 and has turned to smoke at 0.
pub fn fireball(canvas: &mut Canvas, centre: Vec3, radius: f32, heat: f32, seed: i32) {
    const COLOURS: [(f32, u32); 8] = [
        (-0.4, 0x181418),
        (0.1, 0x484048),
        (0.3, 0x605050),
        (0.42, 0xb03010),
        (0.55, 0xf06010),
        (0.7, 0xffa820),
        (0.9, 0xfff090),
        (1.1, 0xffffff),
    ];
    canvas.ball(centre, radius, |sample, (u, v)| {
        let lumps = fractal(u * 2.0 + seed as f32 * 7.3, v * 2.0, 2) - 0.5;
        let edge = u.hypot(v) + lumps * 0.5;
        if edge < 0.78 {
            let lit = (u + v) * 0.16 * ease(0.6, 0.1, heat);
            let warmth = heat * (1.15 - edge * 0.5) + lumps * 0.3 + lit;
            // Bands of one colour suit the flat shading, and pack well.
            sample.finish = Finish::Crisp;
            sample.colour = gradient(&COLOURS, (warmth * 7.0).round() / 7.0);
        }
    });
}
