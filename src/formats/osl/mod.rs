//! OSL tunes, the tracker format of TFX's synthesised music (`docs/formats/osl.md`, section 1).

mod pattern;
mod score;

use std::fmt;

use super::{FormatError, cp437};
pub use pattern::Cell;
pub(crate) use pattern::{Row, RowCursor};
pub use score::{Instrument, Score};

/// The most channels that a song can have.
pub const CHANNELS: usize = 16;
/// A cell can name only 255 instruments, but the drivers load every slot.
const MAX_INSTRUMENTS: usize = 4096;

const SIGNATURE: &[u8] = b"OSL1";

/// Where the fields lie in the file's header.
mod header {
    pub const DEVICE: usize = 0x07;
    pub const SONG_COUNT: usize = 0x26;
    pub const TITLE: usize = 0x28;
    pub const TITLE_LEN: usize = 30;
    pub const SONGS: usize = 0x48;
}

/// Where the fields lie in an instrument.
mod instrument {
    pub const VARIANTS: usize = 0x04;
    pub const NAME: usize = 0x0A;
    pub const NAME_LEN: usize = 20;
    pub const TUNING_WITHOUT_VARIANTS: usize = 0x1C;
    pub const TUNING: usize = 0x22;
    pub const DEVICE: usize = 0x24;
    pub const PAYLOAD: usize = 0x2E;
}

/// Where the fields lie in a song.
mod song {
    pub const LOOP_POSITION: usize = 0x10;
    pub const CHANNEL_COUNT: usize = 0x12;
    pub const ORDER_COUNT: usize = 0x14;
    pub const LEVELS: usize = 0x16;
    pub const TICK_RATE: usize = 0x2A;
    pub const SPEED: usize = 0x2C;
    pub const TRANSPOSITION: usize = 0x2E;
    pub const PATTERN_COUNT: usize = 0x4E;
    pub const ORDERS: usize = 0x50;
    pub const PATTERNS: usize = 0x150;
}

/// The synthesiser that a tune or an instrument is written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    /// The OPL2 of an AdLib or Sound Blaster card.
    Fm = 2,
    /// A Roland LAPC-I or MT-32.
    Lapc = 4,
    /// A Roland Sound Canvas.
    Scc = 8,
}

impl Device {
    /// Every device.
    pub const ALL: [Self; 3] = [Self::Fm, Self::Lapc, Self::Scc];

    /// The extension that the game gives this device's tunes.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Fm => "adl",
            Self::Lapc => "rld",
            Self::Scc => "scc",
        }
    }

    /// How much of an instrument's payload the driver reads.
    fn payload_len(self) -> usize {
        match self {
            Self::Fm => 16,
            Self::Lapc => 244,
            Self::Scc => 3,
        }
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Fm => "FM",
            Self::Lapc => "Roland LAPC-I",
            Self::Scc => "Sound Canvas",
        })
    }
}

/// What an instrument number means to the sequencer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tuning {
    /// Semitones, in two's complement.
    pub transposition: u8,
    /// The highest channel volume.
    pub ceiling: u8,
}

/// A tune file, after any RA decompression.
///
/// Patterns are decoded only as they play, since shipped tunes name patterns that are not there
/// in places that playback never reaches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tune {
    bytes: Vec<u8>,
    device: Device,
    songs: Vec<usize>,
    /// The number and file offset of each filled slot.
    instruments: Vec<(usize, usize)>,
    tunings: [Tuning; 256],
}

/// The header of one song of a tune.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Song {
    offset: usize,
    pattern_count: usize,
    pub channels: usize,
    pub loop_position: u8,
    pub order_count: u8,
    pub levels: [u8; CHANNELS],
    pub speed: u8,
    pub transposition: u8,
}

impl Tune {
    /// Reads the header and the instruments, and checks that the first song is there.
    pub fn parse(bytes: &[u8]) -> Result<Self, FormatError> {
        if !bytes.starts_with(SIGNATURE) {
            return Err(FormatError::invalid("not an OSL tune: it does not begin with \"OSL1\""));
        }
        let file = Fields(bytes);
        let code = file.byte(header::DEVICE, "header")?;
        let device =
            Device::ALL.into_iter().find(|&device| device as u8 == code).ok_or_else(|| {
                FormatError::invalid(format!(
                    "the device byte is {code}, not 2 (FM), 4 (LAPC) or 8 (SCC)"
                ))
            })?;
        let song_count = file.word(header::SONG_COUNT, "header")?;
        let songs = file.offsets(header::SONGS, song_count, "song table")?;

        let count_at = header::SONGS + 4 * song_count;
        let slot_count = file.word(count_at, "instrument count")?;
        if slot_count > MAX_INSTRUMENTS {
            let cause = format!("{slot_count} instruments are over the limit of {MAX_INSTRUMENTS}");
            return Err(FormatError::limit(cause));
        }
        let slots = file.offsets(count_at + 2, slot_count, "instrument table")?;
        let mut tunings = file.aliased_tunings(&songs, count_at + 2, slot_count);
        let instruments: Vec<_> =
            slots.into_iter().enumerate().filter(|slot| slot.1 != 0).collect();
        for &(number, offset) in &instruments {
            file.byte(offset.saturating_add(instrument::DEVICE), "instrument")?;
            if let Some(tuning) = tunings.get_mut(number) {
                *tuning = file.tuning(offset)?;
            }
        }

        let tune = Self { bytes: bytes.to_vec(), device, songs, instruments, tunings };
        tune.song(0)?;
        Ok(tune)
    }

    /// The device that the tune is for, whatever its file's extension says.
    pub fn device(&self) -> Device {
        self.device
    }

    /// The title in the header, which may be empty.
    pub fn title(&self) -> String {
        let field = &self.bytes[header::TITLE..][..header::TITLE_LEN];
        cp437::decode(cp437::until_nul(field)).trim().to_owned()
    }

    /// The channel count of the first song.
    pub fn channels(&self) -> usize {
        self.song(0).map_or(0, |song| song.channels)
    }

    pub(crate) fn tuning(&self, instrument: u8) -> Tuning {
        self.tunings[usize::from(instrument)]
    }

    /// The number and payload of each instrument that is meant for `device`.
    pub(crate) fn payloads(&self, device: Device) -> Result<Vec<(usize, &[u8])>, FormatError> {
        let payload = |&(number, offset): &(usize, usize)| {
            let start = offset + instrument::PAYLOAD;
            Ok((number, Fields(&self.bytes).slice(start, device.payload_len(), "instrument")?))
        };
        let is_for_device =
            |slot: &&(usize, usize)| self.bytes[slot.1 + instrument::DEVICE] == device as u8;
        self.instruments.iter().filter(is_for_device).map(payload).collect()
    }

    pub(crate) fn song(&self, number: usize) -> Result<Song, FormatError> {
        let &offset = self.songs.get(number).ok_or_else(|| {
            FormatError::invalid(format!("there is no song {number}: it has {}", self.songs.len()))
        })?;
        let head = Fields(Fields(&self.bytes).slice(offset, song::ORDERS, "song")?);
        let channels = head.word(song::CHANNEL_COUNT, "song")?;
        if channels > CHANNELS {
            let cause = format!("song {number} has {channels} channels; the most is {CHANNELS}");
            return Err(FormatError::invalid(cause));
        }
        Ok(Song {
            offset,
            pattern_count: head.word(song::PATTERN_COUNT, "song")?,
            channels,
            loop_position: head.0[song::LOOP_POSITION],
            order_count: head.0[song::ORDER_COUNT],
            levels: head.array(song::LEVELS, "song")?,
            speed: head.0[song::SPEED],
            transposition: head.0[song::TRANSPOSITION],
        })
    }

    /// The start of the pattern at a position of the song's order list.
    pub(crate) fn pattern_at(&self, song: &Song, position: u8) -> Result<RowCursor, FormatError> {
        let file = Fields(&self.bytes);
        let order_at = song.offset + song::ORDERS + usize::from(position);
        let number = usize::from(file.byte(order_at, "order list")?);
        let offset = if number < song.pattern_count {
            file.offset(song.offset + song::PATTERNS + 4 * number, "pattern table")?
        } else {
            0
        };
        if offset == 0 {
            let cause = format!("position {position} plays pattern {number}, which is not there");
            return Err(FormatError::invalid(cause));
        }
        RowCursor::new(file, offset)
    }

    /// Decodes the row at the cursor and moves past it.
    pub(crate) fn next_row(&self, cursor: &mut RowCursor) -> Result<Row, FormatError> {
        cursor.read(Fields(&self.bytes))
    }
}

/// Checked access by file offset, since a tune's parts lie in any order.
#[derive(Clone, Copy)]
struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    fn slice(self, at: usize, len: usize, part: &str) -> Result<&'a [u8], FormatError> {
        self.0.get(at..).and_then(|rest| rest.get(..len)).ok_or_else(|| {
            let size = self.0.len();
            FormatError::invalid(format!(
                "the {part} at offset {at} runs past the end ({size} bytes)"
            ))
        })
    }

    fn array<const N: usize>(self, at: usize, part: &str) -> Result<[u8; N], FormatError> {
        let bytes = self.slice(at, N, part)?;
        Ok(std::array::from_fn(|index| bytes[index]))
    }

    fn byte(self, at: usize, part: &str) -> Result<u8, FormatError> {
        self.array(at, part).map(u8::from_le_bytes)
    }

    fn word(self, at: usize, part: &str) -> Result<usize, FormatError> {
        self.array(at, part).map(|bytes| u16::from_le_bytes(bytes).into())
    }

    fn offset(self, at: usize, part: &str) -> Result<usize, FormatError> {
        self.array(at, part).map(|bytes| u32::from_le_bytes(bytes) as usize)
    }

    fn offsets(self, at: usize, count: usize, part: &str) -> Result<Vec<usize>, FormatError> {
        (0..count).map(|index| self.offset(at + 4 * index, part)).collect()
    }

    fn tuning(self, record: usize) -> Result<Tuning, FormatError> {
        let field = match self.word(record.saturating_add(instrument::VARIANTS), "instrument")? {
            0 => instrument::TUNING_WITHOUT_VARIANTS,
            _ => instrument::TUNING,
        };
        let [transposition, ceiling] = self.array(record + field, "instrument")?;
        Ok(Tuning { transposition, ceiling })
    }

    /// The tunings of instrument numbers past the table's end.
    ///
    /// The original makes no range check. Where such a slot would coincide with an entry of a
    /// pattern table, it reads that pattern as an instrument, and a shipped tune relies on it.
    fn aliased_tunings(self, songs: &[usize], table: usize, slot_count: usize) -> [Tuning; 256] {
        let pattern_tables: Vec<_> = songs
            .iter()
            .filter_map(|&song| {
                let count = self.word(song.checked_add(song::PATTERN_COUNT)?, "song").ok()?;
                Some(song + song::PATTERNS..song + song::PATTERNS + 4 * count)
            })
            .collect();
        std::array::from_fn(|number| {
            let slot = table + 4 * number;
            let is_entry = number >= slot_count
                && pattern_tables.iter().any(|entries| {
                    entries.contains(&slot) && (slot - entries.start).is_multiple_of(4)
                });
            // A pattern's size word is two bytes shorter than the head of an instrument.
            let record = self.offset(slot, "pattern table").ok().and_then(|at| at.checked_sub(2));
            record.filter(|_| is_entry).and_then(|at| self.tuning(at).ok()).unwrap_or_default()
        })
    }
}
