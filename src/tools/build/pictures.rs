//! PNG files as stills and animations.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::files;
use crate::formats::png::{Png, by_brightness};
use crate::formats::{HEIGHT, PIXELS, Palette, Pixels, Screen, WIDTH, animation};
use crate::{Error, Result};

/// All frames are held at once, at 64 KB each.
const MOST_FRAMES: usize = 10_000;

/// A still or an animation in the game's format.
pub(super) struct Converted {
    pub(super) bytes: Vec<u8>,
    /// Those that its sources have. The rest of its palette is black.
    pub(super) colours: Vec<[u8; 3]>,
}

pub(super) fn still(path: &Path) -> Result<Converted> {
    let png = load(path)?;
    let mut pixels = Box::new([0; PIXELS]);
    pixels.copy_from_slice(&png.picture.pixels);
    let bytes = Screen { palette: Palette::from_rgb8(&png.colours), pixels }.to_bytes();
    Ok(Converted { bytes, colours: png.colours })
}

pub(super) fn animation(folder: &Path, frames: &[&Path]) -> Result<Converted> {
    if frames.len() > MOST_FRAMES {
        let cause = format!("an animation's sources are past the limit of {MOST_FRAMES} frames");
        return Err(Error::damaged(folder.display(), cause));
    }
    let pngs = frames.iter().map(|path| load(path)).collect::<Result<Vec<_>>>()?;
    let shared = shared_palette(&pngs);
    let keeps_indices = shared.is_some();
    let colours = shared.unwrap_or_else(|| colours_in_use(&pngs));
    if colours.len() > 256 {
        return Err(Error::damaged(
            folder.display(),
            "these frames together have more than 256 colours",
        )
        .with_hint("an animation has one palette: save every frame with the same one"));
    }
    let indices: HashMap<_, u8> = colours.iter().copied().zip(0..=255).collect();
    let mut screen = [0; PIXELS];
    let mut pictures: Vec<Pixels> = Vec::new();
    for png in pngs {
        let renumbered: [Option<u8>; 256] = std::array::from_fn(|index| {
            let shown = opaque_colour(&png, index as u8, pictures.is_empty())?;
            if keeps_indices { Some(index as u8) } else { indices.get(&shown).copied() }
        });
        for (pixel, &index) in screen.iter_mut().zip(&png.picture.pixels) {
            *pixel = renumbered[usize::from(index)].unwrap_or(*pixel);
        }
        pictures.push(screen);
    }
    animation::write(&Palette::from_rgb8(&colours), &Vec::from_iter(&pictures))
        .map(|bytes| Converted { bytes, colours })
        .map_err(|cause| Error::damaged(folder.display(), cause))
}

fn load(path: &Path) -> Result<Png> {
    let bytes = files::read(path)?;
    let in_file = |cause| Error::damaged(path.display(), cause);
    match Png::size(&bytes).map_err(in_file)? {
        (WIDTH, HEIGHT) => Png::parse(&bytes)
            .map_err(|cause| in_file(cause).with_hint("save it as an indexed PNG of 256 colours")),
        (width, height) => Err(Error::damaged(
            path.display(),
            format_args!("its size is {width}x{height}, and a picture must be {WIDTH}x{HEIGHT}"),
        )),
    }
}

/// The palette of frames that agree on the colour of every index that they have.
fn shared_palette(pngs: &[Png]) -> Option<Vec<[u8; 3]>> {
    let longest = &pngs.iter().max_by_key(|png| png.colours.len())?.colours;
    let agree = pngs.iter().all(|png| png.indexed && longest.starts_with(&png.colours));
    agree.then(|| longest.clone())
}

/// Every colour that the frames show, from dark to bright.
fn colours_in_use(pngs: &[Png]) -> Vec<[u8; 3]> {
    let mut used = BTreeSet::new();
    for (number, png) in pngs.iter().enumerate() {
        let mut occurs = [false; 256];
        png.picture.pixels.iter().for_each(|&index| occurs[usize::from(index)] = true);
        let indices = (0..=255).filter(|&index| occurs[usize::from(index)]);
        used.extend(
            indices.filter_map(|index| opaque_colour(png, index, number == 0)).map(by_brightness),
        );
    }
    used.into_iter().map(|(_, colour)| colour).collect()
}

/// An index's colour, unless it lets the frame before show through.
fn opaque_colour(png: &Png, index: u8, is_first: bool) -> Option<[u8; 3]> {
    let colour = png.colours.get(usize::from(index)).copied().unwrap_or_default();
    (is_first || !png.transparent.contains(&index)).then_some(colour)
}
