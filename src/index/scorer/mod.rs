//! Scores chunks over tantivy's postings, with the caller's rules inside the loop.
//!
//! Relevance is summed in fixed point. Integer sums do not depend on their order, so the pruned path and the
//! exhaustive one agree to the last bit, and so do ties.

mod blend;
mod exhaustive;
mod masks;
mod phrase;
mod terms;
mod window;

use roaring::RoaringBitmap;

pub use blend::{Blend, Meaning, Parts};
pub use exhaustive::run as score_exhaustively;
pub use masks::Masks;
pub use terms::Scorer;
pub use window::run as score_pruned;

use super::schema::ChunkFacts;
use super::snapshot::ChunkAt;
use crate::model::Result;
use crate::model::record::DocKey;

/// What the rules make of a chunk, as an index into a [`Pass`]'s weights.
pub type Class = u8;
pub const CLASSES: usize = 64;
/// The lowest class that a [`Judge`] may give. Below it is "not judged yet".
pub const FIRST_CLASS: Class = 1;
const UNJUDGED: Class = 0;

#[derive(Debug, Clone, Copy)]
pub struct Scored {
    pub at: ChunkAt,
    pub document: DocKey,
    pub relevance: f32,
}

/// The most relevant, and of equals the first.
fn best(chunks: Vec<Scored>) -> Option<Scored> {
    chunks.into_iter().reduce(|best, next| if next.relevance > best.relevance { next } else { best })
}

/// The rules, and the keeper of the best chunks so far.
pub trait Judge {
    fn classify(&mut self, facts: &ChunkFacts) -> Result<Class>;

    /// The score below which a chunk can no longer matter. It never falls.
    fn threshold(&mut self) -> f32;

    fn offer(&mut self, chunk: Scored, class: Class) -> Result<()>;
}

/// One walk over the index.
pub struct Pass<'a> {
    /// The most that each class's relevance can be multiplied by. Zero keeps the class out.
    pub weights: &'a [f32; CLASSES],
    /// If set, every chunk with a weight belongs to one of these documents. One [`Masks`] serves one such set.
    pub within: Option<&'a RoaringBitmap>,
    pub masks: &'a Masks,
}
