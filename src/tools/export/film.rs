//! One writer for frames from anywhere, in every format.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::apng::Apng;
use super::avi::AviSink;
use super::gif::Gif;
use super::shots::Shots;
use super::stills::FrameFolder;
use super::subtitles::{self, Cue};
use super::wav::WavSink;
use super::{Format, video};
use crate::Result;
use crate::formats::Palette;
use crate::formats::avi::FrameRate;
use crate::tools::output::{Draft, cannot_write};

/// Sample frames a second in every export. They are stereo, of 16 bits.
pub(super) const SAMPLE_RATE: u32 = 48_000;

/// The height of video written through FFmpeg, unless the user chooses another.
pub(crate) const VIDEO_HEIGHT: u32 = 960;

/// All that a writer must know before the first frame.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub(super) width: u16,
    pub(super) height: u16,
    pub(super) rate: FrameRate,
    pub(super) sound: bool,
    /// The number in the name of the first file of a folder.
    pub(super) first_frame: u64,
    pub(super) video_height: u32,
    pub(super) chapters: Vec<Cue>,
    pub(super) captions: Vec<Cue>,
}

impl Layout {
    /// Pictures alone.
    pub(crate) fn silent(width: u16, height: u16, rate: FrameRate) -> Self {
        Self {
            width,
            height,
            rate,
            sound: false,
            first_frame: 0,
            video_height: VIDEO_HEIGHT,
            chapters: Vec::new(),
            captions: Vec::new(),
        }
    }
}

/// Takes what its format has room for, and ignores the rest.
pub(super) trait Sink {
    fn picture(&mut self, _pixels: &[u8], _palette: &Palette) -> io::Result<()> {
        Ok(())
    }

    fn sound(&mut self, _samples: &[i16]) -> io::Result<()> {
        Ok(())
    }

    fn finish(self: Box<Self>) -> io::Result<()>;
}

pub(super) type Out = BufWriter<File>;

/// An export in progress. An existing file is replaced by [`Film::finish`], and not before.
pub(crate) struct Film {
    path: PathBuf,
    format: Format,
    layout: Layout,
    sink: Box<dyn Sink>,
    /// `None` for a folder. For FFmpeg's formats, an AVI that is converted at the end.
    draft: Option<Draft>,
}

impl Film {
    /// Starts the file or folder that `path` names, in the format of its extension.
    pub(crate) fn create(path: &Path, layout: Layout) -> Result<Self> {
        let format = Format::of(path)?;
        let (sink, draft): (Box<dyn Sink>, _) = if format == Format::Frames {
            (Box::new(FrameFolder::create(path, &layout)?), None)
        } else {
            let draft = Draft::new(path)?;
            let sink = file_sink(format, draft.file(), &layout)
                .map_err(|cause| cannot_write(path, cause))?;
            (sink, Some(draft))
        };
        Ok(Self { path: path.into(), format, layout, sink, draft })
    }

    /// Adds one frame, of as many indices as the layout says.
    pub(crate) fn picture(&mut self, pixels: &[u8], palette: &Palette) -> Result<()> {
        if pixels.len() != usize::from(self.layout.width) * usize::from(self.layout.height) {
            return Err(cannot_write(&self.path, "its frames differ in size"));
        }
        self.sink.picture(pixels, palette).map_err(|cause| cannot_write(&self.path, cause))
    }

    /// Adds interleaved stereo samples.
    pub(super) fn sound(&mut self, samples: &[i16]) -> Result<()> {
        self.sink.sound(samples).map_err(|cause| cannot_write(&self.path, cause))
    }

    pub(crate) fn finish(self) -> Result<()> {
        self.sink.finish().map_err(|cause| cannot_write(&self.path, cause))?;
        match (self.format, self.draft) {
            (Format::Video(container), Some(avi)) => {
                video::convert(&avi, container, &self.layout, &self.path)
            }
            (_, Some(draft)) => draft.commit(),
            (_, None) => Ok(()),
        }
    }
}

fn file_sink(format: Format, file: &File, layout: &Layout) -> io::Result<Box<dyn Sink>> {
    let out = BufWriter::new(file.try_clone()?);
    Ok(match format {
        Format::Gif => Box::new(Shots::new(Gif::new(out, layout)?, layout)),
        Format::Apng | Format::Frames => Box::new(Shots::new(Apng::new(out, layout)?, layout)),
        Format::Avi | Format::Video(_) => Box::new(AviSink::new(out, layout)?),
        Format::Wav => Box::new(WavSink::new(out)?),
        Format::Srt => Box::new(Text(out, subtitles::srt(&layout.captions))),
        Format::Vtt => Box::new(Text(out, subtitles::vtt(&layout.captions))),
    })
}

/// A file whose whole content is known from the layout.
struct Text(Out, String);

impl Sink for Text {
    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.0.write_all(self.1.as_bytes())?;
        self.0.flush()
    }
}
