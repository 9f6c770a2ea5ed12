//! WAV, FLAC, Ogg Vorbis and MP3 files, from an exact frame on.

use std::collections::VecDeque;
use std::io::{self, Read, Seek, SeekFrom};

use symphonia::core::audio::AudioBuffer;
use symphonia::core::codecs::Decoder;
use symphonia::core::errors::{Error as DecodeError, SeekErrorKind};
use symphonia::core::formats::{FormatOptions, FormatReader, SeekMode, SeekTo};
use symphonia::core::io::{MediaSource, MediaSourceStream};
use symphonia::default::{get_codecs, get_probe};

use crate::engine::sound::StereoFrame;
use crate::game::source::Blob;
use crate::{Error, Result};

/// MP3 and Vorbis packets lean on those before them, so a seek lands this many frames early.
const RUN_UP: u64 = 16_384;

pub(super) struct FileDecoder {
    name: String,
    format: Box<dyn FormatReader>,
    decoder: Box<dyn Decoder>,
    track_id: u32,
    rate: u32,
    /// Frames before this one are decoded and thrown away.
    first_frame: u64,
    samples: AudioBuffer<f32>,
}

impl FileDecoder {
    pub fn open(blob: &Blob) -> Result<Self> {
        let unreadable = |cause: &dyn std::fmt::Display| {
            Error::damaged(
                blob.name(),
                format_args!("not WAV, FLAC, Ogg Vorbis or MP3 audio ({cause})"),
            )
        };
        if is_wav_without_rate(&blob.read_at(0, blob.len().min(1 << 16) as usize)?) {
            return Err(unreadable(&"its sample rate is 0"));
        }
        let file = Box::new(SizedFile(blob.reader(), blob.len()));
        let stream = MediaSourceStream::new(file, Default::default());
        // Gapless decoding takes off the silence that an encoder put before the first sample.
        let options = FormatOptions { enable_gapless: true, ..Default::default() };
        let probed = get_probe().format(&Default::default(), stream, &options, &Default::default());
        let format = probed.map_err(|cause| unreadable(&cause))?.format;
        let track = format.default_track().ok_or_else(|| unreadable(&"it holds no sound"))?;
        let rate = track.codec_params.sample_rate.filter(|rate| (8_000..=192_000).contains(rate));
        let decoder = get_codecs().make(&track.codec_params, &Default::default());
        Ok(Self {
            name: blob.name().to_owned(),
            decoder: decoder.map_err(|cause| unreadable(&cause))?,
            track_id: track.id,
            rate: rate.ok_or_else(|| unreadable(&"its sample rate is not from 8 to 192 kHz"))?,
            format,
            first_frame: 0,
            samples: AudioBuffer::unused(),
        })
    }

    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// Makes `frame` the first to be read from a file that has just been opened.
    pub fn seek(&mut self, frame: u64) -> Result<()> {
        self.first_frame = frame;
        if frame <= RUN_UP {
            return Ok(());
        }
        let target = SeekTo::TimeStamp { ts: frame - RUN_UP, track_id: self.track_id };
        match self.format.seek(SeekMode::Accurate, target) {
            Ok(_) => self.decoder.reset(),
            Err(cause) if is_end(&cause) => self.first_frame = u64::MAX,
            Err(cause) => return Err(Error::damaged(&self.name, cause)),
        }
        Ok(())
    }

    /// Appends the next frames. It appends none only at the end of the file.
    pub fn read(&mut self, block: &mut VecDeque<StereoFrame>) -> Result<()> {
        while block.is_empty() && self.first_frame != u64::MAX {
            match self.decode_packet(block) {
                Ok(()) => {}
                Err(cause) if is_end(&cause) => break,
                Err(cause) => return Err(Error::damaged(&self.name, cause)),
            }
        }
        Ok(())
    }

    fn decode_packet(&mut self, block: &mut VecDeque<StereoFrame>) -> Result<(), DecodeError> {
        let packet = self.format.next_packet()?;
        if packet.track_id() != self.track_id {
            return Ok(());
        }
        let early = self.first_frame.saturating_sub(packet.ts()) as usize;
        let decoded = match self.decoder.decode(&packet) {
            Ok(decoded) => decoded,
            // A damaged packet leaves a gap of its own length, so that the rest stays in time.
            Err(DecodeError::DecodeError(_)) => {
                let gap = packet.dur().min(RUN_UP) as usize;
                block.extend((early..gap).map(|_| [0.0; 2]));
                return Ok(());
            }
            Err(cause) => return Err(cause),
        };
        if self.samples.capacity() < decoded.capacity() || self.samples.spec() != decoded.spec() {
            self.samples = decoded.make_equivalent();
        }
        decoded.convert(&mut self.samples);
        if let [left @ right] | [left, right, ..] = self.samples.planes().planes() {
            block.extend(left.iter().zip(*right).skip(early).map(|(&left, &right)| [left, right]));
        }
        Ok(())
    }
}

/// The decoder panics on such a header.
fn is_wav_without_rate(head: &[u8]) -> bool {
    let format = head.windows(16).find(|chunk| chunk.starts_with(b"fmt "));
    head.starts_with(b"RIFF") && format.is_some_and(|chunk| chunk.ends_with(&[0; 4]))
}

fn is_end(error: &DecodeError) -> bool {
    match error {
        DecodeError::IoError(cause) => cause.kind() == io::ErrorKind::UnexpectedEof,
        _ => matches!(error, DecodeError::SeekError(SeekErrorKind::OutOfRange)),
    }
}

/// A stream and its length.
struct SizedFile<R>(R, u64);

impl<R: Read> Read for SizedFile<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl<R: Seek> Seek for SizedFile<R> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.0.seek(position)
    }
}

impl<R: Read + Seek + Send + Sync> MediaSource for SizedFile<R> {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.1)
    }
}
