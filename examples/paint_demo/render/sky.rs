//! The sky at each time of day, and the light that it sheds.

use super::Material;
use crate::math::{Rgb, Vec3, WHITE, ease, gradient, ramp, rgb, vec3};
use crate::noise::{fractal, random};

#[derive(Clone)]
pub struct Sky {
    /// Colours by the sine of the elevation, from the horizon up.
    pub bands: &'static [(f32, u32)],
    /// The direction of the sun, of any length.
    pub sun: Vec3,
    pub sunlight: Rgb,
    /// The light on faces that look up, and on those that look down.
    pub ambient: (Rgb, Rgb),
    /// The thin and the thick parts of the high clouds.
    pub clouds: (Rgb, Rgb),
    /// The distance at which haze has taken about two thirds of a colour.
    pub visibility: f32,
}

impl Sky {
    pub const DAWN: Self = Self {
        bands: &[
            (0.0, 0xffb060),
            (0.04, 0xf08050),
            (0.11, 0xb04c68),
            (0.21, 0x543878),
            (0.36, 0x1c2058),
            (0.7, 0x080c2c),
        ],
        sun: vec3(0.14, 0.045, 1.0),
        sunlight: vec3(1.3, 0.75, 0.4),
        ambient: (rgb(0x686498), rgb(0x50384c)),
        clouds: (rgb(0xffa070), rgb(0x583060)),
        visibility: 20_000.0,
    };

    pub const MORNING: Self = Self {
        bands: &[(0.0, 0xe8d8c0), (0.05, 0xb0c8dc), (0.16, 0x6098d4), (0.45, 0x2050a8)],
        sun: vec3(0.6, 0.55, 0.55),
        sunlight: vec3(0.95, 0.84, 0.64),
        ambient: (rgb(0x6c7ca0), rgb(0x585050)),
        clouds: (rgb(0xfff8f0), rgb(0xb8c0d8)),
        visibility: 7000.0,
    };

    pub const STRATOSPHERE: Self = Self {
        bands: &[
            (0.0, 0xffc088),
            (0.03, 0xd87880),
            (0.09, 0x604c9c),
            (0.2, 0x182468),
            (0.42, 0x040620),
        ],
        sun: vec3(-1.0, 0.3, 0.35),
        sunlight: vec3(1.15, 0.8, 0.55),
        ambient: (rgb(0x5c68a8), rgb(0x805878)),
        ..Self::DAWN
    };

    /// The graded sky and the glow around the sun.
    pub fn clear(&self, ray: Vec3) -> Rgb {
        let from_sun = (ray - self.sun.unit()).length();
        let glow = 0.42 * (-from_sun * 7.0).exp() + 0.7 * (-from_sun * 30.0).exp();
        gradient(self.bands, ray.y) + self.sunlight.mix(WHITE, 0.25) * glow
    }

    /// The clear sky with the sun's disc and streaks of high cloud.
    pub fn cloudy(&self, ray: Vec3) -> Rgb {
        let from_sun = (ray - self.sun.unit()).length();
        let sky = self.clear(ray).mix(rgb(0xfffce0), ease(0.03, 0.026, from_sun));
        let reach = 1.0 / (ray.y.max(0.0) + 0.07);
        let density = fractal(ray.x * reach * 0.55 + 3.0, ray.z * reach * 1.1 + 9.0, 5);
        let cloud = self.clouds.0.mix(self.clouds.1, ramp(0.56, 0.7, density));
        let cover = ease(0.52, 0.63, density) * ramp(0.02, 0.1, ray.y);
        sky.mix(cloud.mix(sky, 0.25), cover)
    }

    /// The graded sky in broad bands, which pack well when the camera rolls.
    pub fn banded(&self, ray: Vec3) -> Rgb {
        gradient(self.bands, ((ray.y.max(0.0).sqrt() * 16.0).ceil() / 16.0).powi(2))
    }

    /// The clear sky, with stars where it is dark.
    pub fn starry(&self, ray: Vec3) -> Rgb {
        let chance = random((ray.x * 330.0).floor() as i32, (ray.y * 330.0).floor() as i32);
        self.clear(ray) + WHITE * (ramp(0.994, 1.0, chance).powi(2) * ramp(0.1, 0.35, ray.y))
    }

    /// The colour of a surface that lies at `offset` from the eye.
    pub fn shade(&self, material: Material, normal: Vec3, offset: Vec3) -> Rgb {
        let (view, sun) = (offset.unit(), self.sun.unit());
        let normal = if normal.dot(view) > 0.0 { -normal } else { normal };
        let ambient = self.ambient.1.mix(self.ambient.0, 0.5 + 0.5 * normal.y);
        let light = ambient + self.sunlight * normal.dot(sun).max(0.0);
        let colour = match material {
            Material::Matte(colour) => colour.lit_by(light),
            Material::Glowing(colour) => colour,
            Material::Glossy(colour, gloss) => {
                let bounce = view.reflect(normal);
                let mirrored = if bounce.y > 0.0 { self.clear(bounce) } else { self.ambient.1 };
                let glint = self.sunlight * (bounce.dot(sun).max(0.0).powi(20) * gloss * 1.2);
                colour.lit_by(light).mix(mirrored, gloss * (1.0 + normal.dot(view) * 0.7)) + glint
            }
        };
        self.haze(colour, offset)
    }

    /// A colour as it looks from `offset` away.
    pub fn haze(&self, colour: Rgb, offset: Vec3) -> Rgb {
        let clarity = (-offset.length() / self.visibility).exp();
        // Thin haze has the colour of the high sky, and thick haze that of the horizon.
        let air = gradient(self.bands, 0.01 + 0.2 * clarity * clarity);
        air.mix(colour, clarity)
    }
}
