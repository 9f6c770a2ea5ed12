//! The briefing: a relief map on which the route is drawn, over a panel for the caption.

use std::ops::Range;

use super::film;
use crate::math::{Rgb, WHITE, ease, gradient, ramp, rgb};
use crate::noise::{fractal, ridged};
use crate::render::{HEIGHT, Image, Lettering, PIXEL_ASPECT, Point, WIDTH};

const MAP_COLUMNS: Range<usize> = 8..312;
const MAP_ROWS: Range<usize> = 16..132;
const AMBER: Rgb = rgb(0xffe050);
const RED: Rgb = rgb(0xff4838);
const TARGET: Point = (268.0, 52.0);
/// The waypoints, each with its name and that name's offset.
const ROUTE: [(Point, &str, Point); 5] = [
    ((42.0, 102.0), "PORT RASTER", (0.0, 8.0)),
    ((88.0, 56.0), "THE PALETTES", (-4.0, -13.0)),
    ((140.0, 76.0), "", (0.0, 0.0)),
    ((192.0, 96.0), "SCANLINE CANYON", (-10.0, 8.0)),
    (TARGET, "JITTER ISLAND", (0.0, -29.0)),
];

pub fn map() -> Vec<Image> {
    let (chart, font) = (chart(), Lettering::narrow());
    film(100, |frame| {
        let mut image = chart.clone();
        // The jammer's signal spreads in three steps.
        for wave in 0..frame as u32 / 3 % 4 {
            image.ring(TARGET, 9.0 + 7.0 * wave as f32, 32, RED);
        }
        route(&mut image, &font, ramp(8.0, 76.0, frame) * (ROUTE.len() - 1) as f32);
        image.ring(TARGET, 4.0, 4, if frame % 6.0 < 3.0 { RED } else { WHITE });
        image
    })
}

/// Draws the route as far as `legs` have been flown.
fn route(image: &mut Image, font: &Lettering, legs: f32) {
    let mut flown: Vec<_> = ROUTE.iter().take(legs as usize + 1).map(|stop| stop.0).collect();
    let (from, to) = (ROUTE[legs as usize].0, ROUTE[legs.ceil() as usize].0);
    let head = (from.0 + (to.0 - from.0) * legs.fract(), from.1 + (to.1 - from.1) * legs.fract());
    flown.push(head);
    let shadow: Vec<_> = flown.iter().map(|&(x, y)| (x, y + 1.0)).collect();
    image.lines(&shadow, rgb(0x181008));
    image.lines(&flown, AMBER);
    for &((x, y), name, offset) in &ROUTE[..=legs as usize] {
        image.ring((x, y), 3.0, 4, AMBER);
        font.label(image, (x + offset.0, y + offset.1), name, WHITE);
    }
    for radius in [1.0, 2.0] {
        image.ring(head, radius, 4, WHITE);
    }
}

fn chart() -> Image {
    let mut image = Image::black();
    image.plate(0..WIDTH, 0..HEIGHT, rgb(0x303848), 1.0);
    image.shade(MAP_COLUMNS, MAP_ROWS, |at, _| relief(at));
    image.shade(MAP_COLUMNS, 137..195, |_, _| rgb(0x04140c));
    for (top, bottom) in [(15.0, 132.0), (136.0, 195.0)] {
        image.lines(&[(7.0, bottom), (7.0, top), (312.0, top)], rgb(0x101420));
        image.lines(&[(7.0, bottom), (312.0, bottom), (312.0, top)], rgb(0x687898));
    }
    Lettering::regular(2.0).write(&mut image, (8.0, 5.0), "OPERATION VERTICAL BLANK", AMBER);
    let small = Lettering::narrow();
    small.write(&mut image, (259.0, 6.0), "SECTOR 320-200", rgb(0xa0b0d0));
    image.lines(&[(270.0, 124.0), (270.0, 127.0), (302.0, 127.0), (302.0, 124.0)], WHITE);
    small.label(&mut image, (286.0, 120.0), "50 KM", WHITE);
    image
}

fn relief((x, y): Point) -> Rgb {
    const SEA: [(f32, u32); 3] = [(-0.3, 0x0c2048), (-0.08, 0x143c70), (0.0, 0x3080a0)];
    const LAND: [(f32, u32); 5] =
        [(0.0, 0xa8a870), (0.04, 0x487838), (0.25, 0x688040), (0.45, 0x987848), (0.75, 0xd0c0a8)];
    let height = elevation((x, y));
    let colour = if height < 0.0 {
        gradient(&SEA, (height * 30.0).ceil() / 30.0)
    } else {
        let slope = height - elevation((x - 1.0, y - 1.0));
        gradient(&LAND, height) * (0.88 + (slope * 5.0).clamp(-0.45, 0.35))
    };
    let on_grid = x % 38.0 == 8.0 || y % 32.0 == 10.0;
    if on_grid { colour.mix(rgb(0x90c8e0), 0.2) } else { colour }
}

/// The height of the land, which is negative at sea.
fn elevation((x, y): Point) -> f32 {
    let mass = |(centre_x, centre_y): Point, radius: f32| {
        1.0 - (x - centre_x).hypot((y - centre_y) * PIXEL_ASPECT) / radius
    };
    let masses =
        [((66.0, 66.0), 64.0), ((105.0, 20.0), 70.0), ((150.0, 84.0), 58.0), (TARGET, 15.0)];
    let land = masses.map(|(centre, radius)| mass(centre, radius) * radius / 64.0);
    let land = land.into_iter().fold(f32::MIN, f32::max);
    let (u, v) = (x / 26.0, y * PIXEL_ASPECT / 26.0);
    let coast = land * 0.6 + (fractal(u, v, 5) - 0.5) * 0.42 + 0.04;
    let from_river = (y - 76.0 - (x - 140.0) * 0.38 - 2.5 * (x / 4.0).sin()).abs();
    let canyon = ease(3.5, 0.0, from_river) * ease(125.0, 145.0, x) * ramp(0.0, 0.05, coast);
    (coast + ramp(0.0, 0.3, coast) * (ridged(u * 1.3, v * 1.3, 4) - 0.5) * 0.7)
        * (1.0 - canyon * 1.05)
}
