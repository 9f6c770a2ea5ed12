//! For formats whose frames each have a duration: equal frames become one, and only what changed is stored.

use std::io;
use std::ops::Range;

use super::sink::{FilmLayout, FrameColours, Sink};
use crate::formats::avi::FrameRate;

/// A picture that stays for a while.
pub(super) struct Shot {
    pub(super) pixels: Vec<u8>,
    pub(super) colours: [[u8; 3]; 256],
}

impl Shot {
    pub(super) fn colour(&self, at: usize) -> [u8; 3] {
        self.colours[usize::from(self.pixels[at])]
    }
}

/// A rectangle of a picture.
pub(super) struct Area {
    pub(super) columns: Range<usize>,
    pub(super) rows: Range<usize>,
    stride: usize,
}

impl Area {
    /// The place of each of its pixels in the picture, row by row.
    pub(super) fn places(&self) -> impl Iterator<Item = usize> {
        self.rows.clone().flat_map(move |y| self.columns.clone().map(move |x| y * self.stride + x))
    }

    /// The smallest rectangle that holds every change of colour, and at least one pixel.
    fn changed(before: Option<&Shot>, after: &Shot, stride: usize) -> Self {
        let height = after.pixels.len() / stride;
        let Some(before) = before else {
            return Self { columns: 0..stride, rows: 0..height, stride };
        };
        let mut area: Option<Self> = None;
        for y in 0..height {
            let differs =
                |&x: &usize| before.colour(y * stride + x) != after.colour(y * stride + x);
            let Some(left) = (0..stride).find(differs) else { continue };
            let right = (left..stride).rfind(differs).unwrap_or(left) + 1;
            let area = area.get_or_insert(Self { columns: left..right, rows: y..y, stride });
            area.columns = area.columns.start.min(left)..area.columns.end.max(right);
            area.rows.end = y + 1;
        }
        area.unwrap_or(Self { columns: 0..1, rows: 0..1, stride })
    }
}

/// A format that stores shots.
pub(super) trait ShotWriter {
    const TICKS_PER_SECOND: u32;
    /// A shot that would be shorter gives way to the next one.
    const SHORTEST: u64;

    /// Writes the `area` in which `shot` differs from the one `before` it.
    fn write(
        &mut self,
        before: Option<&Shot>,
        shot: &Shot,
        area: &Area,
        ticks: u16,
    ) -> io::Result<()>;

    fn finish(self) -> io::Result<()>;
}

/// Turns frames into shots. Durations are differences of absolute times, so rounding never adds up.
pub(super) struct Shots<W> {
    writer: W,
    width: usize,
    rate: FrameRate,
    frames: u64,
    written: Option<Shot>,
    written_ticks: u64,
    /// The shot whose end is not known yet.
    pending: Option<Shot>,
}

impl<W: ShotWriter> Shots<W> {
    pub(super) fn new(writer: W, layout: &FilmLayout) -> Self {
        let (width, rate) = (layout.width.into(), layout.rate);
        Self { writer, width, rate, frames: 0, written: None, written_ticks: 0, pending: None }
    }

    fn pending_ticks(&self) -> u64 {
        self.rate.start_of(self.frames, W::TICKS_PER_SECOND) - self.written_ticks
    }

    fn write_pending(&mut self, mut ticks: u64) -> io::Result<()> {
        let Some(shot) = self.pending.take() else { return Ok(()) };
        self.written_ticks += ticks;
        let mut before = self.written.as_ref();
        while ticks > 0 {
            let part = u16::try_from(ticks).unwrap_or(u16::MAX / 2);
            self.writer.write(before, &shot, &Area::changed(before, &shot, self.width), part)?;
            ticks -= u64::from(part);
            before = Some(&shot);
        }
        self.written = Some(shot);
        Ok(())
    }
}

impl<W: ShotWriter> Sink for Shots<W> {
    fn picture(&mut self, pixels: &[u8], &colours: &FrameColours) -> io::Result<()> {
        if !self
            .pending
            .as_ref()
            .is_some_and(|shot| shot.pixels == pixels && shot.colours == colours)
        {
            if self.pending_ticks() >= W::SHORTEST {
                self.write_pending(self.pending_ticks())?;
            }
            self.pending = Some(Shot { pixels: pixels.to_vec(), colours });
        }
        self.frames += 1;
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.write_pending(self.pending_ticks().max(W::SHORTEST))?;
        self.writer.finish()
    }
}
