//! One track as a stream of frames.

use std::collections::VecDeque;

use super::decoder::FileDecoder;
use crate::engine::sound::StereoFrame;
use crate::formats::audio::SampleOrder;
use crate::game::source::{Blob, CdTrack, TrackFormat};
use crate::{Error, Result};

/// The disc's sample rate, in which a track's limits are counted.
pub(super) const CD_RATE: u64 = 44_100;
const FRAME_BYTES: u64 = 4;
/// Fifteen sectors, a fifth of a second.
const RAW_BLOCK_FRAMES: u64 = 15 * 588;

/// Reads a track a block at a time, and gives silence after its end.
pub(super) struct TrackReader {
    /// `None` after the end or an error.
    encoding: Option<TrackEncoding>,
    rate: u32,
    frames_left: u64,
    block: VecDeque<StereoFrame>,
    /// What ended the track early.
    pub(super) error: Option<Error>,
}

enum TrackEncoding {
    Raw { blob: Blob, order: SampleOrder, next_frame: u64 },
    File(FileDecoder),
}

impl TrackReader {
    /// Opens a track at `skip` CD frames after its beginning.
    pub fn open(track: &CdTrack, skip: u64) -> Result<Self> {
        let first = track.first_frame + skip;
        let (encoding, rate) = if let TrackFormat::Raw { order, gap_frames } = track.format()? {
            let (blob, next_frame) = (track.blob.clone(), first + gap_frames);
            (TrackEncoding::Raw { blob, order, next_frame }, CD_RATE as u32)
        } else {
            let mut decoder = FileDecoder::open(&track.blob)?;
            let rate = decoder.rate();
            decoder.seek(first * u64::from(rate) / CD_RATE)?;
            (TrackEncoding::File(decoder), rate)
        };
        let length = |end: u64| end.saturating_sub(first) * u64::from(rate) / CD_RATE;
        let frames_left = track.end_frame.map_or(u64::MAX, length);
        Ok(Self {
            encoding: Some(encoding),
            rate,
            frames_left,
            block: VecDeque::new(),
            error: None,
        })
    }

    pub fn rate(&self) -> u32 {
        self.rate
    }

    pub fn fill(&mut self, frames: &mut [StereoFrame]) {
        for frame in frames {
            if self.block.is_empty() {
                self.read_block();
            }
            *frame = self.block.pop_front().unwrap_or_default();
        }
    }

    fn read_block(&mut self) {
        let read = match &mut self.encoding {
            None => return,
            Some(TrackEncoding::Raw { blob, order, next_frame }) => {
                read_raw(blob, *order, next_frame, &mut self.block)
            }
            Some(TrackEncoding::File(decoder)) => decoder.read(&mut self.block),
        };
        self.error = read.err();
        self.block.truncate(self.frames_left.try_into().unwrap_or(usize::MAX));
        self.frames_left -= self.block.len() as u64;
        if self.block.is_empty() || self.frames_left == 0 {
            self.encoding = None;
        }
    }
}

fn read_raw(
    blob: &Blob,
    order: SampleOrder,
    next_frame: &mut u64,
    block: &mut VecDeque<StereoFrame>,
) -> Result<()> {
    let count = (blob.len() / FRAME_BYTES).saturating_sub(*next_frame).min(RAW_BLOCK_FRAMES);
    if count > 0 {
        let bytes = blob.read_at(*next_frame * FRAME_BYTES, (count * FRAME_BYTES) as usize)?;
        let sample = |bytes| f32::from(order.sample(bytes)) / 32768.0;
        block.extend(
            bytes.as_chunks().0.iter().map(|&[a, b, c, d]| [sample([a, b]), sample([c, d])]),
        );
        *next_frame += count;
    }
    Ok(())
}
