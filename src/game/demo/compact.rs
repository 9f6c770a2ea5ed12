//! The demo's `DID.DAT` as a page carries it, in two fifths of the size. `examples/pack_demo.rs` writes that.
//!
//! The game's own packers leave bytes that nothing can compress further. So each animation is carried as
//! whole frames under LZMA, and is put through those packers again, which gives the very same archive.

use std::io::Read;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use crate::formats::{FormatError, Palette, Reader, animation, ra};

/// The first is the whole archive, with zeros in place of the others.
static PARTS: LazyLock<Vec<DemoPart>> = LazyLock::new(|| {
    let mut reader = Reader::new(include_bytes!("../../../assets/demo-page.bin"));
    std::iter::from_fn(|| DemoPart::read(&mut reader).ok()).collect()
});

struct DemoPart {
    place: Range<usize>,
    lzma: &'static [u8],
    stored: OnceLock<Vec<u8>>,
}

impl DemoPart {
    fn read(reader: &mut Reader<'static>) -> Result<Self, FormatError> {
        let [start, end, size] =
            [reader.u32()?, reader.u32()?, reader.u32()?].map(|it| it as usize);
        Ok(Self { place: start..end, lzma: reader.take(size)?, stored: OnceLock::new() })
    }

    fn stored(&self) -> &[u8] {
        self.stored.get_or_init(|| self.restore().expect("a test holds this to the demo"))
    }

    fn restore(&self) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut stream = lzma_rust2::LzmaReader::new_mem_limit(self.lzma, u32::MAX, None).ok()?;
        stream.read_to_end(&mut bytes).ok()?;
        if self.place.start == 0 {
            return Some(bytes);
        }
        let (levels, frames) = bytes.split_first_chunk()?;
        let frames = Vec::from_iter(frames.as_chunks().0);
        Some(ra::pack(&animation::write(&Palette::new(*levels), &frames).ok()?))
    }
}

/// An animation as the archive stores it, counted in the film's order. A worker does this beside the page.
pub(crate) fn animation(number: usize) -> Option<&'static [u8]> {
    PARTS.get(number + 1).map(DemoPart::stored)
}

/// Takes what [`animation`] gave elsewhere, unless it was needed sooner.
pub(crate) fn supply(number: usize, stored: Vec<u8>) {
    PARTS[number + 1].stored.get_or_init(|| stored);
}

/// Whether no read has work to do.
pub(crate) fn is_restored() -> bool {
    PARTS.iter().all(|part| part.stored.get().is_some())
}

fn copy_out(offset: usize, buffer: &mut [u8]) {
    for part in PARTS.iter() {
        let shared = part.place.start.max(offset)..part.place.end.min(offset + buffer.len());
        if !shared.is_empty() {
            let bytes = &part.stored()[shared.start - part.place.start..][..shared.len()];
            buffer[shared.start - offset..][..shared.len()].copy_from_slice(bytes);
        }
    }
}

#[cfg(target_family = "wasm")]
pub(super) fn archive(name: &str) -> super::Blob {
    struct CompactArchive;
    impl crate::game::source::Store for CompactArchive {
        fn fill(&self, offset: u64, buffer: &mut [u8]) -> std::io::Result<()> {
            copy_out(offset as usize, buffer);
            Ok(())
        }
    }
    super::Blob::new(name, PARTS[0].place.end as u64, CompactArchive)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_the_desktops_archive_whoever_restores_it_and_however_it_is_read() {
        supply(1, PARTS[2].restore().unwrap());
        copy_out(0, &mut [0; 4]);
        assert!(!is_restored());
        let mut archive = vec![0; PARTS[0].place.end];
        for (number, piece) in archive.chunks_mut(99_999).enumerate() {
            copy_out(number * 99_999, piece);
        }
        assert!(
            archive == include_bytes!("../../../assets/demo-game/DID.DAT"),
            "demo-page.bin is out of date: run `cargo run --example pack_demo`"
        );
        assert!(is_restored() && animation(8).is_some() && animation(9).is_none());
    }
}
