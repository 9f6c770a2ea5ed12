//! Their side of a comparison: a signature for each picture of the capture, on a scale of retraces.

use std::collections::HashMap;

use super::align::Column;
use super::capture::{Capture, Fetched};
use super::signature::Signature;
use crate::tools::progress::ProgressMeter;
use crate::{ErrorKind, Result};

/// Four hours, as the limit on the memory that a capture can ask for.
pub(super) const MOST_RETRACES: usize = 1_000_000;

#[derive(Default)]
pub(super) struct Observed {
    pub(super) pictures: Vec<Signature>,
    pub(super) columns: Vec<Column>,
    /// The capture's frame number in each column.
    pub(super) frames: Vec<u32>,
    /// Frames that could not be decoded.
    pub(super) damaged: usize,
    by_checksum: HashMap<u64, u32>,
}

impl Observed {
    /// Reads the whole capture once.
    pub(super) fn read(
        capture: &mut dyn Capture,
        hertz: f64,
        progress: &ProgressMeter,
    ) -> Result<Self> {
        let mut observed = Self::default();
        let (mut picture, mut time) = (None, 0.0);
        for frame in 0.. {
            picture = match capture.fetch(frame)? {
                Fetched::Same if picture.is_some() => picture,
                Fetched::New | Fetched::Same => {
                    Some(observed.number(Signature::of(capture.image())))
                }
                Fetched::Damaged => None,
                Fetched::PastEnd => break,
            };
            time += capture.retraces_per_frame(frame, hertz);
            observed.push(frame, picture, time.round() as usize)?;
            progress.advance(1);
        }
        Ok(observed)
    }

    /// The number of a picture, which is the same whenever it comes again.
    pub(super) fn number(&mut self, signature: Signature) -> u32 {
        *self.by_checksum.entry(signature.identity()).or_insert_with(|| {
            self.pictures.push(signature);
            self.pictures.len() as u32 - 1
        })
    }

    /// Adds a frame that lasts until the column `end`.
    pub(super) fn push(&mut self, frame: usize, picture: Option<u32>, end: usize) -> Result<()> {
        if end > MOST_RETRACES {
            return Err(ErrorKind::Limit
                .error(format!("the capture is longer than the limit of {MOST_RETRACES} retraces"))
                .with_hint("cut out the part that shows the presentation"));
        }
        self.damaged += usize::from(picture.is_none());
        let start = self.columns.len();
        self.columns.extend(
            (start..end)
                .map(|column| Column { picture, seen: column == start && picture.is_some() }),
        );
        self.frames.resize(self.columns.len(), frame as u32);
        Ok(())
    }

    /// What a column shows, or last showed.
    pub(super) fn signature(&self, column: usize) -> Option<&Signature> {
        self.columns[column].picture.map(|picture| &self.pictures[picture as usize])
    }

    /// The first column after `column` with another picture.
    pub(super) fn next_change(&self, column: usize) -> usize {
        let same = self.columns[column..]
            .iter()
            .take_while(|it| it.picture == self.columns[column].picture);
        column + same.count()
    }
}
