//! The pilot's view: the canopy frame, the instrument panel and the head-up display.

use crate::math::{Rgb, gradient, ramp, rgb};
use crate::render::{Image, Lettering, Point, WIDTH};

const GREEN: Rgb = rgb(0x50ff70);
const DIM_GREEN: Rgb = rgb(0x187830);
const RED: Rgb = rgb(0xff4030);
const SCREEN_TOP: usize = 136;

/// What the instruments show.
pub struct Readings {
    pub frame: f32,
    pub bank: f32,
    pub target: Point,
    /// Metres to the target.
    pub range: f32,
    /// How far the seeker has closed on the target, from 0 to 1.
    pub lock: f32,
    pub fired: bool,
}

pub fn draw(image: &mut Image, readings: &Readings) {
    let font = Lettering::narrow();
    head_up_display(image, readings, &font);
    frame(image);
    for left in [62, 134, 206] {
        image.plate(left..left + 52, SCREEN_TOP - 4..172, rgb(0x30343c), 1.0);
        image.shade(left + 6..left + 46, SCREEN_TOP..170, |_, _| rgb(0x04140c));
        for y in (SCREEN_TOP + 2..168).step_by(7) {
            for x in [left + 2, left + 48] {
                image.shade(x..x + 2, y..y + 3, |_, _| rgb(0x9098a0));
            }
        }
    }
    stores(image, readings, &font);
    radar(image, readings);
    horizon(image, readings.bank);
    for (x, warning) in [(40.0, readings.lock >= 1.0), (280.0, readings.fired)] {
        image.ring((x, 160.0), 8.0, 16, rgb(0x707880));
        image.lines(&[(x, 160.0), (x + 4.0, 156.0)], rgb(0xe0e0e0));
        let lamp = if warning { RED } else { rgb(0x401810) };
        image.shade(x as usize - 5..x as usize + 6, 146..149, |_, _| lamp);
    }
}

fn frame(image: &mut Image) {
    image.shade(0..WIDTH, 20..172, |(x, y), view| {
        let aside = (x - 159.5).abs();
        let below_coaming =
            y - (122.0 + 5.0 * ramp(36.0, 46.0, aside) + (aside / 160.0).powi(3) * 24.0);
        let into_bow = (aside / 158.0).hypot((y - 165.0) / 185.0) - 1.0;
        if below_coaming >= 0.0 {
            gradient(
                &[(0.0, 0x606878), (2.0, 0x181a20), (5.0, 0x0c0c10), (7.0, 0x20242c)],
                below_coaming,
            )
        } else if (0.0..0.07).contains(&into_bow) {
            gradient(&[(0.0, 0x788090), (0.015, 0x282c38), (0.07, 0x101018)], into_bow)
        } else {
            view
        }
    });
    for side in [-1.0, 1.0] {
        for thickness in [0.0, 1.0] {
            let post = [(48.0, 128.0), (56.0, 122.0), (56.0, 84.0)];
            image.lines(&post.map(|(x, y)| (160.0 + side * (x + thickness), y)), rgb(0x181a20));
        }
    }
}

fn head_up_display(image: &mut Image, readings: &Readings, font: &Lettering) {
    image.shade(104..217, 38..126, |_, view| view.lit_by(rgb(0x98b0a8)));
    let (sin, cos) = readings.bank.sin_cos();
    let tilted = |(x, y): Point| (160.0 + x * cos + y * sin, 84.0 + (y * cos - x * sin) / 1.2);
    for side in [-1.0, 1.0] {
        for rung in [-30.0, 30.0] {
            let bar = [(12.0, rung), (28.0, rung), (28.0, rung * 0.9)];
            image.lines(&bar.map(|(x, y)| tilted((x * side, y))), GREEN);
        }
        image.lines(&[tilted((18.0 * side, 0.0)), tilted((40.0 * side, 0.0))], GREEN);
        for tick in 0..8 {
            let y = 62.0 + (tick as f32 * 6.0 + readings.frame * 0.4 * side).rem_euclid(48.0);
            image.lines(&[(160.0 + 46.0 * side, y), (160.0 + 48.0 * side, y)], GREEN);
        }
    }
    font.write(image, (108.0, 53.0), &format!("{:.0}", 540.0 + readings.frame * 0.5), GREEN);
    font.write(image, (198.0, 53.0), &format!("{:.0}", readings.range), GREEN);
    for (x, heading) in [(136.0, "35"), (157.0, "00"), (178.0, "01")] {
        font.write(image, (x, 41.0), heading, GREEN);
        image.lines(&[(x + 3.0, 48.0), (x + 3.0, 50.0)], GREEN);
    }
    let (x, y) = readings.target;
    let (colour, stray) = (if readings.lock < 1.0 { GREEN } else { RED }, 1.0 - readings.lock);
    let corners = [(-9.0, -8.0), (9.0, -8.0), (9.0, 8.0), (-9.0, 8.0), (-9.0, -8.0)];
    image.lines(&corners.map(|(across, down)| (x + across, y + down)), colour);
    let wander = readings.frame * 0.3;
    image.ring((x + 36.0 * stray * wander.cos(), y + 24.0 * stray * wander.sin()), 8.0, 4, colour);
    if readings.lock >= 1.0 && readings.frame % 6.0 < 4.0 {
        font.label(image, (160.0, 114.0), if readings.fired { "AWAY" } else { "LOCK" }, RED);
    }
}

fn stores(image: &mut Image, readings: &Readings, font: &Lettering) {
    for side in [-1.0, 1.0] {
        let plan = [(0.0, 139.0), (3.0, 148.0), (15.0, 157.0), (15.0, 159.0), (0.0, 161.0)];
        image.lines(&plan.map(|(x, y)| (88.0 + x * side, y)), DIM_GREEN);
        let colour = if readings.fired && side > 0.0 { RED } else { GREEN };
        image.lines(&[(88.0 + 9.0 * side, 149.0), (88.0 + 9.0 * side, 157.0)], colour);
    }
    font.label(image, (88.0, 163.0), "ARMED", GREEN);
}

fn radar(image: &mut Image, readings: &Readings) {
    let beam = |angle: f32, reach: f32| (160.0 + angle.sin() * reach, 168.0 - angle.cos() * reach);
    for reach in [10.0, 20.0, 30.0] {
        let arc: Vec<_> = (-6..=6).map(|step| beam(step as f32 * 0.11, reach)).collect();
        image.lines(&arc, DIM_GREEN);
    }
    image.lines(&[beam(0.0, 0.0), beam(0.66 * (readings.frame * 0.25).sin(), 30.0)], GREEN);
    image.ring(beam(0.0, readings.range / 80.0), 2.0, 4, RED);
}

fn horizon(image: &mut Image, bank: f32) {
    image.shade(212..252, SCREEN_TOP..170, |(x, y), screen| {
        let (x, y) = (x - 231.5, (y - 152.5) * 1.2);
        let ground = y * bank.cos() + x * bank.sin() > 0.0;
        if x.hypot(y) > 17.0 { screen } else { rgb(if ground { 0x805028 } else { 0x3878c8 }) }
    });
    let wings = [(222.0, 152.0), (229.0, 152.0), (232.0, 155.0), (235.0, 152.0), (242.0, 152.0)];
    image.lines(&wings, rgb(0xffe040));
}
