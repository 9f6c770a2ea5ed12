//! Turns a fault in some bytes into the error that users read.

use std::fmt::Display;

use super::{Fault, FormatError};
use crate::{Error, ErrorKind};

impl Error {
    /// A fault in the named file's data, of the kind that its cause tells.
    pub(crate) fn format(name: impl Display, cause: FormatError) -> Self {
        Self::undecodable(cause).within(name)
    }

    /// As [`Self::format`], where the data has no name.
    pub(crate) fn undecodable(cause: FormatError) -> Self {
        let kind = match cause.fault() {
            Fault::Invalid => ErrorKind::Damaged,
            Fault::Unsupported => ErrorKind::Unsupported,
            Fault::Limit => ErrorKind::Limit,
        };
        kind.error(&cause).with_source(cause)
    }
}
