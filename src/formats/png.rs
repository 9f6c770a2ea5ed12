//! PNG pictures of at most 256 colours.

use std::collections::{BTreeSet, HashMap};
use std::io::Cursor;

use png::{BitDepth, ColorType, Transformations};

use super::{FormatError, Picture};

/// The longest side of a picture that [`Png::parse`] decodes.
const MAX_SIDE: usize = 4096;

/// Red, green, blue, and whether the pixel is fully transparent.
type Colour = ([u8; 3], bool);

/// A picture as palette indices, with its eight-bit colours.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Png {
    /// Its indices.
    pub picture: Picture,
    /// At most 256. An index past the last is black.
    pub colours: Vec<[u8; 3]>,
    /// The indices that are fully transparent.
    pub transparent: Vec<u8>,
    /// Whether the indices are the file's own. If not, they number its colours from dark to bright.
    pub indexed: bool,
}

impl Png {
    /// The width and height of a PNG file, without decoding it.
    pub fn size(bytes: &[u8]) -> Result<(usize, usize), FormatError> {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        let header = decoder.read_header_info().map_err(damaged)?;
        Ok((header.width as usize, header.height as usize))
    }

    /// Reads an indexed PNG file, or any other that has at most 256 colours.
    pub fn parse(bytes: &[u8]) -> Result<Self, FormatError> {
        let (width, height) = Self::size(bytes)?;
        if width.max(height) > MAX_SIDE {
            return Err(FormatError::limit(format!(
                "a picture of {width}x{height} is past the limit of {MAX_SIDE} pixels a side"
            )));
        }
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        let indexed = decoder.read_header_info().map_err(damaged)?.color_type == ColorType::Indexed;
        if !indexed {
            decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
        }
        let mut reader = decoder.read_info().map_err(damaged)?;
        let (samples, frame) = first_frame(&mut reader)?;
        let (pixels, colours) = if indexed {
            (unpack(&samples, &frame), stored_colours(reader.info()))
        } else {
            number_colours(&samples, frame.color_type)?
        };
        let transparent = (0..=255).zip(&colours).filter(|(_, colour)| colour.1);
        Ok(Self {
            picture: Picture { width: frame.width as usize, height: frame.height as usize, pixels },
            transparent: transparent.map(|(index, _)| index).collect(),
            colours: colours.iter().map(|colour| colour.0).collect(),
            indexed,
        })
    }
}

/// Each pixel of a PNG file with any number of colours. The caller has checked its size.
pub(crate) fn true_colours(bytes: &[u8]) -> Result<Vec<Colour>, FormatError> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    let (samples, frame) = first_frame(&mut decoder.read_info().map_err(damaged)?)?;
    Ok(colours_of(&samples, frame.color_type).collect())
}

fn first_frame(
    reader: &mut png::Reader<Cursor<&[u8]>>,
) -> Result<(Vec<u8>, png::OutputInfo), FormatError> {
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut samples).map_err(damaged)?;
    samples.truncate(frame.buffer_size());
    Ok((samples, frame))
}

/// Writes an indexed PNG file of `width` × `height` pixels, with the indices unchanged.
pub fn write(
    width: usize,
    height: usize,
    pixels: &[u8],
    colours: &[[u8; 3]],
    transparent: Option<u8>,
) -> Result<Vec<u8>, FormatError> {
    let unwritable = |cause| FormatError::invalid(format!("it cannot be made a PNG: {cause}"));
    // PNG wants a colour for every index in use.
    let highest = pixels.iter().fold(transparent.unwrap_or_default(), |most, &it| most.max(it));
    let mut palette = colours.to_vec();
    palette.resize(colours.len().clamp(usize::from(highest) + 1, 256), [0; 3]);

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(ColorType::Indexed);
    encoder.set_palette(palette.as_flattened());
    // Differences between indices mean nothing, so filters only hinder the compressor.
    encoder.set_filter(png::Filter::NoFilter);
    if let Some(clear) = transparent {
        let alphas = (0..=clear).map(|index| if index == clear { 0 } else { 255 });
        encoder.set_trns(alphas.collect::<Vec<u8>>());
    }
    let mut writer = encoder.write_header().map_err(unwritable)?;
    writer.write_image_data(pixels).map_err(unwritable)?;
    writer.finish().map_err(unwritable)?;
    Ok(file)
}

/// A key that sorts colours from dark to bright.
pub(crate) fn by_brightness(colour: [u8; 3]) -> (u32, [u8; 3]) {
    let [red, green, blue] = colour.map(u32::from);
    (299 * red + 587 * green + 114 * blue, colour)
}

fn damaged(cause: png::DecodingError) -> FormatError {
    FormatError::invalid(format!("not a sound PNG file: {cause}"))
}

/// Gives each index a byte of its own.
fn unpack(samples: &[u8], frame: &png::OutputInfo) -> Vec<u8> {
    if frame.bit_depth == BitDepth::Eight {
        return samples.to_vec();
    }
    let depth = frame.bit_depth as usize;
    let index = |row: &[u8], bit: usize| row[bit / 8] << (bit % 8) >> (8 - depth);
    let rows = samples.chunks(frame.line_size);
    rows.flat_map(|row| (0..frame.width as usize).map(move |x| index(row, x * depth))).collect()
}

fn stored_colours(info: &png::Info) -> Vec<Colour> {
    let alphas = info.trns.as_deref().unwrap_or_default();
    let (colours, _) = info.palette.as_deref().unwrap_or_default().as_chunks();
    let colours = colours.iter().take(256).enumerate();
    colours.map(|(index, &colour)| (colour, alphas.get(index) == Some(&0))).collect()
}

/// The pixels in samples of grey or true colour, with alpha.
fn colours_of(samples: &[u8], kind: ColorType) -> impl Iterator<Item = Colour> + Clone {
    samples.chunks_exact(kind.samples()).map(|pixel| match *pixel {
        [_, 0] | [_, _, _, 0] => ([0; 3], true),
        [red, green, blue, ..] => ([red, green, blue], false),
        _ => ([pixel[0]; 3], false),
    })
}

/// Turns those into indices and their colours.
fn number_colours(samples: &[u8], kind: ColorType) -> Result<(Vec<u8>, Vec<Colour>), FormatError> {
    let pixels = colours_of(samples, kind);
    let mut distinct = BTreeSet::new();
    for pixel in pixels.clone() {
        if distinct.insert(pixel) && distinct.len() > 256 {
            return Err(FormatError::limit("it has more than 256 colours"));
        }
    }
    let mut colours = Vec::from_iter(distinct);
    colours.sort_by_key(|colour| by_brightness(colour.0));
    let indices: HashMap<Colour, u8> = colours.iter().copied().zip(0..=255).collect();
    Ok((pixels.map(|pixel| indices[&pixel]).collect(), colours))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn one_row(width: u32, kind: ColorType, depth: BitDepth, samples: &[u8]) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, 1);
        encoder.set_color(kind);
        encoder.set_depth(depth);
        if kind == ColorType::Indexed {
            encoder.set_palette(&[7; 12]);
        }
        encoder.write_header().unwrap().write_image_data(samples).unwrap();
        file
    }

    #[test]
    fn indices_colours_and_transparency_survive() {
        let file = write(3, 1, &[2, 0, 1], &[[9, 9, 9], [1, 2, 3]], Some(1)).unwrap();
        let png = Png::parse(&file).unwrap();
        assert_eq!(png.picture, Picture { width: 3, height: 1, pixels: vec![2, 0, 1] });
        assert_eq!(png.colours, [[9, 9, 9], [1, 2, 3], [0, 0, 0]]);
        assert_eq!((png.transparent, png.indexed), (vec![1], true));
    }

    #[test]
    fn packed_indices_are_read() {
        let file = one_row(5, ColorType::Indexed, BitDepth::Two, &[0b00_01_10_11, 0b10_000000]);
        assert_eq!(Png::parse(&file).unwrap().picture.pixels, [0, 1, 2, 3, 2]);
    }

    #[test]
    fn other_colours_are_numbered_from_dark_to_bright() {
        let file = one_row(3, ColorType::Rgb, BitDepth::Eight, &[0, 255, 0, 0, 0, 255, 255, 0, 0]);
        assert_eq!(Png::parse(&file).unwrap().picture.pixels, [2, 0, 1]);
        let file = one_row(2, ColorType::Grayscale, BitDepth::One, &[0b1000_0000]);
        assert_eq!(Png::parse(&file).unwrap().colours, [[0; 3], [255; 3]]);
    }

    #[test]
    fn too_many_colours_or_pixels_are_refused() {
        let samples: Vec<u8> = (0..257u32).flat_map(|n| (n | 255 << 24).to_le_bytes()).collect();
        let file = one_row(257, ColorType::Rgba, BitDepth::Eight, &samples);
        assert!(Png::parse(&file).unwrap_err().to_string().contains("more than 256 colours"));
        let file = write(5000, 1, &[0; 5000], &[], None).unwrap();
        assert!(Png::parse(&file).unwrap_err().to_string().contains("limit of 4096"));
    }
}
