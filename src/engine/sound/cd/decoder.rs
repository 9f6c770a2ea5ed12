//! WAV, AIFF, FLAC, Ogg Vorbis, Opus and MP3 files, from an exact frame on.

use std::collections::VecDeque;
use std::io::{self, Read, Seek, SeekFrom};

use symphonia::core::audio::AudioBuffer;
use symphonia::core::codecs::{CODEC_TYPE_OPUS, Decoder};
use symphonia::core::errors::{Error as DecodeError, SeekErrorKind};
use symphonia::core::formats::{FormatOptions, FormatReader, SeekMode, SeekTo};
use symphonia::core::io::{MediaSource, MediaSourceStream};
use symphonia::default::{get_codecs, get_probe};

use super::opus::Opus;
use crate::engine::sound::StereoFrame;
use crate::game::source::Blob;
use crate::{Error, Result};

/// Lossy packets lean on those before them, so a seek lands this many frames early.
const RUN_UP: u64 = 16_384;

enum PacketDecoder {
    Library(Box<dyn Decoder>),
    Opus(Opus),
}

pub(super) struct FileDecoder {
    name: String,
    format: Box<dyn FormatReader>,
    decoder: PacketDecoder,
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
                format_args!("not WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3 audio ({cause})"),
            )
        };
        if has_no_rate(&blob.read_at(0, blob.len().min(1 << 16) as usize)?) {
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
        let decoder = if track.codec_params.codec == CODEC_TYPE_OPUS {
            let opus = track.codec_params.extra_data.as_deref().and_then(Opus::new);
            PacketDecoder::Opus(opus.ok_or_else(|| unreadable(&"it is neither mono nor stereo"))?)
        } else {
            let decoder = get_codecs().make(&track.codec_params, &Default::default());
            PacketDecoder::Library(decoder.map_err(|cause| unreadable(&cause))?)
        };
        Ok(Self {
            name: blob.name().to_owned(),
            decoder,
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
        let frame = match &self.decoder {
            PacketDecoder::Library(_) => frame,
            PacketDecoder::Opus(opus) => frame + opus.pre_skip,
        };
        self.first_frame = frame;
        if frame <= RUN_UP {
            return Ok(());
        }
        let target = SeekTo::TimeStamp { ts: frame - RUN_UP, track_id: self.track_id };
        match self.format.seek(SeekMode::Accurate, target) {
            Ok(_) => match &mut self.decoder {
                PacketDecoder::Library(decoder) => decoder.reset(),
                PacketDecoder::Opus(opus) => opus.reset(),
            },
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
        // A damaged packet leaves a gap of its own length, so that the rest stays in time.
        let gap = (early..packet.dur().min(RUN_UP) as usize).map(|_| [0.0; 2]);
        let decoder = match &mut self.decoder {
            PacketDecoder::Library(decoder) => decoder,
            PacketDecoder::Opus(opus) => {
                match opus.decode(&packet) {
                    Some(frames) => block.extend(frames.skip(early)),
                    None => block.extend(gap),
                }
                return Ok(());
            }
        };
        let decoded = match decoder.decode(&packet) {
            Ok(decoded) => decoded,
            Err(DecodeError::DecodeError(_)) => {
                block.extend(gap);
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
fn has_no_rate(head: &[u8]) -> bool {
    let chunk = |id: &[u8], len| head.windows(len).find(|chunk| chunk.starts_with(id));
    // An AIFF's rate is a float, whose exponent is 0x3fff at 1 Hz.
    let is_below_one =
        |chunk: &[u8]| i16::from_be_bytes([chunk[16], chunk[17]]) < 0x3fff || chunk[18] < 128;
    head.starts_with(b"RIFF") && chunk(b"fmt ", 16).is_some_and(|chunk| chunk.ends_with(&[0; 4]))
        || head.starts_with(b"FORM") && chunk(b"COMM", 19).is_some_and(is_below_one)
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
