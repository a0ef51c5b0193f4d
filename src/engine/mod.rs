//! The public API. The only place where the store and the index meet.

mod audit;
mod caller;
mod checking;
mod embedding;
mod handle;
mod health;
pub(crate) mod import;
mod indexer;
mod maintenance;
mod project;
mod read;
mod reflection;
#[cfg(feature = "schema")]
mod schemas;
mod search;
mod settings;
mod standing;
mod tokens;
mod wakeup;
mod write;

pub use audit::{Audit, AuditItem, AuditState};
pub use caller::Caller;
pub use checking::{Check, CheckReply, Draft, Evidence, Statement, Submission};
pub use embedding::Embedder;
pub use handle::Store;
pub use health::{Health, Problem};
pub use import::{Import, ImportReport, Progress, json_records};
pub use maintenance::Verification;
pub use project::Project;
pub use read::{
    Cited, Fetched, GrantInfo, Labels, MemoryVisit, Notice, ProjectInfo, QueueItem, RefutedEntry, ReviewStep, Support,
    VersionInfo,
};
pub use reflection::{Candidate, Proposal, Proposer, Recollection, Reflection};
pub use search::{Explanation, Hit, Search, SearchReply};
pub use tokens::{NewToken, TokenInfo};
pub use wakeup::{Probe, Wakeup, WakeupItem, WakeupReply, WakeupStatus};

pub use write::{Batch, Connector, Decision, Grant, Memory, Outcome, ProjectSettings};
