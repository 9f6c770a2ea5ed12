//! Animated GIF: exact colours, with time rounded to hundredths of a second.

use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::shots::{Area, Shot, ShotWriter};
use super::sink::{FilmLayout, OutFile};

pub(super) struct Gif(Encoder<OutFile>);

impl Gif {
    pub(super) fn new(out: OutFile, layout: &FilmLayout) -> io::Result<Self> {
        let mut encoder =
            Encoder::new(out, layout.width, layout.height, &[]).map_err(io::Error::other)?;
        encoder.set_repeat(Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self(encoder))
    }
}

impl ShotWriter for Gif {
    const TICKS_PER_SECOND: u32 = 100;
    /// Browsers show a delay of 1 as 10.
    const SHORTEST: u64 = 2;

    fn write(
        &mut self,
        before: Option<&Shot>,
        shot: &Shot,
        area: &Area,
        ticks: u16,
    ) -> io::Result<()> {
        let unchanged = |at| before.is_some_and(|before| before.colour(at) == shot.colour(at));
        let mut needed = [false; 256];
        for at in area.places() {
            needed[usize::from(shot.pixels[at])] |= !unchanged(at);
        }
        // Unchanged pixels pack best as one transparent index, if one is free.
        let transparent = before.and((0..=u8::MAX).find(|&index| !needed[usize::from(index)]));
        let index = |at| transparent.filter(|_| unchanged(at)).unwrap_or(shot.pixels[at]);
        let frame = Frame {
            delay: ticks,
            dispose: DisposalMethod::Keep,
            transparent,
            left: area.columns.start as u16,
            top: area.rows.start as u16,
            width: area.columns.len() as u16,
            height: area.rows.len() as u16,
            palette: Some(shot.colours.as_flattened().to_vec()),
            buffer: area.places().map(index).collect(),
            ..Frame::default()
        };
        self.0.write_frame(&frame).map_err(io::Error::other)
    }

    fn finish(self) -> io::Result<()> {
        self.0.into_inner().map_err(io::Error::other)?.flush()
    }
}
