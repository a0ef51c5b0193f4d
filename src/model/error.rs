use std::fmt::Display;

use serde::Serialize;

/// The result of any operation in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong: a stable kind for programs, and a message for people.
#[derive(Debug, Clone, thiserror::Error, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[error("{message}")]
pub struct Error {
    #[serde(rename = "code")]
    kind: ErrorKind,
    message: String,
    /// Whether it came from the index, which can be rebuilt, and not from the records or the request.
    #[serde(skip)]
    pub(crate) is_of_index: bool,
}

/// The class of an [`Error`]. In JSON it is the `code`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// It does not exist, or the caller may not know that it does.
    NotFound,
    /// The token is missing, unknown, revoked or expired.
    Unauthenticated,
    /// The caller lacks the role that the action needs.
    Forbidden,
    /// A project's members could not read a document that it was asked to declare.
    NotReadable,
    /// The action contradicts what the store holds.
    Conflict,
    /// A claim cannot be promoted without current evidence.
    SupportRequired,
    /// The input is malformed.
    InvalidInput,
    /// The input is past one of the [`limits`](crate::limits).
    LimitExceeded,
    /// Another writer held the store for too long, or a server has too much to do. Try again.
    Busy,
    /// The store is damaged, or was written by a newer release.
    Corrupt,
    /// The operating system refused a read or a write, or a model or a host's plug-in failed.
    Io,
}

impl Display for ErrorKind {
    /// As in JSON.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

impl Error {
    /// Makes an error, for a host's own batch closures and plug-ins to return.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), is_of_index: false }
    }

    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Puts `place` (a file, a line, an id) in front of the message.
    #[must_use]
    pub fn at(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    pub(crate) fn no_document(id: &str) -> Self {
        Self::new(ErrorKind::NotFound, format!("no document `{id}` that you can read; `list` shows those that you can"))
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidInput, message)
    }

    pub(crate) fn forbidden(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Forbidden, message)
    }

    pub(crate) fn conflict(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Conflict, message)
    }

    pub(crate) fn corrupt(what: impl Display) -> Self {
        Self::new(ErrorKind::Corrupt, format!("the store is damaged ({what}); restore it from a backup"))
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(ErrorKind::Io, error.to_string())
    }
}
