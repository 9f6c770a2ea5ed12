//! Their side of a comparison: a signature for each picture of the capture, on a scale of retraces.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::align::Column;
use super::image::Fidelity;
use super::signature::Signature;
use crate::{ErrorKind, Result};

/// Four hours, as the limit on the memory that a capture can ask for.
pub(super) const MOST_RETRACES: usize = 1_000_000;

#[derive(Default)]
pub(super) struct Observed {
    pub(super) pictures: Arc<Vec<Signature>>,
    /// The retrace of the capture that the first column is.
    pub(super) first: usize,
    pub(super) columns: Vec<Column>,
    /// The capture's frame number in each column.
    pub(super) frames: Vec<u32>,
    /// Frames that could not be decoded.
    pub(super) damaged: usize,
    /// Whether a picture that holds still differs a little from frame to frame.
    is_noisy: bool,
    by_checksum: HashMap<u64, u32>,
}

impl Observed {
    pub(super) fn new(fidelity: Fidelity) -> Self {
        Self { is_noisy: fidelity == Fidelity::Lossy, ..Self::default() }
    }

    /// The number of a picture, which is the same whenever it comes again.
    pub(super) fn number(&mut self, signature: Signature) -> u32 {
        *self.by_checksum.entry(signature.identity()).or_insert_with(|| {
            Arc::make_mut(&mut self.pictures).push(signature);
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
        let held_since = self.columns.last().map(|last| last.held_since).filter(|&since| {
            let pair =
                self.signature(since as usize).zip(picture.map(|it| &self.pictures[it as usize]));
            pair.is_some_and(|(a, b)| {
                a.identity() == b.identity() || self.is_noisy && a.is_steady(b)
            })
        });
        let held_since = held_since.unwrap_or(start as u32);
        let column =
            |column| Column { picture, seen: column == start && picture.is_some(), held_since };
        self.columns.extend((start..end).map(column));
        self.frames.resize(self.columns.len(), frame as u32);
        Ok(())
    }

    pub(super) fn part(&self, columns: Range<usize>) -> Self {
        let moved = |it: &Column| Column {
            held_since: it.held_since.saturating_sub(columns.start as u32),
            ..*it
        };
        Self {
            pictures: self.pictures.clone(),
            first: self.first + columns.start,
            columns: self.columns[columns.clone()].iter().map(moved).collect(),
            frames: self.frames[columns].into(),
            damaged: self.damaged,
            is_noisy: self.is_noisy,
            by_checksum: HashMap::new(),
        }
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
