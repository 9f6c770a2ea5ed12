//! The folders that `extract` and `build` fill, and their record of the files that they wrote.
//!
//! A run gathers its files in a [`Batch`], which replaces only what the record vouches for.

#[cfg_attr(target_family = "wasm", path = "zipped_batch.rs")]
mod batch;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

pub(crate) use batch::Batch;

use crate::tools::output;
use crate::{Error, Result};

/// The note that tells a built game from somebody's only copy of the real one.
pub(crate) const BUILD_NOTE: &str = "RETRACE.TXT";

/// Removes every unfinished batch and draft. For a process that is about to exit without dropping them.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn discard_unfinished() {
    batch::discard_batches();
    output::discard_drafts();
}

/// A command that fills a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Maker {
    /// Each run makes the whole game, so an earlier run's other files go.
    Build,
    /// Each run adds to the earlier ones.
    Extract,
}

impl Maker {
    /// Whether `folder` itself is this command's output, however much it looks like a game.
    /// Which of its files may be replaced is for a [`Batch`] to decide.
    pub(crate) fn made(self, folder: &Path) -> bool {
        let sign = if self == Self::Build { BUILD_NOTE } else { self.record_name() };
        folder.join(sign).is_file()
    }

    fn record_name(self) -> &'static str {
        match self {
            Self::Build => ".built-by-retrace.json",
            Self::Extract => ".extracted-by-retrace.json",
        }
    }

    fn command(self) -> &'static str {
        match self {
            Self::Build => "`retrace build`",
            Self::Extract => "`retrace extract`",
        }
    }
}

/// The files that a command wrote in a folder. While a run replaces a file, both versions are listed.
#[derive(Default, PartialEq, Eq, Serialize, Deserialize)]
struct Ledger {
    files: BTreeSet<WrittenFile>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct WrittenFile {
    /// From the folder, with forward slashes.
    path: String,
    sha256: String,
}

impl Ledger {
    fn read(path: &Path) -> Result<Self> {
        if !path.is_file() {
            return Ok(Self::default());
        }
        let file = File::open(path).map_err(|cause| Error::io(path.display(), cause))?;
        let mut ledger: Self = serde_json::from_reader(BufReader::new(file)).map_err(|cause| {
            Error::damaged(path.display(), format_args!("this record is damaged: {cause}"))
                .with_hint("delete it, or choose another folder")
        })?;
        // The folder may have come from anywhere, and what its record names can be deleted.
        let is_plain = |part: Component| matches!(part, Component::Normal(_));
        ledger.files.retain(|entry| Path::new(&entry.path).components().all(is_plain));
        Ok(ledger)
    }

    fn write(&self, path: &Path) -> Result<()> {
        output::write(path, &serde_json::to_vec_pretty(self).expect("a ledger has only text keys"))
    }
}

/// What lies at a path in the folder.
enum Found {
    Nothing,
    File {
        sha256: String,
        permissions: fs::Permissions,
    },
    /// A folder, a link or a device.
    Other,
}

impl Found {
    fn at(path: &Path) -> Result<Self> {
        let found = match fs::symlink_metadata(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Self::Nothing),
            Err(cause) => Err(cause),
            Ok(it) if it.is_file() => {
                sha256(path).map(|sha256| Self::File { sha256, permissions: it.permissions() })
            }
            Ok(_) => Ok(Self::Other),
        };
        found.map_err(|cause| output::cannot_write(path, cause))
    }
}

fn sha256(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher) =
        (BufReader::with_capacity(1 << 16, File::open(path)?), Sha256::new());
    loop {
        let piece = file.fill_buf()?;
        let length = piece.len();
        if length == 0 {
            return Ok(format!("{:x}", hasher.finalize()));
        }
        hasher.update(piece);
        file.consume(length);
    }
}
