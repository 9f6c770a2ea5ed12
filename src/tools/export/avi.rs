//! Lossless video, in the format of a DOSBox capture.

use std::io;

use super::sink::{FilmLayout, OutFile, SAMPLE_RATE, Sink};
use crate::formats::avi::{AudioFormat, Video, Writer};
use crate::formats::zmbv::{self, Encoder, PixelFormat};
use crate::formats::{Level, Palette};

pub(super) struct AviSink {
    writer: Writer<OutFile>,
    encoder: Encoder,
}

impl AviSink {
    pub(super) fn new(out: OutFile, layout: &FilmLayout) -> io::Result<Self> {
        let &FilmLayout { width, height, rate, .. } = layout;
        let video = Video { codec: *b"ZMBV", width: width.into(), height: height.into(), rate };
        let audio = layout.sound.then_some(AudioFormat { rate: SAMPLE_RATE, channels: 2 });
        Ok(Self {
            writer: Writer::new(out, video, audio)?,
            encoder: Encoder::new(width.into(), height.into(), PixelFormat::Indexed),
        })
    }
}

impl Sink for AviSink {
    fn picture(&mut self, pixels: &[u8], palette: &Palette) -> io::Result<()> {
        let colours = palette.levels().map(|level| Level::new(level).widen());
        let chunk = self.encoder.encode(pixels, &colours)?;
        self.writer.frame(chunk, zmbv::is_keyframe(chunk))
    }

    fn sound(&mut self, samples: &[i16]) -> io::Result<()> {
        self.writer.samples(samples)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.writer.finish().map(drop)
    }
}
