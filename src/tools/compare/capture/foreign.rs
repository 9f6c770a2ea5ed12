//! Any other video, decoded and scaled by FFmpeg.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

use super::{Capture, Fetched, same_rate};
use crate::formats::{HEIGHT, WIDTH};
use crate::tools::compare::image::{Fidelity, Image};
use crate::tools::compare::loudness::Loudness;
use crate::tools::export::ffmpeg::{self, Process};
use crate::{Error, Result};

/// Further ahead than this, starting FFmpeg again is quicker than reading on.
const LONGEST_READ_AHEAD: usize = 2000;
const SAMPLE_RATE: u32 = 48_000;
const LOSSLESS_CODECS: [&str; 8] =
    ["apng", "ffv1", "ffvhuff", "huffyuv", "png", "qtrle", "rawvideo", "zmbv"];

pub(super) struct ForeignVideo {
    path: PathBuf,
    stream: ProbedStream,
    has_sound: bool,
    seconds: Option<f64>,
    fidelity: Fidelity,
    /// A running FFmpeg, and the number of the frame that it will give next.
    decoder: Option<(Process, usize)>,
    image: Image,
    incoming: Image,
}

/// What `ffprobe` says.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Probe {
    streams: Vec<ProbedStream>,
    format: ProbedFormat,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProbedFormat {
    duration: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProbedStream {
    codec_type: String,
    codec_name: String,
    pix_fmt: String,
    width: usize,
    height: usize,
    avg_frame_rate: String,
    r_frame_rate: String,
}

impl ProbedStream {
    fn hertz(&self) -> f64 {
        let parse = |rate: &String| {
            let (frames, seconds) = rate.split_once('/')?;
            Some(frames.parse::<f64>().ok()? / seconds.parse::<f64>().ok()?)
                .filter(|rate| (1.0..=1000.0).contains(rate))
        };
        [&self.avg_frame_rate, &self.r_frame_rate].into_iter().find_map(parse).unwrap_or(60.0)
    }

    fn fidelity(&self) -> Fidelity {
        let whole_pixels = self.width.is_multiple_of(WIDTH) && self.height.is_multiple_of(HEIGHT);
        match self.pix_fmt.as_str() {
            _ if !whole_pixels || !LOSSLESS_CODECS.contains(&self.codec_name.as_str()) => {
                Fidelity::Lossy
            }
            "rgb565le" | "rgb565be" => Fidelity::Rgb565,
            "rgb555le" | "rgb555be" => Fidelity::Rgb555,
            "pal8" | "rgb24" | "bgr24" | "rgba" | "bgra" | "argb" | "rgb0" | "bgr0" => {
                Fidelity::Exact
            }
            _ => Fidelity::Lossy,
        }
    }
}

impl ForeignVideo {
    pub(super) fn open(path: &Path, lossy: bool) -> Result<Self> {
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
        let stream = probe.streams.into_iter().find(|stream| stream.codec_type == "video");
        let stream = stream.ok_or_else(|| Error::damaged(path.display(), "it holds no video"))?;
        Ok(Self {
            path: path.into(),
            fidelity: if lossy { Fidelity::Lossy } else { stream.fidelity() },
            stream,
            has_sound,
            seconds: probe.format.duration.parse().ok(),
            decoder: None,
            image: Image::black(),
            incoming: Image::black(),
        })
    }

    fn start_at(&self, frame: usize) -> io::Result<Process> {
        let (hertz, mut filters) = (self.stream.hertz(), Vec::new());
        let mut command = ffmpeg::command("ffmpeg");
        if frame > 0 {
            command.arg("-ss").arg(format!("{:.6}", (frame as f64 - 0.25) / hertz));
        }
        // A screen recorder's frames come at uneven times.
        filters.push(format!("fps={hertz}"));
        if 10 * self.stream.width > 17 * self.stream.height && self.stream.height > HEIGHT {
            // A wide screen shows the game's 4:3 picture between black bars.
            filters.push("crop=ih*4/3:ih".into());
        }
        filters.push(match self.fidelity {
            Fidelity::Lossy => {
                format!("scale={WIDTH}:{HEIGHT}:flags=area+accurate_rnd+full_chroma_int")
            }
            _ => format!(
                "format=rgb24,format=gbrp,scale={WIDTH}:{HEIGHT}:flags=neighbor,format=gbrp"
            ),
        });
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

/// Names the input, and keeps a playlist from leading FFmpeg to anything but local files.
fn input<'a>(command: &'a mut Command, path: &Path) -> &'a mut Command {
    command.args(["-protocol_whitelist", "file", "-i"]).arg(ffmpeg::local(path))
}

fn probe(path: &Path) -> io::Result<Probe> {
    let mut command = ffmpeg::command("ffprobe");
    let mut process = Process::start(input(&mut command, path).args([
        "-show_streams",
        "-show_format",
        "-of",
        "json",
    ]))?;
    let mut answer = Vec::new();
    process.output()?.read_to_end(&mut answer)?;
    process.finish()?;
    Ok(serde_json::from_slice(&answer)?)
}

impl Capture for ForeignVideo {
    fn fidelity(&self) -> Fidelity {
        self.fidelity
    }

    fn length(&self) -> Option<u64> {
        self.seconds.map(|seconds| (seconds * self.stream.hertz()) as u64)
    }

    fn retraces_per_frame(&self, _frame: usize, hertz: f64) -> f64 {
        if same_rate(self.stream.hertz(), hertz) { 1.0 } else { hertz / self.stream.hertz() }
    }

    fn fetch(&mut self, frame: usize) -> Result<Fetched> {
        if !self.read(frame).map_err(|cause| Error::io(self.path.display(), cause))? {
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

    fn loudness(&mut self, hertz: f64) -> Result<Vec<f32>> {
        if !self.has_sound {
            return Ok(Vec::new());
        }
        let hertz = self.stream.hertz() * self.retraces_per_frame(0, hertz);
        self.read_sound(hertz).map_err(|cause| Error::io(self.path.display(), cause))
    }

    fn warnings(&self, hertz: f64) -> Vec<String> {
        let (name, rate) = (self.path.display(), self.stream.hertz());
        let warning = || {
            format!(
                "{name}: it has {rate:.3} frames a second, not {hertz:.3}, so its times are converted to retraces and are less exact"
            )
        };
        (!same_rate(rate, hertz)).then(warning).into_iter().collect()
    }
}
