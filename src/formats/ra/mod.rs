//! RA version 2, the compression of the archive's entries and of some loose files.

mod pack;

pub use pack::pack;

use super::bits::BitReader;
use super::unpacked::Unpacked;
use super::{FormatError, Reader};

/// The limit on the size of any resource, packed or unpacked.
pub(crate) const LARGEST_RESOURCE: usize = 64 << 20;

const SIGNATURE: &[u8; 3] = b"RA\0";
const VERSION: u8 = 2;
/// A copy-length symbol that is followed by ten more bits of length.
const LONG_COPY: usize = 255;
const USUAL_COPY: usize = 32;

type Bits<'a> = BitReader<'a, 1>;

/// Whether stored bytes are an RA stream.
pub fn is_packed(stored: &[u8]) -> bool {
    stored.starts_with(SIGNATURE)
}

/// A resource from its stored bytes: unpacked once if they are an RA stream, else as they are.
pub fn unpack_if_packed(stored: Vec<u8>) -> Result<Vec<u8>, FormatError> {
    if is_packed(&stored) { unpack(&stored) } else { Ok(stored) }
}

/// Unpacks an RA stream.
pub fn unpack(stream: &[u8]) -> Result<Vec<u8>, FormatError> {
    unpack_stream(stream).map_err(|error| error.within("RA stream"))
}

fn unpack_stream(stream: &[u8]) -> Result<Vec<u8>, FormatError> {
    let mut header = Reader::new(stream);
    if header.take(3)? != SIGNATURE {
        return Err(FormatError::at(0, "no signature"));
    }
    let version = header.u8()?;
    if version != VERSION {
        return Err(FormatError::unsupported(format!("version {version}; only 2 is known")));
    }
    let size = header.u32()? as usize;
    if size > LARGEST_RESOURCE {
        return Err(FormatError::limit(format!("{size} bytes is past the limit of 64 MiB")));
    }
    // The packer's window and a check word, neither of which is known to be reliable.
    header.take(4)?;

    let mut decoder = RaDecoder {
        bits: Bits::new(header),
        lengths: Tree::new(),
        runs: Tree::new(),
        classes: Tree::new(),
        output: Unpacked::with_capacity(size.min(stream.len().saturating_mul(16)) + USUAL_COPY),
        size,
    };
    decoder.bits.bit()?;
    decoder.block()?;
    while decoder.bits.bit()? {
        decoder.block()?;
    }
    match decoder.output.len() {
        length if length == size => Ok(decoder.output.finish()),
        length => Err(FormatError::invalid(format!("it gives {length} of its {size} bytes"))),
    }
}

struct RaDecoder<'a> {
    bits: Bits<'a>,
    lengths: Tree<256>,
    runs: Tree<256>,
    classes: Tree<16>,
    output: Unpacked,
    size: usize,
}

impl RaDecoder<'_> {
    fn block(&mut self) -> Result<(), FormatError> {
        let commands = self.bits.bytes.u16()?;
        self.lengths.load(&mut self.bits)?;
        self.runs.load(&mut self.bits)?;
        self.classes.load(&mut self.bits)?;
        for _ in 0..commands {
            self.command()?;
            if self.output.len() > self.size {
                let message = format!("the output passes its declared {} bytes", self.size);
                return Err(FormatError::at(self.bits.bytes.position(), message));
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn command(&mut self) -> Result<(), FormatError> {
        let bits = &mut self.bits;
        if let run @ 1.. = self.runs.symbol(bits)? {
            self.output.extend(bits.bytes.take(run)?);
        }
        let length = match self.lengths.symbol(bits)? {
            0 => return Ok(()),
            LONG_COPY => LONG_COPY + 256 * bits.number(2)? + usize::from(bits.bytes.u8()?),
            length => length,
        };
        let distance = match self.classes.symbol(bits)? as u32 {
            0 => 1,
            class @ 1..=31 => (1 << (class - 1)) + 1 + bits.number(class - 1)?,
            class => {
                let message = format!("a distance class of {class}");
                return Err(FormatError::at(bits.bytes.position(), message));
            }
        };
        self.output.copy::<USUAL_COPY>((distance, length), &bits.bytes)
    }
}

/// A link to another node, or with a link of 0 a symbol.
#[derive(Clone, Copy, Default)]
struct Slot {
    link: u8,
    symbol: u8,
}

/// A prefix code. Slots that a block does not load keep what an earlier block put there.
struct Tree<const NODES: usize>([[Slot; 2]; NODES]);

impl<const NODES: usize> Tree<NODES> {
    fn new() -> Self {
        Self([[Slot::default(); 2]; NODES])
    }

    fn load(&mut self, bits: &mut Bits) -> Result<(), FormatError> {
        let count = usize::from(bits.bytes.u8()?);
        let nodes = self.0.get_mut(..count).ok_or_else(|| Self::too_large(bits))?;
        let link_width = bits.number(3)? as u32 + 1;
        let symbol_width = bits.number(3)? as u32 + 1;
        for slot in nodes.as_flattened_mut() {
            if bits.bit()? {
                *slot = Slot { link: 0, symbol: bits.number(symbol_width)? as u8 };
            } else {
                slot.link = bits.number(link_width)? as u8;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn symbol(&self, bits: &mut Bits) -> Result<usize, FormatError> {
        let mut node = 0;
        loop {
            let slots = self.0.get(node).ok_or_else(|| Self::too_large(bits))?;
            let slot = slots[usize::from(bits.bit()?)];
            if slot.link == 0 {
                return Ok(slot.symbol.into());
            }
            node = slot.link.into();
        }
    }

    #[cold]
    fn too_large(bits: &Bits) -> FormatError {
        FormatError::at(bits.bytes.position(), format!("a tree of more than {NODES} nodes"))
    }
}
