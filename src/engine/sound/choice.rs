//! What an audio statement does (`docs/formats/audio.md`, section 1.1).

use crate::formats::graph::Audio;

/// From this number up, a first request only chooses the music of the coming flight.
const FIRST_FLIGHT_TUNE: u8 = 10;

pub(crate) enum AudioEffect {
    PlayTune(u8),
    StopTune,
    PlayTrack(u8),
    /// No disc has an audio track of this number.
    BadTrack(i32),
    StopCd,
}

/// What the launcher remembers from one audio statement to the next. A flight resets it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct TuneChoice {
    /// The tune that will take the place of the next one asked for.
    pub(super) pending: Option<u8>,
}

impl TuneChoice {
    pub(crate) fn follow(
        &mut self,
        Audio { device, operation, index }: Audio,
    ) -> Option<AudioEffect> {
        Some(match (device, operation) {
            (0, 0) => match (self.pending.take(), index as u8) {
                (None, number @ FIRST_FLIGHT_TUNE..) => {
                    self.pending = Some(number);
                    return None;
                }
                (pending, number) => AudioEffect::PlayTune(pending.unwrap_or(number)),
            },
            (0, 1) => AudioEffect::StopTune,
            (1, 0) => match i32::from(index) + 1 {
                track @ 2..=99 => AudioEffect::PlayTrack(track as u8),
                number => AudioEffect::BadTrack(number),
            },
            (1, 1) => AudioEffect::StopCd,
            _ => return None,
        })
    }
}
