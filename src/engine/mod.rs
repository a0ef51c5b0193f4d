//! The public API. The only place where the store and the index meet.

mod audit;
mod caller;
mod handle;
mod import;
mod indexer;
mod project;
mod read;
mod search;
mod wakeup;
mod write;

pub use audit::{Audit, AuditItem, AuditState};
pub use caller::Caller;
pub use handle::Store;
pub use import::{Import, ImportReport, Progress, json_records};
pub use project::Project;
pub use read::{Fetched, GrantInfo, Labels, MemoryVisit, Notice, ProjectInfo, RefutedEntry, VersionInfo};
pub use search::{Explanation, Hit, Search, SearchReply};
pub use wakeup::{Probe, Wakeup, WakeupItem, WakeupReply, WakeupStatus};
pub use write::{Batch, Grant, Memory, Outcome, ProjectSettings};
