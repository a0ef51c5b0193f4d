//! Statements, and judging one against a passage. Knows nothing of stores or callers.

mod clause;
mod lexicon;
pub mod rules;
pub mod statements;
mod values;
mod verifier;

pub use verifier::{Stance, Verifier};
