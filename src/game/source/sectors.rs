//! The sectors of a data track as a folder.

use std::io;

use super::blob::{Blob, Store};
use super::folder::Folder;
use crate::formats::iso::{BLOCK_SIZE, SectorLayout, Volume};
use crate::{Error, Result};

pub(super) const COPY_AGAIN: &str =
    "the copy is incomplete or damaged; copy the image again, or make a new one from the disc";

/// How the sectors lie, if the file starts with a data track.
pub(super) fn layout_of(blob: &Blob) -> Option<SectorLayout> {
    SectorLayout::detect(blob.reader()).ok().flatten()
}

/// The files of a data track. Only its directories are read.
pub(super) fn mount(track: &Blob) -> Result<Folder> {
    let failed = |cause| Error::damaged(track.name(), cause).with_hint(COPY_AGAIN);
    let layout = SectorLayout::detect(track.reader()).map_err(failed)?.ok_or_else(|| {
        Error::damaged(
            track.name(),
            "not a CD image, or one that is cut short: it has no ISO 9660 volume",
        )
        .with_hint(COPY_AGAIN)
    })?;
    let blocks = payloads(track, layout, BLOCK_SIZE);
    let files = Volume::read(blocks.reader()).map_err(failed)?.files.into_iter().map(|file| {
        let name = format!("{}/{}", track.name(), file.name());
        let parts: Vec<_> = file
            .extents
            .iter()
            .map(|at| blocks.slice(&name, at.start, at.end - at.start))
            .collect();
        (file.name().into(), Blob::new(&name, parts.iter().map(Blob::len).sum(), Joined(parts)))
    });
    Ok(Folder::packed(track.name(), files))
}

/// The `payload` bytes after the header of each sector, end to end.
pub(super) fn payloads(track: &Blob, layout: SectorLayout, payload: u64) -> Blob {
    let last = (track.len() % layout.size).saturating_sub(layout.header).min(payload);
    let len = track.len() / layout.size * payload + last;
    Blob::new(track.name(), len, Sectors { track: track.clone(), layout, payload })
}

struct Sectors {
    track: Blob,
    layout: SectorLayout,
    payload: u64,
}

impl Sectors {
    fn in_track(&self, offset: u64) -> u64 {
        offset / self.payload * self.layout.size + self.layout.header + offset % self.payload
    }
}

impl Store for Sectors {
    fn fill(&self, mut offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        /// The sectors to fetch with one read.
        const BATCH: usize = 32;
        let mut raw = Vec::new();
        for mut batch in buffer.chunks_mut(BATCH * self.payload as usize) {
            let start = self.in_track(offset);
            raw.resize((self.in_track(offset + batch.len() as u64 - 1) + 1 - start) as usize, 0);
            self.track.fill(start, &mut raw)?;
            while !batch.is_empty() {
                let in_sector = (self.payload - offset % self.payload) as usize;
                let (piece, rest) = batch.split_at_mut(batch.len().min(in_sector));
                let at = (self.in_track(offset) - start) as usize;
                piece.copy_from_slice(&raw[at..][..piece.len()]);
                offset += piece.len() as u64;
                batch = rest;
            }
        }
        Ok(())
    }
}

/// The extents of a file, end to end.
struct Joined(Vec<Blob>);

impl Store for Joined {
    fn fill(&self, mut offset: u64, mut buffer: &mut [u8]) -> io::Result<()> {
        for part in &self.0 {
            let count = part.len().saturating_sub(offset).min(buffer.len() as u64) as usize;
            let (piece, rest) = buffer.split_at_mut(count);
            if count > 0 {
                part.fill(offset, piece)?;
            }
            offset = offset.saturating_sub(part.len());
            buffer = rest;
        }
        Ok(())
    }
}
