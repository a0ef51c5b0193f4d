//! What a release promises, and the shape that keeps it easy to change.

mod format;
mod layers;
mod manual;
