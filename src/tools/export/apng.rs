//! Animated PNG. It has one palette for all frames, so fades need direct colour.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};

use png::{ColorType, DeflateCompression, Encoder, Filter, Writer};

use super::shots::{Area, Shot, ShotWriter};
use super::sink::{FilmLayout, OutFile};

/// Where the type of the `acTL` chunk lies: after the signature, `IHDR` and its own length.
const ANIMATION_CONTROL: u64 = 8 + 25 + 4;

pub(super) struct Apng {
    writer: Writer<OutFile>,
    /// The same file, for the count of frames at its start, which is known only at the end.
    file: File,
    frames: u32,
}

impl Apng {
    pub(super) fn new(out: OutFile, layout: &FilmLayout) -> io::Result<Self> {
        let file = out.get_ref().try_clone()?;
        let mut encoder = Encoder::new(out, layout.width.into(), layout.height.into());
        encoder.set_color(ColorType::Rgb);
        // Filters only hide the repeats in pictures of few colours.
        encoder.set_filter(Filter::NoFilter);
        encoder.set_deflate_compression(DeflateCompression::Level(4));
        encoder.set_animated(u32::MAX, 0)?;
        Ok(Self { writer: encoder.write_header()?, file, frames: 0 })
    }
}

impl ShotWriter for Apng {
    /// The VGA's line rate, at which a retrace is 449 ticks.
    const TICKS_PER_SECOND: u32 = 31_469;
    const SHORTEST: u64 = 1;

    fn write(
        &mut self,
        _before: Option<&Shot>,
        shot: &Shot,
        area: &Area,
        ticks: u16,
    ) -> io::Result<()> {
        self.writer.reset_frame_position()?;
        self.writer.set_frame_dimension(area.columns.len() as u32, area.rows.len() as u32)?;
        self.writer.set_frame_position(area.columns.start as u32, area.rows.start as u32)?;
        self.writer.set_frame_delay(ticks, Self::TICKS_PER_SECOND as u16)?;
        let colours: Vec<_> = area.places().map(|at| shot.colour(at)).collect();
        self.frames += 1;
        Ok(self.writer.write_image_data(colours.as_flattened())?)
    }

    fn finish(mut self) -> io::Result<()> {
        self.writer.finish()?;
        let endless = [0; 4];
        let control = [*b"acTL", self.frames.to_be_bytes(), endless].concat();
        self.file.seek(SeekFrom::Start(ANIMATION_CONTROL))?;
        self.file.write_all(&control)?;
        self.file.write_all(&crc32fast::hash(&control).to_be_bytes())
    }
}
