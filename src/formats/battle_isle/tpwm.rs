//! Turbo Packer, which wraps whole files and single entries of libraries.

use super::BattleIsleFault;
use crate::formats::ra::LARGEST_RESOURCE;

const HEADER: usize = 8;
/// Two bytes copy at most 18, so no stream grows by more than this factor.
const MAX_EXPANSION: usize = 9;

pub(crate) fn is_packed(bytes: &[u8]) -> bool {
    bytes.starts_with(b"TPWM")
}

/// Unpacks a stream whose size field may be in either byte order.
pub(crate) fn unpack(bytes: &[u8]) -> Result<Vec<u8>, BattleIsleFault> {
    let Some(&[_, _, _, _, size @ ..]) = bytes.first_chunk::<HEADER>() else {
        return Err(BattleIsleFault::PackedHeaderCut);
    };
    // `00 01 00 00` is plausible both ways, so the order that uses up the input wins.
    let little = attempt(bytes, u32::from_le_bytes(size) as usize);
    if !little.as_ref().is_ok_and(Attempt::used_all_input)
        && let Ok(big) = attempt(bytes, u32::from_be_bytes(size) as usize)
        && big.used_all_input()
    {
        return Ok(big.output);
    }
    little.map(|attempt| attempt.output)
}

struct Attempt {
    output: Vec<u8>,
    unread: usize,
}

impl Attempt {
    fn used_all_input(&self) -> bool {
        // A packed entry of a library may be followed by a pad byte.
        self.unread <= 1
    }
}

fn attempt(bytes: &[u8], size: usize) -> Result<Attempt, BattleIsleFault> {
    let stream = bytes.len() - HEADER;
    if !(1..=stream.saturating_mul(MAX_EXPANSION)).contains(&size) {
        return Err(BattleIsleFault::ImplausibleSize { claimed: size, stream });
    }
    if size > LARGEST_RESOURCE {
        return Err(BattleIsleFault::TooLarge);
    }
    let mut input = bytes[HEADER..].iter();
    let mut output = Vec::new();
    let (mut flags, mut flag) = (0, 0_u8);
    while output.len() < size {
        let offset = bytes.len() - input.len();
        let unpacked = output.len();
        let mut next =
            || input.next().copied().ok_or(BattleIsleFault::PackedDataCut { unpacked, size });
        if flag == 0 {
            (flags, flag) = (next()?, 0x80);
            continue;
        }
        if flags & flag == 0 {
            output.push(next()?);
        } else {
            let (first, second) = (usize::from(next()?), usize::from(next()?));
            let (distance, length) = (first / 16 * 256 + second, first % 16 + 3);
            if !(1..=unpacked).contains(&distance) {
                return Err(BattleIsleFault::BadDistance { offset, distance });
            }
            // Retail files do end with a copy that is too long.
            for position in unpacked..size.min(unpacked + length) {
                output.push(output[position - distance]);
            }
        }
        flag >>= 1;
    }
    Ok(Attempt { output, unread: input.len() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_worked_example_unpacks_in_both_byte_orders() {
        for header in [b"TPWM\x0d\0\0\0", b"TPWM\0\0\0\x0d"] {
            let packed = [&header[..], b"\x28AB\x03\x02C\x02\x09"].concat();
            assert_eq!(unpack(&packed).unwrap(), b"ABABABABCABAB");
        }
    }

    #[test]
    fn a_bad_copy_is_located() {
        assert_eq!(
            unpack(b"TPWM\x05\0\0\0\x40A\x00\x02"),
            Err(BattleIsleFault::BadDistance { offset: 10, distance: 2 })
        );
    }
}
