//! Reading the whole of a text file that a user names.

use std::io::Read;
use std::path::Path;

use super::input;
use crate::formats::text;
use crate::game::source::Blob;
use crate::{Error, Result};

/// The text of a file or a pipe of at most `most_mib` MiB. Messages call it `what`: "a trace".
pub(crate) fn read(path: &Path, what: &str, most_mib: u64) -> Result<String> {
    let failed = |cause| Error::io(path.display(), cause);
    let file = input::open(path).map_err(failed)?;
    let length = input::size(path).map_err(failed)?;
    decode(&path.display().to_string(), file, length, what, most_mib)
}

/// The same for bytes that need not be on a disk.
pub(crate) fn of_blob(blob: &Blob, what: &str, most_mib: u64) -> Result<String> {
    decode(blob.name(), blob.reader(), blob.len(), what, most_mib)
}

fn decode(name: &str, file: impl Read, length: u64, what: &str, most_mib: u64) -> Result<String> {
    let (most, failed) = (most_mib << 20, |cause| Error::io(name, cause));
    let mut bytes = Vec::new();
    // A pipe does not tell its size.
    if length > most || file.take(most + 1).read_to_end(&mut bytes).map_err(failed)? as u64 > most {
        return Err(Error::limit(
            name,
            format!("it is past the limit of {most_mib} MiB for {what}"),
        ));
    }
    text::decode(&bytes)
        .map(String::from)
        .map_err(|cause| Error::damaged(format_args!("{name}:{}", cause.line), cause))
}
