//! The attack on the jamming station, from the cockpit and from the ground.

use super::film;
use crate::math::{FORWARD, Pose, UP, Vec3, WHITE, ease, gradient, ramp, rgb, vec3};
use crate::models::{Jet, cockpit, station};
use crate::noise::{fractal, random, ridged, scatter};
use crate::render::{Camera, Canvas, Finish, Image, Material, Mesh, Sky, effects, land};

const SKY: Sky = Sky { sun: vec3(0.8, 0.5, -0.25), ..Sky::MORNING };
const SEA: [(f32, u32); 3] = [(0.0, 0x88b0cc), (0.04, 0x3878a8), (0.25, 0x144478)];

/// The pilot rolls level, locks on to the island's summit and fires.
pub fn lock_on() -> Vec<Image> {
    const FIRES: f32 = 34.0;
    let (summit, island) = (vec3(0.0, 215.0, 2300.0), island());
    let path = |time: f32| vec3(0.0, 150.0, time * 9.0);
    film(52, |frame| {
        let bank = 0.3 * ease(12.0, -8.0, frame);
        let eye = Pose::new(path(frame), vec3(-0.3 * bank, -0.02, 1.0), bank);
        let mut canvas = Canvas::new(Camera::letterbox(eye, 300.0), Finish::Crisp, |ray| {
            if ray.y < 0.0 {
                gradient(&SEA, (-ray.y * 30.0).ceil() / 30.0)
            } else {
                SKY.banded(ray)
            }
        });
        land::facets(&mut canvas, &SKY, Finish::Crisp, &island, |at, steepness| {
            let cover = [(0.0, 0xd8c890), (25.0, 0x608840), (110.0, 0x587040), (170.0, 0x988870)];
            let ground = Material::Matte(gradient(&cover, at.y + steepness * 150.0));
            if at.y > 0.0 { ground } else { Material::Glowing(rgb(0x3898b0)) }
        });
        let mut landmark = station::aerial(frame * 0.1);
        landmark.faces = landmark.faces.iter().map(|face| face.moved(|at| at * 2.4)).collect();
        landmark.draw(&mut canvas, &SKY, Pose::new(summit - UP * 35.0, FORWARD, 0.0));
        if frame >= FIRES {
            let flown = |time: f32| {
                let share = ramp(FIRES, FIRES + 22.0, time).powi(3);
                let rail = path(frame) + vec3(4.0, -1.2, 7.0 + 2.0 * (time - FIRES));
                rail.mix(summit, share) + UP * (90.0 * share * (1.0 - share))
            };
            missile(&mut canvas, flown, frame, frame - FIRES + 3.0, 0.3);
        }
        let readings = cockpit::Readings {
            frame,
            bank,
            target: canvas.camera.locate(summit),
            range: (summit - eye.position).length(),
            lock: ease(4.0, 24.0, frame),
            fired: frame >= FIRES,
        };
        let mut image = canvas.develop();
        cockpit::draw(&mut image, &readings);
        image
    })
}

/// The missile arrives, the dish comes apart, and a jet passes the smoke.
pub fn strike() -> Vec<Image> {
    const HITS: f32 = 14.0;
    let (backdrop, jet) = (summit(), Jet::new());
    let origin = Pose::new(Vec3::default(), FORWARD, 0.0);
    let fly_past = |time: f32| {
        let distance = 70.0 * (((59.0 - time) / 26.0).exp() - 1.0);
        vec3(distance * 0.42 - 3.0, 13.5 + distance * 0.14, distance - 80.0)
    };
    film(62, |frame| {
        let (mut canvas, since) = (backdrop.clone(), frame - HITS);
        let aerial = station::aerial(1.7 + frame.min(HITS) * 0.07);
        if since < 0.0 {
            aerial.draw(&mut canvas, &SKY, origin);
            let flown = |time: f32| station::PIVOT + vec3(-7.0, 1.5, 9.0) * (HITS - time);
            missile(&mut canvas, flown, frame, 14.0, 1.4);
        } else {
            wreckage(&aerial, since).draw(&mut canvas, &SKY, origin);
        }
        jet.fly(&mut canvas, &SKY, Pose::along(fly_past, frame, -0.9), 4.0, frame);
        if since >= 0.0 {
            explosion(&mut canvas, since);
        }
        if since == 0.0 {
            canvas.repaint(|_, sample| sample.colour = rgb(0xfff8e0));
        }
        canvas.develop()
    })
}

fn island() -> Vec<Vec<Vec3>> {
    let point = |column: i32, row: i32| {
        let at = (vec3(column as f32, 0.0, row as f32) + scatter(column, row) * 0.3) * 105.0;
        let from_summit = (at.x / 1050.0).hypot(at.z / 620.0);
        let crags = 0.35 + ridged(at.x / 330.0, at.z / 330.0, 2) * from_summit.min(0.6) * 1.2;
        let height = 150.0 * (1.0 - from_summit) * crags + 135.0 * ease(0.3, 0.05, from_summit);
        // The rim is drawn in to an oval of shallow water.
        let at = at * (1.15 / from_summit.max(1.15));
        vec3(at.x, height.max(0.0), at.z + 2300.0)
    };
    (-7..=2).map(|row| (-12..=12).map(|column| point(column, row)).collect()).collect()
}

/// The station on its plateau, with the sea far below.
fn summit() -> Canvas {
    let eye = Pose::new(vec3(4.0, 9.0, -80.0), vec3(-0.04, 0.12, 1.0), 0.0);
    let mut canvas = Canvas::new(Camera::letterbox(eye, 290.0), Finish::Dithered, |ray| {
        if ray.y < 0.0 { gradient(&SEA, -ray.y) } else { SKY.cloudy(ray) }
    });
    land::mountains(&mut canvas, &SKY, 5000.0..11_000.0, |x, _| 900.0 * ease(0.0, 3000.0, x));
    let ground = land::fan(&canvas, 22.0..190.0, 16.0, |x, z| {
        let rough = ease(22.0, 55.0, x.hypot(z * 1.3)) * (fractal(x / 11.0, z / 11.0, 2) - 0.45);
        rough * 9.0 - 40.0 * ease(30.0, 130.0, z)
    });
    land::facets(&mut canvas, &SKY, Finish::Smooth, &ground, |at, steepness| {
        let bare = steepness * 4.0 + fractal(at.x / 14.0, at.z / 14.0, 2) - 0.3;
        Material::Matte(gradient(&[(0.0, 0x587038), (0.4, 0x888050), (0.9, 0x988878)], bare))
    });
    station::compound().draw(&mut canvas, &SKY, Pose::new(Vec3::default(), FORWARD, 0.0));
    canvas
}

/// A missile's flame, and its smoke of the last `frames`.
fn missile(canvas: &mut Canvas, path: impl Fn(f32) -> Vec3, frame: f32, frames: f32, width: f32) {
    let smoke: Vec<_> = (0..40).map(|step| path(frame - step as f32 / 40.0 * frames)).collect();
    effects::trail(canvas, &smoke, (width, width * 1.6), WHITE, 0.95);
    let distance = (smoke[0] - canvas.camera.pose.position).length();
    effects::glow(canvas, smoke[0], width + distance * 0.016, vec3(3.0, 1.6, 0.4));
}

/// The aerial `since` frames after the hit: a stump, and pieces in flight.
fn wreckage(aerial: &Mesh, since: f32) -> Mesh {
    let pieces = (0..).zip(&aerial.faces).filter_map(|(number, face)| {
        let centre = face.centre();
        if centre.y < 5.0 {
            return Some(face.clone());
        }
        let throw = (centre - station::PIVOT).unit() * 0.7 + scatter(number, 1) * 0.9 + UP * 0.7;
        let position = centre + throw * since - UP * (0.03 * since * since);
        let tumble = Pose::new(position, FORWARD + scatter(number, 2) * (since * 0.3), since * 0.3);
        let broad = (face.corners[0] - face.corners[1]).length() > 1.0;
        (broad && number % 2 == 0).then(|| face.moved(|at| tumble.place(at - centre)))
    });
    Mesh { faces: pieces.collect() }
}

fn explosion(canvas: &mut Canvas, since: f32) {
    for number in 0..26 {
        // The first balls are the blast; the later ones feed the column of smoke from the stump.
        let late = (number - 13).max(0) as f32;
        let age = since - late * 3.6;
        if age < 0.0 {
            continue;
        }
        let (source, size) =
            if late == 0.0 { (station::PIVOT - UP * 3.0, 1.0) } else { (UP * 3.0, 0.55) };
        let burst = (1.0 - (-(age + 0.5) / 3.5).exp()) * size;
        let drift = vec3(-0.12, 0.26 + 0.4 * (1.0 - size), 0.0) * age;
        let centre =
            source + scatter(number, 5).lit_by(vec3(11.0, 7.0, 4.0)) * (burst * size) + drift;
        let radius = (6.0 + 4.0 * random(number, 6)) * burst + age * 0.04;
        let heat = 1.1 * size.sqrt() * (-age / (12.0 + 16.0 * random(number, 7))).exp();
        effects::fireball(canvas, centre, radius, heat, number);
    }
}
