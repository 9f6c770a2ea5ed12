//! The flight seen from alongside, over hills and lakes.

use std::f32::consts::TAU;

use super::film_loop;
use crate::math::{FORWARD, Pose, Vec3, ease, gradient, rgb, vec3};
use crate::models::Jet;
use crate::noise::{fractal, scatter};
use crate::render::{Camera, Canvas, Finish, Image, Material, Sky, land};

const FRAMES: u32 = 34;
const CELL: f32 = 210.0;
/// The land repeats after this many cells, which pass in one turn of the loop.
const PERIOD: i32 = 6;
const EYE: Vec3 = vec3(0.0, 300.0, 0.0);

/// The jets and the camera stand still, and the land slides by.
pub fn patrol() -> Vec<Image> {
    let (sky, jet) = (Sky::MORNING, Jet::new());
    let camera = Camera::letterbox(Pose::new(EYE, vec3(-1.0, 0.07, -0.55), 0.0), 330.0);
    let mut backdrop = Canvas::new(camera, Finish::Dithered, |ray| sky.cloudy(ray));
    let thin_air = Sky { visibility: 11_000.0, ..sky.clone() };
    land::mountains(&mut backdrop, &thin_air, 4600.0..16_000.0, |_, _| 1500.0);
    let flight = [vec3(-80.0, 27.0, -72.0), vec3(-62.0, 14.5, -19.0), vec3(-24.0, -0.9, -16.0)];
    film_loop(FRAMES, |frame| {
        let (mut canvas, turn) = (backdrop.clone(), frame / FRAMES as f32);
        land::facets(&mut canvas, &sky, Finish::Crisp, &hills(turn), ground_cover);
        for (number, station) in flight.into_iter().enumerate() {
            let phase = turn * TAU + number as f32 * 2.1;
            let position = EYE + station + vec3(0.0, 0.35 * phase.sin(), 0.3 * phase.cos());
            let pose = Pose::new(position, FORWARD, 0.55 + 0.1 * phase.cos());

            jet.fly(&mut canvas, &sky, pose, 3.5, frame);
        }
        canvas.develop()
    })
}

fn hills(turn: f32) -> Vec<Vec<Vec3>> {
    let point = |column: i32, row: i32| {
        let jitter = scatter(column, row.rem_euclid(PERIOD)) * 0.3;
        // Sampling the noise around a circle makes it repeat.
        let (sin, cos) = (row as f32 / PERIOD as f32 * TAU).sin_cos();
        let relief =
            fractal(column as f32 * 0.36 + cos * 0.7, sin * 0.7 + column as f32 * 0.1 + 4.0, 2);
        let height = (relief - 0.4 + jitter.y * 0.2).max(0.0) * 520.0;
        // Cells grow with distance, where detail would only cost bytes.
        let away = (column as f32 + jitter.x) * (1.0 + column as f32 * 0.07);
        let along = row as f32 + jitter.z - turn * PERIOD as f32;
        vec3(-away * CELL, height * ease(13.0, 8.0, column as f32), along * CELL)
    };
    (-40..12).map(|row| (1..=13).map(|column| point(column, row)).collect()).collect()
}

fn ground_cover(at: Vec3, _steepness: f32) -> Material {
    if at.y <= 0.0 {
        return Material::Glowing(rgb(0x2868a0));
    }
    let stops = [(0.0, 0xa8a060), (25.0, 0x588838), (90.0, 0x386830), (170.0, 0x887858)];
    Material::Matte(gradient(&stops, at.y))
}
