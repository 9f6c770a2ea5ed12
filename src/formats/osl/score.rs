//! Writing a tune.

use super::pattern::{self, Cell, MAX_PACKED_ROWS};
use super::{CHANNELS, Device, FormatError, SIGNATURE, header, instrument, song};

/// An instrument of a [`Score`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instrument {
    /// An ASCII name, cut to 20 bytes.
    pub name: String,
    /// The driver's patch, which is padded with zeros to the length that the driver reads.
    pub payload: Vec<u8>,
}

/// A tune of one song, ready to be written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Score {
    /// An ASCII title, cut to 30 bytes.
    pub title: String,
    /// The device that the tune and all its instruments are for.
    pub device: Device,
    /// Ticks a row.
    pub speed: u8,
    /// Up to 255 instruments.
    pub instruments: Vec<Instrument>,
    /// Up to 255 patterns: rows of up to 16 cells.
    pub patterns: Vec<Vec<Vec<Cell>>>,
    /// The pattern to play at each of up to 255 positions.
    pub order: Vec<u8>,
    /// The position that follows the last.
    pub loop_position: u8,
}

impl Score {
    /// The tune file, or the limit of the format that the score breaks.
    pub fn to_bytes(&self) -> Result<Vec<u8>, FormatError> {
        self.check()?;
        let table = header::SONGS + 6;
        let mut file = vec![0; table + 4 * self.instruments.len()];
        put(&mut file, 0, SIGNATURE);
        put(&mut file, SIGNATURE.len(), &[0, 1, 0, self.device as u8]);
        put_text(&mut file[header::TITLE..][..header::TITLE_LEN], &self.title);
        file[header::SONG_COUNT] = 1;
        file[table - 2] = self.instruments.len() as u8;
        for (number, instrument) in self.instruments.iter().enumerate() {
            point_to_end(&mut file, table + 4 * number);
            file.extend(self.instrument_record(instrument));
        }

        point_to_end(&mut file, header::SONGS);
        let pattern_table = file.len() + song::PATTERNS;
        file.extend(self.song_record());
        for (number, rows) in self.patterns.iter().enumerate() {
            point_to_end(&mut file, pattern_table + 4 * number);
            pattern::write(rows, self.channels(), &mut file);
        }
        Ok(file)
    }

    fn channels(&self) -> usize {
        self.patterns.iter().flatten().map(Vec::len).max().unwrap_or(0)
    }

    fn check(&self) -> Result<(), FormatError> {
        let longest_list = self.instruments.len().max(self.patterns.len()).max(self.order.len());
        let fault = if longest_list > 255 {
            "more than 255 instruments, patterns or positions"
        } else if self.channels() > CHANNELS {
            "more than 16 channels"
        } else if self.patterns.iter().any(|rows| !(1..=MAX_PACKED_ROWS).contains(&rows.len())) {
            "a pattern with no rows, or more than 4,095"
        } else if self.order.iter().any(|&number| usize::from(number) >= self.patterns.len()) {
            "a position whose pattern is not there"
        } else if usize::from(self.loop_position) >= self.order.len() {
            "a loop position past its last position"
        } else {
            return Ok(());
        };
        Err(FormatError::invalid(format!("the score has {fault}")))
    }

    fn instrument_record(&self, source: &Instrument) -> Vec<u8> {
        let payload_len = source.payload.len().max(self.device.payload_len());
        let mut record = vec![0; instrument::PAYLOAD + payload_len];
        let length = (record.len() - 4) as u16;
        put(&mut record, 0, &length.to_le_bytes());
        record[instrument::VARIANTS] = 1;
        put_text(&mut record[instrument::NAME..][..instrument::NAME_LEN], &source.name);
        put(&mut record, instrument::TUNING, &[0, 127, self.device as u8]);
        put(&mut record, instrument::PAYLOAD - 4, &(payload_len as u32).to_le_bytes());
        put(&mut record, instrument::PAYLOAD, &source.payload);
        record
    }

    fn song_record(&self) -> Vec<u8> {
        let mut record = vec![0; song::PATTERNS + 4 * self.patterns.len()];
        put_text(&mut record[..song::LOOP_POSITION], &self.title);
        record[song::LOOP_POSITION] = self.loop_position;
        record[song::CHANNEL_COUNT] = self.channels() as u8;
        record[song::ORDER_COUNT] = self.order.len() as u8;
        put(&mut record, song::LEVELS, &[127; CHANNELS]);
        record[song::TICK_RATE] = 50;
        record[song::SPEED] = self.speed;
        record[song::PATTERN_COUNT] = self.patterns.len() as u8;
        put(&mut record, song::ORDERS, &self.order);
        record
    }
}

fn put(record: &mut [u8], at: usize, bytes: &[u8]) {
    record[at..][..bytes.len()].copy_from_slice(bytes);
}

fn put_text(field: &mut [u8], text: &str) {
    put(field, 0, &text.as_bytes()[..text.len().min(field.len())]);
}

/// Stores at `at` the offset of whatever is appended next.
fn point_to_end(file: &mut [u8], at: usize) {
    let end = file.len() as u32;
    put(file, at, &end.to_le_bytes());
}

#[cfg(test)]
mod tests {
    use super::super::{Tune, Tuning};
    use super::*;

    fn score() -> Score {
        let cell = Cell { notes: [60, 64, 0, 0], instrument: 1, effect: 0, argument: 0 };
        Score {
            title: "Two notes".into(),
            device: Device::Scc,
            speed: 6,
            instruments: vec![Instrument { name: "Strings".into(), payload: vec![0, 0, 48] }],
            patterns: vec![vec![vec![]], vec![vec![Cell::default(), cell]]],
            order: vec![0, 1],
            loop_position: 1,
        }
    }

    #[test]
    fn a_score_reads_back() {
        let score = score();
        let tune = Tune::parse(&score.to_bytes().unwrap()).unwrap();
        assert_eq!((tune.title().as_str(), tune.channels()), ("Two notes", 2));
        assert_eq!(tune.payloads(Device::Scc).unwrap(), [(0, &[0, 0, 48][..])]);
        assert_eq!(tune.tuning(0), Tuning { transposition: 0, ceiling: 127 });
        let song = tune.song(0).unwrap();
        assert_eq!((song.speed, song.order_count, song.loop_position), (6, 2, 1));
        let row = tune.next_row(&mut tune.pattern_at(&song, 1).unwrap()).unwrap();
        assert_eq!(row[..2], score.patterns[1][0]);
    }

    #[test]
    fn a_score_that_cannot_play_is_refused() {
        let error = Score { order: vec![0, 2], ..score() }.to_bytes().unwrap_err();
        assert!(error.to_string().contains("pattern is not there"), "{error}");
    }
}
