//! The AVI container, as the DOSBox family writes it (`docs/formats/captures.md`, section 4).

mod read;
mod write;

use std::num::NonZeroU32;

pub use read::{Chunk, Index};
pub use write::Writer;

/// Frames a second, as an exact fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameRate {
    frames: NonZeroU32,
    seconds: NonZeroU32,
}

impl FrameRate {
    /// So many frames in so many seconds; `None` if either is zero.
    pub fn new(frames: u32, seconds: u32) -> Option<Self> {
        Some(Self { frames: NonZeroU32::new(frames)?, seconds: NonZeroU32::new(seconds)? })
    }

    /// The fraction's numerator and denominator.
    pub fn fraction(self) -> (u32, u32) {
        (self.frames.get(), self.seconds.get())
    }

    /// The rate in hertz.
    pub fn hertz(self) -> f64 {
        f64::from(self.frames.get()) / f64::from(self.seconds.get())
    }

    /// When a frame starts, to the nearest tick of a clock with `ticks_per_second`.
    pub fn start_of(self, frame: u64, ticks_per_second: u32) -> u64 {
        let frames = u128::from(self.frames.get());
        let ticks =
            u128::from(frame) * u128::from(ticks_per_second) * u128::from(self.seconds.get());
        ((ticks + frames / 2) / frames) as u64
    }
}

/// What the header says of the video stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Video {
    /// The codec's four letters, such as `ZMBV`.
    pub codec: [u8; 4],
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// One chunk is one frame.
    pub rate: FrameRate,
}

/// What the header says of a stream of signed 16-bit samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AudioFormat {
    /// Sample frames a second.
    pub rate: u32,
    /// Samples in a sample frame.
    pub channels: u16,
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    fn sample() -> (Video, AudioFormat, Vec<u8>) {
        let video = Video {
            codec: *b"ZMBV",
            width: 320,
            height: 200,
            rate: FrameRate::new(125_875, 1796).unwrap(),
        };
        let audio = AudioFormat { rate: 48_000, channels: 2 };
        let mut writer = Writer::new(Cursor::new(Vec::new()), video, Some(audio)).unwrap();
        for frame in [&b"odd"[..], b"", b"even"] {
            writer.frame(frame, false).unwrap();
            writer.samples(&[1, -1]).unwrap();
        }
        (video, audio, writer.finish().unwrap().into_inner())
    }

    fn frames(file: &[u8]) -> Vec<Vec<u8>> {
        let mut file = Cursor::new(file);
        let index = Index::scan(&mut file).unwrap().unwrap();
        let read = |chunk: &Chunk| {
            let mut bytes = Vec::new();
            chunk.read(&mut file, &mut bytes).unwrap();
            bytes
        };
        index.frames.iter().map(read).collect()
    }

    #[test]
    fn what_is_written_reads_back() {
        let (video, audio, file) = sample();
        let index = Index::scan(&mut Cursor::new(&file)).unwrap().unwrap();
        assert_eq!((index.video, index.audio, index.sound.len()), (Some(video), Some(audio), 3));
        assert_eq!(frames(&file), [&b"odd"[..], b"", b"even"]);
    }

    #[test]
    fn opendml_goes_on_in_further_lists_whose_sizes_may_be_unknown() {
        let (.., mut file) = sample();
        file.extend(
            b"RIFF\xff\xff\xff\x7fAVIXLIST\xff\xff\xff\x7fmoviix00\x02\0\0\0..00dc\x04\0\0\0more",
        );
        file.extend(b"00dc\x09\0\0\0half");
        assert_eq!(frames(&file), [&b"odd"[..], b"", b"even", b"more"]);
    }

    #[test]
    fn every_truncation_is_read_as_far_as_it_goes() {
        let (.., file) = sample();
        let count = |length| {
            Index::scan(&mut Cursor::new(&file[..length])).unwrap().map_or(0, |i| i.frames.len())
        };
        assert!((0..=file.len()).map(count).is_sorted());
    }
}
