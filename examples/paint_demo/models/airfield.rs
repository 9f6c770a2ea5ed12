//! A runway along the z axis, with its lights, hangars and tower.

use crate::math::{FORWARD, Pose, Rgb, Vec3, ramp, rgb, vec3};
use crate::noise::fractal;
use crate::render::Material::{Glossy, Glowing, Matte};
use crate::render::{Canvas, Mesh, Sky, effects, land};

const HALF_WIDTH: f32 = 18.0;
const LENGTH: f32 = 1500.0;

pub fn draw(canvas: &mut Canvas, sky: &Sky) {
    let Pose { position: eye, forward, .. } = canvas.camera.pose;
    canvas.repaint(|ray, sample| {
        if let Some(hit) = land::ground_hit(eye, ray) {
            sample.colour = sky.haze(ground(eye + hit, ray, sky), hit * 3.0);
            sample.nearness = 1.0 / hit.dot(forward);
        }
    });
    buildings().draw(canvas, sky, Pose::new(Vec3::default(), FORWARD, 0.0));
    for z in (0..40).map(|lamp| lamp as f32 * 28.0) {
        for x in [-HALF_WIDTH, HALF_WIDTH] {
            effects::glow(canvas, vec3(x, 0.3, z), 0.5 + z * 0.004, vec3(2.2, 1.9, 1.2));
        }
        effects::glow(canvas, vec3(-46.0, 0.3, z), 0.5 + z * 0.004, vec3(0.5, 1.0, 2.6));
    }
}

fn ground(at: Vec3, ray: Vec3, sky: &Sky) -> Rgb {
    if at.x.abs() > HALF_WIDTH || at.z > LENGTH {
        return rgb(0x141c20).mix(rgb(0x303428), fractal(at.x / 9.0, at.z / 14.0, 3));
    }
    let centre_line = at.x.abs() < 0.4 && at.z.rem_euclid(30.0) < 16.0;
    let edge_line = (at.x.abs() - HALF_WIDTH + 1.6).abs() < 0.3;
    let piano_keys = (14.0..34.0).contains(&at.z) && at.x.abs().rem_euclid(3.0) > 1.6;
    let tyre_marks = fractal(at.x * 1.2, at.z / 60.0, 2) * ramp(12.0, 3.0, at.x.abs());
    let painted = centre_line || edge_line || (piano_keys && at.x.abs() < 15.0);
    let surface = if painted { rgb(0xb8a0a8) } else { rgb(0x302c44) } * (1.0 - 0.5 * tyre_marks);
    // The runway is wet, and mirrors the sky at a low angle.
    surface.mix(sky.clear(Vec3 { y: -ray.y, ..ray }), 0.5 * ramp(-0.2, 0.0, ray.y).powi(2))
}

fn buildings() -> Mesh {
    let (mut mesh, concrete) = (Mesh::default(), Matte(rgb(0x787880)));
    for z in [150.0, 205.0, 260.0, 315.0] {
        let axis = Pose::new(vec3(-62.0, 0.0, z), vec3(-1.0, 0.0, 0.0), 0.0);
        mesh.lathe(axis, &[(0.0, 10.0), (0.0, 12.0), (36.0, 12.0)], Glossy(rgb(0x606870), 0.2));
        mesh.lathe(axis, &[(0.5, 0.0), (0.5, 10.0)], Glowing(rgb(0xe8b058)));
    }
    let tower = vec3(-74.0, 0.0, 118.0);
    let level = |height: f32| tower + vec3(0.0, height, 0.0);
    mesh.block(tower, vec3(20.0, 5.0, 10.0), concrete);
    mesh.block(tower, vec3(4.5, 19.0, 4.5), concrete);
    mesh.block(level(19.0), vec3(9.0, 1.2, 9.0), concrete);
    mesh.block(level(20.2), vec3(7.6, 2.2, 7.6), Glowing(rgb(0x80d8c0)));
    mesh.block(level(22.4), vec3(9.0, 0.8, 9.0), concrete);
    mesh.rod(level(23.0), level(30.0), 0.15, concrete);
    mesh.block(level(30.0), vec3(0.7, 0.7, 0.7), Glowing(rgb(0xff3020)));
    mesh
}
