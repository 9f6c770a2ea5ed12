//! The compression of an animation's blocks, which has the codes of ProPack's method 2.

use std::sync::LazyLock;

use super::bits::{BitReader, BitWriter, CodeTable};
use super::matches::{Repeat, phrases};
use super::unpacked::Unpacked;
use super::{FormatError, Reader};

const LARGEST_BLOCK: usize = 262_144;
const WINDOW: usize = 4096;
const LONGEST_COPY: usize = 263;

/// The codes of copies of 2 to 8 bytes, and then of the three other tokens.
const TOKEN_CODES: [&str; 10] =
    ["110", "1110", "1000", "1010", "10010", "10011", "10110", "0", "10111", "1111"];
const PAIR: usize = 0;
const LITERAL: usize = 7;
const LITERAL_RUN: usize = 8;
const LONG_COPY: usize = 9;

/// The code of each 256-byte page of distances.
const PAGE_CODES: [&str; 16] = [
    "0", "110", "1000", "1001", "10101", "10111", "11101", "11111", "101000", "101001", "101100",
    "101101", "111000", "111001", "111100", "111101",
];

/// A token's number and its page. A short copy's two codes are adjacent, and so are read as one.
static TOKENS: LazyLock<CodeTable<(u8, u8), 2048>> = LazyLock::new(|| {
    CodeTable::new((0..).zip(TOKEN_CODES).flat_map(|(token, code)| {
        let pages =
            if (PAIR + 1..LITERAL).contains(&token.into()) { &PAGE_CODES[..] } else { &[""] };
        (0..).zip(pages).map(move |(page, then)| ([code, then].concat(), (token, page)))
    }))
});
static PAGES: LazyLock<CodeTable<u8, 64>> =
    LazyLock::new(|| CodeTable::new(PAGE_CODES.map(String::from).into_iter().zip(0..)));

/// Unpacks one block. Bytes after its end token are ignored.
pub fn unpack(block: &[u8]) -> Result<Vec<u8>, FormatError> {
    let (tokens, pages) = (&*TOKENS, &*PAGES);
    let mut bits = BitReader::<2>::new(Reader::new(block));
    let mut output = Unpacked::with_capacity((5 * block.len()).min(LARGEST_BLOCK));
    while output.len() <= LARGEST_BLOCK {
        let (token, page) = bits.code(tokens);
        let distance = |page: u8, low: u8| usize::from(u16::from_le_bytes([low, page])) + 1;
        match token.into() {
            token @ ..=LITERAL => {
                let byte = bits.bytes.u8()?;
                let copy = (distance(page, byte), token + 2);
                output.literal_or_copy(token == LITERAL, byte, copy, &bits.bytes)?;
            }
            LITERAL_RUN => {
                let count = 12 + 4 * bits.number(4)?;
                output.extend(bits.bytes.take(count)?);
            }
            _ => match bits.bytes.u8()? {
                0 if bits.bit()? => {}
                0 => return Ok(output.finish()),
                extra => {
                    let distance = distance(bits.code(pages), bits.bytes.u8()?);
                    output.copy::<64>((distance, usize::from(extra) + 8), &bits.bytes)?;
                }
            },
        }
    }
    Err(FormatError::limit("it unpacks past the limit of 262,144 bytes a block"))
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
    bits.code(TOKEN_CODES[LONG_COPY]);
    bits.bytes.push(0);
    bits.code("0");
    bits.bytes
}

fn write_literals(bits: &mut BitWriter<2>, mut literals: &[u8]) {
    while literals.len() >= 12 {
        let fours = ((literals.len() - 12) / 4).min(15);
        let (run, rest) = literals.split_at(12 + 4 * fours);
        bits.code(TOKEN_CODES[LITERAL_RUN]);
        bits.number(fours, 4);
        bits.bytes.extend(run);
        literals = rest;
    }
    for &byte in literals {
        bits.code(TOKEN_CODES[LITERAL]);
        bits.bytes.push(byte);
    }
}

fn write_copy(bits: &mut BitWriter<2>, Repeat { distance, length }: Repeat) {
    match length {
        3..=8 => bits.code(TOKEN_CODES[length - 2]),
        _ => {
            bits.code(TOKEN_CODES[LONG_COPY]);
            bits.bytes.push((length - 8) as u8);
        }
    }
    bits.code(PAGE_CODES[(distance - 1) / 256]);
    bits.bytes.push((distance - 1) as u8);
}
