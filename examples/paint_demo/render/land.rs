//! Terrain, sea and cloud tops.

use std::ops::Range;

use super::{Canvas, Face, Finish, Material, Sky, WIDTH};
use crate::math::{Rgb, UP, Vec3, ease, gradient, ramp, rgb, vec3};
use crate::noise::{fractal, ridged, scatter};

/// Draws a grid of points as triangles, each of the material for its centre and its steepness.
pub fn facets(
    canvas: &mut Canvas,
    sky: &Sky,
    finish: Finish,
    grid: &[Vec<Vec3>],
    material: impl Fn(Vec3, f32) -> Material,
) {
    for rows in grid.windows(2) {
        for (near, far) in rows[0].windows(2).zip(rows[1].windows(2)) {
            for [a, b, c] in [[near[0], near[1], far[0]], [near[1], far[1], far[0]]] {
                let steepness = 1.0 - (b - a).cross(c - a).unit().y.abs();
                let material = material((a + b + c) * (1.0 / 3.0), steepness);
                Face { corners: vec![a, b, c], material }.draw(canvas, sky, finish);
            }
        }
    }
}

/// A grid over all the ground in view, with cells that look `cell` pixels wide at any distance.
pub fn fan(
    canvas: &Canvas,
    distances: Range<f32>,
    cell: f32,
    height: impl Fn(f32, f32) -> f32,
) -> Vec<Vec<Vec3>> {
    let eye = canvas.camera.pose;
    let ahead = Vec3 { y: 0.0, ..eye.forward }.unit();
    let step = cell / canvas.camera.focal;
    let columns = (WIDTH as f32 * 0.62 / cell) as i32 + 1;
    let rows = ((distances.end / distances.start).ln() / step) as i32;
    let point = |column: i32, row: i32| {
        let jitter = scatter(column, row) * 0.3;
        let distance = distances.start * ((row as f32 + jitter.z) * step).exp();
        let sideways = UP.cross(ahead) * ((column as f32 + jitter.x) * step);
        let at = eye.position + (ahead + sideways) * distance;
        Vec3 { y: height(at.x, at.z), ..at }
    };
    (0..=rows).map(|row| (-columns..=columns).map(|column| point(column, row)).collect()).collect()
}

/// A range of mountains between two distances. `peak` gives its height over each point.
pub fn mountains(
    canvas: &mut Canvas,
    sky: &Sky,
    distances: Range<f32>,
    peak: impl Fn(f32, f32) -> f32,
) {
    let (eye, scale) = (canvas.camera.pose, distances.start * 0.42);
    let grid = fan(canvas, distances.clone(), 4.0, |x, z| {
        let foothills = ease(1.1, 1.6, eye.localise(vec3(x, 0.0, z)).z / distances.start);
        peak(x, z) * foothills * ridged(x / scale, z / scale, 4).powi(2) - 5.0
    });
    facets(canvas, sky, Finish::Dithered, &grid, |at, steepness| {
        let stops = [(0.0, 0x385838), (350.0, 0x485060), (640.0, 0x585c70), (740.0, 0xf8f8ff)];
        Material::Matte(gradient(&stops, at.y - steepness * 500.0))
    });
}

/// Where a ray that points down meets the level ground, as an offset from the eye.
pub fn ground_hit(eye: Vec3, ray: Vec3) -> Option<Vec3> {
    (ray.y < 0.0).then(|| ray * (-eye.y / ray.y))
}

/// Floods everything below height 0 with rippled water that mirrors what has been painted so far.
pub fn sea(canvas: &mut Canvas, sky: &Sky, deep: Rgb) {
    let (above, eye) = (canvas.clone(), canvas.camera.pose);
    canvas.repaint(|ray, sample| {
        let Some(hit) = ground_hit(eye.position, ray) else { return };
        if sample.nearness * hit.dot(eye.forward) > 1.0 {
            return;
        }
        let at = (eye.position + hit) * (1.6 / eye.position.y);
        let wave = |salt: f32| fractal(at.x * 0.9 + salt, at.z * 1.3, 3) - 0.5;
        let chop = 0.03 + 0.2 * ramp(0.0, 0.2, -ray.y);
        let bounce = ray.reflect(vec3(wave(0.0) * chop, 1.0, wave(40.0) * chop).unit());
        let bounce = Vec3 { y: bounce.y.abs(), ..bounce };
        let mirrored = above.colour_towards(bounce).unwrap_or_else(|| sky.clear(bounce));
        sample.colour = mirrored
            .lit_by(vec3(1.15, 1.0, 0.85))
            .mix(deep, 0.25 + 0.55 * ramp(0.0, 0.25, bounce.y));
        sample.finish = Finish::Dithered;
    });
}

/// An unbroken layer of heaped cloud around height 0.
pub fn cloud_tops(canvas: &mut Canvas, sky: &Sky) {
    let eye = canvas.camera.pose.position;
    let height = |x: f32, z: f32| (0.55 - ridged(x / 900.0, z / 900.0, 5)) * 420.0;
    let sun = sky.sun.unit();
    let grid = fan(canvas, eye.y..70_000.0, 1.5, height);
    facets(canvas, sky, Finish::Dithered, &grid, |at, _| {
        // Light soaks into cloud, so it follows the broad slope and not each facet.
        let rise = (at.y - height(at.x + sun.x * 70.0, at.z + sun.z * 70.0)) / 70.0;
        let sunlit = ease(-0.35, 0.6, rise + at.y / 420.0);
        let shade = sky.ambient.0 * (0.72 + at.y / 420.0);
        Material::Glowing(shade.mix(rgb(0xffe8e8).lit_by(sky.sunlight), sunlit * 0.85))
    });
}
