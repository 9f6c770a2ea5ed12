//! ECM: a disc image without the error codes that can be worked out from its sectors.
//!
//! Nothing here reads those codes, so they come back as zeros.

use std::io::{self, BufReader, Read, Seek, SeekFrom};

/// How a file begins.
pub const SIGNATURE: &[u8] = b"ECM\0";
/// A CD has 360,000 sectors, and each takes two runs at worst.
const MAX_RUNS: usize = 1_000_000;
const SYNC: [u8; 12] = [0, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 0];
const END: u64 = 0xffff_ffff;

/// What each unit of a run is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunKind {
    /// One byte, as it is.
    Literal,
    /// A raw Mode 1 sector.
    Mode1,
    /// A Mode 2 sector of form 1, without its first 16 bytes.
    Form1,
    /// The same of form 2.
    Form2,
}

impl RunKind {
    /// A unit's size as stored, and in the image.
    pub fn sizes(self) -> (u64, u64) {
        match self {
            Self::Literal => (1, 1),
            Self::Mode1 => (2051, 2352),
            Self::Form1 => (2052, 2336),
            Self::Form2 => (2328, 2336),
        }
    }

    /// Appends whole stored units as the image has them.
    pub fn restore(self, stored: &[u8], image: &mut Vec<u8>) {
        let (stored_size, size) = self.sizes();
        if self == Self::Literal {
            return image.extend(stored);
        }
        for unit in stored.chunks_exact(stored_size as usize) {
            let end = image.len() + size as usize;
            let parts: &[&[u8]] = match self {
                Self::Mode1 => &[&SYNC, &unit[..3], &[1], &unit[3..]],
                _ => &[&unit[..4], unit],
            };
            parts.iter().for_each(|part| image.extend(*part));
            image.resize(end, 0);
        }
    }
}

/// Units of one kind in a row.
#[derive(Clone, Copy, Debug)]
pub struct EcmRun {
    /// What they are.
    pub kind: RunKind,
    /// The offset of the first in the file.
    pub stored_at: u64,
    /// Its offset in the image.
    pub start: u64,
    /// Where the last ends in the image.
    pub end: u64,
}

/// Lists the runs, reading only their headers.
pub fn runs(file: impl Read + Seek) -> io::Result<Vec<EcmRun>> {
    let invalid = |cause: &str| io::Error::new(io::ErrorKind::InvalidData, cause);
    let mut file = BufReader::new(file);
    let len = file.seek(SeekFrom::End(0))?;
    let mut position = file.seek(SeekFrom::Start(SIGNATURE.len() as u64))?;
    let mut runs = Vec::<EcmRun>::new();
    while runs.len() < MAX_RUNS {
        let mut next_byte = || {
            let mut byte = [0];
            position += 1;
            if position > len {
                return Err(invalid("the ECM file is cut short"));
            }
            file.read_exact(&mut byte).map(|()| u64::from(byte[0]))
        };
        let mut byte = next_byte()?;
        let kind = [RunKind::Literal, RunKind::Mode1, RunKind::Form1, RunKind::Form2];
        let (kind, mut count, mut shift) = (kind[byte as usize & 3], byte >> 2 & 31, 5);
        while byte & 128 != 0 {
            if shift > 26 {
                return Err(invalid("the ECM file has a damaged count"));
            }
            byte = next_byte()?;
            count |= (byte & 127) << shift;
            shift += 7;
        }
        if count == END {
            return Ok(runs);
        }
        let ((stored_size, size), start) = (kind.sizes(), runs.last().map_or(0, |run| run.end));
        runs.push(EcmRun { kind, stored_at: position, start, end: start + (count + 1) * size });
        position += (count + 1) * stored_size;
        file.seek_relative(((count + 1) * stored_size) as i64)?;
    }
    Err(invalid("the ECM file is past the limit of 1,000,000 runs"))
}
