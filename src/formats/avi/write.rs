//! Writing a plain AVI with one video stream, perhaps sound, and an index.

use std::io::{self, Seek, Write};

use super::{AudioFormat, Video};

/// Sizes have 32 bits. This leaves room for the header.
const MAX_BYTES: u64 = u32::MAX as u64 - 1024;
const KEYFRAME_FLAG: u32 = 0x10;
/// The file has an index, and its streams are interleaved.
const FILE_FLAGS: u32 = 0x110;

/// Writes chunks as they come, and the header once their number is known.
pub struct Writer<W> {
    out: W,
    video: Video,
    audio: Option<AudioFormat>,
    frames: u32,
    samples: u32,
    /// The size of the `movi` list so far, its type word included.
    movie_bytes: u32,
    index: Vec<u8>,
}

impl<W: Write + Seek> Writer<W> {
    /// Starts a file at the beginning of `out`.
    pub fn new(out: W, video: Video, audio: Option<AudioFormat>) -> io::Result<Self> {
        let mut writer =
            Self { out, video, audio, frames: 0, samples: 0, movie_bytes: 4, index: Vec::new() };
        writer.write_header()?;
        Ok(writer)
    }

    /// Adds one encoded frame.
    pub fn frame(&mut self, payload: &[u8], keyframe: bool) -> io::Result<()> {
        self.frames += 1;
        self.put(b"00dc", payload, keyframe)
    }

    /// Adds interleaved samples.
    pub fn samples(&mut self, samples: &[i16]) -> io::Result<()> {
        if samples.is_empty() {
            return Ok(());
        }
        self.samples += samples.len() as u32;
        self.put(
            b"01wb",
            &samples.iter().flat_map(|sample| sample.to_le_bytes()).collect::<Vec<_>>(),
            true,
        )
    }

    /// Completes the file.
    pub fn finish(mut self) -> io::Result<W> {
        self.out.write_all(&chunk(b"idx1", &[&self.index]))?;
        self.out.rewind()?;
        self.write_header()?;
        self.out.flush()?;
        Ok(self.out)
    }

    fn put(&mut self, tag: &[u8; 4], payload: &[u8], keyframe: bool) -> io::Result<()> {
        let chunk = chunk(tag, &[payload]);
        if u64::from(self.movie_bytes) + (chunk.len() + self.index.len()) as u64 > MAX_BYTES {
            return Err(io::Error::other(
                "the AVI file would pass its limit of 4 GB; export a shorter range",
            ));
        }
        self.index.extend(tag);
        self.index.extend(numbers(&[
            if keyframe { KEYFRAME_FLAG } else { 0 },
            self.movie_bytes,
            payload.len() as u32,
        ]));
        self.movie_bytes += chunk.len() as u32;
        self.out.write_all(&chunk)
    }

    fn write_header(&mut self) -> io::Result<()> {
        let Video { width, height, rate, .. } = self.video;
        let microseconds = rate.start_of(1, 1_000_000) as u32;
        let streams = 1 + u32::from(self.audio.is_some());
        let main = numbers(&[
            microseconds,
            0,
            0,
            FILE_FLAGS,
            self.frames,
            0,
            streams,
            0,
            width,
            height,
            0,
            0,
            0,
            0,
        ]);
        let sound = self.audio.map(|audio| self.audio_stream(audio)).unwrap_or_default();
        let header =
            chunk(b"LIST", &[b"hdrl", &chunk(b"avih", &[&main]), &self.video_stream(), &sound]);
        let file_bytes = (4 + header.len() + 8 + 8 + self.index.len()) as u32 + self.movie_bytes;
        let parts: [&[u8]; _] = [
            b"RIFF",
            &file_bytes.to_le_bytes(),
            b"AVI ",
            &header,
            b"LIST",
            &self.movie_bytes.to_le_bytes(),
            b"movi",
        ];
        self.out.write_all(&parts.concat())
    }

    fn video_stream(&self) -> Vec<u8> {
        let Video { codec, width, height, rate } = self.video;
        let (rate, scale) = rate.fraction();
        let header = numbers(&[
            0,
            0,
            0,
            scale,
            rate,
            0,
            self.frames,
            0,
            u32::MAX,
            0,
            0,
            pair(width, height),
        ]);
        // As in DOSBox's files, planes and bit count are 0: the keyframes give the depth.
        let format = numbers(&[
            40,
            width,
            height,
            0,
            u32::from_le_bytes(codec),
            width * height * 4,
            0,
            0,
            0,
            0,
        ]);
        chunk(
            b"LIST",
            &[b"strl", &chunk(b"strh", &[b"vids", &codec, &header]), &chunk(b"strf", &[&format])],
        )
    }

    fn audio_stream(&self, AudioFormat { rate, channels }: AudioFormat) -> Vec<u8> {
        let channels = u32::from(channels.max(1));
        let (block, length) = (2 * channels, self.samples / channels);
        let header =
            numbers(&[0, 0, 0, 0, block, rate * block, 0, length, 0, u32::MAX, block, 0, 0]);
        let format = numbers(&[pair(1, channels), rate, rate * block, pair(block, 16)]);
        chunk(
            b"LIST",
            &[b"strl", &chunk(b"strh", &[b"auds", &header]), &chunk(b"strf", &[&format])],
        )
    }
}

fn chunk(tag: &[u8; 4], parts: &[&[u8]]) -> Vec<u8> {
    let payload = parts.concat();
    let padding = &[0][..payload.len() % 2];
    [tag, &(payload.len() as u32).to_le_bytes(), &payload[..], padding].concat()
}

fn numbers(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// Two 16-bit fields as one number.
fn pair(first: u32, second: u32) -> u32 {
    first | second << 16
}
