//! Reads PNG files of the screen's size.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use crate::formats::png::{self, Png, by_brightness};
use crate::formats::{HEIGHT, PIXELS, Pixels, WIDTH};
use crate::tools::build::files;
use crate::{Error, Result};

/// Pictures with one palette.
pub(super) struct IndexedFrames {
    pub(super) pictures: Vec<Pixels>,
    pub(super) colours: Vec<[u8; 3]>,
    /// Whether the indices are the files' own.
    pub(super) keeps_indices: bool,
}

/// The files as they are, unless they have more than 256 colours or cannot be decoded.
pub(super) fn exact(files: &[&Path], is_still: bool) -> Result<Option<IndexedFrames>> {
    let mut pngs = Vec::new();
    for path in files {
        let Ok(png) = Png::parse(&load(path)?) else { return Ok(None) };
        check_count(path, png.picture.pixels.len())?;
        pngs.push(png);
    }
    let keeps_indices = pngs.iter().all(|png| png.indexed);
    let shared = if is_still { Some(pngs[0].colours.clone()) } else { shared_palette(&pngs) };
    let is_shared = shared.is_some();
    let colours = shared.unwrap_or_else(|| colours_in_use(&pngs));
    if colours.len() > 256 {
        return Ok(None);
    }
    let indices: HashMap<_, u8> = colours.iter().copied().zip(0..=255).collect();
    let mut screen = [0; PIXELS];
    let mut pictures: Vec<Pixels> = Vec::new();
    for png in pngs {
        let renumbered: [Option<u8>; 256] = std::array::from_fn(|index| {
            let shown = opaque_colour(&png, index as u8, pictures.is_empty())?;
            if is_shared { Some(index as u8) } else { indices.get(&shown).copied() }
        });
        for (pixel, &index) in screen.iter_mut().zip(&png.picture.pixels) {
            *pixel = renumbered[usize::from(index)].unwrap_or(*pixel);
        }
        pictures.push(screen);
    }
    Ok(Some(IndexedFrames { pictures, colours, keeps_indices: keeps_indices && is_shared }))
}

/// Shows each frame's colours to `visit`, with the frame before where it is transparent.
pub(super) fn in_true_colour(files: &[&Path], mut visit: impl FnMut(&[[u8; 3]])) -> Result<()> {
    let mut screen = vec![[0; 3]; PIXELS];
    for (number, path) in files.iter().enumerate() {
        let pixels = png::true_colours(&load(path)?);
        let pixels = pixels.map_err(|cause| Error::damaged(path.display(), cause))?;
        check_count(path, pixels.len())?;
        for (shown, (colour, is_clear)) in screen.iter_mut().zip(pixels) {
            if number == 0 || !is_clear {
                *shown = colour;
            }
        }
        visit(&screen);
    }
    Ok(())
}

fn load(path: &Path) -> Result<Vec<u8>> {
    let bytes = files::read(path)?;
    match Png::size(&bytes).map_err(|cause| Error::damaged(path.display(), cause))? {
        (WIDTH, HEIGHT) => Ok(bytes),
        (width, height) => Err(Error::damaged(
            path.display(),
            format_args!("its size is {width}x{height}, and a picture must be {WIDTH}x{HEIGHT}"),
        )),
    }
}

/// The first frame of an animated PNG may claim less than the whole picture.
fn check_count(path: &Path, pixels: usize) -> Result<()> {
    let cause = || Error::damaged(path.display(), "its first frame does not fill the picture");
    (pixels == PIXELS).then_some(()).ok_or_else(cause)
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
