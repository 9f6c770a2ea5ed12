//! The pilots that a copy of the game has saved.

use super::Game;
use super::source::Blob;
use crate::formats::pilot::SavedPilot;
use crate::{Error, Result};

/// The real game's are under 600 bytes.
const LARGEST_SAVE: u64 = 1 << 20;

impl Game {
    /// Each slot that is in use, by the name of its file.
    pub(crate) fn saved_pilots(&self) -> Vec<(String, Result<SavedPilot>)> {
        let slots = (0..10).map(|slot| format!("TFXSAV.{slot}")).filter_map(|name| {
            let file = self.source().file(&name).transpose()?;
            Some((name, file.and_then(|file| self.read_pilot(&file))))
        });
        slots.collect()
    }

    /// Reads a file that this game saved.
    pub(crate) fn read_pilot(&self, file: &Blob) -> Result<SavedPilot> {
        let refuse = |cause: &dyn std::fmt::Display| {
            Error::damaged(file.name(), format_args!("not a pilot of this game: {cause}"))
        };
        if file.len() > LARGEST_SAVE {
            return Err(Error::limit(
                file.name(),
                "not a pilot of this game: it is past the limit of 1 MiB",
            ));
        }
        let main = self.main_program().ok_or_else(|| refuse(&"the game has no campaign"))?;
        SavedPilot::parse(&file.read_all()?, &*self.graph(&main)?).map_err(|cause| refuse(&cause))
    }
}
