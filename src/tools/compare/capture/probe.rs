//! What FFmpeg can tell of a video without decoding it.

use std::io::{self, Read};
use std::path::Path;
use std::process::Command;

use serde::Deserialize;

use crate::formats::{HEIGHT, WIDTH};
use crate::tools::compare::image::{Fidelity, Region};
use crate::tools::export::ffmpeg::{self, Process};

const LOSSLESS_CODECS: [&str; 8] =
    ["apng", "ffv1", "ffvhuff", "huffyuv", "png", "qtrle", "rawvideo", "zmbv"];

/// What `ffprobe` says.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Probe {
    packets: Vec<ProbedPacket>,
    pub(super) streams: Vec<ProbedStream>,
    pub(super) format: ProbedFormat,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct ProbedFormat {
    pub(super) duration: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct ProbedStream {
    index: usize,
    pub(super) color_space: String,
    pub(super) codec_type: String,
    codec_name: String,
    pix_fmt: String,
    pub(super) width: usize,
    pub(super) height: usize,
    avg_frame_rate: String,
    r_frame_rate: String,
}

impl ProbedStream {
    pub(super) fn hertz(&self) -> f64 {
        let parse = |rate: &String| {
            let (frames, seconds) = rate.split_once('/')?;
            Some(frames.parse::<f64>().ok()? / seconds.parse::<f64>().ok()?)
                .filter(|rate| (1.0..=1000.0).contains(rate))
        };
        [&self.avg_frame_rate, &self.r_frame_rate].into_iter().find_map(parse).unwrap_or(60.0)
    }

    pub(super) fn fidelity(&self, place: Region) -> Fidelity {
        let whole_pixels = place.width.is_multiple_of(WIDTH) && place.height.is_multiple_of(HEIGHT);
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

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProbedPacket {
    stream_index: usize,
    pts_time: String,
}

impl Probe {
    /// The seconds at which a stream's frames come. Empty unless the file gives them all.
    pub(super) fn times(&self, stream: &ProbedStream) -> Vec<f64> {
        let packets = self.packets.iter().filter(|packet| packet.stream_index == stream.index);
        let times: Option<Vec<f64>> = packets.map(|packet| packet.pts_time.parse().ok()).collect();
        // Those before the start are there only for later ones to refer to.
        times.into_iter().flatten().filter(|time| time.is_finite() && *time >= 0.0).collect()
    }
}

/// Names the input, and keeps a playlist from leading FFmpeg to anything but local files.
pub(super) fn input<'a>(command: &'a mut Command, path: &Path) -> &'a mut Command {
    command.args(["-protocol_whitelist", "file", "-i"]).arg(ffmpeg::local(path))
}

pub(super) fn probe(path: &Path) -> io::Result<Probe> {
    let mut command = ffmpeg::command("ffprobe");
    let mut process = Process::start(input(&mut command, path).args([
        "-show_entries",
        "stream:format:packet=stream_index,pts_time",
        "-of",
        "json=compact=1",
    ]))?;
    let mut answer = Vec::new();
    process.output()?.read_to_end(&mut answer)?;
    process.finish()?;
    Ok(serde_json::from_slice(&answer)?)
}
