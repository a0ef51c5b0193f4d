//! Reading as a caller. A request is resolved once into a plan, and all content comes through a [`View`] of it.

mod cache;
mod documents;
mod grants;
mod labels;
mod plan;
mod projects;
mod refuted;
mod review;
mod succession;
mod view;

pub use cache::PlanCache;
pub use documents::{Fetched, VersionInfo};
pub use grants::{GrantInfo, MemoryVisit};
pub use labels::{Labels, Notice};
pub use plan::{Context, Plan, Request, find_project, lineage, viewer};
pub use projects::ProjectInfo;
pub use refuted::{Falsehoods, RefutedEntry};
pub use review::{Cited, QueueItem, ReviewStep, Support};
pub use view::{Rating, View};
