//! Opus packets, for which the other decoders' library has only the Ogg container.

use opus_decoder::OpusDecoder;
use symphonia::core::formats::Packet;

use crate::engine::sound::StereoFrame;

/// 120 ms at the 48 kHz at which all Opus is decoded.
const LONGEST_PACKET: usize = 5760;

pub(super) struct Opus {
    decoder: Box<OpusDecoder>,
    /// The frames that the encoder put before the sound.
    pub(super) pre_skip: u64,
    gain: f32,
    samples: Vec<f32>,
}

impl Opus {
    /// From the stream's first packet (RFC 7845, section 5.1). `None` unless it is mono or stereo.
    pub(super) fn new(header: &[u8]) -> Option<Self> {
        let &[.., 1 | 2, skip_low, skip_high, _, _, _, _, gain_low, gain_high, 0] =
            header.first_chunk::<19>()?
        else {
            return None;
        };
        let decibels = f32::from(i16::from_le_bytes([gain_low, gain_high])) / 256.0;
        Some(Self {
            decoder: Box::new(OpusDecoder::new(48_000, 2).ok()?),
            pre_skip: u16::from_le_bytes([skip_low, skip_high]).into(),
            gain: 10_f32.powf(decibels / 20.0),
            samples: vec![0.0; 2 * LONGEST_PACKET],
        })
    }

    pub(super) fn reset(&mut self) {
        self.decoder.reset();
    }

    /// `None` if the packet is damaged.
    pub(super) fn decode(&mut self, packet: &Packet) -> Option<impl Iterator<Item = StereoFrame>> {
        let count = self.decoder.decode_float(&packet.data, &mut self.samples, false).ok()?;
        let (frames, gain) = (self.samples.as_chunks::<2>().0.iter(), self.gain);
        let kept = frames.take(count.saturating_sub(packet.trim_end as usize));
        Some(kept.skip(packet.trim_start as usize).map(move |frame| frame.map(|it| it * gain)))
    }
}
