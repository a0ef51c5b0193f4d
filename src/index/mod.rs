//! The derived index of chunks. The only user of tantivy. It knows sets and weights, not people.

mod files;
mod matrix;
mod postings;
mod schema;
mod scorer;
mod segment;
mod snapshot;
mod tokenizer;
mod writer;

pub use files::Scrutiny;
pub use matrix::Vectors;
pub use schema::{ChunkFacts, Stamp};
pub use scorer::{
    Blend, CLASSES, Class, FIRST_CLASS, Judge, Masks, Meaning, Parts, Pass, Scored, Scorer, score_exhaustively,
    score_pruned,
};
pub use snapshot::{ChunkAt, Snapshot};
pub use writer::{ChunkRow, Merge, Writer};

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::model::{Error, ErrorKind, Result};

/// The index is disposable, so the caller of a read answers this error by rebuilding it.
fn failed(cause: impl std::fmt::Display) -> Error {
    let mut error =
        Error::new(ErrorKind::Io, format!("the search index failed ({cause}); check the disk, then run `reindex`"));
    error.is_of_index = true;
    error
}

/// Runs `work`, which uses the index. tantivy answers some damage with a panic, which is one more failure.
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(failed("it could not be read")))
}
