//! What becomes of outputs in a browser: they wait here until the page offers them as downloads.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use crate::Result;

static WAITING: Mutex<Vec<(String, Vec<u8>)>> = Mutex::new(Vec::new());

/// Only the file's name counts: the browser chooses the folder, and replaces nothing.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    WAITING.lock().unwrap_or_else(PoisonError::into_inner).push((name, bytes.into()));
    Ok(())
}

pub(crate) fn take() -> Vec<(String, Vec<u8>)> {
    std::mem::take(&mut WAITING.lock().unwrap_or_else(PoisonError::into_inner))
}
