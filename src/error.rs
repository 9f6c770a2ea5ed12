//! The error that users read: which file, what cause, and what to do.

use std::fmt::{self, Display};
use std::io;
use std::sync::Arc;

use crate::formats::{Fault, FormatError};

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of trouble an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file or a resource is not there.
    Missing,
    /// A file or a resource breaks the rules of its format.
    Damaged,
    /// It is of a variant or a version that is not read.
    Unsupported,
    /// It is past a stated limit.
    Limit,
    /// The system could not read or write it.
    Io,
    /// A script has a mistake, or a graph cannot go on.
    Script,
    /// What was asked for cannot be done.
    Refused,
}

/// Why something could not be done, in words fit to show.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    hint: Option<String>,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

impl Error {
    pub(crate) fn of_kind(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string(), hint: None, source: None }
    }

    /// As [`Self::refused`].
    pub(crate) fn new(message: impl Display) -> Self {
        Self::refused(message)
    }

    /// As [`Self::damaged`].
    pub(crate) fn in_file(name: impl Display, cause: impl Display) -> Self {
        Self::damaged(name, cause)
    }

    pub(crate) fn missing(name: impl Display, cause: impl Display) -> Self {
        Self::of_kind(ErrorKind::Missing, cause).within(name)
    }

    pub(crate) fn damaged(name: impl Display, cause: impl Display) -> Self {
        Self::of_kind(ErrorKind::Damaged, cause).within(name)
    }

    pub(crate) fn unsupported(name: impl Display, cause: impl Display) -> Self {
        Self::of_kind(ErrorKind::Unsupported, cause).within(name)
    }

    pub(crate) fn limit(name: impl Display, cause: impl Display) -> Self {
        Self::of_kind(ErrorKind::Limit, cause).within(name)
    }

    /// A failure to read or write the named file, of the kind that its cause tells.
    pub(crate) fn io(name: impl Display, cause: io::Error) -> Self {
        Self::from(cause).within(name)
    }

    /// A fault in the named file's data, of the kind that its cause tells.
    pub(crate) fn format(name: impl Display, cause: FormatError) -> Self {
        let error = match cause.fault() {
            Fault::Invalid => Self::damaged(name, &cause),
            Fault::Unsupported => Self::unsupported(name, &cause),
            Fault::Limit => Self::limit(name, &cause),
        };
        Self { source: Some(Arc::new(cause)), ..error }
    }

    pub(crate) fn script(message: impl Display) -> Self {
        Self::of_kind(ErrorKind::Script, message)
    }

    pub(crate) fn refused(message: impl Display) -> Self {
        Self::of_kind(ErrorKind::Refused, message)
    }

    /// Names the file or place in which this happened.
    pub(crate) fn within(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// Adds the way out, which is shown on a line of its own.
    pub(crate) fn with_hint(self, hint: impl Display) -> Self {
        Self { hint: Some(hint.to_string()), ..self }
    }

    /// What kind of trouble this is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What went wrong, without the hint.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Whether the reader of our output went away, as in `retrace trace … | head`.
    pub(crate) fn is_closed_pipe(&self) -> bool {
        self.io_cause().is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
    }

    /// Whether another try might succeed. Such an error says nothing about the game, so it must be
    /// neither kept nor played around.
    pub(crate) fn may_pass(&self) -> bool {
        self.io_cause().is_some_and(may_pass)
    }

    fn io_cause(&self) -> Option<&io::Error> {
        self.source.as_deref()?.downcast_ref()
    }
}

/// Whether the system failed in a way that may not last, as while a disc spins up.
pub(crate) fn may_pass(error: &io::Error) -> bool {
    use io::ErrorKind::{IsADirectory, NotADirectory, NotFound, PermissionDenied};
    error.raw_os_error().is_some()
        && !matches!(error.kind(), NotFound | PermissionDenied | IsADirectory | NotADirectory)
}

impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, &self.message, &self.hint) == (other.kind, &other.message, &other.hint)
    }
}

impl Eq for Error {}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        match &self.hint {
            Some(hint) => write!(f, "\nhint: {hint}"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}

/// For streams without a name, such as standard output. Errors in files use `Error::io`.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        let kind = match error.kind() {
            io::ErrorKind::NotFound => ErrorKind::Missing,
            io::ErrorKind::InvalidData | io::ErrorKind::UnexpectedEof => ErrorKind::Damaged,
            io::ErrorKind::Unsupported => ErrorKind::Unsupported,
            _ => ErrorKind::Io,
        };
        Self { kind, message: error.to_string(), hint: None, source: Some(Arc::new(error)) }
    }
}

/// Replaces control characters, so that text from a game cannot drive the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}
