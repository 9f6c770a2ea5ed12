//! A small software renderer: flat-shaded polygons under a painted sky, and flat drawing on top.

mod camera;
mod canvas;
pub mod effects;
mod image;
pub mod land;
mod lettering;
mod mesh;
mod sky;

pub use camera::Camera;
pub use canvas::{Canvas, Finish};
pub use image::{HEIGHT, Image, PIXEL_ASPECT, Point, WIDTH};
pub use lettering::Lettering;
pub use mesh::{Face, Material, Mesh};
pub use sky::Sky;
