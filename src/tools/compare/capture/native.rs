//! One ZMBV file from DOSBox, DOSBox Staging, DOSBox-X or our own export.

use std::fmt::Display;
use std::io::BufReader;

use super::Fetched;
use crate::formats::avi::{AudioFormat, Chunk, Index};
use crate::formats::zmbv::{self, Decoder, PixelFormat};
use crate::formats::{HEIGHT, PIXELS, WIDTH};
use crate::game::source::{Blob, BlobReader};
use crate::tools::compare::image::{Fidelity, Image, PaddedRgb};
use crate::tools::compare::loudness::Loudness;

use crate::{Error, Result};

/// The retrace rate of the VGA's 200-line modes, for a file that has lost its header.
const VGA_HERTZ: f64 = 25_175_000.0 / (800.0 * 449.0);
/// The rates that DOSBox's mixer offers.
const MIXER_RATES: [u32; 8] = [8000, 11_025, 16_000, 22_050, 32_000, 44_100, 48_000, 49_716];
/// No frame within the size limit is larger, even without compression.
const LARGEST_CHUNK: u32 = 32 << 20;

pub(super) struct CaptureFile {
    pub(super) name: String,
    pub(super) index: Index,
    pub(super) size: [usize; 2],
    format: PixelFormat,
    file: BufReader<BlobReader>,
    chunk: Vec<u8>,
    decoder: Decoder,
    /// The frame that the decoder is at.
    position: Option<usize>,
}

impl CaptureFile {
    /// `None` if the file is not ZMBV in AVI.
    pub(super) fn open(blob: &Blob) -> Result<Option<Self>> {
        let failed = |cause: &dyn Display| Error::damaged(blob.name(), cause);
        let mut file = BufReader::new(blob.reader());
        let Some(index) = Index::scan(&mut file).map_err(|cause| failed(&cause))? else {
            return Ok(None);
        };
        if index.video.is_some_and(|video| !video.codec.eq_ignore_ascii_case(b"ZMBV")) {
            return Ok(None);
        }
        let mut chunk = Vec::new();
        let keyframe =
            index.frames.iter().find(|frame| is_keyframe(frame) && frame.length() <= LARGEST_CHUNK);
        let keyframe = keyframe.ok_or_else(|| {
            failed(&"it holds no whole frame").with_hint("record the capture again")
        })?;
        keyframe.read(&mut file, &mut chunk).map_err(|cause| failed(&cause))?;
        let size = match index.video {
            Some(video) => [video.width as usize, video.height as usize],
            None => guess_size(zmbv::keyframe_pixel_count(&chunk).map_err(|cause| failed(&cause))?),
        };
        let decoder = Decoder::new(size[0], size[1]).map_err(|cause| failed(&cause))?;
        let format = PixelFormat::of_keyframe(&chunk)
            .ok_or_else(|| failed(&"its pixel format is not one that DOSBox writes"))?;
        let mut part = Self {
            name: blob.name().into(),
            index,
            size,
            format,
            file,
            chunk,
            decoder,
            position: None,
        };
        if part.index.video.is_none() && size == [2 * WIDTH, HEIGHT] && !part.shows_320_by_200()? {
            // The same number of pixels, doubled the other way.
            part.size = [WIDTH, 2 * HEIGHT];
            part.decoder = Decoder::new(WIDTH, 2 * HEIGHT).map_err(|cause| failed(&cause))?;
            part.position = None;
        }
        Ok(Some(part))
    }

    pub(super) fn hertz(&self) -> f64 {
        self.index.video.map_or(VGA_HERTZ, |video| video.rate.hertz())
    }

    pub(super) fn fidelity(&self) -> Fidelity {
        match self.format {
            PixelFormat::Indexed | PixelFormat::Bgrx => Fidelity::Exact,
            PixelFormat::Rgb565 => Fidelity::Rgb565,
            PixelFormat::Rgb555 => Fidelity::Rgb555,
        }
    }

    /// Whether it is of the game's mode. Text mode can be 640 × 400 too, but its pixels do not come in pairs.
    pub(super) fn shows_320_by_200(&mut self) -> Result<bool> {
        let [width, height] = self.size;
        if !width.is_multiple_of(WIDTH) || !height.is_multiple_of(HEIGHT) {
            return Ok(false);
        }
        if self.size == [WIDTH, HEIGHT] {
            return Ok(true);
        }
        let (frames, mut only_blank) = (self.index.frames.len(), true);
        for frame in (0..8).map(|sample| sample * (frames - 1) / 7) {
            if self.seek(frame)? == Fetched::Damaged {
                continue;
            }
            let (pixels, bytes) = (self.decoder.pixels(), self.decoder.format().bytes());
            let repeats = |run: &[u8], unit: usize| run[unit..] == run[..run.len() - unit];
            if !repeats(pixels, bytes) {
                only_blank = false;
                let doubled = match width / WIDTH {
                    1 => pixels
                        .chunks(width * bytes * (height / HEIGHT))
                        .all(|rows| repeats(rows, width * bytes)),
                    factor => pixels.chunks(bytes * factor).all(|run| repeats(run, bytes)),
                };
                if doubled {
                    return Ok(true);
                }
            }
        }
        Ok(only_blank)
    }

    /// Decodes on to a frame, from the keyframe before it if that is nearer.
    pub(super) fn seek(&mut self, frame: usize) -> Result<Fetched> {
        let next =
            self.position.filter(|&position| position < frame).map_or(0, |position| position + 1);
        let first = self.index.frames[next..=frame]
            .iter()
            .rposition(is_keyframe)
            .map_or(next, |at| next + at);
        if first == 0 {
            self.decoder.forget();
        }
        let mut fetched = Fetched::Same;
        for chunk in &self.index.frames[first..=frame] {
            if chunk.length() > LARGEST_CHUNK {
                self.decoder.forget();
                fetched = Fetched::Damaged;
                continue;
            }
            chunk
                .read(&mut self.file, &mut self.chunk)
                .map_err(|cause| Error::damaged(&self.name, cause))?;
            fetched = match self.decoder.decode(&self.chunk) {
                Ok(true) => Fetched::New,
                Ok(false) => fetched,
                Err(_) => Fetched::Damaged,
            };
        }
        self.position = Some(frame);
        Ok(fetched)
    }

    /// Draws the frame that the decoder is at.
    pub(super) fn draw(&self, image: &mut Image, fidelity: Fidelity) {
        match self.decoder.format() {
            PixelFormat::Indexed => {
                let (palette, _) = self.decoder.palette().as_chunks();
                let colours: [PaddedRgb; 256] = std::array::from_fn(|index| {
                    let [red, green, blue] = palette[index];
                    fidelity.keep([red, green, blue, 0])
                });
                self.sample(image, |[index]| colours[usize::from(index)]);
            }
            PixelFormat::Rgb555 => self.sample(image, |bytes| {
                let word = u16::from_le_bytes(bytes);
                Fidelity::Rgb555.keep([(word >> 7) as u8, (word >> 2) as u8, (word << 3) as u8, 0])
            }),
            PixelFormat::Rgb565 => self.sample(image, |bytes| {
                let word = u16::from_le_bytes(bytes);
                fidelity.keep(Fidelity::Rgb565.keep([
                    (word >> 8) as u8,
                    (word >> 3) as u8,
                    (word << 3) as u8,
                    0,
                ]))
            }),
            PixelFormat::Bgrx => {
                self.sample(image, |[blue, green, red, _]| fidelity.keep([red, green, blue, 0]))
            }
        }
    }

    /// Takes the first pixel of each doubled one.
    fn sample<const BYTES: usize>(
        &self,
        image: &mut Image,
        colour: impl Fn([u8; BYTES]) -> PaddedRgb,
    ) {
        let [width, height] = self.size;
        let rows = self.decoder.pixels().as_chunks().0.chunks_exact(width).step_by(height / HEIGHT);
        for (row, target) in rows.zip(image.colours_mut().chunks_exact_mut(WIDTH)) {
            // A step that the compiler knows makes the usual case much quicker.
            if width == WIDTH {
                row.iter().zip(target).for_each(|(&pixel, target)| *target = colour(pixel));
            } else {
                let pixels = row.chunks_exact(width / WIDTH);
                pixels.zip(target).for_each(|(pixels, target)| *target = colour(pixels[0]));
            }
        }
    }

    /// The strength of the sound, in `values_per_frame` values for each frame.
    pub(super) fn loudness(&mut self, values_per_frame: f64) -> Result<Vec<f32>> {
        let AudioFormat { rate, channels } = self.index.audio.unwrap_or_else(|| self.guess_audio());
        let mut loudness = Loudness::new(rate, self.hertz() * values_per_frame);
        for chunk in self.index.sound.iter().filter(|chunk| chunk.length() <= LARGEST_CHUNK) {
            chunk
                .read(&mut self.file, &mut self.chunk)
                .map_err(|cause| Error::damaged(&self.name, cause))?;
            loudness.add_pcm(&self.chunk, channels);
        }
        let mut values = loudness.into_values();
        values.resize((self.index.frames.len() as f64 * values_per_frame) as usize, 0.0);
        Ok(values)
    }

    fn guess_audio(&self) -> AudioFormat {
        let bytes: f64 = self.index.sound.iter().map(|chunk| f64::from(chunk.length())).sum();
        let measured = (bytes / 4.0 * self.hertz() / self.index.frames.len() as f64) as u32;
        let rate =
            MIXER_RATES.into_iter().min_by_key(|rate| rate.abs_diff(measured)).unwrap_or(measured);
        AudioFormat { rate, channels: 2 }
    }
}

fn is_keyframe(chunk: &Chunk) -> bool {
    zmbv::is_keyframe(&[chunk.first_byte()])
}

/// The size of a frame of so many pixels, among those that DOSBox writes.
fn guess_size(pixels: usize) -> [usize; 2] {
    match pixels {
        PIXELS => [WIDTH, HEIGHT],
        _ if pixels == 2 * PIXELS => [2 * WIDTH, HEIGHT],
        _ => [pixels / (2 * HEIGHT), 2 * HEIGHT],
    }
}
