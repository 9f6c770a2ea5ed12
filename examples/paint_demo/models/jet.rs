//! The F-70, an invented twin-engined fighter with canards, 16 m long.

use crate::math::{FORWARD, Pose, Rgb, Vec3, rgb, vec3};
use crate::noise::random;
use crate::render::Material::{self, Glossy, Glowing, Matte};
use crate::render::{Canvas, Mesh, Sky, effects};

const GREY: Material = Glossy(rgb(0x98a4b4), 0.22);
const SLATE: Material = Glossy(rgb(0x68768c), 0.22);
const DARK: Material = Glossy(rgb(0x383c48), 0.25);
const ORANGE: Material = Glossy(rgb(0xf86818), 0.1);
const IVORY: Material = Matte(rgb(0xf0f0e8));
const GLASS: Material = Glossy(rgb(0x604410), 0.55);
const NOZZLE: Vec3 = vec3(0.6, 0.0, -7.0);
const WING_TIP: Vec3 = vec3(5.5, -0.1, -4.5);

pub struct Jet {
    pub body: Mesh,
    pub wheels: Mesh,
}

impl Jet {
    /// How high it stands on its wheels.
    pub const CLEARANCE: f32 = 2.0;

    pub fn new() -> Self {
        let mut half = Mesh::default();
        fuselage(&mut half);
        engine(&mut half);
        flying_surfaces(&mut half);
        missile(&mut half, WING_TIP + vec3(0.1, 0.0, 0.0));
        missile(&mut half, vec3(3.2, -0.5, -3.4));
        Self { body: half.mirrored(), wheels: wheels().mirrored() }
    }

    /// Draws it in flight, with flames `burner` metres long that flicker with `frame`.
    pub fn fly(&self, canvas: &mut Canvas, sky: &Sky, pose: Pose, burner: f32, frame: f32) {
        self.body.draw(canvas, sky, pose);
        for side in [-1.0, 1.0] {
            let length = burner * (0.85 + 0.3 * random(frame as i32, side as i32));
            let behind =
                |share: f32| pose.place(vec3(NOZZLE.x * side, 0.0, NOZZLE.z - length * share));
            for share in (0..12).map(|step| step as f32 / 12.0) {
                let light = vec3(0.62, 0.3, 0.08).mix(vec3(0.2, 0.12, 0.34), share);
                effects::glow(canvas, behind(share), 0.95 - 0.5 * share, light);
            }
        }
    }

    /// Vapour from the wing tips, through the poses of the last `frames`.
    pub fn vortices(canvas: &mut Canvas, ago: impl Fn(f32) -> Pose, frames: f32, vapour: Rgb) {
        for side in [-1.0, 1.0] {
            let tip = Vec3 { x: WING_TIP.x * side, ..WING_TIP };
            let points: Vec<_> =
                (0..32).map(|step| ago(step as f32 / 32.0 * frames).place(tip)).collect();
            effects::trail(canvas, &points, (0.12, 0.45), vapour, 0.6);
        }
    }
}

fn fuselage(half: &mut Mesh) {
    let rib = |(z, width, top, bottom): (f32, f32, f32, f32)| {
        let waist = top * 0.35 + bottom * 0.65 + 0.1 * width;
        let shoulder = waist + (top - waist) * 0.75;
        [(0.0, top), (0.55, shoulder), (1.0, waist), (0.6, bottom), (0.0, bottom)]
            .map(|(x, y)| vec3(x * width, y, z))
    };
    let ribs = [
        (9.0, 0.01, -0.27, -0.29),
        (7.9, 0.3, 0.02, -0.46),
        (6.7, 0.52, 0.27, -0.56),
        (5.0, 0.7, 0.48, -0.6),
        (2.8, 0.85, 0.78, -0.6),
        (0.6, 1.3, 0.8, -0.6),
        (-2.6, 1.5, 0.68, -0.6),
        (-5.7, 1.35, 0.5, -0.5),
        (-6.3, 0.01, 0.1, -0.1),
    ]
    .map(rib);
    half.skin(&ribs[..3], DARK);
    half.skin(&ribs[2..6], GREY);
    half.skin(&ribs[5..7], SLATE);
    half.skin(&ribs[6..], GREY);

    let arch = |(z, width, sill, top): (f32, f32, f32, f32)| {
        [(0.0, top), (0.45, top - 0.08), (0.85, (top + sill) / 2.0 + 0.05), (1.0, sill)]
            .map(|(x, y)| vec3(x * width, y, z))
    };
    let arches = [
        (6.5, 0.05, 0.25, 0.3),
        (5.4, 0.42, 0.25, 0.92),
        (4.3, 0.5, 0.3, 1.18),
        (3.0, 0.45, 0.45, 1.14),
        (-1.5, 0.2, 0.6, 0.74),
    ]
    .map(arch);
    half.skin(&arches[..4], GLASS);
    half.skin(&arches[3..], GREY);
}

fn engine(half: &mut Mesh) {
    let duct = |z: f32, rake: f32, outer: f32| {
        let (top, bottom) = (vec3(0.7, 0.05, z), vec3(0.55, -0.85, z - rake));
        [top, Vec3 { x: outer, ..top }, Vec3 { x: outer - 0.2, ..bottom }, bottom, top]
    };
    let ducts =
        [duct(2.9, 0.8, 1.5), duct(2.6, 0.8, 1.52), duct(-1.5, 0.0, 1.6), duct(-5.5, -2.0, 1.2)];
    half.skin(&ducts[..2], ORANGE);
    half.skin(&ducts[1..], GREY);
    half.face(&ducts[1][..4], Glowing(rgb(0x080810)));
    let axis = Pose::new(NOZZLE, FORWARD, 0.0);
    half.lathe(axis, &[(2.2, 0.55), (0.9, 0.6), (0.0, 0.46)], DARK);
    half.lathe(axis, &[(0.1, 0.44), (0.3, 0.25)], Glowing(rgb(0xc04810)));
    half.lathe(axis, &[(0.3, 0.25), (0.3, 0.0)], Glowing(rgb(0xffd080)));
}

fn flying_surfaces(half: &mut Mesh) {
    let wing = [(0.34, GREY), (0.66, SLATE), (0.8, GREY), (0.9, ORANGE), (1.0, GREY)];
    aerofoil(half, (vec3(1.1, 0.05, 2.0), 7.2), (WING_TIP + FORWARD * 1.3, 1.3), &wing);
    let canard = [(1.0, SLATE)];
    aerofoil(half, (vec3(0.6, 0.1, 5.0), 1.9), (vec3(2.4, 0.3, 3.1), 0.55), &canard);
    let fin = [(0.58, SLATE), (0.68, IVORY), (1.0, ORANGE)];
    aerofoil(half, (vec3(1.05, 0.35, -2.6), 3.4), (vec3(1.95, 3.3, -5.5), 1.2), &fin);
}

/// A tapered wing between two leading edges, each with its chord, in bands along the span.
fn aerofoil(half: &mut Mesh, root: (Vec3, f32), tip: (Vec3, f32), bands: &[(f32, Material)]) {
    let thickness = FORWARD.cross(tip.0 - root.0).unit() * 0.03;
    let rib = |span: f32| {
        let (nose, chord) = (root.0.mix(tip.0, span), root.1 + (tip.1 - root.1) * span);
        [(0.0, 0.0), (0.2, 1.0), (0.75, 0.8), (1.0, 0.0), (0.4, -1.0), (0.0, 0.0)]
            .map(|(back, out)| nose + (thickness * out - FORWARD * back) * chord)
    };
    let mut from = 0.0;
    for &(to, material) in bands {
        half.skin(&[rib(from), rib(to)], material);
        from = to;
    }
}

fn missile(half: &mut Mesh, tail: Vec3) {
    let profile = [(0.0, 0.0), (0.0, 0.2), (0.5, 0.11), (2.7, 0.11), (3.2, 0.0)];
    half.lathe(Pose::new(tail, FORWARD, 0.0), &profile, IVORY);
}

fn wheels() -> Mesh {
    const RADIUS: f32 = 0.4;
    let mut half = Mesh::default();
    for (x, z) in [(0.1, 4.6), (1.6, -2.2)] {
        let hub = vec3(x, RADIUS - Jet::CLEARANCE, z);
        half.rod(vec3(x * 0.7, -0.4, z), hub, 0.08, IVORY);
        let tyre = [(-0.14, 0.0), (-0.14, RADIUS), (0.14, RADIUS), (0.14, 0.0)];
        half.lathe(Pose::new(hub, vec3(1.0, 0.0, 0.0), 0.0), &tyre, Matte(rgb(0x202024)));
    }
    half
}
