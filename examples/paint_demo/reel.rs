//! Writes a shot as the indexed PNGs that `retrace build` takes.

use std::fs::{self, File};
use std::io::{self, BufWriter};
use std::path::Path;

use crate::math::WHITE;
use crate::palette::{Palette, UNCHANGED};
use crate::render::{Finish, HEIGHT, Image, WIDTH};

/// Saves one frame as the still `NAME.png`, and more as the animation `NAME/001.png` and so on.
pub fn save(name: &Path, frames: &[Image], colours: u8) -> io::Result<()> {
    let mut palette = Palette::for_frames(frames, colours);
    let pictures: Vec<_> = frames.iter().map(|frame| indexed(frame, &mut palette)).collect();
    if let [still] = &pictures[..] {
        return write_png(&name.with_extension("png"), still, &palette);
    }
    if name.exists() {
        fs::remove_dir_all(name)?;
    }
    fs::create_dir_all(name)?;
    let path = |number: usize| name.join(format!("{number:03}.png"));
    write_png(&path(1), &pictures[0], &palette)?;
    for (number, pair) in (2..).zip(pictures.windows(2)) {
        write_png(&path(number), &changes(&pair[0], &pair[1]), &palette)?;
    }
    Ok(())
}

fn indexed(frame: &Image, palette: &mut Palette) -> Vec<u8> {
    // A pattern two pixels wide is a flat run in each of an animation's four planes, so it packs well.
    const PATTERN: [[f32; 2]; 2] = [[-0.375, 0.125], [0.375, -0.125]];
    const DITHER_DEPTH: f32 = 2.0 / 63.0;
    let pixels = frame.pixels.iter().enumerate();
    pixels
        .map(|(at, pixel)| {
            let nudge = if pixel.finish == Finish::Dithered {
                PATTERN[at / WIDTH % 2][at % 2]
            } else {
                0.0
            };
            palette.index_of(pixel.colour + WHITE * (nudge * DITHER_DEPTH))
        })
        .collect()
}

/// `next`, with long stretches that equal `previous` left out. Leaving out short ones packs worse.
fn changes(previous: &[u8], next: &[u8]) -> Vec<u8> {
    const WORTH_LEAVING_OUT: usize = 12;
    let pairs: Vec<_> = previous.iter().zip(next).collect();
    let stretches = pairs.chunk_by(|a, b| (a.0 == a.1) == (b.0 == b.1));
    stretches
        .flat_map(|stretch| {
            let left_out = stretch.len() >= WORTH_LEAVING_OUT && stretch[0].0 == stretch[0].1;
            stretch.iter().map(move |&(_, &index)| if left_out { UNCHANGED } else { index })
        })
        .collect()
}

fn write_png(path: &Path, pixels: &[u8], palette: &Palette) -> io::Result<()> {
    let widen = |level: &u8| ((255 * u32::from(*level) + 31) / 63) as u8;
    let mut encoder =
        png::Encoder::new(BufWriter::new(File::create(path)?), WIDTH as u32, HEIGHT as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.entries.as_flattened().iter().map(widen).collect::<Vec<_>>());
    if pixels.contains(&UNCHANGED) {
        let opacity = (0..=UNCHANGED).map(|index| if index == UNCHANGED { 0 } else { 255 });
        encoder.set_trns(opacity.collect::<Vec<_>>());
    }
    encoder.set_compression(png::Compression::High);
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    Ok(writer.finish()?)
}
