//! One writer for frames from anywhere, in every format.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::apng::Apng;
use super::avi::{AviSink, ChangesSink};
use super::gif::Gif;
use super::shots::Shots;
use super::sink::{FilmLayout, FrameColours, OutFile, Sink};
use super::stills::FrameFolder;
use super::subtitles;
use super::wav::WavSink;
use super::{ExportFormat, video};
use crate::Result;
use crate::tools::output::{Draft, cannot_write};
use crate::tools::progress::ProgressMeter;

/// An export in progress. An existing file is replaced by [`FilmWriter::finish`], and not before.
pub(crate) struct FilmWriter {
    path: PathBuf,
    format: ExportFormat,
    layout: FilmLayout,
    sink: Box<dyn Sink>,
    /// `None` for a folder. For FFmpeg's formats, an AVI that is converted at the end.
    draft: Option<Draft>,
}

impl FilmWriter {
    /// Starts the file or folder that `path` names, in the format of its extension.
    pub(crate) fn create(path: &Path, layout: FilmLayout) -> Result<Self> {
        let format = ExportFormat::of(path)?;
        let (sink, draft): (Box<dyn Sink>, _) = if format == ExportFormat::Frames {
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
    pub(crate) fn picture(&mut self, pixels: &[u8], colours: &FrameColours) -> Result<()> {
        if pixels.len() != usize::from(self.layout.width) * usize::from(self.layout.height) {
            return Err(cannot_write(&self.path, "its frames differ in size"));
        }
        self.sink.picture(pixels, colours).map_err(|cause| cannot_write(&self.path, cause))
    }

    /// Adds interleaved stereo samples.
    pub(super) fn sound(&mut self, samples: &[i16]) -> Result<()> {
        self.sink.sound(samples).map_err(|cause| cannot_write(&self.path, cause))
    }

    pub(crate) fn finish(self, progress: &ProgressMeter) -> Result<()> {
        self.sink.finish().map_err(|cause| cannot_write(&self.path, cause))?;
        match (self.format, self.draft) {
            (ExportFormat::Video(container), Some(avi)) => {
                video::convert(&avi, container, &self.layout, &self.path, progress)
            }
            (_, Some(draft)) => draft.commit(),
            (_, None) => Ok(()),
        }
    }
}

fn file_sink(format: ExportFormat, file: &File, layout: &FilmLayout) -> io::Result<Box<dyn Sink>> {
    let out = BufWriter::new(file.try_clone()?);
    Ok(match format {
        ExportFormat::Gif => Box::new(Shots::new(Gif::new(out, layout)?, layout)),
        ExportFormat::Apng | ExportFormat::Frames => {
            Box::new(Shots::new(Apng::new(out, layout)?, layout))
        }
        ExportFormat::Avi => Box::new(AviSink::new(out, layout)?),
        ExportFormat::Video(_) => Box::new(ChangesSink::new(out, layout)?),
        ExportFormat::Wav => Box::new(WavSink::new(out)?),
        ExportFormat::Srt => Box::new(Text(out, subtitles::srt(&layout.captions))),
        ExportFormat::Vtt => Box::new(Text(out, subtitles::vtt(&layout.captions))),
    })
}

/// A file whose whole content is known from the layout.
struct Text(OutFile, String);

impl Sink for Text {
    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.0.write_all(self.1.as_bytes())?;
        self.0.flush()
    }
}
