//! A chase down a winding canyon.

use std::f32::consts::TAU;

use super::film_loop;
use crate::math::{Pose, Vec3, rgb, vec3};
use crate::models::Jet;
use crate::noise::scatter;
use crate::render::{Camera, Canvas, Finish, Image, Material, Sky, land};

const FRAMES: u32 = 42;
/// The canyon repeats after this many metres, which pass in one turn of the loop.
const PERIOD: f32 = 1100.0;
const SLICES: i32 = 14;
/// Half of the cross-section: distance from the river's middle, height, and the rock up to there.
const PROFILE: [(f32, f32, u32); 6] = [
    (13.0, 0.0, 0x2878a0),
    (36.0, 7.0, 0xb89860),
    (52.0, 52.0, 0xa85030),
    (72.0, 62.0, 0xd89858),
    (84.0, 122.0, 0xc06838),
    (190.0, 135.0, 0xc89860),
];

pub fn chase() -> Vec<Image> {
    let sky = Sky {
        sun: vec3(0.4, 0.75, -0.5),
        ambient: (rgb(0x9088a8), rgb(0x806058)),
        visibility: 2000.0,
        ..Sky::MORNING
    };
    let jet = Jet::new();
    let pose = |z: f32, offset: Vec3, lean: f32| {
        let path = |z: f32| vec3(meander(z) * 0.85, 40.0, z) + offset;
        Pose::along(path, z, -lean * ((z + 70.0) / PERIOD * TAU).sin())
    };
    film_loop(FRAMES, |frame| {
        let z = frame / FRAMES as f32 * PERIOD;
        let camera = Camera::letterbox(pose(z, vec3(0.0, 6.0, 0.0), 0.3), 230.0);
        let mut canvas = Canvas::new(camera, Finish::Crisp, |ray| sky.banded(ray));
        walls(&mut canvas, &sky, z);
        for (ahead, offset) in [(80.0, vec3(9.0, 10.0, 0.0)), (27.0, vec3(0.0, 2.6, 0.0))] {
            jet.fly(&mut canvas, &Sky::MORNING, pose(z + ahead, offset, 0.95), 3.0, frame);
        }
        canvas.develop()
    })
}

fn meander(z: f32) -> f32 {
    62.0 * (z / PERIOD * TAU).sin()
}

/// Draws the canyon from `from` on, one layer of rock at a time.
fn walls(canvas: &mut Canvas, sky: &Sky, from: f32) {
    let length = PERIOD / SLICES as f32;
    let point = |slice: i32, side: i32, layer: usize| {
        let (out, height, _) = PROFILE[layer];
        let rough = scatter(slice.rem_euclid(SLICES), side * (layer as i32 + 1));
        let z = (slice as f32 + rough.z * 0.25) * length;
        vec3(
            meander(z) + side as f32 * out * (1.0 + rough.x * 0.17),
            height * (1.0 + rough.y * 0.16),
            z,
        )
    };
    let first = (from / length) as i32 - 2;
    let mut strip = |a: (i32, usize), b: (i32, usize), material: Material| {
        let row = |slice| vec![point(slice, a.0, a.1), point(slice, b.0, b.1)];
        let grid: Vec<_> = (first..first + 18).map(row).collect();
        land::facets(canvas, sky, Finish::Crisp, &grid, |_, _| material);
    };
    strip((-1, 0), (1, 0), Material::Glowing(rgb(PROFILE[0].2)));
    for side in [-1, 1] {
        for (layer, &(_, _, rock)) in PROFILE.iter().enumerate().skip(1) {
            strip((side, layer - 1), (side, layer), Material::Matte(rgb(rock)));
        }
    }
}
