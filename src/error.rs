//! The error that users read: which file, what cause, and what to do.

use std::fmt::{self, Display};
use std::io;
use std::ops::Range;
use std::sync::Arc;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

const SEPARATOR: &str = ": ";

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
    /// Where in the message its innermost place is named. The cause follows.
    subject: Option<Range<u32>>,
    hint: Option<String>,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

impl ErrorKind {
    /// An error of this kind that is about no file in particular.
    pub(crate) fn error(self, cause: impl Display) -> Error {
        let message = cause.to_string();
        Error { kind: self, message, subject: None, hint: None, source: None }
    }
}

impl Error {
    pub(crate) fn missing(name: impl Display, cause: impl Display) -> Self {
        ErrorKind::Missing.error(cause).within(name)
    }

    pub(crate) fn damaged(name: impl Display, cause: impl Display) -> Self {
        ErrorKind::Damaged.error(cause).within(name)
    }

    pub(crate) fn unsupported(name: impl Display, cause: impl Display) -> Self {
        ErrorKind::Unsupported.error(cause).within(name)
    }

    pub(crate) fn limit(name: impl Display, cause: impl Display) -> Self {
        ErrorKind::Limit.error(cause).within(name)
    }

    /// A refusal to use the named file as was asked.
    pub(crate) fn unfit(name: impl Display, cause: impl Display) -> Self {
        Self::refused(cause).within(name)
    }

    /// A failure to read or write the named file, of the kind that its cause tells.
    pub(crate) fn io(name: impl Display, cause: io::Error) -> Self {
        Self::from(cause).within(name)
    }

    pub(crate) fn with_source(
        self,
        source: impl std::error::Error + Send + Sync + 'static,
    ) -> Self {
        Self { source: Some(Arc::new(source)), ..self }
    }

    pub(crate) fn script(message: impl Display) -> Self {
        ErrorKind::Script.error(message)
    }

    pub(crate) fn refused(message: impl Display) -> Self {
        ErrorKind::Refused.error(message)
    }

    /// Names the file or place in which this happened.
    pub(crate) fn within(self, place: impl Display) -> Self {
        let place = place.to_string();
        let (length, shift) = (place.len() as u32, (place.len() + SEPARATOR.len()) as u32);
        let subject = self.subject.map_or(0..length, |it| it.start + shift..it.end + shift);
        Self { message: place + SEPARATOR + &self.message, subject: Some(subject), ..self }
    }

    /// Makes it a warning, which ends with what is done about it and needs no hint.
    pub(crate) fn with_remedy(self, remedy: impl Display) -> Self {
        Self { message: format!("{}; {remedy}", self.message), hint: None, ..self }
    }

    /// The innermost file or place that it names.
    pub(crate) fn subject(&self) -> Option<&str> {
        self.subject.clone().map(|it| &self.message[it.start as usize..it.end as usize])
    }

    /// The message without the places that it names.
    pub(crate) fn cause_text(&self) -> &str {
        &self.message[self.subject.as_ref().map_or(0, |it| it.end as usize + SEPARATOR.len())..]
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
        let plain = kind.error(&error);
        Self { source: Some(Arc::new(error)), ..plain }
    }
}

/// Replaces control characters, so that text from a game cannot drive the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}

/// Warnings as the library's `take_warnings` methods give them.
pub(crate) fn messages(warnings: Vec<Error>) -> Vec<String> {
    warnings.into_iter().map(|warning| warning.message).collect()
}
