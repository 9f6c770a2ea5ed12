//! From a video's brightness and hue to colours.

use crate::formats::{PIXELS, WIDTH};
use crate::tools::compare::image::Image;
use crate::tools::compare::signature::Tint;

/// The bytes of a screen in FFmpeg's `yuv420p`: its brightness, then its blue and its red hue at half the size.
pub(super) const PLANES_BYTES: usize = PIXELS * 3 / 2;
/// The bits after the point in a sum of brightness and hue, which must fit in 16.
const FRACTION: u32 = 5;

/// How to read a video's colours. Files often do not say, or say wrongly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Coding {
    pub(super) is_bt709: bool,
    /// Whether black is 16 and white 235 even after decoding.
    pub(super) is_washed_out: bool,
}

impl Coding {
    /// The true colour of one that was decoded as BT.601.
    pub(super) fn correct(self, [red, green, blue]: Tint) -> Tint {
        let mut tint = [red, green, blue];
        if self.is_bt709 {
            let luma = 0.299 * red + 0.587 * green + 0.114 * blue;
            let (cb, cr) = ((blue - luma) / 1.772, (red - luma) / 1.402);
            tint = [luma + 1.5748 * cr, luma - 0.1873 * cb - 0.4681 * cr, luma + 1.8556 * cb];
        }
        tint.map(|it| if self.is_washed_out { (it - 16.0) * 255.0 / 219.0 } else { it })
    }

    /// The true colour of values in the limited range, on a scale that has [`FRACTION`].
    fn decode(self, luma: f32, blue: f32, red: f32) -> Tint {
        let (luma, cb, cr) = (
            (luma - 16.0) * 255.0 / 219.0,
            (blue - 128.0) * 255.0 / 224.0,
            (red - 128.0) * 255.0 / 224.0,
        );
        let tint =
            self.correct([luma + 1.402 * cr, luma - 0.3441 * cb - 0.7141 * cr, luma + 1.772 * cb]);
        tint.map(|it| it * (1 << FRACTION) as f32)
    }

    /// Turns [`PLANES_BYTES`] into colours. It is several times quicker than FFmpeg's exact way.
    pub(super) fn paint(self, planes: &[u8], image: &mut Image) {
        // A colour is a sum of what each of the three values adds.
        let (black, half) = (self.decode(0.0, 128.0, 128.0)[0], (1 << FRACTION) as f32 / 2.0);
        let gain = (4.0 * (self.decode(1.0, 128.0, 128.0)[0] - black)).round() as u16;
        let table = |tint: &dyn Fn(f32) -> Tint| -> [[i16; 3]; 256] {
            std::array::from_fn(|value| tint(value as f32).map(|it| it.round() as i16))
        };
        let by_blue = table(&|blue| self.decode(0.0, blue, 128.0).map(|it| it + half));
        let by_red = table(&|red| self.decode(0.0, 128.0, red).map(|it| it - black));

        let (luma, hues) = planes.split_at(PIXELS);
        let (blue, red) = hues.split_at(PIXELS / 4);
        let hues =
            blue.as_chunks::<{ WIDTH / 2 }>().0.iter().zip(red.as_chunks::<{ WIDTH / 2 }>().0);
        let rows = luma
            .as_chunks::<WIDTH>()
            .0
            .chunks(2)
            .zip(image.colours_mut().as_chunks_mut::<WIDTH>().0.chunks_mut(2));
        let mut added = [[0i16; WIDTH]; 3];
        for ((blue, red), (luma, colours)) in hues.zip(rows) {
            for x in 0..WIDTH / 2 {
                let (blue, red) = (by_blue[usize::from(blue[x])], by_red[usize::from(red[x])]);
                for at in 0..3 {
                    let sum = blue[at] + red[at];
                    (added[at][2 * x], added[at][2 * x + 1]) = (sum, sum);
                }
            }
            for (luma, colours) in luma.iter().zip(colours) {
                // A loop for each step is what the compiler can vectorise.
                let mut values = [[0u8; WIDTH]; 3];
                for (values, added) in values.iter_mut().zip(&added) {
                    for x in 0..WIDTH {
                        let light = ((u16::from(luma[x]) * gain) >> 2) as i16;
                        values[x] = ((light + added[x]) >> FRACTION).clamp(0, 255) as u8;
                    }
                }
                for x in 0..WIDTH {
                    let value = |at: usize| u32::from(values[at][x]) << (8 * at);
                    colours[x] = (value(0) | value(1) | value(2)).to_le_bytes();
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_published_values_of_each_matrix_give_their_colours() {
        let cases = [
            (false, false, [81, 90, 240], [255, 0, 0]),
            (false, false, [41, 240, 110], [0, 0, 255]),
            (true, false, [173, 42, 26], [0, 255, 0]),
            (true, false, [126, 128, 128], [128; 3]),
            (false, true, [30, 128, 128], [0; 3]),
            (false, true, [218, 128, 128], [255; 3]),
        ];
        for (is_bt709, is_washed_out, [luma, blue, red], due) in cases {
            let planes =
                [vec![luma; PIXELS], vec![blue; PIXELS / 4], vec![red; PIXELS / 4]].concat();
            let mut image = Image::black();
            Coding { is_bt709, is_washed_out }.paint(&planes, &mut image);
            let colour = image.colours()[PIXELS - 1];
            assert!(
                colour.iter().zip(due).all(|(a, b)| a.abs_diff(b) <= 1),
                "{colour:?}, not {due:?}"
            );
        }
    }
}
