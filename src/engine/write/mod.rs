//! Writing as a caller. Every write is part of one [`Batch`], which is one transaction.

mod batch;
mod collection;
#[cfg(feature = "folder")]
mod connector;
mod documents;
mod links;
mod members;
mod memory;
mod pending;
mod projects;
mod propagate;
mod purge;
mod receipts;
mod review;
mod tokens;

pub use batch::Batch;
#[cfg(feature = "folder")]
pub use connector::Connector;
pub use documents::Outcome;
pub(super) use documents::Prepared;
pub use memory::{Grant, Memory};
pub(super) use pending::Writing;
pub use projects::ProjectSettings;
pub use review::Decision;
