//! The demo's pictures, one function for each. Time is counted in frames, about 20 to a second.

mod attack;
mod briefing;
mod canyon;
mod clouds;
mod coast;
mod formation;
mod hangar;

use crate::render::Image;

/// Paints a still, or all the frames of an animation.
type Shot = fn() -> Vec<Image>;

/// Each shot under the name by which the script knows it, with the number of colours that it may use.
/// Where much moves, fewer colours save many bytes.
pub const ALL: [(&str, u8, Shot); 12] = [
    ("dawn", 239, coast::dawn),
    ("title", 239, clouds::title),
    ("map", 239, briefing::map),
    ("takeoff", 200, coast::takeoff),
    ("patrol", 110, formation::patrol),
    ("canyon", 56, canyon::chase),
    ("cockpit", 100, attack::lock_on),
    ("strike", 160, attack::strike),
    ("homeward", 239, clouds::homeward),
    ("choices", 239, clouds::menu),
    ("hangar", 239, hangar::portrait),
    ("night", 239, coast::night),
];

/// Paints the frames of an animation that plays once.
fn film(frames: u32, paint: impl Fn(f32) -> Image) -> Vec<Image> {
    (0..frames).map(|frame| paint(frame as f32)).collect()
}

/// Paints an animation that repeats. The player goes on from frame 2, so it ends as it began.
fn film_loop(frames: u32, paint: impl Fn(f32) -> Image) -> Vec<Image> {
    let mut images = film(frames, paint);
    images.push(images[0].clone());
    images
}
