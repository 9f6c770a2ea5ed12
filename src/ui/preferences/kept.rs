//! Small texts that outlast a run: files on a desktop, and a site's storage in a browser.

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::tools::{output, text_file};
use crate::{ErrorKind, Result};

const LARGEST_MIB: u64 = 1;

pub(crate) trait KeptText: Debug {
    /// Where it is, for messages.
    fn place(&self) -> &Path;

    /// `None` if it has never been written.
    fn read(&self) -> Result<Option<String>>;

    /// Replaces the whole of it, or leaves it as it was.
    fn write(&self, text: &str) -> Result<()>;
}

/// `retrace/NAME` in the platform's folder for settings, if it has one.
pub(crate) fn kept_file(name: &str) -> Option<Box<dyn KeptText>> {
    let folder = etcetera::base_strategy::choose_native_strategy().ok()?.config_dir();
    Some(Box::new(folder.join("retrace").join(name)))
}

impl KeptText for PathBuf {
    fn place(&self) -> &Path {
        self
    }

    fn read(&self) -> Result<Option<String>> {
        match text_file::read(self, "settings", LARGEST_MIB) {
            Err(error) if error.kind() == ErrorKind::Missing => Ok(None),
            text => text.map(Some),
        }
    }

    fn write(&self, text: &str) -> Result<()> {
        let made = self.parent().map_or(Ok(()), std::fs::create_dir_all);
        made.map_err(|cause| output::cannot_write(self, cause))?;
        output::write(self, text.as_bytes())
    }
}
