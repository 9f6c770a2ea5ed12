//! The compression of an animation's blocks, which has the codes of ProPack's method 2.

use super::bits::{BitReader, BitWriter};
use super::matches::{Repeat, phrases};
use super::{FormatError, Reader};

const LARGEST_BLOCK: usize = 262_144;
const WINDOW: usize = 4096;
const LONGEST_COPY: usize = 263;

/// The code of each 256-byte page of distances.
const PAGE_CODES: [&str; 16] = [
    "0", "110", "1000", "1001", "10101", "10111", "11101", "11111", "101000", "101001", "101100",
    "101101", "111000", "111001", "111100", "111101",
];

type Bits<'a> = BitReader<'a, 2>;

/// Unpacks one block. Bytes after its end token are ignored.
pub fn unpack(block: &[u8]) -> Result<Vec<u8>, FormatError> {
    let mut bits = Bits::new(Reader::new(block));
    let mut output = Vec::new();
    loop {
        if output.len() > LARGEST_BLOCK {
            return Err(FormatError::limit("it unpacks past the limit of 262,144 bytes a block"));
        }
        if !bits.bit()? {
            output.push(bits.bytes.u8()?);
            continue;
        }
        let (length, distance) = match bits.number(2)? {
            0b00 if !bits.bit()? => (4, distance(&mut bits)?),
            0b00 => (6 + bits.number(1)?, distance(&mut bits)?),
            0b01 if !bits.bit()? => (5, distance(&mut bits)?),
            0b01 if !bits.bit()? => (8, distance(&mut bits)?),
            0b01 => {
                let count = 12 + 4 * bits.number(4)?;
                output.extend_from_slice(bits.bytes.take(count)?);
                continue;
            }
            0b10 => (2, usize::from(bits.bytes.u8()?) + 1),
            _ if !bits.bit()? => (3, distance(&mut bits)?),
            _ => match bits.bytes.u8()? {
                0 if bits.bit()? => continue,
                0 => return Ok(output),
                extra => (usize::from(extra) + 8, distance(&mut bits)?),
            },
        };
        bits.copy(&mut output, distance, length)?;
    }
}

/// Reads one of [`PAGE_CODES`] and the byte that follows it.
#[inline(always)]
fn distance(bits: &mut Bits) -> Result<usize, FormatError> {
    let mut page = 0;
    if bits.bit()? {
        page = bits.number(1)?;
        if bits.bit()? {
            page = 4 | page << 1 | bits.number(1)?;
            if !bits.bit()? {
                page = page << 1 | bits.number(1)?;
            }
        } else if page == 0 {
            page = 2 | bits.number(1)?;
        }
    }
    Ok(256 * page + usize::from(bits.bytes.u8()?) + 1)
}

/// Packs one block.
pub fn pack(data: &[u8]) -> Vec<u8> {
    let mut bits = BitWriter::<2>::default();
    for phrase in phrases(data, WINDOW, LONGEST_COPY) {
        write_literals(&mut bits, phrase.literals);
        if let Some(repeat) = phrase.repeat {
            write_copy(&mut bits, repeat);
        }
    }
    bits.code("1111");
    bits.bytes.push(0);
    bits.code("0");
    bits.bytes
}

fn write_literals(bits: &mut BitWriter<2>, mut literals: &[u8]) {
    while literals.len() >= 12 {
        let fours = ((literals.len() - 12) / 4).min(15);
        let (run, rest) = literals.split_at(12 + 4 * fours);
        bits.code("10111");
        bits.number(fours, 4);
        bits.bytes.extend(run);
        literals = rest;
    }
    for &byte in literals {
        bits.code("0");
        bits.bytes.push(byte);
    }
}

fn write_copy(bits: &mut BitWriter<2>, Repeat { distance, length }: Repeat) {
    match length {
        3..=8 => bits.code(["1110", "1000", "1010", "10010", "10011", "10110"][length - 3]),
        _ => {
            bits.code("1111");
            bits.bytes.push((length - 8) as u8);
        }
    }
    bits.code(PAGE_CODES[(distance - 1) / 256]);
    bits.bytes.push((distance - 1) as u8);
}
