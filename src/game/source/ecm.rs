//! An ECM file as the image that it was made from.

use std::io;

use super::blob::{Blob, Store};
use super::sectors::COPY_AGAIN;
use crate::formats::ecm::{self, EcmRun};
use crate::{Error, Result};

/// The image in `file` if that is an ECM file, and otherwise the file itself.
pub(super) fn restored(file: Blob) -> Result<Blob> {
    if file.head(ecm::SIGNATURE.len())? != ecm::SIGNATURE {
        return Ok(file);
    }
    let runs = ecm::runs(file.reader());
    let runs = runs.map_err(|cause| Error::io(file.name(), cause).with_hint(COPY_AGAIN))?;
    let len = runs.last().map_or(0, |run| run.end);
    Ok(Blob::new(file.name(), len, Restored { file: file.clone(), runs }))
}

struct Restored {
    file: Blob,
    runs: Vec<EcmRun>,
}

impl Restored {
    /// The run that holds an offset, the offset in the file of that unit, and the rest in the unit.
    fn locate(&self, offset: u64) -> Option<(&EcmRun, u64, u64)> {
        let run = self.runs.get(self.runs.partition_point(|run| run.end <= offset))?;
        let ((stored_size, size), within) = (run.kind.sizes(), offset - run.start);
        Some((run, run.stored_at + within / size * stored_size, within % size))
    }
}

impl Store for Restored {
    fn fill(&self, mut offset: u64, mut buffer: &mut [u8]) -> io::Result<()> {
        while !buffer.is_empty() {
            let (run, stored_at, skip) = self.locate(offset).ok_or(io::ErrorKind::UnexpectedEof)?;
            let (stored_size, size) = run.kind.sizes();
            let count = (run.end - offset).min(buffer.len() as u64);
            let mut stored = vec![0; ((skip + count).div_ceil(size) * stored_size) as usize];
            self.file.fill(stored_at, &mut stored)?;
            let mut image = Vec::new();
            run.kind.restore(&stored, &mut image);
            let (piece, rest) = buffer.split_at_mut(count as usize);
            piece.copy_from_slice(&image[skip as usize..][..piece.len()]);
            (offset, buffer) = (offset + count, rest);
        }
        Ok(())
    }

    fn prepare(&self, offset: u64) -> bool {
        self.locate(offset).is_some_and(|(_, stored_at, _)| self.file.prepare(stored_at))
    }
}
