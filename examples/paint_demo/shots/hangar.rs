//! The aircraft at rest, over room for a caption.

use crate::math::{BLACK, Pose, Rgb, UP, Vec3, ease, rgb, vec3};
use crate::models::Jet;
use crate::render::{Camera, Canvas, Finish, Image, Sky, land};

const EYE: Vec3 = vec3(0.0, 6.8, -26.0);

pub fn portrait() -> Vec<Image> {
    let studio = Sky { sun: vec3(-0.5, 0.8, -0.3), visibility: f32::MAX, ..Sky::MORNING };
    let camera = Camera { pose: Pose::new(EYE, UP * 1.3 - EYE, 0.0), focal: 370.0, rows: 0..140 };
    let mut canvas = Canvas::new(camera, Finish::Dithered, |ray| {
        land::ground_hit(EYE, ray).map_or(BLACK, |hit| floor(EYE + hit))
    });
    let jet = Jet::new();
    let heading = vec3(-0.78, 0.0, -0.62);
    let pose = Pose::new(UP * Jet::CLEARANCE - heading, heading, 0.0);

    jet.body.cast_shadow(&mut canvas, pose, 0.55);
    jet.wheels.draw(&mut canvas, &studio, pose);
    jet.body.draw(&mut canvas, &studio, pose);
    vec![canvas.develop()]
}

fn floor(at: Vec3) -> Rgb {
    let radius = at.x.hypot(at.z);
    if radius < 8.6 {
        rgb(0x283858)
    } else if radius < 9.2 {
        let stripe = (at.x.atan2(at.z) * 24.0).sin() > 0.0;
        rgb(if stripe { 0xe0b020 } else { 0x181820 })
    } else {
        let on_line = [at.x, at.z].iter().any(|along| along.rem_euclid(3.0) < 0.14);
        rgb(if on_line { 0x3060a0 } else { 0x0c1430 })
            * (ease(40.0, 9.0, radius) * ease(-12.0, -8.0, at.z))
    }
}
