//! Reading as a caller. All content comes through a [`View`] of their plan.

mod documents;
mod entry;
mod grants;
mod labels;
mod projects;
mod refuted;
mod review;
mod succession;
mod view;

pub use documents::{Fetched, VersionInfo};
pub use grants::{GrantInfo, MemoryVisit};
pub use labels::Labels;
pub use projects::ProjectInfo;
pub use review::{Cited, QueueItem, ReviewStep, Support};
pub use view::{Rating, View};
