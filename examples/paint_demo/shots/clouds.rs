//! Above the clouds: the title, the flight home and the menu.

use super::film;
use crate::math::{Pose, Rgb, Vec3, WHITE, ease, ramp, rgb, vec3};
use crate::models::{Jet, Logo};
use crate::render::{Camera, Canvas, Finish, Image, Lettering, Sky, WIDTH, effects, land};

const EYE: Vec3 = vec3(0.0, 700.0, 0.0);
/// The sun that lights the clouds would leave the near side of a jet in shadow.
const KEY_LIGHT: Sky =
    Sky { sun: vec3(-0.2, 0.8, -0.55), sunlight: vec3(1.05, 0.88, 0.62), ..Sky::STRATOSPHERE };
const GOLD: Rgb = rgb(0xffd070);

/// A raster beam writes the title, while the flight climbs into view below it.
pub fn title() -> Vec<Image> {
    const MOTTO: &str = "OPERATION VERTICAL BLANK";
    let (jet, backdrop) = (Jet::new(), stratosphere());
    let (logo, font) = (Logo::new((160.0, 22.0), 284.0), Lettering::regular(3.0));
    let heading = vec3(-0.8, 0.12, -0.58);
    let flight = [
        (vec3(30.0, 8.0, 92.0), 6.0),
        (vec3(-33.0, 5.0, 100.0), 9.0),
        (vec3(0.8, -1.7, 28.0), 0.0),
    ];
    film(80, |frame| {
        let mut canvas = backdrop.clone();
        for (station, late) in flight {
            let to_go = ramp(40.0, 14.0 + late, frame).powi(2);
            let position = EYE + station + vec3(1.0, -0.3, 0.2) * (to_go * station.z * 1.3);
            let pose = Pose::new(position, heading, -0.55 + 1.3 * to_go);
            jet.fly(&mut canvas, &KEY_LIGHT, pose, 4.0, frame);
        }
        let mut image = canvas.develop();
        let beam = 18.0 + frame * 2.0;
        logo.draw_scanned(&mut image, beam, (frame - 42.0) * 17.0);
        if (1.0..23.0).contains(&frame) {
            image.shade(0..WIDTH, beam as usize..beam as usize + 1, |(x, _), behind| {
                behind.mix(rgb(0xc0f0ff), ramp(165.0, 90.0, (x - 160.0).abs()))
            });
        }
        let typed = (ramp(24.0, 42.0, frame) * MOTTO.len() as f32) as usize;
        font.write(&mut image, (70.0, 68.0), &MOTTO[..typed], GOLD);
        image
    })
}

/// The flight passes overhead towards the sun, and breaks formation.
pub fn homeward() -> Vec<Image> {
    let sky = Sky { sun: vec3(0.0, 0.05, 1.0), visibility: 30_000.0, ..Sky::DAWN };
    let camera = Camera::letterbox(Pose::new(EYE, vec3(0.0, 0.07, 1.0), 0.0), 280.0);
    let mut backdrop = Canvas::new(camera, Finish::Dithered, |ray| sky.cloudy(ray));
    land::cloud_tops(&mut backdrop, &sky);
    let backlit = Sky { ambient: (rgb(0x484068), rgb(0x302038)), sunlight: rgb(0x805030), ..sky };
    let jet = Jet::new();
    film(84, |frame| {
        let mut canvas = backdrop.clone();
        for side in [0.0_f32, -1.0, 1.0] {
            let path = |time: f32| {
                let apart = (time - 25.0).max(0.0).powi(2);
                let climb = apart * (0.03 - 0.017 * side.abs());
                let ahead = time * 2.2 - 3.0 - 4.0 * side.abs();
                EYE + vec3(side * (12.0 + apart * 0.034), 3.5 - 5.5 * side.abs() + climb, ahead)
            };
            let roll = if side == 0.0 { std::f32::consts::TAU } else { side * 0.8 };
            let bank = roll * ease(22.0, 70.0 - 24.0 * side.abs(), frame);
            let smoke: Vec<_> = (0..40)
                .map(|ago| {
                    path((frame - ago as f32 * 0.8).max(24.0 - ago as f32 * 0.01))
                        - vec3(0.0, 0.0, 9.0)
                })
                .collect();
            let lit = ramp(24.0, 40.0, frame);
            effects::trail(&mut canvas, &smoke, (0.7, 1.0), rgb(0xffe8d0), 0.75 * lit);
            jet.fly(&mut canvas, &backlit, Pose::along(path, frame, bank), 5.0, frame);
        }
        canvas.develop()
    })
}

/// The menu's backdrop. `choices.opt` has a click box on each button.
pub fn menu() -> Vec<Image> {
    let mut canvas = stratosphere();
    let pose = Pose::new(EYE + vec3(6.0, 0.4, 30.0), vec3(-0.62, 0.05, -0.78), -0.6);
    Jet::new().fly(&mut canvas, &KEY_LIGHT, pose, 4.0, 0.0);
    let mut image = canvas.develop();
    Logo::new((160.0, 14.0), 220.0).draw(&mut image);
    let font = Lettering::regular(1.0);
    for (top, label) in
        (76..).step_by(26).zip(["FLY AGAIN", "THE AIRCRAFT", "PLAY YOUR TFX", "EXIT"])
    {
        image.plate(20..132, top..top + 19, rgb(0x202c60), 0.85);
        font.label(&mut image, (76.0, top as f32 + 6.0), label, GOLD.mix(WHITE, 0.4));
    }
    vec![image]
}

fn stratosphere() -> Canvas {
    let sky = Sky::STRATOSPHERE;
    let camera = Camera::full_screen(Pose::new(EYE, vec3(0.0, 0.09, 1.0), 0.0), 330.0);
    let mut canvas = Canvas::new(camera, Finish::Dithered, |ray| sky.starry(ray));
    land::cloud_tops(&mut canvas, &sky);
    canvas
}
