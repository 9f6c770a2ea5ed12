//! Why bytes could not be read or written. The caller adds the file's name.

use std::fmt::{self, Display};

/// What kind of trouble a [`FormatError`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// The data breaks the format's rules.
    Invalid,
    /// The data is of a variant that we do not read.
    Unsupported,
    /// The data is past one of our stated limits.
    Limit,
}

/// A fault in some data, with its place where that is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormatError {
    fault: Fault,
    message: String,
}

impl FormatError {
    pub(crate) fn invalid(message: impl Display) -> Self {
        Self { fault: Fault::Invalid, message: message.to_string() }
    }

    pub(crate) fn at(offset: usize, message: impl Display) -> Self {
        Self::invalid(format_args!("{message} at byte {offset} ({offset:#x})"))
    }

    pub(crate) fn on_line(line: usize, message: impl Display) -> Self {
        Self::invalid(format_args!("line {line}: {message}"))
    }

    pub(crate) fn unsupported(message: impl Display) -> Self {
        Self { fault: Fault::Unsupported, message: message.to_string() }
    }

    pub(crate) fn limit(message: impl Display) -> Self {
        Self { fault: Fault::Limit, message: message.to_string() }
    }

    /// Names the record that was being read.
    pub(crate) fn within(self, record: impl Display) -> Self {
        Self { message: format!("{record}: {}", self.message), ..self }
    }

    /// What kind of trouble this is.
    pub fn fault(&self) -> Fault {
        self.fault
    }
}

impl Display for FormatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for FormatError {}
