//! The derived index of chunks. The only user of tantivy. It knows sets and weights, not people.

mod schema;
mod scorer;
mod segment;
mod snapshot;
mod tokenizer;
mod writer;

pub use schema::{ChunkFacts, Stamp};
pub use scorer::{CLASSES, Class, FIRST_CLASS, Judge, Masks, Pass, Scored, Scorer};
pub use snapshot::{ChunkAt, Snapshot};
pub use writer::{ChunkRow, Writer};

use crate::model::{Error, ErrorKind};

/// The index is disposable, so the caller of a read answers this error by rebuilding it.
fn failed(error: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Io, format!("the search index failed ({error}); check the disk, then run `reindex`"))
}
