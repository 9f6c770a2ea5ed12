//! The target: a jamming station with a great dish.

use crate::math::{FORWARD, Pose, Vec3, rgb, vec3};
use crate::render::Material::{Glossy, Matte};
use crate::render::Mesh;

/// Where the dish turns.
pub const PIVOT: Vec3 = vec3(0.0, 17.0, 0.0);

/// The tower and its dish, turned by `angle`.
pub fn aerial(angle: f32) -> Mesh {
    let (mut mesh, steel) = (Mesh::default(), Matte(rgb(0x585c68)));
    let legs = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)];
    let joint =
        |(x, z): (f32, f32), level: f32| vec3(x * (4.5 - level), level * 5.0, z * (4.5 - level));
    for (pair, level) in legs.windows(2).flat_map(|pair| [0.0, 1.0, 2.0].map(|at| (pair, at))) {
        mesh.rod(joint(pair[0], level), joint(pair[0], level + 1.0), 0.3, steel);
        mesh.rod(joint(pair[0], level), joint(pair[1], level + 1.0), 0.16, steel);
    }
    mesh.block(vec3(0.0, 14.5, 0.0), vec3(4.0, 3.0, 4.0), steel);

    let (mut dish, axis) = (Mesh::default(), Pose::new(Vec3::default(), FORWARD, 0.0));
    let bowl = [(1.5, 0.0), (2.0, 3.5), (3.3, 6.5), (4.6, 8.4)];
    dish.lathe(axis, &bowl, Glossy(rgb(0xe0e0d8), 0.1));
    dish.lathe(axis, &[(4.6, 8.4), (5.3, 9.2)], Matte(rgb(0xd03020)));
    for (x, y) in [(0.0, 6.5), (5.6, -3.2), (-5.6, -3.2)] {
        dish.rod(vec3(x, y, 3.3), FORWARD * 10.0, 0.15, steel);
    }
    mesh.attach(&dish, Pose::new(PIVOT, vec3(angle.sin(), 0.45, angle.cos()), 0.0));
    mesh
}

/// The huts, domes and masts around it.
pub fn compound() -> Mesh {
    let (mut mesh, concrete) = (Mesh::default(), Matte(rgb(0xa8a090)));
    mesh.block(vec3(0.0, -1.0, 0.0), vec3(13.0, 1.6, 13.0), concrete);
    mesh.block(vec3(-19.0, 0.0, 2.0), vec3(14.0, 4.5, 9.0), concrete);
    mesh.block(vec3(-19.0, 2.2, 2.0), vec3(14.2, 0.9, 9.2), Matte(rgb(0x283038)));
    mesh.block(vec3(24.0, 0.0, 10.0), vec3(9.0, 4.0, 9.0), concrete);
    let upright = Pose::new(vec3(24.0, 4.0, 10.0), vec3(0.0, 1.0, 0.01), 0.0);
    let dome = [(0.0, 3.4), (2.5, 4.4), (5.0, 3.8), (6.6, 2.2), (7.2, 0.0)];
    mesh.lathe(upright, &dome, Matte(rgb(0xf0f0f0)));
    for (foot, bands) in [(vec3(-31.0, 0.0, 14.0), 7), (vec3(13.0, 0.0, 22.0), 5)] {
        for band in 0..bands {
            let level = |band: usize| foot + vec3(0.0, band as f32 * 3.6, 0.0);
            let paint = rgb([0xd03020, 0xf0f0f0][band % 2]);
            mesh.rod(level(band), level(band + 1), 0.3, Matte(paint));
        }
    }
    mesh
}
