//! Any other video, decoded and scaled by FFmpeg.

use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::cadence::Cadence;
use super::coding::{Coding, PLANES_BYTES};
use super::locate::Glimpses;
use super::probe::{input, probe};
use super::spool::Spool;
use super::{Capture, Fetched, ReadOptions, same_rate};
use crate::formats::{HEIGHT, PIXELS, WIDTH};
use crate::tools::compare::album::Album;
use crate::tools::compare::image::{Fidelity, Image, Region};
use crate::tools::compare::loudness::Loudness;

use crate::tools::export::ffmpeg::{self, Process};
use crate::{Error, Result};

/// Further ahead than this, starting FFmpeg again is quicker than reading on.
const LONGEST_READ_AHEAD: usize = 2000;
/// How many frames the game's picture is sought in, and the most memory that they may take.
const GLIMPSES: (usize, usize) = (24, 120 << 20);
/// In a video of more seconds than this, the picture is first sought in the keyframes alone.
const MANY_KEYFRAMES: f64 = 15.0;
/// That will do if so many of them are recognised.
const ENOUGH_KEYFRAMES: usize = 5;
const SAMPLE_RATE: u32 = 48_000;

pub(super) struct ForeignVideo {
    path: PathBuf,
    cadence: Cadence,
    place: Region,
    coding: Coding,
    has_sound: bool,
    seconds: Option<f64>,
    fidelity: Fidelity,
    /// A running FFmpeg, and the number of the frame that it will give next.
    decoder: Option<(Process, usize)>,
    /// For lossy video, nearly all of whose frames are looked at twice.
    spool: Option<Spool>,
    image: Image,
    /// The frame that `image` shows, and its bytes as FFmpeg gave them.
    shown: Option<usize>,
    bytes: Vec<u8>,
    incoming: Vec<u8>,
}

impl ForeignVideo {
    pub(super) fn open(
        path: &Path,
        reading: ReadOptions,
        hertz: f64,
        album: &Album,
    ) -> Result<Self> {
        let probe = probe(path).map_err(|cause| match cause.kind() {
            io::ErrorKind::NotFound => Error::missing(
                path.display(),
                "it is not a DOSBox capture or a trace, and other video needs FFmpeg",
            )
            .with_hint("put `ffmpeg` and `ffprobe` on the PATH"),
            _ => Error::damaged(
                path.display(),
                format!("it is not a capture, a trace or other video: {cause}"),
            ),
        })?;
        let has_sound = probe.streams.iter().any(|stream| stream.codec_type == "audio");
        let stream =
            probe.streams.iter().find(|it| it.codec_type == "video" && it.width * it.height > 0);
        let stream = stream.ok_or_else(|| Error::damaged(path.display(), "it holds no video"))?;
        let (width, height) = (stream.width, stream.height);
        if reading.crop.is_some_and(|it| it.x + it.width > width || it.y + it.height > height) {
            let cause = format!("--crop reaches outside its {width}x{height} picture");
            return Err(Error::refused(cause).within(path.display()));
        }
        let seconds = probe.format.duration.parse().ok();
        let start = reading.start.unwrap_or(0.0);
        let end = reading.end.into_iter().chain(seconds).reduce(f64::min).unwrap_or(start + 90.0);
        let mut by_keyframes = end - start > MANY_KEYFRAMES;
        let (glimpses, place) = loop {
            let glimpses = glimpse(path, [width, height], start..end, by_keyframes)
                .map_err(|cause| Error::io(path.display(), cause))?;
            let place = reading.crop.unwrap_or_else(|| glimpses.place(album));
            if !by_keyframes || glimpses.recognised(place, album).len() >= ENOUGH_KEYFRAMES {
                break (glimpses, place);
            }
            by_keyframes = false;
        };
        let fidelity = if reading.lossy { Fidelity::Lossy } else { stream.fidelity(place) };
        let bytes = vec![0; if fidelity == Fidelity::Lossy { PLANES_BYTES } else { 4 * PIXELS }];
        let declared = Coding { is_bt709: stream.color_space == "bt709", is_washed_out: false };
        Ok(Self {
            path: path.into(),
            fidelity,
            cadence: Cadence::new(probe.times(stream), stream.hertz(), hertz),
            place,
            coding: glimpses.coding(place, album, declared),
            has_sound,
            seconds,
            decoder: None,
            spool: (fidelity == Fidelity::Lossy).then(Spool::new),
            image: Image::black(),
            shown: None,
            incoming: bytes.clone(),
            bytes,
        })
    }

    fn start_at(&self, frame: usize) -> io::Result<Process> {
        let (hertz, Region { x, y, width, height }) = (self.cadence.hertz, self.place);
        let mut command = ffmpeg::command("ffmpeg");
        if frame > 0 {
            command.arg("-ss").arg(format!("{:.6}", (frame as f64 - 0.25) / hertz));
        }
        let (scale, format) = if self.fidelity == Fidelity::Lossy {
            // Where that leaves two for each of the game's rows, every other row will do, at half the work.
            let halving = if height >= 4 * HEIGHT { "field," } else { "" };
            // With one matrix on both sides, the values stay as they were coded.
            let coding = "in_color_matrix=bt601:out_color_matrix=bt601:out_range=tv";
            (
                format!(
                    "{halving}scale={WIDTH}:{HEIGHT}:flags=area+accurate_rnd:{coding},format=yuv420p"
                ),
                "yuv420p",
            )
        } else {
            (
                format!(
                    "format=rgb24,format=gbrp,scale={WIDTH}:{HEIGHT}:flags=neighbor,format=gbrp"
                ),
                "rgb0",
            )
        };
        let filters = format!("crop={width}:{height}:{x}:{y}:exact=1,{scale},fps={hertz}");
        // So small a picture is not worth sharing out.
        command.args(["-filter_threads", "1"]);
        input(&mut command, &self.path).args(["-map", "0:v:0", "-vf", &filters]);
        Process::start(command.args(["-pix_fmt", format, "-f", "rawvideo", "pipe:1"]))
    }

    /// Reads a frame into `incoming`, or says that there is none.
    fn read(&mut self, frame: usize) -> io::Result<bool> {
        let (mut process, next) = match self.decoder.take() {
            Some((process, next)) if (next..next + LONGEST_READ_AHEAD).contains(&frame) => {
                (process, next)
            }
            _ if frame < LONGEST_READ_AHEAD / 10 => (self.start_at(0)?, 0),
            _ => (self.start_at(frame)?, frame),
        };
        for _ in next..=frame {
            match process.output()?.read_exact(&mut self.incoming) {
                Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => {
                    return process.finish().map(|()| false);
                }
                other => other?,
            }
        }
        self.decoder = Some((process, frame + 1));
        Ok(true)
    }

    fn read_sound(&self, hertz: f64) -> io::Result<Vec<f32>> {
        let mut command = ffmpeg::command("ffmpeg");
        input(&mut command, &self.path).args([
            "-map",
            "0:a:0",
            "-ac",
            "1",
            "-ar",
            &SAMPLE_RATE.to_string(),
        ]);
        let mut process = Process::start(command.args(["-f", "s16le", "pipe:1"]))?;
        let (mut loudness, mut bytes) = (Loudness::new(SAMPLE_RATE, hertz), Vec::new());
        while process.output()?.take(1 << 16).read_to_end(&mut bytes)? > 0 {
            loudness.add_pcm(&bytes, 1);
            bytes.clear();
        }
        process.finish().map(|()| loudness.into_values())
    }
}

/// Frames from all over some `seconds` of a video.
fn glimpse(
    path: &Path,
    [width, height]: [usize; 2],
    seconds: Range<f64>,
    by_keyframes: bool,
) -> io::Result<Glimpses> {
    let count = (GLIMPSES.1 / (3 * width * height)).min(GLIMPSES.0);
    let length = (seconds.end - seconds.start).max(0.5);
    let mut command = ffmpeg::command("ffmpeg");
    if by_keyframes {
        command.args(["-skip_frame", "nokey"]);
    }
    // The first frame in each stretch of time, numbered anew so that none is repeated.
    let stretch = length / count.max(1) as f64;
    let filters = format!(
        "select='not(eq(floor(t/{stretch:.6}),floor(prev_t/{stretch:.6})))',settb=1,setpts=N,\
         scale={width}:{height}:flags=area+accurate_rnd+full_chroma_int:in_color_matrix=bt601"
    );
    command.args(["-ss", &seconds.start.to_string(), "-t", &length.to_string()]);
    input(&mut command, path).args(["-map", "0:v:0", "-vf", &filters, "-r", "1"]);
    let mut process =
        Process::start(command.args(["-pix_fmt", "rgb24", "-f", "rawvideo", "pipe:1"]))?;
    let mut frames = Vec::new();
    while frames.len() < count {
        let mut frame = vec![[0; 3]; width * height];
        match process.output()?.read_exact(frame.as_flattened_mut()) {
            Err(cause) if cause.kind() == io::ErrorKind::UnexpectedEof => break,
            other => other.map(|()| frames.push(frame))?,
        }
    }
    Ok(Glimpses { width, height, frames })
}

impl Capture for ForeignVideo {
    fn fidelity(&self) -> Fidelity {
        self.fidelity
    }

    fn length(&self) -> Option<u64> {
        self.seconds.map(|seconds| (seconds * self.cadence.hertz) as u64)
    }

    fn retraces_per_frame(&self, frame: usize, hertz: f64) -> f64 {
        let slots = (self.cadence.slot(frame + 1) - self.cadence.slot(frame)) as f64;
        slots * if same_rate(self.cadence.hertz, hertz) { 1.0 } else { hertz / self.cadence.hertz }
    }

    fn fetch(&mut self, frame: usize) -> Result<Fetched> {
        let (slot, spool) = (self.cadence.slot(frame), self.spool.as_mut());
        let is_kept = spool.map_or(Ok(false), |it| it.recall(frame, &mut self.incoming));
        let is_read = is_kept.and_then(|is_kept| Ok(is_kept || self.read(slot)?));
        if !is_read.map_err(|cause| Error::io(self.path.display(), cause))? {
            return Ok(Fetched::PastEnd);
        }
        std::mem::swap(&mut self.bytes, &mut self.incoming);
        let same = self.shown.replace(frame).filter(|_| self.bytes == self.incoming);
        if let Some(spool) = &mut self.spool {
            spool.keep(frame, &self.bytes, same.is_some_and(|last| last + 1 == frame));
        }
        if same.is_some() {
            return Ok(Fetched::Same);
        } else if self.fidelity == Fidelity::Lossy {
            self.coding.paint(&self.bytes, &mut self.image);
        } else {
            let colours = self.image.colours_mut().iter_mut().zip(self.bytes.as_chunks().0);
            colours.for_each(|(colour, &given)| *colour = self.fidelity.keep(given));
        }
        Ok(Fetched::New)
    }

    fn image(&self) -> &Image {
        &self.image
    }

    fn crop(&self) -> Option<Region> {
        Some(self.place)
    }

    fn loudness(&mut self, hertz: f64) -> Result<Vec<f32>> {
        if !self.has_sound {
            return Ok(Vec::new());
        }
        let hertz = if same_rate(self.cadence.hertz, hertz) { self.cadence.hertz } else { hertz };
        self.read_sound(hertz).map_err(|cause| Error::io(self.path.display(), cause))
    }

    fn warnings(&self, hertz: f64) -> Vec<String> {
        let (name, rate) = (self.path.display(), self.cadence.hertz);
        if !self.cadence.is_even() {
            return vec![format!("{name}: its frames come unevenly, so its times are less exact")];
        }
        let warning = || {
            format!(
                "{name}: it has {rate:.3} frames a second, not {hertz:.3}, so its times are converted to retraces and are less exact"
            )
        };
        (!same_rate(rate, hertz)).then(warning).into_iter().collect()
    }
}
