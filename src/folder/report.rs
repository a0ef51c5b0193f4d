//! What a sync and a lint have to say.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What a [sync](super::Folder::sync) did, and what is wrong with the folder whether or not it changed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SyncReport {
    /// Files that are new, or have returned.
    pub added: u64,
    /// Files whose document has a new version.
    pub updated: u64,
    /// Files whose document was already up to date.
    pub unchanged: u64,
    /// Documents whose file has gone, or is no longer included.
    pub removed: u64,
    /// Files that were skipped or not fully understood, by path.
    pub warnings: Vec<FileWarning>,
    /// The entries of a brief or a refuted list that name a file which could not be declared. The rest was synced, and
    /// replies carry the notice `brief_broken`.
    pub broken: Vec<Problem>,
}

impl SyncReport {
    /// Whether any document was added, updated or removed.
    pub fn changed(&self) -> bool {
        self.added + self.updated + self.removed > 0
    }
}

/// Something about one file that did not stop the sync.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FileWarning {
    /// From the folder's root, with `/`.
    pub path: String,
    /// The cause, and what to do.
    pub message: String,
}

impl FileWarning {
    pub(super) fn new(path: impl Into<String>, message: impl Into<String>) -> Self {
        Self { path: path.into(), message: message.into() }
    }
}

/// One finding of [`lint`](super::Folder::lint).
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Problem {
    /// The file.
    pub id: String,
    /// For programs.
    pub code: ProblemCode,
    /// The cause, and what to do.
    pub message: String,
}

impl Problem {
    pub(super) fn new(code: ProblemCode, id: impl Into<String>, message: impl Into<String>) -> Self {
        Self { code, id: id.into(), message: message.into() }
    }
}

/// The class of a [`Problem`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ProblemCode {
    /// A link names no file, or could mean several.
    DanglingLink,
    /// Links lead back to where they started.
    Cycle,
    /// A file cites a list of false claims.
    CitesFalsehoods,
    /// A file states a status that could not be read.
    UnreadableStatus,
    /// A file states a time of validity that could not be read.
    UnreadableDate,
    /// A brief names a file that is stale.
    BriefStale,
    /// A brief or a refuted list names a file that is not there.
    MissingFile,
    /// A brief or a refuted list names a file that is generated, or is on both.
    NotDeclarable,
}

impl fmt::Display for ProblemCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(serde_json::json!(self).as_str().unwrap_or_default())
    }
}
