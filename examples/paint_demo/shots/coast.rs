//! At home on the coast: a low pass at sunrise, the take-off, and the bay at night.

use super::film;
use crate::math::{FORWARD, Pose, ease, ramp, rgb, vec3};
use crate::models::{Jet, airfield};
use crate::render::{Camera, Canvas, Finish, Image, Sky, land};

/// Three jets come out of the sunrise and pass overhead.
pub fn dawn() -> Vec<Image> {
    let (sky, jet) = (Sky::DAWN, Jet::new());
    let camera = Camera::letterbox(Pose::new(vec3(0.0, 6.0, 0.0), vec3(0.0, 0.1, 1.0), 0.0), 300.0);
    let bay = bay(Canvas::new(camera, Finish::Dithered, |ray| sky.cloudy(ray)), &sky);
    // Where each passes the camera, when, and how hard it turns away.
    let flight = [(-17.0, 10.0, 56.0, 0.8), (18.0, 11.0, 66.0, -0.8), (0.5, 10.0, 76.0, 0.25)];
    film(82, |frame| {
        let mut canvas = bay.clone();
        for (x, y, passes, bank) in flight {
            let path = |time: f32| {
                // Slower when near, so that the eye has time for it.
                let distance = 95.0 * (((passes - time) / 40.0).exp() - 1.0);
                vec3(x + distance * 0.05, y + distance * 0.06, distance)
            };
            let pose = |time| Pose::along(path, time, bank * ease(passes - 34.0, passes, time));
            Jet::vortices(&mut canvas, |ago| pose(frame - ago), 9.0, rgb(0xffe0c0));
            jet.fly(&mut canvas, &sky, pose(frame), 3.0, frame);
        }
        canvas.develop()
    })
}

/// Two jets roll down a wet runway and climb away.
pub fn takeoff() -> Vec<Image> {
    let (sky, jet) = (Sky { sun: vec3(0.12, 0.075, 1.0), ..Sky::DAWN }, Jet::new());
    let eye = Pose::new(vec3(8.0, 4.2, -14.0), vec3(-0.17, 0.07, 1.0), 0.0);
    let mut field =
        Canvas::new(Camera::letterbox(eye, 290.0), Finish::Dithered, |ray| sky.cloudy(ray));
    airfield::draw(&mut field, &sky);
    land::mountains(&mut field, &sky, 4000.0..10_000.0, |x, _| {
        350.0 + 900.0 * ease(0.0, -3500.0, x)
    });
    film(72, |frame| {
        let mut canvas = field.clone();
        for (x, start, rolls, turn) in [(-11.0, 25.0, 0.0, -1.0), (5.0, 14.0, 8.0, 1.0)] {
            let path = |time: f32| {
                let run = time * 0.1 + 0.027 * (time - rolls).max(0.0).powi(2);
                let airborne = (run - 20.0).max(0.0);
                let height = Jet::CLEARANCE + 0.34 * airborne.powi(2) / (airborne + 45.0);
                vec3(x + turn * 0.0006 * airborne.powi(2), height, start + run)
            };
            let height = path(frame).y - Jet::CLEARANCE;
            let pose = Pose::along(path, frame, turn * 0.7 * ease(4.0, 26.0, height));
            jet.body.cast_shadow(&mut canvas, pose, 0.55 * ramp(20.0, 0.0, height));
            if height < 10.0 {
                jet.wheels.draw(&mut canvas, &sky, pose);
            }
            jet.fly(
                &mut canvas,
                &sky,
                pose,
                0.5 + 6.0 * ease(rolls - 3.0, rolls + 6.0, frame),
                frame,
            );
        }
        canvas.develop()
    })
}

/// The bay under stars, dark enough for a page of text.
pub fn night() -> Vec<Image> {
    let sky = Sky {
        bands: &[(0.0, 0x985060), (0.04, 0x483868), (0.13, 0x141c48), (0.5, 0x040618)],
        sun: vec3(0.14, -0.08, 1.0),
        ambient: (rgb(0x303860), rgb(0x181828)),
        sunlight: rgb(0x804838),
        ..Sky::DAWN
    };
    let eye = Pose::new(vec3(0.0, 6.0, 0.0), FORWARD + vec3(0.0, 0.29, 0.0), 0.0);
    let canvas =
        Canvas::new(Camera::full_screen(eye, 300.0), Finish::Dithered, |ray| sky.starry(ray));
    vec![bay(canvas, &sky).develop()]
}

/// Adds water, and mountains with a gap for the sun.
fn bay(mut canvas: Canvas, sky: &Sky) -> Canvas {
    let gap = |x: f32, z: f32| ease(0.02, 0.42, (x / z - 0.14).abs());
    land::mountains(&mut canvas, sky, 9000.0..20_000.0, |x, z| 380.0 + 1700.0 * gap(x, z));
    land::mountains(&mut canvas, sky, 2200.0..5000.0, |x, z| 620.0 * gap(x, z).powi(3));
    land::sea(&mut canvas, sky, rgb(0x101438));
    canvas
}
