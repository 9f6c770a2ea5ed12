//! Any other video, decoded and scaled by FFmpeg.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::cadence::Cadence;
use super::locate::{Coding, Glimpses};
use super::probe::{input, probe};
use super::{Capture, Fetched, ReadOptions, same_rate};
use crate::formats::{HEIGHT, WIDTH};
use crate::tools::compare::album::Album;
use crate::tools::compare::image::{Fidelity, Image, Region};
use crate::tools::compare::loudness::Loudness;

use crate::tools::export::ffmpeg::{self, Process};
use crate::{Error, Result};

/// Further ahead than this, starting FFmpeg again is quicker than reading on.
const LONGEST_READ_AHEAD: usize = 2000;
/// How many frames the game's picture is sought in, and the most memory that they may take.
const GLIMPSES: (usize, usize) = (24, 120 << 20);
/// A video of more seconds than this has enough keyframes to seek the picture in.
const MANY_KEYFRAMES: f64 = 90.0;
const SMOOTHLY: &str = "flags=area+accurate_rnd+full_chroma_int";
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
    image: Image,
    incoming: Image,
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
        let glimpses = glimpse(path, [width, height], reading.start, seconds)
            .map_err(|cause| Error::io(path.display(), cause))?;
        let place = reading.crop.unwrap_or_else(|| glimpses.place(album));
        let declared = Coding { is_bt709: stream.color_space == "bt709", is_washed_out: false };
        Ok(Self {
            path: path.into(),
            fidelity: if reading.lossy { Fidelity::Lossy } else { stream.fidelity(place) },
            cadence: Cadence::new(probe.times(stream), stream.hertz(), hertz),
            place,
            coding: glimpses.coding(place, album, declared),
            has_sound,
            seconds,
            decoder: None,
            image: Image::black(),
            incoming: Image::black(),
        })
    }

    fn start_at(&self, frame: usize) -> io::Result<Process> {
        let (hertz, Region { x, y, width, height }) = (self.cadence.hertz, self.place);
        let mut command = ffmpeg::command("ffmpeg");
        if frame > 0 {
            command.arg("-ss").arg(format!("{:.6}", (frame as f64 - 0.25) / hertz));
        }
        let mut filters = vec![format!("crop={width}:{height}:{x}:{y}:exact=1")];
        if self.fidelity == Fidelity::Lossy {
            let matrix = if self.coding.is_bt709 { "bt709" } else { "bt601" };
            filters.push(format!(
                "scale={WIDTH}:{HEIGHT}:{SMOOTHLY}:in_color_matrix={matrix},format=rgb0"
            ));
            if self.coding.is_washed_out {
                filters.push("colorlevels=rimin=0.063:gimin=0.063:bimin=0.063:rimax=0.922:gimax=0.922:bimax=0.922".into());
            }
        } else {
            filters.push(format!(
                "format=rgb24,format=gbrp,scale={WIDTH}:{HEIGHT}:flags=neighbor,format=gbrp"
            ));
        }
        filters.push(format!("fps={hertz}"));
        input(&mut command, &self.path).args(["-map", "0:v:0", "-vf", &filters.join(",")]);
        Process::start(command.args(["-pix_fmt", "rgb0", "-f", "rawvideo", "pipe:1"]))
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
            match process.output()?.read_exact(self.incoming.colours_mut().as_flattened_mut()) {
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

/// Frames from all over a video, from `start` seconds on.
fn glimpse(
    path: &Path,
    [width, height]: [usize; 2],
    start: f64,
    seconds: Option<f64>,
) -> io::Result<Glimpses> {
    let count = (GLIMPSES.1 / (3 * width * height)).min(GLIMPSES.0);
    let seconds = seconds.unwrap_or(MANY_KEYFRAMES) - start;
    let mut command = ffmpeg::command("ffmpeg");
    if seconds > MANY_KEYFRAMES {
        command.args(["-skip_frame", "nokey"]);
    }
    let rate = count.max(1) as f64 / seconds.max(0.5);
    let filters = format!("fps={rate:.6},scale={width}:{height}:{SMOOTHLY}:in_color_matrix=bt601");
    input(command.args(["-ss", &start.to_string()]), path).args(["-map", "0:v:0", "-vf", &filters]);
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
        if !self
            .read(self.cadence.slot(frame))
            .map_err(|cause| Error::io(self.path.display(), cause))?
        {
            return Ok(Fetched::PastEnd);
        }
        let fidelity = self.fidelity;
        self.incoming.colours_mut().iter_mut().for_each(|colour| *colour = fidelity.keep(*colour));
        std::mem::swap(&mut self.image, &mut self.incoming);
        Ok(if self.image == self.incoming { Fetched::Same } else { Fetched::New })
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
