//! Video for ordinary players and the web, which FFmpeg makes from our AVI.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use super::encoders::Container;
use super::ffmpeg::{self, Process, local};
use super::{FilmLayout, subtitles};
use crate::Result;
use crate::formats::{HEIGHT, WIDTH};
use crate::tools::output::{Draft, cannot_write};
use crate::tools::progress::ProgressMeter;

/// Encodes `avi`, with the layout's chapters and captions, and puts the result at `path`.
pub(super) fn convert(
    avi: &Draft,
    container: Container,
    layout: &FilmLayout,
    path: &Path,
    progress: &ProgressMeter,
) -> Result<()> {
    let text_file = |text: String| -> Result<Draft> {
        let draft = Draft::new(path)?;
        draft.file().write_all(text.as_bytes()).map_err(|cause| cannot_write(path, cause))?;
        Ok(draft)
    };
    let chapters = text_file(subtitles::chapters(&layout.chapters))?;
    let (caption_format, captions) = match container {
        Container::WebM => ("webvtt", subtitles::vtt(&layout.captions)),
        Container::Mp4 | Container::Matroska => ("srt", subtitles::srt(&layout.captions)),
    };
    let captions = text_file(captions)?;
    let encoders =
        container.arguments().map_err(|it| cannot_write(path, format!("it needs {it}")))?;
    let result = Draft::new(path)?;

    let mut command = ffmpeg::command("ffmpeg");
    // Through a pipe the progress is known, and FFmpeg stops when we do.
    command.stdin(Stdio::piped()).args(["-y", "-xerror", "-f", "avi", "-i", "pipe:0"]);
    command.args(["-f", "ffmetadata", "-i"]).arg(local(chapters.path()));
    if !layout.captions.is_empty() {
        command
            .args(["-f", caption_format, "-i"])
            .arg(local(captions.path()))
            .args(["-map", "0", "-map", "2"]);
    }
    command.args(["-map_chapters", "1", "-vf", &scaling(layout)]);
    command.args(COMMON.split(' ')).args(encoders).arg(local(result.path()));
    feed(&mut command, avi.path(), progress).map_err(|cause| {
        cannot_write(path, cause).with_hint("an export to .avi needs no other program")
    })?;
    result.commit()
}

fn feed(command: &mut Command, avi: &Path, progress: &ProgressMeter) -> io::Result<()> {
    const PIECE: u64 = 1 << 16;
    let avi = File::open(avi)?;
    let size = avi.metadata()?.len();
    progress.begin("Encoding", size);
    let mut process = Process::start(command)?;
    let input = process.input()?;
    let copied = (0..size.div_ceil(PIECE)).try_for_each(|_| {
        io::copy(&mut (&avi).take(PIECE), input).map(|bytes| progress.advance(bytes))
    });
    // If FFmpeg gave up, its reason says more than our broken pipe.
    process.finish()?;
    copied
}

/// `bitexact` leaves out the random identifiers and version strings that would make two exports differ.
const COMMON: &str = "-pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv \
                      -b:a 192k -fflags +bitexact -flags +bitexact";

/// Whole-pixel enlargement past the wanted size, then averaging down to it: sharp, and every pixel the same size.
fn scaling(layout: &FilmLayout) -> String {
    let (width, height) = (u32::from(layout.width), u32::from(layout.height));
    // Pixels have the shape of the VGA's, which makes a whole screen 4:3.
    let shown_height = layout.video_height.next_multiple_of(2);
    let shown_width = u64::from(shown_height * width) * 4 * HEIGHT as u64
        / (u64::from(height) * 3 * WIDTH as u64);
    let shown_width = (shown_width as u32).max(2).next_multiple_of(2);
    format!(
        "format=rgb24,scale=out_color_matrix=bt709:flags=accurate_rnd+full_chroma_inp,format=yuv444p,\
         scale={}:{}:flags=neighbor,format=yuv444p,scale={shown_width}:{shown_height}:flags=area,setsar=1",
        shown_width.next_multiple_of(width),
        shown_height.next_multiple_of(height),
    )
}
