//! Lossless video, in the format of a DOSBox capture.

use std::collections::BTreeSet;
use std::io;

use super::sink::{FilmLayout, FrameColours, OutFile, SAMPLE_RATE, Sink};
use crate::formats::avi::{AudioFormat, FrameRate, Video, Writer};
use crate::formats::zmbv::{self, Encoder, PixelFormat};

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
    fn picture(&mut self, pixels: &[u8], colours: &FrameColours) -> io::Result<()> {
        let colours = colours.as_flattened().try_into().expect("256 colours have 768 bytes");
        let chunk = self.encoder.encode(pixels, colours)?;
        self.writer.frame(chunk, zmbv::is_keyframe(chunk))
    }

    fn sound(&mut self, samples: &[i16]) -> io::Result<()> {
        self.writer.samples(samples)
    }

    fn finish(self: Box<Self>) -> io::Result<()> {
        self.writer.finish().map(drop)
    }
}

/// A player seeks badly in a picture that stands for longer than this many frames.
const LONGEST_HOLD: u64 = 35;

/// An AVI for FFmpeg to convert. A frame that repeats is an empty chunk, which takes its time and no work.
pub(super) struct ChangesSink {
    avi: AviSink,
    rate: FrameRate,
    /// When burnt-in subtitles change, in milliseconds.
    subtitle_changes: BTreeSet<u64>,
    shown: (Vec<u8>, FrameColours),
    frames: u64,
    /// Repeats that are not written yet. The last of a film must be a real frame, or the video ends early.
    held: u64,
}

impl ChangesSink {
    pub(super) fn new(out: OutFile, layout: &FilmLayout) -> io::Result<Self> {
        let burnt = layout.captions.iter().filter(|_| layout.video.burns_subtitles);
        Ok(Self {
            avi: AviSink::new(out, layout)?,
            rate: layout.rate,
            subtitle_changes: burnt
                .flat_map(|it| [it.milliseconds.start, it.milliseconds.end])
                .collect(),
            shown: (Vec::new(), [[0; 3]; 256]),
            frames: 0,
            held: 0,
        })
    }

    fn write_shown(&mut self) -> io::Result<()> {
        (0..std::mem::take(&mut self.held)).try_for_each(|_| self.avi.writer.frame(&[], false))?;
        self.avi.picture(&self.shown.0, &self.shown.1)
    }
}

impl Sink for ChangesSink {
    fn picture(&mut self, pixels: &[u8], colours: &FrameColours) -> io::Result<()> {
        // FFmpeg's clock for subtitles is coarser than ours, so the frames on both sides are kept.
        let around =
            [self.frames.saturating_sub(1), self.frames + 1].map(|it| self.rate.start_of(it, 1000));
        let has_new_subtitle = self.subtitle_changes.range(around[0]..=around[1]).next().is_some();
        self.frames += 1;
        if self.shown.0 != pixels || self.shown.1 != *colours {
            self.shown = (pixels.to_vec(), *colours);
        } else if self.held < LONGEST_HOLD && !has_new_subtitle {
            self.held += 1;
            return Ok(());
        }
        self.write_shown()
    }

    fn sound(&mut self, samples: &[i16]) -> io::Result<()> {
        self.avi.sound(samples)
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        // Two, since some versions of FFmpeg take the last frame's length from the one before.
        for others in
            [self.held.checked_sub(2), self.held.checked_sub(1).map(|_| 0)].into_iter().flatten()
        {
            self.held = others;
            self.write_shown()?;
        }
        Box::new(self.avi).finish()
    }
}
