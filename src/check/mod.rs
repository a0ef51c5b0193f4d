//! Statements, and judging one against a passage. Knows nothing of stores or callers.

mod alignment;
mod clause;
mod countries;
mod lexicon;
mod reader;
pub mod rules;
mod sentence;
pub mod statements;
mod values;
mod verifier;
mod words;

pub use verifier::{Stance, Verifier};
