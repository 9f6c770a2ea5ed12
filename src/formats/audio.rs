//! Telling a packed audio file from bare CD audio, and which way round the bytes of that are.

/// How much of a file's start [`signature`] should be given. It holds three of the longest MP3 frames.
pub const HEAD_SIZE: usize = 8 << 10;

/// What the start of a file says that it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AudioSignature {
    /// WAV, AIFF, FLAC, Ogg or MP3.
    Playable,
    /// The name of a format for which there is no decoder here.
    Foreign(&'static str),
}

const PLAYABLE: [(usize, &[u8]); 7] = [
    (0, b"fLaC"),
    (0, b"OggS"),
    (0, b"ID3\x02"),
    (0, b"ID3\x03"),
    (0, b"ID3\x04"),
    (0, b"RIFF"),
    (0, b"FORM"),
];
const FOREIGN: [(usize, &[u8], &str); 11] = [
    (0, b"MAC ", "Monkey's Audio"),
    (0, b"wvpk", "WavPack"),
    (0, b"TTA1", "True Audio"),
    (0, b"tBaK", "TAK"),
    (0, b"MPCK", "Musepack"),
    (0, b"caff", "Core Audio"),
    (0, b".snd", "Sun audio"),
    (0, b"RF64", "RF64"),
    (4, b"ftyp", "MPEG-4"),
    (0, b"\x30\x26\xb2\x75", "Windows Media"),
    (0, b"\x1a\x45\xdf\xa3", "Matroska"),
];

/// `None` is bare CD audio, as far as its start can tell.
pub fn signature(head: &[u8]) -> Option<AudioSignature> {
    let has = |at: usize, mark: &[u8]| head.get(at..).is_some_and(|rest| rest.starts_with(mark));
    let padding = head.iter().take_while(|&&byte| byte == 0).count();
    let is_stream_of = |frame_size: fn(&[u8]) -> Option<usize>| {
        (0..3).try_fold(padding, |at, _| Some(at + frame_size(head.get(at..)?)?)).is_some()
    };
    if PLAYABLE.iter().any(|&(at, mark)| has(at, mark)) || is_stream_of(mp3_frame_size) {
        return Some(AudioSignature::Playable);
    }
    let foreign = FOREIGN.iter().find(|&&(at, mark, _)| has(at, mark)).map(|it| it.2);
    foreign.or(is_stream_of(aac_frame_size).then_some("AAC")).map(AudioSignature::Foreign)
}

/// Two bytes of sound can look like one header, so only a row of frames counts.
fn mp3_frame_size(bytes: &[u8]) -> Option<usize> {
    const KILOBITS: [[usize; 14]; 2] = [
        [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320],
        [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160],
    ];
    let &[0xff, version, rates] = bytes.first_chunk()? else { return None };
    let halvings = [0xfa, 0xf2, 0xe2].iter().position(|&layer_3| version & 0xfe == layer_3)?;
    let kilobits = KILOBITS[halvings.min(1)].get(usize::from(rates >> 4).checked_sub(1)?)?;
    let rate = [44_100, 48_000, 32_000].get(usize::from(rates >> 2 & 3))? >> halvings;
    let size = (144_000 >> halvings.min(1)) * kilobits / rate + usize::from(rates >> 1 & 1);
    // A held level repeats every frame of four bytes, and would pass for a row of headers.
    (bytes.get(..4) != bytes.get(4..8)).then_some(size)
}

fn aac_frame_size(bytes: &[u8]) -> Option<usize> {
    let &[0xff, 0xf1 | 0xf9, 0x4c | 0x50, a, b, c] = bytes.first_chunk()? else { return None };
    Some((u32::from_be_bytes([0, a & 3, b, c]) >> 5) as usize).filter(|&size| size > 7)
}

/// The order of the two bytes of a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SampleOrder {
    /// As on the disc.
    Little,
    /// As in a CHD, or a file that a sheet calls `MOTOROLA`.
    Big,
}

impl SampleOrder {
    /// A sample's value.
    pub fn sample(self, bytes: [u8; 2]) -> i16 {
        match self {
            Self::Little => i16::from_le_bytes(bytes),
            Self::Big => i16::from_be_bytes(bytes),
        }
    }

    /// The order in which a stretch of stereo frames is sound, if in the other it is full-scale noise.
    pub fn of(frames: &[u8]) -> Option<Self> {
        /// The mean step between random samples is 21,845.
        const NOISE: u64 = 14_000;
        /// Loud sound of 8 bits, read the wrong way round, stays below this.
        const FAINT: u16 = 512;
        let frames = frames.as_chunks::<4>().0;
        let left = |order: Self| frames.iter().map(move |it| order.sample([it[0], it[1]]));
        let mean_step = |order| {
            let steps = left(order).zip(left(order).skip(1)).map(|(a, b)| u64::from(a.abs_diff(b)));
            steps.sum::<u64>() / frames.len().max(1) as u64
        };
        let is_right = |right, wrong| {
            mean_step(wrong) > NOISE.max(4 * mean_step(right))
                && left(right).any(|sample| sample.unsigned_abs() > FAINT)
        };
        let orders = [(Self::Little, Self::Big), (Self::Big, Self::Little)];
        orders.into_iter().find(|&(right, wrong)| is_right(right, wrong)).map(|it| it.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_held_level_is_taken_for_a_packed_file() {
        for [left, right] in (0..=255).flat_map(|a| (0..=255).map(move |b| [a, b])) {
            let head = [0xff, left, right, 0].repeat(if left >= 0xe0 { 1200 } else { 2 });
            assert_eq!(signature(&head), None, "{left:x} {right:x}");
        }
    }

    #[test]
    fn only_clear_evidence_tells_the_byte_order() {
        let mut random = fastrand::Rng::with_seed(1);
        let tone = || (0..2000).map(|n| (9000.0 * (f64::from(n / 2) / 11.0).sin()) as i16);
        let order = |bytes: Vec<u8>| SampleOrder::of(&bytes);
        assert_eq!(order(tone().flat_map(i16::to_le_bytes).collect()), Some(SampleOrder::Little));
        assert_eq!(order(tone().flat_map(i16::to_be_bytes).collect()), Some(SampleOrder::Big));
        assert_eq!(order(vec![0; 4000]), None);
        assert_eq!(order((0..4000).map(|_| random.u8(..)).collect()), None);
        assert_eq!(order((0..2000).flat_map(|_| [0, random.u8(..)]).collect()), None);
    }
}
