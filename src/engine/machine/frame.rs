//! The machine's output: the screen and the DAC.

use std::sync::{Arc, LazyLock};

use super::background::Background;
use crate::formats::{HEIGHT, PIXELS, Palette, Pixels, WIDTH};

/// A screen of index 0, shared by everything that has yet to draw.
pub(super) static BLANK: LazyLock<Arc<Pixels>> = LazyLock::new(|| Arc::new([0; PIXELS]));

/// What a monitor shows for one retrace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    pub(super) pixels: Arc<Pixels>,
    dac: Palette,
    source: Palette,
    fade: Option<FadeLevel>,
    screen_changes: u64,
    dac_changes: u64,
}

/// How far a fade has come: the DAC is the source palette × `level` / `steps`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FadeLevel {
    pub(crate) level: u8,
    pub(crate) steps: u8,
    pub(crate) rising: bool,
}

impl Default for Frame {
    fn default() -> Self {
        Self {
            pixels: BLANK.clone(),
            dac: Palette::BLACK,
            source: Palette::BLACK,
            fade: None,
            screen_changes: 0,
            dac_changes: 0,
        }
    }
}

impl Frame {
    /// The palette indices.
    pub fn pixels(&self) -> &Pixels {
        &self.pixels
    }

    /// The colours that the indices have now.
    pub fn dac(&self) -> &Palette {
        &self.dac
    }

    /// The palette that is shown, or faded to or from.
    pub fn source_palette(&self) -> &Palette {
        &self.source
    }

    /// While this count stays the same in straight play, so do the pixels.
    pub fn screen_changes(&self) -> u64 {
        self.screen_changes
    }

    /// While this count stays the same in straight play, so does the DAC.
    pub fn dac_changes(&self) -> u64 {
        self.dac_changes
    }

    /// The picture as red, green and blue bytes, row by row.
    pub fn to_rgb8(&self) -> Vec<u8> {
        let colours = self.dac.rgb8();
        self.pixels.iter().flat_map(|&index| colours[usize::from(index)]).collect()
    }

    /// The colours of the indices. With `between`, a fade is taken that far towards the next retrace, unrounded.
    pub(crate) fn colours(&self, between: Option<f32>) -> [[u8; 3]; 256] {
        let (Some(fade), Some(between)) = (self.fade, between) else { return self.dac.rgb8() };
        let level = f32::from(fade.level) + if fade.rising { between } else { -between };
        let brightness = level / f32::from(fade.steps);
        self.source.rgb8().map(|rgb| rgb.map(|it| (f32::from(it) * brightness).round() as u8))
    }

    pub(crate) fn fade(&self) -> Option<FadeLevel> {
        self.fade
    }

    /// Starts a new picture from `background`.
    pub(super) fn compose(&mut self, background: &Background) -> PixelPlotter<'_> {
        self.screen_changes += 1;
        let pixels = Arc::make_mut(&mut self.pixels);
        background.draw(pixels);
        PixelPlotter(pixels)
    }

    pub(super) fn show(&mut self, palette: &Palette) {
        self.set_dac(palette.clone(), palette, None);
    }

    /// Step `step` of a fade in, where step 0 is black.
    pub(super) fn fade_in(&mut self, palette: &Palette, step: u8, steps: u8) {
        let fade = FadeLevel { level: step, steps, rising: true };
        self.set_dac(palette.faded(step, steps), palette, (step < steps).then_some(fade));
    }

    /// Step `step` of a fade out. The first is at full brightness, and the last clears the screen too.
    pub(super) fn fade_out(&mut self, palette: &Palette, step: u8, steps: u8) {
        if step < steps {
            let fade = FadeLevel { level: steps + 1 - step, steps, rising: false };
            self.set_dac(palette.faded(fade.level, steps), palette, Some(fade));
        } else {
            self.set_dac(Palette::BLACK, palette, None);
            self.compose(&Background::Blank);
        }
    }

    fn set_dac(&mut self, dac: Palette, source: &Palette, fade: Option<FadeLevel>) {
        self.dac_changes += 1;
        (self.dac, self.source, self.fade) = (dac, source.clone(), fade);
    }
}

/// Pixels being drawn on. Whatever falls outside the screen is dropped.
pub(super) struct PixelPlotter<'a>(pub(super) &'a mut Pixels);

impl PixelPlotter<'_> {
    #[inline]
    pub(super) fn plot(&mut self, x: i64, y: i64, colour: u8) {
        if let Some(at) = offset(x, y) {
            self.0[at] = colour;
        }
    }
}

/// The index of a pixel, if it is on the screen.
#[inline]
pub(super) fn offset(x: i64, y: i64) -> Option<usize> {
    let is_inside = (0..WIDTH as i64).contains(&x) && (0..HEIGHT as i64).contains(&y);
    is_inside.then(|| y as usize * WIDTH + x as usize)
}
