//! Video for ordinary players and the web, which FFmpeg makes from our AVI.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use super::encoders::{self, Container};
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
    // FFmpeg runs in the drafts' folder, since a path inside a filter would need three levels of escapes.
    let path = &std::path::absolute(path).map_err(|cause| cannot_write(path, cause))?;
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
    let codecs =
        container.arguments().map_err(|it| cannot_write(path, format!("it needs {it}")))?;
    let result = Draft::new(path)?;

    let mut command = ffmpeg::command("ffmpeg");
    // Through a pipe the progress is known, and FFmpeg stops when we do.
    command.stdin(Stdio::piped()).args(["-y", "-xerror", "-f", "avi", "-i", "pipe:0"]);
    command.args(["-f", "ffmetadata", "-i"]).arg(local(chapters.path()));
    let burnt = captions
        .path()
        .file_name()
        .filter(|_| layout.video.burns_subtitles && !layout.captions.is_empty());
    if !layout.captions.is_empty() && burnt.is_none() {
        command
            .args(["-f", caption_format, "-i"])
            .arg(local(captions.path()))
            .args(["-map", "0", "-map", "2"]);
    }
    command.current_dir(captions.path().parent().unwrap_or(path));
    command.args(["-map_chapters", "1", "-vf", &filters(layout, burnt)]);
    command.args([encoders::rate_option(), if layout.is_steady { "cfr" } else { "vfr" }]);
    command.args(COMMON.split(' ')).args(codecs).arg(local(result.path()));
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

/// From 7.1 on FFmpeg takes the colour tags from the frames, whatever its options say.
const TO_YUV: &str = "format=rgb24,scale=out_color_matrix=bt709:flags=accurate_rnd+full_chroma_inp,format=yuv444p,\
                      setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv";
const SUBTITLE_STYLE: &str = "FontName=sans-serif,FontSize=13,BorderStyle=3,Outline=2,Shadow=0";

/// Whole-pixel enlargement past the wanted size, then averaging down to it: sharp, and every pixel the
/// same size. Rows come first, while the picture is still narrow.
fn filters(layout: &FilmLayout, subtitles: Option<&OsStr>) -> String {
    let (width, height) = (u32::from(layout.width), u32::from(layout.height));
    // Pixels have the shape of the VGA's, which makes a whole screen 4:3.
    let rows = layout.video.height.next_multiple_of(2);
    let columns =
        u64::from(rows * width) * 4 * HEIGHT as u64 / (u64::from(height) * 3 * WIDTH as u64);
    let columns = (columns as u32).max(2).next_multiple_of(2);
    let (wide, tall) = (columns.next_multiple_of(2 * width), rows.next_multiple_of(height));
    let mut filters = vec![
        TO_YUV.into(),
        format!("scale={width}:{tall}:flags=neighbor,format=yuv444p"),
        format!("scale={width}:{rows}:flags=area,format=yuv440p"),
        format!("scale={wide}:{rows}:flags=neighbor,format=yuv420p"),
        format!("scale={columns}:{rows}:flags=area,setsar=1"),
    ];
    filters.extend(layout.video.pad.map(|shape| {
        let padded = (((f64::from(rows) * shape.0).round() as u32) / 2 * 2).max(columns);
        format!("pad={padded}:{rows}:{}:0", (padded - columns) / 4 * 2)
    }));
    filters.extend(
        subtitles
            .map(|file| format!("subtitles={}:force_style='{SUBTITLE_STYLE}'", file.display())),
    );
    filters.join(",")
}
